//! What a tick leaves for the host to read. Vectors are in the host's frame.
#![allow(missing_docs, reason = "a variant's own line covers its fields")]

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::content::Name;
use crate::damage::Hit;
use crate::input::Moment;
use crate::paired::{PlayRefusal, Released, Signal, SpotStage};
use crate::time::Time;
use crate::{Attachment, Id, ItemId, ItemRefusal, Marker, MarkerId, PlayId, SpotId, Storage};

/// Something that has happened. Their order is the same on every run and machine.
#[derive(Clone, Debug, PartialEq, Serialize, strum::EnumDiscriminants)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[strum_discriminants(name(EventKind), doc = "Which [`Event`] it is, without its details.", non_exhaustive)]
#[strum_discriminants(derive(Serialize, serde::Deserialize, PartialOrd, Ord, strum::Display, strum::VariantArray))]
#[strum_discriminants(serde(rename_all = "snake_case"), strum(serialize_all = "snake_case"))]
#[cfg_attr(feature = "schema", strum_discriminants(derive(schemars::JsonSchema)))]
#[non_exhaustive]
pub enum Event {
    /// A character of the kind `name` has come.
    Spawned { who: Id, name: Name },
    /// A character has gone.
    Despawned { who: Id },

    /// An input has been routed. One from a key has its `action`, and one from a chord that `chord`'s name.
    InputProcessed { who: Id, action: Option<Name>, chord: Option<Name>, input: Name, moment: Moment, outcome: Outcome },
    /// A key, an action or an input tag got no further than this, or a buffered press was lost.
    InputDropped { who: Id, input: Name, why: Dropped },
    /// A running ability has been given a press or a release.
    InputForwarded { who: Id, ability: Name, moment: Moment },

    /// The graph has entered a move.
    MoveStarted { who: Id, name: Name },
    /// A move has finished or led to another, or else has been cut.
    MoveEnded { who: Id, name: Name, is_cut: bool },
    /// A clip has crossed a notify.
    Notify { who: Id, clip: Name, name: Name },
    /// A character has locked on, switched or let go.
    LockChanged { who: Id, lock: Option<Id> },

    /// An ability has started.
    AbilityStarted { who: Id, ability: Name },
    /// An ability has ended.
    AbilityEnded { who: Id, ability: Name, is_cancelled: bool },
    /// An ability could not start, for a reason such as `Ability.Fail.Cooldown`.
    AbilityFailed { who: Id, ability: Name, reason: Name },
    /// An effect has started.
    EffectStarted { who: Id, effect: Name },
    /// An effect has ended.
    EffectEnded { who: Id, effect: Name },
    /// A gameplay event has reached a character.
    Raised { who: Id, tag: Name },

    /// A blow has met something, and is about to be dealt.
    Hit(Arc<Hit>),
    /// A blow touched someone, and did not count.
    HitMissed { attacker: Option<Id>, target: Id, why: Missed },
    /// A character has taken a hit, even if it lost nothing.
    Damaged { who: Id, by: Option<Id>, damage: f64, is_fatal: bool, results: Vec<Name> },
    /// Plain damage, for the host to apply in its own way.
    PointDamage { who: Id, by: Option<Id>, damage: f64, damage_type: Option<Name> },
    /// Something to show and sound.
    Cue(Box<Cue>),
    /// A push for the host's physics.
    Impulse { who: Id, direction: [f64; 3], strength: f64, point: [f64; 3] },
    /// A flinch for the host's physical animation.
    Reaction { who: Id, name: Name, direction: [f64; 3], strength: f64, point: [f64; 3] },
    /// A character's shown pose is held for this long from now.
    HitStop { who: Id, duration: Time },
    /// A swing has been slowed.
    ImpactSlow { who: Id, rate: f64, duration: Time },

    /// A paired action has begun, with this cast in its roles' order.
    PlayStarted { play: PlayId, action: Name, cast: Vec<Option<Id>> },
    /// A paired action did not begin.
    PlayRefused { who: Id, why: PlayRefusal },
    /// A role's start time has come.
    RoleJoined { play: PlayId, role: Name, who: Id },
    /// A role has been let go.
    RoleReleased { play: PlayId, role: Name, who: Id, why: Released },
    /// Its last role has been let go.
    PlayEnded { play: PlayId, action: Name, is_aborted: bool },
    /// A timeline has sent a character a signal.
    Signal { play: PlayId, who: Id, signal: Box<Signal> },
    /// If `who` is a local player, the host should go to a camera.
    CameraEntered { play: PlayId, who: Id, name: Name },
    /// And come back from it.
    CameraExited { play: PlayId, who: Id, name: Name },
    /// A spot's play has reached a stage. `who` is the one who interacted.
    Spot { spot: SpotId, who: Id, stage: SpotStage },

