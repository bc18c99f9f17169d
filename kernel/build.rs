//! Tells the crate when it is built with no optimisation at all.
//!
//! Forced inlining then gives every temporary vector a stack slot of its own, and one frame can reach half a megabyte.
//! `debug_assertions` is no guide, since games often keep it on while optimising their dependencies.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(unoptimized)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level == "0") {
        println!("cargo::rustc-cfg=unoptimized");
    }
}
