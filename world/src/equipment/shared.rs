//! Gear as a server sends it, and as a client takes it in.

use std::sync::Arc;

use fracas_kernel::Tag;
use glam::DVec3;

use super::change::{Reach, Sequence};
use super::inventory::MOST_ITEMS;
use super::{EquipmentDef, Gear, Item, ItemId, Loose, Storage};
use crate::content::Linked;
use crate::time::Time;
use crate::{Event, Id, World};

impl Gear {
    pub(crate) fn tags(&self) -> &[Tag] {
        &self.tags
    }

    pub(crate) fn reach(&self) -> Option<Reach> {
        self.sequence.as_ref()?.reach
    }

    /// All of it, for its owner's client. What follows from the rest is left out.
    pub(crate) fn inward(&self) -> Self {
        Self { tags: Default::default(), told: Default::default(), ..self.clone() }
    }

    /// What anyone can see: nothing that is only carried, and none of the steps to come.
    pub(crate) fn outward(&self) -> Self {
        let shown = self.drawn.iter().map(|it| it.item).chain(self.hanging.iter().map(|it| it.0));
        Self {
            owned: shown.filter(|&item| !self.is_default(item)).map(|item| (item, Storage::Pack)).collect(),
            default_item: self.default_item,
            drawn: self.drawn.clone(),
            driver: self.driver,
            hanging: self.hanging.clone(),
            sequence: self.reach().map(|reach| Sequence { reach: Some(reach), ..Sequence::default() }),
            ..Self::default()
        }
    }

    /// Whether an onlooker's client could tell the two apart. It plays a reach on by itself.
    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        let step = |gear: &Self| gear.sequence.as_ref().map(|it| (it.steps.len(), it.reach.map(|reach| reach.clip)));
        (&self.drawn, &self.hanging, self.driver, step(self))
            == (&other.drawn, &other.hanging, other.driver, step(other))
    }

    /// Whether a body could have it.
    pub(crate) fn suits(&self, content: &Linked, body: &EquipmentDef) -> bool {
        let def = |item: Item| content.items.holds(item.def).then(|| &content.items[item.def]);
        let holds = |item| def(item)?.equippable.as_ref().map(|it| it.hold_places.len());
        let is_owned = |item: Item| self.is_default(item) || self.owned(item.id).is_some_and(|it| it.0 == item);
        let is_reach =
            |it: Reach| content.clips.holds(it.clip) && (Time::ZERO..=content.clips[it.clip].length).contains(&it.time);
        let counts = [
            self.owned.len(),
            self.drawn.len(),
            self.hanging.len(),
            self.sequence.as_ref().map_or(0, |it| it.steps.len()),
        ];
        counts.iter().all(|&count| count <= MOST_ITEMS + 1)
            && (self.belt.is_empty() || self.belt.len() == body.belt.len())
            && self.owned.iter().all(|&(item, _)| {
                def(item).is_some() && is_owned(item) && self.default_item.is_none_or(|it| it.id != item.id)
            })
            && self.default_item.is_none_or(|item| holds(item).is_some())
            && self.drawn.iter().all(|it| {
                is_owned(it.item)
                    && holds(it.item).is_some_and(|rows| it.rows.iter().chain(&it.passed_over).all(|&row| row < rows))
            })
            && self.driver.is_none_or(|item| self.drawn.iter().any(|it| it.item == item))
            && self
                .hanging
                .iter()
                .all(|&(item, row)| is_owned(item) && def(item).is_some_and(|def| row < def.stow_places.len()))
            && self.reach().is_none_or(is_reach)
    }
}

impl Loose {
    pub(crate) fn feet(&self) -> DVec3 {
        self.stance.feet
    }

    pub(crate) fn suits(&self, content: &Linked, id: ItemId) -> bool {
        self.items.first().is_some_and(|item| item.id == id)
            && self.items.len() <= MOST_ITEMS
            && self.items.iter().all(|item| content.items.holds(item.def))
            && self.stance.is_sound()
    }
}

impl World {
    /// Puts the server's word in place of a character's gear, and settles, which raises the usual events.
    pub(crate) fn adopt_gear(&mut self, who: Id, sent: &Gear) {
        let (content, is_own) = (self.content.clone(), !self.is_puppet(who));
        let Ok(character) = self.roster.change(who) else { return };
        let old = character.gear.take().map(Arc::unwrap_or_clone).unwrap_or_default();
        let slots = content.characters[character.def].equipment.as_ref().map_or(0, |body| body.belt.len());
        let blend = sent.reach().or(old.reach()).map_or(Time::ZERO, |reach| content.clips[reach.clip].commit_blend);
        let mut gear = Gear { tags: old.tags.clone(), told: old.told.clone(), ..sent.clone() };
        gear.belt.resize(slots, None);
        // Another's reach never goes back, or it would cross a notify twice.
        if let Some((reach, was)) = gear.sequence.as_mut().and_then(|it| it.reach.as_mut()).zip(old.reach())
            && !is_own
            && reach.is_same_playing(was)
        {
            reach.time = reach.time.max(was.time);
        }
        gear.told.blends = sent.owned.iter().map(|(item, _)| (item.id, blend)).collect();
        character.gear = Some(Arc::new(gear));
        if sent.sequence.is_some() {
            self.state.changing.insert(who)
        } else {
            self.state.changing.remove(&who)
        };

        for &(item, storage) in sent.owned.iter().filter(|owned| is_own && !old.owned.contains(owned)) {
            let (is_new, name, item) = (old.owned(item.id).is_none(), self.item_name(item), item.id);
            self.events.push(if is_new {
                Event::ItemAdded { who, item, name, storage }
            } else {
                Event::ItemMoved { who, item, name, storage }
            });
        }
        self.settle_gear(who);
        for &(item, _) in old.owned.iter().filter(|(item, _)| is_own && sent.owned(item.id).is_none()) {
            let (name, item) = (self.item_name(item), item.id);
            self.events.push(match self.state.loose.get(&item) {
                Some(loose) => Event::ItemDropped {
                    who,
                    item,
                    name,
                    position: loose.stance.to_host(&self.settings.frame).position,
                },
                None => Event::ItemRemoved { who, item, name },
            });
        }
    }
}
