//! A server's connections: who plays whom, and how far each client is believed.

use std::collections::{BTreeMap, VecDeque};

use glam::{DVec2, DVec3};

use super::log::Log;
use super::sight::Sight;
use super::wire::{Frame, LAST_TICK, MOST_BYTES_TO_SERVER, Rejection, Wire, possible};
use super::{Address, Order};
use crate::error::{Error, require};
use crate::time::Time;
use crate::{Control, Event, Id, World};

pub(super) const MOST_ORDERS_PER_FRAME: usize = 12;
/// What a client may send: this many bytes for each tick, saved up to a burst. Each message counts for a little extra.
const BYTES_PER_TICK: usize = 256;
const BURST_BYTES: usize = 64 << 10;
const BYTES_PER_MESSAGE: usize = 32;
const MOST_WAITING_FRAMES: usize = 2048;
const MOST_ORDERS_PER_TICK: usize = 64;
/// How often the delay that absorbs jitter is trimmed, in seconds.
const TRIM_SECONDS: u64 = 4;
/// A client's view is taken to be no older than this, whatever it says.
const OLDEST_VIEW: Time = Time::from_millis(500);
/// How far a reported contact may be out of reach, in centimetres, besides what its target can have walked unseen.
const SLACK: f64 = 50.0;
/// A host may move its character this much faster than the world would, and save up this many seconds of that.
const SPEED_MARGIN: f64 = 1.1;
const SAVED_SECONDS: f64 = 0.25;
/// Up or down, in centimetres a second: a long fall.
const VERTICAL_SPEED: f64 = 6000.0;

#[derive(Clone, Default)]
pub(crate) struct Server {
    pub(super) connections: BTreeMap<u64, Connection>,
    pub(super) played: BTreeMap<Id, Played>,
    pub(super) log: Log,
}

/// A character that a client plays.
#[derive(Clone)]
pub(super) struct Played {
    client: u64,
    target: Option<Id>,
    view_age: Time,
    /// How far its host may yet move it: on the ground, and up or down.
    leeway: [f64; 2],
}

#[derive(Clone, Default)]
pub(super) struct Connection {
    pub character: Option<Id>,
    /// With none, it has yet to say hello.
    pub sight: Option<Sight>,
    /// The orders of a frame whose view is older than this were meant for another character.
    first_view: u64,
    spent_bytes: usize,
    frames: VecDeque<Frame>,
    pub obeyed: u64,
    /// A frame is obeyed this many ticks after its own. It grows to cover the latest arrival, so that jitter keeps the
    /// gaps between presses as the client predicted them.
    pub delay: Option<i64>,
    /// The fewest ticks that any frame has had to wait since the delay was last trimmed.
    least_wait: Option<i64>,
}

impl Server {
    pub(super) fn bytes(&self) -> usize {
        let kept = |it: &Connection| it.sight.as_ref().map_or(0, Sight::bytes) + it.frames.len() * size_of::<Frame>();
        self.connections.values().map(kept).sum::<usize>() + self.log.entries.iter().map(size_of_val).sum::<usize>()
    }
}

impl Connection {
    fn admit(&mut self, frame: Frame, now: i64, tick_rate: u32) {
        let wait = self.delay.map(|delay| frame.tick as i64 + delay - now);
        let wait = wait.filter(|wait| (0..=tick_rate.into()).contains(wait)).unwrap_or(0);
        self.delay = Some(now + wait - frame.tick as i64);
        self.least_wait = Some(self.least_wait.map_or(wait, |least| least.min(wait)));
        self.frames.push_back(frame);
    }
}

/// # A server's clients
impl World {
    /// Lets a client in, and says whom it plays. Call it again to give it another character, as after a death. With none it
    /// only watches, from where it last was.
    ///
    /// The character becomes [`Control::Remote`], and one that it played before becomes AI.
    pub fn connect(&mut self, client: u64, character: Option<Id>) -> Result<(), Error> {
        let server = self.net.server.as_ref().ok_or(Error::NotServer)?;
        character.map(|id| self.roster.entity(id)).transpose()?;
        let is_free = character.and_then(|id| server.played.get(&id)).is_none_or(|it| it.client == client);
        require(is_free, "a client's character", "one that no other client plays")?;
        let (tick, connection) = (self.state.tick, self.server().connections.entry(client).or_default());
        let before = std::mem::replace(&mut connection.character, character);
        if before != character {
            connection.first_view = if connection.sight.is_some() { tick + 1 } else { 0 };
            before.into_iter().for_each(|id| self.set_player(id, None));
            character.into_iter().for_each(|id| self.set_player(id, Some(client)));
        }
        Ok(())
    }

