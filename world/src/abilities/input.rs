//! What presses and releases do to abilities.

use fracas_kernel::Tag;

use super::{AbilityDef, Behaviour, FOR_OTHER_PEERS, Grant, Lasts, Policy};
use crate::content::{Key, Name};
use crate::input::Moment;
use crate::{Event, Id, World};

impl World {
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

    pub(super) fn deliver(&mut self, id: Id, grant: Grant, moment: Moment) {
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
}
