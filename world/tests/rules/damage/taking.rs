//! A hit reports the health that was really lost, kills once, and can be resolved by the game's own code.

use std::sync::Arc;

use fracas_world::{Application, Blow, Contact, Damageable, Dealt, Event, Extensions, Hit, Missed, World};

use super::duel::*;
use crate::support::{at, run, settings};

fn taken(events: &[Event]) -> Vec<(f64, bool)> {
    pick!(events, Event::Damaged { damage, is_fatal, .. } => (*damage, *is_fatal))
}

#[test]
fn an_undefended_25_leaves_75_and_is_reported() {
    let mut world = Duel { cut: "damage: 25", ..DUEL }.world();
    let report = Event::Damaged { who: FOE, by: Some(HERO), damage: 25.0, is_fatal: false, results: vec![] };
    assert!(swing(&mut world).contains(&report));
    assert_eq!(pool(&world, FOE, "Vital.Health"), Some(75.0));
}

#[test]
fn health_can_be_another_pool() {
    let foe = r#"health: "Vital.Hull", pools: [(pool: "Vital.Health"), (pool: "Vital.Hull", max: 30)]"#;
    let mut world = Duel { foe, ..DUEL }.world();
    strike(&mut world);
    assert_eq!([pool(&world, FOE, "Vital.Health"), pool(&world, FOE, "Vital.Hull")], [Some(100.0), Some(20.0)]);
}

#[test]
fn one_without_health_loses_nothing_and_never_dies() {
    assert_eq!(strike(&mut Duel { foe: "pools: []", ..DUEL }.world()), Dealt::default());
}

#[test]
fn only_the_hit_that_empties_health_is_fatal_and_overkill_is_not_counted() {
    let mut world = Duel { cut: "damage: 60", ..DUEL }.world();
    let events: Vec<_> = (0..3).flat_map(|_| swing(&mut world)).collect();
    assert_eq!(taken(&events), [(60.0, false), (40.0, true), (0.0, false)]);
    assert_eq!(hits(&events)[2].contact, Contact::Damageable);
}

