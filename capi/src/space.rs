//! The host's axes and units, and places within them.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use fracas_kernel::{Axis, Frame, Pose, Slot};

use crate::arguments::{choice, optional};
use crate::status::{Outcome, Within};

/// One of the host's axes, and which way along it.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
#[allow(missing_docs)]
pub enum FracasAxis {
    X = 0,
    Y = 1,
    Z = 2,
    NegX = 3,
    NegY = 4,
    NegZ = 5,
}

/// The axes and units of every position and direction that goes in or comes out.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FracasFrame {
    /// 100 for metres. From 1e-6 to 1e6.
    pub centimetres_per_unit: f64,
    /// Where a character looks when it is not turned.
    pub forward: MaybeUninit<FracasAxis>,
    /// That character's right hand.
    pub right: MaybeUninit<FracasAxis>,
    /// Away from the ground.
    pub up: MaybeUninit<FracasAxis>,
}

/// A position in the host's frame, within 300 km of the origin on each axis.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct FracasPoint {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A direction in the host's frame.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct FracasVector {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A place to stand and a way to face.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FracasPose {
    /// For the feet.
    pub position: FracasPoint,
    /// Going in, it may have any length, and its upward part is ignored. A slot's is a unit vector on the ground.
    pub facing: FracasVector,
}

/// Centimetres; +X forward, +Y right, +Z up.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_frame_unreal() -> FracasFrame {
    Frame::UNREAL.into()
}

/// Metres; +Z forward, +X right, +Y up.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_frame_unity() -> FracasFrame {
    Frame::UNITY.into()
}

/// Metres; -Z forward, +X right, +Y up.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_frame_godot() -> FracasFrame {
    Frame::GODOT.into()
}

impl From<Frame> for FracasFrame {
    fn from(frame: Frame) -> Self {
        use FracasAxis::*;
        let [forward, right, up] =
            frame.axes().map(|axis| MaybeUninit::new([X, Y, Z, NegX, NegY, NegZ][axis as usize]));
        Self { centimetres_per_unit: frame.centimetres_per_unit(), forward, right, up }
    }
}

impl FracasFrame {
    pub(crate) unsafe fn checked(self) -> Outcome<Frame> {
        let axis = |axis, name| choice::<FracasAxis>(axis, name).map(|axis| Axis::ALL[axis as usize]);
        let [forward, right, up] =
            [axis(self.forward, "frame.forward")?, axis(self.right, "frame.right")?, axis(self.up, "frame.up")?];
        Frame::new(forward, right, up, self.centimetres_per_unit).within("frame")
    }
}

impl From<[f64; 3]> for FracasPoint {
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<FracasPoint> for [f64; 3] {
    fn from(FracasPoint { x, y, z }: FracasPoint) -> Self {
        [x, y, z]
    }
}

impl From<[f32; 3]> for FracasVector {
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<FracasVector> for [f32; 3] {
    fn from(FracasVector { x, y, z }: FracasVector) -> Self {
        [x, y, z]
    }
}

impl From<Slot> for FracasPose {
    fn from(slot: Slot) -> Self {
        Self { position: slot.position.into(), facing: slot.facing.into() }
    }
}

impl FracasPose {
    pub(crate) fn checked(&self, frame: &Frame, name: &str) -> Outcome<Pose> {
        frame.pose(self.position, self.facing).within(name)
    }
}

pub(crate) unsafe fn optional_anchor(anchor: *const FracasPose, frame: &Frame) -> Outcome<Option<Pose>> {
    optional(anchor, "anchor")?.map(|anchor| anchor.checked(frame, "anchor")).transpose()
}
