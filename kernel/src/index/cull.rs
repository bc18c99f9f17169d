//! An index of just the bodies near a few askers, which is far cheaper than one of everybody.

use super::Index;
use crate::bodies::Bodies;
use crate::buffer::room;
use crate::simd::{Ints, Lanes, MAX_LANES, Mask, vectorized};

const ABREAST: usize = 4;

/// Squares of ground, all of one size, outside which a batch looks at nobody.
#[derive(Clone, Copy)]
pub(crate) struct Interest {
    middles: [[i32; 2]; Self::MOST],
    count: usize,
    half_side: i32,
}

impl Interest {
    /// With more, sorting everyone into cells is about as cheap.
    pub const MOST: usize = MAX_LANES;

    /// Up to this many bodies are sooner kept than culled.
    pub const FEWEST_BODIES: usize = 48;

    /// Squares about these bodies that hold everyone within `reach` steps of one, unless they would be vast.
    pub fn around(bodies: &Bodies, slots: &[i32], reach: f32) -> Option<Self> {
        let mut middles = [[0; 2]; Self::MOST];
        for (middle, &slot) in middles.iter_mut().zip(slots) {
            let [x, y, ..] = bodies.places[slot as usize];
            *middle = [x, y];
        }
        let half_side = ((reach * 1.001) as i32).saturating_add(1);
        (slots.len() <= Self::MOST && reach < 1e8).then_some(Self { middles, count: slots.len(), half_side })
    }
}

impl Index {
    /// Lists the slots of the bodies of interest in `cells`, and returns how many there are.
    pub(super) fn cull<S: Lanes>(&mut self, s: S, bodies: &Bodies, interest: &Interest) -> usize {
        // Measured from a square's corner plus the least integer, only those inside it come out small.
        let corners = interest.middles.map(|middle| middle.map(|at| at.wrapping_sub(interest.half_side) ^ i32::MIN));
        let (corners, side) = (&corners[..interest.count], (2 * interest.half_side + 1) ^ i32::MIN);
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
