//! Mistakes in a call or a definition. Gameplay outcomes are [`Refusal`](crate::Refusal)s instead.

use std::fmt;

use crate::path::{Path, Step, near_name};
use crate::simd::Backend;

/// A mistake, and where in the arguments it is. Unless its [`Cause`] says otherwise, the call changed nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<(Path, Cause)>);

impl Error {
    /// Where the mistake is. Empty if it concerns the whole call.
    pub fn path(&self) -> &Path {
        &self.0.0
    }

    /// What is wrong.
    pub fn cause(&self) -> &Cause {
        &self.0.1
    }

    /// The same mistake, seen from one level further out.
    #[cold]
    pub(crate) fn at(mut self, step: impl Into<Step>) -> Self {
        self.0.0.0.insert(0, step.into());
        self
    }

    #[cold]
    pub(crate) fn out_of_range(value: impl fmt::Debug, allowed: &'static str) -> Self {
        Cause::OutOfRange { value: format!("{value:?}"), allowed }.into()
    }

    #[cold]
    pub(crate) fn unknown<'a>(kind: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Cause::UnknownName { kind, name: name.to_owned(), near: near_name(name, known).map(str::to_owned) }.into()
    }
}

impl From<Cause> for Error {
    #[cold]
    fn from(cause: Cause) -> Self {
        Self(Box::new((Path::default(), cause)))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.path().0.is_empty() {
            write!(f, "{}: ", self.path())?;
        }
        self.cause().fmt(f)
    }
}

impl std::error::Error for Error {}

/// What an [`Error`] is about.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message is the variant's documentation")]
pub enum Cause {
    #[error("there is no {kind} named {name:?}{}", suggestion(.near))]
    UnknownName { kind: &'static str, name: String, near: Option<String> },
    #[error("there is already {kind} named {name:?}")]
    RepeatedName { kind: &'static str, name: String },
    #[error("the scene's `verdicts.{section}` has no entry named {name:?}{}", suggestion(.near))]
    NoVerdicts { section: &'static str, name: String, near: Option<String> },
    #[error("no character has the id {id}{}", suggestion(.near))]
    UnknownId { id: u32, near: Option<u32> },
    #[error("the id {0} is used twice")]
    RepeatedId(u32),
    #[error("{value} is out of range: it must be {allowed}")]
    OutOfRange { value: String, allowed: &'static str },
    #[error("an action needs 2 to 8 roles, not {0}")]
    RoleCount(usize),
    #[error("the role {0:?} is optional, and this must be a required one")]
    OptionalRole(String),
    #[error("the role {0:?} is the asker's own; name another")]
    TargetRoleIsOwner(String),
    #[error("a target role needs a picker to fill it")]
    TargetRoleWithoutPicker,
    #[error("the anchor stands on the role {0:?}, so it cannot also face toward it")]
    FacesItself(String),
    #[error(
        "{0:?} is not a tag: a tag is names joined by dots, none empty or with a space at either end, in at most 256 bytes"
    )]
    BadTag(String),
    #[error("give either {0}, not both")]
    Conflict(&'static str),
    #[error("{0} is missing")]
    Missing(&'static str),
    #[error("a solo set, or one with a picker, cannot be joined; join first and add the picker after")]
    NotJoinable,
    #[error("this kernel has no such {0}: the handle is unset, or another kernel's")]
    UnknownHandle(&'static str),
    #[error("the cast {0}")]
    BadCast(&'static str),
    /// The body is kept, but takes no part until it is mended.
    #[error("body {id} is left out: {flaw}")]
    LeftOut { id: u32, flaw: Flaw },
    #[error(transparent)]
    BadPose(Flaw),
    #[error("forward, right and up must be three different axes")]
    RepeatedAxis,
    #[error("this CPU cannot run the {0} back end")]
    UnsupportedBackend(Backend),
    #[error("the threads could not be started: {0}")]
    Threads(String),
    #[error("there are more than {limit} {what}")]
    TooMany { what: &'static str, limit: usize },
    #[error("this is a version {0} scene, and this build reads version {newest}", newest = crate::scene::SCENE_VERSION)]
    SceneVersion(u32),
}

fn suggestion(near: &Option<impl fmt::Debug>) -> String {
    near.as_ref().map(|near| format!("; did you mean {near:?}?")).unwrap_or_default()
}

/// Why a body is left out, or a pose refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message is the variant's documentation")]
pub enum Flaw {
    #[error("the position is out of range: it must be finite and within 300 km of the origin on each axis")]
    Position,
    #[error("the facing must be finite and have a direction on the ground")]
    Facing,
    #[error("the radius must be finite and not negative")]
    Radius,
    #[error("the time to impact must be finite and not negative")]
    Impact,
    #[error("this kernel has no such tag")]
    Tag,
    #[error("another body has the same id")]
    RepeatedId,
}

/// Places the error of a `Result`.
pub(crate) trait At: Sized {
    fn at(self, step: impl Into<Step>) -> Self;
}

impl<T> At for Result<T, Error> {
    #[inline]
    fn at(self, step: impl Into<Step>) -> Self {
        self.map_err(|error| error.at(step))
    }
}

/// Whether a length, angle limit, time or weight is usable. NaN is not.
#[inline(always)]
#[allow(clippy::manual_range_contains, reason = "`contains` branches, and loading must not")]
pub(crate) fn is_amount(value: f32) -> bool {
    (0.0 <= value) & (value <= f32::MAX)
}

#[inline]
pub(crate) fn amount(value: f32) -> Result<f32, Error> {
    if is_amount(value) { Ok(value) } else { Err(Error::out_of_range(value, "finite and not negative")) }
}

pub(crate) fn finite(value: f32) -> Result<f32, Error> {
    within(value, f32::MAX, "finite")
}

pub(crate) fn within(value: f32, limit: f32, allowed: &'static str) -> Result<f32, Error> {
    if value.abs() <= limit { Ok(value) } else { Err(Error::out_of_range(value, allowed)) }
}
