//! Keys stay on the client, and abilities run where their policy says.

use std::sync::{Arc, Mutex};

use fracas_world::{Ability, Error, Id, Moment, World};

use super::arena::*;

#[test]
fn a_chord_is_resolved_on_the_client_and_only_its_output_is_sent() {
    let mut online = arena().played_by(&[HERO]);
    ["A", "B"].into_iter().for_each(|key| online.own().key_down(HERO, key).unwrap());
    online.run(20);
    assert_eq!([InputProcessed, MoveStarted].map(|it| online.ticks(it)), ["5 | 0"; 2]);
    assert_eq!(online.each(|it| it.world.keys_down(HERO).len()), [0, 2]);
}

#[test]
fn suspension_is_the_clients_own_and_outlasts_updates() {
    let mut online = arena().played_by(&[HERO]);
    online.own().suspend_input(HERO, true).unwrap();
    online.run(20);
    online.own().key_down(HERO, "J").unwrap();
    online.run(20);
    assert_eq!(online.each(|it| it.of(HERO).is_input_suspended()), [false, true]);
    assert_eq!([InputDropped, MoveStarted].map(|it| online.ticks(it)), ["- | 20", "- | -"]);
}

#[test]
fn only_the_server_grants_abilities() {
    let mut online = arena().watched();
    assert_eq!(online.own().grant(HERO, "Wrestling"), Err(Error::NotAuthority));
    online.server.world.grant(HERO, "Wrestling").unwrap();
    online.run(6);
    assert_eq!(online.each(|it| it.of(HERO).ability_level("Grab")), [Some(1); 3]);
    online.server.world.revoke(HERO, "Wrestling").unwrap();
    online.run(6);
    assert_eq!(online.each(|it| it.of(HERO).ability_level("Grab")), [None; 3]);
}

#[test]
fn an_interrupting_ability_cuts_the_owners_move_at_once_and_the_servers_on_arrival() {
    let mut online = arena().watched();
    online.press("Cut", 12);
    online.press("Dodge", 60);
    assert_eq!([MoveEnded, AbilityStarted].map(|it| online.ticks(it)), ["17 | 12 | 22"; 2]);
    assert_eq!(online.ticks(Corrected), "- | - | -");
}

#[test]
fn a_release_is_forwarded_to_a_predicted_ability_on_both_sides() {
    let mut online = arena().watched();
    online.press("Guard", 20);
    assert_eq!(online.each(|it| has(&it.world, HERO, "State.Guarding")), [true; 3]);
    online.give("Guard", Moment::Released, 20);
    assert_eq!([InputForwarded, AbilityEnded].map(|it| online.ticks(it)), ["25 | 20 | -", "25 | 20 | 30"]);
}

#[test]
fn a_local_ability_runs_on_its_owners_client_alone() {
    let mut online = arena().watched();
    online.press("Aim", 20);
    assert_eq!(online.each(|it| has(&it.world, HERO, "State.Aiming")), [false, true, false]);
    online.give("Aim", Moment::Released, 20);
    assert_eq!([AbilityStarted, AbilityEnded].map(|it| online.ticks(it)), ["- | 0 | -", "- | 20 | -"]);
}

#[test]
fn a_local_abilitys_clip_and_cooldown_outlast_updates() {
    let mut online =
        edited(&[("local_only, lasts: while_held", r#"local_only, clip: "Short", cooldown: 1"#)]).played_by(&[HERO]);
    online.press("Aim", 70);
    online.press("Aim", 30);
    online.press("Aim", 1);
    assert_eq!([AbilityStarted, AbilityEnded, Corrected].map(|it| online.ticks(it)), ["- | 0 100", "- | 49", "- | -"]);
}

#[test]
fn a_local_ability_that_interrupts_cuts_the_servers_move_too() {
    for edit in [(r#""Do.Aim""#, r#""Do.Aim", interrupts_graph: true"#), ("local_only", r#"local_only, clip: "Short""#)]
    {
        let mut online = edited(&[edit]).played_by(&[HERO]);
        online.press("Cut", 12);
        online.press("Aim", 70);
        assert_eq!([MoveStarted, MoveEnded, Corrected].map(|it| online.ticks(it)), ["5 | 0", "17 | 12", "- | -"]);
    }
}

#[test]
fn an_ability_that_the_server_starts_is_heard_of_however_brief() {
    let mut online = Arena { net: Default::default(), ..arena() }.watched();
    online.press("Shout", 30);
    assert_eq!([AbilityStarted, AbilityEnded].map(|it| online.ticks(it)), ["5 | 14 | 13"; 2]);
    assert_eq!(online.each(|it| it.count(AbilityFailed)), [0; 3]);
}

#[test]
fn an_ability_that_the_server_starts_hears_a_clients_release() {
    let mut online = edited(&[("server_initiated", "server_initiated, lasts: while_held")]).watched();
    online.press("Shout", 20);
    online.give("Shout", Moment::Released, 20);
    assert_eq!(online.each(|it| (it.count(AbilityStarted), it.count(AbilityEnded))), [(1, 1); 3]);
}

#[test]
fn a_script_runs_again_in_each_replay_and_may_change_only_its_own_character() {
    #[derive(Default)]
    struct Rage(Mutex<Vec<(bool, bool)>>);
    impl Ability for Rage {
        fn started(&self, world: &mut World, owner: Id) {
            world.change_pool(owner, "Vital.Rage", 10.0).unwrap();
            assert_eq!(world.add_tag(FOE, "State.Marked").is_ok(), world.is_authority());
            self.0.lock().unwrap().push((world.is_authority(), world.is_replaying()));
        }
    }
    let (mut arena, script) = (edited(&[("does: lock_on", r#"does: custom("Rage")"#)]), Arc::new(Rage::default()));
    arena.extensions.abilities.add("Rage", script.clone());
    let mut online = arena.played_by(&[HERO]);
    online.press("Lock", 0);
    for _ in 0..20 {
        online.run(1);
        assert_eq!(online.clients[0].of(HERO).pool("Vital.Rage"), Some(10.0));
    }
    let mut calls = script.0.lock().unwrap().clone();
    calls.dedup();
    assert_eq!(calls, [(false, false), (false, true), (true, false), (false, true)]);
    assert_eq!(online.ticks(AbilityStarted), "5 | 0");
}
