//! Items, and the bodies that hold them, as they are authored.

use std::sync::Arc;

use fracas_kernel::Tag;

use crate::abilities::AbilitySetDef;
use crate::clips::ClipDef;
use crate::content::{Name, Ref, Table, TagName, def};
use crate::damage::{ArmorDef, GuardDef, WeaponDef};
use crate::extend::{ItemScript, Planner};
use crate::graph::GraphDef;
use crate::input::InputDef;

/// The notify at which a reach moves its item.
pub(super) const COMMIT: &str = "Commit";
pub(super) const TAKE: &str = "take";
pub(super) const EQUIP: &str = "equip";

def! {
    /// A kind of item. Each fragment is optional.
    ItemDef {
        /// It can be held or worn.
        equippable: Option<Equippable>,
        /// Where it hangs while it is not drawn, by preference.
        stow_places: Vec<StowPlace>,
        /// What trace windows sweep while it is drawn.
        weapon: Option<WeaponDef>,
        /// In place of its holder's own, while it is drawn.
        guard: Option<GuardDef>,
        /// After its wearer's own, while it is drawn.
        armor: Vec<ArmorDef>,
        /// What the host shows at its socket.
        look: Option<Name>,
        /// In place of that, while it hangs.
        stowed_look: Option<Name>,
        /// Skinned meshes that the host shows while it is drawn.
        worn_looks: Vec<Name>,
        /// Named points, forward and right of its grip.
        sockets: Table<[f64; 2]>,
        /// It is a bag, with room for this many items that are not bags.
        bag: Option<u32>,
        /// What a belt's filters see.
        slot_tags: Vec<TagName>,
        /// What it offers on the ground. By default `take` on `Input.Interact`, and `equip` on `Input.Secondary`.
        options: Vec<OptionDef> = vec![
            OptionDef { id: TAKE.into(), prompt: "Take".into(), input: "Input.Interact".into() },
            OptionDef { id: EQUIP.into(), prompt: "Equip".into(), input: "Input.Secondary".into() },
        ],
        /// The game's own numbers.
        data: Table<f64>,
    }
}

def! {
    /// Where an item is held or worn, and what it brings while it is.
    Equippable {
        /// By preference. By default, `Place.Main`.
        hold_places: Vec<HoldPlace> = vec![HoldPlace { place: "Place.Main".into(), ..HoldPlace::default() }],
        /// How many of those it takes. Default 1.
        places_required: u32 = 1,
        /// It drives ahead of any that is not. One that is not, and has no graph, never drives. Default `true`.
        is_main_weapon: bool = true,
        /// In place of its holder's own, while it drives.
        graph: Option<Ref<GraphDef>>,
        /// For the host, while it drives.
        anim_layer: Option<Name>,
        /// Its holder has these.
        tags: Vec<TagName>,
        /// Keys, mappings and chords.
        input: Option<Ref<InputDef>>,
        /// Granted, with their keys bound.
        ability_sets: Vec<Ref<AbilitySetDef>>,
        /// The reach that drops it.
        drop_clip: Option<Ref<ClipDef>>,
        /// The game's own code.
        script: Option<Ref<Arc<dyn ItemScript>>>,
    }
}

def! {
    /// One place that an item can be held in.
    HoldPlace {
        /// This very tag, not one below it.
        place: TagName,
        /// Its holder has these while it is here.
        tags: Vec<TagName>,
        /// As soon as an earlier place comes free, it moves there.
        moves_to_earlier: bool,
        /// A socket of the body, in place of the place's own.
        socket: Option<Name>,
        /// Its seat on that socket.
        seat: Seat,
    }
}

def! {
    /// One place that an item can hang in.
    StowPlace {
        /// This very tag, not one below it.
        place: TagName,
        /// The reach that takes it from here. With none, that is instant.
        draw_clip: Option<Ref<ClipDef>>,
        /// The reach that puts it here.
        stow_clip: Option<Ref<ClipDef>>,
        /// Other reaches, for particular hands.
        overrides: Vec<ReachOverride>,
        /// Its seat on the place's socket.
        seat: Seat,
    }
}

