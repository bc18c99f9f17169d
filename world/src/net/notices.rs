//! What happens and leaves no state to send: blows, refusals and releases.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use fracas_kernel::{Refusal, Tag};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::portrait::{coarse, coarse_way, fine, fine_way};
use super::sight::{STICKINESS, Sight};
use super::wire::{Rejection, possible};
use crate::abilities::AbilityDef;
use crate::content::{Key, Linked, Name};
use crate::damage::{Contact, DamageDef, Dealt, Hit, HitEffect, Impact, MaterialDef, Rows, Share};
use crate::equipment::ItemDef;
use crate::space::{direction, host_direction};
use crate::time::Time;
use crate::{Event, Id, ItemId, ItemRefusal, Missed, PlayId, PlayRefusal, Released, World};

/// A cue that has waited for longer is dropped.
const LONGEST_WAIT: Time = Time::from_millis(250);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Notice {
    Blow(Arc<Blow>),
    Released {
        play: PlayId,
        role: u8,
        why: Released,
    },
    /// One that the server starts. It may be over before any update shows it running.
    Ability {
        who: Id,
        ability: Key<AbilityDef>,
    },
    // The rest go only to the client whose character it is.
    /// By its place among the kernel's refusals, or else the director's.
    PlayRefused(Option<u8>),
    ItemRefused {
        item: ItemId,
        kind: Key<ItemDef>,
        why: ItemRefusal,
    },
    HitMissed {
        target: Id,
        why: Missed,
    },
    RequestFailed(String),
}

/// How a target took a hit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Taken {
    Not,
    Damaged,
    AsPointDamage,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Blow {
    attacker: Option<Id>,
    target: Option<Id>,
    contact: Contact,
    config: Option<Key<DamageDef>>,
    damage: f64,
    tags: Vec<Tag>,
    point: [i32; 3],
    normal: [i8; 3],
    direction: Option<[i8; 3]>,
    material: Option<Key<MaterialDef>>,
    weapon: Option<Key<ItemDef>>,
    place: Option<Tag>,
    /// Whether it has its `Hit` event. One that was dealt in steps has none, nor one that only brings cues that waited.
    is_whole: bool,
    /// Whether the attacker's own client found it, and so has played what it could ahead.
    was_reported: bool,
    taken: Taken,
    dealt: Dealt,
    /// Those of its config whose gates passed.
    rows: Rows,
}

#[derive(Clone, Copy)]
enum Audience {
    /// Those who know one of these characters, or, with no character, a place.
    Near(DVec3, [Option<Id>; 2]),
    Play(PlayId),
    Player(Id),
}

/// The notices that some client has yet to be offered.
#[derive(Clone, Default)]
pub(super) struct Log {
    entries: VecDeque<(Audience, Time, Notice)>,
    forgotten: usize,
}

/// One client's place in the log.
#[derive(Clone, Default)]
pub(super) struct Reader {
    /// With none, it is new and has missed nothing.
    read: Option<usize>,
    /// Cues that are over the budget, each with when it happened.
    waiting: Vec<(Time, Arc<Blow>)>,
    /// As of its last update. A later play is news, and is shown from its start.
    pub plays_begun: u64,
}

impl Log {
    fn end(&self) -> usize {
        self.forgotten + self.entries.len()
    }

    pub fn forget_what_is_read<'a>(&mut self, readers: impl Iterator<Item = &'a Reader>) {
        let read = readers.filter_map(|reader| reader.read).min().unwrap_or(self.end());
        self.entries.drain(..read - self.forgotten);
        self.forgotten = read;
    }
}

