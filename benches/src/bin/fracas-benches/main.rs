//! Times Fracas and the baselines side by side.

mod brawl;
mod chart;
mod measure;
mod online;
mod table;

use std::error::Error;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use fracas_benches::{Contender, Fracas, Workload, baselines, scalar_grid};
use fracas_kernel::Backend;

use measure::{HostCommand, measure};

const ONE: NonZeroUsize = NonZeroUsize::MIN;
const TWO: NonZeroUsize = NonZeroUsize::new(2).unwrap();
/// The size that the headline figures and the chart are for.
const HEADLINE_SIZE: usize = 10_000;
const SIZES: [usize; 4] = [100, HEADLINE_SIZE, 100_000, 1_000_000];
const MIDDLE_SIZES: [usize; 2] = [HEADLINE_SIZE, 100_000];

/// Times Fracas and the baselines side by side, after checking that all give the same answers.
#[derive(Parser)]
struct Options {
    /// Only 10,000 characters on one thread, Fracas alone at 100,000 on one and two, and the brawl.
    #[arg(long, conflicts_with_all = ["characters", "threads"])]
    quick: bool,
    /// In place of the headline workloads, those that each lean on one feature, beside scalar-grid alone.
    #[arg(long, conflicts_with = "quick")]
    wide: bool,
    /// In place of the headline workloads, copies of a recorded crowd: CSV with frame, x_cm, y_cm and yaw_deg.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["quick", "wide", "workloads"])]
    measured: Option<PathBuf>,
    /// Print an array of measurements in place of the table.
    #[arg(long)]
    json: bool,
    /// Crowd sizes. By default 100, 10000, 100000 and 1000000, for the brawl the middle two, for rollback 10000,
    /// and for the server 10000 and 40000.
    #[arg(long, value_delimiter = ',')]
    characters: Vec<NonZeroUsize>,
    /// Thread counts. By default one, and also two for the brawl and from 100,000 characters on.
    #[arg(long, value_delimiter = ',')]
    threads: Vec<NonZeroUsize>,
    /// Only these workloads.
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(Workload::HEADLINE.iter().chain(&Workload::WIDE).map(|it| it.name).chain([brawl::NAME, brawl::VIEWED, brawl::IDLE, online::ROLLBACK, online::SERVER])))]
    workloads: Vec<String>,
    /// Only these contenders, such as fracas,scalar-grid.
    #[arg(long, value_delimiter = ',')]
    contenders: Vec<String>,
    /// Also draw the times at 10,000 characters on one thread, as SVG.
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Compare Fracas in Rust, on one thread, with a program from benches/hosts. May be repeated.
    #[arg(long = "host", value_name = "NAME=COMMAND", value_parser = host, conflicts_with_all = ["threads", "contenders", "chart"])]
    hosts: Vec<HostCommand>,
}

fn host(argument: &str) -> Result<HostCommand, &'static str> {
    let (name, command) = argument.split_once('=').ok_or("it must be a name, then =, then a command")?;
    Ok(HostCommand { name: name.to_owned(), command: command.split_whitespace().map(str::to_owned).collect() })
}

/// One line of the table.
#[derive(Clone, Copy, PartialEq)]
struct Heat {
    workload: Workload,
    characters: usize,
    threads: NonZeroUsize,
}

impl Options {
    fn sizes(&self, usual: &[usize]) -> Vec<usize> {
        if self.characters.is_empty() { usual.to_vec() } else { self.characters.iter().map(|n| n.get()).collect() }
    }

    fn is_headline(&self) -> bool {
        !self.wide && self.measured.is_none()
    }

    fn kernel_workloads(&self) -> Result<Vec<Workload>, String> {
        let all = Workload::HEADLINE.into_iter().chain(Workload::WIDE);
        Ok(match &self.measured {
            Some(file) => Workload::measured(file).map_err(|error| format!("{}: {error}", file.display()))?.into(),
            None if !self.workloads.is_empty() => all.filter(|it| wants(&self.workloads, it.name)).collect(),
            None if self.wide => Workload::WIDE.into(),
            None => Workload::HEADLINE.into(),
        })
    }

