//! Hashes the kernel's answers and the end of every built-in scenario, and compares them with `hashes.txt`.
//!
//! A change to that file is a change of results, which breaks lockstep between versions: it belongs in the changelog.

mod cases;
#[cfg(target_family = "wasm")]
mod wasm;

use std::error::Error;
use std::num::NonZeroUsize;

pub use cases::Selection;
use fracas_kernel::Backend;

/// A line for each case: its name, and its hash.
pub const RECORDED: &str = include_str!("../hashes.txt");

/// The lines that this machine gives.
pub fn hashes(selection: Selection, backend: Backend, threads: NonZeroUsize) -> Result<Vec<String>, Box<dyn Error>> {
    let cases = cases::all().filter(|case| case.is_in(selection));
    cases.map(|case| Ok(format!("{} {:016x}", case.name, case.hash(backend, threads)?))).collect()
}

/// Returns how many hashes are as recorded, or names those that are not.
pub fn check(selection: Selection, backend: Backend, threads: NonZeroUsize) -> Result<usize, Box<dyn Error>> {
    let hashes = hashes(selection, backend, threads)?;
    let unknown =
        Vec::from_iter(hashes.iter().map(String::as_str).filter(|&own| !RECORDED.lines().any(|line| line == own)));
    if unknown.is_empty() { Ok(hashes.len()) } else { Err(format!("not as recorded: {}", unknown.join(", ")).into()) }
}
