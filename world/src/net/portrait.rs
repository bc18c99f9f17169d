//! A character as it is sent: in parts, each of which is left out while it stays the same.
//!
//! Tags are never sent. A client works them out from their sources, so no mix of old and new parts can leave one stuck.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use fracas_kernel::{MAX_COORDINATE, Tag};
use glam::DVec2;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::rounding::{coarse, coarse_way, fine, fine_way};
use super::wire::{Rejection, possible};
use crate::Id;
use crate::abilities::{AbilityDef, AbilitySetDef};
use crate::character::{Character, CharacterDef};
use crate::clips::{ClipDef, Owner, Track};
use crate::content::{Key, Linked};
use crate::effects::ActiveEffect;
use crate::equipment::Gear;
use crate::graph::Waiting;
use crate::input::Press;
use crate::space::{Stance, is_unit};
use crate::time::Time;

pub(super) type Pools = SmallVec<f64, 3>;

/// Someone else's character. Any change brings its place too, which ends the client's guessing about that.
#[derive(Serialize, Deserialize)]
pub(super) struct Portrait {
    pub id: Id,
    /// With this, it is new to the client and has every part.
    pub kind: Option<Key<CharacterDef>>,
    pub place: Place,
    pub doing: Option<Doing>,
    pub pools: Option<Pools>,
    pub standing: Option<Box<Standing>>,
    pub gear: Option<Arc<Gear>>,
}

/// The client's own character, exactly, so that it can be played forward. Its gear is sent apart.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Own {
    pub kind: Key<CharacterDef>,
    pub stance: Stance,
    pub steer: DVec2,
    pub aim: Option<DVec2>,
    pub push: DVec2,
    pub retreat: Option<(DVec2, Time)>,
    pub host_moves: bool,
    pub host_sweeps: bool,
    pub doing: Doing,
    pub pools: Pools,
    pub standing: Standing,
    pub cooldowns: Vec<(Key<AbilityDef>, Time)>,
    pub waiting: Option<Box<Waiting>>,
    pub freed: Vec<Press>,
}

/// To an eighth of a centimetre, and about half a degree.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Place {
    feet: [i32; 3],
    facing: [i8; 2],
    steer: [i8; 2],
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Doing {
    pub clip: Option<Clip>,
    pub target: Option<Id>,
    /// Whether the clip before was cut.
    pub was_cut: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Clip {
    pub clip: Key<ClipDef>,
    pub owner: Owner,
    pub number: u32,
    pub time: Time,
    /// The last tick's advance. With none it has yet to make one.
    pub advance: Option<Time>,
    /// With none, the clip's own end and a rate of 1.
    pub end: Option<Time>,
    pub rate: Option<f64>,
    pub slow: Option<(f64, Time)>,
    pub has_slowed: bool,
    pub spent: u32,
}

/// All that seldom changes. Its times are the server's.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Standing {
    pub team: Option<u32>,
    pub targetable: bool,
    pub can_be_damaged: bool,
    pub lock: Option<Id>,
    pub shut_out: u16,
    pub own_tags: SmallVec<Tag, 4>,
    pub never_enemies: Vec<u32>,
    pub effects: Vec<ActiveEffect>,
    pub granted_sets: SmallVec<Key<AbilitySetDef>, 4>,
    /// The place of each among the grants, and until when.
    pub running: Vec<(u32, Time)>,
}

