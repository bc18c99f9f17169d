//! From keys to the moments of input actions.

use fracas_kernel::Tag;
use serde::Serialize;

use super::{Controls, Moment, Trigger};
use crate::content::Name;
use crate::event::Dropped;
use crate::time::Time;
use crate::{Event, Id, World};

/// An input action whose key is down. It keeps its trigger and tags, so that losing its input leaves no key stuck.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct Held {
    key: Name,
    action: Name,
    trigger: Trigger,
    since: Time,
    /// The tags that it pressed, once it has fired.
    fired: Option<Vec<Tag>>,
    /// Whether its key has been down during a suspension, after which it must not fire.
    is_stale: bool,
}

impl World {
    pub(super) fn press_key(&mut self, id: Id, key: Name) {
        let (content, Ok(character)) = (self.content.clone(), self.roster.get_mut(id)) else { return };
        if character.controls().down.contains(&key) {
            return;
        }
        character.controls().down.push(key.clone());
        let Some(winner) = character.input_for(&content, &key) else {
            return self.events.push(Event::InputDropped { who: id, input: key, why: Dropped::Unbound });
        };
        let controls = character.controls();
        for def in winner.keys.iter().filter(|it| it.key == key) {
            let trigger = def.trigger.as_ref().or(content.triggers.get(&def.action)).cloned().unwrap_or(Trigger::Press);
            let (key, action, is_stale) = (key.clone(), def.action.clone(), controls.is_suspended);
            controls.held.push(Held { key, action, trigger, since: self.state.now, fired: None, is_stale });
        }
        self.state.timing.insert(id);
        self.fire_holds(id);
    }

    /// Fires each held action whose time has come, which for a plain press is at once.
    pub(super) fn fire_holds(&mut self, id: Id) {
        let now = self.state.now;
        let is_due = |held: &Held| match held.trigger {
            Trigger::Press => held.fired.is_none(),
            Trigger::Hold(time) => held.fired.is_none() && now - held.since >= time,
            Trigger::Tap(_) => false,
        };
        while let Some(place) = self.controls(id).and_then(|controls| controls.held.iter().position(is_due)) {
            let Some(held) = self.controls(id).map(|controls| controls.held[place].clone()) else { return };
            let tags = self.fired_by_another_key(id, &held.action).unwrap_or_else(|| self.fire(id, &held));
            self.controls(id).into_iter().for_each(|controls| controls.held[place].fired = Some(tags.clone()));
        }
    }

    /// An action on several keys is pressed by the first to fire it, and released by the last.
    fn fired_by_another_key(&mut self, id: Id, action: &Name) -> Option<Vec<Tag>> {
        self.controls(id)?.held.iter().filter(|held| held.action == *action).find_map(|held| held.fired.clone())
    }

    /// Presses each of an action's tags, and returns them.
    fn fire(&mut self, id: Id, held: &Held) -> Vec<Tag> {
        let tags = self.tags_of_action(id, &held.action);
        if tags.is_empty() {
            self.events.push(Event::InputDropped { who: id, input: held.action.clone(), why: Dropped::Unmapped });
        }
        for &tag in &tags {
            match held.is_stale {
                true => self.events.push(Event::InputDropped {
                    who: id,
                    input: self.content.tags.name(tag),
                    why: Dropped::Suspended,
                }),
                false => self.press(id, held.action.clone(), tag),
            }
        }
        tags
    }

    fn tags_of_action(&self, id: Id, action: &Name) -> Vec<Tag> {
        let (mappings, mut tags) =
            (self.roster.get(id).map(|it| it.mappings(&self.content)).unwrap_or_default(), Vec::new());
        for tag in mappings.iter().filter(|mapping| mapping.action == action).map(|mapping| mapping.input.tag()) {
            if !tags.contains(&tag) {
                tags.push(tag);
            }
        }
        tags
    }

    pub(super) fn release_key(&mut self, id: Id, key: &Name) {
        self.controls(id).into_iter().for_each(|controls| controls.down.retain(|down| down != key));
        let lift = |controls: &mut Controls| controls.held.extract_if(.., |held| held.key == *key).next();
        while let Some(held) = self.controls(id).and_then(lift) {
            if self.fired_by_another_key(id, &held.action).is_some() {
                continue;
            }
            let (tags, moment) = match (&held.fired, &held.trigger) {
                (Some(tags), _) => (tags.clone(), Moment::Released),
                (None, &Trigger::Tap(limit)) if self.state.now - held.since < limit => {
                    (self.fire(id, &held), Moment::Released)
                }
                (None, Trigger::Hold(_)) => (self.tags_of_action(id, &held.action), Moment::ReleasedEarly),
                (None, _) => continue,
            };
            tags.into_iter().for_each(|tag| self.release(id, held.action.clone(), tag, moment));
        }
    }

    pub(super) fn set_suspended(&mut self, id: Id, is_suspended: bool) {
        let Some(controls) = self.controls(id) else { return };
        controls.is_suspended = is_suspended;
        if is_suspended {
            controls.held.iter_mut().for_each(|held| held.is_stale = true);
            self.drop_pending(id);
        }
    }
}
