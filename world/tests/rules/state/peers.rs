//! The same rules run on a server and on a client: one predicts and reports, and the other decides.

use std::collections::VecDeque;

use fracas_world::Control::{Ai, Player, Remote};
use fracas_world::{
    Blow, Dealt, Error, Event, EventKind, Extensions, Id, Message, Missed, Peer, PlayRefusal, Pose, SearchDef,
    Settings, World,
};

use super::{DUEL, face_off};
use crate::support::{content, feet, has, settings, world_with};

/// One way, in ticks of 10 ms.
const LATENCY: usize = 5;
const HERO: Id = Id(1);
const ENEMY: Id = Id(2);

struct Side {
    world: World,
    /// A tick's worth in each entry.
    inbox: VecDeque<Vec<Message>>,
    events: Vec<(u64, Event)>,
}

impl Side {
    fn new(peer: Peer, controls: [fracas_world::Control; 2]) -> Self {
        let mut world = world_with(content(DUEL), Extensions::default(), Settings { peer, ..settings() });
        face_off(&mut world, controls);
        Self { world, inbox: vec![Vec::new(); LATENCY].into(), events: Vec::new() }
    }

    fn step(&mut self) -> Vec<Message> {
        self.inbox.pop_front().unwrap().into_iter().for_each(|message| self.world.receive(message).unwrap());
        let tick = self.world.ticks();
        self.events.extend(self.world.step().unwrap().iter().map(|event| (tick, event.clone())));
        self.world.take_messages()
    }

    fn ticks_of(&self, kind: EventKind) -> Vec<u64> {
        self.events.iter().filter(|(_, event)| event.kind() == kind).map(|&(tick, _)| tick).collect()
    }

    fn health(&self) -> f64 {
        self.world.character(ENEMY).unwrap().health().unwrap()
    }
}

fn connect() -> (Side, Side) {
    (Side::new(Peer::Server, [Remote, Ai]), Side::new(Peer::Client, [Player, Remote]))
}

fn run(server: &mut Side, client: &mut Side, ticks: u32) {
    for _ in 0..ticks {
        let (down, up) = (server.step(), client.step());
        client.inbox.push_back(down);
        server.inbox.push_back(up);
    }
}

#[test]
fn a_swing_is_predicted_and_its_hit_is_dealt_by_the_server() {
    let (mut server, mut client) = connect();
    client.world.key_down(HERO, "J").unwrap();
    run(&mut server, &mut client, 32);
    assert_eq!((client.ticks_of(EventKind::MoveStarted), server.ticks_of(EventKind::MoveStarted)), (vec![0], vec![5]));
    assert_eq!((client.ticks_of(EventKind::Cue), client.ticks_of(EventKind::HitStop)), (vec![29], vec![29]));
    assert_eq!((client.health(), server.health()), (100.0, 100.0));

    run(&mut server, &mut client, 60);
    assert_eq!((client.ticks_of(EventKind::Damaged), server.ticks_of(EventKind::Damaged)), (vec![], vec![34]));
    assert_eq!((client.health(), server.health()), (75.0, 75.0));
    assert_eq!(server.ticks_of(EventKind::HitStop), [0; 0], "a dedicated server holds no pose");
}

#[test]
fn the_server_rejects_a_hit_on_someone_out_of_reach() {
    let (mut server, mut client) = connect();
    server.world.set_pose(ENEMY, Pose::new([900.0, 0.0, 0.0], [-1.0, 0.0, 0.0])).unwrap();
    client.world.key_down(HERO, "J").unwrap();
    run(&mut server, &mut client, 80);
    let missed = Event::HitMissed { attacker: Some(HERO), target: ENEMY, why: Missed::OutOfRange };
    assert!(server.events.contains(&(34, missed)));
    assert_eq!((client.health(), server.health()), (100.0, 100.0));
}

#[test]
fn an_execution_starts_and_ends_on_the_servers_word() {
    let (mut server, mut client) = connect();
    client.world.key_down(HERO, "E").unwrap();
    run(&mut server, &mut client, 70);
    assert_eq!((server.ticks_of(EventKind::PlayStarted), client.ticks_of(EventKind::PlayStarted)), (vec![5], vec![10]));
    assert_eq!((feet(&server.world, ENEMY), feet(&client.world, ENEMY)), ([110.0, 0.0], [110.0, 0.0]));
    assert_eq!((server.health(), client.health()), (0.0, 0.0));
    let play = client.world.character(HERO).unwrap().play().unwrap();
    assert_eq!(client.world.cancel_play(play), Err(Error::NotAuthority));

    run(&mut server, &mut client, 50);
    assert_eq!((server.ticks_of(EventKind::PlayEnded), client.ticks_of(EventKind::PlayEnded)), (vec![104], vec![109]));
    assert!(!has(&client.world, HERO, "State.PairedAction") && !has(&client.world, ENEMY, "State.PairedAction"));
}

#[test]
fn a_clients_miss_stands_even_if_the_server_would_find_someone() {
    let (mut server, mut client) = connect();
    client.world.set_pose(ENEMY, Pose::new([900.0, 0.0, 0.0], [-1.0, 0.0, 0.0])).unwrap();
    client.world.key_down(HERO, "E").unwrap();
    run(&mut server, &mut client, 20);
    for side in [server, client] {
        assert_eq!(side.world.character(HERO).unwrap().current_move().unwrap(), "Shrug");
        assert_eq!(side.world.plays().count(), 0);
    }
}

#[test]
fn a_client_can_neither_deal_damage_nor_start_a_play_nor_act_for_another() {
    let (mut server, mut client) = connect();
    assert_eq!(client.world.strike(Blow::new("Cut", HERO, ENEMY)), Ok(Dealt::default()));
    let tried = client.world.try_play(HERO, &SearchDef::action("Execution", "Attacker"));
    assert_eq!(tried, Ok(Err(PlayRefusal::NotAuthority)));
    client.world.key_down(ENEMY, "J").unwrap();
    let [message] = &client.step()[..] else { panic!("one press is one message") };
    assert!(matches!(server.world.receive(message.clone()), Err(Error::OutOfRange { what: "a message", .. })));
}
