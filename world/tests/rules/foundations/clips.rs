//! A clip raises every notify that it crosses, once and in order, and holds a window's tags just while that is open.

use std::assert_matches;

use fracas_world::{Error, Extensions, SearchDef, seconds};

use super::GRAB;
use crate::input::rig::{Rig, rig, rig_with};
use crate::support::feet;

const NOTIFIES: &str = r#"length: 0.5,
    notifies: [(name: "Last", at: 0.5), (name: "B", at: 0.13), (name: "A", at: 0.11), (name: "First", at: 0)]"#;

/// `!Aim` plays the clip as the move `It`, and `!Dodge` cancels that.
fn playing(clip: &str, rate: f64, tick_rate: u32) -> Rig {
    let tables = format!(
        r#"clips: {{"It": ({clip})}}, moves: {{"It": (clip: "It", rate: {rate}, cancels: ["Input.Dodge"])}},
        graphs: {{"Own": (transitions: [(input: "Input.Aim", to: "It")])}}"#
    );
    rig_with(r#"graph: "Own""#, &tables, Extensions::default(), tick_rate)
}

#[test]
fn notifies_come_once_each_from_the_very_start_to_the_very_end() {
    assert_eq!(
        playing(NOTIFIES, 1.0, 100).story("!Aim 99"),
        ["0 It started", "0 notify First", "10 notify A", "12 notify B", "49 notify Last", "49 It ended"]
    );
}

#[test]
fn notifies_on_the_ends_of_two_ticks_in_a_row_come_once_each() {
    let clip = r#"length: 0.5, notifies: [(name: "A", at: 0.1), (name: "B", at: 0.11)]"#;
    assert_eq!(playing(clip, 1.0, 100).story("!Aim 20")[1..], ["9 notify A", "10 notify B"]);
}

#[test]
fn notifies_that_one_tick_crosses_come_in_order_of_time() {
    assert_eq!(playing(NOTIFIES, 1.0, 30).story("!Aim 9")[2..], ["3 notify A", "3 notify B"]);
}

#[test]
fn a_moves_rate_scales_its_clip() {
    assert_eq!(
        playing(NOTIFIES, 2.0, 100).story("!Aim 99")[2..],
        ["5 notify A", "6 notify B", "24 notify Last", "24 It ended"]
    );
}

#[test]
fn a_tag_window_includes_its_start_and_excludes_its_end() {
    let mut rig = playing(r#"length: 0.5, windows: [(start: 0.02, end: 0.04, kind: tags(["Open"]))]"#, 1.0, 100);
    let held = ["!Aim 1", "1", "1", "1"].map(|script| {
        rig.story(script);
        rig.hero().has_tag("Open")
    });
    assert_eq!(held, [false, true, true, false]);
}

#[test]
fn a_cut_clip_drops_its_tags_and_raises_no_more_notifies() {
    let mut rig = playing(&format!(r#"{NOTIFIES}, windows: [(end: 0.5, kind: tags(["Open"]))]"#), 1.0, 100);
    rig.story("!Aim 5");
    assert!(rig.hero().has_tag("Open"));
    assert_eq!(rig.story("!Dodge 99"), ["0 It cut"]);
    assert!(!rig.hero().has_tag("Open"));
}

#[test]
fn the_host_can_take_a_clip_forward_and_never_back() {
    let mut rig = playing(NOTIFIES, 1.0, 100);
    assert_matches!(rig.world.set_clip_time(rig.id, seconds(0.1)), Err(Error::Lacks { .. }));
    rig.story("!Aim 1");
    for (time, notifies) in [(0.3, &["0 notify A", "0 notify B"][..]), (0.05, &[])] {
        rig.world.set_clip_time(rig.id, seconds(time)).unwrap();
        assert_eq!(rig.story("1"), notifies);
        assert_eq!(rig.hero().playing().unwrap().time, seconds(0.3));
    }
}

#[test]
fn root_motion_ends_in_the_same_place_at_any_tick_rate() {
    for rate in [30, 100, 144] {
        let keys = "length: 0.5, root_motion: [(at: 0.11, forward: 50), (at: 0.5, forward: 80, right: 20, yaw: 90)]";
        let mut rig = playing(keys, 1.0, rate);
        rig.story("!Aim 99");
        assert_eq!(feet(&rig.world, rig.id), [80.0, 20.0]);
        assert!((rig.hero().pose().facing[1] - 1.0).abs() < 1e-9);
    }
}

#[test]
fn root_motion_is_even_between_two_keys() {
    let mut rig =
        playing("length: 0.5, root_motion: [(at: 0.1, forward: 50), (at: 0.5, forward: 90, right: 20)]", 1.0, 100);
    rig.story("!Aim 20");
    assert_eq!(feet(&rig.world, rig.id), [60.0, 5.0]);
}

#[test]
fn a_role_that_starts_from_a_section_skips_what_comes_before_it() {
    let mut rig = rig(
        "",
        &format!(
            r#"{GRAB}, clips: {{"It": ({NOTIFIES}, sections: [(name: "Late", at: 0.13)])}},
            timelines: {{"Grab": (roles: {{"Taker": (clip: "It", section: "Late")}})}}"#
        ),
    );
    rig.foe(100.0, 0.0);
    rig.world.try_play(rig.id, &SearchDef::action("Grab", "Taker")).unwrap().unwrap();
    assert_eq!(rig.story("99"), ["0 notify B", "36 notify Last"]);
}
