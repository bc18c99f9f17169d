//! Chooses a row's main body.

use std::hint::select_unpredictable;

use fracas_kernel::{ActionDef, PickerDef, Refusal, RowDef};

use super::Frame;
use super::formation::{Roles, role_named};
use super::geometry::{Cone, Point, length_squared, minus, rank};
use super::search::{Candidate, Search};
use super::tags::{TagTests, Tests};
use crate::index::{Body, Index};
use crate::workload::USUAL_RADIUS;

pub struct Picker {
    /// `None` takes the asker's current target.
    scan: Option<Scan>,
    target_test: Tests,
    /// The roles that the picked body may take.
    pub roles: Roles,
}

struct Scan {
    radius: f32,
    cone: Cone,
    test: Tests,
    /// Set to take the soonest blow that lands within it, and not the closest body.
    max_seconds: Option<f32>,
}

impl Picker {
    pub fn new(row: &RowDef, action: &ActionDef, tests: &mut TagTests) -> Option<Self> {
        let mut scan = |radius: f32, half_angle, tags: &[String], min_targets: u32, max_seconds| {
            assert!(radius <= USUAL_RADIUS && min_targets == 1, "the baselines pick one body from the request's pool");
            Some(Scan { radius, cone: Cone::new(half_angle), test: tests.add(&[tags], &[]), max_seconds })
        };
        let scan = match row.picker.as_ref()? {
            PickerDef::CurrentTarget => None,
            PickerDef::ProximityScan(def) => {
                scan(def.radius, def.half_angle, &def.required_tags, def.min_targets, None)
            }
            PickerDef::SoonestImpact(def) => {
                let max_seconds = if def.max_seconds == 0.0 { f32::INFINITY } else { def.max_seconds };
                scan(def.radius, def.half_angle, &def.required_tags, def.min_targets, Some(max_seconds))
            }
            // The workloads' scores fall with distance alone, or are all alike, which leaves the closest.
            PickerDef::Scored(def) => scan(def.radius, def.half_angle, &def.required_tags, def.min_targets, None),
            PickerDef::Custom(def) => scan(def.radius, def.half_angle, &def.required_tags, def.min_targets, None),
        };
        Some(Self {
            scan,
            target_test: tests.add(&[&row.required_target_tags], &[&row.blocked_target_tags]),
            roles: row.target_role.as_ref().map_or(Roles::MAX, |name| 1 << role_named(action, name)),
        })
    }

    pub fn pick<const ROLES: usize>(
        &self,
        frame: &Frame<impl Index, ROLES>,
        search: &Search,
    ) -> Result<Candidate, Refusal> {
        let picked = match &self.scan {
            Some(scan) => scan.best(frame, search)?,
            None => current_target(frame, &search.asker)?,
        };
        if picked.passes & self.target_test == 0 { Err(Refusal::TargetTags) } else { Ok(picked) }
    }
}

impl Scan {
    fn best<const ROLES: usize>(
        &self,
        frame: &Frame<impl Index, ROLES>,
        search: &Search,
    ) -> Result<Candidate, Refusal> {
        let covers = |feet: Point| {
            (length_squared(feet) <= self.radius * self.radius) & self.cone.contains(search.facing, [feet[0], feet[1]])
        };
        let (mut best_key, mut best) = (u128::MAX, None);
        for candidate in search.pool.iter() {
            let (seconds, in_time) = self.max_seconds.map_or((0.0, true), |max_seconds| {
                let seconds = frame.crowd.seconds_to_impact[candidate.id as usize].unwrap_or(f32::NAN);
                (seconds, seconds <= max_seconds)
            });
            let key =
                u128::from(seconds.to_bits()) << 64 | u128::from(rank(length_squared(candidate.feet), candidate.id));
            let wins = covers(candidate.feet) & (candidate.passes & self.test != 0) & in_time & (key < best_key);
            (best_key, best) = select_unpredictable(wins, (key, Some(candidate)), (best_key, best));
        }
        best.copied().ok_or_else(|| search.shortage_within(frame, covers))
    }
}

fn current_target<const ROLES: usize>(frame: &Frame<impl Index, ROLES>, asker: &Body) -> Result<Candidate, Refusal> {
    let id = frame.crowd.targets[asker.id as usize].filter(|&id| id != asker.id).ok_or(Refusal::NoCandidates)?;
    let target = Body::of(frame.crowd, id);
    if target.team == asker.team {
        return Err(Refusal::Team);
    }
    if frame.is_busy(id) {
        return Err(Refusal::AlreadyPairing);
    }
    Ok(Candidate { feet: minus(target.position, asker.position), id, passes: frame.rules.tests.passed_by(target.tags) })
}
