//! Each asker's own search, turned on its side so that the rules can run across askers.
//!
//! The scan runs across bodies, one asker at a time, and lists slots. Member `k` of the pool is then every asker's
//! `k`-th body, each in its asker's lane.

use super::Context;
use super::search::{Reach, Sieve, Sifted};
use crate::answer::Refusal;
use crate::buffer::Paged;
use crate::geometry::{Point, Vec3};
use crate::index::{Chunks, Scanned};
use crate::simd::{Ints, Lanes, MAX_LANES, Mask, vectorized};

/// One body in each lane, as that lane's asker sees it.
#[derive(Clone, Copy)]
pub(crate) struct Member<S: Lanes> {
    pub feet: Vec3<S>,
    /// The first tag word.
    pub tags: S::I,
    pub slot: S::I,
    /// The lanes that have a body here.
    pub present: S::M,
}

pub(crate) struct Pool<S: Lanes> {
    /// The lanes that have searched.
    pub searched: u32,
    chunks: Chunks,
    /// Every lane's list, at even intervals.
    slots: Paged,
    pub members: Vec<Member<S>>,
}

impl<S: Lanes> Default for Pool<S> {
    fn default() -> Self {
        let (chunks, slots, members) = Default::default();
        Self { searched: 0, chunks, slots, members }
    }
}

impl<S: Lanes> Pool<S> {
    /// Searches for these lanes, and leaves the others with nobody.
    #[inline(always)]
    pub fn fill(&mut self, s: S, cx: &Context, reach: &Reach<S>, sieve: &Sieve<S>, lanes: S::M) {
        self.searched = lanes.bits();
        vectorized!(s, {
            let populations = self.chunks.list(s, cx.index, &reach.blocks(s, &cx.index.grid), lanes);
            let interval = populations.largest() as usize + S::COUNT;
            let slots = self.slots.room(interval * S::COUNT);
            let starts = s.iota() * s.int(interval as i32);
            let mut ends = starts;
            scan(
                s,
                cx,
                (reach, sieve),
                &self.chunks,
                #[inline(always)]
                |lane, body, sifted| {
                    let end = &mut ends.lanes_mut()[lane];
                    body.slots().compress(sifted.free).store(&mut slots[*end as u32 as usize..]);
                    *end += sifted.free.count() as i32;
                },
            );

            // A lane past the end of its list reads on into stale slots, and is marked absent.
            let (counts, places) = (ends - starts, &cx.bodies.places[..]);
            let longest = counts.largest() as usize;
            self.members.clear();
            for first in (0..longest).step_by(4) {
                let four = s.transpose(
                    #[inline(always)]
                    |lane| slots[lane * interval + first..].first_chunk().expect("each list is padded"),
                );
                for (k, &slot) in (first..longest).zip(&four) {
                    let present = s.int(k as i32).lt(counts);
                    let slot = present.select_int(slot, s.int(0));
                    let [x, y, z, tags] = s.gather(places, slot);
                    self.members.push(Member { feet: reach.feet(s, Point([x, y, z])), tags, slot, present });
                }
            }
        });
    }

    /// The lanes that found anybody.
    #[inline(always)]
    pub fn occupied(&self, s: S) -> S::M {
        match self.members.first() {
            Some(first) => first.present,
            None => s.none(),
        }
    }

    /// Each of these lanes' [`Refusal`] should nobody suit: the filter that removed its last body, or else the tags.
    /// It searches again, and leaves the members as they are.
    #[inline(always)]
    pub fn lack(&mut self, s: S, cx: &Context, reach: &Reach<S>, sieve: &Sieve<S>, lanes: S::M) -> S::I {
        vectorized!(s, {
            self.chunks.list(s, cx.index, &reach.blocks(s, &cx.index.grid), lanes);
            let mut passed = [0; MAX_LANES];
            scan(
                s,
                cx,
                (reach, sieve),
                &self.chunks,
                #[inline(always)]
                |lane, _, Sifted { seen, allowed, free }| {
                    passed[lane] =
                        passed[lane].max(i32::from(seen.any()) + i32::from(allowed.any()) + i32::from(free.any()));
                },
            );
            s.int(Refusal::NoCandidates as i32) + s.load(&passed)
        })
    }
}

const _: () = assert!(
    Refusal::Team as i32 == Refusal::NoCandidates as i32 + 1
        && Refusal::AlreadyPairing as i32 == Refusal::NoCandidates as i32 + 2
        && Refusal::TargetTags as i32 == Refusal::NoCandidates as i32 + 3,
    "a search's refusal is found by counting the filters passed"
);

/// Puts each chunk through its lane's search.
#[inline(always)]
fn scan<S: Lanes>(
    s: S,
    cx: &Context,
    (reach, sieve): (&Reach<S>, &Sieve<S>),
    chunks: &Chunks,
    mut visit: impl FnMut(usize, &Scanned<S>, Sifted<S>),
) {
    // The usual search gets a copy of the loop with no tests for the unusual in it.
    if reach.is_plain() && sieve.sparing == 0 {
        scan_as::<S, true>(s, cx, (reach, sieve), chunks, &mut visit);
    } else {
        scan_as::<S, false>(s, cx, (reach, sieve), chunks, &mut visit);
    }
}

#[inline(always)]
fn scan_as<S: Lanes, const PLAIN: bool>(
    s: S,
    cx: &Context,
    (reach, sieve): (&Reach<S>, &Sieve<S>),
    chunks: &Chunks,
    visit: &mut impl FnMut(usize, &Scanned<S>, Sifted<S>),
) {
    let (bodies, columns) = (cx.bodies, cx.index.columns());
    for chunk in chunks.iter() {
        let lane = chunk.lane::<S>();
        let (mut reach, mut sieve) = (reach.lane(s, lane), sieve.lane(s, lane));
        if PLAIN {
            (reach, sieve.sparing) = (reach.plain(), 0);
        }
        let body = columns.load(s, chunk.rank());
        let in_reach = reach.holds(chunk.in_use(s), reach.feet(s, body.point));
        visit(lane, &body, sieve.sift(s, bodies, in_reach, &body));
    }
}
