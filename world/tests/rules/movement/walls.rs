//! Nobody goes through a wall, however fast, and a walker slides along one.

use std::sync::Arc;

use fracas_world::{Extensions, Physics, Settings, World};
use oorandom::Rand64;

use crate::damage::duel::*;
use crate::support::{at, feet, run, settings};

/// The hero at the origin, and walls 10 cm thick from each corner to the next.
fn walled(duel: Duel, corners: &[[f64; 2]]) -> World {
    let mut world = duel.empty(Extensions::default(), settings());
    world.spawn("Hero", at(0.0, 0.0, 0.0)).unwrap();
    add_walls(&mut world, corners, 10.0);
    world
}

fn add_walls(world: &mut World, corners: &[[f64; 2]], thickness: f64) {
    for pair in corners.windows(2) {
        let [from, to] = [pair[0], pair[1]].map(|[x, y]| [x, y, 0.0]);
        world.add_wall(from, to, thickness, None).unwrap();
    }
}

fn walk(world: &mut World, [x, y]: [f64; 2], ticks: u32) -> [f64; 2] {
    world.steer(HERO, [x, y, 0.0]).unwrap();
    run(world, ticks);
    feet(world, HERO)
}

const ACROSS: &[[f64; 2]] = &[[100.0, -9000.0], [100.0, 9000.0]];

#[test]
fn a_wall_stops_a_walker_at_its_face_at_any_speed() {
    for hero in ["", "speed: 50000", "speed: 1e9"] {
        assert_eq!(walk(&mut walled(Duel { hero, ..DUEL }, ACROSS), [1.0, 0.0], 30), [60.0, 0.0], "{hero}");
    }
}

#[test]
fn a_wall_stops_a_creeping_walker_on_the_tick_that_it_arrives() {
    let mut world = walled(Duel { hero: "speed: 50", ..DUEL }, ACROSS);
    assert_eq!([120, 1, 10].map(|ticks| walk(&mut world, [1.0, 0.0], ticks)), [[60.0, 0.0]; 3]);
}

#[test]
fn a_wall_nearby_does_not_change_a_runners_speed() {
    assert_eq!(walk(&mut walled(Duel { hero: "speed: 7000", ..DUEL }, ACROSS), [0.0, 1.0], 10), [0.0, 700.0]);
}

#[test]
fn a_wall_stops_root_motion() {
    let mut world = walled(Duel { clip: Some("length: 0.1, root_motion: [(at: 0.01, forward: 900)]"), ..DUEL }, ACROSS);
    swing(&mut world);
    assert_eq!(feet(&world, HERO), [60.0, 0.0]);
}

#[test]
fn a_walker_slides_along_a_wall_and_past_its_joints() {
    assert_eq!(walk(&mut walled(DUEL, ACROSS), [0.6, 0.8], 100), [60.0, 320.0]);
    let [x, y] = walk(&mut walled(DUEL, &[[100.0, 0.0], [100.0, 150.0], [100.0, 900.0]]), [0.6, 0.8], 100);
    assert!(x == 60.0 && (y - 320.0).abs() < 1.0, "{x} {y}");
}

#[test]
fn a_walker_rounds_the_end_of_a_wall() {
    let [x, y] = walk(&mut walled(DUEL, &[[100.0, -500.0], [100.0, -20.0]]), [1.0, 0.0], 100);
    assert!(x > 300.0 && (19.0..25.0).contains(&y), "{x} {y}");
}

#[test]
fn a_square_corner_holds_a_walker_and_lets_it_leave() {
    let mut world = walled(DUEL, &[[100.0, -500.0], [100.0, 200.0], [-500.0, 200.0]]);
    assert_eq!(walk(&mut world, [1.0, 1.0], 100), [60.0, 160.0]);
    assert_eq!(walk(&mut world, [-1.0, 0.0], 10), [20.0, 160.0]);
}

#[test]
fn a_narrow_wedge_holds_a_walker_and_lets_it_leave() {
    // The walls are 40 cm from the middle line at 296 cm.
    let mut world = walled(DUEL, &[[0.0, -100.0], [500.0, 0.0], [0.0, 100.0]]);
    let [x, _] = walk(&mut world, [1.0, 0.0], 200);
    assert!((291.0..296.1).contains(&x), "{x}");
    assert!(walk(&mut world, [-1.0, 0.0], 50)[0] < 100.0);
}

