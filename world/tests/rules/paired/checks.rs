//! Each mistake in a paired action's content is reported at its place, with its code.

use fracas_world::Extensions;

use super::stage::*;

const CLIPS: &str = r#"clips: {
    "Marked": (length: 1, notifies: [(name: "Sync", at: 0.4)]),
    "Blended": (length: 1, blend_in: 0.1, notifies: [(name: "Sync", at: 0.4)]),
    "Lunge": (length: 1, root_motion: [(at: 0.5, forward: 100)]),
    "LateLunge": (length: 1, root_motion: [(at: 0.4), (at: 1, forward: 100)]),
    "Approach": (length: 1, windows: [(start: 0.2, end: 0.6, kind: approach)]),
}"#;

/// A warning ends in a question mark.
#[track_caller]
fn problems(action: &str, timeline: &str, more: &str) -> String {
    let problems = content_of(action, timeline, more).check(&Extensions::default());
    let lines = problems.iter().map(|it| format!("{} {}{}", it.path, it.code, if it.is_warning { "?" } else { "" }));
    Vec::from_iter(lines).join("; ")
}

#[test]
fn a_roles_mistakes_are_found() {
    for (victim, expected) in [
        ("start: 0.5, end: 0.5", "end empty_role"),
        ("speed: fixed(-1)", "speed out_of_range"),
        ("syncs: true", "clip missing"),
        ("travel: clip_driven", "clip missing"),
        (r#"clip: "Lnog""#, "clip unknown_name"),
        (r#"clip: "Long", section: "Two""#, "section unknown_name"),
        (r#"clip: "Long", play_from: 1"#, "play_from empty_clip"),
        (r#"clip: "Lunge""#, "travel glide_hides_motion?"),
        (r#"clip: "Lunge", delay: 0.4"#, ""),
        (r#"clip: "Lunge", travel: in_place"#, ""),
        (r#"clip: "LateLunge""#, ""),
        (r#"clip: "Long", travel: clip_driven"#, "travel never_travels?"),
        (r#"clip: "Approach", travel: clip_driven, play_from: 0.6"#, "travel never_travels?"),
        (r#"clip: "Approach", travel: clip_driven, play_to: 0.2"#, "travel never_travels?"),
        (r#"clip: "Approach", travel: clip_driven"#, ""),
        (r#"clip: "Long", syncs: true"#, "sync_marker no_marker?"),
        (r#"clip: "Marked", syncs: true, play_from: 0.5"#, "play_from joins_after_marker"),
        (r#"clip: "Blended", syncs: true"#, "clip sync_blends"),
        (r#"clip: "Blended""#, ""),
    ] {
        let found = problems(ROLES, &parts("", victim), CLIPS);
        assert_eq!(found.replace("timelines.Act.roles.Victim.", ""), expected, "{victim}");
    }
}

#[test]
fn a_timelines_mistakes_are_found() {
    let (syncs, late) = (r#"clip: "Marked", syncs: true"#, r#"events: [(at: 0.8, role: "Victim")]"#);
    let never = "events[0].at past_the_end?";
    for (timeline, expected) in [
        (&*parts(syncs, syncs), "roles.Victim.syncs second_sync"),
        (r#"roles: {"Vitcim": ()}"#, "roles.Vitcim unknown_name"),
        ("play_rate: 0", "play_rate out_of_range"),
        (r#"events: [(role: "Nobody")]"#, "events[0].role unknown_name"),
        (
            r#"events: [(role: "Victim", does: damage((config: "Kill", from: "Nobody")))]"#,
            "events[0].does unknown_name",
        ),
        (late, never),
        (&format!("{late}, {}", parts(LONG, "")), ""),
        (&format!("{late}, {}, length: 0.8", parts(LONG, "")), ""),
        (&format!("{late}, {}, length: 0.7", parts(LONG, "")), never),
        (&format!("{late}, {}", parts(r#"clip: "Long", end: 0.7"#, "")), never),
        (&format!("{late}, {}", parts(r#"clip: "Short", end: 0.9"#, "")), never),
        (&format!("{late}, length: 1"), never),
        (&format!("{late}, length: 1, release: when_all_finish"), ""),
    ] {
        assert_eq!(problems(ROLES, timeline, CLIPS).replace("timelines.Act.", ""), expected, "{timeline}");
    }
}

#[test]
fn mistakes_in_actions_sets_and_searches_are_found() {
    let offset = r#"roles: [(name: "Attacker", offset: (5, 0)), (name: "Victim")]"#;
    assert_eq!(problems(offset, "", ""), "actions.Act.roles[0].offset anchor_offset?");
    assert_eq!(problems(&format!("{offset}, anchor_mode: centroid"), "", ""), "");
    assert!(problems(r#"roles: [(name: "Alone")]"#, "", "").starts_with("actions.Act.roles "));

    let row = |row| format!(r#"sets: {{"Set": [(action: "Act", owner_role: "Attacker", {row})]}}"#);
    assert!(problems(ROLES, "", &row("weight: -1")).starts_with("sets.Set[0].weight "));
    for (more, expected) in [
        (r#"timelines: {"Other": ()}"#, "timelines.Other unknown_name"),
        (r#"coverage: {"Other": "Big"}"#, "coverage.Other unknown_name"),
        (r#"searches: {"Find": (action: "Act")}"#, "searches.Find sets_or_action"),
        (&row(r#"rules: ["Sight"]"#), "sets.Set[0].rules[0] unknown_name"),
        (&row(r#"picker: custom((name: "Threat"))"#), "sets.Set[0].picker unknown_name"),
    ] {
        assert_eq!(problems(ROLES, "", more), expected);
    }
}

#[test]
fn coverage_names_each_tag_under_its_root_that_no_enabled_row_handles() {
    let rows = r#"tags: ["Attack.Counterable.Low", "Attack.Counterable.High.Left"], sets: {"Set": [
        (action: "Act", owner_role: "Attacker", required_target_tags: ["Attack.Counterable.High"]),
        (action: "Act", owner_role: "Attacker", required_target_tags: ["Attack.Counterable.Kick"], enabled: false),
        (action: "Act", owner_role: "Attacker", required_target_tags: ["Attack.Counterable.Low", "Big"]),
    ]}"#;
    assert_eq!(problems(ROLES, "", rows), "");
    let covered = format!(r#"{rows}, coverage: {{"Set": "Attack.Counterable"}}"#);
    assert_eq!(problems(ROLES, "", &covered), "coverage.Set uncovered_tag?; coverage.Set uncovered_tag?");
    let found = content_of(ROLES, "", &covered).check(&Extensions::default());
    assert!(found[0].message.contains("Counterable.Kick") && found[1].message.contains("Counterable.Low"));
}
