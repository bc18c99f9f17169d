//! Where a cast's anchor and slots are.

use super::pool::Bunch;
use crate::bodies::Bodies;
use crate::defs::MAX_ROLES;
use crate::frame::STEPS_PER_CM;
use crate::geometry::{Point, Vec2, Vec3};
use crate::library::{Action, Role};
use crate::simd::{Floats, Ints, Lanes, Mask};

/// A place and a unit facing, relative to the asker.
#[derive(Clone, Copy)]
pub(crate) struct Anchor<S: Lanes> {
    pub position: Vec3<S>,
    pub facing: Vec2<S>,
}

impl<S: Lanes> Anchor<S> {
    /// The point at an offset, forward and then right.
    #[cfg_attr(optimized, inline(always))]
    pub fn at(&self, s: S, offset: [f32; 2]) -> Vec3<S> {
        Vec3 { ground: self.position.ground + Vec2::splat(s, offset).turn(self.facing), z: self.position.z }
    }

    /// The way that a role's slot faces.
    #[cfg_attr(optimized, inline(always))]
    pub fn facing_of(&self, s: S, role: &Role) -> Vec2<S> {
        Vec2::splat(s, role.heading).turn(self.facing)
    }

    /// The same anchor, turned by an action's formation yaw.
    #[cfg_attr(optimized, inline(always))]
    pub fn turned(self, s: S, action: &Action) -> Self {
        match action.formation {
            [1.0, 0.0] => self,
            formation => Self { facing: self.facing.turn(Vec2::splat(s, formation)), ..self },
        }
    }
}

/// Who takes one role in each lane. Where it is not taken, the rest is stale but finite.
#[derive(Clone, Copy)]
pub(crate) struct Seat<S: Lanes> {
    pub taken: S::M,
    pub slot: S::I,
    pub feet: Vec3<S>,
}

/// A whole or partial cast of one action in each lane.
pub(crate) struct Formation<'a, S: Lanes> {
    s: S,
    pub action: &'a Action,
    owner: usize,
    origin: Point<S>,
    asker_facing: Vec2<S>,
    given: Option<Anchor<S>>,
    /// The facing of whoever takes the anchor role.
    anchor_facing: Vec2<S>,
    seats: &'a mut [Seat<S>],
}

/// What a centroid needs that depends only on which roles are taken, so that trials of many bodies share it.
#[derive(Clone, Copy)]
pub(crate) struct Shape<S: Lanes> {
    count: S::F,
    share: S::F,
    bearing: Vec2<S>,
}

impl<S: Lanes> Shape<S> {
    /// One lane's shape in every lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn lane(&self, s: S, lane: usize) -> Self {
        let (count, share) = (s.float(self.count.lanes()[lane]), s.float(self.share.lanes()[lane]));
        Self { count, share, bearing: self.bearing.splat_lane(s, lane) }
    }
}

/// Room for the seats of any action.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn seats<S: Lanes>(s: S) -> [Seat<S>; MAX_ROLES] {
    [Seat { taken: s.none(), slot: s.int(0), feet: Vec3::splat(s, [0.0; 3]) }; MAX_ROLES]
}

/// Each body's unit facing.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn facings<S: Lanes>(s: S, bodies: &Bodies, slots: S::I) -> Vec2<S> {
    let [x, y, ..] = s.gather(&bodies.traits, slots);
    Vec2 { x: x.as_float(), y: y.as_float() }.unit()
}

/// A distance in centimetres, from its square in steps.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn centimetres<S: Lanes>(s: S, squared: S::F) -> S::F {
    squared.sqrt() * s.float(1.0 / STEPS_PER_CM)
}

