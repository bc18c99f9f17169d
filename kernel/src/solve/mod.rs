//! Answers requests, a vector of askers at a time.
//!
//! Every lane holds one request, and all lanes hold requests of one [kind](Request::kind). So the rules branch only on
//! definitions, which are the same in every lane, and each asker's own fate is a mask. A lone request is a group of one.

mod askers;
pub(crate) mod casting;
mod duel;
pub(crate) mod formation;
mod group;
mod nearest;
pub(crate) mod picking;
pub(crate) mod placement;
pub(crate) mod pool;
pub(crate) mod ranking;
pub(crate) mod search;
pub(crate) mod verdict;

pub(crate) use askers::Askers;
pub(crate) use group::Solver;

use crate::answer::Refusal;
use crate::bodies::{Bodies, state};
use crate::hooks::{Hooks, RowRule};
use crate::index::Index;
use crate::library::{Library, Row};
use crate::request::Request;

/// Everything that the rules read.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub library: &'a Library,
    pub bodies: &'a Bodies,
    pub index: &'a Index,
    pub hooks: &'a Hooks<'a>,
}

/// A checked request, and where its answer goes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Job {
    pub request: u32,
    /// The asker's.
    pub slot: u32,
    pub answer: u32,
    /// The request's [kind](Request::kind).
    pub kind: u32,
}

impl Context<'_> {
    /// The refusal of a request that need not try any row.
    #[inline(always)]
    pub fn screen(&self, request: &Request, slot: usize) -> Option<Refusal> {
        let state = self.bodies.state(slot);
        let busy = if request.excuse_busy { state::CLAIMED } else { state::CLAIMED | state::BUSY };
        if state & state::FLAW != 0 {
            Some(Refusal::LeftOut)
        } else if self.library.plan(request.set).tiers.is_empty() {
            Some(Refusal::NoOptions)
        } else {
            (state & busy != 0).then_some(Refusal::AlreadyPairing)
        }
    }

    /// A row's rules. That the call brings them all was checked with the request.
    #[inline(always)]
    pub fn rules(&self, row: &Row) -> impl Iterator<Item = &dyn RowRule> {
        row.def.rules.iter().filter_map(|name| self.hooks.rule(name).ok())
    }
}
