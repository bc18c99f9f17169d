//! Asking the kernel for a paired action at once, and making the request that any search needs.

use fracas_kernel::{Draw, Explanation, Pick, PickerDef, Request, RowId, SetId, Teams};

use super::start::{Tried, cast_of};
use super::{PlayId, PlayRefusal, SearchDef};
use crate::content::{Name, bounds};
use crate::error::{Error, require};
use crate::{Id, World};

pub(super) const CHECKED: &str = "the content's searches were checked";

/// A row that fits, and its cast. It can be [played](World::play_found) later.
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    /// Its action.
    pub action: Name,
    /// Its set and its number there, unless the search named an action.
    pub row: Option<(Name, usize)>,
    /// Who takes each role, in the action's order.
    pub cast: Vec<Option<Id>>,
    /// The largest distance from a member to its slot, in centimetres.
    pub fit: f32,
    asker: Id,
    handle: RowId,
    teams: Teams,
    play_rate: Option<f64>,
    cancels_active: bool,
}

/// # Searching for paired actions
impl World {
    /// Searches, draws among the near ties, and starts the winner at once.
    pub fn try_play(&mut self, asker: Id, search: &SearchDef) -> Tried<PlayId> {
        let (request, mut answers) = (self.request_of(asker, search)?, Vec::new());
        if !self.is_authority() {
            self.unaim_kernel(asker);
            return Ok(self.refuse(asker, PlayRefusal::NotAuthority));
        }
        let draw = self.this_ticks_draw();
        self.note_search(&[request], 0, Some(draw), search);
        self.ask_for(asker, |kernel, hooks| kernel.pair([request], draw, hooks, &mut answers))?;
        let opening = answers[0].map(|pick| self.opening(pick, None, search.play_rate)).map_err(PlayRefusal::Search);
        Ok(self.act(|world| world.begin_or_refuse(asker, opening, search.cancels_active)))
    }

    /// The top-ranked row of a search. It makes no draw, changes nothing, and works on a client.
    pub fn find(&mut self, asker: Id, search: &SearchDef) -> Tried<Found> {
        let (request, mut answers) = (self.request_of(asker, search)?, Vec::new());
        self.note_search(&[request], 0, None, search);
        self.ask_for(asker, |kernel, hooks| kernel.find([request], hooks, &mut answers))?;
        Ok(answers[0].map(|pick| self.found(asker, search, pick)).map_err(PlayRefusal::Search))
    }

    /// Every row of a search that fits, by priority, then fit, then order.
    pub fn ranked(&mut self, asker: Id, search: &SearchDef) -> Result<Vec<Found>, Error> {
        let (request, mut picks) = (self.request_of(asker, search)?, Vec::new());
        self.ask_for(asker, |kernel, hooks| kernel.ranked(&request, hooks, &mut picks))?;
        Ok(picks.into_iter().map(|pick| self.found(asker, search, pick)).collect())
    }

    /// Says what ruled out each row and each character. [`kernel`](Self::kernel) has the names for its handles.
    pub fn explain(&mut self, asker: Id, search: &SearchDef) -> Result<Explanation, Error> {
        let request = self.request_of(asker, search)?;
        Ok(self.ask_for(asker, |kernel, hooks| kernel.explain_find(&request, hooks))?)
    }

    /// Checks what was found again, and starts it with no new draw.
    pub fn play_found(&mut self, found: &Found) -> Tried<PlayId> {
        if !self.is_authority() {
            return Ok(self.refuse(found.asker, PlayRefusal::NotAuthority));
        }
        let is_still_good = |&id: &Id| {
            self.roster.get(id).ok().zip(self.roster.get(found.asker).ok()).is_some_and(|(it, asker)| {
                let is_candidate = it.targetable && it.play.is_none() && it.counts_among(found.teams, asker);
                !it.is_leaving && (id == found.asker || is_candidate)
            })
        };
        if !found.cast.iter().flatten().all(is_still_good) {
            return Ok(self.refuse(found.asker, PlayRefusal::DirectorRefused));
        }
        self.play_row(found.asker, found.handle, cast_of(&found.cast)?, None, (found.play_rate, found.cancels_active))
    }

    fn found(&self, asker: Id, search: &SearchDef, pick: Pick) -> Found {
        let row = self.kernel.row(pick.row).expect("a pick names a registered row");
        Found {
            action: (&row.def().action).into(),
            row: row.set_name().map(|set| (set.into(), row.number())),
            cast: (0..row.action().roles.len()).map(|role| pick.cast.get(role).map(Id)).collect(),
            fit: pick.fit,
            asker,
            handle: pick.row,
            teams: search.teams,
            play_rate: search.play_rate,
            cancels_active: search.cancels_active,
        }
    }

    pub(super) fn this_ticks_draw(&self) -> Draw {
        Draw { seed: self.settings.seed, tick: self.state.tick }
    }

    pub(super) fn request_of(&mut self, asker: Id, search: &SearchDef) -> Result<Request, Error> {
        self.roster.entity(asker)?;
        require(
            search.play_rate.is_none_or(|rate| bounds::RATES.contains(&rate)),
            "a play rate",
            "from 0.001 to 1000",
        )?;
        let set = self.pickers.resolve(&mut self.kernel, search)?;
        let set = set.ok_or(Error::OutOfRange {
            what: "a search",
            allowed: "given `sets`, or else an `action` and an `owner_role`",
        })?;
        Ok(self.aimed_request(asker, search, set))
    }

    /// It may aim the kernel, so [`unaim_kernel`](Self::unaim_kernel) must follow the asking.
    pub(super) fn aimed_request(&mut self, asker: Id, search: &SearchDef, mut set: SetId) -> Request {
        let kind = self.roster.get(asker).map(|it| it.def.0 as usize).ok();
        if let Some([picker, _]) =
            kind.and_then(|kind| self.content.pairing.targeting[kind]).filter(|_| search.uses_targeting)
        {
            set = self.kernel.with_picker(set, picker).expect(CHECKED);
        }
        let takes_target = |picker: &Option<PickerDef>| *picker == Some(PickerDef::CurrentTarget);
        let mut rows = self.kernel.rows(set).expect(CHECKED).iter().filter_map(|&row| self.kernel.row(row).ok());
        let needs_target = takes_target(&search.picker) || rows.any(|row| takes_target(&row.def().picker));
        self.aim_kernel(asker, needs_target, search.repicks);
        Request {
            gather_radius: search.gather_radius as f32,
            gather_half_angle: search.gather_half_angle as f32,
            teams: search.teams,
            fit_epsilon: search.fit_epsilon as f32,
            excuse_busy: search.cancels_active && self.roster.get(asker).is_ok_and(|it| it.play.is_some()),
            ..Request::new(asker.0, set)
        }
    }

    /// Gives the kernel a character's current target, which may be a new choice that its own state does not have.
    pub(crate) fn aim_kernel(&mut self, id: Id, needs_target: bool, repicks: bool) {
        if needs_target {
            let target = self.current_target(id, repicks);
            self.sync_kernel();
            self.kernel.set_target(id.0, target.map(|target| target.0)).expect("the asker is in the kernel");
        }
    }

    pub(crate) fn unaim_kernel(&mut self, id: Id) {
        // Marking it as changed has the next search copy its own target again.
        let _ = self.roster.change(id);
    }

    pub(super) fn ask_for<R>(
        &mut self,
        asker: Id,
        ask: impl FnOnce(&mut fracas_kernel::Kernel, fracas_kernel::Hooks) -> R,
    ) -> R {
        let result = self.ask_kernel(ask);
        self.unaim_kernel(asker);
        result
    }
}
