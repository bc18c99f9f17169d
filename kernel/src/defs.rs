//! What a designer authors: actions, their roles, and the rows that offer them.
//!
//! Lengths are centimetres, angles degrees and times seconds, whatever the host's units.

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// The most roles that an action can have.
pub const MAX_ROLES: usize = 8;

/// A move that two or more characters play together.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct ActionDef {
    /// Two to [`MAX_ROLES`] roles with distinct names.
    pub roles: Vec<RoleDef>,
    /// Where the formation stands when the request gives no anchor.
    #[cfg_attr(feature = "serde", serde(default))]
    pub anchor_mode: AnchorMode,
    /// The required role that [`AnchorMode::AtRole`] stands on. `None` is the first role.
    pub anchor_role: Option<String>,
    /// A role that the anchor turns toward once it is seated.
    pub face_toward: Option<String>,
    /// A last turn of the whole formation about the anchor.
    #[cfg_attr(feature = "serde", serde(default))]
    pub formation_yaw: f32,
    /// How far anyone may stand from their slot. Default 200; 0 lifts the limit.
    #[cfg_attr(feature = "serde", serde(default = "defaults::max_slot_distance"))]
    pub max_slot_distance: f32,
    /// How far anyone may have to turn. 0, the default, lifts the limit.
    #[cfg_attr(feature = "serde", serde(default))]
    pub max_slot_yaw: f32,
    /// Refuse a cast when a wall or a bystander is on one of its slots.
    #[cfg_attr(feature = "serde", serde(default))]
    pub require_clear_slots: bool,
}

impl ActionDef {
    /// An action with these roles and default settings.
    pub fn new(roles: impl IntoIterator<Item = RoleDef>) -> Self {
        Self {
            roles: roles.into_iter().collect(),
            anchor_mode: AnchorMode::AtRole,
            anchor_role: None,
            face_toward: None,
            formation_yaw: 0.0,
            max_slot_distance: defaults::max_slot_distance(),
            max_slot_yaw: 0.0,
            require_clear_slots: false,
        }
    }
}

/// How an action finds its anchor from its cast.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
pub enum AnchorMode {
    /// On the feet and facing of the anchor role, who does not travel.
    #[default]
    AtRole,
    /// On the mean of the cast's feet, so that everyone travels.
    Centroid,
}

/// One part in an action, and its slot in the formation.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct RoleDef {
    /// What rows and answers call this role.
    pub name: String,
    /// The slot's place: forward of the anchor, then to its right. Each within ±10 km.
    #[cfg_attr(feature = "serde", serde(default, deserialize_with = "crate::scene::vector::deserialize"))]
    pub offset: [f32; 2],
    /// The slot's facing, turned to the right of the anchor's.
    #[cfg_attr(feature = "serde", serde(default))]
    pub yaw: f32,
    /// Whether the action needs this role. Default `true`.
    #[cfg_attr(feature = "serde", serde(default = "defaults::yes"))]
    pub required: bool,
    /// A body needs all of these tags to take the role.
    #[cfg_attr(feature = "serde", serde(default))]
    pub required_tags: Vec<String>,
    /// A body with any of these tags cannot take the role.
    #[cfg_attr(feature = "serde", serde(default))]
    pub blocked_tags: Vec<String>,
}

impl RoleDef {
    /// A required role on the anchor, open to anyone.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            offset: [0.0; 2],
            yaw: 0.0,
            required: true,
            required_tags: Vec::new(),
            blocked_tags: Vec::new(),
        }
    }
}

/// One option in a set: an action, the asker's part in it, and when it applies.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct RowDef {
    /// The action's name.
    pub action: String,
    /// The required role that the asker takes.
    pub owner_role: String,
    /// A disabled row is skipped but keeps its number. Default `true`.
    #[cfg_attr(feature = "serde", serde(default = "defaults::yes"))]
    pub enabled: bool,
    /// Only the fitting rows of the highest priority compete.
    #[cfg_attr(feature = "serde", serde(default))]
    pub priority: i32,
    /// The row's share in a draw among near ties. Default 1; 0 never wins against a positive weight.
    #[cfg_attr(feature = "serde", serde(default = "defaults::weight"))]
    pub weight: f32,
    /// The asker needs all of these tags.
    #[cfg_attr(feature = "serde", serde(default))]
    pub required_owner_tags: Vec<String>,
    /// The asker must have none of these tags.
    #[cfg_attr(feature = "serde", serde(default))]
    pub blocked_owner_tags: Vec<String>,
    /// The main body needs all of these tags.
    #[cfg_attr(feature = "serde", serde(default))]
    pub required_target_tags: Vec<String>,
    /// The main body must have none of these tags.
    #[cfg_attr(feature = "serde", serde(default))]
    pub blocked_target_tags: Vec<String>,
    /// Chooses the main body before the other roles are filled.
    pub picker: Option<PickerDef>,
    /// The role of the picked body. `None` is the first that it suits, required roles first.
    pub target_role: Option<String>,
    /// The names of the game's own rules that can veto a candidate or a cast.
    #[cfg_attr(feature = "serde", serde(default))]
    pub rules: Vec<String>,
}

