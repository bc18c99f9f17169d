//! Damage: classifying a blow, dealing it through defense, and its effects.

mod check;
mod def;
mod effects;
mod hit;

use glam::{DVec2, DVec3};

pub(crate) use check::check;
pub use def::{
    Application, ArmorDef, Contact, CuesDef, DamageDef, EffectRow, GuardDef, HitEffect, HitStopDef, ImpactSlowDef,
    MaterialDef, ReactionDef, Side, SurfaceScale, SurfaceSetDef, WeaponDef,
};
pub(crate) use effects::{Hold, Rows, Share, USUAL_HIT_STOP_CAP};
pub use hit::{Blow, Dealt, Hit, Quadrant};

use crate::content::Key;
use crate::error::{Error, require};
use crate::event::Missed;
use crate::net::Taken;
use crate::space::{self, degrees_between, host_direction};
use crate::{Event, Id, World};
use hit::{has, has_any};

/// A blow in the world's own terms.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Impact {
    pub config: Option<Key<DamageDef>>,
    pub attacker: Option<Id>,
    pub target: Option<Id>,
    pub from: Option<DVec3>,
    pub point: Option<DVec3>,
    pub material: Option<Key<MaterialDef>>,
}

/// # Damage
///
/// A projectile or an explosion calls [`strike`](Self::strike), or its three steps, and gets what a swing would.
impl World {
    /// Classifies a blow, deals it and runs its effects.
    pub fn strike(&mut self, blow: Blow) -> Result<Dealt, Error> {
        let hit = self.classify(blow)?;
        Ok(self.act(|world| world.land(hit, false)))
    }

    /// Works out what a blow meets, and from which way. This changes nothing.
    pub fn classify(&self, blow: Blow) -> Result<Hit, Error> {
        blow.attacker.into_iter().chain(blow.target).try_for_each(|id| self.roster.entity(id).map(drop))?;
        let material = blow.material.map(|name| self.content.materials.find(name)).transpose()?;
        let (config, [from, point]) =
            (Some(self.content.damage.find(blow.config)?), [blow.from, blow.point].map(|it| self.point_from_host(it)));
        Ok(self.hit_of(Impact {
            config,
            attacker: blow.attacker,
            target: blow.target,
            from: from?,
            point: point?,
            material,
        }))
    }

    pub(crate) fn point_from_host(&self, host: Option<[f64; 3]>) -> Result<Option<DVec3>, Error> {
        host.map(|host| space::point(&self.settings.frame, host)).transpose()
    }

    /// Applies a hit to its target. On a client it does nothing.
    pub fn deal(&mut self, hit: &Hit) -> Result<Dealt, Error> {
        self.check_hit(hit)?;
        Ok(self.act(|world| {
            let (dealt, taken) = world.deal_checked(hit);
            world.tell_of_blow(hit, [false; 2], (&dealt, taken), Rows::new());
            dealt
        }))
    }

    /// Runs the effects of a hit's config, those whose gates pass. Its target may have despawned since.
    pub fn run_effects(&mut self, hit: &Hit, dealt: &Dealt) -> Result<(), Error> {
        self.check_blow(hit)?;
        require(dealt.damage.is_finite(), "the damage dealt", "finite")?;
        self.act(|world| {
            world.run_slows(hit);
            let rows = world.run_rows(hit, Some(dealt));
            world.tell_of_blow(hit, [false; 2], (dealt, Taken::Not), rows);
        });
        Ok(())
    }

    /// The standard way to resolve a hit: guard, armor, and then the pools. A [`Damageable`](crate::Damageable) may call it.
    pub fn resolve(&mut self, hit: &Hit) -> Result<Dealt, Error> {
        self.check_hit(hit)?;
        Ok(hit
            .target
            .filter(|_| self.is_authority())
            .map(|target| self.act(|world| world.defend(target, hit)))
            .unwrap_or_default())
    }

    fn check_hit(&self, hit: &Hit) -> Result<(), Error> {
        self.check_blow(hit)?;
        hit.target.map(|id| self.roster.entity(id)).transpose().map(drop)
    }

