//! Checks the hashes on every back end that this CPU has.

use std::error::Error;
use std::num::NonZeroUsize;

use clap::Parser;
use fracas_identical::{Selection, check, hashes};
use fracas_kernel::Backend;

/// Checks the recorded hashes on every back end that this CPU has.
#[derive(Parser)]
struct Options {
    /// Which cases to run on one thread.
    #[arg(value_enum, default_value = "all")]
    cases: Selection,
    /// Also run the threaded cases on each number of threads from 2 to this.
    #[arg(long, default_value = "1")]
    threads: usize,
    /// Check AVX-512 alone, and fail if this CPU lacks it.
    #[arg(long)]
    avx512: bool,
    /// Print what hashes.txt would be, and check nothing.
    #[arg(long, conflicts_with_all = ["cases", "threads", "avx512"])]
    record: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::parse();
    if options.record {
        println!("{}", hashes(Selection::All, Backend::best(), NonZeroUsize::MIN)?.join("\n"));
        return Ok(());
    }
    let backends = if options.avx512 { vec![Backend::Avx512] } else { Backend::available().collect() };
    for backend in backends {
        let mut count =
            check(options.cases, backend, NonZeroUsize::MIN).map_err(|error| format!("{backend}: {error}"))?;
        for threads in (2..=options.threads).filter_map(NonZeroUsize::new) {
            let checked = check(Selection::Threaded, backend, threads);
            count += checked.map_err(|error| format!("{backend} on {threads} threads: {error}"))?;
        }
        println!("{count} hashes hold on {backend}");
    }
    Ok(())
}
