//! A server and its clients agree in the end, and neither side panics at a spoilt message or is changed by one it refuses.
#![no_main]

#[path = "../../scenarios/tests/chaos/calls.rs"]
mod calls;
#[path = "../../scenarios/tests/chaos/online.rs"]
mod online;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let [honesty, rest @ ..] = bytes {
        drop(online::drive(rest, honesty % 4 == 0));
    }
});
