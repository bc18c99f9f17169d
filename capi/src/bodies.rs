//! Adding, changing and reading bodies one at a time.

use std::mem::MaybeUninit;

use fracas_kernel::{Body, Flaw};

use crate::arguments::{Buffer, Out, SEAL, array, check_seal, flag, value};
use crate::handles::{self, FRACAS_NONE, FracasTag, unless_none};
use crate::kernel::{FracasKernel, State, changing, reading};
use crate::space::FracasPose;
use crate::status::{Failure, FracasStatus, Outcome, Within};

pub(crate) const NO_IMPACT: f32 = -1.0;

/// One character. Start from `fracas_default_body`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FracasBody {
    /// Its feet, and where it looks.
    pub pose: FracasPose,
    /// Unique, and the same on every peer: the lowest id wins a tie, and ids key the draws.
    pub id: u32,
    /// With `FRACAS_NONE`, the default, it is everyone's enemy.
    pub team: u32,
    /// Bits that stand for the tags given to `fracas_set_flag_tags`. They read back as 0; see `fracas_has_tag`.
    pub flags: u32,
    /// The id that its current-target picker takes. Default `FRACAS_NONE`.
    pub target: u32,
    /// The room that it takes on a slot. Default 35.
    pub radius_cm: f32,
    /// The time until its blow lands. Negative, the default, or infinite where none is on its way.
    pub seconds_to_impact: f32,
    /// Whether searches see it. Default true.
    pub targetable: MaybeUninit<bool>,
    /// Whether it is in a paired action.
    pub busy: MaybeUninit<bool>,
    /// Shows that it came from its default function. Leave it as it is.
    pub seal: u8,
}

/// Why a body is left out.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FracasFlaw {
    /// It is not finite, or is more than 300 km out on some axis.
    Position = 1,
    /// It is not finite, or has no direction on the ground.
    Facing = 2,
    /// It is negative or not finite.
    Radius = 3,
    /// The time to impact is NaN.
    Impact = 4,
    /// Another body has the same id.
    RepeatedId = 5,
    /// Its id is `FRACAS_NONE`.
    NoId = 6,
}

/// A body that takes no part: no search sees it, and its own requests are refused.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct FracasLeftOut {
    pub id: u32,
    pub flaw: FracasFlaw,
}

/// A free, targetable body with no team or tags, and a pose still to be set.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_default_body(id: u32) -> FracasBody {
    Body::new(id, [0.0; 3], [0.0; 3]).into()
}

/// Adds a body with its flags and these tags, or replaces the one with its id.
///
/// The first search after any body is added, moved or removed indexes them all again, so do those first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_insert(
    kernel: *mut FracasKernel,
    body: *const FracasBody,
    tags: *const FracasTag,
    tag_count: usize,
) -> FracasStatus {
    changing(kernel, |State { kernel, .. }| {
        let (it, tags) = (value(body, "body")?, handles::tags(tags, tag_count)?);
        check_seal(it.seal, "fracas_default_body").and(check_id(it.id).within("id")).within("body")?;
        tags.iter().try_for_each(|&tag| kernel.tag_name(tag).map(drop)).within("tags")?;
        Ok(kernel.insert(Body {
            radius: it.radius_cm,
            team: unless_none(it.team),
            tags,
            flags: it.flags,
            targetable: flag(it.targetable),
            busy: flag(it.busy),
            seconds_to_impact: impact(it.seconds_to_impact),
            target: unless_none(it.target),
            ..Body::new(it.id, it.pose.position, it.pose.facing)
        })?)
    })
}

/// Removes a body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_remove(kernel: *mut FracasKernel, id: u32) -> FracasStatus {
    changing(kernel, |state| Ok(state.kernel.remove(id)?))
}

/// Moves and turns a body. An unusable pose leaves it out until the next good one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_set_pose(kernel: *mut FracasKernel, id: u32, pose: *const FracasPose) -> FracasStatus {
    changing(kernel, |State { kernel, .. }| {
        let pose = check_id(id).within("id").and(value(pose, "pose"))?;
        Ok(kernel.set_pose(id, pose.position, pose.facing)?)
    })
}

/// Marks a body as in a paired action, or free again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_set_busy(kernel: *mut FracasKernel, id: u32, busy: MaybeUninit<bool>) -> FracasStatus {
    changing(kernel, |state| Ok(state.kernel.set_busy(id, flag(busy))?))
}

/// Shows a body to searches, or hides it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_set_targetable(
    kernel: *mut FracasKernel,
    id: u32,
    targetable: MaybeUninit<bool>,
) -> FracasStatus {
    changing(kernel, |state| Ok(state.kernel.set_targetable(id, flag(targetable))?))
}

/// Moves a body to a team, or with `FRACAS_NONE` to none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_set_team(kernel: *mut FracasKernel, id: u32, team: u32) -> FracasStatus {
    changing(kernel, |state| Ok(state.kernel.set_team(id, unless_none(team))?))
}

