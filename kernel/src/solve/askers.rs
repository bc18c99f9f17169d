//! A group of requests of one kind, one in each lane.

use super::Job;
use super::formation::Anchor;
use super::search::{Reach, Sieve, unwanted};
use crate::bodies::{Bodies, state};
use crate::defs::Teams;
use crate::frame::STEPS_PER_CM;
use crate::geometry::{Arc, HalfAngle, Point, Vec2};
use crate::request::Request;
use crate::simd::{Floats, Ints, Lanes, Mask};

pub(crate) struct Askers<S: Lanes> {
    /// The lanes in use. The others repeat the last request, so that every lane holds sane values.
    pub active: S::M,
    pub reach: Reach<S>,
    pub sieve: Sieve<S>,
    /// The first tag word.
    pub tags: S::I,
    pub fit_epsilon: S::F,
    pub anchor: Option<Anchor<S>>,
}

impl<S: Lanes> Askers<S> {
    /// There must be from one to [`Lanes::COUNT`] jobs.
    #[inline(always)]
    pub fn new(s: S, bodies: &Bodies, requests: &[Request], jobs: &[Job]) -> Self {
        let last = jobs.len() - 1;
        let request = |lane: usize| &requests[jobs[lane.min(last)].request as usize];
        let (mut slot, mut unwanted_relation) = (s.int(0), s.int(0));
        let (mut radius, mut half_angle, mut fit_epsilon) = (s.float(0.0), s.float(0.0), s.float(0.0));
        for lane in 0..S::COUNT {
            let request = request(lane);
            slot.lanes_mut()[lane] = jobs[lane.min(last)].slot as i32;
            unwanted_relation.lanes_mut()[lane] = unwanted(request.teams);
            radius.lanes_mut()[lane] = request.gather_radius;
            half_angle.lanes_mut()[lane] = request.gather_half_angle;
            fit_epsilon.lanes_mut()[lane] = request.fit_epsilon;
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

        let has_team = state & s.int(state::HAS_TEAM);
        Self {
            active: s.first(jobs.len()),
            reach: Reach::new(s, origin, facing, radius * s.float(STEPS_PER_CM), arcs(s, half_angle)),
            sieve: Sieve { slot, team, has_team, unwanted: unwanted_relation, sparing },
            tags,
            fit_epsilon,
            anchor,
        }
    }

    #[inline(always)]
    pub fn slot(&self, lane: usize) -> usize {
        self.sieve.slot.lanes()[lane] as usize
    }
}

/// Does the trigonometry once for each distinct angle.
#[inline(always)]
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
