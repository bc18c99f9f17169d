//! A key gives each of its actions one press and one release, when its trigger says.

use super::rig::{NOTHING, Rig, rig};

/// One key that taps for a light attack and holds for a heavy one, with the same threshold for both.
fn tap_or_hold() -> Rig {
    rig(
        r#"input: "Own", graph: "Plain""#,
        r#"triggers: {"Light": tap(0.2)},
        inputs: {"Own": (
            keys: [(key: "X", action: "Light"), (key: "X", action: "Heavy", trigger: hold(0.2))],
            mappings: [(action: "Light", input: "Input.LightAttack"), (action: "Heavy", input: "Input.HeavyAttack")],
        )}"#,
    )
}

fn two_keys_for_guard() -> Rig {
    rig(
        r#"input: "Own""#,
        r#"inputs: {"Own": (
            keys: [(key: "A", action: "Guard"), (key: "B", action: "Guard")],
            mappings: [(action: "Guard", input: "Input.Guard")],
        )}"#,
    )
}

#[test]
fn a_key_presses_once_and_releases_when_let_go() {
    let mut rig = rig(r#"input: "Pad", graph: "Plain""#, "");
    assert_eq!(rig.inputs("+L 70 -L 5"), ["0 LightAttack: move Slash", "70 LightAttack up: Unclaimed"]);
}

#[test]
fn a_press_and_its_release_within_one_tick_both_arrive_in_order() {
    let mut rig = rig(r#"input: "Pad""#, "");
    let twice = ["0 Guard: Unclaimed", "0 Guard up: Unclaimed", "0 Guard: Unclaimed", "0 Guard up: Unclaimed"];
    assert_eq!(rig.inputs("+G -G +G -G 1"), twice);
}

#[test]
fn repeats_of_a_key_that_is_down_and_stray_releases_are_ignored() {
    let mut rig = rig(r#"input: "Pad""#, "");
    assert_eq!(rig.inputs("-G +G +G 1 +G 1 -G -G 1"), ["0 Guard: Unclaimed", "2 Guard up: Unclaimed"]);
}

#[test]
fn the_keys_that_are_down_count_the_calls_since_the_last_tick() {
    let mut rig = rig(r#"input: "Pad""#, "");
    rig.inputs("+L +H 1 -L +G +G");
    assert_eq!(rig.world.keys_down(rig.id), ["H", "G"]);
}

#[test]
fn a_repeat_is_no_press_even_if_the_key_was_bound_after_it_went_down() {
    let mut rig = rig("", "");
    assert_eq!(rig.inputs("+G 1 +G 1"), ["0 lost G: Unbound"]);
    rig.add_input("Pad");
    assert_eq!(rig.inputs("+G 1 -G 1"), NOTHING);
    assert_eq!(rig.inputs("+G 1"), ["0 Guard: Unclaimed"]);
}

#[test]
fn an_action_on_two_keys_is_held_until_the_last_comes_up() {
    for script in ["+A 1 +B 1 -A 1 +B 1 -B 1", "+A 1 +B 1 -B 2 -A 1"] {
        assert_eq!(two_keys_for_guard().inputs(script), ["0 Guard: Unclaimed", "4 Guard up: Unclaimed"], "{script}");
    }
}

#[test]
fn a_short_press_is_the_tap_and_abandons_the_hold() {
    assert_eq!(
        tap_or_hold().inputs("+X 19 -X 30"),
        ["19 LightAttack: move Slash", "19 LightAttack up: Unclaimed", "19 HeavyAttack early: Unclaimed"]
    );
}

#[test]
fn a_tap_is_timed_from_its_own_press() {
    assert_eq!(tap_or_hold().inputs("100 +X 19 -X 1")[0], "119 LightAttack: move Slash");
}

#[test]
fn a_long_press_is_the_hold_and_no_tap() {
    assert_eq!(tap_or_hold().inputs("+X 90 -X 1"), ["20 HeavyAttack: move Smash", "90 HeavyAttack up: Unclaimed"]);
}

#[test]
fn a_release_on_a_shared_threshold_is_the_hold_alone() {
    assert_eq!(tap_or_hold().inputs("+X 20 -X 1"), ["20 HeavyAttack: move Smash", "20 HeavyAttack up: Unclaimed"]);
}

#[test]
fn a_keys_trigger_replaces_its_actions() {
    let mut rig = rig(
        r#"input: "Own""#,
        r#"triggers: {"Guard": hold(0.3)},
        inputs: {"Own": (
            keys: [(key: "A", action: "Guard"), (key: "B", action: "Guard", trigger: press)],
            mappings: [(action: "Guard", input: "Input.Guard")],
        )}"#,
    );
    assert_eq!(rig.inputs("+A 40 -A 1")[0], "30 Guard: Unclaimed");
    assert_eq!(rig.inputs("+B 40"), ["0 Guard: Unclaimed"]);
}

#[test]
fn a_transition_listens_for_one_moment() {
    let tables = r#"triggers: {"Heavy": hold(0.1)},
        graphs: {"Own": (transitions: [
            (input: "Input.HeavyAttack", moment: released, to: "Smash"),
            (input: "Input.HeavyAttack", moment: released_early, to: "Slash"),
        ])}"#;
    let play = |script| rig(r#"input: "Pad", graph: "Own""#, tables).inputs(script);
    assert_eq!(play("+H 15 -H 1"), ["10 HeavyAttack: Unclaimed", "15 HeavyAttack up: move Smash"]);
    assert_eq!(play("+H 5 -H 1"), ["5 HeavyAttack early: move Slash"]);
}

#[test]
fn a_key_that_is_down_as_its_input_goes_still_releases() {
    let mut rig = rig("", "");
    rig.add_input("Pad");
    rig.inputs("+G 1");
    rig.remove_input("Pad");
    assert_eq!(rig.inputs("-G 1"), ["0 Guard up: Unclaimed"]);
}

#[test]
fn despawning_with_keys_down_and_queued_leaves_nothing_behind() {
    let mut rig = tap_or_hold();
    rig.inputs("+X 5 -X +X");
    rig.world.despawn(rig.id).unwrap();
    assert_eq!(rig.inputs("30"), NOTHING);
    assert_eq!(rig.world.key_down(rig.id, "X"), Err(fracas_world::Error::UnknownCharacter(rig.id)));
}
