//! Paired actions: finding one through the kernel, and playing it to the end.

mod asks;
mod check;
mod def;
mod hooks;
mod inquest;
mod play;
mod registered;
mod search;
mod shared;
mod spots;
mod start;
mod timeline;
mod view;

use std::fmt;

use fracas_kernel::Refusal;
use serde::{Deserialize, Serialize, Serializer};

pub(crate) use asks::{AskedBy, Asks};
pub(crate) use check::check;
pub use def::{
    ClearSpaceDef, HookDef, KindRuleDef, OnAbort, Release, RoleTimeline, SearchDef, Signal, Speed, TimelineAct,
    TimelineDamage, TimelineDef, TimelineEvent, Travel,
};
pub use inquest::Inquest;
pub(crate) use inquest::Watch;
pub use play::Released;
pub(crate) use play::{Opening, Play};
pub(crate) use registered::{Part, Pickers, Registered};
pub use search::Found;
pub(crate) use shared::SharedPlay;
pub(crate) use spots::Spot;
pub use spots::{SpotDef, SpotStage};
pub use start::Formation;
pub use view::{PlayRef, RoleRef};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub u64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

id! {
    /// Names one playing of a paired action. It is the same on every peer, and is never used again.
    PlayId
}

id! {
    /// Names a spot.
    SpotId
}

/// Why a paired action did not start. That is ordinary gameplay, not a mistake in the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayRefusal {
    /// Only the server starts a play.
    NotAuthority,
    /// No row fits, for this reason. A character without abilities counts as always busy.
    Search(Refusal),
    /// Someone who was chosen has since gone, been hidden, changed sides or been cast elsewhere.
    DirectorRefused,
}

impl fmt::Display for PlayRefusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::NotAuthority => "not_authority",
            Self::Search(refusal) => refusal.name(),
            Self::DirectorRefused => "director_refused",
        })
    }
}

impl Serialize for PlayRefusal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
