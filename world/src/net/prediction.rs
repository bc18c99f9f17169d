//! A client's own character: back to the server's word, and forward again through the orders that are still on their way.

use std::mem::{replace, take};

use super::Order;
use super::changes::{Outline, are_close};
use super::portrait::Own;
use crate::abilities::Policy;
use crate::character::Character;
use crate::clips::{Owner, Track};
use crate::content::Linked;
use crate::time::Time;
use crate::{Event, Id, World};

/// A smaller correction raises no event, in centimetres.
const UNNOTICED: f64 = 1.0;
/// A predicted clip that is this near its end has finished, and was not cut: the server's may end a little sooner.
const AS_GOOD_AS_OVER: Time = Time::from_millis(50);

impl Character {
    fn adopt_own(&mut self, content: &Linked, own: Own, shift: Time) {
        let to_local =
            |time: Time| if time == Time::NEVER { time } else { (time + shift).clamp(Time::ZERO, Time::NEVER) };
        (self.host_moves, self.host_sweeps, self.pools, self.waiting) =
            (own.host_moves, own.host_sweeps, own.pools, own.waiting);
        // It looks for overlaps only once it moves. The others' places are rounded, so at rest it would find false ones.
        (self.stance, self.motion.before, self.motion.is_placed, self.motion.is_unsettled) =
            (own.stance, own.stance, false, false);
        (self.motion.steer, self.motion.aim, self.motion.push, self.motion.retreat) =
            (own.steer, own.aim, own.push, own.retreat);
        self.adopt_standing(content, own.standing, to_local);
        self.abilities_mut().cooldowns =
            own.cooldowns.into_iter().map(|(ability, until)| (ability, to_local(until))).collect();
        // The next tick works out when it must really wake.
        (self.target, self.wake) = (own.doing.target, Time::ZERO);
        self.track = own.doing.clip.map(|clip| {
            let mut track = self.track_from(content, &clip);
            (track.before, track.is_fresh) = (clip.time - clip.advance.unwrap_or_default(), clip.advance.is_none());
            track
        });
    }

    /// Takes back what the server knows nothing of from how it was: its local abilities, and what its swing has touched.
    fn keep_from(&mut self, content: &Linked, mut was: Self) {
        let is_local = |ability| content.abilities[ability].policy == Policy::LocalOnly;
        for grant in self.abilities_mut().grants.iter_mut().filter(|grant| is_local(grant.ability)) {
            grant.running = was
                .abilities
                .grants
                .iter()
                .find(|it| (it.set, it.row) == (grant.set, grant.row))
                .and_then(|it| it.running);
        }
        self.abilities_mut().cooldowns.extend(was.abilities.cooldowns.iter().filter(|(ability, _)| is_local(*ability)));
        (self.motion.steer, self.hold, self.wake, self.was_cut) = (was.motion.steer, was.hold, Time::ZERO, true);
        self.clips_played = self.clips_played.max(was.clips_played);
        match (&mut self.track, was.track.take()) {
            (None, Some(old)) if matches!(old.owner, Owner::Ability(key) if is_local(key)) => self.track = Some(old),
            // The play's clock drives it.
            (Some(new), Some(old))
                if new.owner == old.owner && new.clip == old.clip && matches!(new.owner, Owner::Role(_)) =>
            {
                *new = old
            }
            (Some(new), Some(old))
                if new.owner == old.owner && new.clip == old.clip && are_close(new.time, old.time) =>
            {
                (new.number, new.struck, new.lingering, new.spent) =
                    (old.number, old.struck, old.lingering, new.spent | old.spent);
            }
            (Some(new), _) => {
                self.clips_played = self.clips_played.wrapping_add(1);
                new.number = self.clips_played;
            }
            (None, old) => self.was_cut = old.is_some_and(|old| old.end - old.time > AS_GOOD_AS_OVER),
        }
    }
}

