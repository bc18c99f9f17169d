//! Presses within the window become one chord, and any others arrive late but whole and in order.

use std::collections::BTreeSet;

use fracas_world::{Event, Extensions, InputDef, seconds};

use super::rig::{NOTHING, Rig, rig_with};

const PAIR: &str = r#"(name: "Pair", members: ["Input.LightAttack", "Input.HeavyAttack"], output: "Input.Special")"#;
const SPECIAL: &str = "Special: Unclaimed";

fn chord(name: &str, keys: &str, priority: i32) -> String {
    let tag = |key| match key {
        'L' => "Input.LightAttack",
        'H' => "Input.HeavyAttack",
        'G' => "Input.Guard",
        _ => "Input.Dodge",
    };
    let members: Vec<_> = keys.chars().map(tag).collect();
    format!(r#"(name: "{name}", members: {members:?}, output: "Input.{name}", priority: {priority})"#)
}

/// Keys L, H, G and D, of which D is gated, and no graph.
fn with(fields: &str, others: &str, tick_rate: u32) -> Rig {
    let tables = format!(
        r#"inputs: {{{others} "Own": (
            keys: [(key: "L", action: "L"), (key: "H", action: "H"), (key: "G", action: "G"), (key: "D", action: "D")],
            mappings: [
                (action: "L", input: "Input.LightAttack"), (action: "H", input: "Input.HeavyAttack"),
                (action: "G", input: "Input.Guard"), (action: "D", input: "Input.Dodge", required_tags: ["State.Calm"]),
            ],
            {fields}
        )}}"#
    );
    rig_with(r#"input: "Own""#, &tables, Extensions::default(), tick_rate)
}

fn chords(chords: &[&str]) -> Rig {
    with(&format!("chords: [{}]", chords.join(",")), "", 100)
}

fn warnings(rig: &mut Rig, script: &str) -> usize {
    rig.events(script).iter().filter(|(_, event)| matches!(event, Event::Warning { .. })).count()
}

#[test]
fn light_and_heavy_in_either_order_give_special_once_and_nothing_else() {
    assert_eq!(InputDef::default().chord_window, seconds(0.08));
    for script in ["+L 3 +H 30", "+H 3 +L 30"] {
        assert_eq!(chords(&[PAIR]).inputs(script), [format!("3 {SPECIAL}")]);
    }
}

/// 0.08 s is 2.4, 4.8, 8 and 11.52 ticks, so two presses that far apart land up to this many ticks apart.
const EDGES: [(u32, u32); 4] = [(30, 3), (60, 5), (100, 8), (144, 12)];

#[test]
fn a_chord_on_the_windows_edge_fires_at_every_tick_rate() {
    for (rate, edge) in EDGES {
        for (gap, [first, second]) in
            [edge - 1, edge].into_iter().flat_map(|gap| [(gap, ["L", "H"]), (gap, ["H", "L"])])
        {
            let lines = with(&format!("chords: [{PAIR}]"), "", rate).inputs(&format!("7 +{first} {gap} +{second} 30"));
            assert_eq!(lines, [format!("{} {SPECIAL}", 7 + gap)], "{rate} Hz");
        }
    }
}

#[test]
fn a_tick_past_the_edge_gives_both_members_and_no_chord() {
    for (rate, edge) in EDGES {
        let lines = with(&format!("chords: [{PAIR}]"), "", rate).inputs(&format!("+L {} +H 30", edge + 1));
        let expected = [format!("{edge} LightAttack: Unclaimed"), format!("{} HeavyAttack: Unclaimed", 2 * edge + 1)];
        assert_eq!(lines, expected, "{rate} Hz");
    }
}

#[test]
fn releasing_one_key_of_a_fired_chord_presses_nothing_and_its_output_has_no_release() {
    assert_eq!(
        chords(&[PAIR]).inputs("+L +H 2 -L 20 -H 20"),
        ["0 Special: Unclaimed", "2 LightAttack up: Unclaimed", "22 HeavyAttack up: Unclaimed"]
    );
}

#[test]
fn lone_members_go_on_in_press_order_and_others_are_not_delayed() {
    let mut rig = chords(&[&chord("All", "LHD", 0)]);
    assert_eq!(
        rig.inputs("+H +L +G 20"),
        ["0 Guard: Unclaimed", "8 HeavyAttack: Unclaimed", "8 LightAttack: Unclaimed"]
    );
}

