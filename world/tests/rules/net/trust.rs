//! What the server checks of a client, and what either side refuses.

use std::assert_matches;

use fracas_world::{Address, Error, Event, Id, Missed, Peer, Pose, Rejection, Request, Settings, Spawn, Touch, World};

use super::arena::*;
use crate::support::{settings, world_with};

pub const CLIENT: Address = Address::Client(0);

pub fn hosted() -> Online {
    hosted_in(arena())
}

pub fn hosted_in(arena: Arena) -> Online {
    let hero = Spawn { host_moves: true, host_sweeps: true, ..at(0.0, 0.0, 0.0).team(1) };
    let mut online = Arena { hero, ..arena }.played_by(&[HERO]);
    online.run(50);
    online
}

pub fn report(online: &mut Online, target: Id, ticks: u32) {
    online.own().report_contact(HERO, Touch { target: Some(target), ..Touch::default() }).unwrap();
    online.run(ticks);
}

fn misses(online: &Online) -> Vec<Missed> {
    found!(online.server, Event::HitMissed { why, .. } => *why).into_iter().map(|it| it.1).collect()
}

/// What the first client says on its next tick.
fn said(online: &mut Online) -> Vec<u8> {
    online.own().step().unwrap();
    online.own().take_messages().remove(0).bytes
}

#[test]
fn a_client_can_change_nothing_by_a_call() {
    let mut online = arena().played_by(&[HERO]);
    let sword = online.server.world.add_item(HERO, "Sword").unwrap().unwrap();
    online.press("Cut", 10);
    let (world, pose) = (online.own(), at(5.0, 5.0, 0.0).pose);
    let before = world.hash();
    for id in [HERO, FOE] {
        let calls = [
            world.set_pose(id, pose),
            world.set_team(id, None),
            world.set_never_enemies(id, &[]),
            world.set_targetable(id, false),
            world.set_can_be_damaged(id, false),
            world.set_target(id, None),
            world.set_lock(id, Some(ONLOOKER)),
            world.add_tag(id, "State.Marked"),
            world.remove_tag(id, "State.Marked"),
            world.change_pool(id, "Vital.Health", -1.0).map(drop),
            world.apply_effect(id, "Lame"),
            world.remove_effect(id, "Lame"),
            world.revoke(id, "Basics"),
            world.activate(id, "Dodge").map(drop),
            world.end_ability(id, "Dodge"),
            world.raise(id, "State.Marked"),
            world.add_item(id, "Sword").map(drop),
            world.remove_item(id, sword),
            world.equip(id, sword, None).map(drop),
            world.unequip(id, sword),
            world.set_driver(id, None).map(drop),
            world.set_default_item(id, None),
            world.set_belt_slot(id, 0, None).map(drop),
            world.press_belt(id, 0).map(drop),
            world.cancel_change(id),
            world.place_item("Sword", pose).map(drop),
            world.add_wall([0.0; 3], [9.0, 0.0, 0.0], 1.0, None).map(drop),
        ];
        calls.iter().enumerate().for_each(|(n, it)| assert_eq!(*it, Err(Error::NotAuthority), "call {n} for {id}"));
    }
    let inputs = [
        world.steer(FOE, [1.0, 0.0, 0.0]),
        world.inject(FOE, "Do.Cut", fracas_world::Moment::Pressed),
        world.request(FOE, Request::CancelChange),
        world.report_contact(FOE, Touch::default()),
        world.suspend_input(FOE, true),
        world.add_input(FOE, "Sword"),
    ];
    assert_eq!((inputs, world.hash()), ([const { Err(Error::NotAuthority) }; 6], before));
}

#[test]
fn a_message_acts_for_the_character_of_the_connection_that_it_came_on() {
    let mut online = arena().watched();
    online.press("Cut", 0);
    let bytes = said(&mut online);
    online.server.world.receive(Address::Client(1), &bytes).unwrap();
    online.server.world.step().unwrap();
    assert_eq!([HERO, ONLOOKER].map(|id| online.server.of(id).current_move().is_some()), [false, true]);
    assert_matches!(online.server.world.receive(Address::Client(2), &bytes), Err(Rejection::Unexpected(_)));
}

