//! A scenario's clients, each with its own world and a simulated link to the server's.

use fracas_kernel::Path;
use fracas_world::{
    Address, Error, Extensions, Id, Peer, Rejection, Settings, SimulatedLink, Snapshot, Time, World, seconds,
};

use crate::check::{Problems, keys};
use crate::file::{NetworkDef, ScenarioDef};

/// Each has a whole world of its own.
const MOST_CLIENTS: usize = 1024;
pub(crate) const NO_CLIENT: &str = "it has no client; that takes `network`, and `control: player`";

/// One player's machine.
pub struct Client {
    /// What it knows and predicts.
    pub world: World,
    pub(crate) connection: Connection,
    /// How many of its first tick's events are from joining.
    pub(crate) set_up_events: usize,
}

#[derive(Clone)]
pub(crate) struct Connection {
    pub who: Id,
    up: SimulatedLink,
    down: SimulatedLink,
}

fn half(time: Time) -> Time {
    seconds(time.seconds() / 2.0)
}

impl Client {
    /// It has joined by the time that the scenario starts.
    pub(crate) fn join(
        server: &mut World,
        number: u64,
        who: Id,
        def: &NetworkDef,
        extensions: &Extensions,
    ) -> Result<Self, Error> {
        let settings = Settings { peer: Peer::Client, ..*server.settings() };
        let mut world = World::new(server.content().clone(), extensions.clone(), settings)?;
        server.connect(number, Some(who))?;
        const AGREED: &str = "both have the same content";
        world.take_messages().iter().for_each(|it| server.receive(Address::Client(number), &it.bytes).expect(AGREED));
        server.take_messages().iter().for_each(|it| world.receive(Address::Server, &it.bytes).expect(AGREED));
        let [up, down] = [0, 1]
            .map(|way| SimulatedLink::new(half(def.round_trip), def.jitter, settings.seed ^ (2 * number + way) << 32));
        Ok(Self { set_up_events: world.pending_events().len(), world, connection: Connection { who, up, down } })
    }

    /// The character that the server has it play.
    pub fn who(&self) -> Id {
        self.connection.who
    }

    /// Without jitter.
    pub fn round_trip(&self) -> Time {
        self.connection.up.latency + self.connection.down.latency
    }

    pub(crate) fn set_round_trip(&mut self, time: Time) {
        (self.connection.up.latency, self.connection.down.latency) = (half(time), half(time));
    }

    /// To the server, and from it.
    pub fn links(&self) -> [&SimulatedLink; 2] {
        [&self.connection.up, &self.connection.down]
    }

    pub(crate) fn deliver_to(&mut self, server: &mut World, number: u64) -> Result<(), Rejection> {
        while let Some(bytes) = self.connection.up.receive(server.now()) {
            server.receive(Address::Client(number), &bytes)?;
        }
        Ok(())
    }

    pub(crate) fn listen(&mut self) -> Result<(), Rejection> {
        while let Some(bytes) = self.connection.down.receive(self.world.now()) {
            self.world.receive(Address::Server, &bytes)?;
        }
        Ok(())
    }

    pub(crate) fn step(&mut self) -> Result<(), Error> {
        self.world.step()?;
        self.world.take_messages().into_iter().for_each(|it| self.connection.up.send(self.world.now(), it.bytes));
        Ok(())
    }

    pub(crate) fn save(&self) -> Result<(Snapshot, Connection), Error> {
        Ok((self.world.snapshot()?, self.connection.clone()))
    }

    pub(crate) fn restore(&mut self, (snapshot, connection): &(Snapshot, Connection)) -> Result<(), Error> {
        self.world.restore(snapshot).map(|()| self.connection.clone_from(connection))
    }
}

/// Puts what the server has to say on the links. A client's number is its place.
pub(crate) fn post(server: &mut World, clients: &mut [Client]) {
    for message in server.take_messages() {
        if let Address::Client(number) = message.to {
            clients[number as usize].connection.down.send(server.now(), message.bytes);
        }
    }
}

pub(crate) fn check_delay(time: Time, path: Path, problems: &mut Problems) {
    problems.require((0.0..=2.0).contains(&time.seconds()), path, "it must be from 0 to 2 seconds");
}

pub(crate) fn check(def: &ScenarioDef, problems: &mut Problems) {
    let Some(network) = &def.network else { return };
    check_delay(network.round_trip, keys!["network", "round_trip"], problems);
    check_delay(network.jitter, keys!["network", "jitter"], problems);
    let named = def.characters.iter().filter(|actor| def.has_client(&actor.name)).count();
    let clients = named + def.armies.as_ref().map_or(0, |armies| armies.viewers.min(armies.size) as usize);
    let advice = "it needs from 1 to 1024 clients; each character with `control: player`, and each of the armies' `viewers`, is one";
    problems.require((1..=MOST_CLIENTS).contains(&clients), keys!["network"], advice);
}
