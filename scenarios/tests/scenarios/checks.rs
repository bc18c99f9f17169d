//! A bad scenario is refused by cause, with all of its problems at once.

use fracas_scenarios::Scenario;
use fracas_world::Extensions;

use crate::support::*;

/// Each finding's path and code.
fn problems(scenario: Scenario) -> Vec<String> {
    let found = scenario.check(&Extensions::default());
    assert_eq!(scenario.start(&Extensions::default()).err().as_ref(), Some(&found));
    found.0.iter().map(|it| format!("{} {}", it.error.path, it.code)).collect()
}

#[test]
fn every_mistake_of_a_script_is_reported_at_once() {
    let script = r#"script: [
        (at: 3, who: "hero", does: tap("E")),
        (at: 0, who: "heor", does: tap("E")),
        (at: 0, who: "hero", does: inject("Input.Gaurd")),
        (at: 0, who: "hero", does: suffer("Nothing")),
        (at: 1, who: "foe", does: tap("E")),
        (at: 0.5, who: "foe", does: despawn),
    ]"#;
    assert_eq!(
        problems(duel(script)),
        [
            "script[0].at out_of_range",
            "script[1].who unknown_name",
            "script[2].does unknown_name",
            "script[3].does unknown_name",
            "script[4].who despawned"
        ]
    );
}

#[test]
fn an_expectation_that_could_never_fail_or_never_pass_is_an_error() {
    let expected = r#"
        expect_events: [(event: hit, who: "nobody", count: 0), (event: hit, from: 1, until: 0.5)],
        expect_states: [(who: "foe", at: 9, lacks: ["State.Stagered"], clip: "Gone")]"#;
    assert_eq!(
        problems(duel(expected)),
        [
            "expect_events[0].who unknown_name",
            "expect_events[1].until out_of_range",
            "expect_states[0].at out_of_range",
            "expect_states[0].lacks[0] unknown_name",
            "expect_states[0].clip unknown_name"
        ]
    );
}

#[test]
fn characters_walls_spots_minds_and_armies_are_checked() {
    let text = r#"(
        include: ["builtin:game"],
        minds: {"Odd": (range: -1, habits: [(input: "Input.Gone", within: 1, chance: 2)])},
        characters: [
            (name: "a", kind: "Hero", position: (0, 0, 0), tags: ["Gone"], pools: {"Vital.Health": 999}),
            (name: "a", kind: "Gone", position: (0, 0, 0)),
            (name: "b", kind: "Dummy", position: (1e99, 0, 0), mind: "Odd"),
        ],
        walls: [(from: (0, 0), to: (1, 1), material: "Gone")],
        spots: [(name: "s", action: "Gone", instigator: "A", position: (0, 0, 0))],
        armies: (size: 4000000, troops: [(kind: "Soldier", mind: "Gone", weight: 0)]),
    )"#;
    assert_eq!(
        problems(read(text).unwrap()),
        [
            "minds.Odd.range out_of_range",
            "minds.Odd.habits[0].input unknown_name",
            "minds.Odd.habits[0].chance out_of_range",
            "characters[0].tags[0] unknown_name",
            "characters[0].pools.Vital.Health out_of_range",
            "characters[1].name repeated_name",
            "characters[1].kind unknown_name",
            "characters[2].position bad_value",
            "characters[2].mind mind_without_targeting",
            "walls[0] unknown_name",
            "spots[0] unknown_name",
            "armies.size out_of_range",
            "armies.troops out_of_range",
            "armies.troops[0].mind unknown_name"
        ]
    );
    assert_eq!(problems(read("(seconds: 0, tick_rate: 7)").unwrap()), ["seconds out_of_range", "tick_rate bad_value"]);
}

#[test]
fn bad_content_does_not_hide_the_scenarios_own_mistakes() {
    let text = r#"(
        content: (clips: {"Cut": ()}),
        characters: [(name: "a", kind: "Gone", position: (0, 0, 0))],
        script: [(at: 0, who: "b", does: despawn)],
    )"#;
    let expected =
        ["content.clips.Cut.length empty_clip", "characters[0].kind unknown_name", "script[0].who unknown_name"];
    assert_eq!(problems(read(text).unwrap()), expected);
}

#[test]
fn a_set_that_leaves_a_tag_uncovered_is_a_warning_and_the_scenario_still_runs() {
    let scenario = duel(r#"content: (tags: ["Attack.Counterable.Kick"])"#);
    let warning = start(scenario).warnings().to_string();
    assert!(warning.starts_with("warning: builtin:game:"), "{warning}");
    assert!(
        warning
            .ends_with("no row of the set handles Attack.Counterable.Kick; add one that requires it [uncovered_tag]\n")
    );
}

#[test]
fn a_file_of_another_kind_or_version_is_refused_as_such() {
    assert_eq!(
        read("(version: 2, weather: rain)").unwrap_err(),
        "a.ron:1:11: version: this build reads scenarios up to version 1, and this is 2"
    );
    assert_eq!(
        read("(secnods: 1)").unwrap_err(),
        r#"a.ron:1:2: secnods: unknown key "secnods"; did you mean "seconds"?"#
    );
    let scene = Scenario::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/ambush.ron")).unwrap_err();
    assert!(scene.to_string().ends_with("this is a scene and no scenario; give it to `fracas pair`"));
    assert_eq!(
        Scenario::open("exectuion").unwrap_err().to_string(),
        r#"exectuion: there is no such file, and there is no built-in scenario named "exectuion"; did you mean "execution"?"#
    );
}

#[test]
fn a_likely_mix_up_is_named_with_its_fix() {
    assert!(read(r#"(clips: {"Cut": (length: 1)})"#).unwrap_err().contains("under the key `content`"));
    assert!(read(r#"(include: ["game"])"#).unwrap_err().ends_with(r#"the built-in one is "builtin:game""#));
    assert!(
        read(r#"(include: ["builtin:arena"])"#)
            .unwrap_err()
            .starts_with("a.ron:1:12: include[0]: this is a whole scenario")
    );
    assert!(findings(&duel(r#"content: (clips: {"Cut": (length: 1)})"#))[0].contains("start from `fracas show game`"));
}

#[test]
fn json_may_name_its_schema() {
    let source = fracas_format::Source::from_bytes("a.json", br#"{"$schema": "s.json", "seed": 3}"#).unwrap();
    assert_eq!(Scenario::read(source).unwrap().def.seed, Some(3));
}

#[test]
fn a_forgotten_include_or_prefix_is_suggested() {
    let said = |scenario: Scenario| scenario.check(&Extensions::default()).to_string();
    let alone = said(read(r#"(characters: [(name: "a", kind: "Hero", position: (0, 0, 0))])"#).unwrap());
    assert!(alone.contains(r#"`include: ["builtin:game"]`"#), "{alone}");
    let bare = said(duel(r#"script: [(at: 0, who: "hero", does: inject("Dodge"))]"#));
    assert!(bare.contains(r#"did you mean "Input.Dodge"?"#) && !bare.contains("include"), "{bare}");
}
