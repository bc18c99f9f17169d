//! Turns bytes into a server and three clients that come, go and fight over slow links. The fuzzer shares it.
//!
//! While all are honest, no message is refused, and each client ends up agreeing with the server. When messages are
//! spoilt, neither side panics, and one that is refused changes nothing.

use std::collections::BTreeMap;

use arbitrary::{Arbitrary, Result, Unstructured};
use fracas_world::{
    Address, CharacterRef, EventKind, Extensions, Id, ItemId, NetSettings, Peer, Request, Settings, SimulatedLink,
    SpotDef, SpotId, Storage, World, seconds,
};

use crate::calls::{Call, KEYS, Pick, SCENARIO, everyone, opens_or_closes, someone};

const CLIENTS: usize = 3;

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Deed {
    OnServer(Call),
    OnClient(Call),
    Key(Pick, bool),
    Tap(Pick),
    /// The same, so that it comes up twice as often.
    OtherTap(Pick),
    Ask(Pick, Pick),
    /// It rejoins, or is given another character or none, or its link changes.
    Network(Pick, Pick),
    /// Which way, where in the message, and with what.
    Spoil(bool, u16, [u8; 3]),
}

struct Client {
    world: World,
    /// To the server and from it.
    links: [SimulatedLink; 2],
    spoilers: [Option<(u16, [u8; 3])>; 2],
    /// How many of each thing each character has begun and not ended.
    open: BTreeMap<(Id, EventKind), i32>,
}

struct Game {
    server: World,
    clients: Vec<Client>,
    is_honest: bool,
    seen: BTreeMap<EventKind, u32>,
}

fn world(peer: Peer, net: NetSettings) -> World {
    World::new(SCENARIO.def.content.clone(), Extensions::default(), Settings { peer, net, ..Settings::default() })
        .unwrap()
}

fn deliver(world: &mut World, from: Address, mut bytes: Vec<u8>, spoiler: Option<(u16, [u8; 3])>, is_honest: bool) {
    if let Some((place, [how, first, second])) = spoiler {
        let place = usize::from(place) % bytes.len();
        match how % 4 {
            0 => bytes[place] = first,
            1 => bytes[place] ^= 1 << (first % 8),
            2 => drop(bytes.splice(place..=place, [first | 0x80, second | 0x80, how | 0x80, second & 0x0F])),
            _ => bytes[place] = bytes[place].wrapping_add(first % 5).wrapping_sub(2),
        }
    }
    let before = spoiler.map(|_| world.hash());
    if let Err(why) = world.receive(from, &bytes) {
        assert!(!is_honest, "{why}");
        assert!(before.is_none_or(|before| before == world.hash()), "{why}");
    }
}

impl Game {
    fn join(&mut self, number: usize, who: Id, Pick(delay): Pick) {
        self.server.disconnect(number as u64);
        if self.server.connect(number as u64, Some(who)).is_err() {
            self.server.connect(number as u64, None).unwrap();
        }
        // Up to 300 ms there and back, with up to 60 ms of jitter each way.
        let (latency, jitter) = (seconds(f64::from(delay % 16) * 0.01), seconds(f64::from(delay / 64) * 0.02));
        let links = [0, 1].map(|way| SimulatedLink::new(latency, jitter, u64::from(delay) + way));
        let client = Client {
            world: world(Peer::Client, NetSettings::default()),
            links,
            spoilers: [None; 2],
            open: BTreeMap::new(),
        };
        if number < self.clients.len() { self.clients[number] = client } else { self.clients.push(client) }
    }

