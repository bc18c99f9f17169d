//! Searches that left a row with nobody.
//!
//! Which filter removed the last body takes a second search to tell, so it is put off until a request has failed
//! altogether, and then done only if no other row got further.

use super::pool::Pool;
use super::search::Reach;
use super::verdict::Refusals;
use super::{Askers, Context};
use crate::answer::Refusal;
use crate::geometry::HalfAngle;
use crate::library::Scan;
use crate::simd::{Lanes, Mask};

/// A bit for each lane, by search.
#[derive(Default)]
pub(crate) struct Starvation {
    /// The request's own.
    pub own: u32,
    pickers: Vec<(f32, HalfAngle, u32)>,
}

impl Starvation {
    #[cfg_attr(optimized, inline(always))]
    pub fn clear(&mut self) {
        self.own = 0;
        self.pickers.clear();
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn note_picker(&mut self, scan: &Scan, lanes: u32) {
        self.pickers.push((scan.radius, scan.arc, lanes));
    }

    /// Completes the refusals of the lanes that have `failed`. `pool` is the request's own, if it was ever filled.
    #[cfg_attr(optimized, inline(always))]
    pub fn blame<S: Lanes>(
        &self,
        s: S,
        cx: &Context,
        askers: &Askers<S>,
        pool: &mut Pool<S>,
        failed: S::M,
        refusals: &mut Refusals<S>,
    ) {
        let own = failed & s.mask(self.own);
        refusals.keep(own & pool.occupied(s), s.none(), Refusal::TargetTags);
        let lanes = own & refusals.short_of_tags();
        if lanes.any() {
            refusals.keep_or(lanes, s.none(), pool.lack(s, cx, &askers.reach, &askers.sieve, lanes));
        }
        for &(radius, arc, starved) in &self.pickers {
            let lanes = failed & s.mask(starved) & refusals.short_of_tags();
            if lanes.any() {
                let reach = Reach::uniform(s, askers.reach.origin, askers.reach.facing, radius, arc);
                refusals.keep_or(lanes, s.none(), pool.lack(s, cx, &reach, &askers.sieve, lanes));
            }
        }
    }
}
