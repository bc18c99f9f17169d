//! Telling the host what to show where.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Drawn, EquipmentDef, Gear, Item, ItemId, Seat};
use crate::character::{Character, CharacterDef};
use crate::content::{Linked, Name, TagName};
use crate::error::Error;
use crate::time::Time;
use crate::{CharacterRef, Event, Id, World};

/// An item has come to a place on a body, from nowhere or from another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Attachment {
    /// Whose body.
    pub who: Id,
    /// Which item.
    pub item: ItemId,
    /// Its kind.
    pub name: Name,
    /// Its first place.
    pub place: Name,
    /// Whether it hangs there, and is not drawn.
    pub is_stowed: bool,
    /// With none, the body's origin.
    pub socket: Option<Name>,
    /// How it sits there.
    pub seat: Seat,
    /// What to show there. It is hidden if the body lacks the socket.
    pub look: Option<Name>,
    /// What to skin to the body.
    pub worn_looks: Vec<Name>,
    /// How long to take over moving the look.
    pub blend: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Mount {
    item: Item,
    /// Of its stow places if it hangs, and else of its hold places.
    row: usize,
    is_stowed: bool,
    /// Whether the game has taken the look over.
    is_released: bool,
}

impl Mount {
    fn held(drawn: &Drawn) -> Option<Self> {
        Some(Self { item: drawn.item, row: *drawn.rows.first()?, is_stowed: false, is_released: false })
    }

    /// Its place, its seat, and the socket that it prefers.
    fn terms(self, content: &Linked) -> (&TagName, &Seat, Option<&Name>) {
        if self.is_stowed {
            let row = &content.items[self.item.def].stow_places[self.row];
            return (&row.place, &row.seat, None);
        }
        let row = &self.item.equippable(content).hold_places[self.row];
        (&row.place, &row.seat, row.socket.as_ref())
    }

    fn socket<'a>(self, content: &'a Linked, kind: &CharacterDef, body: &'a EquipmentDef) -> Option<&'a Name> {
        let (place, _, preferred) = self.terms(content);
        preferred.filter(|name| kind.socket(name).is_some()).or_else(|| body.place(place.tag())?.socket.as_ref())
    }

    fn look(self, content: &Linked) -> Option<&Name> {
        let def = &content.items[self.item.def];
        def.stowed_look.as_ref().filter(|_| self.is_stowed).or(def.look.as_ref())
    }

    fn attachment(self, content: &Linked, who: Id, kind: &CharacterDef, body: &EquipmentDef) -> Attachment {
        let ((place, seat, _), socket) = (self.terms(content), self.socket(content, kind, body));
        Attachment {
            who,
            item: self.item.id,
            name: content.items.name(self.item.def).clone(),
            place: place.name.clone(),
            is_stowed: self.is_stowed,
            socket: socket.cloned(),
            seat: seat.clone(),
            look: self.look(content).filter(|_| socket.is_none_or(|name| kind.socket(name).is_some())).cloned(),
            worn_looks: if self.is_stowed { Vec::new() } else { content.items[self.item.def].worn_looks.clone() },
            blend: Time::ZERO,
        }
    }
}

impl Gear {
    fn mounts(&self) -> impl Iterator<Item = Mount> {
        let hung = self.hanging.iter().map(|&(item, row)| Mount { item, row, is_stowed: true, is_released: false });
        hung.chain(self.drawn.iter().filter_map(Mount::held))
    }
}

impl Character {
    /// Where a drawn item's grip or socket is, forward and right of the body's origin.
    pub(crate) fn point_on_item(&self, content: &Linked, item: ItemId, socket: Option<&Name>) -> Option<DVec2> {
        let ((gear, body), kind) = (self.outfit(content)?, &content.characters[self.def]);
        let drawn = gear.drawn(item)?;
        let from_grip = socket.map_or(Some(&[0.0; 2]), |name| content.items[drawn.item.def].sockets.get(name))?;
        let grip = Mount::held(drawn).and_then(|mount| kind.socket(mount.socket(content, kind, body)?));
        Some(grip.unwrap_or_default() + DVec2::from(*from_grip))
    }
}