#[test]
fn a_window_of_zero_turns_chords_off() {
    let mut rig = with(&format!("chord_window: 0, chords: [{PAIR}]"), "", 100);
    assert_eq!(rig.inputs("+L +H 20"), ["0 LightAttack: Unclaimed", "0 HeavyAttack: Unclaimed"]);
}

#[test]
fn the_window_runs_from_the_earliest_member() {
    assert_eq!(
        chords(&[&chord("All", "LHG", 0)]).inputs("+L 5 +H 5 +G 20"),
        ["8 LightAttack: Unclaimed", "13 HeavyAttack: Unclaimed", "18 Guard: Unclaimed"]
    );
}

#[test]
fn a_release_never_overtakes_its_waiting_press() {
    assert_eq!(chords(&[PAIR]).inputs("+L 2 -L 20"), ["8 LightAttack: Unclaimed", "8 LightAttack up: Unclaimed"]);
}

#[test]
fn only_the_release_of_the_waiting_tag_waits_when_an_action_has_two() {
    let both = r#""Both": (
        keys: [(key: "X", action: "X")],
        mappings: [(action: "X", input: "Input.LightAttack"), (action: "X", input: "Input.Guard")],
    ),"#;
    let mut rig = with(&format!("chords: [{PAIR}]"), both, 100);
    rig.add_input("Both");
    assert_eq!(
        rig.inputs("+X 2 -X 20"),
        ["0 Guard: Unclaimed", "2 Guard up: Unclaimed", "8 LightAttack: Unclaimed", "8 LightAttack up: Unclaimed"]
    );
}

#[test]
fn a_member_that_was_let_go_still_counts_and_its_release_follows_the_chord() {
    assert_eq!(chords(&[PAIR]).inputs("+L 2 -L 2 +H 20"), ["4 Special: Unclaimed", "4 LightAttack up: Unclaimed"]);
}

#[test]
fn repeating_a_waiting_member_flushes_its_earlier_press() {
    assert_eq!(
        chords(&[PAIR]).inputs("+L 2 -L 2 +L 7 +H 20"),
        ["4 LightAttack: Unclaimed", "4 LightAttack up: Unclaimed", "11 Special: Unclaimed"]
    );
}

#[test]
fn a_repeat_does_not_break_up_a_complete_chord_that_waits_for_a_longer_one() {
    assert_eq!(
        chords(&[PAIR, &chord("All", "LHG", 0)]).inputs("+L +H 2 -H +H 20"),
        ["2 Special: Unclaimed", "2 HeavyAttack up: Unclaimed", "10 HeavyAttack: Unclaimed"]
    );
}

#[test]
fn a_three_key_chord_wins_over_its_pair_in_any_order_with_no_warning() {
    let all = chord("All", "LHG", 0);
    for [a, b, c] in ["LHG", "LGH", "HLG", "HGL", "GLH", "GHL"].map(|keys| [0, 1, 2].map(|n| &keys[n..=n])) {
        let script = format!("+{a} 2 +{b} 2 +{c} 20");
        assert_eq!(chords(&[PAIR, &all]).inputs(&script), ["4 All: Unclaimed"], "{script}");
        assert_eq!(warnings(&mut chords(&[PAIR, &all]), &script), 0);
    }
}

#[test]
fn a_pair_waits_out_the_window_only_for_a_longer_chord_of_no_lower_priority() {
    assert_eq!(chords(&[PAIR, &chord("All", "LHG", 0)]).inputs("+L 2 +H 20"), [format!("8 {SPECIAL}")]);
    assert_eq!(chords(&[PAIR, &chord("All", "LHG", -1)]).inputs("+L 2 +H 20"), [format!("2 {SPECIAL}")]);
}

