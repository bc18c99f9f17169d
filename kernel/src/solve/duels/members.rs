//! A search for each asker of a group, turned so that the lanes are askers.

use super::later_tags::LaterTags;
use crate::answer::Refusal;
use crate::geometry::{Point, Vec3};
use crate::library::Filter;
use crate::simd::{Ints, Lanes, Mask, vectorized};
use crate::solve::Context;
use crate::solve::askers::Askers;
use crate::solve::pool::{Pools, SLOTS_ONLY};

/// Every asker's `k`-th body, each in its asker's lane.
#[derive(Clone, Copy)]
pub(super) struct Member<S: Lanes> {
    pub feet: Vec3<S>,
    /// The first tag word.
    pub tags: S::I,
    pub slot: S::I,
    /// The lanes that have a body here.
    pub present: S::M,
}

pub(super) struct Members<S: Lanes> {
    pools: Pools,
    members: Vec<Member<S>>,
    later: LaterTags<S>,
}

impl<S: Lanes> Default for Members<S> {
    fn default() -> Self {
        Self { pools: Pools::default(), members: Vec::new(), later: LaterTags::default() }
    }
}

impl<S: Lanes> Members<S> {
    /// Returns the lanes that it had room for.
    #[cfg_attr(optimized, inline(always))]
    pub fn search(&mut self, s: S, cx: &Context, askers: &Askers<S>) -> S::M {
        let searched = self.pools.search::<S, SLOTS_ONLY>(s, cx, &askers.reach, &askers.sieve, askers.able);
        vectorized!(s, {
            let (counts, places) = (self.pools.lens(s), &cx.bodies.places[..]);
            let longest = counts.largest() as usize;
            self.members.clear();
            for first in (0..longest).step_by(4) {
                // A lane past the end of its list reads on into stale slots, and is marked absent.
                for (k, &slot) in (first..longest).zip(&self.pools.four_slots(s, first)) {
                    let present = s.int(k as i32).lt(counts);
                    let [x, y, z, tags] = s.gather(places, present.select_int(slot, s.int(0)));
                    self.members.push(Member { feet: askers.reach.feet(s, Point([x, y, z])), tags, slot, present });
                }
            }
            if cx.bodies.has_more_tags() {
                self.later.reset().extend(self.members.iter().map(|member| member.slot));
            }
        });
        searched
    }

    /// The members, and those of them who pass a filter's [later words](LaterTags::passing).
    #[cfg_attr(optimized, inline(always))]
    pub fn passing_later(&mut self, s: S, cx: &Context, filter: &Filter) -> (&[Member<S>], Option<&[S::M]>) {
        (&self.members, self.later.passing(s, cx.bodies, filter))
    }

    /// The refusal of a lane that nobody suits.
    #[cfg_attr(optimized, inline(always))]
    pub fn lack(&self, lane: usize) -> Refusal {
        self.pools.of(lane).lack()
    }
}