impl Reader {
    pub fn read(&mut self, world: &World, sight: &Sight, centre: DVec3, player: Option<Id>) -> Vec<Notice> {
        let Some(log) = world.net.server.as_ref().map(|server| &server.log) else { return Vec::new() };
        let (reach, Some(read)) = (world.settings.net.near_radius * STICKINESS, self.read.replace(log.end())) else {
            self.plays_begun = world.state.plays_begun;
            return Vec::new();
        };
        let is_for_it = |audience| match audience {
            Audience::Near(_, ids) if player.is_some() && ids.contains(&player) => true,
            Audience::Near(place, ids) => {
                place.distance_squared(centre) <= reach * reach
                    && (ids == [None; 2] || ids.into_iter().flatten().any(|id| sight.knows(id)))
            }
            Audience::Play(play) => sight.knows_play(play),
            Audience::Player(id) => player == Some(id),
        };
        let unread = log.entries.range(read - log.forgotten..).filter(|entry| is_for_it(entry.0));
        let Some(budget) = world.settings.net.cues_per_update else {
            return unread.map(|entry| entry.2.clone()).collect();
        };

        let waited =
            std::mem::take(&mut self.waiting).into_iter().filter(|(at, _)| world.state.now - *at <= LONGEST_WAIT);
        let (all, mut spent) = (
            waited.map(|(at, blow)| (at, Notice::Blow(blow))).chain(unread.map(|it| (it.1, it.2.clone()))),
            BTreeMap::new(),
        );
        let within_budget = |(at, mut notice)| {
            if let Notice::Blow(blow) = &mut notice {
                let (spent, share) = (spent.entry(blow.attacker.or(blow.target)).or_insert(0), blow.share_for(player));
                let rows = blow.config.map_or(&[][..], |config| &world.content.damage[config].effects);
                let sends_cues = |n: u32| {
                    matches!(rows[n as usize].effect, Some(HitEffect::Cues(_))) && rows[n as usize].plays_any(share)
                };
                let is_over = |&n: &u32| {
                    *spent += u32::from(sends_cues(n));
                    sends_cues(n) && *spent > budget
                };
                let (over, kept): (Rows, Rows) = blow.rows.iter().copied().partition(is_over);
                Arc::make_mut(blow).rows = kept;
                let later = || Blow { is_whole: false, taken: Taken::Not, rows: over.clone(), ..Blow::clone(blow) };
                self.waiting.extend((!over.is_empty()).then(|| (at, Arc::new(later()))));
            }
            notice
        };
        all.map(within_budget).collect()
    }
}

impl Blow {
    fn share_for(&self, player: Option<Id>) -> Share {
        if self.was_reported && self.attacker == player { Share::Rest } else { Share::Whole }
    }
}

impl Notice {
    pub(crate) fn play_refused(why: PlayRefusal) -> Self {
        Self::PlayRefused(if let PlayRefusal::Search(refusal) = why { Some(refusal as u8) } else { None })
    }

    pub(super) fn check(&self, content: &Linked) -> Result<(), Rejection> {
        let fits = match self {
            Self::Blow(it) => {
                let rows =
                    it.config.filter(|&key| content.damage.holds(key)).map(|key| content.damage[key].effects.len());
                it.config.is_none_or(|_| rows.is_some())
                    && it.rows.iter().all(|&row| Some(row as usize) < rows)
                    && it.tags.iter().chain(&it.place).all(|&tag| content.tags.holds(tag))
                    && it.material.is_none_or(|key| content.materials.holds(key))
                    && it.weapon.is_none_or(|key| content.items.holds(key))
                    && (it.damage + it.dealt.damage).is_finite()
            }
            &Self::Ability { ability, .. } => content.abilities.holds(ability),
            &Self::ItemRefused { kind, .. } => content.items.holds(kind),
            &Self::PlayRefused(place) => place.is_none_or(|place| usize::from(place) < Refusal::ALL.len()),
            Self::Released { .. } | Self::HitMissed { .. } | Self::RequestFailed(_) => true,
        };
        possible(fits, "an event")
    }
}

impl World {
    fn has_clients(&self) -> bool {
        self.net.server.as_ref().is_some_and(|server| !server.connections.is_empty())
    }

    fn log(&mut self, audience: Audience, notice: Notice) {
        if let (true, Some(server)) = (self.has_clients(), &mut self.net.server) {
            server.log.entries.push_back((audience, self.state.now, notice));
        }
    }

    pub(crate) fn tell_player(&mut self, id: Id, notice: impl FnOnce() -> Notice) {
        if self.is_played_by_client(id) {
            self.log(Audience::Player(id), notice());
        }
    }

