//! The one rule for who gets a place, in a hand or on the body.

use fracas_kernel::Tag;
use smallvec::SmallVec;

use super::{Drawn, EquipmentDef, Gear, Item, ItemId, ItemRefusal, Storage};
use crate::content::Linked;

/// Places, by their numbers in an item's list.
pub(super) type Rows = SmallVec<usize, 2>;

pub(super) struct Claim {
    pub rows: Rows,
    /// In the order of those rows.
    pub displaced: Vec<ItemId>,
}

/// Takes up to `needed` of the listed places that a body has: the one asked for, then the free ones, then the others.
fn claim(
    body: &EquipmentDef,
    listed: impl Iterator<Item = Tag>,
    (needed, asked): (usize, Option<Tag>),
    occupant: impl Fn(Tag) -> Option<ItemId>,
) -> Claim {
    let mut places = SmallVec::<_, 4>::from_iter(listed.enumerate().filter(|&(_, place)| body.has_place(place)));
    places.sort_by_key(|&(_, place)| (Some(place) != asked, occupant(place).is_some()));
    places.truncate(needed);
    places.sort_unstable();
    let mut displaced = Vec::new();
    for item in places.iter().filter_map(|&(_, place)| occupant(place)) {
        if !displaced.contains(&item) {
            displaced.push(item);
        }
    }
    Claim { rows: places.iter().map(|&(row, _)| row).collect(), displaced }
}

impl Gear {
    /// Who keeps `item` out of a place. The default item keeps nobody out.
    fn occupant(&self, content: &Linked, place: Tag, item: Item) -> Option<ItemId> {
        let mut others = self.drawn.iter().filter(|it| it.item != item && !self.is_default(it.item));
        others.find(|it| it.is_in(content, place)).map(|it| it.item.id)
    }

    /// Where an item would be held. One that is drawn stays where it is, unless another place is asked for.
    pub(super) fn claim_hold(
        &self,
        content: &Linked,
        body: &EquipmentDef,
        item: Item,
        asked: Option<Tag>,
    ) -> Result<Claim, ItemRefusal> {
        let def = content.items[item.def].equippable.as_ref().ok_or(ItemRefusal::NotEquippable)?;
        let listed = || def.hold_places.iter().map(|row| row.place.tag());
        if asked.is_some_and(|asked| listed().all(|place| place != asked)) {
            return Err(ItemRefusal::UnlistedPlace);
        }
        let is_there = |it: &&Drawn| asked.is_none_or(|asked| it.is_in(content, asked));
        if let Some(drawn) = self.drawn(item.id).filter(is_there) {
            return Ok(Claim { rows: drawn.rows.clone(), displaced: Vec::new() });
        }
        let needed = def.places_required as usize;
        let claim = claim(body, listed(), (needed, asked), |place| self.occupant(content, place, item));
        let fits = claim.rows.len() == needed && asked.is_none_or(|place| body.has_place(place));
        if fits { Ok(claim) } else { Err(ItemRefusal::MissingPlace) }
    }

    /// The default item makes do with what is free.
    pub(super) fn free_rows(&self, content: &Linked, body: &EquipmentDef, item: Item) -> Rows {
        let (def, occupant) = (item.equippable(content), |place| self.occupant(content, place, item));
        let listed = def.hold_places.iter().map(|row| row.place.tag());
        let mut rows = claim(body, listed, (def.places_required as usize, None), occupant).rows;
        rows.retain(|&row| occupant(def.hold_places[row].place.tag()).is_none());
        rows
    }

    /// Gives an item its rows. One that is already drawn keeps its turn in the order of drawing.
    pub(super) fn hold(&mut self, content: &Linked, item: Item, rows: Rows) {
        let listed = &item.equippable(content).hold_places;
        let earlier = 0..rows.first().copied().unwrap_or(0);
        let passed_over = earlier.filter(|&row| self.occupant(content, listed[row].place.tag(), item).is_none());
        let drawn = Drawn { item, passed_over: passed_over.collect(), rows };
        match self.drawn.iter_mut().find(|it| it.item == item) {
            Some(before) => *before = drawn,
            None => self.drawn.push(drawn),
        }
    }

