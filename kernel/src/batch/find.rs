//! `find`: every request alone, so in whatever order is fastest.
//!
//! Requests are sorted by kind and then by their asker's cell, so the askers of a group are neighbours. Each thread
//! takes a band of cells.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{KindSorter, check_all, groups};
use crate::answer::{Answer, Refusal};
use crate::error::Error;
use crate::executor::Crew;
use crate::index::{Share, band_ranges, counting_sort, cut_bands, room};
use crate::request::Request;
use crate::simd::{Ints, Lanes, MAX_LANES, vectorized};
use crate::solve::{Context, Job, Solver};

const REQUESTS_PER_TASK: usize = 4096;
const BAND_SAMPLES: usize = 512;
/// Overwritten before anyone sees it.
const UNANSWERED: Answer = Err(Refusal::NoOptions);

pub(crate) struct Finder<S: Lanes> {
    keys: Keys,
    band_ends: Vec<i32>,
    bands: Vec<Band<S>>,
}

/// What each request is sorted by.
#[derive(Default)]
struct Keys {
    slots: Vec<i32>,
    cells: Vec<i32>,
    kinds: Vec<u32>,
}

struct Band<S: Lanes> {
    sorter: Sorter,
    solver: Solver<S>,
    /// In request order. Unused when one band has every request.
    answers: Vec<Answer>,
}

#[derive(Default)]
struct Sorter {
    share: Share,
    starts: Vec<u32>,
    jobs: Vec<Job>,
    by_kind: KindSorter,
}

impl<S: Lanes> Default for Finder<S> {
    fn default() -> Self {
        Self { keys: Keys::default(), band_ends: Vec::new(), bands: Vec::new() }
    }
}

impl<S: Lanes> Finder<S> {
    pub fn run(
        &mut self,
        s: S,
        crew: Crew,
        cx: &Context,
        requests: &[Request],
        answers: &mut Vec<Answer>,
    ) -> Result<(), Error> {
        let count = requests.len();
        self.keys.compute(s, crew, cx, requests)?;
        answers.resize(count, UNANSWERED);

        let mut sample = [0; BAND_SAMPLES];
        let sample = &mut sample[..if crew.threads() > 1 { BAND_SAMPLES } else { 0 }];
        for (n, cell) in sample.iter_mut().enumerate() {
            *cell = self.keys.cells[count / BAND_SAMPLES * n];
        }
        cut_bands(sample, cx.index.grid.cells(), crew.threads(), &mut self.band_ends);
        while self.bands.len() < self.band_ends.len() {
            self.bands.push(Band { sorter: Sorter::default(), solver: Solver::default(), answers: Vec::new() });
        }

        let keys = &self.keys;
        if let ([end], [band, ..]) = (&self.band_ends[..], &mut self.bands[..]) {
            let jobs = band.sorter.sort(s, keys, count, 0..*end);
            solve(s, cx, &mut band.solver, requests, jobs, answers);
            return Ok(());
        }
        crew.for_each(self.bands.iter_mut().zip(band_ranges(&self.band_ends)), |(band, cells)| {
            let jobs = band.sorter.sort(s, keys, count, cells);
            if band.answers.len() < jobs.len() {
                band.answers.resize(jobs.len() + jobs.len() / 8, UNANSWERED);
            }
            solve(s, cx, &mut band.solver, requests, jobs, &mut band.answers);
        });
        self.merge(crew, answers);
        Ok(())
    }

    /// Copies the bands' answers into request order.
    fn merge(&self, crew: Crew, answers: &mut [Answer]) {
        crew.for_each(answers.chunks_mut(REQUESTS_PER_TASK).enumerate(), |(task, answers)| {
            let first = task * REQUESTS_PER_TASK;
            for band in &self.bands[..self.band_ends.len()] {
                let requests = band.sorter.share.items();
                let [from, to] =
                    [first, first + answers.len()].map(|n| requests.partition_point(|&r| (r as usize) < n));
                for (&request, answer) in requests[from..to].iter().zip(&band.answers[from..]) {
                    answers[request as usize - first] = *answer;
                }
            }
        });
    }
}

/// The kind of the requests that [`Context::screen`] refuses. Every other is one more than the request's own.
const SCREENED: u32 = 0;

impl Keys {
    fn compute<S: Lanes>(&mut self, s: S, crew: Crew, cx: &Context, requests: &[Request]) -> Result<(), Error> {
        let Context { library, bodies, hooks, index } = *cx;
        let padded = requests.len().next_multiple_of(MAX_LANES);
        let slots = room(&mut self.slots, padded)[..padded].chunks_mut(REQUESTS_PER_TASK);
        let cells = room(&mut self.cells, padded)[..padded].chunks_mut(REQUESTS_PER_TASK);
        let kinds = room(&mut self.kinds, padded).chunks_mut(REQUESTS_PER_TASK);
        let any_bad = AtomicBool::new(false);
        let tasks = requests.chunks(REQUESTS_PER_TASK).zip(slots).zip(cells).zip(kinds);
        crew.for_each(tasks, |(((requests, slots), cells), kinds)| {
            let checked = check_all(library, bodies, hooks, requests, |n, slot| {
                slots[n] = slot as i32;
                kinds[n] = if cx.screen(&requests[n], slot).is_some() { SCREENED } else { requests[n].kind() + 1 };
            });
            if checked.is_err() {
                return any_bad.store(true, Relaxed);
            }
            vectorized!(s, {
                for (slots, cells) in slots.chunks_exact(S::COUNT).zip(cells.chunks_exact_mut(S::COUNT)) {
                    let [x, y, ..] = s.gather(&bodies.places, s.load(slots));
                    index.grid.cell(s, x, y).store(cells);
                }
            });
        });
        // Checking again in order names the same request on any number of threads.
        if any_bad.into_inner() { check_all(library, bodies, hooks, requests, |_, _| {}) } else { Ok(()) }
    }
}

impl Sorter {
    /// The jobs of the requests whose asker is in these cells. Their answers are numbered in request order.
    fn sort<S: Lanes>(&mut self, s: S, keys: &Keys, count: usize, cells: Range<i32>) -> &[Job] {
        vectorized!(s, {
            self.share.select(s, &keys.cells, count, cells.clone());
            let requests = self.share.items();
            // Few requests need only a coarse order, and must not pay for every cell.
            let shift = (cells.len() / (2 * requests.len() + 1)).checked_ilog2().map_or(0, |log| log + 1);
            let buckets = (cells.len() >> shift) + 1;
            let starts = &mut room(&mut self.starts, buckets)[..buckets];
            let jobs = &mut room(&mut self.jobs, requests.len())[..requests.len()];
            counting_sort(self.share.keys().iter().map(|&cell| cell as usize >> shift), starts, 0, |n, at| {
                let request = requests[n] as usize;
                let (slot, kind) = (keys.slots[request] as u32, keys.kinds[request]);
                jobs[at as usize] = Job { request: request as u32, slot, answer: n as u32, kind };
            });
            self.by_kind.sort(jobs)
        })
    }
}

fn solve<S: Lanes>(
    s: S,
    cx: &Context,
    solver: &mut Solver<S>,
    requests: &[Request],
    jobs: &[Job],
    answers: &mut [Answer],
) {
    let (screened, jobs) = jobs.split_at(jobs.partition_point(|job| job.kind == SCREENED));
    for job in screened {
        if let Some(refusal) = cx.screen(&requests[job.request as usize], job.slot as usize) {
            answers[job.answer as usize] = Err(refusal);
        }
    }
    for group in groups::<S>(jobs) {
        solver.solve(s, cx, requests, group, None, answers);
    }
}
