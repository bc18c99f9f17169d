//! A swing bites once, for a stretch of world time, and everything on its clip slows with it.

use std::assert_matches;
use std::sync::Arc;

use fracas_world::{Ability, Event, Extensions, Moment, World, seconds};

use super::duel::*;
use crate::support::{at, feet, run, settings};

const SLOW: &str = "effects: [(effect: impact_slow(()))]";
const ON_FLESH: &str = "effects: [(effect: impact_slow(()), contacts: [damageable])]";

fn slows(events: &[Event]) -> usize {
    pick!(events, Event::ImpactSlow { .. } => ()).len()
}

fn warnings(events: &[Event]) -> Vec<String> {
    pick!(events, Event::Warning { message } => message.clone())
}

fn rate(world: &World) -> f64 {
    world.character(HERO).unwrap().playing().unwrap().rate
}

#[test]
fn a_swing_drops_to_four_tenths_for_twelve_hundredths_and_ends_72_ms_late() {
    let settings = fracas_world::Settings { tick_rate: 1000, ..settings() };
    for (cut, ticks, slowed) in [("", 500, 0), (ON_FLESH, 572, 120)] {
        let mut world = Duel { cut, ..DUEL }.world_with(Extensions::default(), settings);
        swing_for(&mut world, 1);
        let rates: Vec<_> = std::iter::from_fn(|| {
            let rate = world.character(HERO).unwrap().playing()?.rate;
            world.step().map(|_| rate).ok()
        })
        .collect();
        assert_eq!((1 + rates.len(), rates.iter().filter(|&&rate| rate == 0.4).count()), (ticks, slowed));
    }
}

#[test]
fn a_slow_loses_the_same_time_when_it_ends_within_a_tick() {
    let settings = fracas_world::Settings { tick_rate: 30, ..settings() };
    let mut world = Duel { cut: ON_FLESH, ..DUEL }.world_with(Extensions::default(), settings);
    swing_for(&mut world, 12);
    assert_eq!(world.character(HERO).unwrap().playing().unwrap().time, seconds(0.4 - 0.072));
}

#[test]
fn by_default_walls_and_corpses_slow_a_swing_and_the_living_do_not() {
    let duel = Duel { cut: SLOW, ..DUEL };
    let mut corpse = duel.world();
    corpse.set_can_be_damaged(FOE, false).unwrap();
    assert_eq!([duel.at_a_wall(), corpse, duel.world()].map(|mut world| slows(&swing(&mut world))), [1, 1, 0]);
}

#[test]
fn it_multiplies_the_moves_own_rate_and_is_timed_in_world_time() {
    let ron = Duel { cut: ON_FLESH, ..DUEL }.ron().replace(r#"(clip: "Slash")"#, r#"(clip: "Slash", rate: 2)"#);
    let mut world = crate::support::world(&ron);
    world.spawn("Hero", at(0.0, 0.0, 0.0)).unwrap();
    world.spawn("Foe", at(100.0, 0.0, 0.0)).unwrap();
    swing_for(&mut world, 9 + 11);
    assert_eq!(rate(&world), 0.8);
    run(&mut world, 1);
    assert_eq!(rate(&world), 2.0);
}

#[test]
fn windows_and_root_motion_slow_with_the_clip() {
    let clip = r#"length: 0.5, root_motion: [(at: 0.5, forward: -50)], windows: [
        (start: 0.1, end: 0.12, kind: trace((damage: "Cut", from: 0, to: 0))), (start: 0.2, end: 0.3, kind: trace((from: 0, to: 0)))]"#;
    let mut world = Duel { cut: ON_FLESH, clip: Some(clip), ..DUEL }.world();
    swing_for(&mut world, 20);
    assert_eq!(feet(&world, HERO), [-14.0, 0.0]);
    assert_eq!([7, 1].map(|ticks| hits(&run(&mut world, ticks)).len()), [0, 1]);
}

#[test]
fn a_slow_never_outlasts_its_attack() {
    let cut = "effects: [(effect: impact_slow((duration: 9, rate: 0.5)), contacts: [damageable])]";
    let mut world = Duel { cut, ..DUEL }.world();
    swing_for(&mut world, CONTACT + 2 * (SWING - CONTACT));
    swing_for(&mut world, 1);
    assert_eq!(rate(&world), 1.0);
}

