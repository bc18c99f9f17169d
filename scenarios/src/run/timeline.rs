//! A run's events, as lines to read.

use std::fmt;

use fracas_format::wording::plain;
use fracas_world::{Dropped, Event, EventKind, Id, Moment, Outcome, Time};

use super::{Plan, Run};

/// One line of a timeline.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// The end of its tick.
    pub time: Time,
    /// Whom it is about, if anyone. One of an army goes by its id, as in `#12`.
    pub who: String,
    /// What happened.
    pub kind: EventKind,
    /// The rest, as expectations match it.
    pub phrases: Vec<String>,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (who, phrases) = (plain(&self.who), plain(&self.phrases.join(", ")));
        f.write_str(format!("{:7.3}  {who:10} {:16} {phrases}", self.time.seconds(), self.kind).trim_end())
    }
}

impl Run {
    /// The last tick's events, without the chatter: how everyone was equipped at the start, each marker's updates, and
    /// releases that nothing wants. They are those of a player's client, or else the server's.
    pub fn news(&self, player: Option<Id>) -> impl Iterator<Item = &Event> {
        let set_up = player.and_then(|id| self.client_of(id)).map_or(self.plan.set_up_events, |it| it.set_up_events);
        // There are none after going to a bookmark.
        let events = self.world_of(player).events();
        let (set_up, rest) =
            events.split_at_checked(if self.world.ticks() == 1 { set_up } else { 0 }).unwrap_or_default();
        let is_news = |event: &&Event| match event {
            Event::InputProcessed { moment, outcome: Outcome::Dropped(Dropped::Unclaimed), .. } => {
                *moment == Moment::Pressed
            }
            event => event.kind() != EventKind::MarkerUpdated,
        };
        let set_up = set_up.iter().filter(|event| matches!(event, Event::Spawned { .. } | Event::Warning { .. }));
        set_up.chain(rest.iter().filter(is_news))
    }

    /// One of the last tick's events, as the timeline shows it.
    pub fn line(&self, event: &Event) -> Line {
        self.plan.line(event, self.world.now())
    }
}

impl Plan {
    pub(super) fn line(&self, event: &Event, time: Time) -> Line {
        let name_of = |id| self.title_of(id);
        let mut phrases = event.phrases(name_of);
        if let Event::Spot { spot, .. } = event
            && let Some(placed) = self.scenario.def.spots.get(spot.0 as usize - 1)
        {
            phrases[0] = placed.name.to_string();
        }
        Line { time, who: event.who().map(name_of).unwrap_or_default(), kind: event.kind(), phrases }
    }
}
