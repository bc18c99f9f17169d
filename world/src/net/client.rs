//! A client: taking in the server's updates, and sending its own orders.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use glam::DVec2;

use super::portrait::{Own, Portrait, check_gear};
use super::server::MOST_ORDERS_PER_FRAME;
use super::wire::{Frame, MOST_BYTES_TO_CLIENT, Rejection, Update, Wire, possible};
use super::{Address, Notice, Order};
use crate::character::{Character, CharacterDef};
use crate::content::Key;
use crate::equipment::Gear;
use crate::space::Stance;
use crate::time::Time;
use crate::{Control, Id, World};

/// Of characters, of plays and of items on the ground. No server tells of so many.
const MOST_KNOWN: usize = 1 << 16;
/// With nothing to say it still speaks this often, so that the server can follow its clock.
const LONGEST_SILENCE: Time = Time::from_millis(250);
/// A server that has obeyed none of so many has gone.
const MOST_PENDING: usize = 4096;

#[derive(Clone, Default)]
pub(crate) struct Client {
    has_joined: bool,
    pub(super) player: Option<Id>,
    /// The server's last word on it.
    pub(super) own: Option<Box<Own>>,
    pub(super) own_gear: Option<Arc<Gear>>,
    server_tick: u64,
    /// Since its last tick.
    pub(super) draft: Vec<Order>,
    /// Sent, and not yet obeyed.
    pub(super) pending: VecDeque<Frame>,
    frames_sent: u64,
    last_spoke: Option<Time>,
    steer: DVec2,
    target: Option<Id>,
    pub is_replaying: bool,
}

/// # A client
impl World {
    /// On a client, the character that the server has given it, once that has arrived.
    pub fn player(&self) -> Option<Id> {
        self.net.client.as_ref()?.player
    }

    /// Has the server do the same, if this is a client that is not replaying.
    pub(crate) fn order(&mut self, order: impl FnOnce() -> Order) {
        let Some(client) = self.net.client.as_mut().filter(|client| !client.is_replaying) else { return };
        match (order(), client.draft.last_mut()) {
            (Order::Stride { by, facing }, Some(Order::Stride { by: so_far, facing: faced })) => {
                (*so_far, *faced) = (*so_far + by, facing)
            }
            (Order::Target(target), _) if std::mem::replace(&mut client.target, target) == target => {}
            (order, _) => client.draft.push(order),
        }
    }

    /// Before a tick.
    pub(crate) fn order_steering(&mut self) {
        let steer = self.player().and_then(|id| self.roster.get(id).ok()).map(|it| it.motion.steer);
        if let Some((client, steer)) =
            self.net.client.as_mut().zip(steer).filter(|(client, steer)| client.steer != *steer)
        {
            client.steer = steer;
            client.draft.push(Order::Steer(steer));
        }
    }

    pub(super) fn send_orders(&mut self) {
        let (Some(client), now) = (self.net.client.as_mut().filter(|client| client.has_joined), self.state.now) else {
            return;
        };
        if client.draft.is_empty() && client.last_spoke.is_some_and(|at| now - at < LONGEST_SILENCE) {
            return;
        }
        client.last_spoke = Some(now);
        let (draft, mut frames) = (std::mem::take(&mut client.draft), Vec::new());
        for orders in draft.chunks(MOST_ORDERS_PER_FRAME).chain(draft.is_empty().then_some(&[][..])) {
            client.frames_sent += 1;
            frames.push(Frame {
                number: client.frames_sent,
                tick: self.state.tick - 1,
                saw: client.server_tick,
                orders: orders.to_vec(),
            });
        }
        client.pending.extend(frames.iter().cloned());
        client.pending.drain(..client.pending.len().saturating_sub(MOST_PENDING));
        frames.into_iter().for_each(|frame| self.net.send(Address::Server, &Wire::Frame(frame)));
    }

    pub(super) fn client(&mut self) -> &mut Client {
        self.net.client.as_mut().expect("only a client hears a server")
    }

    pub(super) fn hear_server(&mut self, bytes: &[u8]) -> Result<(), Rejection> {
        match (Wire::decode(bytes, MOST_BYTES_TO_CLIENT)?, self.client().has_joined) {
            (Wire::Hello(theirs), false) => self.net.hello.check(theirs).map(|()| self.client().has_joined = true),
            (Wire::Update(update), true) => {
                self.check_update(&update).map(|()| self.act(|world| world.take_in(*update)))
            }
            (Wire::Hello(_), true) => Err(Rejection::Unexpected("this client has joined already")),
            (Wire::Update(_), false) => Err(Rejection::Unexpected("this client has yet to join")),
            (Wire::Frame(_), _) => Err(Rejection::Unexpected("only a client sends orders")),
        }
    }

