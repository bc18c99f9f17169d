//! Tests of damage, defense, hit effects and traces.

mod configs;
mod cues;
mod defense;
mod direction;
pub mod duel;
mod effects;
mod hit_stop;
mod impact_slow;
mod manual;
mod reports;
mod scenery;
mod sweeps;
mod taking;
mod traces;
mod validation;
