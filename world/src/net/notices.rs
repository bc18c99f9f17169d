//! What happens and leaves no state to send: blows, refusals and releases.

use std::sync::Arc;

use fracas_kernel::{Refusal, Tag};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::log::Audience;
use super::rounding::{coarse, coarse_way, fine, fine_way};
use super::wire::{Rejection, possible};
use crate::abilities::AbilityDef;
use crate::content::{Key, Linked, Name};
use crate::damage::{Contact, DamageDef, Dealt, Hit, Impact, MaterialDef, Rows, Share};
use crate::equipment::ItemDef;
use crate::space::{direction, host_direction};
use crate::{Event, Id, ItemId, ItemRefusal, Missed, PlayId, PlayRefusal, Released, World};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Notice {
    Blow(Arc<SharedBlow>),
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
    /// By its place among the kernel's refusals. With none, it is `DirectorRefused`.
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
pub(crate) struct SharedBlow {
    pub(super) attacker: Option<Id>,
    pub(super) target: Option<Id>,
    pub(super) contact: Contact,
    pub(super) config: Option<Key<DamageDef>>,
    pub(super) damage: f64,
    pub(super) tags: Vec<Tag>,
    pub(super) point: [i32; 3],
    pub(super) normal: [i8; 3],
    pub(super) direction: Option<[i8; 3]>,
    pub(super) material: Option<Key<MaterialDef>>,
    pub(super) weapon: Option<Key<ItemDef>>,
    pub(super) place: Option<Tag>,
    /// Whether it has its `Hit` event. One that was dealt in steps has none, nor one that only brings cues that waited.
    pub(super) is_whole: bool,
    /// Whether the attacker's own client found it, and so has played what it could ahead.
    pub(super) was_reported: bool,
    pub(super) taken: Taken,
    pub(super) dealt: Dealt,
    /// Those of its config whose gates passed.
    pub(super) rows: Rows,
}

impl SharedBlow {
    pub(super) fn share_for(&self, player: Option<Id>) -> Share {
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
                    && it.damage.is_finite()
                    && it.dealt.damage.is_finite()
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
        let blow = SharedBlow {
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

    fn show_blow(&mut self, blow: &SharedBlow) {
        let (content, frame) = (self.content.clone(), &self.settings.frame);
        let SharedBlow { attacker, target, config, material, .. } = *blow;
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
