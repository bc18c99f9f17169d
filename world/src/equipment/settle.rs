//! Bringing everything into line with a character's gear: its driver, tags, keys, abilities and events.

use std::sync::Arc;

use fracas_kernel::Tag;
use serde::{Deserialize, Serialize};

use super::looks::Mount;
use super::{Blade, Gear, Item, ItemId, Kit};
use crate::character::Character;
use crate::clips::WindowKind;
use crate::content::Linked;
use crate::time::Time;
use crate::{Event, Id, World};

/// What the rest of the world, and the host, have been told of a character's gear.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Told {
    /// Those whose keys and abilities it has.
    pub equipped: Vec<Item>,
    pub mounts: Vec<Mount>,
    /// The items that a commit has just moved, each with the time that its look takes.
    pub blends: Vec<(ItemId, Time)>,
    driver: Option<Item>,
    /// Whether something has been drawn, moved or put away since it was last said to have settled.
    pub is_unsettled: bool,
}

impl Gear {
    fn is_midway(&self) -> bool {
        self.sequence.as_ref().is_some_and(|it| it.has_steps())
    }

    /// The game's choice, or the earliest main weapon, or the earliest other item with a graph.
    pub(super) fn armed_with(&self, content: &Linked) -> Option<Item> {
        let drivers = self
            .drawn
            .iter()
            .map(|it| it.item)
            .filter(|&it| !self.is_default(it) && it.equippable(content).can_drive());
        drivers.min_by_key(|it| (Some(it.id) != self.chosen_driver, !it.equippable(content).is_main_weapon))
    }
}

impl Character {
    /// Takes an item out of hand. The rest of this clip's swings with it are spent, and its markers are down.
    fn let_go_of(&mut self, content: &Linked, item: ItemId) {
        let Some(gear) = self.gear.as_mut().filter(|gear| gear.drawn(item).is_some()).map(Arc::make_mut) else {
            return;
        };
        if let Some(track) = &mut self.track {
            let is_in = |place: Tag| gear.holder(content, place).is_some_and(|it| it.item.id == item);
            let is_driver = gear.driver.is_some_and(|driver| driver.id == item);
            for (n, window) in content.clips[track.clip].windows.iter().enumerate() {
                let is_lost = match &window.kind {
                    WindowKind::Trace(swing) => swing.place.as_ref().map_or(is_driver, |place| is_in(place.tag())),
                    WindowKind::Telegraph(def) => {
                        window.holds(track.time) && gear.origin(content, &def.origin) == Some(item)
                    }
                    _ => false,
                };
                track.spent |= u32::from(is_lost) << n;
            }
            track.look_ahead(&content.clips[track.clip]);
        }
        gear.drawn.retain(|it| it.item.id != item);
        gear.chosen_driver.take_if(|chosen| *chosen == item);
    }

    /// Decides what drives and what hangs where, from what is drawn.
    fn arrange(&mut self, content: &Linked) -> Option<()> {
        let (gear, body) = self.outfit(content)?;
        let (weapon, is_midway) = (gear.armed_with(content), gear.is_midway());
        let takes_over =
            |item: &Item| weapon.is_none() && !self.is_leaving && (!is_midway || gear.drawn(item.id).is_some());
        let fallback = gear.default_item.filter(takes_over);
        if let Some(idle) = gear.default_item.filter(|_| fallback.is_none()) {
            self.let_go_of(content, idle.id);
        }

        let gear = self.gear_mut()?;
        gear.move_to_earlier(content, body);
        if let Some(item) = fallback {
            gear.hold(content, item, gear.free_rows(content, body, item));
        }
        gear.driver = weapon.or(fallback);
        gear.hang(content, body);
        Some(())
    }

    /// Gives it the tags and the kit of what it holds.
    fn arm(&mut self, content: &Linked) -> Option<()> {
        let (gear, body) = (Arc::make_mut(self.gear.as_mut()?), content.characters[self.def].equipment.as_ref()?);
        gear.tags.drain(..).for_each(|tag| self.tags.remove(tag));
        for drawn in &gear.drawn {
            let names =
                drawn.item.equippable(content).tags.iter().chain(drawn.holds(content).flat_map(|row| &row.tags));
            gear.tags.extend(names.map(|name| name.tag()));
        }
        gear.tags.iter().for_each(|&tag| self.tags.add(tag));

        let (own, driver) = (Kit::own(content, self.def), gear.driver.and_then(|driver| gear.drawn(driver.id)));
        self.kit = Kit {
            graph: driver
                .and_then(|it| it.item.equippable(content).graph.as_ref())
                .map(|name| name.key())
                .or(own.graph),
            blade: driver.and_then(|it| Blade::of(content, it)).unwrap_or(own.blade),
            guard: gear.by_precedence(content).iter().map(|it| it.def).find(|&def| content.items[def].guard.is_some()),
            wears_armor: gear.drawn.iter().any(|it| !content.items[it.item.def].armor.is_empty()),
            is_changing: gear.sequence.is_some(),
            blocks_moves: gear.is_midway() && body.blocks_moves,
        };
        Some(())
    }
}