    /// Forgets a client, if it was connected. Its character stays as AI, stops walking and lets go of its keys. Any play
    /// that it is in goes on to its end.
    pub fn disconnect(&mut self, client: u64) {
        let gone = self.net.server.as_mut().and_then(|server| server.connections.remove(&client));
        gone.and_then(|it| it.character).into_iter().for_each(|id| self.set_player(id, None));
        self.net.outbox.retain(|message| message.to != Address::Client(client));
    }

    fn server(&mut self) -> &mut Server {
        self.net.server.as_mut().expect("only a server has clients")
    }

    fn set_player(&mut self, id: Id, client: Option<u64>) {
        match client {
            Some(client) => {
                self.server().played.insert(id, Played { client, target: None, view_age: Time::ZERO, leeway: [0.0; 2] })
            }
            None => self.server().played.remove(&id),
        };
        let Ok(character) = self.roster.get_mut(id) else { return };
        character.control = if client.is_some() { Control::Remote } else { Control::Ai };
        character.motion.steer = DVec2::ZERO;
        self.state.inputs.retain(|(who, _)| *who != id);
        self.act(|world| {
            world.watch_with(id, None);
            world.abandon_abilities(id);
        });
    }

    pub(super) fn hear_client(&mut self, client: u64, bytes: &[u8]) -> Result<(), Rejection> {
        let (content, hello, now) = (self.content.clone(), self.net.hello, self.state.tick as i64);
        let tick_rate = self.settings.tick_rate;
        let connection =
            self.server().connections.get_mut(&client).ok_or(Rejection::Unexpected("its client is not connected"))?;
        // What is refused counts too, as reading it takes time.
        let spent = connection.spent_bytes + bytes.len().min(MOST_BYTES_TO_SERVER) + BYTES_PER_MESSAGE;
        if spent > BURST_BYTES || connection.frames.len() >= MOST_WAITING_FRAMES {
            return Err(Rejection::Flooding);
        }
        connection.spent_bytes = spent;
        match (Wire::decode(bytes, MOST_BYTES_TO_SERVER)?, connection.sight.is_some()) {
            (Wire::Hello(theirs), false) => {
                let agreed = hello.check(theirs);
                connection.sight = agreed.is_ok().then(Sight::default);
                // Even if they differ, so that the client can say why.
                self.net.send(Address::Client(client), &Wire::Hello(hello));
                agreed.map(|()| self.send_update(client))
            }
            (Wire::Frame(frame), true) => {
                possible(frame.tick <= LAST_TICK && frame.orders.len() <= MOST_ORDERS_PER_FRAME, "a tick")?;
                frame.orders.iter().try_for_each(|order| order.check(&content))?;
                connection.admit(frame, now, tick_rate);
                Ok(())
            }
            (Wire::Hello(_), true) => Err(Rejection::Unexpected("its client has joined already")),
            (Wire::Frame(_), false) => Err(Rejection::Unexpected("its client has yet to join")),
            (Wire::Update(_), _) => Err(Rejection::Unexpected("only a server sends updates")),
        }
    }

    /// Before a tick, readies the orders that are due.
    pub(crate) fn take_orders(&mut self) {
        let (Some(server), tick) = (&mut self.net.server, self.state.tick) else { return };
        let (trims, mut due) = (tick.is_multiple_of(TRIM_SECONDS * u64::from(self.settings.tick_rate)), Vec::new());
        for connection in server.connections.values_mut() {
            connection.spent_bytes = connection.spent_bytes.saturating_sub(BYTES_PER_TICK);
            let Some(delay) = &mut connection.delay else { continue };
            *delay -= connection.least_wait.take_if(|_| trims).map_or(0, |wait| (wait + 1) / 2);
            // A frame that is far ahead is from before the client's clock jumped back.
            let is_due = |frame: &mut Frame| {
                !(1..=self.settings.tick_rate.into()).contains(&(frame.tick as i64 + *delay - tick as i64))
            };
            let first = due.len();
            while let Some(frame) =
                connection.frames.pop_front_if(|it| due.len() - first < MOST_ORDERS_PER_TICK && is_due(it))
            {
                connection.obeyed = frame.number;
                let character = connection.character.filter(|_| frame.saw >= connection.first_view);
                if let Some((id, played)) = character.and_then(|id| Some((id, server.played.get_mut(&id)?))) {
                    played.view_age = self.tick_length.times(tick.saturating_sub(frame.saw) as f64).min(OLDEST_VIEW);
                    due.extend(frame.orders.into_iter().map(|order| (id, order)));
                }
            }
        }
        for (id, mut order) in due {
            if let Order::Stride { by, .. } = &mut order {
                *by = self.allow_stride(id, *by);
            }
            self.obey(id, order);
        }
    }

