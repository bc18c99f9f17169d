//! Runs whole batches: checks them, puts them in a good order, and shares them between threads.

mod claims;
mod find;
mod gather;
mod intake;
mod pair;

pub(crate) use claims::{Claim, Claims};
pub use gather::{Area, Gathered};
pub(crate) use gather::{AreaSearch, check_areas};
pub use intake::MAX_REQUESTS;
pub(crate) use intake::{Intake, check_terms};

use crate::buffer::room;
use crate::index::counting_sort;
use crate::simd::{Lanes, PerBackend};
use crate::solve::Job;

/// The buffers of every kind of batch, kept from call to call.
pub(crate) struct Batches<S: Lanes> {
    pub finder: find::Finder<S>,
    pub pairer: pair::Pairer<S>,
    pub gatherer: gather::Gatherer,
}

impl<S: Lanes> Default for Batches<S> {
    fn default() -> Self {
        Self { finder: Default::default(), pairer: Default::default(), gatherer: Default::default() }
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
    sorted: Vec<Job>,
}

impl KindSorter {
    /// Keeps the order within each kind, unless there are so many kinds that it no longer matters.
    #[inline(always)]
    fn sort<'a>(&'a mut self, intake: &Intake, jobs: &'a mut [Job]) -> &'a [Job] {
        if !intake.has_several_kinds || jobs.is_empty() {
            return jobs;
        }
        let (mut least, mut most) = (u32::MAX, 0);
        for job in jobs.iter_mut() {
            job.kind = intake.terms[job.terms as usize].kind();
            (least, most) = (job.kind.min(least), job.kind.max(most));
        }
        let kinds = (most - least) as usize + 1;
        let sorted = &mut room(&mut self.sorted, jobs.len())[..jobs.len()];
        if kinds <= 8 * jobs.len() {
            let keys = jobs.iter().map(|job| (job.kind - least) as usize);
            counting_sort(keys, &mut room(&mut self.starts, kinds)[..kinds], 0, |n, at| sorted[at as usize] = jobs[n]);
        } else {
            sorted.copy_from_slice(jobs);
            sorted.sort_unstable_by_key(|job| job.kind);
        }
        sorted
    }
}

/// Cuts sorted jobs into groups that share a vector.
#[inline(always)]
fn groups<S: Lanes>(mut jobs: &[Job]) -> impl Iterator<Item = &[Job]> {
    std::iter::from_fn(move || {
        let (kind, most) = (jobs.first()?.kind, &jobs[..jobs.len().min(S::COUNT)]);
        let len = if most.last()?.kind == kind { most.len() } else { most.partition_point(|job| job.kind == kind) };
        jobs.split_off(..len)
    })
}