#[test]
fn a_shields_chord_outranks_a_swords_while_it_is_there() {
    let others = format!(
        r#""Shield": (chords: [{}]), "Sword": (chords: [{}]),"#,
        chord("Bash", "LH", 1),
        chord("Whirl", "LH", 0)
    );
    let mut rig = with("", &others, 100);
    let first = |rig: &mut Rig| rig.inputs("+L +H -L -H 20").remove(0);
    ["Shield", "Sword", "Sword"].into_iter().for_each(|input| rig.add_input(input));
    assert_eq!(first(&mut rig), "0 Bash: Unclaimed");
    rig.remove_input("Shield");
    assert_eq!(warnings(&mut rig, "+L +H -L -H 20"), 0, "two copies of one chord are no tie");
    rig.remove_input("Sword");
    assert_eq!(first(&mut rig), "0 Whirl: Unclaimed");
    rig.remove_input("Sword");
    assert_eq!(first(&mut rig), "0 LightAttack: Unclaimed");
}

#[test]
fn a_tie_goes_to_the_latest_chord_and_warns_once() {
    let tied = || chords(&[&chord("Old", "LG", 0), &chord("New", "HG", 0)]);
    assert_eq!(tied().inputs("+L +H +G 20"), ["0 New: Unclaimed", "8 LightAttack: Unclaimed"]);
    assert_eq!(warnings(&mut tied(), "+L +H +G -L -H -G 20 +L +H +G 20"), 1);
}

#[test]
fn a_tie_goes_to_the_longer_chord_before_the_latest_and_warns() {
    let tied = || chords(&[&chord("Long", "HDG", 0), &chord("Short", "LG", 0)]);
    assert_eq!(tied().inputs("+L +H +D +G 20"), ["0 Long: Unclaimed", "8 LightAttack: Unclaimed"]);
    assert_eq!(warnings(&mut tied(), "+L +H +D +G 20"), 1);
}

#[test]
fn chords_that_complete_together_at_different_priorities_are_no_tie() {
    let ranked = || chords(&[&chord("High", "LG", 1), &chord("Low", "HG", 0)]);
    assert_eq!(ranked().inputs("+L +H +G 20"), ["0 High: Unclaimed", "8 HeavyAttack: Unclaimed"]);
    assert_eq!(warnings(&mut ranked(), "+L +H +G 20"), 0);
}

#[test]
fn a_character_lists_its_own_chords_and_those_of_its_added_inputs() {
    let mut rig =
        with(&format!("chords: [{PAIR}]"), &format!(r#""Shield": (chords: [{}]),"#, chord("Bash", "LG", 0)), 100);
    let listed = |rig: &Rig| BTreeSet::from_iter(rig.hero().chords().iter().map(|it| it.name.to_string()));
    assert_eq!(listed(&rig), ["Pair".into()].into());
    rig.add_input("Shield");
    assert_eq!(listed(&rig), ["Bash".into(), "Pair".into()].into());
}

#[test]
fn a_gated_member_counts_toward_a_chord_and_is_gated_only_alone() {
    let gated = || chords(&[&chord("Leap", "LD", 0)]);
    assert_eq!(gated().inputs("+D +L 20"), ["0 Leap: Unclaimed"]);
    assert_eq!(gated().inputs("+D 20"), ["8 lost Dodge: Gated { tag: State.Calm }"]);
}

#[test]
fn a_chords_event_has_its_name_and_output_and_no_action() {
    let events = chords(&[PAIR]).events("+L +H 1");
    let (_, Event::InputProcessed { action, chord, input, .. }) = events.last().unwrap() else { panic!("{events:?}") };
    assert_eq!((action.as_deref(), chord.as_deref(), &**input), (None, Some("Pair"), "Input.Special"));
}

#[test]
fn injected_presses_make_no_chord_and_are_not_delayed() {
    assert_eq!(
        chords(&[PAIR]).inputs("+L !HeavyAttack !LightAttack 20"),
        ["0 HeavyAttack: Unclaimed", "0 LightAttack: Unclaimed", "8 LightAttack: Unclaimed"]
    );
}

#[test]
fn suspending_discards_waiting_presses_but_not_their_releases() {
    assert_eq!(chords(&[PAIR]).inputs("+L 2 suspend resume +H 5"), ["2 lost LightAttack: Suspended"]);
    let mut rig = chords(&[PAIR]);
    assert_eq!(rig.inputs("+L -L 2"), NOTHING);
    assert_eq!(rig.inputs("suspend 20"), ["0 lost LightAttack: Suspended", "0 LightAttack up: Unclaimed"]);
}
