//! Casts and anchors that the caller hands in.

use std::fmt;
use std::ops::Deref;

use crate::answer::{Answer, Cast, Pick, Refusal};
use crate::bodies::{Bodies, BodyRef};
use crate::defs::MAX_ROLES;
use crate::error::{Cause, Error};
use crate::frame::{Frame, Pose, displaced};
use crate::geometry::{Vec2, Vec3};
use crate::handle::RowId;
use crate::library::{Action, Filter, Row};
use crate::request::Request;
use crate::simd::{Portable, Scalar};
use crate::solve::casting::keep_clear;
use crate::solve::formation::{Anchor, Formation};
use crate::solve::placement::place;
use crate::solve::{Asker, Context, Terms};

/// A place to stand and a way to face, in the host's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Slot {
    /// For the feet.
    pub position: [f64; 3],
    /// A unit vector on the ground.
    pub facing: [f32; 3],
}

/// A formation: its anchor, and a slot for each role. Index it by role.
#[derive(Clone, Copy, PartialEq)]
pub struct Slots {
    /// What the offsets are measured from, with the formation's yaw applied. Giving it back as an anchor applies that
    /// again.
    pub anchor: Slot,
    slots: [Slot; MAX_ROLES],
    roles: usize,
}

impl Deref for Slots {
    type Target = [Slot];

    fn deref(&self) -> &[Slot] {
        &self.slots[..self.roles]
    }
}

impl fmt::Debug for Slots {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Slots").field("anchor", &self.anchor).field("slots", &&**self).finish()
    }
}

impl Slots {
    fn new(
        frame: &Frame,
        origin: [i32; 3],
        action: &Action,
        anchor: &Anchor<Scalar>,
        mut spot: impl FnMut(usize) -> Vec3<Scalar>,
    ) -> Self {
        let slot = |position: Vec3<Scalar>, facing: Vec2<Scalar>| Slot {
            position: frame.host_position(displaced(origin, position.lane(0))),
            facing: frame.host_facing(facing.lane(0)),
        };
        let mut slots = [Slot::default(); MAX_ROLES];
        for (n, role) in action.roles.iter().enumerate() {
            slots[n] = slot(spot(n), anchor.facing_of(Scalar, role));
        }
        Self { anchor: slot(anchor.position, anchor.facing), slots, roles: action.roles.len() }
    }
}

pub(crate) fn slots_at(bodies: &Bodies, action: &Action, pose: Pose) -> Slots {
    let s = Scalar;
    let anchor = Anchor { position: Vec3::splat(s, [0.0; 3]), facing: Vec2::splat(s, pose.facing).unit() };
    let anchor = anchor.turned(s, action);
    Slots::new(&bodies.frame, pose.position, action, &anchor, |role| anchor.at(s, action.roles[role].offset))
}

pub(crate) fn slots_of_cast(bodies: &Bodies, row: &Row, cast: Cast, anchor: Option<Pose>) -> Result<Slots, Error> {
    let members = Members::new(bodies, row, cast)?;
    if let Some((body, flaw)) = members.iter().find_map(|(_, body)| Some((body, body.flaw()?))) {
        return Err(Cause::LeftOut { id: body.id(), flaw }.into());
    }
    Ok(members.seated(anchor, |cast| {
        Slots::new(&bodies.frame, cast.asker.origin, &row.action, &cast.anchor(), |role| cast.slot_position(role))
    }))
}

pub(crate) fn check_cast(
    cx: &Context,
    id: RowId,
    cast: Cast,
    anchor: Option<Pose>,
    excuse_busy: bool,
) -> Result<Answer, Error> {
    let members = Members::new(cx.bodies, cx.library.row(id)?, cast)?;
    Ok(members.seated(anchor, |seated| {
        members.qualify(cx, excuse_busy)?;
        let fit = keep_clear(Portable, cx, place(cx, seated)?, seated, f32::MAX)?;
        Ok(Pick { row: id, cast, fit })
    }))
}

/// A cast that is well formed for its row.
struct Members<'a> {
    bodies: &'a Bodies,
    row: &'a Row,
    asker: BodyRef<'a>,
    by_role: [Option<BodyRef<'a>>; MAX_ROLES],
}

impl<'a> Members<'a> {
    fn new(bodies: &'a Bodies, row: &'a Row, cast: Cast) -> Result<Self, Error> {
        let mut by_role = [None; MAX_ROLES];
        for (role, id) in cast.members() {
            if role >= row.action.roles.len() {
                return Err(Cause::BadCast("has more roles than its action").into());
            }
            if cast.members().any(|(other, other_id)| other < role && other_id == id) {
                return Err(Cause::RepeatedId(id).into());
            }
            by_role[role] = Some(bodies.get(id)?);
        }
        let asker = by_role[row.owner].ok_or(Cause::BadCast("has nobody in the row's owner role"))?;
        Ok(Self { bodies, row, asker, by_role })
    }

    fn iter(&self) -> impl Iterator<Item = (usize, BodyRef<'a>)> {
        self.by_role.into_iter().enumerate().filter_map(|(role, body)| Some((role, body?)))
    }

    fn seated<R>(&self, anchor: Option<Pose>, look: impl FnOnce(&mut Formation) -> R) -> R {
        let terms = Terms::new(Request { anchor, ..Request::without_rows(self.asker.id()) }, None, None);
        let asker = Asker::new(self.bodies, &terms, self.asker.slot);
        let seating = &mut Default::default();
        let mut cast = Formation::new(self.row, &asker, seating);
        self.iter().for_each(|(role, body)| cast.seat(self.bodies, role, body.slot));
        look(&mut cast)
    }

    /// The checks that come before placement, in a search's order.
    fn qualify(&self, cx: &Context, excuse_busy: bool) -> Result<(), Refusal> {
        let row = self.row;
        let need = |holds: bool, otherwise| if holds { Ok(()) } else { Err(otherwise) };
        let passes = |filter: &Filter, body: BodyRef| filter.passes_body(self.bodies, body.slot);
        let others = || self.iter().filter(|&(role, _)| role != row.owner);
        let has_main_body =
            || others().any(|(role, body)| row.picked_roles.contains(&role) && passes(&row.target_filter, body));
        let is_allowed = |body: BodyRef| cx.allows_candidate(row, self.asker.slot, body.slot);

        need(self.iter().all(|(_, body)| body.flaw().is_none()), Refusal::LeftOut)?;
        need(row.def.enabled, Refusal::NoOptions)?;
        need(excuse_busy || !self.asker.is_busy(), Refusal::AlreadyPairing)?;
        need(passes(&row.owner_filter, self.asker), Refusal::OwnerTags)?;
        need(others().all(|(_, body)| !body.is_busy()), Refusal::AlreadyPairing)?;
        need(others().all(|(role, body)| passes(row.role_filter(role), body)), Refusal::TargetTags)?;
        need(row.picker.is_none() || others().next().is_some(), Refusal::MissingRoles)?;
        need(row.picker.is_none() || has_main_body(), Refusal::TargetTags)?;
        need(others().all(|(_, body)| is_allowed(body)), Refusal::CandidateRule)?;
        need(
            row.action.roles.iter().zip(self.by_role).all(|(role, body)| body.is_some() || !role.required),
            Refusal::MissingRoles,
        )
    }
}
