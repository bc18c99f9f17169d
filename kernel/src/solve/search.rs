//! The tests that a search puts each body through.
//!
//! They are written over lanes on both sides, so they serve one asker against a vector of bodies, a vector of askers
//! against one body, and explanations.

use crate::answer::Refusal;
use crate::bodies::{Bodies, state};
use crate::defs::Teams;
use crate::geometry::{Arc, HalfAngle, Point, Vec2, Vec3};
use crate::index::{Blocks, Grid, Scanned};
use crate::simd::{Floats, Ints, Lanes, Mask};

/// A radius and an arc about a point.
#[derive(Clone, Copy)]
pub(crate) struct Reach<S: Lanes> {
    pub origin: Point<S>,
    /// A unit vector.
    pub facing: Vec2<S>,
    /// In steps.
    pub radius: S::F,
    radius_squared: S::F,
    /// `None` if every lane looks all round.
    pub arc: Option<Arc<S>>,
    /// Whether any radius is beyond [`Point::NEAR`].
    is_vast: bool,
}

impl<S: Lanes> Reach<S> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(s: S, origin: Point<S>, facing: Vec2<S>, radius: S::F, arc: Option<Arc<S>>) -> Self {
        Self {
            origin,
            facing,
            radius,
            radius_squared: radius * radius,
            arc,
            is_vast: s.float(Point::<S>::NEAR).lt(radius).any(),
        }
    }

    /// The same reach in every lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn uniform(s: S, origin: Point<S>, facing: Vec2<S>, radius: f32, arc: HalfAngle) -> Self {
        let arc = if arc == HalfAngle::ALL_ROUND { None } else { Some(Arc::splat(s, arc)) };
        Self::new(s, origin, facing, s.float(radius), arc)
    }

    /// One lane's reach in every lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn lane(&self, s: S, lane: usize) -> Self {
        #[allow(clippy::manual_map, reason = "a closure would be compiled without the back end's instructions")]
        let arc = match &self.arc {
            Some(arc) => Some(Arc::splat(s, arc.lane(lane))),
            None => None,
        };
        Self {
            origin: Point::splat(s, self.origin.lane(lane)),
            facing: self.facing.splat_lane(s, lane),
            radius: s.float(self.radius.lanes()[lane]),
            radius_squared: s.float(self.radius_squared.lanes()[lane]),
            arc,
            is_vast: self.is_vast,
        }
    }

    /// Whether it is all round and not vast, as nearly every search is.
    #[cfg_attr(optimized, inline(always))]
    pub fn is_plain(&self) -> bool {
        self.arc.is_none() && !self.is_vast
    }

    /// A [plain](Self::is_plain) reach, in a form from which the compiler can see that it is.
    #[cfg_attr(optimized, inline(always))]
    pub fn plain(&self) -> Self {
        Self { arc: None, is_vast: false, ..*self }
    }

    /// The same reach, holding nobody in the other lanes. That spares a hot loop one mask.
    #[cfg_attr(optimized, inline(always))]
    pub fn only(self, s: S, lanes: S::M) -> Self {
        Self { radius_squared: lanes.select(self.radius_squared, s.float(-1.0)), ..self }
    }

    /// Where a body stands. It is exact for any within the radius, and beyond the radius for any other.
    #[cfg_attr(optimized, inline(always))]
    pub fn feet(&self, s: S, point: Point<S>) -> Vec3<S> {
        if self.is_vast { self.origin.to(s, point) } else { self.origin.to_near(point) }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn within_radius(&self, feet: Vec3<S>) -> S::M {
        feet.length_squared().le(self.radius_squared)
    }

    /// The lanes of `among` that are within the radius and the arc.
    #[cfg_attr(optimized, inline(always))]
    pub fn holds(&self, among: S::M, feet: Vec3<S>) -> S::M {
        let near = among & self.within_radius(feet);
        match &self.arc {
            Some(arc) => near & arc.holds(self.facing, feet.ground),
            None => near,
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn blocks(&self, s: S, grid: &Grid) -> Blocks<S> {
        grid.blocks(s, self.origin.ground(), self.radius)
    }
}

/// Whom an asker may cast, wherever they stand.
#[derive(Clone, Copy)]
pub(crate) struct Sieve<S: Lanes> {
    /// The asker's own.
    pub slot: S::I,
    pub team: S::I,
    /// [`state::HAS_TEAM`] if the asker has one.
    pub has_team: S::I,
    /// The relation that it turns away, from [`unwanted`].
    pub unwanted: S::I,
    /// A bit for each lane whose asker wants enemies, and lists some who never are.
    pub sparing: u32,
}

const UNSEEN: i32 = state::HIDDEN | state::FLAW;
const TAKEN: i32 = state::BUSY | state::CLAIMED;
const ENEMY: i32 = 0;
const ALLY: i32 = state::HAS_TEAM;

/// The relation that a team filter turns away.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn unwanted(teams: Teams) -> i32 {
    match teams {
        Teams::Enemies => ALLY,
        Teams::Allies => ENEMY,
        Teams::Any => -1,
    }
}

/// Who is left after each of a search's three filters.
#[derive(Clone, Copy)]
pub(crate) struct Sifted<S: Lanes> {
    pub seen: S::M,
    pub allowed: S::M,
    pub free: S::M,
}

impl<S: Lanes> Sifted<S> {
    #[cfg_attr(optimized, inline(always))]
    pub fn nobody(s: S) -> Self {
        Self { seen: s.none(), allowed: s.none(), free: s.none() }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn or(self, other: Self) -> Self {
        Self { seen: self.seen | other.seen, allowed: self.allowed | other.allowed, free: self.free | other.free }
    }

    /// How many of the filters anyone in these lanes has passed.
    #[cfg_attr(optimized, inline(always))]
    pub fn filters_passed(&self, lanes: S::M) -> u8 {
        u8::from((lanes & self.seen).any())
            + u8::from((lanes & self.allowed).any())
            + u8::from((lanes & self.free).any())
    }
}

/// The refusal of a search in which anyone passed this many filters, should nobody suit.
pub(crate) fn lack(filters_passed: u8) -> Refusal {
    [Refusal::NoCandidates, Refusal::Team, Refusal::AlreadyPairing, Refusal::TargetTags][usize::from(filters_passed)]
}

impl<S: Lanes> Sieve<S> {
    /// One lane's sieve in every lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn lane(&self, s: S, lane: usize) -> Self {
        Self {
            slot: s.int(self.slot.lanes()[lane]),
            team: s.int(self.team.lanes()[lane]),
            has_team: s.int(self.has_team.lanes()[lane]),
            unwanted: s.int(self.unwanted.lanes()[lane]),
            sparing: (self.sparing >> lane & 1).wrapping_neg(),
        }
    }

    /// Whether every asker has a team and wants all of its enemies, as nearly all do.
    #[cfg_attr(optimized, inline(always))]
    pub fn is_plain(&self, s: S) -> bool {
        let wants_enemies = self.unwanted.eq(s.int(ALLY)) & !self.team.eq(s.int(state::NO_TEAM));
        self.sparing == 0 && !(!wants_enemies).any()
    }

    /// Whether every lane keeps the same bodies.
    #[cfg_attr(optimized, inline(always))]
    pub fn is_common(&self, s: S) -> bool {
        self.is_plain(s) && self.team.smallest() == self.team.largest()
    }

    /// [`Sifted::free`] for a [plain](Self::is_plain) sieve, where an asker is ruled out as one of its own team.
    #[cfg_attr(optimized, inline(always))]
    pub fn sift_plainly(&self, s: S, among: S::M, body: &Scanned<S>) -> S::M {
        among & (body.state & s.int(UNSEEN | TAKEN)).eq(s.int(0)) & !body.team.eq(self.team)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn sift(&self, s: S, bodies: &Bodies, among: S::M, body: &Scanned<S>) -> Sifted<S> {
        let seen = among & (body.state & s.int(UNSEEN)).eq(s.int(0)) & !body.slots().eq(self.slot);
        let relation = body.team.eq(self.team).select_int(body.state & self.has_team, s.int(ENEMY));
        let mut allowed = seen & !relation.eq(self.unwanted);
        if self.sparing != 0 {
            allowed = allowed & !spared(s, bodies, allowed & s.mask(self.sparing), self.slot, body.slots());
        }
        Sifted { seen, allowed, free: allowed & (body.state & s.int(TAKEN)).eq(s.int(0)) }
    }
}

/// The lanes of `among` whose asker lists the body as never its enemy.
#[cfg_attr(optimized, inline(always))]
fn spared<S: Lanes>(s: S, bodies: &Bodies, among: S::M, askers: S::I, slots: S::I) -> S::M {
    #[inline(never)]
    fn lists(bodies: &Bodies, asker: i32, slot: i32) -> bool {
        bodies.at(asker as usize).never_enemies().binary_search(&bodies.ids[slot as usize]).is_ok()
    }
    s.mask(among.each().map(|lane| u32::from(lists(bodies, askers.lanes()[lane], slots.lanes()[lane])) << lane).sum())
}
