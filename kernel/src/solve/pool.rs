//! Each asker's own search, turned on its side so that the rules can run across askers.
//!
//! The scan runs across bodies, one asker at a time, and lists slots. Member `k` of the pool is then every asker's
//! `k`-th body, each in its asker's lane.

use super::Context;
use super::search::{Reach, Sieve};
use crate::answer::Refusal;
use crate::geometry::{Point, Vec3};
use crate::index::room;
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
    /// Each lane's [`Refusal`] should nobody suit: the filter that removed its last body, or else the tags.
    lack: [i32; MAX_LANES],
    /// Every lane's list, end to end.
    slots: Vec<i32>,
    starts: [usize; MAX_LANES],
    counts: [i32; MAX_LANES],
    pub members: Vec<Member<S>>,
}

impl<S: Lanes> Default for Pool<S> {
    fn default() -> Self {
        let (lack, starts, counts) = ([0; MAX_LANES], [0; MAX_LANES], [0; MAX_LANES]);
        Self { searched: 0, lack, slots: Vec::new(), starts, counts, members: Vec::new() }
    }
}

impl<S: Lanes> Pool<S> {
    /// Searches for these lanes, and leaves the others with nobody.
    #[inline(always)]
    pub fn fill(&mut self, s: S, cx: &Context, reach: &Reach<S>, sieve: &Sieve<S>, lanes: S::M) {
        self.list(s, cx, reach, sieve, lanes);
        self.transpose(s, cx, reach);
        self.searched = lanes.bits();
    }

    #[inline(always)]
    pub fn lack(&self, s: S) -> S::I {
        s.load(&self.lack)
    }

    /// The first half of [`fill`](Self::fill), which is enough for [`lack`](Self::lack).
    #[inline(always)]
    pub fn list(&mut self, s: S, cx: &Context, reach: &Reach<S>, sieve: &Sieve<S>, lanes: S::M) {
        vectorized!(s, {
            let (bodies, columns) = (cx.bodies, cx.index.columns());
            let blocks = reach.blocks(s, &cx.index.grid);
            let mut len = 0;
            (self.starts, self.counts) = ([0; MAX_LANES], [0; MAX_LANES]);
            for lane in lanes.each() {
                let (reach, sieve) = (reach.lane(s, lane), sieve.lane(s, lane));
                let (start, mut seen, mut allowed) = (len, s.none(), s.none());
                cx.index.spans(
                    blocks.lane(lane),
                    #[inline(always)]
                    |mut rank, end| {
                        let slots = room(&mut self.slots, len + end - rank);
                        while rank < end {
                            let body = columns.load(s, rank);
                            let in_reach = reach.holds(s.first(end - rank), reach.feet(s, body.point));
                            let sifted = sieve.sift(s, bodies, in_reach, &body);
                            body.slots().compress(sifted.free).store(&mut slots[len..]);
                            len += sifted.free.count();
                            (seen, allowed) = (seen | sifted.seen, allowed | sifted.allowed);
                            rank += S::COUNT;
                        }
                    },
                );
                (self.starts[lane], self.counts[lane]) = (start, (len - start) as i32);
                let passed = i32::from(seen.any()) + i32::from(allowed.any()) + i32::from(len > start);
                self.lack[lane] = Refusal::NoCandidates as i32 + passed;
            }
        });
    }

    #[inline(always)]
    fn transpose(&mut self, s: S, cx: &Context, reach: &Reach<S>) {
        vectorized!(s, {
            let longest = self.counts.into_iter().fold(0, i32::max) as usize;
            let last_start = self.starts.into_iter().fold(0, usize::max);
            // A lane past the end of its list reads on into whatever follows, and is marked absent.
            let slots = &*room(&mut self.slots, last_start + longest);
            let (counts, places) = (s.load(&self.counts), &cx.bodies.places[..]);
            self.members.clear();
            self.members.reserve(longest);
            for first in (0..longest).step_by(4) {
                let four = s.transpose(
                    #[inline(always)]
                    |lane| slots[self.starts[lane] + first..].first_chunk().expect("the list is padded"),
                );
                for (k, &slot) in (first..longest).zip(&four) {
                    let [x, y, z, tags] = s.gather(places, slot);
                    let feet = reach.feet(s, Point([x, y, z]));
                    self.members.push(Member { feet, tags, slot, present: s.int(k as i32).lt(counts) });
                }
            }
        });
    }
}

const _: () = assert!(
    Refusal::Team as i32 == Refusal::NoCandidates as i32 + 1
        && Refusal::AlreadyPairing as i32 == Refusal::NoCandidates as i32 + 2
        && Refusal::TargetTags as i32 == Refusal::NoCandidates as i32 + 3,
    "a search's refusal is found by counting the filters passed"
);
