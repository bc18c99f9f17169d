//! `find`: every request alone, so in whatever order is fastest.
//!
//! Requests are sorted by kind and then by [tile](Tiles), so the askers of a group are neighbours on one team. Each
//! thread takes a band of tiles.

use std::ops::Range;

use super::{Intake, KindSorter, first_group};
use crate::answer::{Answer, Refusal};
use crate::buffer::room;
use crate::executor::Crew;
use crate::index::{BAND_SAMPLES, Share, Tiles, band_ranges, counting_sort, cut_bands};
use crate::simd::{Ints, Lanes, MAX_LANES, SetBits, vectorized};
use crate::solve::{Context, Dueller, Job, Solver};

const REQUESTS_PER_TASK: usize = 8192;
/// Overwritten before anyone sees it.
const UNANSWERED: Answer = Err(Refusal::NoOptions);

pub(crate) struct Finder<S: Lanes> {
    /// Each request's tile, and then padding.
    tiles: Vec<i32>,
    band_ends: Vec<i32>,
    bands: Vec<Band<S>>,
}

struct Band<S: Lanes> {
    share: Share,
    starts: Vec<u32>,
    /// By tile, on the way to being sorted by kind.
    order: Vec<u32>,
    jobs: Vec<Job>,
    by_kind: KindSorter,
    solver: Solver<S>,
    /// In request order. Unused when one band has every request.
    answers: Vec<Answer>,
}

impl<S: Lanes> Default for Finder<S> {
    fn default() -> Self {
        Self { tiles: Vec::new(), band_ends: Vec::new(), bands: Vec::new() }
    }
}

impl<S: Lanes> Default for Band<S> {
    fn default() -> Self {
        let (share, starts, order, jobs, by_kind, solver, answers) = Default::default();
        Self { share, starts, order, jobs, by_kind, solver, answers }
    }
}

impl<S: Lanes> Finder<S> {
    pub fn run(&mut self, s: S, crew: Crew, cx: &Context, intake: &Intake, answers: &mut Vec<Answer>) {
        answers.resize(intake.len, UNANSWERED);
        if intake.len == 0 {
            return;
        }
        let tiling = cx.index.grid.tiles(intake.len, S::COUNT);
        self.find_tiles(s, crew, cx, intake, &tiling);

        let mut sample = [0; BAND_SAMPLES];
        let sample = &mut sample[..if crew.threads() > 1 { BAND_SAMPLES } else { 0 }];
        for (n, tile) in sample.iter_mut().enumerate() {
            *tile = self.tiles[intake.len / BAND_SAMPLES * n];
        }
        cut_bands(sample, tiling.count(), crew.threads(), &mut self.band_ends);
        self.bands.resize_with(self.band_ends.len().max(self.bands.len()), Band::default);

        let tiles = &self.tiles;
        if let ([end], [band, ..]) = (&self.band_ends[..], &mut self.bands[..]) {
            band.select(s, tiles, intake, 0..*end);
            return band.solve(s, cx, intake, Some(answers));
        }
        crew.for_each(self.bands.iter_mut().zip(band_ranges(&self.band_ends)), |(band, own_tiles)| {
            band.select(s, tiles, intake, own_tiles);
            band.solve(s, cx, intake, None);
        });
        self.merge(crew, answers);
    }

    /// The calling thread's, for other batches to use too.
    pub fn solver(&mut self) -> &mut Solver<S> {
        self.bands.resize_with(self.bands.len().max(1), Band::default);
        &mut self.bands[0].solver
    }

    fn find_tiles(&mut self, s: S, crew: Crew, cx: &Context, intake: &Intake, tiling: &Tiles) {
        let padded = intake.len.next_multiple_of(MAX_LANES);
        let tiles = room(&mut self.tiles, padded)[..padded].chunks_mut(REQUESTS_PER_TASK);
        let (places, traits) = (&cx.bodies.places[..], &cx.bodies.traits[..]);
        let [_, _, first_team, _] = traits[intake.slots[0] as usize];
        crew.for_each(intake.slots.chunks(REQUESTS_PER_TASK).zip(tiles), |(slots, tiles)| {
            vectorized!(s, {
                for (slots, tiles) in slots.chunks_exact(S::COUNT).zip(tiles.chunks_exact_mut(S::COUNT)) {
                    let ([x, y, ..], [_, _, team, _]) =
                        (s.gather(places, s.load(slots)), s.gather(traits, s.load(slots)));
                    tiling.of(s, x, y, team.eq(s.int(first_team))).store(tiles);
                }
            });
        });
    }

