//! One client in a duel, and a client that may change nothing by itself.

use fracas_world::Control::Ai;
use fracas_world::{Blow, Dealt, Error, Event, EventKind, Id, Missed, PlayRefusal, Pose, SearchDef};

use super::rig::Online;
use crate::state::{DUEL, face_off};
use crate::support::{at, feet, has};

const HERO: Id = Id(1);
const ENEMY: Id = Id(2);

fn duel() -> Online {
    let mut online = Online::new(DUEL);
    face_off(&mut online.server.world, [Ai, Ai]);
    online.join(HERO);
    online
}

#[test]
fn a_swing_is_predicted_and_its_hit_is_dealt_by_the_server() {
    let mut online = duel();
    online.clients[0].world.key_down(HERO, "J").unwrap();
    online.run(32);
    let (server, client) = (&online.server, &online.clients[0]);
    assert_eq!((client.ticks_of(EventKind::MoveStarted), server.ticks_of(EventKind::MoveStarted)), (vec![0], vec![5]));
    assert_eq!((client.ticks_of(EventKind::Cue), client.ticks_of(EventKind::HitStop)), (vec![29], vec![29]));
    assert_eq!((client.health(ENEMY), server.health(ENEMY)), (100.0, 100.0));

    online.run(60);
    let (server, client) = (&online.server, &online.clients[0]);
    assert_eq!((client.ticks_of(EventKind::Damaged), server.ticks_of(EventKind::Damaged)), (vec![39], vec![34]));
    assert_eq!((client.health(ENEMY), server.health(ENEMY)), (75.0, 75.0));
    assert_eq!(server.ticks_of(EventKind::HitStop), [0; 0], "a dedicated server holds no pose");
    assert_eq!((client.ticks_of(EventKind::Cue), client.ticks_of(EventKind::Corrected)), (vec![29], vec![]));
}

#[test]
fn the_server_rejects_a_hit_on_someone_out_of_reach() {
    let mut online = duel();
    online.clients[0].world.key_down(HERO, "J").unwrap();
    online.run(28);
    online.server.world.set_pose(ENEMY, Pose::new([900.0, 0.0, 0.0], [-1.0, 0.0, 0.0])).unwrap();
    online.run(50);
    let missed = Event::HitMissed { attacker: Some(HERO), target: ENEMY, why: Missed::OutOfRange };
    assert!(online.server.events.contains(&(34, missed.clone())) && online.clients[0].events.contains(&(39, missed)));
    assert_eq!((online.clients[0].health(ENEMY), online.server.health(ENEMY)), (100.0, 100.0));
}

#[test]
fn an_execution_starts_and_ends_on_the_servers_word() {
    let mut online = duel();
    online.clients[0].world.key_down(HERO, "E").unwrap();
    online.run(70);
    let (server, client) = (&online.server, &mut online.clients[0]);
    assert_eq!((server.ticks_of(EventKind::PlayStarted), client.ticks_of(EventKind::PlayStarted)), (vec![5], vec![10]));
    assert_eq!((feet(&server.world, ENEMY), feet(&client.world, ENEMY)), ([110.0, 0.0], [110.0, 0.0]));
    assert_eq!((server.health(ENEMY), client.health(ENEMY)), (0.0, 0.0));
    let play = client.world.character(HERO).unwrap().play().unwrap();
    assert_eq!(client.world.cancel_play(play), Err(Error::NotAuthority));

    online.run(50);
    let (server, client) = (&online.server, &online.clients[0]);
    assert_eq!((server.ticks_of(EventKind::PlayEnded), client.ticks_of(EventKind::PlayEnded)), (vec![104], vec![109]));
    assert!(!has(&client.world, HERO, "State.PairedAction") && !has(&client.world, ENEMY, "State.PairedAction"));
}

#[test]
fn a_clients_miss_stands_even_if_the_server_would_find_someone() {
    let mut online = duel();
    for x in [900.0, 150.0] {
        online.run(10);
        online.server.world.set_pose(ENEMY, Pose::new([x, 0.0, 0.0], [-1.0, 0.0, 0.0])).unwrap();
    }
    online.clients[0].world.key_down(HERO, "E").unwrap();
    online.run(20);
    for side in [&online.server, &online.clients[0]] {
        assert_eq!(side.world.character(HERO).unwrap().current_move().unwrap(), "Shrug");
        assert_eq!(side.world.plays().count(), 0);
    }
}

#[test]
fn a_client_can_find_but_neither_deal_damage_nor_start_a_play_nor_act_for_another() {
    let (client, search) = (&mut duel().clients[0].world, SearchDef::action("Execution", "Attacker"));
    assert_eq!(client.strike(Blow::new("Cut", HERO, ENEMY)), Ok(Dealt::default()));
    let found = client.find(HERO, &search).unwrap().unwrap();
    let tries =
        [client.try_play(HERO, &search), client.play_cast("Execution", &found.cast, None), client.play_found(&found)];
    assert_eq!(tries, [const { Ok(Err(PlayRefusal::NotAuthority)) }; 3]);
    let calls =
        [client.key_down(ENEMY, "J"), client.despawn(ENEMY), client.spawn("Fighter", at(0.0, 0.0, 0.0)).map(drop)];
    assert_eq!(calls, [const { Err(Error::NotAuthority) }; 3]);
}
