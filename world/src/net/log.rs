//! The notices that a server keeps until each client's next update, and which of them a client gets.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::DVec3;

use super::notices::{Notice, SharedBlow, Taken};
use super::sight::{STICKINESS, Sight};
use crate::damage::{HitEffect, Rows};
use crate::time::Time;
use crate::{Id, PlayId, World};

/// A cue that has waited for longer is dropped.
const LONGEST_WAIT: Time = Time::from_millis(250);

#[derive(Clone, Copy)]
pub(super) enum Audience {
    /// Those who know one of these characters, or, with no character, a place.
    Near(DVec3, [Option<Id>; 2]),
    Play(PlayId),
    Player(Id),
}

/// The notices that some client has yet to be offered.
#[derive(Clone, Default)]
pub(super) struct Log {
    pub entries: VecDeque<(Audience, Time, Notice)>,
    forgotten: usize,
}

/// One client's place in the log.
#[derive(Clone, Default)]
pub(super) struct Reader {
    /// With none, it is new and has missed nothing.
    read: Option<usize>,
    /// Cues that are over the budget, each with when it happened.
    waiting: Vec<(Time, Arc<SharedBlow>)>,
    /// As of its last update. A later play is news, and is shown from its start.
    pub plays_begun: u64,
}

impl Log {
    fn end(&self) -> usize {
        self.forgotten + self.entries.len()
    }

    pub fn forget_what_is_read<'a>(&mut self, readers: impl Iterator<Item = &'a Reader>) {
        let read = readers.filter_map(|reader| reader.read).min().unwrap_or(self.end());
        self.entries.drain(..read - self.forgotten);
        self.forgotten = read;
    }
}

impl Reader {
    pub fn read(&mut self, world: &World, sight: &Sight, centre: DVec3, player: Option<Id>) -> Vec<Notice> {
        let Some(log) = world.net.server.as_ref().map(|server| &server.log) else { return Vec::new() };
        let (reach, Some(read)) = (world.settings.net.near_radius * STICKINESS, self.read.replace(log.end())) else {
            self.plays_begun = world.state.plays_begun;
            return Vec::new();
        };
        let is_for_it = |audience| match audience {
            Audience::Near(_, ids) if player.is_some() && ids.contains(&player) => true,
            Audience::Near(place, ids) => {
                place.distance_squared(centre) <= reach * reach
                    && (ids == [None; 2] || ids.into_iter().flatten().any(|id| sight.knows(id)))
            }
            Audience::Play(play) => sight.knows_play(play),
            Audience::Player(id) => player == Some(id),
        };
        let unread = log.entries.range(read - log.forgotten..).filter(|entry| is_for_it(entry.0));
        let Some(budget) = world.settings.net.cues_per_update else {
            return unread.map(|entry| entry.2.clone()).collect();
        };

        let waited =
            std::mem::take(&mut self.waiting).into_iter().filter(|(at, _)| world.state.now - *at <= LONGEST_WAIT);
        let (all, mut spent) = (
            waited.map(|(at, blow)| (at, Notice::Blow(blow))).chain(unread.map(|it| (it.1, it.2.clone()))),
            BTreeMap::new(),
        );
        let within_budget = |(at, mut notice)| {
            if let Notice::Blow(blow) = &mut notice {
                let (spent, share) = (spent.entry(blow.attacker.or(blow.target)).or_insert(0), blow.share_for(player));
                let rows = blow.config.map_or(&[][..], |config| &world.content.damage[config].effects);
                let sends_cues = |n: u32| {
                    matches!(rows[n as usize].effect, Some(HitEffect::Cues(_))) && rows[n as usize].plays_any(share)
                };
                let is_over = |&n: &u32| {
                    *spent += u32::from(sends_cues(n));
                    sends_cues(n) && *spent > budget
                };
                let (over, kept): (Rows, Rows) = blow.rows.iter().copied().partition(is_over);
                Arc::make_mut(blow).rows = kept;
                let later =
                    || SharedBlow { is_whole: false, taken: Taken::Not, rows: over.clone(), ..SharedBlow::clone(blow) };
                self.waiting.extend((!over.is_empty()).then(|| (at, Arc::new(later()))));
            }
            notice
        };
        all.map(within_budget).collect()
    }
}
