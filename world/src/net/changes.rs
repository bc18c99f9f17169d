//! Putting the server's word on a character, and raising the events that the difference stands for.

use std::collections::BTreeMap;

use glam::DVec2;

use super::portrait::{Clip, Portrait, Standing};
use crate::abilities::{AbilityDef, Behaviour, Policy};
use crate::character::Character;
use crate::clips::{Owner, Track};
use crate::content::{Key, Linked};
use crate::equipment::Reach;
use crate::telegraphs::Sign;
use crate::time::Time;
use crate::{EffectDef, Event, Id, World};

/// Two sightings of one clip that are this near in its time are of the same playing.
const SAME_PLAYING: Time = Time::from_millis(250);
/// A notify or a flash that was crossed longer ago than this is not raised late.
const LONGEST_CATCH_UP: Time = Time::from_millis(500);
/// A correction up to this long is blended over a tick, in centimetres.
const LONGEST_BLEND: f64 = 200.0;

/// What a client's host has been told of a character.
pub(super) struct Outline {
    pub track: Option<Track>,
    running: Vec<Key<AbilityDef>>,
    effects: Vec<Key<EffectDef>>,
    lock: Option<Id>,
    reach: Option<Reach>,
}

impl Outline {
    pub fn of(it: &Character) -> Self {
        Self {
            track: it.track.clone(),
            running: it
                .abilities
                .grants
                .iter()
                .filter(|grant| grant.running.is_some())
                .map(|grant| grant.ability)
                .collect(),
            effects: it.effects.iter().map(|active| active.def).collect(),
            lock: it.lock,
            reach: it.gear.as_ref().and_then(|gear| gear.reach()),
        }
    }
}

pub(super) fn are_close(a: Time, b: Time) -> bool {
    a.max(b) - a.min(b) <= SAME_PLAYING
}

impl Reach {
    pub(crate) fn is_same_playing(self, other: Self) -> bool {
        self.clip == other.clip && are_close(self.time, other.time)
    }
}

/// What the first list has more often than the second, as often as it does.
fn surplus<T>(more: &[Key<T>], fewer: &[Key<T>]) -> Vec<Key<T>> {
    let mut counts = BTreeMap::new();
    fewer.iter().for_each(|key| *counts.entry(key.0).or_insert(0_usize) += 1);
    let is_extra =
        |key: &&Key<T>| counts.get_mut(&key.0).filter(|count| **count > 0).map(|count| *count -= 1).is_none();
    more.iter().filter(is_extra).copied().collect()
}

impl Character {
    /// `to_local` turns the server's times into the client's.
    pub(super) fn adopt_standing(&mut self, content: &Linked, standing: Standing, to_local: impl Fn(Time) -> Time) {
        let Standing { team, targetable, can_be_damaged, lock, shut_out, own_tags, never_enemies, effects, .. } =
            standing;
        (self.team, self.targetable, self.can_be_damaged, self.lock) = (team, targetable, can_be_damaged, lock);
        (self.shut_out, self.own_tags, self.never_enemies, self.effects) = (shut_out, own_tags, never_enemies, effects);
        self.effects.iter_mut().for_each(|active| active.until = to_local(active.until));
        self.abilities = Default::default();
        standing.granted_sets.into_iter().for_each(|set| _ = self.add_grants(content, set));
        for (place, until) in standing.running {
            self.abilities_mut()
                .grants
                .get_mut(place as usize)
                .into_iter()
                .for_each(|grant| grant.running = Some(to_local(until)));
        }
    }

    /// It holds no tags until the character is retagged.
    pub(super) fn track_from(&self, content: &Linked, it: &Clip) -> Track {
        let span = [it.time, it.end.unwrap_or(content.clips[it.clip].length)];
        let mut track = self.new_track(content, it.clip, it.owner, it.number, span, it.rate.unwrap_or(1.0));
        (track.slow, track.has_slowed, track.spent) = (it.slow, it.has_slowed, it.spent);
        track
    }

