//! The jobs that contenders are timed on.

use fracas_scenarios::crowd::{Askers, Content, Crowd};

/// Which of the kernel's two operations a workload times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Every request alone. Everyone asks, in id order.
    Find,
    /// Requests in list order, each claiming its cast. The askers come in random order.
    Pair,
}

/// A kind of crowd and what it asks. A spacing is the side of the square of ground that each character has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workload {
    /// Everyone finds, at a spacing of 150 cm.
    FindMelee,
    /// Everyone finds, at 70 cm.
    FindCrush,
    /// Everyone finds, at 500 cm.
    FindSparse,
    /// Everyone finds, in a clumped crowd with irregular content.
    FindMixed,
    /// Everyone pairs, at 150 cm.
    PairMelee,
    /// A tenth pair, at 150 cm.
    PairMeleeTenth,
    /// Everyone pairs, in a clumped crowd with irregular content.
    PairMixed,
    /// An ordinary game's frame: ten of 1,500 pair, at 150 cm.
    PairFrame,
}

impl Workload {
    /// Every workload, in the table's order.
    pub const ALL: [Self; 8] = [
        Self::FindMelee,
        Self::FindCrush,
        Self::FindSparse,
        Self::FindMixed,
        Self::PairMelee,
        Self::PairMeleeTenth,
        Self::PairMixed,
        Self::PairFrame,
    ];

    /// Its name in the table, such as `find/melee`.
    pub fn name(self) -> &'static str {
        match self {
            Self::FindMelee => "find/melee",
            Self::FindCrush => "find/crush",
            Self::FindSparse => "find/sparse",
            Self::FindMixed => "find/mixed",
            Self::PairMelee => "pair/melee",
            Self::PairMeleeTenth => "pair/melee-tenth",
            Self::PairMixed => "pair/mixed",
            Self::PairFrame => "pair/frame",
        }
    }

    /// The operation that it times.
    pub fn operation(self) -> Operation {
        match self {
            Self::FindMelee | Self::FindCrush | Self::FindSparse | Self::FindMixed => Operation::Find,
            Self::PairMelee | Self::PairMeleeTenth | Self::PairMixed | Self::PairFrame => Operation::Pair,
        }
    }

    /// The actions, sets and tags of its crowds.
    pub fn content(self) -> Content {
        match self {
            Self::FindMixed | Self::PairMixed => Content::mixed(),
            _ => Content::melee(),
        }
    }

    /// The size of its crowds when `wanted` is asked for. [`PairFrame`](Self::PairFrame) always has its own.
    pub fn characters(self, wanted: usize) -> usize {
        if self == Self::PairFrame { 1500 } else { wanted }
    }

    /// Different frames to rotate through, so that the branch predictor cannot learn one. Larger crowds need fewer.
    pub fn frames(self, characters: usize) -> Vec<Crowd> {
        let characters = self.characters(characters);
        let frames = match characters {
            ..=10_000 => 16,
            10_001..=100_000 => 4,
            _ => 2,
        };
        (0..frames).map(|seed| self.frame(characters, seed)).collect()
    }

    fn frame(self, characters: usize, seed: u64) -> Crowd {
        let melee = |spacing, askers| Crowd::melee(characters, spacing, askers, seed);
        match self {
            Self::FindMelee => melee(150.0, Askers::Everyone),
            Self::FindCrush => melee(70.0, Askers::Everyone),
            Self::FindSparse => melee(500.0, Askers::Everyone),
            Self::FindMixed => Crowd::mixed(characters, Askers::Everyone, seed),
            Self::PairMelee => melee(150.0, Askers::Random(characters)),
            Self::PairMeleeTenth => melee(150.0, Askers::Random(characters.div_ceil(10))),
            Self::PairMixed => Crowd::mixed(characters, Askers::Random(characters), seed),
            Self::PairFrame => melee(150.0, Askers::Random(10)),
        }
    }
}
