//! Guards and armor see a hit's tags and direction before health does, and say what they did.

use fracas_world::{Dealt, Event, Missed, Moment, World};

use super::duel::*;
use crate::support::{at, run};

const BLOCKED: &str = "Result.Blocked";
const PARRIED: &str = "Result.Parried";
const ARMORED: &str = "Result.Armored";

fn dealt(damage: f64, results: &[&str]) -> Dealt {
    Dealt { damage, is_fatal: false, results: results.iter().map(|&name| name.into()).collect() }
}

fn holding(duel: Duel, tags: &[&str]) -> World {
    let mut world = duel.world();
    tags.iter().for_each(|tag| world.add_tag(FOE, tag).unwrap());
    world
}

#[test]
fn armor_matches_damage_tags_by_hierarchy() {
    let loss = |armor: &str, tag: &str| {
        let (foe, cut) = (format!("armor: [(damage_tags: [{armor:?}], scale: 0.5)]"), format!("tags: [{tag:?}]"));
        strike(&mut Duel { foe: &foe, cut: &cut, ..DUEL }.world())
    };
    assert_eq!(loss("DamageType", "DamageType.Slash"), dealt(5.0, &[ARMORED]));
    assert_eq!(loss("DamageType", "DamageType.Blunt"), dealt(5.0, &[ARMORED]));
    assert_eq!(loss("DamageType.Slash", "DamageType.Blunt"), dealt(10.0, &[]));
    assert_eq!(loss("DamageType.Slash", "DamageType"), dealt(10.0, &[]));
    assert_eq!(loss("DamageType", "DamageTypes"), dealt(10.0, &[]));
    assert!(["DamageType.Slash", "DamageType.Blunt"].iter().all(|tag| DUEL.world().tags().exists(tag)));
}

