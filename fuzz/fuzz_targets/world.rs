//! Inputs, spawns, despawns and cancels: nobody is in two plays, all is given back, and restoring changes nothing.
#![no_main]

#[path = "../../scenarios/tests/chaos/calls.rs"]
mod calls;
#[path = "../../scenarios/tests/chaos/drive.rs"]
mod drive;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(drive::drive(bytes)));
