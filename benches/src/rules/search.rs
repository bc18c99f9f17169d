//! One request's neighbours, gathered once and shared by all its rows.

use fracas_kernel::Refusal;

use super::geometry::{Ground, Point, length_squared, minus};
use super::tags::Tests;
use super::{Frame, Request};
use crate::buffer::Buffer;
use crate::index::{Body, Index};

/// Two default radii.
const CLEARANCE: f32 = 70.0;
/// More than rounding can move a slot that is taken back to world coordinates.
const SLACK: f32 = 1.0;

/// A free enemy.
#[derive(Clone, Copy, Default)]
pub struct Candidate {
    pub feet: Point,
    pub id: u32,
    pub passes: Tests,
}

#[derive(Clone, Copy, Default)]
struct Neighbour {
    feet: Point,
    id: u32,
    team: u32,
    tags: u32,
}

pub struct Search {
    pub asker: Body,
    pub facing: Ground,
    pub radius: f32,
    /// The tests that some candidate passes.
    pub offered: Tests,
    /// Why a test that is not offered refuses a row.
    pub shortage: Refusal,
    /// Everyone in range, the asker included.
    neighbours: Buffer<Neighbour>,
    pub pool: Buffer<Candidate>,
    /// The tests whose list in `suited` is of this request.
    filtered: Tests,
    suited: [Buffer<Candidate>; Tests::BITS as usize],
}

impl Default for Search {
    fn default() -> Self {
        Self {
            asker: Body::default(),
            facing: Ground::default(),
            radius: 0.0,
            offered: 0,
            shortage: Refusal::NoCandidates,
            neighbours: Buffer::default(),
            pool: Buffer::default(),
            filtered: 0,
            suited: Default::default(),
        }
    }
}

impl Search {
    #[inline]
    pub fn gather<const ROLES: usize>(&mut self, frame: &Frame<impl Index, ROLES>, request: &Request, radius: f32) {
        let Body { position, team, .. } = request.asker;
        (self.asker, self.facing, self.radius) = (request.asker, request.facing, radius);

        self.neighbours.clear();
        frame.index.visit(frame.crowd, [position[0], position[1]], radius, |bodies| {
            self.neighbours.extend_where(bodies.iter().map(|body| {
                let feet = minus(body.position, position);
                let neighbour = Neighbour { feet, id: body.id, team: body.team, tags: body.tags };
                (neighbour, length_squared(feet) <= radius * radius)
            }));
        });

        let (mut offered, mut any_enemy) = (0, false);
        self.pool.clear();
        self.pool.extend_where(self.neighbours.iter().map(|neighbour| {
            let passes = frame.rules.tests.passed_by(neighbour.tags);
            let is_enemy = neighbour.team != team;
            let is_candidate = is_enemy & !frame.is_busy(neighbour.id);
            any_enemy |= is_enemy;
            offered |= passes * Tests::from(is_candidate);
            (Candidate { feet: neighbour.feet, id: neighbour.id, passes }, is_candidate)
        }));
        self.offered = offered;
        self.filtered = 0;
        self.shortage = shortage(self.neighbours.len() > 1, any_enemy, !self.pool.is_empty());
    }

    /// The candidates that pass one test.
    #[inline]
    pub fn suited(&mut self, test: Tests) -> &[Candidate] {
        let suited = &mut self.suited[test.trailing_zeros() as usize];
        if self.filtered & test == 0 {
            self.filtered |= test;
            suited.clear();
            suited.extend_where(self.pool.iter().map(|candidate| (*candidate, candidate.passes & test != 0)));
        }
        suited
    }

    /// Why a narrower search found nobody with the tags that it wanted.
    pub fn shortage_within<const ROLES: usize>(
        &self,
        frame: &Frame<impl Index, ROLES>,
        covers: impl Fn(Point) -> bool,
    ) -> Refusal {
        let (mut anyone, mut any_enemy, mut any_free) = (false, false, false);
        for neighbour in self.neighbours.iter() {
            let is_covered = covers(neighbour.feet) & (neighbour.id != self.asker.id);
            let is_enemy = is_covered & (neighbour.team != self.asker.team);
            anyone |= is_covered;
            any_enemy |= is_enemy;
            any_free |= is_enemy & !frame.is_busy(neighbour.id);
        }
        shortage(anyone, any_enemy, any_free)
    }

    /// Whether anyone outside the cast stands on a slot.
    pub fn is_blocked<const ROLES: usize>(&self, frame: &Frame<impl Index, ROLES>, slot: Point, cast: &[u32]) -> bool {
        let blocks = |feet, id| length_squared(minus(feet, slot)) < CLEARANCE * CLEARANCE && !cast.contains(&id);
        let gathered = self.radius - CLEARANCE - SLACK;
        if length_squared(slot) <= gathered * gathered {
            return self.neighbours.iter().any(|neighbour| blocks(neighbour.feet, neighbour.id));
        }
        let origin = self.asker.position;
        let mut blocked = false;
        frame.index.visit(frame.crowd, [origin[0] + slot[0], origin[1] + slot[1]], CLEARANCE + SLACK, |bodies| {
            blocked |= bodies.iter().any(|body| blocks(minus(body.position, origin), body.id));
        });
        blocked
    }
}

/// Each argument implies the one before it.
#[inline]
fn shortage(anyone: bool, any_enemy: bool, any_free_enemy: bool) -> Refusal {
    const BY_STAGE: [Refusal; 4] = [Refusal::NoCandidates, Refusal::Team, Refusal::AlreadyPairing, Refusal::TargetTags];
    BY_STAGE[usize::from(anyone) + usize::from(any_enemy) + usize::from(any_free_enemy)]
}
