//! Whether an ability can start, and its starting and ending.

use fracas_kernel::Tag;

use super::{AbilityDef, Behaviour, FOR_OTHER_PEERS, Grant, Lasts, Policy};
use crate::clips::Owner;
use crate::content::{Key, Name};
use crate::net::Order;
use crate::paired::AskedBy;
use crate::tags;
use crate::time::Time;
use crate::{Control, Event, Id, World};

impl World {
    pub(super) fn is_for_other_peers(&self, id: Id, grant: Grant) -> bool {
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
        let is_running = character.abilities.is_running(grant.ability);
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

    pub(super) fn try_ability(&mut self, id: Id, grant: Grant) -> Result<(), Name> {
        if let Some(reason) = self.obstacle(id, grant) {
            self.fail_ability(id, grant.ability, reason.clone());
            return Err(reason);
        }
        match &self.content.abilities[grant.ability].does {
            Some(Behaviour::Paired(search)) => self.ask(id, search.key(), AskedBy::Ability(grant.ability)),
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
        let is_running = character.abilities.is_running(key);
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

    pub(super) fn after_ability(&mut self, id: Id, key: Key<AbilityDef>, is_cancelled: bool) {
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
}
