//! What an explanation holds. Lengths are in centimetres and angles in degrees.

use std::fmt;

use crate::answer::{Answer, Cast, Refusal};
use crate::error::Flaw;
use crate::handle::RowId;

/// Why a request got its answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The answer that is explained.
    pub answer: Answer,
    /// What stopped the asker before any row was tried. `rows` is then empty.
    pub obstacle: Option<Reason>,
    /// Every row of the request's set, in listed order.
    pub rows: Vec<RowReport>,
}

/// How one row fared.
#[derive(Clone, Debug, PartialEq)]
pub struct RowReport {
    /// The row.
    pub row: RowId,
    /// Where it ended.
    pub outcome: RowOutcome,
    /// Its cast, as far as that got.
    pub cast: Cast,
    /// With [`Refusal::MissingRoles`], the role that nobody was left for.
    pub unfilled: Option<usize>,
    /// The asker, and then by distance: its target, everyone within one and a half times its reach, and the first few
    /// bodies whose position is unusable.
    pub bodies: Vec<BodyReport>,
}

/// Where a row ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RowOutcome {
    /// It was not tried.
    Disabled,
    /// It does not fit.
    Refused(Refusal),
    /// It fits.
    Fits {
        /// The largest distance from a cast member to its slot.
        fit: f32,
        /// How it compares with the other rows that fit.
        standing: Standing,
    },
}

/// How a fitting row compares with the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// It is the top-ranked row, or a near tie with it.
    Contends {
        /// Its share of `pair`'s draws, from 0 to 1.
        chance: f32,
    },
    /// It has the top priority, but fits too much worse than the best.
    WorseFit {
        /// The worst fit that still contends.
        limit: f32,
    },
    /// A row of higher priority fits.
    Outranked {
        /// That row's.
        priority: i32,
    },
}

/// How one body fared in one row.
#[derive(Clone, Debug, PartialEq)]
pub struct BodyReport {
    /// The body.
    pub id: u32,
    /// From the asker, unless its position is unusable.
    pub distance: Option<f32>,
    /// The role that it was seated in.
    pub role: Option<usize>,
    /// What ruled it out, or what is wrong with it on its slot. A member has findings for another role only
    /// where it is why that one is empty.
    pub findings: Vec<Finding>,
}

/// A reason, and what it ruled the body out of.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// What it was ruled out of.
    pub stage: Stage,
    /// Why.
    pub reason: Reason,
}

/// A part of trying a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The choice of the main body.
    Picker,
    /// The request's own search.
    Search,
    /// Taking a role, by its place in the action, or taking that role's slot.
    Role(usize),
}

/// What ruled a body out. Its `Display` is a phrase about that body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each phrase is the variant's documentation")]
pub enum Reason {
    LeftOut(Flaw),
    NotTargetable,
    OutsideRadius {
        distance: f32,
        radius: f32,
    },
    OutsideArc {
        angle: f32,
        half_angle: f32,
    },
    Ally,
    NotAlly,
    NeverEnemy,
    Busy,
    /// By the request at this place in the batch.
    Claimed {
        request: usize,
    },
    MissingTag(String),
    BlockedTag(String),
    NoTarget,
    NotTheTarget,
    NoBlow,
    LateBlow {
        seconds: f32,
        max_seconds: f32,
    },
    Unscored,
    TooFewTargets {
        found: usize,
        min_targets: u32,
    },
    NotPicked {
        picked: u32,
    },
    Vetoed {
        rule: String,
    },
    CastVetoed {
        rule: String,
    },
    NotNearest {
        seated: u32,
    },
    /// An optional role gives only its nearest suitor a trial.
    NearerFailed {
        tried: u32,
    },
    SeatedElsewhere,
    NotTried,
    TooFar {
        distance: f32,
        limit: f32,
    },
    WrongFacing {
        turn: f32,
        limit: f32,
    },
    BodyOnSlot {
        id: u32,
    },
    WallOnSlot,
    /// On trial in an optional role, it would move the formation so that another member fails.
    SpoilsCast(Refusal),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::LeftOut(flaw) => write!(f, "is left out: {flaw}"),
            Self::NotTargetable => f.write_str("is not targetable"),
            Self::OutsideRadius { distance, radius } => write!(f, "is {distance:.2} cm away; the radius is {radius}"),
            Self::OutsideArc { angle, half_angle } => write!(f, "is {angle:.2}° off; the half angle is {half_angle}"),
            Self::Ally => f.write_str("is an ally"),
            Self::NotAlly => f.write_str("is not an ally"),
            Self::NeverEnemy => f.write_str("is listed as never an enemy"),
            Self::Busy => f.write_str("is busy"),
            Self::Claimed { request } => write!(f, "was cast by request {request}"),
            Self::MissingTag(tag) => write!(f, "lacks the tag {}", tag.escape_debug()),
            Self::BlockedTag(tag) => write!(f, "has the blocked tag {}", tag.escape_debug()),
            Self::NoTarget => f.write_str("has no other character in the scene as its target"),
            Self::NotTheTarget => f.write_str("is not the current target"),
            Self::NoBlow => f.write_str("has no blow on its way"),
            Self::LateBlow { seconds, max_seconds } => write!(f, "strikes in {seconds} s; the limit is {max_seconds}"),
            Self::Unscored => f.write_str("got no score from the game's picker"),
            Self::TooFewTargets { found, min_targets } => {
                write!(f, "would do, but {min_targets} targets are needed and it found {found}")
            }
            Self::NotPicked { picked } => write!(f, "ranks below {picked}"),
            Self::Vetoed { rule } => write!(f, "is vetoed by the rule {}", rule.escape_debug()),
            Self::CastVetoed { rule } => write!(f, "is in a cast vetoed by the rule {}", rule.escape_debug()),
            Self::NotNearest { seated } => write!(f, "suits it, but {seated} took it"),
            Self::NearerFailed { tried } => write!(f, "suits it, but only the nearest, {tried}, is tried"),
            Self::SeatedElsewhere => f.write_str("suits it, but was already seated"),
            Self::NotTried => f.write_str("suits it, but the row was refused first"),
            Self::TooFar { distance, limit } => write!(f, "is {distance:.2} cm from its slot; the limit is {limit}"),
            Self::WrongFacing { turn, limit } => write!(f, "would turn {turn:.2}°; the limit is {limit}"),
            Self::BodyOnSlot { id } => write!(f, "has {id} standing on its slot"),
            Self::WallOnSlot => f.write_str("has a wall on its slot"),
            Self::SpoilsCast(refusal) => write!(f, "would make the cast fail with {refusal}"),
        }
    }
}
