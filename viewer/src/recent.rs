//! What has lately happened, kept for long enough to be seen.

use std::collections::{BTreeMap, VecDeque};

use fracas_scenarios::{Line, Run};
use fracas_world::{Event, EventKind, Id, Inquest, MarkerId, Name, Pose, Time};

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
    Damage {
        amount: f64,
        is_fatal: bool,
        results: Vec<Name>,
    },
    Miss(String),
    Cue(Name),
    /// Where a client had its own character, before the server disagreed.
    Correction,
}

/// Each list is in order of time.
pub struct Recent {
    pub flashes: VecDeque<Flash>,
    pub searches: VecDeque<(Time, Inquest)>,
    pub presses: VecDeque<(Id, Time, String)>,
    /// Where each is, forward and right of its subject, so that it goes with one that is blended or dragged.
    pub markers: BTreeMap<MarkerId, [f64; 2]>,
}

impl Recent {
    pub const fn new() -> Self {
        Self { flashes: VecDeque::new(), searches: VecDeque::new(), presses: VecDeque::new(), markers: BTreeMap::new() }
    }

    /// Takes in the last tick of a player's client, or else of the server.
    pub fn note(&mut self, run: &mut Run, player: Option<Id>, is_watched: impl Fn(Id) -> bool) {
        let (at, inquests, world) = (run.world.now(), run.world_of_mut(player).take_inquests(), run.world_of(player));
        for inquest in &inquests {
            let refused = |why| format!("{} · finds nothing · {why}", inquest.search.as_deref().unwrap_or("a search"));
            self.presses.extend(inquest.explanation.answer.err().map(|why| (inquest.asker, at, refused(why))));
        }
        let pose = |id| world.character(id).ok().map(|it| it.pose());
        self.markers =
            world.markers().filter_map(|it| Some((it.id, offset_from(pose(it.subject)?, it.position)))).collect();
        let feet = |id| pose(id).map(|it| it.position);
        for event in run.news(player) {
            let (place, shows) = match *event {
                Event::Hit(ref hit) => (Some(hit.point), Shows::Contact),
                Event::Cue(ref cue) => (Some(cue.point), Shows::Cue(cue.tag.clone())),
                Event::Damaged { who, damage, is_fatal, ref results, .. } => {
                    (feet(who), Shows::Damage { amount: damage, is_fatal, results: results.clone() })
                }
                Event::HitMissed { target, .. } => (feet(target), Shows::Miss(run.line(event).phrases.swap_remove(0))),
                Event::PlayRefused { who, .. } if inquests.iter().any(|it| it.asker == who) => continue,
                Event::InputProcessed { who, .. }
                | Event::InputDropped { who, .. }
                | Event::PlayRefused { who, .. }
                | Event::ItemRefused { who, .. }
                | Event::RequestFailed { who, .. } => {
                    self.presses.extend(is_watched(who).then(|| (who, at, word_press(run.line(event)))));
                    continue;
                }
                Event::Corrected { from, .. } => (Some(from), Shows::Correction),
                _ => continue,
            };
            self.flashes.extend(place.map(|place| Flash { at, place: ground(place), shows }));
        }
        self.searches.extend(inquests.into_iter().map(|inquest| (at, inquest)));
        self.flashes.drain(..self.flashes.partition_point(|it| (at - it.at).seconds() > FLASH_SECONDS));
        self.searches.drain(..self.searches.len().saturating_sub(MOST_KEPT));
        self.presses.drain(..self.presses.len().saturating_sub(MOST_KEPT));
    }

    pub fn forget_after(&mut self, now: Time) {
        self.flashes.retain(|it| it.at <= now);
        self.searches.retain(|(at, _)| *at <= now);
        self.presses.retain(|(_, at, _)| *at <= now);
    }

    pub fn last_search_of(&self, id: Id) -> Option<&(Time, Inquest)> {
        self.searches.iter().rfind(|(_, inquest)| inquest.asker == id)
    }
}

pub fn offset_from(Pose { position, facing }: Pose, point: [f64; 3]) -> [f64; 2] {
    let [x, y] = [0, 1].map(|n| point[n] - position[n]);
    [x * facing[0] + y * facing[1], y * facing[0] - x * facing[1]]
}

fn word_press(line: Line) -> String {
    let is_refusal = ![EventKind::InputProcessed, EventKind::InputDropped].contains(&line.kind);
    let phrases = line.phrases.iter().filter(|phrase| *phrase != "pressed").map(|it| it.trim_start_matches("Input."));
    Vec::from_iter(is_refusal.then_some("refused").into_iter().chain(phrases)).join(" · ")
}
