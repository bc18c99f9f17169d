//! Searches.

use std::mem::MaybeUninit;
use std::ptr::null_mut;

use fracas_kernel::{Area, Draw};

use crate::answers::FracasAnswer;
use crate::arguments::{Buffer, array, value};
use crate::handles::FracasPicker;
use crate::kernel::{FracasKernel, State, changing};
use crate::requests::{FracasRequest, FracasTeams, Unchecked, checked_all, checked_teams};
use crate::space::FracasPose;
use crate::status::{FracasStatus, Outcome, Within};

/// A radius and an arc about a point.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FracasArea {
    /// Its middle, and the way that its arc opens.
    pub pose: FracasPose,
    /// Measured in 3D, and inclusive.
    pub radius_cm: f32,
    /// To each side, measured on the ground. 180 is all round.
    pub half_angle: f32,
}

/// Gives each request its top-ranked row, as if it were the only one. Nothing is drawn and nobody is claimed, so it
/// suits prompts and AI. `answers` gets one for each request, in order.
///
/// Every asker must be in the kernel: one that is not fails the whole batch, so drop the requests of the despawned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_find(
    kernel: *mut FracasKernel,
    requests: *const FracasRequest,
    request_count: usize,
    answers: *mut FracasAnswer,
    capacity: usize,
) -> FracasStatus {
    changing(kernel, |state| {
        let answers = Buffer::new(answers, capacity, null_mut(), "answers")?;
        answer_batch(state, array(requests, request_count, "requests")?, None, answers)
    })
}

/// Serves the requests in order. Each draws among its near ties, and its cast is busy for all later ones.
///
/// An equal `seed` and `tick` draw alike on every machine. Claims end with the call: mark each cast busy for as long as
/// its action lasts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_pair(
    kernel: *mut FracasKernel,
    requests: *const FracasRequest,
    request_count: usize,
    seed: u64,
    tick: u64,
    answers: *mut FracasAnswer,
    capacity: usize,
) -> FracasStatus {
    changing(kernel, |state| {
        let answers = Buffer::new(answers, capacity, null_mut(), "answers")?;
        answer_batch(state, array(requests, request_count, "requests")?, Some(Draw { seed, tick }), answers)
    })
}

unsafe fn answer_batch(
    state: &mut State,
    requests: &[FracasRequest],
    draw: Option<Draw>,
    out: Buffer<FracasAnswer>,
) -> Outcome {
    let State { kernel, hooks, row_actions, scratch } = state;
    out.check_room(requests.len())?;
    let frame = &kernel.frame();
    let unchecked = requests.iter().map(|request| Unchecked::new(request, frame));
    let answered = hooks.lend(|hooks| match draw {
        None => kernel.find(unchecked, hooks, &mut scratch.answers),
        Some(draw) => kernel.pair(unchecked, draw, hooks, &mut scratch.answers),
    });
    answered.map_err(|error| checked_all(requests, frame).err().unwrap_or_else(|| error.into()))?;
    out.fill(requests.len(), scratch.answers.iter().map(row_actions.translator(kernel)))
}

/// Lists every row that fits one request, by priority, then fit, then order. The first is what `fracas_find` gives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_ranked(
    kernel: *mut FracasKernel,
    request: *const FracasRequest,
    answers: *mut FracasAnswer,
    capacity: usize,
    count: *mut usize,
) -> FracasStatus {
    changing(kernel, |State { kernel, hooks, row_actions, scratch }| {
        let request = value(request, "request")?.checked(&kernel.frame()).within("request")?;
        let out = Buffer::new(answers, capacity, count, "answers")?;
        hooks.lend(|hooks| kernel.ranked(&request, hooks, &mut scratch.picks)).within("request")?;
        let translate = row_actions.translator(kernel);
        out.fill(scratch.picks.len(), scratch.picks.iter().map(|&pick| translate(&Ok(pick))))
    })
}

/// Lists the ids that a picker would choose from, best first, up to its `max_targets`. The list is empty if it finds
/// fewer than its `min_targets`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_targets(
    kernel: *mut FracasKernel,
    asker: u32,
    picker: FracasPicker,
    teams: MaybeUninit<FracasTeams>,
    ids: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> FracasStatus {
    changing(kernel, |State { kernel, hooks, scratch, .. }| {
        let (teams, out) = (checked_teams(teams)?, Buffer::new(ids, capacity, count, "ids")?);
        hooks.lend(|hooks| kernel.targets(asker, picker.into(), teams, hooks, &mut scratch.ids))?;
        out.fill(scratch.ids.len(), scratch.ids.iter().copied())
    })
}

/// Lists every body in each area, whatever its team or marks, in rising order of id.
///
/// The lists follow one another in `ids`. `ends` has room for `area_count` numbers, and gets where each list ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_gather(
    kernel: *mut FracasKernel,
    areas: *const FracasArea,
    area_count: usize,
    ends: *mut u32,
    ids: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> FracasStatus {
    changing(kernel, |State { kernel, scratch, .. }| {
        let ends = Buffer::new(ends, area_count, null_mut(), "ends")?;
        // Ends are 32 bits wide, so no more ids than that can be told apart.
        let ids = Buffer::new(ids, capacity.min(u32::MAX as usize), count, "ids")?;
        scratch.areas.clear();
        for (n, area) in array(areas, area_count, "areas")?.iter().enumerate() {
            let pose = area.pose.checked(&kernel.frame(), "pose").within(format_args!("areas[{n}]"))?;
            scratch.areas.push(Area { pose, radius: area.radius_cm, half_angle: area.half_angle });
        }
        kernel.gather(&scratch.areas, &mut scratch.gathered)?;
        let (all, all_ends) = (scratch.gathered.ids(), scratch.gathered.ends());
        ids.fill(all.len(), all.iter().copied())?;
        ends.fill(area_count, all_ends.iter().map(|&end| end as u32))
    })
}
