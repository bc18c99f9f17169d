//! What a request gets back.

use std::ffi::c_char;
use std::hint::black_box;
use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use fracas_kernel::{Answer, Cast, Kernel, MAX_ROLES, Pick, Refusal, RowId};

use crate::arguments::choice;
use crate::handles::{FRACAS_NONE, FracasAction, FracasRow, unless_none};

/// The most roles that an action can have.
pub const FRACAS_MAX_ROLES: u32 = 8;

/// Why nothing fits. The order is that of the checks, and a request reports the latest that any row reached.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub enum FracasRefusal {
    /// It was not refused.
    None = 0,
    /// The asker's own numbers are unusable.
    LeftOut = 1,
    /// Its set has no enabled row.
    NoOptions = 2,
    /// The asker fails the row's owner tags or its role's tags.
    OwnerTags = 3,
    /// Nobody targetable is within the radius and the arc.
    NoCandidates = 4,
    /// The team filter allows nobody in range.
    Team = 5,
    /// The asker is busy, or everyone allowed is.
    AlreadyPairing = 6,
    /// Nobody free has the tags for the picker or for a required role.
    TargetTags = 7,
    /// A rule vetoed everyone who has the tags.
    CandidateRule = 8,
    /// There are too few bodies for the required roles.
    MissingRoles = 9,
    /// A rule vetoed the cast.
    PickRule = 10,
    /// Someone is too far from their slot.
    TooFar = 11,
    /// Someone would have to turn too far.
    WrongFacing = 12,
    /// A wall or a bystander is on a slot.
    SlotBlocked = 13,
}

/// Who takes each role of an action.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FracasCast {
    /// By the role's place in its action. `FRACAS_NONE` fills an empty role, and the places after the last.
    pub ids: [u32; 8],
}

/// The outcome of one request. A refused one has no row, action or cast.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FracasAnswer {
    /// Who takes each role.
    pub cast: FracasCast,
    /// The row that fits.
    pub row: FracasRow,
    /// Its action: what to play.
    pub action: FracasAction,
    /// The largest distance from a cast member to its slot.
    pub fit_cm: f32,
    /// `FRACAS_REFUSAL_NONE` if a row fits.
    pub refusal: FracasRefusal,
}

const REFUSALS: [FracasRefusal; Refusal::ALL.len() + 1] = {
    use FracasRefusal::*;
    [
        None,
        LeftOut,
        NoOptions,
        OwnerTags,
        NoCandidates,
        Team,
        AlreadyPairing,
        TargetTags,
        CandidateRule,
        MissingRoles,
        PickRule,
        TooFar,
        WrongFacing,
        SlotBlocked,
    ]
};

/// The kernel's names, with zeros after them.
static NAMES: [[u8; 32]; REFUSALS.len()] = {
    let (mut names, mut n) = ([[0; 32]; REFUSALS.len()], 0);
    while n < names.len() {
        let name = if n == 0 { "none" } else { Refusal::ALL[n - 1].name() }.as_bytes();
        names[n].split_at_mut(name.len()).0.copy_from_slice(name);
        n += 1;
    }
    names
};

/// A refusal's name in files and in the commands' output, such as "too_far", or "unknown". It is never NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_refusal_name(refusal: MaybeUninit<FracasRefusal>) -> *const c_char {
    choice(refusal, "refusal").map_or(c"unknown".as_ptr(), |refusal| NAMES[refusal as usize].as_ptr().cast())
}

/// A cast with every role empty, to fill in for `fracas_check`.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_default_cast() -> FracasCast {
    Cast::default().into()
}

const _: () = assert!(Cast::EMPTY == FRACAS_NONE && MAX_ROLES == FRACAS_MAX_ROLES as usize);

impl From<Cast> for FracasCast {
    #[inline(always)]
    fn from(cast: Cast) -> Self {
        Self { ids: cast.to_array() }
    }
}

impl From<FracasCast> for Cast {
    fn from(cast: FracasCast) -> Self {
        Self::new(cast.ids.map(unless_none))
    }
}

/// Each row's action, by the bits of its handle.
#[derive(Default)]
pub(crate) struct RowActions(Vec<FracasAction>);

impl RowActions {
    /// Takes in any rows that are new, and gives the function that turns the kernel's answers into C's.
    #[inline(always)]
    pub fn translator(&mut self, kernel: &Kernel) -> impl Fn(&Answer) -> FracasAnswer + use<'_> {
        for bits in self.0.len()..=kernel.row_count() {
            self.0
                .push(kernel.row(RowId::from_bits(bits as u32)).map(|row| row.action_id().into()).unwrap_or_default());
        }
        static NOBODY: Pick = Pick { row: RowId::from_bits(0), cast: Cast::NOBODY, fit: 0.0 };
        // Whether a request was refused is a coin toss. Hiding what stands in for it keeps that from being a branch.
        let (actions, nobody) = (&self.0[..], black_box(&NOBODY));
        move |answer| {
            let Pick { row, cast, fit } = *answer.as_ref().unwrap_or(nobody);
            let refusal = answer.as_ref().err().map_or(0, |&refusal| refusal as usize + 1);
            FracasAnswer {
                cast: cast.into(),
                row: row.into(),
                action: actions[row.to_bits() as usize],
                fit_cm: fit,
                refusal: REFUSALS[refusal],
            }
        }
    }
}