def! {
    /// The reaches between a sheath and one hand.
    ReachOverride {
        /// The first place that the item has, or is to have.
        hand: TagName,
        /// In place of the sheath's.
        draw_clip: Option<Ref<ClipDef>>,
        /// In place of the sheath's.
        stow_clip: Option<Ref<ClipDef>>,
    }
}

def! {
    /// How a look sits on its socket. The world only passes it on.
    Seat {
        /// In the host's own terms.
        position: [f64; 3],
        /// Likewise.
        rotation: [f64; 3],
        /// Default 1 on each axis.
        scale: [f64; 3] = [1.0; 3],
    }
}

def! {
    /// One thing that can be done with an item on the ground.
    OptionDef {
        /// `take`, `equip`, or the game's own, which only raises an event.
        id: Name,
        /// For the host to show.
        prompt: Name,
        /// Its button. Default `Input.Interact`.
        input: TagName = "Input.Interact".into(),
    }
}

def! {
    /// A character's places, inventory and belt, and when it may change what it holds.
    EquipmentDef {
        /// By default `Place.Main` on `hand_r` and `Place.Off` on `hand_l`. With none, it has every place.
        places: Vec<BodyPlace> = vec![
            BodyPlace { place: "Place.Main".into(), socket: Some("hand_r".into()) },
            BodyPlace { place: "Place.Off".into(), socket: Some("hand_l".into()) },
        ],
        /// The places that count as in hand. By default, those two.
        hands: Vec<TagName> = vec!["Place.Main".into(), "Place.Off".into()],
        /// It drives while nothing else does, as fists do.
        default_item: Option<Ref<ItemDef>>,
        /// What it spawns with.
        items: Vec<Ref<ItemDef>>,
        /// What it spawns with in its bank.
        bank: Vec<Ref<ItemDef>>,
        /// How many items it can carry outside its bags. By default, any number.
        capacity: Option<u32>,
        /// With no slots, it has no belt.
        belt: Vec<BeltSlot>,
        /// Each new item goes to the first empty slot that accepts it, and is then drawn if its places are free.
        fills_belt: bool,
        /// Unless it fills its belt, it spawns with each item drawn whose places are free. Default `true`.
        draws_starting_items: bool = true,
        /// The belt's items hang on it. Default `true`.
        shows_stowed: bool = true,
        /// So does all else that it carries outside its bags.
        shows_carried: bool,
        /// A change may start during a move.
        changes_during_moves: bool,
        /// No move can start until a change's last commit. Default `true`.
        blocks_moves: bool = true,
        /// Any of these stops a change, and refuses new ones.
        cancel_tags: Vec<TagName>,
        /// The game's own plans and conditions.
        planner: Option<Ref<Arc<dyn Planner>>>,
        /// How near an item on the ground must be. Default 150.
        pickup_range: f64 = 150.0 => amount,
        /// What it carries stays on the ground when it despawns, and is otherwise removed. Default `true`.
        drops_on_despawn: bool = true,
    }
}

def! {
    /// Somewhere on a body that holds one item.
    BodyPlace {
        /// What items call it.
        place: TagName,
        /// With none, looks go at the body's origin.
        socket: Option<Name>,
    }
}

def! {
    /// One slot of a belt.
    BeltSlot {
        /// It draws or stows the slot's item.
        input: Option<TagName>,
        /// An item needs all of these among its slot tags.
        required_tags: Vec<TagName>,
        /// It must have none of these.
        blocked_tags: Vec<TagName>,
    }
}

impl ItemDef {
    /// One of the game's own numbers in its `data`.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.data.iter().find(|(known, _)| *known == name).map(|(_, &number)| number)
    }
}

impl Equippable {
    pub(super) fn can_drive(&self) -> bool {
        self.is_main_weapon || self.graph.is_some()
    }
}

impl EquipmentDef {
    pub(super) fn place(&self, place: Tag) -> Option<&BodyPlace> {
        self.places.iter().find(|it| it.place.tag() == place)
    }

    pub(super) fn has_place(&self, place: Tag) -> bool {
        self.places.is_empty() || self.place(place).is_some()
    }
}
