//! Answering requests.

use super::Kernel;
use crate::answer::{Answer, Cast, Pick};
use crate::batch::{self, Aim, Aimed, Area, Claims, Gathered, Neighbourhood};
use crate::defs::Teams;
use crate::error::{At, Error};
use crate::executor::Crew;
use crate::frame::{Pose, STEPS_PER_CM};
use crate::handle::{ActionId, PickerId, RowId};
use crate::hooks::Hooks;
use crate::index::Demand;
use crate::query::{self, Explanation, Inquiry, Slots};
use crate::request::{AsRequest, Draw, Request};
use crate::scene::{self, Scene};
use crate::simd::on_backend;
use crate::solve::Context;

/// Answering fewer requests than this takes less time than waking a thread to do it.
const REQUESTS_PER_THREAD: usize = 4096;
const AIMS_PER_THREAD: usize = 512;

type Look<'a> = &'a mut dyn FnMut(Context, &mut query::Scratch);

/// # Requests
///
/// A batch is any iterator of requests, or of references to them. It is checked whole before anything is answered, so
/// an error leaves the output as it was.
impl Kernel {
    /// Gives each request its top-ranked row, as if it were the only one. Nothing is drawn and nobody is claimed.
    pub fn find(
        &mut self,
        requests: impl IntoIterator<Item: AsRequest>,
        hooks: Hooks,
        answers: &mut Vec<Answer>,
    ) -> Result<(), Error> {
        self.take_in(requests, &hooks).map(|()| self.find_taken(&hooks, answers))
    }

    /// Serves the requests in order. Each draws among its near ties, and its cast is busy for all later ones.
    ///
    /// Claims end with the call: mark each cast [busy](Self::set_busy) for as long as its action lasts.
    pub fn pair(
        &mut self,
        requests: impl IntoIterator<Item: AsRequest>,
        draw: Draw,
        hooks: Hooks,
        answers: &mut Vec<Answer>,
    ) -> Result<(), Error> {
        self.take_in(requests, &hooks)?;
        self.prepare_for_intake();
        self.pair_taken(draw, &hooks, answers, None);
        Ok(())
    }

    /// Lists every row that fits one request, by priority, then fit, then order. The first is what `find` gives.
    pub fn ranked(&mut self, request: &Request, hooks: Hooks, picks: &mut Vec<Pick>) -> Result<(), Error> {
        self.inquire(request, hooks, |inquiry| inquiry.ranked(picks))
    }

    /// Puts a cast of the caller's own through a row's tags, rules, placement and clear slots.
    ///
    /// Whoever takes the row's owner role counts as the asker. Nobody else may be busy, nor the asker unless
    /// `excuse_busy` is set. There is no search, so range, teams and being targetable do not matter.
    pub fn check(
        &mut self,
        row: RowId,
        cast: Cast,
        anchor: Option<Pose>,
        excuse_busy: bool,
        hooks: Hooks,
    ) -> Result<Answer, Error> {
        self.library.row(row)?.check_rules(&hooks)?;
        if self.library.row(row)?.action.def.require_clear_slots {
            self.prepare(Demand::NEARBY);
        }
        let cx = Context::new(&self.library, &self.bodies, &self.index, &hooks);
        query::check_cast(&cx, row, cast, anchor, excuse_busy)
    }

    /// Where a cast's anchor and slots are, from where its members stand now. For a pick, pass its request's anchor.
    ///
    /// Only the row's owner role need be filled; every role gets a slot.
    pub fn slots(&self, row: RowId, cast: Cast, anchor: Option<Pose>) -> Result<Slots, Error> {
        query::slots_of_cast(&self.bodies, self.library.row(row)?, cast, anchor)
    }

    /// Where an action's slots are at a given anchor, whoever is cast.
    pub fn slots_at(&self, action: ActionId, anchor: Pose) -> Result<Slots, Error> {
        Ok(query::slots_at(&self.bodies, self.library.action(action)?, anchor))
    }

