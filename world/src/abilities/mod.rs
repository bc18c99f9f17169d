//! Abilities: granting, starting, ending, and answering gameplay events.

mod def;

use std::collections::BTreeSet;
use std::sync::Arc;

use fracas_kernel::Tag;
use serde::Serialize;
use smallvec::SmallVec;

pub(crate) use def::check;
pub use def::{AbilityDef, AbilityRow, AbilitySetDef, Behaviour, Lasts, Policy};

use crate::character::Character;
use crate::clips::Owner;
use crate::content::{Key, Linked, Name};
use crate::error::Error;
use crate::input::Moment;
use crate::net::Order;
use crate::paired::Origin;
use crate::tags;
use crate::time::Time;
use crate::{Control, Event, Id, World};

const FOR_OTHER_PEERS: &str = "Ability.Fail.Networking";

pub(crate) const NO_PAIRED_ACTION: &str = "Ability.Fail.NoPairedAction";

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Grant {
    pub set: Key<AbilitySetDef>,
    pub row: u32,
    pub ability: Key<AbilityDef>,
    /// Until when it runs, if it is running.
    pub running: Option<Time>,
}

/// All that a character has been granted.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Abilities {
    /// Each as often as it was granted.
    pub granted_sets: SmallVec<[Key<AbilitySetDef>; 4]>,
    pub grants: SmallVec<[Grant; 4]>,
    /// When each is over. They outlive a grant, so that stowing and drawing resets none.
    pub cooldowns: Vec<(Key<AbilityDef>, Time)>,
}

impl Grant {
    pub fn row<'a>(&self, content: &'a Linked) -> &'a AbilityRow {
        &content.ability_sets[self.set].abilities[self.row as usize]
    }

    fn has_flag(&self, content: &Linked, flag: Tag) -> bool {
        content.abilities[self.ability].tags.iter().any(|name| name.tag() == flag)
    }

    fn interrupts(&self, content: &Linked) -> bool {
        self.row(content).interrupts_graph || self.has_flag(content, content.tags.known.interrupts_graph)
    }

    fn forwards_input(&self, content: &Linked) -> bool {
        self.row(content).forwards_input
            || self.has_flag(content, content.tags.known.forwards_input)
            || content.abilities[self.ability].lasts == Lasts::WhileHeld
    }
}

impl Character {
    pub(crate) fn abilities_mut(&mut self) -> &mut Abilities {
        Arc::make_mut(&mut self.abilities)
    }

    /// Counts one more grant of a set, and returns whether that is the first.
    pub(crate) fn add_grants(&mut self, content: &Linked, set: Key<AbilitySetDef>) -> bool {
        let is_first = !self.abilities.granted_sets.contains(&set);
        self.abilities_mut().granted_sets.push(set);
        let grant = |(row, def): (u32, &AbilityRow)| Grant { set, row, ability: def.ability.key(), running: None };
        self.abilities_mut()
            .grants
            .extend((0..).zip(&content.ability_sets[set].abilities).filter(|_| is_first).map(grant));
        is_first
    }
}

/// # Abilities
impl World {
    /// Grants a set's abilities and effects, unless it has them already. Each call needs its own revoke, and binds no key.
    pub fn grant(&mut self, id: Id, set: &str) -> Result<(), Error> {
        self.require_authority()?;
        let (set, def) = (self.content.ability_sets.find(set)?, self.roster.get(id)?.def);
        if !self.content.characters[def].has_abilities {
            return Err(Error::Lacks { id, what: "abilities".into() });
        }
        self.act(|world| world.grant_set(id, set));
        Ok(())
    }

    /// Takes back one grant of a set. With the last, its abilities are cancelled and its effects end.
    pub fn revoke(&mut self, id: Id, set: &str) -> Result<(), Error> {
        self.require_authority()?;
        let set = self.content.ability_sets.find(set)?;
        self.roster.entity(id)?;
        self.act(|world| world.revoke_set(id, set));
        Ok(())
    }

