//! A whole pairing problem as plain data: the contents of a scene file.
//!
//! A scene is always in the kernel's own frame: centimetres, X and Y on the ground, Z up.

mod capture;
mod recorder;
mod replay;
mod staging;
#[cfg(feature = "serde")]
mod unique_keys;
#[cfg(feature = "serde")]
pub(crate) mod vector;
mod verdicts;

use std::collections::BTreeMap;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

pub(crate) use capture::capture;
pub use staging::Staged;
pub use verdicts::{BlockedSlot, RecordedScore, RowName, Verdicts, VetoedCandidate, VetoedCast, Vetoes};

use crate::defs::{ActionDef, PickerDef, RowDef, Teams, defaults};
use crate::error::Flaw;

/// The newest version of the scene format, and the one that captures are written in.
pub const SCENE_VERSION: u32 = 1;

/// Definitions, characters and the requests to answer among them.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default, deny_unknown_fields))]
pub struct Scene {
    /// The format version. A file that names none is version 1.
    pub version: u32,
    /// Keys the draws of `pair`.
    pub seed: u64,
    /// Keys the draws of `pair`.
    pub tick: u64,
    /// Actions by name.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "unique_keys::deserialize"))]
    pub actions: BTreeMap<String, ActionDef>,
    /// Sets of rows by name.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "unique_keys::deserialize"))]
    pub sets: BTreeMap<String, Vec<RowDef>>,
    /// Everyone in the scene, in any order.
    pub characters: Vec<CharacterDef>,
    /// Who asks for what, in the order that `pair` serves them.
    pub requests: Vec<RequestDef>,
    /// What the game's own code said, standing in for that code.
    pub verdicts: Verdicts,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            version: 1,
            seed: 0,
            tick: 0,
            actions: BTreeMap::new(),
            sets: BTreeMap::new(),
            characters: Vec::new(),
            requests: Vec::new(),
            verdicts: Verdicts::default(),
        }
    }
}

/// One character of a scene.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct CharacterDef {
    /// Unique in the scene. The lowest wins a tie.
    pub id: u32,
    /// Its feet, within ±300 km on each axis.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "vector::deserialize"))]
    pub position: [f64; 3],
    /// Its facing: 0 is +X and 90 is +Y.
    #[cfg_attr(feature = "serde", serde(default))]
    pub yaw: f32,
    /// Its facing as a ground vector of any length, in place of `yaw`.
    #[cfg_attr(feature = "serde", serde(default, deserialize_with = "vector::optional"))]
    pub facing: Option<[f32; 2]>,
    /// The room that it takes on a slot. Default 35.
    #[cfg_attr(feature = "serde", serde(default = "defaults::body_radius"))]
    pub radius: f32,
    /// With no team it is everyone's enemy.
    pub team: Option<u32>,
    /// The tags that it holds.
    #[cfg_attr(feature = "serde", serde(default))]
    pub tags: Vec<String>,
    /// Whether searches see it. Default `true`.
    #[cfg_attr(feature = "serde", serde(default = "defaults::yes"))]
    pub targetable: bool,
    /// Whether it is already in a paired action.
    #[cfg_attr(feature = "serde", serde(default))]
    pub busy: bool,
    /// The time until its blow lands, if one is on its way.
    pub seconds_to_impact: Option<f32>,
    /// The id that the current-target picker takes.
    pub target: Option<u32>,
    /// Ids that its searches for enemies never keep.
    #[cfg_attr(feature = "serde", serde(default))]
    pub never_enemies: Vec<u32>,
    /// In a capture, why it took no part. The flawed value itself is not kept.
    pub left_out: Option<Flaw>,
}

impl CharacterDef {
    /// A free, targetable character with no team or tags, facing +X.
    pub fn new(id: u32, position: [f64; 3]) -> Self {
        Self {
            id,
            position,
            yaw: 0.0,
            facing: None,
            radius: defaults::body_radius(),
            team: None,
            tags: Vec::new(),
            targetable: true,
            busy: false,
            seconds_to_impact: None,
            target: None,
            never_enemies: Vec::new(),
            left_out: None,
        }
    }
}

/// One request of a scene. It names either `sets`, or an `action` and its `owner_role`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct RequestDef {
    /// The id of the character that asks.
    pub asker: u32,
    /// The sets whose rows it tries, in order.
    pub sets: Option<Vec<String>>,
    /// The one action to try, as an ungated row.
    pub action: Option<String>,
    /// The asker's role in `action`.
    pub owner_role: Option<String>,
    /// The picker of every row that has none.
    pub picker: Option<PickerDef>,
    /// How far it searches. Default 400.
    #[cfg_attr(feature = "serde", serde(default = "defaults::gather_radius"))]
    pub gather_radius: f32,
    /// How far to each side it searches. Default 180, all round.
    #[cfg_attr(feature = "serde", serde(default = "defaults::gather_half_angle"))]
    pub gather_half_angle: f32,
    /// Whom it searches for.
    #[cfg_attr(feature = "serde", serde(default))]
    pub teams: Teams,
    /// Rows that fit at most this much worse than the best enter the draw. Default 25.
    #[cfg_attr(feature = "serde", serde(default = "defaults::fit_epsilon"))]
    pub fit_epsilon: f32,
    /// A fixed place for the formation.
    pub anchor: Option<AnchorDef>,
    /// Ignore the asker's own busy mark, to chain actions.
    #[cfg_attr(feature = "serde", serde(default))]
    pub excuse_busy: bool,
}

impl RequestDef {
    /// A request with default settings for the rows of `sets`.
    pub fn new<S: Into<String>>(asker: u32, sets: impl IntoIterator<Item = S>) -> Self {
        Self {
            asker,
            sets: Some(sets.into_iter().map(Into::into).collect()),
            action: None,
            owner_role: None,
            picker: None,
            gather_radius: defaults::gather_radius(),
            gather_half_angle: defaults::gather_half_angle(),
            teams: Teams::Enemies,
            fit_epsilon: defaults::fit_epsilon(),
            anchor: None,
            excuse_busy: false,
        }
    }
}

/// A fixed place and facing for a formation.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct AnchorDef {
    /// Within ±300 km on each axis.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "vector::deserialize"))]
    pub position: [f64; 3],
    /// Its facing: 0 is +X and 90 is +Y.
    #[cfg_attr(feature = "serde", serde(default))]
    pub yaw: f32,
    /// Its facing as a ground vector of any length, in place of `yaw`.
    #[cfg_attr(feature = "serde", serde(default, deserialize_with = "vector::optional"))]
    pub facing: Option<[f32; 2]>,
}