    /// One that it is playing already never goes back. It makes up for a slow that it has heard of late.
    fn adopt_clip(&mut self, content: &Linked, clip: Option<Clip>) {
        let Some(it) = clip else { return self.track = None };
        match &mut self.track {
            Some(track) if (track.number, track.clip, track.owner) == (it.number, it.clip, it.owner) => {
                if it.has_slowed && !std::mem::replace(&mut track.has_slowed, true) && track.time >= it.time {
                    let (share, left) = it.slow.unwrap_or((0.01, Time::ZERO));
                    let ahead = (track.time - it.time).times(1.0 / (track.rate * (1.0 - share).max(0.01)));
                    track.slow = Some((share, (left + ahead).min(Time::LONGEST)));
                }
                track.spent = it.spent;
            }
            // It has ended here already.
            None if it.number == self.clips_played => {}
            _ => (self.track, self.clips_played) = (Some(self.track_from(content, &it)), it.number),
        }
    }
}

impl World {
    pub(super) fn adopt_portrait(&mut self, portrait: Portrait, is_new: bool) {
        let (content, Portrait { id, place, doing, pools, standing, gear, .. }) = (self.content.clone(), portrait);
        let is_changed = doing.is_some() || standing.is_some() || gear.is_some();
        let before = self.roster.get(id).ok().filter(|_| is_changed).map(Outline::of);
        gear.into_iter().for_each(|gear| self.adopt_gear(id, &gear));
        let aimed_at = doing.as_ref().and_then(|it| Some(self.roster.get(it.target?).ok()?.stance.ground()));
        let Ok(character) = self.roster.change(id) else { return };

        let (stood, stance) = (character.stance, place.stance());
        (character.stance, character.motion.steer) = (stance, place.steer());
        (character.motion.before, character.motion.is_placed) =
            (if stood.feet.distance(stance.feet) <= LONGEST_BLEND { stood } else { stance }, true);
        pools.into_iter().for_each(|pools| character.pools = pools);
        standing.into_iter().for_each(|standing| character.adopt_standing(&content, *standing, |_| Time::NEVER));
        if let Some(doing) = doing {
            character.adopt_clip(&content, doing.clip);
            let aims = character.current_move().is_some_and(|key| content.moves[key].aims);
            character.motion.aim = aimed_at.filter(|_| aims).and_then(|at| DVec2::try_normalize(at - stance.ground()));
            (character.target, character.was_cut) = (doing.target, doing.was_cut);
        }
        if let Some(before) = before {
            self.retag(id);
            self.tell_changes(id, &before, !is_new);
        }
    }

    /// Gives a character the tags of all its sources, and no others.
    pub(super) fn retag(&mut self, id: Id) {
        let (content, Ok(character)) = (&*self.content, self.roster.change(id)) else { return };
        let role = character.play.and_then(|play| self.state.plays.get(&play)?.live_part(content, id));
        let effects = character.effects.iter().flat_map(|active| &content.effects[active.def].tags);
        let running = character.abilities.grants.iter().filter(|grant| grant.running.is_some());
        let named = effects.chain(running.flat_map(|grant| &content.abilities[grant.ability].held_tags));
        let named = named.chain(role.iter().flat_map(|part| &part.def.held_tags)).map(|name| name.tag());
        let listed = character.own_tags.iter().chain(character.gear.iter().flat_map(|gear| gear.tags())).copied();
        let blocks = std::iter::repeat_n(content.tags.known.actions_blocked, character.shut_out.into());
        character.tags = named.chain(listed).chain(blocks).chain(role.map(|_| content.tags.known.paired)).collect();
        if let Some(track) = &mut character.track {
            track.holding = 0;
            track.hold_window_tags(content, &mut character.tags);
            track.look_ahead(&content.clips[track.clip]);
        }
    }

