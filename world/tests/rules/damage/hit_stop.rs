//! Hit stop holds the shown pose for a bounded time, and the fight goes on under it.

use fracas_world::{Blow, Event, Extensions, Settings, Time, World, seconds};

use super::duel::*;
use crate::support::{at, feet, run, settings};

const BOTH: &str = "effects: [(effect: hit_stop(()), sides: [attacker, target])]";

fn holds(events: &[Event]) -> Vec<Time> {
    pick!(events, Event::HitStop { duration, .. } => *duration)
}

fn ticks_held(world: &mut World) -> usize {
    (0..100).take_while(|_| world.character(FOE).unwrap().is_held_by_hit_stop() && world.step().is_ok()).count()
}

#[test]
fn the_shown_pose_stands_for_five_hundredths_while_the_clip_and_its_motion_go_on() {
    let clip = r#"length: 0.5, root_motion: [(at: 0.5, right: 50)],
        windows: [(start: 0.1, end: 0.3, kind: trace((damage: "Cut", from: 0, to: 0)))]"#;
    let mut world = Duel { cut: BOTH, clip: Some(clip), ..DUEL }.world();
    assert_eq!(holds(&swing_for(&mut world, 10)), [seconds(0.05); 2]);
    for (time, shown) in [(0.11, 0.1), (0.12, 0.1), (0.13, 0.1), (0.14, 0.1), (0.15, 0.15)] {
        run(&mut world, 1);
        let playing = world.character(HERO).unwrap().playing().unwrap();
        assert_eq!((playing.time, playing.shown_time), (seconds(time), seconds(shown)));
    }
    assert_eq!(feet(&world, HERO), [0.0, 15.0]);
    run(&mut world, 35);
    assert_eq!(world.character(HERO).unwrap().current_move(), None);
}

#[test]
fn a_clip_that_begins_during_a_hold_is_shown_still_too() {
    let mut world = Duel { cut: BOTH, ..DUEL }.world();
    strike(&mut world);
    swing_for(&mut world, 3);
    let playing = world.character(HERO).unwrap().playing().unwrap();
    assert_eq!((playing.time, playing.shown_time), (seconds(0.03), Time::ZERO));
}

fn length(damage: f64, hit_stop: &str, material: Option<&str>) -> Vec<Time> {
    let cut = format!("damage: {damage}, effects: [(effect: hit_stop(({hit_stop})))]");
    let mut world = Duel { cut: &cut, ..DUEL }.world();
    world.strike(Blow { material, ..Blow::new("Cut", HERO, FOE) }).unwrap();
    holds(&run(&mut world, 1))
}

#[test]
fn a_fatal_hit_holds_half_as_long_again() {
    assert_eq!(length(100.0, "", None), [seconds(0.075)]);
}

#[test]
fn surfaces_scale_nothing_by_default() {
    assert_eq!(length(10.0, "", Some("Steel")), [seconds(0.05)]);
}

#[test]
fn a_density_curve_scales_the_hold_and_is_level_beyond_its_ends() {
    let curve = "surface_scale: density([(1, 1.2), (3, 2), (7, 4)])";
    for (material, wanted) in
        [(Some("Fog"), 0.06), (Some("Skin"), 0.06), (Some("Tin"), 0.15), (Some("Steel"), 0.2), (None, 0.05)]
    {
        assert_eq!(length(10.0, curve, material), [seconds(wanted)], "{material:?}");
    }
    assert_eq!(length(10.0, "surface_scale: density([(4, 4), (8, 1)])", Some("Tin")), [seconds(0.1625)]);
    assert_eq!(length(10.0, "surface_scale: density([])", Some("Steel")), [seconds(0.05)]);
}

