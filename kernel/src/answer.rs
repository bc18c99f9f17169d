//! What a request gets back.

use std::fmt;

use crate::defs::MAX_ROLES;
use crate::error::{Cause, Error};
use crate::handle::RowId;
use crate::simd::SetBits;

/// The outcome of one request. A refusal is ordinary gameplay, not a mistake in the call.
pub type Answer = Result<Pick, Refusal>;

/// A row that fits, with its cast.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    /// The row. [`Kernel::row`](crate::Kernel::row) gives its set, number and action.
    pub row: RowId,
    /// Who takes each role.
    pub cast: Cast,
    /// The largest distance from a cast member to its slot, in centimetres.
    pub fit: f32,
}

/// The body id in each role of an action, by the role's place in its list.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cast {
    /// [`Cast::EMPTY`] for an empty role, so that equal casts are equal bits.
    pub(crate) ids: [u32; MAX_ROLES],
    /// One bit for each seated role.
    pub(crate) seated: u8,
}

impl Default for Cast {
    #[inline]
    fn default() -> Self {
        Self::NOBODY
    }
}

impl Cast {
    /// Every role empty.
    pub const NOBODY: Self = Self { ids: [Self::EMPTY; MAX_ROLES], seated: 0 };
    /// What [`to_array`](Self::to_array) has for an empty role.
    pub const EMPTY: u32 = u32::MAX;

    /// A cast from an id, or an `Option` of one, for each role in order.
    #[inline]
    pub fn new<const N: usize>(roles: [impl Into<Option<u32>>; N]) -> Self {
        const { assert!(N <= MAX_ROLES, "a cast has at most eight roles") };
        Self::seating(roles.map(Into::into))
    }

    /// [`new`](Self::new) for a list whose length is known only at run time.
    pub fn from_slice(roles: &[Option<u32>]) -> Result<Self, Error> {
        if roles.len() > MAX_ROLES {
            return Err(Cause::TooMany { what: "roles", limit: MAX_ROLES }.into());
        }
        Ok(Self::seating(roles.iter().copied()))
    }

    fn seating(roles: impl IntoIterator<Item = Option<u32>>) -> Self {
        let mut cast = Self::default();
        for (role, id) in roles.into_iter().enumerate() {
            if let Some(id) = id {
                cast.seat(role, id);
            }
        }
        cast
    }

    /// Who takes a role, if anyone.
    pub fn get(&self, role: usize) -> Option<u32> {
        (role < MAX_ROLES && self.seated >> role & 1 == 1).then(|| self.ids[role])
    }

    /// The id in each role, or [`EMPTY`](Self::EMPTY). It suits a game that gives no body that id.
    #[inline]
    pub fn to_array(self) -> [u32; MAX_ROLES] {
        self.ids
    }

    /// The seated roles and their ids, in role order.
    #[inline]
    pub fn members(&self) -> impl Iterator<Item = (usize, u32)> + use<> {
        let cast = *self;
        SetBits(cast.seated.into()).map(move |role| (role, cast.ids[role]))
    }

    #[inline]
    pub(crate) fn seat(&mut self, role: usize, id: u32) {
        self.ids[role] = id;
        self.seated |= 1 << role;
    }
}

impl fmt::Debug for Cast {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.members()).finish()
    }
}

/// Why nothing fits. The order is that of the checks, and a request reports the latest that any row reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Refusal {
    /// The asker's own data is unusable. [`Kernel::left_out`](crate::Kernel::left_out) says why.
    LeftOut,
    /// Its sets have no enabled row.
    NoOptions,
    /// The asker fails the row's owner tags or its role's tags.
    OwnerTags,
    /// Nobody targetable is within the radius and the arc.
    NoCandidates,
    /// The team filter allows nobody in range.
    Team,
    /// The asker is busy, or everyone allowed is.
    AlreadyPairing,
    /// Nobody free has the tags for the picker or for a required role.
    TargetTags,
    /// A game's rule vetoed everyone who has the tags.
    CandidateRule,
    /// There are too few bodies for the required roles.
    MissingRoles,
    /// A game's rule vetoed the cast.
    PickRule,
    /// Someone is farther from their slot than `max_slot_distance`.
    TooFar,
    /// Someone would turn more than `max_slot_yaw`.
    WrongFacing,
    /// A wall or a bystander is on a slot.
    SlotBlocked,
}

impl Refusal {
    /// Every refusal, in order.
    pub const ALL: [Self; 13] = [
        Self::LeftOut,
        Self::NoOptions,
        Self::OwnerTags,
        Self::NoCandidates,
        Self::Team,
        Self::AlreadyPairing,
        Self::TargetTags,
        Self::CandidateRule,
        Self::MissingRoles,
        Self::PickRule,
        Self::TooFar,
        Self::WrongFacing,
        Self::SlotBlocked,
    ];

    /// Its name in files and in the commands' output, such as `too_far`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::LeftOut => "left_out",
            Self::NoOptions => "no_options",
            Self::OwnerTags => "owner_tags",
            Self::NoCandidates => "no_candidates",
            Self::Team => "team",
            Self::AlreadyPairing => "already_pairing",
            Self::TargetTags => "target_tags",
            Self::CandidateRule => "candidate_rule",
            Self::MissingRoles => "missing_roles",
            Self::PickRule => "pick_rule",
            Self::TooFar => "too_far",
            Self::WrongFacing => "wrong_facing",
            Self::SlotBlocked => "slot_blocked",
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}
