//! Swept melee traces.
//!
//! A blade is a segment from its wielder's middle. In one tick it covers a sector, while both fighters move. The test
//! takes that motion in short steps and widens the blade by half of one, so it can be generous by a centimetre but
//! never misses, however low the tick rate.

use glam::{DVec2, DVec3};

use crate::clips::{ClipDef, Strike, Swing};
use crate::content::{Key, Linked};
use crate::damage::{DamageDef, Impact, MaterialDef, WeaponDef};
use crate::error::Error;
use crate::event::Missed;
use crate::net::ToServer;
use crate::space::{Stance, degrees_between, heading, nearest_on_segment};
use crate::time::Time;
use crate::walls::Wall;
use crate::{CharacterDef, Control, Event, Id, World};

/// The farthest that a target may move in a tick and still be sure to be found.
const FASTEST_TARGET: f64 = 3000.0;

/// What one trace window covered in the last tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    pub attacker: Id,
    pub kind: Key<CharacterDef>,
    pub track: u32,
    pub clip: Key<ClipDef>,
    pub window: u8,
    /// Of the clip.
    pub times: [Time; 2],
    pub stances: [Stance; 2],
}

/// A sweep's settings, from its window, its config and its weapon.
struct Terms<'a> {
    swing: &'a Swing,
    weapon: &'a WeaponDef,
    config: Option<Key<DamageDef>>,
    reach: f64,
    interval: Option<Time>,
    max_targets: usize,
}

impl Sweep {
    fn terms<'a>(&self, content: &'a Linked) -> Terms<'a> {
        let swing =
            content.clips[self.clip].windows[usize::from(self.window)].swing().expect("only trace windows sweep");
        let weapon = &content.characters[self.kind].weapon;
        let config = swing.damage.as_ref().or(weapon.damage.as_ref()).map(|name| name.key());
        let def = config.map(|key| &content.damage[key]);
        Terms {
            swing,
            weapon,
            config,
            reach: swing.reach.unwrap_or(weapon.reach),
            interval: def
                .and_then(|def| def.multi_hit_interval)
                .or(weapon.multi_hit_interval)
                .filter(|&it| it > Time::ZERO),
            max_targets: def
                .and_then(|def| def.max_targets)
                .or(weapon.max_targets)
                .map_or(usize::MAX, |most| most as usize),
        }
    }

    fn fan(&self, content: &Linked, terms: &Terms) -> Fan {
        let window = &content.clips[self.clip].windows[usize::from(self.window)];
        let [from, to] = self.times.map(|time| {
            terms.swing.from
                + (terms.swing.to - terms.swing.from) * (time - window.start).over(window.end - window.start)
        });
        let [before, after] = self.stances;
        let turn = if before.facing == after.facing { 0.0 } else { degrees_between(before.facing, after.facing) };
        Fan {
            start: heading(from).rotate(before.facing),
            degrees: to - from + turn,
            reach: terms.reach,
            half_width: terms.weapon.half_width,
        }
    }
}

/// A blade's turn, about the origin.
struct Fan {
    start: DVec2,
    degrees: f64,
    reach: f64,
    half_width: f64,
}

impl Fan {
    /// Whether it touches a circle that moves evenly between two places.
    fn touches(&self, [from, to]: [DVec2; 2], radius: f64) -> bool {
        const STEP_CM: f64 = 2.0;
        const MOST_STEPS: f64 = 64.0;
        let room = radius + self.half_width;
        if nearest_on_segment([from, to], DVec2::ZERO).length() > self.reach + room {
            return false;
        }
        // No sector may be wider than a right angle.
        let travel = from.distance(to);
        let steps = (travel / STEP_CM).min(MOST_STEPS).max(self.degrees.abs() / 90.0).ceil().max(1.0);
        let (turn, room, mut edge) = (heading(self.degrees / steps), room + travel / steps / 2.0, self.start);
        (0..steps as u32).any(|step| {
            let (centre, first) = (from.lerp(to, (f64::from(step) + 0.5) / steps), edge);
            edge = turn.rotate(edge);
            let is_between = first.perp_dot(centre) * self.degrees > 0.0 && centre.perp_dot(edge) * self.degrees > 0.0;
            let is_near = |edge: DVec2| {
                nearest_on_segment([DVec2::ZERO, edge * self.reach], centre).distance_squared(centre) <= room * room
            };
            (is_between && centre.length() <= self.reach + room) || is_near(first) || is_near(edge)
        })
    }

    /// Where it meets a wall, if it does.
    fn meets(&self, [before, after]: [DVec2; 2], wall: &Wall) -> Option<DVec2> {
        let touches = |point: &DVec2| self.touches([*point - before, *point - after], wall.half_thickness);
        // The wall's point that is nearest to the sector is its nearest to the middle, an end, or one on an edge's line.
        let [a, b] = wall.ends;
        let edges = [(before, self.start), (after, heading(self.degrees).rotate(self.start))];
        let on_edges = edges.into_iter().flat_map(|(middle, edge)| {
            let crossing = edge.perp_dot(middle - a) / edge.perp_dot(b - a);
            let crossing = if crossing.is_finite() { a.lerp(b, crossing.clamp(0.0, 1.0)) } else { a };
            [crossing, nearest_on_segment(wall.ends, middle + edge * self.reach)]
        });
        [nearest_on_segment(wall.ends, after)].into_iter().chain(on_edges).chain(wall.ends).find(touches)
    }
}

