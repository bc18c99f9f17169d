//! A blade bites a wall as far off as it reaches, and the hit is on the wall's near surface.

use std::f64::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use fracas_world::{Extensions, Hit};

use super::duel::*;
use crate::support::{at, settings};

const THRUST: Duel = Duel { swing: "from: 0, to: 0", ..DUEL };
const HERO_AT: [f64; 2] = [-500.0, 300.0];

fn from_hero([x, y]: [f64; 2]) -> [f64; 3] {
    [HERO_AT[0] + x, HERO_AT[1] + y, 0.0]
}

/// The hit on a wall 2 cm thick, whose ends are measured from the hero.
fn bite(duel: Duel, [from, to]: [[f64; 2]; 2]) -> Option<Arc<Hit>> {
    let mut world = duel.empty(Extensions::default(), settings());
    world.spawn("Hero", at(HERO_AT[0], HERO_AT[1], 0.0)).unwrap();
    world.add_wall(from_hero(from), from_hero(to), 2.0, None).unwrap();
    hits(&swing(&mut world)).pop()
}

fn across(x: f64) -> [[f64; 2]; 2] {
    [[x, -500.0], [x, 500.0]]
}

#[test]
fn a_wall_is_reached_by_the_blades_length_plus_its_width() {
    for half_width in [0.0, 5.0, 60.0] {
        let duel = Duel { hero: &format!("weapon: (half_width: {half_width})"), ..THRUST };
        let found = [130.9, 131.1].map(|x| bite(duel, across(x + half_width)).is_some());
        assert_eq!(found, [true, false], "{half_width}");
    }
}

#[test]
fn a_lunge_within_one_tick_bites_a_wall_at_its_far_end() {
    let clip = "length: 0.5, root_motion: [(at: 0.1), (at: 0.11, forward: 200)],
        windows: [(start: 0.1, end: 0.11, kind: trace((from: 0, to: 0)))]";
    let found = [335.0, 339.0].map(|x| bite(Duel { clip: Some(clip), ..DUEL }, across(x)).is_some());
    assert_eq!(found, [true, false]);
}

#[test]
fn the_hit_is_where_the_blade_crosses_a_slanted_wall_or_meets_its_end() {
    let slant = FRAC_1_SQRT_2;
    for (wall, [x, y]) in [
        ([[-100.0, -200.0], [400.0, 300.0]], [-slant, slant]),
        ([[400.0, 300.0], [-100.0, -200.0]], [-slant, slant]),
        ([[-100.0, 200.0], [400.0, -300.0]], [-slant, -slant]),
        ([[100.0, 0.0], [300.0, 200.0]], [-1.0, 0.0]),
    ] {
        let hit = bite(THRUST, wall).unwrap();
        assert_near(hit.normal, [x, y, 0.0]);
        assert_near(hit.point, from_hero([100.0 + x, y]));
    }
}
