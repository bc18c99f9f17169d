//! An index of just the bodies near some askers, which is far cheaper than one of everybody.

use super::{Grid, Index};
use crate::bodies::Bodies;
use crate::buffer::room;
use crate::geometry::Vec2;
use crate::simd::{Ints, Lanes, MAX_LANES, Mask, Scalar, vectorized};

const ABREAST: usize = 4;

/// The ground outside which a batch looks at nobody.
#[derive(Clone, Copy)]
pub(crate) struct Interest<'a> {
    /// Their slots.
    askers: &'a [i32],
    /// From any of them, in steps.
    reach: f32,
}

impl<'a> Interest<'a> {
    /// Everyone is tested against up to this many askers. With more, cells are cheaper.
    pub const FEW: usize = MAX_LANES;

    /// Up to this many bodies are sooner kept than culled.
    pub const FEWEST_BODIES: usize = 48;

    /// Unless the reach is vast.
    pub fn around(askers: &'a [i32], reach: f32) -> Option<Self> {
        (reach < 1e8).then_some(Self { askers, reach: reach * 1.001 })
    }

    /// Whether it leaves out enough of a grid to repay a test of every body.
    pub fn is_small_on(&self, grid: &Grid) -> bool {
        let each = grid.blocks(Scalar, Vec2::splat(Scalar, [0.0; 2]), self.reach).cells(Scalar);
        2.0 * each * self.askers.len() as f32 <= grid.cells() as f32
    }
}

impl Index {
    /// Leaves a mark in `starts` for just the cells of interest.
    pub(super) fn mark_cells(&mut self, bodies: &Bodies, interest: &Interest) {
        self.starts[..self.grid.cells()].fill(0);
        for &slot in interest.askers {
            let [x, y, ..] = bodies.places[slot as usize];
            let block = self.grid.blocks(Scalar, Vec2::splat(Scalar, [x as f32, y as f32]), interest.reach);
            self.grid.cell_runs(&block).for_each(|cells| self.starts[cells].fill(1));
        }
    }

    /// Lists the slots of the bodies near a [few](Interest::FEW) askers in `cells`, and returns how many there are.
    pub(super) fn cull<S: Lanes>(&mut self, s: S, bodies: &Bodies, interest: &Interest) -> usize {
        // Measured from a square's corner plus the least integer, only those inside it come out small.
        let (half_side, mut corners) = (interest.reach as i32 + 1, [[0; 2]; Interest::FEW]);
        for (corner, &slot) in corners.iter_mut().zip(interest.askers) {
            let [x, y, ..] = bodies.places[slot as usize];
            *corner = [x, y].map(|at| at.wrapping_sub(half_side) ^ i32::MIN);
        }
        let (corners, side) = (&corners[..interest.askers.len()], (2 * half_side + 1) ^ i32::MIN);
        let kept = room(&mut self.cells, bodies.len());
        vectorized!(s, {
            let mut len = 0;
            // Several vectors at a time share the loading of each corner.
            for (first, places) in (0..).step_by(ABREAST * S::COUNT).zip(bodies.places.chunks(ABREAST * S::COUNT)) {
                let mut points = [[s.int(i32::MAX); 3]; ABREAST];
                for ([x, y, _], places) in points.iter_mut().zip(places.chunks(S::COUNT)) {
                    [*x, *y, _, _] = s.gather_first(places);
                }
                for &[left, bottom] in corners {
                    for [x, y, nearest] in &mut points {
                        *nearest = nearest.min((*x - s.int(left)).max(*y - s.int(bottom)));
                    }
                }
                for (n, [.., nearest]) in points.into_iter().enumerate() {
                    let slots = s.iota() + s.int(first + (n * S::COUNT) as i32);
                    let inside = slots.lt(s.int(bodies.len() as i32)) & nearest.lt(s.int(side));
                    slots.compress(inside).store(&mut kept[len..]);
                    len += inside.count();
                }
            }
            len
        })
    }
}
