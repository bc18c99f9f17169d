//! A role gets to its slot in the way, and at the speed, that its timeline gives.

use fracas_world::{Extensions, Settings, Spawn, World};

use super::stage::*;
use crate::support::{settings, world_with};

const CLIPS: &str = r#"clips: {
    "Approach": (length: 1, windows: [(start: 0.2, end: 0.6, kind: approach)]),
    "Warp": (length: 1, windows: [(start: 0.2, end: 0.6, kind: warp("PairedAction"))]),
    "Other": (length: 1, windows: [(start: 0.2, end: 0.6, kind: warp("Other"))]),
    "Reel": (length: 1, root_motion: [(at: 1, forward: -100)]),
    "Stagger": (length: 1, root_motion: [(at: 1, forward: -100)], windows: [(start: 0.2, end: 0.6, kind: approach)]),
}"#;

/// The victim is 300 beyond its slot.
fn far(kind: &str, victim: &str) -> World {
    let world = stage(&format!("{ROLES}, max_slot_distance: 0"), &parts(LONG, victim), CLIPS);
    let mut world = with(world, &[PAIR[0], (kind, 410, 0, 180)]);
    world.play_cast("Act", &[Some(A), Some(B)], None).unwrap().unwrap();
    world
}

/// Its x after each fifth of a second.
fn path(mut world: World) -> [f64; 5] {
    [(); 5].map(|()| {
        run(&mut world, 20);
        feet(&world, B)[0]
    })
}

#[test]
fn a_glide_is_straight_and_even_with_the_shortest_turn() {
    let mut world = with(stage(ROLES, "", ""), &[PAIR[0], ("Man", 190, 40, 260)]);
    start(&mut world);
    for expected in [([170.0, 30.0], 240), ([150.0, 20.0], 220), ([130.0, 10.0], 200), ([110.0, 0.0], 180)] {
        run(&mut world, 10);
        assert_eq!((feet(&world, B), yaw(&world, B)), expected);
        assert_eq!(feet(&world, A), [0.0, 0.0]);
    }
}

#[test]
fn each_way_of_travelling_moves_when_it_should() {
    for (victim, expected) in [
        (LONG, [260.0, 110.0, 110.0, 110.0, 110.0]),
        ("approach: 1", [350.0, 290.0, 230.0, 170.0, 110.0]),
        ("approach: 0", [110.0; 5]),
        (r#"clip: "Approach", travel: in_place"#, [410.0; 5]),
        (r#"clip: "Approach", travel: clip_driven"#, [410.0, 260.0, 110.0, 110.0, 110.0]),
        (r#"clip: "Warp", travel: clip_driven"#, [410.0, 260.0, 110.0, 110.0, 110.0]),
        (r#"clip: "Other", travel: clip_driven"#, [410.0; 5]),
        (r#"clip: "Approach", travel: clip_driven, play_from: 0.4"#, [110.0; 5]),
        (r#"clip: "Approach", travel: clip_driven, play_to: 0.4"#, [410.0, 110.0, 110.0, 110.0, 110.0]),
    ] {
        assert_eq!(path(far("Man", victim)), expected, "{victim}");
    }
}

#[test]
fn a_speed_limit_ends_the_travel_on_time_and_short() {
    for (kind, victim, covered) in [
        ("Man", r#"clip: "Long", speed: fixed(600)"#, 240.0),
        ("Man", r#"clip: "Long", speed: fixed(1000)"#, 300.0),
        ("Man", r#"clip: "Long", speed: own_max"#, 160.0),
        ("Imp", r#"clip: "Long", speed: own_max"#, 40.0),
        ("Man", r#"clip: "Approach", travel: clip_driven, speed: fixed(600)"#, 240.0),
    ] {
        assert_eq!(410.0 - path(far(kind, victim))[4], covered, "{kind} {victim}");
    }
}

#[test]
fn root_motion_is_dropped_during_a_glide_and_only_then() {
    assert_eq!(path(far("Man", r#"clip: "Reel""#)), [260.0, 110.0, 130.0, 150.0, 170.0]);
    assert_eq!(path(far("Man", r#"clip: "Reel", travel: in_place"#)), [430.0, 450.0, 470.0, 490.0, 510.0]);
    assert_eq!(path(far("Man", r#"clip: "Stagger", travel: clip_driven"#)), [430.0, 270.0, 110.0, 130.0, 150.0]);
}

#[test]
fn a_wall_stops_a_glide_and_a_character_does_not() {
    for victim in [LONG, r#"clip: "Long", approach: 0"#] {
        let mut world = far("Man", victim);
        world.add_wall([250.0, -500.0, 0.0], [250.0, 500.0, 0.0], 10.0, None).unwrap();
        assert_eq!(path(world)[4], 290.0);
    }
    let mut world = with(far("Man", LONG), &[("Man", 260, 0, 0)]);
    run(&mut world, 40);
    assert_eq!([feet(&world, B), feet(&world, C)], [[110.0, 0.0], [260.0, 0.0]]);
}

#[test]
fn steering_does_not_move_a_role_until_it_is_let_go() {
    let mut world = far("Man", "travel: in_place, end: 0.6");
    world.steer(B, [1.0, 0.0, 0.0]).unwrap();
    assert_eq!(path(world), [410.0, 410.0, 410.0, 490.0, 570.0]);
}

#[test]
fn a_host_that_moves_a_character_is_told_where_its_glide_goes() {
    let mut world = with(stage(ROLES, &parts(LONG, LONG), ""), &PAIR[..1]);
    world.spawn("Man", Spawn { host_moves: true, ..at(150.0, 0.0, 180.0) }).unwrap();
    start(&mut world);
    for tick in 0..40 {
        run(&mut world, 1);
        let victim = world.character(B).unwrap();
        assert_eq!((feet(&world, B)[0], victim.ignores_crowd()), (150.0 - f64::from(tick), true));
        world.set_pose(B, victim.wanted_pose()).unwrap();
    }
    assert_eq!(feet(&world, B), [110.0, 0.0]);
}

#[test]
fn a_late_role_walks_as_it_likes_until_it_joins() {
    let mut world = far("Man", "travel: in_place, start: 0.41, end: 1");
    world.steer(B, [1.0, 0.0, 0.0]).unwrap();
    assert_eq!(path(world), [490.0, 570.0, 570.0, 570.0, 570.0]);
}

#[test]
fn one_who_glides_across_a_blade_within_one_tick_is_hit() {
    let more = r#"characters: {"Guard": (graph: "Guard")}, moves: {"Point": (clip: "Point")},
        graphs: {"Guard": (transitions: [(input: "Input.Point", to: "Point")])},
        clips: {"Point": (length: 1, windows: [(start: 0, end: 1, kind: trace((from: 0, to: 0)))])}"#;
    let content = content_of(&format!("{ROLES}, max_slot_distance: 0"), &parts("", "approach: 0.1"), more);
    let world = world_with(content, Extensions::default(), Settings { tick_rate: 10, ..settings() });
    let mut world = with(world, &[PAIR[0], ("Man", 400, 0, 180), ("Guard", 340, -100, 90)]);
    world.play_cast("Act", &[Some(A), Some(B)], None).unwrap().unwrap();
    press(&mut world, C, "Input.Point");
    assert_eq!(log(&mut world, 1, &["damage"]), ["1 damage 10 to 2 by 3"]);
    assert_eq!(feet(&world, B), [110.0, 0.0]);
}