    /// Starts a granted ability, or gives the reason that it cannot. One that searches is answered by the next tick.
    pub fn activate(&mut self, id: Id, ability: &str) -> Result<Result<(), Name>, Error> {
        let grant = self.granted(id, ability)?;
        Ok(self.act(|world| world.try_ability(id, grant)))
    }

    /// Ends an ability, if it is running.
    pub fn end_ability(&mut self, id: Id, ability: &str) -> Result<(), Error> {
        let grant = self.granted(id, ability)?;
        self.act(|world| world.stop_ability(id, grant.ability, false));
        Ok(())
    }

    /// Cancels a character's running abilities that have a tag, or one below it.
    pub fn cancel_abilities(&mut self, id: Id, tag: &str) -> Result<(), Error> {
        self.require_say(id)?;
        let tag = self.content.tags.find(tag)?;
        self.roster.entity(id)?;
        self.act(|world| world.cancel_tagged(id, &[tag]));
        Ok(())
    }

    /// Gives a press or a release straight to a running ability, whatever its flags.
    pub fn forward_input(&mut self, id: Id, ability: &str, moment: Moment) -> Result<(), Error> {
        let grant = self.granted(id, ability)?;
        self.act(|world| world.deliver(id, grant, moment));
        Ok(())
    }

    /// Raises a gameplay event on a character, which starts the abilities that it triggers.
    pub fn raise(&mut self, id: Id, event: &str) -> Result<(), Error> {
        self.require_say(id)?;
        let tag = self.content.tags.find(event)?;
        self.roster.entity(id)?;
        self.act(|world| world.state.raised.push_back((id, tag)));
        Ok(())
    }

    fn granted(&self, id: Id, ability: &str) -> Result<Grant, Error> {
        let key = self.content.abilities.find(ability)?;
        if self.content.abilities[key].policy == Policy::LocalOnly {
            self.require_control(id)
        } else {
            self.require_say(id)
        }?;
        self.grant_of(id, key).ok_or_else(|| Error::Lacks { id, what: format!("ability {ability}") })
    }

    /// The one that is running, if an ability was granted twice.
    pub(crate) fn grant_of(&self, id: Id, ability: Key<AbilityDef>) -> Option<Grant> {
        let character = self.roster.get(id).ok()?;
        character
            .abilities
            .grants
            .iter()
            .filter(|grant| grant.ability == ability)
            .min_by_key(|grant| grant.running.is_none())
            .copied()
    }

    pub(crate) fn grant_set(&mut self, id: Id, set: Key<AbilitySetDef>) {
        let (content, Ok(character)) = (self.content.clone(), self.roster.get_mut(id)) else { return };
        if content.characters[character.def].has_abilities && character.add_grants(&content, set) {
            content.ability_sets[set].effects.iter().for_each(|effect| self.start_effect(id, effect.key(), Some(set)));
        }
    }

    pub(crate) fn revoke_set(&mut self, id: Id, set: Key<AbilitySetDef>) {
        let Ok(character) = self.roster.get_mut(id) else { return };
        let sets = &mut character.abilities_mut().granted_sets;
        sets.iter().rposition(|&granted| granted == set).map(|place| sets.remove(place));
        if !sets.contains(&set) {
            // They go first, so that no script can start one again as it ends.
            let grants = &mut character.abilities_mut().grants;
            let taken: SmallVec<[_; 4]>;
            (taken, *grants) = grants.iter().copied().partition(|grant| grant.set == set);
            self.end_effects(id, |active| active.granted_by == Some(set));
            for grant in taken.iter().filter(|grant| grant.running.is_some()) {
                self.after_ability(id, grant.ability, true);
            }
        }
    }

    fn grants_where(&self, id: Id, wanted: impl Fn(&Grant) -> bool) -> SmallVec<[Grant; 4]> {
        self.roster
            .get(id)
            .map(|character| character.abilities.grants.iter().copied().filter(wanted).collect())
            .unwrap_or_default()
    }