#[test]
fn a_gap_lets_through_only_those_who_fit() {
    for (half_gap, fits) in [(41.0, true), (38.0, false)] {
        let mut world = walled(DUEL, &[[100.0, -500.0], [100.0, -half_gap]]);
        add_walls(&mut world, &[[100.0, 500.0], [100.0, half_gap]], 10.0);
        assert_eq!(walk(&mut world, [1.0, 0.0], 200)[0] > 100.0, fits);
    }
}

#[test]
fn one_placed_inside_a_wall_walks_out_on_its_own_side() {
    let mut world = walled(DUEL, ACROSS);
    world.set_pose(HERO, at(98.0, 0.0, 0.0).pose).unwrap();
    assert_eq!(walk(&mut world, [1.0, 0.0], 10), [60.0, 0.0]);
}

#[test]
fn one_placed_on_a_walls_middle_line_comes_straight_out() {
    let mut world = walled(DUEL, ACROSS);
    world.set_pose(HERO, at(100.0, 0.0, 0.0).pose).unwrap();
    let [x, y] = walk(&mut world, [0.0, 1.0], 1);
    assert_eq!([(x - 100.0).abs(), y], [40.0, 4.0]);
}

#[test]
fn a_jostling_crowd_never_leaves_a_thin_walled_triangle() {
    let corners = [[-300.0, -200.0], [900.0, 0.0], [-300.0, 200.0], [-300.0, -200.0]];
    let duel = Duel { hero: "speed: 6000, radius: 12", ..DUEL };
    let (mut world, mut random) =
        (duel.empty(Extensions::default(), Settings { tick_rate: 30, ..settings() }), Rand64::new(7));
    add_walls(&mut world, &corners, 1.0);
    let ids = [(); 12].map(|()| world.spawn("Hero", at(0.0, 0.0, 0.0)).unwrap());
    for _ in 0..150 {
        for id in ids {
            world.steer(id, [random.rand_float() * 2.0 - 0.8, random.rand_float() * 2.0 - 1.0, 0.0]).unwrap();
        }
        run(&mut world, 2);
        for [x, y] in ids.map(|id| feet(&world, id)) {
            let inside = |pair: &[[f64; 2]]| {
                let [dx, dy] = [pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]];
                (dx * (y - pair[0][1]) - dy * (x - pair[0][0])) / dx.hypot(dy)
            };
            assert!(corners.windows(2).all(|pair| inside(pair) > 12.4), "{x} {y}");
        }
    }
}

#[test]
fn a_mistaken_wall_is_an_error() {
    let mut world = walled(DUEL, &[]);
    assert!(world.add_wall([0.0; 3], [f64::NAN; 3], 10.0, None).is_err());
    assert!(world.add_wall([0.0; 3], [1.0; 3], 0.0, None).is_err());
    assert!(world.add_wall([0.0; 3], [1.0; 3], 10.0, Some("Oak")).is_err());
}

/// Everything past X = 100 is solid.
struct Cliff;

impl Physics for Cliff {
    fn blocks(&self, [x, ..]: [f64; 3], radius_cm: f64) -> bool {
        x + radius_cm > 100.0
    }
}

/// Gives a height for each place on the ground.
struct Ground(fn(f64) -> f64);

impl Physics for Ground {
    fn blocks(&self, _: [f64; 3], _: f64) -> bool {
        false
    }

    fn slide(&self, _: [f64; 3], [x, y, _]: [f64; 3], _: f64) -> [f64; 3] {
        [x, y, self.0(x)]
    }
}

#[test]
fn a_hosts_physics_stops_a_walker_until_it_is_taken_away() {
    let mut world = walled(DUEL, &[]);
    world.set_physics(Some(Arc::new(Cliff)));
    assert_eq!(walk(&mut world, [1.0, 0.0], 50), [64.0, 0.0]);
    world.set_physics(None);
    assert_eq!(walk(&mut world, [1.0, 0.0], 50), [264.0, 0.0]);
}

#[test]
fn a_hosts_physics_can_lift_a_walker_and_a_broken_answer_leaves_it_still() {
    let mut world = walled(DUEL, &[]);
    world.set_physics(Some(Arc::new(Ground(|x| if x > 100.0 { f64::NAN } else { x / 2.0 }))));
    walk(&mut world, [1.0, 0.0], 50);
    assert_near(world.character(HERO).unwrap().pose().position, [100.0, 0.0, 50.0]);
}
