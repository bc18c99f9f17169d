//! At 30 Hz a sweep misses nothing that a finely sampled blade touches, and hits nothing that it clearly passes.

use fracas_world::{Extensions, Settings};
use glam::DVec2;
use oorandom::Rand64;

use super::duel::*;
use crate::support::{at, settings};

const TICK: f64 = 1.0 / 30.0;
const LENGTH: f64 = 0.3;
const SAMPLES: u32 = 600;
const HALF_WIDTH: f64 = 5.0;

/// A hero who lunges and turns evenly while its blade swings.
struct Lunge {
    yaw: f64,
    way: DVec2,
    turn: f64,
    open: [f64; 2],
    angles: [f64; 2],
    reach: f64,
}

fn between(random: &mut Rand64, low: f64, high: f64) -> f64 {
    low + (high - low) * random.rand_float()
}

fn point(random: &mut Rand64, most: f64) -> DVec2 {
    DVec2::new(between(random, -most, most), between(random, -most, most))
}

fn heading(degrees: f64) -> DVec2 {
    DVec2::from_angle(degrees.to_radians())
}

fn distance([a, b]: [DVec2; 2], point: DVec2) -> f64 {
    point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
}

fn distance_between(first: [DVec2; 2], second: [DVec2; 2]) -> f64 {
    let splits = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
    let ends = first.map(|end| distance(second, end)).into_iter().chain(second.map(|end| distance(first, end)));
    if splits(first, second) && splits(second, first) { 0.0 } else { ends.fold(f64::MAX, f64::min) }
}

impl Lunge {
    fn new(random: &mut Rand64) -> Self {
        let (start, from) = (between(random, 0.0, 0.15), between(random, -150.0, 150.0));
        Self {
            yaw: between(random, -180.0, 180.0),
            way: point(random, 400.0),
            turn: between(random, -270.0, 270.0),
            open: [start, start + between(random, 0.01, 0.12)],
            angles: [from, from + between(random, -240.0, 240.0)],
            reach: between(random, 60.0, 220.0),
        }
    }

    fn world(&self, foe: &str) -> fracas_world::World {
        let Self { way: DVec2 { x, y }, turn, open: [start, end], angles: [from, to], reach, .. } = self;
        let clip = format!(
            "length: {LENGTH}, root_motion: [(at: {LENGTH}, forward: {x}, right: {y}, yaw: {turn})],
            windows: [(start: {start}, end: {end}, kind: trace((from: {from}, to: {to}, reach: {reach})))]"
        );
        // With no body the hero is never pushed off the path that the oracle follows.
        let duel = Duel { clip: Some(&clip), foe, hero: "is_pawn: false, radius: 0", ..DUEL };
        let mut world = duel.empty(Extensions::default(), Settings { tick_rate: 30, ..settings() });
        world.spawn("Hero", at(0.0, 0.0, self.yaw)).unwrap();
        world
    }

    fn middle(&self, time: f64) -> DVec2 {
        heading(self.yaw).rotate(self.way) * time / LENGTH
    }

    /// The blade at many times while its window is open.
    fn blades(&self) -> Vec<(f64, [DVec2; 2])> {
        let ([start, end], [from, to]) = (self.open, self.angles);
        let blade = |share: f64| {
            let time = start + (end - start) * share;
            let along = heading(self.yaw + self.turn * time / LENGTH + from + (to - from) * share);
            (time, [self.middle(time), self.middle(time) + along * self.reach])
        };
        (0..=SAMPLES).map(|n| blade(f64::from(n) / f64::from(SAMPLES))).collect()
    }
}

/// Counts the touches and the clear passes, so that neither side of a test is empty.
#[derive(Default)]
struct Tally([u32; 2]);

impl Tally {
    #[track_caller]
    fn judge(&mut self, seed: u128, gap: f64, is_hit: bool) {
        assert!(is_hit || gap > -0.001, "seed {seed} missed a touch {} cm deep", -gap);
        assert!(!is_hit || gap < 3.0, "seed {seed} hit something {gap} cm away");
        self.0[usize::from(is_hit)] += 1;
    }
}

#[test]
fn moving_and_turning_fighters_agree_with_the_oracle() {
    let mut tally = Tally::default();
    for seed in 0..150 {
        let random = &mut Rand64::new(seed);
        let (lunge, radius) = (Lunge::new(random), between(random, 1.0, 40.0));
        let (mut world, blades) =
            (lunge.world(&format!("is_pawn: false, speed: 1500, radius: {radius}")), lunge.blades());
        let foes: Vec<_> = (0..16)
            .map(|_| {
                let velocity = point(random, 1000.0);
                let start = lunge.middle(lunge.open[0]) + point(random, 220.0) - velocity * lunge.open[0];
                let id = world.spawn("Foe", at(start.x, start.y, between(random, -180.0, 180.0))).unwrap();
                world.steer(id, (velocity / 1500.0).extend(0.0)).unwrap();
                let gaps = blades.iter().map(|&(time, blade)| distance(blade, start + velocity * time));
                (id, gaps.fold(f64::MAX, f64::min) - radius - HALF_WIDTH)
            })
            .collect();
        let hit = victims(&swing_for(&mut world, (LENGTH / TICK).round() as u32));
        foes.into_iter().for_each(|(id, gap)| tally.judge(seed, gap, hit.contains(&id)));
    }
    assert!(tally.0.iter().all(|&count| count > 300), "{:?}", tally.0);
}

#[test]
fn walls_agree_with_the_oracle() {
    let mut tally = Tally::default();
    for seed in 0..400 {
        let random = &mut Rand64::new(seed);
        let lunge = Lunge::new(random);
        let (mut world, blades) = (lunge.world(""), lunge.blades());
        // Each wall lies across the blade's tip at some moment, give or take a little, so most are close calls.
        let [middle, tip] = blades[random.rand_range(0..u64::from(SAMPLES)) as usize].1;
        let centre = tip + (tip - middle).normalize() * between(random, -5.0, 45.0);
        let along = heading(between(random, -20.0, 20.0)).rotate((tip - middle).normalize().perp());
        let wall = [-1.0, 1.0].map(|side| centre + along * side * between(random, 1.0, 200.0));
        if distance_between(wall, [DVec2::ZERO, lunge.middle(LENGTH)]) < 2.0 {
            continue;
        }
        world.add_wall(wall[0].extend(0.0).into(), wall[1].extend(0.0).into(), 2.0, None).unwrap();
        let gap = blades.iter().map(|&(_, blade)| distance_between(blade, wall)).fold(f64::MAX, f64::min);
        tally.judge(seed, gap - 1.0 - HALF_WIDTH, !hits(&swing_for(&mut world, 9)).is_empty());
    }
    assert!(tally.0.iter().all(|&count| count > 50), "{:?}", tally.0);
}
