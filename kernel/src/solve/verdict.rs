//! How far each lane has got.

use crate::answer::Refusal;
use crate::simd::{Ints, Lanes, Mask};

/// The latest refusal that any row has reached in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Refusals<S: Lanes> {
    s: S,
    latest: S::I,
}

impl<S: Lanes> Refusals<S> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(s: S) -> Self {
        Self { s, latest: s.int(Refusal::ALL[0] as i32) }
    }

    /// Refuses the lanes of `live` that are not `passing`, and returns the rest.
    #[cfg_attr(optimized, inline(always))]
    pub fn keep(&mut self, live: S::M, passing: S::M, otherwise: Refusal) -> S::M {
        self.keep_or(live, passing, self.s.int(otherwise as i32))
    }

    /// [`keep`](Self::keep), with a refusal of its own for each lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn keep_or(&mut self, live: S::M, passing: S::M, otherwise: S::I) -> S::M {
        self.latest = (live & !passing & self.latest.lt(otherwise)).select_int(otherwise, self.latest);
        live & passing
    }

    /// The lanes whose refusal a search's lack could still change.
    #[cfg_attr(optimized, inline(always))]
    pub fn short_of_tags(&self) -> S::M {
        self.latest.lt(self.s.int(Refusal::TargetTags as i32))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn lane(&self, lane: usize) -> Refusal {
        Refusal::ALL[self.latest.lanes()[lane] as usize]
    }
}
