//! Asking the kernel for a paired action: in the tick's one batch, or at once.

use std::collections::BTreeMap;

use fracas_kernel::{
    ActionDef, Answer, Cast, Draw, Explanation, Pick, PickerDef, Refusal, Request, RowId, SetId, Slots, Teams,
};
use serde::Serialize;

use super::{Opening, PlayId, PlayRefusal, SearchDef};
use crate::abilities::{AbilityDef, NO_PAIRED_ACTION};
use crate::content::{Key, Name};
use crate::error::{Error, require};
use crate::graph::MoveDef;
use crate::input::Press;
use crate::net::{Notice, Order};
use crate::space::{Pose, Stance};
use crate::{Event, Id, World};

const CHECKED: &str = "the content's searches were checked";

/// The searches that wait for the tick's batch.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Asks {
    list: Vec<Ask>,
    /// Each asker's later input, which must not overtake a press that may yet fall through.
    behind: BTreeMap<Id, Vec<Press>>,
}

impl Asks {
    /// Keeps a press until its character's search is answered, or gives it back if there is none.
    pub fn let_by(&mut self, id: Id, press: Press) -> Option<Press> {
        let Some(behind) = self.behind.get_mut(&id) else { return Some(press) };
        behind.push(press);
        None
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Ask {
    asker: Id,
    search: Key<SearchDef>,
    origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) enum Origin {
    Move(Key<MoveDef>, Press),
    Ability(Key<AbilityDef>),
}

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

/// Where an action's roles stand, in the host's frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Formation {
    /// What they are measured from.
    pub anchor: Pose,
    /// In the action's order.
    pub slots: Vec<Pose>,
}

/// What a call that tries to play gives: a mistake, a refusal or a play.
type Tried<T> = Result<Result<T, PlayRefusal>, Error>;

/// # Starting paired actions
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

    /// Starts an action with a cast of the caller's own, in the action's order, after the same checks of tags and
    /// placement as a search makes.
    pub fn play_cast(&mut self, action: &str, cast: &[Option<Id>], anchor: Option<Pose>) -> Tried<PlayId> {
        let (asker, row) = self.row_for_cast(action, cast)?;
        let anchor = anchor.map(|pose| Stance::from_host(&self.settings.frame, pose)).transpose()?;
        self.play_row(asker, row, cast_of(cast)?, anchor, (None, false))
    }

    /// Where a cast's slots would be, from where its members stand now. It starts nothing.
    pub fn slots(&mut self, action: &str, cast: &[Option<Id>]) -> Result<Formation, Error> {
        let (_, row) = self.row_for_cast(action, cast)?;
        self.sync_kernel();
        Ok(self.formation(&self.kernel.slots(row, cast_of(cast)?, None)?))
    }

    /// Where an action's slots would be at an anchor.
    pub fn slots_at(&self, action: &str, anchor: Pose) -> Result<Formation, Error> {
        let anchor = Stance::from_host(&self.settings.frame, anchor)?.checked()?;
        Ok(self.formation(&self.kernel.slots_at(self.kernel.action(action)?, anchor)?))
    }

    fn formation(&self, slots: &Slots) -> Formation {
        let pose = |slot| Stance::from(slot).to_host(&self.settings.frame);
        Formation { anchor: pose(slots.anchor), slots: slots.iter().copied().map(pose).collect() }
    }

    /// An ungated row in which the first required role that is filled asks.
    fn row_for_cast(&mut self, action: &str, cast: &[Option<Id>]) -> Result<(Id, RowId), Error> {
        cast.iter().flatten().try_for_each(|&id| self.roster.entity(id).map(drop))?;
        let key = self.content.actions.find(action)?;
        let mut seats = self.content.actions[key].roles.iter().zip(cast).enumerate();
        let owner = seats.find_map(|(role, (def, id))| Some((role, id.filter(|_| def.required)?)));
        let (role, asker) =
            owner.ok_or(Error::OutOfRange { what: "a cast", allowed: "given someone in a required role" })?;
        Ok((asker, self.solo_row(key, role)?))
    }

    pub(super) fn solo_row(&mut self, action: Key<ActionDef>, owner: usize) -> Result<RowId, Error> {
        let handle = self.kernel.action(self.content.actions.name(action))?;
        let set = self.kernel.solo_set(handle, &self.content.actions[action].roles[owner].name)?;
        Ok(self.kernel.rows(set)?[0])
    }

    pub(super) fn check_row(
        &mut self,
        row: RowId,
        cast: Cast,
        anchor: Option<Stance>,
        excuse_busy: bool,
    ) -> Result<Answer, Error> {
        let anchor = anchor.map(Stance::checked).transpose()?;
        Ok(self.ask_kernel(|kernel, hooks| kernel.check(row, cast, anchor, excuse_busy, hooks))?)
    }