    /// As much of a step as its character's speed allows.
    fn allow_stride(&mut self, who: Id, by: DVec3) -> DVec3 {
        let Some([across, up]) = self.server().played.get_mut(&who).map(|it| &mut it.leeway) else {
            return DVec3::ZERO;
        };
        let allowed = by.truncate().clamp_length_max(*across).extend(by.z.clamp(-*up, *up));
        (*across, *up) = ((*across - allowed.truncate().length()).max(0.0), *up - allowed.z.abs());
        let excess = by.distance(allowed);
        self.events.extend((excess > 1.0).then_some(Event::TooFast { who, excess }));
        allowed
    }

    /// After a tick, looks after those whom a client's host moves.
    pub(crate) fn pace_players(&mut self) {
        let (Some(server), seconds) = (&mut self.net.server, self.tick_length.seconds()) else { return };
        for (&id, played) in &mut server.played {
            let Some(wanted) = self.roster.get(id).ok().and_then(|it| it.motion.wanted) else { continue };
            let Ok(character) = self.roster.change(id) else { continue };
            let speed =
                character.top_speed(&self.content).max(wanted.ground().distance(character.stance.ground()) / seconds);
            for (leeway, speed) in played.leeway.iter_mut().zip([speed * SPEED_MARGIN, VERTICAL_SPEED]) {
                *leeway = (*leeway + speed * seconds).min(leeway.max(speed * SAVED_SECONDS.max(2.0 * seconds)));
            }
            if character.play.is_some() && wanted.is_sound() {
                character.place(wanted);
            }
        }
    }

    fn played(&self, id: Id) -> Option<&Played> {
        self.net.server.as_ref()?.played.get(&id)
    }

    pub(crate) fn is_played_by_client(&self, id: Id) -> bool {
        self.played(id).is_some()
    }

    /// Whether a client may aim at someone: an enemy that it has been told of.
    pub(crate) fn is_fair_target(&self, id: Id, target: Id) -> bool {
        let is_known = |played: &Played| {
            self.net.server.as_ref()?.connections.get(&played.client)?.sight.as_ref().map(|it| it.knows(target))
        };
        let pair = self.roster.get(id).ok().zip(self.roster.get(target).ok());
        self.played(id).is_none_or(|played| {
            is_known(played) == Some(true)
                && pair.is_some_and(|(own, it)| it.counts_among(fracas_kernel::Teams::Enemies, own))
        })
    }

    pub(super) fn note_reported_target(&mut self, id: Id, target: Option<Id>) {
        let target = target.filter(|&target| self.is_fair_target(id, target));
        self.net.server.iter_mut().filter_map(|server| server.played.get_mut(&id)).for_each(|it| it.target = target);
    }

    /// For one whom a client plays, the last that it reported.
    pub(crate) fn reported_target(&self, id: Id) -> Option<Option<Id>> {
        self.played(id).map(|played| played.target.filter(|&target| self.can_be_targeted(target)))
    }

    /// How far out of reach a client may report a target to be, as it sees that where it was a while ago.
    pub(crate) fn slack_for(&self, id: Id, target: Option<Id>) -> f64 {
        let speed = target.and_then(|target| self.roster.get(target).ok()).map_or(0.0, |it| {
            it.top_speed(&self.content).max(it.motion.before.feet.distance(it.stance.feet) / self.tick_length.seconds())
        });
        SLACK + speed * self.played(id).map_or(0.0, |it| it.view_age.seconds())
    }
}
