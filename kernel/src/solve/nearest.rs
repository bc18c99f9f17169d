//! The body of a pool with the least measure, and then the lowest id.

use super::pool::Pool;
use crate::bodies::Bodies;
use crate::simd::{Floats, Ints, Lanes, Mask};

pub(crate) struct Nearest<'a, S: Lanes> {
    s: S,
    /// Each bunch's, which only a tie reads.
    measures: &'a mut Vec<S::F>,
    least: S::F,
    spots: S::I,
    /// The lanes in which two bunches have been level.
    tied: S::M,
}

impl<'a, S: Lanes> Nearest<'a, S> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(s: S, pool: &Pool, measures: &'a mut Vec<S::F>) -> Self {
        let nobody = s.float(f32::INFINITY);
        if measures.len() < pool.bunches::<S>() {
            measures.resize(pool.bunches::<S>(), nobody);
        }
        Self { s, measures, least: nobody, spots: s.int(0), tied: s.none() }
    }

    /// Every bunch must be offered once. Measures are finite, and never negative.
    #[cfg_attr(optimized, inline(always))]
    pub fn offer(&mut self, bunch: usize, among: S::M, measures: S::F) {
        let (s, measures) = (self.s, among.select(measures, self.s.float(f32::INFINITY)));
        self.measures[bunch] = measures;
        self.tied = self.tied | (among & measures.eq(self.least));
        self.spots = measures.lt(self.least).select_int(s.int((bunch * S::COUNT) as i32), self.spots);
        self.least = self.least.min_unsigned(measures);
    }

    /// Its spot and its measure.
    #[cfg_attr(optimized, inline(always))]
    pub fn finish(self, bodies: &Bodies, pool: &Pool) -> Option<(usize, f32)> {
        let least = self.least.smallest();
        if least == f32::INFINITY {
            return None;
        }
        let level = self.least.eq(self.s.float(least)).bits();
        if level & (level - 1) | level & self.tied.bits() == 0 {
            let lane = level.trailing_zeros() as usize % S::COUNT;
            return Some(({ self.spots }.lanes()[lane] as usize + lane, least));
        }
        let mut lowest = u64::MAX;
        for (bunch, measures) in self.measures[..pool.bunches::<S>()].iter().enumerate() {
            for spot in measures.eq(self.s.float(least)).each().map(|lane| bunch * S::COUNT + lane) {
                lowest = lowest.min(u64::from(bodies.ids[pool.slot(spot)]) << 32 | spot as u64);
            }
        }
        Some((lowest as u32 as usize, least))
    }
}
