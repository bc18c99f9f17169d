//! An attack is worth what its window, its config and its weapon say, in that order.

use std::assert_matches;

use fracas_world::{Blow, Contact, Dealt, Error, Event, Id, Missed};

use super::duel::*;
use crate::support::{at, run};

fn lost(duel: Duel) -> f64 {
    let mut world = duel.world();
    swing(&mut world);
    100.0 - health(&world, FOE)
}

#[test]
fn a_window_uses_its_own_config_then_the_weapons_then_base_damage() {
    let (cut, hero) = ("damage: 25", r#"weapon: (damage: "Other", base_damage: 7)"#);
    assert_eq!(lost(Duel { cut, hero, ..DUEL }), 25.0);
    assert_eq!(lost(Duel { cut, hero, swing: "", ..DUEL }), 33.0);
    assert_eq!(lost(Duel { cut, hero: "weapon: (base_damage: 7)", swing: "", ..DUEL }), 7.0);
    assert_eq!(lost(Duel { cut, swing: "", ..DUEL }), 10.0);
}

#[test]
fn a_plain_config_deals_ten_once_to_everyone_in_the_arc() {
    let mut world = DUEL.world();
    let others = [-80.0, 80.0].map(|y| world.spawn("Foe", at(80.0, y, 0.0)).unwrap());
    assert_eq!(victims(&swing(&mut world)), [others[0], FOE, others[1]]);
    assert_eq!([others[0], FOE, others[1]].map(|id| health(&world, id)), [90.0; 3]);
}

#[test]
fn a_window_adds_its_tags_to_the_configs() {
    let duel = Duel { cut: r#"tags: ["DamageType.Slash"]"#, swing: r#"damage: "Cut", tags: ["Attack.Heavy"]"#, ..DUEL };
    let hit = &hits(&swing(&mut duel.world()))[0];
    assert_eq!(hit.tags, ["DamageType.Slash", "Attack.Heavy"]);
    assert!(hit.has_tag("DamageType") && !hit.has_tag("Damage"));
}

/// The blade points at the foe from 0.1 s to 0.3 s.
const THRUST: &str = r#"damage: "Cut", from: 0, to: 0"#;

#[test]
fn an_interval_lets_one_window_hit_again_after_that_time() {
    let mut world = Duel { cut: "multi_hit_interval: 0.08", swing: THRUST, ..DUEL }.world();
    press(&mut world, HERO);
    let ticks: Vec<_> = (1..=SWING).filter(|_| !hits(&run(&mut world, 1)).is_empty()).collect();
    assert_eq!(ticks, [10, 18, 26]);
}

#[test]
fn a_configs_interval_replaces_the_weapons() {
    let duel = Duel { hero: "weapon: (multi_hit_interval: 0.15)", swing: THRUST, ..DUEL };
    assert_eq!(lost(duel), 20.0);
    assert_eq!(lost(Duel { cut: "multi_hit_interval: 0.08", ..duel }), 30.0);
    assert_eq!(lost(Duel { cut: "multi_hit_interval: 0", ..duel }), 10.0);
}

#[test]
fn a_target_limit_takes_the_nearest_and_a_configs_replaces_the_weapons() {
    let (far, farther) = (Id(4), Id(3));
    for (cut, hit, passed) in [("", vec![FOE], vec![far, farther]), ("max_targets: 2", vec![FOE, far], vec![farther])] {
        let mut world = Duel { cut, hero: "weapon: (reach: 400, max_targets: 1)", swing: THRUST, ..DUEL }.world();
        for x in [300.0, 200.0] {
            world.spawn("Foe", at(x, 0.0, 0.0)).unwrap();
        }
        let events = swing(&mut world);
        assert_eq!(victims(&events), hit);
        assert_eq!(misses(&events), passed.into_iter().map(|id| (id, Missed::TooManyTargets)).collect::<Vec<_>>());
    }
}

#[test]
fn a_target_limit_does_not_stop_repeats_on_one_target() {
    assert_eq!(lost(Duel { cut: "multi_hit_interval: 0.08, max_targets: 1", swing: THRUST, ..DUEL }), 30.0);
}

#[test]
fn one_hit_drains_other_pools_and_skips_those_the_target_lacks() {
    let mut world = Duel {
        cut: r#"damage: 50, pools: [(pool: "Vital.Stance", amount: 10), (pool: "Vital.Poise", amount: 99)]"#,
        foe: r#"pools: [(pool: "Vital.Health"), (pool: "Vital.Stance")]"#,
        ..DUEL
    }
    .world();
    swing(&mut world);
    let pools = ["Vital.Health", "Vital.Stance", "Vital.Poise"].map(|name| pool(&world, FOE, name));
    assert_eq!(pools, [Some(50.0), Some(90.0), None]);
}

#[test]
fn point_damage_carries_the_configs_type_and_leaves_health_to_the_game() {
    let cut = r#"damage: 25, damage_type: "Fire""#;
    let plain = Event::PointDamage { who: FOE, by: Some(HERO), damage: 25.0, damage_type: Some("Fire".into()) };
    for (hero, foe) in [("weapon: (mode: point_damage)", ""), ("", "is_damageable: false")] {
        let mut world = Duel { cut, hero, foe, ..DUEL }.world();
        let events = swing(&mut world);
        assert_eq!(pick!(events, it @ (Event::PointDamage { .. } | Event::Damaged { .. }) => it), [&plain]);
        assert_eq!(health(&world, FOE), 100.0);
    }
}

#[test]
fn mode_none_gives_the_hit_event_and_nothing_else() {
    let mut world = Duel { hero: "weapon: (mode: none)", cut: "effects: [(effect: impulse(5))]", ..DUEL }.world();
    swing_for(&mut world, CONTACT - 1);
    let [Event::Hit(hit)] = &run(&mut world, 1)[..] else { panic!("one hit event was due") };
    assert_eq!((hit.target, hit.config.as_deref(), hit.contact), (Some(FOE), Some("Cut"), Contact::Damageable));
    assert_eq!(health(&world, FOE), 100.0);
}

#[test]
fn a_projectile_gets_what_a_swing_would() {
    let duel = Duel {
        cut: r#"damage: 40, tags: ["DamageType.Slash"], effects: [(effect: impulse(5)), (effect: hit_stop(())),
            (effect: cues((attacker: ["Cue.Swish"], target: ["Cue.Blood"]))), (effect: raise("Event.Hit"))]"#,
        foe: r#"material: "Skin", armor: [(scale: 0.5)]"#,
        ..DUEL
    };
    let from_the_hit = |events: Vec<Event>| -> Vec<_> {
        events.into_iter().skip_while(|it| !matches!(it, Event::Hit(_) | Event::Damaged { .. })).collect()
    };
    let swung = from_the_hit(swing_for(&mut duel.world(), CONTACT));
    assert_eq!(swung.len(), 7);

    let mut world = duel.world();
    assert_eq!(strike(&mut world).damage, 20.0);
    assert_eq!(from_the_hit(run(&mut world, 1)), swung);

    let mut world = duel.world();
    let hit = world.classify(Blow::new("Cut", HERO, FOE)).unwrap();
    assert_eq!(health(&world, FOE), 100.0);
    let dealt = world.deal(&hit).unwrap();
    world.run_effects(&hit, &dealt).unwrap();
    assert_eq!(from_the_hit(run(&mut world, 1)), swung[1..]);
}

#[test]
fn an_explosion_needs_no_attacker_and_can_fall_off() {
    let mut world = Duel { cut: "damage: 40, effects: [(effect: impulse(5))]", ..DUEL }.world();
    let mut hit = world.classify(Blow { from: Some([100.0, 300.0, 0.0]), ..Blow::new("Cut", None, FOE) }).unwrap();
    hit.damage *= 0.25;
    let dealt = world.deal(&hit).unwrap();
    world.run_effects(&hit, &dealt).unwrap();
    let events = run(&mut world, 1);
    assert_eq!(pick!(events, Event::Damaged { by, damage, .. } => (*by, *damage)), [(None, 10.0)]);
    assert_eq!(pick!(events, Event::Impulse { direction, .. } => *direction), [[0.0, -1.0, 0.0]]);
}

#[test]
fn a_mistaken_blow_is_an_error_and_changes_nothing() {
    let mut world = DUEL.world();
    let (blow, before) = (Blow::new("Cut", HERO, FOE), world.hash());
    assert_matches!(world.strike(Blow { config: "Cutt", ..blow }), Err(Error::UnknownName { .. }));
    assert_matches!(world.strike(Blow { material: Some("Oak"), ..blow }), Err(Error::UnknownName { .. }));
    assert_eq!(world.strike(Blow { target: Some(Id(9)), ..blow }), Err(Error::UnknownCharacter(Id(9))));
    assert!(world.strike(Blow { from: Some([f64::NAN; 3]), ..blow }).is_err());
    for damage in [-1.0, f64::NAN, f64::INFINITY] {
        let mut hit = world.classify(blow).unwrap();
        hit.damage = damage;
        assert_matches!(world.deal(&hit), Err(Error::OutOfRange { .. }));
        assert_matches!(world.run_effects(&hit, &Dealt::default()), Err(Error::OutOfRange { .. }));
    }
    let mut hit = world.classify(blow).unwrap();
    assert!(world.run_effects(&hit, &Dealt { damage: f64::NAN, ..Dealt::default() }).is_err());
    hit.direction = Some([f64::NAN; 3]);
    assert!(world.deal(&hit).is_err() && world.run_effects(&hit, &Dealt::default()).is_err());
    assert_eq!(world.hash(), before);
}
