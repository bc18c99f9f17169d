//! A dense grid filled by counting sort. A strip's cells are adjacent in memory, so a search reads one span a strip.

use fracas_scenarios::crowd::Crowd;
use rayon::ThreadPool;

use super::{Body, Index};

#[derive(Default)]
pub struct Grid {
    cells_per_centimetre: [f32; 2],
    origin: [f32; 2],
    /// The last column and the last strip.
    last: [f32; 2],
    columns: usize,
    /// Where each cell starts in `bodies`, and where the last ends.
    starts: Vec<u32>,
    /// Each id's cell.
    homes: Vec<u32>,
    bodies: Vec<Body>,
}

impl Grid {
    pub fn new(cell_width: f32, strip_height: f32) -> Self {
        Self { cells_per_centimetre: [1.0 / cell_width, 1.0 / strip_height], ..Self::default() }
    }

    /// The column (axis 0) or the strip (axis 1) nearest to a coordinate.
    #[inline]
    fn line(&self, axis: usize, coordinate: f32) -> usize {
        let line = (coordinate - self.origin[axis]) * self.cells_per_centimetre[axis];
        rounded(lesser(greater(line, 0.0), self.last[axis])) as usize
    }

    fn cover(&mut self, positions: &[[f32; 3]]) {
        let (low, high) = bounds(positions);
        self.origin = low;
        self.last = [0, 1].map(|axis| ((high[axis] - low[axis]) * self.cells_per_centimetre[axis]).max(0.0));
        let [columns, strips] = self.last.map(|last| rounded(last) as usize + 1);
        self.columns = columns;
        self.starts.clear();
        self.starts.resize(columns * strips + 1, 0);
    }
}

impl Index for Grid {
    const NAME: &'static str = "scalar-grid";

    fn rebuild(&mut self, crowd: &Crowd, _: Option<&ThreadPool>) {
        self.cover(&crowd.positions);
        let mut homes = std::mem::take(&mut self.homes);
        homes.clear();
        homes
            .extend(crowd.positions.iter().map(|&[x, y, _]| (self.line(1, y) * self.columns + self.line(0, x)) as u32));

        // Each entry first counts its cell, then marks its end, and is walked back to its start as the cell fills.
        let starts = self.starts.as_mut_slice();
        for &home in &homes {
            starts[home as usize] += 1;
        }
        let mut end = 0;
        for entry in starts.iter_mut() {
            end += *entry;
            *entry = end;
        }
        self.bodies.resize(homes.len(), Body::default());
        let bodies = self.bodies.as_mut_slice();
        for (body, &home) in Body::all(crowd).zip(&homes) {
            let start = &mut starts[home as usize];
            *start -= 1;
            bodies[*start as usize] = body;
        }
        self.homes = homes;
    }

    #[inline]
    fn visit(&self, _: &Crowd, [x, y]: [f32; 2], radius: f32, mut visitor: impl FnMut(&[Body])) {
        let (left, right) = (self.line(0, x - radius), self.line(0, x + radius));
        for strip in self.line(1, y - radius)..self.line(1, y + radius) + 1 {
            let first = strip * self.columns;
            visitor(&self.bodies[self.starts[first + left] as usize..self.starts[first + right + 1] as usize]);
        }
    }

    fn sort_bodies(&mut self, _: &Crowd) {}

    fn sorted_bodies(&self) -> &[Body] {
        &self.bodies
    }
}

/// The least and the greatest ground coordinates.
fn bounds(positions: &[[f32; 3]]) -> ([f32; 2], [f32; 2]) {
    // Four positions at a time, so that no comparison waits for the one before.
    let (mut low, mut high) = ([f32::MAX; 12], [f32::MIN; 12]);
    let mut widen = |coordinates: &[f32]| {
        for ((low, high), &coordinate) in low.iter_mut().zip(&mut high).zip(coordinates) {
            (*low, *high) = (lesser(*low, coordinate), greater(*high, coordinate));
        }
    };
    let (fours, rest) = positions.as_flattened().as_chunks::<12>();
    fours.iter().for_each(|four| widen(four));
    widen(rest);
    let merge = |all: [f32; 12], keep: fn(f32, f32) -> f32| {
        [0, 1].map(|axis| keep(keep(all[axis], all[axis + 3]), keep(all[axis + 6], all[axis + 9])))
    };
    (merge(low, lesser), merge(high, greater))
}

/// One instruction, where `f32::min` spends several on NaN.
#[inline]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline]
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Rounds a number from 0 to 2²³ to the nearest whole one, without the range checks of `as`.
#[inline]
fn rounded(number: f32) -> u32 {
    const SHIFT: f32 = (1 << 23) as f32;
    (number + SHIFT).to_bits() - SHIFT.to_bits()
}
