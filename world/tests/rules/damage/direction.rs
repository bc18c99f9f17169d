//! A hit knows which way it travelled, and which side of its target it came from.

use fracas_world::{Blow, Event, Hit, Quadrant};

use super::duel::*;
use crate::support::{at, run};

/// A blow at the foe from this many degrees to the right of its facing.
fn from(degrees: f64) -> Hit {
    let mut world = DUEL.world();
    world.set_pose(FOE, at(0.0, 0.0, 30.0).pose).unwrap();
    let (sin, cos) = (degrees + 30.0).to_radians().sin_cos();
    world.classify(Blow { from: Some([cos * 200.0, sin * 200.0, 0.0]), ..Blow::new("Cut", None, FOE) }).unwrap()
}

#[test]
fn a_hit_records_the_bearing_from_attacker_to_target() {
    let mut world = DUEL.world();
    world.set_pose(FOE, at(80.0, 60.0, 0.0).pose).unwrap();
    assert_near(hits(&swing(&mut world))[0].direction.unwrap(), [0.8, 0.6, 0.0]);
}

#[test]
fn the_angle_is_positive_to_the_targets_right() {
    for degrees in [0.0, 20.0, 90.0, 179.0, -20.0, -90.0, -179.0] {
        assert!((from(degrees).angle.unwrap() - degrees).abs() < 1e-9, "{degrees}");
    }
}

#[test]
fn straight_behind_is_plus_180() {
    let mut world = DUEL.world();
    for (x, y, yaw) in
        [(100.0, 0.0, 0.0), (0.0, 100.0, 90.0), (-100.0, 0.0, 180.0), (0.0, -100.0, -90.0), (70.0, 70.0, 45.0)]
    {
        world.set_pose(FOE, at(x, y, yaw).pose).unwrap();
        let angle = world.classify(Blow::new("Cut", HERO, FOE)).unwrap().angle.unwrap();
        assert!((angle - 180.0).abs() < 1e-9, "{angle} at {yaw}");
    }
}

#[test]
fn front_reaches_45_and_back_starts_at_135() {
    use Quadrant::*;
    let degrees = [0.0, 45.0, 45.1, 134.9, 135.0, 180.0];
    assert_eq!(degrees.map(|it| from(it).quadrant()), [Front, Front, Right, Right, Back, Back]);
    assert_eq!(degrees.map(|it| from(-it).quadrant()), [Front, Front, Left, Left, Back, Back]);
}

#[test]
fn the_front_arc_takes_a_half_angle() {
    assert_eq!(
        [59.0, 60.0, 61.0, -60.0, -61.0].map(|it| from(it).is_from_front(60.0)),
        [true, true, false, true, false]
    );
}

#[test]
fn a_hit_with_no_direction_is_frontal() {
    let hit = DUEL.world().classify(Blow::new("Cut", None, FOE)).unwrap();
    assert_eq!((hit.direction, hit.angle, hit.is_from_front(0.0), hit.quadrant()), (None, None, true, Quadrant::Front));
}

/// The hero faces +Y, at the foe's back.
fn authored(direction: &str, blow: Blow) -> (Hit, [f64; 3]) {
    let cut = format!("direction: {direction}, effects: [(effect: impulse(5))]");
    let mut world = Duel { cut: &cut, ..DUEL }.world();
    world.set_pose(HERO, at(0.0, 0.0, 90.0).pose).unwrap();
    world.set_pose(FOE, at(0.0, 100.0, 90.0).pose).unwrap();
    world.strike(blow).unwrap();
    let events = run(&mut world, 1);
    ((*hits(&events)[0]).clone(), pick!(events, Event::Impulse { direction, .. } => *direction)[0])
}

#[test]
fn an_authored_direction_is_in_the_attackers_frame_and_steers_the_impulse() {
    let (hit, impulse) = authored("(0, 2, 0)", Blow::new("Cut", HERO, FOE));
    assert_near(impulse, [-1.0, 0.0, 0.0]);
    assert_eq!((hit.direction, hit.quadrant()), (Some(impulse), Quadrant::Left));
}

#[test]
fn straight_up_launches_and_counts_as_frontal() {
    let (hit, impulse) = authored("(0, 0, 1)", Blow::new("Cut", HERO, FOE));
    assert_eq!((impulse, hit.angle, hit.quadrant()), ([0.0, 0.0, 1.0], None, Quadrant::Front));
}

#[test]
fn with_no_attacker_forward_is_away_from_the_source() {
    let (_, impulse) = authored("(3, 0, 4)", Blow { from: Some([0.0, 300.0, 0.0]), ..Blow::new("Cut", None, FOE) });
    assert_near(impulse, [0.0, -0.6, 0.8]);
}
