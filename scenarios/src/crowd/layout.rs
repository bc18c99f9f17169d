//! Where characters stand.

use std::f32::consts::{PI, TAU};

use oorandom::Rand32;

const CLUMP_SIZE: usize = 100;
const CLUMP_SPACING: f32 = 100.0;
const LOOSE_SPACING: f32 = 300.0;

/// Anywhere in a square around the origin that gives each character `spacing` squared of ground.
pub(super) fn uniform(characters: usize, spacing: f32, rng: &mut Rand32) -> Vec<[f32; 3]> {
    let side = (characters as f32).sqrt() * spacing;
    (0..characters).map(|_| feet(in_square(side, rng))).collect()
}

/// Half spread loosely, and half in round clumps that fall anywhere on the same ground.
pub(super) fn clumped(characters: usize, rng: &mut Rand32) -> Vec<[f32; 3]> {
    let packed = characters / 2;
    let mut positions = uniform(characters - packed, LOOSE_SPACING, rng);
    let side = (positions.len() as f32).sqrt() * LOOSE_SPACING;
    let clumps = ((packed + CLUMP_SIZE / 2) / CLUMP_SIZE).max(1);
    let radius = (packed as f32 / clumps as f32 / PI).sqrt() * CLUMP_SPACING;
    let centres: Vec<[f32; 2]> = (0..clumps).map(|_| in_square(side, rng)).collect();
    positions.extend(centres.iter().cycle().take(packed).map(|centre| {
        let [x, y] = direction(rng);
        let distance = rng.rand_float().sqrt() * radius;
        feet([centre[0] + x * distance, centre[1] + y * distance])
    }));
    shuffle(&mut positions, rng);
    positions
}

pub(crate) fn direction(rng: &mut Rand32) -> [f32; 2] {
    let (sin, cos) = libm::sincosf(rng.rand_float() * TAU);
    [cos, sin]
}

pub(super) fn shuffle<T>(items: &mut [T], rng: &mut Rand32) {
    for last in (1..items.len()).rev() {
        items.swap(last, rng.rand_range(0..last as u32 + 1) as usize);
    }
}

fn in_square(side: f32, rng: &mut Rand32) -> [f32; 2] {
    [rng.rand_float(), rng.rand_float()].map(|share| (share - 0.5) * side)
}

fn feet([x, y]: [f32; 2]) -> [f32; 3] {
    [x, y, 0.0].map(|centimetres| (centimetres * 64.0).round_ties_even() / 64.0)
}
