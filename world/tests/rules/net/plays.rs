//! Paired actions: a client asks, and the server casts, starts and releases.

use std::sync::Arc;

use fracas_world::{Error, Event, Hook, HookCall, Id, PlayRefusal, Released, Request, SearchDef, SpotDef, seconds};

use super::arena::*;

#[test]
fn the_asking_move_is_predicted_and_every_role_begins_on_the_servers_word() {
    let mut online = arena().played_by(&[HERO, FOE, ONLOOKER]);
    online.press("Execute", 10);
    assert_eq!((online.clients[0].ticks_of(MoveStarted), online.own().plays().count()), (vec![0], 0));
    online.run(110);
    assert_eq!(online.ticks(RoleJoined), "5 5 | 10 10 | 10 10 | 10 10");
    assert_eq!(online.ticks(PlayEnded), "104 | 109 | 109 | 109");
    assert_eq!(online.each(|it| feet(&it.world, FOE)), [[110.0, 0.0]; 4]);
    assert_eq!(online.each(|it| it.count(Corrected)), [0; 4]);
    assert_eq!(online.clients[0].count(MoveStarted), 1);
}

#[test]
fn a_miss_takes_the_failure_route_at_once_and_the_server_follows() {
    let mut online = Arena { foe: at(900.0, 0.0, 0.0), ..arena() }.played_by(&[HERO]);
    online.press("Execute", 1);
    assert_eq!(online.clients[0].of(HERO).current_move().unwrap(), "Shrug");
    online.run(30);
    assert_eq!(online.server.of(HERO).current_move().unwrap(), "Shrug");
    assert_eq!([PlayRefused, Corrected].map(|it| online.ticks(it)), ["5 | 0", "- | -"]);
}

#[test]
fn a_find_that_the_server_refuses_sends_the_client_down_the_failure_route() {
    let mut online = arena().played_by(&[HERO]);
    online.put(FOE, 900.0, 0.0);
    online.press("Execute", 20);
    assert_eq!(online.each(|it| it.of(HERO).current_move().unwrap().to_string()), ["Shrug"; 2]);
    assert_eq!([PlayRefused, Corrected, PlayStarted].map(|it| online.ticks(it)), ["5 | 10", "- | 10", "- | -"]);
}

#[test]
fn a_finished_role_is_held_everywhere_until_the_server_lets_go() {
    let mut online = arena().watched();
    online.press("Execute", 80);
    let play = online.server.of(HERO).play().unwrap();
    assert_eq!(online.own().release_role(play, "Attacker", seconds(0.0)), Err(Error::NotAuthority));
    online.press("Cut", 10);
    let held = |it: &Side| (it.of(HERO).play(), it.of(HERO).has_tag("State.ActionsBlocked"));
    assert_eq!(online.each(held), [(Some(play), true); 3]);
    // The server's word is slow to come, and the clients' own clocks run past the end.
    online.lag(0.5, 0.0);
    online.run(40);
    assert_eq!(online.each(held), [(None, false), (Some(play), true), (Some(play), true)]);
    online.run(40);
    assert_eq!(online.each(held), [(None, false); 3]);
}

#[test]
fn the_server_chooses_again_for_an_ability() {
    let mut online = arena().played_by(&[HERO]);
    online.server.world.grant(HERO, "Wrestling").unwrap();
    online.run(10);
    online.put(FOE, 900.0, 0.0);
    let other = online.server.world.spawn("Fighter", at(140.0, 0.0, 180.0)).unwrap();
    online.press("Grab", 20);
    assert_eq!(online.each(|it| [FOE, other].map(|id| it.of(id).play().is_some())), [[false, true]; 2]);
    online.run(100);
    assert_eq!(online.each(|it| (it.count(AbilityStarted), it.count(AbilityEnded))), [(1, 1); 2]);
}

