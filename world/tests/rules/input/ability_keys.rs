//! An ability on an input tag gets the presses and releases that its row asks for, and no others.

use fracas_world::Moment;

use super::rig::{NOTHING, Rig, rig};

fn with(abilities: &str, rows: &str) -> Rig {
    rig(
        r#"input: "Pad", graph: "Plain", ability_set: "Start", pools: [(pool: "Vital.Stamina", start: 30)]"#,
        &format!(r#"abilities: {{{abilities}}}, ability_sets: {{"Start": (abilities: [{rows}])}}"#),
    )
}

/// One ability, `It`, on the guard key.
fn guard(ability: &str, row: &str) -> Rig {
    with(&format!(r#""It": ({ability})"#), &format!(r#"(ability: "It", input: "Input.Guard", {row})"#))
}

#[test]
fn of_abilities_on_one_tag_the_first_that_can_start_wins() {
    let mut rig = with(
        r#""First": (cooldown: 1), "Second": (cooldown: 1)"#,
        r#"(ability: "First", input: "Input.Guard"), (ability: "Second", input: "Input.Guard")"#,
    );
    let last = "2 Guard: AbilityFailed { name: First, reason: Ability.Fail.Cooldown }";
    assert_eq!(rig.inputs("!Guard 1 !Guard 1 !Guard 1"), ["0 Guard: ability First", "1 Guard: ability Second", last]);
}

#[test]
fn an_ability_with_no_input_is_granted_unbound() {
    let mut rig = with(r#""It": ()"#, r#"(ability: "It")"#);
    assert_eq!(rig.story("+G 1"), NOTHING);
    assert_eq!(rig.activate("It"), Ok(()));
}

#[test]
fn only_the_starting_set_or_an_added_input_binds_an_abilitys_key() {
    let mut rig = rig(
        r#"input: "Own", ability_set: "Start""#,
        r#"abilities: {"Hop": (), "Zap": ()},
        ability_sets: {
            "Start": (abilities: [(ability: "Hop", input: "Input.Dodge", action: "Hop")]),
            "Wand": (abilities: [(ability: "Zap", input: "Input.Fire", action: "Zap")]),
        },
        inputs: {
            "Own": (keys: [(key: "A", action: "Hop"), (key: "B", action: "Zap")]),
            "Wand": (keys: [(key: "B", action: "Zap")], mappings: [(action: "Zap", input: "Input.Fire")]),
        }"#,
    );
    rig.world.grant(rig.id, "Wand").unwrap();
    assert_eq!(rig.inputs("+A +B -B !Fire 1"), ["0 Dodge: ability Hop", "0 lost Zap: Unmapped", "0 Fire: ability Zap"]);
    rig.add_input("Wand");
    assert_eq!(rig.inputs("+B 1"), ["0 Fire: ability Zap"]);
}

#[test]
fn a_guard_key_bound_twice_starts_a_move_and_runs_an_ability_while_held() {
    let mut rig = rig(
        r#"input: "Own", graph: "Own", ability_set: "Start""#,
        r#"graphs: {"Own": (transitions: [(input: "Input.Guard", to: "Roll")])},
        abilities: {"Block": (lasts: while_held)},
        ability_sets: {"Start": (abilities: [(ability: "Block", input: "Input.GuardHeld", action: "GuardHeld")])},
        inputs: {"Own": (
            keys: [(key: "G", action: "Guard"), (key: "G", action: "GuardHeld")],
            mappings: [(action: "Guard", input: "Input.Guard")],
        )}"#,
    );
    assert_eq!(
        rig.story("+G 200 -G 1"),
        ["0 Roll started", "0 Block started", "49 Roll ended", "200 Block heard Released", "200 Block ended"]
    );
}

#[test]
fn an_ability_leaves_the_move_running_unless_its_row_or_its_tag_says_to_interrupt() {
    let story = |ability, row| guard(ability, row).story("+L 5 +G 1").split_off(1);
    assert_eq!(story("", ""), ["5 It started", "5 It ended"]);
    let interrupted = ["5 Slash cut", "5 It started", "5 It ended"];
    assert_eq!(story("", "interrupts_graph: true"), interrupted);
    assert_eq!(story(r#"tags: ["Ability.InterruptsActionGraph"]"#, ""), interrupted);
}

#[test]
fn an_interrupt_that_is_refused_for_any_reason_leaves_the_move_running() {
    for (ability, reason) in [
        ("cooldown: 1", "Cooldown"),
        (r#"cost: [(pool: "Vital.Stamina", amount: 20)]"#, "Cost"),
        (r#"required_tags: ["State.Calm"]"#, "TagsMissing"),
        ("lasts: until_ended", "AlreadyRunning"),
    ] {
        let mut rig = guard(ability, "interrupts_graph: true");
        rig.story("!Guard !LightAttack 1");
        assert_eq!(rig.story("!Guard 1"), [format!("0 It failed: Ability.Fail.{reason}")]);
        assert_eq!(rig.current_move(), Some("Slash"));
    }
}

#[test]
fn a_running_ability_hears_input_only_if_its_row_or_its_tag_forwards_it() {
    let story = |ability, row| guard(ability, row).story("+G 1 -G 1 +G 1").split_off(1);
    assert_eq!(story("lasts: until_ended", ""), ["2 It failed: Ability.Fail.AlreadyRunning"]);
    let heard = ["1 It heard Released", "2 It heard Pressed"];
    assert_eq!(story("lasts: until_ended", "forwards_input: true"), heard);
    assert_eq!(story(r#"lasts: until_ended, tags: ["Ability.ForwardInputWhileActive"]"#, ""), heard);
}

#[test]
fn a_direct_call_forwards_to_a_running_ability_whatever_its_flags() {
    let mut rig = guard("lasts: until_ended", "");
    rig.world.forward_input(rig.id, "It", Moment::Pressed).unwrap();
    assert_eq!(rig.story("!Guard 1"), ["0 It started"]);
    rig.world.forward_input(rig.id, "It", Moment::Released).unwrap();
    assert_eq!(rig.story("1"), ["0 It heard Released"]);
}

#[test]
fn a_second_press_turns_a_toggle_off_even_while_it_cools_down() {
    assert_eq!(guard("lasts: toggle, cooldown: 5", "").story("+G -G 3 +G -G 3"), ["0 It started", "3 It ended"]);
}

#[test]
fn no_ability_hears_the_release_of_a_press_that_was_swallowed_gated_or_suspended() {
    let mut rig = rig(
        r#"input: "Own", ability_set: "Start""#,
        r#"abilities: {"It": (lasts: while_held)},
        ability_sets: {"Start": (abilities: [(ability: "It", input: "Input.Guard")])},
        inputs: {"Own": (
            keys: [(key: "G", action: "G"), (key: "L", action: "L")],
            mappings: [(action: "G", input: "Input.Guard", required_tags: ["State.Calm"]), (action: "L", input: "Input.Fire")],
            chords: [(name: "Both", members: ["Input.Guard", "Input.Fire"], output: "Input.Special")],
        )}"#,
    );
    assert_eq!(rig.story("!Guard 1"), ["0 It started"]);
    assert_eq!(rig.story("+G 10 -G 1"), NOTHING);
    rig.tag("State.Calm");
    assert_eq!(rig.story("+G +L 10 -G -L 1 +G -G +L -L 10 suspend +G 10 resume -G 1"), NOTHING);
    assert_eq!(rig.story("+G 10 -G 1"), ["8 It heard Pressed", "10 It heard Released", "10 It ended"]);
}

#[test]
fn a_gated_action_neither_presses_nor_releases_what_another_holds_on_the_same_tag() {
    let mut rig = rig(
        r#"input: "Own", ability_set: "Start""#,
        r#"abilities: {"It": (lasts: while_held)},
        ability_sets: {"Start": (abilities: [(ability: "It", input: "Input.Guard")])},
        inputs: {"Own": (
            keys: [(key: "A", action: "Free"), (key: "B", action: "Gated")],
            mappings: [(action: "Free", input: "Input.Guard"), (action: "Gated", input: "Input.Guard", required_tags: ["State.Calm"])],
        )}"#,
    );
    assert_eq!(rig.story("+A 1 +B 1 -B 1 -A 1"), ["0 It started", "3 It heard Released", "3 It ended"]);
}

#[test]
fn abilities_answer_while_the_graph_is_blocked_subject_to_their_own_tags() {
    for (ability, expected) in
        [("", "0 It started"), (r#"blocked_tags: ["State.ActionsBlocked"]"#, "0 It failed: Ability.Fail.TagsBlocked")]
    {
        let mut rig = guard(ability, "");
        rig.tag("State.ActionsBlocked");
        assert_eq!(rig.story("+G 1")[0], expected);
    }
}