    fn act(&mut self, deed: Deed, number: usize, anyone: Id) {
        let client = &mut self.clients[number];
        let own = client.world.player().unwrap_or(Id(0));
        _ = match deed {
            Deed::OnServer(Call::Spawn(..) | Call::Give(_)) if self.server.character_count() >= 12 => Ok(()),
            Deed::OnServer(call) => call.make(&mut self.server, anyone),
            Deed::OnClient(call) => call.make(&mut client.world, own),
            Deed::Key(key, is_down) => Call::Key(key, is_down).make(&mut client.world, own),
            Deed::Tap(key) | Deed::OtherTap(key) => Call::Tap(key).make(&mut client.world, own),
            Deed::Ask(what, item) => {
                let owned = client.world.character(own).into_iter().flat_map(|it| it.items()).map(|(it, _)| it.id);
                let item = item
                    .of(&Vec::from_iter(owned.chain(client.world.loose_items().map(|it| it.0.id)).chain([ItemId(1)])));
                let requests = [
                    Request::Draw(item, None),
                    Request::Draw(item, Some("Place.Off".into())),
                    Request::Stow(item),
                    Request::Drop(item),
                    Request::CancelChange,
                    Request::Move(item, Storage::Bank),
                    Request::SetBeltSlot(1, Some(item)),
                    Request::Choose(item, "equip".into()),
                    Request::Interact(SpotId(1)),
                    Request::Lock(Some(anyone)),
                ];
                client.world.request(own, requests[usize::from(what.0) % requests.len()].clone())
            }
            Deed::Network(Pick(..20), delay) => {
                self.join(number, anyone, delay);
                Ok(())
            }
            Deed::Network(Pick(20..50), Pick(n)) => self.server.connect(number as u64, (n > 30).then_some(anyone)),
            Deed::Network(Pick(50..90), Pick(n)) => {
                client.links[usize::from(n % 2)].latency = seconds(f64::from(n % 16) * 0.01);
                Ok(())
            }
            Deed::Network(Pick(90..110), _) => self.server.assign(SpotId(1), "Victim", Some(anyone)),
            Deed::Network(_, _) => Call::Daze.make(&mut self.server, anyone),
            Deed::Spoil(is_down, place, with) => {
                client.spoilers[usize::from(is_down)] = (!self.is_honest).then_some((place, with));
                Ok(())
            }
        };
    }

    fn step(&mut self) {
        let now = self.server.now();
        for (number, Client { world, links: [up, down], spoilers, .. }) in (0..).zip(&mut self.clients) {
            while let Some(bytes) = up.receive(now) {
                deliver(&mut self.server, Address::Client(number), bytes, spoilers[0].take(), self.is_honest);
            }
            while let Some(bytes) = down.receive(now) {
                deliver(world, Address::Server, bytes, spoilers[1].take(), self.is_honest);
            }
        }
        self.server.step().unwrap();
        for message in self.server.take_messages() {
            let Address::Client(number) = message.to else { panic!("a server speaks to clients") };
            self.clients[number as usize].links[1].send(now, message.bytes);
        }
        for client in &mut self.clients {
            for event in client.world.step().unwrap() {
                *self.seen.entry(event.kind()).or_default() += 1;
                if let Some((kind, change)) = opens_or_closes(event, [EventKind::Spawned, EventKind::Despawned]) {
                    let open = client.open.entry((event.who().unwrap(), kind)).or_default();
                    *open += change;
                    assert!(*open >= 0 || !self.is_honest, "{event:?} ends what never began");
                }
            }
            client.world.take_messages().into_iter().for_each(|message| client.links[0].send(now, message.bytes));
        }
    }

    fn stop_all_input(&mut self) {
        let worlds = self.clients.iter_mut().map(|client| &mut client.world).chain([&mut self.server]);
        for world in worlds {
            for id in world.ids() {
                (0..KEYS.len() as u8).for_each(|key| _ = Call::Key(Pick(key), false).make(world, id));
                _ = world.steer(id, [0.0; 3]);
            }
        }
        (0..8 * 60).for_each(|_| self.step());
    }

