//! Where a cast's anchor and slots are.

use super::Asker;
use super::pool::Bunch;
use crate::answer::Cast;
use crate::bodies::Bodies;
use crate::defs::MAX_ROLES;
use crate::frame::STEPS_PER_CM;
use crate::geometry::{Point, Vec2, Vec3};
use crate::library::{Action, Role, Row};
use crate::simd::{Floats, Ints, Lanes, Mask, Scalar, SetBits};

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
        Self { facing: self.facing.turn(Vec2::splat(s, action.formation)), ..self }
    }
}

/// Who is in a cast.
#[derive(Clone, Copy, Default)]
pub(crate) struct Seating {
    /// A bit for each role.
    pub taken: u32,
    /// By role. Those of an empty one are stale.
    pub slots: [u32; MAX_ROLES],
    feet: [[f32; 3]; MAX_ROLES],
}

impl Seating {
    /// Each role that is taken, and the slot of its member.
    #[cfg_attr(optimized, inline(always))]
    pub fn members(&self) -> impl Iterator<Item = (usize, usize)> {
        SetBits(self.taken).map(|role| (role % MAX_ROLES, self.slots[role % MAX_ROLES] as usize))
    }

    /// Seats its members in an empty cast.
    #[cfg_attr(optimized, inline(always))]
    pub fn name(&self, bodies: &Bodies, cast: &mut Cast) {
        self.members().for_each(|(role, slot)| cast.ids[role] = bodies.ids[slot]);
        cast.seated = self.taken as u8;
    }

    pub fn ids(&self, bodies: &Bodies) -> Cast {
        let mut cast = Cast::NOBODY;
        self.name(bodies, &mut cast);
        cast
    }
}

/// A whole or partial cast of one row.
pub(crate) struct Formation<'a> {
    pub row: &'a Row,
    pub action: &'a Action,
    pub asker: &'a Asker<'a>,
    pub seating: &'a mut Seating,
    /// The role whose slot is the anchor itself, unless the request gives that.
    standing: Option<usize>,
    /// The facing of whoever takes that role.
    anchor_facing: Vec2<Scalar>,
    /// A bit for each role whose member can move the anchor.
    moving: u32,
    anchor: Anchor<Scalar>,
    anchor_is_stale: bool,
    /// `None` until it is worked out for those now seated.
    worst_miss: Option<f32>,
}

/// A formation's geometry in every lane, perhaps with a different body on trial in each.
#[derive(Clone, Copy)]
pub(crate) struct Layout<'a, S: Lanes> {
    s: S,
    cast: &'a Formation<'a>,
    taken: u32,
    trial: Option<(usize, Vec3<S>)>,
    anchor_facing: Vec2<S>,
}

/// A body's unit facing.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn facing_of(bodies: &Bodies, slot: usize) -> Vec2<Scalar> {
    unit_facing(bodies.traits[slot].map(|field| Scalar.int(field)))
}

/// From the fields of a body's traits.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn unit_facing<S: Lanes>([x, y, ..]: [S::I; 4]) -> Vec2<S> {
    Vec2 { x: x.as_float(), y: y.as_float() }.unit()
}

/// A distance in centimetres, from its square in steps.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn centimetres<S: Lanes>(s: S, squared: S::F) -> S::F {
    squared.sqrt() * s.float(1.0 / STEPS_PER_CM)
}

impl<'a> Formation<'a> {
    /// A cast of the asker alone.
    #[cfg_attr(optimized, inline(always))]
    pub fn new(row: &'a Row, asker: &'a Asker, seating: &'a mut Seating) -> Self {
        let action = &*row.action;
        (seating.taken, seating.slots[row.owner], seating.feet[row.owner]) =
            (1 << row.owner, asker.slot as u32, [0.0; 3]);
        let mut cast = Self {
            row,
            action,
            asker,
            seating,
            standing: action.anchor_role,
            anchor_facing: asker.facing,
            moving: action.moving_roles,
            anchor: Anchor { position: Vec3::splat(Scalar, [0.0; 3]), facing: asker.facing },
            anchor_is_stale: true,
            worst_miss: (action.anchor_role == Some(row.owner)).then_some(0.0),
        };
        if let Some(given) = asker.anchor() {
            (cast.anchor, cast.anchor_is_stale) = (given.turned(Scalar, action), false);
            (cast.standing, cast.moving, cast.worst_miss) = (None, 0, None);
        }
        cast
    }