    /// Lists the ids that a picker would choose from, best first, up to its `max_targets`.
    ///
    /// The list is empty if it finds fewer than its `min_targets`, which makes this a condition too.
    pub fn targets(
        &mut self,
        asker: u32,
        picker: PickerId,
        teams: Teams,
        hooks: Hooks,
        ids: &mut Vec<u32>,
    ) -> Result<(), Error> {
        self.targets_toward(asker, None, picker, teams, hooks, ids)
    }

    /// [`targets`](Self::targets) as if the asker faced another way, such as that of a stick.
    pub fn targets_toward(
        &mut self,
        asker: u32,
        facing: Option<[f64; 3]>,
        picker: PickerId,
        teams: Teams,
        hooks: Hooks,
        ids: &mut Vec<u32>,
    ) -> Result<(), Error> {
        let aim = facing.map(|facing| self.frame().pose([0.0; 3], facing)).transpose().at("facing")?;
        let slot = self.bodies.get(asker)?.slot;
        self.prepare_for_picker(picker, 1, &hooks)?;
        let cx = Context::new(&self.library, &self.bodies, &self.index, &hooks);
        let (request, picker) = (&Request { teams, ..Request::without_rows(asker) }, self.library.picker(picker)?);
        Inquiry::run(cx, (request, slot, aim.map(|pose| pose.facing)), &mut self.queries, |it| it.targets(picker, ids));
        Ok(())
    }

    /// The first of each asker's [`targets`](Self::targets), far sooner than by asking one at a time.
    pub fn best_targets(
        &mut self,
        aims: &[Aim],
        picker: PickerId,
        teams: Teams,
        hooks: Hooks,
        targets: &mut Vec<Option<u32>>,
    ) -> Result<(), Error> {
        self.aimed.clear();
        for (n, aim) in aims.iter().enumerate() {
            let slot = self.bodies.get(aim.asker).at("asker").at(n).at("aims")?.slot as i32;
            let toward = aim.toward.map(|toward| self.frame().pose([0.0; 3], toward)).transpose();
            self.aimed.push(Aimed { slot, toward: toward.at("toward").at(n).at("aims")?.map(|pose| pose.facing) });
        }
        self.prepare_for_picker(picker, aims.len(), &hooks)?;
        let crew =
            Crew::for_items(&*self.executor, if hooks.are_thread_safe() { aims.len() } else { 0 }, AIMS_PER_THREAD);
        let cx = Context::new(&self.library, &self.bodies, &self.index, &hooks);
        let asked = (&**self.library.picker(picker)?, Request { teams, ..Request::without_rows(0) });
        targets.resize(aims.len(), None);
        on_backend!(&mut self.batches, |s, batches| batches.targeter.run(s, crew, &cx, asked, &self.aimed, targets));
        Ok(())
    }

    fn prepare_for_picker(&mut self, picker: PickerId, searches: usize, hooks: &Hooks) -> Result<(), Error> {
        let picker = self.library.picker(picker)?;
        picker.def.hook().map(|name| hooks.picker(name)).transpose()?;
        let radius = picker.scan.as_ref().map_or(0.0, |scan| scan.radius);
        self.prepare(Demand { radius, searches });
        Ok(())
    }

