//! Whatever is thrown at a world, nobody is in two plays, all that is held is given back, no item is lost or
//! doubled, and restoring changes nothing. Over a network, the clients end up agreeing with the server.

mod calls;
mod drive;
mod online;

use std::collections::BTreeMap;

use fracas_world::EventKind::{self, *};

/// Adds up the events of a drive for each seed. `FRACAS_SEEDS=100..9000` tries others.
fn over_seeds(
    seeds: u64,
    drive: impl Fn(&[u8]) -> arbitrary::Result<BTreeMap<EventKind, u32>>,
) -> BTreeMap<EventKind, u32> {
    let (mut seen, asked) = (BTreeMap::new(), std::env::var("FRACAS_SEEDS").unwrap_or(format!("0..{seeds}")));
    let (first, end) = asked.split_once("..").unwrap();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let mut rng = oorandom::Rand32::new(seed);
        let bytes = Vec::from_iter((0..5000).map(|_| rng.rand_u32() as u8));
        println!("seed {seed}");
        drive(&bytes).unwrap().into_iter().for_each(|(kind, count)| *seen.entry(kind).or_default() += count);
    }
    seen
}

#[test]
fn once_input_stops_every_client_agrees_with_the_server() {
    let seen = over_seeds(60, |bytes| online::drive(bytes, true));
    for kind in
        [PlayStarted, Damaged, Corrected, Despawned, ReachStarted, DriverChanged, ItemDropped, ItemRefused, MarkerShown]
    {
        assert!(seen.get(&kind).is_some_and(|&count| count >= 20), "the calls hardly reach {kind}: {seen:?}");
    }
}

#[test]
fn a_spoilt_message_is_refused_whole_or_does_no_harm() {
    assert!(over_seeds(60, |bytes| online::drive(bytes, false))[&Corrected] > 100);
}

#[test]
fn random_calls_break_no_promise() {
    let seen = over_seeds(150, drive::drive);
    for kind in [
        PlayStarted,
        CameraEntered,
        Damaged,
        HitMissed,
        Despawned,
        InputForwarded,
        ImpactSlow,
        ReachStarted,
        ItemDropped,
        ItemMoved,
        OptionChosen,
        MarkerShown,
    ] {
        assert!(seen.get(&kind).is_some_and(|&count| count >= 20), "the calls hardly reach {kind}: {seen:?}");
    }
}
