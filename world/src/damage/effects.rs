//! Hit effects: their gates, and the eight that are built in.

use super::hit::has_any;
use super::{Contact, CuesDef, Dealt, EffectRow, Hit, HitEffect, HitStopDef, ImpactSlowDef, Side, SurfaceScale};
use crate::abilities::Behaviour;
use crate::clips::Owner;
use crate::content::{Name, TagName};
use crate::time::Time;
use crate::{Control, Event, Id, Peer, World};

pub(crate) const USUAL_HIT_STOP_CAP: Time = Time::from_millis(300);

/// A hit stop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hold {
    began: Time,
    pub until: Time,
    /// Where its clip was as the hold began, or the start of one that has begun since.
    pub shown: Time,
}

/// Places among a config's effects.
pub(crate) type Rows = smallvec::SmallVec<u32, 6>;

/// How much of a hit effect this peer plays now.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Share {
    Whole,
    /// What the attacker's client can play at contact.
    Ahead,
    /// What it has had to wait for.
    Rest,
}

impl EffectRow {
    fn plays(&self, side: Side, share: Share) -> bool {
        let is_ahead = !self.needs_result()
            && !matches!(&self.effect, Some(HitEffect::Cues(def)) if side == Side::Target || !def.allows_predicted);
        self.touches(side) && (share == Share::Whole || is_ahead == (share == Share::Ahead))
    }

    pub(crate) fn plays_any(&self, share: Share) -> bool {
        self.plays(Side::Attacker, share) || self.plays(Side::Target, share)
    }

    fn passes(&self, hit: &Hit, dealt: &Dealt) -> bool {
        let usual: &[_] = if self.is_slow() { &[Contact::Inert, Contact::Scenery] } else { &[Contact::Damageable] };
        let gate = |held, required: &[TagName], blocked| {
            (required.is_empty() || has_any(held, required)) && !has_any(held, blocked)
        };
        self.contacts.as_deref().unwrap_or(usual).contains(&hit.contact)
            && gate(&dealt.results, &self.required_results, &self.blocked_results)
            && gate(&hit.target_tags, &self.required_target_tags, &self.blocked_target_tags)
            && (!self.requires_damage || dealt.damage > 0.0)
    }
}

impl World {
    pub(crate) fn run_slows(&mut self, hit: &Hit) {
        if hit.mode != super::Application::None {
            self.run_rows(hit, None);
        }
    }

    /// With no result yet, runs the slows. With one, runs the rest. Returns those whose gates passed.
    pub(super) fn run_rows(&mut self, hit: &Hit, dealt: Option<&Dealt>) -> Rows {
        let (content, nothing, mut passed) = (self.content.clone(), Dealt::default(), Rows::new());
        let config =
            hit.config.as_ref().and_then(|name| content.damage.get(name)).filter(|_| !self.passes_through(hit));
        let rows = (0..).zip(config.into_iter().flat_map(|config| &config.effects));
        let (rows, dealt) = (rows.filter(|(_, row)| row.is_slow() == dealt.is_none()), dealt.unwrap_or(&nothing));
        for (n, row) in rows.filter(|(_, row)| row.passes(hit, dealt)) {
            passed.push(n);
            self.run_row(row, hit, dealt, if self.is_authority() { Share::Whole } else { Share::Ahead });
        }
        passed
    }

    pub(crate) fn run_row(&mut self, row: &EffectRow, hit: &Hit, dealt: &Dealt, share: Share) {
        for side in [Side::Attacker, Side::Target].into_iter().filter(|&side| row.plays(side, share)) {
            let who = if side == Side::Attacker { hit.attacker } else { hit.target };
            match (&row.effect, who.filter(|&id| self.roster.contains(id))) {
                (Some(HitEffect::Cues(def)), _) => self.play_cues(def, side, hit, dealt),
                (Some(effect), Some(who)) => self.run_effect(effect, who, hit, dealt),
                _ => {}
            }
        }
    }

    fn run_effect(&mut self, effect: &HitEffect, who: Id, hit: &Hit, dealt: &Dealt) {
        let (direction, point) = (hit.direction.unwrap_or_default(), hit.point);
        match effect {
            HitEffect::Impulse(strength) => {
                self.events.push(Event::Impulse { who, direction, strength: *strength, point })
            }
            HitEffect::Reaction(def) => self.events.push(Event::Reaction {
                who,
                name: def.name.clone(),
                direction,
                strength: def.strength,
                point,
            }),
            HitEffect::HitStop(def) => self.hold(who, def, hit, dealt),
            HitEffect::ImpactSlow(_) if self.is_puppet(who) => {}
            HitEffect::ImpactSlow(def) => self.slow(who, def),
            // The rest change state, which is the server's alone.
            _ if !self.is_authority() => {}
            HitEffect::Effect(name) => self.start_effect(who, name.key(), None),
            HitEffect::Raise(tag) => self.state.raised.push_back((who, tag.tag())),
            HitEffect::Refill(refill) => drop(self.add_to_pool(who, refill.pool.tag(), refill.amount)),
            HitEffect::Custom(code) => {
                self.content.clone().extensions.hit_scripts[code.key()].run(self, who, hit, dealt)
            }
            HitEffect::Cues(_) => {}
        }
    }

