//! Takes one asker through its set, one priority at a time.
//!
//! A [survey](super::survey) gives each row the best fit that it could have. Rows are then cast best first, until none
//! that is left could win or enter the draw.

use std::ops::Range;

use super::casting::Caster;
use super::formation::{Formation, Seating};
use super::ranking::{self, Tie};
use super::survey::{Prospects, survey};
use super::{Context, Seeker};
use crate::answer::{Answer, Cast, Pick, Refusal};
use crate::buffer::room;
use crate::library::Plan;
use crate::request::Draw;
use crate::simd::{Floats, Ints, Lanes, Mask, Scalar, SetBits, vectorized};

/// The most rows of a tier that are cast in order of their prospects.
const BEST_FIRST: usize = 16;

pub(super) struct Chooser<S: Lanes> {
    caster: Caster<S>,
    /// For each vector of rows that has been surveyed.
    prospects: Vec<Prospects<S>>,
    /// By a row's place in the plan.
    seatings: Vec<Seating>,
    ties: Vec<Tie>,
    /// The later tag words that a survey has to test.
    tag_words: Vec<usize>,
}

impl<S: Lanes> Default for Chooser<S> {
    fn default() -> Self {
        let (caster, prospects, seatings, ties, tag_words) = Default::default();
        Self { caster, prospects, seatings, ties, tag_words }
    }
}

/// A request on its way through its rows.
struct Attempt<'a, S: Lanes> {
    s: S,
    cx: &'a Context<'a>,
    seeker: &'a Seeker<'a>,
    plan: &'a Plan,
    /// How much worse than the best a fit may be, and still matter.
    epsilon: f32,
    /// The worst fit that could still matter, given the rows that have been cast.
    cutoff: f32,
    /// The latest of any row that has been cast.
    refusal: Refusal,
}

impl<S: Lanes> Chooser<S> {
    /// Looks at one vector of a plan's rows.
    #[cfg_attr(optimized, inline(always))]
    pub fn survey(&mut self, s: S, cx: &Context, seeker: &Seeker, plan: &Plan, number: usize) -> Prospects<S> {
        survey(s, cx, seeker, (&mut self.caster.pool, &mut self.tag_words), plan, number)
    }

    /// Forgets the last asker. `surveyed` is the next one's first vector of rows, if that has been looked at.
    #[cfg_attr(optimized, inline(always))]
    pub fn reset(&mut self, surveyed: Option<&Prospects<S>>) {
        self.caster.reset();
        self.prospects.clear();
        self.prospects.extend(surveyed);
    }

    /// Answers a request, and returns who is in its cast.
    #[cfg_attr(optimized, inline(always))]
    pub fn solve(
        &mut self,
        s: S,
        cx: &Context,
        seeker: &Seeker,
        draw: Option<Draw>,
        answer: &mut Answer,
    ) -> Option<&Seating> {
        let request = &seeker.asker.terms.request;
        let plan = cx.library.plan(request.set);
        let epsilon = if draw.is_some() { request.fit_epsilon } else { 0.0 };
        let attempt = &mut Attempt { s, cx, seeker, plan, epsilon, cutoff: f32::MAX, refusal: Refusal::OwnerTags };
        let (place, fit) = match self.choose(attempt, draw) {
            Ok(won) => won,
            Err(refusal) => {
                *answer = Err(refusal);
                return None;
            }
        };

        let (entry, seating) = (&plan.entries[place], &mut self.seatings[place]);
        let (prospects, lane) = (&self.prospects[place / S::COUNT], place % S::COUNT);
        if prospects.settled >> lane & 1 == 1 {
            seating.taken = 0b11;
            seating.slots[entry.owner & 1] = seeker.asker.slot as u32;
            seating.slots[!entry.owner & 1] = prospects.victims.lanes()[lane] as u32;
        }
        *answer = Ok(Pick { row: entry.id, cast: Cast::NOBODY, fit });
        // Seating in place spares a copy that would have to wait for these small writes.
        answer.iter_mut().for_each(|pick| seating.name(cx.bodies, &mut pick.cast));
        Some(seating)
    }

    /// The winning row's place, and its fit.
    #[cfg_attr(optimized, inline(always))]
    fn choose(&mut self, attempt: &mut Attempt<S>, draw: Option<Draw>) -> Result<(usize, f32), Refusal> {
        let Attempt { s, cx, seeker, plan, .. } = *attempt;
        if let Some(obstacle) = seeker.asker.obstacle(plan) {
            return Err(obstacle);
        }
        room(&mut self.seatings, plan.entries.len());
        // No row fits in the vectors before `first`. `end` is the place where the tier that is being surveyed ends.
        let (mut first, mut end) = (0, 0);
        while first * S::COUNT < plan.entries.len() {
            if self.prospects.len() <= first || self.prospects.len() * S::COUNT < end {
                let prospects = self.survey(s, cx, seeker, plan, self.prospects.len());
                self.prospects.push(prospects);
            }
            let Some(lane) = self.prospects[first].fits.lt(s.float(f32::INFINITY)).each().next() else {
                first += 1;
                continue;
            };
            end = plan.entries[first * S::COUNT + lane].tier_end;
            if self.prospects.len() * S::COUNT < end {
                continue;
            }
            let tier = Tier { vectors: first..end.div_ceil(S::COUNT), end };
            if let Some(top) = self.top(attempt, &tier) {
                return Ok(match draw {
                    Some(draw) if attempt.epsilon > 0.0 => self.draw(attempt, &tier, top, draw),
                    _ => top,
                });
            }
        }
        Err(self.refusal(attempt))
    }

