//! The actions, sets and tags that crowds fight with.

use std::collections::BTreeMap;

use fracas_kernel::scene::Scene;
use fracas_kernel::{ActionDef, RoleDef, RowDef};

/// A tag, and the share of characters that hold it.
pub(super) type TagShare = (&'static str, f32);

const STAGGERED: &str = "State.Staggered";
const COUNTERABLE: &str = "Attack.Counterable";
const GUARDING: &str = "State.Guarding";

pub(super) const MELEE_TAGS: [TagShare; 3] = [(STAGGERED, 0.06), (COUNTERABLE, 0.3), (GUARDING, 0.3)];

pub(super) const MIXED_TAGS: [TagShare; 5] = [
    ("Attack.Counterable.High", 0.3),
    ("Attack.Counterable.Low", 0.3),
    ("Enemy.Type.Heavy", 0.3),
    (STAGGERED, 0.3),
    ("Weapon.Sword", 0.3),
];

pub(super) const MIXED_SETS: u32 = 8;

/// Each kind of move: its name, its priority, the tag that its victim needs and how far away the victim stands.
const MELEE_MOVES: [(&str, i32, &str, f32); 4] = [
    ("Execution", 20, STAGGERED, 110.0),
    ("Counter", 10, COUNTERABLE, 150.0),
    ("Disarm", 10, COUNTERABLE, 130.0),
    ("Grab", 0, GUARDING, 90.0),
];

/// Each side of the attacker: its name, its direction, the yaw that faces the attacker from there and its weight.
const SIDES: [(&str, [f32; 2], f32, f32); 4] = [
    ("Front", [1.0, 0.0], 180.0, 3.0),
    ("Right", [0.0, 1.0], -90.0, 2.0),
    ("Back", [-1.0, 0.0], 0.0, 1.0),
    ("Left", [0.0, -1.0], 90.0, 2.0),
];

/// What a crowd's characters can do, and the tags that they can hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Content {
    /// Actions by name.
    pub actions: BTreeMap<String, ActionDef>,
    /// Sets by name. An [`Ask`](super::Ask) counts them in this order.
    pub sets: BTreeMap<String, Vec<RowDef>>,
    /// The tags that characters hold. Rows may also ask for their parents.
    pub tags: Vec<String>,
}

impl Content {
    /// One set of 16 two-role rows: an execution, a counter, a disarm and a grab on each of four sides.
    pub fn melee() -> Self {
        let mut actions = BTreeMap::new();
        let mut rows = Vec::new();
        for (kind, priority, tag, distance) in MELEE_MOVES {
            for (side, direction, yaw, weight) in SIDES {
                let name = format!("{kind}{side}");
                let victim = RoleDef { offset: direction.map(|axis| axis * distance), yaw, ..RoleDef::new("Victim") };
                actions.insert(name.clone(), ActionDef::new([RoleDef::new("Attacker"), victim]));
                let required_target_tags = vec![tag.to_owned()];
                rows.push(RowDef { priority, weight, required_target_tags, ..RowDef::new(name, "Attacker") });
            }
        }
        Self { actions, sets: BTreeMap::from([("Melee".to_owned(), rows)]), tags: names(&MELEE_TAGS) }
    }

    /// Eight irregular sets, with casts of two to four, optional roles, centroids, pickers, yaw limits and clear slots.
    pub fn mixed() -> Self {
        let Scene { actions, sets, .. } =
            serde_json::from_str(include_str!("../../data/mixed-crowd.json")).expect("the embedded content is a scene");
        Self { actions, sets, tags: names(&MIXED_TAGS) }
    }
}

fn names(tags: &[TagShare]) -> Vec<String> {
    tags.iter().map(|&(name, _)| name.to_owned()).collect()
}
