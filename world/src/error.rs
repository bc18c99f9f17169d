//! Mistakes in a call. Gameplay outcomes are events and refusals instead.

use std::fmt;

use crate::content::Problem;
use crate::{Id, ItemId, PlayId, SpotId};

/// A mistake in a call, which has changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message is the variant's documentation")]
pub enum Error {
    #[error("there is no character {0}: it has despawned, or is another world's")]
    UnknownCharacter(Id),
    #[error("there is no play {0}: it has ended, or is another world's")]
    UnknownPlay(PlayId),
    #[error("there is no item {0} on the ground")]
    UnknownItem(ItemId),
    #[error("there is no spot {0}")]
    UnknownSpot(SpotId),
    #[error("there is no {kind} named {name:?}{}", Suggestion(.near))]
    UnknownName { kind: &'static str, name: String, near: Option<String> },
    #[error("{what} must be {allowed}")]
    OutOfRange { what: &'static str, allowed: &'static str },
    #[error("character {id} has no {what}")]
    Lacks { id: Id, what: String },
    #[error("only the server can do this")]
    NotAuthority,
    #[error("only a world that was made with `Peer::Server` has clients")]
    NotServer,
    #[error("a game's hook cannot step, snapshot or restore the world that called it")]
    MidTick,
    #[error("the snapshot was taken with other content or settings")]
    ForeignSnapshot,
    #[error("{}", Listed(.0))]
    Content(Vec<Problem>),
    #[error(transparent)]
    Kernel(#[from] fracas_kernel::Error),
}

impl Error {
    /// A name that is none of the known ones, with the nearest of those as a suggestion.
    pub fn unknown<'a>(kind: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self::UnknownName {
            kind,
            name: name.to_owned(),
            near: fracas_kernel::near_name(name, known).map(str::to_owned),
        }
    }
}

pub(crate) fn require(holds: bool, what: &'static str, allowed: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::OutOfRange { what, allowed }) }
}

struct Suggestion<'a>(&'a Option<String>);

impl fmt::Display for Suggestion<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|near| write!(f, "; did you mean {near:?}?"))
    }
}

struct Listed<'a>(&'a [Problem]);

impl fmt::Display for Listed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(n, problem)| write!(f, "{}{problem}", if n == 0 { "" } else { "\n" }))
    }
}
