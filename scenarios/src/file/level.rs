//! What stands or lies on the ground.

use fracas_world::{Name, Table};

part! {
    /// A wall on the ground.
    WallDef {
        /// One end.
        from: [f64; 2],
        /// The other.
        to: [f64; 2],
        /// Default 20.
        #[serde(default = "usual_thickness")]
        thickness: f64,
        /// One of the content's `materials`.
        material: Option<Name>,
    }
}

part! {
    /// An item on the ground.
    LooseItem {
        /// One of the content's `items`.
        item: Name,
        /// Where it lies.
        position: [f64; 3],
    }
}

part! {
    /// A place where a paired action is on offer.
    PlacedSpot {
        /// What the script calls it.
        name: Name,
        /// What plays there.
        action: Name,
        /// The role of whoever interacts.
        instigator: Name,
        /// Where it is.
        position: [f64; 3],
        /// Which way it faces.
        #[serde(default)]
        yaw: f64,
        /// Whether it is the action's anchor. If not, the action's own anchor mode applies. Default `true`.
        #[serde(default = "yes")]
        anchors: bool,
        /// A character for each other role.
        #[serde(default)]
        cast: Table<Name>,
    }
}

fn usual_thickness() -> f64 {
    20.0
}

fn yes() -> bool {
    true
}
