//! A move, an ability or a call starts a play, and a press that starts none is not lost.

use std::sync::Arc;

use fracas_world::kernel::{Refusal, Teams};
use fracas_world::{Hook, HookCall, Moment, PlayRefusal, SearchDef, Spawn, World};

use super::stage::*;

const MOVES: &str = r#"
    characters: {"Hero": (graph: "Hero", ability_set: "Hero")},
    sets: {"Counters": [(action: "Act", owner_role: "Attacker", required_target_tags: ["Attack.Counterable"], priority: 10)]},
    searches: {"Act": (action: "Act", owner_role: "Attacker"), "Counter": (sets: ["Counters"]),
        "Chain": (action: "Act", owner_role: "Attacker", cancels_active: true)},
    moves: {
        "Grab": (paired: "Act", on_failure: "Whiff", cost: [(pool: "Vital.Health", amount: 5)]), "Whiff": (clip: "Short"),
        "Counter": (paired: "Counter"), "Guard": (clip: "Long"), "Chain": (paired: "Chain"),
    },
    graphs: {"Hero": (transitions: [
        (input: "Input.Grab", to: "Grab"), (input: "Input.Chain", to: "Chain"), (input: "Input.Hold", to: "Counter"),
        (input: "Input.Guard", to: "Guard"),
        (input: "Input.Guard", to: "Counter", priority: 1, conditions: [paired_available("Counter")]),
        (input: "Input.Sweep", to: "Whiff", conditions: [picker(proximity_scan((min_targets: 2)))]),
    ])},
    abilities: {
        "Throw": (does: paired("Act"), tags: ["Ability.Attack"], blocked_tags: ["Mark"]),
        "Brace": (triggered_by: ["Ability.Fail.NoPairedAction"], lasts: until_ended, tags: ["Ability.Brace"]),
        "Hold": (lasts: while_held), "Trip": (does: paired("Counter")),
    },
    ability_sets: {"Hero": (abilities: [
        (ability: "Throw", input: "Input.Throw"), (ability: "Brace"), (ability: "Hold", input: "Input.Hold"),
        (ability: "Trip"),
    ])},
"#;

type Change = fn(&mut World);

const HERO: (&str, i32, i32, i32) = ("Hero", 0, 0, 0);
const FOE: (&str, i32, i32, i32) = ("Swinger", 150, 0, 180);

fn arena(people: &[(&str, i32, i32, i32)]) -> World {
    with(stage(ROLES, &parts(LONG, LONG), MOVES), people)
}

#[test]
fn a_move_is_over_as_its_action_begins() {
    let mut world = arena(&[HERO, FOE]);
    press(&mut world, A, "Input.Grab");
    assert_eq!(log(&mut world, 1, &["play", "move"]), ["1 play Act", "1 move 1 Grab", "1 move 1 Grab done"]);
    assert_eq!(world.character(A).unwrap().current_move(), None);
    assert_eq!((&*clip(&world, A), health(&world, A)), ("Long 0.01", 95.0));
}

#[test]
fn a_move_that_finds_nothing_takes_its_failure_route_unpaid() {
    let mut world = arena(&[HERO]);
    press(&mut world, A, "Input.Grab");
    assert_eq!(log(&mut world, 1, &["refused", "move"]), ["1 refused 1 no_candidates", "1 move 1 Whiff"]);
    assert_eq!(health(&world, A), 100.0);
}

#[test]
fn a_picker_condition_needs_its_least_number_of_targets() {
    for (people, moves) in [(&[HERO, FOE][..], &[][..]), (&[HERO, FOE, ("Man", 250, 0, 0)], &["1 move 1 Whiff"])] {
        let mut world = arena(people);
        press(&mut world, A, "Input.Sweep");
        assert_eq!(log(&mut world, 1, &["move"]), moves);
    }
}

#[test]
fn guard_counters_during_a_windup_and_guards_at_other_times() {
    for (wait, playing) in [(10, true), (79, true), (80, false)] {
        let mut world = arena(&[HERO, FOE]);
        press(&mut world, B, "Input.Swing");
        run(&mut world, wait);
        press(&mut world, A, "Input.Guard");
        run(&mut world, 1);
        let hero = world.character(A).unwrap();
        assert_eq!((hero.play().is_some(), hero.current_move().is_some()), (playing, !playing), "{wait}");
    }
}

