//! `pair`: exactly what serving the requests one at a time would give, a vector at a time.
//!
//! A *window* of the next requests is answered together, as if none of them claimed anyone. Their answers are then
//! committed in order. An answer can change only if a body within its asker's reach, or its current target, has been
//! claimed since, and just those requests are answered again.

use super::{KindSorter, check_all, groups};
use crate::answer::{Answer, Refusal};
use crate::bodies::{Bodies, state};
use crate::error::Error;
use crate::frame::STEPS_PER_CM;
use crate::geometry::{Point, Vec2};
use crate::hooks::Hooks;
use crate::index::{Index, room};
use crate::library::Library;
use crate::request::{Draw, Request};
use crate::simd::{Floats, Ints, Lanes, Mask, vectorized};
use crate::solve::{Context, Job, Solver};

/// A wider window fills vectors better when kinds are mixed, but more of its answers go stale.
const WIDEST_WINDOW: usize = 256;

/// The claims of one `pair`. Dropping it lifts them, even when a hook panics.
pub(crate) struct Claims<'a> {
    pub library: &'a Library,
    pub bodies: &'a mut Bodies,
    pub index: &'a mut Index,
    pub hooks: &'a Hooks<'a>,
    /// The slot and rank of each claimed body.
    pub claimed: &'a mut Vec<[u32; 2]>,
}

impl Claims<'_> {
    #[inline(always)]
    pub fn context(&self) -> Context<'_> {
        Context { library: self.library, bodies: self.bodies, index: self.index, hooks: self.hooks }
    }

    #[inline(always)]
    fn claim<S: Lanes>(&mut self, s: S, slot: usize) {
        let rank = self.index.rank(s, slot);
        self.bodies.mark(slot, state::CLAIMED, true);
        self.index.claim(rank, true);
        self.claimed.push([slot as u32, rank as u32]);
    }

    #[inline(always)]
    fn holds(&self, slot: usize) -> bool {
        self.bodies.state(slot) & state::CLAIMED != 0
    }
}

impl Drop for Claims<'_> {
    fn drop(&mut self) {
        for [slot, rank] in self.claimed.drain(..) {
            self.bodies.mark(slot as usize, state::CLAIMED, false);
            self.index.claim(rank as usize, false);
        }
    }
}

pub(crate) struct Pairer<S: Lanes> {
    /// Each request's asker.
    slots: Vec<u32>,
    window: Vec<Job>,
    by_kind: KindSorter,
    watches: Vec<Watch<S>>,
    /// For each job of the window, the slot of a current target that it found unclaimed.
    targets: Vec<Option<u32>>,
    solver: Solver<S>,
}

/// The ground that a vector of the window's askers searched.
struct Watch<S: Lanes> {
    origin: Point<S>,
    reach_squared: S::F,
    /// The lanes in whose ground somebody has been claimed.
    stale: S::M,
}

impl<S: Lanes> Default for Pairer<S> {
    fn default() -> Self {
        let (slots, window, by_kind, watches, targets, solver) = Default::default();
        Self { slots, window, by_kind, watches, targets, solver }
    }
}

impl<S: Lanes> Pairer<S> {
    pub fn run(
        &mut self,
        s: S,
        claims: &mut Claims,
        requests: &[Request],
        draw: Draw,
        answers: &mut Vec<Answer>,
    ) -> Result<(), Error> {
        let slots = room(&mut self.slots, requests.len());
        check_all(claims.library, claims.bodies, claims.hooks, requests, |n, slot| slots[n] = slot as u32)?;
        answers.resize(requests.len(), Err(Refusal::NoOptions));
        room(&mut self.window, WIDEST_WINDOW);
        room(&mut self.targets, WIDEST_WINDOW);

        vectorized!(s, {
            let (mut next, mut width) = (0, S::COUNT);
            while next < requests.len() {
                let cx = claims.context();
                let len = self.open_window(&cx, requests, &mut next, width, answers);
                let mut group_count = 0;
                for group in groups::<S>(self.by_kind.sort(&self.window[..len])) {
                    self.solver.solve(s, &cx, requests, group, Some(draw), answers);
                    group_count += 1;
                }
                self.watch(s, &cx, requests, len);
                let redone = self.commit(s, claims, requests, len, draw, answers);

                // A redone request and a part-filled vector each cost about one extra group.
                let part_filled = group_count - len / S::COUNT;
                if redone > part_filled {
                    width = (width - S::COUNT).max(S::COUNT);
                } else if redone < part_filled {
                    width = (width + S::COUNT).min(WIDEST_WINDOW);
                }
            }
        });
        Ok(())
    }

