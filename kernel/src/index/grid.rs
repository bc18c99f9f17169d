//! How the ground is cut into cells.
//!
//! The ground is strips a little taller than a typical search radius, cut into narrower columns, so a search reads
//! three runs of cells. Cell numbers wrap round a table whose size follows the number of bodies, not the ground that
//! they cover. Far-off bodies then share cells with near ones, which costs a distance test and never changes an answer.

use std::ops::Range;

use crate::bodies::Bodies;
use crate::frame::STEPS_PER_CM;
use crate::geometry::Vec2;
use crate::simd::{Floats, Ints, Lanes, Mask, Scalar};

/// Covers the rounding of a stored coordinate, and of sums of them, to `f32`. In steps.
const SLACK: f32 = 640.0;
/// Added to coordinates so that truncation rounds them all the same way.
const BIAS: f32 = (1_u32 << 31) as f32;
const LEAST_RADIUS: f32 = 50.0 * STEPS_PER_CM;
const MOST_CELLS_PER_BODY: usize = 4;
const FEWEST_CELLS: usize = 128;
/// Blocks of up to this many strips are checked against a gap that is worked out once.
const USUAL_STRIPS: i32 = 8;

/// The default has one cell, which holds everything.
#[derive(Clone, Copy, Default)]
pub(crate) struct Grid {
    /// The search radius that it was cut for.
    radius: f32,
    strips_per_step: f32,
    columns_per_step: f32,
    /// How far a cell's number is from that of the cell one strip down.
    pitch: i32,
    /// The number of cells, a power of two, less one.
    last_cell: i32,
    usual_gap: i32,
    /// The crowd's area in square strip heights, or 0 if the table wraps and so says nothing about it.
    area: f32,
    /// Twice the crowd's middle column.
    mirror: i32,
}

/// An order of askers in which neighbours on one side follow one another, and fill squarish patches of ground.
///
/// It runs along rows of a few strips, in alternate directions, so that the end of one row is beside the start of the
/// next.
pub(crate) struct Tiles {
    grid: Grid,
    /// A row is two to the power of this many strips tall.
    strips_shift: u32,
    /// A tile is two to the power of this many columns wide.
    columns_shift: u32,
}

impl Tiles {
    pub fn count(&self) -> usize {
        2 * self.per_side() as usize
    }

    /// The tile of each stored position. The askers of `side` have tiles of their own.
    #[cfg_attr(optimized, inline(always))]
    pub fn of<S: Lanes>(&self, s: S, x: S::I, y: S::I, side: S::M) -> S::I {
        let row = line(s, y.to_float(), self.grid.strips_per_step).shift_right(self.strips_shift);
        let column = line(s, x.to_float(), self.grid.columns_per_step);
        let column = (row & s.int(1)).eq(s.int(0)).select_int(column, s.int(self.grid.mirror) - column);
        let tile = (row * s.int(self.grid.pitch) + column).shift_right(self.columns_shift) & s.int(self.per_side() - 1);
        side.select_int(tile + s.int(self.per_side()), tile)
    }

    #[cfg_attr(optimized, inline(always))]
    fn per_side(&self) -> i32 {
        (self.grid.last_cell >> self.strips_shift >> self.columns_shift) + 1
    }
}

/// A rectangle of cells in each lane, with both ends included.
#[derive(Clone, Copy)]
pub(crate) struct Blocks<S: Lanes> {
    strips: [S::I; 2],
    columns: [S::I; 2],
}

impl<S: Lanes> Blocks<S> {
    /// The smallest block that covers every lane's.
    #[cfg_attr(optimized, inline(always))]
    pub fn union(&self) -> Blocks<Scalar> {
        let (s, [low, high], [left, right]) = (Scalar, self.strips, self.columns);
        let strips = [s.int(low.smallest()), s.int(high.largest())];
        Blocks { strips, columns: [s.int(left.smallest()), s.int(right.largest())] }
    }

