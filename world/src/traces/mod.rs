//! Swept melee traces: what each trace window touches, and which of those touches count.

mod fan;

use glam::{DVec2, DVec3};

use crate::clips::{ClipDef, Strike, Swing};
use crate::content::{Key, Linked};
use crate::damage::{DamageDef, Impact, MaterialDef, WeaponDef};
use crate::error::{Error, require};
use crate::event::Missed;
use crate::net::ToServer;
use crate::space::{self, Stance, degrees_between, heading, host_direction};
use crate::time::Time;
use crate::{CharacterDef, Control, Event, Id, World};
use fan::Fan;

/// In centimetres a second. One that is carried to a slot faster than this may get past a blade.
const FASTEST_CARRY: f64 = 3000.0;

/// What one trace window covered in the last tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    pub attacker: Id,
    pub kind: Key<CharacterDef>,
    pub track: u32,
    pub clip: Key<ClipDef>,
    pub window: u8,
    /// Of the clip, as the tick opened and closed. The window may have been open for only a part of that.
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

    /// The blade's motion, and the shares of the tick between which it took place.
    fn fan(&self, content: &Linked, terms: &Terms) -> (Fan, [f64; 2]) {
        let window = &content.clips[self.clip].windows[usize::from(self.window)];
        let ([first, last], [before, after]) = (self.times, self.stances);
        let open = self.times.map(|time| time.clamp(window.start, window.end));
        // A blade whose clip has stalled, or whose window outlasts a hit stop, keeps its angle for the whole tick.
        let is_still = first == last || first >= window.end;
        let span = if is_still { [0.0, 1.0] } else { open.map(|time| (time - first).over(last - first)) };
        let turn = if before.facing == after.facing { 0.0 } else { degrees_between(before.facing, after.facing) };
        let [from, to] = [0, 1].map(|n| {
            let share = (open[n] - window.start).over(window.end - window.start);
            terms.swing.from + (terms.swing.to - terms.swing.from) * share + turn * span[n]
        });
        let fan = Fan {
            path: part_of(self.stances, span),
            start: heading(from).rotate(before.facing),
            degrees: to - from,
            reach: terms.reach,
            half_width: terms.weapon.half_width,
        };
        (fan, span)
    }
}

fn part_of([before, after]: [Stance; 2], span: [f64; 2]) -> [DVec2; 2] {
    span.map(|share| before.ground().lerp(after.ground(), share))
}

/// What a host's own sweep has touched.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Touch<'a> {
    /// With none, scenery.
    pub target: Option<Id>,
    /// Where, in the host's frame. By default, on the near side of the target.
    pub point: Option<[f64; 3]>,
    /// Out of the surface there, of any length. By default, toward the attacker.
    pub normal: Option<[f64; 3]>,
    /// By default, the target's own.
    pub material: Option<&'a str>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Found {
    pub target: Option<Id>,
    pub point: Option<DVec3>,
    pub normal: Option<DVec3>,
    pub material: Option<Key<MaterialDef>>,
}

/// Why a touch does not count.
struct Passed {
    why: Missed,
    /// Whether this window has touched the same thing before.
    is_repeat: bool,
}

/// # Traces
impl World {
    /// Tells the world what a character's weapon has touched, for a host that sweeps it. It counts if a trace window is
    /// open, or was during the last tick of a clip that is still playing; if not, an event says why.
    pub fn report_contact(&mut self, attacker: Id, touch: Touch) -> Result<(), Error> {
        touch.target.into_iter().chain([attacker]).try_for_each(|id| self.roster.entity(id).map(drop))?;
        let material = touch.material.map(|name| self.content.materials.find(name)).transpose()?;
        require(touch.normal.iter().flatten().all(|part| part.is_finite()), "a normal", "finite")?;
        let normal = touch.normal.and_then(|normal| space::direction(&self.settings.frame, normal).try_normalize());
        let found = Found { target: touch.target, point: self.place(touch.point)?, normal, material };
        self.act(|world| world.take_report(attacker, found, Time::ZERO, f64::INFINITY));
        Ok(())
    }

