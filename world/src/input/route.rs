//! The last three steps of a press: the graph's node, an ability or an item, and the graph's fallback.

use fracas_kernel::Tag;
use serde::{Deserialize, Serialize};

use super::Moment;
use crate::content::Name;
use crate::event::{Dropped, Outcome};
use crate::net::Order;
use crate::{Event, Id, World};

/// One moment of an input tag, on its way to whatever claims it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Press {
    pub tag: Tag,
    pub moment: Moment,
    pub action: Option<Name>,
    pub chord: Option<Name>,
    pub skips_abilities: bool,
    /// Set once a search of its has failed, so that it falls to the next that wants it.
    pub skips_searches: bool,
}

impl Press {
    pub fn new(tag: Tag, moment: Moment) -> Self {
        Self { tag, moment, action: None, chord: None, skips_abilities: false, skips_searches: false }
    }
}

impl World {
    /// Routes a new press, on the server too.
    pub(super) fn send(&mut self, id: Id, press: Press) {
        let Press { tag, moment, skips_abilities, .. } = press;
        self.order(|| Order::Press { tag, moment, skips_abilities });
        self.route(id, press);
    }

    pub(crate) fn route(&mut self, id: Id, press: Press) {
        if !self.roster.contains(id) {
            return;
        }
        let Some(press) = self.state.asks.let_by(id, press) else { return };
        let before_effects = self.events.len();
        let outcome =
            self.offer_to_node(id, &press).or_else(|| self.ability_outcome(id, &press)).unwrap_or_else(|| match press
                .moment
            {
                Moment::Pressed => self.fall_back(id, &press),
                Moment::Released | Moment::ReleasedEarly => Outcome::Dropped(Dropped::Unclaimed),
            });
        let Press { tag, moment, action, chord, .. } = press;
        self.events.insert(
            before_effects,
            Event::InputProcessed { who: id, action, chord, input: self.content.tags.name(tag), moment, outcome },
        );
        self.answer_raised();
    }

    fn ability_outcome(&mut self, id: Id, press: &Press) -> Option<Outcome> {
        if press.skips_abilities {
            return None;
        }
        match self.offer_to_abilities(id, press.tag, press.moment) {
            Some((name, Ok(()))) => Some(Outcome::Ability { name }),
            Some((name, Err(reason))) => Some(Outcome::Dropped(Dropped::AbilityFailed { name, reason })),
            None if press.moment == Moment::Pressed => self.offer_to_equipment(id, press.tag),
            None => None,
        }
    }
}
