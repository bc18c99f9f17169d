//! What rollback and a server cost, each in turns with plain ticks of the same brawl.

use std::time::Instant;

use fracas_kernel::Serial;
use fracas_scenarios::file::NetworkDef;
use fracas_scenarios::{Client, Run, Scenario};
use fracas_world::{Address, Extensions, seconds};
use serde::Serialize;

use crate::Failure;
use crate::brawl::{self, Effort};
use crate::measure::percentile;

pub const ROLLBACK: &str = "world/rollback";
const REUSING: &str = "world/reusing";
pub const SERVER: &str = "world/server";
const CLIENTS: u32 = 64;
/// Two whole turns of every client's updates.
const TICKS_PER_TURN: usize = 12;
/// The side of the ground that each fighter has: as in the other brawls, and a quarter as dense.
const SPACINGS: [f64; 2] = [150.0, 300.0];

/// One line of the table. It is all on one thread.
#[derive(Serialize)]
pub struct Overhead {
    pub workload: &'static str,
    pub characters: usize,
    pub spacing: f64,
    pub milliseconds: f64,
    /// That over a standalone tick, as the median of the turns.
    pub ticks: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub traffic: Option<Traffic>,
}

/// For each client, on average.
#[derive(Serialize)]
pub struct Traffic {
    pub characters_known: f64,
    pub bytes_per_second_up: f64,
    pub bytes_per_second_down: f64,
}

fn time(work: impl FnOnce() -> Result<(), Failure>) -> Result<f64, Failure> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64())
}

fn time_tick(run: &mut Run) -> Result<f64, Failure> {
    time(|| Ok(run.step().map(drop)?))
}

fn mean(mut time: impl FnMut() -> Result<f64, Failure>) -> Result<f64, Failure> {
    // The first finds the caches as others left them.
    time()?;
    Ok((0..TICKS_PER_TURN).map(|_| time()).sum::<Result<f64, _>>()? / TICKS_PER_TURN as f64)
}

fn start(size: usize, spacing: f64, network: Option<NetworkDef>, effort: Effort) -> Result<Run, Failure> {
    let mut scenario = Scenario::mixed_brawl(size.try_into()?, if network.is_some() { CLIENTS } else { 0 });
    scenario.def.armies.iter_mut().for_each(|armies| armies.spacing = spacing);
    scenario.def.network = network;
    let mut run = brawl::warm_up(scenario.start(&Extensions::default())?, effort)?;
    run.world.set_executor(Serial);
    Ok(run)
}

/// The median seconds of some work, and of that over a tick of `plain`.
fn in_turns(
    plain: &mut Run,
    effort: Effort,
    mut work: impl FnMut() -> Result<f64, Failure>,
) -> Result<[f64; 2], Failure> {
    let (mut times, mut ratios) = (Vec::new(), Vec::new());
    for _ in 0..effort.rounds {
        let (tick, time) = (mean(|| time_tick(plain))?, mean(&mut work)?);
        times.push(time);
        ratios.push(time / tick);
    }
    Ok([percentile(&mut times, 50), percentile(&mut ratios, 50)])
}

/// A snapshot, a tick, and a restore, of which the tick is not counted. It is timed with a new snapshot each time, whose
/// dropping counts too, and with one that reuses the last.
pub fn rollback(characters: usize, effort: Effort) -> Result<Vec<Overhead>, Failure> {
    let [plain, run] = [(); 2].map(|()| start(characters, SPACINGS[0], None, effort));
    let (mut plain, mut run) = (plain?, run?);
    let measure = |(workload, reuses)| {
        let mut kept = None;
        let [time, ticks] = in_turns(&mut plain, effort, || {
            let saving = time(|| {
                kept = Some(run.world.snapshot_reusing(kept.take().filter(|_| reuses))?);
                Ok(())
            })?;
            // The minds are not rolled back, so it is the world alone that goes astray.
            run.world.step()?;
            let restoring = time(|| Ok(run.world.restore(kept.as_ref().ok_or("it was saved")?)?))?;
            run.step()?;
            Ok(saving + restoring)
        })?;
        Ok(Overhead { workload, characters, spacing: SPACINGS[0], milliseconds: time * 1e3, ticks, traffic: None })
    };
    [(ROLLBACK, false), (REUSING, true)].into_iter().map(measure).collect()
}

/// What the server is about to hear.
fn arriving(run: &Run) -> Vec<(Address, Vec<u8>)> {
    let of_client = |(number, client): (u64, &Client)| {
        let mut link = client.links()[0].clone();
        std::iter::from_fn(move || Some((Address::Client(number), link.receive(run.world.now())?)))
    };
    (0..).zip(&run.clients).flat_map(of_client).collect()
}

/// Each client is a whole world that plays its fighter over a link of 100 ms. On one machine they would fill the server's
/// caches, so the fight is recorded, and the server then runs it again alone with what they said.
pub fn server(characters: usize, effort: Effort) -> Result<Vec<Overhead>, Failure> {
    let network =
        NetworkDef { round_trip: seconds(0.1), jitter: seconds(0.0), update_interval: None, near_radius: None };
    let measure = |spacing| {
        let mut run = start(characters, spacing, Some(network.clone()), effort)?;
        let sent =
            |run: &Run, way: usize| run.clients.iter().map(|it| it.links()[way].bytes_sent() as f64).sum::<f64>();
        let (began, before, bookmark) = (run.world.now(), [0, 1].map(|way| sent(&run, way)), run.bookmark()?);
        let mut recording = Vec::new();
        for _ in 0..effort.rounds * (TICKS_PER_TURN + 1) {
            recording.push(arriving(&run));
            run.step()?;
        }
        let (clients, hash) = (run.clients.len() as f64, run.world.hash());
        let [up, down] =
            [0, 1].map(|way| (sent(&run, way) - before[way]) / (run.world.now() - began).seconds() / clients);
        // They are set aside and not dropped, which would leave the heap in pieces.
        let idle = std::mem::take(&mut run.clients);
        let characters_known = idle.iter().map(|it| it.world.character_count() as f64).sum::<f64>() / clients;

        run.go_to(&bookmark)?;
        let mut recording = recording.iter();
        let [time, ticks] = in_turns(&mut start(characters, spacing, None, effort)?, effort, || {
            time(|| {
                recording.next().into_iter().flatten().try_for_each(|(from, bytes)| run.world.receive(*from, bytes))?;
                run.step()?;
                run.world.take_messages();
                Ok(())
            })
        })?;
        if run.world.hash() != hash || !run.failures().is_empty() {
            return Err("the server did not run the recorded fight".into());
        }
        let traffic = Some(Traffic { characters_known, bytes_per_second_up: up, bytes_per_second_down: down });
        Ok(Overhead { workload: SERVER, characters, spacing, milliseconds: time * 1e3, ticks, traffic })
    };
    SPACINGS.into_iter().map(measure).collect()
}
