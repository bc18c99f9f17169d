//! One search for a group of askers who stand close together. Each body is then offered to every lane at once.

use super::Askers;
use super::later_tags::LaterTags;
use crate::buffer::Paged;
use crate::geometry::Vec2;
use crate::index::{Chunks, widened};
use crate::library::Filter;
use crate::simd::{Floats, Ints, Lanes, Mask, Scalar, vectorized};
use crate::solve::Context;
use crate::solve::search::Sifted;

/// A group that covers more than this many times one asker's ground is not even counted.
const WIDEST_HUDDLE: f32 = 32.0;

/// The bodies near a group.
pub(super) struct Huddle<S: Lanes> {
    chunks: Chunks,
    /// Each body's rank in the index, and its first tag word.
    ranks: Paged,
    tags: Paged,
    len: usize,
    /// Whether the askers' sieves differ, so that nobody has been sifted out yet.
    pub needs_sifting: bool,
    passing: Paged,
    later: LaterTags<S>,
}

impl<S: Lanes> Default for Huddle<S> {
    fn default() -> Self {
        let (chunks, ranks, tags, len, needs_sifting, passing, later) = Default::default();
        Self { chunks, ranks, tags, len, needs_sifting, passing, later }
    }
}

impl<S: Lanes> Huddle<S> {
    /// Searches for the whole group, unless that would cost more than a search for each asker.
    #[cfg_attr(optimized, inline(always))]
    pub fn gather(&mut self, s: S, cx: &Context, askers: &Askers<S>) -> bool {
        let blocks = askers.reach.blocks(s, &cx.index.grid);
        let block = blocks.union();
        let widening = block.cells(Scalar) / blocks.cells(s).lanes()[0];
        if widening > WIDEST_HUDDLE || cx.index.grid.is_one_cell() {
            return false;
        }
        vectorized!(s, {
            let population = self.chunks.list_one(s, cx.index, &block).iter().map(|chunk| chunk.len()).sum();
            // Measured, in units of the time that one body of a huddle takes.
            let cost_apart =
                askers.able.count() as f32 * (10.0 + population as f32 / widening * (3.0 / S::COUNT as f32));
            if population as f32 > cost_apart {
                return false;
            }

            let (sieve, patch) = (askers.sieve, Patch::around(s, askers));
            let needs_sifting = !askers.sieve.is_common(s);
            let (ranks, tags) = (self.ranks.room(population), self.tags.room(population));
            let (columns, mut len) = (cx.index.columns(), 0);
            for chunk in self.chunks.all() {
                let body = columns.load(s, chunk.rank());
                let near = chunk.in_use(s) & patch.reaches(body.point.ground());
                let kept = if needs_sifting { near } else { sieve.sift_plainly(s, near, &body) };
                (s.iota() + s.int(chunk.rank() as i32)).compress(kept).store(&mut ranks[len..]);
                body.tags.compress(kept).store(&mut tags[len..]);
                len += kept.count();
            }
            (self.len, self.needs_sifting) = (len, needs_sifting);
            if cx.bodies.has_more_tags() {
                let slots = self.later.reset();
                for first in (0..len).step_by(S::COUNT) {
                    slots.push(cx.index.slots(s, s.load(&ranks[first..])));
                }
            }
            true
        })
    }

    /// Whether [`sift`](Self::sift) costs less than searching again for this many askers apart.
    #[cfg_attr(optimized, inline(always))]
    pub fn is_cheap_to_blame(&self, askers: usize) -> bool {
        self.len < 6 * askers
    }

    /// The lanes in which anyone passes each of a search's filters.
    #[cfg_attr(optimized, inline(always))]
    pub fn sift(&mut self, s: S, cx: &Context, askers: &Askers<S>) -> Sifted<S> {
        vectorized!(s, {
            let (columns, patch, mut len) = (cx.index.columns(), Patch::around(s, askers), 0);
            for chunk in self.chunks.all() {
                let near = chunk.in_use(s) & patch.reaches(columns.load(s, chunk.rank()).point.ground());
                (s.iota() + s.int(chunk.rank() as i32)).compress(near).store(&mut self.passing.room(len)[len..]);
                len += near.count();
            }
            let (reach, sieve) = (askers.reach, askers.sieve);
            let mut any = Sifted::nobody(s);
            for &rank in &self.passing.values()[..len] {
                let body = columns.splat(s, rank as usize);
                any = any.or(sieve.sift(s, cx.bodies, reach.holds(!s.none(), reach.feet(s, body.point)), &body));
            }
            any
        })
    }

    /// The ranks of those who pass a filter.
    #[cfg_attr(optimized, inline(always))]
    pub fn passing(&mut self, s: S, cx: &Context, filter: &Filter) -> &[i32] {
        let (passing, term, mut count) = (self.passing.room(self.len), filter.first_term(), 0);
        let later = self.later.passing(s, cx.bodies, filter);
        let bodies = self.ranks.values().chunks_exact(S::COUNT).zip(self.tags.values().chunks_exact(S::COUNT));
        for (n, (ranks, tags)) in (0..self.len.div_ceil(S::COUNT)).zip(bodies) {
            let mut passes = s.first(self.len - n * S::COUNT) & term.passes(s, s.load(tags));
            if let Some(later) = later {
                passes = passes & later[n];
            }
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
