//! A contact that a host reports counts as the world's own would, or an event says why it did not.

use std::assert_matches;

use fracas_world::{Contact, Error, Event, Extensions, Id, Missed, Spawn, Touch, World};

use super::duel::*;
use crate::support::{at, run, settings};

const OTHER: Id = Id(3);

/// The hero, this many ticks into a swing that the host sweeps.
fn swinging(duel: Duel, ticks: u32) -> World {
    let mut world = duel.empty(Extensions::default(), settings());
    world.spawn("Hero", Spawn { host_sweeps: true, ..at(0.0, 0.0, 0.0).team(1) }).unwrap();
    world.spawn("Foe", at(100.0, 0.0, 180.0)).unwrap();
    world.spawn("Foe", at(-900.0, 0.0, 180.0)).unwrap();
    assert_eq!(victims(&swing_for(&mut world, ticks)), []);
    world
}

/// Reports a touch and runs a tick. Gives why it missed, if it did.
fn report(world: &mut World, target: Id) -> Option<Missed> {
    world.report_contact(HERO, Touch { target: Some(target), ..Touch::default() }).unwrap();
    let events = run(world, 1);
    assert_eq!(hits(&events).len() + misses(&events).len(), 1);
    misses(&events).pop().map(|(_, why)| why)
}

#[test]
fn a_report_counts_only_while_a_window_is_open_or_has_just_been() {
    let shut = Some(Missed::NoWindow);
    let found = [0, 9, 10, 30, 31, SWING].map(|ticks| report(&mut swinging(DUEL, ticks), FOE));
    assert_eq!(found, [shut, shut, None, None, shut, shut]);
}

#[test]
fn the_host_is_believed_about_range_point_normal_and_material() {
    let mut world = swinging(Duel { cut: "damage: 25", ..DUEL }, 10);
    let (point, normal) = (Some([1.0, 2.0, 150.0]), Some([0.0, 3.0, 4.0]));
    world.report_contact(HERO, Touch { target: Some(OTHER), point, normal, material: Some("Tin") }).unwrap();
    assert_eq!(health(&world, OTHER), 75.0);
    let hit = &hits(&run(&mut world, 1))[0];
    assert_eq!((Some(hit.point), hit.material.as_deref()), (point, Some("Tin")));
    assert_near(hit.normal, [0.0, 0.6, 0.8]);
}

#[test]
fn a_report_with_no_target_is_scenery_and_can_slow_the_swing() {
    let mut world = swinging(Duel { cut: "effects: [(effect: impact_slow(()))]", ..DUEL }, 10);
    world.report_contact(HERO, Touch::default()).unwrap();
    let events = run(&mut world, 1);
    assert_matches!(&events[..], [Event::Hit(hit), Event::ImpactSlow { .. }] if hit.contact == Contact::Scenery);
}

#[test]
fn a_repeat_is_already_hit_until_the_interval_has_passed() {
    let mut world = swinging(Duel { cut: "multi_hit_interval: 0.02", ..DUEL }, 10);
    assert_eq!([FOE; 3].map(|id| report(&mut world, id)), [None, Some(Missed::AlreadyHit), None]);
}

#[test]
fn an_ally_or_oneself_is_of_the_wrong_team() {
    let mut world = swinging(DUEL, 10);
    world.set_team(FOE, Some(1)).unwrap();
    assert_eq!([FOE, HERO].map(|id| report(&mut world, id)), [Some(Missed::Team); 2]);
}

