//! One search for a group of askers who stand close together. Each body is then offered to every lane at once.

use super::search::Sifted;
use super::{Askers, Context};
use crate::buffer::Paged;
use crate::geometry::Vec2;
use crate::index::{Chunks, widened};
use crate::library::Filter;
use crate::simd::{Floats, Ints, Lanes, Mask, vectorized};

/// A group that covers more than this many times one asker's ground is not even counted.
const WIDEST_HUDDLE: f32 = 32.0;

/// The bodies near a group.
#[derive(Default)]
pub(crate) struct Huddle {
    chunks: Chunks,
    /// Each body's rank in the index, and its first tag word.
    ranks: Paged,
    tags: Paged,
    len: usize,
    /// Whether the askers' sieves differ, so that nobody has been sifted out yet.
    pub needs_sifting: bool,
    passing: Paged,
}

impl Huddle {
    /// Searches for the whole group, unless that would cost more than a search for each asker.
    #[cfg_attr(optimized, inline(always))]
    pub fn gather<S: Lanes>(&mut self, s: S, cx: &Context, askers: &Askers<S>) -> bool {
        let blocks = askers.reach.blocks(s, &cx.index.grid);
        let block = blocks.union(s);
        let widening = block.cells(s).lanes()[0] / blocks.cells(s).lanes()[0];
        if widening > WIDEST_HUDDLE || cx.index.grid.is_one_cell() {
            return false;
        }
        vectorized!(s, {
            let population = self.chunks.list_one(s, cx.index, &block);
            // Measured, in units of the time that one body of a huddle takes.
            let cost_apart =
                askers.active.count() as f32 * (10.0 + population as f32 / widening * (3.0 / S::COUNT as f32));
            if population as f32 > cost_apart {
                return false;
            }

            let (sieve, patch) = (askers.sieve.lane(s, 0), Patch::around(s, askers));
            let needs_sifting = !askers.sieve.is_common(s);
            let (ranks, tags) = (self.ranks.room(population), self.tags.room(population));
            let (columns, mut len) = (cx.index.columns(), 0);
            for chunk in self.chunks.iter() {
                let body = columns.load(s, chunk.rank());
                let near = chunk.in_use(s) & patch.reaches(body.point.ground());
                let kept = if needs_sifting { near } else { sieve.sift_plainly(s, near, &body) };
                (s.iota() + s.int(chunk.rank() as i32)).compress(kept).store(&mut ranks[len..]);
                body.tags.compress(kept).store(&mut tags[len..]);
                len += kept.count();
            }
            (self.len, self.needs_sifting) = (len, needs_sifting);
            true
        })
    }

    /// Whether [`lack`](Self::lack) costs less than searching again for this many askers apart.
    #[cfg_attr(optimized, inline(always))]
    pub fn is_cheap_to_blame(&self, askers: usize) -> bool {
        self.len < 6 * askers
    }

    /// Each lane's [lack](Sifted::lack).
    #[cfg_attr(optimized, inline(always))]
    pub fn lack<S: Lanes>(&mut self, s: S, cx: &Context, askers: &Askers<S>) -> S::I {
        vectorized!(s, {
            let (columns, patch, mut len) = (cx.index.columns(), Patch::around(s, askers), 0);
            for chunk in self.chunks.iter() {
                let near = chunk.in_use(s) & patch.reaches(columns.load(s, chunk.rank()).point.ground());
                (s.iota() + s.int(chunk.rank() as i32)).compress(near).store(&mut self.passing.room(len)[len..]);
                len += near.count();
            }
            let (reach, sieve) = (askers.reach, askers.sieve);
            let mut any = Sifted::<S> { seen: s.none(), allowed: s.none(), free: s.none() };
            for &rank in &self.passing.values()[..len] {
                let body = columns.splat(s, rank as usize);
                let Sifted { seen, allowed, free } =
                    sieve.sift(s, cx.bodies, reach.holds(!s.none(), reach.feet(s, body.point)), &body);
                any = Sifted { seen: any.seen | seen, allowed: any.allowed | allowed, free: any.free | free };
            }
            any.lack(s)
        })
    }

    /// The ranks of those who pass a filter.
    #[cfg_attr(optimized, inline(always))]
    pub fn passing<S: Lanes>(&mut self, s: S, cx: &Context, filter: &Filter) -> &[i32] {
        let (passing, test, mut count) = (self.passing.room(self.len), filter.test(s), 0);
        let bodies = self.ranks.values().chunks_exact(S::COUNT).zip(self.tags.values().chunks_exact(S::COUNT));
        for (first, (ranks, tags)) in (0..self.len).step_by(S::COUNT).zip(bodies) {
            let passes =
                test.passes(s, cx.bodies, s.first(self.len - first), s.load(tags), |lane| cx.index.slot(ranks[lane]));
            s.load(ranks).compress(passes).store(&mut passing[count..]);
            count += passes.count();
        }
        &passing[..count]
    }
}

/// The rectangle that the askers stand in, and a radius about it that covers all their searches.
struct Patch<S: Lanes> {
    low: Vec2<S>,
    high: Vec2<S>,
    radius_squared: S::F,
}

impl<S: Lanes> Patch<S> {
    #[cfg_attr(optimized, inline(always))]
    fn around(s: S, askers: &Askers<S>) -> Self {
        let [x, y, _] = askers.reach.origin.0;
        let radius = widened(s, s.float(-(-askers.reach.radius).smallest()));
        Self {
            low: Vec2::splat(s, [x.smallest() as f32, y.smallest() as f32]),
            high: Vec2::splat(s, [x.largest() as f32, y.largest() as f32]),
            radius_squared: radius * radius,
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn reaches(&self, point: Vec2<S>) -> S::M {
        let nearest = Vec2 { x: point.x.max(self.low.x).min(self.high.x), y: point.y.max(self.low.y).min(self.high.y) };
        (point - nearest).length_squared().le(self.radius_squared)
    }
}