fn digest(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

impl Place {
    pub fn of(character: &Character) -> Self {
        let (stance, steer) = (character.stance, character.motion.steer);
        Self { feet: coarse(stance.feet), facing: coarse_way(stance.facing.into()), steer: coarse_way(steer.into()) }
    }

    pub fn stance(self) -> Stance {
        Stance { feet: fine(self.feet), facing: DVec2::from(fine_way(self.facing)).normalize_or(DVec2::X) }
    }

    pub fn steer(self) -> DVec2 {
        DVec2::from(fine_way(self.steer)).clamp_length_max(1.0)
    }
}

impl Doing {
    pub fn of(character: &Character, content: &Linked) -> Self {
        let clip = character.track.as_ref().map(|track| Clip {
            clip: track.clip,
            owner: track.owner,
            number: track.number,
            time: track.time,
            advance: (!track.is_fresh).then_some(track.time - track.before),
            end: Some(track.end).filter(|&end| end != content.clips[track.clip].length),
            rate: Some(track.rate).filter(|&rate| rate != 1.0),
            slow: track.slow,
            has_slowed: track.has_slowed,
            spent: track.spent,
        });
        Self { clip, target: character.target, was_cut: character.was_cut }
    }

    /// It changes whenever a client could not have worked the rest out.
    pub fn digest(character: &Character) -> u64 {
        let track = |it: &Track| (it.number, it.rate.to_bits(), it.has_slowed, it.spent);
        digest((character.track.as_ref().map(track), character.target))
    }

    fn check(&self, content: &Linked) -> Result<(), Rejection> {
        let Some(it) = &self.clip else { return Ok(()) };
        let is_owned = match it.owner {
            Owner::Move(key) => content.moves.holds(key),
            Owner::Ability(key) => content.abilities.holds(key),
            Owner::Role(_) => true,
        };
        possible(is_owned && content.clips.holds(it.clip) && it.number < u32::MAX / 2, "a clip")?;
        let length = content.clips[it.clip].length;
        let times = [Time::ZERO, it.advance.unwrap_or_default(), it.time, it.end.unwrap_or(length), length];
        let is_rate = |rate| (1e-6..=1e6).contains(&rate);
        let is_slow = it.slow.is_none_or(|(share, left)| is_rate(share) && left.is_usable());
        possible(times.is_sorted() && it.rate.is_none_or(is_rate) && is_slow, "a clip's time")
    }
}

impl Standing {
    pub fn of(it: &Character) -> Self {
        Self {
            team: it.team,
            targetable: it.targetable,
            can_be_damaged: it.can_be_damaged,
            lock: it.lock,
            shut_out: it.shut_out,
            own_tags: it.own_tags.clone(),
            never_enemies: it.never_enemies.clone(),
            effects: it.effects.clone(),
            granted_sets: it.abilities.granted_sets.clone(),
            running: (0..).zip(&it.abilities.grants).filter_map(|(n, grant)| Some((n, grant.running?))).collect(),
        }
    }

    /// Of all but its abilities, whose address tells more cheaply whether they have been touched.
    pub fn digest(it: &Character) -> u64 {
        let (tags, effects) = (it.own_tags.iter().map(|tag| tag.to_bits()), it.effects.iter().map(|it| it.def.0));
        let lists = [tags.fold(0, mix), effects.fold(0, mix), it.never_enemies.iter().copied().fold(0, mix)];
        digest((it.team, it.targetable, it.can_be_damaged, it.lock, it.shut_out, lists))
    }

    fn check(&self, content: &Linked) -> Result<(), Rejection> {
        possible(self.own_tags.iter().all(|&tag| content.tags.holds(tag)), "a tag")?;
        let mut sets = self.effects.iter().filter_map(|it| it.granted_by).chain(self.granted_sets.iter().copied());
        possible(sets.all(|set| content.ability_sets.holds(set)), "an ability set")?;
        possible(self.effects.iter().all(|it| content.effects.holds(it.def)), "an effect")
    }
}

fn mix(so_far: u64, next: u32) -> u64 {
    digest((so_far, next))
}

fn check_pools(pools: &Pools, def: &CharacterDef) -> Result<(), Rejection> {
    let fits = pools.len() == def.pools.len()
        && pools.iter().zip(&def.pools).all(|(held, def)| (0.0..=def.max).contains(held));
    possible(fits, "a pool")
}

pub(super) fn check_gear(gear: Option<&Gear>, content: &Linked, kind: Key<CharacterDef>) -> Result<(), Rejection> {
    possible(
        gear.is_none_or(|gear| {
            content.characters[kind].equipment.as_ref().is_some_and(|body| gear.suits(content, body))
        }),
        "equipment",
    )
}

impl Portrait {
    /// `known` is its kind, if the client has it already.
    pub fn check(&self, content: &Linked, known: Option<Key<CharacterDef>>) -> Result<(), Rejection> {
        let kind = self
            .kind
            .or(known)
            .filter(|&kind| content.characters.holds(kind) && known.is_none_or(|known| known == kind));
        let kind = kind.ok_or(Rejection::Impossible("a character"))?;
        self.doing.iter().try_for_each(|doing| doing.check(content))?;
        self.pools.iter().try_for_each(|pools| check_pools(pools, &content.characters[kind]))?;
        self.standing.iter().try_for_each(|standing| standing.check(content))?;
        check_gear(self.gear.as_deref(), content, kind)
    }
}

impl Own {
    pub fn of(it: &Character, content: &Linked, freed: &[(Id, Press)]) -> Self {
        Self {
            kind: it.def,
            stance: it.stance,
            steer: it.motion.steer,
            aim: it.motion.aim,
            push: it.motion.push,
            retreat: it.motion.retreat,
            host_moves: it.host_moves,
            host_sweeps: it.host_sweeps,
            doing: Doing::of(it, content),
            pools: it.pools.clone(),
            standing: Standing::of(it),
            cooldowns: it.abilities.cooldowns.clone(),
            waiting: it.waiting.clone(),
            freed: freed.iter().filter(|(who, _)| *who == it.id).map(|(_, press)| press.clone()).collect(),
        }
    }

    pub fn check(&self, content: &Linked) -> Result<(), Rejection> {
        possible(content.characters.holds(self.kind), "a character")?;
        let is_way = |way: DVec2| way.length() <= 2.0 * MAX_COORDINATE;
        let moves = self.steer.length() < 1.001
            && is_way(self.push)
            && self.retreat.is_none_or(|(way, time)| is_way(way) && time.is_usable());
        possible(self.stance.is_sound() && self.aim.is_none_or(is_unit) && moves, "a movement")?;
        let mut presses = self.freed.iter().chain(self.waiting.iter().map(|it| &it.press));
        possible(presses.all(|press| content.tags.holds(press.tag)), "a press")?;
        self.doing.check(content)?;
        check_pools(&self.pools, &content.characters[self.kind])?;
        self.standing.check(content)
    }
}