    /// Seats a body, at any distance.
    #[cfg_attr(optimized, inline(always))]
    pub fn seat(&mut self, bodies: &Bodies, role: usize, slot: usize) {
        let (s, [x, y, z, _]) = (Scalar, bodies.places[slot]);
        let feet = Point::splat(s, self.asker.origin).to(s, Point::splat(s, [x, y, z]));
        self.put(bodies, role, slot, feet);
        self.worst_miss = None;
    }

    /// Seats a body whose measure is known: its miss, or that of the whole cast if it [moves the anchor](Self::moves_anchor).
    #[cfg_attr(optimized, inline(always))]
    pub fn seat_measured(&mut self, bodies: &Bodies, role: usize, slot: usize, feet: Vec3<Scalar>, measure: f32) {
        self.put(bodies, role, slot, feet);
        let others = if self.moves_anchor(role) { Some(0.0) } else { self.worst_miss };
        self.worst_miss = others.map(|others| Floats::max(others, measure));
    }

    #[cfg_attr(optimized, inline(always))]
    fn put(&mut self, bodies: &Bodies, role: usize, slot: usize, feet: Vec3<Scalar>) {
        self.seating.taken |= 1 << role;
        (self.seating.slots[role], self.seating.feet[role]) = (slot as u32, feet.lane(0));
        if self.moves_anchor(role) {
            self.anchor_is_stale = true;
            if self.standing == Some(role) {
                self.anchor_facing = facing_of(bodies, slot);
            }
        }
    }

    /// Empties an optional role, given the [`worst_miss`](Self::worst_miss) from before it was seated.
    #[cfg_attr(optimized, inline(always))]
    pub fn unseat(&mut self, role: usize, worst_miss: f32) {
        self.seating.taken &= !(1 << role);
        self.worst_miss = Some(worst_miss);
        if self.moves_anchor(role) {
            self.anchor_is_stale = true;
        }
    }

    /// Whether seating a body in this role can move the anchor.
    #[cfg_attr(optimized, inline(always))]
    pub fn moves_anchor(&self, role: usize) -> bool {
        self.moving >> role & 1 == 1
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn anchor(&mut self) -> Anchor<Scalar> {
        if std::mem::take(&mut self.anchor_is_stale) {
            self.anchor = self.layout().anchor();
        }
        self.anchor
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn slot_position(&mut self, role: usize) -> Vec3<Scalar> {
        let anchor = self.anchor();
        self.layout().slot_position(&anchor, role)
    }

    /// The square of the distance from a role's member to its slot.
    pub fn miss(&mut self, role: usize) -> f32 {
        let anchor = self.anchor();
        self.layout().miss(&anchor, role)
    }

    /// The largest [`miss`](Self::miss) of anyone seated.
    #[cfg_attr(optimized, inline(always))]
    pub fn worst_miss(&mut self) -> f32 {
        if let Some(known) = self.worst_miss {
            return known;
        }
        let anchor = self.anchor();
        *self.worst_miss.insert(self.layout().worst_miss(&anchor))
    }

    /// The [`worst_miss`](Self::worst_miss) that each body of a bunch would leave, in a role that moves the anchor.
    #[cfg_attr(optimized, inline(always))]
    pub fn trial<S: Lanes>(&self, s: S, bodies: &Bodies, role: usize, bunch: &Bunch<S>) -> S::F {
        let anchor_facing = match self.standing == Some(role) {
            true => unit_facing(s.gather(&bodies.traits, bunch.present.select_int(bunch.slots, s.int(0)))),
            false => self.anchor_facing.spread(s),
        };
        let (taken, trial) = (self.seating.taken | 1 << role, Some((role, bunch.feet)));
        let layout = Layout { s, cast: self, taken, trial, anchor_facing };
        layout.worst_miss(&layout.anchor())
    }

    #[cfg_attr(optimized, inline(always))]
    fn layout(&self) -> Layout<'_, Scalar> {
        Layout { s: Scalar, cast: self, taken: self.seating.taken, trial: None, anchor_facing: self.anchor_facing }
    }
}

impl<S: Lanes> Layout<'_, S> {
    #[cfg_attr(optimized, inline(always))]
    fn feet(&self, role: usize) -> Vec3<S> {
        match self.trial {
            Some((tried, feet)) if tried == role => feet,
            _ => Vec3::splat(self.s, self.cast.seating.feet[role % MAX_ROLES]),
        }
    }

