//! A play's clock, and all that it drives: joins, clips, travel, events and releases.

use super::play::Phase;
use super::registered::Timeline;
use super::{Part, Play, PlayId, Release, Released, Speed, TimelineAct, TimelineEvent, Travel};
use crate::clips::Owner;
use crate::content::Linked;
use crate::damage::Impact;
use crate::movement::Carry;
use crate::roster::{Roster, WARM_BATCH};
use crate::time::Time;
use crate::{Event, Id, World};

/// How much a late press may speed an action up.
const FASTEST_RUSH: f64 = 4.0;

impl Play {
    /// While it is held it has reached nothing, not even its start.
    fn has_reached(&self, moment: Time) -> bool {
        self.hold == Time::ZERO && moment <= self.clock
    }

    fn advance(&mut self, tick: Time) {
        let (rate, held) = (self.opening.rate, self.hold.min(tick));
        let mut left = tick - held;
        self.hold -= held;
        self.waited += held.times(rate);
        if let Some((speed, until)) = self.rush {
            let needed = (until - self.clock).times(1.0 / (rate * speed));
            if needed > left {
                return self.clock += left.times(rate * speed);
            }
            (self.clock, self.rush, left) = (until, None, left - needed);
        }
        self.clock += left.times(rate);
    }

    /// Says where each live role's clip and feet go in this tick.
    fn drive_roles(&mut self, id: PlayId, content: &Linked, roster: &mut Roster, tick: Time) {
        let timeline = self.timeline(content);
        for ((part, role), &(who, slot)) in timeline.roles.iter().zip(&mut self.roles).zip(&self.opening.seats) {
            let Some(character) = who.filter(|_| role.phase == Phase::Live).and_then(|who| roster.get_mut(who).ok())
            else {
                continue;
            };
            let mut share = None;
            if let Some((track, (_, [from, _]))) =
                character.track.as_mut().filter(|track| track.owner == Owner::Role(id)).zip(part.clip)
            {
                let next = (from + self.clock - part.clip_starts).min(track.end);
                (track.next, track.rate) = (Some(next), self.opening.rate * self.rush.map_or(1.0, |(speed, _)| speed));
                let mut windows =
                    content.clips[track.clip].windows.iter().filter(|_| part.def.travel == Travel::ClipDriven);
                let open = windows.find(|it| {
                    it.is_for_travel(&timeline.def.warp_target) && it.start < next && track.time < it.end.min(track.end)
                });
                share = open.map(|it| {
                    let (start, end) = (it.start.max(track.time), it.end.min(track.end));
                    (next.min(end) - start).over(end - start)
                });
            }
            let waited = if part.def.syncs || part.def.start > Time::ZERO { Time::ZERO } else { self.waited };
            // An approach of no time still takes one step.
            let whole = part.def.approach.max(Time::from_millis(1));
            let travelled = (self.clock + waited - part.def.start).min(whole);
            if part.def.travel == Travel::DataDriven && travelled > role.travelled {
                share = Some((travelled - role.travelled).over(whole - role.travelled));
                role.travelled = travelled;
            }
            character.motion.carry = share.map(|share| {
                let speed = match part.def.speed {
                    Speed::Unlimited => f64::MAX,
                    Speed::Fixed(speed) => speed,
                    Speed::OwnMax => character.top_speed(content),
                };
                Carry { slot, share, farthest: (speed * tick.seconds()).min(1e12) }
            });
        }
    }
}

impl Timeline {
    /// When a role is let go, on the action's clock. The whole action waits only for the roles that `is_in` accepts.
    pub(super) fn release_time(&self, role: usize, is_in: impl Fn(usize) -> bool) -> Time {
        let own_end = |part: &Part| match (part.def.end, &self.def.release) {
            (Some(end), Release::OnOwnEnd) if part.clip.is_some() => end.min(part.done),
            (end, _) => end.unwrap_or(part.done),
        };
        let part = &self.roles[role];
        let end = if self.def.release == Release::WhenAllFinish && part.def.end.is_none() {
            let ends = (0..self.roles.len()).filter(|&role| is_in(role)).map(|role| own_end(&self.roles[role]));
            self.def.length.or(ends.max()).unwrap_or_default()
        } else {
            own_end(part)
        };
        end.min(self.def.length.unwrap_or(Time::NEVER))
    }
}