    /// Checks what a game may have changed in a hit, but for its target.
    fn check_blow(&self, hit: &Hit) -> Result<(), Error> {
        require(hit.damage.is_finite() && hit.damage >= 0.0, "a hit's damage", "finite and not negative")?;
        let numbers = [hit.point, hit.normal].into_iter().chain(hit.direction).flatten().chain(hit.angle);
        require({ numbers }.all(f64::is_finite), "a hit's point, directions and angle", "finite")?;
        hit.config.as_ref().map(|name| self.content.damage.find(name)).transpose().map(drop)
    }

    pub(crate) fn hit_of(&self, impact: Impact) -> Hit {
        let (content, frame) = (&*self.content, &self.settings.frame);
        let [attacker, target] = [impact.attacker, impact.target].map(|id| self.roster.get(id?).ok());
        let (config, kind) =
            (impact.config.map(|key| &content.damage[key]), target.as_ref().map(|it| &content.characters[it.def]));

        let from = impact.from.or(attacker.as_ref().map(|it| it.stance.feet));
        let to = target.as_ref().map(|it| it.stance.feet).or(impact.point);
        let bearing = from.zip(to).and_then(|(from, to)| (to - from).try_normalize());
        let authored = config.and_then(|def| def.direction).map(|[forward, right, up]| {
            let ahead = attacker.as_ref().map(|it| it.stance.facing).or_else(|| bearing?.truncate().try_normalize());
            ahead.unwrap_or(DVec2::X).rotate(DVec2::new(forward, right)).extend(up)
        });
        let direction = authored.and_then(DVec3::try_normalize).or(bearing);
        let ground = direction.map(DVec3::truncate).filter(|&ground| ground != DVec2::ZERO);
        let normal = bearing.map_or(DVec3::Z, |bearing| -bearing);
        let point =
            impact.point.or(to.zip(kind).map(|(feet, def)| feet + normal * def.radius)).or(from).unwrap_or_default();
        let material = impact.material.or(kind.and_then(|def| def.material.as_ref()).map(|name| name.key()));
        Hit {
            attacker: impact.attacker,
            target: impact.target,
            contact: match target.as_ref().zip(kind) {
                Some((it, def)) if def.is_pawn && it.can_be_damaged => Contact::Damageable,
                Some((_, def)) if def.is_pawn => Contact::Inert,
                _ => Contact::Scenery,
            },
            config: impact.config.map(|key| content.damage.name(key).clone()),
            damage: config.map_or(0.0, |def| def.damage),
            tags: config.iter().flat_map(|def| &def.tags).map(|tag| tag.name.clone()).collect(),
            target_tags: target.as_ref().map(|it| content.tags.names(&it.tags)).unwrap_or_default(),
            point: frame.from_centimetres(point.into()),
            normal: host_direction(frame, normal),
            direction: direction.map(|direction| host_direction(frame, direction)),
            angle: target.zip(ground).map(|(it, ground)| degrees_between(it.stance.facing, -ground)),
            material: material.map(|key| content.materials.name(key).clone()),
            weapon: None,
            place: None,
            mode: Application::Damageable,
            spares_intangible: true,
        }
    }

    /// The whole pipeline. A slow begins before the target responds. `was_reported` is for a client's own swing.
    pub(crate) fn land(&mut self, hit: Hit, was_reported: bool) -> Dealt {
        if let Some(target) = hit.target.filter(|_| self.passes_through(&hit)) {
            self.events.push(Event::HitMissed { attacker: hit.attacker, target, why: Missed::Intangible });
            return Dealt::default();
        }
        let hit = std::sync::Arc::new(hit);
        self.events.push(Event::Hit(hit.clone()));
        if hit.mode == Application::None {
            self.tell_of_blow(&hit, [true, was_reported], (&Dealt::default(), Taken::Not), Rows::new());
            return Dealt::default();
        }
        self.run_slows(&hit);
        let (dealt, taken) = self.deal_checked(&hit);
        let rows = self.run_rows(&hit, Some(&dealt));
        self.tell_of_blow(&hit, [true, was_reported], (&dealt, taken), rows);
        self.answer_raised();
        dealt
    }

