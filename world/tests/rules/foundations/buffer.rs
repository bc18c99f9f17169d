//! One press waits, for the action window or for the move's end, and its loss is always reported.

use fracas_world::Extensions;

use crate::input::rig::{Rig, rig_with};

const WINDOW: &str = "(start: 0.2, end: 0.4)";

/// Aim starts a half-second move. Fire follows it up, and only the root wants the attacks.
fn opened(windows: &str, tick_rate: u32) -> Rig {
    let tables = format!(
        r#"clips: {{"Open": (length: 0.5, windows: [{windows}])}},
        moves: {{"Open": (clip: "Open", cancels: ["Input.Dodge"], transitions: [
            (input: "Input.Fire", to: "Spin"), (input: "Input.Dash", to: "Roll", conditions: [target_within(1)]),
        ])}},
        graphs: {{"Own": (transitions: [(input: "Input.Aim", to: "Open")], sub_graphs: [(graph: "Plain")])}},
        abilities: {{"Flinch": ()}},
        ability_sets: {{"Start": (abilities: [(ability: "Flinch", input: "Input.Guard", interrupts_graph: true)])}}"#
    );
    rig_with(r#"graph: "Own", ability_set: "Start""#, &tables, Extensions::default(), tick_rate)
}

/// What follows the press that starts the move, on tick 0.
fn after(windows: &str, script: &str) -> Vec<String> {
    opened(windows, 100).inputs(&format!("!Aim {script} 99")).split_off(1)
}

#[test]
fn a_press_for_the_root_runs_when_the_move_finishes() {
    assert_eq!(after("", "5 !LightAttack"), ["5 LightAttack: buffered", "50 LightAttack: move Slash"]);
}

#[test]
fn a_press_for_the_root_is_lost_if_the_action_window_opens_first() {
    assert_eq!(after(WINDOW, "19 !LightAttack"), ["19 LightAttack: buffered", "19 lost LightAttack: WindowOpened"]);
    assert_eq!(after(WINDOW, "20 !LightAttack"), ["20 LightAttack: buffered", "50 LightAttack: move Slash"]);
}

#[test]
fn a_window_on_the_clips_start_is_open_before_any_press() {
    assert_eq!(after("(end: 0.4)", "!LightAttack"), ["0 LightAttack: buffered", "50 LightAttack: move Slash"]);
}

#[test]
fn a_follow_up_waits_for_the_window_runs_at_once_in_it_and_is_unclaimed_after_it() {
    assert_eq!(after(WINDOW, "5 !Fire"), ["5 Fire: buffered", "20 Fire: move Spin"]);
    assert_eq!(after(WINDOW, "20 !Fire"), ["20 Fire: move Spin"]);
    assert_eq!(after(WINDOW, "39 !Fire"), ["39 Fire: move Spin"]);
    assert_eq!(after(WINDOW, "40 !Fire"), ["40 Fire: Unclaimed"]);
}

#[test]
fn a_follow_up_between_two_windows_waits_for_the_second() {
    assert_eq!(after("(end: 0.1), (start: 0.3, end: 0.4)", "15 !Fire"), ["15 Fire: buffered", "30 Fire: move Spin"]);
}

#[test]
fn with_no_window_a_follow_up_runs_at_once_and_the_move_ends_uncut() {
    assert_eq!(opened("", 100).story("!Aim 5 !Fire 1")[1..], ["5 Open ended", "5 Spin started"]);
}

#[test]
fn a_follow_up_is_taken_even_if_one_tick_steps_right_over_its_window() {
    let lines = opened("(start: 0.21, end: 0.23)", 30).inputs("!Aim 1 !Fire 30");
    assert_eq!(lines[1..], ["1 Fire: buffered", "7 Fire: move Spin"]);
}

#[test]
fn a_waiting_follow_up_meets_its_conditions_when_the_window_opens() {
    assert_eq!(after(WINDOW, "5 !Dash"), ["5 Dash: buffered", "20 Dash: ConditionFailed { name: Roll, condition: 0 }"]);
}

#[test]
fn the_newest_press_wins_the_buffer_and_an_unclaimed_one_leaves_it_alone() {
    assert_eq!(
        after("", "1 !LightAttack 1 !HeavyAttack 1 !Other")[1..],
        ["2 HeavyAttack: buffered", "2 lost LightAttack: Replaced", "3 Other: Unclaimed", "50 HeavyAttack: move Smash"]
    );
}

#[test]
fn a_follow_up_replaces_a_press_that_waits_for_the_root() {
    assert_eq!(after("", "1 !LightAttack 1 !Fire")[1..], ["2 Fire: move Spin", "2 lost LightAttack: Replaced"]);
}

#[test]
fn cutting_the_move_clears_the_buffer() {
    assert_eq!(after("", "1 !LightAttack 1 !Dodge")[1..], ["2 Dodge: cancelled", "2 lost LightAttack: MoveCut"]);
    assert_eq!(after(WINDOW, "1 !Fire 1 !Guard")[1..], ["2 Guard: ability Flinch", "2 lost Fire: MoveCut"]);
}

#[test]
fn a_cut_just_as_the_window_opens_clears_the_buffer_too() {
    let mut rig = opened(WINDOW, 100);
    rig.inputs("!Aim 1 !Fire 19");
    rig.activate("Flinch").unwrap();
    assert_eq!(rig.inputs("99"), ["0 lost Fire: MoveCut"]);
}

#[test]
fn a_buffered_press_does_not_pass_a_block_that_came_meanwhile() {
    let mut rig = opened("", 100);
    rig.inputs("!Aim !LightAttack 1");
    rig.tag("State.ActionsBlocked");
    assert_eq!(rig.inputs("99"), ["49 LightAttack: GraphBlocked { tag: State.ActionsBlocked }"]);
}
