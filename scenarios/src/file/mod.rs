//! What a scenario file holds. Lengths are in centimetres, angles in degrees and times in seconds.

/// Declares a part of the file, in which an unknown key is an error.
macro_rules! part {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $ty,)*
        }
    };
}

mod cast;
mod expectations;
mod level;
mod script;

use fracas_world::{Content, Control, Name, Pose, Table, Time, seconds};

pub use cast::{Actor, ArmiesDef, Habit, MindDef, Troop};
pub use expectations::{ExpectedEvent, ExpectedState};
pub use level::{LooseItem, PlacedSpot, WallDef};
pub use script::{Act, Deed, ShownMarker};

/// The newest version of the scenario format.
pub(crate) const SCENARIO_VERSION: u32 = 1;

part! {
    /// A fight to run, and what should come of it.
    #[derive(Default)]
    ScenarioDef {
        /// The format's version. A file that names none is version 1.
        version: Option<u32>,
        /// Where an editor finds the schema. It changes nothing.
        #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
        schema: Option<String>,
        /// What it shows, in a line.
        about: Option<String>,
        /// Files whose content and minds join these: paths from this file's folder, or `builtin:game`.
        #[serde(default)]
        include: Vec<String>,
        /// Definitions.
        #[serde(default)]
        content: Content,
        /// Simple AI, by name.
        #[serde(default)]
        minds: Table<MindDef>,
        /// How long it runs. Default 10.
        seconds: Option<Time>,
        /// Default 60.
        tick_rate: Option<u32>,
        /// Keys the draws among near ties, the minds' choices and the armies' places. Default 0.
        seed: Option<u64>,
        /// Those with names.
        #[serde(default)]
        characters: Vec<Actor>,
        /// Two crowds, whose fallen are replaced.
        armies: Option<ArmiesDef>,
        /// With this, the fight runs on a server, and each player is on a client of its own.
        network: Option<NetworkDef>,
        /// They stop characters, and swings bite into them.
        #[serde(default)]
        walls: Vec<WallDef>,
        /// What lies on the ground.
        #[serde(default)]
        items: Vec<LooseItem>,
        /// Places where a paired action is on offer.
        #[serde(default)]
        spots: Vec<PlacedSpot>,
        /// What characters do, and when.
        #[serde(default)]
        script: Vec<Deed>,
        /// What must happen, or must not.
        #[serde(default)]
        expect_events: Vec<ExpectedEvent>,
        /// How characters must be.
        #[serde(default)]
        expect_states: Vec<ExpectedState>,
    }
}

part! {
    /// The link between the server and each client.
    NetworkDef {
        /// There and back, up to 2. Default 0.1.
        #[serde(default = "usual_round_trip")]
        round_trip: Time,
        /// The most that a message takes beyond half of that. Default 0.
        #[serde(default)]
        jitter: Time,
        /// The time between a client's updates, up to 1. Default 0.1.
        update_interval: Option<Time>,
        /// A client is told of what is this near. Default 2000.
        near_radius: Option<f64>,
    }
}

impl ScenarioDef {
    /// How long it runs.
    pub fn length(&self) -> Time {
        self.seconds.unwrap_or(seconds(10.0))
    }

    /// When one of its `expect_states` is judged.
    pub(crate) fn time_of_state(&self, place: usize) -> Time {
        self.expect_states[place].at.unwrap_or(self.length())
    }

    /// Whether a named character is played on a client.
    pub(crate) fn has_client(&self, name: &Name) -> bool {
        self.network.is_some() && self.characters.iter().any(|it| it.name == *name && it.control == Control::Player)
    }

    /// A JSON Schema of the file, for editors. It needs the feature `schema`.
    #[cfg(feature = "schema")]
    pub fn schema() -> serde_json::Value {
        schemars::schema_for!(Self).to_value()
    }
}

pub(crate) fn pose(position: [f64; 3], yaw: f64) -> Pose {
    let (sin, cos) = libm::sincos(yaw.to_radians());
    Pose { position, facing: [cos, sin, 0.0] }
}

fn usual_round_trip() -> Time {
    seconds(0.1)
}