#[test]
fn every_report_of_one_that_is_passed_over_gives_the_true_reason() {
    let mut world = swinging(Duel { foe: r#"tags: ["State.Intangible"]"#, ..DUEL }, 10);
    assert_eq!([FOE; 2].map(|id| report(&mut world, id)), [Some(Missed::Intangible); 2]);
    let (mut world, full) = (swinging(Duel { cut: "max_targets: 1", ..DUEL }, 10), Some(Missed::TooManyTargets));
    assert_eq!([FOE, OTHER, OTHER].map(|id| report(&mut world, id)), [None, full, full]);
}

#[test]
fn nothing_lands_after_a_parry_not_even_a_repeat() {
    let mut world = swinging(Duel { cut: "multi_hit_interval: 0.01", foe: r#"tags: ["State.Parrying"]"#, ..DUEL }, 10);
    assert_eq!([FOE, FOE, OTHER].map(|id| report(&mut world, id)), [None, Some(Missed::Spent), Some(Missed::Spent)]);
}

#[test]
fn where_two_windows_meet_a_report_goes_to_the_one_that_can_take_it() {
    let clip = r#"length: 0.5, windows: [(start: 0.1, end: 0.2, kind: trace(())), (start: 0.2, end: 0.3, kind: trace((damage: "Other")))]"#;
    let mut world = swinging(Duel { clip: Some(clip), ..DUEL }, 19);
    assert_eq!([FOE; 3].map(|id| report(&mut world, id)), [None, None, Some(Missed::AlreadyHit)]);
    assert_eq!(health(&world, FOE), 100.0 - 10.0 - 33.0);
}

#[test]
fn a_window_that_outlasts_a_hold_still_takes_reports() {
    let duel = Duel { cut: "effects: [(effect: hit_stop((duration: 0.1)), sides: [attacker])]", ..DUEL };
    for (wait, wanted) in [(7, None), (9, Some(Missed::NoWindow))] {
        let mut world = swinging(duel, 28);
        report(&mut world, FOE);
        run(&mut world, wait);
        assert_eq!(report(&mut world, OTHER), wanted);
    }
}

#[test]
fn a_mistaken_report_is_an_error() {
    let (mut world, touch) = (swinging(DUEL, 10), Touch { target: Some(FOE), ..Touch::default() });
    assert_eq!(world.report_contact(Id(9), touch), Err(Error::UnknownCharacter(Id(9))));
    let bad = Some([f64::NAN; 3]);
    for touch in [
        Touch { target: Some(Id(9)), ..touch },
        Touch { point: bad, ..touch },
        Touch { normal: bad, ..touch },
        Touch { material: Some("Oak"), ..touch },
    ] {
        assert!(world.report_contact(HERO, touch).is_err(), "{touch:?}");
    }
    assert_eq!(health(&world, FOE), 100.0);
}

/// The usual window, after one that closes at 0.05 s.
const SECOND_WINDOW: Option<&str> = Some(
    r#"length: 0.5, windows: [
        (start: 0, end: 0.05, kind: trace((damage: "Cut"))), (start: 0.1, end: 0.3, kind: trace((damage: "Cut")))]"#,
);

#[test]
fn a_later_window_is_spent_by_a_parry_and_outlasts_a_hold_as_the_first_does() {
    let mut world = swinging(Duel { foe: r#"tags: ["State.Parrying"]"#, clip: SECOND_WINDOW, ..DUEL }, 10);
    assert_eq!([FOE, OTHER].map(|id| report(&mut world, id)), [None, Some(Missed::Spent)]);

    let cut = "effects: [(effect: hit_stop((duration: 0.1)), sides: [attacker])]";
    let mut world = swinging(Duel { cut, clip: SECOND_WINDOW, ..DUEL }, 28);
    report(&mut world, FOE);
    run(&mut world, 7);
    assert_eq!(report(&mut world, OTHER), None);
}

#[test]
fn the_limit_on_targets_counts_neither_walls_nor_an_earlier_windows_victims() {
    let mut world = swinging(Duel { cut: "max_targets: 1", clip: SECOND_WINDOW, ..DUEL }, 1);
    assert_eq!(report(&mut world, FOE), None);
    run(&mut world, 10);
    world.report_contact(HERO, Touch::default()).unwrap();
    assert_eq!(hits(&run(&mut world, 1)).len(), 1);
    assert_eq!([OTHER, FOE].map(|id| report(&mut world, id)), [None, Some(Missed::TooManyTargets)]);
}
