//! Places and angles. Inside the world they are in centimetres, with X forward, Y right and Z up.

use fracas_kernel::{Frame, Slot};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::error::Error;

/// Rounding must not move what is exactly on the edge of an arc or a circle.
pub(crate) const EDGE: f64 = 1e-9;

/// A place to stand and a way to face, in the host's axes and units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// For the feet.
    pub position: [f64; 3],
    /// Going in, it may have any length, and its upward part is ignored. Coming out, it is a unit vector.
    pub facing: [f64; 3],
}

impl Pose {
    /// Both vectors may be of `f32` or `f64`.
    pub fn new<P: Into<f64>, F: Into<f64>>(position: impl Into<[P; 3]>, facing: impl Into<[F; 3]>) -> Self {
        Self { position: position.into().map(Into::into), facing: facing.into().map(Into::into) }
    }
}

/// A pose in the world's own frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stance {
    pub feet: DVec3,
    /// A unit vector.
    pub facing: DVec2,
}

impl Stance {
    pub fn from_host(frame: &Frame, pose: Pose) -> Result<Self, Error> {
        frame.pose(pose.position, pose.facing)?;
        Ok(Self {
            feet: frame.to_centimetres(pose.position).into(),
            facing: direction(frame, pose.facing).truncate().normalize(),
        })
    }

    pub fn to_host(self, frame: &Frame) -> Pose {
        Pose {
            position: frame.from_centimetres(self.feet.into()),
            facing: host_direction(frame, self.facing.extend(0.0)),
        }
    }

    /// For the kernel, which is in the world's own frame.
    pub fn checked(self) -> Result<fracas_kernel::Pose, fracas_kernel::Error> {
        Frame::UNREAL.pose(self.feet, self.facing.extend(0.0))
    }

    /// Whether the world could have made it.
    pub fn is_sound(self) -> bool {
        self.checked().is_ok() && is_unit(self.facing)
    }

    pub fn to_slot(self) -> Slot {
        Slot { position: self.feet.into(), facing: self.facing.extend(0.0).as_vec3().into() }
    }

    pub fn ground(self) -> DVec2 {
        self.feet.truncate()
    }
}

impl From<Slot> for Stance {
    fn from(Slot { position, facing: [x, y, _] }: Slot) -> Self {
        Self { feet: position.into(), facing: DVec2::new(x.into(), y.into()).normalize() }
    }
}

pub(crate) fn is_unit(way: DVec2) -> bool {
    (way.length_squared() - 1.0).abs() < 1e-6
}

/// A host's position in the world's frame, if it is within range.
pub(crate) fn point(frame: &Frame, host: [f64; 3]) -> Result<DVec3, Error> {
    frame.pose(host, [1.0; 3])?;
    Ok(frame.to_centimetres(host).into())
}

/// A host's direction in the world's axes, as long as it was.
pub(crate) fn direction(frame: &Frame, host: [f64; 3]) -> DVec3 {
    DVec3::from(frame.to_centimetres(host)) / frame.centimetres_per_unit()
}

pub(crate) fn host_direction(frame: &Frame, direction: DVec3) -> [f64; 3] {
    frame.from_centimetres((direction * frame.centimetres_per_unit()).into())
}

/// The unit vector this many degrees to the right of +X. It turns other vectors by as much.
pub(crate) fn heading(degrees: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    DVec2::new(cos, sin)
}

/// How far to the right of `from` that `to` is, in degrees from above -180 up to 180.
pub(crate) fn degrees_between(from: DVec2, to: DVec2) -> f64 {
    let degrees = libm::atan2(from.perp_dot(to), from.dot(to)).to_degrees();
    if degrees <= -180.0 { 180.0 } else { degrees }
}

/// `from`, turned a share of the short way toward `to`.
pub(crate) fn turned(from: DVec2, to: DVec2, share: f64) -> DVec2 {
    if from == to || share == 1.0 { to } else { heading(degrees_between(from, to) * share).rotate(from).normalize() }
}

/// `from`, turned the short way toward `to` by no more than a rotation to the right of up to half a turn.
pub(crate) fn turned_within(from: DVec2, to: DVec2, most: DVec2) -> DVec2 {
    if from == to || from.dot(to).max(-1.0) >= most.x {
        return to;
    }
    DVec2::new(most.x, if from.perp_dot(to) >= 0.0 { most.y } else { -most.y }).rotate(from).normalize()
}

/// The point of a segment that is nearest to another.
pub(crate) fn nearest_on_segment([a, b]: [DVec2; 2], point: DVec2) -> DVec2 {
    let along = b - a;
    let length_squared = along.length_squared();
    if length_squared == 0.0 { a } else { a + along * ((point - a).dot(along) / length_squared).clamp(0.0, 1.0) }
}