/// What a host's own sweep has touched.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Touch<'a> {
    /// With none, scenery.
    pub target: Option<Id>,
    /// Where, in the host's frame. By default, on the near side of the target.
    pub point: Option<[f64; 3]>,
    /// By default, the target's own.
    pub material: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub(crate) struct Found {
    pub target: Option<Id>,
    pub point: Option<DVec3>,
    pub material: Option<Key<MaterialDef>>,
}

/// # Traces
impl World {
    /// Tells the world what a character's weapon has touched, for a host that sweeps it. It counts if a trace window is
    /// open, or was during the last tick; if not, an event says why.
    pub fn report_contact(&mut self, attacker: Id, touch: Touch) -> Result<(), Error> {
        touch.target.into_iter().chain([attacker]).try_for_each(|id| self.roster.entity(id).map(drop))?;
        let material = touch.material.map(|name| self.content.materials.find(name)).transpose()?;
        let found = Found { target: touch.target, point: self.place(touch.point)?, material };
        self.act(|world| world.take_report(attacker, found, Time::ZERO, f64::INFINITY));
        Ok(())
    }

    /// `lateness` and `slack` excuse a report that is off by that much in time and in distance.
    pub(crate) fn take_report(&mut self, attacker: Id, found: Found, lateness: Time, slack: f64) {
        let (content, Ok(character)) = (self.content.clone(), self.roster.get(attacker)) else { return };
        let sweep = character.track.as_ref().and_then(|track| {
            let is_open = |window: &crate::Window| {
                window.swing().is_some()
                    && window.start <= track.time + lateness
                    && track.before - lateness < window.end
            };
            let window = content.clips[track.clip].windows.iter().position(is_open)? as u8;
            Some(Sweep {
                attacker,
                kind: character.def,
                track: track.number,
                clip: track.clip,
                window,
                times: [track.time; 2],
                stances: [character.stance; 2],
            })
        });
        let target = found.target.and_then(|id| self.roster.get(id).ok());
        let obstacle = match (&sweep, &target) {
            (None, _) => Some(Missed::NoWindow),
            (Some(sweep), Some(target)) => {
                let (terms, gap) = (sweep.terms(&content), target.stance.feet.distance(character.stance.feet));
                let range = terms.reach + terms.weapon.half_width + content.characters[target.def].radius + slack;
                if target.id == attacker || !target.counts_among(terms.weapon.teams, &character) {
                    Some(Missed::Team)
                } else {
                    (gap > range).then_some(Missed::OutOfRange)
                }
            }
            (Some(_), None) => None,
        };
        drop((character, target));
        match sweep
            .filter(|_| obstacle.is_none())
            .map_or(Err(obstacle), |sweep| self.mark_struck(&sweep, found.target).map(|()| sweep).map_err(Some))
        {
            Ok(sweep) => self.land_sweep(&sweep, found),
            Err(why) => self.events.extend(why.zip(found.target).map(|(why, target)| Event::HitMissed {
                attacker: Some(attacker),
                target,
                why,
            })),
        }
    }

    /// Finds every contact before dealing any, so that two blows on one tick both land.
    pub(crate) fn sweep_all(&mut self, sweeps: &[Sweep]) {
        let content = self.content.clone();
        let margin = self.widest_radius + FASTEST_TARGET * self.tick_length.seconds();
        let gathered = self.gather(sweeps.iter().map(|sweep| {
            let (terms, [before, after]) = (sweep.terms(&content), sweep.stances);
            (after, terms.reach + terms.weapon.half_width + before.feet.distance(after.feet) + margin)
        }));
        let (mut contacts, mut touched) = (Vec::new(), Vec::new());
        for (sweep, near) in sweeps.iter().zip(gathered.iter()) {
            self.find_touched(sweep, near, &mut touched);
            for (_, found) in touched.drain(..) {
                match self.mark_struck(sweep, found.target) {
                    Ok(()) => contacts.push((sweep, found)),
                    Err(Missed::AlreadyHit) => {}
                    Err(why) => self.events.extend(found.target.map(|target| Event::HitMissed {
                        attacker: Some(sweep.attacker),
                        target,
                        why,
                    })),
                }
            }
        }
        self.scratch.gathered = gathered;
        for (sweep, found) in contacts {
            match self.is_spent(sweep) {
                true => self.events.extend(found.target.map(|target| Event::HitMissed {
                    attacker: Some(sweep.attacker),
                    target,
                    why: Missed::Spent,
                })),
                false => self.land_sweep(sweep, found),
            }
        }
    }

