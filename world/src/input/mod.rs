//! Input: from keys to actions, through chords and gates, to the graph or an ability.

mod chords;
mod def;
mod keys;
mod route;

use fracas_kernel::Tag;
use serde::Serialize;

pub(crate) use def::check;
pub use def::{ChordDef, InputDef, KeyDef, MappingDef, Moment, Trigger};
pub(crate) use route::Press;

use crate::character::Character;
use crate::content::{Key, Linked, Name, TagName};
use crate::error::Error;
use crate::{CharacterRef, Id, World};

/// What a character's keys are doing. Only its own peer has this.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Controls {
    /// In the order that they were added, each as often as it was.
    added: Vec<Key<InputDef>>,
    /// Bound or not, so that a repeat is never taken for a press.
    down: Vec<Name>,
    held: Vec<keys::Held>,
    /// Presses that may yet be part of a chord, oldest first.
    pending: Vec<chords::Pending>,
    /// The presses that were routed and are not yet released.
    real: Vec<(Name, Tag)>,
    is_suspended: bool,
    /// What that will be once the queue has been served.
    will_be_suspended: bool,
}

/// What the host has said since the last tick.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) enum Queued {
    Key(Name, bool),
    Suspend(bool),
    Press(Press),
}

/// One live way from an input action to an input tag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mapping<'a> {
    /// As a key names it.
    pub action: &'a Name,
    /// The input tag.
    pub input: &'a TagName,
    /// Its gate.
    pub required_tags: &'a [TagName],
}

impl Character {
    fn controls(&mut self) -> &mut Controls {
        self.controls.get_or_insert_default()
    }

    fn added_inputs<'a>(&self, content: &'a Linked) -> impl Iterator<Item = &'a InputDef> {
        self.controls.iter().flat_map(|controls| controls.added.iter().rev()).map(|&key| &content.inputs[key])
    }

    fn own_input<'a>(&self, content: &'a Linked) -> Option<&'a InputDef> {
        content.characters[self.def].input.as_ref().map(|name| &content.inputs[name.key()])
    }

    /// The latest first, and its own last.
    fn inputs<'a>(&self, content: &'a Linked) -> impl Iterator<Item = &'a InputDef> {
        self.added_inputs(content).chain(self.own_input(content))
    }

    fn mappings<'a>(&self, content: &'a Linked) -> Vec<Mapping<'a>> {
        let of_input = |input: &'a InputDef| {
            input.mappings.iter().map(|it| Mapping {
                action: &it.action,
                input: &it.input,
                required_tags: &it.required_tags,
            })
        };
        let starting_set =
            content.characters[self.def].ability_set.iter().filter(|set| self.granted_sets.contains(&set.key()));
        let rows = starting_set.flat_map(|set| &content.ability_sets[set.key()].abilities);
        let of_set = rows.filter_map(|row| {
            Some(Mapping { action: row.action.as_ref()?, input: row.input.as_ref()?, required_tags: &[] })
        });
        let mut live = Vec::new();
        for mapping in self
            .added_inputs(content)
            .flat_map(of_input)
            .chain(of_set)
            .chain(self.own_input(content).into_iter().flat_map(of_input))
        {
            if !live.contains(&mapping) {
                live.push(mapping);
            }
        }
        live
    }
}

impl<'a> CharacterRef<'a> {
    /// Its live mappings: those that were added, the latest first, then its starting abilities', then its own.
    pub fn mappings(&self) -> Vec<Mapping<'a>> {
        self.state().mappings(self.content)
    }

    /// The input actions that give an input tag, in that order. A prompt shows the first.
    pub fn actions_for(&self, input: &str) -> Vec<&'a Name> {
        self.mappings().into_iter().filter(|mapping| &**mapping.input == input).map(|mapping| mapping.action).collect()
    }

    /// Whether its presses are being dropped.
    pub fn is_input_suspended(&self) -> bool {
        self.state().controls.as_ref().is_some_and(|controls| controls.will_be_suspended)
    }
}

/// # Input
///
/// The next tick serves these in the order of the calls, so a press and its release within one tick both arrive.
impl World {
    /// A key has gone down. A repeat while it is down is ignored.
    pub fn key_down(&mut self, id: Id, key: &str) -> Result<(), Error> {
        self.queue(id, Queued::Key(key.into(), true))
    }

    /// A key has come up.
    pub fn key_up(&mut self, id: Id, key: &str) -> Result<(), Error> {
        self.queue(id, Queued::Key(key.into(), false))
    }

    /// Routes an input tag from AI, a menu or a script. It passes by chords, gates and suspension.
    pub fn inject(&mut self, id: Id, input: &str, moment: Moment) -> Result<(), Error> {
        self.queue(id, Queued::Press(Press::new(self.content.tags.find(input)?, moment)))
    }

    /// Gives an input tag to the graph alone. Its block tags still apply.
    pub fn feed_graph(&mut self, id: Id, input: &str, moment: Moment) -> Result<(), Error> {
        self.queue(
            id,
            Queued::Press(Press { skips_abilities: true, ..Press::new(self.content.tags.find(input)?, moment) }),
        )
    }

    /// Drops a character's presses, as during a menu, or stops doing so. Releases still go through.
    pub fn suspend_input(&mut self, id: Id, is_suspended: bool) -> Result<(), Error> {
        self.roster.get_mut(id)?.controls().will_be_suspended = is_suspended;
        self.queue(id, Queued::Suspend(is_suspended))
    }

    /// Adds an input's keys, mappings and chords to a character's own, at once. Each call needs its own removal.
    pub fn add_input(&mut self, id: Id, input: &str) -> Result<(), Error> {
        let input = self.content.inputs.find(input)?;
        self.roster.get_mut(id).map(|character| character.controls().added.push(input))
    }

    /// Takes back the latest addition of an input, at once. A key that is down still gives its release.
    pub fn remove_input(&mut self, id: Id, input: &str) -> Result<(), Error> {
        let (input, added) = (self.content.inputs.find(input)?, &mut self.roster.get_mut(id)?.controls().added);
        added.iter().rposition(|&key| key == input).map(|place| added.remove(place));
        Ok(())
    }

    pub(crate) fn queue(&mut self, id: Id, input: Queued) -> Result<(), Error> {
        self.roster.entity(id).map(|_| self.state.inputs.push((id, input)))
    }

    fn controls(&mut self, id: Id) -> Option<&mut Controls> {
        self.roster.get_mut(id).ok().map(Character::controls)
    }

    /// The tick's first phase.
    pub(crate) fn serve_input(&mut self) {
        for (id, press) in std::mem::take(&mut self.state.freed) {
            self.route(id, Press { skips_abilities: true, ..press });
        }
        for id in self.state.timing.clone() {
            self.fire_holds(id);
        }
        let mut inputs = std::mem::take(&mut self.state.inputs);
        inputs.sort_by_key(|&(id, _)| id);
        self.for_each_warm(
            inputs,
            |it| [it.0],
            |world, (id, input)| match input {
                Queued::Key(key, true) => world.press_key(id, key),
                Queued::Key(key, false) => world.release_key(id, &key),
                Queued::Suspend(is_suspended) => world.set_suspended(id, is_suspended),
                Queued::Press(press) => world.send(id, press),
            },
        );
        // After the presses, so that one on the window's very edge still completes its chord.
        for id in self.state.timing.clone() {
            self.expire_chords(id);
            if self.controls(id).is_none_or(|controls| controls.pending.is_empty() && controls.held.is_empty()) {
                self.state.timing.remove(&id);
            }
        }
    }
}
