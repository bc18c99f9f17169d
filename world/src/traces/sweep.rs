//! What each open trace window has touched in a tick. This reads only figures and walls, so it runs on any thread.

use std::cmp::Ordering;

use fracas_kernel::{Neighbourhood, Probe, Teams};
use glam::{DVec2, DVec3};

use super::Met;
use super::fan::{Fan, STEP_CM};
use crate::Id;
use crate::clips::{ClipDef, Swing, Track};
use crate::content::{Key, Linked};
use crate::damage::{DamageDef, WeaponDef};
use crate::equipment::Blade;
use crate::index::{Figure, Prober};
use crate::space::{Stance, degrees_between, heading};
use crate::time::Time;
use crate::walls::Wall;

/// One trace window of one playing of a clip.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    pub attacker: Id,
    pub blade: Blade,
    pub track: u32,
    pub clip: Key<ClipDef>,
    pub window: u8,
}

/// A sweep's settings, from its window, its config and its weapon.
pub(crate) struct Terms<'a> {
    pub swing: &'a Swing,
    pub weapon: &'a WeaponDef,
    pub config: Option<Key<DamageDef>>,
    pub reach: f64,
    pub interval: Option<Time>,
    pub max_targets: usize,
}

impl Sweep {
    pub(crate) fn terms<'a>(&self, content: &'a Linked) -> Terms<'a> {
        let swing =
            content.clips[self.clip].windows[usize::from(self.window)].swing().expect("only trace windows sweep");
        let weapon = self.blade.def(content);
        let config = swing.damage.as_ref().or(weapon.damage.as_ref()).map(|name| name.key());
        let def = config.map(|key| &content.damage[key]);
        let interval = def.and_then(|def| def.multi_hit_interval).or(weapon.multi_hit_interval);
        let max_targets = def.and_then(|def| def.max_targets).or(weapon.max_targets);
        Terms {
            swing,
            weapon,
            config,
            reach: swing.reach.unwrap_or(weapon.reach),
            interval: interval.filter(|&it| it > Time::ZERO),
            max_targets: max_targets.map_or(usize::MAX, |most| most as usize),
        }
    }
}

/// Something that a sweep has touched, which may yet not count.
#[derive(Clone, Copy)]
pub(crate) struct Touched {
    pub sweep: Sweep,
    pub met: Met,
    distance_squared: f64,
}

impl Touched {
    /// By attacker and window, and then the nearest first. Walls that tie keep their order.
    pub fn order(&self, other: &Self) -> Ordering {
        let (sweep, target) =
            (|it: &Self| (it.sweep.attacker, it.sweep.window), |it: &Self| (it.met.target.is_none(), it.met.target));
        let nearer = || self.distance_squared.total_cmp(&other.distance_squared);
        sweep(self).cmp(&sweep(other)).then_with(nearer).then_with(|| target(self).cmp(&target(other)))
    }
}

/// What a sweep covered in the last tick.
struct Stroke {
    sweep: Sweep,
    fan: Fan,
    /// The shares of the tick between which its window was open.
    span: [f64; 2],
    /// Where the tick left its wielder.
    feet: DVec3,
    /// The first few whom it has hit and cannot hit again, since a blade stays in a body for several ticks.
    done: [Option<Id>; 3],
}

/// The strokes of a run of characters.
#[derive(Default)]
pub(crate) struct Sweeper {
    strokes: Vec<Stroke>,
    probes: Vec<Probe>,
}

impl Sweeper {
    pub fn clear(&mut self) {
        self.strokes.clear();
        self.probes.clear();
    }

    pub fn len(&self) -> usize {
        self.strokes.len()
    }

