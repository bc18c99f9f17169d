//! What a game's own code said, as plain data.

use std::collections::BTreeMap;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

#[cfg(feature = "serde")]
use super::{unique_keys, vector};

/// The recorded answers of a game's rules, pickers and walls.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default, deny_unknown_fields))]
pub struct Verdicts {
    /// Each rule that a row names. It allows whatever is not listed.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "unique_keys::deserialize"))]
    pub rules: BTreeMap<String, Vetoes>,
    /// Each custom picker that a row or request names. It passes over whoever is not listed.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "unique_keys::deserialize"))]
    pub pickers: BTreeMap<String, Vec<RecordedScore>>,
    /// Where walls stand.
    pub walls: Vec<BlockedSlot>,
}

/// What one rule vetoes.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default, deny_unknown_fields))]
pub struct Vetoes {
    /// Bodies that an asker may not cast.
    pub candidates: Vec<VetoedCandidate>,
    /// Casts that may not be placed.
    pub casts: Vec<VetoedCast>,
}

/// A body that an asker may not cast.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct VetoedCandidate {
    /// The asker's id.
    pub asker: u32,
    /// The vetoed id.
    pub body: u32,
}

/// A cast that an asker may not place.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct VetoedCast {
    /// The asker's id.
    pub asker: u32,
    /// The action's name.
    pub action: String,
    /// The set and number of the one row that it holds for. With none it holds for every row of the action.
    pub row: Option<RowName>,
    /// An id, or none, for each role in order.
    pub cast: Vec<Option<u32>>,
}

/// A row of a scene.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct RowName {
    /// Its set.
    pub set: String,
    /// Its place there, from 0.
    pub number: usize,
}

/// The score that a custom picker gave a body. The first listed for an asker and a body counts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct RecordedScore {
    /// The asker's id.
    pub asker: u32,
    /// The scored id.
    pub body: u32,
    /// Higher is better.
    pub score: f32,
}

/// A wall that blocks any slot within `reach` of `position` on each axis, for a body of at least `min_radius`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct BlockedSlot {
    /// The middle of the blocked box.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "vector::deserialize"))]
    pub position: [f64; 3],
    /// Half the side of the box.
    pub reach: f64,
    /// Smaller bodies fit beside the wall. Default 0.
    #[cfg_attr(feature = "serde", serde(default))]
    pub min_radius: f32,
}
