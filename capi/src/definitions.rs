//! Registering tags, actions and sets.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr::null;

use bytemuck::CheckedBitPattern;
use fracas_format::{MAX_FILE_BYTES, Source};
use fracas_kernel::{ActionDef, AnchorMode, MAX_ROLES, RoleDef, RowDef, SetId};

use crate::arguments::{
    Out, SEAL, array, array_up_to, check_seal, choice, each, flag, optional, optional_string, string, value,
};
use crate::handles::{self, FracasAction, FracasSet, FracasTag};
use crate::heap;
use crate::kernel::{FracasKernel, State, changing};
use crate::pickers::FracasPickerDef;
use crate::status::{FracasStatus, Outcome, Within};

/// A list of strings. Zero is the empty list.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs)]
pub struct FracasNames {
    pub names: *const *const c_char,
    pub count: usize,
}

/// One part in an action, and its slot in the formation. Start from `fracas_default_role_def`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FracasRoleDef {
    /// What rows call this role.
    pub name: *const c_char,
    /// A body needs all of these tags to take the role.
    pub required_tags: FracasNames,
    /// A body with any of these tags cannot take the role.
    pub blocked_tags: FracasNames,
    /// How far the slot is ahead of the anchor, within 10 km.
    pub forward_cm: f32,
    /// How far it is to the anchor's right.
    pub right_cm: f32,
    /// The slot's facing, turned to the right of the anchor's.
    pub yaw: f32,
    /// Whether the action needs this role. Default true.
    pub required: MaybeUninit<bool>,
    /// Shows that it came from its default function. Leave it as it is.
    pub seal: u8,
}

/// How an action finds its anchor from its cast.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub enum FracasAnchorMode {
    /// On the feet and facing of the anchor role, who does not travel.
    AtRole = 0,
    /// On the mean of the cast's feet, so that everyone travels.
    Centroid = 1,
}

/// A move that two or more characters play together. Start from `fracas_default_action_def`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FracasActionDef {
    /// Their order is that of a cast and of its slots.
    pub roles: *const FracasRoleDef,
    /// 2 to 8.
    pub role_count: usize,
    /// The required role that the anchor stands on. NULL is the first.
    pub anchor_role: *const c_char,
    /// A role that the anchor turns toward once it is seated, or NULL.
    pub face_toward: *const c_char,
    /// A last turn of the whole formation about the anchor.
    pub formation_yaw: f32,
    /// How far anyone may stand from their slot. Default 200; 0 lifts the limit.
    pub max_slot_distance_cm: f32,
    /// How far anyone may have to turn. 0, the default, lifts the limit.
    pub max_slot_yaw: f32,
    /// Where the formation stands when the request gives no anchor. Default at a role.
    pub anchor_mode: MaybeUninit<FracasAnchorMode>,
    /// Refuse a cast when a wall or a bystander is on one of its slots.
    pub require_clear_slots: MaybeUninit<bool>,
    /// Shows that it came from its default function. Leave it as it is.
    pub seal: u8,
}

/// One option in a set: an action, the asker's part in it, and when it applies. Start from `fracas_default_row_def`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FracasRowDef {
    /// A registered action's name.
    pub action: *const c_char,
    /// The required role that the asker takes.
    pub owner_role: *const c_char,
    /// The asker needs all of these tags.
    pub required_owner_tags: FracasNames,
    /// The asker must have none of these tags.
    pub blocked_owner_tags: FracasNames,
    /// The main body needs all of these tags.
    pub required_target_tags: FracasNames,
    /// The main body must have none of these tags.
    pub blocked_target_tags: FracasNames,
    /// Chooses the main body before the other roles are filled, or NULL.
    pub picker: *const FracasPickerDef,
    /// The role of the picked body. NULL is the first that it suits, required roles first.
    pub target_role: *const c_char,
    /// The names, as given to `fracas_set_rule`, of the rules that can veto a candidate or a cast.
    pub rules: FracasNames,
    /// Only the fitting rows of the highest priority compete.
    pub priority: i32,
    /// The row's share in a draw among near ties. Default 1.
    pub weight: f32,
    /// A disabled row is skipped but keeps its number. Default true.
    pub enabled: MaybeUninit<bool>,
    /// Shows that it came from its default function. Leave it as it is.
    pub seal: u8,
}

