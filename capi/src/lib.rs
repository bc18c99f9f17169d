//! The Fracas kernel as a C library. `include/fracas.h` and the C# bindings are generated from this crate, so its
//! public docs are written for C programmers. Rust programs use `fracas-kernel` itself.
//!
//! # Safety
//!
//! Every function has the one contract that the header opens with: a pointer is null or points to as many values as
//! the call says, and a callback returns normally. The exported functions never follow a pointer themselves; they hand
//! it to `arguments`, whose functions have that same contract.
#![allow(unsafe_code, reason = "this crate is the boundary with C")]
#![allow(unsafe_op_in_unsafe_fn, clippy::missing_safety_doc, reason = "the contract is stated once, above")]

mod arguments;
mod columns;
mod handles;
mod heap;
mod jobs;

// The header lists functions in the order of these modules.
mod status;

mod kernel;
mod memory;
mod space;

mod definitions;
mod pickers;

mod lookup;

mod load;

mod bodies;
mod hooks;

mod requests;

mod answers;
mod asking;
mod casts;
mod reports;
mod sketch;

pub use answers::*;
pub use asking::*;
pub use bodies::*;
pub use casts::*;
pub use definitions::*;
pub use handles::*;
pub use hooks::*;
pub use jobs::*;
pub use kernel::*;
pub use load::*;
pub use lookup::*;
pub use memory::*;
pub use pickers::*;
pub use reports::*;
pub use requests::*;
pub use sketch::*;
pub use space::*;
pub use status::*;
