//! Runs whole batches: checks them, puts them in a good order, and shares them between threads.

mod claims;
mod find;
mod gather;
mod intake;
mod neighbours;
mod pair;
mod targets;

use std::ops::Range;

pub(crate) use claims::{Claim, Claims};
pub use gather::{Area, Gathered};
pub(crate) use gather::{AreaSearch, Flawed, check_areas};
pub use intake::MAX_REQUESTS;
pub(crate) use intake::{Intake, check_terms};
pub use neighbours::{Neighbourhood, Probe, ProbeBuffers};
pub use targets::Aim;
pub(crate) use targets::Aimed;

use crate::buffer::room;
use crate::index::counting_sort;
use crate::simd::{Lanes, PerBackend};
use crate::solve::Job;

/// The buffers of every kind of batch, kept from call to call.
pub(crate) struct Batches<S: Lanes> {
    pub finder: find::Finder<S>,
    pub pairer: pair::Pairer,
    pub gatherer: gather::Gatherer,
    pub targeter: targets::Targeter<S>,
}

impl<S: Lanes> Default for Batches<S> {
    fn default() -> Self {
        Self {
            finder: Default::default(),
            pairer: Default::default(),
            gatherer: Default::default(),
            targeter: Default::default(),
        }
    }
}

/// Names [`Batches`] without a back end.
pub(crate) struct AnyBatches;

impl PerBackend for AnyBatches {
    type On<S: Lanes> = Batches<S>;
}

/// Brings jobs of one kind together.
#[derive(Default)]
struct KindSorter {
    starts: Vec<u32>,
}

impl KindSorter {
    /// Fills `sorted` with the jobs numbered from 0. They keep their order within each kind, unless there are so many
    /// kinds that it no longer matters.
    #[inline(always)]
    fn sort(&mut self, kinds: &Range<u32>, job: impl Fn(usize) -> Job + Copy, sorted: &mut [Job]) {
        if kinds.len() <= 8 * sorted.len() {
            let keys = (0..sorted.len()).map(|n| (job(n).kind - kinds.start) as usize);
            let starts = &mut room(&mut self.starts, kinds.len())[..kinds.len()];
            counting_sort(keys, starts, 0, |n, at| sorted[at as usize] = job(n));
        } else {
            sorted.iter_mut().enumerate().for_each(|(n, place)| *place = job(n));
            sorted.sort_unstable_by_key(|job| job.kind);
        }
    }
}

/// The first of some sorted jobs, and those after it that can share its vector.
#[inline(always)]
fn first_group<S: Lanes>(jobs: &[Job]) -> &[Job] {
    let (kind, most) = (jobs[0].kind, &jobs[..jobs.len().min(S::COUNT)]);
    if most[most.len() - 1].kind == kind { most } else { &most[..most.partition_point(|job| job.kind == kind)] }
}
