//! One blow, and what came of it.

use serde::{Deserialize, Serialize};

use super::{Application, Contact};
use crate::Id;
use crate::content::{Name, TagName};
use crate::space::EDGE;

/// What a projectile, an explosion or a script aims at someone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blow<'a> {
    /// A damage config's name.
    pub config: &'a str,
    /// Who gets the credit.
    pub attacker: Option<Id>,
    /// With none, it hit scenery.
    pub target: Option<Id>,
    /// Where it came from, in the host's frame. By default, where the attacker stands.
    pub from: Option<[f64; 3]>,
    /// Where it landed. By default, on the near side of the target.
    pub point: Option<[f64; 3]>,
    /// What it hit. By default, the target's own.
    pub material: Option<&'a str>,
}

impl<'a> Blow<'a> {
    /// A blow from one character to another.
    pub fn new(config: &'a str, attacker: impl Into<Option<Id>>, target: impl Into<Option<Id>>) -> Self {
        Self { config, attacker: attacker.into(), target: target.into(), from: None, point: None, material: None }
    }
}

/// A blow that has met something and is yet to be dealt. A game may change it first. Vectors are in the host's frame.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// Who gets the credit.
    pub attacker: Option<Id>,
    /// With none, it hit a wall.
    pub target: Option<Id>,
    /// What it met.
    pub contact: Contact,
    /// Its damage config, if it has one.
    pub config: Option<Name>,
    /// Before the target's defense.
    pub damage: f64,
    /// The config's, and the window's.
    pub tags: Vec<Name>,
    /// What the target had when it was hit.
    pub target_tags: Vec<Name>,
    /// Where it landed.
    pub point: [f64; 3],
    /// Out of the surface there.
    pub normal: [f64; 3],
    /// The unit vector that it travelled along, if that is known.
    pub direction: Option<[f64; 3]>,
    /// Where it came from, in degrees to the right of the target's facing: above -180, and up to 180.
    pub angle: Option<f64>,
    /// What it hit.
    pub material: Option<Name>,
    /// The kind of item that was swung, if one was.
    pub weapon: Option<Name>,
    /// The first place that held that.
    pub place: Option<Name>,
    /// How it is applied.
    pub mode: Application,
    /// Whether `State.Intangible` lets it pass.
    pub spares_intangible: bool,
}

/// A side of a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Quadrant {
    Front,
    Right,
    Back,
    Left,
}

impl Hit {
    /// Whether it came from within this many degrees of the target's facing. One with no direction on the ground did.
    pub fn is_from_front(&self, half_angle: f64) -> bool {
        self.angle.is_none_or(|angle| angle.abs() <= half_angle + EDGE)
    }

    /// The side that it came from. Front is up to 45 degrees, and back from 135 on.
    pub fn quadrant(&self) -> Quadrant {
        match self.angle {
            Some(angle) if angle.abs() >= 135.0 - EDGE => Quadrant::Back,
            Some(angle) if angle > 45.0 + EDGE => Quadrant::Right,
            Some(angle) if angle < -45.0 - EDGE => Quadrant::Left,
            _ => Quadrant::Front,
        }
    }

    /// Whether it has a tag, or one below it.
    pub fn has_tag(&self, tag: &str) -> bool {
        has(&self.tags, tag)
    }
}

/// What came of a hit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dealt {
    /// The health that was really lost.
    pub damage: f64,
    /// Whether this is the hit that brought it to zero.
    pub is_fatal: bool,
    /// How the target responded, such as `Result.Blocked`. With `Result.Parried` the swing is spent.
    pub results: Vec<Name>,
}

impl Dealt {
    /// Whether the target reported a tag, or one below it.
    pub fn has_result(&self, tag: &str) -> bool {
        has(&self.results, tag)
    }
}

pub(super) fn has(names: &[Name], tag: &str) -> bool {
    names.iter().any(|name| name.strip_prefix(tag).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')))
}

pub(super) fn has_any(names: &[Name], listed: &[TagName]) -> bool {
    listed.iter().any(|tag| has(names, tag))
}
