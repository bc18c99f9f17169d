//! Whole scenes: every back end gives the reference's answers bit for bit, and nobody is in two casts.
#![no_main]

use fracas_reference::{compare, generate};
use libfuzzer_sys::arbitrary::Unstructured;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| compare::pairing(&generate::scene(&mut Unstructured::new(bytes))));
