//! The stretches of the index that some searches will read, listed before any is.
//!
//! A search reads a few short spans of random length, so looping over each would mispredict a branch for nearly every
//! one. Here the spans of all lanes are cut into chunks together, and then one loop reads them all.

use bytemuck::{Pod, Zeroable};

use super::{Blocks, Index};
use crate::buffer::Paged;
use crate::simd::{Ints, Lanes, Mask, Scalar};

/// Up to a vector of consecutive ranks, and the lane that searches them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Chunk(i32);

impl Chunk {
    /// In each lane, the chunk of lane 0 that starts at `rank` in a span that ends at `end`.
    #[cfg_attr(optimized, inline(always))]
    fn pack<S: Lanes>(s: S, rank: S::I, end: S::I) -> S::I {
        rank.shift_left(8) + (end - rank - s.int(1)).min(s.int(S::COUNT as i32 - 1)).shift_left(4)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn len(self) -> usize {
        (self.0 >> 4 & 15) as usize + 1
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn rank(self) -> usize {
        (self.0 as u32 >> 8) as usize
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn in_use<S: Lanes>(self, s: S) -> S::M {
        s.mask((2 << (self.0 >> 4 & 15)) - 1)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn lane<S: Lanes>(self) -> usize {
        self.0 as usize % S::COUNT
    }
}

#[derive(Default)]
pub(crate) struct Chunks {
    list: Paged,
    len: usize,
}

impl Chunks {
    /// Lists chunks that hold every body of each lane's block once, and perhaps others. Returns each lane's total.
    #[cfg_attr(optimized, inline(always))]
    pub fn list<S: Lanes>(&mut self, s: S, index: &Index, blocks: &Blocks<S>, lanes: S::M) -> S::I {
        let mut runs = index.grid.runs(s, blocks, lanes);
        let zero = s.int(0);
        let (mut len, mut totals) = (0, zero);
        loop {
            // A search's usual three strips are looked up together, so that their cache misses overlap.
            let (mut spans, mut longest) = ([[zero; 2]; 3], zero);
            for span in &mut spans {
                let Some([first, end]) = runs.next(s) else { break };
                *span = [s.gather_words(&index.starts, first), s.gather_words(&index.starts, end)];
                (totals, longest) = (totals + (span[1] - span[0]), longest.max(span[1] - span[0]));
            }
            for skipped in (0..longest.largest()).step_by(S::COUNT) {
                let list = self.list.room(len + 2 * S::COUNT);
                for [first, end] in spans {
                    let rank = first + s.int(skipped);
                    (Chunk::pack(s, rank, end) + s.iota()).compress(rank.lt(end)).store(&mut list[len..]);
                    len += rank.lt(end).count();
                }
            }
            if runs.is_finished(s) {
                break;
            }
        }
        self.len = len;
        totals
    }

    /// [`list`](Self::list) for a single block.
    #[cfg_attr(optimized, inline(always))]
    pub fn list_one<S: Lanes>(&mut self, s: S, index: &Index, block: &Blocks<Scalar>) -> &[Chunk] {
        let mut len = 0;
        for span in index.spans(block) {
            let count = span.len().div_ceil(S::COUNT);
            let (list, mut listed) = (self.list.room(len + count), 0);
            // Nearly every span takes just one turn, which keeps the branch predictable.
            loop {
                let ranks = s.int((span.start + listed * S::COUNT) as i32) + s.iota().shift_left(S::COUNT.ilog2());
                Chunk::pack(s, ranks, s.int(span.end as i32)).store(&mut list[len + listed..]);
                listed += S::COUNT;
                if listed >= count {
                    break;
                }
            }
            len += count;
        }
        self.len = len;
        self.all()
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn all(&self) -> &[Chunk] {
        bytemuck::cast_slice(&self.list.values()[..self.len])
    }

    /// Keeps only the chunks of these lanes.
    #[cfg_attr(optimized, inline(always))]
    pub fn retain<S: Lanes>(&mut self, _: S, lanes: S::M) {
        let (list, lanes, mut kept) = (&mut self.list.values_mut()[..self.len], lanes.bits(), 0);
        for n in 0..list.len() {
            let chunk = list[n];
            list[kept] = chunk;
            kept += (lanes >> Chunk(chunk).lane::<S>() & 1) as usize;
        }
        self.len = kept;
    }
}