#[test]
fn the_server_checks_a_spots_prompt_again() {
    for (x, plays) in [(150.0, 1), (900.0, 0)] {
        let mut online = arena().played_by(&[HERO]);
        let def = SpotDef { action: "Execution", instigator: "Attacker", anchor: None, script: None };
        let spot = online.server.world.add_spot(def).unwrap();
        online.server.world.assign(spot, "Victim", Some(FOE)).unwrap();
        online.run(10);
        assert_eq!(online.own().evaluate(spot, HERO), Ok(Ok(())));
        online.put(FOE, x, 0.0);
        online.own().request(HERO, Request::Interact(spot)).unwrap();
        online.run(20);
        assert_eq!(online.each(|it| it.count(PlayStarted)), [plays; 2]);
        assert_eq!(online.each(|it| it.count(PlayRefused)), [1 - plays; 2]);
        assert_eq!(online.own().interact(spot, HERO), Ok(Err(PlayRefusal::NotAuthority)));
    }
}

#[test]
fn a_clients_find_lags_by_no_more_than_an_update_and_the_latency() {
    let mut online = Arena { net: Default::default(), ..arena() }.played_by(&[HERO]);
    let finds = |it: &mut Online| it.own().find(HERO, &SearchDef::action("Execution", "Attacker")).unwrap().is_ok();
    online.server.world.set_targetable(FOE, false).unwrap();
    assert!(finds(&mut online));
    online.run(15);
    assert!(!finds(&mut online));
}

#[test]
fn a_travelling_role_passes_through_a_bystander_on_every_peer() {
    let mut online = Arena { foe: at(290.0, 0.0, 180.0), ..arena() }.played_by(&[HERO, FOE, ONLOOKER]);
    online.server.world.spawn("Fighter", at(200.0, 5.0, 0.0).team(1)).unwrap();
    online.press("Execute", 30);
    assert_eq!(online.each(|it| it.of(FOE).ignores_crowd()), [true; 4]);
    online.run(30);
    assert_eq!(online.each(|it| feet(&it.world, FOE)), [[110.0, 0.0]; 4]);
}

#[test]
fn a_condition_tests_the_target_that_the_client_reported() {
    // The client has yet to hear of the nearer enemy, and its own target is by now too far.
    let mut online = arena().played_by(&[HERO]);
    online.put(FOE, 300.0, 0.0);
    online.server.world.spawn("Fighter", at(100.0, 0.0, 180.0)).unwrap();
    online.press("Taunt", 11);
    assert_eq!([MoveStarted, Corrected].map(|it| online.ticks(it)), ["- | 0", "- | 10"]);
    online.press("Taunt", 11);
    assert_eq!(online.ticks(MoveStarted), "16 | 0 11");
}

#[test]
fn continuous_targeting_follows_the_clients_choice() {
    let mut online = edited(&[("targeting: ()", "targeting: (is_continuous: true)")]).played_by(&[HERO]);
    online.run(20);
    let nearer = online.server.world.spawn("Fighter", at(100.0, 0.0, 180.0)).unwrap();
    online.run(8);
    assert_eq!(online.each(|it| it.of(HERO).target()), [Some(FOE), Some(nearer)]);
    online.run(5);
    assert_eq!(online.each(|it| it.of(HERO).target()), [Some(nearer); 2]);
}

#[test]
fn the_start_and_end_of_its_own_play_do_not_wait_for_an_update() {
    let mut online = Arena { net: Default::default(), ..arena() }.watched();
    online.press("Execute", 130);
    assert_eq!([PlayStarted, PlayEnded].map(|it| online.ticks(it)), ["5 | 10 | 13", "104 | 109 | 113"]);
}