#[test]
fn only_the_first_qualifying_contact_of_each_attack_slows_it() {
    let cut =
        r#"effects: [(effect: impact_slow(()), contacts: [damageable], required_target_tags: ["State.Armored"])]"#;
    let mut world = Duel { cut, ..DUEL }.world();
    let [first, last] = [-80.0, 80.0].map(|y| world.spawn("Foe", at(80.0, y, 0.0)).unwrap());
    [FOE, last].into_iter().for_each(|id| world.add_tag(id, "State.Armored").unwrap());
    for _ in 0..2 {
        let before = swing_for(&mut world, CONTACT - 1);
        assert_eq!((victims(&before), slows(&before)), (vec![first], 0));
        let after = run(&mut world, 60);
        assert_eq!((victims(&after), slows(&after)), (vec![FOE, last], 1));
    }
}

#[test]
fn the_slow_begins_before_the_target_responds() {
    let mut world = Duel { cut: ON_FLESH, ..DUEL }.world();
    swing_for(&mut world, CONTACT - 1);
    let events = run(&mut world, 1);
    assert_matches!(events[..], [Event::Hit(_), Event::ImpactSlow { who: HERO, .. }, Event::Damaged { .. }]);
}

struct Receiver(bool);

impl Ability for Receiver {
    fn can_be_slowed(&self) -> bool {
        self.0
    }
}

#[test]
fn an_abilitys_swing_keeps_its_speed_with_one_warning_unless_it_accepts_slows() {
    for (does, wanted) in [("", (0, 1)), (r#"does: custom("Deaf")"#, (0, 1)), (r#"does: custom("Receiver")"#, (2, 0))] {
        let rest = format!(
            r#"abilities: {{"Spin": (clip: "Slash", {does})}},
            ability_sets: {{"Own": (abilities: [(ability: "Spin", input: "Input.Special")])}}"#
        );
        let mut extensions = Extensions::default();
        extensions.abilities.add("Deaf", Arc::new(Receiver(false))).add("Receiver", Arc::new(Receiver(true)));
        let duel = Duel { cut: ON_FLESH, hero: r#"ability_set: "Own""#, rest: &rest, ..DUEL };
        let (mut world, mut events) = (duel.world_with(extensions, settings()), Vec::new());
        for _ in 0..2 {
            world.inject(HERO, "Input.Special", Moment::Pressed).unwrap();
            events.extend(run(&mut world, 60));
        }
        assert_eq!((slows(&events), warnings(&events).len()), wanted, "{does}");
    }
}

#[test]
fn a_stretched_clip_keeps_its_speed() {
    let clip = r#"length: 0.5, is_stretched: true, windows: [(start: 0.1, end: 0.3, kind: trace((damage: "Cut")))]"#;
    let mut world = Duel { cut: ON_FLESH, clip: Some(clip), ..DUEL }.world();
    let events = swing_for(&mut world, CONTACT);
    assert_eq!((hits(&events).len(), rate(&world)), (1, 1.0));
    assert!(warnings(&events)[0].contains("stretched"));
}

#[test]
fn in_a_trade_the_slow_does_not_land_on_the_flinch_that_replaced_a_swing() {
    let duel = Duel {
        cut: r#"effects: [(effect: impact_slow(()), contacts: [damageable]), (effect: raise("Event.Hit"))]"#,
        foe: r#"graph: "Sword", ability_set: "Body""#,
        clips: r#""Flinch": (length: 0.3)"#,
        rest: r#"abilities: {"Flinch": (triggered_by: ["Event.Hit"], clip: "Flinch")},
            ability_sets: {"Body": (abilities: [(ability: "Flinch")])}"#,
        ..DUEL
    };
    let mut world = duel.world();
    press(&mut world, FOE);
    let events = swing_for(&mut world, CONTACT);
    assert_eq!((victims(&events), slows(&events), warnings(&events)), (vec![FOE, HERO], 1, vec![]));
}

#[test]
fn a_paired_roles_swing_keeps_its_actions_time_with_a_warning() {
    let rest = r#"actions: {"Act": (roles: [(name: "One"), (name: "Two", offset: (100, 0), yaw: 180)])},
        timelines: {"Act": (roles: {"One": (clip: "Slash")})}"#;
    let mut world = Duel { cut: ON_FLESH, rest, ..DUEL }.world();
    world.play_cast("Act", &[Some(HERO), Some(FOE)], None).unwrap().unwrap();
    let events = run(&mut world, CONTACT);
    assert_eq!((victims(&events), slows(&events), rate(&world)), (vec![FOE], 0, 1.0));
    assert!(warnings(&events)[0].contains("paired action"));
}
