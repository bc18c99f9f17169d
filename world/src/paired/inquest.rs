//! Searches with their reasons and shapes, kept for a debug view.

use std::collections::BTreeSet;

use fracas_kernel::{Draw, Explanation, Frame, Kernel, Request, RowId, Shape};

use super::start::cast_of;
use super::{PlayId, SearchDef};
use crate::content::Name;
use crate::error::Error;
use crate::space::Stance;
use crate::{Id, World};

/// One search, and why it was answered as it was.
#[derive(Clone, Debug, PartialEq)]
pub struct Inquest {
    /// Who asked.
    pub asker: Id,
    /// Which of the content's searches it was, unless code made it.
    pub search: Option<Name>,
    /// How much worse than the best a row may fit and still be drawn, in centimetres.
    pub fit_epsilon: f32,
    /// [`World::kernel`] has the names for its handles.
    pub explanation: Explanation,
    /// For each row of that, or else one for the request alone.
    sketches: Vec<Vec<Shape>>,
}

impl Inquest {
    /// Draws an explanation that a kernel has just given.
    pub fn new(kernel: &Kernel, request: &Request, explanation: Explanation) -> Result<Self, Error> {
        let rows = explanation.rows.iter().map(Some).chain(explanation.rows.is_empty().then_some(None));
        let sketches = rows.map(|row| kernel.sketch_search(request, row)).collect::<Result<_, _>>()?;
        Ok(Self { asker: Id(request.asker), search: None, fit_epsilon: request.fit_epsilon, explanation, sketches })
    }

    /// How a row fared, from where everyone stood then. By default, the row that gave the answer.
    pub fn shapes(&self, row: Option<RowId>) -> &[Shape] {
        let place_of = |row| self.explanation.rows.iter().position(|it| it.row == row);
        let deciding = || place_of(self.explanation.deciding_row()?.row);
        &self.sketches[row.and_then(place_of).or_else(deciding).unwrap_or(0)]
    }
}

/// Whose searches to keep, and those that have been kept.
#[derive(Default)]
pub(crate) struct Watch {
    askers: BTreeSet<Id>,
    /// Only each asker's latest, so that a game that never takes them loses no memory.
    inquests: Vec<Inquest>,
}

fn to_host(shapes: &mut [Shape], frame: &Frame) {
    shapes.iter_mut().for_each(|it| [it.from, it.to] = [it.from, it.to].map(|point| frame.from_centimetres(point)));
}

/// # Debug views
///
/// None of these changes the state or its hash.
impl World {
    /// Has each search of these characters, and of no others, explained as it is made. Each then costs some microseconds.
    pub fn watch_searches(&mut self, askers: impl IntoIterator<Item = Id>) {
        self.watch.askers = askers.into_iter().collect();
    }

    /// Takes the latest search of each watched character that has made one since the last call.
    pub fn take_inquests(&mut self) -> Vec<Inquest> {
        std::mem::take(&mut self.watch.inquests)
    }

    /// What a search would find now, with its reasons and shapes.
    pub fn inquire(&mut self, asker: Id, search: &SearchDef) -> Result<Inquest, Error> {
        let request = self.request_of(asker, search)?;
        let inquest = self.hold_inquest(&[request], 0, None, search);
        self.unaim_kernel(asker);
        inquest
    }

    /// A play's anchor and slots, and the way to each from where its member is now.
    pub fn sketch_play(&mut self, id: PlayId) -> Result<Vec<Shape>, Error> {
        self.sync_kernel();
        let (action, opening) = (self.kernel.action(self.play(id)?.action())?, &self.state.plays[&id].opening);
        let (cast, slots): (Vec<_>, Vec<_>) = opening.seats.iter().map(|&(who, slot)| (who, slot.to_slot())).unzip();
        let mut shapes = self.kernel.sketch_slots(action, cast_of(&cast)?, Stance::to_slot(opening.anchor), &slots)?;
        to_host(&mut shapes, &self.settings.frame);
        Ok(shapes)
    }

    /// Keeps the request at a place in a batch, if its asker is watched. With no draw, each is answered alone.
    pub(super) fn note_search(&mut self, requests: &[Request], place: usize, draw: Option<Draw>, search: &SearchDef) {
        if self.watch.askers.contains(&Id(requests[place].asker))
            && let Ok(inquest) = self.hold_inquest(requests, place, draw, search)
        {
            self.watch.inquests.retain(|earlier| earlier.asker != inquest.asker);
            self.watch.inquests.push(inquest);
        }
    }

    fn hold_inquest(
        &mut self,
        requests: &[Request],
        place: usize,
        draw: Option<Draw>,
        search: &SearchDef,
    ) -> Result<Inquest, Error> {
        let explanation = self.ask_kernel(|kernel, hooks| match draw {
            Some(draw) => kernel.explain_pair(requests, place, draw, hooks),
            None => kernel.explain_find(&requests[place], hooks),
        })?;
        let mut inquest = Inquest::new(&self.kernel, &requests[place], explanation)?;
        inquest.sketches.iter_mut().for_each(|shapes| to_host(shapes, &self.settings.frame));
        // Two of the content's searches may be alike, so its own is looked for first.
        let named = || self.content.searches.iter();
        let known = named().find(|(_, def)| std::ptr::eq(*def, search)).or_else(|| named().find(|it| it.1 == search));
        Ok(Inquest { search: known.map(|(name, _)| name.clone()), ..inquest })
    }
}
