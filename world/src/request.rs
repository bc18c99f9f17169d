//! What a player asks for through a screen or a prompt, and not with a key.

use serde::{Deserialize, Serialize};

use crate::content::Name;
use crate::error::{Error, require};
use crate::input::Queued;
use crate::net::{Notice, Order};
use crate::{Event, Id, ItemId, SpotId, Storage, World};

/// In bytes. A client's orders for one tick must fit in a message.
const LONGEST_NAME: usize = 256;

/// Something that a player may ask for on any peer. Each stands for the call that it names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Request {
    /// [`World::request_equip`], with a place if it must get one.
    Draw(ItemId, Option<Name>),
    /// [`World::stow`].
    Stow(ItemId),
    /// [`World::drop_item`].
    Drop(ItemId),
    /// [`World::cancel_change`].
    CancelChange,
    /// [`World::move_item`].
    Move(ItemId, Storage),
    /// [`World::set_belt_slot`].
    SetBeltSlot(usize, Option<ItemId>),
    /// [`World::choose_option`].
    Choose(ItemId, Name),
    /// [`World::interact`].
    Interact(SpotId),
    /// [`World::set_lock`]. A client may lock only on to an enemy that it has been told of.
    Lock(Option<Id>),
}

impl World {
    /// Has the next tick do something for a character, in order with its presses. A client predicts a reach or a lock,
    /// and asks the server.
    ///
    /// A refusal has its usual event. One that makes no sense by then raises [`Event::RequestFailed`].
    pub fn request(&mut self, id: Id, request: Request) -> Result<(), Error> {
        if let Request::Draw(_, Some(name)) | Request::Choose(_, name) = &request {
            require(name.len() <= LONGEST_NAME, "a request's place or option", "at most 256 bytes long")?;
        }
        self.queue(id, Queued::Request(request))
    }

    pub(crate) fn serve_request(&mut self, who: Id, request: Request) {
        self.order(|| Order::Request(request.clone()));
        let done = match request {
            Request::Draw(item, place) => self.request_equip(who, item, place.as_deref()).map(drop),
            Request::Stow(item) => self.stow(who, item).map(drop),
            Request::Drop(item) => self.drop_item(who, item).map(drop),
            Request::CancelChange => self.cancel_change(who),
            Request::Move(item, to) => self.move_item(who, item, to).map(drop),
            Request::SetBeltSlot(slot, item) => self.set_belt_slot(who, slot, item).map(drop),
            Request::Choose(item, option) => self.choose_option(who, item, &option).map(drop),
            Request::Interact(_) if !self.is_authority() => Ok(()),
            Request::Interact(spot) => self.interact(spot, who).map(drop),
            Request::Lock(lock) => {
                let is_fair = lock.is_none_or(|lock| self.is_fair_target(who, lock));
                require(is_fair, "a client's lock", "on an enemy that is near").and_then(|()| self.set_lock(who, lock))
            }
        };
        if let Some(why) = done.err().filter(|_| self.is_authority()).map(|error| error.to_string()) {
            self.tell_player(who, || Notice::RequestFailed(why.clone()));
            self.events.push(Event::RequestFailed { who, why });
        }
    }
}
