//! A host's axes and units, and the fixed point that positions are stored in.

use crate::error::{Cause, Error, Flaw};

/// Positions are stored in whole steps, so that differences are exact anywhere in the world.
pub(crate) const STEPS_PER_CM: f32 = 64.0;

/// How far from the origin a position may be on each axis, in centimetres: 300 km.
pub const MAX_COORDINATE: f64 = 3.0e7;

/// One of a host's axes, and which way along it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Axis {
    X,
    Y,
    Z,
    NegX,
    NegY,
    NegZ,
}

impl Axis {
    /// Every axis, in order.
    pub const ALL: [Self; 6] = [Self::X, Self::Y, Self::Z, Self::NegX, Self::NegY, Self::NegZ];

    const fn index(self) -> usize {
        self as usize % 3
    }

    const fn sign(self) -> f32 {
        if (self as usize) < 3 { 1.0 } else { -1.0 }
    }
}

/// The axes and units of the positions and directions that a host passes in and gets back.
///
/// Every other length is in centimetres in any frame, so one set of action files serves every engine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// Which of the host's axes is forward, right and up.
    axes: [u8; 3],
    signs: [f32; 3],
    /// Signed steps for each host unit, along forward, right and up.
    scales: [f64; 3],
}

impl Frame {
    /// Centimetres; +X forward, +Y right, +Z up. Scene files use this frame too.
    pub const UNREAL: Self = Self::unchecked([Axis::X, Axis::Y, Axis::Z], 1.0);
    /// Metres; +Z forward, +X right, +Y up.
    pub const UNITY: Self = Self::unchecked([Axis::Z, Axis::X, Axis::Y], 100.0);
    /// Metres; -Z forward, +X right, +Y up.
    pub const GODOT: Self = Self::unchecked([Axis::NegZ, Axis::X, Axis::Y], 100.0);
    /// The same as [`GODOT`](Self::GODOT).
    pub const BEVY: Self = Self::GODOT;

    /// Any other frame. `right` is the right hand of a character that faces `forward`.
    pub fn new(forward: Axis, right: Axis, up: Axis, centimetres_per_unit: f64) -> Result<Self, Error> {
        if 1 << forward.index() | 1 << right.index() | 1 << up.index() != 0b111 {
            return Err(Cause::RepeatedAxis.into());
        }
        if !(1e-6..=1e6).contains(&centimetres_per_unit) {
            return Err(Error::out_of_range(centimetres_per_unit, "from 1e-6 to 1e6").at("centimetres_per_unit"));
        }
        Ok(Self::unchecked([forward, right, up], centimetres_per_unit))
    }

    const fn unchecked([forward, right, up]: [Axis; 3], centimetres_per_unit: f64) -> Self {
        let signs = [forward.sign(), right.sign(), up.sign()];
        let scale = centimetres_per_unit * STEPS_PER_CM as f64;
        Self {
            axes: [forward.index() as u8, right.index() as u8, up.index() as u8],
            signs,
            scales: [signs[0] as f64 * scale, signs[1] as f64 * scale, signs[2] as f64 * scale],
        }
    }

    /// The host's forward, right and up.
    pub fn axes(&self) -> [Axis; 3] {
        [0, 1, 2].map(|n| Axis::ALL[usize::from(self.axes[n]) + if self.signs[n] < 0.0 { 3 } else { 0 }])
    }

    /// 100 for metres.
    pub fn centimetres_per_unit(&self) -> f64 {
        self.scales[0].abs() / f64::from(STEPS_PER_CM)
    }

    /// Checks a position and a facing, to use as an anchor or as the middle of an area. The facing may have any
    /// length, and its upward part is ignored.
    #[inline]
    pub fn pose<P: Into<f64>, F: Into<f64>>(
        &self,
        position: impl Into<[P; 3]>,
        facing: impl Into<[F; 3]>,
    ) -> Result<Pose, Error> {
        let body = crate::Body::new(0, position, facing);
        Ok(self.convert_host(body.position, body.facing).checked().map_err(Cause::BadPose)?)
    }

    #[inline]
    pub(crate) fn convert_host(&self, position: [f64; 3], facing: [f32; 3]) -> Converted {
        self.convert(self.order(&position).map(|&along| along), self.order(&facing).map(|&along| along))
    }