impl<'a, S: Lanes> Formation<'a, S> {
    /// A cast of the askers alone.
    #[cfg_attr(optimized, inline(always))]
    pub fn new(
        s: S,
        (action, owner): (&'a Action, usize),
        askers: &super::Askers<S>,
        seats: &'a mut [Seat<S>; MAX_ROLES],
    ) -> Self {
        let seats = &mut seats[..action.roles.len()];
        for seat in seats.iter_mut() {
            seat.taken = s.none();
        }
        seats[owner] = Seat { taken: !s.none(), slot: askers.sieve.slot, feet: Vec3::splat(s, [0.0; 3]) };
        let (origin, facing) = (askers.reach.origin, askers.reach.facing);
        Self { s, action, owner, origin, asker_facing: facing, given: askers.anchor, anchor_facing: facing, seats }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn seats(&self) -> &[Seat<S>] {
        self.seats
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn origin(&self) -> &Point<S> {
        &self.origin
    }

    /// Seats a body, at any distance, in these lanes.
    #[cfg_attr(optimized, inline(always))]
    pub fn seat(&mut self, bodies: &Bodies, role: usize, lanes: S::M, slot: S::I) {
        let [x, y, z, _] = self.s.gather(&bodies.places, slot);
        let seat = &mut self.seats[role];
        *seat = Seat {
            taken: seat.taken | lanes,
            slot: lanes.select_int(slot, seat.slot),
            feet: Vec3::select(lanes, self.origin.to(self.s, Point([x, y, z])), seat.feet),
        };
        if self.stands_on_anchor(role) {
            self.anchor_facing = Vec2::select(lanes, facings(self.s, bodies, slot), self.anchor_facing);
        }
    }

    /// One asker's cast in every lane, with another body of its bunch on trial in each. It is good only for measuring.
    ///
    /// The role must be one that [moves the anchor](Self::moves_anchor), and be marked taken.
    #[cfg_attr(optimized, inline(always))]
    pub fn trial<'t>(
        &'t self,
        bodies: &Bodies,
        role: usize,
        bunch: &Bunch<S>,
        seats: &'t mut [Seat<S>; MAX_ROLES],
    ) -> Formation<'t, S> {
        let (s, lane, seats) = (self.s, bunch.asker, &mut seats[..self.seats.len()]);
        for (copy, seat) in seats.iter_mut().zip(self.seats()) {
            copy.taken = s.mask(u32::from(seat.taken.has(lane)).wrapping_neg());
            copy.feet = seat.feet.splat_lane(s, lane);
        }
        seats[role].feet = bunch.feet;
        let anchor_facing = match self.stands_on_anchor(role) {
            true => facings(s, bodies, bunch.slots),
            false => self.anchor_facing.splat_lane(s, lane),
        };
        let asker_facing = self.asker_facing.splat_lane(s, lane);
        Formation { asker_facing, given: None, anchor_facing, seats, ..*self }
    }

    /// A bit for each role that is taken in one lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn taken_roles(&self, lane: usize) -> u32 {
        let mut taken = 0;
        for (role, seat) in self.seats.iter().enumerate() {
            taken |= u32::from(seat.taken.has(lane)) << role;
        }
        taken
    }

    /// Marks a role taken or empty in these lanes, leaving whoever was last in it.
    #[cfg_attr(optimized, inline(always))]
    pub fn set_taken(&mut self, role: usize, lanes: S::M, taken: bool) {
        let seat = &mut self.seats[role];
        seat.taken = if taken { seat.taken | lanes } else { seat.taken & !lanes };
    }

    /// Whether seating a body in this role can move the anchor.
    #[cfg_attr(optimized, inline(always))]
    pub fn moves_anchor(&self, role: usize) -> bool {
        let Action { anchor_role, face_toward, .. } = *self.action;
        self.given.is_none() && (anchor_role.is_none() || anchor_role == Some(role) || face_toward == Some(role))
    }

