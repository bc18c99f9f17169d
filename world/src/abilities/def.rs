//! Abilities as they are authored.

use std::sync::Arc;

use crate::clips::ClipDef;
use crate::content::{Linked, Name, Ref, Report, TagName, choice, def};
use crate::effects::EffectDef;
use crate::extend::Ability;
use crate::paired::SearchDef;
use crate::time::Time;
use crate::vitals::PoolAmount;

def! {
    /// Something that a character does outside its graph, on a press or on a gameplay event.
    AbilityDef {
        /// What it is, for others' cancel tags. Two are also flags: `Ability.InterruptsActionGraph` and
        /// `Ability.ForwardInputWhileActive`.
        tags: Vec<TagName>,
        /// Its owner needs all of these.
        required_tags: Vec<TagName>,
        /// Its owner must have none of these.
        blocked_tags: Vec<TagName>,
        /// As it starts, it cancels its owner's abilities that have any of these.
        cancel_tags: Vec<TagName>,
        /// Its owner holds these while it runs.
        held_tags: Vec<TagName>,
        /// From its start until it can start again.
        cooldown: Time,
        /// Paid as it starts.
        cost: Vec<PoolAmount>,
        /// Applied to its owner as it starts.
        effects: Vec<Ref<EffectDef>>,
        /// Played in place of any other clip. The ability ends with it, at the latest.
        clip: Option<Ref<ClipDef>>,
        /// By default, until its clip or paired action is over, or with neither no time at all.
        lasts: Lasts = Lasts::UntilDone,
        /// Gameplay events that start it, by hierarchy.
        triggered_by: Vec<TagName>,
        /// What else it does.
        does: Option<Behaviour>,
        /// Which peers run it.
        policy: Policy = Policy::LocalPredicted,
    }
}

choice! {
    /// How long an ability runs, unless it is cancelled.
    Lasts {
        /// Until its clip or its paired action is over.
        UntilDone,
        /// For a time.
        Seconds(seconds: Time),
        /// Until its key is released.
        WhileHeld,
        /// Until its key is pressed again.
        Toggle,
        /// Until code ends it.
        UntilEnded,
    }
}

choice! {
    /// What an ability does beyond its tags, effects and clip.
    Behaviour {
        /// It starts only if a search finds a paired action. If none fits it fails with `Ability.Fail.NoPairedAction`,
        /// which is also raised as a gameplay event.
        Paired(paired: Ref<SearchDef>),
        /// It engages the lock, switches it while steering, and otherwise clears it.
        LockOn,
        /// The game's own code.
        Custom(custom: Ref<Arc<dyn Ability>>),
    }
}

choice! {
    /// Which peers run an ability.
    Policy {
        /// Its owner's peer at once, and the server too.
        LocalPredicted,
        /// Only its owner's peer.
        LocalOnly,
        /// The server, which then tells the clients.
        ServerInitiated,
    }
}

def! {
    /// Abilities and effects that are granted together.
    AbilitySetDef {
        /// Of those that share an input, the first that can start gets the press.
        abilities: Vec<AbilityRow>,
        /// They last at most as long as the grant.
        effects: Vec<Ref<EffectDef>>,
    }
}

def! {
    /// One ability of a set, and its input.
    AbilityRow {
        /// What is granted.
        ability: Ref<AbilityDef>,
        /// With none, only events and code start it.
        input: Option<TagName>,
        /// An input action to map to that tag, if this is the character's starting set or a drawn item's.
        action: Option<Name>,
        /// Default 1.
        level: u32 = 1,
        /// Return the running move to the root, just before it starts.
        interrupts_graph: bool,
        /// Give presses and releases to it while it runs.
        forwards_input: bool,
    }
}

pub(crate) fn check(content: &Linked, report: &mut Report) {
    report.each_named("ability_sets", &content.ability_sets, |report, _, set| {
        report.each("abilities", &set.abilities, |report, row| {
            if row.action.is_some() && row.input.is_none() {
                report.error_at("input", "missing", "an action needs an input tag to map to; give one");
            }
            if row.input.is_none()
                && row.ability.known().is_some_and(|it| content.abilities[it].lasts == Lasts::WhileHeld)
            {
                report.warn_at(
                    "input",
                    "never_released",
                    "it lasts while held, and no key is bound to it; give it an input",
                );
            }
        });
    });
    report.each_named("abilities", &content.abilities, |report, _, ability| {
        if ability.clip.is_some() && matches!(ability.does, Some(Behaviour::Paired(_))) {
            report.error_at("clip", "clip_cuts_role", "it would cut the clip of the paired role; remove it");
        }
    });
}
