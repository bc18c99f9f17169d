//! The positions, vectors and tests of `docs/arithmetic.md`, in its order of operations.

use std::f64::consts::PI;
use std::ops::{Add, Mul, Sub};

pub const STEPS_PER_CENTIMETRE: f32 = 64.0;

/// A position in steps, or a direction. A ground vector has no `z`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vector {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl Vector {
    pub const ZERO: Self = ground(0.0, 0.0);
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl Mul<f32> for Vector {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

pub const fn ground(x: f32, y: f32) -> Vector {
    Vector { x, y, z: 0.0 }
}

pub fn steps(centimetres: f32) -> f32 {
    centimetres * STEPS_PER_CENTIMETRE
}

/// Wider than the kernel's `i32`, so that a difference across the whole range is exact.
fn stored(centimetres: f64) -> i64 {
    (centimetres * f64::from(STEPS_PER_CENTIMETRE)).round_ties_even() as i64
}

/// A scene position, in steps from the asker's.
pub fn feet(position: [f64; 3], asker: [f64; 3]) -> Vector {
    let along = |axis: usize| (stored(position[axis]) - stored(asker[axis])) as f32;
    Vector { x: along(0), y: along(1), z: along(2) }
}

/// The scene position of a point given in steps from the asker's.
pub fn scene_position(point: Vector, asker: [f64; 3]) -> [f64; 3] {
    let along = |axis: usize, from_asker: f32| {
        (stored(asker[axis]) as f64 + f64::from(from_asker)) / f64::from(STEPS_PER_CENTIMETRE)
    };
    [along(0, point.x), along(1, point.y), along(2, point.z)]
}

pub fn length_squared(v: Vector) -> f32 {
    v.x * v.x + v.y * v.y + v.z * v.z
}

fn ground_squared(v: Vector) -> f32 {
    v.x * v.x + v.y * v.y
}

fn unit(v: Vector) -> Vector {
    let length = ground_squared(v).sqrt();
    ground(v.x / length, v.y / length)
}

pub fn toward(v: Vector, otherwise: Vector) -> Vector {
    if ground_squared(v) < 1.0 / 256.0 { otherwise } else { unit(v) }
}

pub fn turn(a: Vector, b: Vector) -> Vector {
    ground(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x)
}

pub fn back(a: Vector) -> Vector {
    ground(a.x, -a.y)
}

pub fn dot(a: Vector, b: Vector) -> f32 {
    a.x * b.x + a.y * b.y
}

fn cross(a: Vector, b: Vector) -> f32 {
    a.x * b.y - a.y * b.x
}

pub fn heading(degrees: f32) -> Vector {
    let degrees = libm::fmod(f64::from(degrees), 360.0);
    let quarters = libm::round(degrees / 90.0);
    let radians = (degrees - 90.0 * quarters) * (PI / 180.0);
    let (mut x, mut y) = (libm::cos(radians), libm::sin(radians));
    for _ in 0..(quarters as i32).rem_euclid(4) {
        (x, y) = (-y, x);
    }
    ground(x as f32, y as f32)
}

/// The facing of a character or an anchor, whose ground vector replaces its yaw.
pub fn facing(yaw: f32, vector: Option<[f32; 2]>) -> Vector {
    unit(vector.map_or_else(|| heading(yaw), |[x, y]| ground(x, y)))
}

pub fn within_radius(v: Vector, centimetres: f32) -> bool {
    length_squared(v) <= steps(centimetres) * steps(centimetres)
}

pub fn within_half_angle(v: Vector, half_angle: f32, facing: Vector) -> bool {
    if half_angle >= 180.0 {
        return true;
    }
    let edge = heading(half_angle);
    let inside = edge.x * cross(facing, v).abs() <= edge.y * dot(facing, v);
    inside && (half_angle > 90.0 || dot(facing, v) >= 0.0)
}

/// One step of SplitMix64.
pub fn mix(z: u64) -> u64 {
    let z = z.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}
