//! Decides who can execute, counter or grab whom.

mod answer;
mod defs;
mod path;
pub mod scene;

pub use answer::{Answer, Cast, Pick, Refusal, RowId};
pub use defs::{
    ActionDef, AnchorMode, CustomPickerDef, MAX_ROLES, PickerDef, ProximityScanDef, RoleDef, RowDef, ScoredDef,
    SoonestImpactDef, TagScoreDef, Teams,
};
pub use path::{Path, Step, near_name};
