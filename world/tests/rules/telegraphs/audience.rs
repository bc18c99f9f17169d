//! Who is warned: viewers, shapes, teams, view rules, and those who come late.

use std::sync::{Arc, Mutex};

use fracas_world::{
    Announcement, CharacterRef, Control, Extensions, Hook, HookCall, Id, SearchDef, Spawn, ViewRule, World, seconds,
};

use super::stage::*;
use crate::support::{content, settings, world_with};

fn viewers(world: &mut World) -> Vec<u32> {
    midway(world).iter().map(|marker| marker.viewer.0).collect()
}

/// Whether the hero is warned at a distance, this many degrees to the right of a foe who faces +Y.
fn is_warned(telegraph: &str, rules: &str, distance: f64, degrees: f64) -> bool {
    let mut world = styled(&windup(telegraph), &format!("styles: [()], view_rules: [{rules}]"));
    let (sin, cos) = (90.0 + degrees).to_radians().sin_cos();
    put(&mut world, FOE, [0.0; 2], 90.0);
    put(&mut world, HERO, [distance * cos, distance * sin], 0.0);
    viewers(&mut world) == [2]
}

#[test]
fn only_local_players_with_styles_are_warned_and_never_of_themselves() {
    let mut world = empty(&windup("shape: everywhere"), "");
    let people = [
        ("Foe", Control::Player),
        ("Hero", Control::Player),
        ("Hero", Control::Ai),
        ("Hero", Control::Remote),
        ("Bystander", Control::Player),
        ("Hero", Control::Player),
    ];
    for (n, (kind, control)) in (0..).zip(people) {
        world.spawn(kind, Spawn { control, ..at(0.0, f64::from(n) * 200.0, 0.0) }).unwrap();
    }
    [FOE, Id(3)].into_iter().for_each(|id| world.set_styles(id, Some("Plain")).unwrap());
    assert_eq!(viewers(&mut world), [2, 6]);
    assert_eq!([1, 2, 3, 4, 5].map(|id| world.styles_of(Id(id)).is_some()), [true, true, false, false, false]);
}

#[test]
fn the_default_shape_reaches_500_all_round() {
    for degrees in [0.0, 37.0, 90.0, 180.0, -120.0].into_iter().chain((1..12).map(f64::from)) {
        assert!(is_warned("", "", 500.0, degrees) && !is_warned("", "", 500.01, degrees), "{degrees}");
    }
    let small = "shape: sphere((radius: 200))";
    assert!(is_warned(small, "", 200.0, 0.0) && !is_warned(small, "", 201.0, 0.0));
}

