//! Each asker's own search.
//!
//! The scan runs across bodies, one asker at a time, and lists slots. The lists can then be read in two ways: as
//! [members](Member), across askers, which suits many rows that ask the same simple thing; or as [bunches](Bunch),
//! across bodies, which wastes nothing when only some askers get far or their pools differ in size.

use super::Context;
use super::search::{Reach, Sieve, Sifted};
use crate::bodies::Bodies;
use crate::buffer::Paged;
use crate::geometry::{Point, Vec3};
use crate::index::{Chunk, Chunks, Scanned};
use crate::simd::{Ints, Lanes, MAX_LANES, Mask, vectorized};

/// Every asker's `k`-th body, each in its asker's lane.
#[derive(Clone, Copy)]
pub(crate) struct Member<S: Lanes> {
    pub feet: Vec3<S>,
    /// The first tag word.
    pub tags: S::I,
    pub slot: S::I,
    /// The lanes that have a body here.
    pub present: S::M,
}

/// Up to a vector of one asker's bodies.
#[derive(Clone, Copy)]
pub(crate) struct Bunch<S: Lanes> {
    pub feet: Vec3<S>,
    /// The first tag word.
    pub tags: S::I,
    pub slots: S::I,
    pub present: S::M,
    /// The asker's lane.
    pub asker: usize,
}

pub(crate) struct Pool<S: Lanes> {
    /// The lanes that have searched.
    searched: u32,
    chunks: Chunks,
    /// Every lane's list, `interval` apart.
    slots: Paged,
    interval: usize,
    counts: [i32; MAX_LANES],
    /// Each is empty until it is first read.
    members: Vec<Member<S>>,
    bunches: Vec<Bunch<S>>,
}

impl<S: Lanes> Default for Pool<S> {
    fn default() -> Self {
        let (searched, chunks, slots, interval, counts, members, bunches) = Default::default();
        Self { searched, chunks, slots, interval, counts, members, bunches }
    }
}

impl<S: Lanes> Pool<S> {
    /// Forgets the last group's search.
    #[cfg_attr(optimized, inline(always))]
    pub fn reset(&mut self) {
        (self.searched, self.counts) = Default::default();
        self.members.clear();
        self.bunches.clear();
    }

    /// Makes sure that `needed` have searched. If that takes a search, all of `open` do, as later rows may want it.
    #[cfg_attr(optimized, inline(always))]
    pub fn cover(&mut self, s: S, cx: &Context, reach: &Reach<S>, sieve: &Sieve<S>, needed: S::M, open: S::M) {
        if needed.bits() & !self.searched != 0 {
            self.search(s, cx, reach, sieve, open);
        }
    }

    /// Searches for these lanes, and leaves the others with nobody.
    #[cfg_attr(optimized, inline(always))]
    pub fn search(&mut self, s: S, cx: &Context, reach: &Reach<S>, sieve: &Sieve<S>, lanes: S::M) {
        self.reset();
        self.searched = lanes.bits();
        vectorized!(s, {
            let populations = self.chunks.list(s, cx.index, &reach.blocks(s, &cx.index.grid), lanes);
            self.interval = populations.largest() as usize + S::COUNT;
            let slots = self.slots.room(self.interval * S::COUNT);
            let starts = s.iota() * s.int(self.interval as i32);
            let mut ends = starts;
            let (bodies, columns) = (cx.bodies, cx.index.columns());
            // The usual search gets a loop of its own, with no tests for the unusual in it.
            if reach.is_plain() && sieve.is_plain(s) {
                for chunk in self.chunks.iter() {
                    let (lane, body) = (chunk.lane::<S>(), columns.load(s, chunk.rank()));
                    // In this order the CPU has two short chains of tests to overlap, and not one long one.
                    let reach = reach
                        .lane(s, lane)
                        .plain()
                        .only(s, sieve.lane(s, lane).sift_plainly(s, chunk.in_use(s), &body));
                    append(slots, &mut ends.lanes_mut()[lane], &body, reach.within_radius(reach.feet(s, body.point)));
                }
            } else {
                for chunk in self.chunks.iter() {
                    let body = columns.load(s, chunk.rank());
                    let free = sift(s, bodies, (reach, sieve), chunk, &body).free;
                    append(slots, &mut ends.lanes_mut()[chunk.lane::<S>()], &body, free);
                }
            }
            (ends - starts).store(&mut self.counts);
        });
    }

