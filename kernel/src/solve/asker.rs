//! One request, as the rules read it.

use super::formation::{Anchor, facing_of};
use super::search::{Reach, Sieve, unwanted};
use crate::answer::Refusal;
use crate::bodies::{Bodies, state};
use crate::defs::Teams;
use crate::frame::STEPS_PER_CM;
use crate::geometry::{HalfAngle, Point, Vec2};
use crate::library::Plan;
use crate::request::Request;
use crate::simd::{Lanes, Scalar};

/// All of a request but its asker, worked out once for everyone who asks alike.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    pub request: Request,
    /// In steps.
    pub radius: f32,
    pub arc: HalfAngle,
    /// The radius and the arc of the search that is made ahead: its own, or if no row uses that, one for its pickers.
    pub ahead: (f32, HalfAngle),
    pub unwanted: i32,
    /// The marks on an asker that keep it from asking.
    pub barred: i32,
    /// A given anchor moves the asker too, and then no row is a duel.
    pub has_only_duels: bool,
}

impl Terms {
    /// `earlier` spares the trigonometry where it has the same angle.
    pub fn new(request: Request, plan: Option<&Plan>, earlier: Option<&Self>) -> Self {
        let (radius, degrees) = (request.gather_radius * STEPS_PER_CM, request.gather_half_angle);
        let alike = earlier.filter(|it| it.request.gather_half_angle == degrees);
        let arc = alike.map_or_else(|| HalfAngle::new(degrees), |it| it.arc);
        Self {
            request,
            radius,
            arc,
            ahead: plan
                .filter(|plan| !plan.uses_pool)
                .map_or((radius, arc), |plan| (plan.picker_radius, HalfAngle::ALL_ROUND)),
            unwanted: unwanted(request.teams),
            barred: state::with(state::FLAW | state::CLAIMED, state::BUSY, !request.excuse_busy),
            has_only_duels: request.anchor.is_none() && plan.is_some_and(|plan| !plan.duels.is_empty()),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Asker<'a> {
    pub terms: &'a Terms,
    pub slot: usize,
    pub origin: [i32; 3],
    /// A unit vector.
    pub facing: Vec2<Scalar>,
    /// The first tag word.
    pub tags: i32,
    team: i32,
    state: i32,
    spares_any: bool,
}

impl<'a> Asker<'a> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(bodies: &Bodies, terms: &'a Terms, slot: usize) -> Self {
        Self::facing(bodies, terms, slot, facing_of(bodies, slot))
    }

    /// With a unit vector for its facing.
    #[cfg_attr(optimized, inline(always))]
    pub fn facing(bodies: &Bodies, terms: &'a Terms, slot: usize, facing: Vec2<Scalar>) -> Self {
        let ([x, y, z, tags], [.., team, state]) = (bodies.places[slot], bodies.traits[slot]);
        let spares_any = spares_any(bodies, terms, slot);
        Self { terms, slot, origin: [x, y, z], facing, tags, team, state, spares_any }
    }

    /// Why it need not try any row.
    #[cfg_attr(optimized, inline(always))]
    pub fn obstacle(&self, plan: &Plan) -> Option<Refusal> {
        if self.is_left_out() {
            Some(Refusal::LeftOut)
        } else {
            (plan.entries.is_empty() | (self.state & self.terms.barred != 0)).then(|| refusal_when_barred(plan))
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn is_left_out(&self) -> bool {
        self.state & state::FLAW != 0
    }

    /// A radius in steps and an arc about it, in every lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn reach<S: Lanes>(&self, s: S, radius: f32, arc: HalfAngle) -> Reach<S> {
        Reach::uniform(s, Point::splat(s, self.origin), self.facing.spread(s), radius, arc)
    }

    /// Whom it may cast, in every lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn sieve<S: Lanes>(&self, s: S) -> Sieve<S> {
        Sieve {
            slot: s.int(self.slot as i32),
            team: s.int(self.team),
            has_team: s.int(self.state & state::HAS_TEAM),
            unwanted: s.int(self.terms.unwanted),
            sparing: u32::from(self.spares_any).wrapping_neg(),
        }
    }

    /// The anchor that its request gives.
    #[cfg_attr(optimized, inline(always))]
    pub fn anchor(&self) -> Option<Anchor<Scalar>> {
        let (s, pose) = (Scalar, self.terms.request.anchor.as_ref()?);
        let position = Point::splat(s, self.origin).to(s, Point::splat(s, pose.position));
        Some(Anchor { position, facing: Vec2::splat(s, pose.facing).unit() })
    }
}

/// Whether it wants enemies, and lists some who never are.
#[cfg_attr(optimized, inline(always))]
pub(super) fn spares_any(bodies: &Bodies, terms: &Terms, slot: usize) -> bool {
    !bodies.never_enemies.is_empty()
        && terms.request.teams == Teams::Enemies
        && !bodies.at(slot).never_enemies().is_empty()
}

/// The answer to a sound asker who is busy or claimed.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn refusal_when_barred(plan: &Plan) -> Refusal {
    if plan.entries.is_empty() { Refusal::NoOptions } else { Refusal::AlreadyPairing }
}
