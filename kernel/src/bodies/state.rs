//! A body's state word: its slot in the high bits, so that one value both filters and names it, and marks in the low.

use crate::error::Flaw;
use crate::frame::{Converted, Pose};

pub const HAS_TEAM: i32 = 1 << 0;
/// Not targetable.
pub const HIDDEN: i32 = 1 << 1;
pub const BUSY: i32 = 1 << 2;
/// Cast by an earlier request of the running `pair`.
pub const CLAIMED: i32 = 1 << 3;
pub const HAS_TARGET: i32 = 1 << 4;
/// The position is [`NOWHERE`], or else the facing is bad.
pub const BAD_POSE: i32 = 1 << 5;
/// The radius or the time to impact is [`BAD_AMOUNT`].
pub const BAD_NUMBER: i32 = 1 << 6;
pub const BAD_TAG: i32 = 1 << 7;
pub const REPEATED_ID: i32 = 1 << 8;
/// Any of these leaves a body out. Each is mended on its own.
pub const FLAW: i32 = BAD_POSE | BAD_NUMBER | BAD_TAG | REPEATED_ID;
pub const SLOT_SHIFT: u32 = 9;

/// What the team field of a body with no team holds. A real team may have this number too, only more slowly.
pub const NO_TEAM: i32 = i32::MIN + 0x5eed;
/// Where a body with a bad position waits, beyond the range of any other.
pub const NOWHERE: [i32; 3] = [i32::MIN; 3];
/// Stored in place of a bad radius or time, so that no lane ever holds NaN.
pub const BAD_AMOUNT: f32 = -1.0;

/// `state` with a mark set or cleared.
#[inline(always)]
pub fn with(state: i32, mark: i32, on: bool) -> i32 {
    if on { state | mark } else { state & !mark }
}

/// What to store for a body with a new pose: as much of it as is usable, so that an explanation can place the body.
#[inline]
pub fn posed(state: i32, converted: Converted) -> (Pose, i32) {
    let mut pose = converted.pose;
    if !converted.in_range {
        pose.position = NOWHERE;
    }
    if !converted.has_direction {
        pose.facing = [1.0, 0.0];
    }
    (pose, with(state, BAD_POSE, converted.checked().is_err()))
}

/// The mark that a flaw sets.
pub fn mark_of(flaw: Flaw) -> i32 {
    match flaw {
        Flaw::Position | Flaw::Facing => BAD_POSE,
        Flaw::Radius | Flaw::Impact => BAD_NUMBER,
        Flaw::Tag => BAD_TAG,
        Flaw::RepeatedId => REPEATED_ID,
    }
}
