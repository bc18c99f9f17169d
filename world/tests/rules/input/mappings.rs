//! Keys reach input tags through whichever inputs are live, each of them counted.

use super::rig::{Rig, rig};

fn armed() -> Rig {
    rig(
        r#"input: "Pad""#,
        r#"inputs: {
            "Sword": (keys: [(key: "L", action: "Cut")], mappings: [(action: "Cut", input: "Input.Special")]),
            "Twin": (keys: [(key: "L", action: "Cut")], mappings: [(action: "Cut", input: "Input.Special")]),
            "Bow": (keys: [(key: "L", action: "Shoot")], mappings: [(action: "Shoot", input: "Input.Fire")]),
            "Style": (priority: 10, keys: [(key: "L", action: "Step")], mappings: [(action: "Step", input: "Input.Dash")]),
            "Keyless": (mappings: [(action: "Wave", input: "Input.Other")]),
            "Tagless": (keys: [(key: "W", action: "Wave")]),
        }"#,
    )
}

/// The input tags that a key presses.
fn presses(rig: &mut Rig, key: &str) -> Vec<String> {
    let lines = rig.inputs(&format!("+{key} 1"));
    rig.inputs(&format!("-{key} 1"));
    lines.iter().map(|line| line.trim_start_matches("0 ").trim_end_matches(": Unclaimed").to_owned()).collect()
}

#[test]
fn an_action_needs_both_a_key_and_a_mapping() {
    let mut rig = armed();
    rig.add_input("Keyless");
    assert_eq!(presses(&mut rig, "W"), ["lost W: Unbound"]);
    rig.add_input("Tagless");
    assert_eq!(presses(&mut rig, "W"), ["Other"]);
    rig.remove_input("Keyless");
    assert_eq!(presses(&mut rig, "W"), ["lost Wave: Unmapped"]);
}

#[test]
fn an_added_input_lasts_until_removed_and_the_characters_own_always_applies() {
    let mut rig = armed();
    rig.add_input("Sword");
    assert_eq!([presses(&mut rig, "L"), presses(&mut rig, "G")], [["Special"], ["Guard"]]);
    rig.remove_input("Sword");
    rig.remove_input("Pad");
    assert_eq!([presses(&mut rig, "L"), presses(&mut rig, "G")], [["LightAttack"], ["Guard"]]);
}

#[test]
fn the_higher_priority_gets_a_key_whenever_it_was_added() {
    let mut rig = armed();
    rig.add_input("Style");
    rig.add_input("Sword");
    assert_eq!(presses(&mut rig, "L"), ["Dash"]);
    assert_eq!(fracas_world::InputDef::default().priority, 0);
}

#[test]
fn at_equal_priority_the_latest_input_gets_a_key() {
    let mut rig = armed();
    rig.add_input("Sword");
    rig.add_input("Bow");
    assert_eq!(presses(&mut rig, "L"), ["Fire"]);
    rig.remove_input("Bow");
    assert_eq!(presses(&mut rig, "L"), ["Special"]);
}

#[test]
fn two_copies_of_a_mapping_press_once_and_one_outlives_the_other() {
    for second in ["Sword", "Twin"] {
        let mut rig = armed();
        rig.add_input("Sword");
        rig.add_input(second);
        assert_eq!(presses(&mut rig, "L"), ["Special"]);
        assert_eq!(rig.hero().actions_for("Input.Special"), ["Cut"]);
        rig.remove_input("Sword");
        assert_eq!(presses(&mut rig, "L"), ["Special"]);
        rig.remove_input(second);
        assert_eq!(presses(&mut rig, "L"), ["LightAttack"]);
    }
}

#[test]
fn mappings_that_differ_in_their_gates_are_two_and_either_lets_one_press_through() {
    let mut rig = rig(
        r#"input: "Own""#,
        r#"inputs: {"Own": (keys: [(key: "A", action: "Act")], mappings: [
            (action: "Act", input: "Input.Fire", required_tags: ["State.Calm"]),
            (action: "Act", input: "Input.Fire", required_tags: ["State.Angry"]),
        ])}"#,
    );
    assert_eq!(rig.hero().mappings().len(), 2);
    rig.tag("State.Angry");
    assert_eq!(presses(&mut rig, "A"), ["Fire"]);
    rig.tag("State.Calm");
    assert_eq!(presses(&mut rig, "A"), ["Fire"]);
}

#[test]
fn live_mappings_run_from_the_latest_added_to_the_characters_own() {
    let mut rig = rig(
        r#"input: "Own", ability_set: "Start""#,
        r#"abilities: {"Hop": ()},
        ability_sets: {"Start": (abilities: [(ability: "Hop", input: "Input.Dodge", action: "OfSet")])},
        inputs: {
            "Own": (mappings: [(action: "Own", input: "Input.Dodge"), (action: "Else", input: "Input.Dash")]),
            "First": (mappings: [(action: "First", input: "Input.Dodge")]),
            "Second": (mappings: [(action: "Second", input: "Input.Dodge")]),
        }"#,
    );
    rig.add_input("First");
    rig.add_input("Second");
    let actions: Vec<_> = rig.hero().mappings().iter().map(|mapping| mapping.action).collect();
    assert_eq!(actions, ["Second", "First", "OfSet", "Own", "Else"]);
    assert_eq!(rig.hero().actions_for("Input.Dodge"), ["Second", "First", "OfSet", "Own"]);
    assert!(rig.hero().actions_for("Input").is_empty());
}

#[test]
fn an_input_tag_matches_neither_its_parent_nor_its_child() {
    let mut rig = rig(
        r#"input: "Own", graph: "Own", ability_set: "Start""#,
        r#"graphs: {"Own": (transitions: [(input: "Input.Fire", to: "Slash"), (input: "Input.Aim.Far", to: "Slash")])},
        abilities: {"Hop": ()},
        ability_sets: {"Start": (abilities: [(ability: "Hop", input: "Input.Fire"), (ability: "Hop", input: "Input.Aim.Far")])},
        inputs: {"Own": (
            keys: [(key: "A", action: "A"), (key: "B", action: "B")],
            mappings: [(action: "A", input: "Input.Fire.Alt"), (action: "B", input: "Input.Aim")],
            chords: [(name: "Both", members: ["Input.Fire", "Input.Aim.Far"], output: "Input.Special")],
        )}"#,
    );
    assert_eq!(rig.inputs("+A +B 20"), ["0 Fire.Alt: Unclaimed", "0 Aim: Unclaimed"]);
}

#[test]
fn every_world_has_the_sixteen_built_in_input_tags() {
    let names = "Aim Dash Dodge Drop Execute Fire Guard HeavyAttack Interact LightAttack LockOn Quaternary Secondary \
                 Special Sprint Tertiary";
    let expected: Vec<_> = names.split(' ').map(|name| format!("Input.{name}")).collect();
    assert_eq!(crate::support::world("()").tags().descendants("Input"), expected);
}

#[test]
fn a_games_own_input_tag_works_as_a_built_in_one_does() {
    let mut rig = rig(
        r#"input: "Own", graph: "Own""#,
        r#"graphs: {"Own": (transitions: [(input: "MyGame.Kick", to: "Spin")])},
        inputs: {"Own": (keys: [(key: "K", action: "Kick")], mappings: [(action: "Kick", input: "MyGame.Kick")])}"#,
    );
    assert_eq!(rig.inputs("+K 1"), ["0 MyGame.Kick: move Spin"]);
}
