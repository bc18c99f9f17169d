//! The highest transition that passes is taken, and a move always comes back to the root.

use super::GRAB;
use crate::input::rig::{Rig, rig};

fn with(graph: &str, tables: &str) -> Rig {
    rig(r#"graph: "Own", pools: [(pool: "Stamina", start: 30)]"#, &format!(r#"graphs: {{"Own": ({graph})}}, {tables}"#))
}

/// Where a press at the root goes.
fn outcome(rig: &mut Rig, input: &str) -> String {
    rig.inputs(&format!("!{input} 60")).remove(0).split_once(": ").unwrap().1.to_owned()
}

fn grabbing(fields: &str) -> Rig {
    with(
        r#"transitions: [(input: "Input.Execute", to: "Grab", priority: 1), (input: "Input.Execute", to: "Slash")]"#,
        &format!(
            r#"{GRAB}, moves: {{
                "Grab": (paired: "Grab", cost: [(pool: "Stamina", amount: 5)], {fields}),
                "Whiff": (clip: "Half", cost: [(pool: "Stamina", amount: 20)]),
            }}"#
        ),
    )
}

#[test]
fn a_move_plays_its_clip_and_returns_to_the_root() {
    let mut rig = rig(r#"graph: "Plain""#, "");
    assert_eq!(rig.story("!LightAttack 49"), ["0 Slash started"]);
    assert_eq!((rig.current_move(), &**rig.hero().playing().unwrap().clip), (Some("Slash"), "Half"));
    assert_eq!(rig.story("1"), ["0 Slash ended"]);
    assert_eq!((rig.current_move(), rig.hero().playing()), (None, None));
}

#[test]
fn the_highest_transition_that_passes_is_taken_and_of_equals_the_first() {
    let mut rig = with(
        r#"transitions: [
            (input: "Input.Fire", to: "Slash"), (input: "Input.Fire", to: "Roll"),
            (input: "Input.Fire", to: "Smash", priority: 1, required_tags: ["A", "State"], blocked_tags: ["B", "C"]),
            (input: "Input.Fire", to: "Spin", priority: 2, conditions: [pool_at_least((pool: "Stamina", amount: 31))]),
        ]"#,
        "",
    );
    for (tag, expected) in [("A", "move Slash"), ("State.Calm", "move Smash"), ("C", "move Slash")] {
        rig.tag(tag);
        assert_eq!(outcome(&mut rig, "Fire"), expected);
    }
    rig.world.change_pool(rig.id, "Stamina", 1.0).unwrap();
    assert_eq!(outcome(&mut rig, "Fire"), "move Spin");
}

#[test]
fn a_move_pays_its_cost_and_one_that_cannot_loses_the_press() {
    let mut rig = with(
        r#"transitions: [(input: "Input.Fire", to: "Dear")]"#,
        r#"moves: {"Dear": (clip: "Half", cost: [(pool: "Stamina", amount: 20)])}"#,
    );
    assert_eq!(outcome(&mut rig, "Fire"), "move Dear");
    assert_eq!(outcome(&mut rig, "Fire"), "Unaffordable { name: Dear, pool: Stamina }");
    assert_eq!(rig.hero().pool("Stamina"), Some(10.0));
}

#[test]
fn a_sub_graph_joins_in_while_its_tag_is_held_and_its_own_block_tags_shut_only_it() {
    let mut rig = rig(
        r#"graph: "Own""#,
        r#"graphs: {
            "Own": (transitions: [(input: "Input.Fire", to: "Slash")], sub_graphs: [(graph: "Armed", required_tags: ["Armed"])]),
            "Armed": (transitions: [(input: "Input.Fire", to: "Roll", priority: 1)], block_tags: ["Wet"], sub_graphs: [(graph: "Plain")]),
        }"#,
    );
    let both = |rig: &mut Rig| [outcome(rig, "Fire"), outcome(rig, "Special")];
    assert_eq!(both(&mut rig), ["move Slash", "Unclaimed"]);
    rig.tag("Armed");
    assert_eq!(both(&mut rig), ["move Roll", "move Spin"]);
    rig.tag("Wet");
    assert_eq!(both(&mut rig), ["move Slash", "Unclaimed"]);
}

#[test]
fn a_blocked_graph_claims_buffers_and_cancels_nothing_and_its_move_runs_on() {
    let mut rig = with(
        r#"transitions: [(input: "Input.Fire", to: "It")]"#,
        r#"moves: {"It": (clip: "Half", cancels: ["Input.Dodge"], transitions: [(input: "Input.Aim", to: "Spin")])}"#,
    );
    rig.story("!Fire 1");
    rig.tag("State.ActionsBlocked");
    let blocked =
        ["Fire", "Aim", "Dodge"].map(|input| format!("0 {input}: GraphBlocked {{ tag: State.ActionsBlocked }}"));
    assert_eq!(rig.inputs("!Fire !Aim !Dodge 1"), blocked);
    rig.untag("State.ActionsBlocked");
    assert_eq!(rig.story("99"), ["47 It ended"]);
}

#[test]
fn a_graphs_own_block_tags_match_by_hierarchy() {
    let mut rig = with(r#"transitions: [(input: "Input.Fire", to: "Slash")], block_tags: ["State"]"#, "");
    rig.tag("State.Calm");
    assert_eq!(outcome(&mut rig, "Fire"), "GraphBlocked { tag: State }");
}

#[test]
fn a_searching_move_is_over_as_its_paired_action_begins() {
    let mut rig = grabbing("");
    rig.foe(100.0, 0.0);
    assert_eq!(rig.story("!Execute 1"), ["0 Grab started", "0 Grab ended"]);
    assert_eq!((rig.current_move(), rig.hero().play().is_some(), rig.hero().pool("Stamina")), (None, true, Some(25.0)));
}

#[test]
fn a_search_that_finds_nobody_passes_the_press_on_and_pays_nothing() {
    let mut rig = grabbing("");
    assert_eq!(rig.inputs("!Execute 1"), ["0 Execute: searching Grab", "0 Execute: move Slash"]);
    assert_eq!(rig.hero().pool("Stamina"), Some(30.0));
}

#[test]
fn a_failed_search_takes_its_failure_route_if_that_can_be_paid_for() {
    let mut rig = grabbing(r#"on_failure: "Whiff""#);
    assert_eq!(rig.story("!Execute 60"), ["0 Whiff started", "49 Whiff ended"]);
    assert_eq!(rig.story("!Execute 1"), ["0 Slash started"]);
    assert_eq!(rig.hero().pool("Stamina"), Some(10.0));
}