    /// All of it, before any is taken in.
    fn check_update(&self, update: &Update) -> Result<(), Rejection> {
        let (content, gone) = (&*self.content, BTreeSet::from_iter(&update.gone));
        let counts = [
            self.roster.len() + update.others.len(),
            self.state.plays.len() + update.plays.len(),
            self.state.loose.len() + update.loose.len(),
        ];
        possible(counts.iter().all(|&count| count <= MOST_KNOWN), "a crowd")?;
        let kind_of = |id| self.roster.get(id).ok().filter(|_| !gone.contains(&id)).map(|it| it.def);
        let mut ids = BTreeSet::from_iter(update.player);
        for portrait in &update.others {
            possible(ids.insert(portrait.id), "a character")?;
            portrait.check(content, kind_of(portrait.id))?;
        }
        update.own.iter().try_for_each(|own| own.check(content))?;
        let is_same = update.player == self.player() && update.player.and_then(kind_of).is_some();
        possible(is_same || self.player().is_none_or(|before| gone.contains(&before)), "a player")?;
        if let Some(id) = update.player {
            let kind = update.own.as_ref().map(|own| own.kind).or(kind_of(id).filter(|_| is_same));
            let kind = kind
                .filter(|&kind| kind_of(id).is_none_or(|known| known == kind))
                .ok_or(Rejection::Impossible("a player"))?;
            check_gear(update.own_gear.as_deref(), content, kind)?;
        }
        update.notices.iter().try_for_each(|notice| notice.check(content))?;
        possible(update.plays.iter().flat_map(|(_, play)| play).all(|play| play.suits(content)), "a play")?;
        possible(update.loose.iter().all(|(id, it)| it.as_ref().is_none_or(|it| it.suits(content, *id))), "an item")?;
        possible(update.walls.iter().flat_map(|walls| &**walls).all(|wall| wall.suits(content)), "a wall")?;
        possible(update.spots.iter().flatten().all(|spot| spot.suits(content)), "a spot")
    }

    fn take_in(&mut self, update: Update) {
        let Update { tick, now, obeyed, client_tick, player, own, own_gear, others, gone, notices, plays, .. } = update;
        self.state.walls = update.walls.unwrap_or_else(|| self.state.walls.clone());
        update.spots.into_iter().for_each(|spots| self.state.spots = spots);
        for (id, loose) in update.loose {
            match loose {
                Some(loose) => self.state.loose.insert(id, loose),
                None => self.state.loose.remove(&id),
            };
        }
        // Those who are sent anew go first. The rest go last, after what happened to them.
        let arriving = BTreeSet::from_iter(others.iter().map(|it| it.id).chain(player));
        let (replaced, gone): (Vec<_>, Vec<_>) = gone.into_iter().partition(|id| arriving.contains(id));
        let is_new_player = player != self.player() || player.is_some_and(|id| replaced.contains(&id));
        if is_new_player {
            self.change_player(None);
        }
        replaced.into_iter().for_each(|id| self.forget(id));
        others.into_iter().for_each(|portrait| self.portray(portrait));
        if let Some((id, own)) = player.zip(own.as_ref()).filter(|_| is_new_player) {
            self.introduce(id, own.kind, own.stance);
            self.change_player(player);
        }

        let client = self.client();
        client.pending.retain(|frame| frame.number > obeyed);
        (client.server_tick, client.own, client.own_gear) =
            (tick, own.or(client.own.take()), own_gear.or(client.own_gear.take()));
        // The server may have steered it itself, and must then be told again.
        let is_steering = client.pending.iter().flat_map(|it| &it.orders).any(|it| matches!(it, Order::Steer(_)));
        client.own.iter().filter(|_| !is_steering).for_each(|own| client.steer = own.steer);
        let (abilities, notices): (Vec<_>, Vec<_>) =
            notices.into_iter().partition(|it| matches!(it, Notice::Ability { .. }));
        notices.into_iter().for_each(|notice| self.heed(notice));
        plays.into_iter().for_each(|(id, play)| self.adopt_play(id, play));
        self.predict_again(now, client_tick);
        abilities.into_iter().for_each(|notice| self.heed(notice));
        gone.into_iter().for_each(|id| self.forget(id));
    }

    fn change_player(&mut self, player: Option<Id>) {
        let client = self.client();
        (client.own, client.own_gear, client.steer, client.target) = Default::default();
        client.draft.clear();
        client.pending.clear();
        let before = std::mem::replace(&mut client.player, player);
        before.and_then(|id| self.roster.get_mut(id).ok()).into_iter().for_each(|it| it.control = Control::Remote);
        (self.state.inputs, self.state.freed, self.state.asks) = Default::default();
        if let Some(character) = player.and_then(|id| self.roster.get_mut(id).ok()) {
            character.control = Control::Player;
            let (id, styles) =
                (character.id, self.content.characters[character.def].styles.as_ref().map(|name| name.key()));
            self.watch_with(id, styles);
        }
    }

    /// Returns whether it is new.
    fn introduce(&mut self, id: Id, kind: Key<CharacterDef>, stance: Stance) -> bool {
        let is_new = !self.roster.contains(id);
        if is_new {
            self.admit(Character { control: Control::Remote, ..Character::new(&self.content, id, kind, stance) });
        }
        is_new
    }

    fn forget(&mut self, id: Id) {
        if let Ok(character) = self.roster.change(id) {
            character.is_leaving = true;
            self.remove_character(id);
        }
    }

    fn portray(&mut self, portrait: Portrait) {
        let is_new = portrait.kind.is_some_and(|kind| self.introduce(portrait.id, kind, portrait.place.stance()));
        self.adopt_portrait(portrait, is_new);
    }
}
