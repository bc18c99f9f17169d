//! Saving, restoring and hashing a world's whole state.

use std::collections::BTreeSet;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::character::Character;
use crate::error::Error;
use crate::net::Net;
use crate::paired::Play;
use crate::telegraphs::Sights;
use crate::world::State;
use crate::{Event, World};

/// A world's state at one moment. It lives in memory, and is no file format.
#[derive(Clone)]
pub struct Snapshot {
    fingerprint: u64,
    state: State,
    characters: Vec<Character>,
    events: Vec<Event>,
    net: Net,
    warned: BTreeSet<String>,
    sights: Sights,
}

impl Snapshot {
    /// About how much memory it holds, in bytes.
    pub fn bytes(&self) -> usize {
        /// A few short lists, with what an allocator adds to each.
        const LISTS: usize = 320;
        // What it shares is counted, as it may come to be the last that has it.
        let boxed = |it: &Character| {
            it.gear.as_deref().map_or(0, |gear| size_of_val(gear) + LISTS)
                + it.controls.as_deref().map_or(0, |controls| size_of_val(controls) + LISTS)
        };
        let characters: usize =
            self.characters.iter().map(|it| size_of_val(it) + size_of_val(&*it.abilities) + boxed(it)).sum();
        let plays = self.state.plays.len() * 2 * size_of::<Play>();
        size_of::<Self>()
            + characters
            + plays
            + self.state.loose.len() * LISTS
            + size_of_val(&*self.events)
            + self.net.bytes()
    }
}

pub(crate) fn hash_of(value: &impl Serialize) -> u64 {
    xxh3_64(&postcard::to_vec(value).expect("state and definitions are plain data"))
}

/// # Snapshots
impl World {
    /// Saves everything but a game's own components.
    pub fn snapshot(&self) -> Result<Snapshot, Error> {
        self.snapshot_reusing(None)
    }

    /// The same, in the memory of one that is no longer wanted, if there is one. For a large crowd this is sooner.
    pub fn snapshot_reusing(&self, old: Option<Snapshot>) -> Result<Snapshot, Error> {
        if self.is_acting {
            return Err(Error::MidTick);
        }
        let mut characters = old.map(|old| old.characters).unwrap_or_default();
        characters.truncate(self.roster.len());
        characters.reserve_exact(self.roster.len() - characters.len());
        let mut filled = 0;
        for column in self.roster.ecs.archetypes().filter_map(|it| it.get::<&Character>()) {
            let (reused, fresh) = column.split_at(column.len().min(characters.len() - filled));
            characters[filled..].iter_mut().zip(reused).for_each(|(saved, character)| saved.become_like(character));
            characters.extend_from_slice(fresh);
            filled += column.len();
        }
        Ok(Snapshot {
            fingerprint: self.fingerprint,
            state: self.state.clone(),
            characters,
            events: self.events.clone(),
            net: self.net.clone(),
            warned: self.warned.clone(),
            sights: self.sights.clone(),
        })
    }

    /// Goes back, or forward, to a snapshot of this world or of one with the same content and settings.
    ///
    /// A character that is in both keeps its entity and the game's own components. One that comes back has none.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        if self.is_acting {
            return Err(Error::MidTick);
        }
        if snapshot.fingerprint != self.fingerprint {
            return Err(Error::ForeignSnapshot);
        }
        self.roster.restore(&snapshot.characters);
        self.state.clone_from(&snapshot.state);
        self.events.clone_from(&snapshot.events);
        self.scratch.delivered.clear();
        self.net.clone_from(&snapshot.net);
        self.warned.clone_from(&snapshot.warned);
        self.sights.clone_from(&snapshot.sights);
        Ok(())
    }

    /// A hash of the state, the same on every machine. It leaves out what only one peer shows, such as hit stop and markers.
    pub fn hash(&self) -> u64 {
        // A sum, so that the order of the entities does not matter.
        self.roster.ecs.query::<&Character>().iter().map(hash_of).fold(hash_of(&self.state), u64::wrapping_add)
    }
}