/// Replaces all of a body's tags, those from its flags too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_set_tags(
    kernel: *mut FracasKernel,
    id: u32,
    tags: *const FracasTag,
    count: usize,
) -> FracasStatus {
    changing(kernel, |state| Ok(state.kernel.set_tags(id, handles::tags(tags, count)?)?))
}

/// Sets the id that a body's current-target picker takes, or `FRACAS_NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_set_target(kernel: *mut FracasKernel, id: u32, target: u32) -> FracasStatus {
    changing(kernel, |state| Ok(state.kernel.set_target(id, unless_none(target))?))
}

/// Sets the time until a body's blow lands. Negative or infinite means that none is on its way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_set_seconds_to_impact(
    kernel: *mut FracasKernel,
    id: u32,
    seconds: f32,
) -> FracasStatus {
    changing(kernel, |state| Ok(state.kernel.set_seconds_to_impact(id, impact(seconds))?))
}

/// Sets the room that a body takes on a slot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_set_radius(kernel: *mut FracasKernel, id: u32, radius_cm: f32) -> FracasStatus {
    changing(kernel, |state| Ok(state.kernel.set_radius(id, radius_cm)?))
}

/// Lists the ids that a body's searches for enemies never keep. The list lasts, through loads, while that id stays in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_set_never_enemies(
    kernel: *mut FracasKernel,
    id: u32,
    others: *const u32,
    count: usize,
) -> FracasStatus {
    changing(kernel, |state| Ok(state.kernel.set_never_enemies(id, array(others, count, "others")?)?))
}

/// Reads a body back as it is stored: its position to 1/64 cm, and its facing flattened onto the ground.
/// Its tags are no part of that, so inserting the result again would drop them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_get_body(kernel: *const FracasKernel, id: u32, body: *mut FracasBody) -> FracasStatus {
    reading(kernel, |kernel| {
        let it = kernel.body(id)?;
        let stored = Body {
            radius: it.radius(),
            team: it.team(),
            targetable: it.is_targetable(),
            busy: it.is_busy(),
            seconds_to_impact: it.seconds_to_impact(),
            target: it.target(),
            ..Body::new(id, it.position(), it.facing())
        };
        Out::required(body, "body")?.write(stored.into())
    })
}

/// Whether a body holds a tag, or one below it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_has_tag(
    kernel: *const FracasKernel,
    id: u32,
    tag: FracasTag,
    has_tag: *mut bool,
) -> FracasStatus {
    reading(kernel, |kernel| {
        kernel.tag_name(tag.into())?;
        Out::required(has_tag, "has_tag")?.write(kernel.body(id)?.has_tag(tag.into()))
    })
}

/// Every body's id, in no particular order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_get_ids(
    kernel: *const FracasKernel,
    ids: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> FracasStatus {
    reading(kernel, |kernel| {
        Buffer::new(ids, capacity, count, "ids")?.fill(kernel.bodies().len(), kernel.bodies().map(|body| body.id()))
    })
}

/// The bodies that are left out, and why.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_get_left_out(
    kernel: *const FracasKernel,
    left_out: *mut FracasLeftOut,
    capacity: usize,
    count: *mut usize,
) -> FracasStatus {
    reading(kernel, |kernel| {
        let all = kernel.left_out().map(|(id, flaw)| FracasLeftOut {
            id,
            flaw: if id == FRACAS_NONE { FracasFlaw::NoId } else { flaw.into() },
        });
        Buffer::new(left_out, capacity, count, "left_out")?.fill(kernel.left_out().count(), all)
    })
}

impl From<Body<'_>> for FracasBody {
    fn from(body: Body) -> Self {
        Self {
            pose: FracasPose { position: body.position.into(), facing: body.facing.into() },
            id: body.id,
            team: body.team.unwrap_or(FRACAS_NONE),
            flags: body.flags,
            target: body.target.unwrap_or(FRACAS_NONE),
            radius_cm: body.radius,
            seconds_to_impact: body.seconds_to_impact.unwrap_or(NO_IMPACT),
            targetable: MaybeUninit::new(body.targetable),
            busy: MaybeUninit::new(body.busy),
            seal: SEAL,
        }
    }
}

impl From<Flaw> for FracasFlaw {
    fn from(flaw: Flaw) -> Self {
        match flaw {
            Flaw::Position => Self::Position,
            Flaw::Facing => Self::Facing,
            Flaw::Radius => Self::Radius,
            Flaw::Impact => Self::Impact,
            Flaw::RepeatedId => Self::RepeatedId,
            _ => unreachable!("an unknown tag fails the call that brings it"),
        }
    }
}

fn check_id(id: u32) -> Outcome {
    match id {
        FRACAS_NONE => Err(Failure::new(FracasStatus::BadArgument, "no body may have the id FRACAS_NONE")),
        _ => Ok(()),
    }
}

/// NaN stays, for the kernel to report.
#[inline(always)]
pub(crate) fn impact(seconds: f32) -> Option<f32> {
    (!((seconds < 0.0) | (seconds == f32::INFINITY))).then_some(seconds)
}
