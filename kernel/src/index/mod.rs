//! The spatial index: a copy of what searches scan, sorted by grid cell, with one array for each field.
//!
//! A body's place in those arrays is its *rank*.

mod build;
mod chunks;
mod cull;
mod grid;
mod radii;
mod sort;

use std::ops::Range;
use std::sync::atomic::AtomicU32;

pub(crate) use chunks::Chunks;
pub(crate) use cull::Interest;
pub(crate) use grid::{Blocks, Grid, Tiles, widened};
pub(crate) use sort::{BAND_SAMPLES, Share, band_ranges, counting_sort, cut_bands};

use crate::bodies::{Bodies, state};
use crate::executor::Crew;
use crate::frame::STEPS_PER_CM;
use crate::geometry::Point;
use crate::library::Library;
use crate::simd::{Ints, Lanes, Mask, Scalar};

#[derive(Default)]
pub(crate) struct Index {
    /// Whether it holds every body as it now is. One that was culled for a batch serves that batch alone.
    is_current: bool,
    /// What searching without cells has cost since a body last moved, in [`prepare`](Self::prepare)'s units.
    toil: usize,
    pub grid: Grid,
    /// The rank of each cell's first body, and then the number of bodies.
    starts: Vec<u32>,
    /// X, Y, Z, first tag word, team and state by rank, padded.
    columns: [Vec<i32>; 6],
    /// Each body's cell by slot, which is past the last if it was culled. With one cell, the slot of each rank.
    cells: Vec<i32>,
    /// Kept only if any action requires clear slots.
    pub radii: radii::Radii,
    band_ends: Vec<i32>,
    /// How many bodies come before the end of each band.
    band_totals: Vec<AtomicU32>,
    bands: Vec<build::Band>,
}

/// One body in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Scanned<S: Lanes> {
    pub point: Point<S>,
    pub tags: S::I,
    pub team: S::I,
    pub state: S::I,
}

impl<S: Lanes> Scanned<S> {
    #[inline(always)]
    pub fn slots(&self) -> S::I {
        self.state.shift_right(state::SLOT_SHIFT)
    }

    /// The lanes whose body is not left out.
    #[inline(always)]
    pub fn is_sound(&self, s: S) -> S::M {
        (self.state & s.int(state::FLAW)).eq(s.int(0))
    }

    #[inline(always)]
    pub fn from_slots(s: S, bodies: &Bodies, slots: S::I) -> Self {
        let ([x, y, z, tags], [_, _, team, state]) = (s.gather(&bodies.places, slots), s.gather(&bodies.traits, slots));
        Self { point: Point([x, y, z]), tags, team, state }
    }
}

/// The index's arrays, cut to one length so that one bounds check serves them all.
#[derive(Clone, Copy)]
pub(crate) struct Columns<'a>([&'a [i32]; 6]);

impl Columns<'_> {
    /// The bodies from a rank on.
    #[inline(always)]
    pub fn load<S: Lanes>(&self, s: S, rank: usize) -> Scanned<S> {
        let ([x, y, z, tags, team, state], at) = (self.0, rank..rank + S::COUNT);
        let point = Point([s.load(&x[at.clone()]), s.load(&y[at.clone()]), s.load(&z[at.clone()])]);
        Scanned { point, tags: s.load(&tags[at.clone()]), team: s.load(&team[at.clone()]), state: s.load(&state[at]) }
    }

    /// One body in every lane.
    #[inline(always)]
    pub fn splat<S: Lanes>(&self, s: S, rank: usize) -> Scanned<S> {
        let [x, y, z, tags, team, state] = self.0;
        let point = Point::splat(s, [x[rank], y[rank], z[rank]]);
        Scanned { point, tags: s.int(tags[rank]), team: s.int(team[rank]), state: s.int(state[rank]) }
    }
}

/// What is about to be asked of the index.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    pub searches: usize,
    /// A typical radius, in steps.
    pub radius: f32,
}

impl Demand {
    /// One search of a small radius.
    pub const NEARBY: Self = Self { searches: 1, radius: 200.0 * STEPS_PER_CM };
}

impl Index {
    /// Must be called when a body is added, removed or moved, and when tag bits move.
    pub fn invalidate(&mut self) {
        self.is_current = false;
        self.toil = 0;
    }

