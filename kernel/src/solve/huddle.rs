//! One search for a group of askers who stand close together. Each body is then offered to every lane at once.

use super::search::Sieve;
use super::{Askers, Context};
use crate::buffer::{Paged, room};
use crate::index::Chunks;
use crate::library::Filter;
use crate::simd::{Floats, Ints, Lanes, Mask};

/// A group that covers more than this many times one asker's ground is not even counted.
const WIDEST_HUDDLE: f32 = 32.0;

/// The bodies near a group, by their ranks in the index.
#[derive(Default)]
pub(crate) struct Huddle {
    chunks: Chunks,
    /// For each chunk, a bit for each body that the group's common sieve keeps.
    kept: Vec<u32>,
    /// Whether the askers' sieves differ, so that nobody has been sifted out yet.
    pub needs_sifting: bool,
    ranks: Paged,
}

impl Huddle {
    /// Searches for the whole group, unless that would cost more than a search for each asker.
    #[inline(always)]
    pub fn gather<S: Lanes>(&mut self, s: S, cx: &Context, askers: &Askers<S>) -> bool {
        let blocks = askers.reach.blocks(s, &cx.index.grid);
        let block = blocks.union(s);
        let widening = block.cells(s).lanes()[0] / blocks.cells(s).lanes()[0];
        if widening > WIDEST_HUDDLE {
            return false;
        }
        let population = self.chunks.list_one(s, cx.index, &block) as f32;
        // Measured, in units of the time that one body of a huddle takes.
        let cost_apart = askers.active.count() as f32 * (8.0 + population / widening * (2.0 / S::COUNT as f32));
        if population > cost_apart {
            return false;
        }

        let (sieve, columns) = (Sieve::lane(&askers.sieve, s, 0), cx.index.columns());
        self.needs_sifting = !askers.sieve.is_common(s);
        let kept = room(&mut self.kept, self.chunks.len());
        for (chunk, kept) in self.chunks.iter().zip(kept) {
            let sifted =
                Sieve { sparing: 0, ..sieve }.sift(s, cx.bodies, chunk.in_use(s), &columns.load(s, chunk.rank()));
            *kept = if self.needs_sifting { chunk.in_use(s) } else { sifted.free }.bits();
        }
        true
    }

    /// The ranks of those who pass a filter.
    #[inline(always)]
    pub fn passing<S: Lanes>(&mut self, s: S, cx: &Context, filter: &Filter) -> &[i32] {
        let (ranks, columns) = (self.ranks.room(self.chunks.len() * S::COUNT), cx.index.columns());
        let mut count = 0;
        for (chunk, &kept) in self.chunks.iter().zip(&self.kept) {
            let body = columns.load(s, chunk.rank());
            let passing = filter.passes(s, cx.bodies, s.mask(kept), body.tags, body.slots());
            (s.iota() + s.int(chunk.rank() as i32)).compress(passing).store(&mut ranks[count..]);
            count += passing.count();
        }
        &ranks[..count]
    }
}