    /// With `catches_up`, a clip that is under way raises the notifies and flashes that it crossed unseen.
    pub(super) fn tell_changes(&mut self, who: Id, before: &Outline, catches_up: bool) {
        let (content, Ok((now, was_cut))) =
            (self.content.clone(), self.roster.get(who).map(|it| (Outline::of(it), it.was_cut)))
        else {
            return;
        };
        let identity = |track: &Option<Track>| track.as_ref().map(|it| (it.number, it.clip, it.owner));
        let is_same_track = identity(&before.track) == identity(&now.track);
        let [ended, started] = [&before.track, &now.track].map(|track| track.as_ref().filter(|_| !is_same_track));
        if let Some(Owner::Move(key)) = ended.map(|track| track.owner) {
            self.events.push(Event::MoveEnded { who, name: content.moves.name(key).clone(), is_cut: was_cut });
        }
        for key in surplus(&before.running, &now.running) {
            self.tell_of_ending(who, key, was_cut && ended.is_some_and(|track| track.owner == Owner::Ability(key)));
        }
        let effect = |key| content.effects.name(key).clone();
        self.events.extend(
            surplus(&before.effects, &now.effects)
                .into_iter()
                .map(|key| Event::EffectEnded { who, effect: effect(key) }),
        );
        surplus(&now.running, &before.running).into_iter().for_each(|key| self.tell_of_start(who, key));
        self.events.extend(
            surplus(&now.effects, &before.effects)
                .into_iter()
                .map(|key| Event::EffectStarted { who, effect: effect(key) }),
        );
        if let Some(Owner::Move(key)) = started.map(|track| track.owner) {
            self.events.push(Event::MoveStarted { who, name: content.moves.name(key).clone() });
        }
        let was_slowed = is_same_track && before.track.as_ref().is_some_and(|track| track.has_slowed);
        let slow = now.track.as_ref().and_then(|track| track.slow).filter(|_| !was_slowed);
        self.events.extend(slow.map(|(rate, duration)| Event::ImpactSlow { who, rate, duration }));
        self.events.extend((before.lock != now.lock).then_some(Event::LockChanged { who, lock: now.lock }));

        let same_reach = before.reach.filter(|&was| now.reach.is_some_and(|it| it.is_same_playing(was)));
        if same_reach.is_none() {
            let clip = |reach: Reach| content.clips.name(reach.clip).clone();
            let is_cut = |reach: Reach| content.clips[reach.clip].length - reach.time > self.tick_length.times(4.0);
            self.events.extend(before.reach.map(|it| Event::ReachEnded { who, clip: clip(it), is_cut: is_cut(it) }));
            self.events.extend(now.reach.map(|it| Event::ReachStarted { who, clip: clip(it) }));
        }
        if let Some(reach) = now.reach.filter(|it| catches_up && it.time > Time::ZERO) {
            let seen = same_reach.map_or((reach.time - LONGEST_CATCH_UP).max(Time::ZERO), |was| was.time);
            self.raise_reach_notifies(who, reach.clip, [seen, reach.time]);
        }
        started.filter(|_| catches_up).into_iter().for_each(|track| self.catch_up(who, track));
    }

    fn catch_up(&mut self, who: Id, track: &Track) {
        let content = self.content.clone();
        let (clip, is_past) =
            (&content.clips[track.clip], |at: Time| at < track.time || (at == track.time && !track.is_fresh));
        let was_missed = |at: Time| is_past(at) && track.time - at <= LONGEST_CATCH_UP;
        for (n, _) in clip.notifies.iter().enumerate().filter(|(_, mark)| was_missed(mark.at)) {
            self.raise_notify(who, track.clip, n, track.owner);
        }
        for (n, _) in clip.flashes.iter().enumerate().filter(|(_, flash)| was_missed(flash.at)) {
            self.announce(who, track.number, Sign::Flash(n));
        }
    }

    pub(super) fn tell_of_brief_ability(&mut self, who: Id, ability: Key<AbilityDef>) {
        if self.grant_of(who, ability).is_some_and(|grant| grant.running.is_none()) {
            self.tell_of_start(who, ability);
            self.tell_of_ending(who, ability, false);
        }
    }

    fn tell_of_start(&mut self, who: Id, key: Key<AbilityDef>) {
        self.events.push(Event::AbilityStarted { who, ability: self.content.abilities.name(key).clone() });
        self.run_script(key, |script, world| script.started(world, who));
    }

    fn tell_of_ending(&mut self, who: Id, key: Key<AbilityDef>, is_cancelled: bool) {
        self.events.push(Event::AbilityEnded { who, ability: self.content.abilities.name(key).clone(), is_cancelled });
        self.run_script(key, |script, world| script.ended(world, who, is_cancelled));
    }

    /// Only one that the server starts runs its script on being heard of. A predicted one has run it already.
    fn run_script(&mut self, key: Key<AbilityDef>, call: impl FnOnce(&dyn crate::Ability, &mut Self)) {
        let content = self.content.clone();
        if let (Policy::ServerInitiated, Some(Behaviour::Custom(code))) =
            (&content.abilities[key].policy, &content.abilities[key].does)
        {
            call(&*content.extensions.abilities[code.key()], self);
        }
    }
}
