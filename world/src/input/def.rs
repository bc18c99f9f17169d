//! Keys, mappings and chords as they are authored.

use serde::{Deserialize, Serialize};

use crate::content::{Link, Linked, Name, Report, TagName, choice, def};
use crate::time::{Time, seconds};

def! {
    /// Keys, mappings and chords that come and go together.
    InputDef {
        /// Of the inputs that bind one key, the highest gets it, and of equals the one added last.
        priority: i32,
        /// From keys to input actions.
        keys: Vec<KeyDef>,
        /// From input actions to input tags.
        mappings: Vec<MappingDef>,
        /// From several input tags at once to another.
        chords: Vec<ChordDef>,
        /// How far apart a chord's presses may be. Only a character's own input sets it. Default 0.08; 0 turns chords off.
        chord_window: Time = seconds(0.08),
    }
}

def! {
    /// Binds a key to an input action. A key may have several.
    KeyDef {
        /// Whatever the host calls it.
        key: Name,
        /// Any name.
        action: Name,
        /// In place of the action's own.
        trigger: Option<Trigger>,
    }
}

choice! {
    /// When an input action fires.
    Trigger {
        /// As its key goes down.
        Press,
        /// As its key comes up, if it was down for less than this time. So a tap and a hold of one time never both fire.
        Tap(tap: Time),
        /// Once its key has been down for this time.
        Hold(hold: Time),
    }
}

def! {
    /// Binds an input action to an input tag.
    MappingDef {
        /// As a key names it.
        action: Name,
        /// Such as `Input.LightAttack`.
        input: TagName,
        /// Without all of these, the press is dropped.
        required_tags: Vec<TagName>,
    }
}

def! {
    /// Presses that together make another.
    ChordDef {
        /// What events call it.
        name: Name,
        /// Two or more input tags, in any order.
        members: Vec<TagName>,
        /// The press that it makes in their place.
        output: TagName,
        /// Of the chords that one press completes, only the highest fires.
        priority: i32,
    }
}

/// What has happened to an input action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Moment {
    /// Its trigger fired.
    Pressed,
    /// Its key came up after that.
    Released,
    /// Its key came up before its hold was long enough.
    ReleasedEarly,
}

impl Link for Moment {}

pub(crate) fn check(content: &Linked, report: &mut Report) {
    let is_bound =
        |action: &Name| content.inputs.iter().any(|(_, input)| input.keys.iter().any(|key| key.action == *action));
    let unbound =
        |action: &Name| format!("no key is bound to the action {action:?}, so it never fires; add one to `keys`");
    let of_inputs = content.inputs.iter().flat_map(|(_, input)| &input.mappings).map(|it| &it.action);
    let of_sets = content.ability_sets.iter().flat_map(|(_, set)| &set.abilities).filter_map(|it| it.action.as_ref());
    let mapped = foldhash::HashSet::from_iter(of_inputs.chain(of_sets));
    report.each_named("inputs", &content.inputs, |report, _, input| {
        report.each("keys", &input.keys, |report, key| {
            if !mapped.contains(&key.action) {
                report.warn_at(
                    "action",
                    "unmapped_action",
                    "nothing maps this action, so the key does nothing; add it to `mappings`",
                );
            }
        });
        report.each("mappings", &input.mappings, |report, mapping| {
            if !input.keys.iter().any(|key| key.action == mapping.action) {
                report.warn_at(
                    "action",
                    "unbound_action",
                    format_args!("this input binds no key to {:?}; add one to its `keys`", mapping.action),
                );
            }
        });
        report.each("chords", &input.chords, |report, chord| {
            let members = &chord.members;
            if members.len() < 2 || members.iter().enumerate().any(|(n, member)| members[..n].contains(member)) {
                report.error_at("members", "bad_chord", "a chord needs two or more different members; change them");
            }
            let is_rival = |other: &&ChordDef| !std::ptr::eq(*other, chord) && other.priority == chord.priority;
            let is_same = |other: &&ChordDef| {
                other.members.len() == members.len() && members.iter().all(|it| other.members.contains(it))
            };
            if let Some(other) = input.chords.iter().filter(is_rival).find(is_same) {
                report.warn_at(
                    "priority",
                    "tied_chords",
                    format_args!("{:?} has the same members and priority; raise one", other.name),
                );
            }
        });
    });
    report.each_named("triggers", &content.triggers, |report, action, _| {
        if !is_bound(action) {
            report.warn("unbound_action", unbound(action));
        }
    });
    report.each_named("ability_sets", &content.ability_sets, |report, _, set| {
        report.each("abilities", &set.abilities, |report, row| {
            row.action
                .iter()
                .filter(|action| !is_bound(action))
                .for_each(|action| report.warn_at("action", "unbound_action", unbound(action)));
        });
    });
    report.each_named("characters", &content.characters, |report, _, character| {
        if character.input.is_some() && character.graph.is_none() && character.equipment.is_none() {
            report.warn_at(
                "graph",
                "input_without_graph",
                "it has input and no graph, so only abilities can answer; give it one",
            );
        }
    });
}