    /// Brings it up to date, doing no more than the searches will repay.
    ///
    /// `interest` is asked, given the largest body radius, only where culling might pay.
    pub fn prepare<'a, S: Lanes>(
        &mut self,
        s: S,
        crew: Crew,
        (bodies, library): (&Bodies, &Library),
        demand: Demand,
        interest: impl FnOnce(f32) -> Option<Interest<'a>>,
    ) {
        let is_first = self.toil == 0;
        // In tests of one search against every body. Passing over them once costs about four, and sorting them a
        // hundred.
        self.toil = self.toil.saturating_add(demand.searches + 4);
        let wants_cells = demand.searches > Interest::FEW || self.toil > 100;
        let is_worth_recutting = demand.searches > bodies.len() / 64 && !self.grid.suits(demand.radius);
        if self.is_current && !(wants_cells && (self.grid.is_one_cell() || is_worth_recutting)) {
            return;
        }
        if library.checks_slots {
            self.radii.measure(s, bodies);
        }
        if wants_cells {
            // A second batch among the same bodies suggests more to come, which a whole index would serve too.
            let grid = Grid::fit(bodies, demand.radius);
            let interest =
                if is_first { interest(self.radii.largest) } else { None }.filter(|it| it.is_small_on(&grid));
            self.build(s, crew, bodies, grid, interest.as_ref());
            self.is_current = interest.is_none();
        } else {
            let interest = if bodies.len() > Interest::FEWEST_BODIES { interest(self.radii.largest) } else { None };
            self.build_one_cell(s, bodies, interest.as_ref());
            self.is_current = interest.is_none();
        }
    }

    /// Copies a body's new tags, team and state, which leave it in its cell.
    #[inline(always)]
    pub fn refresh<S: Lanes>(&mut self, s: S, bodies: &Bodies, slot: usize) {
        if self.is_current
            && let Some(rank) = self.rank(s, slot)
        {
            let ([.., tags], [.., team, state]) = (bodies.places[slot], bodies.traits[slot]);
            [self.columns[3][rank], self.columns[4][rank], self.columns[5][rank]] = [tags, team, state];
        }
    }

    /// Stretches of ranks that hold every body of a block once, and perhaps others.
    #[inline(always)]
    pub fn spans(&self, block: &Blocks<Scalar>) -> impl Iterator<Item = Range<usize>> + use<'_> {
        let starts = &self.starts[..];
        self.grid.cell_runs(block).map(move |cells| starts[cells.start] as usize..starts[cells.end] as usize)
    }

    /// The slot of the body at a rank.
    #[inline(always)]
    pub fn slot(&self, rank: i32) -> usize {
        (self.columns[5][rank as usize] >> state::SLOT_SHIFT) as usize
    }

    /// [`slot`](Self::slot) for each lane.
    #[inline(always)]
    pub fn slots<S: Lanes>(&self, s: S, ranks: S::I) -> S::I {
        s.gather_words(bytemuck::cast_slice(&self.columns[5]), ranks).shift_right(state::SLOT_SHIFT)
    }

    /// Sets or clears the claim on the body at a rank.
    #[inline(always)]
    pub fn claim(&mut self, rank: usize, claimed: bool) {
        self.columns[5][rank] = state::with(self.columns[5][rank], state::CLAIMED, claimed);
    }

    /// A body has none only if it was culled.
    #[inline(always)]
    pub fn rank<S: Lanes>(&self, s: S, slot: usize) -> Option<usize> {
        if self.grid.is_one_cell() {
            return self.cells[..self.starts[1] as usize].binary_search(&(slot as i32)).ok();
        }
        let mut rank = *self.starts[..self.grid.cells()].get(self.cells[slot] as usize)? as usize;
        loop {
            let slots = s.load(&self.columns[5][rank..]).shift_right(state::SLOT_SHIFT);
            if let Some(lane) = slots.eq(s.int(slot as i32)).each().next() {
                return Some(rank + lane);
            }
            rank += S::COUNT;
        }
    }

    #[inline(always)]
    pub fn columns(&self) -> Columns<'_> {
        let [x, y, z, tags, team, state] = &self.columns;
        let len = x.len();
        Columns([x, &y[..len], &z[..len], &tags[..len], &team[..len], &state[..len]])
    }
}

/// The step that takes at most `samples` of `count` items. It is odd, so that it does not keep in step with a lattice.
pub(crate) fn sample_stride(count: usize, samples: usize) -> usize {
    count.div_ceil(samples) | 1
}
