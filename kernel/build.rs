//! Tells the crate whether it is being optimised, so that vector code forces inlining only then.
//!
//! Unoptimised, inlining gives every temporary vector a stack slot of its own, and one frame can reach half a megabyte.
//! `debug_assertions` is no guide, since games often keep it on while optimising their dependencies.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimized)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimized");
    }
}
