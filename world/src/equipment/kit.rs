//! What a fight reads of a character's gear: its graph, blade, guard and armor.

use fracas_kernel::Tag;
use serde::Serialize;

use super::{Drawn, ItemDef};
use crate::character::{Character, CharacterDef};
use crate::clips::Swing;
use crate::content::{Key, Linked};
use crate::damage::{ArmorDef, GuardDef, WeaponDef};
use crate::graph::GraphDef;

/// What a trace window sweeps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum Blade {
    Own(Key<CharacterDef>),
    /// With its first place, which the default item may lack.
    Item(Key<ItemDef>, Option<Tag>),
}

impl Blade {
    pub(super) fn of(content: &Linked, drawn: &Drawn) -> Option<Self> {
        content.items[drawn.item.def].weapon.as_ref().map(|_| Self::Item(drawn.item.def, drawn.first_place(content)))
    }

    pub fn place(self) -> Option<Tag> {
        if let Self::Item(_, place) = self { place } else { None }
    }

    pub fn def(self, content: &Linked) -> &WeaponDef {
        match self {
            Self::Own(kind) => &content.characters[kind].weapon,
            Self::Item(item, _) => content.items[item].weapon.as_ref().expect("only a weapon is a blade"),
        }
    }
}

/// What a character fights with now. It follows from its gear, and spares a fight from reading that.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Kit {
    pub graph: Option<Key<GraphDef>>,
    pub(super) blade: Blade,
    pub(super) guard: Option<Key<ItemDef>>,
    pub(super) wears_armor: bool,
    pub is_changing: bool,
    pub blocks_moves: bool,
}

impl Kit {
    pub fn own(content: &Linked, kind: Key<CharacterDef>) -> Self {
        let graph = content.characters[kind].graph.as_ref().map(|name| name.key());
        Self {
            graph,
            blade: Blade::Own(kind),
            guard: None,
            wears_armor: false,
            is_changing: false,
            blocks_moves: false,
        }
    }
}

impl Character {
    /// A swing that names a place sweeps nothing unless a weapon is there.
    pub(crate) fn blade(&self, content: &Linked, swing: &Swing) -> Option<Blade> {
        let in_place = |place| Blade::of(content, self.gear.as_ref()?.holder(content, place)?);
        swing.place.as_ref().map_or(Some(self.kit.blade), |place| in_place(place.tag()))
    }

    /// An earlier blow of the same tick may have disarmed it.
    pub(crate) fn still_has(&self, blade: Blade) -> bool {
        match blade {
            Blade::Own(_) => true,
            _ if blade == self.kit.blade => true,
            Blade::Item(def, _) => self.gear.iter().flat_map(|gear| &gear.drawn).any(|it| it.item.def == def),
        }
    }

    pub(crate) fn guard<'a>(&self, content: &'a Linked) -> &'a GuardDef {
        let of_item = self.kit.guard.and_then(|item| content.items[item].guard.as_ref());
        of_item.unwrap_or(&content.characters[self.def].guard)
    }

    pub(crate) fn armor<'a>(&self, content: &'a Linked) -> impl Iterator<Item = &'a ArmorDef> {
        let drawn = self.gear.iter().filter(|_| self.kit.wears_armor).flat_map(|gear| &gear.drawn);
        content.characters[self.def].armor.iter().chain(drawn.flat_map(|it| &content.items[it.item.def].armor))
    }
}