    /// How many strips and columns each has.
    #[cfg_attr(optimized, inline(always))]
    fn size(&self, s: S) -> [S::I; 2] {
        [self.strips[1] - self.strips[0] + s.int(1), self.columns[1] - self.columns[0] + s.int(1)]
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn cells(&self, s: S) -> S::F {
        let [strips, columns] = self.size(s);
        strips.to_float() * columns.to_float()
    }
}

/// In each lane, runs of cell numbers that cover a block and do not overlap.
#[derive(Clone, Copy)]
pub(crate) struct Runs<S: Lanes> {
    pitch: i32,
    last_cell: i32,
    /// Before wrapping.
    first: S::I,
    columns: S::I,
    strips_left: S::I,
    /// How much of the last run lay past the table's end, and so comes next from its start.
    wrapped: S::I,
}

impl<S: Lanes> Runs<S> {
    #[cfg_attr(optimized, inline(always))]
    pub fn is_finished(&self, s: S) -> bool {
        !s.int(0).lt(self.wrapped.max(self.strips_left)).any()
    }

    /// Each lane's next run, as its first cell and one past its last. It is empty in a lane that has finished.
    #[cfg_attr(optimized, inline(always))]
    pub fn next(&mut self, s: S) -> Option<[S::I; 2]> {
        let (zero, cells) = (s.int(0), s.int(self.last_cell + 1));
        if zero.lt(self.wrapped).any() {
            return Some([zero, std::mem::replace(&mut self.wrapped, zero)]);
        }
        let unfinished = zero.lt(self.strips_left);
        if !unfinished.any() {
            return None;
        }
        let start = unfinished.select_int(self.first & s.int(self.last_cell), zero);
        let end = unfinished.select_int(start + self.columns, zero);
        self.wrapped = (end - cells).max(zero);
        self.first = self.first + s.int(self.pitch);
        self.strips_left = self.strips_left - s.int(1);
        Some([start, end.min(cells)])
    }
}

impl Grid {
    /// A grid for searches of about `radius` steps. Only speed depends on the choice, so a sample of bodies is enough.
    pub fn fit(bodies: &Bodies, radius: f32) -> Self {
        let radius = radius.clamp(LEAST_RADIUS, BIAS);
        let height = radius * 1.001 + 1.5 * SLACK;
        let (middle, [width, depth]) = sampled_extent(bodies);
        let most_cells = (bodies.len() * MOST_CELLS_PER_BODY).max(FEWEST_CELLS);
        let strips = (depth / height) as usize + 4;

        // The finest columns with which the crowd fits the table without wrapping.
        let fitted = [4, 2, 1].into_iter().find_map(|split| {
            let pitch = ((width / height) as usize + 4) * split;
            let cells = pitch.checked_mul(strips)?.max(FEWEST_CELLS).checked_next_power_of_two()?;
            (cells <= most_cells).then_some((split, pitch, cells))
        });
        // Otherwise a golden-ratio pitch spreads a crowd of any shape evenly over the table.
        let (split, pitch, cells) = fitted.unwrap_or_else(|| {
            let cells = 1 << most_cells.ilog2();
            (4, (cells as f64 * 0.618_033_988_749_895) as usize | 1, cells)
        });
        let mut grid = Self {
            radius,
            strips_per_step: 1.0 / height,
            columns_per_step: split as f32 / height,
            pitch: pitch as i32,
            last_cell: cells as i32 - 1,
            usual_gap: 0,
            mirror: (2.0 * (middle + BIAS) * split as f32 / height) as i32,
            area: if fitted.is_some() { (width / height) * (depth / height) } else { 0.0 },
        };
        grid.usual_gap = grid.gap(USUAL_STRIPS);
        grid
    }

    /// Tiles for this many askers, to be taken `group` at a time.
    pub fn tiles(&self, askers: usize, group: usize) -> Tiles {
        // The ground that one side's group covers, in square strip heights.
        let patch = self.area * 2.0 * group as f32 / askers as f32;
        let strips_shift = u32::from(patch > 3.0) + u32::from(patch > 12.0);
        let cells = (2 * self.cells()) >> strips_shift;
        Tiles { grid: *self, strips_shift, columns_shift: (cells / askers).checked_ilog2().map_or(0, |log| log + 1) }
    }

    pub fn cells(&self) -> usize {
        self.last_cell as usize + 1
    }

    pub fn is_one_cell(&self) -> bool {
        self.last_cell == 0
    }

    /// Whether cutting it again for this radius would gain little.
    pub fn suits(&self, radius: f32) -> bool {
        (0.6..=1.1).contains(&(radius.clamp(LEAST_RADIUS, BIAS) / self.radius))
    }

