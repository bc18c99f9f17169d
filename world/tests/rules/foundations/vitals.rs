//! Pools stay within their bounds, and say when they run out.

use std::assert_matches;

use fracas_world::Error;

use crate::input::rig::{NOTHING, Rig, rig};

fn change(rig: &mut Rig, pool: &str, amount: f64) -> f64 {
    rig.world.change_pool(rig.id, pool, amount).unwrap()
}

#[test]
fn a_character_has_only_the_pools_that_it_lists() {
    let mut rig = rig(r#"pools: [(pool: "Vital.Stance", max: 40), (pool: "Vital.Poise", max: 10, start: 99)]"#, "");
    let held = ["Vital.Stance", "Vital.Poise", "Vital.Health", "Vital"].map(|pool| rig.hero().pool(pool));
    assert_eq!(held, [Some(40.0), Some(10.0), None, None]);
    assert_matches!(rig.world.change_pool(rig.id, "Vital.Health", -1.0), Err(Error::Lacks { .. }));
    let foe = rig.foe(500.0, 0.0);
    assert_eq!(rig.world.character(foe).unwrap().health(), Some(100.0));
}

#[test]
fn draining_and_refilling_stop_at_the_bounds_and_say_how_much_changed() {
    let mut rig = rig("", "");
    assert_eq!([-30.0, 50.0, -250.0, -1.0].map(|it| change(&mut rig, "Vital.Health", it)), [-30.0, 30.0, -100.0, 0.0]);
    assert_matches!(rig.world.change_pool(rig.id, "Vital.Health", f64::NAN), Err(Error::OutOfRange { .. }));
    assert_eq!(rig.hero().health(), Some(0.0));
}

#[test]
fn a_pool_regains_its_rate_each_second_up_to_its_max() {
    let mut rig = rig(r#"pools: [(pool: "Stamina", start: 0, max: 40, regen: 25)]"#, "");
    rig.story("100");
    assert_eq!(rig.hero().pool("Stamina"), Some(25.0));
    rig.story("100");
    assert_eq!(rig.hero().pool("Stamina"), Some(40.0));
}

#[test]
fn running_out_raises_its_event_once_each_time() {
    let mut rig = rig(
        r#"ability_set: "Start", pools: [(pool: "Poise", on_empty: "Event.Broken")]"#,
        r#"abilities: {"Reel": (triggered_by: ["Event.Broken"])}, ability_sets: {"Start": (abilities: [(ability: "Reel")])}"#,
    );
    let broken = ["0 raised Event.Broken", "0 Reel started", "0 Reel ended"];
    for (amount, expected) in
        [(-99.0, &NOTHING[..]), (-1.0, &broken), (-1.0, &NOTHING), (5.0, &NOTHING), (-9.0, &broken)]
    {
        change(&mut rig, "Poise", amount);
        assert_eq!(rig.story("1"), expected);
    }
}

#[test]
fn costs_on_one_pool_add_up_and_a_missing_pool_pays_for_nothing() {
    let mut rig = rig(
        r#"ability_set: "Start", pools: [(pool: "Stamina", start: 30)]"#,
        r#"abilities: {
            "Twice": (cost: [(pool: "Stamina", amount: 20), (pool: "Stamina", amount: 20)]),
            "Spell": (cost: [(pool: "Mana", amount: 1)]),
        },
        ability_sets: {"Start": (abilities: [(ability: "Twice"), (ability: "Spell")])}"#,
    );
    assert_eq!(rig.activate("Spell").unwrap_err(), "Ability.Fail.Cost");
    assert_eq!(rig.activate("Twice"), Err("Ability.Fail.Cost".into()));
    change(&mut rig, "Stamina", 10.0);
    assert_eq!((rig.activate("Twice"), rig.hero().pool("Stamina")), (Ok(()), Some(0.0)));
}
