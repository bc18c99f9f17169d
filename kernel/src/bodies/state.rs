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
#[inline(always)]
pub fn posed(state: i32, converted: Converted) -> (Pose, i32) {
    // Left-out bodies wait beyond the range of any other.
    const PARKED: Pose = Pose { position: [i32::MIN; 3], facing: [1.0, 0.0] };
    let Converted { pose: Pose { position: [x, y, z], facing: [facing_x, facing_y] }, in_range, has_direction } =
        converted;
    let own = if has_direction { 0 } else { flaw_bits(Flaw::Facing) };
    let own = if in_range { own } else { flaw_bits(Flaw::Position) };
    let state = state | if state & FLAW == 0 { own } else { 0 };
    // Field by field, which vectorises where choosing between two poses would branch.
    let is_sound = state & FLAW == 0;
    let along = |sound, axis: usize| if is_sound { sound } else { PARKED.position[axis] };
    let toward = |sound, axis: usize| if is_sound { sound } else { PARKED.facing[axis] };
    (
        Pose { position: [along(x, 0), along(y, 1), along(z, 2)], facing: [toward(facing_x, 0), toward(facing_y, 1)] },
        state,
    )
}
