//! The action graph: which move an input starts, and what waits for a window or for a move's end.

mod def;

use fracas_kernel::{Tag, Teams};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub(crate) use def::check;
pub use def::{Condition, GraphDef, MoveDef, SubGraph, Transition};

use crate::clips::{Owner, Window, WindowKind};
use crate::content::{Key, Linked};
use crate::event::{Dropped, Outcome};
use crate::input::Press;
use crate::paired::AskedBy;
use crate::{Event, Id, World};

/// A character's one buffered press.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Waiting {
    pub press: Press,
    /// Whether it waits for the move's action window, and not for its end.
    pub is_for_window: bool,
}

type Candidates<'a> = SmallVec<&'a Transition, 4>;

/// Adds the transitions that claim a press.
fn claim<'a>(content: &Linked, tags: &[Tag], press: &Press, transitions: &'a [Transition], found: &mut Candidates<'a>) {
    found.extend(transitions.iter().filter(|it| {
        (it.input.tag(), it.moment) == (press.tag, press.moment)
            && content.tags.passes(tags, &it.required_tags, &it.blocked_tags)
            && !(press.skips_searches && content.moves[it.to.key()].paired.is_some())
    }));
}

fn claim_at_root<'a>(content: &'a Linked, tags: &[Tag], press: &Press, graph: Key<GraphDef>) -> Candidates<'a> {
    let (mut found, mut open) = (Candidates::new(), SmallVec::<_, 4>::from([graph]));
    while let Some(graph) = open.pop() {
        let def = &content.graphs[graph];
        if !content.tags.has_any(tags, &def.block_tags) {
            claim(content, tags, press, &def.transitions, &mut found);
            let inner = def.sub_graphs.iter().rev().filter(|sub| content.tags.passes(tags, &sub.required_tags, &[]));
            open.extend(inner.map(|sub| sub.graph.key()));
        }
    }
    found
}

impl World {
    /// A character's graph and its move, unless it has no graph or that is shut.
    fn open_graph(&self, id: Id) -> Result<(Key<GraphDef>, Option<Key<MoveDef>>), Dropped> {
        let (content, character) = (&*self.content, self.roster.get(id).map_err(|_| Dropped::Unclaimed)?);
        if character.kit.blocks_moves {
            return Err(Dropped::Reaching);
        }
        let graph = character.kit.graph.ok_or(Dropped::Unclaimed)?;
        if let Some(tag) = content.tags.first_held(&character.tags, &content.graphs[graph].block_tags) {
            return Err(Dropped::GraphBlocked { tag: tag.name.clone() });
        }
        Ok((graph, character.current_move()))
    }

    /// Offers a press to the node that the character is on. Gives nothing unless that claims it.
    pub(crate) fn offer_to_node(&mut self, id: Id, press: &Press) -> Option<Outcome> {
        let (content, (graph, current)) = (self.content.clone(), self.open_graph(id).ok()?);
        let character = self.roster.get_mut(id).ok()?;
        let Some((current, track)) = current.zip(character.track.as_ref()) else {
            let found = claim_at_root(&content, &character.tags, press, graph);
            return self.take_best(id, press, found);
        };
        let mut found = Candidates::new();
        claim(&content, &character.tags, press, &content.moves[current].transitions, &mut found);
        let windows = || content.clips[track.clip].windows.iter().filter(|window| window.kind == WindowKind::Action);
        // A tick that steps right over a window still gives its one chance.
        let is_open = |window: &Window| window.holds(track.time) || track.entered(window);
        if windows().next().is_none() || windows().any(is_open) {
            return self.take_best(id, press, found);
        }
        let is_early = !found.is_empty() && windows().any(|window| window.start > track.time);
        is_early.then(|| self.buffer(id, press, true))
    }

    /// What becomes of a press that neither the node nor an ability claimed.
    pub(crate) fn fall_back(&mut self, id: Id, press: &Press) -> Outcome {
        let content = self.content.clone();
        let (graph, current) = match self.open_graph(id) {
            Ok((graph, Some(current))) => (graph, current),
            Ok((_, None)) => return Outcome::Dropped(Dropped::Unclaimed),
            Err(why) => return Outcome::Dropped(why),
        };
        if content.moves[current].cancels.iter().any(|input| input.tag() == press.tag) {
            self.cut_move(id);
            return self.offer_to_node(id, press).unwrap_or(Outcome::Cancelled);
        }
        let is_for_root =
            self.roster.get(id).is_ok_and(|it| !claim_at_root(&content, &it.tags, press, graph).is_empty());
        if is_for_root { self.buffer(id, press, false) } else { Outcome::Dropped(Dropped::Unclaimed) }
    }

    fn buffer(&mut self, id: Id, press: &Press, is_for_window: bool) -> Outcome {
        self.drop_waiting(id, Dropped::Replaced);
        if let Ok(character) = self.roster.get_mut(id) {
            character.waiting = Some(Box::new(Waiting { press: press.clone(), is_for_window }));
        }
        Outcome::Buffered
    }

    pub(crate) fn drop_waiting(&mut self, id: Id, why: Dropped) {
        if let Some(waiting) = self.roster.get_mut(id).ok().and_then(|character| character.waiting.take()) {
            self.events.push(Event::InputDropped { who: id, input: self.content.tags.name(waiting.press.tag), why });
        }
    }

    /// Has the next tick's opening serve the buffered press, with all the others.
    fn free_waiting(&mut self, id: Id) {
        if let Some(waiting) = self.roster.get_mut(id).ok().and_then(|character| character.waiting.take()) {
            self.state.freed.push((id, waiting.press));
        }
    }

