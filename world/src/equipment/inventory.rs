//! What a character owns: its pack, bags, bank and belt, from its spawn to its despawn.

use super::{EquipmentDef, Gear, Item, ItemDef, ItemId, ItemRefusal, Storage};
use crate::content::{Key, Linked};
use crate::error::{Error, require};
use crate::tags;
use crate::{Event, Id, World};

/// Of one character, its bank and the contents of its bags included. Each change looks through them all.
pub(super) const MOST_ITEMS: usize = 1024;

impl Gear {
    fn has_room(
        &self,
        content: &Linked,
        body: &EquipmentDef,
        item: Key<ItemDef>,
        storage: Storage,
    ) -> Result<(), ItemRefusal> {
        let capacity = match storage {
            Storage::Pack => body.capacity,
            Storage::Bank => None,
            Storage::Bag(bag) => {
                let (bag, _) = self.owned(bag).ok_or(ItemRefusal::NotOwned)?;
                Some(
                    content.items[bag.def]
                        .bag
                        .filter(|_| content.items[item].bag.is_none())
                        .ok_or(ItemRefusal::NotABagFor)?,
                )
            }
        };
        let count = self.owned.iter().filter(|&&(_, it)| it == storage).count();
        capacity.is_none_or(|most| count < most as usize).then_some(()).ok_or(ItemRefusal::Full)
    }

    /// The pack, or else the first carried bag with room.
    pub(super) fn room_for(
        &self,
        content: &Linked,
        body: &EquipmentDef,
        item: Key<ItemDef>,
    ) -> Result<Storage, ItemRefusal> {
        let bags =
            self.owned.iter().filter(|&&(it, storage)| storage == Storage::Pack && content.items[it.def].bag.is_some());
        let mut choices = [Storage::Pack].into_iter().chain(bags.map(|(bag, _)| Storage::Bag(bag.id)));
        choices.find(|&storage| self.has_room(content, body, item, storage).is_ok()).ok_or(ItemRefusal::Full)
    }

    pub(super) fn contents(&self, bag: ItemId) -> impl Iterator<Item = Item> {
        self.owned.iter().filter(move |&&(_, storage)| storage == Storage::Bag(bag)).map(|&(item, _)| item)
    }
}

fn accepts(content: &Linked, slot: &super::BeltSlot, item: Item) -> bool {
    content.tags.passes(&tags::list(&content.items[item.def].slot_tags), &slot.required_tags, &slot.blocked_tags)
}

/// # Inventory
///
/// Only the server makes these calls.
impl World {
    /// Makes a new item, in a character's pack or else in the first of its bags with room.
    pub fn add_item(&mut self, id: Id, item: &str) -> Result<Result<ItemId, ItemRefusal>, Error> {
        let def = self.content.items.find(item)?;
        self.gear_to_change(id)?;
        Ok(self.act(|world| {
            let (storage, item) = (world.room_in(id, def, 1)?, world.new_item(def));
            world.take_into(id, item, storage);
            world.welcome(id, item);
            world.settle_gear(id);
            Ok(item.id)
        }))
    }

    /// Destroys an item, a bag with all that is in it. A drawn one is put away first.
    pub fn remove_item(&mut self, id: Id, item: ItemId) -> Result<(), Error> {
        self.item_to_change(id, item)?;
        self.act(|world| {
            let taken = world.take_from(id, item);
            world.settle_gear(id);
            world.report_removed(id, taken);
        });
        Ok(())
    }

    /// Moves an item within a character's inventory. One that goes to the bank is put away and leaves the belt, and a
    /// bag must be empty to go there.
    pub fn move_item(&mut self, id: Id, item: ItemId, to: Storage) -> Result<Result<(), ItemRefusal>, Error> {
        let item = self.item_to_change(id, item)?;
        if let Storage::Bag(bag) = to {
            self.item_to_change(id, bag)?;
        }
        let fits = self.with_outfit(id, |content, gear, body| match to {
            _ if gear.owned(item.id) == Some((item, to)) => Ok(()),
            Storage::Bank if gear.contents(item.id).next().is_some() => Err(ItemRefusal::Occupied),
            Storage::Bag(bag) if gear.owned(bag).is_some_and(|(_, it)| it == Storage::Bank) => Err(ItemRefusal::InBank),
            _ => gear.has_room(content, body, item.def, to),
        });
        Ok(self.act(|world| {
            fits.map_err(|why| world.refuse_item(id, item.id, why))?;
            if to == Storage::Bank {
                world.set_aside(id, item.id);
            }
            world.store(id, item, to);
            Ok(())
        }))
    }

