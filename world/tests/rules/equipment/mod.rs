//! What characters carry, hold and wear, and how that changes.

mod callbacks;
mod checks;
mod driving;
mod fighting;
mod gates;
mod ground;
mod hanging;
mod inventory;
mod keys;
mod looks;
mod manual;
mod places;
mod plans;
mod reaches;
mod rig;
mod state;
