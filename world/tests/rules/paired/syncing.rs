//! A syncing role's clip takes over from its live swing so that their markers fall together.

use fracas_world::{SearchDef, World, seconds};

use super::stage::*;

const MORE: &str = r#"
    characters: {"Foe": (graph: "Foe")},
    clips: {
        "Marked": (length: 2, notifies: [(name: "Sync", at: 1)], windows: [(start: 1.1, end: 1.2, kind: trace(()))]),
        "Parried": (length: 1, notifies: [(name: "Sync", at: 0.4)]),
    },
    moves: {"Marked": (clip: "Marked"), "Quick": (clip: "Marked", rate: 2)},
    graphs: {"Foe": (transitions: [
        (input: "Input.Marked", to: "Marked"), (input: "Input.Quick", to: "Quick"), (input: "Input.Swing", to: "Swing"),
    ])},
"#;

const AT_THE_VICTIM: &str =
    r#"anchor_role: "Victim", roles: [(name: "Attacker", offset: (110, 0), yaw: 180), (name: "Victim")]"#;
const SYNCS: &str = r#"clip: "Parried", syncs: true, stands_down: true, travel: in_place"#;

/// The second character has been swinging for some ticks.
fn swinging(victim: &str, input: &str, ticks: u32) -> World {
    let mut world = with(stage(AT_THE_VICTIM, &parts(LONG, victim), MORE), &[PAIR[0], ("Foe", 150, 0, 180)]);
    press(&mut world, B, input);
    run(&mut world, ticks);
    world
}

#[test]
fn an_early_press_holds_the_action_while_the_swing_goes_on_and_the_others_glide() {
    let mut world = swinging(SYNCS, "Input.Marked", 30);
    start(&mut world);
    run(&mut world, 20);
    assert_eq!([clip(&world, A), clip(&world, B)], ["Long 0", "Marked 0.5"]);
    assert_eq!(feet(&world, A), [20.0, 0.0]);
    let expected = ["60 move 2 Marked cut", "100 notify 2 Sync", "160 over"];
    assert_eq!(log(&mut world, 120, &["move", "notify", "over", "damage"]), expected);
    assert_eq!(feet(&world, A), [40.0, 0.0]);
}

#[test]
fn a_late_press_hurries_every_clip_until_the_marker_at_four_times_at_most() {
    for (swung, rate, marker) in [(60, 1.0, 100), (80, 2.0, 100), (95, 4.0, 105), (100, 4.0, 110), (105, 4.0, 115)] {
        let mut world = swinging(SYNCS, "Input.Marked", swung);
        start(&mut world);
        run(&mut world, 5);
        for playing in [A, B].map(|id| world.character(id).unwrap().playing().unwrap()) {
            assert_eq!((playing.rate, playing.time.seconds()), (rate, 0.05 * rate), "{swung}");
        }
        let expected = [format!("{marker} notify 2 Sync"), format!("{} over", marker + 60)];
        assert_eq!(log(&mut world, 120, &["notify", "over", "damage"]), expected);
    }
}

#[test]
fn markers_meet_whatever_the_rates_and_delays() {
    for (victim, input, rate, marker) in [
        ("", "Input.Quick", 1.0, "50 notify 2 Sync"),
        ("", "Input.Marked", 2.0, "100 notify 2 Sync"),
        ("", "Input.Marked", 0.25, "100 notify 2 Sync"),
        ("start: 0.1, delay: 0.1", "Input.Marked", 1.0, "100 notify 2 Sync"),
        ("play_from: 0.3", "Input.Marked", 1.0, "100 notify 2 Sync"),
        ("play_from: 0.4", "Input.Marked", 1.0, "100 notify 2 Sync"),
    ] {
        let mut world = swinging(&format!("{SYNCS}, {victim}"), input, 20);
        world.try_play(A, &SearchDef { play_rate: Some(rate), ..act() }).unwrap().unwrap();
        assert_eq!(log(&mut world, 120, &["notify"]), [marker], "{victim} {input} {rate}");
    }
}

#[test]
fn an_unmarked_swing_is_timed_by_its_trace_window_which_never_lands() {
    let mut world = swinging(SYNCS, "Input.Swing", 10);
    start(&mut world);
    assert_eq!(log(&mut world, 150, &["move", "notify", "damage"]), ["40 move 2 Swing cut", "80 notify 2 Sync"]);
}

