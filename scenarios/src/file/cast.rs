//! Who fights: named characters, armies, and the minds that drive them.

use fracas_world::{Control, Name, Table, Time, seconds};

part! {
    /// A character with a name.
    Actor {
        /// What the rest of the file and the timeline call it.
        name: Name,
        /// One of the content's `characters`.
        kind: Name,
        /// Its feet.
        position: [f64; 3],
        /// 0 faces +X, and 90 faces +Y.
        #[serde(default)]
        yaw: f64,
        /// With none it is everyone's enemy.
        team: Option<u32>,
        /// Default `ai`. A player wins a victim that both ask for.
        #[serde(default)]
        control: Control,
        /// Besides those of its kind.
        #[serde(default)]
        tags: Vec<Name>,
        /// What its pools start with, in place of its kind's.
        #[serde(default)]
        pools: Table<f64>,
        /// It is given these, after those of its kind.
        #[serde(default)]
        items: Vec<Name>,
        /// With none, only the script moves it.
        mind: Option<Name>,
    }
}

part! {
    /// A simple AI. Whenever it is idle it walks toward its best target, and tries its habits in order.
    MindDef {
        /// The time between its decisions. Default 0.2.
        #[serde(default = "usual_reaction")]
        reaction: Time,
        /// It walks until its target is this near. Default 120.
        #[serde(default = "usual_range")]
        range: f64,
        /// It follows the first that applies.
        #[serde(default)]
        habits: Vec<Habit>,
    }
}

part! {
    /// When a mind presses an input.
    Habit {
        /// An input tag.
        input: Name,
        /// Its target must be this near.
        within: f64,
        /// Its target needs all of these.
        #[serde(default)]
        target_has: Vec<Name>,
        /// From 0 to 1, at each decision. Default 1.
        #[serde(default = "certain")]
        chance: f64,
    }
}

part! {
    /// Two crowds, on teams 1 and 2. One who falls is replaced by a new fighter, where the first one began.
    ArmiesDef {
        /// Both together.
        size: u32,
        /// The side of the square of ground that each fighter has. Default 150.
        #[serde(default = "usual_spacing")]
        spacing: f64,
        /// Start them all over one field, and not in two lines that face each other.
        #[serde(default)]
        mixed: bool,
        /// This many of them are players, who are shown telegraphs in their kind's `styles`.
        #[serde(default)]
        viewers: u32,
        /// What each army is made of.
        troops: Vec<Troop>,
    }
}

part! {
    /// One sort of fighter in an army.
    Troop {
        /// One of the content's `characters`.
        kind: Name,
        /// One of the `minds`.
        mind: Name,
        /// How common it is, against the other troops. Default 1.
        #[serde(default = "one")]
        weight: u16,
    }
}

fn usual_reaction() -> Time {
    seconds(0.2)
}

fn usual_range() -> f64 {
    120.0
}

fn usual_spacing() -> f64 {
    150.0
}

fn certain() -> f64 {
    1.0
}

fn one() -> u16 {
    1
}
