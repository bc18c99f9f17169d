//! How the ground is cut into cells.
//!
//! The ground is strips a little taller than a typical search radius, cut into narrower columns, so a search reads three
//! runs of cells. Cell numbers wrap round a table whose size follows the number of bodies, not the ground that they
//! cover. Far-off bodies then share cells with near ones, which costs a distance test and never changes an answer.

use crate::bodies::Bodies;
use crate::frame::STEPS_PER_CM;
use crate::geometry::Vec2;
use crate::simd::{Floats, Ints, Lanes, Mask};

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
}

/// An order of askers in which neighbours on one side follow one another, and fill squarish patches of ground.
pub(crate) struct Tiles {
    grid: Grid,
    /// A row of tiles is two to the power of this many strips tall.
    strips_shift: u32,
    /// A tile is two to the power of this many columns wide.
    columns_shift: u32,
}

impl Tiles {
    pub fn count(&self) -> usize {
        (self.last_cell() as usize >> self.columns_shift) + 1
    }

    /// The tile of each stored position. The askers of `side` have rows of their own.
    #[inline(always)]
    pub fn of<S: Lanes>(&self, s: S, x: S::I, y: S::I, side: S::M) -> S::I {
        let row = line(s, y.to_float(), self.grid.strips_per_step).shift_right(self.strips_shift);
        let row = row + row + side.select_int(s.int(1), s.int(0));
        let cell = row * s.int(self.grid.pitch) + line(s, x.to_float(), self.grid.columns_per_step);
        (cell & s.int(self.last_cell())).shift_right(self.columns_shift)
    }

    #[inline(always)]
    fn last_cell(&self) -> i32 {
        (2 * self.grid.last_cell + 1) >> self.strips_shift
    }
}

/// A rectangle of cells in each lane, with both ends included.
#[derive(Clone, Copy)]
pub(crate) struct Blocks<S: Lanes> {
    strips: [S::I; 2],
    columns: [S::I; 2],
}

/// A rectangle of cells, with both ends included.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    strips: [i32; 2],
    columns: [i32; 2],
}

impl<S: Lanes> Blocks<S> {
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Block {
        let ([low, high], [left, right]) = (&self.strips, &self.columns);
        Block { strips: [low.lanes()[lane], high.lanes()[lane]], columns: [left.lanes()[lane], right.lanes()[lane]] }
    }

    /// The smallest block that covers every lane's.
    #[inline(always)]
    pub fn union(&self) -> Block {
        let ([low, high], [left, right]) = (self.strips, self.columns);
        Block { strips: [low.smallest(), high.largest()], columns: [left.smallest(), right.largest()] }
    }
}

impl Grid {
    /// A grid for searches of about `radius` steps. Only speed depends on the choice, so a sample of bodies is enough.
    pub fn fit(bodies: &Bodies, radius: f32) -> Self {
        let radius = radius.clamp(LEAST_RADIUS, BIAS);
        let height = radius * 1.001 + 1.5 * SLACK;
        let [width, depth] = sampled_extent(bodies);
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
    #[inline(always)]
    pub fn cell<S: Lanes>(&self, s: S, x: S::I, y: S::I) -> S::I {
        let strip = line(s, y.to_float(), self.strips_per_step);
        (strip * s.int(self.pitch) + line(s, x.to_float(), self.columns_per_step)) & s.int(self.last_cell)
    }

    /// The cells that can hold a body within `radius` of `middle`, which is measured from the world's origin.
    #[inline(always)]
    pub fn blocks<S: Lanes>(&self, s: S, middle: Vec2<S>, radius: S::F) -> Blocks<S> {
        let reach = radius * s.float(1.000_01) + s.float(SLACK);
        let (strips, columns) = (self.strips_per_step, self.columns_per_step);
        Blocks {
            strips: [line(s, middle.y - reach, strips), line(s, middle.y + reach, strips)],
            columns: [line(s, middle.x - reach, columns), line(s, middle.x + reach, columns)],
        }
    }

    /// Visits runs of cell numbers that cover a block and do not overlap, each as its first and one past its last.
    #[inline(always)]
    pub fn runs(&self, block: Block, mut visit: impl FnMut(usize, usize)) {
        let [strips, columns] = [block.strips[1] - block.strips[0] + 1, block.columns[1] - block.columns[0] + 1];
        let gap = if strips <= USUAL_STRIPS { self.usual_gap } else { self.gap(strips) };
        let cells = self.last_cell + 1;
        // Where the runs would overlap, the block is so large that the whole table is no worse.
        let (mut first, strips, columns) = match columns <= gap {
            true => (block.strips[0].wrapping_mul(self.pitch).wrapping_add(block.columns[0]), strips, columns),
            false => (0, 1, cells),
        };
        for _ in 0..strips {
            let start = first & self.last_cell;
            if start + columns <= cells {
                visit(start as usize, (start + columns) as usize);
            } else {
                for (start, end) in [(start, cells), (0, start + columns - cells)] {
                    visit(start as usize, end as usize);
                }
            }
            first = first.wrapping_add(self.pitch);
        }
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

/// The strip or column of a coordinate. It never falls as the coordinate rises, which is all that searches rely on.
#[inline(always)]
fn line<S: Lanes>(s: S, coordinate: S::F, per_step: f32) -> S::I {
    ((coordinate + s.float(BIAS)).max(s.float(0.0)).min(s.float(2.0 * BIAS)) * s.float(per_step)).truncate()
}

/// The width and depth of the crowd, with a margin for the bodies that the sample misses.
fn sampled_extent(bodies: &Bodies) -> [f32; 2] {
    let (mut low, mut high) = ([i32::MAX; 2], [i32::MIN; 2]);
    for place in bodies.places.iter().step_by(super::sample_stride(bodies.len(), 64)) {
        for axis in 0..2 {
            (low[axis], high[axis]) = (low[axis].min(place[axis]), high[axis].max(place[axis]));
        }
    }
    [0, 1].map(|axis| (high[axis] as f32 - low[axis] as f32).max(0.0) * 1.08)
}
