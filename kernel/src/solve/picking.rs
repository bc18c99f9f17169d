//! Choosing a row's main body.

use super::nearest::Nearest;
use super::pool::{Member, Pool};
use super::search::{Reach, Sifted};
use super::verdict::Refusals;
use super::{Askers, Context};
use crate::answer::Refusal;
use crate::index::Scanned;
use crate::library::{CompiledPicker, Scan, Score};
use crate::simd::{Floats, Ints, Lanes, Mask, lanes_where, vectorized};

/// Returns the lanes of `live` that pick a body, and its slot.
#[inline(always)]
pub(crate) fn pick<S: Lanes>(
    s: S,
    cx: &Context,
    askers: &Askers<S>,
    picker: &CompiledPicker,
    pool: &mut Pool<S>,
    live: S::M,
    refusals: &mut Refusals<S>,
) -> (S::M, S::I) {
    vectorized!(s, {
        let Some(scan) = &picker.scan else {
            let (sifted, slots) = current_targets(s, cx, askers, live);
            let live = refusals.keep(live, sifted.seen, Refusal::NoCandidates);
            let live = refusals.keep(live, sifted.allowed, Refusal::Team);
            return (refusals.keep(live, sifted.free, Refusal::AlreadyPairing), slots);
        };
        let reach = scan_reach(s, askers, scan);
        pool.fill(s, cx, &reach, &askers.sieve, live);
        let (mut best, mut closest, mut count) = (s.float(f32::NEG_INFINITY), Nearest::nobody(s), s.int(0));
        for member in &pool.members {
            let (scored, score) = score(s, cx, askers, scan, member);
            count = scored.select_int(count + s.int(1), count);
            let better = scored & best.lt(score);
            best = better.select(score, best);
            closest.measure = better.select(s.float(f32::INFINITY), closest.measure);
            closest.offer(s, cx.bodies, scored & score.eq(best), member.feet.length_squared(), member.slot);
        }
        let too_few = count.lt(s.int(scan.min_targets.try_into().unwrap_or(i32::MAX)));
        let occupied = live & pool.occupied(s);
        refusals.blame_search(s, cx, pool, (&reach, &askers.sieve), live & !occupied);
        (refusals.keep(occupied, !too_few, Refusal::TargetTags), closest.slot)
    })
}

/// Each asker's target, through the filters of a search.
#[inline(always)]
pub(crate) fn current_targets<S: Lanes>(s: S, cx: &Context, askers: &Askers<S>, live: S::M) -> (Sifted<S>, S::I) {
    let mut slots = s.int(0);
    let present = lanes_where(s, live, |lane| {
        let target = cx.bodies.target_slot(askers.slot(lane));
        slots.lanes_mut()[lane] = target.unwrap_or(0) as i32;
        target.is_some()
    });
    (askers.sieve.sift(s, cx.bodies, present, &Scanned::from_slots(s, cx.bodies, slots)), slots)
}

#[inline(always)]
pub(crate) fn scan_reach<S: Lanes>(s: S, askers: &Askers<S>, scan: &Scan) -> Reach<S> {
    Reach::uniform(s, askers.reach.origin, askers.reach.facing, scan.radius, scan.arc)
}

/// The lanes in which a picker can take a member, and its score there.
#[inline(always)]
pub(crate) fn score<S: Lanes>(s: S, cx: &Context, askers: &Askers<S>, scan: &Scan, member: &Member<S>) -> (S::M, S::F) {
    let bodies = cx.bodies;
    let tagged = scan.filter.passes(s, bodies, member.present, member.tags, member.slot);
    let slot = |lane: usize| member.slot.lanes()[lane] as usize;
    let mut score = s.float(0.0);
    match &scan.score {
        Score::Even => (tagged, score),
        Score::Impact { max_seconds } => {
            score = s.gather_floats(&bodies.impacts, member.slot);
            (tagged & score.le(s.float(*max_seconds)), -score)
        }
        Score::Policies { distance_weight, angle_weight, tags } => {
            let (one, facing) = (s.float(1.0), askers.reach.facing);
            let near = one - member.feet.length_squared().sqrt() / s.float(scan.radius.max(1.0));
            let ahead = (facing.dot(member.feet.ground.direction_or(s, facing)) + one) * s.float(0.5);
            score = s.float(*distance_weight) * near + s.float(*angle_weight) * ahead;
            for (tag, points) in tags {
                score = tag.passes(s, bodies, tagged, member.tags, member.slot).select(score + s.float(*points), score);
            }
            (tagged, score)
        }
        Score::Custom { name } => {
            let Ok(picker) = cx.hooks.picker(name) else { return (s.none(), score) };
            let scored = lanes_where(s, tagged, |lane| {
                let given = picker.score(bodies.at(askers.slot(lane)), bodies.at(slot(lane)));
                given.filter(|given| given.is_finite()).map(|given| score.lanes_mut()[lane] = given).is_some()
            });
            (scored, score)
        }
    }
}
