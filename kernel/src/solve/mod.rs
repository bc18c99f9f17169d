//! Answers requests.
//!
//! [`Solo`] takes any one request, with its rows or the bodies near it across the lanes. [`Dueller`] is a short cut for
//! the simplest and commonest rows, with a request in each lane.

mod asker;
mod askers;
pub(crate) mod casting;
mod chooser;
mod duels;
pub(crate) mod formation;
mod nearest;
pub(crate) mod picking;
pub(crate) mod placement;
mod pool;
pub(crate) mod ranking;
pub(crate) mod search;
mod solo;
mod suitors;
mod survey;
mod window;

pub(crate) use asker::{Asker, Terms, refusal_when_barred};
pub(crate) use duels::{Dueller, Outcome};
pub(crate) use solo::Solo;
pub(crate) use window::{Seeker, Window};

use bytemuck::{Pod, Zeroable};

use crate::bodies::Bodies;
use crate::hooks::{Hooks, RowRule};
use crate::index::Index;
use crate::library::{Library, Row};
use crate::simd::Lanes;

/// One thread's buffers.
pub(crate) struct Solver<S: Lanes> {
    pub dueller: Dueller<S>,
    pub solo: Solo<S>,
}

impl<S: Lanes> Default for Solver<S> {
    fn default() -> Self {
        Self { dueller: Dueller::default(), solo: Solo::default() }
    }
}

/// Everything that the rules read.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub library: &'a Library,
    pub bodies: &'a Bodies,
    pub index: &'a Index,
    pub hooks: &'a Hooks<'a>,
    /// Whether the bodies show claims that the index does not yet.
    pub index_lags: bool,
}

/// A checked request, and where its answer goes.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Job {
    /// The asker's.
    pub slot: i32,
    /// Which of the batch's terms it asks on.
    pub terms: i32,
    pub answer: u32,
    /// The request's [kind](crate::Request::kind).
    pub kind: u32,
}

impl<'a> Context<'a> {
    /// With nobody claimed.
    pub fn new(library: &'a Library, bodies: &'a Bodies, index: &'a Index, hooks: &'a Hooks) -> Self {
        Self { library, bodies, index, hooks, index_lags: false }
    }

    /// Whether no rule of the row vetoes a body. Both are given by slot.
    #[inline]
    pub fn allows_candidate(&self, row: &Row, asker: usize, body: usize) -> bool {
        self.rules(row).all(|rule| rule.allows_candidate(self.bodies.at(asker), self.bodies.at(body)))
    }

    /// A row's rules. That the call brings them all was checked with the request.
    #[cfg_attr(optimized, inline(always))]
    pub fn rules(&self, row: &Row) -> impl Iterator<Item = &dyn RowRule> {
        row.def.rules.iter().filter_map(|name| self.hooks.rule(name).ok())
    }
}