#[test]
fn a_shape_is_measured_from_the_announced_socket() {
    for (distance, degrees, is_reached) in [(300.0, 0.0, true), (301.0, 0.0, false), (700.0, 180.0, true)] {
        assert_eq!(is_warned(r#"socket: "tail""#, "", distance, degrees), is_reached, "{distance}");
    }
}

#[test]
fn a_cone_reaches_500_and_60_degrees_to_each_side_of_its_yaw() {
    for (cone, distance, degrees, is_reached) in [
        ("", 500.0, 60.0, true),
        ("", 500.0, -60.0, true),
        ("", 501.0, 0.0, false),
        ("", 300.0, 61.0, false),
        ("", 300.0, -61.0, false),
        ("yaw: 90", 300.0, 150.0, true),
        ("yaw: 90", 300.0, 29.0, false),
        ("yaw: 90", 300.0, -90.0, false),
        ("half_angle: 180", 300.0, 180.0, true),
    ] {
        let shape = format!("shape: cone(({cone}))");
        assert_eq!(is_warned(&shape, "", distance, degrees), is_reached, "{cone} {distance} {degrees}");
    }
}

#[test]
fn one_who_stands_on_the_origin_is_inside_any_cone() {
    for cone in ["", "yaw: 135", "yaw: -135", "radius: 0.5"] {
        let mut world = stage(&windup(&format!(r#"socket: "tail", shape: cone((half_angle: 0, {cone}))"#)), "");
        put(&mut world, HERO, [-200.0, 0.0], 0.0);
        assert_eq!(viewers(&mut world), [2], "{cone}");
    }
}

#[test]
fn a_shape_leaves_out_teammates_and_having_none_skips_team_and_range() {
    for (telegraph, warned) in [
        ("", &[3, 4][..]),
        ("teams: allies", &[2]),
        ("teams: any", &[2, 3, 4, 5]),
        ("shape: everywhere", &[2, 3, 4, 5, 6]),
    ] {
        let mut world = empty(&windup(telegraph), "");
        world.spawn("Foe", at(0.0, 0.0, 0.0).team(1)).unwrap();
        for (y, team) in [(0.0, Some(1)), (100.0, Some(2)), (200.0, None), (300.0, Some(2)), (9000.0, Some(2))] {
            world.spawn("Hero", Spawn { team, ..at(300.0, y, 0.0).player() }).unwrap();
        }
        world.set_never_enemies(FOE, &[Id(5)]).unwrap();
        assert_eq!(viewers(&mut world), warned, "{telegraph}");
    }
}

#[test]
fn the_distance_rule_accepts_1500_from_the_attackers_middle() {
    let (telegraph, rule) = (r#"shape: everywhere, socket: "tail""#, "within_distance(())");
    assert!(is_warned(telegraph, rule, 1500.0, 0.0) && !is_warned(telegraph, rule, 1500.01, 180.0));
    assert!(!is_warned(telegraph, "within_distance((distance: 299))", 300.0, 0.0));
}

#[test]
fn the_facing_rule_accepts_75_degrees_to_each_side() {
    for (degrees, is_faced) in [(75.0, true), (-75.0, true), (76.0, false), (-76.0, false)] {
        assert_eq!(is_warned("", "facing_viewer(())", 300.0, degrees), is_faced, "{degrees}");
    }
    assert!(is_warned("", "facing_viewer((half_angle: 180))", 300.0, 180.0));
}

#[test]
fn every_rule_must_agree() {
    assert!(is_warned("", "", 300.0, 180.0) && is_warned("", "within_distance(())", 300.0, 180.0));
    assert!(!is_warned("", "within_distance(()), facing_viewer(())", 300.0, 180.0));
}

/// Shows a warning to those on team 7, and notes what it is asked.
#[derive(Default)]
struct OnlySeven(Mutex<Vec<String>>);

impl ViewRule for OnlySeven {
    fn shows(&self, it: &Announcement, viewer: CharacterRef) -> bool {
        let (subject, Announcement { tags, socket, time_to_impact, .. }) = (it.subject.id(), it);
        self.0.lock().unwrap().push(format!("{subject} to {}: {tags:?} {socket:?} {time_to_impact:?}", viewer.id()));
        viewer.team() == Some(7)
    }
}

#[test]
fn a_games_rule_is_asked_once_and_only_after_shape_team_and_style() {
    let sets = r#"style_sets: {
        "Ruled": (styles: [()], view_rules: [custom("Seven")]), "Bare": (view_rules: [custom("Seven")]),
    }"#;
    let rule = Arc::new(OnlySeven::default());
    let clip = windup(r#"attack: "Cut", socket: "head""#);
    let mut world = coded(&clip, sets, |it| _ = it.view_rules.add("Seven", rule.clone()));
    world.set_team(FOE, Some(1)).unwrap();
    world.set_styles(HERO, Some("Ruled")).unwrap();
    for (y, team, set) in [(100.0, 7, "Ruled"), (900.0, 7, "Ruled"), (200.0, 1, "Ruled"), (300.0, 7, "Bare")] {
        let id = world.spawn("Bystander", at(300.0, y, 0.0).team(team).player()).unwrap();
        world.set_styles(id, Some(set)).unwrap();
    }
    assert_eq!(viewers(&mut world), [3]);
    let asked = [2, 3].map(|id| format!(r#"1 to {id}: ["DamageType.Slash"] Some("head") Some(0.6 s)"#));
    assert_eq!(*rule.0.lock().unwrap(), asked);
}

#[test]
fn a_games_rule_is_given_no_time_to_impact_for_a_feint_or_a_state() {
    let sets = r#"style_sets: {"Ruled": (styles: [()], view_rules: [custom("Seven")])}"#;
    for telegraph in ["", "describes: state", "describes: state, time_to_impact: 0.6"] {
        let rule = Arc::new(OnlySeven::default());
        let clip = format!("length: 1, windows: [(start: 0.2, end: 0.8, kind: telegraph(({telegraph})))]");
        let mut world = coded(&clip, sets, |it| _ = it.view_rules.add("Seven", rule.clone()));
        world.set_styles(HERO, Some("Ruled")).unwrap();
        midway(&mut world);
        assert_eq!(*rule.0.lock().unwrap(), ["1 to 2: [] None None"], "{telegraph}");
    }
}

#[test]
fn leaving_the_range_keeps_a_marker_and_entering_it_brings_none() {
    for (before, after, lines) in [(300.0, 9000.0, &["80 hidden Flare"][..]), (9000.0, 300.0, &[])] {
        let mut world = stage(&windup(""), "");
        put(&mut world, HERO, [before, 0.0], 0.0);
        midway(&mut world);
        put(&mut world, HERO, [after, 0.0], 0.0);
        assert_eq!(log(&mut world, 50), lines);
    }
}

#[test]
fn a_late_viewer_is_judged_where_it_stands_and_sees_the_present_progress() {
    let mut world = empty(&windup(""), "");
    world.spawn("Foe", at(0.0, 0.0, 0.0)).unwrap();
    midway(&mut world);
    let [near, _] = [300.0, 501.0].map(|x| world.spawn("Hero", at(x, 0.0, 0.0).player()).unwrap());
    let late = marker(&world);
    assert_eq!((late.viewer, late.progress, late.time_to_impact), (near, 0.5, seconds(0.3)));
    assert_eq!(log(&mut world, 50), ["51 shown Flare", "80 hidden Flare"]);
}

#[test]
fn a_late_viewer_is_shown_each_window_that_is_open_and_no_other() {
    let window = |(tag, start, end)| format!(r#"(start: {start}, end: {end}, kind: telegraph((tags: ["{tag}"])))"#);
    let windows = [("Over", 0.1, 0.3), ("Early", 0.2, 0.8), ("Late", 0.4, 0.8), ("Coming", 0.6, 0.8)].map(window);
    let mut world = stage(&format!("length: 1, windows: [{}]", windows.join(",")), "");
    midway(&mut world);
    world.set_styles(HERO, Some("Other")).unwrap();
    assert_eq!(Vec::from_iter(world.markers().map(tags_of)), [["Early"], ["Late"]]);
}

#[test]
fn one_who_comes_as_a_clip_begins_is_shown_its_opening_window_once() {
    let more = r#"actions: {"Act": (roles: [(name: "One"), (name: "Two", offset: (300, 0))])},
        timelines: {"Act": (roles: {"One": (clip: "Attack")})}"#;
    let mut world = stage("length: 1, windows: [(start: 0, end: 0.8, kind: telegraph(()))]", more);
    world.try_play(FOE, &SearchDef::action("Act", "One")).unwrap().unwrap();
    world.set_styles(HERO, Some("Other")).unwrap();
    assert_eq!(log(&mut world, 100), ["1 shown Glow", "80 hidden Glow"]);
}

#[test]
fn a_late_viewer_misses_a_flash() {
    let mut world = stage("length: 1, flashes: [(at: 0.2, duration: 5)]", "");
    assert_eq!(midway(&mut world).len(), 1);
    world.spawn("Hero", at(0.0, 300.0, 0.0).player()).unwrap();
    assert_eq!(marker(&world).viewer, HERO);
}

struct Restyle(Option<&'static str>);

impl Hook for Restyle {
    fn notify(&self, call: HookCall, _: &str) {
        call.world.set_styles(HERO, self.0).unwrap();
    }
}

#[test]
fn styles_that_a_hook_sets_count_for_an_announcement_later_in_that_tick() {
    let more = r#"
        actions: {"Act": (roles: [(name: "One"), (name: "Two", offset: (300, 0))])},
        timelines: {"Act": (roles: {"One": (clip: "Cue", hooks: [custom("Restyle")])})},
    "#;
    for (set, lines) in [(None, &[][..]), (Some("Other"), &["20 shown Glow", "80 hidden Glow"])] {
        let mut all = content_of(&windup(""), more);
        all.append(content(r#"(clips: {"Cue": (length: 1, notifies: [(name: "Go", at: 0.2)])})"#));
        let mut extensions = Extensions::default();
        extensions.hooks.add("Restyle", Arc::new(Restyle(set)));
        let mut world = facing(world_with(all, extensions, settings()), "Foe");
        world.try_play(FOE, &SearchDef::action("Act", "One")).unwrap().unwrap();
        let third = world.spawn("Foe", at(300.0, 300.0, 0.0)).unwrap();
        press(&mut world, third, "Input.Attack");
        assert_eq!(log(&mut world, 100), lines);
    }
}
