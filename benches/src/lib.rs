//! The workloads that Fracas is timed on, and the baselines that it is timed against.
//!
//! Every baseline is the same tuned scalar implementation of the rules over a different source of neighbours. All give
//! the kernel's answers bit for bit.

mod baseline;
mod buffer;
mod contender;
mod fracas;
mod hooks;
mod host;
mod index;
mod rules;
mod workload;

pub use baseline::{baselines, scalar_grid};
pub use contender::{Contender, Fit, Outcome};
pub use fracas::Fracas;
pub use host::Host;
pub use workload::{Operation, Workload};
