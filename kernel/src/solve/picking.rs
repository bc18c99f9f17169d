//! Choosing a row's main body.

use super::nearest::Nearest;
use super::pool::{Bunch, Pool};
use super::search::{Reach, Sifted};
use super::starvation::Starvation;
use super::verdict::Refusals;
use super::{Askers, Context};
use crate::answer::Refusal;
use crate::index::Scanned;
use crate::library::{CompiledPicker, Scan, Score};
use crate::simd::{Floats, Ints, Lanes, MAX_LANES, Mask, lanes_where, vectorized};

/// A picker's own search, and what it made of each bunch.
pub(crate) struct Picking<S: Lanes> {
    pool: Pool<S>,
    /// Minus infinity for a body that it passes over.
    scores: Vec<S::F>,
}

impl<S: Lanes> Default for Picking<S> {
    fn default() -> Self {
        Self { pool: Pool::default(), scores: Vec::new() }
    }
}

pub(crate) const PASSED_OVER: f32 = f32::NEG_INFINITY;

impl<S: Lanes> Picking<S> {
    /// Returns the lanes of `live` that pick a body, and its slot.
    #[cfg_attr(optimized, inline(always))]
    pub fn pick(
        &mut self,
        s: S,
        cx: &Context,
        askers: &Askers<S>,
        picker: &CompiledPicker,
        live: S::M,
        (refusals, starvation): (&mut Refusals<S>, &mut Starvation),
    ) -> (S::M, S::I) {
        vectorized!(s, {
            let Some(scan) = &picker.scan else {
                let (sifted, slots) = current_targets(s, cx, askers, live);
                let live = refusals.keep(live, sifted.seen, Refusal::NoCandidates);
                let live = refusals.keep(live, sifted.allowed, Refusal::Team);
                return (refusals.keep(live, sifted.free, Refusal::AlreadyPairing), slots);
            };
            let (bunches, scores) = self.scan(s, cx, askers, scan, live);
            let (mut best, mut counts) = ([f32::MIN; MAX_LANES], [0; MAX_LANES]);
            for (bunch, &scores) in bunches.iter().zip(scores) {
                best[bunch.asker] = best[bunch.asker].max(-(-scores).smallest());
                counts[bunch.asker] += s.float(PASSED_OVER).lt(scores).count() as i32;
            }
            let mut closest = Nearest::nobody();
            for (n, (bunch, scores)) in bunches.iter().zip(scores).enumerate() {
                let top = scores.eq(s.float(best[bunch.asker]));
                if top.any() {
                    closest.offer(s, cx.bodies, bunches, n, top, bunch.feet.length_squared());
                }
            }
            let (_, slots) = closest.slots(s, bunches, live);

            let occupied = live & self.pool.occupied(s);
            starvation.note_picker(scan, (live & !occupied).bits());
            let too_few = s.load(&counts).lt(s.int(scan.min_targets.try_into().unwrap_or(i32::MAX)));
            (refusals.keep(occupied, !too_few, Refusal::TargetTags), slots)
        })
    }

    /// Searches for these lanes, and scores everyone found.
    #[cfg_attr(optimized, inline(always))]
    pub fn scan(&mut self, s: S, cx: &Context, askers: &Askers<S>, scan: &Scan, lanes: S::M) -> (&[Bunch<S>], &[S::F]) {
        let reach = &scan_reach(s, askers, scan);
        self.pool.search(s, cx, reach, &askers.sieve, lanes);
        let bunches = self.pool.bunch(s, cx, reach);
        self.scores.clear();
        for bunch in bunches {
            self.scores.push(score(s, cx, askers, scan, bunch));
        }
        (bunches, &self.scores)
    }
}

/// Each asker's target, through the filters of a search.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn current_targets<S: Lanes>(s: S, cx: &Context, askers: &Askers<S>, live: S::M) -> (Sifted<S>, S::I) {
    let mut slots = s.int(0);
    let present = lanes_where(s, live, |lane| {
        let target = cx.bodies.target_slot(askers.slot(lane));
        slots.lanes_mut()[lane] = target.unwrap_or(0) as i32;
        target.is_some()
    });
    (askers.sieve.sift(s, cx.bodies, present, &Scanned::from_slots(s, cx.bodies, slots)), slots)
}

#[cfg_attr(optimized, inline(always))]
pub(crate) fn scan_reach<S: Lanes>(s: S, askers: &Askers<S>, scan: &Scan) -> Reach<S> {
    Reach::uniform(s, askers.reach.origin, askers.reach.facing, scan.radius, scan.arc)
}

#[cfg_attr(optimized, inline(always))]
fn score<S: Lanes>(s: S, cx: &Context, askers: &Askers<S>, scan: &Scan, bunch: &Bunch<S>) -> S::F {
    let (bodies, passed_over) = (cx.bodies, s.float(PASSED_OVER));
    let tagged = scan.filter.passes(s, bodies, bunch.present, bunch.tags, bunch.slots);
    let scores = match &scan.score {
        Score::Even => s.float(0.0),
        Score::Impact { max_seconds } => {
            let seconds = s.gather_floats(&bodies.impacts, bunch.slots);
            seconds.le(s.float(*max_seconds)).select(-seconds, passed_over)
        }
        Score::Policies { distance_weight, angle_weight, tags } => {
            let (one, facing) = (s.float(1.0), askers.reach.facing.splat_lane(s, bunch.asker));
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
            let (asker, mut scores) = (bodies.at(askers.slot(bunch.asker)), passed_over);
            for lane in tagged.each() {
                let given = picker.score(asker, bodies.at(bunch.slots.lanes()[lane] as usize));
                scores.lanes_mut()[lane] = given.filter(|given| given.is_finite()).unwrap_or(PASSED_OVER);
            }
            scores
        }
    };
    tagged.select(scores, passed_over)
}
