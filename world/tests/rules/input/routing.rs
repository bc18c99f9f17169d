//! A press stops at the first of chord, gate, node, ability and fallback that claims it, and says which.

use fracas_world::{Event, Moment, Outcome};

use super::rig::{Rig, rig};

/// Dodge is a transition that needs a tag and 25 stamina, and also an ability. Guard is an ability and a cancel.
fn dodger(stamina: u32) -> Rig {
    rig(
        &format!(
            r#"input: "Pad", graph: "Own", ability_set: "Start", pools: [(pool: "Vital.Stamina", start: {stamina})]"#
        ),
        r#"moves: {"Lunge": (clip: "Half", cancels: ["Input.Guard", "Input.HeavyAttack", "Input.Dash"])},
        graphs: {"Own": (transitions: [
            (input: "Input.Dodge", to: "Roll", required_tags: ["MyGame.Dodge.Unlocked"], blocked_tags: ["State.Angry"],
             conditions: [pool_at_least((pool: "Vital.Stamina", amount: 25))]),
            (input: "Input.LightAttack", to: "Lunge"), (input: "Input.HeavyAttack", to: "Smash"),
        ])},
        abilities: {
            "Hop": (),
            "Brace": (cooldown: 0.2, cost: [(pool: "Vital.Stamina", amount: 20)], blocked_tags: ["State.Angry"]),
        },
        ability_sets: {"Start": (abilities: [(ability: "Hop", input: "Input.Dodge"), (ability: "Brace", input: "Input.Guard")])}"#,
    )
}

/// Every step wants a light attack, and a tag takes each of the middle three out of the way.
fn contested() -> Rig {
    rig(
        r#"input: "Own", graph: "Own", ability_set: "Start""#,
        r#"inputs: {"Own": (
            keys: [(key: "L", action: "L"), (key: "H", action: "H")],
            mappings: [
                (action: "L", input: "Input.LightAttack", required_tags: ["State.Calm", "State.Armed"]),
                (action: "H", input: "Input.HeavyAttack"),
            ],
            chords: [(name: "Pair", members: ["Input.LightAttack", "Input.HeavyAttack"], output: "Input.Special")],
        )},
        tags: ["State.Armed.Sword"],
        clips: {"Long": (length: 9)},
        moves: {"Stance": (clip: "Long", cancels: ["Input.LightAttack"],
            transitions: [(input: "Input.LightAttack", to: "Stance", blocked_tags: ["State.Angry"])])},
        graphs: {"Own": (transitions: [(input: "Input.Aim", to: "Stance"), (input: "Input.LightAttack", to: "Slash")])},
        abilities: {"Jab": ()},
        ability_sets: {"Start": (abilities: [(ability: "Jab", input: "Input.LightAttack")])}"#,
    )
}

#[test]
fn a_press_visits_chord_gate_node_ability_and_fallback_in_turn() {
    let mut rig = contested();
    rig.inputs("!Aim 1");
    let presses =
        |rig: &mut Rig, script| Vec::from_iter(rig.inputs(script).into_iter().filter(|it| !it.contains(" up")));
    assert_eq!(presses(&mut rig, "+L +H -L -H 10"), ["0 Special: Unclaimed"]);
    assert_eq!(presses(&mut rig, "+L -L 10"), ["8 lost LightAttack: Gated { tag: State.Calm }"]);
    rig.tag("State.Calm");
    assert_eq!(presses(&mut rig, "+L -L 10"), ["8 lost LightAttack: Gated { tag: State.Armed }"]);
    rig.tag("State.Armed.Sword");
    assert_eq!(presses(&mut rig, "+L -L 10"), ["8 LightAttack: move Stance"]);
    rig.tag("State.Angry");
    assert_eq!(presses(&mut rig, "+L -L 10"), ["8 LightAttack: ability Jab"]);
    rig.world.revoke(rig.id, "Start").unwrap();
    assert_eq!(presses(&mut rig, "+L -L 10"), ["8 LightAttack: move Slash"]);
}

#[test]
fn an_injected_press_passes_gates_and_suspension() {
    assert_eq!(contested().inputs("suspend !LightAttack 1"), ["0 LightAttack: move Slash"]);
}

#[test]
fn needing_25_stamina_and_having_10_loses_the_press_before_any_ability() {
    for (stamina, outcome) in [(10, "ConditionFailed { name: Roll, condition: 0 }"), (25, "move Roll")] {
        let mut rig = dodger(stamina);
        rig.tag("MyGame.Dodge.Unlocked");
        assert_eq!(rig.inputs("!Dodge 1"), [format!("0 Dodge: {outcome}")]);
    }
}

#[test]
fn the_ability_gets_a_press_whose_transition_is_gated_or_on_another_node() {
    let mut rig = dodger(100);
    assert_eq!(rig.inputs("!Dodge 1"), ["0 Dodge: ability Hop"]);
    rig.tag("MyGame.Dodge.Unlocked");
    rig.tag("State.Angry");
    assert_eq!(rig.inputs("!Dodge 1"), ["0 Dodge: ability Hop"]);
    rig.untag("State.Angry");
    assert_eq!(rig.inputs("!Dodge 1 !Dodge 1"), ["0 Dodge: move Roll", "1 Dodge: ability Hop"]);
}