    /// Indexes the bodies for about this many [probes](Neighbourhood::probe) of about this radius in centimetres. The
    /// two numbers change only speed.
    pub fn neighbourhood(&mut self, probes: usize, radius: f32) -> Neighbourhood<'_> {
        let radius = radius.max(0.0) * STEPS_PER_CM;
        self.prepare(Demand { searches: probes, radius });
        Neighbourhood { bodies: &self.bodies, index: &self.index, backend: self.backend() }
    }

    /// Lists every body in each area, whatever its team or marks, and the one at its middle too.
    pub fn gather(&mut self, areas: &[Area], gathered: &mut Gathered) -> Result<(), Error> {
        self.prepare(batch::check_areas(areas)?);
        let crew = Crew::for_items(&*self.executor, areas.len(), REQUESTS_PER_THREAD / 2);
        let (bodies, index) = (&self.bodies, &self.index);
        on_backend!(&mut self.batches, |s, batches| batches.gatherer.run(s, crew, bodies, index, areas, gathered));
        Ok(())
    }

    /// Says why `find` answers a request as it does, row by row and body by body.
    pub fn explain_find(&mut self, request: &Request, hooks: Hooks) -> Result<Explanation, Error> {
        let mut answers = Vec::new();
        self.find(std::slice::from_ref(request), hooks, &mut answers)?;
        self.inquire(request, hooks, |inquiry| inquiry.explain(answers[0], &[]))
    }

    /// Says why `pair` answers the request at `place` as it does, given the claims of those before it.
    pub fn explain_pair(
        &mut self,
        requests: &[Request],
        place: usize,
        draw: Draw,
        hooks: Hooks,
    ) -> Result<Explanation, Error> {
        let Some(request) = requests.get(place) else {
            return Err(Error::out_of_range(place, "less than the number of requests").at("place"));
        };
        let mut answers = Vec::new();
        self.pair(&requests[..=place], draw, hooks, &mut answers)?;
        let (slot, answer) = (self.bodies.get(request.asker)?.slot, answers[place]);
        let mut explanation = None;
        self.take_in(&requests[..place], &hooks)?;
        self.prepare(self.intake.demand(&self.library));
        self.pair_taken(
            draw,
            &hooks,
            &mut Vec::new(),
            Some(&mut |cx, scratch| {
                explanation =
                    Some(Inquiry::run(cx, (request, slot, None), scratch, |it| it.explain(answer, &answers[..place])));
            }),
        );
        Ok(explanation.expect("pairing ends by looking"))
    }

    /// A scene that gives these requests the same answers: the definitions that they use, the bodies near them, and
    /// what the hooks said. `fracas-format` writes it to a file.
    pub fn capture(&mut self, requests: &[Request], draw: Draw, hooks: Hooks) -> Result<Scene, Error> {
        scene::capture(self, requests, draw, hooks)
    }

    /// Checks a batch and keeps it. Only this much is compiled again for each type of iterator.
    pub(crate) fn take_in(&mut self, requests: impl IntoIterator<Item: AsRequest>, hooks: &Hooks) -> Result<(), Error> {
        self.intake.read((&self.library, &self.bodies, hooks), requests)
    }

    fn find_taken(&mut self, hooks: &Hooks, answers: &mut Vec<Answer>) {
        self.prepare_for_intake();
        let worth_sharing = if hooks.are_thread_safe() { self.intake.len } else { 0 };
        let crew = Crew::for_items(&*self.executor, worth_sharing, REQUESTS_PER_THREAD);
        let cx = Context::new(&self.library, &self.bodies, &self.index, hooks);
        on_backend!(&mut self.batches, |s, batches| batches.finder.run(s, crew, &cx, &self.intake, answers));
    }

    /// Pairs on a prepared index, and then calls `look` while the claims still stand.
    fn pair_taken(&mut self, draw: Draw, hooks: &Hooks, answers: &mut Vec<Answer>, look: Option<Look>) {
        let claims = &mut Claims::new(&self.library, &mut self.bodies, &mut self.index, hooks, &mut self.claimed);
        on_backend!(&mut self.batches, |s, batches| batches.pairer.run(
            s,
            batches.finder.solver(),
            claims,
            &self.intake,
            draw,
            answers
        ));
        if let Some(look) = look {
            look(claims.context(), &mut self.queries);
        }
    }

    fn inquire<R>(&mut self, request: &Request, hooks: Hooks, ask: impl FnOnce(Inquiry) -> R) -> Result<R, Error> {
        batch::check_terms(&self.library, &hooks, request)?;
        let slot = self.bodies.get(request.asker).at("asker")?.slot;
        self.prepare(Demand { radius: self.library.reach(request), ..Demand::NEARBY });
        let cx = Context::new(&self.library, &self.bodies, &self.index, &hooks);
        Ok(Inquiry::run(cx, (request, slot, None), &mut self.queries, ask))
    }
}
