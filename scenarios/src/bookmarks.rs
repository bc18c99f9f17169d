//! Saved moments of a run to go back to, within a budget of memory.

use fracas_world::Error;

use crate::{Bookmark, Run};

/// The ticks between two, in a small fight and in the largest.
const SHORTEST_GAP: u64 = 30;
const LONGEST_GAP: u64 = 300;
/// A larger crowd waits longer, since each of its bookmarks holds up a frame.
const CHARACTERS_PER_TICK_OF_GAP: u64 = 400;
/// More would only slow the thinning.
const MOST: usize = 512;

pub(crate) struct Bookmarks {
    /// In order of their ticks, each with its bytes.
    saved: Vec<(Bookmark, usize)>,
    budget: usize,
    /// Of the last that was made, which the next will be much like.
    usual_bytes: usize,
}

impl Bookmarks {
    pub fn new(budget: usize) -> Self {
        Self { saved: Vec::new(), budget, usual_bytes: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.saved.iter().map(|it| it.1).sum()
    }

    pub fn latest_by(&self, tick: u64) -> Option<&Bookmark> {
        self.saved[..self.place_after(tick)].last().map(|it| &it.0)
    }

    pub fn clear(&mut self) {
        self.saved.clear();
    }

    pub fn forget_after(&mut self, tick: u64) {
        self.saved.truncate(self.place_after(tick));
    }

    /// Saves a run that has just ticked, if it has come far enough since the last.
    pub fn consider(&mut self, run: &Run) -> Result<(), Error> {
        let tick = run.world.ticks();
        let gap = (run.world.character_count() as u64 / CHARACTERS_PER_TICK_OF_GAP).clamp(SHORTEST_GAP, LONGEST_GAP);
        if self.usual_bytes > self.budget || self.latest_by(tick).is_some_and(|it| tick - it.tick() < gap) {
            return Ok(());
        }
        self.make_room(self.usual_bytes, tick);
        let bookmark = run.bookmark()?;
        self.usual_bytes = bookmark.bytes();
        self.saved.insert(self.place_after(tick), (bookmark, self.usual_bytes));
        self.make_room(0, tick);
        Ok(())
    }

    /// Drops those that leave the smallest gap for their distance from the present, so the recent past stays quick to reach.
    fn make_room(&mut self, bytes: usize, now: u64) {
        while self.saved.len() > MOST || self.bytes() + bytes > self.budget {
            let tick = |place: usize| self.saved.get(place).map(|it| it.0.tick());
            let worth = |place: usize| {
                let (own, before) = (self.saved[place].0.tick(), place.checked_sub(1).and_then(tick).unwrap_or(0));
                // The run can always be started again, so the one at its start is worth the least.
                let gap = if own == 0 { 0 } else { tick(place + 1).unwrap_or(own.max(now)) - before };
                gap as f64 / (own.abs_diff(now) + 1) as f64
            };
            let Some(least) = (0..self.saved.len()).min_by(|&a, &b| worth(a).total_cmp(&worth(b))) else { return };
            self.saved.remove(least);
        }
    }

    fn place_after(&self, tick: u64) -> usize {
        self.saved.partition_point(|it| it.0.tick() <= tick)
    }
}
