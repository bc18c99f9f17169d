//! `pair`: exactly what serving the requests one at a time would give.
//!
//! It takes a *window* of the next requests and does all that it can for them together, as if none claimed anyone. It
//! then goes through them in order, and mends the work of those who have had somebody claimed on their ground.

use super::{Claims, Intake};
use crate::answer::{Answer, Refusal};
use crate::request::Draw;
use crate::simd::{Ints, Lanes, MAX_LANES, vectorized};
use crate::solve::{Context, Dueller, Job, Outcome, Solo, Solver, Terms, refusal_when_barred};

/// How many windows go without the dueller, once most of its answers have had to be redone.
const PAUSE: u32 = 24;

#[derive(Default)]
pub(crate) struct Pairer {
    /// It lasts from batch to batch, as a small crowd has few windows. Only speed depends on it.
    pause: u32,
}

impl Pairer {
    pub fn run<S: Lanes>(
        &mut self,
        s: S,
        solver: &mut Solver<S>,
        claims: &mut Claims,
        intake: &Intake,
        draw: Draw,
        answers: &mut Vec<Answer>,
    ) {
        answers.resize(intake.len, Err(Refusal::NoOptions));
        vectorized!(s, {
            let (mut next, mut jobs, terms) = (0, [Job::default(); MAX_LANES], &intake.terms[..]);
            while next < intake.len {
                claims.update_index(s);
                let cx = claims.context();
                let jobs = take_unclaimed(&cx, intake, &mut next, &mut jobs[..S::COUNT], answers);
                // Requests come in any order, so the next askers are far apart in memory.
                for &slot in intake.slots[next..intake.len].iter().take(2 * S::COUNT) {
                    s.prefetch(&cx.bodies.places[slot as usize]);
                    s.prefetch(&cx.bodies.traits[slot as usize]);
                }
                let is_one_kind = intake.kinds.len() == 1 || jobs.iter().all(|job| job.kind == jobs[0].kind);
                if self.pause == 0 && is_one_kind && Dueller::<S>::suits(&cx, terms, jobs) {
                    let redone = serve_duels(s, solver, claims, terms, jobs, draw, answers);
                    self.pause = if 3 * redone > jobs.len() { PAUSE } else { 0 };
                } else {
                    self.pause = self.pause.saturating_sub(1);
                    serve_each(s, &mut solver.solo, claims, terms, jobs, draw, answers);
                }
            }
        });
    }
}

/// Returns how many answers it had to redo.
#[inline(always)]
fn serve_duels<S: Lanes>(
    s: S,
    solver: &mut Solver<S>,
    claims: &mut Claims,
    terms: &[Terms],
    jobs: &[Job],
    draw: Draw,
    answers: &mut [Answer],
) -> usize {
    let Outcome { mut watch, picked, cast } =
        solver.dueller.solve(s, &claims.context(), terms, jobs, Some(draw), answers);
    let mut redone = 0;
    for (lane, job) in jobs.chunks(1).enumerate() {
        let before = claims.len();
        // An asker stands on its own ground, so this also catches one that has been cast.
        if watch.stale >> lane & 1 == 1 {
            serve_each(s, &mut solver.solo, claims, terms, job, draw, answers);
            redone += 1;
        } else if picked >> lane & 1 == 1 {
            cast.iter().for_each(|slots| claims.claim(slots.lanes()[lane] as usize));
        }
        for place in claims.places_from(before) {
            watch.note_claim(s, place);
        }
    }
    redone
}

#[inline(always)]
fn serve_each<S: Lanes>(
    s: S,
    solo: &mut Solo<S>,
    claims: &mut Claims,
    terms: &[Terms],
    jobs: &[Job],
    draw: Draw,
    answers: &mut [Answer],
) {
    vectorized!(s, {
        solo.open(s, &claims.context(), terms, jobs);
        for job in jobs.iter().enumerate() {
            let (cx, before) = (claims.context(), claims.len());
            if let Some(seating) = solo.solve(s, (&cx, terms), job, Some(draw), answers) {
                seating.members().for_each(|(_, slot)| claims.claim(slot));
            }
            for place in claims.places_from(before) {
                solo.window.note_claim(s, place);
            }
        }
    });
}

/// Fills `jobs` from the next requests, and answers those between them whose asker is claimed already.
#[inline(always)]
fn take_unclaimed<'j>(
    cx: &Context,
    intake: &Intake,
    next: &mut usize,
    jobs: &'j mut [Job],
    answers: &mut [Answer],
) -> &'j [Job] {
    let (mut len, mut request) = (0, *next);
    while len < jobs.len() && request < intake.len {
        let job = intake.job(request, request);
        // Whether an asker is claimed is a coin toss, so both outcomes are written and one is kept.
        answers[request] = Err(refusal_when_barred(cx.library.plan(intake.terms[job.terms as usize].request.set)));
        jobs[len] = job;
        len += usize::from(!cx.bodies.is_claimed(job.slot as usize));
        request += 1;
    }
    *next = request;
    &jobs[..len]
}