    /// The cell of each stored position.
    #[cfg_attr(optimized, inline(always))]
    pub fn cell<S: Lanes>(&self, s: S, x: S::I, y: S::I) -> S::I {
        let strip = line(s, y.to_float(), self.strips_per_step);
        (strip * s.int(self.pitch) + line(s, x.to_float(), self.columns_per_step)) & s.int(self.last_cell)
    }

    /// The cells that can hold a body within `radius` of `middle`, which is measured from the world's origin.
    #[cfg_attr(optimized, inline(always))]
    pub fn blocks<S: Lanes>(&self, s: S, middle: Vec2<S>, radius: S::F) -> Blocks<S> {
        let reach = widened(s, radius);
        let (strips, columns) = (self.strips_per_step, self.columns_per_step);
        Blocks {
            strips: [line(s, middle.y - reach, strips), line(s, middle.y + reach, strips)],
            columns: [line(s, middle.x - reach, columns), line(s, middle.x + reach, columns)],
        }
    }

    /// The runs of the blocks in these lanes.
    #[cfg_attr(optimized, inline(always))]
    pub fn runs<S: Lanes>(&self, s: S, blocks: &Blocks<S>, lanes: S::M) -> Runs<S> {
        let (zero, [strips, columns]) = (s.int(0), blocks.size(s));
        let mut gaps = s.int(self.usual_gap);
        for lane in (lanes & s.int(USUAL_STRIPS).lt(strips)).each() {
            gaps = s.mask(1 << lane).select_int(s.int(self.gap({ strips }.lanes()[lane])), gaps);
        }
        // Where the runs would overlap, the block is so large that the whole table is no worse.
        let overlap = gaps.lt(columns);
        Runs {
            pitch: self.pitch,
            last_cell: self.last_cell,
            first: overlap.select_int(zero, blocks.strips[0] * s.int(self.pitch) + blocks.columns[0]),
            columns: overlap.select_int(s.int(self.last_cell + 1), columns),
            strips_left: lanes.select_int(overlap.select_int(s.int(1), strips), zero),
            wrapped: zero,
        }
    }

    /// The runs of one block.
    #[inline(always)]
    pub fn cell_runs(&self, block: &Blocks<Scalar>) -> impl Iterator<Item = Range<usize>> + use<> {
        let mut runs = self.runs(Scalar, block, true);
        std::iter::from_fn(move || runs.next(Scalar).map(|[first, end]| first.0 as usize..end.0 as usize))
    }

    /// The least distance round the table between the starts of any two of this many strips.
    fn gap(&self, strips: i32) -> i32 {
        if strips > self.last_cell / 4 {
            return 0;
        }
        let distance = |apart: i32| {
            let ahead = apart.wrapping_mul(self.pitch) & self.last_cell;
            ahead.min(self.last_cell + 1 - ahead)
        };
        (1..strips).map(distance).min().unwrap_or(0)
    }
}

/// A radius that misses nobody when positions are measured in `f32` from the world's origin.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn widened<S: Lanes>(s: S, radius: S::F) -> S::F {
    radius * s.float(1.000_01) + s.float(SLACK)
}

/// The strip or column of a coordinate. It never falls as the coordinate rises, which is all that searches rely on.
#[cfg_attr(optimized, inline(always))]
fn line<S: Lanes>(s: S, coordinate: S::F, per_step: f32) -> S::I {
    ((coordinate + s.float(BIAS)).max(s.float(0.0)).min(s.float(2.0 * BIAS)) * s.float(per_step)).truncate()
}

/// The X of the crowd's middle, and its width and depth, with a margin for the bodies that the sample misses.
fn sampled_extent(bodies: &Bodies) -> (f32, [f32; 2]) {
    let (mut low, mut high) = ([i32::MAX; 2], [i32::MIN; 2]);
    for place in bodies.places.iter().step_by(super::sample_stride(bodies.len(), 64)) {
        for axis in 0..2 {
            (low[axis], high[axis]) = (low[axis].min(place[axis]), high[axis].max(place[axis]));
        }
    }
    let size = [0, 1].map(|axis| (high[axis] as f32 - low[axis] as f32).max(0.0) * 1.08);
    ((low[0] as f32 + high[0] as f32) / 2.0, size)
}