    /// `lateness` and `slack` excuse a report that is off by that much in time and in distance.
    pub(crate) fn take_report(&mut self, attacker: Id, found: Found, lateness: Time, slack: f64) {
        // Of windows that overlap or meet, the first that can take it does.
        let mut why = Missed::NoWindow;
        for sweep in self.open_windows(attacker, lateness) {
            match self.obstacle_to_report(&sweep, found.target, slack) {
                Some(obstacle) => why = obstacle,
                None => match self.mark_struck(&sweep, found.target) {
                    Ok(()) => return self.land_sweep(&sweep, found),
                    Err(passed) => why = passed.why,
                },
            }
        }
        self.miss(attacker, found, why);
    }

    fn open_windows(&self, attacker: Id, lateness: Time) -> Vec<Sweep> {
        let Ok(character) = self.roster.get(attacker) else { return Vec::new() };
        let Some(track) = &character.track else { return Vec::new() };
        let open = (0..).zip(&self.content.clips[track.clip].windows).filter(|(n, window)| {
            let is_open = window.start <= track.time + lateness && track.before - lateness < window.end;
            window.swing().is_some() && (is_open || track.lingering >> n & 1 == 1)
        });
        open.map(|(window, _): (u8, _)| Sweep {
            attacker,
            kind: character.def,
            track: track.number,
            clip: track.clip,
            window,
            times: [track.time; 2],
            stances: [character.stance; 2],
        })
        .collect()
    }

    fn obstacle_to_report(&self, sweep: &Sweep, target: Option<Id>, slack: f64) -> Option<Missed> {
        let (attacker, target) = (self.roster.get(sweep.attacker).ok()?, self.roster.get(target?).ok()?);
        let terms = sweep.terms(&self.content);
        if target.id == attacker.id || !target.counts_among(terms.weapon.teams, &attacker) {
            return Some(Missed::Team);
        }
        let range = terms.reach + terms.weapon.half_width + self.content.characters[target.def].radius + slack;
        (target.stance.feet.distance(attacker.stance.feet) > range).then_some(Missed::OutOfRange)
    }

    fn miss(&mut self, attacker: Id, found: Found, why: Missed) {
        self.events.extend(found.target.map(|target| Event::HitMissed { attacker: Some(attacker), target, why }));
    }

