//! Decides who can execute, counter or grab whom, for two fighters or a million, with the same bits on every machine.
//!
//! Register [actions](ActionDef) and sets of [rows](RowDef) with a [`Kernel`], give it [bodies](Body), and hand it a
//! batch of [requests](Request). [`Kernel::find`] says what each could do, and [`Kernel::pair`] settles who gets whom.
//! The kernel has no clock, does no I/O, and needs no ECS.
//!
//! ```
//! use fracas_kernel::*;
//!
//! let mut kernel = Kernel::new(Frame::UNREAL);
//! let held = RoleDef { offset: [80.0, 0.0], ..RoleDef::new("Held") };
//! let grab = kernel.add_action("Grab", ActionDef::new([RoleDef::new("Holder"), held]))?;
//! let request = Request::new(1, kernel.solo_set(grab, "Holder")?);
//! kernel.insert(Body::new(1, [0.0, 0.0, 0.0], [1.0, 0.0, 0.0]))?;
//! kernel.insert(Body::new(2, [350.0, 0.0, 0.0], [-1.0, 0.0, 0.0]))?;
//!
//! let mut answers = Vec::new();
//! kernel.find([request], Hooks::NONE, &mut answers)?;
//! assert_eq!(answers, [Err(Refusal::TooFar)]);
//!
//! let why = kernel.explain_find(&request, Hooks::NONE)?;
//! assert_eq!(why.rows[0].bodies[1].findings[0].reason, Reason::TooFar { distance: 270.0, limit: 200.0 });
//! # Ok::<(), Error>(())
//! ```
//!
//! # Features
//!
//! - `rayon` (default): large batches use rayon's threads. Without it they use an [`Executor`] of yours, or none.
//! - `serde`: definitions and [scenes](scene::Scene) can be read and written.
//! - `schema`: definitions also have a JSON Schema, through `schemars`.

mod answer;
mod batch;
mod bodies;
mod buffer;
mod defs;
mod error;
mod executor;
mod frame;
mod geometry;
mod handle;
mod hooks;
mod index;
mod kernel;
mod library;
mod path;
mod query;
mod request;
pub mod scene;
mod simd;
mod sketch;
mod solve;

pub use answer::{Answer, Cast, Pick, Refusal};
pub use batch::{Aim, Area, Gathered, MAX_REQUESTS, Neighbourhood, Probe, ProbeBuffers};
pub use bodies::{BODIES_PER_BLOCK, Body, BodyRef, BodySource, MAX_BODIES, Tag};
pub use defs::{
    ActionDef, AnchorMode, CustomPickerDef, MAX_ROLES, PickerDef, ProximityScanDef, RoleDef, RowDef, ScoredDef,
    SoonestImpactDef, TagScoreDef, Teams,
};
pub use error::{Cause, Error, Flaw};
#[cfg(feature = "rayon")]
pub use executor::Rayon;
pub use executor::{Crew, Executor, Serial};
pub use frame::{Axis, Frame, MAX_COORDINATE, Pose};
pub use handle::{ActionId, PickerId, RowId, SetId};
pub use hooks::{CastRef, Hooks, Picker, RowRule, Walls};
pub use kernel::Kernel;
pub use library::{ActionRef, RowRef};
pub use path::{Path, Step, near_name};
pub use query::{BodyReport, Explanation, Finding, Reason, RowOutcome, RowReport, Slot, Slots, Stage, Standing};
pub use request::{AsRequest, Draw, Request};
pub use simd::Backend;
pub use sketch::{Form, Meaning, Shape};
