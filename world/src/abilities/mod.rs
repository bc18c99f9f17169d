//! Abilities: granting them, a game's calls, and answering gameplay events.

mod def;
mod input;
mod running;

use std::collections::BTreeSet;
use std::sync::Arc;

use fracas_kernel::Tag;
use serde::Serialize;
use smallvec::SmallVec;

pub(crate) use def::check;
pub use def::{AbilityDef, AbilityRow, AbilitySetDef, Behaviour, Lasts, Policy};

use crate::character::Character;
use crate::content::{Key, Linked, Name};
use crate::error::Error;
use crate::input::Moment;
use crate::time::Time;
use crate::{Event, Id, World};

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
    pub granted_sets: SmallVec<Key<AbilitySetDef>, 4>,
    pub grants: SmallVec<Grant, 4>,
    /// When each is over. They outlive a grant, so that stowing and drawing resets none.
    pub cooldowns: Vec<(Key<AbilityDef>, Time)>,
}

impl Abilities {
    pub fn is_running(&self, ability: Key<AbilityDef>) -> bool {
        self.grants.iter().any(|grant| grant.ability == ability && grant.running.is_some())
    }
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
            let taken: SmallVec<_, 4>;
            (taken, *grants) = grants.iter().copied().partition(|grant| grant.set == set);
            self.end_effects(id, |active| active.granted_by == Some(set));
            for grant in taken.iter().filter(|grant| grant.running.is_some()) {
                self.after_ability(id, grant.ability, true);
            }
        }
    }

    fn grants_where(&self, id: Id, wanted: impl Fn(&Grant) -> bool) -> SmallVec<Grant, 4> {
        self.roster
            .get(id)
            .map(|character| character.abilities.grants.iter().copied().filter(wanted).collect())
            .unwrap_or_default()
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
