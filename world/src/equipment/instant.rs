//! Changes that take no time and that nothing blocks, for scripts, death and disarming.

use super::{Item, ItemId, ItemRefusal, Storage};
use crate::error::{Error, require};
use crate::{Id, World};

/// # Changing equipment at once
///
/// These work whatever the character is doing, and cancel a change that is running. Only the server makes them.
impl World {
    /// Draws an item, and puts away what is in its way. `place` is one of its own that it must get.
    pub fn equip(&mut self, id: Id, item: ItemId, place: Option<&str>) -> Result<Result<(), ItemRefusal>, Error> {
        let item = self.item_to_change(id, item)?;
        Ok(self
            .act(|world| world.equip_at_once(id, item, place, true).map_err(|why| world.refuse_item(id, item.id, why))))
    }

    /// Draws an item only if that puts nothing away.
    pub fn equip_if_free(&mut self, id: Id, item: ItemId) -> Result<Result<(), ItemRefusal>, Error> {
        let item = self.item_to_change(id, item)?;
        Ok(self
            .act(|world| world.equip_at_once(id, item, None, false).map_err(|why| world.refuse_item(id, item.id, why))))
    }

    /// Puts an item away, if it is drawn.
    pub fn unequip(&mut self, id: Id, item: ItemId) -> Result<(), Error> {
        self.item_to_change(id, item)?;
        self.act(|world| {
            world.stop_change(id);
            world.put_away(id, item);
            world.settle_gear(id);
        });
        Ok(())
    }

    /// Has a drawn item drive until it is put away. With none, the usual rule applies again.
    pub fn set_driver(&mut self, id: Id, item: Option<ItemId>) -> Result<Result<(), ItemRefusal>, Error> {
        let chosen = item.map(|item| self.item_to_change(id, item)).transpose()?;
        let (content, gear) = (self.content.clone(), self.gear_to_change(id)?);
        if let Some(item) = chosen.filter(|it| gear.drawn(it.id).is_none() || !it.equippable(&content).can_drive()) {
            return Ok(Err(self.refuse_item(id, item.id, ItemRefusal::CannotDrive)));
        }
        gear.chosen_driver = item;
        self.act(|world| world.settle_gear(id));
        Ok(Ok(()))
    }

    /// Replaces the item that drives while nothing else does.
    pub fn set_default_item(&mut self, id: Id, item: Option<&str>) -> Result<(), Error> {
        let def = item.map(|name| self.content.items.find(name)).transpose()?;
        require(def.is_none_or(|def| self.content.items[def].equippable.is_some()), "a default item", "equippable")?;
        let old = self.gear_to_change(id)?.default_item;
        if old.map(|it| it.def) != def {
            if let Some(old) = old {
                self.put_away(id, old.id);
            }
            self.gear_to_change(id)?.default_item = def.map(|def| self.new_item(def));
            self.act(|world| world.settle_gear(id));
        }
        Ok(())
    }

    fn equip_at_once(&mut self, id: Id, item: Item, place: Option<&str>, displaces: bool) -> Result<(), ItemRefusal> {
        let it = self.character(id).map_err(|_| ItemRefusal::NotOwned)?;
        let displaced = it.can_draw(item.id, place)?;
        if it.state.is_leaving {
            return Err(ItemRefusal::Blocked);
        } else if it.storage_of(item.id) == Some(Storage::Bank) {
            return Err(ItemRefusal::InBank);
        } else if !displaces && !displaced.is_empty() {
            return Err(ItemRefusal::Occupied);
        }
        self.stop_change(id);
        self.take_in_hand(id, item.id, place);
        self.settle_gear(id);
        Ok(())
    }
}
