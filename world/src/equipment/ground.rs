//! Items that nobody has: dropping, offers and picking up.

use serde::{Deserialize, Serialize};

use super::def::{EQUIP, TAKE};
use super::inventory::MOST_ITEMS;
use super::{Change, Item, ItemId, ItemRef, ItemRefusal, OptionDef, Storage};
use crate::error::Error;
use crate::space::{Pose, Stance};
use crate::{Event, Id, World};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Loose {
    /// It, and then its contents if it is a bag.
    pub(super) items: Vec<Item>,
    pub(super) stance: Stance,
}

/// One thing that a character can do with the nearest item on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offer<'a> {
    /// What lies there.
    pub item: ItemRef<'a>,
    /// Its id, its prompt and its button.
    pub option: &'a OptionDef,
}

/// # Items on the ground
///
/// They are a plain list, which each call for offers looks through.
impl World {
    /// Makes a new item on the ground.
    pub fn place_item(&mut self, item: &str, pose: Pose) -> Result<ItemId, Error> {
        self.require_authority()?;
        let (def, stance) = (self.content.items.find(item)?, Stance::from_host(&self.settings.frame, pose)?);
        let item = self.new_item(def);
        self.state.loose.insert(item.id, Loose { items: vec![item], stance });
        Ok(item.id)
    }

    /// Destroys an item on the ground, a bag with all that is in it.
    pub fn remove_loose_item(&mut self, item: ItemId) -> Result<(), Error> {
        self.require_authority()?;
        self.state.loose.remove(&item).map(drop).ok_or(Error::UnknownItem(item))
    }

    /// Each item on the ground and where it lies, in order of id.
    pub fn loose_items(&self) -> impl Iterator<Item = (ItemRef<'_>, Pose)> {
        self.state.loose.values().map(|it| (it.items[0].view(&self.content), it.stance.to_host(&self.settings.frame)))
    }

