//! A character chooses among its own enemies, and its lock holds until it is switched, cleared or lost.

use std::assert_matches;

use fracas_world::{Error, Id};

use crate::input::rig::{NOTHING, Rig, rig};
use crate::support::{at, run, world};

fn hunter(targeting: &str) -> Rig {
    rig(
        &format!(r#"graph: "Own", ability_set: "Start", targeting: ({targeting})"#),
        r#"moves: {"Blind": (clip: "Half", aims: false)},
        graphs: {"Own": (transitions: [(input: "Input.Fire", to: "Blind")], sub_graphs: [(graph: "Plain")])},
        abilities: {"Lock": (does: lock_on)}, ability_sets: {"Start": (abilities: [(ability: "Lock", input: "Input.LockOn")])}"#,
    )
}

fn choice(rig: &mut Rig) -> Option<Id> {
    rig.world.select_target(rig.id).unwrap()
}

fn steer(rig: &mut Rig, x: f64, y: f64) {
    rig.world.steer(rig.id, [x, y, 0.0]).unwrap();
}

fn press_lock(rig: &mut Rig) -> Option<Id> {
    rig.story("!LockOn 1");
    rig.hero().lock()
}

fn yaw(rig: &Rig) -> f64 {
    let [x, y, _] = rig.hero().pose().facing;
    y.atan2(x).to_degrees().round()
}

#[test]
fn an_enemy_is_anyone_not_on_the_askers_team_the_teamless_included() {
    let mut rig = hunter("");
    let other = rig.foe(200.0, 0.0);
    for (own, theirs, is_enemy) in [
        (Some(1), Some(2), true),
        (Some(2), Some(2), false),
        (Some(1), None, true),
        (None, Some(1), true),
        (None, None, true),
    ] {
        rig.world.set_team(rig.id, own).unwrap();
        rig.world.set_team(other, theirs).unwrap();
        assert_eq!(choice(&mut rig), is_enemy.then_some(other), "{own:?} and {theirs:?}");
    }
}

#[test]
fn an_exclusion_is_one_characters_own_and_can_be_lifted() {
    let mut rig = hunter("");
    let rival = rig.world.spawn("Hero", at(200.0, 0.0, 180.0).team(2)).unwrap();
    rig.world.set_never_enemies(rig.id, &[rival]).unwrap();
    rig.story("2");
    assert_eq!((choice(&mut rig), rig.world.select_target(rival)), (None, Ok(Some(rig.id))));
    rig.world.set_never_enemies(rig.id, &[]).unwrap();
    rig.story("2");
    assert_eq!(choice(&mut rig), Some(rival));
}

#[test]
fn the_choice_is_the_nearest_and_most_ahead_within_reach_and_changes_nothing() {
    let mut rig = hunter("");
    rig.foe(700.0, 0.0);
    assert_eq!(choice(&mut rig), None);
    for [x, y] in [[-300.0, 0.0], [0.0, 300.0], [300.0, 0.0], [200.0, 0.0]] {
        let better = rig.foe(x, y);
        assert_eq!(choice(&mut rig), Some(better));
    }
    assert_eq!((rig.hero().target(), rig.hero().lock()), (None, None));
}

#[test]
fn the_stick_aims_the_choice() {
    let mut rig = hunter("");
    let [_, left] = [[300.0, 0.0], [0.0, -300.0]].map(|[x, y]| rig.foe(x, y));
    steer(&mut rig, 0.0, -0.2);
    assert_eq!(choice(&mut rig), Some(left));
}

#[test]
fn a_tag_score_can_outweigh_distance_and_the_untargetable_are_passed_over() {
    let mut rig = hunter(r#"picker: scored((radius: 600, tag_scores: [(tag: "State.Angry", score: 5)]))"#);
    let [near, far] = [100.0, 500.0].map(|x| rig.foe(x, 0.0));
    rig.world.add_tag(far, "State.Angry").unwrap();
    assert_eq!(choice(&mut rig), Some(far));
    rig.world.set_targetable(far, false).unwrap();
    assert_eq!(choice(&mut rig), Some(near));
}

#[test]
fn a_move_takes_a_target_turns_to_it_and_keeps_it_until_its_end() {
    let mut rig = hunter("");
    let first = rig.foe(0.0, 300.0);
    rig.story("!LightAttack 1");
    rig.foe(0.0, 100.0);
    rig.story("48");
    assert_eq!((rig.hero().target(), yaw(&rig)), (Some(first), 90.0));
    rig.story("1");
    assert_eq!(rig.hero().target(), None);
}

#[test]
fn a_move_turns_to_its_target_from_where_its_owner_stands() {
    let mut rig = hunter("");
    rig.id = rig.world.spawn("Hero", at(1000.0, 2000.0, 0.0).team(1)).unwrap();
    rig.foe(1000.0, 1700.0);
    rig.story("!LightAttack 49");
    assert_eq!(yaw(&rig), -90.0);
}

#[test]
fn a_move_that_does_not_aim_keeps_its_facing_and_the_target_that_was_set() {
    let mut rig = hunter("");
    let [_, set] = [100.0, 300.0].map(|y| rig.foe(0.0, y));
    rig.world.set_target(rig.id, Some(set)).unwrap();
    rig.story("!Fire 30");
    assert_eq!((rig.hero().target(), yaw(&rig)), (Some(set), 0.0));
}

#[test]
fn continuous_targeting_follows_the_best_choice() {
    let mut rig = hunter("is_continuous: true");
    for x in [400.0, 200.0] {
        let nearest = rig.foe(x, 0.0);
        rig.story("1");
        assert_eq!(rig.hero().target(), Some(nearest));
    }
}

#[test]
fn kinds_that_choose_on_one_tick_each_use_their_own_picker() {
    let kind = |radius| format!("(targeting: (is_continuous: true, picker: scored((radius: {radius}))))");
    let mut world = world(&format!(r#"(characters: {{"Short": {}, "Long": {}, "Foe": ()}})"#, kind(200), kind(900)));
    let foe = world.spawn("Foe", at(500.0, 0.0, 180.0).team(2)).unwrap();
    let ids = [("Short", -150.0), ("Long", 0.0), ("Short", 150.0)]
        .map(|(kind, y)| world.spawn(kind, at(0.0, y, 0.0).team(1)).unwrap());
    run(&mut world, 1);
    assert_eq!(ids.map(|id| world.character(id).unwrap().target()), [None, Some(foe), None]);
}

#[test]
fn the_lock_key_engages_switches_while_steering_and_otherwise_clears() {
    let mut rig = hunter("");
    assert_eq!(press_lock(&mut rig), None);
    let [ahead, right, left] = [[200.0, 0.0], [0.0, 300.0], [0.0, -300.0]].map(|[x, y]| rig.foe(x, y));
    assert_eq!(press_lock(&mut rig), Some(ahead));
    for (y, expected) in [(1.0, Some(right)), (-1.0, Some(left)), (0.0, None)] {
        steer(&mut rig, 0.0, y);
        assert_eq!(press_lock(&mut rig), expected);
    }
}

#[test]
fn switching_with_nobody_else_about_keeps_the_lock() {
    let mut rig = hunter("");
    let only = rig.foe(200.0, 0.0);
    press_lock(&mut rig);
    steer(&mut rig, 0.0, 1.0);
    assert_eq!(press_lock(&mut rig), Some(only));
}

#[test]
fn a_locked_character_faces_and_attacks_its_lock() {
    let mut rig = hunter("");
    let [_, lock] = [[100.0, 0.0], [0.0, -500.0]].map(|[x, y]| rig.foe(x, y));
    rig.world.set_lock(rig.id, Some(lock)).unwrap();
    assert_eq!(rig.story("20"), [format!("0 lock {lock}")]);
    assert_eq!(yaw(&rig), -90.0);
    rig.foe(0.0, -100.0);
    rig.story("!LightAttack 1");
    assert_eq!(rig.hero().target(), Some(lock));
}

#[test]
fn a_lock_is_let_go_with_an_event_when_its_target_despawns_or_hides() {
    for despawns in [true, false] {
        let mut rig = hunter("");
        let foe = rig.foe(200.0, 0.0);
        press_lock(&mut rig);
        if despawns { rig.world.despawn(foe) } else { rig.world.set_targetable(foe, false) }.unwrap();
        assert_eq!(rig.story("5"), ["0 lock off"]);
        assert_eq!(rig.hero().lock(), None);
    }
}

#[test]
fn nobody_locks_on_to_itself_and_a_character_without_targeting_cannot_lock() {
    let mut rig = hunter("");
    let foe = rig.foe(200.0, 0.0);
    rig.world.set_lock(rig.id, Some(rig.id)).unwrap();
    assert_eq!(rig.story("1"), NOTHING);
    assert_matches!(rig.world.set_lock(foe, Some(rig.id)), Err(Error::Lacks { .. }));
}
