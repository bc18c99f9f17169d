//! Chords, and the gate that comes after them.

use fracas_kernel::Tag;
use serde::Serialize;

use super::{ChordDef, InputDef, Moment, Press};
use crate::character::Character;
use crate::content::{Linked, Name};
use crate::event::Dropped;
use crate::time::Time;
use crate::{Event, Id, World};

/// A member's press, waiting for the rest of its chord.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct Pending {
    action: Name,
    tag: Tag,
    at: Time,
    /// Its release waits with it, so as never to overtake it.
    is_released: bool,
}

impl ChordDef {
    fn has(&self, tag: Tag) -> bool {
        self.members.iter().any(|member| member.tag() == tag)
    }

    /// Whether it has all of another's members, and more.
    fn extends(&self, other: &Self) -> bool {
        self.members.len() > other.members.len() && other.members.iter().all(|member| self.has(member.tag()))
    }

    fn is_complete(&self, pending: &[Pending]) -> bool {
        self.members.iter().all(|member| pending.iter().any(|it| it.tag == member.tag()))
    }
}

impl Character {
    /// The latest first.
    fn chords<'a>(&self, content: &'a Linked) -> Vec<&'a ChordDef> {
        self.inputs(content).flat_map(|input| input.chords.iter().rev()).collect()
    }

    fn chord_window(&self, content: &Linked) -> Time {
        self.own_input(content).map_or_else(|| InputDef::default().chord_window, |input| input.chord_window)
    }
}

impl World {
    pub(super) fn press(&mut self, id: Id, action: Name, tag: Tag) {
        let (content, Ok(character)) = (self.content.clone(), self.roster.get_mut(id)) else { return };
        let press = Pending { action, tag, at: self.state.now, is_released: false };
        let chords = character.chords(&content);
        if character.chord_window(&content) == Time::ZERO || !chords.iter().any(|chord| chord.has(tag)) {
            return self.pass_on(id, press);
        }
        // A repeat ends the wait of its earlier press, and so of those before that too.
        while self.controls(id).is_some_and(|controls| controls.pending.iter().any(|it| it.tag == tag)) {
            self.settle_oldest(id, &chords);
        }
        let Some(pending) = self.controls(id).map(|controls| &mut controls.pending) else { return };
        pending.push(press);
        let Some(best) = best_complete(&chords, pending, tag) else { return };
        let may_outdo = |other: &&ChordDef| other.extends(best) && other.priority >= best.priority;
        if !chords.iter().any(may_outdo) {
            self.fire_chord(id, best, &chords);
        }
    }

    pub(super) fn release(&mut self, id: Id, action: Name, tag: Tag, moment: Moment) {
        let Some(controls) = self.controls(id) else { return };
        if let Some(pending) =
            controls.pending.iter_mut().find(|it| moment == Moment::Released && it.tag == tag && it.action == action)
        {
            pending.is_released = true;
            return;
        }
        self.send_release(id, action, tag, moment);
    }

    /// Abilities hear only the release of a press that was routed.
    fn send_release(&mut self, id: Id, action: Name, tag: Tag, moment: Moment) {
        let Some(routed) = self.controls(id).map(|controls| &mut controls.routed) else { return };
        let place = routed.iter().position(|it| moment == Moment::Released && it.0 == action && it.1 == tag);
        let skips_abilities = place.map(|place| routed.remove(place)).is_none();
        self.send(id, Press { action: Some(action), skips_abilities, ..Press::new(tag, moment) });
    }

    pub(super) fn expire_chords(&mut self, id: Id) {
        let (content, now) = (self.content.clone(), self.state.now);
        while let Ok(character) = self.roster.get_mut(id) {
            let (chords, window) = (character.chords(&content), character.chord_window(&content));
            if character.controls().pending.first().is_none_or(|oldest| now - oldest.at < window) {
                return;
            }
            self.settle_oldest(id, &chords);
        }
    }

    /// Ends the wait of the oldest press, which goes on in a chord if one is complete, or else alone.
    fn settle_oldest(&mut self, id: Id, chords: &[&ChordDef]) {
        let Some(pending) = self.controls(id).map(|controls| &mut controls.pending) else { return };
        match best_complete(chords, pending, pending[0].tag) {
            Some(chord) => self.fire_chord(id, chord, chords),
            None => {
                let oldest = pending.remove(0);
                self.pass_on(id, oldest);
            }
        }
    }

    pub(super) fn drop_pending(&mut self, id: Id) {
        for pending in self.controls(id).map(|controls| std::mem::take(&mut controls.pending)).unwrap_or_default() {
            self.events.push(Event::InputDropped {
                who: id,
                input: self.content.tags.name(pending.tag),
                why: Dropped::Suspended,
            });
            self.send_waiting_release(id, pending);
        }
    }

    fn fire_chord(&mut self, id: Id, chord: &ChordDef, chords: &[&ChordDef]) {
        let Some(pending) = self.controls(id).map(|controls| &mut controls.pending) else { return };
        // A chord is meant to win over those within it.
        let is_tied = |other: &&&ChordDef| {
            other.priority == chord.priority
                && other.members.iter().any(|member| chord.has(member.tag()))
                && !chord.extends(other)
        };
        let rival = chords.iter().filter(is_tied).find(|other| **other != chord && other.is_complete(pending));
        let swallowed: Vec<_> = pending.extract_if(.., |it| chord.has(it.tag)).collect();
        if let Some(rival) = rival {
            self.warn(format!(
                "the chords {:?} and {:?} complete together at one priority; raise one",
                chord.name, rival.name
            ));
        }
        self.send(id, Press { chord: Some(chord.name.clone()), ..Press::new(chord.output.tag(), Moment::Pressed) });
        swallowed.into_iter().for_each(|member| self.send_waiting_release(id, member));
    }

    fn send_waiting_release(&mut self, id: Id, press: Pending) {
        if press.is_released {
            self.send_release(id, press.action, press.tag, Moment::Released);
        }
    }

    /// Routes a press that is part of no chord, if a gate lets it through.
    fn pass_on(&mut self, id: Id, press: Pending) {
        let (action, tag) = (&press.action, press.tag);
        let (content, Ok(character)) = (self.content.clone(), self.roster.get_mut(id)) else { return };
        let mappings = character.mappings(&content);
        let gates = mappings.iter().filter(|it| it.action == action && it.input.tag() == tag);
        let missing: Option<Vec<_>> =
            gates.map(|it| content.tags.first_missing(&character.tags, it.required_tags)).collect();
        if let Some(missing) = missing {
            let why = missing.first().map_or(Dropped::Unmapped, |tag| Dropped::Gated { tag: tag.name.clone() });
            self.events.push(Event::InputDropped { who: id, input: content.tags.name(tag), why });
        } else {
            character.controls().routed.push((action.clone(), tag));
            self.send(id, Press { action: Some(action.clone()), ..Press::new(tag, Moment::Pressed) });
        }
        self.send_waiting_release(id, press);
    }
}

/// Of the complete chords with a member, the highest, then the longest, then the latest.
fn best_complete<'a>(chords: &[&'a ChordDef], pending: &[Pending], member: Tag) -> Option<&'a ChordDef> {
    let complete = chords.iter().filter(|chord| chord.has(member) && chord.is_complete(pending));
    complete.min_by_key(|chord| std::cmp::Reverse((chord.priority, chord.members.len()))).copied()
}
