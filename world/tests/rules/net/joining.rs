//! Coming and going, and what a client is sent.

use std::sync::Arc;

use fracas_world::{Ability, Address, Control, Id, Moment, NetSettings, World};

use super::arena::*;

#[test]
fn one_who_joins_in_mid_fight_is_told_all_of_it() {
    let mut online = cutting(r#"(effect: effect("Lame"))"#).played_by(&[HERO]);
    online.press("Cut", 45);
    online.join(ONLOOKER);
    let state = |it: &Side| (it.health(FOE), has(&it.world, FOE, "State.Slowed"), it.of(HERO).current_move().is_some());
    assert_eq!(online.each(state), [(75.0, true, true); 3]);
    online.run(60);
    assert_eq!(online.each(state), [(75.0, false, false); 3]);
    assert_eq!(online.clients[1].count(Damaged), 0);
}

#[test]
fn one_who_joins_as_a_victim_is_held_and_then_let_go() {
    let mut online = arena().played_by(&[HERO]);
    online.press("Execute", 30);
    online.join(FOE);
    assert_eq!(online.each(|it| has(&it.world, FOE, "State.PairedAction")), [true; 3]);
    online.run(90);
    assert_eq!(online.each(|it| (it.of(FOE).tags().len(), feet(&it.world, FOE))), [(0, [110.0, 0.0]); 3]);
}

#[test]
fn nobody_stays_held_when_a_client_vanishes_in_mid_play() {
    for (despawns, ends) in [(false, "104 | 109"), (true, "30 | 35")] {
        let mut online = arena().played_by(&[FOE, HERO]);
        online.clients[1].world.inject(HERO, "Do.Execute", Moment::Pressed).unwrap();
        online.run(30);
        online.lose_client();
        despawns.then(|| online.server.world.despawn(HERO).unwrap());
        online.run(90);
        assert_eq!(online.ticks(PlayEnded), ends);
        assert_eq!(online.each(|it| it.world.ids().into_iter().flat_map(|id| it.of(id).tags()).count()), [0; 2]);
    }
}

#[test]
fn a_leavers_character_stops_lets_go_and_becomes_ai() {
    let mut online = arena().played_by(&[HERO]);
    online.own().steer(HERO, [-1.0, 0.0, 0.0]).unwrap();
    online.press("Guard", 15);
    online.lose_client();
    online.run(20);
    let hero = online.server.of(HERO);
    assert_eq!(
        (hero.control(), hero.is_using("Guard"), feet(&online.server.world, HERO)),
        (Control::Ai, false, [-40.0, 0.0])
    );
}

#[test]
fn a_script_that_waits_for_a_release_gets_one_when_its_client_leaves() {
    struct Bow;
    impl Ability for Bow {
        fn input(&self, world: &mut World, owner: Id, moment: Moment) {
            assert_eq!(moment, Moment::Released);
            world.end_ability(owner, "Lock").unwrap();
        }
    }
    let mut arena = edited(&[
        ("does: lock_on", r#"does: custom("Bow"), lasts: until_ended"#),
        (r#"input: "Do.Lock""#, r#"input: "Do.Lock", forwards_input: true"#),
    ]);
    arena.extensions.abilities.add("Bow", Arc::new(Bow));
    let mut online = arena.played_by(&[HERO]);
    online.press("Lock", 15);
    assert!(online.server.of(HERO).is_using("Lock"));
    online.lose_client();
    online.run(1);
    assert!(!online.server.of(HERO).is_using("Lock"));
}

#[test]
fn a_new_character_is_not_given_the_orders_that_were_meant_for_the_old() {
    let mut online = arena().played_by(&[HERO]);
    online.run(10);
    online.own().steer(HERO, [-1.0, 0.0, 0.0]).unwrap();
    online.press("Dodge", 2);
    online.server.world.despawn(HERO).unwrap();
    online.server.world.connect(0, Some(ONLOOKER)).unwrap();
    online.run(60);
    assert_eq!(online.own().player(), Some(ONLOOKER));
    assert_eq!(online.each(|it| feet(&it.world, ONLOOKER)), [[0.0, -1000.0]; 2]);
    online.press("Cut", 10);
    assert_eq!([MoveStarted, Corrected].map(|it| online.ticks(it)), ["77 | 72", "- | -"]);
}

#[test]
fn a_client_may_swap_characters_or_only_watch() {
    let mut online = arena().played_by(&[HERO]);
    for player in [Some(FOE), None, Some(HERO)] {
        online.server.world.connect(0, player).unwrap();
        online.run(10);
        assert_eq!((online.own().player(), online.own().ids()), (player, vec![HERO, FOE, ONLOOKER]));
    }
    assert!(online.server.world.connect(1, Some(HERO)).is_err());
}

#[test]
fn one_comes_near_at_the_radius_and_goes_a_tenth_farther() {
    let mut online = arena().played_by(&[HERO]);
    for (x, is_known) in [(2190.0, true), (2210.0, false), (2010.0, false), (1990.0, true)] {
        online.put(FOE, x, 0.0);
        online.run(6);
        assert_eq!(online.own().character(FOE).is_ok(), is_known, "{x}");
    }
    assert_eq!(
        (online.clients[0].ticks_of(Spawned), online.clients[0].ticks_of(Despawned)),
        (vec![0, 0, 0, 23], vec![11])
    );
}

#[test]
fn the_nearest_are_sent_first_and_a_play_is_sent_whole() {
    let net = NetSettings { most_near: 2, ..arena().net };
    let mut online = Arena { net, ..arena() }.played_by(&[ONLOOKER]);
    assert_eq!(online.own().ids(), [HERO, ONLOOKER]);
    online.server.world.inject(HERO, "Do.Execute", Moment::Pressed).unwrap();
    online.run(10);
    assert!(online.clients[0].of(FOE).play().is_some());
}

#[test]
fn what_is_far_or_unchanged_costs_no_bytes() {
    let bytes = |crowd: u32, x: f64, fights: bool| {
        let mut online = arena().played_by(&[HERO]);
        let spawn = |n| online.server.world.spawn("Fighter", at(x, 100.0 * f64::from(n), 0.0)).unwrap();
        let ids = Vec::from_iter((0..crowd).map(spawn));
        online.run(20);
        let before = online.links[0][1].bytes_sent();
        ids.iter()
            .filter(|_| fights)
            .for_each(|&id| online.server.world.inject(id, "Do.Lunge", Moment::Pressed).unwrap());
        online.run(50);
        online.links[0][1].bytes_sent() - before
    };
    let alone = bytes(0, 0.0, false);
    assert_eq!([bytes(10, 900.0, false), bytes(10, 5000.0, true)], [alone; 2]);
    assert!(bytes(10, 900.0, true) > 2 * alone);
}

#[test]
fn others_are_placed_to_an_eighth_of_a_centimetre() {
    let mut online = arena().played_by(&[HERO]);
    online.put(FOE, 200.1, 0.0);
    online.run(6);
    assert_eq!(online.clients[0].of(FOE).pose().position, [200.125, 0.0, 0.0]);
}

#[test]
fn a_move_that_falls_between_updates_raises_nothing_and_one_seen_late_catches_up() {
    let mut online = Arena { net: NetSettings::default(), ..arena() }.played_by(&[ONLOOKER]);
    for input in ["Do.Flick", "Do.Lunge"] {
        online.server.world.inject(HERO, input, Moment::Pressed).unwrap();
        online.run(30);
    }
    assert_eq!([MoveStarted, Notify].map(|it| online.ticks(it)), ["0 30 | 44", "31 | 44"]);
}

#[test]
fn input_given_on_the_last_update_about_the_old_character_is_dropped_too() {
    let mut online = arena().played_by(&[HERO]);
    online.run(10);
    online.server.world.connect(0, Some(ONLOOKER)).unwrap();
    online.run(4);
    online.press("Cut", 20);
    assert_eq!(online.server.count(MoveStarted), 0);
}

#[test]
fn what_was_waiting_to_go_to_a_leaver_is_dropped() {
    let server = &mut arena().watched().server.world;
    server.step().unwrap();
    server.disconnect(0);
    assert_eq!(Vec::from_iter(server.take_messages().iter().map(|it| it.to)), [Address::Client(1)]);
}
