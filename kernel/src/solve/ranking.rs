//! The draw among the near ties of one priority.

use crate::library::Plan;
use crate::simd::{Floats, Lanes};

/// A row that fits. They order by fit, and then as listed.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tie(u64);

impl Tie {
    #[inline(always)]
    pub fn new(place: usize, fit: f32) -> Self {
        Self(u64::from(fit.to_bits()) << 32 | place as u64)
    }

    /// In the plan.
    #[inline(always)]
    pub fn place(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline(always)]
    pub fn fit(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }
}

/// The worst fit that still enters the draw.
#[inline(always)]
pub(crate) fn tie_limit<S: Lanes>(s: S, best: S::F, epsilon: S::F) -> S::F {
    (best + epsilon).min(s.float(f32::MAX))
}

/// Walks the weights in rank order until their sum passes `roll`, a share of their total. There are at least two.
#[inline(always)]
pub(crate) fn drawn(ties: &mut [Tie], plan: &Plan, roll: f64) -> Tie {
    match ties {
        // Most draws are of two, which need neither a sort nor a loop.
        &mut [a, b] => walk(&[a.min(b), a.max(b)], plan, roll),
        _ => {
            ties.sort_unstable();
            walk(ties, plan, roll)
        }
    }
}

#[inline(always)]
fn walk(ranked: &[Tie], plan: &Plan, roll: f64) -> Tie {
    let weights = || ranked.iter().map(|tie| plan.entries[tie.place()].weight);
    let target = roll * weights().fold(0.0, |sum, weight| sum + weight);
    let (mut sum, mut passed) = (0.0, 0);
    for weight in weights() {
        sum += weight;
        passed += usize::from(sum <= target);
    }
    ranked[if passed < ranked.len() { passed } else { 0 }]
}