#[test]
fn a_surface_type_scales_the_hold_and_an_unlisted_one_does_not() {
    for (material, wanted) in [("Steel", 0.1), ("Skin", 0.05), ("Fog", 0.05)] {
        assert_eq!(length(10.0, r#"surface_scale: types({"Metal": 2})"#, Some(material)), [seconds(wanted)]);
    }
}

#[test]
fn surface_and_fatal_scales_multiply_before_the_cap() {
    assert_eq!(length(100.0, r#"surface_scale: types({"Metal": 2})"#, Some("Tin")), [seconds(0.15)]);
    assert_eq!(length(100.0, r#"surface_scale: types({"Metal": 5})"#, Some("Tin")), [seconds(0.3)]);
}

#[test]
fn hits_at_zero_and_three_hundredths_end_at_eight() {
    let mut world = Duel { cut: BOTH, ..DUEL }.world();
    strike(&mut world);
    run(&mut world, 3);
    strike(&mut world);
    assert_eq!(3 + ticks_held(&mut world), 8);
}

#[test]
fn three_hits_at_once_do_not_stack_and_a_short_one_does_not_cut_a_long_one() {
    let mut world = Duel { cut: BOTH, ..DUEL }.world();
    (0..3).for_each(|_| drop(strike(&mut world)));
    assert_eq!(ticks_held(&mut world), 5);
    let cut = "effects: [(effect: hit_stop((duration: 0.2))), (effect: hit_stop(()))]";
    let mut world = Duel { cut, ..DUEL }.world();
    strike(&mut world);
    assert_eq!(ticks_held(&mut world), 20);
}

#[test]
fn a_flurry_holds_for_three_tenths_from_its_first_hit_at_most() {
    let mut world = Duel { cut: "damage: 1, effects: [(effect: hit_stop(()))]", ..DUEL }.world();
    for _ in 0..29 {
        strike(&mut world);
        run(&mut world, 1);
    }
    assert_eq!(29 + ticks_held(&mut world), 30);
}

#[test]
fn nothing_is_held_with_a_cap_of_zero_or_without_opting_in() {
    let off = Settings { hit_stop_cap: Time::ZERO, ..settings() };
    assert_eq!(holds(&swing(&mut Duel { cut: BOTH, ..DUEL }.world_with(Extensions::default(), off))), []);
    let events = swing(&mut Duel { cut: BOTH, foe: "allows_hit_stop: false", ..DUEL }.world());
    assert_eq!(pick!(events, Event::HitStop { who, .. } => *who), [HERO]);
}

/// A window from 0.1 s to 0.2 s that hits the foe at 0.11 s, and ends pointing right.
fn lingering(cut: &str) -> World {
    let clip = r#"length: 1, windows: [(start: 0.1, end: 0.2, kind: trace((damage: "Cut", from: -30, to: 90)))]"#;
    Duel { cut, clip: Some(clip), ..DUEL }.world()
}

#[test]
fn a_window_that_closes_during_a_hold_sweeps_at_its_last_pose_until_the_hold_ends() {
    let held = "effects: [(effect: hit_stop((duration: 0.2)), sides: [attacker])]";
    for (cut, ticks, y, is_hit) in
        [(held, 28, 100.0, true), (held, 31, 100.0, false), (held, 28, -100.0, false), ("", 21, 100.0, false)]
    {
        let mut world = lingering(cut);
        assert_eq!(victims(&swing_for(&mut world, ticks)), [FOE]);
        world.set_pose(FOE, at(100.0, 0.0, 0.0).pose).unwrap();
        let late = world.spawn("Foe", at(0.0, y, 0.0)).unwrap();
        assert_eq!(victims(&run(&mut world, 20)), Vec::from_iter(is_hit.then_some(late)), "{cut} {ticks} {y}");
    }
}

#[test]
fn a_lingering_window_cannot_keep_itself_open_past_twice_the_cap() {
    let mut world = lingering(
        "damage: 0, multi_hit_interval: 0.01, effects: [(effect: hit_stop((duration: 0.2)), sides: [attacker])]",
    );
    world.spawn("Foe", at(0.0, 100.0, 0.0)).unwrap();
    press(&mut world, HERO);
    let last = (1..=100).filter(|_| !hits(&run(&mut world, 1)).is_empty()).max().unwrap();
    assert!((21..=20 + 60).contains(&last), "{last}");
}

#[test]
fn a_hold_does_not_open_a_later_window_early() {
    let clip = r#"length: 1, windows: [
        (start: 0.1, end: 0.2, kind: trace((damage: "Cut", from: 0, to: 0))),
        (start: 0.6, end: 0.7, kind: trace((from: 90, to: 90)))]"#;
    let mut world = Duel { cut: BOTH, clip: Some(clip), ..DUEL }.world();
    let beside = world.spawn("Foe", at(0.0, 100.0, 0.0)).unwrap();
    assert_eq!(victims(&swing_for(&mut world, 59)), [FOE]);
    assert_eq!(victims(&run(&mut world, 1)), [beside]);
}
