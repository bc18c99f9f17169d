//! Gameplay effects: tags and changes that last a while.

use serde::{Deserialize, Serialize};

use crate::abilities::AbilitySetDef;
use crate::content::{Key, TagName, def};
use crate::error::Error;
use crate::time::Time;
use crate::vitals::PoolAmount;
use crate::{Event, Id, World};

def! {
    /// Something that happens to a character, and may last. Applying it twice gives two, each with its own end.
    EffectDef {
        /// With none it lasts until it is removed, or for as long as the set that grants it. One that only
        /// changes pools ends at once.
        duration: Option<Time>,
        /// Held while it lasts.
        tags: Vec<TagName>,
        /// Multiplies walking speed while it lasts. Default 1.
        speed_scale: f64 = 1.0 => amount,
        /// Added once, as it starts.
        refill: Vec<PoolAmount>,
        /// Taken once, as it starts.
        drain: Vec<PoolAmount>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ActiveEffect {
    pub def: Key<EffectDef>,
    pub until: Time,
    pub granted_by: Option<Key<AbilitySetDef>>,
}

/// # Effects
impl World {
    /// Starts an effect on a character.
    pub fn apply_effect(&mut self, id: Id, effect: &str) -> Result<(), Error> {
        self.require_say(id)?;
        let effect = self.content.effects.find(effect)?;
        self.act(|world| world.start_effect(id, effect, None));
        Ok(())
    }

    /// Ends every copy of an effect on a character.
    pub fn remove_effect(&mut self, id: Id, effect: &str) -> Result<(), Error> {
        self.require_say(id)?;
        let effect = self.content.effects.find(effect)?;
        self.end_effects(id, |active| active.def == effect);
        Ok(())
    }

    pub(crate) fn start_effect(&mut self, id: Id, effect: Key<EffectDef>, granted_by: Option<Key<AbilitySetDef>>) {
        let (content, Ok(character)) = (self.content.clone(), self.roster.change(id)) else { return };
        let def = &content.effects[effect];
        let until = def.duration.map_or(Time::NEVER, |duration| self.state.now + duration);
        let lasts = def.duration.map_or(!def.tags.is_empty() || def.speed_scale != 1.0, |time| time > Time::ZERO);
        if lasts {
            character.effects.push(ActiveEffect { def: effect, until, granted_by });
            character.tags.add_all(&def.tags);
            character.wake = character.wake.min(until);
        }
        self.events.push(Event::EffectStarted { who: id, effect: content.effects.name(effect).clone() });
        for refill in &def.refill {
            self.add_to_pool(id, refill.pool.tag(), refill.amount);
        }
        self.pay(id, &def.drain);
        if !lasts {
            self.events.push(Event::EffectEnded { who: id, effect: content.effects.name(effect).clone() });
        }
    }

    pub(crate) fn end_effects(&mut self, id: Id, mut ends: impl FnMut(&ActiveEffect) -> bool) {
        let Ok(character) = self.roster.change(id) else { return };
        for ended in character.effects.extract_if(.., |active| ends(active)) {
            character.tags.remove_all(&self.content.effects[ended.def].tags);
            self.events.push(Event::EffectEnded { who: id, effect: self.content.effects.name(ended.def).clone() });
        }
    }
}
