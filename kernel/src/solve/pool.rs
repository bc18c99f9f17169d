//! Each asker's own search, turned on its side so that the rules can run across askers.
//!
//! The scan runs across bodies, one asker at a time, and lists slots. Member `k` of the pool is then every asker's
//! `k`-th body, each in its asker's lane.

use super::Context;
use super::search::{Reach, Sieve};
use crate::answer::Refusal;
use crate::geometry::{Point, Vec3};
use crate::index::{Chunks, room};
use crate::simd::{Ints, Lanes, MAX_LANES, Mask, Record, vectorized};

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
    /// Before the first chunk and then after each: how many slots are listed, how many chunks had a body that is seen,
    /// and how many had one that is allowed.
    tallies: Vec<Record>,
    /// Every lane's list, end to end.
    slots: Vec<i32>,
    lists: Option<Lists<S>>,
    pub members: Vec<Member<S>>,
}

#[derive(Clone, Copy)]
struct Lists<S: Lanes> {
    starts: S::I,
    counts: S::I,
    lack: S::I,
}

impl<S: Lanes> Default for Pool<S> {
    fn default() -> Self {
        let (chunks, tallies, slots, members) = Default::default();
        Self { searched: 0, chunks, tallies, slots, lists: None, members }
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

    /// Each lane's [`Refusal`] should nobody suit: the filter that removed its last body, or else the tags.
    #[inline(always)]
    pub fn lack(&self, s: S) -> S::I {
        match &self.lists {
            Some(lists) => lists.lack,
            None => s.int(Refusal::NoCandidates as i32),
        }
    }

    /// The first half of [`fill`](Self::fill), which is enough for [`lack`](Self::lack).
    #[inline(always)]
    pub fn list(&mut self, s: S, cx: &Context, reach: &Reach<S>, sieve: &Sieve<S>, lanes: S::M) {
        vectorized!(s, {
            let blocks = reach.blocks(s, &cx.index.grid);
            let (mut first_chunks, mut last_chunks) = ([0; MAX_LANES], [0; MAX_LANES]);
            self.chunks.clear();
            for lane in lanes.each() {
                first_chunks[lane] = self.chunks.len() as i32;
                self.chunks.add(s, cx.index, blocks.lane(lane), lane);
                last_chunks[lane] = self.chunks.len() as i32;
            }

            // The usual search gets a loop with no tests for the unusual in it.
            if reach.is_plain() && sieve.sparing == 0 {
                self.scan::<true>(s, cx, reach, sieve);
            } else {
                self.scan::<false>(s, cx, reach, sieve);
            }

            let before = s.gather(&self.tallies, s.load(&first_chunks));
            let after = s.gather(&self.tallies, s.load(&last_chunks));
            let mut lack = s.int(Refusal::NoCandidates as i32);
            for filter in 0..3 {
                lack = lack + (after[filter] - before[filter]).min(s.int(1));
            }
            self.lists = Some(Lists { starts: before[0], counts: after[0] - before[0], lack });
        });
    }

    #[inline(always)]
    fn scan<const PLAIN: bool>(&mut self, s: S, cx: &Context, reach: &Reach<S>, sieve: &Sieve<S>) {
        let (bodies, columns) = (cx.bodies, cx.index.columns());
        let slots = room(&mut self.slots, self.chunks.len() * S::COUNT);
        let tallies = &mut room(&mut self.tallies, self.chunks.len())[1..];
        let (mut listed, mut seen, mut allowed) = (0, 0, 0);
        for (chunk, tally) in self.chunks.iter().zip(tallies) {
            let (mut reach, mut sieve) = (reach.lane(s, chunk.lane::<S>()), sieve.lane(s, chunk.lane::<S>()));
            if PLAIN {
                (reach, sieve.sparing) = (reach.plain(), 0);
            }
            let body = columns.load(s, chunk.rank());
            let in_reach = reach.holds(chunk.in_use(s), reach.feet(s, body.point));
            let sifted = sieve.sift(s, bodies, in_reach, &body);
            body.slots().compress(sifted.free).store(&mut slots[listed..]);
            listed += sifted.free.count();
            seen += i32::from(sifted.seen.any());
            allowed += i32::from(sifted.allowed.any());
            [tally[0], tally[1], tally[2]] = [listed as i32, seen, allowed];
        }
    }

    #[inline(always)]
    fn transpose(&mut self, s: S, cx: &Context, reach: &Reach<S>) {
        vectorized!(s, {
            self.members.clear();
            let Some(Lists { starts, counts, .. }) = self.lists else { return };
            let (longest, places) = (counts.largest() as usize, &cx.bodies.places[..]);
            // A lane past the end of its list reads on into whatever follows, and is marked absent.
            let slots = &*room(&mut self.slots, starts.largest() as usize + longest);
            for first in (0..longest).step_by(4) {
                let four = s.transpose(
                    #[inline(always)]
                    |lane| {
                        slots[starts.lanes()[lane] as u32 as usize + first..].first_chunk().expect("the list is padded")
                    },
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