    fn play_cues(&mut self, def: &CuesDef, side: Side, hit: &Hit, dealt: &Dealt) {
        let content = &*self.content;
        let (tags, attached_to) = match side {
            Side::Attacker => (&def.attacker, None),
            Side::Target if hit.contact != Contact::Scenery => (&def.target, hit.target),
            Side::Target => return,
        };
        let ending = def.surfaces.as_ref().zip(hit.material.as_ref()).and_then(|(set, material)| {
            let set = &content.surface_sets[set.key()];
            set.materials
                .get(material)
                .or_else(|| set.types.get(content.materials.get(material)?.surface_type.as_ref()?))
        });
        for tag in tags {
            let extended = ending.and_then(|ending| content.tags.get(&[&*tag.name, ".", ending].concat()));
            let Dealt { damage, is_fatal, results } = dealt.clone();
            self.events.push(Event::Cue(Box::new(crate::Cue {
                tag: extended.map_or_else(|| tag.name.clone(), |tag| content.tags.name(tag)),
                by: hit.attacker,
                attached_to,
                point: hit.point,
                normal: hit.normal,
                material: hit.material.clone(),
                damage,
                is_fatal,
                results,
            })));
        }
    }

    fn surface_scale(&self, scale: &SurfaceScale, material: &Name) -> Option<f64> {
        let def = self.content.materials.get(material)?;
        match scale {
            SurfaceScale::Types(types) => types.get(def.surface_type.as_ref()?).copied(),
            SurfaceScale::Density(points) => {
                let next = points.partition_point(|&[density, _]| density <= def.density);
                let [from, to] = [points.get(next.saturating_sub(1))?, points.get(next).or(points.last())?];
                Some(if to[0] > from[0] {
                    from[1] + (to[1] - from[1]) * (def.density - from[0]) / (to[0] - from[0])
                } else {
                    from[1]
                })
            }
        }
    }

    fn hold(&mut self, who: Id, def: &HitStopDef, hit: &Hit, dealt: &Dealt) {
        let surface = def
            .surface_scale
            .as_ref()
            .zip(hit.material.as_ref())
            .and_then(|(scale, material)| self.surface_scale(scale, material));
        let length =
            def.duration.times(surface.unwrap_or(1.0).max(0.0) * if dealt.is_fatal { def.fatal_scale } else { 1.0 });
        let (now, cap, Ok(character)) = (self.state.now, self.settings.hit_stop_cap, self.roster.get_mut(who)) else {
            return;
        };
        let is_shown_here = match self.settings.peer {
            Peer::Standalone | Peer::Client => true,
            Peer::Server => character.control == Control::Player,
        };
        if !is_shown_here || !self.content.characters[character.def].allows_hit_stop || length.min(cap) == Time::ZERO {
            return;
        }
        let shown = character.track.as_ref().map_or(Time::ZERO, |track| track.time);
        let hold = character.hold.get_or_insert(Hold { began: now, until: now, shown });
        hold.until = hold.until.max(now + length).min(hold.began + cap);
        self.events.push(Event::HitStop { who, duration: hold.until - now });
    }

    fn slow(&mut self, who: Id, def: &ImpactSlowDef) {
        let content = self.content.clone();
        // The swing may have given way to a flinch by now, as when two blows land on one tick.
        let is_swing = |clip| content.clips[clip].next_trace(Time::ZERO).is_some();
        let track = self.roster.change(who).ok().and_then(|it| it.track.as_mut());
        let Some(track) = track.filter(|track| !track.has_slowed && is_swing(track.clip)) else { return };
        track.has_slowed = true;
        let is_receiver = |does: &Option<Behaviour>| matches!(does, Some(Behaviour::Custom(code)) if content.extensions.abilities[code.key()].can_be_slowed());
        let obstacle = match track.owner {
            _ if content.clips[track.clip].is_stretched => "it is stretched",
            Owner::Role(_) => "a paired action keeps its own time",
            Owner::Ability(key) if !is_receiver(&content.abilities[key].does) => "its ability cannot be slowed",
            _ => {
                track.slow = Some((def.rate, def.duration));
                return self.events.push(Event::ImpactSlow { who, rate: def.rate, duration: def.duration });
            }
        };
        let clip = content.clips.name(track.clip);
        self.warn(format!("an impact does not slow the clip {clip:?}, as {obstacle}"));
    }
}
