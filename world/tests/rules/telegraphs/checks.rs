//! Telegraphs and styles that cannot work as meant are reported with their place and a code.

use fracas_world::Extensions;

use super::stage::*;

/// Each problem's place within its clip's first window, or else within the content, and its code.
fn found(clip: &str, more: &str) -> Vec<String> {
    let problems = content_of(clip, more).check(&Extensions::default());
    let lines = problems.iter().map(|it| format!("{} {}{}", it.path, it.code, if it.is_warning { "" } else { "!" }));
    lines.map(|line| line.replace("clips.Attack.windows[0].kind.telegraph", "").replace("clips.Attack", "")).collect()
}

fn of_styles(styles: &str) -> Vec<String> {
    let lines = found(&windup(""), &format!(r#"style_sets: {{"Own": (styles: [{styles}])}}"#));
    lines.iter().map(|line| line.replace("style_sets.Own.styles", "")).collect()
}

#[test]
fn a_blow_needs_a_later_swing_or_a_time_to_impact() {
    for (telegraph, lines) in [("", &[" no_impact"][..]), ("time_to_impact: 1", &[]), ("describes: state", &[])] {
        let clip = format!(
            "length: 1, windows: [
                (start: 0.2, end: 0.8, kind: telegraph(({telegraph}))), (start: 0.1, end: 0.3, kind: trace(())),
            ]"
        );
        assert_eq!(found(&clip, ""), lines);
    }
}

#[test]
fn an_attack_to_find_must_be_in_the_same_section() {
    let clip = format!(r#"{}, sections: [(name: "More", at: 0.5)]"#, windup("finds_attack: true"));
    assert_eq!(found(&clip, ""), [".finds_attack no_attack"]);
}

#[test]
fn an_attack_that_goes_unused_warns() {
    for (telegraph, line) in [
        (r#"finds_attack: true, attack: "Cut""#, ".attack unused_attack"),
        ("describes: state, finds_attack: true", ".describes unused_attack"),
        (r#"describes: state, attack: "Cut""#, ".describes unused_attack"),
    ] {
        assert_eq!(found(&windup(telegraph), ""), [line]);
    }
}

#[test]
fn a_tag_that_the_described_attack_lacks_warns_but_not_on_a_feint() {
    for (telegraph, swing, is_lacking) in [
        (r#"attack: "Cut""#, "", true),
        (r#"attack: "Crush""#, "", false),
        ("finds_attack: true", r#"damage: "Cut""#, true),
        ("finds_attack: true", r#"damage: "Crush""#, false),
        ("finds_attack: true", r#"damage: "Cut", tags: ["Attack.Unblockable.Slam"]"#, false),
        ("finds_attack: true", "", false),
        ("", r#"damage: "Cut""#, false),
    ] {
        let clip = windup_to(&format!(r#"tags: ["Attack.Unblockable"], {telegraph}"#), swing);
        let lines = Vec::from_iter(is_lacking.then_some(".tags[0] tag_not_on_attack"));
        assert_eq!(found(&clip, ""), lines, "{telegraph} {swing}");
    }
}

#[test]
fn a_swing_with_no_config_may_get_a_tag_from_any_weapon() {
    let clip = windup(r#"finds_attack: true, tags: ["DamageType.Slash"]"#);
    assert_eq!(found(&clip, ""), [".tags[0] tag_not_on_attack"]);
    assert_eq!(found(&clip, r#"items: {"Sword": (equippable: (), weapon: (damage: "Cut"))}"#), NOTHING);
}

#[test]
fn an_unknown_config_is_one_error_and_no_warning_about_its_tags() {
    assert_eq!(found(&windup(r#"attack: "Cutt", tags: ["Own"]"#), ""), [".attack unknown_name!"]);
    let clip = windup_to(r#"finds_attack: true, tags: ["Own"]"#, r#"damage: "Cutt""#);
    assert_eq!(found(&clip, ""), [".windows[1].kind.trace.damage unknown_name!"]);
}

#[test]
fn an_origin_needs_an_item_with_its_tag_or_code_of_its_name() {
    let clip = windup(r#"origin: item("Item")"#);
    assert_eq!(found(&clip, ""), [".origin no_such_item"]);
    assert_eq!(found(&clip, r#"items: {"Sword": (equippable: (tags: ["Item.Blade"]))}"#), NOTHING);
    assert_eq!(found(&windup(r#"origin: custom("Mine")"#), ""), [".origin.custom unknown_name!"]);
}

#[test]
fn a_flash_must_be_in_its_clip_have_a_length_and_be_a_sound_telegraph() {
    let flash = |flash: &str| format!("length: 1, flashes: [({flash})]");
    let state = "shows: (describes: state)";
    assert_eq!(found(&flash(&format!("at: 1.1, duration: 1, {state}")), ""), [".flashes[0].at past_the_end!"]);
    assert_eq!(found(&flash(state), ""), [".flashes[0].duration no_length"]);
    assert_eq!(found(&flash(state), r#"style_sets: {"Timed": (styles: [(duration: 1)])}"#), NOTHING);
    assert_eq!(found(&flash("duration: 1"), ""), [".flashes[0].shows no_impact"]);
}

#[test]
fn sizes_cannot_be_negative_and_a_rule_must_exist() {
    assert_eq!(found(&windup("shape: cone((half_angle: -1))"), ""), [".shape.cone.half_angle out_of_range!"]);
    assert_eq!(
        found(&windup(""), r#"style_sets: {"Own": (view_rules: [within_distance((distance: -1)), custom("Mine")])}"#),
        [
            "style_sets.Own.view_rules[0].within_distance.distance out_of_range!",
            "style_sets.Own.view_rules[1].custom unknown_name!"
        ]
    );
}

#[test]
fn a_style_that_blocks_what_it_requires_never_matches() {
    assert_eq!(of_styles(r#"(required_tags: ["A.B"], blocked_tags: ["A"])"#), ["[0].blocked_tags never_matches"]);
    assert_eq!(of_styles(r#"(required_tags: ["A"], blocked_tags: ["A.B"])"#), NOTHING);
}

#[test]
fn a_style_that_another_always_beats_never_matches() {
    for (styles, hidden) in [
        (r#"(), (required_tags: ["A"])"#, Some(1)),
        (r#"(required_tags: ["A"]), ()"#, None),
        (r#"(), (required_tags: ["A"], priority: 1)"#, None),
        (r#"(required_tags: ["A.B"]), (required_tags: ["A"], priority: 1)"#, Some(0)),
        (r#"(blocked_tags: ["B"]), (required_tags: ["A"])"#, None),
        (r#"(blocked_tags: ["B.C"]), (blocked_tags: ["B"])"#, Some(1)),
        (r#"(blocked_tags: ["B"]), (blocked_tags: ["B.C"])"#, None),
    ] {
        let lines = Vec::from_iter(hidden.map(|n| format!("[{n}].priority never_matches")));
        assert_eq!(of_styles(styles), lines, "{styles}");
    }
}
