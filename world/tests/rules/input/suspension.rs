//! Suspension drops presses, lets releases through, and leaves no key stuck.

use super::rig::{NOTHING, Rig, rig};

fn guarding(triggers: &str) -> Rig {
    rig(
        r#"input: "Pad", graph: "Plain", ability_set: "Start""#,
        &format!(
            r#"triggers: {{{triggers}}}, abilities: {{"Block": (lasts: while_held)}},
            ability_sets: {{"Start": (abilities: [(ability: "Block", input: "Input.Guard")])}}"#
        ),
    )
}

#[test]
fn suspension_can_be_read_at_once_and_drops_presses_with_no_processed_event() {
    let mut rig = guarding("");
    assert!(!rig.hero().is_input_suspended());
    rig.inputs("suspend");
    assert!(rig.hero().is_input_suspended());
    assert_eq!(rig.inputs("+L 5"), ["0 lost LightAttack: Suspended"]);
    rig.inputs("resume");
    assert!(!rig.hero().is_input_suspended());
}

#[test]
fn press_suspend_release_resume_press_works_both_times() {
    let expected = |[a, b, c]: [u32; 3]| {
        [
            format!("{a} Guard: ability Block"),
            format!("{b} Guard up: ability Block"),
            format!("{c} Guard: ability Block"),
        ]
    };
    for (script, ticks) in [("+G 1 suspend 1 -G 1 resume 1 +G 1", [0, 2, 4]), ("+G suspend -G resume +G 1", [0; 3])] {
        let mut rig = guarding("");
        assert_eq!(rig.inputs(script), expected(ticks));
        assert!(rig.hero().is_using("Block"));
    }
}

#[test]
fn a_key_held_through_suspend_and_resume_gives_no_new_press() {
    let mut rig = guarding("");
    rig.inputs("+L 1 suspend +H 1");
    assert_eq!(rig.inputs("60 resume 1 +L +H 60"), NOTHING);
}

#[test]
fn a_hold_or_a_tap_that_spans_a_suspension_never_fires() {
    let mut rig = guarding(r#""Light": tap(0.3), "Heavy": hold(0.3)"#);
    assert_eq!(rig.story("+L +H 5 suspend 5 resume 5 -L 50 -H 1"), NOTHING);
    assert_eq!(rig.story("+H 31"), ["30 Smash started"]);
}

#[test]
fn inputs_can_be_added_and_removed_during_a_suspension() {
    let mut rig = rig(r#"graph: "Plain""#, "");
    rig.inputs("suspend 1");
    rig.add_input("Pad");
    assert_eq!(rig.inputs("1 resume +L 1 suspend 1"), ["1 LightAttack: move Slash"]);
    rig.remove_input("Pad");
    assert_eq!(rig.inputs("resume +H 1"), ["0 lost H: Unbound"]);
}
