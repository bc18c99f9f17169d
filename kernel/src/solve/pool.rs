//! Each asker's own search, and the free bodies that it found.

use super::Asker;
use super::Context;
use super::search::{Reach, Sieve, Sifted};
use crate::answer::Refusal;
use crate::bodies::Bodies;
use crate::buffer::Paged;
use crate::geometry::{HalfAngle, Vec2, Vec3};
use crate::index::{Chunks, Scanned};
use crate::simd::{Floats, Ints, Lanes, MAX_LANES, Mask, Scalar, vectorized};

const COLUMNS: usize = 5;
/// How many of the columns a search fills.
pub(super) const WHOLE: usize = COLUMNS;
pub(super) const SLOTS_ONLY: usize = 1;
/// An asker with more bodies than this in its cells searches alone, so that the other lanes need no such room.
const MOST_SHARED: i32 = 512;

/// Up to a vector of a pool's bodies. The lanes that are not present hold stale but finite values.
#[derive(Clone, Copy)]
pub(crate) struct Bunch<S: Lanes> {
    pub feet: Vec3<S>,
    /// The first tag word.
    pub tags: S::I,
    pub slots: S::I,
    pub present: S::M,
}

/// A pool for each lane, or for one asker alone.
#[derive(Default)]
pub(crate) struct Pools {
    chunks: Chunks,
    /// For each lane: the X, Y and Z of the feet, the first tag word and the slot, each `stride` after the last.
    columns: Paged,
    stride: usize,
    lens: [i32; MAX_LANES],
    /// For an empty pool, how many of a search's filters anyone passed.
    filters_passed: [u8; MAX_LANES],
}

/// One asker's pool. A body's place in it is its *spot*.
#[derive(Clone, Copy)]
pub(crate) struct Pool<'a> {
    values: &'a [i32],
    stride: usize,
    pub len: usize,
    filters_passed: u8,
}

impl Pools {
    /// Searches for each of these lanes, and returns those that it had room for.
    #[cfg_attr(optimized, inline(always))]
    pub fn search<S: Lanes, const FILLED: usize>(
        &mut self,
        s: S,
        cx: &Context,
        reach: &Reach<S>,
        sieve: &Sieve<S>,
        lanes: S::M,
    ) -> S::M {
        vectorized!(s, {
            let populations = self.chunks.list(s, cx.index, &reach.blocks(s, &cx.index.grid), lanes);
            let crowded = s.int(MOST_SHARED).lt(populations);
            if crowded.any() {
                self.chunks.retain(s, !crowded);
            }
            self.make_room(populations.largest().min(MOST_SHARED) as usize, S::COUNT);
            self.fill::<S, FILLED>(s, cx, reach, sieve, lanes & !crowded);
            lanes & !crowded
        })
    }

    /// Searches for one asker, into the first lane. The radius is in steps.
    #[cfg_attr(optimized, inline(always))]
    pub fn search_alone<S: Lanes>(&mut self, s: S, cx: &Context, asker: &Asker, radius: f32, arc: HalfAngle) {
        vectorized!(s, {
            let block = asker.reach(Scalar, radius, arc).blocks(Scalar, &cx.index.grid);
            let chunks = self.chunks.list_one(s, cx.index, &block).len();
            self.make_room(chunks * S::COUNT, 1);
            self.fill::<S, WHOLE>(s, cx, &asker.reach(s, radius, arc), &asker.sieve(s), s.mask(1));
            if cx.index_lags {
                self.drop_claimed(cx.bodies, 0);
            }
        });
    }

    #[cfg_attr(optimized, inline(always))]
    fn make_room(&mut self, bodies: usize, lanes: usize) {
        if self.stride < bodies + MAX_LANES {
            // An odd number of cache lines apart, the columns never contend for one part of the cache.
            self.stride = (bodies + bodies / 2).next_multiple_of(2 * MAX_LANES) + MAX_LANES;
            self.columns.room(lanes * COLUMNS * self.stride).fill(0);
        }
    }

    /// Puts the chunks of every lane through one loop, whose branches do not depend on who is where.
    #[cfg_attr(optimized, inline(always))]
    fn fill<S: Lanes, const FILLED: usize>(
        &mut self,
        s: S,
        cx: &Context,
        reach: &Reach<S>,
        sieve: &Sieve<S>,
        lanes: S::M,
    ) {
        (self.lens, self.filters_passed) = Default::default();
        let (columns, bodies) = (cx.index.columns(), cx.bodies);
        let mut out = Filling { values: self.columns.values_mut(), stride: self.stride, lens: &mut self.lens };
        // The usual search gets a loop of its own, with no tests for the unusual in it.
        let is_plain = reach.is_plain() && sieve.is_plain(s);
        if is_plain {
            for chunk in self.chunks.all() {
                let (lane, body) = (chunk.lane::<S>(), columns.load(s, chunk.rank()));
                let (reach, free) =
                    (reach.lane(s, lane).plain(), sieve.lane(s, lane).sift_plainly(s, chunk.in_use(s), &body));
                let feet = reach.feet(s, body.point);
                out.append::<S, FILLED>(lane, feet, &body, reach.only(s, free).within_radius(feet));
            }
            let empty = lanes & s.load(out.lens).eq(s.int(0));
            if !empty.any() {
                return;
            }
            self.chunks.retain(s, empty);
        }
        for chunk in self.chunks.all() {
            let (lane, body) = (chunk.lane::<S>(), columns.load(s, chunk.rank()));
            let reach = reach.lane(s, lane);
            let feet = reach.feet(s, body.point);
            let sifted = sieve.lane(s, lane).sift(s, bodies, reach.holds(chunk.in_use(s), feet), &body);
            self.filters_passed[lane] = self.filters_passed[lane].max(sifted.filters_passed(!s.none()));
            if !is_plain {
                out.append::<S, FILLED>(lane, feet, &body, sifted.free);
            }
        }
    }