    /// Finds every contact before dealing any, so that two blows on one tick both land. Nobody has gone farther in this
    /// tick than `longest_stride`, unless it was carried.
    pub(crate) fn sweep_all(&mut self, sweeps: &[Sweep], longest_stride: f64) {
        let content = self.content.clone();
        // The last centimetre is for the kernel's rounding.
        let margin = self.widest_radius + longest_stride.max(FASTEST_CARRY * self.tick_length.seconds()) + 1.0;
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
                    Err(Passed { is_repeat: true, .. }) => {}
                    Err(Passed { why, .. }) => self.miss(sweep.attacker, found, why),
                }
            }
        }
        self.scratch.gathered = gathered;
        for (sweep, found) in contacts {
            match self.is_spent(sweep) {
                true => self.miss(sweep.attacker, found, Missed::Spent),
                false => self.land_sweep(sweep, found),
            }
        }
    }

    /// Lists what a sweep touches, the nearest first.
    fn find_touched(&self, sweep: &Sweep, near: &[u32], touched: &mut Vec<(f64, Found)>) {
        let (content, Ok(attacker)) = (&*self.content, self.roster.get(sweep.attacker)) else { return };
        let (terms, [before, after]) = (sweep.terms(content), sweep.stances);
        let (fan, span) = sweep.fan(content, &terms);
        // The kernel's copy is nearer at hand than a character's own state, and rules out half of a crowd.
        let is_spared = |id: u32| {
            id == sweep.attacker.0
                || (terms.weapon.teams == fracas_kernel::Teams::Enemies
                    && attacker.team.is_some()
                    && self.kernel.body(id).is_ok_and(|body| body.team() == attacker.team))
        };
        for target in near.iter().filter(|&&id| !is_spared(id)).filter_map(|&id| self.roster.get(Id(id)).ok()) {
            let (def, offset) = (&content.characters[target.def], target.stance.feet - after.feet);
            // Reach is in three dimensions, so less of it is left for one who stands above or below.
            let left = terms.reach * terms.reach - offset.z * offset.z;
            let path = part_of([target.motion.before, target.stance], span);
            if target.counts_among(terms.weapon.teams, &attacker)
                && left >= 0.0
                && (Fan { reach: left.sqrt(), ..fan }).touches(path, def.radius)
            {
                touched.push((offset.length_squared(), Found { target: Some(target.id), ..Found::default() }));
            }
        }
        let range = terms.reach + terms.weapon.half_width + before.feet.distance(after.feet);
        for wall in self.state.walls.iter().filter(|wall| wall.may_be_within(range, after.ground())) {
            if let Some(point) = fan.meets(wall.ends, wall.half_thickness) {
                let normal = wall.normal(point, after.ground());
                let point = (point + normal * wall.half_thickness).extend(after.feet.z);
                let (normal, material) = (Some(normal.extend(0.0)), wall.material);
                let found = Found { target: None, point: Some(point), normal, material };
                touched.push((point.distance_squared(after.feet), found));
            }
        }
        touched.sort_by(|a, b| a.0.total_cmp(&b.0));
    }

    /// Notes that a window has touched something. One that was passed over can still be hit once the reason has gone.
    fn mark_struck(&mut self, sweep: &Sweep, target: Option<Id>) -> Result<(), Passed> {
        let (content, now, terms) = (&*self.content, self.state.now, sweep.terms(&self.content));
        let is_intangible = target
            .and_then(|id| self.roster.get(id).ok())
            .is_some_and(|it| content.tags.has(&it.tags, content.tags.known.intangible));
        let track = self.roster.get_mut(sweep.attacker).ok().and_then(|it| it.track.as_mut());
        let Some(track) = track.filter(|track| track.number == sweep.track) else {
            return Err(Passed { why: Missed::NoWindow, is_repeat: false });
        };
        let hit_so_far =
            track.struck.iter().filter(|it| it.window == sweep.window && it.target.is_some() && it.has_landed).count();
        let earlier = track.struck.iter_mut().find(|it| it.window == sweep.window && it.target == target);
        let (is_repeat, landed_at) = (earlier.is_some(), earlier.as_ref().filter(|it| it.has_landed).map(|it| it.at));
        let obstacle = if track.spent >> sweep.window & 1 == 1 {
            Some(Missed::Spent)
        } else if landed_at.is_some_and(|at| terms.interval.is_none_or(|interval| now - at < interval)) {
            Some(Missed::AlreadyHit)
        } else if is_intangible {
            Some(Missed::Intangible)
        } else {
            let is_one_more = target.is_some() && landed_at.is_none();
            (is_one_more && hit_so_far >= terms.max_targets).then_some(Missed::TooManyTargets)
        };
        let strike = Strike { window: sweep.window, target, at: now, has_landed: obstacle.is_none() };
        match earlier {
            None => track.struck.push(strike),
            Some(earlier) if strike.has_landed => *earlier = strike,
            Some(_) => {}
        }
        obstacle.map_or(Ok(()), |why| Err(Passed { why, is_repeat }))
    }

    fn is_spent(&self, sweep: &Sweep) -> bool {
        let is_spent =
            |track: &crate::clips::Track| track.number == sweep.track && track.spent >> sweep.window & 1 == 1;
        self.roster.get(sweep.attacker).is_ok_and(|it| it.track.as_ref().is_some_and(is_spent))
    }

    fn land_sweep(&mut self, sweep: &Sweep, Found { target, point, normal, material }: Found) {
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
        hit.normal = normal.map_or(hit.normal, |normal| host_direction(&self.settings.frame, normal));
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
