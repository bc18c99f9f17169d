//! Input that could never work is reported with its place and a code.

use fracas_world::Extensions;

use crate::support::{content, problems};

#[test]
fn a_mapping_needs_an_action_and_a_tag() {
    assert_eq!(
        problems(r#"(inputs: {"Pad": (keys: [(action: "A")], mappings: [(input: "Input.Fire"), (action: "A")])})"#),
        [
            "inputs.Pad.keys[0].key missing",
            "inputs.Pad.mappings[0].action missing",
            "inputs.Pad.mappings[1].input missing"
        ]
    );
}

#[test]
fn an_action_with_no_key_and_input_with_no_graph_are_warnings() {
    let ron = r#"(
        characters: {"Hero": (input: "Sword")},
        inputs: {"Pad": (keys: [(key: "A", action: "Cut")]), "Sword": (mappings: [(action: "Cut", input: "Input.Fire")])},
        triggers: {"Cut": tap(0.2), "Cutt": tap(0.2)},
        abilities: {"Hop": ()},
        ability_sets: {"Start": (abilities: [(ability: "Hop", input: "Input.Dodge", action: "Hop")])},
    )"#;
    assert_eq!(
        problems(ron),
        [
            "inputs.Sword.mappings[0].action unbound_action",
            "triggers.Cutt unbound_action",
            "ability_sets.Start.abilities[0].action unbound_action",
            "characters.Hero.graph input_without_graph",
        ]
    );
    assert!(content(ron).check(&Extensions::default()).iter().all(|problem| problem.is_warning));
}

#[test]
fn a_chord_needs_two_different_members() {
    for members in ["", r#""A""#, r#""A", "B", "A""#] {
        let ron = format!(r#"(inputs: {{"Pad": (chords: [(name: "It", members: [{members}], output: "C")])}})"#);
        assert_eq!(problems(&ron), ["inputs.Pad.chords[0].members bad_chord"]);
    }
}

#[test]
fn chords_with_the_same_members_need_different_priorities() {
    let ron = r#"(inputs: {"Pad": (chords: [
        (name: "One", members: ["A", "B"], output: "C"), (name: "Two", members: ["B", "A"], output: "D"),
        (name: "High", members: ["A", "B"], output: "E", priority: 1),
        (name: "Other", members: ["A", "F"], output: "G"), (name: "Longer", members: ["A", "B", "F"], output: "H"),
    ])})"#;
    assert_eq!(
        problems(ron),
        ["inputs.Pad.chords[0].priority tied_chords", "inputs.Pad.chords[1].priority tied_chords"]
    );
}

#[test]
fn an_ability_row_needs_an_input_tag_for_its_action_or_its_release() {
    let ron = r#"(
        inputs: {"Pad": (keys: [(key: "A", action: "Hop")])},
        abilities: {"Hop": (), "Block": (lasts: while_held)},
        ability_sets: {"Start": (abilities: [(ability: "Hop", action: "Hop"), (ability: "Block")])},
    )"#;
    assert_eq!(
        problems(ron),
        ["ability_sets.Start.abilities[0].input missing", "ability_sets.Start.abilities[1].input never_released"]
    );
}
