//! Times contenders in turns, so that a drifting machine slows them all alike.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use fracas_benches::{Contender, Workload};
use fracas_scenarios::crowd::Crowd;
use serde::Serialize;

const ROUNDS: usize = 7;
/// Each contender's turn goes round all the frames, as many times as fit in this.
const TURN: Duration = Duration::from_millis(30);
/// A crowd gets no more rounds after this long, once it has had the fewest.
const PATIENCE: Duration = Duration::from_secs(5);
const FEWEST_ROUNDS: usize = 3;

/// One contender's time on one crowd.
#[derive(Serialize)]
pub struct Measurement {
    pub workload: &'static str,
    pub characters: usize,
    pub threads: usize,
    pub contender: &'static str,
    /// The median over the rounds of a turn's mean.
    pub ns_per_character: f64,
    /// Percentiles of single runs.
    pub p50_us: f64,
    pub p99_us: f64,
}

#[derive(Default)]
struct Times {
    /// Seconds a run.
    runs: Vec<f64>,
    turns: Vec<f64>,
}

pub fn measure(
    workload: Workload,
    characters: usize,
    mut entrants: Vec<(NonZeroUsize, Box<dyn Contender>)>,
) -> Result<Vec<Measurement>, String> {
    let frames = workload.frames(characters);
    let mut expected = None;
    for (_, contender) in &mut entrants {
        contender.run(&frames[0], 0);
        let outcomes = contender.outcomes();
        if *expected.get_or_insert_with(|| outcomes.clone()) != outcomes {
            return Err(format!("{} gives other answers on {} at {characters}", contender.name(), workload.name()));
        }
    }

    let mut times: Vec<Times> = entrants.iter().map(|_| Times::default()).collect();
    let start = Instant::now();
    for _ in (0..ROUNDS).take_while(|&round| round < FEWEST_ROUNDS || start.elapsed() < PATIENCE) {
        for ((_, contender), times) in entrants.iter_mut().zip(&mut times) {
            times.take_turn(contender.as_mut(), &frames);
        }
    }
    let measurement = |((threads, contender), mut times): (&(NonZeroUsize, Box<dyn Contender>), Times)| Measurement {
        workload: workload.name(),
        characters,
        threads: threads.get(),
        contender: contender.name(),
        ns_per_character: percentile(&mut times.turns, 50) * 1e9 / characters as f64,
        p50_us: percentile(&mut times.runs, 50) * 1e6,
        p99_us: percentile(&mut times.runs, 99) * 1e6,
    };
    Ok(entrants.iter().zip(times).map(measurement).collect())
}

impl Times {
    fn take_turn(&mut self, contender: &mut dyn Contender, frames: &[Crowd]) {
        let (start, first) = (Instant::now(), self.runs.len());
        while start.elapsed() < TURN {
            for frame in frames {
                let run = Instant::now();
                contender.run(frame, self.runs.len() as u64);
                self.runs.push(run.elapsed().as_secs_f64());
            }
        }
        let runs = &self.runs[first..];
        self.turns.push(runs.iter().sum::<f64>() / runs.len() as f64);
    }
}

fn percentile(values: &mut [f64], percent: usize) -> f64 {
    *values.select_nth_unstable_by(values.len() * percent / 100, f64::total_cmp).1
}
