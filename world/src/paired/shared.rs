//! A play as a server sends it, and as a client takes it in. A client's roles join and leave only on the server's word.

use serde::{Deserialize, Serialize};

use super::play::Phase;
use super::{Opening, Part, Play, PlayId, Released, SpotId, SpotStage};
use crate::content::{Linked, bounds};
use crate::time::Time;
use crate::{Id, World};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SharedPlay {
    opening: Opening,
    /// Each with how much of its approach it has used.
    roles: Vec<(Phase, Time)>,
    clock: Time,
    hold: Time,
    waited: Time,
    rush: Option<(f64, Time)>,
    events_done: u32,
    spot: Option<(SpotId, Id)>,
}

impl Play {
    /// Those who have yet to be let go.
    pub fn members(&self) -> impl Iterator<Item = Id> {
        self.opening
            .seats
            .iter()
            .zip(&self.roles)
            .filter(|(_, role)| role.phase != Phase::Out)
            .filter_map(|(seat, _)| seat.0)
    }

    /// Two bits for each role.
    pub fn phases(&self) -> u16 {
        self.roles.iter().fold(0, |bits, role| bits << 2 | role.phase as u16)
    }

    pub fn live_part<'a>(&self, content: &'a Linked, id: Id) -> Option<&'a Part> {
        self.role_of(id)
            .filter(|&role| self.roles[role].phase == Phase::Live)
            .map(|role| &self.timeline(content).roles[role])
    }

    /// One that is news to the client has all its events to come there. One that it walks in on has only the rest.
    pub fn shared(&self, is_news: bool) -> SharedPlay {
        let Self { clock, hold, waited, rush, spot, .. } = *self;
        let (roles, events_done) = (
            self.roles.iter().map(|role| (role.phase, role.travelled)).collect(),
            if is_news { 0 } else { self.events_done },
        );
        SharedPlay { opening: self.opening.clone(), roles, clock, hold, waited, rush, events_done, spot }
    }
}

impl SharedPlay {
    pub fn suits(&self, content: &Linked) -> bool {
        let Opening { action, anchor, ref seats, rate } = self.opening;
        let is_once = |who: Option<Id>| who.is_none() || seats.iter().filter(|seat| seat.0 == who).count() == 1;
        let mut times = [self.clock, self.hold, self.waited].into_iter().chain(self.roles.iter().map(|role| role.1));
        content.actions.holds(action)
            && [seats.len(), self.roles.len()] == [content.actions[action].roles.len(); 2]
            && anchor.is_sound()
            && seats.iter().all(|&(who, slot)| is_once(who) && slot.is_sound())
            && bounds::RATES.contains(&rate)
            && times.all(|time| (Time::ZERO..=Time::LONGEST.times(1e4)).contains(&time))
            && self.rush.is_none_or(|(speed, until)| {
                (1.0..=1000.0).contains(&speed) && (self.clock..=Time::LONGEST.times(4.0)).contains(&until)
            })
    }
}

impl World {
    /// It grows whenever a role joins, starts its clip or is let go.
    pub(crate) fn progress_of(&self, play: Option<PlayId>) -> usize {
        let roles = play.and_then(|id| self.state.plays.get(&id)).into_iter().flat_map(|play| &play.roles);
        roles.map(|role| role.phase as usize + usize::from(role.has_started_clip)).sum()
    }

    /// With none, it has ended or is no longer near.
    pub(crate) fn adopt_play(&mut self, id: PlayId, shared: Option<SharedPlay>) {
        let seats = shared.iter().flat_map(|it| it.opening.seats.iter().zip(&it.roles));
        let members = Vec::from_iter(seats.filter(|(_, role)| role.0 != Phase::Out).filter_map(|(seat, _)| seat.0));
        let is_intact = |play: &Play| {
            let is_seated = |who: &Id| play.members().any(|it| it == *who) || !self.roster.contains(*who);
            shared.as_ref().is_some_and(|it| it.opening == play.opening) && members.iter().all(is_seated)
        };
        if !self.state.plays.get(&id).is_some_and(is_intact) {
            self.cancel_all(id);
        }
        let Some(SharedPlay { opening, roles, clock, hold, waited, rush, events_done, spot }) = shared else { return };
        if !self.state.plays.contains_key(&id) {
            if !members.iter().any(|&who| self.roster.contains(who)) {
                return;
            }
            members.iter().for_each(|&who| self.quit_play(who));
            self.seat(id, opening, |who| members.contains(&who));
            let Some(play) = self.state.plays.get_mut(&id) else { return };
            (play.clock, play.hold, play.waited, play.rush, play.events_done, play.spot) =
                (clock, hold, waited, rush, events_done, spot);
            play.roles.iter_mut().zip(&roles).for_each(|(role, &(_, travelled))| role.travelled = travelled);
            spot.into_iter().for_each(|(spot, who)| self.raise_spot(spot, who, SpotStage::Started));
        }
        for (role, (phase, _)) in roles.into_iter().enumerate() {
            match phase {
                Phase::Reserved => {}
                Phase::Live => self.join(id, role),
                Phase::Out => self.let_go(id, role, Released::Finished),
            }
        }
    }

    fn quit_play(&mut self, who: Id) {
        let play = self.roster.get(who).ok().and_then(|it| it.play);
        if let Some((play, role)) = play.and_then(|id| Some((id, self.state.plays.get(&id)?.role_of(who)?))) {
            self.let_go(play, role, Released::Interrupted);
        }
    }
}
