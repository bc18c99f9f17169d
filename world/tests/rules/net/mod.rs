//! The same rules run on a server and on its clients: they predict and report, and it decides.

mod arena;
mod basics;
mod effects;
mod equipment;
mod input;
mod joining;
mod plays;
mod prediction;
pub mod rig;
mod telegraphs;
mod trust;
