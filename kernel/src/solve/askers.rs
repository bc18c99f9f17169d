//! A group of requests of one kind, one in each lane.

use super::Job;
use super::formation::Anchor;
use super::search::{Reach, Sieve, unwanted};
use super::verdict::Refusals;
use crate::answer::Refusal;
use crate::bodies::{Bodies, state};
use crate::defs::Teams;
use crate::frame::STEPS_PER_CM;
use crate::geometry::{Arc, HalfAngle, Point, Vec2};
use crate::library::Plan;
use crate::request::Request;
use crate::simd::{Floats, Ints, Lanes, Mask};

pub(crate) struct Askers<S: Lanes> {
    /// The lanes in use. The others repeat the last request, so that every lane holds sane values.
    pub active: S::M,
    pub reach: Reach<S>,
    pub sieve: Sieve<S>,
    /// The first tag word.
    pub tags: S::I,
    /// Less the busy mark, where that is excused.
    state: S::I,
    pub fit_epsilon: S::F,
    pub anchor: Option<Anchor<S>>,
}

/// Each lane's search settings.
struct Settings<S: Lanes> {
    radius: S::F,
    half_angle: S::F,
    fit_epsilon: S::F,
    unwanted: S::I,
    /// The marks of the state word that count.
    heeded: S::I,
}

impl<S: Lanes> Askers<S> {
    /// There must be from one to [`Lanes::COUNT`] jobs.
    #[cfg_attr(optimized, inline(always))]
    pub fn new(s: S, bodies: &Bodies, terms: &[Request], jobs: &[Job]) -> Self {
        let [slot, terms_of, ..] = s.gather_first(bytemuck::cast_slice(jobs));
        let request = |lane: usize| &terms[jobs[lane.min(jobs.len() - 1)].terms as usize];
        let mut settings = Settings::splat(s, request(0));
        for lane in (!terms_of.eq(s.int(jobs[0].terms))).each() {
            settings.set(s, s.mask(1 << lane), request(lane));
        }

        let [x, y, z, tags] = s.gather(&bodies.places, slot);
        let [facing_x, facing_y, team, state] = s.gather(&bodies.traits, slot);
        let origin = Point::<S>([x, y, z]);
        let facing = Vec2::<S> { x: facing_x.as_float(), y: facing_y.as_float() }.unit();

        let mut sparing = 0;
        if !bodies.never_enemies.is_empty() {
            for (lane, job) in jobs.iter().enumerate() {
                let lists_any = !bodies.at(job.slot as usize).never_enemies().is_empty();
                sparing |= u32::from(lists_any && request(lane).teams == Teams::Enemies) << lane;
            }
        }

        let mut anchor = None;
        if request(0).anchor.is_some() {
            let (mut point, mut facing) = (origin, facing);
            for lane in 0..S::COUNT {
                if let Some(pose) = request(lane).anchor {
                    for axis in 0..3 {
                        point.0[axis].lanes_mut()[lane] = pose.position[axis];
                    }
                    [facing.x.lanes_mut()[lane], facing.y.lanes_mut()[lane]] = pose.facing;
                }
            }
            anchor = Some(Anchor { position: origin.to(s, point), facing: facing.unit() });
        }

        let Settings { radius, half_angle, fit_epsilon, unwanted, heeded } = settings;
        Self {
            active: s.first(jobs.len()),
            reach: Reach::new(s, origin, facing, radius * s.float(STEPS_PER_CM), arcs(s, half_angle)),
            sieve: Sieve { slot, team, has_team: state & s.int(state::HAS_TEAM), unwanted, sparing },
            tags,
            state: state & heeded,
            fit_epsilon,
            anchor,
        }
    }

    /// Refuses the requests that need not try any row, and returns the rest.
    #[cfg_attr(optimized, inline(always))]
    pub fn screen(&self, s: S, plan: &Plan) -> (S::M, Refusals<S>) {
        let mut refusals = Refusals::new(s);
        let live = refusals.keep(self.active, self.sound(s), Refusal::LeftOut);
        let live = refusals.keep(live, if plan.tiers.is_empty() { s.none() } else { live }, Refusal::NoOptions);
        let is_free = (self.state & s.int(state::BUSY | state::CLAIMED)).eq(s.int(0));
        (refusals.keep(live, is_free, Refusal::AlreadyPairing), refusals)
    }

    /// The lanes in use whose asker is not left out.
    #[cfg_attr(optimized, inline(always))]
    pub fn sound(&self, s: S) -> S::M {
        self.active & (self.state & s.int(state::FLAW)).eq(s.int(0))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn slot(&self, lane: usize) -> usize {
        self.sieve.slot.lanes()[lane] as usize
    }
}

impl<S: Lanes> Settings<S> {
    #[cfg_attr(optimized, inline(always))]
    fn splat(s: S, request: &Request) -> Self {
        Self {
            radius: s.float(request.gather_radius),
            half_angle: s.float(request.gather_half_angle),
            fit_epsilon: s.float(request.fit_epsilon),
            unwanted: s.int(unwanted(request.teams)),
            heeded: s.int(state::with(-1, state::BUSY, !request.excuse_busy)),
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn set(&mut self, s: S, lanes: S::M, request: &Request) {
        let new = Self::splat(s, request);
        *self = Self {
            radius: lanes.select(new.radius, self.radius),
            half_angle: lanes.select(new.half_angle, self.half_angle),
            fit_epsilon: lanes.select(new.fit_epsilon, self.fit_epsilon),
            unwanted: lanes.select_int(new.unwanted, self.unwanted),
            heeded: lanes.select_int(new.heeded, self.heeded),
        };
    }
}

/// Does the trigonometry once for each distinct angle.
#[cfg_attr(optimized, inline(always))]
fn arcs<S: Lanes>(s: S, half_angles: S::F) -> Option<Arc<S>> {
    let mut left = half_angles.lt(s.float(180.0));
    if !left.any() {
        return None;
    }
    let mut arc = Arc::splat(s, HalfAngle::ALL_ROUND);
    while let Some(lane) = left.each().next() {
        let degrees = half_angles.lanes()[lane];
        let alike = half_angles.eq(s.float(degrees));
        arc = Arc::select(alike, Arc::splat(s, HalfAngle::new(degrees)), arc);
        left = left & !alike;
    }
    Some(arc)
}
