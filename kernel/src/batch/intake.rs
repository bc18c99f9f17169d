//! Checks a batch, and keeps it in a compact form.
//!
//! Most requests differ from an earlier one only in their asker, so each keeps just that asker's slot and the number of
//! its *terms*. Terms are checked once, and a group that shares them needs no per-lane settings.

use std::ops::Range;

use crate::bodies::Bodies;
use crate::error::{At, Cause, Error, amount};
use crate::hooks::Hooks;
use crate::index::{Demand, Interest, sample_stride};
use crate::library::Library;
use crate::request::{AsRequest, Request};
use crate::simd::MAX_LANES;
use crate::solve::{Job, Terms};

/// The most requests, or areas, in one batch.
pub const MAX_REQUESTS: usize = 100_000_000;

#[derive(Default)]
pub(crate) struct Intake {
    /// Each request's asker, and then padding.
    pub slots: Vec<i32>,
    /// Each request's place in `terms`, and then padding.
    pub terms_of: Vec<i32>,
    pub len: usize,
    pub terms: Vec<Terms>,
    /// Covers every request's [kind](Request::kind).
    pub kinds: Range<u32>,
    /// For each set, where its latest terms may be. Left over from earlier batches, so it is only a hint.
    latest: Vec<u32>,
}

impl Intake {
    #[inline(always)]
    pub fn read(
        &mut self,
        (library, bodies, hooks): (&Library, &Bodies, &Hooks),
        requests: impl IntoIterator<Item: AsRequest>,
    ) -> Result<(), Error> {
        self.terms.clear();
        self.latest.resize(library.sets.len(), 0);
        let mut requests = requests.into_iter();
        let mut len = 0;
        loop {
            self.grow(len, requests.size_hint().0)?;
            let room = len..self.slots.len() - MAX_LANES;
            let end = room.end;
            let (slots, terms_of) = (&mut self.slots[room.clone()], &mut self.terms_of[room]);
            // Copies of what the loop reads, so that its stores do not make it load them again.
            let (directory, mut previous) = (bodies.directory(), None);
            for ((slot, terms_of), item) in slots.iter_mut().zip(terms_of).zip(&mut requests) {
                let asker;
                (asker, *terms_of) = match previous.and_then(|(known, place)| Some((item.repeats(known)?, place))) {
                    Some(repeat) => repeat,
                    None => {
                        let request = item.request();
                        let hint = self.latest.get(request.set.0 as usize).map_or(usize::MAX, |&hint| hint as usize);
                        let place = match self.terms.get(hint) {
                            Some(terms) if request.has_terms_of(&terms.request) => hint as i32,
                            _ => add_terms(&mut self.terms, &mut self.latest, library, hooks, request, len)?,
                        };
                        previous = Some((item, place));
                        (request.asker, place)
                    }
                };
                *slot = directory.slot(asker).ok_or_else(|| unknown_asker(asker, len))? as i32;
                len += 1;
            }
            if len < end {
                self.len = len;
                let kinds = || self.terms.iter().map(|terms| terms.request.kind());
                self.kinds = kinds().min().unwrap_or(0)..kinds().max().map_or(0, |last| last + 1);
                return check_len(len);
            }
        }
    }

    /// Makes room for what an iterator promises, and for one more in order to see it end.
    fn grow(&mut self, len: usize, promised: usize) -> Result<(), Error> {
        check_len(len.saturating_add(promised))?;
        let needed = len + promised + 1 + MAX_LANES;
        if self.slots.len() < needed {
            let len = needed.max(self.slots.len() * 3 / 2);
            for column in [&mut self.slots, &mut self.terms_of] {
                column.reserve_exact(len - column.len());
                column.resize(len, 0);
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn job(&self, request: usize, answer: usize) -> Job {
        let terms = self.terms_of[request];
        let kind = if self.kinds.len() > 1 { self.terms[terms as usize].request.kind() } else { self.kinds.start };
        Job { slot: self.slots[request], terms, answer: answer as u32, kind }
    }

    /// The ground that the batch looks at, where that is just around its askers.
    pub fn interest(&self, library: &Library, largest_radius: f32) -> Option<Interest<'_>> {
        let mut farthest = 0.0_f32;
        for Terms { request: terms, .. } in &self.terms {
            let plan = library.plan(terms.set);
            if plan.checks_slots && (terms.anchor.is_some() || plan.uses_current_target) {
                return None;
            }
            farthest = farthest.max(library.reach(terms) + plan.bystander_reach(largest_radius));
        }
        Interest::around(&self.slots[..self.len], farthest)
    }

    /// What the batch asks of the index.
    pub fn demand(&self, library: &Library) -> Demand {
        let radius = match &self.terms[..] {
            [only] => library.reach(&only.request),
            terms => typical(&self.terms_of[..self.len], |&own| library.reach(&terms[own as usize].request)),
        };
        Demand { searches: self.len, radius }
    }
}

#[inline(never)]
fn add_terms(
    terms: &mut Vec<Terms>,
    latest: &mut [u32],
    library: &Library,
    hooks: &Hooks,
    request: Request,
    place: usize,
) -> Result<i32, Error> {
    check_terms(library, hooks, &request).at(place).at("requests")?;
    latest[request.set.0 as usize] = terms.len() as u32;
    terms.push(Terms::new(request, Some(library.plan(request.set)), terms.last()));
    Ok(terms.len() as i32 - 1)
}

#[cold]
fn unknown_asker(id: u32, place: usize) -> Error {
    Error::from(Cause::UnknownId { id, near: None }).at("asker").at(place).at("requests")
}

/// Checks all of a request but its asker.
pub(crate) fn check_terms(library: &Library, hooks: &Hooks, request: &Request) -> Result<(), Error> {
    amount(request.gather_radius).at("gather_radius")?;
    amount(request.gather_half_angle).at("gather_half_angle")?;
    amount(request.fit_epsilon).at("fit_epsilon")?;
    library.set(request.set).and_then(|set| set.plan.check_hooks(hooks)).at("set")
}

pub(super) fn check_len(len: usize) -> Result<(), Error> {
    if len <= MAX_REQUESTS { Ok(()) } else { Err(Cause::TooMany { what: "requests", limit: MAX_REQUESTS }.into()) }
}

/// A radius that about three in four of the items stay within.
pub(super) fn typical<T>(items: &[T], radius: impl Fn(&T) -> f32) -> f32 {
    const SAMPLES: usize = 16;
    let (mut sample, mut count) = ([0.0_f32; SAMPLES], 0);
    for item in items.iter().step_by(sample_stride(items.len(), SAMPLES)) {
        sample[count] = radius(item);
        count += 1;
    }
    sample[..count].sort_unstable_by(f32::total_cmp);
    sample[count * 3 / 4]
}