    #[cfg_attr(optimized, inline(always))]
    fn stands_on_anchor(&self, role: usize) -> bool {
        self.given.is_none() && self.action.anchor_role == Some(role)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn shape(&self) -> Shape<S> {
        let s = self.s;
        let (zero, one, ahead) = (s.float(0.0), s.float(1.0), Vec2::splat(s, [1.0, 0.0]));
        if self.given.is_some() || self.action.anchor_role.is_some() {
            return Shape { count: one, share: one, bearing: ahead };
        }
        let nothing = Vec2::splat(s, [0.0; 2]);
        let (mut count, mut sum, mut first, mut earlier) = (zero, nothing, nothing, s.none());
        for (seat, role) in self.seats.iter().zip(&self.action.roles) {
            let offset = Vec2::splat(s, role.offset);
            count = count + seat.taken.select(one, zero);
            sum = sum + Vec2::select(seat.taken, offset, nothing);
            first = Vec2::select(earlier, first, offset);
            earlier = earlier | seat.taken;
        }
        Shape { count, share: one / count, bearing: (first.scale(count) - sum).direction_or(s, ahead) }
    }

    /// `shape` must be that of the roles now taken.
    #[cfg_attr(optimized, inline(always))]
    pub fn anchor(&self, shape: &Shape<S>) -> Anchor<S> {
        match (self.given, self.action.anchor_role) {
            (Some(given), _) => given.turned(self.s, self.action),
            (None, Some(role)) => self.anchor_at_role(role),
            (None, None) => self.anchor_at_centroid(shape).turned(self.s, self.action),
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn anchor_at_role(&self, role: usize) -> Anchor<S> {
        let (s, seat) = (self.s, &self.seats[role]);
        let mut facing = self.anchor_facing;
        if let Some(faced) = self.action.face_toward {
            let faced = &self.seats[faced];
            let toward = (faced.feet.ground - seat.feet.ground).direction_or(s, self.asker_facing);
            facing = Vec2::select(faced.taken, toward, facing);
        }
        let anchor = Anchor { position: seat.feet, facing }.turned(s, self.action);
        if role == self.owner {
            return anchor;
        }

        // Until the anchor role is taken, the anchor is the one that puts the asker on its own slot.
        let own = &self.action.roles[self.owner];
        let facing = self.asker_facing.turn_back(Vec2::splat(s, own.heading));
        let ground = Vec2::splat(s, [0.0; 2]) - Vec2::splat(s, own.offset).turn(facing);
        Anchor {
            position: Vec3::select(seat.taken, anchor.position, Vec3 { ground, z: s.float(0.0) }),
            facing: Vec2::select(seat.taken, anchor.facing, facing),
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn anchor_at_centroid(&self, shape: &Shape<S>) -> Anchor<S> {
        let s = self.s;
        let nothing = Vec3::splat(s, [0.0; 3]);
        let (mut sum, mut faced, mut earlier) = (nothing, nothing.ground, s.none());
        for seat in self.seats() {
            let feet = Vec3::select(seat.taken, seat.feet, nothing);
            sum = Vec3 { ground: sum.ground + feet.ground, z: sum.z + feet.z };
            faced = Vec2::select(earlier, faced, seat.feet.ground);
            earlier = earlier | seat.taken;
        }
        let mut faces_role = s.none();
        if let Some(role) = self.action.face_toward {
            faces_role = self.seats[role].taken;
            faced = Vec2::select(faces_role, self.seats[role].feet.ground, faced);
        }
        let toward = (faced.scale(shape.count) - sum.ground).direction_or(s, self.asker_facing);
        Anchor {
            position: Vec3 { ground: sum.ground.scale(shape.share), z: sum.z * shape.share },
            facing: Vec2::select(faces_role, toward, toward.turn_back(shape.bearing)),
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn slot_position(&self, anchor: &Anchor<S>, role: usize) -> Vec3<S> {
        if self.stands_on_anchor(role) { anchor.position } else { anchor.at(self.s, self.action.roles[role].offset) }
    }

    /// The square of the distance from a role's member to its slot.
    #[cfg_attr(optimized, inline(always))]
    pub fn miss(&self, anchor: &Anchor<S>, role: usize) -> S::F {
        self.seats[role].feet.distance_squared(self.slot_position(anchor, role))
    }

    /// The largest [`miss`](Self::miss) of anyone seated.
    #[cfg_attr(optimized, inline(always))]
    pub fn worst_miss(&self, anchor: &Anchor<S>) -> S::F {
        let mut worst = self.s.float(0.0);
        for (role, seat) in self.seats.iter().enumerate() {
            if !self.stands_on_anchor(role) {
                worst = seat.taken.select(worst.max(self.miss(anchor, role)), worst);
            }
        }
        worst
    }
}