/// Registers the actions and sets of a scene file's text, all or none. The rest must be well formed, and is ignored.
///
/// `text` holds `size` bytes of JSON or RON, in UTF-8 or in UTF-16 with a byte-order mark, and at most 256 MiB.
/// `file_name` is never opened: it appears in messages, and its extension tells the syntax.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_add_text(
    kernel: *mut FracasKernel,
    file_name: *const c_char,
    text: *const c_void,
    size: usize,
) -> FracasStatus {
    changing(kernel, |State { kernel, .. }| {
        heap::once_in_image(warm_up_ron);
        let bytes = array_up_to(MAX_FILE_BYTES, text.cast(), size, "text")?;
        Ok(Source::from_bytes(string(file_name, "file_name")?, bytes)?.add_to(kernel)?)
    })
}

/// The RON parser allocates two values on first use, and never frees them.
fn warm_up_ron() {
    let text = r#"(actions: {"": (roles: [(name: "", offset: (0, 0))])})"#;
    Source::from_bytes(".ron", text.as_bytes()).and_then(|source| source.scene()).expect("it is a scene");
}

/// The handle of a dotted name such as "State.Staggered", which it registers if it is new. Holding it also satisfies
/// "State".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_add_tag(
    kernel: *mut FracasKernel,
    name: *const c_char,
    tag: *mut FracasTag,
) -> FracasStatus {
    changing(kernel, |state| Out::required(tag, "tag")?.write(state.kernel.tag(string(name, "name")?)?.into()))
}

/// Names the tag that each bit of a body's flags stands for, from the lowest, for up to 32. Bodies that are already in
/// keep their tags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_set_flag_tags(
    kernel: *mut FracasKernel,
    tags: *const FracasTag,
    count: usize,
) -> FracasStatus {
    changing(kernel, |state| Ok(state.kernel.set_flag_tags(handles::tags(tags, count)?)?))
}

/// A required role on the anchor, open to anyone.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_default_role_def(name: *const c_char) -> FracasRoleDef {
    let RoleDef { offset: [forward_cm, right_cm], yaw, required, .. } = RoleDef::new("");
    let (required_tags, blocked_tags) = Default::default();
    let required = MaybeUninit::new(required);
    FracasRoleDef { name, required_tags, blocked_tags, forward_cm, right_cm, yaw, required, seal: SEAL }
}

/// An action with these roles and default settings.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_default_action_def(roles: *const FracasRoleDef, role_count: usize) -> FracasActionDef {
    let def = ActionDef::new([]);
    FracasActionDef {
        roles,
        role_count,
        anchor_role: null(),
        face_toward: null(),
        formation_yaw: def.formation_yaw,
        max_slot_distance_cm: def.max_slot_distance,
        max_slot_yaw: def.max_slot_yaw,
        anchor_mode: MaybeUninit::new(FracasAnchorMode::AtRole),
        require_clear_slots: MaybeUninit::new(def.require_clear_slots),
        seal: SEAL,
    }
}

/// Registers an action under a new name. `action` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_add_action(
    kernel: *mut FracasKernel,
    name: *const c_char,
    def: *const FracasActionDef,
    action: *mut FracasAction,
) -> FracasStatus {
    changing(kernel, |State { kernel, .. }| {
        let (name, def) = (string(name, "name")?, value(def, "def")?.owned().within("def")?);
        Out::optional(action, "action")?.write(kernel.add_action(name, def).within("def")?.into())
    })
}

/// An enabled, ungated row in which the asker takes `owner_role` of `action`.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_default_row_def(action: *const c_char, owner_role: *const c_char) -> FracasRowDef {
    let (RowDef { priority, weight, enabled, .. }, none) = (RowDef::new("", ""), FracasNames::default());
    FracasRowDef {
        action,
        owner_role,
        required_owner_tags: none,
        blocked_owner_tags: none,
        required_target_tags: none,
        blocked_target_tags: none,
        picker: null(),
        target_role: null(),
        rules: none,
        priority,
        weight,
        enabled: MaybeUninit::new(enabled),
        seal: SEAL,
    }
}