#[test]
fn an_ability_that_cannot_start_still_keeps_the_press_from_the_fallback() {
    let failed = |reason| [format!("0 Guard: AbilityFailed {{ name: Brace, reason: Ability.Fail.{reason} }}")];
    let mut rig = dodger(30);
    rig.tag("State.Angry");
    rig.inputs("!LightAttack 1");
    assert_eq!(rig.inputs("!Guard 1"), failed("TagsBlocked"));
    rig.untag("State.Angry");
    assert_eq!(rig.inputs("!Guard 1"), ["0 Guard: ability Brace"]);
    assert_eq!(rig.inputs("!Guard 25"), failed("Cooldown"));
    assert_eq!(rig.inputs("!Guard 1"), failed("Cost"));
    assert_eq!(rig.current_move(), Some("Lunge"));
}

#[test]
fn a_cancel_stops_the_move_and_gives_the_root_the_press() {
    assert_eq!(dodger(0).story("!LightAttack 5 !HeavyAttack 1"), ["0 Lunge started", "5 Lunge cut", "5 Smash started"]);
}

#[test]
fn a_cancel_that_the_root_has_no_use_for_still_stops_the_move() {
    let mut rig = dodger(0);
    assert_eq!(rig.inputs("!LightAttack 5 ^Dash 1 !Dash 1")[1..], ["5 Dash up: Unclaimed", "6 Dash: cancelled"]);
    assert_eq!(rig.current_move(), None);
}

#[test]
fn an_unclaimed_press_is_discarded_at_the_root_and_in_a_move() {
    assert_eq!(
        dodger(0).inputs("!Other 1 !LightAttack 1 !Other 100"),
        ["0 Other: Unclaimed", "1 LightAttack: move Lunge", "2 Other: Unclaimed"]
    );
}

#[test]
fn a_release_goes_to_a_transition_before_an_ability_and_is_never_buffered_for_the_root() {
    let mut rig = rig(
        r#"input: "Pad", graph: "Own", ability_set: "Start""#,
        r#"graphs: {"Own": (transitions: [(input: "Input.Guard", moment: released, to: "Roll")])},
        abilities: {"Charge": (lasts: until_ended)},
        ability_sets: {"Start": (abilities: [(ability: "Charge", input: "Input.Guard", forwards_input: true)])}"#,
    );
    assert_eq!(rig.inputs("+G 1 -G 1"), ["0 Guard: ability Charge", "1 Guard up: move Roll"]);
    assert_eq!(rig.inputs("+G 1 -G 1"), ["0 Guard: ability Charge", "1 Guard up: ability Charge"]);
    rig.world.revoke(rig.id, "Start").unwrap();
    assert_eq!(rig.inputs("^Guard 100"), ["0 Guard up: Unclaimed"]);
}

#[test]
fn a_release_skips_the_gate() {
    let mut rig = rig(
        r#"input: "Own", graph: "Own""#,
        r#"graphs: {"Own": (transitions: [(input: "Input.Aim", moment: released, to: "Roll")])},
        inputs: {"Own": (keys: [(key: "A", action: "A")], mappings: [(action: "A", input: "Input.Aim", required_tags: ["State.Calm"])])}"#,
    );
    assert_eq!(rig.inputs("+A -A 1"), ["0 lost Aim: Gated { tag: State.Calm }", "0 Aim up: move Roll"]);
}

#[test]
fn input_fed_to_the_graph_meets_no_chord_ability_or_suspension_but_is_blocked_by_tags() {
    let mut rig = contested();
    let feed = |rig: &mut Rig| {
        rig.world.feed_graph(rig.id, "Input.LightAttack", Moment::Pressed).unwrap();
        rig.inputs("1")
    };
    rig.tag("State.Angry");
    rig.inputs("suspend !Aim 1");
    assert_eq!(feed(&mut rig), ["0 LightAttack: move Slash"]);
    rig.tag("State.ActionsBlocked");
    assert_eq!(feed(&mut rig), ["0 LightAttack: GraphBlocked { tag: State.ActionsBlocked }"]);
}

#[test]
fn a_routed_input_reports_its_action_tag_moment_and_outcome_before_what_it_causes() {
    let mut rig = rig(r#"input: "Pad", graph: "Plain""#, "");
    let expected = Event::InputProcessed {
        who: rig.id,
        action: Some("Light".into()),
        chord: None,
        input: "Input.LightAttack".into(),
        moment: Moment::Pressed,
        outcome: Outcome::Move { name: "Slash".into() },
    };
    let caused = Event::MoveStarted { who: rig.id, name: "Slash".into() };
    assert!(rig.events("+L 1").ends_with(&[(0, expected), (0, caused)]));
}

#[test]
fn a_misspelt_input_tag_is_an_error_that_suggests_the_right_one() {
    let mut rig = dodger(0);
    let error = rig.world.inject(rig.id, "Input.Dodeg", Moment::Pressed).unwrap_err();
    assert_eq!(error.to_string(), r#"there is no tag named "Input.Dodeg"; did you mean "Input.Dodge"?"#);
}
