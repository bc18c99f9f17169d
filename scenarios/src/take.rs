//! A run that a person can play in, wind back and save.

use std::sync::Arc;

use fracas_kernel::Executor;
use fracas_world::{Error, Extensions, Id};

use crate::bookmarks::Bookmarks;
use crate::file::{Act, Deed, SCENARIO_VERSION, ScenarioDef};
use crate::{Findings, Run, Scenario, Work};

/// A scenario's run, and all that a person has done in it.
///
/// What was done is kept as lines of script, so it happens again after a [rewind](Self::rewind), until something else
/// is done in its place.
pub struct Take {
    /// To read. A change that does not go through [`play`](Self::play) is lost by a rewind, and spoils a replay.
    pub run: Run,
    extensions: Extensions,
    executor: Arc<dyn Executor>,
    /// In order of time.
    played: Vec<Deed>,
    /// How many of those have been done.
    done: usize,
    bookmarks: Bookmarks,
    furthest: u64,
}

impl Take {
    /// Starts a scenario. Moments to rewind to are kept within `memory` bytes.
    pub fn new(
        scenario: Scenario,
        extensions: &Extensions,
        executor: Arc<dyn Executor>,
        memory: usize,
    ) -> Result<Self, Findings> {
        let mut run = scenario.start(extensions)?;
        run.set_executor(executor.clone());
        let (extensions, bookmarks) = (extensions.clone(), Bookmarks::new(memory));
        Ok(Self { run, extensions, executor, played: Vec::new(), done: 0, bookmarks, furthest: 0 })
    }

    /// Has a new take do all that was done in an older one, as far as that still makes sense.
    pub fn inherit(&mut self, older: &Self) {
        self.played.clone_from(&older.played);
    }

    /// Whether anyone has done anything in it.
    pub fn is_played(&self) -> bool {
        !self.played.is_empty()
    }

    /// Whether something that was played at this very moment is yet to be done again.
    pub fn was_played_now(&self) -> bool {
        self.played.get(self.done).is_some_and(|deed| deed.at <= self.run.world.now())
    }

    /// The last tick that has been reached since the future last changed.
    pub fn furthest(&self) -> u64 {
        self.furthest
    }

    /// The memory that it holds for rewinding.
    pub fn rewind_bytes(&self) -> usize {
        self.bookmarks.bytes()
    }

    /// Does what was played at this moment, and runs one tick as [`Run::step_with`] does.
    pub fn step(&mut self, after: impl FnMut(Work)) -> Result<(), Error> {
        if self.run.world.ticks() == 0 && self.done == 0 {
            self.bookmarks.consider(&self.run)?;
        }
        self.catch_up()?;
        self.run.step_with(after)?;
        self.furthest = self.furthest.max(self.run.world.ticks());
        self.bookmarks.consider(&self.run)
    }

    /// Does what the script has due, and then what was played by now. The next step would do so anyway.
    pub fn catch_up(&mut self) -> Result<(), Error> {
        self.run.follow_script()?;
        while let Some(deed) = self.played.get(self.done).filter(|deed| deed.at <= self.run.world.now()) {
            match self.run.improvise(deed) {
                Ok(()) => self.done += 1,
                // It was inherited, and its character has gone from the file.
                Err(_) => drop(self.played.remove(self.done)),
            }
        }
        Ok(())
    }

    /// Has a character do something now, in place of all that was played later.
    pub fn play(&mut self, who: Id, does: Act) -> Result<(), Error> {
        self.catch_up()?;
        let deed = Deed { at: self.run.world.now(), who: (&self.run.title_of(who)).into(), does };
        self.run.improvise(&deed)?;
        self.played.truncate(self.done);
        self.played.push(deed);
        (self.done, self.furthest) = (self.played.len(), self.run.world.ticks());
        self.bookmarks.forget_after(self.furthest);
        Ok(())
    }

    /// Hands a character to a person. Its mind and its lines of the script stop, and it lets go of its keys.
    pub fn take_over(&mut self, who: Id) -> Result<(), Error> {
        self.play(who, Act::StopMind)?;
        let world = self.run.world_of(Some(who));
        let resume = world.character(who)?.is_input_suspended().then_some(Act::Suspend(false));
        let releases = world.keys_down(who).into_iter().map(Act::Release);
        releases.chain(resume).chain([Act::Steer([0.0; 2])]).try_for_each(|act| self.play(who, act))
    }

    /// Goes to a tick, or to one from which [`step`](Self::step) soonest reaches it.
    pub fn rewind(&mut self, tick: u64) -> Result<(), Error> {
        let (now, nearest) = (self.run.world.ticks(), self.bookmarks.latest_by(tick));
        if now <= tick && nearest.is_none_or(|it| it.tick() <= now) {
            return Ok(());
        }
        match nearest {
            Some(bookmark) => self.run.go_to(bookmark)?,
            None => self.start_again(),
        }
        self.done = self.played.partition_point(|deed| deed.at < self.run.world.now());
        Ok(())
    }

    /// Goes back to the start, and forgets all that was played.
    pub fn restart(&mut self) {
        (self.played, self.done, self.furthest) = Default::default();
        self.bookmarks.clear();
        self.start_again();
    }

    fn start_again(&mut self) {
        self.run = self.run.scenario().clone().start(&self.extensions).expect("it has started before");
        self.run.set_executor(self.executor.clone());
    }

    /// Whether anything has been done since the last tick, which a replay up to this moment would lack.
    pub fn is_between_ticks(&self) -> bool {
        self.run.world.ticks() == 0 || self.run.has_acted_since_tick()
    }

    /// A scenario that plays it up to its last tick, to the same hash. It includes no other file.
    pub fn replay(&self) -> ScenarioDef {
        let (def, now) = (&self.run.scenario().def, self.run.world.now());
        let played = &self.played[..self.played.partition_point(|deed| deed.at < now)];
        let handovers = Vec::from_iter(played.iter().filter(|deed| deed.does == Act::StopMind));
        let is_followed =
            |line: &&Deed| line.at <= now && handovers.iter().all(|it| it.who != line.who || line.at <= it.at);
        let mut script = Vec::from_iter(def.script.iter().filter(is_followed).chain(played).cloned());
        script.sort_by_key(|deed| deed.at);
        ScenarioDef {
            version: Some(SCENARIO_VERSION),
            schema: None,
            about: Some(format!("A replay of {now}, which ended with the hash {:016x}", self.run.world.hash())),
            include: Vec::new(),
            seconds: Some(now),
            script,
            expect_events: Vec::new(),
            expect_states: Vec::new(),
            ..def.clone()
        }
    }
}
