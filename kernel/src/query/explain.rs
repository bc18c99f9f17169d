//! Works out an explanation: each row's outcome and standing, and who is worth a word under it.

use super::Inquiry;
use super::explanation::{BodyReport, Explanation, Finding, Reason, RowOutcome, RowReport, Stage, Standing};
use crate::answer::{Answer, Cast, Refusal};
use crate::batch::{Area, AreaSearch, Flawed};
use crate::bodies::BodyRef;
use crate::frame::STEPS_PER_CM;
use crate::handle::RowId;
use crate::library::Row;
use crate::simd::{Portable, Scalar};
use crate::solve::ranking;

/// Bodies just out of reach are the ones that a designer most often wonders about.
pub(crate) const NEARBY: f32 = 1.5;

impl<'a> Inquiry<'a> {
    /// `earlier` holds the answers of the requests whose claims stand.
    pub fn explain(mut self, answer: Answer, earlier: &[Answer]) -> Explanation {
        let picks = earlier.iter().enumerate().filter_map(|(request, answer)| Some((request, answer.ok()?.cast)));
        self.claimed_by = picks.flat_map(|(request, cast)| cast.members().map(move |(_, id)| (id, request))).collect();
        let asker = self.asker();
        let obstacle = match self.obstacle() {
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

    pub(super) fn asker(&self) -> BodyRef<'a> {
        self.cx.bodies.at(self.asker.slot)
    }

    fn row(&self, id: RowId) -> &'a Row {
        self.cx.library.row(id).expect("a set holds registered rows")
    }

    /// The asker, and then the others by distance.
    fn nearby(&self) -> Vec<BodyRef<'a>> {
        let (asker, bodies) = (self.asker(), self.cx.bodies);
        let reach = self.cx.library.reach(self.request) / STEPS_PER_CM;
        let area = Area { pose: asker.pose(), radius: reach * NEARBY, half_angle: 180.0 };
        let mut search = AreaSearch::default();
        let slots = search.run(Portable, self.cx.index, &area, Flawed::Kept).iter().map(|&slot| slot as usize);
        let mut nearby: Vec<_> =
            slots.chain(bodies.target_slot(asker.slot)).chain(bodies.lost()).map(|slot| bodies.at(slot)).collect();
        nearby.sort_by_cached_key(|body| {
            (body.slot != asker.slot, self.distance(*body).map_or(u32::MAX, f32::to_bits), body.id(), body.slot)
        });
        nearby.dedup_by_key(|body| body.slot);
        nearby
    }

    fn report_row(&mut self, id: RowId, nearby: &[BodyRef]) -> RowReport {
        let row = self.row(id);
        if !row.def.enabled {
            return RowReport {
                row: id,
                outcome: RowOutcome::Disabled,
                cast: Cast::default(),
                unfilled: None,
                bodies: Vec::new(),
            };
        }
        let seating = &mut Default::default();
        let (outcome, cast) = &mut self.try_row(row, seating);
        let (outcome, ids) = (*outcome, cast.seating.ids(self.cx.bodies));
        let picked = row.picker.as_ref().map(|picker| self.picked(picker)).unwrap_or_default();
        // Nobody else is looked at when the asker itself fails.
        let looked_at = if outcome == Err(Refusal::OwnerTags) { &nearby[..1] } else { nearby };
        let report = |&body: &BodyRef| {
            let role = ids.members().find(|&(_, id)| id == body.id()).map(|(role, _)| role);
            let mut findings = Vec::new();
            self.note_findings(row, (cast, outcome), &picked, (body, role), &mut |stage, reason| {
                // The picker and the search often rule a body out alike.
                if !findings.iter().any(|it: &Finding| stage == Stage::Search && it.reason == reason) {
                    findings.push(Finding { stage, reason });
                }
            });
            BodyReport { id: body.id(), distance: self.distance(body), role, findings }
        };
        let bodies = looked_at.iter().map(report).collect();
        let standing = Standing::Contends { chance: 0.0 };
        let outcome = outcome.map_or_else(RowOutcome::Refused, |fit| RowOutcome::Fits { fit, standing });
        RowReport { row: id, outcome, cast: ids, unfilled: self.scratch.caster.setbacks.unfilled, bodies }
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
        let limit = ranking::tie_limit(Scalar, best, self.request.fit_epsilon);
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
}
