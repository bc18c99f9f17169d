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
use crate::{AbilitySetDef, CharacterRef, Equippable, Id, ItemId, World};

/// What a character's keys are doing. Only its own peer has this.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Controls {
    /// In the order that they were added, each as often as it was.
    added: Vec<Layer>,
    /// Bound or not, so that a repeat is never taken for a press.
    down: Vec<Name>,
    held: Vec<keys::Held>,
    /// Presses that may yet be part of a chord, oldest first.
    pending: Vec<chords::Pending>,
    /// The presses that were routed and are not yet released.
    routed: Vec<(Name, Tag)>,
    is_suspended: bool,
    /// What that will be once the queue has been served.
    will_be_suspended: bool,
}

/// Something that maps actions, and the drawn item that brought it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
enum Layer {
    Input(Key<InputDef>, Option<ItemId>),
    Set(Key<AbilitySetDef>, Option<ItemId>),
}

/// What the host has said since the last tick.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) enum Queued {
    Key(Name, bool),
    Suspend(bool),
    Press(Press),
    Request(crate::Request),
    Interrupt(Key<crate::AbilityDef>),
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

    /// The latest first.
    fn layers(&self) -> impl Iterator<Item = Layer> {
        self.controls.iter().flat_map(|controls| controls.added.iter().rev().copied())
    }

    pub(crate) fn bind_item(&mut self, content: &Linked, item: ItemId, def: &Equippable) {
        let has_actions =
            |set: &Key<AbilitySetDef>| content.ability_sets[*set].abilities.iter().any(|row| row.action.is_some());
        let sets =
            def.ability_sets.iter().map(|name| name.key()).filter(has_actions).map(|set| Layer::Set(set, Some(item)));
        let layers = def.input.iter().map(|name| Layer::Input(name.key(), Some(item))).chain(sets);
        layers.for_each(|layer| self.controls().added.push(layer));
    }

    pub(crate) fn unbind_item(&mut self, item: ItemId) {
        let is_its =
            |layer: &Layer| matches!(*layer, Layer::Input(_, Some(it)) | Layer::Set(_, Some(it)) if it == item);
        self.controls.iter_mut().for_each(|controls| controls.added.retain(|layer| !is_its(layer)));
    }

    fn own_input<'a>(&self, content: &'a Linked) -> Option<&'a InputDef> {
        content.characters[self.def].input.as_ref().map(|name| &content.inputs[name.key()])
    }

    /// The latest first, and its own last.
    fn inputs<'a>(&self, content: &'a Linked) -> impl Iterator<Item = &'a InputDef> {
        let added = self.layers().filter_map(|layer| if let Layer::Input(key, _) = layer { Some(key) } else { None });
        added.map(|key| &content.inputs[key]).chain(self.own_input(content))
    }

    fn input_for<'a>(&self, content: &'a Linked, key: &Name) -> Option<&'a InputDef> {
        let binding = self.inputs(content).filter(|input| input.keys.iter().any(|it| it.key == *key));
        binding.min_by_key(|input| std::cmp::Reverse(input.priority))
    }

    fn mappings<'a>(&self, content: &'a Linked) -> Vec<Mapping<'a>> {
        let mut live = Vec::new();
        let mut add = |mapping| live.extend((!live.contains(&mapping)).then_some(mapping));
        let kind = &content.characters[self.def];
        let own_set = kind.ability_set.iter().map(|name| Layer::Set(name.key(), None));
        for layer in self.layers().chain(own_set).chain(kind.input.iter().map(|name| Layer::Input(name.key(), None))) {
            match layer {
                Layer::Input(key, _) => {
                    for MappingDef { action, input, required_tags } in &content.inputs[key].mappings {
                        add(Mapping { action, input, required_tags });
                    }
                }
                Layer::Set(key, _) => {
                    let rows = content.ability_sets[key]
                        .abilities
                        .iter()
                        .filter(|_| self.abilities.granted_sets.contains(&key));
                    for (action, input) in rows.filter_map(|row| row.action.as_ref().zip(row.input.as_ref())) {
                        add(Mapping { action, input, required_tags: &[] });
                    }
                }
            }
        }
        live
    }
}

impl<'a> CharacterRef<'a> {
    /// Its live mappings: those that were added or drawn, the latest first, then its starting abilities', then its own.
    pub fn mappings(&self) -> Vec<Mapping<'a>> {
        self.state.mappings(self.content)
    }

    /// The input actions that give an input tag, in that order. A prompt shows the first.
    pub fn actions_for(&self, input: &str) -> Vec<&'a Name> {
        self.mappings().into_iter().filter(|mapping| &**mapping.input == input).map(|mapping| mapping.action).collect()
    }

    /// The keys that it answers to now. Of the inputs that bind one key, only that which would get it is listed.
    pub fn keys(&self) -> Vec<&'a KeyDef> {
        let state = self.state;
        let inputs = Vec::from_iter(state.inputs(self.content));
        let wins =
            |input, def: &KeyDef| state.input_for(self.content, &def.key).is_some_and(|it| std::ptr::eq(it, input));
        let mut keys: Vec<&KeyDef> = Vec::new();
        for input in inputs.into_iter().rev() {
            let new = Vec::from_iter(input.keys.iter().filter(|def| wins(input, def) && !keys.contains(def)));
            keys.extend(new);
        }
        keys
    }

    /// The chords that it answers to now.
    pub fn chords(&self) -> Vec<&'a ChordDef> {
        self.state.inputs(self.content).flat_map(|input| &input.chords).collect()
    }

    /// Whether its presses are being dropped.
    pub fn is_input_suspended(&self) -> bool {
        self.state.controls.as_ref().is_some_and(|controls| controls.will_be_suspended)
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

    /// The keys that a character has down, as the next tick will find them.
    pub fn keys_down(&self, id: Id) -> Vec<Name> {
        let mut down =
            self.roster.get(id).ok().and_then(|it| Some(it.controls.as_ref()?.down.clone())).unwrap_or_default();
        for (_, input) in self.state.inputs.iter().filter(|(who, _)| *who == id) {
            if let Queued::Key(key, is_down) = input {
                down.retain(|other| other != key);
                down.extend(is_down.then(|| key.clone()));
            }
        }
        down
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
        self.require_control(id)?;
        self.roster.get_mut(id)?.controls().will_be_suspended = is_suspended;
        self.queue(id, Queued::Suspend(is_suspended))
    }

    /// Adds an input's keys, mappings and chords to a character's own, at once. Each call needs its own removal.
    pub fn add_input(&mut self, id: Id, input: &str) -> Result<(), Error> {
        self.require_control(id)?;
        let input = self.content.inputs.find(input)?;
        self.roster.get_mut(id).map(|character| character.controls().added.push(Layer::Input(input, None)))
    }

    /// Takes back the latest addition of an input, at once. A key that is down still gives its release.
    pub fn remove_input(&mut self, id: Id, input: &str) -> Result<(), Error> {
        self.require_control(id)?;
        let (input, added) = (self.content.inputs.find(input)?, &mut self.roster.get_mut(id)?.controls().added);
        added.iter().rposition(|&layer| layer == Layer::Input(input, None)).map(|place| added.remove(place));
        Ok(())
    }

    pub(crate) fn queue(&mut self, id: Id, input: Queued) -> Result<(), Error> {
        self.require_control(id).map(|()| self.state.inputs.push((id, input)))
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
                Queued::Request(request) => world.serve_request(id, request),
                Queued::Interrupt(ability) => world.interrupt_for(id, ability),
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