    pub(crate) fn open_action_window(&mut self, id: Id) {
        match self.roster.get(id).ok().and_then(|character| character.waiting.as_ref().map(|it| it.is_for_window)) {
            Some(true) => self.free_waiting(id),
            Some(false) => self.drop_waiting(id, Dropped::WindowOpened),
            None => {}
        }
    }

    pub(crate) fn after_move(&mut self, id: Id, is_cut: bool) {
        if is_cut {
            self.drop_waiting(id, Dropped::MoveCut);
            for (who, press) in self.state.freed.extract_if(.., |(who, _)| *who == id) {
                let input = self.content.tags.name(press.tag);
                self.events.push(Event::InputDropped { who, input, why: Dropped::MoveCut });
            }
        }
        self.free_waiting(id);
        if let Ok(character) = self.roster.change(id) {
            (character.target, character.motion.aim) = (None, None);
        }
    }

    fn take_best(&mut self, id: Id, press: &Press, mut found: Candidates) -> Option<Outcome> {
        found.sort_by_key(|transition| std::cmp::Reverse(transition.priority));
        let (content, mut first_failure) = (self.content.clone(), None);
        for transition in found {
            let (key, name) = (transition.to.key(), &transition.to.name);
            let cost = self.roster.get(id).ok()?.first_unaffordable(&content, &content.moves[key].cost);
            let failure = cost
                .map(|cost| Dropped::Unaffordable { name: name.clone(), pool: cost.pool.name.clone() })
                .or_else(|| {
                    let condition = transition.conditions.iter().position(|condition| !self.meets(id, condition))?;
                    Some(Dropped::ConditionFailed { name: name.clone(), condition })
                });
            match (failure, &content.moves[key].paired) {
                (Some(why), _) => drop(first_failure.get_or_insert(why)),
                (None, Some(search)) => {
                    self.ask(id, search.key(), AskedBy::Move(key, press.clone()));
                    return Some(Outcome::Searching { name: name.clone() });
                }
                (None, None) => {
                    self.start_move(id, key);
                    return Some(Outcome::Move { name: name.clone() });
                }
            }
        }
        first_failure.map(Outcome::Dropped)
    }

    fn meets(&mut self, id: Id, condition: &Condition) -> bool {
        let content = self.content.clone();
        let pool = |world: &Self, name: &crate::TagName| world.roster.get(id).ok()?.pool(&content, name.tag());
        let target = |world: &mut Self, test: &dyn Fn(&[Tag], f64) -> bool| {
            let target = world.current_target(id, false).and_then(|target| world.roster.get(target).ok());
            target
                .zip(world.roster.get(id).ok())
                .is_some_and(|(it, own)| test(&it.tags, it.stance.feet.distance(own.stance.feet)))
        };
        match condition {
            Condition::PoolAtLeast(it) => pool(self, &it.pool).is_some_and(|held| held >= it.amount),
            Condition::PoolAtMost(it) => pool(self, &it.pool).is_some_and(|held| held <= it.amount),
            Condition::PairedAvailable(search) => self.is_available(id, search.key()),
            Condition::Picker(def) => {
                let (picker, mut ids) = (content.pairing.picker(def), Vec::new());
                self.aim_kernel(id, *def == fracas_kernel::PickerDef::CurrentTarget, false);
                self.ask_kernel(|kernel, hooks| kernel.targets(id.0, picker, Teams::Enemies, hooks, &mut ids))
                    .expect("it was checked");
                self.unaim_kernel(id);
                !ids.is_empty()
            }
            Condition::TargetHas(names) => target(self, &|tags, _| content.tags.passes(tags, names, &[])),
            Condition::TargetLacks(names) => target(self, &|tags, _| !content.tags.has_any(tags, names)),
            Condition::TargetWithin(most) => target(self, &|_, distance| distance <= *most),
            Condition::TargetBeyond(least) => target(self, &|_, distance| distance >= *least),
        }
    }

    /// Starts a move that has a clip.
    pub(crate) fn start_move(&mut self, id: Id, key: Key<MoveDef>) {
        let content = self.content.clone();
        let (def, Some(clip)) = (&content.moves[key], &content.moves[key].clip) else { return };
        self.leave_move(id);
        if self.roster.get(id).is_ok_and(|it| it.kit.is_changing) {
            self.cut_last_reach(id);
        }
        self.start_clip(id, clip.key(), Owner::Move(key), None, def.rate);
        self.events.push(Event::MoveStarted { who: id, name: content.moves.name(key).clone() });
        self.pay(id, &def.cost);
        let number = self.roster.get(id).ok().and_then(|it| Some(it.track.as_ref()?.number));
        self.scratch.aiming.extend(number.filter(|_| def.aims).map(|number| (id, number)));
    }

    /// Ends the running move, if any, because a transition leads out of it.
    pub(crate) fn leave_move(&mut self, id: Id) {
        if let Some(Owner::Move(_)) = self.clip_owner(id) {
            self.drop_waiting(id, Dropped::Replaced);
            self.end_clip(id, false);
        }
    }

    /// Takes a searching move's failure route, or else passes its press on.
    pub(crate) fn fail_move(&mut self, id: Id, key: Key<MoveDef>, press: Press) {
        let content = &*self.content;
        let can_pay = |other: Key<MoveDef>| {
            self.roster.get(id).is_ok_and(|it| it.first_unaffordable(content, &content.moves[other].cost).is_none())
        };
        match &content.moves[key].on_failure {
            Some(other) if self.open_graph(id).is_ok() && can_pay(other.key()) => self.start_move(id, other.key()),
            _ => self.route(id, Press { skips_searches: true, ..press }),
        }
    }
}
