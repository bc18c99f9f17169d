//! When a clip announces, what it says, and which tags the character holds meanwhile.

use fracas_world::{Event, SearchDef};

use super::stage::*;
use crate::support::{settings, world_with};

const COUNTERABLE: &str = r#"tags: ["Attack.Counterable"]"#;

#[test]
fn a_window_shows_its_marker_and_holds_its_tags_from_its_start_until_its_end() {
    let mut world = stage(&windup(COUNTERABLE), "");
    attack(&mut world);
    for (ticks, lines, is_held) in [
        (19, &[][..], false),
        (1, &["20 shown Flare"], true),
        (59, &[], true),
        (1, &["80 hidden Flare"], false),
        (40, &[], false),
    ] {
        assert_eq!(log(&mut world, ticks), lines);
        assert_eq!(has(&world, FOE, "Attack.Counterable"), is_held);
    }
}

#[test]
fn a_cut_withdraws_the_marker_and_the_tags() {
    let mut world = stage(&windup(COUNTERABLE), "");
    midway(&mut world);
    press(&mut world, FOE, "Input.Dodge");
    assert_eq!(log(&mut world, 50), ["51 hidden Flare"]);
    assert!(!has(&world, FOE, "Attack.Counterable"));
}

#[test]
fn all_that_is_announced_is_held_with_nobody_watching() {
    let mut world = empty(&windup_to("finds_attack: true", &format!(r#"damage: "Cut", {COUNTERABLE}"#)), "");
    world.spawn("Foe", at(0.0, 0.0, 0.0)).unwrap();
    assert_eq!(midway(&mut world), []);
    assert_eq!(world.character(FOE).unwrap().tags(), ["Attack.Counterable", "DamageType.Slash"]);
    run(&mut world, 30);
    assert_eq!(world.character(FOE).unwrap().tags(), NOTHING);
}

#[test]
fn the_tags_come_from_the_swing_a_named_config_or_the_window_alone() {
    for (telegraph, tags) in [
        ("finds_attack: true", &["Attack.Counterable", "DamageType.Slash"][..]),
        (r#"finds_attack: true, tags: ["Own"]"#, &["Attack.Counterable", "DamageType.Slash", "Own"]),
        (r#"finds_attack: true, attack: "Crush""#, &["Attack.Counterable", "DamageType.Slash"]),
        (r#"attack: "Crush", tags: ["Own"]"#, &["Attack.Unblockable", "Own"]),
        (r#"tags: ["Own"]"#, &["Own"]),
        ("", &[]),
        (r#"describes: state, finds_attack: true, attack: "Crush", tags: ["State.Staggered"]"#, &["State.Staggered"]),
    ] {
        let mut world = stage(&windup_to(telegraph, &format!(r#"damage: "Cut", {COUNTERABLE}"#)), "");
        assert_eq!(tags_of(&midway(&mut world)[0]), tags, "{telegraph}");
        assert_eq!(world.character(FOE).unwrap().tags(), tags, "{telegraph}");
    }
}

#[test]
fn a_swing_with_no_config_has_the_tags_of_its_weapon() {
    for (swing, tags) in [("", ["Attack.Unblockable"]), (r#"damage: "Cut""#, ["DamageType.Slash"])] {
        let mut world = facing(empty(&windup_to("finds_attack: true", swing), ""), "Brute");
        assert_eq!(tags_of(&midway(&mut world)[0]), tags);
    }
}

#[test]
fn the_attack_is_the_earliest_later_swing_of_the_same_section() {
    for (section, tags) in [(0.2, &["Next"][..]), (0.85, &["Next"]), (0.8, &[]), (0.6, &[])] {
        let clip = format!(
            r#"length: 1, sections: [(name: "More", at: {section})], windows: [
                (start: 0.9, end: 1, kind: trace((tags: ["Last"]))), (start: 0.8, end: 0.9, kind: trace((tags: ["Next"]))),
                (start: 0.1, end: 0.3, kind: trace((tags: ["Earlier"]))),
                (start: 0.2, end: 0.8, kind: telegraph((finds_attack: true))),
            ]"#
        );
        assert_eq!(tags_of(&midway(&mut stage(&clip, ""))[0]), tags, "{section}");
    }
}

#[test]
fn a_tag_that_this_wielders_weapon_lacks_warns_once() {
    let clip = windup(r#"finds_attack: true, tags: ["Attack.Unblockable"]"#);
    for (foe, warnings) in [("Foe", &["20 warning"][..]), ("Brute", &[])] {
        let (mut world, mut lines) = (facing(empty(&clip, ""), foe), Vec::new());
        for _ in 0..2 {
            attack(&mut world);
            lines.extend(log(&mut world, 100).into_iter().filter(|line| line.contains("warning")));
        }
        assert_eq!(lines, warnings);
    }
}

fn flash(duration: f64) -> String {
    format!("length: 1, flashes: [(at: 0.2, duration: {duration}, shows: (describes: state, {COUNTERABLE}))]")
}

#[test]
fn a_flash_lasts_its_own_duration_or_else_its_styles_and_holds_no_tags() {
    for (own, hidden) in [(0.3, "50 hidden none"), (0.0, "170 hidden none")] {
        let mut world = styled(&flash(own), "styles: [(duration: 1.5)]");
        attack(&mut world);
        assert_eq!(log(&mut world, 20), ["20 shown none"]);
        assert_eq!(tags_of(&marker(&world)), ["Attack.Counterable"]);
        assert!(!has(&world, FOE, "Attack.Counterable"));
        assert_eq!(log(&mut world, 200), [hidden]);
    }
}

#[test]
fn a_cut_leaves_a_flash_up() {
    let mut world = stage(&flash(0.5), "");
    midway(&mut world);
    press(&mut world, FOE, "Input.Dodge");
    assert_eq!(log(&mut world, 50), ["70 hidden Flare"]);
}

#[test]
fn a_flash_with_no_length_shows_nothing_and_warns_once_for_each_clip() {
    let more = r#"abilities: {"Twin": (clip: "Twin")}, ability_sets: {"Twin": (abilities: [(ability: "Twin")])}"#;
    let mut content = content_of(&flash(0.0), more);
    let twin = content.clips.named("Attack").unwrap().clone();
    content.clips.add("Twin", twin);
    let mut world = facing(world_with(content, Default::default(), settings()), "Foe");
    for lines in [&["20 warning"][..], &[]] {
        attack(&mut world);
        assert_eq!(log(&mut world, 100), lines);
    }
    world.grant(FOE, "Twin").unwrap();
    world.activate(FOE, "Twin").unwrap().unwrap();
    let is_named = |event: &Event| matches!(event, Event::Warning { message } if message.contains("\"Twin\""));
    assert_eq!(run(&mut world, 100).into_iter().filter(is_named).count(), 1);
}

#[test]
fn telegraphs_on_a_clips_very_ends_or_between_two_ticks_are_announced_once() {
    for (parts, lines) in [
        ("flashes: [(at: 0, duration: 0.1)]", ["1 shown Flare", "11 hidden Flare"]),
        ("flashes: [(at: 1, duration: 0.1)]", ["100 shown Flare", "110 hidden Flare"]),
        ("windows: [(start: 0, end: 1, kind: telegraph(()))]", ["1 shown Flare", "100 hidden Flare"]),
        ("windows: [(start: 0.202, end: 0.204, kind: telegraph(()))]", ["21 shown Flare", "21 hidden Flare"]),
    ] {
        let mut world = stage(&format!("length: 1, {parts}"), "");
        attack(&mut world);
        assert_eq!(log(&mut world, 150), lines, "{parts}");
    }
}

#[test]
fn a_role_announces_only_what_is_in_its_share_of_the_clip() {
    for (share, lines) in [
        ("play_from: 0.5", &["1 shown Flare", "30 hidden Flare"][..]),
        ("play_to: 0.5", &["20 shown Flare", "50 hidden Flare"]),
        ("play_from: 0.8", &[]),
        ("play_to: 0.2", &[]),
    ] {
        let more = format!(
            r#"actions: {{"Act": (roles: [(name: "One"), (name: "Two", offset: (300, 0))])}},
            timelines: {{"Act": (roles: {{"One": (clip: "Attack", {share})}})}}"#
        );
        let mut world = stage(&windup(""), &more);
        world.try_play(FOE, &SearchDef::action("Act", "One")).unwrap().unwrap();
        assert_eq!(log(&mut world, 100), lines, "{share}");
    }
}
