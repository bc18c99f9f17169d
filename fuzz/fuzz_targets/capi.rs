//! Sequences of C calls, sound or not: none panics, overruns or leaks, and one that fails changes nothing.
#![no_main]
#![allow(unsafe_op_in_unsafe_fn, reason = "it is a C caller")]

#[path = "../../capi/tests/api/calls.rs"]
mod calls;
#[path = "../../capi/tests/api/support.rs"]
#[allow(dead_code, reason = "the other tests use the rest")]
mod support;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(calls::drive(bytes)));