    /// A character has come to own an item, new or from the ground.
    ItemAdded { who: Id, item: ItemId, name: Name, storage: Storage },
    /// An item has moved within an inventory.
    ItemMoved { who: Id, item: ItemId, name: Name, storage: Storage },
    /// An item has been put on the ground, a bag with all that is in it.
    ItemDropped { who: Id, item: ItemId, name: Name, position: [f64; 3] },
    /// An item has been destroyed.
    ItemRemoved { who: Id, item: ItemId, name: Name },
    /// An item has stayed where it was.
    ItemRefused { who: Id, item: ItemId, name: Name, why: ItemRefusal },
    /// A character has chosen an option of an item on the ground.
    OptionChosen { who: Id, item: ItemId, name: Name, option: Name },
    /// An item is now held or worn.
    Equipped { who: Id, item: ItemId, name: Name },
    /// It no longer is.
    Unequipped { who: Id, item: ItemId, name: Name },
    /// Another item drives, or none.
    DriverChanged { who: Id, item: Option<ItemId>, name: Option<Name>, anim_layer: Option<Name> },
    /// What is drawn has changed, and no step is left to change it further.
    EquipmentSettled { who: Id },
    /// Show an item at a place on a body, in place of wherever it was.
    ItemAttached(Box<Attachment>),
    /// Show it no more.
    ItemDetached { who: Id, item: ItemId, name: Name },
    /// A reach has begun to play, beside any other clip.
    ReachStarted { who: Id, clip: Name },
    /// A reach has finished, or has been cut.
    ReachEnded { who: Id, clip: Name, is_cut: bool },

    /// A player on this peer is shown a warning.
    MarkerShown(Box<Marker>),
    /// Each tick, for each marker. `who` is its viewer.
    MarkerUpdated {
        who: Id,
        marker: MarkerId,
        presenter: Option<Name>,
        position: [f64; 3],
        progress: f64,
        time_to_impact: Time,
    },
    /// A warning has ended.
    MarkerHidden { who: Id, marker: MarkerId, subject: Id, presenter: Option<Name> },

    /// A [request](crate::World::request) made no sense by the time that it was served.
    RequestFailed { who: Id, why: String },
    /// The server disagreed with a client about its own character, which stood at `from`, or was in another clip.
    Corrected { who: Id, from: [f64; 3] },
    /// A client's host moved its character faster than that can go. The server cut the step short by `excess` centimetres.
    TooFast { who: Id, excess: f64 },

    /// Something in the content does not work as it was meant to. Each is raised once.
    Warning { message: String },
}

/// Something to show and sound at a point of impact.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cue {
    /// With its surface's ending, if it has one.
    pub tag: Name,
    pub by: Option<Id>,
    /// The victim, for a target cue.
    pub attached_to: Option<Id>,
    pub point: [f64; 3],
    pub normal: [f64; 3],
    pub material: Option<Name>,
    pub damage: f64,
    pub is_fatal: bool,
    pub results: Vec<Name>,
}

/// Where a routed input went.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It started a move.
    Move { name: Name },
    /// It chose a move that searches. If that finds nothing and has no failure route, the input is processed again.
    Searching { name: Name },
    /// It started, ended or was forwarded to an ability.
    Ability { name: Name },
    /// It asked to draw, stow, drop or use an item. A refusal has its own event.
    Item { name: Name },
    /// It waits for the move's action window or its end, and is processed again then.
    Buffered,
    /// It cut the move, and the root had no use for it.
    Cancelled,
    /// It did nothing.
    Dropped(Dropped),
}

/// Why an input did nothing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Dropped {
    /// No live input binds the key.
    Unbound,
    /// No live mapping gives the action a tag.
    Unmapped,
    /// Input was suspended.
    Suspended,
    /// Its mapping needs a tag.
    Gated { tag: Name },
    /// No transition or ability wants it now.
    Unclaimed,
    /// No ability wants it, and a tag has shut the graph.
    GraphBlocked { tag: Name },
    /// No ability wants it, and a change of equipment has shut the graph.
    Reaching,
    /// A transition to the move `name` claimed it, and failed the condition at this place in its list.
    ConditionFailed { name: Name, condition: usize },
    /// A transition claimed it, and its move costs more than is in a pool.
    Unaffordable { name: Name, pool: Name },
    /// An ability claimed it, and could not start.
    AbilityFailed { name: Name, reason: Name },
    /// It was buffered, and a later press took its place.
    Replaced,
    /// It was buffered for the root, and the move's action window opened.
    WindowOpened,
    /// It was buffered, and the move was cut.
    MoveCut,
}

/// Why a touch did not count as a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Missed {
    /// The target has `State.Intangible`.
    Intangible,
    /// The swing was parried, or its weapon has gone.
    Spent,
    /// The window has hit its most targets.
    TooManyTargets,
    /// A reported contact repeats an earlier one.
    AlreadyHit,
    /// A contact was reported outside any trace window.
    NoWindow,
    /// The weapon does not hit the reported target's team.
    Team,
    /// A client reported a target that is out of reach.
    OutOfRange,
}