#[test]
fn a_repeated_report_counts_once_and_one_outside_a_window_not_at_all() {
    let mut online = hosted();
    online.press("Cut", 32);
    report(&mut online, FOE, 0);
    let bytes = said(&mut online);
    online.run(4);
    for ticks in [1, 1, 80] {
        online.server.world.receive(CLIENT, &bytes).unwrap();
        online.run(ticks);
    }
    online.server.world.receive(CLIENT, &bytes).unwrap();
    online.run(1);
    assert_eq!(
        (online.server.health(FOE), misses(&online)),
        (75.0, vec![Missed::AlreadyHit, Missed::AlreadyHit, Missed::NoWindow])
    );
}

#[test]
fn a_report_may_be_out_of_reach_by_the_slack_and_what_its_target_can_have_walked() {
    // The blade, its width and the body come to 170, and a view that is nine ticks old allows 36 more than the 50.
    for (x, health) in [(250.0, 75.0), (265.0, 100.0)] {
        let mut online = hosted();
        online.put(FOE, x, 0.0);
        online.press("Cut", 32);
        report(&mut online, FOE, 20);
        assert_eq!(online.server.health(FOE), health, "{x}");
    }
}

#[test]
fn a_report_of_one_who_has_become_an_ally_is_rejected() {
    let mut online = hosted();
    online.press("Cut", 32);
    online.server.world.set_team(FOE, Some(1)).unwrap();
    report(&mut online, FOE, 20);
    assert_eq!(misses(&online), [Missed::Team]);
}

#[test]
fn a_hosts_step_is_cut_to_its_speed() {
    for (to, allowed) in [([-900.0, 0.0, 0.0], [-110.0, 0.0, 0.0]), ([0.0, 0.0, 1900.0], [0.0, 0.0, 1500.0])] {
        let mut online = hosted();
        online.own().set_pose(HERO, Pose::new(to, [1.0, 0.0, 0.0])).unwrap();
        online.run(20);
        assert_eq!(online.each(|it| it.of(HERO).pose().position.map(f64::round)), [allowed; 2]);
        assert_eq!([TooFast, Corrected].map(|it| online.ticks(it)), ["55 | -", "- | 60"]);
    }
}

#[test]
fn a_hosts_step_stops_at_a_wall() {
    let mut online = hosted();
    online.server.world.add_wall([-50.0, -500.0, 0.0], [-50.0, 500.0, 0.0], 10.0, None).unwrap();
    online.own().set_pose(HERO, at(-100.0, 0.0, 0.0).pose).unwrap();
    online.run(20);
    assert!(online.sides().all(|it| feet(&it.world, HERO)[0] > -20.0));
}

#[test]
fn a_lock_must_be_on_an_enemy() {
    for (target, lock) in [(FOE, Some(FOE)), (ONLOOKER, None)] {
        let mut online = arena().played_by(&[HERO]);
        online.own().request(HERO, Request::Lock(Some(target))).unwrap();
        online.run(20);
        assert_eq!(
            online.each(|it| (it.of(HERO).lock(), it.count(RequestFailed))),
            [(lock, usize::from(lock.is_none())); 2]
        );
    }
}

#[test]
fn a_lock_must_be_on_one_whom_the_client_is_still_told_of() {
    let mut online = arena().played_by(&[HERO]);
    online.put(FOE, 5000.0, 0.0);
    online.own().request(HERO, Request::Lock(Some(FOE))).unwrap();
    online.run(20);
    assert_eq!(online.each(|it| (it.of(HERO).lock(), it.count(RequestFailed))), [(None, 1); 2]);
}

#[test]
fn both_sides_say_why_they_cannot_play_together() {
    let client = |arena: Arena, tick_rate| {
        world_with(arena.content, arena.extensions, Settings { peer: Peer::Client, tick_rate, ..settings() })
    };
    for mut client in [client(cutting("(effect: impulse(1))"), 100), client(arena(), 50)] {
        let server = &mut arena().played_by(&[]).server.world;
        server.connect(0, Some(HERO)).unwrap();
        assert_eq!(server.receive(CLIENT, &client.take_messages()[0].bytes), Err(Rejection::Content));
        server.step().unwrap();
        let [answer] = &server.take_messages()[..] else { panic!("it is told nothing else") };
        assert_eq!(client.receive(Address::Server, &answer.bytes), Err(Rejection::Content));
    }

    let (mut client, server) = (client(arena(), 100), &mut arena().played_by(&[]).server.world);
    let mut hello = client.take_messages().remove(0).bytes;
    hello[1] = 99;
    server.connect(0, Some(HERO)).unwrap();
    assert_eq!(
        [server.receive(CLIENT, &hello), client.receive(Address::Server, &hello)],
        [Err(Rejection::Version { theirs: 99 }); 2]
    );
}

