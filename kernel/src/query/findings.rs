//! What ruled one body out of one row. Every verdict comes from the search's own tests; only the wording is new here.

use std::collections::BTreeSet;

use super::explanation::{Reason, Stage};
use super::{Inquiry, S};
use crate::answer::Refusal;
use crate::bodies::{BodyRef, Tag};
use crate::defs::Teams;
use crate::error::Flaw;
use crate::frame::STEPS_PER_CM;
use crate::geometry::{Vec2, Vec3};
use crate::hooks::CastRef;
use crate::index::{Chunks, Scanned};
use crate::library::{CompiledPicker, Filter, Row, RowRef, Scan, Score};
use crate::simd::{Floats, Lanes, Mask, Portable, SetBits};
use crate::solve::formation::{self, Formation, centimetres, facings};
use crate::solve::picking;
use crate::solve::placement::{self, Obstacle, Placed};
use crate::solve::search::Reach;
use crate::solve::verdict::Refusals;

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
        (cast, outcome): (&mut Formation<S>, Result<f32, Refusal>),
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
                let unfilled = self.scratch.casting.setbacks.unfilled;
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

    fn feet(&self, body: BodyRef) -> Vec3<S> {
        self.askers.reach.origin.to(Portable, self.scanned(body).point)
    }

    pub(super) fn distance(&self, body: BodyRef) -> Option<f32> {
        (body.flaw() != Some(Flaw::Position))
            .then(|| centimetres(Portable, self.feet(body).length_squared()).lanes()[0])
    }

    fn scanned(&self, body: BodyRef) -> Scanned<S> {
        Scanned::from_slots(Portable, self.cx.bodies, Portable.int(body.slot as i32))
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
        let reach = picking::scan_reach(Portable, &self.askers, scan);
        if let Some(reason) = self.why_not_found(&reach, scan.half_angle, body) {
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

    fn why_not_seated(&self, row: &Row, cast: &mut Formation<S>, body: BodyRef, note: &mut impl FnMut(Stage, Reason)) {
        let ids = placement::ids(self.cx.bodies, cast, 0);
        // The pool plays no part when the picker fails, or fills the only other role.
        if row.picker.is_some() && (ids.members().count() == 1 || row.action.roles.len() == 2) {
            return;
        }
        if let Some(reason) = self.why_not_found(&self.askers.reach, self.request.gather_half_angle, body) {
            return note(Stage::Search, reason);
        }
        for role in (0..row.action.roles.len()).filter(|&role| role != row.owner) {
            let mut reasons: Vec<_> = self.tag_faults(row.role_filter(role), body).collect();
            let tried = self.scratch.casting.setbacks.failed_trials[role].map(|(slot, _)| self.cx.bodies.ids[slot]);
            if reasons.is_empty() && tried != Some(body.id()) {
                let seated = ids.get(role).map(|seated| Reason::NotNearest { seated });
                let passed_over = seated.or(tried.map(|tried| Reason::NearerFailed { tried }));
                reasons.push(self.veto(row, body).or(passed_over).unwrap_or(Reason::NotTried));
            }
            reasons.into_iter().for_each(|reason| note(Stage::Role(role), reason));
        }
    }

    /// What was wrong with a body in each optional role that it was tried in, among those who were seated then.
    fn trial_faults(&self, row: &Row, body: BodyRef, cast: &Formation<S>, note: &mut impl FnMut(Stage, Reason)) {
        let (s, lanes) = (Portable, self.askers.active);
        for (role, trial) in self.scratch.casting.setbacks.failed_trials.into_iter().enumerate() {
            let Some((slot, taken)) = trial.filter(|&(slot, _)| slot == body.slot) else { continue };
            let seats = &mut formation::seats(s);
            let then = &mut Formation::new(s, (&row.action, row.owner), &self.askers, seats);
            for seated in SetBits(taken) {
                let slot = if seated == role { s.int(slot as i32) } else { cast.seats()[seated].slot };
                then.seat(self.cx.bodies, seated, lanes, slot);
            }
            let (mut is_at_fault, refusals) = (false, &mut Refusals::new(s));
            self.misfits(row, then, role, &mut |stage, reason| {
                is_at_fault = true;
                note(stage, reason);
            });
            if !is_at_fault && !placement::place(s, &self.cx, row, then, lanes, refusals).lanes.has(0) {
                note(Stage::Role(role), Reason::SpoilsCast(refusals.lane(0)));
            }
        }
    }

    /// What is wrong with a member on its slot.
    fn misfits(&self, row: &Row, cast: &Formation<S>, role: usize, note: &mut impl FnMut(Stage, Reason)) {
        let (s, cx, def) = (Portable, &self.cx, &row.action.def);
        let mut note = |reason| note(Stage::Role(role), reason);
        if role == row.owner {
            let cast = CastRef {
                bodies: cx.bodies,
                row: RowRef(row),
                asker: self.asker(),
                cast: placement::ids(cx.bodies, cast, 0),
            };
            let vetoes = row.def.rules.iter().zip(cx.rules(row)).filter(|(_, rule)| !rule.allows_cast(cast));
            vetoes.for_each(|(rule, _)| note(Reason::CastVetoed { rule: rule.clone() }));
        }
        let anchor = cast.anchor(&cast.shape());
        let miss = centimetres(s, cast.miss(&anchor, role));
        if !row.action.fit_limit.allows(s, miss).has(0) {
            note(Reason::TooFar { distance: miss.lanes()[0], limit: def.max_slot_distance });
        }
        if placement::turns_too_far(s, cx.bodies, cast, &anchor, role).has(0) {
            let turn =
                degrees(facings(s, cx.bodies, cast.seats()[role].slot), anchor.facing_of(s, &row.action.roles[role]));
            note(Reason::WrongFacing { turn, limit: def.max_slot_yaw });
        }
        let mut obstacles = Vec::new();
        placement::blocked(
            s,
            cx,
            &mut Chunks::default(),
            cast,
            &Placed { lanes: self.askers.active, anchor, fit: miss },
            role,
            |obstacle| {
                obstacles.push(match obstacle {
                    Obstacle::Wall => None,
                    Obstacle::Body(slot) => Some(cx.bodies.ids[slot]),
                });
            },
        );
        obstacles.sort_unstable();
        obstacles.into_iter().for_each(|id| note(id.map_or(Reason::WallOnSlot, |id| Reason::BodyOnSlot { id })));
    }

    fn why_not_found(&self, reach: &Reach<S>, half_angle: f32, body: BodyRef) -> Option<Reason> {
        let feet = self.feet(body);
        if let Some(flaw) = body.flaw() {
            Some(Reason::LeftOut(flaw))
        } else if !reach.within_radius(feet).has(0) {
            Some(Reason::OutsideRadius {
                distance: centimetres(Portable, feet.length_squared()).lanes()[0],
                radius: reach.radius.lanes()[0] / STEPS_PER_CM,
            })
        } else if !reach.holds(self.askers.active, feet).has(0) {
            Some(Reason::OutsideArc { angle: degrees(reach.facing, feet.ground), half_angle })
        } else {
            self.why_sifted_out(body)
        }
    }

    fn why_sifted_out(&self, body: BodyRef) -> Option<Reason> {
        let sifted = self.askers.sieve.sift(Portable, self.cx.bodies, self.askers.active, &self.scanned(body));
        if !sifted.seen.has(0) {
            Some(body.flaw().map_or(Reason::NotTargetable, Reason::LeftOut))
        } else if !sifted.allowed.has(0) {
            Some(match self.request.teams {
                Teams::Allies => Reason::NotAlly,
                _ if self.asker().never_enemies().contains(&body.id()) => Reason::NeverEnemy,
                _ => Reason::Ally,
            })
        } else {
            (!sifted.free.has(0)).then(|| self.why_taken(body))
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
fn degrees(a: Vec2<S>, b: Vec2<S>) -> f32 {
    libm::atan2f(a.cross(b).lanes()[0].abs(), a.dot(b).lanes()[0]).to_degrees()
}
