//! The command line, and what it asks to have timed.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use fracas_benches::{Contender, Fracas, Workload, baselines, scalar_grid};
use fracas_kernel::Backend;

use crate::measure::HostCommand;
use crate::{HEADLINE_SIZE, brawl, online, table};

const ONE: NonZeroUsize = NonZeroUsize::MIN;
const TWO: NonZeroUsize = NonZeroUsize::new(2).unwrap();
const SIZES: [usize; 4] = [100, HEADLINE_SIZE, 100_000, 1_000_000];
pub const MIDDLE_SIZES: [usize; 2] = [HEADLINE_SIZE, 100_000];

/// Times Fracas and the baselines side by side, after checking that all give the same answers.
#[derive(Parser)]
pub struct Options {
    /// Only 10,000 characters on one thread, Fracas alone at 100,000 on one and two, and the brawl.
    #[arg(long, conflicts_with_all = ["characters", "threads"])]
    pub quick: bool,
    /// In place of the headline workloads, those that each lean on one feature, beside scalar-grid alone.
    #[arg(long, conflicts_with = "quick")]
    wide: bool,
    /// In place of the headline workloads, copies of a recorded crowd: CSV with frame, x_cm, y_cm and yaw_deg.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["quick", "wide", "workloads"])]
    measured: Option<PathBuf>,
    /// Print an array of measurements in place of the table.
    #[arg(long)]
    pub json: bool,
    /// Crowd sizes. By default 100, 10000, 100000 and 1000000, for the brawl the middle two, for rollback 10000,
    /// and for the server 10000 and 40000.
    #[arg(long, value_delimiter = ',')]
    characters: Vec<NonZeroUsize>,
    /// Thread counts. By default one, and also two for the brawl and from 100,000 characters on.
    #[arg(long, value_delimiter = ',')]
    threads: Vec<NonZeroUsize>,
    /// Only these workloads.
    #[arg(long, value_delimiter = ',', value_parser = workload_names())]
    workloads: Vec<String>,
    /// Only these contenders.
    #[arg(long, value_delimiter = ',', value_parser = contender_names())]
    contenders: Vec<String>,
    /// Also draw the times at 10,000 characters on one thread, as SVG.
    #[arg(long, value_name = "FILE")]
    pub chart: Option<PathBuf>,
    /// Compare Fracas in Rust, on one thread, with a program from benches/hosts. May be repeated.
    #[arg(long = "host", value_name = "NAME=COMMAND", value_parser = host, conflicts_with_all = ["threads", "contenders", "chart"])]
    pub hosts: Vec<HostCommand>,
}

fn workload_names() -> PossibleValuesParser {
    let of_kernel = Workload::HEADLINE.iter().chain(&Workload::WIDE).map(|it| it.name);
    of_kernel.chain([brawl::NAME, brawl::VIEWED, brawl::IDLE, online::ROLLBACK, online::SERVER]).into()
}

fn contender_names() -> PossibleValuesParser {
    table::CONTENDERS.into_iter().chain(["linear-scan"]).into()
}

fn host(argument: &str) -> Result<HostCommand, &'static str> {
    let (name, command) = argument.split_once('=').ok_or("it must be a name, then =, then a command")?;
    Ok(HostCommand { name: name.to_owned(), command: command.split_whitespace().map(str::to_owned).collect() })
}

/// One line of the table.
#[derive(Clone, Copy, PartialEq)]
pub struct Heat {
    pub workload: Workload,
    pub characters: usize,
    pub threads: NonZeroUsize,
}

impl Options {
    fn sizes(&self, usual: &[usize]) -> Vec<usize> {
        if self.characters.is_empty() { usual.to_vec() } else { self.characters.iter().map(|n| n.get()).collect() }
    }

    fn is_headline(&self) -> bool {
        !self.wide && self.measured.is_none()
    }

    /// The sizes that one of the world's workloads is timed at. There are none if it is not wanted.
    pub fn world_sizes(&self, name: &str, usual: &[usize]) -> Vec<usize> {
        let has_time = !self.quick || !self.workloads.is_empty() || name == brawl::NAME;
        let is_wanted = wants(&self.workloads, name) && wants(&self.contenders, "fracas");
        if has_time && is_wanted && self.hosts.is_empty() && self.is_headline() {
            self.sizes(usual)
        } else {
            Vec::new()
        }
    }

    pub fn brawl_threads(&self) -> &[NonZeroUsize] {
        if self.threads.is_empty() { &[ONE, TWO] } else { &self.threads }
    }

    pub fn kernel_workloads(&self) -> Result<Vec<Workload>, String> {
        let all = Workload::HEADLINE.into_iter().chain(Workload::WIDE);
        Ok(match &self.measured {
            Some(file) => Workload::measured(file).map_err(|error| format!("{}: {error}", file.display()))?.into(),
            None if !self.workloads.is_empty() => all.filter(|it| wants(&self.workloads, it.name)).collect(),
            None if self.wide => Workload::WIDE.into(),
            None => Workload::HEADLINE.into(),
        })
    }

    pub fn heats(&self, workloads: &[Workload]) -> Vec<Heat> {
        let mut heats = Vec::new();
        let count = if self.is_headline() { SIZES.len() } else { SIZES.len() - 1 };
        for size in self.sizes(if self.quick { &MIDDLE_SIZES } else { &SIZES[..count] }) {
            let is_threaded = size >= 100_000 && self.hosts.is_empty() && self.is_headline();
            let usual: &[_] = if is_threaded { &[ONE, TWO] } else { &[ONE] };
            for &workload in workloads {
                for &threads in if self.threads.is_empty() { usual } else { &self.threads } {
                    let threads = if workload == Workload::PAIR_FRAME { ONE } else { threads };
                    let heat = Heat { workload, characters: workload.characters(size), threads };
                    if !heats.contains(&heat) {
                        heats.push(heat);
                    }
                }
            }
        }
        heats
    }

    pub fn contenders(&self, Heat { workload, characters, threads }: Heat) -> Vec<Box<dyn Contender>> {
        if !self.hosts.is_empty() {
            return vec![Box::new(Fracas::new(workload, threads, None))];
        }
        let slower = Backend::available().rev().filter(|&backend| !self.quick && backend != Backend::best());
        let backends = [None].into_iter().chain(slower.map(Some));
        let mut all: Vec<_> = backends.map(|backend| Box::new(Fracas::new(workload, threads, backend)) as _).collect();
        if Workload::WIDE.contains(&workload) {
            all.push(scalar_grid(workload, threads.get()));
        } else if !self.quick || characters <= HEADLINE_SIZE {
            all.extend(baselines(workload, threads.get()));
        }
        all.retain(|contender| wants(&self.contenders, contender.name()));
        all
    }
}

fn wants(filter: &[String], name: &str) -> bool {
    filter.is_empty() || filter.iter().any(|wanted| wanted == name)
}