    fn check_agreement(&mut self) {
        // Those who are wedged together may jostle for ever.
        let poses = |server: &World| Vec::from_iter(everyone(server).map(|it| it.pose()));
        let (before, mut is_still) = (poses(&self.server), true);
        for _ in 0..60 {
            self.step();
            is_still &= poses(&self.server) == before;
        }
        let apart = |a: CharacterRef, b: CharacterRef| {
            (0..3).map(|n| (a.pose().position[n] - b.pose().position[n]).powi(2)).sum::<f64>().sqrt()
        };
        assert_eq!(self.server.plays().count(), 0);
        for Client { world, open, .. } in &self.clients {
            assert_eq!(world.plays().count(), 0);
            for id in world.ids() {
                let (mine, theirs, is_own) =
                    (world.character(id).unwrap(), self.server.character(id).unwrap(), world.player() == Some(id));
                assert_eq!(describe(mine, is_own), describe(theirs, is_own), "of {id}, for {:?}", world.player());
                assert!(apart(mine, theirs) < 0.5 || !is_still, "{id} is {} cm out", apart(mine, theirs));
                let count = |kind| open.get(&(id, kind)).copied().unwrap_or(0) as usize;
                let counts =
                    [EventKind::MoveStarted, EventKind::CameraEntered, EventKind::ReachStarted, EventKind::Equipped]
                        .map(count);
                assert_eq!(counts, [0, 0, 0, mine.drawn().len()], "the events of {id}, for {:?}", world.player());
            }
            let Some(own) = world.player().map(|id| self.server.character(id).unwrap()) else { continue };
            for it in everyone(&self.server) {
                let is_near = apart(own, it) < self.server.settings().net.near_radius - 50.0;
                assert!(!is_near || world.character(it.id()).is_ok(), "{it:?} is near {own:?}, and unknown");
            }
        }
    }
}

/// Health, tags, equipment and plays. Only its owner's client knows what it carries.
fn describe(it: CharacterRef, is_own: bool) -> String {
    let drawn = Vec::from_iter(it.drawn().iter().map(|item| (item.id, item.name, it.places_of(item.id))));
    let hanging = Vec::from_iter(it.hanging().iter().map(|(item, place)| (item.id, *place)));
    let carried = is_own.then(|| {
        (
            Vec::from_iter(it.items().iter().map(|(item, at)| (item.id, *at))),
            it.belt().iter().map(|it| it.map(|it| it.id)).collect::<Vec<_>>(),
        )
    });
    let state =
        (it.health(), it.tags(), it.play(), it.team(), it.playing().map(|it| it.clip), it.driver().map(|it| it.id));
    format!("{state:?} {drawn:?} {hanging:?} {carried:?}")
}

/// Returns how many events of each kind the clients raised.
pub fn drive(bytes: &[u8], is_honest: bool) -> Result<BTreeMap<EventKind, u32>> {
    let bytes = &mut Unstructured::new(bytes);
    let net = NetSettings {
        update_interval: seconds(Pick::arbitrary(bytes)?.of(&[0.1, 0.1, 0.0, 0.3])),
        near_radius: Pick::arbitrary(bytes)?.of(&[2000.0, 250.0]),
        cues_per_update: Pick::arbitrary(bytes)?.of(&[None, Some(1)]),
        ..NetSettings::default()
    };
    let mut game = Game { server: world(Peer::Server, net), clients: Vec::new(), is_honest, seen: BTreeMap::new() };
    game.server.add_wall([-300.0, 150.0, 0.0], [100.0, 150.0, 0.0], 20.0, Some("Stone")).unwrap();
    game.server.add_spot(SpotDef { action: "Execution", instigator: "Attacker", anchor: None, script: None }).unwrap();
    for n in 0..7 {
        Call::Spawn(bytes.arbitrary()?, bytes.arbitrary()?, n % 2 == 0).make(&mut game.server, Id(1)).unwrap();
    }
    for number in 0..CLIENTS {
        game.join(number, Id(number as u32 + 1), bytes.arbitrary()?);
    }
    while !bytes.is_empty() {
        let (deed, number, anyone) =
            (Deed::arbitrary(bytes)?, bytes.choose_index(CLIENTS)?, someone(&game.server, bytes)?);
        game.act(deed, number, anyone);
        (0..Pick::arbitrary(bytes)?.of(&[0, 0, 0, 1, 1, 2, 5, 9])).for_each(|_| game.step());
    }
    if is_honest {
        game.stop_all_input();
        game.check_agreement();
    } else {
        (0..40).for_each(|_| game.step());
    }
    Ok(game.seen)
}