#[test]
fn a_hook_enters_and_exits_once_on_every_peer() {
    struct Count(Arc<std::sync::Mutex<Vec<(bool, Id, bool)>>>);
    impl Hook for Count {
        fn enter(&self, call: HookCall) {
            self.0.lock().unwrap().push((call.world.is_authority(), call.who, true));
        }

        fn exit(&self, call: HookCall) {
            self.0.lock().unwrap().push((call.world.is_authority(), call.who, false));
        }
    }
    let (mut arena, calls) =
        (edited(&[(r#"(clip: "Short")"#, r#"(clip: "Short", hooks: [custom("Count")])"#)]), Arc::default());
    arena.extensions.hooks.add("Count", Arc::new(Count(Arc::clone(&calls))));
    arena.watched().press("Execute", 120);
    let peers = |enters| [true, false, false].map(|is_server| (is_server, HERO, enters));
    assert_eq!(*calls.lock().unwrap(), [peers(true), peers(false)].concat());
}

#[test]
fn only_the_server_makes_the_draw() {
    // The best fit has no weight, so it is what a search finds and never what is drawn.
    let sets = r#"
        sets: {"Both": [(action: "Execution", owner_role: "Attacker", weight: 0), (action: "Hug", owner_role: "Me")]},
        actions: {"Hug": (roles: [(name: "Me"), (name: "You", offset: (100, 0), yaw: 180)]),"#;
    let mut online = edited(&[
        (r#"(action: "Execution", owner_role: "Attacker")"#, r#"(sets: ["Both"])"#),
        ("actions: {", sets),
        ("timelines: {", r#"timelines: {"Hug": (roles: {"Me": (clip: "Short")}),"#),
    ])
    .watched();
    assert_eq!(online.own().find(HERO, &SearchDef::sets(["Both"])).unwrap().unwrap().action, "Execution");
    online.press("Execute", 20);
    let started = online.each(|it| found!(it, Event::PlayStarted { action, .. } => action.to_string()));
    assert_eq!(started, [5, 10, 10].map(|tick| [(tick, "Hug".to_owned())]));
}

#[test]
fn a_late_role_joins_the_same_play_at_once_for_the_cast_and_on_the_next_update_for_the_rest() {
    for role in ["Attacker", "Victim"] {
        for late in ["start: 0.27,", "start: 0.27, delay: 0.2,"] {
            let arena = edited(&[(&format!(r#""{role}": ("#), &format!(r#""{role}": ({late}"#))]);
            let mut online = Arena { net: Default::default(), ..arena }.watched();
            online.press("Execute", 50);
            let ticks = [PlayStarted, RoleJoined].map(|it| online.ticks(it));
            assert_eq!(ticks, ["5 | 10 | 13", "5 31 | 10 36 | 13 43"], "{role} {late}");
        }
    }
}

#[test]
fn every_peer_is_told_why_each_role_was_let_go() {
    for (despawns, whys) in [(false, [Released::Finished; 2]), (true, [Released::Interrupted, Released::Cancelled])] {
        let mut online = arena().watched();
        online.press("Execute", 30);
        despawns.then(|| online.server.world.despawn(FOE).unwrap());
        online.run(90);
        for side in online.sides() {
            let told = found!(side, Event::RoleReleased { why, .. } => *why);
            assert_eq!(Vec::from_iter(told.into_iter().map(|it| it.1)), whys);
        }
    }
}

#[test]
fn a_roles_clip_stops_at_its_own_end_on_every_peer() {
    let mut online = edited(&[(r#"(clip: "Short")"#, r#"(clip: "Short", play_to: 0.2)"#)]).watched();
    online.press("Execute", 45);
    assert_eq!(online.each(|it| it.of(HERO).playing().map(|clip| clip.time)), [None; 3]);
}

#[test]
fn a_client_that_swaps_characters_in_mid_play_still_sees_the_whole_cast() {
    let mut online = arena().played_by(&[HERO]);
    online.press("Execute", 30);
    online.server.world.connect(0, Some(ONLOOKER)).unwrap();
    online.run(10);
    assert_eq!(online.each(|it| [HERO, FOE].map(|id| has(&it.world, id, "State.PairedAction"))), [[true; 2]; 2]);
}
