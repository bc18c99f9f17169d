//! An action's geometry: from a cast to its anchor, its slots and its fit.

use std::{array, iter};

use fracas_kernel::{ActionDef, AnchorMode, MAX_ROLES};

use super::geometry::{Cone, Ground, Point, back, heading, length_squared, minus, toward, turn};

/// A set of roles, one bit each.
pub type Roles = u8;

/// The roles of a set, in order.
#[inline]
pub fn each<const ROLES: usize>(mut roles: Roles) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let role = (roles != 0).then(|| roles.trailing_zeros() as usize % ROLES);
        roles &= roles.wrapping_sub(1);
        role
    })
}

pub fn role_named(action: &ActionDef, name: &str) -> usize {
    action.roles.iter().position(|role| role.name == name).expect("the content names only roles that exist")
}

/// Where a whole or partial cast stands.
#[derive(Clone, Copy)]
pub struct Stance<const ROLES: usize> {
    pub seated: Roles,
    /// Zero for an empty role.
    pub feet: [Point; ROLES],
    pub asker_facing: Ground,
    /// The facing of whoever is in the anchor role.
    pub anchor_facing: Ground,
}

#[derive(Clone, Copy)]
pub struct Anchor {
    pub position: Point,
    pub facing: Ground,
}

/// An action as seen from one owner role.
pub struct Formation<const ROLES: usize> {
    pub owner: usize,
    /// `None` for a centroid.
    pub anchor_role: Option<usize>,
    pub face_toward: Option<usize>,
    pub offsets: [Ground; ROLES],
    pub headings: [Ground; ROLES],
    pub yaw: Ground,
    /// Infinite where the action lifts the limit.
    pub max_distance: f32,
    pub max_turn: Option<Cone>,
    pub needs_clear_slots: bool,
    /// The roles whose body can move the anchor.
    pub moving: Roles,
    /// For each set of seated roles, the turn that undoes the first one's bearing.
    unbearings: Box<[Ground; 1 << MAX_ROLES]>,
}

impl<const ROLES: usize> Formation<ROLES> {
    pub fn new(action: &ActionDef, owner: usize) -> Self {
        assert!(action.roles.len() <= ROLES, "the baselines seat at most {ROLES} roles");
        let named = |name: &Option<String>| name.as_ref().map(|name| role_named(action, name));
        let anchor_role = (action.anchor_mode == AnchorMode::AtRole).then(|| named(&action.anchor_role).unwrap_or(0));
        let face_toward = named(&action.face_toward);
        let offsets = array::from_fn(|role| match action.roles.get(role) {
            Some(def) if Some(role) != anchor_role => def.offset,
            _ => [0.0; 2],
        });
        Self {
            owner,
            anchor_role,
            face_toward,
            offsets,
            headings: array::from_fn(|role| heading(action.roles.get(role).map_or(0.0, |def| def.yaw))),
            yaw: heading(action.formation_yaw),
            max_distance: if action.max_slot_distance == 0.0 { f32::INFINITY } else { action.max_slot_distance },
            max_turn: (action.max_slot_yaw != 0.0).then(|| Cone::new(action.max_slot_yaw)),
            needs_clear_slots: action.require_clear_slots,
            moving: anchor_role.map_or(Roles::MAX, |role| 1 << role | face_toward.map_or(0, |role| 1 << role)),
            unbearings: Box::new(array::from_fn(|seated| back(bearing(&offsets, seated as Roles)))),
        }
    }

    #[inline(always)]
    pub fn anchor(&self, stance: &Stance<ROLES>) -> Anchor {
        let Stance { seated, feet, asker_facing, anchor_facing } = stance;
        let faced = self.face_toward.filter(|role| seated >> role & 1 == 1);
        let (position, facing) = match self.anchor_role {
            Some(role) if seated >> role & 1 == 0 => return self.anchor_from_asker(*asker_facing),
            Some(role) => {
                let position = feet[role];
                let face = |faced: usize| {
                    let [x, y, _] = minus(feet[faced], position);
                    toward([x, y], *asker_facing)
                };
                (position, faced.map_or(*anchor_facing, face))
            }
            None => {
                let count = seated.count_ones() as f32;
                let sum: Point = array::from_fn(|axis| feet.iter().map(|feet| feet[axis]).sum());
                let lead = feet[faced.unwrap_or(seated.trailing_zeros() as usize)];
                let facing = toward([count * lead[0] - sum[0], count * lead[1] - sum[1]], *asker_facing);
                let facing = if faced.is_some() { facing } else { turn(facing, self.unbearings[usize::from(*seated)]) };
                (sum.map(|axis| axis * (1.0 / count)), facing)
            }
        };
        Anchor { position, facing: turn(facing, self.yaw) }
    }

    /// The anchor that puts the asker on its slot, for as long as the anchor role is empty.
    #[inline]
    fn anchor_from_asker(&self, asker_facing: Ground) -> Anchor {
        let facing = turn(asker_facing, back(self.headings[self.owner]));
        let [x, y] = turn(self.offsets[self.owner], facing);
        Anchor { position: [-x, -y, 0.0], facing }
    }

    #[inline(always)]
    pub fn slot(&self, anchor: &Anchor, role: usize) -> Point {
        let [x, y] = turn(self.offsets[role], anchor.facing);
        [anchor.position[0] + x, anchor.position[1] + y, anchor.position[2]]
    }

    /// The square of the cast's fit.
    #[inline(always)]
    pub fn largest_miss(&self, stance: &Stance<ROLES>, anchor: &Anchor) -> f32 {
        let mut largest = 0.0;
        for role in each::<ROLES>(stance.seated) {
            let miss = length_squared(minus(stance.feet[role], self.slot(anchor, role)));
            largest = if miss > largest { miss } else { largest };
        }
        largest
    }

    /// For a centroid in which only the asker is seated, the `largest_miss` that a body at some feet would leave in
    /// `role`. Most trials are of this kind, and the asker's feet being zero removes half of their arithmetic.
    #[inline(always)]
    pub fn centred_pair_miss(&self, role: usize, asker_facing: Ground) -> impl Fn(Point) -> f32 {
        let seated: Roles = 1 << self.owner | 1 << role;
        let faced = self.face_toward.filter(|faced| seated >> faced & 1 == 1);
        let sign = if faced.unwrap_or(self.owner.min(role)) == role { 1.0 } else { -1.0 };
        let unbearing = if faced.is_some() { [1.0, 0.0] } else { self.unbearings[usize::from(seated)] };
        move |feet| {
            let facing = turn(turn(toward([sign * feet[0], sign * feet[1]], asker_facing), unbearing), self.yaw);
            let anchor = Anchor { position: feet.map(|axis| axis * 0.5), facing };
            let asker_miss = length_squared(self.slot(&anchor, self.owner));
            let body_miss = length_squared(minus(feet, self.slot(&anchor, role)));
            if asker_miss > body_miss { asker_miss } else { body_miss }
        }
    }
}

fn bearing<const ROLES: usize>(offsets: &[Ground; ROLES], seated: Roles) -> Ground {
    let first = offsets[each::<ROLES>(seated).next().unwrap_or(0)];
    let count = seated.count_ones() as f32;
    let from_mean =
        |axis: usize| count * first[axis] - each::<ROLES>(seated).map(|role| offsets[role][axis]).sum::<f32>();
    toward([from_mean(0), from_mean(1)], [1.0, 0.0])
}
