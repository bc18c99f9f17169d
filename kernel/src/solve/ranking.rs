//! Chooses among the fitting rows of one priority.

use super::Askers;
use crate::bodies::Bodies;
use crate::library::Tier;
use crate::request::Draw;
use crate::simd::{Floats, Lanes, Mask};

/// The chosen row in each lane that has a fitting one.
pub(crate) struct Winners<S: Lanes> {
    pub lanes: S::M,
    /// A place in the tier.
    pub place: S::I,
    pub fit: S::F,
}

/// A near tie: its fit's bits above its place, so that sorting ranks by fit and then by order.
pub(crate) type Tie = u64;

const FEW: usize = 4;

/// The best fit, and then the first listed. A refused row's fit is infinite.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn top<S: Lanes>(s: S, fits: &[S::F]) -> Winners<S> {
    let (mut place, mut best) = (s.int(0), s.float(f32::INFINITY));
    for (n, &fit) in fits.iter().enumerate() {
        let better = fit.lt(best);
        (place, best) = (better.select_int(s.int(n as i32), place), better.select(fit, best));
    }
    Winners { lanes: best.lt(s.float(f32::INFINITY)), place, fit: best }
}

/// The worst fit that still enters the draw.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn tie_limit<S: Lanes>(s: S, best: S::F, epsilon: S::F) -> S::F {
    (best + epsilon).min(s.float(f32::MAX))
}

/// Replaces the top row by a weighted draw, in the lanes that have near ties.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn draw<S: Lanes>(
    s: S,
    (bodies, askers): (&Bodies, &Askers<S>),
    (tier, fits): (&Tier, &[S::F]),
    draw: Draw,
    ties: &mut Vec<Tie>,
    winners: &mut Winners<S>,
) {
    let limit = tie_limit(s, winners.fit, askers.fit_epsilon);
    let (mut one, mut several) = (s.none(), s.none());
    for fit in fits {
        let tied = fit.le(limit);
        (one, several) = (one | tied, several | (one & tied));
    }
    let ties = crate::buffer::room(ties, fits.len());
    for lane in (several & s.float(0.0).lt(askers.fit_epsilon)).each() {
        let mut count = 0;
        for (place, fit) in fits.iter().enumerate() {
            let fit = fit.lanes()[lane];
            ties[count] = u64::from(fit.to_bits()) << 32 | place as u64;
            count += usize::from(fit <= limit.lanes()[lane]);
        }
        let roll = draw.roll(bodies.ids[askers.slot(lane)]);
        // Few ties are padded to a fixed number, so that no branch depends on how many there are.
        let place = if count <= FEW {
            let mut few: [Tie; FEW] = std::array::from_fn(|n| if n < count { ties[n] } else { Tie::MAX });
            for (a, b) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
                (few[a], few[b]) = (few[a].min(few[b]), few[a].max(few[b]));
            }
            drawn(&few, tier, roll)
        } else {
            ties[..count].sort_unstable();
            drawn(&ties[..count], tier, roll)
        };
        let here = s.mask(1 << lane);
        winners.place = here.select_int(s.int(place as i32), winners.place);
        winners.fit = here.select(fits[place], winners.fit);
    }
}

/// Walks the weights in rank order until their sum passes `roll`, a share of their total.
#[cfg_attr(optimized, inline(always))]
fn drawn(ties: &[Tie], tier: &Tier, roll: f64) -> usize {
    let padding = tier.weights.len() - 1;
    let weights = || ties.iter().map(|&tie| tier.weights[(tie as u32 as usize).min(padding)]);
    let target = roll * weights().fold(0.0, |sum, weight| sum + weight);
    let (mut sum, mut passed) = (0.0, 0);
    for weight in weights() {
        sum += weight;
        passed += usize::from(sum <= target);
    }
    ties[if passed < ties.len() { passed } else { 0 }] as u32 as usize
}