#[test]
fn a_contested_counter_goes_by_priority_then_id_and_the_loser_guards_on_that_tick() {
    let (near, far) = (at(0.0, 0.0, 0.0).team(1), at(330.0, 0.0, 180.0).team(1));
    let urgent = Spawn { priority: Some(2), ..near };
    for (spawns, winner, loser) in [([far, near], A, B), ([near, far.player()], B, A), ([urgent, far.player()], A, B)] {
        for order in [[A, B], [B, A]] {
            let mut world = arena(&[]);
            spawns.into_iter().for_each(|spawn| _ = world.spawn("Hero", spawn).unwrap());
            let mut world = with(world, &[FOE]);
            press(&mut world, C, "Input.Swing");
            run(&mut world, 10);
            order.into_iter().for_each(|id| press(&mut world, id, "Input.Guard"));
            let expected = [format!("11 refused {loser} already_pairing"), format!("11 move {loser} Guard")];
            assert_eq!(log(&mut world, 1, &["refused", "Guard"]), expected);
            assert!(has(&world, winner, "State.PairedAction"));
        }
    }
}

#[test]
fn the_loser_of_one_victim_takes_the_next() {
    let mut world = arena(&[HERO, ("Hero", 260, 0, 180), FOE, ("Man", 150, 100, 0)]);
    [A, B].into_iter().for_each(|id| world.set_team(id, Some(1)).unwrap());
    [B, A].into_iter().for_each(|id| press(&mut world, id, "Input.Grab"));
    run(&mut world, 1);
    let victims: Vec<_> = world.plays().map(|play| world.play(play).unwrap().role("Victim").unwrap().who).collect();
    assert_eq!(victims, [Some(C), Some(D)]);
}

#[test]
fn two_who_grab_each_other_make_one_play() {
    let mut world = arena(&[HERO, ("Hero", 150, 0, 180)]);
    [B, A].into_iter().for_each(|id| press(&mut world, id, "Input.Grab"));
    assert_eq!(
        log(&mut world, 100, &["play", "refused", "over"]),
        ["1 play Act", "1 refused 2 already_pairing", "100 over"]
    );
}

#[test]
fn a_tap_within_one_tick_that_falls_through_does_not_leave_the_guard_held() {
    let mut world = arena(&[HERO]);
    press(&mut world, A, "Input.Hold");
    world.inject(A, "Input.Hold", Moment::Released).unwrap();
    assert_eq!(log(&mut world, 2, &["ability"]), ["1 ability Hold", "1 ability Hold done"]);
}

#[test]
fn a_trigger_ability_lasts_as_long_as_its_role() {
    let mut world = arena(&[HERO, FOE]);
    press(&mut world, A, "Input.Throw");
    let expected = ["1 play Act", "1 ability Throw", "100 ability Throw done", "100 over"];
    assert_eq!(log(&mut world, 110, &["play", "ability", "over"]), expected);
}

#[test]
fn a_trigger_that_finds_nothing_lets_another_ability_answer() {
    let mut world = arena(&[HERO]);
    press(&mut world, A, "Input.Throw");
    assert_eq!(log(&mut world, 1, &["ability"]), ["1 ability Throw Ability.Fail.NoPairedAction", "1 ability Brace"]);
}

#[test]
fn cancelling_the_trigger_interrupts_the_play() {
    let mut world = arena(&[HERO, FOE]);
    press(&mut world, A, "Input.Throw");
    run(&mut world, 10);
    world.cancel_abilities(A, "Ability.Attack").unwrap();
    let expected = ["11 released Attacker Interrupted", "11 released Victim Cancelled", "11 over early"];
    assert_eq!(log(&mut world, 1, &["released", "over"]), expected);
}