    /// Adds the last tick of an open window, with the index of its wielder's figure and how that stood before and after.
    pub fn add(&mut self, content: &Linked, sweep: Sweep, figure: usize, track: &Track, [before, after]: [Stance; 2]) {
        let (terms, window) = (sweep.terms(content), &content.clips[sweep.clip].windows[usize::from(sweep.window)]);
        let (first, last) = (track.before, track.time);
        let open = [first, last].map(|time| time.clamp(window.start, window.end));
        // A blade whose clip has stalled, or whose window outlasts a hit stop, keeps its angle for the whole tick.
        let is_still = first == last || first >= window.end;
        let span = if is_still { [0.0, 1.0] } else { open.map(|time| (time - first).over(last - first)) };
        let turn = if before.facing == after.facing { 0.0 } else { degrees_between(before.facing, after.facing) };
        let [from, to] = [0, 1].map(|n| {
            let share = (open[n] - window.start).over(window.end - window.start);
            terms.swing.from + (terms.swing.to - terms.swing.from) * share + turn * span[n]
        });
        let fan = Fan {
            path: part_of([before.ground(), after.ground()], span),
            start: heading(from).rotate(before.facing),
            degrees: to - from,
            reach: terms.reach,
            half_width: terms.weapon.half_width,
        };
        let hits =
            track.struck.iter().filter(|it| it.window == sweep.window && it.has_landed && terms.interval.is_none());
        let mut hit = hits.filter_map(|it| it.target);
        self.strokes.push(Stroke { sweep, fan, span, feet: after.feet, done: [hit.next(), hit.next(), hit.next()] });
        let ((middle, radius), skips_allies) = (fan.bounds(), terms.weapon.teams == Teams::Enemies);
        self.probes.push(Probe {
            body: figure,
            offset: (middle - after.ground()).as_vec2().into(),
            radius: radius as f32,
            skips_allies,
        });
    }

    /// No body reached farther than `margin` from where it now stands.
    pub fn run(
        &mut self,
        (content, walls, figures): (&Linked, &[Wall], &[Figure]),
        (near, prober): (Neighbourhood, &mut Prober),
        margin: f64,
        touches: &mut Vec<Touched>,
    ) {
        // The exact test is generous by up to a step, and no verdict may depend on whether a probe met the body.
        self.probes.iter_mut().for_each(|probe| probe.radius += (margin * 1.01 + 2.0 * STEP_CM) as f32);
        let nearby = prober.meet(near, &self.probes, figures);
        touches.extend(
            nearby.filter_map(|(n, target)| self.strokes[n].touch(target, content.characters[target.kind].radius)),
        );
        for stroke in self.strokes.iter().filter(|_| !walls.is_empty()) {
            let (middle, radius) = stroke.fan.bounds();
            let near = walls.iter().filter(|wall| wall.may_be_within(radius + 2.0 * STEP_CM, middle));
            touches.extend(near.filter_map(|wall| stroke.bite(wall)));
        }
    }
}

impl Stroke {
    fn touch(&self, target: &Figure, radius: f64) -> Option<Touched> {
        // Reach is in three dimensions, so less of it is left for one who stands above or below.
        let offset = target.feet - self.feet;
        let left = self.fan.reach * self.fan.reach - offset.z * offset.z;
        let path = || part_of([target.before, target.feet.truncate()], self.span);
        let touches = !self.done.contains(&Some(target.id))
            && left >= 0.0
            && Fan { reach: left.sqrt(), ..self.fan }.touches(path(), radius);
        let met = Met { target: Some(target.id), ..Met::default() };
        touches.then(|| Touched { sweep: self.sweep, met, distance_squared: offset.length_squared() })
    }

    fn bite(&self, wall: &Wall) -> Option<Touched> {
        let point = self.fan.meets(wall.ends, wall.half_thickness)?;
        let normal = wall.normal(point, self.feet.truncate());
        let point = (point + normal * wall.half_thickness).extend(self.feet.z);
        let met = Met { target: None, point: Some(point), normal: Some(normal.extend(0.0)), material: wall.material };
        Some(Touched { sweep: self.sweep, met, distance_squared: point.distance_squared(self.feet) })
    }
}

fn part_of([before, after]: [DVec2; 2], span: [f64; 2]) -> [DVec2; 2] {
    span.map(|share| before.lerp(after, share))
}
