//! What ruled one body out of one row. Every verdict comes from the search's own tests; only the wording is new here.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::Inquiry;
use super::explanation::{Reason, Stage};
use crate::answer::Refusal;
use crate::bodies::{BodyRef, Tag};
use crate::defs::Teams;
use crate::error::Flaw;
use crate::frame::STEPS_PER_CM;
use crate::geometry::{HalfAngle, Point, Vec2, Vec3};
use crate::index::Scanned;
use crate::library::{CompiledPicker, Filter, Row, Scan, Score};
use crate::simd::{Lanes, Portable, Scalar, SetBits};
use crate::solve::formation::{Formation, centimetres, facing_of};
use crate::solve::placement::{self, Obstacle};

/// What a row's picker found.
#[derive(Default)]
pub(super) struct Picked {
    best: Option<u32>,
    /// Sorted.
    targets: Vec<u32>,
}

impl Inquiry<'_> {
    /// Notes all that there is to say of a body, with its role if it has one, in a row that has just been tried.
    pub(super) fn note_findings(
        &self,
        row: &Row,
        (cast, outcome): (&mut Formation, Result<f32, Refusal>),
        picked: &Picked,
        (body, role): (BodyRef, Option<usize>),
        note: &mut impl FnMut(Stage, Reason),
    ) {
        match role {
            Some(role) if outcome.err().is_none_or(|refusal| refusal >= Refusal::PickRule) => {
                self.misfits(row, cast, role, note)
            }
            Some(role) if role == row.owner => self.asker_faults(row, note),
            Some(role) => {
                self.veto(row, body).into_iter().for_each(|reason| note(Stage::Role(role), reason));
                let unfilled = self.scratch.caster.setbacks.unfilled;
                let suited = unfilled.filter(|&role| row.role_filter(role).passes_body(self.cx.bodies, body.slot));
                suited.into_iter().for_each(|role| note(Stage::Role(role), Reason::SeatedElsewhere));
            }
            None => {
                self.why_not_picked(row, picked, body, note);
                self.why_not_seated(row, cast, body, note);
            }
        }
        self.trial_faults(row, body, cast, note);
    }

    fn feet(&self, body: BodyRef) -> Vec3<Scalar> {
        Point::splat(Scalar, self.asker.origin).to(Scalar, self.scanned(body).point)
    }

    pub(super) fn distance(&self, body: BodyRef) -> Option<f32> {
        (body.flaw() != Some(Flaw::Position)).then(|| centimetres(Scalar, self.feet(body).length_squared()))
    }

    fn scanned(&self, body: BodyRef) -> Scanned<Scalar> {
        Scanned::from_slots(Scalar, self.cx.bodies, Scalar.int(body.slot as i32))
    }

    pub(super) fn picked(&mut self, picker: &CompiledPicker) -> Picked {
        let Some(scan) = &picker.scan else { return Picked::default() };
        let mut targets: Vec<u32> = self.scan(scan).iter().map(|&(.., id)| id).collect();
        let best = targets.first().copied();
        targets.sort_unstable();
        Picked { best, targets }
    }

    fn asker_faults(&self, row: &Row, note: &mut impl FnMut(Stage, Reason)) {
        let asker = self.asker();
        self.tag_faults(&row.owner_filter, asker).for_each(|reason| note(Stage::Role(row.owner), reason));
        let target = self.cx.bodies.target_slot(asker.slot).filter(|&slot| slot != asker.slot);
        if row.picker.as_ref().is_some_and(|picker| picker.scan.is_none()) && target.is_none() {
            note(Stage::Picker, Reason::NoTarget);
        }
    }

    fn why_not_picked(&self, row: &Row, picked: &Picked, body: BodyRef, note: &mut impl FnMut(Stage, Reason)) {
        let Some(picker) = &row.picker else { return };
        let passed_over: Vec<_> = match &picker.scan {
            None if self.asker().target() != Some(body.id()) => vec![Reason::NotTheTarget],
            None => self.why_sifted_out(body).into_iter().collect(),
            Some(scan) => self.why_not_scanned(scan, picked, body),
        };
        if !passed_over.is_empty() {
            return passed_over.into_iter().for_each(|reason| note(Stage::Picker, reason));
        }
        // It was picked, so it is unseated for its tags.
        self.tag_faults(&row.target_filter, body).for_each(|reason| note(Stage::Picker, reason));
        for &role in &row.picked_roles {
            self.tag_faults(&row.action.roles[role].filter, body).for_each(|reason| note(Stage::Role(role), reason));
        }
    }

    fn why_not_scanned(&self, scan: &Scan, picked: &Picked, body: BodyRef) -> Vec<Reason> {
        if let Some(reason) = self.why_not_found((scan.radius, scan.arc), scan.half_angle, body) {
            return vec![reason];
        }
        if !scan.filter.passes_body(self.cx.bodies, body.slot) {
            return self.tag_faults(&scan.filter, body).collect();
        }
        let (found, min_targets) = (picked.targets.len(), scan.min_targets);
        let reason = match (picked.targets.binary_search(&body.id()), &scan.score, body.seconds_to_impact()) {
            (Err(_), Score::Impact { .. }, None) => Some(Reason::NoBlow),
            (Err(_), &Score::Impact { max_seconds }, Some(seconds)) => Some(Reason::LateBlow { seconds, max_seconds }),
            (Err(_), ..) => Some(Reason::Unscored),
            _ if found < min_targets as usize => Some(Reason::TooFewTargets { found, min_targets }),
            _ => picked.best.filter(|&best| best != body.id()).map(|picked| Reason::NotPicked { picked }),
        };
        reason.into_iter().collect()
    }

    fn why_not_seated(&self, row: &Row, cast: &mut Formation, body: BodyRef, note: &mut impl FnMut(Stage, Reason)) {
        let ids = cast.seating.ids(self.cx.bodies);
        // The pool plays no part when the picker fails, or fills the only other role.
        if row.picker.is_some() && (ids.members().count() == 1 || row.action.roles.len() == 2) {
            return;
        }
        let terms = self.asker.terms;
        if let Some(reason) = self.why_not_found((terms.radius, terms.arc), self.request.gather_half_angle, body) {
            return note(Stage::Search, reason);
        }
        for role in (0..row.action.roles.len()).filter(|&role| role != row.owner) {
            let mut reasons: Vec<_> = self.tag_faults(row.role_filter(role), body).collect();
            let tried = self.scratch.caster.setbacks.failed_trials[role].map(|(slot, _)| self.cx.bodies.ids[slot]);
            if reasons.is_empty() && tried != Some(body.id()) {
                let seated = ids.get(role).map(|seated| Reason::NotNearest { seated });
                let passed_over = seated.or(tried.map(|tried| Reason::NearerFailed { tried }));
                reasons.push(self.veto(row, body).or(passed_over).unwrap_or(Reason::NotTried));
            }
            reasons.into_iter().for_each(|reason| note(Stage::Role(role), reason));
        }
    }

    /// What was wrong with a body in each optional role that it was tried in, among those who were seated then.
    fn trial_faults(&self, row: &Row, body: BodyRef, cast: &Formation, note: &mut impl FnMut(Stage, Reason)) {
        for (role, trial) in self.scratch.caster.setbacks.failed_trials.into_iter().enumerate() {
            let Some((slot, taken)) = trial.filter(|&(slot, _)| slot == body.slot) else { continue };
            let seating = &mut Default::default();
            let then = &mut Formation::new(row, self.asker, seating);
            for seated in SetBits(taken & !(1 << row.owner)) {
                then.seat(
                    self.cx.bodies,
                    seated,
                    if seated == role { slot } else { cast.seating.slots[seated] as usize },
                );
            }
            let mut is_at_fault = false;
            self.misfits(row, then, role, &mut |stage, reason| {
                is_at_fault = true;
                note(stage, reason);
            });
            if let (false, Err(refusal)) = (is_at_fault, placement::place(&self.cx, then)) {
                note(Stage::Role(role), Reason::SpoilsCast(refusal));
            }
        }
    }

    /// What is wrong with a member on its slot.
    fn misfits(&self, row: &Row, cast: &mut Formation, role: usize, note: &mut impl FnMut(Stage, Reason)) {
        let (cx, def) = (&self.cx, &row.action.def);
        let mut note = |reason| note(Stage::Role(role), reason);
        if role == row.owner {
            let cast = placement::shown(cx.bodies, cast);
            let vetoes = row.def.rules.iter().zip(cx.rules(row)).filter(|(_, rule)| !rule.allows_cast(cast));
            vetoes.for_each(|(rule, _)| note(Reason::CastVetoed { rule: rule.clone() }));
        }
        let distance = centimetres(Scalar, cast.miss(role));
        if distance > row.action.fit_limit {
            note(Reason::TooFar { distance, limit: def.max_slot_distance });
        }
        if placement::turns_too_far(cx.bodies, cast, role) {
            let wanted = cast.anchor().facing_of(Scalar, &row.action.roles[role]);
            let turn = degrees(facing_of(cx.bodies, cast.seating.slots[role] as usize), wanted);
            note(Reason::WrongFacing { turn, limit: def.max_slot_yaw });
        }
        let mut obstacles = Vec::new();
        if def.require_clear_slots {
            _ = placement::obstacles(Portable, cx, cast, role, |obstacle| {
                obstacles.push(match obstacle {
                    Obstacle::Wall => None,
                    Obstacle::Body(slot) => Some(cx.bodies.ids[slot]),
                });
                ControlFlow::Continue(())
            });
        }
        obstacles.sort_unstable();
        obstacles.into_iter().for_each(|id| note(id.map_or(Reason::WallOnSlot, |id| Reason::BodyOnSlot { id })));
    }

    /// The radius is in steps.
    fn why_not_found(&self, (radius, arc): (f32, HalfAngle), half_angle: f32, body: BodyRef) -> Option<Reason> {
        let (reach, feet) = (self.asker.reach(Scalar, radius, arc), self.feet(body));
        if let Some(flaw) = body.flaw() {
            Some(Reason::LeftOut(flaw))
        } else if !reach.within_radius(feet) {
            let distance = centimetres(Scalar, feet.length_squared());
            Some(Reason::OutsideRadius { distance, radius: radius / STEPS_PER_CM })
        } else if !reach.holds(true, feet) {
            Some(Reason::OutsideArc { angle: degrees(reach.facing, feet.ground), half_angle })
        } else {
            self.why_sifted_out(body)
        }
    }

    fn why_sifted_out(&self, body: BodyRef) -> Option<Reason> {
        let sifted = self.asker.sieve(Scalar).sift(Scalar, self.cx.bodies, true, &self.scanned(body));
        if !sifted.seen {
            Some(body.flaw().map_or(Reason::NotTargetable, Reason::LeftOut))
        } else if !sifted.allowed {
            Some(match self.request.teams {
                Teams::Allies => Reason::NotAlly,
                _ if self.asker().never_enemies().contains(&body.id()) => Reason::NeverEnemy,
                _ => Reason::Ally,
            })
        } else {
            (!sifted.free).then(|| self.why_taken(body))
        }
    }

    pub(super) fn why_taken(&self, body: BodyRef) -> Reason {
        self.claimed_by.get(&body.id()).map_or(Reason::Busy, |&request| Reason::Claimed { request })
    }

    fn veto(&self, row: &Row, body: BodyRef) -> Option<Reason> {
        let mut rules = row.def.rules.iter().zip(self.cx.rules(row));
        rules
            .find(|(_, rule)| !rule.allows_candidate(self.asker(), body))
            .map(|(rule, _)| Reason::Vetoed { rule: rule.clone() })
    }

    fn tag_faults(&self, filter: &Filter, body: BodyRef) -> impl Iterator<Item = Reason> {
        let names = |tags: &[Tag], held| {
            let tags = tags.iter().filter(|&&tag| body.has_tag(tag) == held);
            tags.map(|&tag| self.cx.bodies.tags.name(tag).to_owned()).collect::<BTreeSet<_>>().into_iter()
        };
        names(filter.required(), false)
            .map(Reason::MissingTag)
            .chain(names(filter.blocked(), true).map(Reason::BlockedTag))
    }
}

/// The angle between two directions.
fn degrees(a: Vec2<Scalar>, b: Vec2<Scalar>) -> f32 {
    libm::atan2f(a.cross(b).abs(), a.dot(b)).to_degrees()
}
