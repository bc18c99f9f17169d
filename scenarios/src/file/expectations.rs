//! What should come of a fight.

use fracas_world::{EventKind, Name, Table, Time};

part! {
    /// Something that must happen, or must not.
    ExpectedEvent {
        /// As the timeline names it.
        event: EventKind,
        /// The character that it is about.
        who: Option<Name>,
        /// The player on whose client it must happen. By default, on the server.
        seen_by: Option<Name>,
        /// Phrases that its line of the timeline must have, each one whole.
        #[serde(default)]
        says: Vec<String>,
        /// Only events from this time on count.
        from: Option<Time>,
        /// Only events up to this time count.
        until: Option<Time>,
        /// Exactly how many. By default, at least one.
        count: Option<u64>,
    }
}

part! {
    /// How a character must be.
    ExpectedState {
        /// A character's name.
        who: Name,
        /// The player whose client must have it so. By default, the server must.
        seen_by: Option<Name>,
        /// After the first tick that ends then or later. By default, at the end.
        at: Option<Time>,
        /// It holds all of these tags.
        #[serde(default)]
        has: Vec<Name>,
        /// It holds none of these.
        #[serde(default)]
        lacks: Vec<Name>,
        /// What its pools hold, within a hundredth.
        #[serde(default)]
        pools: Table<f64>,
        /// Where it stands, within a centimetre.
        position: Option<[f64; 3]>,
        /// Which way it faces, within a degree.
        yaw: Option<f64>,
        /// The clip that it is playing.
        clip: Option<Name>,
        /// Whether it is cast in a paired action.
        is_paired: Option<bool>,
        /// The kind of item that drives it.
        driver: Option<Name>,
        /// The kind of item in each place, held, worn or hanging. It has nothing in any other.
        places: Option<Table<Name>>,
    }
}
