//! Every mistake in the content is reported with its place and a code, and an error stops a world from being made.

use std::assert_matches;
use std::sync::Arc;

use fracas_format::Source;
use fracas_world::{Ability, Content, Error, Extensions, Settings, World};

use super::GRAB;
use crate::support::{content, problems, settings};

#[test]
fn every_unknown_or_missing_name_is_reported_at_once_with_a_suggestion() {
    let ron = r#"(
        clips: {"Slash": (length: 1)}, moves: {"Cut": (clip: "Slahs")},
        graphs: {"Own": (transitions: [()])}, abilities: {"It": (does: custom("Code"))},
    )"#;
    assert_eq!(
        problems(ron),
        [
            "moves.Cut.clip unknown_name",
            "graphs.Own.transitions[0].input missing",
            "graphs.Own.transitions[0].to missing",
            "abilities.It.does.custom unknown_name",
        ]
    );
    let Err(Error::Content(found)) = World::new(content(ron), Extensions::default(), settings()) else { panic!() };
    let expected = r#"moves.Cut.clip: there is no clip named "Slahs"; did you mean "Slash"? [unknown_name]"#;
    assert_eq!((found.len(), &*found[0].to_string()), (4, expected));
}

#[test]
fn the_error_of_refused_content_has_a_line_for_each_problem() {
    let flawed = content(r#"(clips: {"A": (), "B": ()})"#);
    let [first, second] = &flawed.check(&Extensions::default())[..] else { panic!("each clip lacks a length") };
    let Err(error) = World::new(flawed, Extensions::default(), settings()) else { panic!() };
    assert_eq!(error.to_string(), format!("{first}\n{second}"));
}

#[test]
fn a_table_that_is_written_as_a_list_is_told_its_shape() {
    let source = Source::from_bytes("content.json", br#"{"clips": []}"#).unwrap();
    let message = source.parse::<Content>().unwrap_err().to_string();
    assert!(message.contains("names and their values, in { }"), "{message}");
}

#[test]
fn a_tick_rate_is_a_divisor_of_7_200_000_up_to_1000() {
    for (tick_rate, is_allowed) in [(0, false), (1, true), (7, false), (144, true), (1000, true), (1200, false)] {
        let error = World::new(content("()"), Extensions::default(), Settings { tick_rate, ..settings() }).err();
        assert_eq!(error.is_none(), is_allowed, "{tick_rate}");
        assert_matches!(error, None | Some(Error::OutOfRange { what: "the tick rate", .. }));
    }
}

#[test]
fn an_unknown_name_hides_no_other_problem_and_causes_none() {
    let ron = r#"(
        characters: {"A": (graph: "Gone", weapon: (damage: "Gone"))},
        clips: {"Short": (length: 1, notifies: [(name: "Late", at: 2)]), "Negative": (length: -1)},
        moves: {"Grab": (paired: "Gone", on_failure: "Gone")},
        graphs: {"Top": (sub_graphs: [(graph: "Gone")])},
        ability_sets: {"Set": (abilities: [(ability: "Gone")])},
        actions: {"Bad": (roles: []), "Good": (roles: [(name: "A"), (name: "B")])},
        sets: {"OfBad": [(action: "Bad", owner_role: "A")], "OfGood": [(action: "Good", owner_role: "C")]},
        timelines: {"Good": (roles: {"A": (clip: "Gone", syncs: true)}, events: [(at: 9, role: "A", does: release)])},
        searches: {"Lost": (sets: ["Gone"]), "OfBad": (sets: ["OfBad"]), "Empty": ()},
    )"#;
    assert_eq!(
        problems(ron),
        [
            "characters.A.graph unknown_name",
            "characters.A.weapon.damage unknown_name",
            "clips.Negative.length out_of_range",
            "moves.Grab.paired unknown_name",
            "moves.Grab.on_failure unknown_name",
            "graphs.Top.sub_graphs[0].graph unknown_name",
            "ability_sets.Set.abilities[0].ability unknown_name",
            "timelines.Good.roles.A.clip unknown_name",
            "searches.Lost.sets[0] unknown_name",
            "actions.Bad.roles bad_definition",
            "sets.OfGood[0].owner_role bad_definition",
            "searches.Empty sets_or_action",
            "clips.Short.notifies[0].at past_the_end"
        ]
    );
}

#[test]
fn a_name_that_is_used_twice_is_an_error_within_a_file_across_files_and_in_code() {
    struct Code;
    impl Ability for Code {}

    assert_eq!(problems(r#"(effects: {"A": (), "B": (), "A": ()})"#), ["effects.A repeated_name"]);
    let (mut both, mut extensions) = (content(r#"(effects: {"A": ()})"#), Extensions::default());
    both.append(both.clone());
    extensions.abilities.add("Code", Arc::new(Code)).add("Code", Arc::new(Code));
    let found: Vec<_> = both.check(&extensions).iter().map(|it| format!("{} {}", it.path, it.code)).collect();
    assert_eq!(found, ["extensions.abilities.Code repeated_name", "effects.A repeated_name"]);
}

#[test]
fn a_malformed_tag_is_an_error() {
    assert_eq!(problems(r#"(tags: ["Fine", "Two..Dots", ""])"#), ["tags[1] bad_definition", "tags[2] missing"]);
    let root =
        format!(r#"({GRAB}, sets: {{"Set": [(action: "Grab", owner_role: "Taker")]}}, coverage: {{"Set": ""}})"#);
    assert_eq!(problems(&root), ["coverage.Set missing"]);
}

#[test]
fn numbers_and_times_must_be_in_range() {
    for (ron, path) in [
        (r#"characters: {"A": (pools: [(pool: "P", max: -1)])}"#, "characters.A.pools[0].max"),
        (r#"characters: {"A": (pools: [(pool: "P", start: -1)])}"#, "characters.A.pools[0].start"),
        (r#"characters: {"A": (sockets: {"tip": (0, NaN)})}"#, "characters.A.sockets.tip[1]"),
        (r#"effects: {"A": (speed_scale: NaN)}"#, "effects.A.speed_scale"),
        (r#"effects: {"A": (speed_scale: 1e10)}"#, "effects.A.speed_scale"),
        (r#"effects: {"A": (duration: -0.1)}"#, "effects.A.duration"),
        (r#"abilities: {"A": (cooldown: 86401)}"#, "abilities.A.cooldown"),
        (r#"abilities: {"A": (lasts: seconds(NaN))}"#, "abilities.A.lasts.seconds"),
        (
            r#"inputs: {"Pad": (keys: [(key: "K", action: "A")], mappings: [(action: "A", input: "Input.Fire")])}, triggers: {"A": hold(inf)}"#,
            "triggers.A.hold",
        ),
        (r#"clips: {"C": (length: 1)}, moves: {"A": (clip: "C", rate: 0)}"#, "moves.A.rate"),
    ] {
        assert_eq!(problems(&format!("({ron})")), [format!("{path} out_of_range")]);
    }
}

#[test]
fn a_pool_is_listed_once() {
    let ron = r#"(characters: {"A": (pools: [(pool: "P"), (pool: "Q"), (pool: "P", max: 5)])})"#;
    assert_eq!(problems(ron), ["characters.A.pools[2].pool repeated_name"]);
}

#[test]
fn a_clips_parts_must_lie_within_it_and_in_order() {
    let many = format!("length: 1, windows: [{}]", "(end: 1),".repeat(33));
    for (clip, expected) in [
        ("", "length empty_clip"),
        (r#"length: 1, sections: [(name: "A", at: 1.1)]"#, "sections[0].at past_the_end"),
        (r#"length: 1, notifies: [(name: "A", at: 1.1)]"#, "notifies[0].at past_the_end"),
        ("length: 1, windows: [(end: 1.1)]", "windows[0].end past_the_end"),
        ("length: 1, windows: [(start: 0.5, end: 0.5)]", "windows[0].end empty_window"),
        ("length: 1, windows: [(end: 1, kind: trace((from: 0, to: 361)))]", "windows[0].kind long_swing"),
        ("length: 1, windows: [(end: 1, kind: trace((from: 181, to: -180)))]", "windows[0].kind long_swing"),
        ("length: 1, root_motion: [(at: 0.5), (at: 0.5)]", "root_motion[1].at unordered_keys"),
        (&many, "windows too_many"),
    ] {
        assert_eq!(problems(&format!(r#"(clips: {{"It": ({clip})}})"#)), [format!("clips.It.{expected}")]);
    }
}

#[test]
fn a_clip_may_have_32_windows_and_a_swing_a_whole_turn() {
    let windows = "(end: 1, kind: trace((from: 90, to: 450))),".repeat(32);
    assert_eq!(problems(&format!(r#"(clips: {{"It": (length: 1, windows: [{windows}])}})"#)), [""; 0]);
}

#[test]
fn a_move_has_a_clip_or_a_search_and_only_a_search_fails_to_a_clip() {
    let ron = format!(
        r#"({GRAB}, clips: {{"C": (length: 1)}}, moves: {{
            "A": (), "B": (clip: "C", paired: "Grab"), "C": (clip: "C", on_failure: "C"), "D": (paired: "Grab", on_failure: "D"),
        }}, abilities: {{"E": (clip: "C", does: paired("Grab"))}})"#
    );
    assert_eq!(
        problems(&ron),
        [
            "moves.A clip_or_search",
            "moves.B clip_or_search",
            "moves.C.on_failure cannot_fail",
            "moves.D.on_failure failure_searches",
            "abilities.E.clip clip_cuts_role",
        ]
    );
}

#[test]
fn sub_graphs_must_not_form_a_circle() {
    assert_eq!(
        problems(r#"(graphs: {"A": (sub_graphs: [(graph: "B")]), "B": (sub_graphs: [(graph: "A")]), "C": ()})"#),
        ["graphs.A.sub_graphs repeated_graph", "graphs.B.sub_graphs repeated_graph"]
    );
}

#[test]
fn a_targeting_picker_is_checked() {
    let found = problems(r#"(characters: {"A": (targeting: (picker: custom((name: "Mine"))))})"#);
    assert_eq!(found, ["characters.A.targeting.picker unknown_name"]);
}

#[test]
fn a_tag_that_is_named_once_and_is_a_slip_from_another_is_a_warning() {
    let tagged =
        |tags: &str, listed: &str| problems(&format!(r#"(tags: [{listed}], characters: {{"A": (tags: [{tags}])}})"#));
    for slip in ["Vital.Helth", "State.Gaurding", "state.guarding", "Attack.Unblokable", "Input.LightAttacks"] {
        assert_eq!(tagged(&format!("{slip:?}"), ""), ["characters.A.tags[0] similar_tag"]);
        assert_eq!(tagged(&format!("{slip:?}"), &format!("{slip:?}")), [""; 0]);
    }
    assert_eq!(tagged(r#""Belt.1", "Belt.2", "Hand.L", "Hand.R", "Wave10", "Wave11", "State.Guarding""#, ""), [""; 0]);
    assert_eq!(tagged(r#""Stick.NE", "Stick.NW", "Vital.Helth", "Vital.Helth""#, ""), [""; 0]);
    let role = r#"(actions: {"A": (roles: [(name: "A"), (name: "B", required_tags: ["State.Parying"])])})"#;
    assert_eq!(problems(role), ["actions.A.roles[1].required_tags[0] similar_tag"]);
}

#[test]
fn a_key_that_nothing_maps_and_a_socket_that_nothing_has_are_warnings() {
    assert_eq!(
        problems(r#"(inputs: {"Pad": (keys: [(key: "K", action: "A")])})"#),
        ["inputs.Pad.keys[0].action unmapped_action"]
    );
    let clip =
        r#"(clips: {"A": (length: 1, windows: [(end: 1, kind: telegraph((describes: state, socket: "tpi")))])})"#;
    assert_eq!(problems(clip), ["clips.A.windows[0].kind.telegraph.socket unknown_socket"]);
}
