//! Choosing a row's main body.

use super::nearest::Nearest;
use super::pool::{Bunch, Pool, Pools};
use super::search::lack;
use super::{Asker, Context, Seeker};
use crate::answer::Refusal;
use crate::geometry::HalfAngle;
use crate::index::Scanned;
use crate::library::{CompiledPicker, Scan, Score};
use crate::simd::{Floats, Ints, Lanes, Mask, Scalar, vectorized};

/// A picker's own search, and what it made of each bunch.
pub(crate) struct Picking<S: Lanes> {
    /// For a picker that looks beyond the pool that the asker has.
    own: Pools,
    scores: Vec<S::F>,
    distances: Vec<S::F>,
    /// The address of the picker that this asker used last, and its pick. Rows side by side often share one.
    last: Option<(usize, Result<usize, Refusal>)>,
}

impl<S: Lanes> Default for Picking<S> {
    fn default() -> Self {
        Self { own: Pools::default(), scores: Vec::new(), distances: Vec::new(), last: None }
    }
}

/// The score of a body that a picker will not take.
pub(crate) const PASSED_OVER: f32 = f32::NEG_INFINITY;

impl<S: Lanes> Picking<S> {
    /// Forgets the last asker.
    #[cfg_attr(optimized, inline(always))]
    pub fn reset(&mut self) {
        self.last = None;
    }

    /// The slot of the body that it picks.
    ///
    /// Where nobody free is in reach, the refusal may be `NoCandidates` in place of the [`lack`](Self::lack).
    #[cfg_attr(optimized, inline(always))]
    pub fn pick(&mut self, s: S, cx: &Context, seeker: &Seeker, picker: &CompiledPicker) -> Result<usize, Refusal> {
        let address = std::ptr::from_ref(picker).addr();
        if let Some((_, picked)) = self.last.filter(|&(last, _)| last == address) {
            return picked;
        }
        let picked = match &picker.scan {
            None => current_target(cx, &seeker.asker),
            Some(scan) => self.best(s, cx, seeker, scan),
        };
        self.last = Some((address, picked));
        picked
    }

    #[cfg_attr(optimized, inline(always))]
    fn best(&mut self, s: S, cx: &Context, seeker: &Seeker, scan: &Scan) -> Result<usize, Refusal> {
        vectorized!(s, {
            let (pool, lack) = scan_into(s, cx, seeker, scan, &mut self.own, &mut self.scores);
            let (mut top, mut count) = (s.float(PASSED_OVER), 0);
            for &scores in &self.scores {
                (top, count) = (top.max(scores), count + s.float(PASSED_OVER).lt(scores).count());
            }
            if count < scan.min_targets as usize {
                return Err(lack);
            }
            let top = if let Score::Even = scan.score { 0.0 } else { -(-top).smallest() };
            let mut closest = Nearest::new(s, &pool, &mut self.distances);
            for (n, scores) in self.scores.iter().enumerate() {
                closest.offer(n, scores.eq(s.float(top)), pool.bunch(s, n).feet.length_squared());
            }
            closest.finish(cx.bodies, &pool).map(|(spot, _)| pool.slot(spot)).ok_or(Refusal::TargetTags)
        })
    }

    /// Searches, and scores each bunch.
    #[cfg_attr(optimized, inline(always))]
    pub fn scan<'a>(&'a mut self, s: S, cx: &Context, seeker: &Seeker<'a>, scan: &Scan) -> (Pool<'a>, &'a [S::F]) {
        (scan_into(s, cx, seeker, scan, &mut self.own, &mut self.scores).0, &self.scores)
    }

    /// The refusal of a picker that took nobody.
    #[cfg_attr(optimized, inline(always))]
    pub fn lack(&mut self, s: S, cx: &Context, asker: &Asker, scan: &Scan) -> Refusal {
        self.own.search_alone(s, cx, asker, scan.radius, scan.arc);
        self.own.of(0).lack()
    }
}

/// Returns the pool that it scored, and the refusal should it take nobody.
#[cfg_attr(optimized, inline(always))]
fn scan_into<'a, S: Lanes>(
    s: S,
    cx: &Context,
    Seeker { asker, pool }: &Seeker<'a>,
    scan: &Scan,
    own: &'a mut Pools,
    scores: &mut Vec<S::F>,
) -> (Pool<'a>, Refusal) {
    let (radius, arc) = asker.terms.ahead;
    let (pool, mut refusal) = match *pool {
        Some(pool) if scan.radius <= radius && arc == HalfAngle::ALL_ROUND => (pool, Refusal::NoCandidates),
        _ => {
            own.search_alone(s, cx, asker, scan.radius, scan.arc);
            (own.of(0), own.of(0).lack())
        }
    };
    let reach = asker.reach(s, scan.radius, scan.arc);
    scores.clear();
    for n in 0..pool.bunches::<S>() {
        let bunch = pool.bunch(s, n);
        let in_reach = reach.holds(bunch.present, bunch.feet);
        refusal = if in_reach.any() { Refusal::TargetTags } else { refusal };
        scores.push(score(s, cx, asker, scan, &bunch, in_reach));
    }
    (pool, refusal)
}

/// The slot of the asker's target, if it passes the filters of a search.
#[inline]
pub(crate) fn current_target(cx: &Context, asker: &Asker) -> Result<usize, Refusal> {
    let (s, slot) = (Scalar, cx.bodies.target_slot(asker.slot).ok_or(Refusal::NoCandidates)?);
    let sifted = asker.sieve(s).sift(s, cx.bodies, true, &Scanned::from_slots(s, cx.bodies, s.int(slot as i32)));
    if sifted.free { Ok(slot) } else { Err(lack(sifted.filters_passed(true))) }
}

#[cfg_attr(optimized, inline(always))]
fn score<S: Lanes>(s: S, cx: &Context, asker: &Asker, scan: &Scan, bunch: &Bunch<S>, in_reach: S::M) -> S::F {
    let (bodies, passed_over) = (cx.bodies, s.float(PASSED_OVER));
    let tagged = scan.filter.passes(s, bodies, in_reach, bunch.tags, bunch.slots);
    let scores = match &scan.score {
        Score::Even => s.float(0.0),
        Score::Impact { max_seconds } => {
            let seconds = s.gather_each(bytemuck::cast_slice(&bodies.impacts), bunch.slots, 1).as_float();
            seconds.le(s.float(*max_seconds)).select(-seconds, passed_over)
        }
        Score::Policies { distance_weight, angle_weight, tags } => {
            let (one, facing) = (s.float(1.0), asker.facing.spread(s));
            let near = one - bunch.feet.length_squared().sqrt() / s.float(scan.radius.max(1.0));
            let ahead = (facing.dot(bunch.feet.ground.direction_or(s, facing)) + one) * s.float(0.5);
            let mut scores = s.float(*distance_weight) * near + s.float(*angle_weight) * ahead;
            for (tag, points) in tags {
                scores =
                    tag.passes(s, bodies, tagged, bunch.tags, bunch.slots).select(scores + s.float(*points), scores);
            }
            scores
        }
        Score::Custom { name } => {
            let Ok(picker) = cx.hooks.picker(name) else { return passed_over };
            let mut scores = passed_over;
            for lane in tagged.each() {
                let given = picker.score(bodies.at(asker.slot), bodies.at(bunch.slots.lanes()[lane] as usize));
                scores.lanes_mut()[lane] = given.filter(|given| given.is_finite()).unwrap_or(PASSED_OVER);
            }
            scores
        }
    };
    tagged.select(scores, passed_over)
}