    /// Offers an input to the abilities on its tag. Gives nothing if there are none, and otherwise who took it or why
    /// the first could not.
    pub(crate) fn offer_to_abilities(
        &mut self,
        id: Id,
        input: Tag,
        moment: Moment,
    ) -> Option<(Name, Result<(), Name>)> {
        let content = self.content.clone();
        let grants =
            self.grants_where(id, |grant| grant.row(&content).input.as_ref().is_some_and(|name| name.tag() == input));
        let name = |grant: &Grant| content.abilities.name(grant.ability).clone();
        let mut first_failure = None;
        for grant in &grants {
            let is_running = grant.running.is_some();
            if is_running && grant.forwards_input(&content) {
                self.deliver(id, *grant, moment);
            } else if moment != Moment::Pressed {
                continue;
            } else if is_running && content.abilities[grant.ability].lasts == Lasts::Toggle {
                self.stop_ability(id, grant.ability, false);
            } else if self.is_for_other_peers(id, *grant) {
                // They get the same press, so nothing has failed that a player should hear of.
                first_failure.get_or_insert((name(grant), Err(FOR_OTHER_PEERS.into())));
                continue;
            } else if let Err(reason) = self.try_ability(id, *grant) {
                first_failure.get_or_insert((name(grant), Err(reason)));
                continue;
            }
            return Some((name(grant), Ok(())));
        }
        first_failure
    }

    fn deliver(&mut self, id: Id, grant: Grant, moment: Moment) {
        let content = self.content.clone();
        let def = &content.abilities[grant.ability];
        if grant.running.is_none() {
            return;
        }
        self.events.push(Event::InputForwarded {
            who: id,
            ability: content.abilities.name(grant.ability).clone(),
            moment,
        });
        if let Some(Behaviour::Custom(code)) = &def.does {
            content.extensions.abilities[code.key()].input(self, id, moment);
        }
        if def.lasts == Lasts::WhileHeld && moment != Moment::Pressed {
            self.stop_ability(id, grant.ability, false);
        }
    }

    /// Whoever held its keys has gone, so no ability may go on waiting for a release.
    pub(crate) fn abandon_abilities(&mut self, id: Id) {
        let content = self.content.clone();
        self.cancel_abilities_where(id, |grant| content.abilities[grant.ability].lasts == Lasts::WhileHeld);
        for grant in self.grants_where(id, |grant| grant.forwards_input(&content)) {
            self.deliver(id, grant, Moment::Released);
        }
    }

    /// Cuts a move for a local ability that a client has started, if that is one which would.
    pub(crate) fn interrupt_for(&mut self, id: Id, key: Key<AbilityDef>) {
        let def = &self.content.abilities[key];
        let cuts = |grant: &Grant| grant.ability == key && (grant.interrupts(&self.content) || def.clip.is_some());
        if def.policy == Policy::LocalOnly && !self.grants_where(id, cuts).is_empty() {
            self.cut_move(id);
        }
    }

    fn is_for_other_peers(&self, id: Id, grant: Grant) -> bool {
        match self.content.abilities[grant.ability].policy {
            Policy::LocalPredicted => false,
            Policy::LocalOnly => {
                self.roster.get(id).is_ok_and(|it| it.control == Control::Remote) || self.is_replaying()
            }
            Policy::ServerInitiated => !self.is_authority(),
        }
    }

