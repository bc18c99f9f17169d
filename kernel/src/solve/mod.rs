//! Answers requests, a vector of askers at a time.
//!
//! Every lane holds one request, and all lanes hold requests of one [kind](crate::Request::kind). So the rules branch
//! only on definitions, which are the same in every lane, and each asker's own fate is a mask. A lone request is a
//! group of one.

mod askers;
pub(crate) mod casting;
mod duel;
pub(crate) mod formation;
mod group;
mod huddle;
mod nearest;
pub(crate) mod picking;
pub(crate) mod placement;
pub(crate) mod pool;
pub(crate) mod ranking;
pub(crate) mod search;
mod starvation;
mod suitors;
pub(crate) mod verdict;

pub(crate) use askers::Askers;
pub(crate) use group::Solver;
pub(crate) use starvation::Starvation;

use bytemuck::{Pod, Zeroable};

use crate::bodies::Bodies;
use crate::hooks::{Hooks, RowRule};
use crate::index::Index;
use crate::library::{Library, Row};

/// Everything that the rules read.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub library: &'a Library,
    pub bodies: &'a Bodies,
    pub index: &'a Index,
    pub hooks: &'a Hooks<'a>,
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

impl Context<'_> {
    /// Whether no rule of the row vetoes a body. Both are given by slot.
    pub fn allows_candidate(&self, row: &Row, asker: usize, body: usize) -> bool {
        self.rules(row).all(|rule| rule.allows_candidate(self.bodies.at(asker), self.bodies.at(body)))
    }

    /// A row's rules. That the call brings them all was checked with the request.
    #[cfg_attr(optimized, inline(always))]
    pub fn rules(&self, row: &Row) -> impl Iterator<Item = &dyn RowRule> {
        row.def.rules.iter().filter_map(|name| self.hooks.rule(name).ok())
    }
}