impl World {
    /// Takes an item out of hand, if it is drawn. The caller must then settle.
    pub(super) fn put_away(&mut self, id: Id, item: ItemId) {
        if let Ok(character) = self.roster.get_mut(id) {
            character.let_go_of(&self.content, item);
        }
    }

    /// Draws an item if it fits, and puts away whatever is in its way. The caller must then settle.
    pub(super) fn take_in_hand(&mut self, id: Id, item: ItemId, place: Option<&str>) -> Option<()> {
        let (item, claim) = self.character(id).ok().filter(|it| !it.state.is_leaving)?.claim(item, place).ok()?;
        for other in claim.displaced {
            self.put_away(id, other);
        }
        self.roster.get_mut(id).ok()?.gear_mut()?.hold(&self.content, item, claim.rows);
        Some(())
    }

    /// Follows every edit of a character's gear.
    pub(crate) fn settle_gear(&mut self, id: Id) {
        let (content, is_authority) = (self.content.clone(), self.is_authority());
        let Ok(character) = self.roster.change(id) else { return };
        let graph = character.kit.graph;
        if is_authority || character.is_leaving {
            character.arrange(&content);
        }
        character.arm(&content);
        if is_authority && character.kit.graph != graph {
            self.cut_move(id);
        } else if self.is_replaying() {
            return;
        }
        while let Some((item, is_drawn)) = self.gear(id).and_then(Gear::tell_of_next) {
            self.apply_item(id, item, is_drawn);
        }
        self.mount_looks(id);

        let Some(gear) = self.roster.get_mut(id).ok().and_then(Character::gear_mut) else { return };
        if std::mem::replace(&mut gear.told.driver, gear.driver) != gear.driver {
            gear.told.is_unsettled = true;
            self.events.push(Event::DriverChanged {
                who: id,
                item: gear.driver.map(|it| it.id),
                name: gear.driver.map(|it| content.items.name(it.def).clone()),
                anim_layer: gear.driver.and_then(|it| it.equippable(&content).anim_layer.clone()),
            });
        }
        if !gear.is_midway() && std::mem::take(&mut gear.told.is_unsettled) {
            self.events.push(Event::EquipmentSettled { who: id });
        }
    }

    /// Gives or takes back an item's keys and abilities.
    fn apply_item(&mut self, who: Id, item: Item, is_drawn: bool) {
        let content = self.content.clone();
        let (def, name) = (item.equippable(&content), self.item_name(item));
        let script = def.script.as_ref().map(|code| &content.extensions.item_scripts[code.key()]);
        let sets = if self.is_authority() { &def.ability_sets[..] } else { &[] };
        let Ok(character) = self.roster.get_mut(who) else { return };
        if is_drawn {
            character.bind_item(&content, item.id, def);
            self.events.push(Event::Equipped { who, item: item.id, name });
            sets.iter().for_each(|set| self.grant_set(who, set.key()));
            if let Some(script) = script {
                script.equipped(self, who, item.id);
            }
        } else {
            character.unbind_item(item.id);
            self.events.push(Event::Unequipped { who, item: item.id, name });
            // First, since an ability may draw the item again as it is cancelled, and the script's calls must alternate.
            if let Some(script) = script {
                script.unequipped(self, who, item.id);
            }
            sets.iter().for_each(|set| self.revoke_set(who, set.key()));
        }
    }
}

impl Gear {
    /// An item that has been put away, or else one that has been drawn, since anyone was told.
    fn tell_of_next(&mut self) -> Option<(Item, bool)> {
        let next = match self.told.equipped.iter().position(|item| self.drawn(item.id).is_none()) {
            Some(place) => (self.told.equipped.remove(place), false),
            None => {
                let item = self.drawn.iter().map(|it| it.item).find(|item| !self.told.equipped.contains(item))?;
                self.told.equipped.push(item);
                (item, true)
            }
        };
        self.told.is_unsettled = true;
        Some(next)
    }
}