    /// Takes those who have been claimed since the search out of a lane's pool.
    pub fn drop_claimed(&mut self, bodies: &Bodies, lane: usize) {
        let (stride, len, mut kept) = (self.stride, self.lens[lane] as usize, 0);
        let values = &mut self.columns.values_mut()[lane * COLUMNS * stride..][..COLUMNS * stride];
        for spot in 0..len {
            let is_free = !bodies.is_claimed(values[(COLUMNS - 1) * stride + spot] as usize);
            (0..COLUMNS).for_each(|column| values[column * stride + kept] = values[column * stride + spot]);
            kept += usize::from(is_free);
        }
        self.lens[lane] = kept as i32;
        if len > 0 {
            self.filters_passed[lane] =
                Sifted::<Scalar> { seen: true, allowed: true, free: false }.filters_passed(true);
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn lens<S: Lanes>(&self, s: S) -> S::I {
        s.load(&self.lens)
    }

    /// The slots at four spots from `first` on, each pool's in its lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn four_slots<S: Lanes>(&self, s: S, first: usize) -> [S::I; 4] {
        let (slots, interval) = (&self.columns.values()[(COLUMNS - 1) * self.stride + first..], COLUMNS * self.stride);
        s.transpose(
            #[cfg_attr(optimized, inline(always))]
            |lane| slots[lane * interval..].first_chunk().expect("each pool is padded"),
        )
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn of(&self, lane: usize) -> Pool<'_> {
        let Self { stride, lens, filters_passed, .. } = self;
        let values = &self.columns.values()[lane * COLUMNS * stride..][..COLUMNS * stride];
        Pool { values, stride: *stride, len: lens[lane] as usize, filters_passed: filters_passed[lane] }
    }
}

struct Filling<'a> {
    values: &'a mut [i32],
    stride: usize,
    lens: &'a mut [i32; MAX_LANES],
}

impl Filling<'_> {
    #[cfg_attr(optimized, inline(always))]
    fn append<S: Lanes, const FILLED: usize>(&mut self, lane: usize, feet: Vec3<S>, body: &Scanned<S>, kept: S::M) {
        // Both are narrow, so the compiler sees that no sum wraps and checks the bounds once.
        let (stride, len) = (self.stride as u32 as usize, self.lens[lane] as u32 as usize);
        let out = &mut self.values[lane * COLUMNS * stride + len..][..(COLUMNS - 1) * stride + S::COUNT];
        if FILLED == WHOLE {
            feet.ground.x.as_int().compress(kept).store(out);
            feet.ground.y.as_int().compress(kept).store(&mut out[stride..]);
            feet.z.as_int().compress(kept).store(&mut out[2 * stride..]);
            body.tags.compress(kept).store(&mut out[3 * stride..]);
        }
        body.slots().compress(kept).store(&mut out[4 * stride..]);
        self.lens[lane] += kept.count() as i32;
    }
}

impl<'a> Pool<'a> {
    /// The refusal of a row that nobody here suits.
    #[cfg_attr(optimized, inline(always))]
    pub fn lack(&self) -> Refusal {
        if self.len > 0 { Refusal::TargetTags } else { super::search::lack(self.filters_passed) }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn bunches<S: Lanes>(&self) -> usize {
        self.len.div_ceil(S::COUNT)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn bunch<S: Lanes>(&self, s: S, number: usize) -> Bunch<S> {
        let [x, y, z, tags, slots] = self.columns(number * S::COUNT, S::COUNT);
        let feet = Vec3 { ground: Vec2 { x: s.load(x).as_float(), y: s.load(y).as_float() }, z: s.load(z).as_float() };
        Bunch { feet, tags: s.load(tags), slots: s.load(slots), present: s.first(self.len - number * S::COUNT) }
    }

    /// Each body's feet, first tag word and slot.
    #[cfg_attr(optimized, inline(always))]
    pub fn bodies(&self) -> impl Iterator<Item = ([f32; 3], i32, usize)> + use<'a> {
        let [x, y, z, tags, slots] = self.columns(0, self.len);
        let float = |bits: i32| f32::from_bits(bits.cast_unsigned());
        (0..self.len).map(move |n| ([float(x[n]), float(y[n]), float(z[n])], tags[n], slots[n] as usize))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn feet(&self, spot: usize) -> Vec3<Scalar> {
        self.bunch(Scalar, spot).feet
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn slot(&self, spot: usize) -> usize {
        self.values[(COLUMNS - 1) * self.stride + spot] as usize
    }

    #[cfg_attr(optimized, inline(always))]
    fn columns(&self, first: usize, len: usize) -> [&'a [i32]; COLUMNS] {
        let (stride, len) = (self.stride as u32 as usize, len as u32 as usize);
        let all = &self.values[first..][..(COLUMNS - 1) * stride + len];
        let column = |n: usize| &all[n * stride..][..len];
        [column(0), column(1), column(2), column(3), column(4)]
    }
}
