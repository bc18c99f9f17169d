//! What a character asks for.

use std::mem::{MaybeUninit, offset_of};
use std::ptr;

use bytemuck::CheckedBitPattern;
use fracas_kernel::{AsRequest, Frame, Request, Teams};

use crate::arguments::{SEAL, check_seal, choice, each, flag};
use crate::handles::FracasSet;
use crate::space::{FracasPose, optional_anchor};
use crate::status::Outcome;

/// Whom a search keeps. Allies share a team; everyone else is an enemy.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub enum FracasTeams {
    /// Everyone who is neither an ally nor listed by the asker as never its enemy.
    Enemies = 0,
    /// Only allies.
    Allies = 1,
    /// Everyone.
    Any = 2,
}

/// One character's wish to start a paired action. Start from `fracas_default_request`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FracasRequest {
    /// The id of the body that asks.
    pub asker: u32,
    /// The rows to try.
    pub set: FracasSet,
    /// How far it searches. Default 400.
    pub gather_radius_cm: f32,
    /// How far to each side it searches. Default 180, all round.
    pub gather_half_angle: f32,
    /// Rows that fit at most this much worse than the best enter the draw. Default 25; 0 means no draw.
    pub fit_epsilon_cm: f32,
    /// Whom it searches for. Default enemies.
    pub teams: MaybeUninit<FracasTeams>,
    /// Ignore the asker's own busy mark, to chain actions. An earlier claim in the same batch still refuses it.
    pub excuse_busy: MaybeUninit<bool>,
    /// Shows that it came from its default function. Leave it as it is.
    pub seal: u8,
    /// A fixed place for the formation, in place of the action's anchor mode, or NULL.
    pub anchor: *const FracasPose,
}

/// A request with default settings. For a crowd, make one and copy it, changing only the asker.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_default_request(asker: u32, set: FracasSet) -> FracasRequest {
    let request = Request::new(asker, set.into());
    FracasRequest {
        asker,
        set,
        gather_radius_cm: request.gather_radius,
        gather_half_angle: request.gather_half_angle,
        fit_epsilon_cm: request.fit_epsilon,
        teams: MaybeUninit::new(FracasTeams::Enemies),
        excuse_busy: MaybeUninit::new(request.excuse_busy),
        seal: SEAL,
        anchor: ptr::null(),
    }
}

impl FracasRequest {
    #[inline(always)]
    pub(crate) unsafe fn checked(&self, frame: &Frame) -> Outcome<Request> {
        check_seal(self.seal, "fracas_default_request")?;
        Ok(Request {
            asker: self.asker,
            set: self.set.into(),
            gather_radius: self.gather_radius_cm,
            gather_half_angle: self.gather_half_angle,
            teams: checked_teams(self.teams)?,
            fit_epsilon: self.fit_epsilon_cm,
            anchor: if self.anchor.is_null() { None } else { optional_anchor(self.anchor, frame)? },
            excuse_busy: flag(self.excuse_busy),
        })
    }
}

/// A request that is checked only as the kernel takes it in, which spares a crowd's a second pass.
#[derive(Clone, Copy)]
pub(crate) struct Unchecked<'a>(&'a FracasRequest, &'a Frame);

impl<'a> Unchecked<'a> {
    /// The request is as the header's contract says.
    pub unsafe fn new(request: &'a FracasRequest, frame: &'a Frame) -> Self {
        Self(request, frame)
    }
}

impl AsRequest for Unchecked<'_> {
    /// A faulty one gets no set, so that the kernel refuses its whole batch.
    #[inline(always)]
    fn request(self) -> Request {
        // SAFETY: as promised to `new`.
        unsafe { self.0.checked(self.1) }.unwrap_or(Request::new(0, FracasSet::default().into()))
    }

    #[inline(always)]
    fn repeats(self, previous: Self) -> Option<u32> {
        const TERMS: usize = offset_of!(FracasRequest, set);
        // SAFETY: these are the fields from the set to the seal, which have no padding, and which the host has written.
        let terms = |it| unsafe {
            &*ptr::from_ref::<FracasRequest>(it)
                .byte_add(TERMS)
                .cast::<[u8; offset_of!(FracasRequest, seal) + 1 - TERMS]>()
        };
        (terms(self.0) == terms(previous.0) && self.0.anchor == previous.0.anchor).then_some(self.0.asker)
    }
}

pub(crate) unsafe fn checked_all(requests: &[FracasRequest], frame: &Frame) -> Outcome<Vec<Request>> {
    each(requests, "requests", |request| request.checked(frame))
}

#[inline(always)]
pub(crate) unsafe fn checked_teams(teams: MaybeUninit<FracasTeams>) -> Outcome<Teams> {
    Ok(match choice(teams, "teams")? {
        FracasTeams::Enemies => Teams::Enemies,
        FracasTeams::Allies => Teams::Allies,
        FracasTeams::Any => Teams::Any,
    })
}