    pub(crate) fn passes_through(&self, hit: &Hit) -> bool {
        hit.spares_intangible && has(&hit.target_tags, &self.content.tags.name(self.content.tags.known.intangible))
    }

    fn deal_checked(&mut self, hit: &Hit) -> (Dealt, Taken) {
        let content = self.content.clone();
        let target =
            hit.target.and_then(|id| self.roster.get(id).ok().filter(|it| it.can_be_damaged).map(|it| (id, it.def)));
        let Some((id, kind)) = target.filter(|_| self.is_authority() && !self.passes_through(hit)) else {
            return (Dealt::default(), Taken::Not);
        };
        let def = &content.characters[kind];
        let (dealt, taken) = match (&hit.mode, &def.damageable) {
            (Application::None, _) => (Dealt::default(), Taken::Not),
            (Application::Damageable, Some(code)) => {
                let mut dealt = content.extensions.damageables[code.key()].take_hit(self, hit);
                if !dealt.damage.is_finite() {
                    self.warn(format!(
                        "the damageable {:?} gave a damage that is not finite, which counts as 0",
                        code.name
                    ));
                    dealt.damage = 0.0;
                }
                (dealt, Taken::Damaged)
            }
            (Application::Damageable, None) if def.is_damageable => (self.defend(id, hit), Taken::Damaged),
            _ => (Dealt::default(), Taken::AsPointDamage),
        };
        self.raise_taken(hit, &dealt, taken);
        (dealt, taken)
    }

    pub(crate) fn raise_taken(&mut self, hit: &Hit, dealt: &Dealt, taken: Taken) {
        let (Some(who), by) = (hit.target, hit.attacker) else { return };
        self.events.push(match taken {
            Taken::Not => return,
            Taken::Damaged => {
                let Dealt { damage, is_fatal, results } = dealt.clone();
                Event::Damaged { who, by, damage, is_fatal, results }
            }
            Taken::AsPointDamage => {
                let damage_type =
                    hit.config.as_ref().and_then(|name| self.content.damage.get(name)?.damage_type.clone());
                Event::PointDamage { who, by, damage: hit.damage, damage_type }
            }
        });
    }

    fn defend(&mut self, id: Id, hit: &Hit) -> Dealt {
        let (content, Ok(target)) = (self.content.clone(), self.roster.get(id)) else { return Dealt::default() };
        let (def, tags, known) = (&content.characters[target.def], &content.tags, &content.tags.known);
        if !target.can_be_damaged {
            return Dealt::default();
        }
        let guard = target.guard(&content);
        let stops = |state, exceptions| {
            tags.has(&target.tags, state) && hit.is_from_front(guard.half_angle) && !has_any(&hit.tags, exceptions)
        };
        if stops(known.parrying, &guard.unparryable) {
            return Dealt { results: vec![tags.name(known.parried)], ..Dealt::default() };
        }
        let (mut damage, mut results) = (hit.damage, Vec::new());
        if stops(known.guarding, &guard.unblockable) {
            damage *= guard.block_scale;
            results.push(tags.name(known.blocked));
        }
        let answers = |armor: &&ArmorDef| {
            (armor.damage_tags.is_empty() || has_any(&hit.tags, &armor.damage_tags))
                && tags.passes(&target.tags, &armor.required_tags, &[])
        };
        let armored = target
            .armor(&content)
            .filter(answers)
            .fold(damage, |damage, armor| (damage * armor.scale - armor.flat).clamp(0.0, f64::MAX));
        results.extend((armored < damage).then(|| tags.name(known.armored)));

        let health = |world: &Self| world.roster.get(id).ok()?.pool(&content, def.health.tag());
        let before = health(self);
        self.add_to_pool(id, def.health.tag(), -armored);
        self.pay(id, hit.config.as_ref().and_then(|name| content.damage.get(name)).map_or(&[], |config| &config.pools));
        // One of those pools may be health itself.
        let (before, after) = before.zip(health(self)).unwrap_or_default();
        Dealt { damage: before - after, is_fatal: before > 0.0 && after == 0.0, results }
    }
}
