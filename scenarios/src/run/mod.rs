//! A scenario in progress.

mod bookmark;
mod judge;
mod online;
mod start;
mod step;
mod timeline;

use std::sync::Arc;

use fracas_kernel::{Executor, Path};
use fracas_world::{Error, EventKind, Id, World};
use strum::VariantArray;

pub use bookmark::Bookmark;
pub use step::Work;
pub use timeline::Line;

use crate::Scenario;
use crate::check::Findings;
use crate::expect::Tally;
use crate::minds::Squad;
use crate::names::Names;
use crate::network::Client;

/// A scenario's world, with the script, the minds and the expectations that go with it.
///
/// It also does what the world leaves to a game: the dead can no longer be targeted or damaged.
pub struct Run {
    /// To read. Whatever changes it also changes what comes of the run.
    pub world: World,
    /// With a `network`, that world is the server's, and these are the players' machines.
    pub clients: Vec<Client>,
    plan: Arc<Plan>,
    progress: Progress,
}

/// What never changes.
struct Plan {
    scenario: Scenario,
    names: Names,
    warnings: Findings,
    /// How many of the first tick's events are from setting up.
    set_up_events: usize,
}

/// What changes outside the worlds and their links, and so goes into a bookmark too.
#[derive(Clone)]
struct Progress {
    /// The places of the script's lines and of the expected states that are yet to come, the next one last.
    deeds: Vec<usize>,
    states: Vec<usize>,
    squads: Vec<Squad>,
    tallies: Vec<Tally>,
    /// By kind of event.
    counts: Vec<u64>,
    /// States that were not as expected, lines of the script that could not be done, and refused messages.
    wrongs: Vec<(Path, String)>,
    has_acted_since_tick: bool,
}

impl Run {
    /// The server's or the only one, and the clients'.
    pub fn worlds_mut(&mut self) -> impl Iterator<Item = &mut World> {
        [&mut self.world].into_iter().chain(self.clients.iter_mut().map(|client| &mut client.world))
    }

    /// Sets where each of its worlds runs.
    pub fn set_executor(&mut self, executor: Arc<dyn Executor>) {
        self.worlds_mut().for_each(|world| world.set_executor(executor.clone()));
    }

    /// What it runs.
    pub fn scenario(&self) -> &Scenario {
        &self.plan.scenario
    }

    /// What its check found, none of it an error.
    pub fn warnings(&self) -> &Findings {
        &self.plan.warnings
    }

    /// Whether it has run for as long as its file says. It can be stepped on all the same.
    pub fn is_over(&self) -> bool {
        self.world.now() >= self.scenario().def.length()
    }

    /// The character that the file gives a name, or one of an army as in `#12`.
    pub fn id_of(&self, name: &str) -> Result<Id, Error> {
        self.plan.names.doer(&name.into())
    }

    /// The file's name for a character, unless it is one of an army.
    pub fn name_of(&self, id: Id) -> Option<&str> {
        self.plan.name_of(id)
    }

    /// That, or else its id as in `#12`.
    pub fn title_of(&self, id: Id) -> String {
        self.plan.title_of(id)
    }

    /// How many events of each kind there have been.
    pub fn counts(&self) -> impl Iterator<Item = (EventKind, u64)> {
        EventKind::VARIANTS.iter().copied().zip(self.progress.counts.iter().copied())
    }

    /// How many events of one kind there have been.
    pub fn count(&self, kind: EventKind) -> u64 {
        self.progress.counts[kind as usize]
    }
}

impl Plan {
    fn name_of(&self, id: Id) -> Option<&str> {
        self.scenario.def.characters.get((id.0 as usize).checked_sub(1)?).map(|actor| &*actor.name)
    }

    fn title_of(&self, id: Id) -> String {
        self.name_of(id).map_or_else(|| format!("#{id}"), str::to_owned)
    }
}
