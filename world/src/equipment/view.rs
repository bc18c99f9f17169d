//! Reading a character's gear. One that has no equipment has nothing.

use super::{EquipmentDef, Gear, Item, ItemDef, ItemId, Storage};
use crate::content::{Linked, Name};
use crate::telegraphs::Origin;
use crate::{CharacterRef, Playing, tags};

/// An item, to read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ItemRef<'a> {
    /// Which it is.
    pub id: ItemId,
    /// Its kind.
    pub name: &'a Name,
    /// Its fragments.
    pub def: &'a ItemDef,
}

impl Item {
    pub(super) fn view(self, content: &Linked) -> ItemRef<'_> {
        ItemRef { id: self.id, name: content.items.name(self.def), def: &content.items[self.def] }
    }
}

impl Gear {
    fn drawn_with(&self, content: &Linked, tag: fracas_kernel::Tag) -> Option<Item> {
        self.drawn.iter().map(|it| it.item).find(|it| content.tags.has(&tags::list(&it.equippable(content).tags), tag))
    }

    /// The drawn item that a telegraph comes from.
    pub(crate) fn origin(&self, content: &Linked, origin: &Origin) -> Option<ItemId> {
        match origin {
            Origin::Driver => self.driver.map(|it| it.id),
            Origin::Item(tag) => self.drawn_with(content, tag.tag()).map(|it| it.id),
            Origin::Place(place) => self.holder(content, place.tag()).map(|it| it.item.id),
            Origin::Body | Origin::Custom(_) => None,
        }
    }
}

/// # Equipment
impl<'a> CharacterRef<'a> {
    fn read<R: Default>(&self, look: impl FnOnce(&Gear, &'a EquipmentDef) -> R) -> R {
        self.state.outfit(self.content).map(|(gear, body)| look(gear, body)).unwrap_or_default()
    }

    /// All that it owns, in the order that it came.
    pub fn items(&self) -> Vec<(ItemRef<'a>, Storage)> {
        self.read(|gear, _| gear.owned.iter().map(|&(item, storage)| (item.view(self.content), storage)).collect())
    }

    /// Where it keeps an item, if it owns that.
    pub fn storage_of(&self, item: ItemId) -> Option<Storage> {
        self.read(|gear, _| gear.owned(item).map(|(_, storage)| storage))
    }

    /// What is in each slot of its belt.
    pub fn belt(&self) -> Vec<Option<ItemRef<'a>>> {
        self.read(|gear, _| gear.belt.iter().map(|&slot| Some(gear.owned(slot?)?.0.view(self.content))).collect())
    }

    /// The drawn item that gives it its moves.
    pub fn driver(&self) -> Option<ItemRef<'a>> {
        self.read(|gear, _| gear.driver.map(|item| item.view(self.content)))
    }

    /// Whether an item other than its default one drives.
    pub fn is_armed(&self) -> bool {
        self.read(|gear, _| gear.armed_with(self.content).is_some())
    }

    /// All that it holds or wears, the earliest first. Its default item is among them while that drives.
    pub fn drawn(&self) -> Vec<ItemRef<'a>> {
        self.read(|gear, _| gear.drawn.iter().map(|it| it.item.view(self.content)).collect())
    }

    /// The same, without its default item.
    pub fn drawn_except_default(&self) -> Vec<ItemRef<'a>> {
        self.drawn().into_iter().filter(|item| self.storage_of(item.id).is_some()).collect()
    }

    /// The earliest drawn item that has an equipment tag, or one below it.
    pub fn drawn_with_tag(&self, tag: &str) -> Option<ItemRef<'a>> {
        self.read(|gear, _| Some(gear.drawn_with(self.content, self.content.tags.get(tag)?)?.view(self.content)))
    }

    /// The drawn item in a place.
    pub fn drawn_in(&self, place: &str) -> Option<ItemRef<'a>> {
        self.read(|gear, _| Some(gear.holder(self.content, self.content.tags.get(place)?)?.item.view(self.content)))
    }

    /// The places that a drawn item has.
    pub fn places_of(&self, item: ItemId) -> Vec<&'a Name> {
        self.read(|gear, _| {
            gear.drawn(item).iter().flat_map(|it| it.holds(self.content)).map(|row| &row.place.name).collect()
        })
    }

    /// Whether an item is in one of its hands, as worn gear and the default item never are.
    pub fn is_in_hand(&self, item: ItemId) -> bool {
        self.read(|gear, body| gear.in_hand(self.content, body).any(|it| it.id == item))
    }

    /// A fragment of each drawn item that has it: those that never drive, the other non-drivers, and then the driver.
    pub fn drawn_fragments<T>(&self, fragment: impl Fn(&'a ItemDef) -> Option<T>) -> Vec<(ItemRef<'a>, T)> {
        let items = self.read(|gear, _| gear.by_precedence(self.content)).into_iter().map(|it| it.view(self.content));
        items.filter_map(|item| Some((item, fragment(item.def)?))).collect()
    }

    /// What hangs on it, and in which place.
    pub fn hanging(&self) -> Vec<(ItemRef<'a>, &'a Name)> {
        let hung =
            self.read(|gear, _| gear.hanging.clone()).into_iter().map(|(item, row)| (item.view(self.content), row));
        hung.map(|(item, row)| (item, &item.def.stow_places[row].place.name)).collect()
    }

    /// Whether an item would hang while it is not drawn, given a vacant place.
    pub fn hangs_on_body(&self, item: ItemId) -> bool {
        self.read(|gear, body| gear.owned(item).is_some_and(|owned| gear.hangs(self.content, body, owned)))
    }

    /// The reach that it is playing, beside any other clip. There is one for as long as a change runs.
    pub fn reach(&self) -> Option<Playing<'a>> {
        let reach = self.read(|gear, _| gear.sequence.as_ref()?.reach)?;
        Some(Playing { clip: self.content.clips.name(reach.clip), time: reach.time, shown_time: reach.time, rate: 1.0 })
    }
}
