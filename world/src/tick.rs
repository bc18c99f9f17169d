//! One tick, phase by phase.

use fracas_kernel::Crew;

use crate::advance::{Intents, Shared, Step, Task};
use crate::error::Error;
use crate::index::Figure;
use crate::separation;
use crate::walls::Level;
use crate::{Event, Id, World};

const CHARACTERS_PER_TASK: usize = 1024;
/// Advancing fewer than this takes less time than waking a thread to do it.
const CHARACTERS_PER_THREAD: usize = 2048;
/// About the radius of a search for a blade's victims or for overlaps, in centimetres.
const USUAL_PROBE: f32 = 150.0;

/// A part of a tick, in the order that they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum TickPhase {
    /// Keys, chords and routing.
    Input,
    /// The batch of searches, and the targets of new moves.
    Pairing,
    /// Plays' clocks, and the travel that they ask for.
    Plays,
    /// Each character's clip, feet and pools.
    Advance,
    /// What blades touch, and who overlaps whom.
    Contacts,
    /// Notifies, windows and telegraphs.
    Notifies,
    /// Damage and hit effects.
    Hits,
    /// The ends of clips, roles, reaches and markers.
    Endings,
    /// What is sent to the other peers.
    Messages,
}

impl World {
    /// Runs one tick, and returns its events, after those of any calls since the last.
    pub fn step(&mut self) -> Result<&[Event], Error> {
        self.step_with(&mut |_| {})
    }

    /// The same, with a call as each phase ends. The world has no clock, so this is how a profiler times them.
    pub fn step_with(&mut self, after: &mut dyn FnMut(TickPhase)) -> Result<&[Event], Error> {
        if self.is_acting {
            return Err(Error::MidTick);
        }
        self.order_steering();
        self.take_orders();
        self.act(|world| world.run_phases(after));
        after(TickPhase::Endings);
        self.pace_players();
        self.speak();
        after(TickPhase::Messages);
        self.scratch.delivered.clear();
        std::mem::swap(&mut self.events, &mut self.scratch.delivered);
        Ok(self.events())
    }

    pub(crate) fn run_phases(&mut self, after: &mut dyn FnMut(TickPhase)) {
        self.serve_input();
        after(TickPhase::Input);
        self.serve_asks();
        self.aim_moves();
        after(TickPhase::Pairing);
        self.advance_plays();
        self.stop_cancelled_changes();
        after(TickPhase::Plays);
        self.state.now += self.tick_length;
        self.advance_characters();
        after(TickPhase::Advance);
        let mut intents = self.find_contacts();
        self.unsettle(&intents.jostled);
        after(TickPhase::Contacts);
        self.take_steps(&mut intents.steps);
        self.retarget(&intents.retargeting);
        after(TickPhase::Notifies);
        self.land_reports();
        self.land_touches(&mut intents.touches);
        after(TickPhase::Hits);
        self.time_markers();
        self.end_clips(&mut intents.ended_clips);
        self.settle_plays();
        self.advance_reaches();
        self.follow_markers();
        self.state.tick += 1;
        intents.clear();
        self.scratch.intents = intents;
    }

    /// What the last [`step`](Self::step) returned, or nothing after a [`restore`](Self::restore).
    pub fn events(&self) -> &[Event] {
        &self.scratch.delivered
    }

    /// The events of the calls since then, which the next step will return first.
    pub fn pending_events(&self) -> &[Event] {
        &self.events
    }

    /// Each character reads what is shared and writes only itself, so they can go in any order, on any thread.
    fn advance_characters(&mut self) {
        self.sync_kernel();
        let shared = Shared {
            content: &self.content,
            level: Level::new(&self.state.walls, self.physics.as_deref(), &self.settings.frame),
            kernel: &self.kernel,
            turns: &self.turns,
            now: self.state.now,
            tick_length: self.tick_length,
            separation: separation::Turns::new(self.settings.tick_rate, self.state.tick),
            has_viewers: self.sights.has_viewers(),
            is_client: !self.is_authority(),
            is_replaying: self.is_replaying(),
        };
        let crew = Crew::for_items(&*self.executor, self.roster.len(), CHARACTERS_PER_THREAD);
        let (figures, tasks) = (&mut self.scratch.figures, &mut self.scratch.tasks);
        figures.resize(self.roster.len(), Figure::NOBODY);
        self.roster.with_runs(CHARACTERS_PER_TASK, |runs| {
            tasks.resize_with(runs.len(), Task::default);
            let (mut rest, mut first) = (&mut figures[..], 0);
            let shares = runs.into_iter().zip(tasks).map(|(run, task)| {
                (task.first, first) = (first, first + run.len());
                (rest.split_off_mut(..run.len()).expect("each character has a figure"), run, task)
            });
            crew.for_each(shares, |(figures, run, task)| task.advance(shared, run, figures));
        });
        self.load_figures();
    }

    /// Finds what each blade touches and whom each walker overlaps, from where everyone now stands.
    fn find_contacts(&mut self) -> Intents {
        let (content, walls, figures, tasks) =
            (&*self.content, &**self.state.walls, &self.scratch.figures[..], &mut self.scratch.tasks);
        let probes = tasks.iter().map(Task::probes).sum();
        if probes > 0 {
            let stride = tasks.iter().map(|task| task.stride_squared).fold(0.0, f64::max).sqrt();
            let (near, widest) = (self.kernel.neighbourhood(probes, USUAL_PROBE), self.widest_radius);
            let crew = Crew::for_items(&*self.executor, probes, CHARACTERS_PER_THREAD / 4);
            let turns = separation::Turns::new(self.settings.tick_rate, self.state.tick);
            self.roster.with_runs(CHARACTERS_PER_TASK, |runs| {
                crew.for_each(runs.into_iter().zip(&mut *tasks), |(run, task)| {
                    let Task { first, sweeper, separator, prober, intents, .. } = task;
                    sweeper.run((content, walls, figures), (near, prober), widest + stride, &mut intents.touches);
                    for (place, push) in separator.run((content, figures), (near, prober), widest, &mut intents.jostled)
                    {
                        run[place - *first].motion.push = turns.per_tick(push);
                    }
                });
            });
        }
        let mut all = std::mem::take(&mut self.scratch.intents);
        tasks.iter_mut().for_each(|task| all.append(&mut task.intents));
        all
    }

    fn take_steps(&mut self, steps: &mut [(Id, Step)]) {
        steps.sort_by_key(|&(id, _)| id);
        self.place_onlookers();
        self.for_each_warm(
            &*steps,
            |it| [it.0],
            |world, &(id, step)| match step {
                Step::Expire => world.expire(id),
                Step::Notify(clip, notify, owner) => world.raise_notify(id, clip, notify, owner),
                Step::Announce(track, sign) => world.announce(id, track, sign),
                Step::OpenActionWindow => world.open_action_window(id),
                Step::CheckLock => world.check_lock(id),
            },
        );
    }

    fn end_clips(&mut self, ended: &mut [(Id, u32)]) {
        ended.sort_unstable();
        self.for_each_warm(
            &*ended,
            |it| [it.0],
            |world, &(id, number)| {
                if world.roster.get(id).is_ok_and(|it| it.track_numbered(number).is_some()) {
                    world.end_clip(id, false);
                }
            },
        );
    }
}
