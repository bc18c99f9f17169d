//! Sorts the bodies into the index.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{BAND_SAMPLES, Grid, Index, Interest, Scanned, Share, band_ranges, counting_sort, cut_bands};
use crate::bodies::Bodies;
use crate::buffer::room;
use crate::executor::Crew;
use crate::simd::{Ints, Lanes, MAX_LANES, vectorized};

const BODIES_PER_TASK: usize = 8192;

/// One band's scratch.
#[derive(Default)]
pub(super) struct Band {
    share: Share,
    /// Slots, by rank within the band.
    order: Vec<i32>,
}

impl Index {
    /// Holds the bodies in the cells of interest, or all of them.
    pub(super) fn build<S: Lanes>(
        &mut self,
        s: S,
        crew: Crew,
        bodies: &Bodies,
        grid: Grid,
        interest: Option<&Interest>,
    ) {
        self.resize(grid, bodies.len());
        if let Some(interest) = interest {
            self.mark_cells(bodies, interest);
        }
        self.plan_bands(s, crew, bodies);
        self.find_cells(s, crew, bodies, interest.is_some());
        self.sort_bands(s, crew, bodies);
    }

    /// Holds the bodies of interest, or all of them, in slot order.
    pub(super) fn build_one_cell<S: Lanes>(&mut self, s: S, bodies: &Bodies, interest: Option<&Interest>) {
        let count = match interest {
            Some(interest) => self.cull(s, bodies, interest),
            None => {
                (0..)
                    .zip(&mut room(&mut self.cells, bodies.len())[..bodies.len()])
                    .for_each(|(slot, kept)| *kept = slot);
                bodies.len()
            }
        };
        self.resize(Grid::default(), count);
        let (slots, columns) =
            (&self.cells[..], self.columns.each_mut().map(|column| &mut column[..count.next_multiple_of(S::COUNT)]));
        vectorized!(s, { fill(s, bodies, columns, slots) });
    }

    fn resize(&mut self, grid: Grid, count: usize) {
        self.grid = grid;
        let starts = room(&mut self.starts, grid.cells() + 1);
        [starts[0], starts[grid.cells()]] = [0, count as u32];
        for column in &mut self.columns {
            room(column, count);
        }
    }

    fn plan_bands<S: Lanes>(&mut self, s: S, crew: Crew, bodies: &Bodies) {
        let (grid, bands) = (self.grid, crew.threads());
        let mut sample = [0; BAND_SAMPLES];
        let sample = &mut sample[..if bands > 1 { BAND_SAMPLES } else { 0 }];
        let stride = bodies.len() / BAND_SAMPLES;
        for (n, cells) in sample.chunks_mut(S::COUNT).enumerate() {
            vectorized!(s, {
                let slots = (s.iota() + s.int((n * S::COUNT) as i32)) * s.int(stride as i32);
                let [x, y, ..] = s.gather(&bodies.places, slots);
                grid.cell(s, x, y).store(cells);
            });
        }
        cut_bands(sample, grid.cells(), bands, &mut self.band_ends);
        self.band_totals.clear();
        self.band_totals.resize_with(bands, AtomicU32::default);
        self.bands.resize_with(bands.max(self.bands.len()), Band::default);
    }

    fn find_cells<S: Lanes>(&mut self, s: S, crew: Crew, bodies: &Bodies, only_marked: bool) {
        let (grid, count) = (self.grid, bodies.len());
        let (ends, totals, marks) = (&self.band_ends, &self.band_totals, &self.starts[..]);
        let cells = &mut room(&mut self.cells, count)[..count.next_multiple_of(MAX_LANES)];
        crew.for_each(
            bodies.places.chunks(BODIES_PER_TASK).zip(cells.chunks_mut(BODIES_PER_TASK)),
            |(places, cells)| {
                vectorized!(s, {
                    for (places, cells) in places.chunks(S::COUNT).zip(cells.chunks_exact_mut(S::COUNT)) {
                        let [x, y, ..] = s.gather_first(places);
                        grid.cell(s, x, y).store(cells);
                    }
                    if only_marked {
                        for cell in &mut cells[..places.len()] {
                            *cell = if marks[*cell as usize] == 0 { grid.cells() as i32 } else { *cell };
                        }
                    }
                    for (&end, total) in ends.iter().zip(totals) {
                        total.fetch_add(cells[..places.len()].iter().map(|&cell| u32::from(cell < end)).sum(), Relaxed);
                    }
                });
            },
        );
    }

    fn sort_bands<S: Lanes>(&mut self, s: S, crew: Crew, bodies: &Bodies) {
        let cells = &self.cells;
        let mut starts = &mut self.starts[..];
        let mut columns = self.columns.each_mut().map(Vec::as_mut_slice);
        let mut first_rank = 0;
        let bands = band_ranges(&self.band_ends).zip(&self.band_totals).zip(&mut self.bands);
        let tasks = bands.map(|((own_cells, total), band)| {
            let ranks = std::mem::replace(&mut first_rank, total.load(Relaxed))..first_rank;
            let starts = take(&mut starts, own_cells.len());
            (band, own_cells, ranks.start, starts, columns.each_mut().map(|column| take(column, ranks.len())))
        });
        crew.for_each(tasks, |(band, own_cells, first_rank, starts, columns)| {
            band.sort(s, cells, bodies.len(), own_cells, first_rank, starts);
            let order = &band.order[..];
            vectorized!(s, { fill(s, bodies, columns, order) });
        });
        self.starts[self.grid.cells()] = first_rank;
    }
}

impl Band {
    fn sort<S: Lanes>(&mut self, s: S, cells: &[i32], count: usize, own: Range<i32>, first: u32, starts: &mut [u32]) {
        vectorized!(s, {
            self.share.select(s, cells, count, own);
            let slots = self.share.items();
            let order = room(&mut self.order, slots.len());
            let keys = self.share.keys().iter().map(|&cell| cell as usize);
            counting_sort(keys, starts, first, |item, rank| order[(rank - first) as usize] = slots[item]);
        });
    }
}

/// Copies bodies into the columns, given the slot of each rank and then padding.
#[inline(always)]
fn fill<S: Lanes>(s: S, bodies: &Bodies, mut columns: [&mut [i32]; 6], slots: &[i32]) {
    let count = columns[0].len();
    for rank in (0..count).step_by(S::COUNT) {
        let Scanned { point, tags, team, state } = Scanned::from_slots(s, bodies, s.load(&slots[rank..]));
        let fields = [point.0[0], point.0[1], point.0[2], tags, team, state];
        if rank + S::COUNT <= count {
            for (column, field) in columns.iter_mut().zip(fields) {
                field.store(&mut column[rank..]);
            }
        } else {
            // What follows belongs to the next band.
            for (column, field) in columns.iter_mut().zip(fields) {
                column[rank..].copy_from_slice(&field.lanes()[..count - rank]);
            }
        }
    }
}

fn take<'a, T>(rest: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    rest.split_off_mut(..count).expect("the bands add up to the whole")
}
