//! What a scenario file holds. Lengths are in centimetres, angles in degrees and times in seconds.

use fracas_world::{Content, Control, EventKind, Name, Pose, Table, Time, seconds};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The newest version of the scenario format.
pub const SCENARIO_VERSION: u32 = 1;

/// Declares a part of the file, in which an unknown key is an error.
macro_rules! part {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $ty,)*
        }
    };
}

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

part! {
    /// One line of a script.
    Deed {
        /// It is done just before the first tick that starts then or later.
        at: Time,
        /// A character's name. One of an army goes by its id, as in `#12`.
        who: Name,
        /// What it does, or has done to it.
        does: Act,
    }
}

/// What a script can have a character do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    /// A key goes down.
    Press(Name),
    /// A key comes up.
    Release(Name),
    /// A key goes down and comes up.
    Tap(Name),
    /// An input tag is pressed, with no key.
    Inject(Name),
    /// An input tag is released, with no key.
    InjectRelease(Name),
    /// Its presses are dropped, or no longer are.
    Suspend(bool),
    /// It walks this way on the ground until it is told otherwise. A length of 1 is its top speed.
    Steer([f64; 2]),
    /// It is put there at once.
    MoveTo([f64; 3]),
    /// It is turned to this yaw at once.
    TurnTo(f64),
    /// It starts a spot's action.
    Interact(Name),
    /// It starts the best paired action of one of the content's `searches`.
    Play(Name),
    /// Its running paired action is cancelled.
    CancelPlay,
    /// It takes a blow of this damage config, from nobody.
    Suffer(Name),
    /// It gets an effect.
    ApplyEffect(Name),
    /// It gets a tag of its own.
    AddTag(Name),
    /// It loses a tag of its own.
    RemoveTag(Name),
    /// It gets one of the content's `inputs`.
    AddInput(Name),
    /// It loses one.
    RemoveInput(Name),
    /// It gets a new item.
    Give(Name),
    /// It draws an item of this kind, with reaches. It prefers one that is not drawn.
    Draw(Name),
    /// It puts away the earliest drawn item of this kind, with a reach.
    Stow(Name),
    /// It drops an item of this kind, and prefers a drawn one.
    Drop(Name),
    /// It draws one at once.
    Equip(Name),
    /// It puts one away at once.
    Unequip(Name),
    /// It is shown telegraphs in one of the content's `style_sets`.
    SetStyles(Name),
    /// It is shown none.
    ClearStyles,
    /// A marker goes up over it.
    ShowMarker(ShownMarker),
    /// Those markers come down.
    HideMarkers,
    /// Its client's link takes this long from now on, there and back.
    RoundTrip(Time),
    /// Its mind drives it no more.
    StopMind,
    /// It is removed.
    Despawn,
}

part! {
    /// A marker that a script puts up.
    ShownMarker {
        /// What the styles match.
        tags: Vec<Name>,
        /// Where on the body.
        socket: Option<Name>,
        /// By default, until it is hidden.
        #[serde(default)]
        seconds: Time,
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

impl ScenarioDef {
    /// How long it runs.
    pub fn length(&self) -> Time {
        self.seconds.unwrap_or(seconds(10.0))
    }

    /// Whether a named character is played on a client.
    pub fn has_client(&self, name: &Name) -> bool {
        self.network.is_some() && self.characters.iter().any(|it| it.name == *name && it.control == Control::Player)
    }

    /// A JSON Schema of the file, for editors.
    pub fn schema() -> serde_json::Value {
        schemars::schema_for!(Self).to_value()
    }
}

pub(crate) fn pose(position: [f64; 3], yaw: f64) -> Pose {
    let (sin, cos) = libm::sincos(yaw.to_radians());
    Pose { position, facing: [cos, sin, 0.0] }
}

fn usual_thickness() -> f64 {
    20.0
}

fn usual_round_trip() -> Time {
    seconds(0.1)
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

fn yes() -> bool {
    true
}
