//! A character goes where it is steered, or where its clip takes it, at any tick rate.

use std::assert_matches;

use fracas_world::{Error, Extensions, Settings, World};

use crate::damage::duel::*;
use crate::support::{at, feet, run, settings};

fn alone(duel: Duel, yaw: f64, tick_rate: u32) -> World {
    let mut world = duel.empty(Extensions::default(), Settings { tick_rate, ..settings() });
    world.spawn("Hero", at(0.0, 0.0, yaw)).unwrap();
    world
}

fn yaw(world: &World) -> f64 {
    let [x, y, _] = world.character(HERO).unwrap().pose().facing;
    (y.atan2(x).to_degrees() * 1000.0).round() / 1000.0
}

#[test]
fn steering_walks_at_a_share_of_top_speed_until_it_is_changed() {
    for tick_rate in [30, 60, 100] {
        for (steer, wanted) in
            [([1.0, 0.0, 0.0], [400.0, 0.0]), ([0.0, -0.5, 0.0], [0.0, -200.0]), ([30.0, 40.0, 99.0], [240.0, 320.0])]
        {
            let mut world = alone(DUEL, 0.0, tick_rate);
            world.steer(HERO, steer).unwrap();
            run(&mut world, tick_rate);
            world.steer(HERO, [0.0; 3]).unwrap();
            run(&mut world, 5);
            assert_eq!(feet(&world, HERO), wanted);
        }
    }
}

#[test]
fn a_walker_turns_the_short_way_at_its_turn_speed() {
    let mut world = alone(DUEL, 170.0, 100);
    world.steer(HERO, [0.0, -1.0, 0.0]).unwrap();
    run(&mut world, 5);
    assert_eq!(yaw(&world), 170.0 + 36.0 - 360.0);
    run(&mut world, 20);
    assert_eq!(yaw(&world), -90.0);
}

#[test]
fn a_locked_walker_faces_its_lock() {
    let mut world = alone(Duel { hero: "targeting: ()", ..DUEL }, 0.0, 100);
    let foe = world.spawn("Foe", at(0.0, 300.0, 0.0)).unwrap();
    world.set_lock(HERO, Some(foe)).unwrap();
    world.steer(HERO, [0.0, -1.0, 0.0]).unwrap();
    run(&mut world, 50);
    assert_eq!((feet(&world, HERO), yaw(&world)), ([0.0, -200.0], 90.0));
    world.set_pose(HERO, at(300.0, 0.0, 90.0).pose).unwrap();
    world.steer(HERO, [0.0; 3]).unwrap();
    run(&mut world, 10);
    assert_eq!(yaw(&world), 135.0);
}

#[test]
fn tags_and_effects_scale_the_walk() {
    let hero =
        r#"speed_modifiers: [(tag: "State.Limping", scale: 0.5)], tags: ["State.Limping.Left", "State.Limping.Right"]"#;
    let mut world =
        alone(Duel { hero, rest: r#"effects: {"Haste": (duration: 0.5, speed_scale: 3)}"#, ..DUEL }, 0.0, 100);
    world.apply_effect(HERO, "Haste").unwrap();
    world.steer(HERO, [1.0, 0.0, 0.0]).unwrap();
    run(&mut world, 100);
    assert_eq!(feet(&world, HERO), [300.0 + 100.0, 0.0]);
}

#[test]
fn a_clip_stops_the_walk_until_it_ends() {
    let mut world = alone(DUEL, 0.0, 100);
    world.steer(HERO, [1.0, 0.0, 0.0]).unwrap();
    swing(&mut world);
    assert_eq!(feet(&world, HERO), [0.0, 0.0]);
    run(&mut world, 10);
    assert_eq!(feet(&world, HERO), [40.0, 0.0]);
}

#[test]
fn root_motion_follows_its_keys_in_the_frame_that_the_clip_began_in() {
    let clip = "length: 0.55, root_motion: [(at: 0.2, forward: 100), (at: 0.45, forward: 100, right: 50, yaw: 120)]";
    for tick_rate in [30, 100] {
        let mut world = alone(Duel { clip: Some(clip), ..DUEL }, 90.0, tick_rate);
        swing_for(&mut world, tick_rate / 10);
        assert_eq!((feet(&world, HERO), yaw(&world)), ([0.0, 50.0], 90.0));
        run(&mut world, tick_rate);
        assert_eq!((feet(&world, HERO), yaw(&world)), ([-50.0, 100.0], -150.0));
    }
}

#[test]
fn a_direction_must_be_finite() {
    let mut world = alone(DUEL, 0.0, 100);
    for x in [f64::NAN, f64::INFINITY] {
        assert_matches!(world.steer(HERO, [x, 0.0, 0.0]), Err(Error::OutOfRange { .. }));
    }
}