    /// The tier's best fit, and then the first listed.
    #[cfg_attr(optimized, inline(always))]
    fn top(&mut self, attempt: &mut Attempt<S>, tier: &Tier) -> Option<(usize, f32)> {
        let (s, nobody) = (attempt.s, attempt.s.float(f32::INFINITY));
        for round in 0.. {
            // Finding the best prospect takes a pass over the tier, so after a few the rest are cast as they come.
            for n in tier.vectors.clone().filter(|_| round == 0 || round == BEST_FIRST) {
                let Prospects { uncast, unbounded, .. } = self.prospects[n];
                for lane in SetBits(uncast & tier.lanes(s, n).bits() & if round == 0 { unbounded } else { !0 }) {
                    self.cast(attempt, n * S::COUNT + lane);
                }
            }
            let mut least = nobody;
            for n in tier.vectors.clone() {
                least = least.min_unsigned(tier.lanes(s, n).select(self.prospects[n].fits, nobody));
            }
            let fit = least.smallest();
            if fit == f32::INFINITY {
                break;
            }
            // Backwards, so that the first is what is left.
            let mut place = 0;
            for n in tier.vectors.clone().rev() {
                let level = (tier.lanes(s, n) & self.prospects[n].fits.eq(s.float(fit))).bits();
                place = if level != 0 { n * S::COUNT + level.trailing_zeros() as usize } else { place };
            }
            if self.prospects[place / S::COUNT].uncast >> (place % S::COUNT) & 1 == 0 {
                return Some((place, fit));
            }
            self.cast(attempt, place);
        }
        None
    }

    /// Draws by weight among the near ties of the top row.
    #[cfg_attr(optimized, inline(always))]
    fn draw(&mut self, attempt: &mut Attempt<S>, tier: &Tier, top: (usize, f32), draw: Draw) -> (usize, f32) {
        let (s, limit, mut count) = (attempt.s, ranking::tie_limit(Scalar, top.1, attempt.epsilon), 0);
        for n in tier.vectors.clone() {
            let near = (tier.lanes(s, n) & self.prospects[n].fits.le(s.float(limit))).bits();
            for lane in SetBits(near & self.prospects[n].uncast) {
                self.cast(attempt, n * S::COUNT + lane);
            }
            count += (tier.lanes(s, n) & self.prospects[n].fits.le(s.float(limit))).count();
        }
        if count == 1 {
            return top;
        }
        self.ties.clear();
        for n in tier.vectors.clone() {
            let fits = &self.prospects[n].fits;
            for lane in (tier.lanes(s, n) & fits.le(s.float(limit))).each() {
                self.ties.push(Tie::new(n * S::COUNT + lane, fits.lanes()[lane]));
            }
        }
        let roll = draw.roll(attempt.cx.bodies.ids[attempt.seeker.asker.slot]);
        let won = ranking::drawn(&mut self.ties, attempt.plan, roll);
        (won.place(), won.fit())
    }

    /// Casts a row, and replaces its prospects by the result.
    #[cfg_attr(optimized, inline(always))]
    fn cast(&mut self, attempt: &mut Attempt<S>, place: usize) {
        let Attempt { s, cx, seeker, plan, .. } = *attempt;
        vectorized!(s, {
            let cast = &mut Formation::new(&plan.entries[place].row, &seeker.asker, &mut self.seatings[place]);
            let (prospects, lane) = (&mut self.prospects[place / S::COUNT], 1 << (place % S::COUNT));
            let fit = self.caster.cast(s, cx, seeker, cast, attempt.cutoff).unwrap_or_else(|refusal| {
                attempt.refusal = attempt.refusal.max(refusal);
                let is_unpicked = refusal == Refusal::NoCandidates && cast.seating.taken.is_power_of_two();
                prospects.unpicked |= if is_unpicked { lane } else { 0 };
                f32::INFINITY
            });
            attempt.cutoff = Floats::<Scalar>::min(attempt.cutoff, ranking::tie_limit(Scalar, fit, attempt.epsilon));
            prospects.fits = s.mask(lane).select(s.float(fit), prospects.fits);
            prospects.uncast &= !lane;
        });
    }

    /// The latest refusal of any row, once none fits.
    #[cfg_attr(optimized, inline(always))]
    fn refusal(&mut self, attempt: &mut Attempt<S>) -> Refusal {
        let Attempt { s, cx, seeker, plan, .. } = *attempt;
        for n in 0..self.prospects.len() {
            let Prospects { starved, too_far, doubtful, unpicked, .. } = self.prospects[n];
            if too_far | starved != 0 {
                let own = if too_far != 0 { Refusal::TooFar } else { self.caster.pool.or(s, cx, seeker).lack() };
                attempt.refusal = attempt.refusal.max(own);
            }
            for picker in SetBits(unpicked).filter_map(|lane| plan.entries[n * S::COUNT + lane].row.picker.as_ref()) {
                if let Some(scan) = picker.scan.as_ref().filter(|_| attempt.refusal < Refusal::TargetTags) {
                    attempt.refusal = attempt.refusal.max(self.caster.picking.lack(s, cx, &seeker.asker, scan));
                }
            }
            for lane in SetBits(doubtful) {
                if attempt.refusal < Refusal::TooFar {
                    self.cast(attempt, n * S::COUNT + lane);
                }
            }
        }
        attempt.refusal
    }
}

/// The rows of one priority. Those before them in the same vector cannot fit, so they may count too.
struct Tier {
    vectors: Range<usize>,
    /// The place after its last row.
    end: usize,
}

impl Tier {
    #[cfg_attr(optimized, inline(always))]
    fn lanes<S: Lanes>(&self, s: S, vector: usize) -> S::M {
        s.first(self.end - vector * S::COUNT)
    }
}
