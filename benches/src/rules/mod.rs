//! The pairing rules in plain scalar Rust, as far as the workloads use them.
//!
//! A request gathers once, filters once for each test of tags, and stops at the first priority that has a fit. It
//! allocates nothing once the buffers have grown. Mispredicted branches cost more here than arithmetic does, so the
//! inner loops select where they could branch.

mod casting;
mod compile;
mod draw;
mod duels;
mod formation;
mod geometry;
mod picker;
mod search;
mod tags;

use std::array;

use fracas_kernel::Refusal;
use fracas_scenarios::crowd::Crowd;

pub use self::compile::Rules;
use self::geometry::{Ground, unit};
use self::search::Search;
use crate::Fit;
use crate::buffer::Buffer;
use crate::index::{Body, Index};

const FIT_EPSILON: f32 = 25.0;
/// The id in an empty role.
const NOBODY: u32 = u32::MAX;

pub type Answer<const ROLES: usize> = Result<Pick<ROLES>, Refusal>;

/// `ROLES` is the largest cast, as a game with small ones would not pay for large.
#[derive(Clone, Copy)]
pub struct Pick<const ROLES: usize> {
    row: u32,
    fit: f32,
    cast: [u32; ROLES],
}

impl<const ROLES: usize> Default for Pick<ROLES> {
    fn default() -> Self {
        Self { row: 0, fit: 0.0, cast: [0; ROLES] }
    }
}

impl<const ROLES: usize> Pick<ROLES> {
    pub fn members(&self) -> impl Iterator<Item = u32> {
        self.cast.into_iter().filter(|&id| id != NOBODY)
    }
}

impl<const ROLES: usize> From<Pick<ROLES>> for Fit {
    fn from(pick: Pick<ROLES>) -> Self {
        let cast = array::from_fn(|role| pick.cast.get(role).copied().filter(|&id| id != NOBODY));
        Self { row: pick.row as usize, cast, fit: pick.fit }
    }
}

/// An ask, with what it needs of its asker already fetched.
#[derive(Clone, Copy, Default)]
pub struct Request {
    asker: Body,
    facing: Ground,
    set: u32,
}

impl Request {
    #[inline]
    pub fn new(crowd: &Crowd, asker: Body, set: u32) -> Self {
        Self { asker, facing: facing(crowd, asker.id), set }
    }
}

/// One thread's working memory.
#[derive(Default)]
pub struct Scratch<const ROLES: usize> {
    search: Search,
    picks: Buffer<Pick<ROLES>>,
    ties: Buffer<Pick<ROLES>>,
}

/// Everything that a request reads.
pub struct Frame<'a, I, const ROLES: usize> {
    pub rules: &'a Rules<ROLES>,
    pub crowd: &'a Crowd,
    pub index: &'a I,
    /// By id, or empty if nobody is.
    pub busy: &'a [bool],
}

impl<I: Index, const ROLES: usize> Frame<'_, I, ROLES> {
    #[inline]
    pub fn find(&self, request: &Request, scratch: &mut Scratch<ROLES>) -> Answer<ROLES> {
        self.try_set(request, scratch)?;
        Ok(draw::top_ranked(&scratch.picks))
    }

    #[inline]
    pub fn pair(&self, request: &Request, tick: u64, scratch: &mut Scratch<ROLES>) -> Answer<ROLES> {
        if self.is_busy(request.asker.id) {
            return Err(Refusal::AlreadyPairing);
        }
        self.try_set(request, scratch)?;
        let weights = &self.rules.sets[request.set as usize].weights;
        Ok(draw::weighted(&scratch.picks, &mut scratch.ties, weights, tick, request.asker.id))
    }

    /// Leaves the fitting rows of the highest priority in the scratch's `picks`.
    #[inline]
    fn try_set(&self, request: &Request, Scratch { search, picks, .. }: &mut Scratch<ROLES>) -> Result<(), Refusal> {
        let passes = self.rules.tests.passed_by(request.asker.tags);
        let mut latest = Refusal::OwnerTags;
        search.gather(self, request, self.rules.sets[request.set as usize].radius);
        picks.clear();
        for tier in &self.rules.sets[request.set as usize].tiers {
            for duels in tier.duels.iter().filter(|duels| passes & duels.owner_test != 0) {
                latest = latest.max(duels.try_rows(search, picks));
            }
            for row in tier.rows.iter().filter(|row| passes & row.owner_test != 0) {
                match casting::try_row(self, row, search) {
                    Ok(pick) => picks.push(pick),
                    Err(refusal) => latest = latest.max(refusal),
                }
            }
            if !picks.is_empty() {
                return Ok(());
            }
        }
        Err(latest)
    }

    #[inline]
    fn is_busy(&self, id: u32) -> bool {
        self.busy.get(id as usize).is_some_and(|&busy| busy)
    }
}

#[inline]
fn facing(crowd: &Crowd, id: u32) -> Ground {
    let [x, y, _] = crowd.facings[id as usize];
    unit([x, y])
}
