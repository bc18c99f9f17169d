//! Requests of any kind, one at a time.

use super::chooser::Chooser;
use super::formation::Seating;
use super::survey::Prospects;
use super::{Context, Job, Terms, Window};
use crate::answer::Answer;
use crate::request::Draw;
use crate::simd::{Lanes, SetBits, vectorized};

pub(crate) struct Solo<S: Lanes> {
    pub window: Window<S>,
    /// The first vector of prospects of each of the window's requests that has a pool.
    surveyed: Vec<Prospects<S>>,
    chooser: Chooser<S>,
}

impl<S: Lanes> Default for Solo<S> {
    fn default() -> Self {
        Self { window: Window::default(), surveyed: Vec::new(), chooser: Chooser::default() }
    }
}

impl<S: Lanes> Solo<S> {
    /// Does what it can ahead for up to [`Lanes::COUNT`] jobs, while no branch has to wait for its result.
    #[cfg_attr(optimized, inline(always))]
    pub fn open(&mut self, s: S, cx: &Context, terms: &[Terms], jobs: &[Job]) {
        vectorized!(s, {
            for place in SetBits(self.window.open(s, cx, terms, jobs)) {
                let seeker = &self.window.seeker(cx.bodies, terms, place, &jobs[place]);
                let plan = cx.library.plan(seeker.asker.terms.request.set);
                if !plan.entries.is_empty() {
                    let prospects = self.chooser.survey(s, cx, seeker, plan, 0);
                    if self.surveyed.is_empty() {
                        self.surveyed.resize(S::COUNT, prospects);
                    }
                    self.surveyed[place] = prospects;
                }
            }
        });
    }

    /// Answers the job at a place in the window, and returns who is in its cast.
    #[cfg_attr(optimized, inline(always))]
    pub fn solve(
        &mut self,
        s: S,
        (cx, terms): (&Context, &[Terms]),
        (place, job): (usize, &Job),
        draw: Option<Draw>,
        answers: &mut [Answer],
    ) -> Option<&Seating> {
        let is_fresh = self.window.refresh(cx.bodies, place);
        self.chooser.reset(self.surveyed.get(place).filter(|_| is_fresh));
        let seeker = &self.window.seeker(cx.bodies, terms, place, job);
        self.chooser.solve(s, cx, seeker, draw, &mut answers[job.answer as usize])
    }
}
