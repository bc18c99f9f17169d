//! The jobs that contenders are timed on.

mod headline;
mod measured;
mod recording;
mod wide;

use fracas_scenarios::crowd::{Content, Crowd};

/// The kernel's default search radius, in centimetres.
pub(crate) const USUAL_RADIUS: f32 = 400.0;

/// Which of the kernel's two operations a workload times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Every request alone. Everyone asks, in id order.
    Find,
    /// Requests in list order, each claiming its cast. The askers come in random order.
    Pair,
}

/// What a baseline is told about a workload, so that it can use its fastest settings.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hint {
    Usual,
    Dense,
    Sparse,
    SomeAsk,
    FewAsk,
}

/// A kind of crowd and what it asks.
#[derive(Clone, Copy)]
pub struct Workload {
    /// Its name in the table, such as `find/melee`.
    pub name: &'static str,
    /// The operation that it times.
    pub operation: Operation,
    /// The actions, sets and tags of its crowds.
    pub content: fn() -> Content,
    /// Makes a frame from a size and a seed.
    crowd: &'static (dyn Fn(usize, u64) -> Crowd + Sync),
    /// The least and the most characters that it is timed with.
    sizes: [usize; 2],
    /// The search radius of each set, where that is not the default.
    pub(crate) radius: Option<fn(u32) -> f32>,
    /// Whether the kernel is given a game's rule, picker and walls.
    pub(crate) has_hooks: bool,
    pub(crate) hint: Hint,
}

impl Workload {
    const fn new(
        name: &'static str,
        content: fn() -> Content,
        crowd: &'static (dyn Fn(usize, u64) -> Crowd + Sync),
    ) -> Self {
        let operation = if let [b'f', ..] = name.as_bytes() { Operation::Find } else { Operation::Pair };
        Self {
            name,
            operation,
            content,
            crowd,
            sizes: [1, usize::MAX],
            radius: None,
            has_hooks: false,
            hint: Hint::Usual,
        }
    }

    /// The size of its crowds when `wanted` is asked for.
    pub fn characters(self, wanted: usize) -> usize {
        wanted.clamp(self.sizes[0], self.sizes[1])
    }

    /// How far the askers of a set search, in centimetres.
    pub(crate) fn radius_of(self, set: u32) -> f32 {
        self.radius.map_or(USUAL_RADIUS, |radius| radius(set))
    }

    /// One of its crowds.
    pub fn frame(self, characters: usize, seed: u64) -> Crowd {
        (self.crowd)(self.characters(characters), seed)
    }

    /// Different frames to rotate through, so that the branch predictor cannot learn one. Larger crowds need fewer.
    pub fn frames(self, characters: usize) -> Vec<Crowd> {
        let characters = self.characters(characters);
        let frames = match characters {
            ..=10_000 => (160_000 / characters as u64).min(4096),
            10_001..=100_000 => 4,
            _ => 2,
        };
        (0..frames).map(|seed| self.frame(characters, seed)).collect()
    }
}

impl PartialEq for Workload {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
