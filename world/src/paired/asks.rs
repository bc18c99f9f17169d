//! The searches that moves and abilities ask for. All but a condition's wait for the tick's one batch.

use std::collections::BTreeMap;

use fracas_kernel::{Answer, Refusal};
use serde::Serialize;

use super::search::CHECKED;
use super::{Opening, PlayRefusal, SearchDef};
use crate::abilities::{AbilityDef, NO_PAIRED_ACTION};
use crate::content::Key;
use crate::graph::MoveDef;
use crate::input::Press;
use crate::net::{Notice, Order};
use crate::{Event, Id, World};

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
    by: AskedBy,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) enum AskedBy {
    Move(Key<MoveDef>, Press),
    Ability(Key<AbilityDef>),
}

impl World {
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

    pub(crate) fn ask(&mut self, asker: Id, search: Key<SearchDef>, by: AskedBy) {
        self.state.asks.list.push(Ask { asker, search, by });
        self.state.asks.behind.entry(asker).or_default();
    }

    pub(crate) fn is_searching(&self, asker: Id, ability: Key<AbilityDef>) -> bool {
        let Asks { list, behind } = &self.state.asks;
        behind.contains_key(&asker) && list.iter().any(|ask| ask.asker == asker && ask.by == AskedBy::Ability(ability))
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
        for (Ask { asker, by, .. }, why) in failed {
            self.events.push(Event::PlayRefused { who: asker, why });
            match by {
                AskedBy::Move(key, press) => self.fail_move(asker, key, press),
                AskedBy::Ability(key) => {
                    self.fail_ability(asker, key, NO_PAIRED_ACTION.into());
                    self.state.raised.extend(content.tags.get(NO_PAIRED_ACTION).map(|tag| (asker, tag)));
                }
            }
        }
        self.answer_raised();
    }

    /// Much can happen between an ability's activation and the batch, so its checks are made again.
    fn still_wants(&mut self, &Ask { asker, ref by, .. }: &Ask) -> bool {
        let AskedBy::Ability(key) = *by else { return self.roster.contains(asker) };
        let Some(grant) = self.grant_of(asker, key) else { return false };
        self.obstacle(asker, grant).map(|reason| self.fail_ability(asker, key, reason)).is_none()
    }

    /// A client enters the move, and leaves the play to the server.
    fn predict_ask(&mut self, ask: &Ask) {
        if let AskedBy::Move(key, _) = ask.by {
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

    fn grant_ask(&mut self, Ask { asker, search, by }: &Ask, opening: Opening) -> Result<(), PlayRefusal> {
        let (content, asker) = (self.content.clone(), *asker);
        let play = self.reserve(opening, content.searches[*search].cancels_active.then_some(asker))?;
        match *by {
            AskedBy::Move(key, _) => {
                // A syncing role's swing goes on until its clip takes over.
                if !self.is_syncing(play, asker) {
                    self.leave_move(asker);
                }
                self.pass_through(asker, key);
                self.begin(play);
            }
            AskedBy::Ability(key) => {
                self.set_trigger(play, asker, key);
                self.grant_of(asker, key).into_iter().for_each(|grant| self.start_ability(asker, grant));
                self.begin(play);
            }
        }
        Ok(())
    }
}
