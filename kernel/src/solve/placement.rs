//! Whether a cast can take its slots.

use super::Context;
use super::formation::{Anchor, Formation, centimetres, facings};
use super::verdict::Refusals;
use crate::answer::{Cast, Refusal};
use crate::bodies::Bodies;
use crate::defs::MAX_ROLES;
use crate::frame::{STEPS_PER_CM, displaced};
use crate::geometry::{Arc, Point};
use crate::hooks::CastRef;
use crate::index::Chunks;
use crate::library::{Row, RowRef};
use crate::simd::{Floats, Ints, Lanes, Mask, lanes_where, vectorized};

/// A cast on its slots.
#[derive(Clone, Copy)]
pub(crate) struct Placed<S: Lanes> {
    /// The lanes that passed.
    pub lanes: S::M,
    pub anchor: Anchor<S>,
    /// In centimetres.
    pub fit: S::F,
}

/// What stands on a slot.
#[derive(Clone, Copy)]
pub(crate) enum Obstacle {
    Wall,
    /// A body, by its slot in the columns.
    Body(usize),
}

/// Puts the casts of `live` through the row's rules, the distance limit and the turn limit.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn place<S: Lanes>(
    s: S,
    cx: &Context,
    row: &Row,
    cast: &Formation<S>,
    mut live: S::M,
    refusals: &mut Refusals<S>,
) -> Placed<S> {
    vectorized!(s, {
        for rule in cx.rules(row) {
            let allows = |lane| {
                let asker = cx.bodies.at(cast.seats()[row.owner].slot.lanes()[lane] as usize);
                rule.allows_cast(CastRef {
                    bodies: cx.bodies,
                    row: RowRef(row),
                    asker,
                    cast: ids(cx.bodies, cast, lane),
                })
            };
            live = refusals.keep(live, lanes_where(s, live, allows), Refusal::PickRule);
        }
        let anchor = cast.anchor(&cast.shape());
        let fit = centimetres(s, cast.worst_miss(&anchor));
        live = refusals.keep(live, cast.action.fit_limit.allows(s, fit), Refusal::TooFar);
        for role in 0..cast.seats().len() {
            if cast.action.max_turn.is_some() && live.any() {
                live = refusals.keep(live, !turns_too_far(s, cx.bodies, cast, &anchor, role), Refusal::WrongFacing);
            }
        }
        Placed { lanes: live, anchor, fit }
    })
}

/// The lanes in which a role's member would have to turn more than the action allows.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn turns_too_far<S: Lanes>(
    s: S,
    bodies: &Bodies,
    cast: &Formation<S>,
    anchor: &Anchor<S>,
    role: usize,
) -> S::M {
    let Some(limit) = cast.action.max_turn else { return s.none() };
    let seat = &cast.seats()[role];
    seat.taken
        & !Arc::splat(s, limit).holds(facings(s, bodies, seat.slot), anchor.facing_of(s, &cast.action.roles[role]))
}

/// One lane's cast, by id.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn ids<S: Lanes>(bodies: &Bodies, cast: &Formation<S>, lane: usize) -> Cast {
    let mut ids = Cast::default();
    for (role, seat) in cast.seats().iter().enumerate() {
        if seat.taken.has(lane) {
            ids.seat(role, bodies.ids[seat.slot.lanes()[lane] as usize]);
        }
    }
    ids
}

/// The placed lanes in which a role is taken and its slot blocked. `report` hears of at least one obstacle in each.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn blocked<S: Lanes>(
    s: S,
    cx: &Context,
    chunks: &mut Chunks,
    cast: &Formation<S>,
    placed: &Placed<S>,
    role: usize,
    mut report: impl FnMut(Obstacle),
) -> S::M {
    let (seat, bodies) = (&cast.seats()[role], cx.bodies);
    let lanes = placed.lanes & seat.taken;
    if !cast.action.def.require_clear_slots || !lanes.any() {
        return s.none();
    }
    vectorized!(s, {
        let spots = cast.slot_position(&placed.anchor, role);
        let radii = s.gather_floats(&bodies.radii, seat.slot);
        let widest = radii * s.float(STEPS_PER_CM) + s.float(cx.index.largest_radius * STEPS_PER_CM);
        chunks.list(s, cx.index, &cx.index.grid.blocks(s, cast.origin().ground() + spots.ground, widest), lanes);

        let mut members = [s.int(-1); MAX_ROLES];
        for (member, seat) in members.iter_mut().zip(cast.seats()) {
            *member = seat.taken.select_int(seat.slot, *member);
        }
        let (members, columns, mut blocked) = (&members[..cast.seats().len()], cx.index.columns(), 0);
        for chunk in chunks.iter() {
            let (lane, body) = (chunk.lane::<S>(), columns.load(s, chunk.rank()));
            let feet = Point::splat(s, cast.origin().lane(lane)).to(s, body.point);
            let (gaps, slots) = (feet.distance_squared(spots.splat_lane(s, lane)), body.slots());
            let widest = s.float(widest.lanes()[lane]);
            let mut near = chunk.in_use(s) & body.is_sound(s) & gaps.lt(widest * widest);
            for member in members {
                near = near & !slots.eq(s.int(member.lanes()[lane]));
            }
            for n in near.each() {
                let bystander = slots.lanes()[n] as usize;
                let room = radii.lanes()[lane] * STEPS_PER_CM + bodies.radii[bystander] * STEPS_PER_CM;
                if gaps.lanes()[n] < room * room {
                    blocked |= 1 << lane;
                    report(Obstacle::Body(bystander));
                }
            }
        }

        // The game's own test comes last, as it is likely to cost the most.
        if let Some(walls) = cx.hooks.walls {
            for lane in (lanes & !s.mask(blocked)).each() {
                let spot = bodies.frame.host_position(displaced(cast.origin().lane(lane), spots.lane(lane)));
                if walls.blocks(spot, radii.lanes()[lane]) {
                    blocked |= 1 << lane;
                    report(Obstacle::Wall);
                }
            }
        }
        s.mask(blocked)
    })
}

/// Refuses the placed lanes in which any slot is blocked, and returns the rest.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn keep_clear<S: Lanes>(
    s: S,
    cx: &Context,
    chunks: &mut Chunks,
    cast: &Formation<S>,
    mut placed: Placed<S>,
    refusals: &mut Refusals<S>,
) -> S::M {
    for role in 0..cast.seats().len() {
        let clear = !blocked(s, cx, chunks, cast, &placed, role, drop);
        placed.lanes = refusals.keep(placed.lanes, clear, Refusal::SlotBlocked);
    }
    placed.lanes
}
