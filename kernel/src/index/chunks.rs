//! The stretches of the index that some searches will read, listed before any is.
//!
//! Spans are short and their lengths random, so looping over each would mispredict a branch for nearly every one.
//! Listing them a vector's worth at a time takes no branch, and then one loop reads them all.

use super::{Block, Index, room};
use crate::simd::{Ints, Lanes};

/// Up to a vector of consecutive ranks, and the lane that searches them.
#[derive(Clone, Copy)]
pub(crate) struct Chunk(i32);

impl Chunk {
    #[inline(always)]
    pub fn rank(self) -> usize {
        (self.0 as u32 >> 8) as usize
    }

    #[inline(always)]
    pub fn in_use<S: Lanes>(self, s: S) -> S::M {
        s.mask((2 << (self.0 >> 4 & 15)) - 1)
    }

    #[inline(always)]
    pub fn lane<S: Lanes>(self) -> usize {
        self.0 as usize % S::COUNT
    }
}

#[derive(Default)]
pub(crate) struct Chunks {
    list: Vec<i32>,
    len: usize,
}

impl Chunks {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds chunks that hold every body of a block once, and perhaps others.
    #[inline(always)]
    pub fn add<S: Lanes>(&mut self, s: S, index: &Index, block: Block, lane: usize) {
        let (count, mut len) = (S::COUNT as i32, self.len);
        let steps = s.iota() * s.int(count);
        index.spans(
            block,
            #[inline(always)]
            |start, end| {
                let chunks = (end - start).div_ceil(S::COUNT);
                let list = &mut room(&mut self.list, len + chunks)[len..];
                let mut written = 0;
                loop {
                    let rank = steps + s.int((start + written * S::COUNT) as i32);
                    let last_in_use = (s.int(end as i32 - 1) - rank).min(s.int(count - 1));
                    (rank.shift_left(8) + last_in_use.shift_left(4) + s.int(lane as i32)).store(&mut list[written..]);
                    written += S::COUNT;
                    if written >= chunks {
                        break;
                    }
                }
                len += chunks;
            },
        );
        self.len = len;
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = Chunk> {
        self.list[..self.len].iter().map(|&chunk| Chunk(chunk))
    }
}
