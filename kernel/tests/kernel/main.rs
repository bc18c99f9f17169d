//! The kernel through its public API, in one binary so that it links once.

mod bodies;
mod capture;
mod clear_slots;
mod crowds;
mod explain;
mod frames;
mod hooks;
mod mistakes;
mod queries;
mod reference;
mod rules;
mod sketch;
mod support;
mod threads;
mod varied;
