//! Works out an explanation. Every verdict comes from the search's own tests; only the wording is new here.

use super::explanation::{BodyReport, Explanation, Finding, Reason, RowOutcome, RowReport, Stage, Standing};
use super::{Inquiry, S};
use crate::answer::{Answer, Cast, Refusal, RowId};
use crate::batch::{Area, AreaSearch};
use crate::bodies::BodyRef;
use crate::defs::Teams;
use crate::frame::STEPS_PER_CM;
use crate::geometry::{Vec2, Vec3};
use crate::hooks::CastRef;
use crate::index::{Chunks, Scanned};
use crate::library::{CompiledPicker, Filter, Row, RowRef, Scan, Score};
use crate::simd::{Floats, Lanes, Mask, Portable};
use crate::solve::formation::{Formation, centimetres, facings};
use crate::solve::placement::{self, Obstacle, Placed};
use crate::solve::search::Reach;
use crate::solve::verdict::Refusals;
use crate::solve::{picking, ranking};

/// Bodies just out of reach are the ones that a designer most often wonders about.
pub(crate) const NEARBY: f32 = 1.5;

/// What a row's picker found.
#[derive(Default)]
struct Picked {
    best: Option<u32>,
    /// Sorted.
    targets: Vec<u32>,
}

impl<'a> Inquiry<'a> {
    pub fn explain(mut self, answer: Answer) -> Explanation {
        let asker = self.asker();
        let obstacle = match self.screen() {
            Some(Refusal::LeftOut) => asker.flaw().map(Reason::LeftOut),
            Some(Refusal::AlreadyPairing) => Some(self.why_taken(asker)),
            _ => None,
        };
        let mut rows = Vec::new();
        if obstacle.is_none() {
            let nearby = self.nearby();
            let ids = &self.cx.library.sets[self.request.set.0 as usize].rows;
            rows = ids.iter().map(|&id| self.report_row(id, &nearby)).collect();
            self.rank(&mut rows);
        }
        Explanation { answer, obstacle, rows }
    }

