//! Saving a whole run, and going back to that.

use fracas_world::{Error, Snapshot};

use super::{Progress, Run};
use crate::network::{Client, Connection};

/// A run at one moment, to [go back to](Run::go_to).
#[derive(Clone)]
pub struct Bookmark {
    tick: u64,
    snapshot: Snapshot,
    clients: Vec<(Snapshot, Connection)>,
    progress: Progress,
}

impl Bookmark {
    /// How many ticks had passed.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// About how much memory it holds. This looks at every character.
    pub fn bytes(&self) -> usize {
        let Progress { squads, deeds, tallies, .. } = &self.progress;
        let snapshots = self.clients.iter().map(|(snapshot, _)| snapshot).chain([&self.snapshot]).map(Snapshot::bytes);
        let lists = squads.iter().map(|squad| size_of_val(&*squad.members));
        snapshots.chain(lists).sum::<usize>() + size_of_val(&**deeds) + size_of_val(&**tallies)
    }
}

impl Run {
    /// Saves all of it: its worlds, its links, and how far its script, minds and expectations have got.
    pub fn bookmark(&self) -> Result<Bookmark, Error> {
        let clients = self.clients.iter().map(Client::save).collect::<Result<_, _>>()?;
        Ok(Bookmark {
            tick: self.world.ticks(),
            snapshot: self.world.snapshot()?,
            clients,
            progress: self.progress.clone(),
        })
    }

    /// Goes back, or forward, to a bookmark of this run.
    pub fn go_to(&mut self, bookmark: &Bookmark) -> Result<(), Error> {
        self.world.restore(&bookmark.snapshot)?;
        self.progress.clone_from(&bookmark.progress);
        self.clients.iter_mut().zip(&bookmark.clients).try_for_each(|(client, saved)| client.restore(saved))
    }
}
