//! Who has been cast so far in one `pair`.

use crate::bodies::{Bodies, state};
use crate::hooks::Hooks;
use crate::index::Index;
use crate::library::Library;
use crate::simd::{Lanes, Record};
use crate::solve::Context;

/// Dropping it lifts the claims, even when a hook panics.
pub(crate) struct Claims<'a> {
    library: &'a Library,
    bodies: &'a mut Bodies,
    index: &'a mut Index,
    hooks: &'a Hooks<'a>,
    /// The slot and rank of each claimed body.
    claimed: &'a mut Vec<[u32; 2]>,
    /// How many of them the index shows. Only those have their rank yet.
    indexed: usize,
}

impl<'a> Claims<'a> {
    /// `claimed` is an empty buffer.
    pub fn new(
        library: &'a Library,
        bodies: &'a mut Bodies,
        index: &'a mut Index,
        hooks: &'a Hooks,
        claimed: &'a mut Vec<[u32; 2]>,
    ) -> Self {
        Self { library, bodies, index, hooks, claimed, indexed: 0 }
    }

    /// The scene with every claim so far in it. The index catches up here, in one loop whose cache misses overlap.
    #[inline(always)]
    pub fn context<S: Lanes>(&mut self, s: S) -> Context<'_> {
        let new = &mut self.claimed[self.indexed..];
        for [slot, rank] in new.iter_mut() {
            *rank = self.index.rank(s, *slot as usize) as u32;
        }
        for &mut [_, rank] in new {
            self.index.claim(rank as usize, true);
        }
        self.indexed = self.claimed.len();
        Context { library: self.library, bodies: self.bodies, index: self.index, hooks: self.hooks }
    }

    /// Returns the body's place.
    #[inline(always)]
    pub fn claim(&mut self, id: u32) -> Record {
        let slot = self.bodies.slot(id).expect("a cast is made of the kernel's bodies");
        self.bodies.mark(slot, state::CLAIMED, true);
        self.claimed.push([slot as u32, 0]);
        self.bodies.places[slot]
    }

    #[inline(always)]
    pub fn holds(&self, slot: usize) -> bool {
        self.bodies.state(slot) & state::CLAIMED != 0
    }
}

impl Drop for Claims<'_> {
    fn drop(&mut self) {
        for &[_, rank] in &self.claimed[..self.indexed] {
            self.index.claim(rank as usize, false);
        }
        for [slot, _] in self.claimed.drain(..) {
            self.bodies.mark(slot as usize, state::CLAIMED, false);
        }
    }
}
