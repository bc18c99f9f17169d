//! A hook lasts exactly as long as its role, and Clear Space keeps bystanders off for that long.

use std::sync::Arc;

use fracas_world::{Hook, HookCall, SearchDef, World};

use super::stage::*;

const BLOCKED: &str = "State.ActionsBlocked";

/// It counts its ticks in its state.
struct Counter(Diary, bool);

impl Hook for Counter {
    fn enter(&self, call: HookCall) {
        self.0.write(format!("enter {} {:?}", call.who, call.state));
        call.state.push(0);
    }

    fn exit(&self, call: HookCall) {
        self.0.write(format!("exit {} {:?}", call.who, call.state));
    }

    fn notify(&self, call: HookCall, name: &str) {
        self.0.write(format!("{name} {}", call.who));
    }

    fn wants_ticks(&self) -> bool {
        self.1
    }

    fn tick(&self, call: HookCall) {
        call.state[0] += 1;
    }
}

#[test]
fn a_hook_gets_its_own_roles_calls_with_state_for_each_play() {
    let more = r#"clips: {"Mine": (length: 0.5, notifies: [(name: "Stab", at: 0.5)]),
        "Yours": (length: 1, notifies: [(name: "Gasp", at: 0.1)])}"#;
    for (wants_ticks, ticks) in [(true, 50), (false, 0)] {
        let (diary, timeline) =
            (Diary::default(), parts(r#"clip: "Mine", hooks: [custom("Count")]"#, r#"clip: "Yours""#));
        let world =
            coded(&timeline, more, |it| _ = it.hooks.add("Count", Arc::new(Counter(diary.clone(), wants_ticks))));
        let mut world = with(with(world, PAIR), &[("Man", 0, 900, 0), ("Man", 150, 900, 0)]);
        start(&mut world);
        run(&mut world, 20);
        world.try_play(C, &act()).unwrap().unwrap();
        run(&mut world, 100);
        let [first, second] = [A, C].map(|id| format!("exit {id} [{ticks}]"));
        assert_eq!(diary.take(), ["enter 1 []", "enter 3 []", "Stab 1", &first, "Stab 3", &second]);
    }
}

#[test]
fn cameras_are_left_in_the_reverse_order_of_entering() {
    let mut world = duel(&parts(r#"hooks: [camera("Wide"), camera("Close")]"#, ""));
    start(&mut world);
    let expected = ["1 camera 1 Wide on", "1 camera 1 Close on", "40 camera 1 Close off", "40 camera 1 Wide off"];
    assert_eq!(log(&mut world, 50, &["camera"]), expected);
}

struct NextVictim;

impl Hook for NextVictim {
    fn exit(&self, call: HookCall) {
        let search = SearchDef::action("Next", "Me");
        call.world.try_play(call.who, &search).unwrap().unwrap();
    }
}

#[test]
fn an_exit_hook_can_start_the_next_play() {
    let more = r#"actions: {"Next": (roles: [(name: "Me"), (name: "You")])}, timelines: {"Next": (roles: {"Me": (clip: "Long")})}"#;
    let timeline = parts(r#"clip: "Short", hooks: [custom("Next")]"#, "");
    let mut world = with(coded(&timeline, more, |it| _ = it.hooks.add("Next", Arc::new(NextVictim))), PAIR);
    start(&mut world);
    assert_eq!(log(&mut world, 200, &["play", "over"]), ["1 play Act", "50 play Next", "50 over", "150 over"]);
}

fn clearing(settings: &str, bystanders: &[(&str, i32, i32, i32)]) -> World {
    let timeline = parts(&format!("{LONG}, hooks: [clear_space(({settings}))]"), r#"clip: "Long", held_tags: []"#);
    with(duel(&timeline), bystanders)
}

fn play_pair(world: &mut World) {
    world.play_cast("Act", &[Some(A), Some(B)], None).unwrap().unwrap();
}

#[test]
fn clear_space_blocks_enemy_bystanders_in_its_radius_once_until_the_role_ends() {
    let bystanders = [("Man", 0, 500, 0), ("Man", 0, -501, 0), ("Man", -400, 0, 0), ("Ogre", 400, 0, 0)];
    let mut world = clearing(r#"ignored_tags: ["Big"]"#, &bystanders);
    let ids = world.ids();
    [A, ids[4]].into_iter().for_each(|id| world.set_team(id, Some(1)).unwrap());
    play_pair(&mut world);
    world.set_pose(D, at(0.0, -400.0, 0.0).pose).unwrap();
    world.set_pose(C, at(0.0, 900.0, 0.0).pose).unwrap();
    let blocked = |world: &World| Vec::from_iter(ids[1..].iter().copied().filter(|&id| has(world, id, BLOCKED)));
    run(&mut world, 99);
    assert_eq!(blocked(&world), [C]);
    run(&mut world, 1);
    assert_eq!(blocked(&world), []);
}

#[test]
fn clear_space_cuts_attacks_unless_told_not_to_and_allows_no_new_one() {
    for (settings, expected) in [("", "11 move 3 Swing cut"), ("stops_moves: false", "150 move 3 Swing done")] {
        let mut world = clearing(settings, &[("Swinger", 0, 400, 0)]);
        press(&mut world, C, "Input.Swing");
        run(&mut world, 10);
        play_pair(&mut world);
        press(&mut world, C, "Input.Swing");
        assert_eq!(log(&mut world, 200, &["move"]), [expected]);
    }
}

#[test]
fn close_bystanders_back_straight_off_unless_a_wall_stops_them() {
    let mut world = clearing("", &[("Man", 0, 100, 0), ("Man", -300, 0, 0), ("Man", 0, -100, 0)]);
    world.add_wall([-100.0, -240.0, 0.0], [100.0, -240.0, 0.0], 10.0, None).unwrap();
    play_pair(&mut world);
    run(&mut world, 20);
    assert_eq!(feet(&world, C), [0.0, 200.0]);
    run(&mut world, 40);
    let places: Vec<_> = world.ids().into_iter().map(|id| feet(&world, id)).collect();
    assert_eq!(places[1..], [[110.0, 0.0], [0.0, 300.0], [-300.0, 0.0], [0.0, -200.0]]);
}

#[test]
fn two_clear_spaces_block_a_bystander_until_the_last_ends() {
    let hook = "hooks: [clear_space(())]";
    let mut world = with(duel(&parts(&format!("{LONG}, {hook}"), &format!("{SHORT}, {hook}"))), &[("Man", 0, 400, 0)]);
    play_pair(&mut world);
    for tick in 0..110 {
        assert_eq!(has(&world, C, BLOCKED), tick < 100, "{tick}");
        run(&mut world, 1);
    }
}

#[test]
fn clear_space_spares_a_cast_member_that_has_been_let_go() {
    let mut world = duel(&parts(r#"start: 0.5, hooks: [clear_space(())]"#, ""));
    start(&mut world);
    run(&mut world, 80);
    assert_eq!((has(&world, B, BLOCKED), feet(&world, B)), (false, [110.0, 0.0]));
}

#[test]
fn a_bystander_that_joins_a_play_stops_backing_off() {
    let more = r#"actions: {"Next": (roles: [(name: "Me"), (name: "You", offset: (110, 0))])},
        timelines: {"Next": (roles: {"Me": (clip: "Long", travel: in_place)})}"#;
    let world = stage(ROLES, &parts("hooks: [clear_space(())]", ""), more);
    let mut world = with(with(world, PAIR), &[("Man", 0, 100, 90), ("Man", 0, 350, 0)]);
    play_pair(&mut world);
    run(&mut world, 10);
    world.play_cast("Next", &[Some(C), Some(D)], None).unwrap().unwrap();
    run(&mut world, 40);
    assert_eq!([feet(&world, C), feet(&world, D)], [[0.0, 150.0], [0.0, 260.0]]);
}

#[test]
fn clear_space_pushes_out_from_its_role_and_draws_nobody_in() {
    let world = stage(ROLES, &parts(&format!("{LONG}, hooks: [clear_space(())]"), ""), "");
    let people = [("Man", 900, 0, 0), ("Man", 1010, 0, 180), ("Man", 900, 100, 0), ("Man", 500, 0, 0)];
    let mut world = with(world, &people);
    play_pair(&mut world);
    run(&mut world, 60);
    assert_eq!([feet(&world, C), feet(&world, D)], [[900.0, 300.0], [500.0, 0.0]]);
}

#[test]
fn a_bystander_on_the_very_spot_steps_backward() {
    let mut world = clearing("retreat: 0", &[("Man", 0, 0, 90)]);
    play_pair(&mut world);
    run(&mut world, 1);
    assert_eq!(feet(&world, C), [0.0, -300.0]);
}

#[test]
fn a_bystander_in_another_play_stays_on_its_slot() {
    let more = r#"actions: {"Other": (roles: [(name: "Me"), (name: "You", offset: (110, 0))])}"#;
    let world = stage(ROLES, &parts("hooks: [clear_space(())]", ""), more);
    let mut world = with(with(world, PAIR), &[("Man", 0, 100, 90), ("Man", 0, 210, 90)]);
    world.play_cast("Other", &[Some(C), Some(D)], None).unwrap().unwrap();
    play_pair(&mut world);
    run(&mut world, 30);
    assert_eq!([feet(&world, C), feet(&world, D)], [[0.0, 100.0], [0.0, 210.0]]);
}