impl World {
    /// Whether a client is playing its own character forward again after an update. A game's scripts then run a second
    /// time, and their events are dropped.
    pub fn is_replaying(&self) -> bool {
        self.net.client.as_ref().is_some_and(|client| client.is_replaying)
    }

    /// The server's word is of its time `server_now`, which stands for the client's tick `client_tick`.
    pub(super) fn predict_again(&mut self, server_now: Time, client_tick: Option<u64>) {
        let (content, client) = (self.content.clone(), self.client());
        let (Some(id), Some(mut own), gear) = (client.player, client.own.clone(), client.own_gear.clone()) else {
            return;
        };
        // A frame that is late will be obeyed as soon as it arrives.
        let from = client_tick.into_iter().chain(client.pending.front().map(|frame| frame.tick)).min();
        let Ok(was) = self.roster.get(id).cloned() else { return };
        // In a play it keeps time with its partners, who are shown as the server last had them.
        let (before, tick) = (Outline::of(&was), self.state.tick);
        let from = from
            .filter(|_| was.play.is_none())
            .unwrap_or(tick)
            .clamp(tick.saturating_sub(self.settings.tick_rate.into()), tick);
        let then = self.state.now - self.tick_length.times((tick - from) as f64);

        gear.into_iter().for_each(|gear| self.adopt_gear(id, &gear));
        self.state.freed = take(&mut own.freed).into_iter().map(|press| (id, press)).collect();
        let Ok(character) = self.roster.change(id) else { return };
        character.adopt_own(&content, *own, then - server_now);
        self.retag(id);
        self.replay(id, from, then);

        let Ok(character) = self.roster.change(id) else { return };
        let (stood, stands) = (was.stance, character.stance);
        character.keep_from(&content, was);
        // A role's clip is never predicted, so its coming and going is no disagreement.
        let predicted =
            |track: &Option<Track>| track.as_ref().filter(|it| !matches!(it.owner, Owner::Role(_))).map(|it| it.number);
        let is_same_clip = predicted(&character.track) == predicted(&before.track);
        self.retag(id);
        self.settle_gear(id);
        if !is_same_clip || stood.feet.distance(stands.feet) > UNNOTICED {
            self.events.push(Event::Corrected { who: id, from: stood.to_host(&self.settings.frame).position });
        }
        self.tell_changes(id, &before, true);
    }

    /// Runs the usual ticks again, with all else set aside or standing still.
    fn replay(&mut self, id: Id, from: u64, then: Time) {
        let (tick, now) = (replace(&mut self.state.tick, from), replace(&mut self.state.now, then));
        let state = &mut self.state;
        let others_changing = Vec::from_iter(state.changing.extract_if(.., |other| *other != id));
        let set_aside =
            (take(&mut state.plays), take(&mut state.inputs), take(&mut state.timing), take(&mut state.asks));
        let (events, sights, watch) = (take(&mut self.events), take(&mut self.sights), take(&mut self.watch));
        let frames = take(&mut self.client().pending);
        let mut due = frames.iter().peekable();

        self.client().is_replaying = true;
        while self.state.tick < tick {
            while let Some(frame) = due.next_if(|frame| frame.tick <= self.state.tick) {
                frame.orders.iter().for_each(|order| self.obey(id, order.clone()));
            }
            self.run_phases(&mut |_| {});
            self.answer_raised();
        }
        for stride in self.client().draft.clone().into_iter().filter(|order| matches!(order, Order::Stride { .. })) {
            self.obey(id, stride);
        }
        (self.client().is_replaying, self.client().pending) = (false, frames);

        let warnings =
            replace(&mut self.events, events).into_iter().filter(|event| matches!(event, Event::Warning { .. }));
        self.events.extend(warnings);
        (self.state.plays, self.state.inputs, self.state.timing, self.state.asks) = set_aside;
        (self.state.now, self.sights, self.watch) = (now, sights, watch);
        self.state.changing.extend(others_changing);
    }
}
