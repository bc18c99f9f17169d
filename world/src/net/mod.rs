//! Multiplayer: what a server and its clients say to each other, and what each does about it.
//!
//! A client sends *orders*, stamped with its tick. The server sends *updates*: the parts of each near character that have
//! changed, and notices of what leaves no state. A client runs the usual tick on all that it knows, but decides only for
//! its own character, which it puts back to the server's word on each update and plays forward again.

mod changes;
mod client;
mod link;
mod log;
mod notices;
mod orders;
mod portrait;
mod prediction;
mod rounding;
mod server;
mod sight;
mod wire;

use serde::Serialize;

pub use link::SimulatedLink;
pub(crate) use notices::{Notice, Taken};
pub(crate) use orders::Order;
pub(crate) use sight::Buffers;
pub use wire::{PROTOCOL_VERSION, Rejection};

use crate::error::{Error, require};
use crate::time::Time;
use crate::{Id, World};
use client::Client;
use server::Server;
use wire::{Hello, Wire};

/// What a world is to the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Peer {
    /// Its own server, with no clients.
    #[default]
    Standalone,
    /// It decides, and tells its clients. It is a listen server if it also has a player of its own.
    Server,
    /// It predicts its own player, and is told the rest.
    Client,
}

/// What a server sends. A client ignores these.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct NetSettings {
    /// The time between a client's updates, up to 1 s. Default 0.1; 0 means every tick.
    pub update_interval: Time,
    /// A client is told of what is this near to its character, in centimetres. Default 2000.
    pub near_radius: f64,
    /// The most characters to tell it of, the nearest first, up to 4096. Default 1024.
    pub most_near: u32,
    /// The most cues for one attacker in one update. The rest wait, for up to 0.25 s. By default there is no limit.
    pub cues_per_update: Option<u32>,
}

impl Default for NetSettings {
    fn default() -> Self {
        Self { update_interval: Time::from_millis(100), near_radius: 2000.0, most_near: 1024, cues_per_update: None }
    }
}

impl NetSettings {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let intervals = Time::ZERO..=Time::from_millis(1000);
        require(intervals.contains(&self.update_interval), "the update interval", "from 0 to 1 second")?;
        require((1.0..=1e7).contains(&self.near_radius), "the near radius", "from 1 cm to 100 km")?;
        require((1..=4096).contains(&self.most_near), "the most near characters", "from 1 to 4096")
    }
}

/// Where a message goes, or where it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Address {
    /// The server.
    Server,
    /// The client that the game has given this number, such as its transport's id for the connection.
    Client(u64),
}

/// Bytes for another peer, to carry whole, in order and without loss.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// Whom they are for.
    pub to: Address,
    /// What to give to its [`World::receive`].
    pub bytes: Vec<u8>,
}

/// All that one peer knows of the others. It is in snapshots, and in no hash.
#[derive(Clone)]
pub(crate) struct Net {
    hello: Hello,
    outbox: Vec<Message>,
    pub server: Option<Server>,
    pub client: Option<Client>,
}

impl Net {
    pub fn new(peer: Peer, content_hash: u64) -> Self {
        let hello = Hello { version: PROTOCOL_VERSION, content: content_hash };
        let (server, client) =
            ((peer == Peer::Server).then(Server::default), (peer == Peer::Client).then(Client::default));
        let mut net = Self { hello, outbox: Vec::new(), server, client };
        if peer == Peer::Client {
            net.send(Address::Server, &Wire::Hello(hello));
        }
        net
    }

    fn send(&mut self, to: Address, wire: &Wire) {
        self.outbox.push(Message { to, bytes: wire.encode_through(&mut Vec::new()) });
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.server.as_ref().map_or(0, Server::bytes) + self.outbox.iter().map(|it| it.bytes.len()).sum::<usize>()
    }
}

/// # Multiplayer
impl World {
    /// Whether this world decides: it is a server, or stands alone.
    pub fn is_authority(&self) -> bool {
        self.settings.peer != Peer::Client
    }

    /// Takes all that this world has to say, in order. Call it after each step.
    pub fn take_messages(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.net.outbox)
    }

    /// Acts on another peer's message. One that is refused has changed nothing, and the game should drop that peer.
    pub fn receive(&mut self, from: Address, bytes: &[u8]) -> Result<(), Rejection> {
        match (from, self.settings.peer) {
            _ if self.is_acting => Err(Rejection::Unexpected("it was given from inside a hook")),
            (Address::Client(client), Peer::Server) => self.hear_client(client, bytes),
            (Address::Server, Peer::Client) => self.hear_server(bytes),
            _ => Err(Rejection::Unexpected("only a server hears clients, and only a client its server")),
        }
    }

    pub(crate) fn require_authority(&self) -> Result<(), Error> {
        if self.is_authority() { Ok(()) } else { Err(Error::NotAuthority) }
    }

    /// Whether this is a client, and a character is not its own. The server alone then changes its state.
    pub(crate) fn is_puppet(&self, id: Id) -> bool {
        self.net.client.as_ref().is_some_and(|client| client.player != Some(id))
    }

    /// For input, which a client may give to its own character.
    pub(crate) fn require_control(&self, id: Id) -> Result<(), Error> {
        self.roster.entity(id)?;
        if self.is_puppet(id) { Err(Error::NotAuthority) } else { Ok(()) }
    }

    /// For a change of state. On a client, only a tick may predict one, since the server will run the same tick.
    pub(crate) fn require_say(&self, id: Id) -> Result<(), Error> {
        self.require_control(id)?;
        if self.is_acting { Ok(()) } else { self.require_authority() }
    }

    /// After a tick, and all that it led to.
    pub(crate) fn speak(&mut self) {
        self.send_orders();
        self.send_updates();
    }
}