impl RowDef {
    /// An enabled, ungated row in which the asker takes `owner_role` of `action`.
    pub fn new(action: impl Into<String>, owner_role: impl Into<String>) -> Self {
        Self {
            action: action.into(),
            owner_role: owner_role.into(),
            enabled: true,
            priority: 0,
            weight: defaults::weight(),
            required_owner_tags: Vec::new(),
            blocked_owner_tags: Vec::new(),
            required_target_tags: Vec::new(),
            blocked_target_tags: Vec::new(),
            picker: None,
            target_role: None,
            rules: Vec::new(),
        }
    }
}

/// How a row chooses its main body. Ties go to the closest, then to the lowest id.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
pub enum PickerDef {
    /// The asker's `target`, at any distance.
    CurrentTarget,
    /// The closest body.
    ProximityScan(ProximityScanDef),
    /// The body whose blow lands first.
    SoonestImpact(SoonestImpactDef),
    /// The best score under weighted distance, angle and tag policies.
    Scored(ScoredDef),
    /// The best score under one of the game's own pickers.
    Custom(CustomPickerDef),
}

impl PickerDef {
    /// The name of the game's picker that it needs.
    pub(crate) fn hook(&self) -> Option<&str> {
        if let Self::Custom(def) = self { Some(&def.name) } else { None }
    }
}

/// Declares a searching picker's settings: the five that all share, then its own.
macro_rules! scan_def {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ty = $default:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default, deny_unknown_fields))]
        pub struct $name {
            /// How far the picker looks, whatever the request's radius. Default 300.
            pub radius: f32,
            /// How far to each side it looks. Default 90; 180 is all round.
            pub half_angle: f32,
            /// It sees only bodies with all of these tags.
            pub required_tags: Vec<String>,
            /// With fewer bodies to choose from it picks nobody. At least 1, the default.
            pub min_targets: u32,
            /// The most bodies in a list of targets; a row takes only the best. Default 1; 0 lifts the limit.
            pub max_targets: u32,
            $($(#[$field_doc])* pub $field: $ty,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self {
                    radius: 300.0,
                    half_angle: 90.0,
                    required_tags: Vec::new(),
                    min_targets: 1,
                    max_targets: 1,
                    $($field: $default,)*
                }
            }
        }
    };
}

scan_def! {
    /// Settings of [`PickerDef::ProximityScan`].
    ProximityScanDef {}
}

scan_def! {
    /// Settings of [`PickerDef::SoonestImpact`].
    SoonestImpactDef {
        /// Ignore blows that land later than this. 0, the default, lifts the limit.
        max_seconds: f32 = 0.0,
    }
}

scan_def! {
    /// Settings of [`PickerDef::Scored`]. A body's score is the sum of the three policies.
    ScoredDef {
        /// Earned in full on the asker's spot, falling to nothing at `radius`. 0 to a million; default 1.
        distance_weight: f32 = 1.0,
        /// Earned in full straight ahead, half to the side and not at all behind. 0 to a million; default 1.
        angle_weight: f32 = 1.0,
        /// Earned by holding tags.
        tag_scores: Vec<TagScoreDef> = Vec::new(),
    }
}

scan_def! {
    /// Settings of [`PickerDef::Custom`].
    CustomPickerDef {
        /// The name of the game's picker.
        name: String = String::new(),
    }
}

/// A tag policy of the scored picker.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct TagScoreDef {
    /// The tag to hold.
    pub tag: String,
    /// What holding it adds, within ± a million. Negative is a penalty.
    pub score: f32,
}

/// Whom a search keeps. Allies share a team; everyone else is an enemy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
pub enum Teams {
    /// Everyone who is neither an ally nor listed by the asker as never its enemy.
    #[default]
    Enemies,
    /// Only allies.
    Allies,
    /// Everyone.
    Any,
}

/// Defaults that the constructors and the file format share.
pub(crate) mod defaults {
    #[cfg(feature = "serde")]
    pub const fn yes() -> bool {
        true
    }
    pub const fn max_slot_distance() -> f32 {
        200.0
    }
    pub const fn weight() -> f32 {
        1.0
    }
    pub const fn body_radius() -> f32 {
        35.0
    }
    pub const fn gather_radius() -> f32 {
        400.0
    }
    pub const fn gather_half_angle() -> f32 {
        180.0
    }
    pub const fn fit_epsilon() -> f32 {
        25.0
    }
}