    /// Lists what a sweep touches, the nearest first.
    fn find_touched(&self, sweep: &Sweep, near: &[u32], touched: &mut Vec<(f64, Found)>) {
        let (content, Ok(attacker)) = (&*self.content, self.roster.get(sweep.attacker)) else { return };
        let (terms, [before, after]) = (sweep.terms(content), sweep.stances);
        let fan = sweep.fan(content, &terms);
        // The kernel's copy is nearer at hand than a character's own state, and rules out half of a crowd.
        let is_spared = |id: u32| {
            id == sweep.attacker.0
                || (terms.weapon.teams == fracas_kernel::Teams::Enemies
                    && attacker.team.is_some()
                    && self.kernel.body(id).is_ok_and(|body| body.team() == attacker.team))
        };
        for target in near.iter().filter(|&&id| !is_spared(id)).filter_map(|&id| self.roster.get(Id(id)).ok()) {
            let (def, offset) = (&content.characters[target.def], target.stance.feet - after.feet);
            let path = [target.motion.before.ground() - before.ground(), offset.truncate()];
            if target.counts_among(terms.weapon.teams, &attacker)
                && offset.z.abs() <= terms.reach
                && fan.touches(path, def.radius)
            {
                touched.push((offset.length_squared(), Found { target: Some(target.id), point: None, material: None }));
            }
        }
        let range = terms.reach + terms.weapon.half_width + before.feet.distance(after.feet);
        for wall in self.state.walls.iter().filter(|wall| wall.may_be_within(range, after.ground())) {
            if let Some(point) = fan.meets([before.ground(), after.ground()], wall) {
                let point = point + (after.ground() - point).clamp_length_max(wall.half_thickness);
                let found = Found { target: None, point: Some(point.extend(after.feet.z)), material: wall.material };
                touched.push((point.distance_squared(after.ground()), found));
            }
        }
        touched.sort_by(|a, b| a.0.total_cmp(&b.0));
    }

    /// Notes that a window has touched something, unless that does not count.
    fn mark_struck(&mut self, sweep: &Sweep, target: Option<Id>) -> Result<(), Missed> {
        let (content, now) = (&*self.content, self.state.now);
        let is_intangible = target
            .and_then(|id| self.roster.get(id).ok())
            .is_some_and(|it| content.tags.has(&it.tags, content.tags.known.intangible));
        let track = self.roster.get_mut(sweep.attacker).ok().and_then(|it| it.track.as_mut());
        let (track, terms) =
            (track.filter(|track| track.number == sweep.track).ok_or(Missed::NoWindow)?, sweep.terms(content));
        let hit_so_far =
            track.struck.iter().filter(|it| it.window == sweep.window && it.target.is_some() && it.has_landed).count();
        let obstacle = if track.spent >> sweep.window & 1 == 1 {
            Some(Missed::Spent)
        } else if is_intangible {
            Some(Missed::Intangible)
        } else {
            (target.is_some() && hit_so_far >= terms.max_targets).then_some(Missed::TooManyTargets)
        };
        match track.struck.iter_mut().find(|it| it.window == sweep.window && it.target == target) {
            None => {
                track.struck.push(Strike { window: sweep.window, target, at: now, has_landed: obstacle.is_none() });
                obstacle.map_or(Ok(()), Err)
            }
            // One that was passed over has been reported, and is hit if that no longer applies.
            Some(strike) if !strike.has_landed && obstacle.is_some() => Err(Missed::AlreadyHit),
            Some(strike)
                if strike.has_landed
                    && (is_intangible || terms.interval.is_none_or(|interval| now - strike.at < interval)) =>
            {
                Err(Missed::AlreadyHit)
            }
            Some(strike) => {
                (strike.at, strike.has_landed) = (now, true);
                Ok(())
            }
        }
    }

    fn is_spent(&self, sweep: &Sweep) -> bool {
        let is_spent =
            |track: &crate::clips::Track| track.number == sweep.track && track.spent >> sweep.window & 1 == 1;
        self.roster.get(sweep.attacker).is_ok_and(|it| it.track.as_ref().is_some_and(is_spent))
    }

    fn land_sweep(&mut self, sweep: &Sweep, Found { target, point, material }: Found) {
        let content = self.content.clone();
        let terms = sweep.terms(&content);
        let mut hit = self.hit_of(Impact {
            config: terms.config,
            attacker: Some(sweep.attacker),
            target,
            from: None,
            point,
            material,
        });
        hit.damage = terms.config.map_or(terms.weapon.base_damage, |_| hit.damage);
        hit.tags.extend(terms.swing.tags.iter().map(|tag| tag.name.clone()));
        hit.mode = terms.weapon.mode.clone();
        if self.roster.get(sweep.attacker).is_ok_and(|it| it.control != Control::Remote) {
            self.tell_server(|| ToServer::Contact { who: sweep.attacker, target, material });
        }
        if self.land(hit).has_result(&content.tags.name(content.tags.known.parried)) {
            let track = self.roster.get_mut(sweep.attacker).ok().and_then(|it| it.track.as_mut());
            track
                .filter(|track| track.number == sweep.track)
                .into_iter()
                .for_each(|track| track.spent |= 1 << sweep.window);
        }
    }
}
