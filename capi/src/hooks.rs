//! The host's callbacks as the kernel's hooks.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use arrayvec::ArrayVec;
use fracas_kernel::{BodyRef, CastRef, Hooks, Picker, RowRule, Walls};

use crate::answers::FracasCast;
use crate::arguments::{check_count, flag, optional, string};
use crate::handles::{FracasAction, FracasRow};
use crate::kernel::{FracasKernel, changing};
use crate::space::FracasPoint;
use crate::status::{Failure, FracasStatus, Outcome};

/// Of rules, and of scorers. Each call lists them on its stack.
const MOST: usize = 256;

/// Vetoes candidates or casts for the rows that name it. Line of sight is such a rule. Start from zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FracasRule {
    /// Passed to both functions.
    pub context: *mut c_void,
    /// Whether `asker` may cast `body`, which has passed the tag tests. NULL allows all.
    pub allows_candidate:
        Option<unsafe extern "C" fn(context: *mut c_void, asker: u32, body: u32) -> MaybeUninit<bool>>,
    /// Whether a cast may go on to placement. It is asked again for each optional role that is tried. NULL allows all.
    pub allows_cast: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            asker: u32,
            row: FracasRow,
            action: FracasAction,
            cast: *const FracasCast,
        ) -> MaybeUninit<bool>,
    >,
    /// Whether the job system's threads may call it. `fracas_find` uses them only if all of a kernel's callbacks agree.
    pub thread_safe: MaybeUninit<bool>,
}

/// Scores the bodies that a custom picker finds. Start from zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FracasScorer {
    /// Passed to the function.
    pub context: *mut c_void,
    /// Higher is better. NaN or an infinity passes over the body.
    pub score: Option<unsafe extern "C" fn(context: *mut c_void, asker: u32, body: u32) -> f32>,
    /// As in `FracasRule`.
    pub thread_safe: MaybeUninit<bool>,
}

/// The level's solid things, for actions that require clear slots. Start from zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FracasWalls {
    /// Passed to the function.
    pub context: *mut c_void,
    /// Whether a body with its feet at `slot`, in the host's frame, would overlap a wall.
    pub blocks: Option<
        unsafe extern "C" fn(context: *mut c_void, slot: *const FracasPoint, radius_cm: f32) -> MaybeUninit<bool>,
    >,
    /// As in `FracasRule`.
    pub thread_safe: MaybeUninit<bool>,
}

/// Gives the kernel a rule under the name that rows use, in place of any other of that name. NULL removes it.
///
/// A request for a set that names a missing rule or scorer fails. A kernel holds up to 256 of each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_set_rule(
    kernel: *mut FracasKernel,
    name: *const c_char,
    rule: *const FracasRule,
) -> FracasStatus {
    changing(kernel, |state| {
        let rule = optional(rule, "rule")?;
        check_function(rule, "rule", |rule| rule.allows_candidate.is_some() || rule.allows_cast.is_some())?;
        replace(&mut state.hooks.rules, string(name, "name")?, rule, "rules")
    })
}

/// Gives the kernel a scorer under the name that custom pickers use. NULL removes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_set_scorer(
    kernel: *mut FracasKernel,
    name: *const c_char,
    scorer: *const FracasScorer,
) -> FracasStatus {
    changing(kernel, |state| {
        let scorer = optional(scorer, "scorer")?;
        check_function(scorer, "scorer", |scorer| scorer.score.is_some())?;
        replace(&mut state.hooks.scorers, string(name, "name")?, scorer, "scorers")
    })
}

/// Gives the kernel the level's walls. With NULL, as at first, only bystanders block a slot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_set_walls(kernel: *mut FracasKernel, walls: *const FracasWalls) -> FracasStatus {
    changing(kernel, |state| {
        let walls = optional(walls, "walls")?;
        check_function(walls, "walls", |walls| walls.blocks.is_some())?;
        state.hooks.walls = walls.map(Vouched);
        Ok(())
    })
}

fn check_function<T>(hook: Option<T>, name: &str, has_function: impl FnOnce(T) -> bool) -> Outcome {
    if hook.is_none_or(has_function) { Ok(()) } else { Err(Failure::bad(name, "it has no function to call")) }
}

fn replace<T>(list: &mut Vec<(String, Vouched<T>)>, name: &str, hook: Option<T>, what: &str) -> Outcome {
    match (list.iter().position(|(known, _)| known == name), hook.map(Vouched)) {
        (Some(place), Some(hook)) => list[place].1 = hook,
        (Some(place), None) => drop(list.remove(place)),
        (None, Some(hook)) => {
            check_count(list.len() + 1, MOST, what)?;
            list.push((name.to_owned(), hook));
        }
        (None, None) => {}
    }
    Ok(())
}

#[derive(Default)]
pub(crate) struct HostHooks {
    rules: Vec<(String, Vouched<FracasRule>)>,
    scorers: Vec<(String, Vouched<FracasScorer>)>,
    walls: Option<Vouched<FracasWalls>>,
}

impl HostHooks {
    pub fn lend<R>(&self, call: impl FnOnce(Hooks) -> R) -> R {
        let (mut rules, mut pickers) = (ArrayVec::<_, MOST>::new(), ArrayVec::<_, MOST>::new());
        rules.extend(self.rules.iter().map(|(name, rule)| (&**name, rule as &dyn RowRule)));
        pickers.extend(self.scorers.iter().map(|(name, scorer)| (&**name, scorer as &dyn Picker)));
        call(Hooks { rules: &rules, pickers: &pickers, walls: self.walls.as_ref().map(|walls| walls as &dyn Walls) })
    }
}

/// Callbacks that the host has promised can be called with their context, which is why each call below is sound.
struct Vouched<T>(T);

// SAFETY: the kernel calls one from another thread only if it says that it is thread safe.
unsafe impl<T> Sync for Vouched<T> {}

impl RowRule for Vouched<FracasRule> {
    fn allows_candidate(&self, asker: BodyRef, body: BodyRef) -> bool {
        self.0.allows_candidate.is_none_or(|allows| unsafe { flag(allows(self.0.context, asker.id(), body.id())) })
    }

    fn allows_cast(&self, cast: CastRef) -> bool {
        let (asker, row, ids) = (cast.asker().id(), cast.row(), cast.ids().into());
        let (row, action) = (row.id().into(), row.action_id().into());
        self.0.allows_cast.is_none_or(|allows| unsafe { flag(allows(self.0.context, asker, row, action, &ids)) })
    }

    fn is_thread_safe(&self) -> bool {
        unsafe { flag(self.0.thread_safe) }
    }
}

impl Picker for Vouched<FracasScorer> {
    fn score(&self, asker: BodyRef, body: BodyRef) -> Option<f32> {
        self.0.score.map(|score| unsafe { score(self.0.context, asker.id(), body.id()) })
    }

    fn is_thread_safe(&self) -> bool {
        unsafe { flag(self.0.thread_safe) }
    }
}

impl Walls for Vouched<FracasWalls> {
    fn blocks(&self, slot: [f64; 3], radius: f32) -> bool {
        self.0.blocks.is_some_and(|blocks| unsafe { flag(blocks(self.0.context, &slot.into(), radius)) })
    }

    fn is_thread_safe(&self) -> bool {
        unsafe { flag(self.0.thread_safe) }
    }
}