#[test]
fn armor_can_need_a_tag_and_never_heals() {
    let duel = Duel { foe: r#"armor: [(required_tags: ["State.Stone"], flat: 50)]"#, ..DUEL };
    let mut world = duel.world();
    assert_eq!(strike(&mut world), dealt(10.0, &[]));
    world.add_tag(FOE, "State.Stone").unwrap();
    assert_eq!((strike(&mut world), health(&world, FOE)), (dealt(0.0, &[ARMORED]), 90.0));
}

#[test]
fn a_block_comes_first_and_then_each_armor_in_turn() {
    let foe = "guard: (block_scale: 0.5), armor: [(scale: 0.5, flat: 4), (scale: 0.25)]";
    let mut world = holding(Duel { foe, cut: "damage: 80", ..DUEL }, &["State.Guarding"]);
    assert_eq!(strike(&mut world), dealt(4.0, &[BLOCKED, ARMORED]));
}

#[test]
fn a_fully_blocked_hit_is_still_reported() {
    let report =
        Event::Damaged { who: FOE, by: Some(HERO), damage: 0.0, is_fatal: false, results: vec![BLOCKED.into()] };
    assert!(swing(&mut holding(DUEL, &["State.Guarding"])).contains(&report));
}

#[test]
fn a_guard_covers_only_its_arc() {
    for state in ["State.Guarding", "State.Parrying"] {
        for (foe, yaw, loss) in [
            ("", 90.0, 0.0),
            ("", 89.0, 10.0),
            ("", 0.0, 10.0),
            ("guard: (half_angle: 30)", 210.0, 0.0),
            ("guard: (half_angle: 30)", 211.0, 10.0),
        ] {
            let mut world = holding(Duel { foe, ..DUEL }, &[state]);
            world.set_pose(FOE, at(100.0, 0.0, yaw).pose).unwrap();
            assert_eq!(strike(&mut world).damage, loss, "{state} {foe} {yaw}");
        }
    }
}

#[test]
fn an_attacks_tags_say_which_of_block_and_parry_can_stop_it() {
    let (block, parry, through) = (dealt(0.0, &[BLOCKED]), dealt(0.0, &[PARRIED]), dealt(10.0, &[]));
    for (tags, wanted) in [
        ("", [&block, &parry, &parry]),
        (r#""Attack.Counterable""#, [&block, &parry, &parry]),
        (r#""Attack.Unparryable""#, [&block, &through, &block]),
        (r#""Attack.Unblockable""#, [&through, &parry, &parry]),
        (r#""Attack.Unblockable", "Attack.Unparryable""#, [&through; 3]),
    ] {
        let cut = format!("tags: [{tags}]");
        let states: [&[_]; 3] = [&["State.Guarding"], &["State.Parrying"], &["State.Guarding", "State.Parrying"]];
        let found = states.map(|states| strike(&mut holding(Duel { cut: &cut, ..DUEL }, states)));
        assert_eq!(found.each_ref(), wanted, "{tags}");
    }
}

#[test]
fn a_guard_has_its_own_list_and_sees_a_windows_tags() {
    let duel = Duel { foe: r#"guard: (unblockable: ["Attack.Low"])"#, swing: r#"tags: ["Attack.Low.Sweep"]"#, ..DUEL };
    let mut world = holding(duel, &["State.Guarding"]);
    swing(&mut world);
    assert_eq!(health(&world, FOE), 90.0);
}

#[test]
fn blocks_and_armor_leave_pool_damage_whole_and_a_parry_cancels_it() {
    let duel = Duel {
        cut: r#"pools: [(pool: "Vital.Stance", amount: 10)]"#,
        foe: r#"pools: [(pool: "Vital.Health"), (pool: "Vital.Stance")], armor: [(scale: 0.5)]"#,
        ..DUEL
    };
    for (states, stance) in [(&[][..], 90.0), (&["State.Guarding"], 90.0), (&["State.Parrying"], 100.0)] {
        let mut world = holding(duel, states);
        strike(&mut world);
        assert_eq!(pool(&world, FOE, "Vital.Stance"), Some(stance), "{states:?}");
    }
}

#[test]
fn a_parry_spends_the_window_and_a_block_does_not() {
    for (state, behind, passed) in [("State.Parrying", 100.0, 1), ("State.Guarding", 90.0, 0)] {
        let duel = Duel { swing: "from: 0, to: 0, reach: 300", ..DUEL };
        let mut world = holding(duel, &[state]);
        let other = world.spawn("Foe", at(200.0, 0.0, 0.0)).unwrap();
        assert_eq!(misses(&swing(&mut world)), vec![(other, Missed::Spent); passed]);
        assert_eq!(health(&world, other), behind);
    }
}

#[test]
fn one_input_covers_parry_block_and_guard_counter() {
    let duel = Duel {
        foe: r#"ability_set: "Guard""#,
        cut: r#"effects: [(effect: raise("Event.Parried"), required_results: ["Result.Parried"])]"#,
        clips: r#""Riposte": (length: 0.2, windows: [(start: 0.05, end: 0.1, kind: trace((damage: "Other")))])"#,
        rest: r#"effects: {"Parry": (duration: 0.15, tags: ["State.Parrying"])},
            abilities: {"Guard": (lasts: while_held, held_tags: ["State.Guarding"], effects: ["Parry"]),
                "Counter": (triggered_by: ["Event.Parried"], clip: "Riposte")},
            ability_sets: {"Guard": (abilities: [(ability: "Guard", input: "Input.Guard"), (ability: "Counter")])}"#,
        ..DUEL
    };
    for (wait, result, hero_health) in [(0, BLOCKED, 100.0), (10, PARRIED, 67.0)] {
        let mut world = duel.world();
        swing_for(&mut world, wait);
        world.inject(FOE, "Input.Guard", Moment::Pressed).unwrap();
        let events = run(&mut world, SWING);
        assert_eq!(pick!(events, Event::Damaged { who: FOE, results, .. } => results.clone()), [[result]]);
        assert_eq!([HERO, FOE].map(|id| health(&world, id)), [hero_health, 100.0]);
    }
}