    /// Puts a carried item in a slot of the belt, counted from 0, or empties that. It leaves any other slot.
    pub fn set_belt_slot(
        &mut self,
        id: Id,
        slot: usize,
        item: Option<ItemId>,
    ) -> Result<Result<(), ItemRefusal>, Error> {
        require(slot < self.gear_to_change(id)?.belt.len(), "a slot", "one of the belt's, counted from 0")?;
        if let Some(item) = item.map(|item| self.item_to_change(id, item)).transpose()? {
            let fits = self.with_outfit(id, |content, gear, body| match gear.owned(item.id) {
                Some((_, Storage::Bank)) => Err(ItemRefusal::InBank),
                _ => accepts(content, &body.belt[slot], item).then_some(()).ok_or(ItemRefusal::Filtered),
            });
            if let Err(why) = fits {
                return Ok(Err(self.refuse_item(id, item.id, why)));
            }
        }
        let belt = &mut self.gear_to_change(id)?.belt;
        belt.iter_mut().filter(|other| **other == item).for_each(|other| *other = None);
        belt[slot] = item;
        self.act(|world| world.settle_gear(id));
        Ok(Ok(()))
    }

    pub(super) fn with_outfit<R>(
        &self,
        id: Id,
        look: impl FnOnce(&Linked, &Gear, &EquipmentDef) -> Result<R, ItemRefusal>,
    ) -> Result<R, ItemRefusal> {
        let character = self.roster.get(id).map_err(|_| ItemRefusal::NotOwned)?;
        let (gear, body) = character.outfit(&self.content).ok_or(ItemRefusal::NotOwned)?;
        look(&self.content, gear, body)
    }

    /// Where a new item would go. With its contents it makes `count`.
    pub(super) fn room_in(&self, id: Id, item: Key<ItemDef>, count: usize) -> Result<Storage, ItemRefusal> {
        self.with_outfit(id, |content, gear, body| match gear.owned.len() + count <= MOST_ITEMS {
            true => gear.room_for(content, body, item),
            false => Err(ItemRefusal::Full),
        })
    }

    pub(super) fn take_into(&mut self, who: Id, item: Item, storage: Storage) {
        let Some(gear) = self.gear(who) else { return };
        gear.owned.push((item, storage));
        self.events.push(Event::ItemAdded { who, item: item.id, name: self.item_name(item), storage });
    }

    /// Has a belt that fills itself put a carried item in its first open slot.
    fn fill_belt(&mut self, id: Id, item: Item) -> Option<()> {
        let content = self.content.clone();
        let body = content.characters[self.roster.get(id).ok()?.def].equipment.as_ref().filter(|it| it.fills_belt)?;
        let mut slots = body.belt.iter().zip(&mut self.gear(id)?.belt);
        let (_, held) = slots.find(|(slot, held)| held.is_none() && accepts(&content, slot, item))?;
        *held = Some(item.id);
        Some(())
    }

    /// Offers a new item to the belt, which draws it if a change may start. The caller must then settle.
    pub(super) fn welcome(&mut self, id: Id, item: Item) {
        if self.fill_belt(id, item).is_some() && self.character(id).is_ok_and(|it| it.can_change_equipment().is_ok()) {
            self.draw_if_it_fits(id, item);
        }
    }

    pub(super) fn draw_if_it_fits(&mut self, id: Id, item: Item) {
        match self.character(id).map(|it| it.can_draw(item.id, None)) {
            Ok(Ok(displaced)) if displaced.is_empty() => _ = self.take_in_hand(id, item.id, None),
            Ok(Err(why @ ItemRefusal::MissingPlace)) => _ = self.refuse_item(id, item.id, why),
            _ => {}
        }
    }

