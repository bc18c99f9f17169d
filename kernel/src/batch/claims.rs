//! Who has been cast so far in one `pair`.

use std::num::NonZeroU32;

use crate::bodies::{Bodies, state};
use crate::hooks::Hooks;
use crate::index::Index;
use crate::library::Library;
use crate::simd::{Lanes, Record};
use crate::solve::Context;

pub(crate) struct Claim {
    slot: u32,
    /// Once the index shows it.
    rank_plus_one: Option<NonZeroU32>,
}

impl Claim {
    #[inline(always)]
    fn rank(&self) -> Option<usize> {
        self.rank_plus_one.map(|rank| rank.get() as usize - 1)
    }
}

/// Dropping it lifts the claims, even when a hook panics.
pub(crate) struct Claims<'a> {
    library: &'a Library,
    bodies: &'a mut Bodies,
    index: &'a mut Index,
    hooks: &'a Hooks<'a>,
    claimed: &'a mut Vec<Claim>,
    /// How many of them the index shows.
    indexed: usize,
}

impl<'a> Claims<'a> {
    /// `claimed` is an empty buffer.
    pub fn new(
        library: &'a Library,
        bodies: &'a mut Bodies,
        index: &'a mut Index,
        hooks: &'a Hooks,
        claimed: &'a mut Vec<Claim>,
    ) -> Self {
        // Room for everyone, so that no later frame has to find more.
        claimed.reserve(bodies.len());
        Self { library, bodies, index, hooks, claimed, indexed: 0 }
    }

    /// The scene with every claim so far in it.
    #[inline(always)]
    pub fn context(&self) -> Context<'_> {
        let Self { library, hooks, .. } = *self;
        Context { library, bodies: self.bodies, index: self.index, hooks, index_lags: self.indexed < self.len() }
    }

    /// Has the index catch up, in one loop whose cache misses overlap.
    #[inline(always)]
    pub fn update_index<S: Lanes>(&mut self, s: S) {
        let new = &mut self.claimed[self.indexed..];
        for Claim { slot, rank_plus_one } in new.iter_mut() {
            *rank_plus_one = self.index.rank(s, *slot as usize).and_then(|rank| NonZeroU32::new(rank as u32 + 1));
        }
        for rank in new.iter().filter_map(Claim::rank) {
            self.index.claim(rank, true);
        }
        self.indexed = self.len();
    }

    #[inline(always)]
    pub fn claim(&mut self, slot: usize) {
        self.bodies.mark(slot, state::CLAIMED, true);
        self.claimed.push(Claim { slot: slot as u32, rank_plus_one: None });
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.claimed.len()
    }

    /// Where those stand who were claimed after the first `earlier`.
    #[inline(always)]
    pub fn places_from(&self, earlier: usize) -> impl Iterator<Item = &Record> {
        self.claimed[earlier..].iter().map(|claim| &self.bodies.places[claim.slot as usize])
    }
}

impl Drop for Claims<'_> {
    fn drop(&mut self) {
        for claim in self.claimed.drain(..) {
            self.bodies.mark(claim.slot as usize, state::CLAIMED, false);
            if let Some(rank) = claim.rank() {
                self.index.claim(rank, false);
            }
        }
    }
}
