//! A body's state word: its slot in the high bits, so that one value both filters and names it, and marks in the low.

use crate::error::Flaw;
use crate::frame::Pose;

pub const HAS_TEAM: i32 = 1 << 0;
/// Not targetable.
pub const HIDDEN: i32 = 1 << 1;
pub const BUSY: i32 = 1 << 2;
/// Cast by an earlier request of the running `pair`.
pub const CLAIMED: i32 = 1 << 3;
pub const HAS_TARGET: i32 = 1 << 4;
/// Zero, or why the body is left out.
pub const FLAW: i32 = 0b111 << FLAW_SHIFT;
pub const SLOT_SHIFT: u32 = 8;

/// What the team field of a body with no team holds. A real team may have this number too, only more slowly.
pub const NO_TEAM: i32 = i32::MIN + 0x5eed;

const FLAW_SHIFT: u32 = 5;
const FLAWS: [Flaw; 6] = [Flaw::Position, Flaw::Facing, Flaw::Radius, Flaw::Impact, Flaw::Tag, Flaw::RepeatedId];

pub fn flaw(state: i32) -> Option<Flaw> {
    FLAWS.into_iter().find(|&flaw| state & FLAW == flaw_bits(flaw))
}

#[inline]
pub fn flaw_bits(flaw: Flaw) -> i32 {
    (flaw as i32 + 1) << FLAW_SHIFT
}

/// `state` with a mark set or cleared.
#[inline(always)]
pub fn with(state: i32, mark: i32, on: bool) -> i32 {
    if on { state | mark } else { state & !mark }
}

/// What to store for a body with a new pose. A pose's flaw is noted only where there is no other, so mending the pose
/// of a body that shows one mends the body.
#[inline]
pub fn posed(state: i32, pose: Result<Pose, Flaw>) -> (Pose, i32) {
    // Left-out bodies wait beyond the range of any other.
    const PARKED: Pose = Pose { position: [i32::MIN; 3], facing: [1.0, 0.0] };
    match pose {
        _ if state & FLAW != 0 => (PARKED, state),
        Err(flaw) => (PARKED, state | flaw_bits(flaw)),
        Ok(pose) => (pose, state),
    }
}
