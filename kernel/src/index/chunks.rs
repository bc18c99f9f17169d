//! The stretches of the index that some searches will read, listed before any is.
//!
//! A search reads a few short spans of random length, so looping over each would mispredict a branch for nearly every
//! one. Here the spans of all lanes are cut into chunks together, and then one loop reads them all.

use super::{Blocks, Index, Runs};
use crate::buffer::Paged;
use crate::simd::{Ints, Lanes, Mask};

/// Up to a vector of consecutive ranks, and the lane that searches them.
#[derive(Clone, Copy)]
pub(crate) struct Chunk(i32);

impl Chunk {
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
        self.list_runs(s, index, index.grid.runs(s, blocks, lanes))
    }

    /// [`list`](Self::list) for one block that is in every lane. The chunks' lanes mean nothing.
    #[cfg_attr(optimized, inline(always))]
    pub fn list_one<S: Lanes>(&mut self, s: S, index: &Index, block: &Blocks<S>) -> usize {
        let runs = index.grid.runs(s, block, !s.none()).spread(s);
        self.list_runs(s, index, runs).lanes().iter().sum::<i32>() as usize
    }

    #[cfg_attr(optimized, inline(always))]
    fn list_runs<S: Lanes>(&mut self, s: S, index: &Index, mut runs: Runs<S>) -> S::I {
        let (zero, last_lane) = (s.int(0), s.int(S::COUNT as i32 - 1));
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
                    let last_in_use = (end - rank - s.int(1)).min(last_lane);
                    let chunks = rank.shift_left(8) + last_in_use.shift_left(4) + s.iota();
                    chunks.compress(rank.lt(end)).store(&mut list[len..]);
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

    #[cfg_attr(optimized, inline(always))]
    pub fn iter(&self) -> impl Iterator<Item = Chunk> {
        self.list.values()[..self.len].iter().map(|&chunk| Chunk(chunk))
    }
}
