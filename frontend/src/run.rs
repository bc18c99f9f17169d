//! `fracas run`.

use std::collections::BTreeMap;
use std::io::Write;
use std::time::{Duration, Instant};

use fracas_format::wording::plain;
use fracas_scenarios::{Run, Scenario};
use fracas_world::{Event, EventKind, Extensions, Id};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::Failure;
use crate::options::RunOptions;
use crate::scenarios::counted;

/// A run that is over sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

/// What a second of an army's fighting is summed up by.
const ARMY_FIGURES: [(EventKind, &str); 4] = [
    (EventKind::MoveStarted, "moves"),
    (EventKind::Hit, "hits"),
    (EventKind::PlayStarted, "plays"),
    (EventKind::Despawned, "replaced"),
];

pub fn run(options: &RunOptions, out: &mut impl Write) -> Result<(), Failure> {
    let scenario = Scenario::open(&options.scenario)?.adjusted(options.changes.with_length(options.seconds))?;
    let mut run = scenario.start(&Extensions::default()).map_err(|findings| {
        eprint!("{findings}");
        format!("the scenario has {}", counted(findings.errors(), "error"))
    })?;
    eprint!("{}", run.warnings());
    run.set_executor(std::sync::Arc::new(options.threads.executor()?));

    let player = options.client.as_deref().map(|name| player_named(&run, name)).transpose()?;

    let (def, tick_rate) = (&run.scenario().def, run.world.settings().tick_rate);
    let (expectations, has_armies) = (def.expect_events.len() + def.expect_states.len(), def.armies.is_some());
    let style = ProgressStyle::with_template("{wide_bar} tick {pos} of {len}, {eta} left")?;
    let bar = ProgressBar::new((def.length().seconds() * f64::from(tick_rate)).ceil() as u64).with_style(style);
    let (start, mut figures) = (Instant::now(), [0; ARMY_FIGURES.len()]);
    while !run.is_over() {
        run.step()?;
        if !options.json {
            let is_whole_second = run.world.ticks().is_multiple_of(tick_rate.into()) || run.is_over();
            let army_line = (has_armies && is_whole_second).then(|| army_line(&run, &mut figures));
            let events = run.news(player).filter(|event| is_worth_a_line(&run, event));
            let lines: String =
                events.map(|event| run.line(event).to_string()).chain(army_line).map(|it| it + "\n").collect();
            if !lines.is_empty() {
                bar.suspend(|| out.write_all(lines.as_bytes()).and_then(|()| out.flush()))?;
            }
        }
        if start.elapsed() > PATIENCE {
            bar.set_position(run.world.ticks());
        }
    }
    bar.finish_and_clear();
    report(&run, expectations, options, out)
}

fn player_named(run: &Run, name: &str) -> Result<Id, String> {
    let has_client = |name: &&str| run.id_of(name).is_ok_and(|id| run.client_of(id).is_some());
    let cause = match run.id_of(name) {
        Ok(id) if run.client_of(id).is_some() => return Ok(id),
        Ok(_) => "that character has no client; it takes `network`, and `control: player`".to_owned(),
        Err(unknown) => unknown.to_string(),
    };
    let players = Vec::from_iter(run.scenario().def.characters.iter().map(|it| &*it.name).filter(has_client));
    let choices =
        if players.is_empty() { String::new() } else { format!(" (those with a client: {})", players.join(", ")) };
    Err(format!("--client: {cause}{}", plain(&choices)))
}

/// An army's own events get none, as they are summed up each second.
fn is_worth_a_line(run: &Run, event: &Event) -> bool {
    matches!(event, Event::Warning { .. })
        || run.scenario().def.armies.is_none()
        || event.who().is_some_and(|who| run.name_of(who).is_some())
}

fn army_line(run: &Run, before: &mut [u64]) -> String {
    let figures = ARMY_FIGURES.iter().zip(before).map(|(&(kind, name), before)| {
        format!("{} {name}", run.count(kind) - std::mem::replace(before, run.count(kind)))
    });
    format!("{:7.3}  {:10} {}", run.world.now().seconds(), "everyone", Vec::from_iter(figures).join(", "))
}

fn report(run: &Run, expectations: usize, options: &RunOptions, out: &mut impl Write) -> Result<(), Failure> {
    let quote =
        |(error, lines): (_, Vec<_>)| lines.iter().fold(format!("{error}"), |text, line| format!("{text}\n  {line}"));
    let (world, failures) = (&run.world, Vec::from_iter(run.failures().into_iter().map(quote)));
    let hash = format!("{:016x}", world.hash());
    if options.json {
        let summary = json!({
            "ticks": world.ticks(),
            "seconds": world.now(),
            "characters": world.character_count(),
            "hash": hash,
            "events": BTreeMap::from_iter(run.counts()),
            "expectations": expectations,
            "failures": failures,
        });
        writeln!(out, "{summary:#}")?;
    } else {
        let verdict = (expectations > 0 && failures.is_empty())
            .then(|| format!(", {} met", counted(expectations, "expectation")));
        writeln!(out, "\n{}, hash {hash}{}", counted(world.ticks() as usize, "tick"), verdict.unwrap_or_default())?;
    }
    if failures.is_empty() {
        return Ok(());
    }
    Err(format!("{}\n{}", counted(failures.len(), "failed expectation"), failures.join("\n")).into())
}
