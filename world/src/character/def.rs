//! Kinds of character, as they are authored.

use std::sync::Arc;

use glam::DVec2;

use crate::abilities::AbilitySetDef;
use crate::content::{Name, Ref, Table, TagName, def};
use crate::damage::{ArmorDef, GuardDef, MaterialDef, WeaponDef};
use crate::equipment::EquipmentDef;
use crate::extend::{Damageable, Listener};
use crate::graph::GraphDef;
use crate::input::InputDef;
use crate::targeting::TargetingDef;
use crate::telegraphs::StyleSetDef;
use crate::vitals::PoolDef;

def! {
    /// A kind of character, or of prop.
    CharacterDef {
        /// Of its circle on the ground. Default 35.
        radius: f64 = 35.0 => amount,
        /// Its top walking speed, in centimetres a second. Default 400.
        speed: f64 = 400.0 => amount,
        /// In degrees a second. Default 720.
        turn_speed: f64 = 720.0 => amount,
        /// What holding tags does to its speed. Each counts once, however many sources supply the tag.
        speed_modifiers: Vec<SpeedModifier>,
        /// The tags of its own that it spawns with.
        tags: Vec<TagName>,
        /// By default, 100 of `Vital.Health`.
        pools: Vec<PoolDef> = vec![PoolDef { pool: "Vital.Health".into(), ..PoolDef::default() }],
        /// The pool that damage comes out of. Default `Vital.Health`.
        health: TagName = "Vital.Health".into(),
        /// Its moves, unless a drawn item gives it others.
        graph: Option<Ref<GraphDef>>,
        /// Its own keys, mappings and chords.
        input: Option<Ref<InputDef>>,
        /// Granted at spawn, with its keys bound.
        ability_set: Option<Ref<AbilitySetDef>>,
        /// Without them it cannot be cast in a paired action, granted an ability or sent a signal. Default `true`.
        has_abilities: bool = true,
        /// Searches and the crowd meet only pawns, and to a swing anything else is scenery. Default `true`.
        is_pawn: bool = true,
        /// Whether searches see it at first. Default `true`.
        targetable: bool = true,
        /// How it chooses whom to attack and to lock on to.
        targeting: Option<TargetingDef>,
        /// What its trace windows sweep, unless the item that drives is a weapon.
        weapon: WeaponDef,
        /// What `State.Guarding` and `State.Parrying` do for it.
        guard: GuardDef,
        /// Each entry that matches a hit reduces it, after any block.
        armor: Vec<ArmorDef>,
        /// Without this it takes only plain point damage. Default `true`.
        is_damageable: bool = true,
        /// The game's own way of resolving its hits.
        damageable: Option<Ref<Arc<dyn Damageable>>>,
        /// The game's code that hears its paired actions' signals.
        listener: Option<Ref<Arc<dyn Listener>>>,
        /// What it is made of.
        material: Option<Ref<MaterialDef>>,
        /// Whether hit stop may hold its pose. Default `true`.
        allows_hit_stop: bool = true,
        /// Named points, forward and right of its middle. Unless they are listed, it also has `hand_r`, `hand_l` and `head`.
        sockets: Table<[f64; 2]>,
        /// With none, it can own no item.
        equipment: Option<EquipmentDef>,
        /// What it is shown of telegraphs, if it is a local player.
        styles: Option<Ref<StyleSetDef>>,
    }
}

impl CharacterDef {
    pub(crate) fn socket(&self, name: &Name) -> Option<DVec2> {
        let usual = || match &**name {
            "hand_r" => Some([0.0, self.radius]),
            "hand_l" => Some([0.0, -self.radius]),
            "head" => Some([0.0, 0.0]),
            _ => None,
        };
        self.sockets.get(name).copied().or_else(usual).map(DVec2::from)
    }
}

def! {
    /// What holding a tag does to walking speed.
    SpeedModifier {
        /// Or any tag below it.
        tag: TagName,
        /// 1.05 adds 5%, and 0 roots it. Default 1.
        scale: f64 = 1.0 => amount,
    }
}