    /// Takes up to `width` requests that have to search, and answers those between them that do not.
    #[inline(always)]
    fn open_window(
        &mut self,
        cx: &Context,
        requests: &[Request],
        next: &mut usize,
        width: usize,
        answers: &mut [Answer],
    ) -> usize {
        let mut len = 0;
        while len < width && *next < requests.len() {
            let (request, slot) = (&requests[*next], self.slots[*next]);
            let refusal = cx.screen(request, slot as usize);
            // Whether an asker is taken already is a coin toss, so both outcomes are written and one is kept.
            answers[*next] = Err(refusal.unwrap_or(Refusal::NoOptions));
            self.window[len] = Job { request: *next as u32, slot, answer: *next as u32, kind: request.kind() };
            len += usize::from(refusal.is_none());
            *next += 1;
        }
        len
    }

    #[inline(always)]
    fn watch(&mut self, s: S, cx: &Context, requests: &[Request], len: usize) {
        self.watches.clear();
        for (jobs, targets) in self.window[..len].chunks(S::COUNT).zip(self.targets.chunks_mut(S::COUNT)) {
            let (mut slots, mut reach) = (s.int(0), s.float(0.0));
            for (lane, (job, target)) in jobs.iter().zip(targets).enumerate() {
                let request = &requests[job.request as usize];
                let plan = cx.library.plan(request.set);
                slots.lanes_mut()[lane] = job.slot as i32;
                reach.lanes_mut()[lane] = (request.gather_radius * STEPS_PER_CM).max(plan.picker_radius);
                *target = None;
                if plan.uses_current_target {
                    let is_unclaimed = |&slot: &usize| cx.bodies.state(slot) & state::CLAIMED == 0;
                    *target = cx.bodies.target_slot(job.slot as usize).filter(is_unclaimed).map(|slot| slot as u32);
                }
            }
            let [x, y, z, _] = s.gather(&cx.bodies.places, slots);
            self.watches.push(Watch { origin: Point([x, y, z]), reach_squared: reach * reach, stale: s.none() });
        }
    }

    /// Returns how many requests had to be answered again.
    #[inline(always)]
    fn commit(
        &mut self,
        s: S,
        claims: &mut Claims,
        requests: &[Request],
        len: usize,
        draw: Draw,
        answers: &mut [Answer],
    ) -> usize {
        let mut redone = 0;
        for (n, job) in self.window[..len].iter().enumerate() {
            if claims.holds(job.slot as usize) {
                answers[job.answer as usize] = Err(Refusal::AlreadyPairing);
                continue;
            }
            let watches = &mut self.watches[n / S::COUNT..];
            if watches[0].stale.has(n % S::COUNT) || self.targets[n].is_some_and(|slot| claims.holds(slot as usize)) {
                self.solver.solve(s, &claims.context(), requests, &[*job], Some(draw), answers);
                redone += 1;
            }
            let Ok(pick) = &answers[job.answer as usize] else { continue };
            for (_, id) in pick.cast.members() {
                let slot = claims.bodies.slot(id).expect("a cast is made of the kernel's bodies");
                claims.claim(s, slot);
                let [x, y, z, _] = claims.bodies.places[slot];
                for watch in watches.iter_mut() {
                    // Leaving out the height, or wrapping, only ever makes a body seem nearer.
                    let way: Vec2<S> = watch.origin.to_near(Point::splat(s, [x, y, z])).ground;
                    watch.stale = watch.stale | way.length_squared().le(watch.reach_squared);
                }
            }
        }
        redone
    }
}