    /// Takes an item out of the bank, if it is there and there is room.
    pub(super) fn withdraw(&mut self, id: Id, item: Item) {
        let is_banked = self.gear(id).and_then(|gear| gear.owned(item.id)) == Some((item, Storage::Bank));
        if let (true, Ok(storage)) = (is_banked && self.is_authority(), self.room_in(id, item.def, 0)) {
            self.store(id, item, storage);
        }
    }

    fn store(&mut self, who: Id, item: Item, storage: Storage) {
        let owned = self.gear(who).and_then(|gear| gear.owned.iter_mut().find(|it| it.0 == item));
        if owned.is_some_and(|(_, it)| std::mem::replace(it, storage) != storage) {
            self.events.push(Event::ItemMoved { who, item: item.id, name: self.item_name(item), storage });
        }
        self.settle_gear(who);
    }

    /// Takes an item out of hand, off the belt and out of any change.
    fn set_aside(&mut self, id: Id, item: ItemId) -> Option<()> {
        if self.gear(id)?.sequence.as_ref().is_some_and(|it| it.is_yet_to_move(item)) {
            self.stop_change(id);
        }
        self.put_away(id, item);
        self.gear(id)?.belt.iter_mut().for_each(|slot| _ = slot.take_if(|it| *it == item));
        Some(())
    }

    /// Gives an item, and then its contents. The caller must then settle.
    pub(super) fn take_from(&mut self, id: Id, item: ItemId) -> Vec<Item> {
        let Some(gear) = self.gear(id) else { return Vec::new() };
        let taken = Vec::from_iter(gear.owned(item).map(|it| it.0).into_iter().chain(gear.contents(item)));
        gear.owned.retain(|(item, _)| !taken.contains(item));
        for item in &taken {
            self.set_aside(id, item.id);
        }
        taken
    }

    /// After settling, so that the host hears nothing of an item once it is gone.
    fn report_removed(&mut self, who: Id, items: Vec<Item>) {
        for item in items {
            self.events.push(Event::ItemRemoved { who, item: item.id, name: self.item_name(item) });
        }
    }

    pub(crate) fn give_starting_items(&mut self, id: Id, body: &EquipmentDef) {
        let default_item = body.default_item.as_ref().map(|name| self.new_item(name.key()));
        let Ok(character) = self.roster.get_mut(id) else { return };
        character.gear =
            Some(std::sync::Arc::new(Gear { belt: vec![None; body.belt.len()], default_item, ..Gear::default() }));
        for name in &body.bank {
            let item = self.new_item(name.key());
            self.take_into(id, item, Storage::Bank);
        }
        let draws_all = body.draws_starting_items && !body.fills_belt;
        for name in &body.items {
            // What there is no room for is not lost.
            let (storage, item) = (self.room_in(id, name.key(), 1).unwrap_or(Storage::Bank), self.new_item(name.key()));
            self.take_into(id, item, storage);
            if storage != Storage::Bank && (draws_all || self.fill_belt(id, item).is_some()) {
                self.draw_if_it_fits(id, item);
            }
        }
        self.settle_gear(id);
    }

    /// Puts away all that a leaving character holds, and drops or destroys what it owns.
    pub(crate) fn strip(&mut self, id: Id) -> Option<()> {
        let drops = self.roster.get(id).ok()?.outfit(&self.content)?.1.drops_on_despawn && self.is_authority();
        self.stop_change(id);
        // A callback may give it more.
        loop {
            let mut destroyed = Vec::new();
            while let Some(&(item, storage)) = self.gear(id)?.owned.iter().find(|it| !matches!(it.1, Storage::Bag(_))) {
                if drops && storage == Storage::Pack {
                    self.put_on_ground(id, item.id);
                } else {
                    destroyed.extend(self.take_from(id, item.id));
                }
            }
            self.settle_gear(id);
            self.report_removed(id, if self.is_puppet(id) { Vec::new() } else { destroyed });
            if self.gear(id)?.owned.is_empty() || !self.is_authority() {
                return Some(());
            }
        }
    }
}
