//! Each condition lets its transition through exactly when it holds.

use super::GRAB;
use crate::input::rig::{Rig, rig};
use crate::support::at;

fn asking(conditions: &str) -> Rig {
    rig(
        r#"graph: "Own", targeting: (), pools: [(pool: "Stamina", start: 30)]"#,
        &format!(
            r#"{GRAB}, graphs: {{"Own": (transitions: [(input: "Input.Fire", to: "Slash", conditions: [{conditions}])])}}"#
        ),
    )
}

/// With enemies standing this far ahead, each of whom has `State.Angry`.
fn holds(condition: &str, enemies: &[f64]) -> bool {
    let mut rig = asking(condition);
    for &x in enemies {
        let foe = rig.foe(x, 0.0);
        rig.world.add_tag(foe, "State.Angry").unwrap();
    }
    match &*rig.inputs("!Fire 1").concat() {
        "0 Fire: move Slash" => true,
        "0 Fire: ConditionFailed { name: Slash, condition: 0 }" => false,
        other => panic!("{other}"),
    }
}

#[test]
fn pool_thresholds_include_their_bound_and_a_missing_pool_meets_neither() {
    let test = |kind, pool, amount| holds(&format!(r#"pool_at_{kind}((pool: "{pool}", amount: {amount}))"#), &[]);
    assert_eq!([29, 30, 31].map(|amount| test("least", "Stamina", amount)), [true, true, false]);
    assert_eq!([29, 30, 31].map(|amount| test("most", "Stamina", amount)), [false, true, true]);
    assert_eq!([test("least", "Mana", 0), test("most", "Mana", 0)], [false, false]);
}

#[test]
fn paired_available_needs_someone_who_fits_and_starts_nothing() {
    let condition = r#"paired_available("Grab")"#;
    assert_eq!([&[][..], &[100.0], &[390.0]].map(|enemies| holds(condition, enemies)), [false, true, false]);
    let mut rig = asking(condition);
    rig.foe(100.0, 0.0);
    rig.story("!Fire 1");
    assert_eq!((rig.current_move(), rig.hero().play()), (Some("Slash"), None));
}

#[test]
fn a_picker_needs_its_least_number_of_enemies_in_its_arc() {
    let condition = "picker(proximity_scan((radius: 300, min_targets: 2, max_targets: 0)))";
    let results = [[100.0, 200.0], [100.0, 400.0], [100.0, -200.0]].map(|enemies| holds(condition, &enemies));
    assert_eq!(results, [true, false, false]);
    assert_eq!([&[][..], &[500.0]].map(|enemies| holds("picker(current_target)", enemies)), [false, true]);
}

#[test]
fn a_picker_does_not_count_allies() {
    let mut rig = asking("picker(proximity_scan(()))");
    rig.world.spawn("Foe", at(100.0, 0.0, 0.0).team(1)).unwrap();
    assert_eq!(rig.inputs("!Fire 1"), ["0 Fire: ConditionFailed { name: Slash, condition: 0 }"]);
}

#[test]
fn the_target_must_have_all_of_some_tags_or_none_of_others() {
    let test = |condition| holds(condition, &[200.0]);
    assert_eq!([r#"target_has(["State"])"#, r#"target_has(["State.Angry", "State.Calm"])"#].map(test), [true, false]);
    assert_eq!(
        [r#"target_lacks(["State.Calm"])"#, r#"target_lacks(["State.Calm", "State"])"#].map(test),
        [true, false]
    );
}

#[test]
fn target_distances_include_their_bound() {
    assert_eq!([199.0, 200.0, 201.0].map(|x| holds("target_within(200)", &[x])), [true, true, false]);
    assert_eq!([199.0, 200.0, 201.0].map(|x| holds("target_beyond(200)", &[x])), [false, true, true]);
}

#[test]
fn with_no_target_every_target_condition_fails() {
    let conditions = ["target_has([])", "target_lacks([])", "target_within(900)", "target_beyond(0)"];
    assert_eq!(conditions.map(|condition| holds(condition, &[])), [false; 4]);
}

#[test]
fn a_condition_asks_about_the_lock_before_a_nearer_enemy() {
    let mut rig = asking("target_beyond(300)");
    let [_, far] = [100.0, 500.0].map(|x| rig.foe(x, 0.0));
    rig.world.set_lock(rig.id, Some(far)).unwrap();
    assert_eq!(rig.inputs("!Fire 1"), ["0 Fire: move Slash"]);
}

#[test]
fn all_conditions_must_hold_and_the_first_to_fail_is_named() {
    let mut rig = asking(r#"pool_at_least((pool: "Stamina", amount: 1)), target_within(1), target_beyond(1)"#);
    assert_eq!(rig.inputs("!Fire 1"), ["0 Fire: ConditionFailed { name: Slash, condition: 1 }"]);
}