impl World {
    /// Starts a play whose cast is seated.
    pub(super) fn begin(&mut self, id: PlayId) {
        self.line_up(id);
        self.start_what_is_due(id);
    }

    /// Holds or hurries the clock, so that a syncing role's marker falls on that of its live swing.
    fn line_up(&mut self, id: PlayId) -> Option<()> {
        let (content, play) = (self.content.clone(), self.state.plays.get_mut(&id)?);
        let (part, seat) =
            play.timeline(&content).roles.iter().zip(&play.opening.seats).find(|(part, _)| part.def.syncs)?;
        let (track, (clip, [from, _])) = (self.roster.get(seat.0?).ok()?.track.clone()?, part.clip?);
        let Some(marker) = content.clips[clip].notify(&part.def.sync_marker) else {
            self.warn(format!(
                "the clip {:?} has no notify {:?}, so its action plays unaligned",
                content.clips.name(clip),
                part.def.sync_marker
            ));
            return None;
        };
        let swing = &content.clips[track.clip];
        let open = swing
            .windows
            .iter()
            .find(|window| window.swing().is_some() && window.holds(track.time))
            .map(|window| window.start);
        let live_marker = swing
            .notify(&part.def.sync_marker)
            .or(open)
            .or(swing.next_trace(track.time))
            .or(swing.countdown(track.time))?;
        let until_live = (live_marker - track.time).max(Time::ZERO).times(1.0 / track.present_rate());
        let on_clock = part.clip_starts + marker - from;
        let until_paired = on_clock.times(1.0 / play.opening.rate);
        if until_live >= until_paired {
            play.hold = until_live - until_paired;
        } else {
            play.rush = Some((until_paired.over(until_live).min(FASTEST_RUSH), on_clock));
        }
        Some(())
    }

    fn start_what_is_due(&mut self, id: PlayId) {
        let content = self.content.clone();
        for role in 0..self.role_count(id) {
            let Some(play) = self.state.plays.get(&id) else { return };
            let (part, clock) = (&play.timeline(&content).roles[role], play.clock);
            if play.roles[role].phase == Phase::Reserved && part.def.start <= clock {
                self.join(id, role);
            }
            let Some(play) = self.state.plays.get_mut(&id) else { return };
            let (state, is_held_up) = (&mut play.roles[role], part.def.syncs && play.hold > Time::ZERO);
            if let (Some((clip, stretch)), Some(who)) = (part.clip, play.opening.seats[role].0)
                && state.phase == Phase::Live
                && part.clip_starts <= clock
                && !is_held_up
                && !std::mem::replace(&mut state.has_started_clip, true)
            {
                let rate = play.opening.rate;
                self.start_clip(who, clip, Owner::Role(id), Some(stretch), rate);
                // What it cut may have ended the play.
                if self.role_in(&content, id, role, Phase::Live).is_none()
                    && self.clip_owner(who) == Some(Owner::Role(id))
                {
                    self.take_clip(who);
                }
            }
        }
    }

