//! No index: every search tests everyone.

use std::slice;

use fracas_scenarios::crowd::Crowd;
use rayon::ThreadPool;

use super::{Body, Index};

const BLOCK: usize = 64;

#[derive(Default)]
pub struct LinearScan {
    /// The X and the Y of each block of ids, apart so that the compiler can vectorise the test.
    blocks: Vec<[[f32; BLOCK]; 2]>,
    bodies: Vec<Body>,
}

impl Index for LinearScan {
    const NAME: &'static str = "linear-scan";

    fn rebuild(&mut self, crowd: &Crowd, _: Option<&ThreadPool>) {
        self.blocks.clear();
        self.blocks.resize(crowd.positions.len().div_ceil(BLOCK), [[f32::INFINITY; BLOCK]; 2]);
        for ([xs, ys], positions) in self.blocks.iter_mut().zip(crowd.positions.chunks(BLOCK)) {
            for ((x, y), position) in xs.iter_mut().zip(ys).zip(positions) {
                (*x, *y) = (position[0], position[1]);
            }
        }
    }

    #[inline]
    fn visit(&self, crowd: &Crowd, centre: [f32; 2], radius: f32, mut visitor: impl FnMut(&[Body])) {
        for (first, [xs, ys]) in (0..).step_by(BLOCK).zip(&self.blocks) {
            let mut in_range = [0; BLOCK];
            for ((in_range, x), y) in in_range.iter_mut().zip(xs).zip(ys) {
                let (x, y) = (x - centre[0], y - centre[1]);
                *in_range = u8::from(x * x + y * y <= radius * radius);
            }
            let mut hits = bits(&in_range);
            while hits != 0 {
                visitor(slice::from_ref(&Body::of(crowd, first + hits.trailing_zeros())));
                hits &= hits - 1;
            }
        }
    }

    fn sort_bodies(&mut self, crowd: &Crowd) {
        self.bodies.clear();
        self.bodies.extend(Body::all(crowd));
    }

    fn sorted_bodies(&self) -> &[Body] {
        &self.bodies
    }
}

/// Packs bytes that are 0 or 1 into a bit each.
#[inline]
fn bits(flags: &[u8; BLOCK]) -> u64 {
    // The multiplication moves the low bit of each of eight bytes into the top byte.
    let pack = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | pack(eight))
}
