//! The tables. Most are Markdown that also reads well in a terminal.

use std::io::{Result, Write};

use fracas_benches::Workload;
use fracas_kernel::Backend;

use crate::brawl::Fighting;
use crate::measure::Measurement;
use crate::online::Overhead;

const LIBRARIES: [&str; 3] = ["kiddo", "rstar", "flat_spatial"];
pub const CONTENDERS: [&str; 7] =
    ["fracas", "fracas-avx2", "fracas-portable", "kiddo", "rstar", "flat_spatial", "scalar-grid"];
const RATIOS: [&str; 2] = ["× library", "× grid"];

fn headings() -> impl Iterator<Item = &'static str> {
    let contenders = CONTENDERS.into_iter().map(|name| name.trim_prefix("fracas-"));
    ["characters", "threads"].into_iter().chain(contenders).chain(RATIOS)
}

fn write_cells(out: &mut impl Write, first: &str, cells: impl Iterator<Item = String>) -> Result<()> {
    write!(out, "| {first:17} |")?;
    for (heading, cell) in headings().zip(cells) {
        write!(out, " {cell:>0$} |", heading.chars().count().max(6))?;
    }
    writeln!(out)
}

pub fn write_heading(out: &mut impl Write) -> Result<()> {
    writeln!(
        out,
        "Nanoseconds a character; fracas runs on {}. Ratios are to the fastest library and to the grid.\n",
        Backend::best()
    )?;
    write_cells(out, "workload", headings().map(str::to_owned))?;
    write_cells(out, "---", headings().map(|_| "---:".to_owned()))
}

/// `line` holds the contenders of one workload, size and thread count.
pub fn write_line(out: &mut impl Write, line: &[Measurement]) -> Result<()> {
    let time = |name: &str| line.iter().find(|it| it.contender == name).map(|it| it.ns_per_character);
    let ratio = |other: Option<f64>| Some(other? / time("fracas")?);
    let ratios = [ratio(LIBRARIES.into_iter().filter_map(time).reduce(f64::min)), ratio(time("scalar-grid"))];
    let figure =
        |value: Option<f64>| value.map(|value| format!("{value:.0$}", usize::from(value < 100.0))).unwrap_or_default();
    let figures = CONTENDERS.map(time).into_iter().chain(ratios).map(figure);
    let sizes = [line[0].characters, line[0].threads].map(|count| count.to_string());
    write_cells(out, line[0].workload, sizes.into_iter().chain(figures))
}

pub fn write_frame_times(out: &mut impl Write, all: &[Measurement]) -> Result<()> {
    let name = Workload::PAIR_FRAME.name;
    for (n, it) in all.iter().filter(|it| it.workload == name).enumerate() {
        if n == 0 {
            writeln!(out, "\n| {name:16} | p50 µs | p99 µs |\n| {:16} |   ---: |   ---: |", "---")?;
        }
        writeln!(out, "| {:16} | {:6.1} | {:6.1} |", it.contender, it.p50_us, it.p99_us)?;
    }
    Ok(())
}

pub fn write_brawls(out: &mut impl Write, all: &[Measurement]) -> Result<()> {
    for (n, (it, fighting)) in all.iter().filter_map(|it| Some((it, it.fighting.as_ref()?))).enumerate() {
        if n == 0 {
            writeln!(
                out,
                "\n| workload         | characters | threads | fracas | ms a tick | p99 ms | ÷ first | ÷ kiddo | in a move | hits a second | plays a second |"
            )?;
            writeln!(
                out,
                "| ---              |       ---: |    ---: |   ---: |      ---: |   ---: |    ---: |    ---: |      ---: |          ---: |           ---: |"
            )?;
        }
        let Measurement { workload, characters, threads, ns_per_character, times_first, .. } = it;
        let Fighting { times_kiddo, share_in_move, hits_per_second, plays_per_second } = fighting;
        let (tick, p99, percent) =
            (ns_per_character * *characters as f64 / 1e6, it.p99_us / 1e3, share_in_move * 100.0);
        write!(
            out,
            "| {workload:16} | {characters:10} | {threads:7} | {ns_per_character:6.0} | {tick:9.2} | {p99:6.2} |"
        )?;
        writeln!(
            out,
            " {times_first:7.2} | {times_kiddo:7.2} | {percent:8.0}% | {hits_per_second:13.0} | {plays_per_second:14.0} |"
        )?;
    }
    Ok(())
}

pub fn write_overheads(out: &mut impl Write, lines: &[Overhead]) -> Result<()> {
    if !lines.is_empty() {
        writeln!(out, "\nworkload        characters  spacing      ms  ticks   known  kB/s down  kB/s up")?;
    }
    for Overhead { workload, characters, spacing, milliseconds, ticks, traffic } in lines {
        let traffic = traffic.as_ref().map(|it| {
            format!(
                "  {:6.0}  {:9.1}  {:7.2}",
                it.characters_known,
                it.bytes_per_second_down / 1e3,
                it.bytes_per_second_up / 1e3
            )
        });
        writeln!(
            out,
            "{workload:14}  {characters:10}  {spacing:7}  {milliseconds:6.2}  {ticks:5.2}{}",
            traffic.unwrap_or_default()
        )?;
    }
    Ok(())
}

pub fn write_hosts_heading(out: &mut impl Write, hosts: &[&str]) -> Result<()> {
    writeln!(out, "Nanoseconds a character on {}, and each host's time over Rust's.\n", Backend::best())?;
    let names: String = hosts.iter().map(|name| format!(" {name:>13} |")).collect();
    writeln!(out, "| workload         | characters |   Rust |{names}")?;
    writeln!(out, "| ---              |       ---: |   ---: |{}", "          ---: |".repeat(hosts.len()))
}

/// `line` holds Rust's measurement, and then the hosts'.
pub fn write_hosts_line(out: &mut impl Write, line: &[Measurement]) -> Result<()> {
    let rust = &line[0];
    write!(out, "| {:16} | {:10} | {:6.1} |", rust.workload, rust.characters, rust.ns_per_character)?;
    for host in &line[1..] {
        write!(out, " {:6.1} ({:.2}) |", host.ns_per_character, host.times_first)?;
    }
    writeln!(out)
}
