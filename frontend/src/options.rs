//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, ValueEnum, value_parser};
use fracas_kernel::{Backend, MAX_BODIES};

const MOST_THREADS: i64 = 1024;

/// Melee combat for any engine: who can execute, counter or grab whom.
#[derive(Parser)]
#[command(name = "fracas", version)]
pub enum Command {
    /// Show each request's top-ranked row, as if it were the only request.
    Find(Options),
    /// Serve the requests in order, so that nobody is in two casts.
    Pair(Options),
}

#[derive(Clone, Copy)]
pub enum Operation {
    Find,
    Pair,
}

#[derive(Args)]
pub struct Options {
    /// A scene file, in JSON or RON. With none, a battle is generated.
    pub file: Option<PathBuf>,
    /// The size of the generated battle.
    #[arg(long, value_name = "N", default_value_t = 10_000, conflicts_with = "file")]
    #[arg(value_parser = value_parser!(u32).range(..=MAX_BODIES as i64))]
    pub crowd: u32,
    /// The seed of the generated battle and of its draws. A file has its own.
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "file")]
    pub seed: u64,
    /// Print an array with one object for each request.
    #[arg(long)]
    pub json: bool,
    /// Say why this character's requests got their answers, row by row and body by body.
    #[arg(long, value_name = "ID")]
    pub explain: Option<u32>,
    /// The most threads to use. By default one for each core. Answers never depend on it.
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MOST_THREADS))]
    pub threads: Option<u16>,
    /// The instruction set. Answers never depend on it.
    #[arg(long, value_enum, default_value_t = Simd::Auto)]
    pub simd: Simd,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Simd {
    Auto,
    Portable,
    Avx2,
    Avx512,
}

impl From<Simd> for Backend {
    fn from(simd: Simd) -> Self {
        match simd {
            Simd::Auto => Self::best(),
            Simd::Portable => Self::Portable,
            Simd::Avx2 => Self::Avx2,
            Simd::Avx512 => Self::Avx512,
        }
    }
}
