//! Draws, stows and drops that take time. A reach plays beside the character's clip, as an upper-body layer would.

use std::collections::VecDeque;

use fracas_kernel::Tag;
use serde::{Deserialize, Serialize};

use super::def::COMMIT;
use super::{EquipStep, ItemId, ItemRefusal, Storage};
use crate::clips::ClipDef;
use crate::content::Key;
use crate::error::Error;
use crate::net::Notice;
use crate::time::Time;
use crate::{CharacterRef, Event, Id, World};

/// What came of asking for a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Its first reach is playing.
    Started,
    /// It needed no reach.
    CompletedInstantly,
    /// It is not kept for later.
    Refused(ItemRefusal),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Sequence {
    /// Those yet to commit.
    pub steps: VecDeque<EquipStep>,
    /// The places that those will draw into.
    pub reserved: Vec<Tag>,
    pub reach: Option<Reach>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reach {
    pub clip: Key<ClipDef>,
    pub time: Time,
    has_committed: bool,
}

impl Sequence {
    pub fn has_steps(&self) -> bool {
        !self.steps.is_empty()
    }

    pub fn reserves(&self, place: Tag) -> bool {
        self.has_steps() && self.reserved.contains(&place)
    }

    pub fn is_yet_to_move(&self, item: ItemId) -> bool {
        self.steps.iter().any(|step| [step.outgoing, step.incoming].contains(&Some(item)))
    }
}

/// # Changing equipment with reaches
///
/// These obey [`can_change_equipment`](CharacterRef::can_change_equipment), and only the server makes them. A client
/// uses [`request`](Self::request).
impl World {
    /// Puts away what is in an item's way, and draws it. `place` is one of its own that it must get.
    pub fn draw(&mut self, id: Id, item: ItemId, place: Option<&str>) -> Result<Change, Error> {
        self.item_to_reach(id, item)?;
        Ok(self.change_by(id, item, |it| match it.storage_of(item) {
            Some(Storage::Bank) => Err(ItemRefusal::InBank),
            _ => it.draw_plan(item, place),
        }))
    }

    /// Puts a drawn item away.
    pub fn stow(&mut self, id: Id, item: ItemId) -> Result<Change, Error> {
        self.item_to_reach(id, item)?;
        Ok(self.change_by(id, item, |it| it.stow_plan(item)))
    }

    /// Puts a carried item on the ground, a bag with all that is in it. A drawn one plays its `drop_clip`.
    pub fn drop_item(&mut self, id: Id, item: ItemId) -> Result<Change, Error> {
        self.item_to_reach(id, item)?;
        Ok(self.change_by(id, item, |it| {
            let drawn = it.drawn().into_iter().find(|drawn| drawn.id == item);
            let clip = drawn.and_then(|it| Some(it.def.equippable.as_ref()?.drop_clip.as_ref()?.name.clone()));
            let step = EquipStep { outgoing: Some(item), drops: true, clip, ..EquipStep::default() };
            if it.storage_of(item) == Some(Storage::Bank) { Err(ItemRefusal::InBank) } else { Ok(vec![step]) }
        }))
    }

    /// [`draw`](Self::draw) for an inventory screen: an item in the bank comes out of it, unless the draw is refused.
    pub fn request_equip(&mut self, id: Id, item: ItemId, place: Option<&str>) -> Result<Change, Error> {
        let owned = self.item_to_reach(id, item)?;
        if let Err(why) = self.character(id)?.can_equip(item, place) {
            return Ok(self.change_by(id, item, |_| Err(why)));
        }
        self.act(|world| {
            world.withdraw(id, owned);
            world.draw(id, item, place)
        })
    }

    /// Stops a running change. The steps that have committed stay done.
    pub fn cancel_change(&mut self, id: Id) -> Result<(), Error> {
        self.gear_to_reach(id)?;
        self.act(|world| {
            world.stop_change(id);
            world.settle_gear(id);
        });
        Ok(())
    }

    fn change_by(
        &mut self,
        id: Id,
        item: ItemId,
        plan: impl FnOnce(CharacterRef) -> Result<Vec<EquipStep>, ItemRefusal>,
    ) -> Change {
        let Ok(it) = self.character(id) else { return Change::Refused(ItemRefusal::NotOwned) };
        let steps = match it.can_change_equipment().and_then(|()| plan(it)) {
            Ok(steps) => steps,
            Err(why) => return Change::Refused(self.refuse_item(id, item, why)),
        };
        let mut reserved = Vec::new();
        for (item, claim) in steps.iter().filter_map(|step| it.claim(step.incoming?, step.place.as_deref()).ok()) {
            let listed = &item.equippable(&self.content).hold_places;
            reserved.extend(claim.rows.iter().map(|&row| listed[row].place.tag()));
        }
        let Some(gear) = self.gear(id) else { return Change::Refused(ItemRefusal::NotOwned) };
        gear.sequence = Some(Sequence { reserved, steps: steps.into(), reach: None });
        self.state.changing.insert(id);
        self.act(|world| {
            world.take_next_steps(id);
            if world.sequence(id).is_some() { Change::Started } else { Change::CompletedInstantly }
        })
    }

    pub(super) fn refuse_item(&mut self, who: Id, item: ItemId, why: ItemRefusal) -> ItemRefusal {
        // A client waits for the server's answer, which may differ from its own.
        let Some(name) = self.item(item, who).map(|it| it.name.clone()).filter(|_| self.is_authority()) else {
            return why;
        };
        if let Some(kind) = self.content.items.key(&name) {
            self.tell_player(who, || Notice::ItemRefused { item, kind, why });
        }
        if let (ItemRefusal::MissingPlace, Ok(kind)) = (why, self.character(who).map(|it| it.kind())) {
            self.warn(format!("a {kind:?} lacks a place that a {name:?} needs, so it cannot draw one"));
        }
        self.events.push(Event::ItemRefused { who, item, name, why });
        why
    }

    fn sequence(&mut self, id: Id) -> Option<&mut Sequence> {
        self.gear(id)?.sequence.as_mut()
    }

    /// Commits each step that takes no time, up to one that has a reach.
    fn take_next_steps(&mut self, id: Id) {
        let content = self.content.clone();
        loop {
            self.heed_cancel_tags(id);
            let Some(sequence) = self.sequence(id).filter(|it| it.reach.is_none()) else { break };
            let Some(name) = sequence.steps.front().map(|step| step.clip.clone()) else {
                self.stop_change(id);
                break;
            };
            match name.map(|name| (content.clips.key(&name), name)) {
                Some((Some(clip), name)) => {
                    sequence.reach = Some(Reach { clip, time: Time::ZERO, has_committed: false });
                    if content.clips[clip].notify(COMMIT).is_none() {
                        self.warn(format!("the reach {name:?} has no notify {COMMIT:?}, so its item moves as it ends"));
                    }
                    self.events.push(Event::ReachStarted { who: id, clip: name });
                }
                Some((None, name)) => {
                    self.warn(format!("there is no clip {name:?} for a reach, so its step is instant"));
                    self.commit(id, Time::ZERO);
                }
                None => _ = self.commit(id, Time::ZERO),
            }
        }
        self.settle_gear(id);
    }

    fn commit(&mut self, id: Id, blend: Time) -> Option<()> {
        let (content, step) = (self.content.clone(), self.sequence(id)?.steps.pop_front()?);
        // A client plays the reach, and the item follows on the server's word.
        if !self.is_authority() {
            self.settle_gear(id);
            return None;
        }
        let gear = self.gear(id)?;
        let [outgoing, incoming] = [step.outgoing, step.incoming].map(|item| Some(gear.carried(item?)?.id));
        // Kept with the gear, as a callback may be the first to settle.
        gear.told.blends = outgoing.into_iter().chain(incoming).map(|item| (item, blend)).collect();
        match outgoing {
            Some(item) if step.drops => self.put_on_ground(id, item),
            Some(item) => self.put_away(id, item),
            None => {}
        }
        if let Some(item) = incoming {
            self.take_in_hand(id, item, step.place.as_deref());
        }
        self.settle_gear(id);
        let code = content.characters[self.roster.get(id).ok()?.def].equipment.as_ref()?.planner.as_ref()?;
        content.extensions.planners[code.key()].committed(self, id, &step.note?);
        Some(())
    }

    /// Ends a running change where it is. The caller must then settle.
    pub(super) fn stop_change(&mut self, id: Id) {
        self.state.changing.remove(&id);
        if let Some(Reach { clip, .. }) = self.gear(id).and_then(|gear| gear.sequence.take()?.reach) {
            self.events.push(Event::ReachEnded { who: id, clip: self.content.clips.name(clip).clone(), is_cut: true });
        }
    }

    /// A move cuts what is left of a reach after the last commit.
    pub(crate) fn cut_last_reach(&mut self, id: Id) {
        if self.sequence(id).is_some_and(|it| !it.has_steps()) {
            self.stop_change(id);
            self.settle_gear(id);
        }
    }

    /// Stops a character's running change if it has one of its cancel tags.
    pub(crate) fn heed_cancel_tags(&mut self, id: Id) {
        let is_cancelled = self.roster.get(id).is_ok_and(|it| {
            let running = it.outfit(&self.content).filter(|(gear, _)| gear.sequence.is_some());
            running.is_some_and(|(_, body)| self.content.tags.has_any(&it.tags, &body.cancel_tags))
        });
        if is_cancelled {
            self.act(|world| {
                world.stop_change(id);
                world.settle_gear(id);
            });
        }
    }

    /// Before time passes, so that a tag that ends within this tick still counts.
    pub(crate) fn stop_cancelled_changes(&mut self) {
        for id in self.state.changing.clone() {
            self.heed_cancel_tags(id);
        }
    }

    pub(crate) fn advance_reaches(&mut self) {
        for id in self.state.changing.clone() {
            self.heed_cancel_tags(id);
            let mut left = self.tick_length;
            while let Some(rest) = self.advance_reach(id, left).filter(|&rest| rest > Time::ZERO) {
                left = rest;
            }
        }
    }

    pub(crate) fn raise_reach_notifies(&mut self, who: Id, clip: Key<ClipDef>, [before, now]: [Time; 2]) {
        let (marks, clip) = (&self.content.clips[clip].notifies, self.content.clips.name(clip));
        let mut crossed =
            Vec::from_iter(marks.iter().filter(|it| it.at <= now && (before < it.at || before == Time::ZERO)));
        crossed.sort_by_key(|mark| mark.at);
        self.events.extend(crossed.into_iter().map(|mark| Event::Notify {
            who,
            clip: clip.clone(),
            name: mark.name.clone(),
        }));
    }

    /// If the reach ends, the next one gets what is left of the time.
    fn advance_reach(&mut self, id: Id, by: Time) -> Option<Time> {
        let (content, reach) = (self.content.clone(), self.sequence(id)?.reach.as_mut()?);
        let Reach { clip, time: before, .. } = *reach;
        let (def, name) = (&content.clips[clip], content.clips.name(clip));
        reach.time += by;
        let (now, is_due) =
            (reach.time, !reach.has_committed && reach.time >= def.notify(COMMIT).unwrap_or(def.length));
        reach.has_committed |= is_due;
        self.raise_reach_notifies(id, clip, [before, now]);
        if is_due {
            self.commit(id, def.commit_blend);
        }
        // A callback may have started another change, whose reach is yet to advance.
        self.sequence(id)?.reach.take_if(|reach| reach.time >= def.length)?;
        self.events.push(Event::ReachEnded { who: id, clip: name.clone(), is_cut: false });
        self.take_next_steps(id);
        Some(now - def.length)
    }
}