impl CharacterRef<'_> {
    /// All that is on its body now, as the events have told it, but with no blends. A restore sends no such events.
    pub fn attachments(&self) -> Vec<Attachment> {
        let (state, content) = (self.state, self.content);
        let Some((gear, body)) = state.outfit(content) else { return Vec::new() };
        let kept = gear.told.mounts.iter().filter(|it| !it.is_released);
        kept.map(|it| it.attachment(content, state.id, self.def(), body)).collect()
    }
}

impl World {
    /// Hands a drawn item's look to the game, as for a thrown sword. No event will then say to remove it.
    pub fn release_look(&mut self, id: Id, item: ItemId) -> Result<(), Error> {
        // An item's script hears of its draw before its look is mounted.
        if self.gear(id).is_some_and(|gear| gear.drawn(item).is_some()) {
            self.mount_looks(id);
        }
        let mut mounts = self.roster.get_mut(id)?.gear_mut().into_iter().flat_map(|gear| &mut gear.told.mounts);
        let mount = mounts.find(|it| it.item.id == item && !it.is_stowed);
        mount.map(|it| it.is_released = true).ok_or_else(|| Error::Lacks { id, what: format!("drawn item {item}") })
    }

    pub(super) fn mount_looks(&mut self, who: Id) -> Option<()> {
        let (content, character) = (self.content.clone(), self.roster.get_mut(who).ok()?);
        let (kind, gear) = (character.def, character.gear_mut()?);
        let (before, mut moved) = (std::mem::take(&mut gear.told.mounts), Vec::new());
        let blends = std::mem::take(&mut gear.told.blends);
        for mount in Vec::from_iter(gear.mounts()) {
            let was = before.iter().find(|it| it.item == mount.item && it.is_stowed == mount.is_stowed);
            gear.told.mounts.push(Mount { is_released: was.is_some_and(|it| it.is_released), ..mount });
            gear.told.is_unsettled |= was.is_some_and(|it| it.row != mount.row && !it.is_stowed);
            moved.extend(was.is_none_or(|it| it.row != mount.row && !it.is_released).then_some(mount));
        }
        for gone in before.iter().filter(|it| !it.is_released && gear.told.mounts.iter().all(|now| now.item != it.item))
        {
            self.events.push(Event::ItemDetached {
                who,
                item: gone.item.id,
                name: content.items.name(gone.item.def).clone(),
            });
        }

        let body = content.characters[kind].equipment.as_ref()?;
        let shown = gear.owned.iter().filter(|&&owned| gear.hangs(&content, body, owned));
        let sheaths =
            shown.flat_map(|(item, _)| content.items[item.def].stow_places.iter().map(|row| (item.def, &row.place)));
        for (item, place) in Vec::from_iter(sheaths.filter(|(_, place)| !body.has_place(place.tag()))) {
            let (kind, item) = (content.characters.name(kind), content.items.name(item));
            self.warn(format!("a {kind:?} has no place {place:?}, so a {item:?} cannot hang there"));
        }
        for mount in moved {
            let blend = blends.iter().find(|(item, _)| *item == mount.item.id).map_or(Time::ZERO, |&(_, blend)| blend);
            self.attach(who, (content.characters.name(kind), &content.characters[kind], body), mount, blend);
        }
        Some(())
    }

    fn attach(
        &mut self,
        who: Id,
        (kind_name, kind, body): (&Name, &CharacterDef, &EquipmentDef),
        mount: Mount,
        blend: Time,
    ) {
        let content = self.content.clone();
        let ((place, _, preferred), socket) = (mount.terms(&content), mount.socket(&content, kind, body));
        let is_missing = |name: &&Name| kind.socket(name).is_none();
        if mount.look(&content).is_some() {
            if let Some(name) = preferred.filter(is_missing) {
                self.warn(format!("a {kind_name:?} has no socket {name:?}, so the place's own is used"));
            }
            match socket {
                None => {
                    self.warn(format!("a {kind_name:?} has no socket for {place:?}, so looks there sit at its origin"))
                }
                Some(name) if is_missing(&name) => {
                    self.warn(format!("a {kind_name:?} has no socket {name:?}, so looks there are hidden"))
                }
                Some(_) => {}
            }
        }
        self.events
            .push(Event::ItemAttached(Box::new(Attachment { blend, ..mount.attachment(&content, who, kind, body) })));
    }
}
