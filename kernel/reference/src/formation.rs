//! Where a cast's anchor and slots are, and whether the cast can stand on them.

use fracas_kernel::{ActionDef, AnchorMode, Refusal};

use crate::arithmetic::{
    STEPS_PER_CENTIMETRE, Vector, back, facing, feet, ground, heading, length_squared, scene_position, steps, toward,
    turn, within_half_angle,
};
use crate::body::{Body, Cast, View, least};

/// An anchor or a slot.
#[derive(Clone, Copy)]
struct Pose {
    position: Vector,
    facing: Vector,
}

/// One action, as one request would lay it out.
pub struct Formation<'a> {
    view: &'a View<'a>,
    action: &'a ActionDef,
    owner_role: usize,
    anchor_role: usize,
    face_toward: Option<usize>,
}

pub fn role_named(action: &ActionDef, name: &str) -> usize {
    action.roles.iter().position(|role| role.name == name).expect("the role is in the action")
}

impl<'a> Formation<'a> {
    pub fn new(view: &'a View<'a>, action: &'a ActionDef, owner_role: usize) -> Self {
        let anchor_role = action.anchor_role.as_ref().map_or(0, |name| role_named(action, name));
        let face_toward = action.face_toward.as_ref().map(|name| role_named(action, name));
        Self { view, action, owner_role, anchor_role, face_toward }
    }

    /// The body that an empty role would take.
    pub fn nearest(&self, cast: &Cast<'a>, role: usize, bodies: &[&'a Body<'a>]) -> Option<&'a Body<'a>> {
        let can_move_anchor = self.view.request.anchor.is_none()
            && (self.action.anchor_mode == AnchorMode::Centroid
                || role == self.anchor_role
                || Some(role) == self.face_toward);
        if can_move_anchor {
            least(bodies, |body| self.largest_miss_squared(&cast.with(role, body)))
        } else {
            let slot = self.slot(self.anchor(cast), role);
            least(bodies, |body| length_squared(body.feet - slot.position))
        }
    }

    /// In centimetres.
    pub fn fit(&self, cast: &Cast) -> f32 {
        self.largest_miss_squared(cast).sqrt() / STEPS_PER_CENTIMETRE
    }

    pub fn check_placement(&self, cast: &Cast) -> Result<(), Refusal> {
        let ActionDef { max_slot_distance, max_slot_yaw, .. } = *self.action;
        if max_slot_distance != 0.0 && self.fit(cast) > max_slot_distance {
            return Err(Refusal::TooFar);
        }
        let anchor = self.anchor(cast);
        for (role, member) in cast.members() {
            if max_slot_yaw != 0.0 && !within_half_angle(self.slot(anchor, role).facing, max_slot_yaw, member.facing) {
                return Err(Refusal::WrongFacing);
            }
        }
        Ok(())
    }

    /// Whether a wall or a bystander is on the slot of a seated role.
    pub fn is_blocked(&self, cast: &Cast, role: usize) -> bool {
        if !self.action.require_clear_slots {
            return false;
        }
        let radius = cast.get(role).expect("the role is seated").def.radius;
        let slot = self.slot(self.anchor(cast), role).position;

        let in_scene = scene_position(slot, self.view.asker.def.position);
        let by_wall = self.view.scene.verdicts.walls.iter().any(|wall| {
            radius >= wall.min_radius && (0..3).all(|axis| (in_scene[axis] - wall.position[axis]).abs() <= wall.reach)
        });
        let by_bystander = self.view.others.iter().filter(|body| !cast.includes(body)).any(|bystander| {
            let room = steps(radius) + steps(bystander.def.radius);
            length_squared(bystander.feet - slot) < room * room
        });
        by_wall || by_bystander
    }

    fn largest_miss_squared(&self, cast: &Cast) -> f32 {
        let anchor = self.anchor(cast);
        let misses = cast.members().map(|(role, body)| length_squared(body.feet - self.slot(anchor, role).position));
        misses.fold(0.0, f32::max)
    }

    fn slot(&self, anchor: Pose, role: usize) -> Pose {
        Pose {
            position: anchor.position + turn(self.offset(role), anchor.facing),
            facing: turn(heading(self.action.roles[role].yaw), anchor.facing),
        }
    }

    fn offset(&self, role: usize) -> Vector {
        let is_the_anchor = self.view.request.anchor.is_none()
            && self.action.anchor_mode == AnchorMode::AtRole
            && role == self.anchor_role;
        let [forward, right] = self.action.roles[role].offset;
        if is_the_anchor { Vector::ZERO } else { ground(steps(forward), steps(right)) }
    }

    fn anchor(&self, cast: &Cast) -> Pose {
        let unturned = match (&self.view.request.anchor, self.action.anchor_mode) {
            (Some(given), _) => Pose {
                position: feet(given.position, self.view.asker.def.position),
                facing: facing(given.yaw, given.facing),
            },
            (None, AnchorMode::Centroid) => self.anchor_at_centroid(cast),
            (None, AnchorMode::AtRole) => match cast.get(self.anchor_role) {
                Some(body) => self.anchor_at_body(cast, body),
                None => return self.anchor_that_suits_the_asker(),
            },
        };
        Pose { facing: turn(unturned.facing, heading(self.action.formation_yaw)), ..unturned }
    }

    fn anchor_at_body(&self, cast: &Cast, body: &Body) -> Pose {
        let facing = match self.face_toward.and_then(|role| cast.get(role)) {
            Some(faced) => toward(faced.feet - body.feet, self.view.asker.facing),
            None => body.facing,
        };
        Pose { position: body.feet, facing }
    }

    fn anchor_at_centroid(&self, cast: &Cast) -> Pose {
        let mine = self.view.asker.facing;
        let count = cast.members().count() as f32;
        let feet_sum = cast.members().fold(Vector::ZERO, |sum, (_, body)| sum + body.feet);
        let facing = match self.face_toward.and_then(|role| cast.get(role)) {
            Some(faced) => toward(faced.feet * count - feet_sum, mine),
            None => {
                let (first_role, first) = cast.members().next().expect("the asker is seated");
                let offset_sum = cast.members().fold(Vector::ZERO, |sum, (role, _)| sum + self.offset(role));
                let bearing = toward(self.offset(first_role) * count - offset_sum, ground(1.0, 0.0));
                turn(toward(first.feet * count - feet_sum, mine), back(bearing))
            }
        };
        Pose { position: feet_sum * (1.0 / count), facing }
    }

    fn anchor_that_suits_the_asker(&self) -> Pose {
        let facing = turn(self.view.asker.facing, back(heading(self.action.roles[self.owner_role].yaw)));
        Pose { position: Vector::ZERO - turn(self.offset(self.owner_role), facing), facing }
    }
}