#[test]
fn a_roles_cancel_tags_spare_the_ability_that_started_it() {
    let mut world = with(stage(ROLES, &parts(r#"cancel_tags: ["Ability"]"#, ""), MOVES), &[HERO, FOE]);
    world.activate(A, "Brace").unwrap().unwrap();
    press(&mut world, A, "Input.Throw");
    let expected = ["1 ability Brace", "1 ability Throw", "1 ability Brace cancelled", "40 ability Throw done"];
    assert_eq!(log(&mut world, 40, &["ability"]), expected);
}

#[test]
fn a_trigger_that_can_no_longer_start_when_its_search_is_served_plays_nothing() {
    let changes: [(Change, &[&str]); 3] = [
        (|world| world.revoke(A, "Hero").unwrap(), &[]),
        (|world| world.add_tag(A, "Mark").unwrap(), &["1 ability Throw Ability.Fail.TagsBlocked"]),
        (
            |world| _ = world.activate(A, "Throw").unwrap().unwrap_err(),
            &["1 ability Throw Ability.Fail.AlreadyRunning", "1 play Act", "1 ability Throw"],
        ),
    ];
    for (change, expected) in changes {
        let mut world = arena(&[HERO, FOE]);
        world.activate(A, "Throw").unwrap().unwrap();
        change(&mut world);
        assert_eq!(log(&mut world, 2, &["play", "ability"]), expected);
    }
}

#[test]
fn a_waiting_search_holds_up_no_other_trigger() {
    let mut world = arena(&[HERO, FOE, ("Hero", 0, 900, 0), ("Man", 150, 900, 0)]);
    for (who, ability) in [(C, "Throw"), (A, "Trip"), (A, "Throw")] {
        world.activate(who, ability).unwrap().unwrap();
    }
    assert_eq!(log(&mut world, 1, &["play"]), ["1 play Act"; 2]);
}

#[test]
fn a_call_starts_a_play_at_once_and_reports_each_stage() {
    let mut world = duel("");
    start(&mut world);
    assert!(has(&world, B, "State.PairedAction"));
    let expected = [
        "1 play Act",
        "1 joined Attacker",
        "1 joined Victim",
        "40 released Attacker Finished",
        "40 released Victim Finished",
        "40 over",
    ];
    assert_eq!(log(&mut world, 50, &[""]), expected);
}

#[test]
fn what_was_found_plays_later_with_its_cast_and_rate() {
    let mut world = duel("");
    let found = world.find(A, &SearchDef { play_rate: Some(2.0), ..act() }).unwrap().unwrap();
    let mut world = with(world, &[("Man", 110, 0, 180)]);
    let play = world.play_found(&found).unwrap().unwrap();
    assert_eq!(world.play(play).unwrap().role("Victim").unwrap().who, Some(B));
    assert_eq!(log(&mut world, 20, &["over"]), ["20 over"]);
}

#[test]
fn what_was_found_is_checked_again() {
    let gone = Err(PlayRefusal::DirectorRefused);
    let changes: [(Change, _); 6] = [
        (|world| world.despawn(B).unwrap(), gone),
        (|world| world.set_targetable(B, false).unwrap(), gone),
        (|world| world.set_never_enemies(A, &[B]).unwrap(), gone),
        (|world| _ = world.play_cast("Act", &[Some(C), Some(B)], None).unwrap().unwrap(), gone),
        (
            |world| _ = world.play_cast("Act", &[Some(A), Some(C)], None).unwrap().unwrap(),
            refused(Refusal::AlreadyPairing),
        ),
        (|world| world.set_pose(B, at(900.0, 0.0, 0.0).pose).unwrap(), refused(Refusal::TooFar)),
    ];
    for (n, (change, refusal)) in changes.into_iter().enumerate() {
        let mut world = with(duel(""), &[("Man", 0, 100, 0)]);
        let found = world.find(A, &act()).unwrap().unwrap();
        change(&mut world);
        assert_eq!(world.play_found(&found).unwrap(), refusal, "{n}");
    }
}

struct Banish;

impl Hook for Banish {
    fn enter(&self, call: HookCall) {
        call.world.despawn(D).unwrap();
    }
}

#[test]
fn a_victim_that_goes_between_the_search_and_the_start_is_refused() {
    let world =
        coded(&parts(r#"hooks: [custom("Banish")]"#, ""), MOVES, |it| _ = it.hooks.add("Banish", Arc::new(Banish)));
    let mut world = with(world, &[HERO, FOE, ("Hero", 0, 900, 0), ("Man", 150, 900, 0)]);
    [A, C].into_iter().for_each(|id| press(&mut world, id, "Input.Grab"));
    assert_eq!(log(&mut world, 1, &["refused", "Whiff"]), ["1 refused 3 director_refused", "1 move 3 Whiff"]);
}

#[test]
fn chaining_leaves_the_old_play_only_for_one_that_fits() {
    let chain = SearchDef { cancels_active: true, teams: Teams::Any, ..act() };
    let mut world = duel(&parts(LONG, LONG));
    let old = start(&mut world);
    assert_eq!(world.try_play(A, &chain).unwrap(), refused(Refusal::AlreadyPairing), "the old partner is busy");
    let mut world = with(world, &[("Man", 110, 100, 0)]);
    assert_eq!(world.try_play(A, &act()).unwrap(), refused(Refusal::AlreadyPairing));
    run(&mut world, 10);
    assert_eq!(world.plays().collect::<Vec<_>>(), [old]);

    let new = world.try_play(A, &chain).unwrap().unwrap();
    assert_eq!([A, B, C].map(|id| world.character(id).unwrap().play()), [Some(new), None, Some(new)]);
    let expected = ["11 released Attacker Interrupted", "11 released Victim Cancelled", "11 over early", "11 play Act"];
    assert_eq!(log(&mut world, 1, &["released", "over", "play"]), expected);
    run(&mut world, 99);
    assert_eq!(world.character(A).unwrap().tags(), NOTHING);
}

#[test]
fn a_move_chains_only_from_a_role_that_leaves_the_graph_open() {
    for (attacker, plays) in [("", &[][..]), ("held_tags: []", &["11 play Act"])] {
        let mut world = with(stage(ROLES, &parts(attacker, ""), MOVES), &[HERO, FOE, ("Man", 110, 100, 0)]);
        start(&mut world);
        run(&mut world, 10);
        press(&mut world, A, "Input.Chain");
        assert_eq!(log(&mut world, 1, &["play"]), plays);
    }
}
