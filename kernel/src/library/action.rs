//! An action, checked and ready to place.

use super::Filter;
use crate::bodies::Bodies;
use crate::defs::{ActionDef, AnchorMode, MAX_ROLES, RoleDef};
use crate::error::{At, Cause, Error, amount, finite, within};
use crate::frame::STEPS_PER_CM;
use crate::geometry::{HalfAngle, heading};
use crate::simd::{Floats, Lanes};

pub(crate) struct Action {
    pub name: String,
    pub def: ActionDef,
    pub roles: Vec<Role>,
    /// `None` for a centroid.
    pub anchor_role: Option<usize>,
    pub face_toward: Option<usize>,
    pub formation: [f32; 2],
    pub fit_limit: FitLimit,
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
        let roles = roles.collect::<Result<_, _>>().at("roles")?;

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
        Ok(Self {
            name: name.to_owned(),
            roles,
            anchor_role,
            face_toward,
            formation: heading(finite(def.formation_yaw).at("formation_yaw")?),
            fit_limit: FitLimit(if max_fit == 0.0 { f32::MAX } else { max_fit }),
            max_turn: (max_turn > 0.0 && max_turn < 180.0).then(|| HalfAngle::new(max_turn)),
            def,
        })
    }
}

/// How far anyone may be from their slot, in centimetres. With no limit it is the largest finite number.
#[derive(Clone, Copy)]
pub(crate) struct FitLimit(f32);

impl FitLimit {
    #[inline(always)]
    pub fn allows<S: Lanes>(self, s: S, distance: S::F) -> S::M {
        distance.le(s.float(self.0))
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