/// Registers a set of rows under a new name. `set` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_add_set(
    kernel: *mut FracasKernel,
    name: *const c_char,
    rows: *const FracasRowDef,
    count: usize,
    set: *mut FracasSet,
) -> FracasStatus {
    changing(kernel, |State { kernel, .. }| {
        let (name, rows) = (string(name, "name")?, each(array(rows, count, "rows")?, "rows", |row| row.owned())?);
        Out::optional(set, "set")?.write(kernel.add_set(name, rows).within("rows")?.into())
    })
}

/// The rows of several sets, in order, as one. Asking again gives the same handle and allocates nothing.
///
/// A solo set, or one from `fracas_with_picker`, cannot be joined: join first, and add the picker after.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_join_sets(
    kernel: *mut FracasKernel,
    sets: *const FracasSet,
    count: usize,
    joined: *mut FracasSet,
) -> FracasStatus {
    changing(kernel, |State { kernel, scratch, .. }| {
        scratch.sets.clear();
        scratch.sets.extend(array(sets, count, "sets")?.iter().map(|&set| SetId::from(set)));
        Out::required(joined, "joined")?.write(kernel.join_sets(&scratch.sets).within("sets")?.into())
    })
}

/// A set of one ungated row, in which the asker takes `owner_role` of an action. Asking again gives the same handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_solo_set(
    kernel: *mut FracasKernel,
    action: FracasAction,
    owner_role: *const c_char,
    set: *mut FracasSet,
) -> FracasStatus {
    changing(kernel, |State { kernel, .. }| {
        Out::required(set, "set")?.write(kernel.solo_set(action.into(), string(owner_role, "owner_role")?)?.into())
    })
}

impl FracasNames {
    pub(crate) unsafe fn owned(self, name: &str) -> Outcome<Vec<String>> {
        each(array(self.names, self.count, name)?, name, |&item| string(item, "").map(str::to_owned))
    }
}

impl FracasRoleDef {
    unsafe fn owned(&self) -> Outcome<RoleDef> {
        check_seal(self.seal, "fracas_default_role_def")?;
        Ok(RoleDef {
            name: string(self.name, "name")?.to_owned(),
            offset: [self.forward_cm, self.right_cm],
            yaw: self.yaw,
            required: flag(self.required),
            required_tags: self.required_tags.owned("required_tags")?,
            blocked_tags: self.blocked_tags.owned("blocked_tags")?,
        })
    }
}

impl FracasActionDef {
    unsafe fn owned(&self) -> Outcome<ActionDef> {
        check_seal(self.seal, "fracas_default_action_def")?;
        Ok(ActionDef {
            roles: each(array_up_to(MAX_ROLES, self.roles, self.role_count, "roles")?, "roles", |role| role.owned())?,
            anchor_mode: match choice(self.anchor_mode, "anchor_mode")? {
                FracasAnchorMode::AtRole => AnchorMode::AtRole,
                FracasAnchorMode::Centroid => AnchorMode::Centroid,
            },
            anchor_role: optional_string(self.anchor_role, "anchor_role")?,
            face_toward: optional_string(self.face_toward, "face_toward")?,
            formation_yaw: self.formation_yaw,
            max_slot_distance: self.max_slot_distance_cm,
            max_slot_yaw: self.max_slot_yaw,
            require_clear_slots: flag(self.require_clear_slots),
        })
    }
}

impl FracasRowDef {
    unsafe fn owned(&self) -> Outcome<RowDef> {
        check_seal(self.seal, "fracas_default_row_def")?;
        Ok(RowDef {
            action: string(self.action, "action")?.to_owned(),
            owner_role: string(self.owner_role, "owner_role")?.to_owned(),
            enabled: flag(self.enabled),
            priority: self.priority,
            weight: self.weight,
            required_owner_tags: self.required_owner_tags.owned("required_owner_tags")?,
            blocked_owner_tags: self.blocked_owner_tags.owned("blocked_owner_tags")?,
            required_target_tags: self.required_target_tags.owned("required_target_tags")?,
            blocked_target_tags: self.blocked_target_tags.owned("blocked_target_tags")?,
            picker: optional(self.picker, "picker")?.map(|picker| picker.owned()).transpose().within("picker")?,
            target_role: optional_string(self.target_role, "target_role")?,
            rules: self.rules.owned("rules")?,
        })
    }
}