    /// The lanes that found anybody.
    #[cfg_attr(optimized, inline(always))]
    pub fn occupied(&self, s: S) -> S::M {
        s.int(0).lt(s.load(&self.counts))
    }

    /// `reach` must be that of the search.
    #[cfg_attr(optimized, inline(always))]
    pub fn transpose(&mut self, s: S, cx: &Context, reach: &Reach<S>) -> &[Member<S>] {
        let (counts, members) = (s.load(&self.counts), &mut self.members);
        let (slots, interval, places) = (self.slots.values(), self.interval, &cx.bodies.places[..]);
        if members.is_empty() {
            vectorized!(s, {
                let longest = counts.largest() as usize;
                for first in (0..longest).step_by(4) {
                    // A lane past the end of its list reads on into stale slots, and is marked absent.
                    let four = s.transpose(
                        #[cfg_attr(optimized, inline(always))]
                        |lane| slots[lane * interval + first..].first_chunk().expect("each list is padded"),
                    );
                    for (k, &slot) in (first..longest).zip(&four) {
                        let present = s.int(k as i32).lt(counts);
                        let [x, y, z, tags] = s.gather(places, present.select_int(slot, s.int(0)));
                        members.push(Member { feet: reach.feet(s, Point([x, y, z])), tags, slot, present });
                    }
                }
            });
        }
        &self.members
    }

    /// `reach` must be that of the search.
    #[cfg_attr(optimized, inline(always))]
    pub fn bunch(&mut self, s: S, cx: &Context, reach: &Reach<S>) -> &[Bunch<S>] {
        let (counts, bunches) = (&self.counts, &mut self.bunches);
        let (lists, interval, places) = (self.slots.values(), self.interval, &cx.bodies.places[..]);
        if bunches.is_empty() {
            vectorized!(s, {
                for first in (0..s.load(counts).largest()).step_by(S::COUNT) {
                    for asker in s.int(first).lt(s.load(counts)).each() {
                        let present = s.first((counts[asker] - first) as usize);
                        let slots = present.select_int(s.load(&lists[asker * interval + first as usize..]), s.int(0));
                        let [x, y, z, tags] = s.gather(places, slots);
                        let feet = reach.lane(s, asker).feet(s, Point([x, y, z]));
                        bunches.push(Bunch { feet, tags, slots, present, asker });
                    }
                }
            });
        }
        &self.bunches
    }

    /// What [`bunch`](Self::bunch) gave.
    #[cfg_attr(optimized, inline(always))]
    pub fn bunches(&self) -> &[Bunch<S>] {
        &self.bunches
    }

    /// Each of these lanes' [lack](Sifted::lack).
    /// It searches again, and leaves the lists as they are.
    #[cfg_attr(optimized, inline(always))]
    pub fn lack(&mut self, s: S, cx: &Context, reach: &Reach<S>, sieve: &Sieve<S>, lanes: S::M) -> S::I {
        vectorized!(s, {
            self.chunks.list(s, cx.index, &reach.blocks(s, &cx.index.grid), lanes);
            let (columns, mut seen, mut allowed, mut free) = (cx.index.columns(), 0, 0, 0);
            for chunk in self.chunks.iter() {
                let (lane, sifted) =
                    (chunk.lane::<S>(), sift(s, cx.bodies, (reach, sieve), chunk, &columns.load(s, chunk.rank())));
                seen |= u32::from(sifted.seen.any()) << lane;
                allowed |= u32::from(sifted.allowed.any()) << lane;
                free |= u32::from(sifted.free.any()) << lane;
            }
            Sifted::<S> { seen: s.mask(seen), allowed: s.mask(allowed), free: s.mask(free) }.lack(s)
        })
    }
}

/// Puts a chunk through its lane's search.
#[cfg_attr(optimized, inline(always))]
fn sift<S: Lanes>(
    s: S,
    bodies: &Bodies,
    (reach, sieve): (&Reach<S>, &Sieve<S>),
    chunk: Chunk,
    body: &Scanned<S>,
) -> Sifted<S> {
    let (reach, sieve) = (reach.lane(s, chunk.lane::<S>()), sieve.lane(s, chunk.lane::<S>()));
    sieve.sift(s, bodies, reach.holds(chunk.in_use(s), reach.feet(s, body.point)), body)
}

#[cfg_attr(optimized, inline(always))]
fn append<S: Lanes>(slots: &mut [i32], end: &mut i32, body: &Scanned<S>, kept: S::M) {
    body.slots().compress(kept).store(&mut slots[*end as u32 as usize..]);
    *end += kept.count() as i32;
}
