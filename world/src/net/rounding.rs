//! Points and directions in the few bits that they are sent in.

use fracas_kernel::MAX_COORDINATE;
use glam::DVec3;

const STEPS_PER_CM: f64 = 8.0;

pub(super) fn coarse(point: DVec3) -> [i32; 3] {
    point.to_array().map(|along| (along * STEPS_PER_CM + 0.5_f64.copysign(along)) as i32)
}

pub(super) fn fine(point: [i32; 3]) -> DVec3 {
    DVec3::from(point.map(|steps| (f64::from(steps) / STEPS_PER_CM).clamp(-MAX_COORDINATE, MAX_COORDINATE)))
}

pub(super) fn coarse_way<const N: usize>(way: [f64; N]) -> [i8; N] {
    way.map(|along| (along * 127.0 + 0.5_f64.copysign(along)) as i8)
}

pub(super) fn fine_way<const N: usize>(way: [i8; N]) -> [f64; N] {
    way.map(|along| f64::from(along) / 127.0)
}