    pub(crate) fn tell_of_release(&mut self, play: PlayId, role: usize, why: Released) {
        self.log(Audience::Play(play), Notice::Released { play, role: role as u8, why });
    }

    pub(crate) fn tell_of_ability(&mut self, who: Id, ability: Key<AbilityDef>) {
        if let Ok(feet) = self.roster.get(who).map(|it| it.stance.feet) {
            self.log(Audience::Near(feet, [Some(who), None]), Notice::Ability { who, ability });
        }
    }

    pub(crate) fn tell_of_blow(
        &mut self,
        hit: &Hit,
        [is_whole, was_reported]: [bool; 2],
        (dealt, taken): (&Dealt, Taken),
        rows: Rows,
    ) {
        if !self.has_clients() {
            return;
        }
        let (content, frame) = (&*self.content, &self.settings.frame);
        let (point, way) =
            (DVec3::from(frame.to_centimetres(hit.point)), |host| coarse_way(direction(frame, host).to_array()));
        let blow = Blow {
            attacker: hit.attacker,
            target: hit.target,
            contact: hit.contact,
            config: hit.config.as_ref().and_then(|name| content.damage.key(name)),
            damage: hit.damage,
            tags: hit.tags.iter().filter_map(|name| content.tags.get(name)).collect(),
            point: coarse(point),
            normal: way(hit.normal),
            direction: hit.direction.map(way),
            material: hit.material.as_ref().and_then(|name| content.materials.key(name)),
            weapon: hit.weapon.as_ref().and_then(|name| content.items.key(name)),
            place: hit.place.as_ref().and_then(|name| content.tags.get(name)),
            is_whole,
            was_reported,
            taken,
            dealt: dealt.clone(),
            rows,
        };
        self.log(Audience::Near(point, [hit.attacker, hit.target]), Notice::Blow(Arc::new(blow)));
    }

    /// On a client.
    pub(super) fn heed(&mut self, notice: Notice) {
        let event = match (notice, self.player()) {
            (Notice::Blow(blow), _) => return self.show_blow(&blow),
            (Notice::Released { play, role, why }, _) if usize::from(role) < self.role_count(play) => {
                return self.let_go(play, role.into(), why);
            }
            (Notice::Ability { who, ability }, _) => return self.tell_of_brief_ability(who, ability),
            (Notice::Released { .. }, _) | (_, None) => return,
            (Notice::PlayRefused(place), Some(who)) => {
                let search = place.map(|place| PlayRefusal::Search(Refusal::ALL[usize::from(place)]));
                Event::PlayRefused { who, why: search.unwrap_or(PlayRefusal::DirectorRefused) }
            }
            (Notice::ItemRefused { item, kind, why }, Some(who)) => {
                Event::ItemRefused { who, item, name: self.content.items.name(kind).clone(), why }
            }
            (Notice::HitMissed { target, why }, attacker) => Event::HitMissed { attacker, target, why },
            (Notice::RequestFailed(why), Some(who)) => Event::RequestFailed { who, why },
        };
        self.events.push(event);
    }

    fn show_blow(&mut self, blow: &Blow) {
        let (content, frame) = (self.content.clone(), &self.settings.frame);
        let Blow { attacker, target, config, material, .. } = *blow;
        let way = |way| host_direction(frame, DVec3::from(fine_way(way)).normalize_or(DVec3::Z));
        let hit = Arc::new(Hit {
            contact: blow.contact,
            damage: blow.damage,
            tags: content.tags.names(&blow.tags),
            normal: way(blow.normal),
            direction: blow.direction.map(way),
            weapon: blow.weapon.map(|key| Name::clone(content.items.name(key))),
            place: blow.place.map(|tag| content.tags.name(tag)),
            ..self.hit_of(Impact { config, attacker, target, from: None, point: Some(fine(blow.point)), material })
        });
        let share = blow.share_for(self.player());
        self.events.extend((blow.is_whole && share == Share::Whole).then(|| Event::Hit(hit.clone())));
        self.raise_taken(&hit, &blow.dealt, blow.taken);
        for &row in &blow.rows {
            config
                .into_iter()
                .for_each(|key| self.run_row(&content.damage[key].effects[row as usize], &hit, &blow.dealt, share));
        }
    }
}