#[test]
fn with_no_live_swing_the_action_plays_unaligned() {
    let mut world = swinging(SYNCS, "Input.Swing", 200);
    start(&mut world);
    assert_eq!(log(&mut world, 100, &["notify", "warning", "over"]), ["240 notify 2 Sync", "300 over"]);
}

#[test]
fn a_paired_clip_with_no_marker_plays_unaligned_and_warns_once() {
    let mut world = swinging(r#"clip: "Long", syncs: true"#, "Input.Marked", 10);
    start(&mut world);
    assert_eq!(log(&mut world, 100, &["warning", "over"]), ["11 warning", "110 over"]);
    press(&mut world, B, "Input.Marked");
    run(&mut world, 10);
    start(&mut world);
    assert_eq!(log(&mut world, 100, &["warning", "over"]), ["220 over"]);
}

#[test]
fn nothing_on_the_timeline_happens_while_the_action_is_held() {
    let timeline = format!(r#"{}, events: [(at: 0, role: "Victim", does: signal((name: "Go")))]"#, parts(LONG, SYNCS));
    let mut world = with(stage(ROLES, &timeline, MORE), &[PAIR[0], ("Foe", 150, 0, 180)]);
    press(&mut world, B, "Input.Marked");
    run(&mut world, 30);
    start(&mut world);
    assert_eq!(log(&mut world, 40, &["signal"]), ["60 signal 2 Go"]);
}

#[test]
fn a_cancel_during_the_hold_leaves_the_swing_running() {
    let mut world = swinging(SYNCS, "Input.Marked", 30);
    let play = start(&mut world);
    run(&mut world, 10);
    world.cancel_play(play).unwrap();
    run(&mut world, 10);
    assert_eq!([clip(&world, A), clip(&world, B)], ["", "Marked 0.5"]);
}

#[test]
fn a_hurried_clock_takes_its_usual_pace_from_a_marker_that_falls_within_a_tick() {
    let mut world = swinging(&format!("{SYNCS}, play_from: 0.02"), "Input.Marked", 100);
    let play = start(&mut world);
    run(&mut world, 10);
    // The marker is 0.38 s off, which takes 0.095 s at four times the pace.
    assert_eq!(world.play(play).unwrap().clock(), seconds(0.385));
}

#[test]
fn the_syncing_role_and_a_late_one_do_not_spend_their_glides_on_the_hold() {
    for (attacker, victim, who, path) in
        [("", r#"clip: "Parried", syncs: true"#, B, [150.0, 130.0, 110.0]), ("start: 0.1", SYNCS, A, [0.0, 10.0, 30.0])]
    {
        let action = if who == A { AT_THE_VICTIM } else { ROLES };
        let mut world = with(stage(action, &parts(attacker, victim), MORE), &[PAIR[0], ("Foe", 150, 0, 180)]);
        press(&mut world, B, "Input.Marked");
        run(&mut world, 30);
        start(&mut world);
        let after = |ticks| {
            run(&mut world, ticks);
            feet(&world, who)[0]
        };
        assert_eq!([30, 20, 20].map(after), path, "{who}");
    }
}

#[test]
fn a_move_that_leads_into_an_action_ends_at_once_unless_its_role_syncs() {
    let more = r#"characters: {"Hero": (graph: "Hero")}, searches: {"Act": (action: "Act", owner_role: "Attacker")},
        graphs: {"Hero": (transitions: [(input: "Input.Open", to: "Open")])},
        moves: {"Open": (clip: "Open", transitions: [(input: "Input.Finish", to: "Finish")]), "Finish": (paired: "Act")},
        clips: {
            "Open": (length: 2, notifies: [(name: "Sync", at: 1)], windows: [(start: 0.1, end: 2, kind: action)]),
            "Parried": (length: 1, notifies: [(name: "Sync", at: 0.4)]),
        }"#;
    for (attacker, expected) in [(SYNCS, "60 move 1 Open cut"), (r#"clip: "Long", delay: 0.3"#, "31 move 1 Open done")]
    {
        let mut world = with(stage(ROLES, &parts(attacker, ""), more), &[("Hero", 0, 0, 0), PAIR[1]]);
        press(&mut world, A, "Input.Open");
        run(&mut world, 30);
        press(&mut world, A, "Input.Finish");
        assert_eq!(log(&mut world, 100, &["Open"]), [expected]);
    }
}
