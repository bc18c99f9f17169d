//! A server and its clients, on simulated links.

use fracas_world::{
    Address, CharacterRef, Content, Event, EventKind, Extensions, Id, NetSettings, Peer, Settings, SimulatedLink, Time,
    World, seconds,
};

use crate::support::{content, settings, world_with};

/// One peer, and all that it has raised, each with the tick that it came in, counted from 0.
pub struct Side {
    pub world: World,
    pub events: Vec<(u64, Event)>,
}

impl Side {
    fn step(&mut self) {
        let tick = self.world.ticks();
        self.events.extend(self.world.step().unwrap().iter().map(|event| (tick, event.clone())));
    }

    pub fn ticks_of(&self, kind: EventKind) -> Vec<u64> {
        self.events.iter().filter(|(_, event)| event.kind() == kind).map(|&(tick, _)| tick).collect()
    }

    pub fn count(&self, kind: EventKind) -> usize {
        self.ticks_of(kind).len()
    }

    #[track_caller]
    pub fn of(&self, id: Id) -> CharacterRef<'_> {
        self.world.character(id).unwrap()
    }

    pub fn health(&self, id: Id) -> f64 {
        self.world.character(id).unwrap().health().unwrap()
    }
}

pub struct Online {
    pub server: Side,
    /// A client's number is its place.
    pub clients: Vec<Side>,
    /// For each client, to the server and from it.
    pub links: Vec<[SimulatedLink; 2]>,
    extensions: Extensions,
}

impl Online {
    /// It sends an update on every tick. With the 40 ms of each link, a message is acted on five ticks after its own.
    pub fn new(ron: &str) -> Self {
        Self::with(
            content(ron),
            Extensions::default(),
            NetSettings { update_interval: Time::ZERO, ..NetSettings::default() },
        )
    }

    pub fn with(content: Content, extensions: Extensions, net: NetSettings) -> Self {
        let world = world_with(content, extensions.clone(), Settings { peer: Peer::Server, net, ..settings() });
        Self { server: Side { world, events: Vec::new() }, clients: Vec::new(), links: Vec::new(), extensions }
    }

    /// A new client, which has its first update at once.
    pub fn join(&mut self, character: Id) -> &mut World {
        self.join_with(character, settings())
    }

    pub fn join_with(&mut self, character: Id, settings: Settings) -> &mut World {
        let (number, server) = (self.clients.len() as u64, &mut self.server.world);
        let settings = Settings { peer: Peer::Client, ..settings };
        let mut world = world_with(server.content().clone(), self.extensions.clone(), settings);
        server.connect(number, Some(character)).unwrap();
        world.take_messages().iter().for_each(|it| server.receive(Address::Client(number), &it.bytes).unwrap());
        server.take_messages().iter().for_each(|it| world.receive(Address::Server, &it.bytes).unwrap());
        self.links.push([0, 1].map(|way| SimulatedLink::new(seconds(0.04), Time::ZERO, 2 * number + way)));
        self.clients.push(Side { world, events: Vec::new() });
        &mut self.clients[number as usize].world
    }

    /// Sets every link, in seconds.
    pub fn lag(&mut self, latency: f64, jitter: f64) {
        self.links.iter_mut().flatten().for_each(|it| (it.latency, it.jitter) = (seconds(latency), seconds(jitter)));
    }

    /// The last client to join goes without a word.
    pub fn lose_client(&mut self) {
        self.clients.pop();
        self.links.pop();
        self.server.world.disconnect(self.clients.len() as u64);
    }

    /// The server, and then each client.
    pub fn sides(&self) -> impl Iterator<Item = &Side> {
        [&self.server].into_iter().chain(&self.clients)
    }

    pub fn each<T>(&self, look: impl Fn(&Side) -> T) -> Vec<T> {
        self.sides().map(look).collect()
    }

    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            let before = self.server.world.now();
            for (number, (client, [up, down])) in (0..).zip(self.clients.iter_mut().zip(&mut self.links)) {
                while let Some(bytes) = up.receive(before) {
                    self.server.world.receive(Address::Client(number), &bytes).unwrap();
                }
                while let Some(bytes) = down.receive(before) {
                    client.world.receive(Address::Server, &bytes).unwrap();
                }
            }
            self.server.step();
            let after = self.server.world.now();
            for message in self.server.world.take_messages() {
                let Address::Client(number) = message.to else { panic!("a server speaks to clients") };
                self.links[number as usize][1].send(after, message.bytes);
            }
            for (client, [up, _]) in self.clients.iter_mut().zip(&mut self.links) {
                client.step();
                client.world.take_messages().into_iter().for_each(|message| up.send(after, message.bytes));
            }
        }
    }
}
