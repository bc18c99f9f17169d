//! A play's state, and how it and its roles begin and end.
//!
//! A game's hooks may end any play at any time, so nothing here holds on to one across a call that can run them.

use fracas_kernel::ActionDef;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::registered::Timeline;
use super::{OnAbort, Part, PlayId, PlayRefusal, SpotId, SpotStage};
use crate::abilities::AbilityDef;
use crate::clips::Owner;
use crate::content::{Key, Linked, Name};
use crate::error::Error;
use crate::extend::HookState;
use crate::space::Stance;
use crate::time::Time;
use crate::{Event, Id, World};

/// All that it takes to start a play, on any peer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Opening {
    pub action: Key<ActionDef>,
    pub anchor: Stance,
    pub seats: SmallVec<(Option<Id>, Stance), 2>,
    pub rate: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Play {
    pub opening: Opening,
    pub roles: SmallVec<Role, 2>,
    /// The action's own time.
    pub clock: Time,
    /// World time for which the clock has yet to stand still, until a live swing catches up.
    pub hold: Time,
    /// How far the clock would have gone while it stood still. Glides go on meanwhile.
    pub waited: Time,
    /// A speed-up, and the time on the clock at which it ends.
    pub rush: Option<(f64, Time)>,
    pub events_done: u32,
    pub is_aborted: bool,
    /// Where it was started, and by whom.
    pub spot: Option<(SpotId, Id)>,
    /// The ability that lasts as long as its owner's role.
    pub trigger: Option<(Id, Key<AbilityDef>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Role {
    pub phase: Phase,
    pub has_started_clip: bool,
    /// How much of its approach time it has used.
    pub travelled: Time,
    /// In world time.
    pub release_at: Time,
    /// For each hook that has been entered. One that is being called has none for the while.
    pub hooks: Vec<Option<HookState>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Phase {
    Reserved,
    Live,
    /// It has been let go, or was empty.
    Out,
}

/// Why a role was let go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Released {
    /// Its time came, or code or an event let it go.
    Finished,
    /// It despawned, its clip was cut, or it left for another play.
    Interrupted,
    /// The whole play was cancelled.
    Cancelled,
}

impl Play {
    pub fn timeline<'a>(&self, content: &'a Linked) -> &'a Timeline {
        &content.pairing.timelines[self.opening.action.0 as usize]
    }

    pub fn role_of(&self, id: Id) -> Option<usize> {
        self.opening.seats.iter().position(|&(who, _)| who == Some(id))
    }

    pub fn role_name(&self, content: &Linked, role: usize) -> Name {
        (&content.actions[self.opening.action].roles[role].name).into()
    }
}

/// # Running plays
impl World {
    /// Ends a play now, and lets all its roles go.
    pub fn cancel_play(&mut self, id: PlayId) -> Result<(), Error> {
        self.play(id)?;
        self.require_authority()?;
        self.act(|world| world.cancel_all(id));
        Ok(())
    }

    /// Lets one role go, now or after some world time. The others go on.
    pub fn release_role(&mut self, id: PlayId, role: &str, delay: Time) -> Result<(), Error> {
        let role = self.content.actions[self.play(id)?.play.opening.action].role(role)?;
        delay.require_usable("a delay")?;
        self.require_authority()?;
        match self.state.plays.get_mut(&id) {
            Some(play) if delay > Time::ZERO => {
                play.roles[role].release_at = play.roles[role].release_at.min(self.state.now + delay)
            }
            _ => self.act(|world| world.let_go(id, role, Released::Finished)),
        }
        Ok(())
    }

    /// Makes a play and marks its cast busy. `quitter` leaves any play that it is in, once all else is in order.
    pub(super) fn reserve(&mut self, opening: Opening, quitter: Option<Id>) -> Result<PlayId, PlayRefusal> {
        let are_free = |world: &Self, excused: Option<Id>| {
            let is_free =
                |id| world.roster.get(id).is_ok_and(|it| !it.is_leaving && (it.play.is_none() || Some(id) == excused));
            if opening.seats.iter().filter_map(|seat| seat.0).all(is_free) {
                Ok(())
            } else {
                Err(PlayRefusal::DirectorRefused)
            }
        };
        are_free(self, quitter)?;
        if let Some((id, old)) = quitter.and_then(|id| Some((id, self.roster.get(id).ok()?.play?))) {
            self.interrupt_role(old, id);
            are_free(self, None)?;
        }
        self.state.plays_begun += 1;
        let id = PlayId(self.state.plays_begun);
        self.seat(id, opening, |_| true);
        Ok(id)
    }

    /// Those whom `is_in` refuses have been let go already.
    pub(super) fn seat(&mut self, id: PlayId, opening: Opening, is_in: impl Fn(Id) -> bool) {
        let role = |&(who, _): &(Option<Id>, Stance)| {
            let character = who.filter(|&who| is_in(who)).and_then(|who| self.roster.change(who).ok());
            let phase = character.map_or(Phase::Out, |character| {
                character.play = Some(id);
                Phase::Reserved
            });
            Role { phase, has_started_clip: false, travelled: Time::ZERO, release_at: Time::NEVER, hooks: Vec::new() }
        };
        let (roles, [clock, hold, waited]) = (opening.seats.iter().map(role).collect(), [Time::ZERO; 3]);
        let (action, cast) =
            (self.content.actions.name(opening.action).clone(), opening.seats.iter().map(|seat| seat.0).collect());
        self.events.push(Event::PlayStarted { play: id, action, cast });
        let play = Play {
            opening,
            roles,
            clock,
            hold,
            waited,
            rush: None,
            events_done: 0,
            is_aborted: false,
            spot: None,
            trigger: None,
        };
        self.state.plays.insert(id, play);
    }

