//! Sample content and seeded crowds, shared by the tests, the benchmarks and the `fracas` command.

pub mod crowd;