    /// What is in a bag on the ground.
    pub fn loose_contents(&self, bag: ItemId) -> Result<Vec<ItemRef<'_>>, Error> {
        let loose = self.state.loose.get(&bag).ok_or(Error::UnknownItem(bag))?;
        Ok(loose.items[1..].iter().map(|item| item.view(&self.content)).collect())
    }

    /// The options of the nearest item in a character's reach that has any. A press of an option's input chooses it.
    pub fn offers(&self, id: Id) -> Result<Vec<Offer<'_>>, Error> {
        self.roster.entity(id)?;
        let offers = |loose: &Loose| {
            let item = loose.items[0].view(&self.content);
            let options = item.def.options.iter().filter(move |it| it.id != EQUIP || item.def.equippable.is_some());
            options.map(move |option| Offer { item, option })
        };
        let near = self.state.loose.values().filter_map(|it| Some((self.distance_in_reach(id, it)?, it)));
        let nearest = near.filter(|(_, it)| offers(it).next().is_some()).min_by(|a, b| a.0.total_cmp(&b.0));
        Ok(nearest.into_iter().flat_map(|(_, it)| offers(it)).collect())
    }

    /// Chooses one of the options of an item on the ground, by its id. `equip` leaves the item there unless a change
    /// may start. If the draw itself is then refused, the item stays taken.
    pub fn choose_option(&mut self, id: Id, item: ItemId, option: &str) -> Result<Result<(), ItemRefusal>, Error> {
        self.gear_to_change(id)?;
        let loose = self.state.loose.get(&item).ok_or(Error::UnknownItem(item))?;
        let ItemRef { name, def, .. } = loose.items[0].view(&self.content);
        let unknown = || Error::unknown("option", option, def.options.iter().map(|it| &*it.id));
        let chosen = def.options.iter().find(|it| it.id == option).ok_or_else(unknown)?;
        let allowed = match self.distance_in_reach(id, loose) {
            None => Err(ItemRefusal::OutOfReach),
            Some(_) if option != EQUIP => Ok(()),
            Some(_) if def.equippable.is_none() => Err(ItemRefusal::NotEquippable),
            Some(_) => self.character(id)?.can_change_equipment(),
        };
        if let Err(why) = allowed {
            return Ok(Err(self.refuse_item(id, item, why)));
        }
        self.events.push(Event::OptionChosen { who: id, item, name: name.clone(), option: chosen.id.clone() });
        self.act(|world| {
            let taken = if [TAKE, EQUIP].contains(&option) { world.pick_up(id, item)? } else { Ok(()) };
            // The belt or a swap may have drawn it already, and a callback may have taken it away.
            let is_undrawn = world.gear(id).is_some_and(|it| it.owned(item).is_some() && it.drawn(item).is_none());
            if option != EQUIP || !is_undrawn {
                return Ok(taken);
            }
            Ok(if let Change::Refused(why) = world.draw(id, item, None)? { Err(why) } else { Ok(()) })
        })
    }

    /// Takes an item from the ground. With no room for it, an item in hand is dropped to make some, and the new one is
    /// drawn in its place if it fits.
    pub fn pick_up(&mut self, id: Id, item: ItemId) -> Result<Result<(), ItemRefusal>, Error> {
        self.gear_to_change(id)?;
        let loose = self.state.loose.get(&item).ok_or(Error::UnknownItem(item))?.clone();
        Ok(self.act(|world| world.take_up(id, &loose).map_err(|why| world.refuse_item(id, item, why))))
    }

    fn take_up(&mut self, id: Id, loose: &Loose) -> Result<(), ItemRefusal> {
        self.distance_in_reach(id, loose).ok_or(ItemRefusal::OutOfReach)?;
        let (item, count) = (loose.items[0], loose.items.len());
        let (storage, swapped) = match self.room_in(id, item.def, count) {
            Ok(storage) => (storage, None),
            Err(full) => {
                let (held, storage) = self.with_outfit(id, |content, gear, body| {
                    let fits_in = |storage| storage == Storage::Pack || content.items[item.def].bag.is_none();
                    let in_its_way =
                        gear.claim_hold(content, body, item, None).map(|it| it.displaced).unwrap_or_default();
                    let held = gear.in_hand(content, body).filter_map(|it| gear.owned(it.id));
                    held.filter(|it| fits_in(it.1) && gear.owned.len() + count <= MOST_ITEMS + 1)
                        .min_by_key(|(it, _)| !in_its_way.contains(&it.id))
                        .ok_or(full)
                })?;
                self.character(id).map_err(|_| full)?.can_change_equipment()?;
                (storage, Some(held))
            }
        };
        if let Some(held) = swapped {
            self.put_on_ground(id, held.id);
        }
        self.state.loose.remove(&item.id);
        self.take_into(id, item, storage);
        loose.items[1..].iter().for_each(|&inner| self.take_into(id, inner, Storage::Bag(item.id)));
        if swapped.is_some() {
            self.draw_if_it_fits(id, item);
        }
        loose.items.iter().for_each(|&item| self.welcome(id, item));
        self.settle_gear(id);
        Ok(())
    }

    fn distance_in_reach(&self, id: Id, loose: &Loose) -> Option<f64> {
        let character = self.roster.get(id).ok()?;
        let range = character.outfit(&self.content)?.1.pickup_range;
        Some(character.stance.feet.distance(loose.stance.feet)).filter(|&distance| distance <= range)
    }

    /// The caller must then settle.
    pub(super) fn put_on_ground(&mut self, who: Id, item: ItemId) {
        let (items, Ok(stance)) = (self.take_from(who, item), self.roster.get(who).map(|it| it.stance)) else { return };
        let Some(name) = items.first().map(|&it| self.item_name(it)) else { return };
        self.events.push(Event::ItemDropped {
            who,
            item,
            name,
            position: stance.to_host(&self.settings.frame).position,
        });
        self.state.loose.insert(item, Loose { items, stance });
    }

    /// One that a character owns, or that lies on the ground.
    pub(super) fn item(&self, item: ItemId, owner: Id) -> Option<ItemRef<'_>> {
        let owned = self.roster.get(owner).ok().and_then(|it| it.gear.as_ref()?.owned(item)).map(|(item, _)| item);
        owned.or_else(|| Some(self.state.loose.get(&item)?.items[0])).map(|item| item.view(&self.content))
    }
}
