//! The kernel's definitions as C's structs.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::ptr::null;

use fracas_c::*;
use fracas_kernel::{ActionDef, AnchorMode, PickerDef, RowDef};

use crate::support::Given;

/// Keeps what C's structs point to.
#[derive(Default)]
pub struct Pool(RefCell<Vec<Box<dyn std::any::Any>>>);

impl Pool {
    pub fn list<T: 'static>(&self, items: impl IntoIterator<Item = T>) -> *const T {
        let items: Vec<T> = items.into_iter().collect();
        let first = items.as_ptr();
        self.0.borrow_mut().push(Box::new(items));
        first
    }

    pub fn string(&self, text: &str) -> *const c_char {
        self.list(CString::new(text).unwrap().into_bytes_with_nul()).cast()
    }

    pub fn optional(&self, text: &Option<String>) -> *const c_char {
        text.as_ref().map_or(null(), |text| self.string(text))
    }

    fn names(&self, names: &[String]) -> FracasNames {
        FracasNames { names: self.list(names.iter().map(|name| self.string(name))), count: names.len() }
    }

    pub fn action(&self, def: &ActionDef) -> FracasActionDef {
        let roles = def.roles.iter().map(|role| FracasRoleDef {
            required_tags: self.names(&role.required_tags),
            blocked_tags: self.names(&role.blocked_tags),
            forward_cm: role.offset[0],
            right_cm: role.offset[1],
            yaw: role.yaw,
            required: Given::new(role.required),
            ..fracas_default_role_def(self.string(&role.name))
        });
        let is_centroid = def.anchor_mode == AnchorMode::Centroid;
        FracasActionDef {
            anchor_role: self.optional(&def.anchor_role),
            face_toward: self.optional(&def.face_toward),
            formation_yaw: def.formation_yaw,
            max_slot_distance_cm: def.max_slot_distance,
            max_slot_yaw: def.max_slot_yaw,
            anchor_mode: Given::new(if is_centroid { FracasAnchorMode::Centroid } else { FracasAnchorMode::AtRole }),
            require_clear_slots: Given::new(def.require_clear_slots),
            ..fracas_default_action_def(self.list(roles), def.roles.len())
        }
    }

    pub fn row(&self, def: &RowDef) -> FracasRowDef {
        FracasRowDef {
            required_owner_tags: self.names(&def.required_owner_tags),
            blocked_owner_tags: self.names(&def.blocked_owner_tags),
            required_target_tags: self.names(&def.required_target_tags),
            blocked_target_tags: self.names(&def.blocked_target_tags),
            picker: def.picker.as_ref().map_or(null(), |picker| self.list([self.picker(picker)])),
            target_role: self.optional(&def.target_role),
            rules: self.names(&def.rules),
            priority: def.priority,
            weight: def.weight,
            enabled: Given::new(def.enabled),
            ..fracas_default_row_def(self.string(&def.action), self.string(&def.owner_role))
        }
    }

    pub fn picker(&self, def: &PickerDef) -> FracasPickerDef {
        macro_rules! scan {
            ($kind:ident, $def:ident) => {
                FracasPickerDef {
                    radius_cm: $def.radius,
                    half_angle: $def.half_angle,
                    required_tags: self.names(&$def.required_tags),
                    min_targets: $def.min_targets,
                    max_targets: $def.max_targets,
                    ..fracas_default_picker_def(Given::new(FracasPickerKind::$kind))
                }
            };
        }
        match def {
            PickerDef::CurrentTarget => fracas_default_picker_def(Given::new(FracasPickerKind::CurrentTarget)),
            PickerDef::ProximityScan(def) => scan!(ProximityScan, def),
            PickerDef::SoonestImpact(def) => {
                FracasPickerDef { max_seconds: def.max_seconds, ..scan!(SoonestImpact, def) }
            }
            PickerDef::Custom(def) => FracasPickerDef { scorer: self.string(&def.name), ..scan!(Custom, def) },
            PickerDef::Scored(def) => FracasPickerDef {
                distance_weight: def.distance_weight,
                angle_weight: def.angle_weight,
                tag_scores: self.list(
                    def.tag_scores.iter().map(|it| FracasTagScore { tag: self.string(&it.tag), score: it.score }),
                ),
                tag_score_count: def.tag_scores.len(),
                ..scan!(Scored, def)
            },
        }
    }
}