    fn play_row(
        &mut self,
        asker: Id,
        row: RowId,
        cast: Cast,
        anchor: Option<Stance>,
        (rate, cancels_active): (Option<f64>, bool),
    ) -> Tried<PlayId> {
        let answer = self.check_row(row, cast, anchor, cancels_active)?;
        let answer =
            if self.is_authority() { answer.map_err(PlayRefusal::Search) } else { Err(PlayRefusal::NotAuthority) };
        let opening = answer.map(|pick| self.opening(pick, anchor, rate));
        Ok(self.act(|world| world.begin_or_refuse(asker, opening, cancels_active)))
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

    /// The kernel must be as it was when it made the pick.
    pub(super) fn opening(&self, pick: Pick, anchor: Option<Stance>, rate: Option<f64>) -> Opening {
        const PLACED: &str = "the kernel has just placed this cast";
        let slots = self.kernel.slots(pick.row, pick.cast, anchor.map(|it| it.checked().expect(PLACED))).expect(PLACED);
        let action = Key::new(self.kernel.row(pick.row).expect(PLACED).action_id().to_bits() as usize - 1);
        Opening {
            action,
            anchor: slots.anchor.into(),
            seats: slots.iter().enumerate().map(|(role, &slot)| (pick.cast.get(role).map(Id), slot.into())).collect(),
            rate: rate.unwrap_or(self.content.pairing.timelines[action.0 as usize].def.play_rate),
        }
    }

    pub(super) fn refuse<T>(&mut self, who: Id, why: PlayRefusal) -> Result<T, PlayRefusal> {
        self.events.push(Event::PlayRefused { who, why });
        self.tell_player(who, || Notice::play_refused(why));
        Err(why)
    }

    pub(super) fn begin_or_refuse(
        &mut self,
        asker: Id,
        opening: Result<Opening, PlayRefusal>,
        cancels_active: bool,
    ) -> Result<PlayId, PlayRefusal> {
        let reserved = opening.and_then(|opening| self.reserve(opening, cancels_active.then_some(asker)));
        reserved.inspect(|&play| self.begin(play)).or_else(|why| self.refuse(asker, why))
    }

    fn this_ticks_draw(&self) -> Draw {
        Draw { seed: self.settings.seed, tick: self.state.tick }
    }

    pub(super) fn request_of(&mut self, asker: Id, search: &SearchDef) -> Result<Request, Error> {
        self.roster.entity(asker)?;
        require(
            search.play_rate.is_none_or(|rate| (0.001..=1000.0).contains(&rate)),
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
    fn aimed_request(&mut self, asker: Id, search: &SearchDef, mut set: SetId) -> Request {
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

    fn ask_for<R>(&mut self, asker: Id, ask: impl FnOnce(&mut fracas_kernel::Kernel, fracas_kernel::Hooks) -> R) -> R {
        let result = self.ask_kernel(ask);
        self.unaim_kernel(asker);
        result
    }

    pub(crate) fn is_available(&mut self, asker: Id, search: Key<SearchDef>) -> bool {
        if let Some(is_available) = self.foregone(asker, search) {
            return is_available;
        }
        let (content, mut answers) = (self.content.clone(), std::mem::take(&mut self.scratch.answers));
        let request = self.aimed_request(asker, &content.searches[search], content.pairing.searches[search.0 as usize]);
        self.note_search(&[request], 0, None, &content.searches[search]);
        self.ask_for(asker, |kernel, hooks| kernel.find([request], hooks, &mut answers)).expect(CHECKED);
        self.scratch.answers = answers;
        if self.scratch.answers[0].is_err() {
            self.order(|| Order::FoundNobody(search));
        }
        self.scratch.answers[0].is_ok()
    }

    /// Whether a search finds someone, if that is settled without asking. A client's miss stands on the server, and a
    /// replay finds what was found the first time.
    fn foregone(&self, asker: Id, search: Key<SearchDef>) -> Option<bool> {
        if self.state.missed.contains(&(asker, search)) { Some(false) } else { self.is_replaying().then_some(true) }
    }

    pub(crate) fn ask(&mut self, asker: Id, search: Key<SearchDef>, origin: Origin) {
        self.state.asks.list.push(Ask { asker, search, origin });
        self.state.asks.behind.entry(asker).or_default();
    }

    pub(crate) fn is_searching(&self, asker: Id, ability: Key<AbilityDef>) -> bool {
        let Asks { list, behind } = &self.state.asks;
        behind.contains_key(&asker)
            && list.iter().any(|ask| ask.asker == asker && ask.origin == Origin::Ability(ability))
    }

    /// Answers the tick's searches, and then routes the input that waited behind them.
    pub(crate) fn serve_asks(&mut self) {
        let Asks { list, behind } = std::mem::take(&mut self.state.asks);
        self.serve_batch(list);
        for (id, presses) in behind {
            presses.into_iter().for_each(|press| self.route(id, press));
        }
        self.state.missed.clear();
    }

    /// Gives searches to the kernel as one batch, the highest priority first and then by id.
    fn serve_batch(&mut self, mut asks: Vec<Ask>) {
        let content = self.content.clone();
        asks.retain(|ask| self.still_wants(ask));
        if asks.is_empty() {
            return;
        }
        asks.sort_by_cached_key(|ask| {
            (self.roster.get(ask.asker).map(|it| std::cmp::Reverse(it.priority)).ok(), ask.asker)
        });
        let (settled, asks): (Vec<_>, Vec<_>) =
            asks.into_iter().partition(|ask| self.foregone(ask.asker, ask.search).is_some());
        let requests: Vec<_> = asks
            .iter()
            .map(|ask| {
                self.aimed_request(
                    ask.asker,
                    &content.searches[ask.search],
                    content.pairing.searches[ask.search.0 as usize],
                )
            })
            .collect();
        let (draw, is_authority, mut answers) = (self.this_ticks_draw(), self.is_authority(), Vec::new());
        for (place, ask) in asks.iter().enumerate() {
            self.note_search(&requests, place, is_authority.then_some(draw), &content.searches[ask.search]);
        }
        let answered = self.ask_kernel(|kernel, hooks| match is_authority {
            true => kernel.pair(&requests, draw, hooks, &mut answers),
            false => kernel.find(&requests, hooks, &mut answers),
        });
        answered.expect(CHECKED);
        let opening = |(ask, answer): (&Ask, Answer)| {
            answer.map(|pick| self.opening(pick, None, content.searches[ask.search].play_rate))
        };
        let openings: Vec<_> = asks.iter().zip(answers).map(opening).collect();
        asks.iter().for_each(|ask| self.unaim_kernel(ask.asker));

        let mut failed = Vec::new();
        for ask in settled {
            match self.foregone(ask.asker, ask.search) {
                Some(true) => self.predict_ask(&ask),
                _ => failed.push((ask, PlayRefusal::Search(Refusal::NoCandidates))),
            }
        }
        for (ask, opening) in asks.into_iter().zip(openings) {
            let granted = match opening.map_err(PlayRefusal::Search) {
                Ok(opening) if is_authority => self.grant_ask(&ask, opening),
                found => found.map(|_| self.predict_ask(&ask)),
            };
            if let Err(why) = granted {
                self.order(|| Order::FoundNobody(ask.search));
                self.tell_player(ask.asker, || Notice::play_refused(why));
                failed.push((ask, why));
            }
        }
        for (Ask { asker, origin, .. }, why) in failed {
            self.events.push(Event::PlayRefused { who: asker, why });
            match origin {
                Origin::Move(key, press) => self.fail_move(asker, key, press),
                Origin::Ability(key) => {
                    self.fail_ability(asker, key, NO_PAIRED_ACTION.into());
                    self.state.raised.extend(content.tags.get(NO_PAIRED_ACTION).map(|tag| (asker, tag)));
                }
            }
        }
        self.answer_raised();
    }

    /// Much can happen between an ability's activation and the batch, so its checks are made again.
    fn still_wants(&mut self, &Ask { asker, ref origin, .. }: &Ask) -> bool {
        let Origin::Ability(key) = *origin else { return self.roster.contains(asker) };
        let Some(grant) = self.grant_of(asker, key) else { return false };
        self.obstacle(asker, grant).map(|reason| self.fail_ability(asker, key, reason)).is_none()
    }

    /// A client enters the move, and leaves the play to the server.
    fn predict_ask(&mut self, ask: &Ask) {
        if let Origin::Move(key, _) = ask.origin {
            self.pass_through(ask.asker, key);
        }
    }

    /// A move that searches is over as soon as it has found its play.
    fn pass_through(&mut self, who: Id, key: Key<MoveDef>) {
        let content = self.content.clone();
        let name = content.moves.name(key);
        self.events.push(Event::MoveStarted { who, name: name.clone() });
        self.pay(who, &content.moves[key].cost);
        self.events.push(Event::MoveEnded { who, name: name.clone(), is_cut: false });
    }

    fn grant_ask(&mut self, Ask { asker, search, origin }: &Ask, opening: Opening) -> Result<(), PlayRefusal> {
        let (content, asker) = (self.content.clone(), *asker);
        let play = self.reserve(opening, content.searches[*search].cancels_active.then_some(asker))?;
        match *origin {
            Origin::Move(key, _) => {
                // A syncing role's swing goes on until its clip takes over.
                if !self.is_syncing(play, asker) {
                    self.leave_move(asker);
                }
                self.pass_through(asker, key);
                self.begin(play);
            }
            Origin::Ability(key) => {
                self.set_trigger(play, asker, key);
                self.grant_of(asker, key).into_iter().for_each(|grant| self.start_ability(asker, grant));
                self.begin(play);
            }
        }
        Ok(())
    }
}

pub(super) fn cast_of(ids: &[Option<Id>]) -> Result<Cast, Error> {
    Ok(Cast::from_slice(&Vec::from_iter(ids.iter().map(|id| id.map(|id| id.0))))?)
}