    /// Where the action puts it. A request's own never moves, and is not worked out here.
    #[cfg_attr(optimized, inline(always))]
    fn anchor(&self) -> Anchor<S> {
        let (s, action, mine) = (self.s, self.cast.action, self.cast.asker.facing.spread(self.s));
        let faced = action.face_toward.filter(|role| self.taken >> role & 1 == 1);
        let anchor = match (action.anchor_role, faced) {
            (None, _) => self.centroid(faced, mine),
            (Some(role), _) if self.taken >> role & 1 == 0 => return self.anchor_from_asker(mine),
            (Some(role), None) => Anchor { position: self.feet(role), facing: self.anchor_facing },
            (Some(role), Some(faced)) => {
                let position = self.feet(role);
                Anchor { position, facing: (self.feet(faced).ground - position.ground).direction_or(s, mine) }
            }
        };
        anchor.turned(s, action)
    }

    /// Until the anchor role is taken, the anchor is the one that puts the asker on its own slot.
    #[cfg_attr(optimized, inline(always))]
    fn anchor_from_asker(&self, mine: Vec2<S>) -> Anchor<S> {
        let (s, own) = (self.s, &self.cast.action.roles[self.cast.row.owner]);
        let facing = mine.turn_back(Vec2::splat(s, own.heading));
        let ground = Vec2::splat(s, [0.0; 2]) - Vec2::splat(s, own.offset).turn(facing);
        Anchor { position: Vec3 { ground, z: s.float(0.0) }, facing }
    }

    #[cfg_attr(optimized, inline(always))]
    fn centroid(&self, faced: Option<usize>, mine: Vec2<S>) -> Anchor<S> {
        let (s, shape) = (self.s, &self.cast.action.shapes[self.taken as usize]);
        let mut sum = Vec3::splat(s, [0.0; 3]);
        for role in SetBits(self.taken) {
            let feet = self.feet(role);
            sum = Vec3 { ground: sum.ground + feet.ground, z: sum.z + feet.z };
        }
        let lead = self.feet(faced.unwrap_or(self.taken.trailing_zeros() as usize)).ground;
        let (toward, share) =
            ((lead.scale(s.float(shape.count)) - sum.ground).direction_or(s, mine), s.float(shape.share));
        Anchor {
            position: Vec3 { ground: sum.ground.scale(share), z: sum.z * share },
            facing: if faced.is_some() { toward } else { toward.turn_back(Vec2::splat(s, shape.bearing)) },
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn slot_position(&self, anchor: &Anchor<S>, role: usize) -> Vec3<S> {
        let Formation { standing, action, .. } = self.cast;
        if *standing == Some(role) { anchor.position } else { anchor.at(self.s, action.roles[role].offset) }
    }

    #[cfg_attr(optimized, inline(always))]
    fn miss(&self, anchor: &Anchor<S>, role: usize) -> S::F {
        self.feet(role).distance_squared(self.slot_position(anchor, role))
    }

    #[cfg_attr(optimized, inline(always))]
    fn worst_miss(&self, anchor: &Anchor<S>) -> S::F {
        let mut worst = self.s.float(0.0);
        for role in SetBits(self.taken & !self.cast.standing.map_or(0, |role| 1 << role)) {
            worst = worst.max(self.miss(anchor, role));
        }
        worst
    }
}
