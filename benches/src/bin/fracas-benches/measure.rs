//! Times contenders in turns, so that a drifting machine slows them all alike.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use fracas_benches::{Contender, Host, Workload};
use fracas_scenarios::crowd::Crowd;
use serde::Serialize;

use crate::brawl::Fighting;

const ROUNDS: usize = 7;
/// Hosts differ from Rust by less than the machine drifts in a few rounds.
const ROUNDS_WITH_HOSTS: usize = 41;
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
    pub contender: String,
    /// The median over the rounds of a turn's mean.
    pub ns_per_character: f64,
    /// The median over the rounds of its time over the first contender's, which drift affects least.
    pub times_first: f64,
    /// Percentiles of single runs.
    pub p50_us: f64,
    pub p99_us: f64,
    #[serde(flatten)]
    pub fighting: Option<Fighting>,
}

/// A host program, and what to call it.
#[derive(Clone)]
pub struct HostCommand {
    pub name: String,
    pub command: Vec<String>,
}

enum Runner {
    Here(Box<dyn Contender>),
    Hosted(Host),
}

struct Entrant {
    name: String,
    threads: usize,
    runner: Runner,
    times: Times,
}

/// In seconds.
#[derive(Default)]
pub struct Times {
    runs: Vec<f64>,
    /// Each turn's mean.
    pub turns: Vec<f64>,
}

pub fn measure(
    workload: Workload,
    characters: usize,
    contenders: Vec<(NonZeroUsize, Box<dyn Contender>)>,
    hosts: &[HostCommand],
) -> Result<Vec<Measurement>, String> {
    let frames = workload.frames(characters);
    let (mut entrants, mut expected) = (Vec::new(), None);
    let mut enter = |name: &str, threads, runner, outcomes: Vec<_>| {
        if *expected.get_or_insert_with(|| outcomes.clone()) != outcomes {
            return Err(format!("{name} gives other answers on {} at {characters}", workload.name));
        }
        entrants.push(Entrant { name: name.to_owned(), threads, runner, times: Times::default() });
        Ok(())
    };
    for (threads, mut contender) in contenders {
        contender.run(&frames[0], 0);
        let (name, outcomes) = (contender.name(), contender.outcomes());
        enter(name, threads.get(), Runner::Here(contender), outcomes)?;
    }
    for HostCommand { name, command } in hosts {
        let (host, outcomes) = Host::start(command, workload, &frames).map_err(|error| format!("{name}: {error}"))?;
        enter(name, 1, Runner::Hosted(host), outcomes)?;
    }

    let (start, rounds) = (Instant::now(), if hosts.is_empty() { ROUNDS } else { ROUNDS_WITH_HOSTS });
    for _ in (0..rounds).take_while(|&round| round < FEWEST_ROUNDS || start.elapsed() < PATIENCE) {
        for entrant in &mut entrants {
            match &mut entrant.runner {
                Runner::Here(contender) => entrant.times.take_turn(&mut **contender, &frames),
                Runner::Hosted(host) => {
                    let turn = entrant.times.turn(|runs| host.take_turn(TURN, runs));
                    turn.map_err(|error| format!("{}: {error}", entrant.name))?;
                }
            }
        }
    }
    entrants.sort_by_key(|entrant| entrant.threads);
    let first = entrants.first().map(|entrant| entrant.times.turns.clone()).unwrap_or_default();
    let measurement = |it: Entrant| it.times.measurement(workload.name, characters, it.threads, it.name, &first);
    Ok(entrants.into_iter().map(measurement).collect())
}

impl Times {
    /// Counts the runs that `run` adds as one turn.
    pub fn turn<R>(&mut self, run: impl FnOnce(&mut Vec<f64>) -> R) -> R {
        let (first, result) = (self.runs.len(), run(&mut self.runs));
        let runs = &self.runs[first..];
        self.turns.push(runs.iter().sum::<f64>() / runs.len() as f64);
        result
    }

    pub fn take_turn(&mut self, contender: &mut dyn Contender, frames: &[Crowd]) {
        self.turn(|runs| {
            let start = Instant::now();
            while start.elapsed() < TURN {
                for frame in frames {
                    let run = Instant::now();
                    contender.run(frame, runs.len() as u64);
                    runs.push(run.elapsed().as_secs_f64());
                }
            }
        });
    }

    /// The median over the rounds of its turn over another's.
    pub fn over(&self, other_turns: &[f64]) -> f64 {
        percentile(&mut Vec::from_iter(self.turns.iter().zip(other_turns).map(|(own, other)| own / other)), 50)
    }

    pub fn measurement(
        mut self,
        workload: &'static str,
        characters: usize,
        threads: usize,
        contender: String,
        first_turns: &[f64],
    ) -> Measurement {
        Measurement {
            workload,
            characters,
            threads,
            contender,
            times_first: self.over(first_turns),
            ns_per_character: percentile(&mut self.turns, 50) * 1e9 / characters as f64,
            p50_us: percentile(&mut self.runs, 50) * 1e6,
            p99_us: percentile(&mut self.runs, 99) * 1e6,
            fighting: None,
        }
    }
}

pub fn percentile(values: &mut [f64], percent: usize) -> f64 {
    *values.select_nth_unstable_by(values.len() * percent / 100, f64::total_cmp).1
}
