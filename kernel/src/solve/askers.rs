//! A vector of requests, one in each lane.

use crate::bodies::{Bodies, state};
use crate::geometry::{Arc, HalfAngle, Point};
use crate::simd::{Ints, Lanes, Mask};
use crate::solve::asker::spares_any;
use crate::solve::formation::unit_facing;
use crate::solve::search::{Reach, Sieve};
use crate::solve::{Job, Terms};

/// Lanes that are not in use repeat the last request, so that every lane holds sane values.
pub(crate) struct Askers<S: Lanes> {
    /// The lanes in use whose asker is neither left out nor busy.
    pub able: S::M,
    /// Of the search that is made ahead.
    pub reach: Reach<S>,
    pub sieve: Sieve<S>,
    /// The first tag word.
    pub tags: S::I,
    pub fit_epsilon: S::F,
}

impl<S: Lanes> Askers<S> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(s: S, bodies: &Bodies, terms: &[Terms], jobs: &[Job]) -> Self {
        let [slot, terms_of, ..] = s.gather_first(bytemuck::cast_slice(jobs));
        let first = &terms[jobs[0].terms as usize];
        let (mut radius, mut unwanted, mut barred) =
            (s.float(first.ahead.0), s.int(first.unwanted), s.int(first.barred));
        let mut fit_epsilon = s.float(first.request.fit_epsilon);
        let (mut arc, mut has_arc) = (Arc::splat(s, first.ahead.1), first.ahead.1 != HalfAngle::ALL_ROUND);
        for lane in (!terms_of.eq(s.int(jobs[0].terms))).each() {
            let (here, own) = (s.mask(1 << lane), &terms[jobs[lane.min(jobs.len() - 1)].terms as usize]);
            fit_epsilon = here.select(s.float(own.request.fit_epsilon), fit_epsilon);
            radius = here.select(s.float(own.ahead.0), radius);
            (unwanted, barred) =
                (here.select_int(s.int(own.unwanted), unwanted), here.select_int(s.int(own.barred), barred));
            (arc, has_arc) =
                (Arc::select(here, Arc::splat(s, own.ahead.1), arc), has_arc | (own.ahead.1 != HalfAngle::ALL_ROUND));
        }

        let mut sparing = 0;
        if !bodies.never_enemies.is_empty() {
            for (lane, job) in jobs.iter().enumerate() {
                sparing |= u32::from(spares_any(bodies, &terms[job.terms as usize], job.slot as usize)) << lane;
            }
        }

        let ([x, y, z, tags], traits @ [.., team, state]) =
            (s.gather(&bodies.places, slot), s.gather(&bodies.traits, slot));
        Self {
            able: s.first(jobs.len()) & (state & barred).eq(s.int(0)),
            reach: Reach::new(s, Point([x, y, z]), unit_facing(traits), radius, has_arc.then_some(arc)),
            sieve: Sieve { slot, team, has_team: state & s.int(state::HAS_TEAM), unwanted, sparing },
            tags,
            fit_epsilon,
        }
    }
}