    /// Why an ability cannot start now, if so.
    pub(crate) fn obstacle(&self, id: Id, grant: Grant) -> Option<Name> {
        let (content, character) = (&*self.content, self.roster.get(id).ok()?);
        let def = &content.abilities[grant.ability];
        let is_running =
            character.abilities.grants.iter().any(|other| other.ability == grant.ability && other.running.is_some());
        let is_searching = matches!(def.does, Some(Behaviour::Paired(_))) && self.is_searching(id, grant.ability);
        let reason = if self.is_for_other_peers(id, grant) {
            FOR_OTHER_PEERS
        } else if is_running || is_searching {
            "Ability.Fail.AlreadyRunning"
        } else if character
            .abilities
            .cooldowns
            .iter()
            .any(|&(ability, until)| ability == grant.ability && until > self.state.now)
        {
            "Ability.Fail.Cooldown"
        } else if character.first_unaffordable(content, &def.cost).is_some() {
            "Ability.Fail.Cost"
        } else if content.tags.first_missing(&character.tags, &def.required_tags).is_some() {
            "Ability.Fail.TagsMissing"
        } else if content.tags.has_any(&character.tags, &def.blocked_tags) {
            "Ability.Fail.TagsBlocked"
        } else if let Some(Behaviour::Custom(code)) = &def.does {
            return content.extensions.abilities[code.key()].obstacle(self.character(id).ok()?);
        } else {
            return None;
        };
        Some(reason.into())
    }

    fn try_ability(&mut self, id: Id, grant: Grant) -> Result<(), Name> {
        if let Some(reason) = self.obstacle(id, grant) {
            self.fail_ability(id, grant.ability, reason.clone());
            return Err(reason);
        }
        match &self.content.abilities[grant.ability].does {
            Some(Behaviour::Paired(search)) => self.ask(id, search.key(), Origin::Ability(grant.ability)),
            _ => self.start_ability(id, grant),
        }
        Ok(())
    }

    pub(crate) fn fail_ability(&mut self, id: Id, ability: Key<AbilityDef>, reason: Name) {
        self.events.push(Event::AbilityFailed {
            who: id,
            ability: self.content.abilities.name(ability).clone(),
            reason,
        });
    }

    /// Starts one that has passed its checks.
    pub(crate) fn start_ability(&mut self, id: Id, grant: Grant) {
        let (content, now, key) = (self.content.clone(), self.state.now, grant.ability);
        let def = &content.abilities[key];
        if def.policy == Policy::LocalOnly {
            self.order(|| Order::Interrupt(key));
        }
        if grant.interrupts(&content) {
            self.cut_move(id);
        }
        self.cancel_tagged(id, &tags::list(&def.cancel_tags));

        let Ok(character) = self.roster.change(id) else { return };
        // What was cancelled may have revoked it, or started it.
        let is_running = character.abilities.grants.iter().any(|other| other.ability == key && other.running.is_some());
        let held =
            character.abilities_mut().grants.iter_mut().find(|other| (other.set, other.row) == (grant.set, grant.row));
        let Some(held) = held.filter(|_| !is_running) else { return };
        let until = if let Lasts::Seconds(duration) = def.lasts { now + duration } else { Time::NEVER };
        held.running = Some(until);
        character.wake = character.wake.min(until);
        character.abilities_mut().cooldowns.retain(|&(_, until)| until > now);
        character.abilities_mut().cooldowns.extend((def.cooldown > Time::ZERO).then_some((key, now + def.cooldown)));
        character.tags.add_all(&def.held_tags);
        self.events.push(Event::AbilityStarted { who: id, ability: content.abilities.name(key).clone() });
        if def.policy == Policy::ServerInitiated {
            self.tell_of_ability(id, key);
        }
        self.pay(id, &def.cost);
        def.effects.iter().for_each(|effect| self.start_effect(id, effect.key(), None));
        if let Some(clip) = &def.clip {
            self.start_clip(id, clip.key(), Owner::Ability(key), None, 1.0);
        }
        match &def.does {
            Some(Behaviour::LockOn) => {
                let lock = self.next_lock(id);
                self.change_lock(id, lock);
            }
            Some(Behaviour::Custom(code)) => content.extensions.abilities[code.key()].started(self, id),
            Some(Behaviour::Paired(_)) | None => {}
        }
        if def.lasts == Lasts::UntilDone && def.clip.is_none() && !matches!(def.does, Some(Behaviour::Paired(_))) {
            self.stop_ability(id, key, false);
        }
    }

