//! Times Fracas and the baselines side by side.

mod brawl;
mod chart;
mod measure;
mod online;
mod options;
mod table;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;
use fracas_benches::Workload;

use measure::measure;
use options::{MIDDLE_SIZES, Options};

type Failure = Box<dyn std::error::Error>;

/// The size that the headline figures and the chart are for.
const HEADLINE_SIZE: usize = 10_000;

fn run(options: &Options) -> Result<(), Failure> {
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
    let mut brawls = Vec::new();
    for (name, sizes) in
        [(brawl::NAME, &MIDDLE_SIZES[..]), (brawl::VIEWED, &[HEADLINE_SIZE]), (brawl::IDLE, &MIDDLE_SIZES)]
    {
        brawls.extend(options.world_sizes(name, sizes).into_iter().map(|size| (name, size)));
    }
    if !brawls.is_empty() {
        all.extend(brawl::measure(&brawls, options.brawl_threads(), effort)?);
    }
    let mut overheads = Vec::new();
    for size in options.world_sizes(online::ROLLBACK, &[HEADLINE_SIZE]) {
        overheads.extend(online::rollback(size, effort)?);
    }
    for size in options.world_sizes(online::SERVER, &[HEADLINE_SIZE, 4 * HEADLINE_SIZE]) {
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
        table::write_overheads(&mut out, &overheads)?;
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