    /// Moves each item that asks for it to an earlier place that has come free.
    pub(super) fn move_to_earlier(&mut self, content: &Linked, body: &EquipmentDef) {
        while let Some((n, row)) =
            self.drawn.iter().enumerate().find_map(|(n, it)| Some((n, self.earlier_row(content, body, it)?)))
        {
            self.drawn[n].rows[0] = row;
        }
        for n in 0..self.drawn.len() {
            let Drawn { item, mut passed_over, .. } = self.drawn[n].clone();
            let listed = &item.equippable(content).hold_places;
            passed_over.retain(|&row| self.occupant(content, listed[row].place.tag(), item).is_none());
            self.drawn[n].passed_over = passed_over;
        }
    }

    /// None for an item that a running change is yet to move, and never a place that it has plans for.
    fn earlier_row(&self, content: &Linked, body: &EquipmentDef, drawn: &Drawn) -> Option<usize> {
        let (item, listed) = (drawn.item, &drawn.item.equippable(content).hold_places);
        let &[row] = &drawn.rows[..] else { return None };
        if !listed[row].moves_to_earlier || self.sequence.as_ref().is_some_and(|it| it.is_yet_to_move(item.id)) {
            return None;
        }
        (0..row).filter(|row| !drawn.passed_over.contains(row)).find(|&row| {
            let place = listed[row].place.tag();
            let is_reserved = self.sequence.as_ref().is_some_and(|it| it.reserves(place));
            body.has_place(place) && self.occupant(content, place, item).is_none() && !is_reserved
        })
    }

    /// Whether an item hangs while it is not drawn, given a vacant place.
    pub(super) fn hangs(&self, content: &Linked, body: &EquipmentDef, (item, storage): (Item, Storage)) -> bool {
        let is_shown = self.belt.contains(&Some(item.id)) || (body.shows_carried && storage == Storage::Pack);
        body.shows_stowed && is_shown && !content.items[item.def].stow_places.is_empty()
    }

    /// Its first stow place that is vacant, given what hangs.
    pub(super) fn vacant_sheath(
        &self,
        content: &Linked,
        body: &EquipmentDef,
        item: Item,
        hanging: &[(Item, usize)],
    ) -> Option<usize> {
        let occupant = |place: Tag| {
            let hung = hanging.iter().find(|&&(it, row)| content.items[it.def].stow_places[row].place.tag() == place);
            hung.map(|(it, _)| it.id).or_else(|| self.occupant(content, place, item))
        };
        let claim =
            claim(body, content.items[item.def].stow_places.iter().map(|it| it.place.tag()), (1, None), occupant);
        claim.rows.first().copied().filter(|_| claim.displaced.is_empty())
    }

    /// What still hangs keeps its place. What was just put away chooses before what has been hidden.
    pub(super) fn hang(&mut self, content: &Linked, body: &EquipmentDef) {
        let wants = |owned: &(Item, Storage)| self.drawn(owned.0.id).is_none() && self.hangs(content, body, *owned);
        let mut hanging = Vec::from_iter(self.hanging.iter().copied().filter(|&(item, row)| {
            let place = content.items[item.def].stow_places[row].place.tag();
            self.owned(item.id).as_ref().is_some_and(wants) && self.occupant(content, place, item).is_none()
        }));
        let mut waiting = Vec::from_iter(self.owned.iter().copied().filter(wants).map(|(item, _)| item));
        waiting.retain(|&item| hanging.iter().all(|&(hung, _)| hung != item));
        waiting.sort_by_key(|item| !self.told.equipped.contains(item));
        for item in waiting {
            hanging.extend(self.vacant_sheath(content, body, item, &hanging).map(|row| (item, row)));
        }
        self.hanging = hanging;
    }
}