#[test]
fn health_drained_by_a_pool_row_counts_and_can_be_fatal() {
    let mut world = Duel { cut: r#"damage: 60, pools: [(pool: "Vital.Health", amount: 60)]"#, ..DUEL }.world();
    assert_eq!(taken(&swing(&mut world)), [(100.0, true)]);
}

#[test]
fn one_that_cannot_be_damaged_loses_nothing_from_any_pool() {
    let mut world = Duel {
        cut: r#"pools: [(pool: "Vital.Stance", amount: 10)]"#,
        foe: r#"pools: [(pool: "Vital.Health"), (pool: "Vital.Stance")]"#,
        ..DUEL
    }
    .world();
    world.set_can_be_damaged(FOE, false).unwrap();
    let events = swing(&mut world);
    assert_eq!((hits(&events)[0].contact, taken(&events)), (Contact::Inert, vec![]));
    assert_eq!((health(&world, FOE), pool(&world, FOE, "Vital.Stance")), (100.0, Some(100.0)));
    world.set_can_be_damaged(FOE, true).unwrap();
    assert_eq!(strike(&mut world).damage, 10.0);
}

struct Takes(fn(&mut World, &Hit) -> Dealt);

impl Damageable for Takes {
    fn take_hit(&self, world: &mut World, hit: &Hit) -> Dealt {
        self.0(world, hit)
    }
}

const LOUD: &str = r#"effects: [(effect: cues((attacker: ["Cue.Hit"]))), (effect: impulse(5))]"#;

fn taking(code: fn(&mut World, &Hit) -> Dealt) -> World {
    let mut extensions = Extensions::default();
    extensions.damageables.add("Own", Arc::new(Takes(code)));
    Duel { foe: r#"damageable: "Own", armor: [(flat: 4)]"#, cut: LOUD, ..DUEL }.world_with(extensions, settings())
}

#[test]
fn a_target_can_replace_the_standard_resolution() {
    let mut world = taking(|_, _| Dealt { damage: 3.0, is_fatal: false, results: vec!["Result.Absorbed".into()] });
    let events = swing(&mut world);
    assert_eq!(taken(&events), [(3.0, false)]);
    assert_eq!(cues(&events)[0].results, ["Result.Absorbed"]);
    assert_eq!(health(&world, FOE), 100.0);
}

#[test]
fn a_target_can_call_the_standard_resolution_with_a_changed_hit() {
    let mut world = taking(|world, hit| {
        let mut hit = hit.clone();
        hit.damage *= 3.0;
        world.resolve(&hit).unwrap()
    });
    assert_eq!(taken(&swing(&mut world)), [(26.0, false)]);
    assert_eq!(health(&world, FOE), 74.0);
}

#[test]
fn a_parry_that_a_target_reports_spends_the_swing() {
    let mut world = taking(|_, _| Dealt { results: vec!["Result.Parried.Perfect".into()], ..Dealt::default() });
    world.spawn("Foe", at(80.0, 80.0, 0.0)).unwrap();
    assert_eq!(victims(&swing(&mut world)), [FOE]);
}

fn is_loud(events: &[Event]) -> bool {
    cue_tags(events) == ["Cue.Hit"] && pick!(events, Event::Impulse { who, .. } => *who) == [FOE]
}

#[test]
fn a_target_despawned_after_a_hit_still_gives_its_cues_and_impulse() {
    let mut world = Duel { cut: LOUD, ..DUEL }.world();
    strike(&mut world);
    world.despawn(FOE).unwrap();
    assert!(is_loud(&run(&mut world, 1)));
}

#[test]
fn a_damageables_nonsense_counts_as_nothing_and_is_warned_of() {
    let mut world = taking(|_, _| Dealt { damage: f64::NAN, ..Dealt::default() });
    assert_eq!(strike(&mut world).damage, 0.0);
    assert!(run(&mut world, 1).iter().any(|it| matches!(it, Event::Warning { message } if message.contains("Own"))));
}

#[test]
fn despawning_while_taking_a_hit_waits_for_the_end_of_the_tick() {
    let vanish = |world: &mut World, _: &Hit| world.despawn(FOE).map(|()| Dealt::default()).unwrap();
    let events = swing_for(&mut taking(vanish), CONTACT);
    assert!(is_loud(&events));
    assert_eq!(events.last(), Some(&Event::Despawned { who: FOE }));

    let mut world = taking(vanish);
    let hit = world.classify(Blow::new("Cut", HERO, FOE)).unwrap();
    let dealt = world.deal(&hit).unwrap();
    world.run_effects(&hit, &dealt).unwrap();
    assert_eq!(cue_tags(&run(&mut world, 1)), ["Cue.Hit"]);
}

#[test]
fn a_projectile_passes_through_the_intangible_unless_the_game_says_otherwise() {
    let mut world = Duel { foe: r#"tags: ["State.Intangible"]"#, cut: LOUD, ..DUEL }.world();
    assert_eq!(strike(&mut world), Dealt::default());
    let events = run(&mut world, 1);
    assert_eq!((misses(&events), cues(&events)), (vec![(FOE, Missed::Intangible)], vec![]));
    let mut hit = world.classify(Blow::new("Cut", HERO, FOE)).unwrap();
    hit.spares_intangible = false;
    assert_eq!(world.deal(&hit).unwrap().damage, 10.0);
}

#[test]
fn dealing_a_hit_whose_mode_is_none_does_nothing() {
    let mut world = DUEL.world();
    run(&mut world, 1);
    let mut hit = world.classify(Blow::new("Cut", HERO, FOE)).unwrap();
    hit.mode = Application::None;
    assert_eq!(world.deal(&hit), Ok(Dealt::default()));
    assert_eq!((run(&mut world, 1), health(&world, FOE)), (vec![], 100.0));
}