    /// Copies the bands' answers into request order.
    fn merge(&self, crew: Crew, answers: &mut [Answer]) {
        crew.for_each(answers.chunks_mut(REQUESTS_PER_TASK).enumerate(), |(task, answers)| {
            let first = task * REQUESTS_PER_TASK;
            for band in &self.bands[..self.band_ends.len()] {
                let requests = band.share.items();
                let [from, to] =
                    [first, first + answers.len()].map(|n| requests.partition_point(|&r| (r as usize) < n));
                for (&request, answer) in requests[from..to].iter().zip(&band.answers[from..]) {
                    answers[request as usize - first] = *answer;
                }
            }
        });
    }
}

impl<S: Lanes> Band<S> {
    /// Makes jobs of the requests in these tiles, by kind and then by tile. Their answers are numbered in request
    /// order.
    fn select(&mut self, s: S, tiles: &[i32], intake: &Intake, own: Range<i32>) {
        vectorized!(s, {
            self.share.select(s, tiles, intake.len, own.clone());
            let requests = self.share.items();
            let starts = &mut room(&mut self.starts, own.len())[..own.len()];
            let jobs = &mut room(&mut self.jobs, requests.len())[..requests.len()];
            let (keys, job) =
                (self.share.keys().iter().map(|&tile| tile as usize), |n: usize| intake.job(requests[n] as usize, n));
            if intake.kinds.len() == 1 {
                counting_sort(keys, starts, 0, |n, at| jobs[at as usize] = job(n));
            } else {
                let order = room(&mut self.order, requests.len());
                counting_sort(keys, starts, 0, |n, at| order[at as usize] = n as u32);
                self.by_kind.sort(&intake.kinds, |at| job(order[at] as usize), jobs);
            }
        });
    }

    /// With no `answers`, it keeps them.
    fn solve(&mut self, s: S, cx: &Context, intake: &Intake, answers: Option<&mut Vec<Answer>>) {
        let len = self.share.items().len();
        let answers = answers.unwrap_or(&mut self.answers);
        if answers.len() < len {
            answers.resize(len + len / 8, UNANSWERED);
        }
        let (jobs, terms) = (&mut self.jobs[..len], &intake.terms[..]);
        let Solver { dueller, solo } = &mut self.solver;
        vectorized!(s, {
            // Those that the dueller leaves move to the front.
            let (mut next, mut left) = (0, 0);
            while next < len {
                let group = first_group::<S>(&jobs[next..]);
                let end = next + group.len();
                prefetch(s, cx, jobs.get(next + S::COUNT..end + S::COUNT).unwrap_or_default(), answers);
                let unanswered = match Dueller::<S>::suits(cx, terms, group) {
                    true => dueller.solve(s, cx, terms, group, None, answers).watch.stale,
                    false => (1 << group.len()) - 1,
                };
                for lane in SetBits(unanswered) {
                    jobs[left] = jobs[next + lane];
                    left += 1;
                }
                next = end;
            }
            for (n, window) in jobs[..left].chunks(S::COUNT).enumerate() {
                prefetch(s, cx, jobs.get((n + 1) * S::COUNT..(n + 2) * S::COUNT).unwrap_or_default(), answers);
                solo.open(s, cx, terms, window);
                for job in window.iter().enumerate() {
                    solo.solve(s, (cx, terms), job, None, answers);
                }
            }
        });
    }
}

/// Neighbours on the ground are far apart in memory, so theirs is fetched ahead.
#[inline(always)]
fn prefetch<S: Lanes>(s: S, cx: &Context, jobs: &[Job], answers: &[Answer]) {
    for job in jobs {
        s.prefetch(&cx.bodies.places[job.slot as usize]);
        s.prefetch(&cx.bodies.traits[job.slot as usize]);
        s.prefetch(&cx.bodies.ids[job.slot as usize]);
        s.prefetch(&answers[job.answer as usize]);
    }
}