    fn heats(&self, workloads: &[Workload]) -> Vec<Heat> {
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

    fn contenders(&self, Heat { workload, characters, threads }: Heat) -> Vec<Box<dyn Contender>> {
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

fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let mut out = std::io::stdout().lock();
    let host_names: Vec<_> = options.hosts.iter().map(|host| &*host.name).collect();
    let heats = options.heats(&options.kernel_workloads()?);
    match (options.json || heats.is_empty(), host_names.is_empty()) {
        (true, _) => {}
        (false, true) => table::write_heading(&mut out)?,
        (false, false) => table::write_hosts_heading(&mut out, &host_names)?,
    }
    let mut all = Vec::new();
    // The thread counts of one crowd take turns too, so that their ratio is as steady as the others.
    for heats in heats.chunk_by(|a, b| (a.workload, a.characters) == (b.workload, b.characters)) {
        let entrants =
            heats.iter().flat_map(|&heat| options.contenders(heat).into_iter().map(move |it| (heat.threads, it)));
        let measured = measure(heats[0].workload, heats[0].characters, entrants.collect(), &options.hosts)?;
        if !options.json && !host_names.is_empty() {
            table::write_hosts_line(&mut out, &measured)?;
        } else if !options.json {
            measured.chunk_by(|a, b| a.threads == b.threads).try_for_each(|line| table::write_line(&mut out, line))?;
        }
        all.extend(measured);
    }
    let effort = if options.quick { brawl::QUICK } else { brawl::FULL };
    let times_world = |name| {
        host_names.is_empty()
            && options.is_headline()
            && wants(&options.workloads, name)
            && wants(&options.contenders, "fracas")
    };
    let (mut overheads, has_time) = (Vec::new(), !options.quick || !options.workloads.is_empty());
    let mut brawls = Vec::new();
    for (name, sizes) in
        [(brawl::NAME, &MIDDLE_SIZES[..]), (brawl::VIEWED, &[HEADLINE_SIZE]), (brawl::IDLE, &MIDDLE_SIZES)]
    {
        if times_world(name) && (has_time || name == brawl::NAME) {
            brawls.extend(options.sizes(sizes).into_iter().map(|size| (name, size)));
        }
    }
    if !brawls.is_empty() {
        let threads = if options.threads.is_empty() { &[ONE, TWO] } else { &options.threads[..] };
        all.extend(brawl::measure(&brawls, threads, effort)?);
    }
    for size in options.sizes(&[HEADLINE_SIZE]).into_iter().filter(|_| has_time && times_world(online::ROLLBACK)) {
        overheads.extend(online::rollback(size, effort)?);
    }
    for size in options
        .sizes(&[HEADLINE_SIZE, 4 * HEADLINE_SIZE])
        .into_iter()
        .filter(|_| has_time && times_world(online::SERVER))
    {
        overheads.extend(online::server(size, effort)?);
    }
    if all.is_empty() && overheads.is_empty() {
        return Err("no contender has any of those names".into());
    }
    if options.json {
        let lines = all.iter().map(serde_json::to_value).chain(overheads.iter().map(serde_json::to_value));
        writeln!(out, "{:#}", lines.collect::<Result<serde_json::Value, _>>()?)?;
    } else if host_names.is_empty() {
        table::write_frame_times(&mut out, &all)?;
        table::write_brawls(&mut out, &all)?;
        online::write_table(&mut out, &overheads)?;
    }
    if let Some(file) = &options.chart {
        all.retain(|it| {
            let is_charted = it.characters == HEADLINE_SIZE || it.workload == Workload::PAIR_FRAME.name;
            it.threads == 1 && it.fighting.is_none() && is_charted
        });
        all.sort_by_key(|it| Workload::HEADLINE.iter().position(|workload| workload.name == it.workload));
        std::fs::write(file, chart::draw(&all)).map_err(|error| format!("{}: {error}", file.display()))?;
    }
    Ok(())
}

fn main() -> ExitCode {
    run(&Options::parse()).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
