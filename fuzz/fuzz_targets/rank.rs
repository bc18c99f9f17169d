//! Close contests between rows: the ranking by priority and fit, near ties, and the weighted draw.
#![no_main]

use fracas_reference::{compare, generate};
use libfuzzer_sys::arbitrary::Unstructured;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let scene = generate::ranking_scene(&mut Unstructured::new(bytes));
    compare::ranking(&scene);
    compare::pairing(&scene);
});
