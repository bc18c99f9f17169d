//! The vector formulas of `docs/arithmetic.md`, across lanes. Lengths are in steps.

use std::ops::{Add, Sub};

use crate::simd::{Floats, Ints, Lanes, Mask, Scalar};

/// A unit vector on the ground, `degrees` to the right of +X. Quarter turns are exact.
pub(crate) fn heading(degrees: f32) -> [f32; 2] {
    let degrees = libm::fmod(degrees.into(), 360.0);
    let quarters = libm::round(degrees / 90.0);
    let radians = (degrees - 90.0 * quarters) * (std::f64::consts::PI / 180.0);
    let (cos, sin) = (libm::cos(radians) as f32, libm::sin(radians) as f32);
    match (quarters as i32).rem_euclid(4) {
        0 => [cos, sin],
        1 => [-sin, cos],
        2 => [-cos, -sin],
        _ => [sin, -cos],
    }
}

/// A vector on the ground.
#[derive(Clone, Copy)]
pub(crate) struct Vec2<S: Lanes> {
    pub x: S::F,
    pub y: S::F,
}

impl<S: Lanes> Vec2<S> {
    #[cfg_attr(optimized, inline(always))]
    pub fn splat(s: S, [x, y]: [f32; 2]) -> Self {
        Self { x: s.float(x), y: s.float(y) }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn select(mask: S::M, if_set: Self, if_clear: Self) -> Self {
        Self { x: mask.select(if_set.x, if_clear.x), y: mask.select(if_set.y, if_clear.y) }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn lane(&self, lane: usize) -> [f32; 2] {
        [self.x.lanes()[lane], self.y.lanes()[lane]]
    }

    /// One lane's vector in every lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn splat_lane(&self, s: S, lane: usize) -> Self {
        Self::splat(s, self.lane(lane))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn scale(self, factor: S::F) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn dot(self, other: Self) -> S::F {
        self.x * other.x + self.y * other.y
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn cross(self, other: Self) -> S::F {
        self.x * other.y - self.y * other.x
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn length_squared(self) -> S::F {
        self.dot(self)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn unit(self) -> Self {
        let length = self.length_squared().sqrt();
        Self { x: self.x / length, y: self.y / length }
    }

    /// Its direction, or `fallback` where it is too short to have one.
    #[cfg_attr(optimized, inline(always))]
    pub fn direction_or(self, s: S, fallback: Self) -> Self {
        // The 0/0 of a zero vector is selected away before anything reads it.
        Self::select(self.length_squared().lt(s.float(1.0 / 256.0)), fallback, self.unit())
    }

    /// Turned by the angle of the unit vector `by`.
    #[cfg_attr(optimized, inline(always))]
    pub fn turn(self, by: Self) -> Self {
        Self { x: self.x * by.x - self.y * by.y, y: self.x * by.y + self.y * by.x }
    }

    /// Turned the other way by the angle of the unit vector `by`.
    #[cfg_attr(optimized, inline(always))]
    pub fn turn_back(self, by: Self) -> Self {
        self.turn(Self { x: by.x, y: -by.y })
    }
}

impl<S: Lanes> Add for Vec2<S> {
    type Output = Self;

    #[cfg_attr(optimized, inline(always))]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<S: Lanes> Sub for Vec2<S> {
    type Output = Self;

    #[cfg_attr(optimized, inline(always))]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

/// A position relative to an asker.
#[derive(Clone, Copy)]
pub(crate) struct Vec3<S: Lanes> {
    pub ground: Vec2<S>,
    pub z: S::F,
}

impl<S: Lanes> Vec3<S> {
    #[cfg_attr(optimized, inline(always))]
    pub fn splat(s: S, [x, y, z]: [f32; 3]) -> Self {
        Self { ground: Vec2::splat(s, [x, y]), z: s.float(z) }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn lane(&self, lane: usize) -> [f32; 3] {
        let [x, y] = self.ground.lane(lane);
        [x, y, self.z.lanes()[lane]]
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn length_squared(self) -> S::F {
        self.ground.length_squared() + self.z * self.z
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn distance_squared(self, other: Self) -> S::F {
        Self { ground: self.ground - other.ground, z: self.z - other.z }.length_squared()
    }
}

impl Vec2<Scalar> {
    /// The same in every lane of a back end.
    #[cfg_attr(optimized, inline(always))]
    pub fn spread<S: Lanes>(self, s: S) -> Vec2<S> {
        Vec2::splat(s, [self.x, self.y])
    }
}

impl Vec3<Scalar> {
    /// The same in every lane of a back end.
    #[cfg_attr(optimized, inline(always))]
    pub fn spread<S: Lanes>(self, s: S) -> Vec3<S> {
        Vec3::splat(s, self.lane(0))
    }
}

/// A stored position.
#[derive(Clone, Copy)]
pub(crate) struct Point<S: Lanes>(pub [S::I; 3]);

impl<S: Lanes> Point<S> {
    /// Two positions in range never wrap to less than this many steps apart.
    pub const NEAR: f32 = 4.0e8;

    #[cfg_attr(optimized, inline(always))]
    pub fn splat(s: S, [x, y, z]: [i32; 3]) -> Self {
        Self([s.int(x), s.int(y), s.int(z)])
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn lane(&self, lane: usize) -> [i32; 3] {
        [self.0[0].lanes()[lane], self.0[1].lanes()[lane], self.0[2].lanes()[lane]]
    }

    /// Roughly where it is on the ground, from the world's origin.
    #[cfg_attr(optimized, inline(always))]
    pub fn ground(self) -> Vec2<S> {
        Vec2 { x: self.0[0].to_float(), y: self.0[1].to_float() }
    }

    /// The way from here to `other`, at any distance.
    #[cfg_attr(optimized, inline(always))]
    pub fn to(self, s: S, other: Self) -> Vec3<S> {
        let ([x, y, z], [to_x, to_y, to_z]) = (self.0, other.0);
        Vec3 { ground: Vec2 { x: difference(s, to_x, x), y: difference(s, to_y, y) }, z: difference(s, to_z, z) }
    }

    /// Cheaper than [`to`](Self::to), and the same unless both are longer than [`NEAR`](Self::NEAR).
    #[cfg_attr(optimized, inline(always))]
    pub fn to_near(self, other: Self) -> Vec3<S> {
        let ([x, y, z], [to_x, to_y, to_z]) = (self.0, other.0);
        Vec3 { ground: Vec2 { x: (to_x - x).to_float(), y: (to_y - y).to_float() }, z: (to_z - z).to_float() }
    }
}

/// `a - b` rounded once, even where it overflows 32 bits: both halves convert exactly, and only their sum rounds.
#[cfg_attr(optimized, inline(always))]
fn difference<S: Lanes>(s: S, a: S::I, b: S::I) -> S::F {
    let high = a.shift_right(16) - b.shift_right(16);
    let low = (a & s.int(0xffff)) - (b & s.int(0xffff));
    high.to_float() * s.float(65536.0) + low.to_float()
}

/// A limit on the angle between two directions, ready to test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HalfAngle {
    cos: f32,
    sin: f32,
    /// Tells straight ahead from straight behind when the angle is zero.
    least_dot: f32,
}

impl HalfAngle {
    pub const ALL_ROUND: Self = Self { cos: -1.0, sin: 0.0, least_dot: f32::NEG_INFINITY };

    pub fn new(degrees: f32) -> Self {
        if degrees >= 180.0 {
            return Self::ALL_ROUND;
        }
        let [cos, sin] = heading(degrees);
        Self { cos, sin, least_dot: if degrees <= 90.0 { 0.0 } else { f32::NEG_INFINITY } }
    }
}

/// A [`HalfAngle`] in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Arc<S: Lanes> {
    cos: S::F,
    sin: S::F,
    least_dot: S::F,
}

impl<S: Lanes> Arc<S> {
    #[cfg_attr(optimized, inline(always))]
    pub fn splat(s: S, angle: HalfAngle) -> Self {
        Self { cos: s.float(angle.cos), sin: s.float(angle.sin), least_dot: s.float(angle.least_dot) }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn select(mask: S::M, if_set: Self, if_clear: Self) -> Self {
        Self {
            cos: mask.select(if_set.cos, if_clear.cos),
            sin: mask.select(if_set.sin, if_clear.sin),
            least_dot: mask.select(if_set.least_dot, if_clear.least_dot),
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn lane(&self, lane: usize) -> HalfAngle {
        HalfAngle { cos: self.cos.lanes()[lane], sin: self.sin.lanes()[lane], least_dot: self.least_dot.lanes()[lane] }
    }

    /// Whether `way` is within the angle of `facing`. Unlike a cosine, this form stays precise near 0° and 180°.
    #[cfg_attr(optimized, inline(always))]
    pub fn holds(&self, facing: Vec2<S>, way: Vec2<S>) -> S::M {
        let dot = facing.dot(way);
        (self.cos * facing.cross(way).abs()).le(self.sin * dot) & self.least_dot.le(dot)
    }
}