    /// Moves every clock on, and the roles with it.
    pub(crate) fn advance_plays(&mut self) {
        let (content, tick) = (self.content.clone(), self.tick_length);
        let mut due = Vec::new();
        for (&id, play) in &mut self.state.plays {
            play.advance(tick);
            play.clock = play.clock.min(play.timeline(&content).def.length.unwrap_or(Time::NEVER));
            let has_yet_to_start = |(part, role): (&Part, &super::play::Role)| {
                role.phase == Phase::Reserved
                    || (role.phase == Phase::Live && part.clip.is_some() && !role.has_started_clip)
            };
            due.extend(play.timeline(&content).roles.iter().zip(&play.roles).any(has_yet_to_start).then_some(id));
        }
        if self.is_authority() {
            due.into_iter().for_each(|id| self.start_what_is_due(id));
        }

        for batch in Vec::from_iter(&mut self.state.plays).chunks_mut(WARM_BATCH) {
            self.roster.warm(batch.iter().flat_map(|(_, play)| &play.opening.seats).filter_map(|&(who, _)| who));
            batch.iter_mut().for_each(|(id, play)| play.drive_roles(**id, &content, &mut self.roster, tick));
        }
    }

    /// Runs the hooks and events of the tick that has passed, and then lets go of the roles whose time is up.
    pub(crate) fn settle_plays(&mut self) {
        let (content, now) = (self.content.clone(), self.state.now);
        let is_up = |play: &Play, role: usize| {
            let is_in = |role: usize| play.roles[role].phase != Phase::Out;
            is_in(role)
                && (play.roles[role].release_at <= now
                    || play.has_reached(play.timeline(&content).release_time(role, is_in)))
        };
        let next_event = |play: &Play| {
            play.timeline(&content).def.events.get(play.events_done as usize).filter(|event| play.has_reached(event.at))
        };
        let has_work = |play: &Play| {
            next_event(play).is_some()
                || (0..play.roles.len())
                    .any(|role| is_up(play, role) || play.timeline(&content).roles[role].has_custom_hook())
        };
        let busy: Vec<_> = self.state.plays.iter().filter(|(_, play)| has_work(play)).map(|(&id, _)| id).collect();
        for id in busy {
            (0..self.role_count(id)).for_each(|role| self.tick_hooks(id, role));
            while let Some((event, play)) =
                self.state.plays.get_mut(&id).and_then(|play| Some((next_event(play)?, play)))
            {
                play.events_done += 1;
                self.run_event(id, event);
            }
            // Who is due is settled first, as letting one go changes when the whole is over.
            let Some(play) = self.state.plays.get(&id).filter(|_| self.is_authority()) else { continue };
            let due: smallvec::SmallVec<_, 8> = (0..play.roles.len()).filter(|&role| is_up(play, role)).collect();
            due.into_iter().for_each(|role| self.let_go(id, role, Released::Finished));
        }
        self.answer_raised();
    }

    fn run_event(&mut self, id: PlayId, event: &TimelineEvent) -> Option<()> {
        let (content, play) = (self.content.clone(), self.state.plays.get(&id)?);
        let seat = |name: &str| {
            content.actions[play.opening.action]
                .role(name)
                .ok()
                .and_then(|role| Some((role, play.opening.seats[role].0?)))
        };
        let (role, who): (usize, Id) = seat(&event.role).filter(|&(_, who)| self.roster.contains(who))?;
        match &event.does {
            TimelineAct::Signal(signal) => {
                let def = Some(&content.characters[self.roster.get(who).ok()?.def]).filter(|def| def.has_abilities)?;
                self.events.push(Event::Signal { play: id, who, signal: Box::new(signal.clone()) });
                content.extensions.listeners[def.listener.as_ref()?.key()].hear(self, who, id, signal);
            }
            TimelineAct::Custom(code) => content.extensions.timeline_scripts[code.key()].run(self, id, who),
            _ if !self.is_authority() => {}
            TimelineAct::Release => self.let_go(id, role, Released::Finished),
            TimelineAct::Damage(def) => {
                let attacker = seat(&def.from).map(|(_, who)| who);
                let mut hit = self.hit_of(Impact {
                    config: Some(def.config.key()),
                    attacker,
                    target: Some(who),
                    ..Impact::default()
                });
                hit.spares_intangible = false;
                self.land(hit, false);
            }
        }
        Some(())
    }
}