    /// What a host has for each of its axes, in the order forward, right, up.
    #[inline(always)]
    pub(crate) fn order<'a, T>(&self, host: &'a [T; 3]) -> [&'a T; 3] {
        let [forward, right, up] = self.axes;
        [&host[usize::from(forward)], &host[usize::from(right)], &host[usize::from(up)]]
    }

    /// Converts vectors that are in [`order`](Self::order), without a branch.
    #[inline(always)]
    #[allow(clippy::manual_range_contains, reason = "`contains` branches")]
    pub(crate) fn convert(&self, [x, y, z]: [f64; 3], facing: [f32; 3]) -> Converted {
        // Adding this leaves the nearest integer, ties to even, in the low bits. SSE2 has no rounding instruction.
        const ROUNDER: f64 = (3_u64 << 51) as f64;
        const LIMIT: f64 = MAX_COORDINATE * STEPS_PER_CM as f64;
        let round = |steps: f64| (steps + ROUNDER).to_bits() as i32;
        let (x, y, z) = (x * self.scales[0], y * self.scales[1], z * self.scales[2]);
        let (facing_x, facing_y) = (facing[0] * self.signs[0], facing[1] * self.signs[1]);
        // Multiplying by zero turns an infinite upward part into NaN, and adds nothing otherwise.
        let length_squared = facing_x * facing_x + facing_y * facing_y + facing[2] * 0.0;
        Converted {
            pose: Pose { position: [round(x), round(y), round(z)], facing: [facing_x, facing_y] },
            in_range: (x.abs() <= LIMIT) & (y.abs() <= LIMIT) & (z.abs() <= LIMIT),
            has_direction: (1e-30 <= length_squared) & (length_squared <= 1e30),
        }
    }

    /// A host's position as centimetres forward, right and up.
    pub fn to_centimetres(&self, host: [f64; 3]) -> [f64; 3] {
        [0, 1, 2].map(|n| host[usize::from(self.axes[n])] * self.scales[n] / f64::from(STEPS_PER_CM))
    }

    /// Undoes [`to_centimetres`](Self::to_centimetres).
    pub fn from_centimetres(&self, centimetres: [f64; 3]) -> [f64; 3] {
        self.host_position(centimetres.map(|along| along * f64::from(STEPS_PER_CM)))
    }

    /// The host's position for a point given in steps.
    pub(crate) fn host_position(&self, steps: [f64; 3]) -> [f64; 3] {
        let mut host = [0.0; 3];
        for n in 0..3 {
            // Adding zero clears the sign of a zero, which may differ between CPUs.
            host[usize::from(self.axes[n])] = steps[n] / self.scales[n] + 0.0;
        }
        host
    }

    /// The host's vector for a direction on the ground.
    pub(crate) fn host_facing(&self, ground: [f32; 2]) -> [f32; 3] {
        let mut host = [0.0; 3];
        for n in 0..2 {
            host[usize::from(self.axes[n])] = ground[n] * self.signs[n] + 0.0;
        }
        host
    }
}

impl Default for Frame {
    fn default() -> Self {
        Self::UNREAL
    }
}

/// A checked position and facing, from [`Frame::pose`] or
/// [`BodyRef::pose`](crate::BodyRef::pose).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub(crate) position: [i32; 3],
    /// As given, not normalised, so that a capture can write back the very same numbers.
    pub(crate) facing: [f32; 2],
}

/// A pose that means something only if both tests passed.
#[derive(Clone, Copy)]
pub(crate) struct Converted {
    pub pose: Pose,
    pub in_range: bool,
    pub has_direction: bool,
}

impl Converted {
    #[inline]
    pub fn checked(self) -> Result<Pose, Flaw> {
        match self {
            Self { in_range: false, .. } => Err(Flaw::Position),
            Self { has_direction: false, .. } => Err(Flaw::Facing),
            Self { pose, .. } => Ok(pose),
        }
    }
}

/// The point `offset` away from a stored position, in steps.
pub(crate) fn displaced(origin: [i32; 3], offset: [f32; 3]) -> [f64; 3] {
    [0, 1, 2].map(|n| f64::from(origin[n]) + f64::from(offset[n]))
}
