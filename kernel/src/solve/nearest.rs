//! The body with the least measure, and then the lowest id.

use crate::bodies::Bodies;
use crate::simd::{Floats, Ints, Lanes, Mask, lanes_where};

#[derive(Clone, Copy)]
pub(crate) struct Nearest<S: Lanes> {
    /// Infinite until a body is offered.
    pub measure: S::F,
    pub slot: S::I,
}

impl<S: Lanes> Nearest<S> {
    #[inline(always)]
    pub fn nobody(s: S) -> Self {
        Self { measure: s.float(f32::INFINITY), slot: s.int(0) }
    }

    #[inline(always)]
    pub fn found(&self, s: S) -> S::M {
        self.measure.lt(s.float(f32::INFINITY))
    }

    /// Offers a body in each lane of `among`, with a finite measure.
    #[inline(always)]
    pub fn offer(&mut self, s: S, bodies: &Bodies, among: S::M, measure: S::F, slot: S::I) {
        let mut wins = among & measure.lt(self.measure);
        let level = among & measure.eq(self.measure);
        if level.any() {
            let (offered, held) = (slot, self.slot);
            let id = |slots: &S::I, lane: usize| bodies.ids[slots.lanes()[lane] as usize];
            wins = wins | lanes_where(s, level, |lane| id(&offered, lane) < id(&held, lane));
        }
        *self = Self { measure: wins.select(measure, self.measure), slot: wins.select_int(slot, self.slot) };
    }
}