    pub(crate) fn stop_ability(&mut self, id: Id, key: Key<AbilityDef>, is_cancelled: bool) {
        let is_puppet = self.is_puppet(id);
        let Some(character) = self.roster.get_mut(id).ok().filter(|it| !is_puppet || it.is_leaving) else { return };
        if character
            .abilities_mut()
            .grants
            .iter_mut()
            .any(|grant| grant.ability == key && grant.running.take().is_some())
        {
            self.after_ability(id, key, is_cancelled);
        }
    }

    fn after_ability(&mut self, id: Id, key: Key<AbilityDef>, is_cancelled: bool) {
        let (content, Ok(character)) = (self.content.clone(), self.roster.change(id)) else { return };
        let def = &content.abilities[key];
        character.tags.remove_all(&def.held_tags);
        if self.clip_owner(id) == Some(Owner::Ability(key)) {
            self.take_clip(id);
        }
        self.events.push(Event::AbilityEnded { who: id, ability: content.abilities.name(key).clone(), is_cancelled });
        match &def.does {
            Some(Behaviour::Custom(code)) => content.extensions.abilities[code.key()].ended(self, id, is_cancelled),
            Some(Behaviour::Paired(_)) if is_cancelled => self.leave_triggered_play(id, key),
            _ => {}
        }
    }

    pub(crate) fn cancel_tagged(&mut self, id: Id, cancel_tags: &[Tag]) {
        if !cancel_tags.is_empty() {
            let content = self.content.clone();
            let is_tagged = |grant: &Grant| {
                let own = tags::list(&content.abilities[grant.ability].tags);
                cancel_tags.iter().any(|&tag| content.tags.has(&own, tag))
            };
            self.cancel_abilities_where(id, is_tagged);
        }
    }

    pub(crate) fn cancel_abilities_where(&mut self, id: Id, wanted: impl Fn(&Grant) -> bool) {
        for grant in self.grants_where(id, |grant| grant.running.is_some() && wanted(grant)) {
            self.stop_ability(id, grant.ability, true);
        }
    }

    /// Ends a character's abilities and effects whose time is up.
    pub(crate) fn expire(&mut self, id: Id) {
        let now = self.state.now;
        for grant in self.grants_where(id, |grant| grant.running.is_some_and(|until| until <= now)) {
            self.stop_ability(id, grant.ability, false);
        }
        self.end_effects(id, |active| active.until <= now);
        if let Ok(character) = self.roster.get_mut(id) {
            let ends = character.abilities.grants.iter().filter_map(|grant| grant.running);
            character.wake =
                ends.chain(character.effects.iter().map(|active| active.until)).min().unwrap_or(Time::NEVER);
        }
    }

    /// Starts the abilities that raised events trigger, and those that these raise in turn.
    pub(crate) fn answer_raised(&mut self) {
        // Events that keep raising one another go on next time, so that they cannot hang the game.
        const LONGEST_CHAIN: usize = 64;
        for _ in 0..self.state.raised.len() * LONGEST_CHAIN {
            let Some((id, event)) = self.state.raised.pop_front() else { break };
            let content = self.content.clone();
            self.events.push(Event::Raised { who: id, tag: content.tags.name(event) });
            let triggered = self.grants_where(id, |grant| {
                content.tags.has_any(&[event], &content.abilities[grant.ability].triggered_by)
            });
            for (n, &grant) in triggered.iter().enumerate() {
                if triggered[..n].iter().all(|earlier| earlier.ability != grant.ability) {
                    // A failure has its own event.
                    let _ = self.try_ability(id, grant);
                }
            }
        }
        // One of each, or a loop in which each raises two would grow without end.
        let mut seen = BTreeSet::new();
        self.state.raised.retain(|&raised| seen.insert(raised));
    }
}
