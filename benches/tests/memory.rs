//! Memory grows with the crowd and no faster. This counts allocations, so it is a binary of its own.

use std::num::NonZeroUsize;

use fracas_benches::{Contender, Fracas, Workload};

/// The most that a new kernel and its answers hold during one frame.
fn peak_bytes(workload: Workload, characters: usize) -> u64 {
    let crowd = workload.frame(characters, 0);
    allocation_counter::measure(|| Fracas::new(workload, NonZeroUsize::MIN, None).run(&crowd, 0)).bytes_max
}

#[test]
fn ten_times_the_crowd_takes_at_most_13_times_the_memory() {
    for workload in Workload::WIDE.into_iter().filter(|workload| workload.characters(100_000) == 100_000) {
        let [small, large] = [10_000, 100_000].map(|characters| peak_bytes(workload, characters));
        let (name, growth) = (workload.name, large as f64 / small as f64);
        println!("{name}: {} and {} bytes a character, {growth:.1} times", small / 10_000, large / 100_000);
        assert!(growth <= 13.0, "{name}: {small} and then {large} bytes");
    }
}
