//! The same rules run on a server and on its clients: they predict and report, and it decides.

mod arena;
mod basics;
mod effects;
mod equipment;
mod input;
mod interest;
mod joining;
mod limits;
mod messages;
mod plays;
mod prediction;
pub mod rig;
mod scripts;
mod telegraphs;
mod trust;
mod watching;
