//! `pair`: exactly what serving the requests one at a time would give, a vector at a time.
//!
//! A *window* of the next requests is answered together, as if none of them claimed anyone. Their answers are then
//! committed in order. An answer can change only if a body within its asker's reach, or its current target, has been
//! claimed since, and just those requests are answered again.

use super::{Claims, Intake, KindSorter, groups};
use crate::answer::{Answer, Refusal};
use crate::buffer::room;
use crate::frame::STEPS_PER_CM;
use crate::geometry::Point;
use crate::request::Draw;
use crate::simd::{Floats, Ints, Lanes, MAX_LANES, Mask, vectorized};
use crate::solve::{Context, Job, Solver};

/// A wider window fills vectors better when kinds are mixed, but more of its answers go stale.
const WIDEST_WINDOW: usize = 256;

pub(crate) struct Pairer<S: Lanes> {
    window: Vec<Job>,
    by_kind: KindSorter,
    sorted: Vec<Job>,
    watches: Vec<Watch<S>>,
    /// For each job of the window, the slot of a current target that it found unclaimed.
    targets: Vec<Option<u32>>,
    solver: Solver<S>,
}

/// The ground that the answers of a vector of the window's askers depend on.
struct Watch<S: Lanes> {
    origin: Point<S>,
    reach_squared: S::F,
    /// The lanes in whose ground somebody has been claimed.
    stale: S::M,
}

impl<S: Lanes> Watch<S> {
    /// Starts a lane again, on all of its ground, as its answer is about to change.
    #[inline(always)]
    fn renew(&mut self, s: S, lane: usize, reach: f32) {
        self.stale = self.stale & !s.mask(1 << lane);
        self.reach_squared = s.mask(1 << lane).select(s.float(reach * reach), self.reach_squared);
    }
}

impl<S: Lanes> Default for Pairer<S> {
    fn default() -> Self {
        let (window, by_kind, sorted, watches, targets, solver) = Default::default();
        Self { window, by_kind, sorted, watches, targets, solver }
    }
}

impl<S: Lanes> Pairer<S> {
    pub fn run(&mut self, s: S, claims: &mut Claims, intake: &Intake, draw: Draw, answers: &mut Vec<Answer>) {
        answers.resize(intake.len, Err(Refusal::NoOptions));
        room(&mut self.window, WIDEST_WINDOW);
        room(&mut self.sorted, WIDEST_WINDOW);
        room(&mut self.targets, WIDEST_WINDOW);
        vectorized!(s, {
            let (mut next, mut width) = (0, S::COUNT);
            while next < intake.len {
                let cx = claims.context(s);
                let len = self.open_window(&cx, intake, &mut next, width, answers);
                // Requests come in any order, so the next askers are far apart in memory.
                for &slot in intake.slots[next..intake.len].iter().take(2 * width) {
                    s.prefetch(&cx.bodies.places[slot as usize]);
                    s.prefetch(&cx.bodies.traits[slot as usize]);
                }
                let mut group_count = 0;
                let mut jobs = &self.window[..len];
                if intake.kinds.len() > 1 {
                    self.by_kind.sort(&intake.kinds, |n| jobs[n], &mut self.sorted[..len]);
                    jobs = &self.sorted[..len];
                }
                for group in groups::<S>(jobs) {
                    self.solver.solve(s, &cx, &intake.terms, group, Some(draw), answers);
                    group_count += 1;
                }
                self.watch(s, &cx, intake, len, answers);
                let redone = self.commit(s, claims, intake, len, draw, answers);

                // A group that is redone and one that is part filled are about equally wasteful.
                let part_filled = group_count - len / S::COUNT;
                if redone > part_filled {
                    width = (width - S::COUNT).max(S::COUNT);
                } else if redone < part_filled {
                    width = (width + S::COUNT).min(WIDEST_WINDOW);
                }
            }
        });
    }

    /// Takes up to `width` requests, and answers those between them whose asker is claimed already.
    #[inline(always)]
    fn open_window(
        &mut self,
        cx: &Context,
        intake: &Intake,
        next: &mut usize,
        width: usize,
        answers: &mut [Answer],
    ) -> usize {
        let (window, mut len, mut request) = (&mut self.window[..], 0, *next);
        while len < width && request < intake.len {
            let job = intake.job(request, request);
            // Whether an asker is claimed is a coin toss, so both outcomes are written and one is kept.
            answers[request] = Err(refusal_when_claimed(cx, intake, &job));
            window[len] = job;
            len += usize::from(!cx.bodies.is_claimed(job.slot as usize));
            request += 1;
        }
        *next = request;
        len
    }

