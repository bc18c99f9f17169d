//! Scenario files and their runner, a sample game, and seeded crowds. The tests, the benchmarks and the `fracas` command
//! share them.
//!
//! ```
//! use fracas_scenarios::Scenario;
//! use fracas_world::Extensions;
//!
//! let mut run = Scenario::open("execution")?.start(&Extensions::default())?;
//! while !run.is_over() {
//!     run.step()?;
//! }
//! assert_eq!(run.failures(), []);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adjust;
mod armies;
mod bookmarks;
mod built_in;
mod check;
pub mod crowd;
mod expect;
pub mod file;
mod load;
mod minds;
mod names;
mod network;
mod run;
mod script;
mod stage;
mod take;

pub use adjust::Adjustments;
pub use built_in::{BUILT_IN, BuiltIn};
pub use check::{Finding, Findings};
pub use load::Scenario;
pub use network::Client;
pub use run::{Bookmark, Line, Run, Work};
pub use take::Take;
