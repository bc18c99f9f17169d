//! From a key to whatever answers it.

mod ability_keys;
mod chords;
mod keys;
mod mappings;
pub mod rig;
mod routing;
mod suspension;
mod validation;