    #[inline(always)]
    fn watch(&mut self, s: S, cx: &Context, intake: &Intake, len: usize, answers: &[Answer]) {
        self.watches.clear();
        for (jobs, targets) in self.window[..len].chunks(S::COUNT).zip(self.targets.chunks_mut(S::COUNT)) {
            let [slots, terms_of, ..] = s.gather_first(bytemuck::cast_slice(jobs));
            let (mut reach, mut left) = (s.float(0.0), s.first(jobs.len()));
            let mut fits = s.float(0.0);
            for (fit, job) in fits.lanes_mut().iter_mut().zip(jobs) {
                *fit = answers[job.answer as usize].as_ref().map_or(f32::INFINITY, |pick| pick.fit);
            }
            targets.fill(None);
            while let Some(lane) = left.each().next() {
                let (terms, alike) =
                    (&intake.terms[jobs[lane].terms as usize], left & terms_of.eq(s.int(jobs[lane].terms)));
                let (plan, mut own) = (cx.library.plan(terms.set), s.float(cx.library.reach(terms)));
                if plan.only_duels && terms.anchor.is_none() {
                    // Anyone farther off than this is no near tie for any slot, so losing them changes no pick.
                    let tied =
                        (fits + s.float(terms.fit_epsilon)) * s.float(STEPS_PER_CM) + s.float(plan.longest_offset);
                    own = own.min(tied * s.float(1.001) + s.float(1.0));
                }
                (reach, left) = (alike.select(own, reach), left & !alike);
                if plan.uses_current_target {
                    for lane in alike.each() {
                        let is_unclaimed = |&slot: &usize| !cx.bodies.is_claimed(slot);
                        let target = cx.bodies.target_slot(jobs[lane].slot as usize).filter(is_unclaimed);
                        targets[lane] = target.map(|slot| slot as u32);
                    }
                }
            }
            let [x, y, z, _] = s.gather(&cx.bodies.places, slots);
            self.watches.push(Watch { origin: Point([x, y, z]), reach_squared: reach * reach, stale: s.none() });
        }
    }

    /// Returns how many groups had to be answered again.
    #[inline(always)]
    fn commit(
        &mut self,
        s: S,
        claims: &mut Claims,
        intake: &Intake,
        len: usize,
        draw: Draw,
        answers: &mut [Answer],
    ) -> usize {
        let mut redone = 0;
        for n in 0..len {
            let job = self.window[n];
            // An asker stands within its own reach, so this also catches one that has been cast.
            if self.watches[n / S::COUNT].stale.has(n % S::COUNT)
                || self.targets[n].is_some_and(|slot| claims.holds(slot as usize))
            {
                let cx = claims.context(s);
                if cx.bodies.is_claimed(job.slot as usize) {
                    answers[job.answer as usize] = Err(refusal_when_claimed(&cx, intake, &job));
                    continue;
                }
                let mut group = [job; MAX_LANES];
                let count = self.take_stale(s, &cx, intake, n, len, &mut group[..S::COUNT]);
                self.solver.solve(s, &cx, &intake.terms, &group[..count], Some(draw), answers);
                redone += 1;
            }
            let Ok(pick) = &answers[job.answer as usize] else { continue };
            for (_, id) in pick.cast.members() {
                let [x, y, z, _] = claims.claim(id);
                for watch in &mut self.watches[n / S::COUNT..] {
                    // Leaving out the height, or wrapping, only ever makes a body seem nearer.
                    let way = watch.origin.to_near(Point::splat(s, [x, y, z])).ground;
                    watch.stale = watch.stale | way.length_squared().le(watch.reach_squared);
                }
            }
        }
        redone
    }

    /// Fills up a group that starts with job `first` from the later stale jobs of its kind, and returns its size.
    /// They count as fresh again. A lane costs far less than a group, and most will not go stale twice.
    #[inline(always)]
    fn take_stale(
        &mut self,
        s: S,
        cx: &Context,
        intake: &Intake,
        first: usize,
        len: usize,
        group: &mut [Job],
    ) -> usize {
        let mut count = 1;
        for (vector, watch) in self.watches.iter_mut().enumerate().skip(first / S::COUNT) {
            let places = s.iota() + s.int((vector * S::COUNT) as i32);
            for lane in (watch.stale & s.int(first as i32).lt(places) & places.lt(s.int(len as i32))).each() {
                let job = self.window[vector * S::COUNT + lane];
                if count < group.len() && job.kind == group[0].kind && !cx.bodies.is_claimed(job.slot as usize) {
                    group[count] = job;
                    count += 1;
                    watch.renew(s, lane, cx.library.reach(&intake.terms[job.terms as usize]));
                }
            }
        }
        count
    }
}

/// What [screening](crate::solve::Askers::screen) would say, without taking up a lane.
#[inline(always)]
fn refusal_when_claimed(cx: &Context, intake: &Intake, job: &Job) -> Refusal {
    let plan = cx.library.plan(intake.terms[job.terms as usize].set);
    if plan.tiers.is_empty() { Refusal::NoOptions } else { Refusal::AlreadyPairing }
}
