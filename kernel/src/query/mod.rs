//! Questions about one request or one cast. They run the batch's own rules, in one lane of the portable back end.

mod explain;
mod explanation;
mod findings;
mod given;
mod lists;

pub(crate) use explain::NEARBY;
pub use explanation::{BodyReport, Explanation, Finding, Reason, RowOutcome, RowReport, Stage, Standing};
pub use given::{Slot, Slots};
pub(crate) use given::{check_cast, slots_at, slots_of_cast};

use crate::answer::{Pick, Refusal};
use crate::library::Row;
use crate::request::Request;
use crate::simd::{Floats, Mask, Portable};
use crate::solve::casting::{self, Casting};
use crate::solve::formation::{self, Formation};
use crate::solve::verdict::Refusals;
use crate::solve::{Askers, Context, Job};

type S = Portable;

#[derive(Default)]
pub(crate) struct Scratch {
    casting: casting::Scratch<S>,
    /// A tier's picks, each with its place.
    picks: Vec<(Pick, usize)>,
    /// Score, squared distance and id.
    targets: Vec<(f32, f32, u32)>,
}

/// One checked request.
pub(crate) struct Inquiry<'a> {
    cx: Context<'a>,
    request: Request,
    askers: Askers<S>,
    scratch: &'a mut Scratch,
    /// For an explanation, the request that claimed each id.
    claimed_by: foldhash::HashMap<u32, usize>,
}

impl<'a> Inquiry<'a> {
    pub fn new(cx: Context<'a>, request: &Request, slot: usize, scratch: &'a mut Scratch) -> Self {
        scratch.casting.reset();
        Self {
            cx,
            request: *request,
            askers: lone_asker(cx.bodies, request, slot),
            scratch,
            claimed_by: Default::default(),
        }
    }

    fn screen(&self) -> Option<Refusal> {
        let (live, refusals) = self.askers.screen(Portable, self.cx.library.plan(self.request.set));
        (!live.has(0)).then(|| refusals.lane(0))
    }

    /// Tries a row, and shows `look` its fit or refusal and its cast, as far as that got.
    fn try_row<R>(
        &mut self,
        row: &Row,
        look: impl FnOnce(&mut Self, Result<f32, Refusal>, &mut Formation<S>) -> R,
    ) -> R {
        let (s, cx, askers) = (Portable, &self.cx, &self.askers);
        self.scratch.casting.setbacks = Default::default();
        let (seats, refusals) = (&mut formation::seats(s), &mut Refusals::new(s));
        let cast = &mut Formation::new(s, (&row.action, row.owner), askers, seats);
        let fit = Casting { s, cx, askers, row, cast, scratch: &mut self.scratch.casting, refusals }.run(askers.active);
        let casting::Scratch { pool, starvation, .. } = &mut self.scratch.casting;
        starvation.blame(s, cx, askers, pool, askers.active, refusals);
        starvation.clear();
        let outcome = Some(fit.lanes()[0]).filter(|fit| fit.is_finite()).ok_or(refusals.lane(0));
        look(self, outcome, cast)
    }
}

fn lone_asker(bodies: &crate::bodies::Bodies, request: &Request, slot: usize) -> Askers<S> {
    Askers::new(Portable, bodies, std::slice::from_ref(request), &[Job { slot: slot as i32, ..Job::default() }])
}