    fn asker(&self) -> BodyRef<'a> {
        self.cx.bodies.at(self.askers.slot(0))
    }

    fn row(&self, id: RowId) -> &'a Row {
        self.cx.library.row(id).expect("a set holds registered rows")
    }

    fn feet(&self, body: BodyRef) -> Vec3<S> {
        self.askers.reach.origin.to(Portable, self.scanned(body).point)
    }

    fn distance(&self, body: BodyRef) -> f32 {
        centimetres(Portable, self.feet(body).length_squared()).lanes()[0]
    }

    fn scanned(&self, body: BodyRef) -> Scanned<S> {
        Scanned::from_slots(Portable, self.cx.bodies, Portable.int(body.slot as i32))
    }

    /// The asker, and then the others by distance.
    fn nearby(&self) -> Vec<BodyRef<'a>> {
        let (asker, bodies) = (self.asker(), self.cx.bodies);
        let reach = self.cx.library.reach(&self.request) / STEPS_PER_CM;
        let area = Area { pose: asker.pose(), radius: reach * NEARBY, half_angle: 180.0 };
        let mut search = AreaSearch::default();
        let slots = search.run(Portable, self.cx.index, &area).iter().map(|&slot| slot as usize);
        let mut nearby: Vec<_> = slots.chain(bodies.target_slot(asker.slot)).map(|slot| bodies.at(slot)).collect();
        nearby.sort_by_cached_key(|body| (body.slot != asker.slot, self.distance(*body).to_bits(), body.id()));
        nearby.dedup_by_key(|body| body.slot);
        nearby
    }

    fn report_row(&mut self, id: RowId, nearby: &[BodyRef]) -> RowReport {
        let row = self.row(id);
        if !row.def.enabled {
            return RowReport { row: id, outcome: RowOutcome::Disabled, cast: Cast::default(), bodies: Vec::new() };
        }
        self.try_row(row, |this, outcome, cast| {
            let ids = placement::ids(this.cx.bodies, cast, 0);
            let picked = row.picker.as_ref().map(|picker| this.picked(picker)).unwrap_or_default();
            let was_placed = outcome.err().is_none_or(|refusal| refusal >= Refusal::PickRule);
            // Nobody else is looked at when the asker itself fails.
            let looked_at = if outcome == Err(Refusal::OwnerTags) { &nearby[..1] } else { nearby };
            let report = |&body: &BodyRef| {
                let role = ids.members().find(|&(_, id)| id == body.id()).map(|(role, _)| role);
                let mut findings = Vec::new();
                let mut note = |stage, reason| findings.push(Finding { stage, reason });
                match role {
                    Some(role) if was_placed => this.misfits(row, cast, role, &mut note),
                    Some(role) if role == row.owner => this.asker_faults(row, &mut note),
                    Some(role) => this.veto(row, body).into_iter().for_each(|reason| note(Stage::Role(role), reason)),
                    None => {
                        this.why_not_picked(row, &picked, body, &mut note);
                        this.why_not_seated(row, cast, outcome.is_ok(), body, &mut note);
                    }
                }
                BodyReport { id: body.id(), distance: this.distance(body), role, findings }
            };
            let bodies = looked_at.iter().map(report).collect();
            let standing = Standing::Contends { chance: 0.0 };
            let outcome = outcome.map_or_else(RowOutcome::Refused, |fit| RowOutcome::Fits { fit, standing });
            RowReport { row: id, outcome, cast: ids, bodies }
        })
    }

    /// Fills in the standing of every fitting row.
    fn rank(&self, reports: &mut [RowReport]) {
        let mut fitting: Vec<_> = reports
            .iter_mut()
            .filter_map(|report| match &mut report.outcome {
                RowOutcome::Fits { fit, standing } => Some((&*self.row(report.row).def, *fit, standing)),
                _ => None,
            })
            .collect();
        fitting.sort_by_key(|(def, fit, _)| (std::cmp::Reverse(def.priority), fit.to_bits()));
        let Some(&(top, best, _)) = fitting.first() else { return };
        let limit = ranking::tie_limit(Portable, Portable.float(best), self.askers.fit_epsilon).lanes()[0];
        let ties = fitting.iter().filter(|(def, fit, _)| def.priority == top.priority && *fit <= limit);
        let total: f64 = ties.map(|(def, ..)| f64::from(def.weight)).sum();
        for (rank, (def, fit, standing)) in fitting.into_iter().enumerate() {
            *standing = if def.priority != top.priority {
                Standing::Outranked { priority: top.priority }
            } else if fit > limit {
                Standing::WorseFit { limit }
            } else if total > 0.0 && self.request.fit_epsilon > 0.0 {
                Standing::Contends { chance: (f64::from(def.weight) / total) as f32 }
            } else {
                Standing::Contends { chance: f32::from(rank == 0) }
            };
        }
    }

    fn picked(&mut self, picker: &CompiledPicker) -> Picked {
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

    fn why_not_seated(
        &self,
        row: &Row,
        cast: &mut Formation<S>,
        fits: bool,
        body: BodyRef,
        note: &mut impl FnMut(Stage, Reason),
    ) {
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
            if reasons.is_empty() {
                reasons.extend(self.veto(row, body).or(ids.get(role).map(|seated| Reason::NotNearest { seated })));
            }
            if reasons.is_empty() && fits {
                reasons = self.trial_faults(row, cast, role, body);
            }
            if reasons.is_empty() {
                reasons.push(Reason::NotTried);
            }
            reasons.into_iter().for_each(|reason| note(Stage::Role(role), reason));
        }
    }

    /// What would be wrong with a body in an empty optional role.
    fn trial_faults(&self, row: &Row, cast: &mut Formation<S>, role: usize, body: BodyRef) -> Vec<Reason> {
        let (s, lanes) = (Portable, self.askers.active);
        let (mut reasons, refusals) = (Vec::new(), &mut Refusals::new(s));
        cast.seat(self.cx.bodies, role, lanes, s.int(body.slot as i32));
        self.misfits(row, cast, role, &mut |_, reason| reasons.push(reason));
        if reasons.is_empty() && !placement::place(s, &self.cx, row, cast, lanes, refusals).lanes.has(0) {
            reasons.push(Reason::SpoilsCast(refusals.lane(0)));
        }
        cast.set_taken(role, lanes, false);
        reasons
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
                distance: self.distance(body),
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

    fn why_taken(&self, body: BodyRef) -> Reason {
        if self.cx.bodies.is_claimed(body.slot) { Reason::Claimed } else { Reason::Busy }
    }

    fn veto(&self, row: &Row, body: BodyRef) -> Option<Reason> {
        let mut rules = row.def.rules.iter().zip(self.cx.rules(row));
        rules
            .find(|(_, rule)| !rule.allows_candidate(self.asker(), body))
            .map(|(rule, _)| Reason::Vetoed { rule: rule.clone() })
    }

    fn tag_faults(&self, filter: &Filter, body: BodyRef) -> impl Iterator<Item = Reason> {
        let name = |&tag| self.cx.bodies.tags.name(tag).to_owned();
        let missing =
            filter.required().iter().filter(move |&&tag| !body.has_tag(tag)).map(name).map(Reason::MissingTag);
        missing.chain(filter.blocked().iter().filter(move |&&tag| body.has_tag(tag)).map(name).map(Reason::BlockedTag))
    }
}

/// The angle between two directions.
fn degrees(a: Vec2<S>, b: Vec2<S>) -> f32 {
    libm::atan2f(a.cross(b).lanes()[0].abs(), a.dot(b).lanes()[0]).to_degrees()
}
