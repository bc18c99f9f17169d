//! The workloads that the headline figures are for.

use fracas_scenarios::crowd::{Askers, Content, Crowd};

use super::{Hint, Workload};

/// Everyone asks, and each has a square of 150 cm.
pub(super) fn melee(characters: usize, seed: u64) -> Crowd {
    Crowd::melee(characters, 150.0, Askers::Everyone, seed)
}

/// The same, with this many asking in random order.
pub(super) fn melee_of(askers: usize, characters: usize, seed: u64) -> Crowd {
    Crowd::melee(characters, 150.0, Askers::Random(askers), seed)
}

/// The same, with everyone asking in random order.
pub(super) fn shuffled(characters: usize, seed: u64) -> Crowd {
    melee_of(characters, characters, seed)
}

impl Workload {
    /// Everyone finds in a melee.
    pub const FIND_MELEE: Self = Self::new("find/melee", Content::melee, &melee);

    /// An ordinary game's frame: ten of 1,500 pair.
    pub const PAIR_FRAME: Self = Self {
        sizes: [1500; 2],
        hint: Hint::FewAsk,
        ..Self::new("pair/frame", Content::melee, &|n, seed| melee_of(10, n, seed))
    };

    /// In the table's order.
    pub const HEADLINE: [Self; 8] = [
        Self::FIND_MELEE,
        Self {
            hint: Hint::Dense,
            ..Self::new("find/crush", Content::melee, &|n, seed| Crowd::melee(n, 70.0, Askers::Everyone, seed))
        },
        Self {
            hint: Hint::Sparse,
            ..Self::new("find/sparse", Content::melee, &|n, seed| Crowd::melee(n, 500.0, Askers::Everyone, seed))
        },
        Self::new("find/mixed", Content::mixed, &|n, seed| Crowd::mixed(n, Askers::Everyone, seed)),
        Self::new("pair/melee", Content::melee, &shuffled),
        Self {
            hint: Hint::SomeAsk,
            ..Self::new("pair/melee-tenth", Content::melee, &|n, seed| melee_of(n.div_ceil(10), n, seed))
        },
        Self::new("pair/mixed", Content::mixed, &|n, seed| Crowd::mixed(n, Askers::Random(n), seed)),
        Self::PAIR_FRAME,
    ];
}
