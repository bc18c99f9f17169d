//! Equipment: what a character carries, holds and has hanging, and how that changes.
//!
//! A change only edits a character's [`Gear`]. `settle.rs` then brings all else into line with that, so a game's
//! callback may make another change at any point.

mod change;
mod check;
mod def;
mod ground;
mod instant;
mod inventory;
mod keys;
mod kit;
mod looks;
mod places;
mod plan;
mod settle;
mod shared;
mod view;

use std::fmt;
use std::sync::Arc;

use fracas_kernel::Tag;
use serde::{Deserialize, Serialize};

pub use change::Change;
pub(crate) use change::Reach;
pub(crate) use check::check;
pub use def::{
    BeltSlot, BodyPlace, EquipmentDef, Equippable, HoldPlace, ItemDef, OptionDef, ReachOverride, Seat, StowPlace,
};
pub(crate) use ground::Loose;
pub use ground::Offer;
pub(crate) use kit::{Blade, Kit};
pub use looks::Attachment;
pub use plan::EquipStep;
pub use view::ItemRef;

use crate::character::Character;
use crate::content::{Key, Linked, Name};
use crate::error::Error;
use crate::tags::TagList;
use crate::{Id, World};

/// Names one item for as long as it exists, whoever has it. It is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ItemId(pub u64);

impl fmt::Display for ItemId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Where in its owner's inventory an item is. Being drawn, or on the belt, does not move it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Storage {
    /// Carried, in no bag.
    Pack,
    /// Carried, in this bag.
    Bag(ItemId),
    /// Owned but not carried.
    Bank,
}

/// Why an item stayed where it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum ItemRefusal {
    /// The character has `State.EquipmentBlocked`, or is despawning.
    Blocked,
    /// It has one of its `cancel_tags`.
    CancelTag,
    /// Another change is playing.
    Changing,
    /// It is in a move.
    InMove,
    /// Its planner said no.
    Vetoed,
    /// It does not own the item.
    NotOwned,
    /// The item is in its bank.
    InBank,
    /// The item cannot be held or worn.
    NotEquippable,
    /// The body has too few of the item's places.
    MissingPlace,
    /// The place that was asked for is none of the item's.
    UnlistedPlace,
    /// A place is taken, or a bag for the bank is not empty.
    Occupied,
    /// There is no room for it.
    Full,
    /// A bag cannot go in a bag, and what is no bag holds nothing.
    NotABagFor,
    /// The belt's slot does not accept it.
    Filtered,
    /// The belt's slot is empty.
    EmptySlot,
    /// The item is too far away.
    OutOfReach,
    /// The item is not drawn, or never drives.
    CannotDrive,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Item {
    pub id: ItemId,
    pub def: Key<ItemDef>,
}

impl Item {
    fn equippable(self, content: &Linked) -> &Equippable {
        content.items[self.def].equippable.as_ref().expect("only an equippable item is drawn")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Drawn {
    item: Item,
    /// Which of its hold places it has, in rising order.
    rows: places::Rows,
    /// Earlier rows that were free when it was put here and have been since, so that it does not move to them.
    passed_over: places::Rows,
}

impl Drawn {
    fn holds<'a>(&self, content: &'a Linked) -> impl Iterator<Item = &'a HoldPlace> {
        self.rows.iter().map(|&row| &self.item.equippable(content).hold_places[row])
    }

    fn is_in(&self, content: &Linked, place: Tag) -> bool {
        self.holds(content).any(|row| row.place.tag() == place)
    }

    fn first_place(&self, content: &Linked) -> Option<Tag> {
        self.holds(content).next().map(|row| row.place.tag())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Gear {
    /// In the order that they came. The default item is not among them.
    owned: Vec<(Item, Storage)>,
    belt: Vec<Option<ItemId>>,
    default_item: Option<Item>,
    /// The earliest first.
    drawn: Vec<Drawn>,
    chosen_driver: Option<ItemId>,
    driver: Option<Item>,
    /// Each with which of its stow places it has.
    hanging: Vec<(Item, usize)>,
    /// All that the drawn items give their holder.
    tags: TagList,
    sequence: Option<change::Sequence>,
    told: settle::Told,
}

impl Gear {
    fn owned(&self, item: ItemId) -> Option<(Item, Storage)> {
        self.owned.iter().copied().find(|(it, _)| it.id == item)
    }

    /// Owned, and not in the bank.
    fn carried(&self, item: ItemId) -> Option<Item> {
        self.owned(item).filter(|&(_, storage)| storage != Storage::Bank).map(|(item, _)| item)
    }

    fn drawn(&self, item: ItemId) -> Option<&Drawn> {
        self.drawn.iter().find(|it| it.item.id == item)
    }

    fn is_default(&self, item: Item) -> bool {
        self.default_item == Some(item)
    }

    fn holder(&self, content: &Linked, place: Tag) -> Option<&Drawn> {
        self.drawn.iter().find(|it| it.is_in(content, place))
    }

    /// The default item is never in hand.
    fn in_hand<'a>(&'a self, content: &'a Linked, body: &'a EquipmentDef) -> impl Iterator<Item = Item> + 'a {
        let held = body.hands.iter().filter_map(|hand| self.holder(content, hand.tag()));
        held.map(|it| it.item).filter(|&item| !self.is_default(item))
    }

    /// Those that never drive, then the other non-drivers, then the driver.
    fn by_precedence(&self, content: &Linked) -> smallvec::SmallVec<Item, 8> {
        let mut items = smallvec::SmallVec::from_iter(self.drawn.iter().map(|it| it.item));
        items.sort_by_key(|&item: &Item| (Some(item) == self.driver, item.equippable(content).can_drive()));
        items
    }
}

impl Character {
    fn gear_mut(&mut self) -> Option<&mut Gear> {
        self.gear.as_mut().map(Arc::make_mut)
    }

    fn outfit<'a>(&self, content: &'a Linked) -> Option<(&Gear, &'a EquipmentDef)> {
        self.gear.as_deref().zip(content.characters[self.def].equipment.as_ref())
    }
}

impl World {
    fn gear(&mut self, id: Id) -> Option<&mut Gear> {
        self.roster.get_mut(id).ok()?.gear_mut()
    }

    /// For a call that changes a character's gear.
    fn gear_to_change(&mut self, id: Id) -> Result<&mut Gear, Error> {
        self.require_authority()?;
        self.gear_to_reach(id)
    }

    /// For a call that starts or stops a change, which a client predicts.
    fn gear_to_reach(&mut self, id: Id) -> Result<&mut Gear, Error> {
        self.require_say(id)?;
        self.roster.get_mut(id)?.gear_mut().ok_or_else(|| Error::Lacks { id, what: "equipment".into() })
    }

    /// For a call that names one of a character's items.
    fn item_to_change(&mut self, id: Id, item: ItemId) -> Result<Item, Error> {
        self.require_authority()?;
        self.item_to_reach(id, item)
    }

    fn item_to_reach(&mut self, id: Id, item: ItemId) -> Result<Item, Error> {
        let owned = self.gear_to_reach(id)?.owned(item);
        owned.map(|(item, _)| item).ok_or_else(|| Error::Lacks { id, what: format!("item {item}") })
    }

    fn item_name(&self, item: Item) -> Name {
        self.content.items.name(item.def).clone()
    }

    fn new_item(&mut self, def: Key<ItemDef>) -> Item {
        self.state.items_made += 1;
        Item { id: ItemId(self.state.items_made), def }
    }
}
