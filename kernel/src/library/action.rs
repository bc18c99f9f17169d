//! An action, checked and ready to place.

use super::Filter;
use crate::bodies::Bodies;
use crate::defs::{ActionDef, AnchorMode, MAX_ROLES, RoleDef};
use crate::error::{At, Cause, Error, amount, finite, within};
use crate::frame::STEPS_PER_CM;
use crate::geometry::{HalfAngle, Vec2, heading};
use crate::simd::{Scalar, SetBits};

pub(crate) struct Action {
    pub name: String,
    pub def: ActionDef,
    pub roles: Vec<Role>,
    /// `None` for a centroid.
    pub anchor_role: Option<usize>,
    pub face_toward: Option<usize>,
    pub formation: [f32; 2],
    /// A bit for each.
    pub required_roles: u32,
    /// A bit for each role whose member can move the anchor.
    pub moving_roles: u32,
    /// For a centroid, by the bits of the roles that are taken.
    pub shapes: Vec<Shape>,
    /// How far anyone may be from their slot, in centimetres. With no limit it is the largest finite number.
    pub fit_limit: f32,
    pub max_turn: Option<HalfAngle>,
}

pub(crate) struct Role {
    /// In steps.
    pub offset: [f32; 2],
    pub heading: [f32; 2],
    pub required: bool,
    pub filter: Filter,
}

impl Action {
    pub fn new(name: &str, def: ActionDef, bodies: &mut Bodies) -> Result<Self, Error> {
        if !(2..=MAX_ROLES).contains(&def.roles.len()) {
            return Err(Cause::RoleCount(def.roles.len()).into()).at("roles");
        }
        let roles = def.roles.iter().enumerate().map(|(n, role)| Role::new(role, &def.roles[..n], bodies).at(n));
        let roles = roles.collect::<Result<Vec<_>, _>>().at("roles")?;

        let named = def.anchor_role.as_deref().map(|name| def.required_role(name)).transpose().at("anchor_role")?;
        let anchor_role = match (def.anchor_mode, named) {
            (AnchorMode::Centroid, _) => None,
            (AnchorMode::AtRole, Some(role)) => Some(role),
            (AnchorMode::AtRole, None) => Some(def.required_role(&def.roles[0].name).at("anchor_role")?),
        };
        let face_toward = def.face_toward.as_deref().map(|name| def.role(name)).transpose().at("face_toward")?;
        if let Some(role) = face_toward.filter(|&role| anchor_role == Some(role)) {
            return Err(Cause::FacesItself(def.roles[role].name.clone()).into()).at("face_toward");
        }

        let max_fit = amount(def.max_slot_distance).at("max_slot_distance")?;
        let max_turn = amount(def.max_slot_yaw).at("max_slot_yaw")?;
        let shapes = (0..1 << roles.len()).filter(|_| anchor_role.is_none()).map(|taken| Shape::new(&roles, taken));
        Ok(Self {
            name: name.to_owned(),
            required_roles: roles.iter().enumerate().map(|(n, role)| u32::from(role.required) << n).sum(),
            moving_roles: anchor_role.map_or(u32::MAX, |role| 1 << role | face_toward.map_or(0, |role| 1 << role)),
            shapes: shapes.collect(),
            roles,
            anchor_role,
            face_toward,
            formation: heading(finite(def.formation_yaw).at("formation_yaw")?),
            fit_limit: if max_fit == 0.0 { f32::MAX } else { max_fit },
            max_turn: (max_turn > 0.0 && max_turn < 180.0).then(|| HalfAngle::new(max_turn)),
            def,
        })
    }

    /// A bit for each.
    #[inline(always)]
    pub fn all_roles(&self) -> u32 {
        (1 << self.roles.len()) - 1
    }
}

/// What a centroid needs that depends only on which roles are taken.
pub(crate) struct Shape {
    pub count: f32,
    pub share: f32,
    pub bearing: [f32; 2],
}

impl Shape {
    fn new(roles: &[Role], taken: u32) -> Self {
        let (s, count) = (Scalar, taken.count_ones() as f32);
        let mut offsets = SetBits(taken).map(|role| Vec2::splat(s, roles[role].offset));
        let first = offsets.next().unwrap_or(Vec2::splat(s, [0.0; 2]));
        let from_mean = first.scale(count) - offsets.fold(first, |sum, offset| sum + offset);
        Self { count, share: 1.0 / count, bearing: from_mean.direction_or(s, Vec2::splat(s, [1.0, 0.0])).lane(0) }
    }
}

impl Role {
    fn new(def: &RoleDef, earlier: &[RoleDef], bodies: &mut Bodies) -> Result<Self, Error> {
        if earlier.iter().any(|other| other.name == def.name) {
            return Err(Cause::RepeatedName { kind: "a role", name: def.name.clone() }.into()).at("name");
        }
        let offset = |n: usize| within(def.offset[n], 1e6, "within 10 km").at(n).at("offset");
        Ok(Self {
            offset: [offset(0)? * STEPS_PER_CM, offset(1)? * STEPS_PER_CM],
            heading: heading(finite(def.yaw).at("yaw")?),
            required: def.required,
            filter: Filter::new(bodies, ("required_tags", &def.required_tags), ("blocked_tags", &def.blocked_tags))?,
        })
    }
}

/// A registered action, from [`Kernel::action_of`](crate::Kernel::action_of).
#[derive(Clone, Copy, Debug)]
pub struct ActionRef<'a> {
    /// The name that it was registered under.
    pub name: &'a str,
    /// The action as it was registered.
    pub def: &'a ActionDef,
}

impl ActionDef {
    /// A role's place in the list, which is also its place in a [`Cast`](crate::Cast).
    pub fn role(&self, name: &str) -> Result<usize, Error> {
        let names = || self.roles.iter().map(|role| role.name.as_str());
        names().position(|known| known == name).ok_or_else(|| Error::unknown("role", name, names()))
    }

    pub(crate) fn required_role(&self, name: &str) -> Result<usize, Error> {
        let role = self.role(name)?;
        if self.roles[role].required { Ok(role) } else { Err(Cause::OptionalRole(name.to_owned()).into()) }
    }
}
