//! The body with the least measure, and then the lowest id, for each asker.

use super::pool::Bunch;
use crate::bodies::Bodies;
use crate::simd::{Floats, Ints, Lanes, MAX_LANES, Mask};

/// A body of a pool: its bunch, times the vector's width, plus its lane in that bunch.
pub(crate) type Spot = u32;

pub(crate) struct Nearest {
    /// A measure's bits above a [`Spot`]. Measures are never negative, so their bits order as they do.
    best: [u64; MAX_LANES],
}

const NOBODY: u32 = f32::INFINITY.to_bits();

impl Nearest {
    #[cfg_attr(optimized, inline(always))]
    pub fn nobody() -> Self {
        Self { best: [u64::from(NOBODY) << 32; MAX_LANES] }
    }

    /// Offers some bodies of a bunch, at least one, each with a finite measure.
    #[cfg_attr(optimized, inline(always))]
    pub fn offer<S: Lanes>(
        &mut self,
        s: S,
        bodies: &Bodies,
        bunches: &[Bunch<S>],
        bunch: usize,
        among: S::M,
        measures: S::F,
    ) {
        let measures = among.select(measures, s.float(f32::INFINITY));
        let least = measures.smallest();
        let level = measures.eq(s.float(least)).bits();
        let best = &mut self.best[bunches[bunch].asker % MAX_LANES];
        let entry = |lane: u32| u64::from(least.to_bits()) << 32 | ((bunch * S::COUNT) as u64 + u64::from(lane));
        if level.is_power_of_two() && (*best >> 32) as u32 != least.to_bits() {
            *best = entry(level.trailing_zeros()).min(*best);
        } else {
            break_tie(bodies, bunches, best, entry(0), level);
        }
    }

    /// Where an asker's nearest body is, if it has one.
    #[cfg_attr(optimized, inline(always))]
    pub fn spot(&self, asker: usize) -> Option<Spot> {
        ((self.best[asker] >> 32) as u32 != NOBODY).then_some(self.best[asker] as Spot)
    }

    /// Those of `askers` that have one, and its slot.
    #[cfg_attr(optimized, inline(always))]
    pub fn slots<S: Lanes>(&self, s: S, bunches: &[Bunch<S>], askers: S::M) -> (S::M, S::I) {
        let (mut found, mut slots) = (0, s.int(0));
        if !bunches.is_empty() {
            for asker in askers.each() {
                found |= u32::from(self.spot(asker).is_some()) << asker;
                slots = s.mask(1 << asker).select_int(s.int(slot_at(bunches, self.best[asker] as Spot)), slots);
            }
        }
        (s.mask(found), slots)
    }
}

#[cfg_attr(optimized, inline(always))]
fn slot_at<S: Lanes>(bunches: &[Bunch<S>], spot: Spot) -> i32 {
    bunches[spot as usize / S::COUNT].slots.lanes()[spot as usize % S::COUNT]
}

#[cold]
#[inline(never)]
fn break_tie<S: Lanes>(bodies: &Bodies, bunches: &[Bunch<S>], best: &mut u64, first_entry: u64, lanes: u32) {
    let order = |entry: &u64| (entry >> 32, bodies.ids[slot_at(bunches, *entry as Spot) as usize]);
    let offered = crate::simd::SetBits(lanes).map(|lane| first_entry + lane as u64);
    *best = offered.chain([*best]).min_by_key(order).unwrap_or(*best);
}
