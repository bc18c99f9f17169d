//! Questions about a cast that is already chosen.

use std::mem::MaybeUninit;

use fracas_kernel::Slots;

use crate::answers::{FracasAnswer, FracasCast};
use crate::arguments::{Buffer, Out, flag, value};
use crate::handles::{FracasAction, FracasRow};
use crate::kernel::{FracasKernel, State, changing, reading};
use crate::space::{FracasPose, optional_anchor};
use crate::status::{FracasStatus, Outcome};

/// Where each role of a cast must stand and face, from where its members are now. Every role gets a slot, filled or
/// not, so room for `FRACAS_MAX_ROLES` is always enough.
///
/// `anchor` is the request's, or NULL if it had none. `origin` gets what the slots are measured from, and may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_slots(
    kernel: *const FracasKernel,
    row: FracasRow,
    cast: *const FracasCast,
    anchor: *const FracasPose,
    origin: *mut FracasPose,
    slots: *mut FracasPose,
    capacity: usize,
    count: *mut usize,
) -> FracasStatus {
    reading(kernel, |kernel| {
        let found = kernel.slots(row.into(), value(cast, "cast")?.into(), optional_anchor(anchor, &kernel.frame())?)?;
        write_slots(&found, Out::optional(origin, "origin")?, Buffer::new(slots, capacity, count, "slots")?)
    })
}

/// Where an action's slots are at a given anchor, whoever is cast. `origin` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_slots_at(
    kernel: *const FracasKernel,
    action: FracasAction,
    anchor: *const FracasPose,
    origin: *mut FracasPose,
    slots: *mut FracasPose,
    capacity: usize,
    count: *mut usize,
) -> FracasStatus {
    reading(kernel, |kernel| {
        let found = kernel.slots_at(action.into(), value(anchor, "anchor")?.checked(&kernel.frame(), "anchor")?)?;
        write_slots(&found, Out::optional(origin, "origin")?, Buffer::new(slots, capacity, count, "slots")?)
    })
}

fn write_slots(found: &Slots, origin: Out<FracasPose>, slots: Buffer<FracasPose>) -> Outcome {
    slots.fill(found.len(), found.iter().map(|&slot| slot.into()))?;
    origin.write(found.anchor.into())
}

/// Puts a cast of the host's own through a row's tags, rules, placement and clear slots. `anchor` may be NULL.
///
/// Whoever takes the row's owner role counts as the asker. Nobody else may be busy, nor the asker unless
/// `excuse_busy` is set. There is no search, so range, teams and being targetable do not matter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_check(
    kernel: *mut FracasKernel,
    row: FracasRow,
    cast: *const FracasCast,
    anchor: *const FracasPose,
    excuse_busy: MaybeUninit<bool>,
    answer: *mut FracasAnswer,
) -> FracasStatus {
    changing(kernel, |State { kernel, hooks, row_actions, .. }| {
        let (cast, anchor) = (value(cast, "cast")?.into(), optional_anchor(anchor, &kernel.frame())?);
        let out = Out::required(answer, "answer")?;
        let answer = hooks.lend(|hooks| kernel.check(row.into(), cast, anchor, flag(excuse_busy), hooks))?;
        out.write(row_actions.translator(kernel)(&answer))
    })
}
