//! Whether a cast can take its slots.

use std::ops::ControlFlow;

use super::Context;
use super::formation::{Formation, Seating, centimetres, facing_of};
use crate::answer::Refusal;
use crate::bodies::Bodies;
use crate::frame::{STEPS_PER_CM, displaced};
use crate::geometry::{Arc, HalfAngle, Point};
use crate::hooks::CastRef;
use crate::index::Scanned;
use crate::library::RowRef;
use crate::simd::{Floats, Ints, Lanes, Mask, Scalar, SetBits, vectorized};

/// What stands on a slot.
#[derive(Clone, Copy)]
pub(crate) enum Obstacle {
    Wall,
    /// A body, by its slot in the columns.
    Body(usize),
}

/// Puts a cast through its row's rules, the distance limit and the turn limit, and returns its fit in centimetres.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn place(cx: &Context, cast: &mut Formation) -> Result<f32, Refusal> {
    if !cast.row.def.rules.is_empty() && !cx.rules(cast.row).all(|rule| rule.allows_cast(shown(cx.bodies, cast))) {
        return Err(Refusal::PickRule);
    }
    let fit = centimetres(Scalar, cast.worst_miss());
    if fit > cast.action.fit_limit {
        return Err(Refusal::TooFar);
    }
    let mut turns_any = false;
    if cast.action.max_turn.is_some() {
        for role in SetBits(cast.seating.taken) {
            turns_any |= turns_too_far(cx.bodies, cast, role);
        }
    }
    if turns_any { Err(Refusal::WrongFacing) } else { Ok(fit) }
}

/// A cast as a game's rule sees it.
pub(crate) fn shown<'a>(bodies: &'a Bodies, cast: &'a Formation) -> CastRef<'a> {
    CastRef { bodies, row: RowRef(cast.row), asker: bodies.at(cast.asker.slot), cast: cast.seating.ids(bodies) }
}

/// Whether a role's member would have to turn more than the action allows.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn turns_too_far(bodies: &Bodies, cast: &mut Formation, role: usize) -> bool {
    let Some(limit) = cast.action.max_turn else { return false };
    let wanted = cast.anchor().facing_of(Scalar, &cast.action.roles[role]);
    !Arc::splat(Scalar, limit).holds(facing_of(bodies, cast.seating.slots[role] as usize), wanted)
}

/// Whether the slot of any of these roles, which must be taken, is blocked.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn any_blocked<S: Lanes>(s: S, cx: &Context, cast: &mut Formation, roles: u32) -> bool {
    cast.action.def.require_clear_slots
        && vectorized!(s, {
            let mut is_blocked = false;
            let mut roles = SetBits(roles);
            while let Some(role) = roles.next().filter(|_| !is_blocked) {
                is_blocked = obstacles(s, cx, cast, role, |_| ControlFlow::Break(())).is_break();
            }
            is_blocked
        })
}

/// Reports the bystanders on the slot of a role that is taken, or with none a wall, until `report` has heard enough.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn obstacles<S: Lanes>(
    s: S,
    cx: &Context,
    cast: &mut Formation,
    role: usize,
    mut report: impl FnMut(Obstacle) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let (bodies, index, origin) = (cx.bodies, cx.index, cast.asker.origin);
    let (spot, radius) = (cast.slot_position(role), bodies.radii[cast.seating.slots[role] as usize]);
    let room = |bystander: f32| radius * STEPS_PER_CM + bystander * STEPS_PER_CM;
    let (widest, giants) = (room(index.radii.usual), &index.radii.giants);
    let block = index.grid.blocks(Scalar, Point::splat(Scalar, origin).ground() + spot.ground, widest);

    let reach =
        cast.asker.reach(s, spot.ground.x.abs() + spot.ground.y.abs() + spot.z.abs() + widest, HalfAngle::ALL_ROUND);
    let (columns, mut is_clear) = (index.columns(), true);
    let mut offer = |bystander: usize, gap: f32| {
        let room = room(bodies.radii[bystander]);
        let blocks = gap < room * room;
        is_clear &= !blocks;
        if blocks { report(Obstacle::Body(bystander)) } else { ControlFlow::Continue(()) }
    };
    for span in index.spans(&block) {
        for rank in span.clone().step_by(S::COUNT) {
            let body = columns.load(s, rank);
            let gaps = reach.feet(s, body.point).distance_squared(spot.spread(s));
            let near = s.first(span.end - rank) & gaps.lt(s.float(widest * widest));
            for lane in (near & stand_by(s, &body, cast.seating)).each() {
                let bystander = index.slot((rank + lane) as i32);
                if !giants.contains(&bystander) {
                    offer(bystander, { gaps }.lanes()[lane])?;
                }
            }
        }
    }
    for &giant in giants {
        let body = Scanned::from_slots(Scalar, bodies, Scalar.int(giant as i32));
        if stand_by(Scalar, &body, cast.seating) {
            offer(giant, Point::splat(Scalar, origin).to(Scalar, body.point).distance_squared(spot))?;
        }
    }

    // The game's own test comes last, as it is likely to cost the most.
    let spot = || bodies.frame.host_position(displaced(origin, spot.lane(0)));
    match cx.hooks.walls {
        Some(walls) if is_clear && walls.blocks(spot(), radius) => report(Obstacle::Wall),
        _ => ControlFlow::Continue(()),
    }
}

/// The lanes whose body is sound, and not in the cast.
#[cfg_attr(optimized, inline(always))]
fn stand_by<S: Lanes>(s: S, body: &Scanned<S>, cast: &Seating) -> S::M {
    let mut lanes = body.is_sound(s);
    for (_, member) in cast.members() {
        lanes = lanes & !body.slots().eq(s.int(member as i32));
    }
    lanes
}
