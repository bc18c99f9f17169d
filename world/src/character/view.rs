//! Reading a character.

use std::fmt;

use fracas_kernel::Frame;
use hecs::Entity;

use super::{Character, Control, Id};
use crate::content::{Linked, Name};
use crate::error::Error;
use crate::roster::{Roster, WARM_BATCH};
use crate::space::Pose;
use crate::time::Time;
use crate::{PlayId, World};

/// A character, to read.
#[derive(Clone, Copy)]
pub struct CharacterRef<'a> {
    pub(crate) roster: &'a Roster,
    pub(crate) state: &'a Character,
    pub(crate) content: &'a Linked,
    pub(crate) frame: &'a Frame,
    pub(crate) entity: Entity,
}

/// The clip that a character is playing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playing<'a> {
    /// Its name.
    pub clip: &'a Name,
    /// Its true time, which the rules follow.
    pub time: Time,
    /// The time to show. During a hit stop it stands still.
    pub shown_time: Time,
    /// Its present rate, with any slow.
    pub rate: f64,
}

impl<'a> CharacterRef<'a> {
    /// Its id.
    pub fn id(&self) -> Id {
        self.state.id
    }

    /// Its entity in [`World::ecs`]. Unlike its id, that may differ between peers and after a restore.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// The kind that it was spawned as.
    pub fn kind(&self) -> &'a Name {
        self.content.characters.name(self.state.def)
    }

    /// Where it stands.
    pub fn pose(&self) -> Pose {
        self.state.stance.to_host(self.frame)
    }

    /// Where the last tick wanted it, from walking, root motion and travel. A host that moves it goes there as far as
    /// its own physics allows, and then calls [`World::set_pose`].
    pub fn wanted_pose(&self) -> Pose {
        let state = self.state;
        state.motion.wanted.unwrap_or(state.stance).to_host(self.frame)
    }

    /// Whether it is travelling to a slot, and so should pass through other characters.
    pub fn ignores_crowd(&self) -> bool {
        self.state.motion.is_carried
    }

    /// Its top walking speed now, in centimetres a second.
    pub fn speed(&self) -> f64 {
        self.state.top_speed(self.content)
    }

    /// Its team, if it has one.
    pub fn team(&self) -> Option<u32> {
        self.state.team
    }

    /// Who decides what it does.
    pub fn control(&self) -> Control {
        self.state.control
    }

    /// Whether it holds a tag or one below it. Nobody holds a tag that the content lacks.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.content.tags.get(tag).is_some_and(|tag| self.content.tags.has(&self.state.tags, tag))
    }

    /// Its tags from every source, sorted.
    pub fn tags(&self) -> Vec<Name> {
        self.content.tags.sorted_names(&self.state.tags)
    }

    /// What it has in a pool, if it has that pool.
    pub fn pool(&self, pool: &str) -> Option<f64> {
        self.state.pool(self.content, self.content.tags.get(pool)?)
    }

    /// What it has in its health pool.
    pub fn health(&self) -> Option<f64> {
        let state = self.state;
        state.pool(self.content, self.content.characters[state.def].health.tag())
    }

    /// Its move, unless its graph is at the root.
    pub fn current_move(&self) -> Option<&'a Name> {
        self.state.current_move().map(|key| self.content.moves.name(key))
    }

    /// Its clip, from a move, an ability or a role.
    pub fn playing(&self) -> Option<Playing<'a>> {
        let state = self.state;
        let track = state.track.as_ref()?;
        let held = state.hold.map(|hold| hold.shown);
        let clip = self.content.clips.name(track.clip);
        Some(Playing { clip, time: track.time, shown_time: held.unwrap_or(track.time), rate: track.present_rate() })
    }

    /// Whether hit stop is holding its pose.
    pub fn is_held_by_hit_stop(&self) -> bool {
        self.state.hold.is_some()
    }

    /// The time until its next trace window opens, or else until its telegraph counts down.
    pub fn time_to_impact(&self) -> Option<Time> {
        self.state.time_to_impact()
    }

    /// Whether an ability of its is running.
    pub fn is_using(&self, ability: &str) -> bool {
        self.content.abilities.key(ability).is_some_and(|key| self.state.abilities.is_running(key))
    }

    /// The level that an ability was granted at, if it was.
    pub fn ability_level(&self, ability: &str) -> Option<u32> {
        let ability = self.content.abilities.key(ability)?;
        self.state
            .abilities
            .grants
            .iter()
            .find(|grant| grant.ability == ability)
            .map(|grant| grant.row(self.content).level)
    }

    /// The play that it is cast in, even before its role joins.
    pub fn play(&self) -> Option<PlayId> {
        self.state.play
    }

    /// Whom its attack is aimed at.
    pub fn target(&self) -> Option<Id> {
        self.state.target.filter(|&id| self.roster.contains(id))
    }

    /// Whom it is locked on to.
    pub fn lock(&self) -> Option<Id> {
        self.state.lock.filter(|&id| self.roster.contains(id))
    }
}

impl fmt::Debug for CharacterRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("CharacterRef").field("id", &self.id()).field("kind", self.kind()).finish_non_exhaustive()
    }
}

impl World {
    /// Reads a character.
    pub fn character(&self, id: Id) -> Result<CharacterRef<'_>, Error> {
        self.roster.view(&self.content, &self.settings.frame, id)
    }

    /// [`character`](Self::character) for each of a list. In a large crowd this is sooner, as it fetches ahead.
    pub fn characters(&self, ids: &[Id]) -> impl Iterator<Item = Result<CharacterRef<'_>, Error>> {
        ids.chunks(WARM_BATCH).flat_map(|batch| {
            self.roster.warm(batch.iter().copied());
            batch.iter().map(|&id| self.character(id))
        })
    }

    /// How many there are.
    pub fn character_count(&self) -> usize {
        self.roster.len()
    }

    /// Everyone's id, in rising order.
    pub fn ids(&self) -> Vec<Id> {
        self.roster.sorted_ids()
    }
}
