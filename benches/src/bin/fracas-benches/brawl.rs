//! Times whole ticks of the built-in brawl, its AI included, in turns with `kiddo` on `find/melee`.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fracas_benches::{Workload, baselines};
use fracas_kernel::{Executor, Rayon};
use fracas_scenarios::{Run, Scenario};
use fracas_world::{EventKind, Extensions, Spawn, seconds};
use serde::Serialize;

use crate::measure::{Measurement, Times};
use crate::{Failure, HEADLINE_SIZE};

pub const NAME: &str = "world/brawl";
pub const VIEWED: &str = "world/viewed";
pub const IDLE: &str = "world/idle";
/// How many of the fighters are shown telegraphs in [`VIEWED`].
const VIEWERS: u32 = 64;
/// One in this many fights in [`IDLE`].
const IDLE_PER_FIGHTER: usize = 100;

/// How long to go on for.
#[derive(Clone, Copy)]
pub struct Effort {
    /// Game time before any timing.
    warm_up: f64,
    pub rounds: usize,
}

/// By six seconds, fighters are falling and being replaced at a steady rate.
pub const FULL: Effort = Effort { warm_up: 6.0, rounds: 9 };
pub const QUICK: Effort = Effort { warm_up: 2.5, rounds: 5 };
/// Long enough that the first tick, on caches that others have used, counts for little.
const TURN: Duration = Duration::from_millis(120);

/// What went on during the timed ticks. Rates are for a second of game time.
#[derive(Clone, Copy, Serialize)]
pub struct Fighting {
    /// Its time a character over that of `kiddo` for `find/melee` at 10,000 on one thread.
    pub times_kiddo: f64,
    /// The least that it was after any round.
    pub share_in_move: f64,
    pub hits_per_second: f64,
    pub plays_per_second: f64,
}

/// One brawl, which each thread count carries on in its turn.
struct Field {
    name: &'static str,
    run: Run,
    size: usize,
    /// By thread count.
    times: Vec<Times>,
    share_in_move: f64,
    /// As the timing began.
    totals: [f64; 3],
}

impl Field {
    fn new(name: &'static str, size: usize, thread_counts: usize, effort: Effort) -> Result<Self, Failure> {
        let fighters = if name == IDLE { size.div_ceil(IDLE_PER_FIGHTER) } else { size };
        let viewers = if name == VIEWED { VIEWERS } else { 0 };
        let mut run = Scenario::mixed_brawl(fighters.try_into()?, viewers).start(&Extensions::default())?;
        // The rest stand in ranks, well out of the fight's sight.
        for (rank, file) in (0..size - fighters).map(|n| (n / size.isqrt(), n % size.isqrt())) {
            let feet = [fighters.isqrt() + 20 + rank, file, 0].map(|steps| steps as f64 * 150.0);
            run.world.spawn("Soldier", Spawn::at(feet, [1.0, 0.0, 0.0]).team(1))?;
        }
        let run = warm_up(run, effort)?;
        let times = (0..thread_counts).map(|_| Times::default()).collect();
        Ok(Self { name, totals: totals(&run), run, size, times, share_in_move: 1.0 })
    }

    fn take_turns(&mut self, executors: &[Arc<dyn Executor>]) -> Result<(), fracas_world::Error> {
        for (executor, times) in executors.iter().zip(&mut self.times) {
            self.run.world.set_executor(executor.clone());
            times.turn(|ticks| {
                let start = Instant::now();
                while start.elapsed() < TURN {
                    let tick = Instant::now();
                    self.run.step()?;
                    ticks.push(tick.elapsed().as_secs_f64());
                }
                Ok::<_, fracas_world::Error>(())
            })?;
        }
        let world = &self.run.world;
        let in_move =
            world.ids().into_iter().filter(|&id| world.character(id).is_ok_and(|it| it.current_move().is_some()));
        self.share_in_move = self.share_in_move.min(in_move.count() as f64 / self.size as f64);
        Ok(())
    }
}

pub fn warm_up(mut run: Run, effort: Effort) -> Result<Run, Failure> {
    while run.world.now() < seconds(effort.warm_up) {
        run.step()?;
    }
    Ok(run)
}

/// Game seconds, hits and plays.
fn totals(run: &Run) -> [f64; 3] {
    [run.world.now().seconds(), run.count(EventKind::Hit) as f64, run.count(EventKind::PlayStarted) as f64]
}

/// Takes each workload's name with a size.
pub fn measure(
    brawls: &[(&'static str, usize)],
    threads: &[NonZeroUsize],
    effort: Effort,
) -> Result<Vec<Measurement>, Failure> {
    let executor = |&threads| Rayon::with_threads(threads).map(|rayon| Arc::new(rayon) as _);
    let executors: Vec<_> = threads.iter().map(executor).collect::<Result<_, _>>()?;
    let mut fields: Vec<_> =
        brawls.iter().map(|&(name, size)| Field::new(name, size, threads.len(), effort)).collect::<Result<_, _>>()?;
    let mut kiddo = baselines(Workload::FIND_MELEE, 1).into_iter().find(|it| it.name() == "kiddo").ok_or("no kiddo")?;
    let (frames, mut kiddo_times) = (Workload::FIND_MELEE.frames(HEADLINE_SIZE), Times::default());
    for _ in 0..effort.rounds {
        kiddo_times.take_turn(&mut *kiddo, &frames);
        fields.iter_mut().try_for_each(|field| field.take_turns(&executors))?;
    }

    let (first, first_size, mut measurements) = (fields[0].times[0].turns.clone(), fields[0].size, Vec::new());
    for Field { name, run, size, times, share_in_move, totals: before } in fields {
        let [seconds, hits, plays] = std::array::from_fn(|n| totals(&run)[n] - before[n]);
        let first = Vec::from_iter(first.iter().map(|turn| turn * size as f64 / first_size as f64));
        for (times, threads) in times.into_iter().zip(threads) {
            let fighting = Fighting {
                times_kiddo: times.over(&kiddo_times.turns) * HEADLINE_SIZE as f64 / size as f64,
                share_in_move,
                hits_per_second: hits / seconds,
                plays_per_second: plays / seconds,
            };
            let measurement = times.measurement(name, size, threads.get(), "fracas".to_owned(), &first);
            measurements.push(Measurement { fighting: Some(fighting), ..measurement });
        }
    }
    Ok(measurements)
}
