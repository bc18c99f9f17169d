//! The formulas of `docs/arithmetic.md`, in centimetres.
//!
//! The kernel counts in steps of 1/64 cm. Scaling by a power of two changes no rounding, so the answers are the same.

/// A vector or a direction on the ground.
pub type Ground = [f32; 2];
/// A position relative to the asker.
pub type Point = [f32; 3];

/// 1/256 of a square step.
const LEAST_GROUND_SQUARED: f32 = 1.0 / (256.0 * 64.0 * 64.0);

#[inline]
pub fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline]
pub fn length_squared([x, y, z]: Point) -> f32 {
    x * x + y * y + z * z
}

#[inline]
pub fn unit([x, y]: Ground) -> Ground {
    let length = (x * x + y * y).sqrt();
    [x / length, y / length]
}

#[inline]
pub fn toward([x, y]: Ground, otherwise: Ground) -> Ground {
    if x * x + y * y < LEAST_GROUND_SQUARED { otherwise } else { unit([x, y]) }
}

#[inline]
pub fn turn(a: Ground, b: Ground) -> Ground {
    [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]]
}

#[inline]
pub fn back([x, y]: Ground) -> Ground {
    [x, -y]
}

pub fn heading(degrees: f32) -> Ground {
    let degrees = libm::fmod(degrees.into(), 360.0);
    let quarters = libm::round(degrees / 90.0);
    let rest = (degrees - 90.0 * quarters) * (std::f64::consts::PI / 180.0);
    let within_quarter = [libm::cos(rest) as f32, libm::sin(rest) as f32];
    (0..(quarters as i32).rem_euclid(4)).fold(within_quarter, |[x, y], _| [-y, x])
}

/// Orders by a measure that is never negative, then by a number, in one comparison that needs no branch.
#[inline]
pub fn rank(measure: f32, tie_break: u32) -> u64 {
    u64::from(measure.to_bits()) << 32 | u64::from(tie_break)
}

/// The measure and the number of a [`rank`].
#[inline]
pub fn unrank(rank: u64) -> (f32, u32) {
    (f32::from_bits((rank >> 32) as u32), rank as u32)
}

/// An angle to each side of a facing.
#[derive(Clone, Copy)]
pub struct Cone {
    degrees: f32,
    edge: Ground,
}

impl Cone {
    pub fn new(half_angle: f32) -> Self {
        Self { degrees: half_angle, edge: heading(half_angle) }
    }

    #[inline]
    pub fn contains(&self, facing: Ground, [x, y]: Ground) -> bool {
        let (dot, cross) = (facing[0] * x + facing[1] * y, facing[0] * y - facing[1] * x);
        let [cos, sin] = self.edge;
        (self.degrees >= 180.0) | ((cos * cross.abs() <= sin * dot) & ((self.degrees > 90.0) | (dot >= 0.0)))
    }
}
