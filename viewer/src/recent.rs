//! What has lately happened, kept for long enough to be seen.

use std::collections::VecDeque;

use fracas_scenarios::{Line, Run};
use fracas_world::{Event, Id, Inquest, Name, Time};

use crate::camera::{Ground, ground};

pub const PICK_SECONDS: f64 = 2.0;
pub const FLASH_SECONDS: f64 = 0.9;
/// Of searches and of presses. The older ones are shown again after a rewind.
const MOST_KEPT: usize = 512;

pub struct Flash {
    pub at: Time,
    pub place: Ground,
    pub shows: Shows,
}

pub enum Shows {
    Contact,
    Damage { amount: f64, is_fatal: bool, results: Vec<Name> },
    Miss(String),
    Cue(Name),
}

/// Each list is in order of time.
#[derive(Default)]
pub struct Recent {
    pub flashes: VecDeque<Flash>,
    pub searches: VecDeque<(Time, Inquest)>,
    pub presses: VecDeque<(Id, Line)>,
}

impl Recent {
    /// Takes in the last tick.
    pub fn note(&mut self, run: &mut Run, is_watched: impl Fn(Id) -> bool) {
        let at = run.world.now();
        self.searches.extend(run.world.take_inquests().into_iter().map(|inquest| (at, inquest)));
        let feet = |id| run.world.character(id).ok().map(|it| it.pose().position);
        for event in run.news() {
            let (place, shows) = match *event {
                Event::Hit(ref hit) => (Some(hit.point), Shows::Contact),
                Event::Cue(ref cue) => (Some(cue.point), Shows::Cue(cue.tag.clone())),
                Event::Damaged { who, damage, is_fatal, ref results, .. } => {
                    (feet(who), Shows::Damage { amount: damage, is_fatal, results: results.clone() })
                }
                Event::HitMissed { target, .. } => (feet(target), Shows::Miss(run.line(event).phrases.swap_remove(0))),
                Event::InputProcessed { who, .. }
                | Event::InputDropped { who, .. }
                | Event::PlayRefused { who, .. } => {
                    self.presses.extend(is_watched(who).then(|| (who, run.line(event))));
                    continue;
                }
                _ => continue,
            };
            self.flashes.extend(place.map(|place| Flash { at, place: ground(place), shows }));
        }
        self.flashes.drain(..self.flashes.partition_point(|it| (at - it.at).seconds() > FLASH_SECONDS));
        self.searches.drain(..self.searches.len().saturating_sub(MOST_KEPT));
        self.presses.drain(..self.presses.len().saturating_sub(MOST_KEPT));
    }

    pub fn forget_after(&mut self, now: Time) {
        self.flashes.retain(|it| it.at <= now);
        self.searches.retain(|(at, _)| *at <= now);
        self.presses.retain(|(_, line)| line.time <= now);
    }

    pub fn last_search_of(&self, id: Id) -> Option<&(Time, Inquest)> {
        self.searches.iter().rfind(|(_, inquest)| inquest.asker == id)
    }
}