    pub(super) fn set_trigger(&mut self, id: PlayId, who: Id, ability: Key<AbilityDef>) {
        self.state.plays.get_mut(&id).into_iter().for_each(|play| play.trigger = Some((who, ability)));
    }

    pub(super) fn is_syncing(&self, id: PlayId, who: Id) -> bool {
        self.state.plays.get(&id).is_some_and(|play| {
            play.role_of(who).is_some_and(|role| play.timeline(&self.content).roles[role].def.syncs)
        })
    }

    /// Who has a role and what it is to do, if the play goes on and the role is in a phase.
    pub(super) fn role_in<'a>(
        &self,
        content: &'a Linked,
        id: PlayId,
        role: usize,
        phase: Phase,
    ) -> Option<(Id, &'a Part)> {
        let play = self.state.plays.get(&id).filter(|play| play.roles[role].phase == phase)?;
        Some((play.opening.seats[role].0?, &play.timeline(content).roles[role]))
    }

    pub(super) fn join(&mut self, id: PlayId, role: usize) {
        let content = self.content.clone();
        let Some((who, part)) = self.role_in(&content, id, role, Phase::Reserved) else { return };
        let (Some(play), Ok(character)) = (self.state.plays.get_mut(&id), self.roster.change(who)) else { return };
        play.roles[role].phase = Phase::Live;
        let trigger = play.trigger;
        character.motion.retreat = None;
        character.tags.add(content.tags.known.paired);
        character.tags.add_all(&part.def.held_tags);
        self.events.push(Event::RoleJoined { play: id, role: play.role_name(&content, role), who });
        // A syncing role's swing goes on until its clip takes over.
        if part.def.stands_down && !part.def.syncs && !self.is_puppet(who) {
            self.cut_move(who);
        }
        self.cancel_abilities_where(who, |grant| {
            let own = crate::tags::list(&content.abilities[grant.ability].tags);
            trigger != Some((who, grant.ability)) && content.tags.has_any(&own, &part.def.cancel_tags)
        });
        self.enter_hooks(id, role);
    }

    /// Gives back everything that a role holds, and ends the play if it was the last.
    pub(crate) fn let_go(&mut self, id: PlayId, role: usize, why: Released) {
        let (content, Some(play)) = (self.content.clone(), self.state.plays.get_mut(&id)) else { return };
        let (phase, part) =
            (std::mem::replace(&mut play.roles[role].phase, Phase::Out), &play.timeline(&content).roles[role]);
        let Some(who) = play.opening.seats[role].0.filter(|_| phase != Phase::Out) else { return };
        play.is_aborted |= why != Released::Finished;
        let (hooks, trigger) =
            (std::mem::take(&mut play.roles[role].hooks), play.trigger.take_if(|trigger| trigger.0 == who));
        self.events.push(Event::RoleReleased { play: id, role: play.role_name(&content, role), who, why });
        self.tell_of_release(id, role, why);
        if let Ok(character) = self.roster.change(who) {
            (character.play, character.motion.carry, character.motion.is_carried) = (None, None, false);
            if phase == Phase::Live {
                character.tags.remove(content.tags.known.paired);
                character.tags.remove_all(&part.def.held_tags);
            }
        }
        if self.clip_owner(who) == Some(Owner::Role(id)) {
            self.take_clip(who);
        }
        for (def, state) in part.def.hooks.iter().zip(hooks).rev() {
            state.into_iter().for_each(|state| self.exit_hook(def, id, who, state));
        }
        trigger.into_iter().for_each(|(_, ability)| self.stop_ability(who, ability, why != Released::Finished));

        if self.state.plays.get(&id).is_some_and(|play| play.roles.iter().all(|role| role.phase == Phase::Out)) {
            let Some(play) = self.state.plays.remove(&id) else { return };
            self.events.push(Event::PlayEnded {
                play: id,
                action: content.actions.name(play.opening.action).clone(),
                is_aborted: play.is_aborted,
            });
            play.spot.into_iter().for_each(|(spot, who)| self.raise_spot(spot, who, SpotStage::Ended));
        }
    }

    /// Ends a role early, and with it the others unless they are independent. A client waits for the server's word,
    /// unless the character is going.
    pub(crate) fn interrupt_role(&mut self, id: PlayId, who: Id) {
        let Some(play) = self.state.plays.get(&id) else { return };
        let (role, cancels_all) = (play.role_of(who), play.timeline(&self.content).def.on_abort == OnAbort::CancelAll);
        if self.is_authority() || self.roster.get(who).is_ok_and(|it| it.is_leaving) {
            role.into_iter().for_each(|role| self.let_go(id, role, Released::Interrupted));
        }
        if cancels_all && self.is_authority() {
            self.cancel_all(id);
        }
    }

    /// Cancelling a trigger ability interrupts the role that it started.
    pub(crate) fn leave_triggered_play(&mut self, who: Id, ability: Key<AbilityDef>) {
        let play = self.roster.get(who).ok().and_then(|it| it.play);
        if let Some(id) =
            play.filter(|id| self.state.plays.get(id).is_some_and(|play| play.trigger == Some((who, ability))))
        {
            self.interrupt_role(id, who);
        }
    }

    pub(crate) fn role_count(&self, id: PlayId) -> usize {
        self.state.plays.get(&id).map_or(0, |play| play.roles.len())
    }

    pub(super) fn cancel_all(&mut self, id: PlayId) {
        (0..self.role_count(id)).for_each(|role| self.let_go(id, role, Released::Cancelled));
    }
}
