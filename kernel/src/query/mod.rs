//! Questions about one request or one cast. They run the batch's own rules, on the portable back end.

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
use crate::geometry::Vec2;
use crate::library::Row;
use crate::request::Request;
use crate::simd::{Portable, Scalar};
use crate::solve::casting::Caster;
use crate::solve::formation::{Formation, Seating};
use crate::solve::{Asker, Context, Seeker, Terms};

#[derive(Default)]
pub(crate) struct Scratch {
    caster: Caster<Portable>,
    /// A tier's picks, each with its place.
    picks: Vec<(Pick, usize)>,
    /// Score, squared distance and id.
    targets: Vec<(f32, f32, u32)>,
}

/// One checked request.
pub(crate) struct Inquiry<'a> {
    cx: Context<'a>,
    asker: &'a Asker<'a>,
    request: &'a Request,
    scratch: &'a mut Scratch,
    /// For an explanation, the request that claimed each id.
    claimed_by: foldhash::HashMap<u32, usize>,
}

impl<'a> Inquiry<'a> {
    /// `facing` stands in for the asker's own.
    pub fn run<R>(
        cx: Context,
        (request, slot, facing): (&Request, usize, Option<[f32; 2]>),
        scratch: &mut Scratch,
        ask: impl FnOnce(Inquiry) -> R,
    ) -> R {
        let terms = &Terms::new(*request, None, None);
        let mut asker = Asker::new(cx.bodies, terms, slot);
        asker.facing = facing.map_or(asker.facing, |facing| Vec2::splat(Scalar, facing).unit());
        scratch.caster.reset();
        ask(Inquiry { cx, asker: &asker, request, scratch, claimed_by: Default::default() })
    }

    fn seeker(&self) -> Seeker<'a> {
        Seeker { asker: *self.asker, pool: None }
    }

    fn obstacle(&self) -> Option<Refusal> {
        self.asker.obstacle(self.cx.library.plan(self.request.set))
    }

    /// A row's fit or refusal, and its cast as far as that got.
    fn try_row<'f>(&mut self, row: &'f Row, seating: &'f mut Seating) -> (Result<f32, Refusal>, Formation<'f>)
    where
        'a: 'f,
    {
        let (seeker, mut cast) = (self.seeker(), Formation::new(row, self.asker, seating));
        self.scratch.caster.setbacks = Default::default();
        if !row.owner_filter.passes_body(self.cx.bodies, self.asker.slot) {
            return (Err(Refusal::OwnerTags), cast);
        }
        (self.scratch.caster.cast(Portable, &self.cx, &seeker, &mut cast, f32::MAX), cast)
    }
}