#[test]
fn a_malformed_or_oversized_message_is_refused_and_changes_nothing() {
    let mut online = arena().played_by(&[HERO]);
    online.press("Cut", 0);
    let bytes = said(&mut online);
    let server = &mut online.server.world;
    let before = server.hash();
    for bad in
        (0..bytes.len()).map(|length| bytes[..length].to_vec()).chain([[&bytes[..], &[0]].concat(), vec![255; 9]])
    {
        assert_eq!(server.receive(CLIENT, &bad), Err(Rejection::Malformed));
    }
    assert_eq!(server.receive(CLIENT, &[1; 4097]), Err(Rejection::Oversized { bytes: 4097, limit: 4096 }));
    assert_eq!(server.hash(), before);
    assert_eq!(server.step().unwrap().iter().filter(|it| it.kind() == MoveStarted).count(), 0);

    let limit = 4 << 20;
    assert_eq!(
        online.own().receive(Address::Server, &vec![2; limit + 1]),
        Err(Rejection::Oversized { bytes: limit + 1, limit })
    );
    assert_matches!(online.own().receive(Address::Server, &bytes), Err(Rejection::Unexpected(_)));
}

#[test]
fn a_flood_is_refused_until_it_has_drained() {
    let mut online = arena().played_by(&[HERO]);
    let bytes = said(&mut online);
    let server = &mut online.server.world;
    let taken = (0..10_000).take_while(|_| server.receive(CLIENT, &bytes).is_ok()).count();
    assert!((1000..=2048).contains(&taken), "{taken}");
    assert_eq!(server.receive(CLIENT, &bytes), Err(Rejection::Flooding));
    server.step().unwrap();
    assert_eq!(server.receive(CLIENT, &bytes), Ok(()));
}

/// Each change of one byte is refused and changes nothing, or else is survived.
fn spoil(world: &mut World, from: Address, bytes: &[u8]) {
    let (snapshot, hash) = (world.snapshot().unwrap(), world.hash());
    for (place, flip) in (0..bytes.len()).flat_map(|place| [1, 2, 0x40, 0x7f].map(|flip| (place, flip))) {
        let mut bytes = bytes.to_vec();
        bytes[place] ^= flip;
        match world.receive(from, &bytes) {
            Ok(()) => (0..3).for_each(|_| _ = world.step().unwrap()),
            Err(why) => assert_eq!(world.hash(), hash, "{why}"),
        }
        world.restore(&snapshot).unwrap();
    }
}

#[test]
fn no_spoiled_message_harms_either_side() {
    let mut online = cutting(r#"(effect: effect("Lame"))"#).played_by(&[HERO]);
    let server = &mut online.server.world;
    let sword = server.add_item(HERO, "Sword").unwrap().unwrap();
    server.equip(HERO, sword, None).unwrap().unwrap();
    server.strike(fracas_world::Blow::new("Cut", FOE, HERO)).unwrap();
    server.inject(FOE, "Do.Execute", fracas_world::Moment::Pressed).unwrap();
    server.step().unwrap();
    let update = server.take_messages().remove(0).bytes;
    spoil(online.own(), Address::Server, &update);

    online.own().steer(HERO, [1.0, 0.0, 0.0]).unwrap();
    online.own().request(HERO, Request::Draw(sword, Some("Place.Main".into()))).unwrap();
    online.press("Taunt", 0);
    let orders = said(&mut online);
    spoil(&mut online.server.world, CLIENT, &orders);
}

#[test]
fn the_point_and_normal_that_a_host_reports_are_shown_to_everyone() {
    let mut online = hosted();
    online.press("Cut", 32);
    let touch =
        Touch { target: Some(FOE), point: Some([140.0, 10.0, 160.0]), normal: Some([0.0, 1.0, 0.0]), material: None };
    online.own().report_contact(HERO, touch).unwrap();
    online.run(10);
    let shown = online.each(|it| found!(it, Event::Hit(hit) => (Some(hit.point), Some(hit.normal)))[0].1);
    assert_eq!(shown, [(touch.point, touch.normal); 2]);
}
