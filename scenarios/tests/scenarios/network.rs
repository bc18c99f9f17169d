//! With a network, each player is on a client of its own.

use std::sync::Arc;

use fracas_kernel::Serial;
use fracas_scenarios::{BuiltIn, Scenario};
use fracas_world::{Control, Event, World, seconds};

use crate::support::*;

fn online(keys: &str) -> Scenario {
    let mut scenario = duel(keys);
    scenario.def.characters[0].control = Control::Player;
    scenario
}

#[test]
fn a_network_needs_a_player_and_a_sane_link() {
    let paths = |scenario: Scenario| {
        Vec::from_iter(scenario.check(&Default::default()).0.iter().map(|it| it.error.path.to_string()))
    };
    assert_eq!(paths(duel("network: ()")), ["network"]);
    assert_eq!(paths(online("network: (round_trip: 3, jitter: -1)")), ["network.round_trip", "network.jitter"]);
    assert_eq!(paths(online("network: (near_radius: -1)")), ["network"]);
    let seen_by = |name| format!(r#"expect_events: [(event: hit, seen_by: "{name}")]"#);
    assert_eq!(paths(online(&seen_by("hero"))), ["expect_events[0].seen_by"]);
    assert_eq!(paths(online(&format!("network: (), {}", seen_by("foe")))), ["expect_events[0].seen_by"]);
}

#[test]
fn an_expectation_is_held_against_the_peer_that_it_names() {
    let failures = |seen_by: &str| {
        let keys = format!(
            r#"network: (round_trip: 0.4), script: [(at: 0, who: "hero", does: inject("Input.LightAttack"))],
            expect_events: [(event: move_started, who: "hero", until: 0.1, {seen_by})]"#
        );
        finish(start(online(&keys))).failures().len()
    };
    assert_eq!([r#"seen_by: "hero""#, ""].map(failures), [0, 1]);
}

#[test]
fn a_partners_late_role_starts_on_a_client_without_waiting_for_an_update() {
    let mut scenario = read(BuiltIn::named("online-duel").unwrap().text).unwrap();
    scenario.def.network.as_mut().unwrap().jitter = seconds(0.0);
    let mut run = start(scenario);
    let (west, east) = (run.id_of("west").unwrap(), run.id_of("east").unwrap());
    let mut cuts = Vec::new();
    while run.world.now() < seconds(4.5) {
        run.step().unwrap();
        let is_cut = |it: &Event| matches!(it, Event::MoveEnded { who, name, is_cut: true } if *who == east && **name == *"Chop");
        cuts.extend([None, Some(west)].iter().filter(|&&peer| run.news(peer).any(is_cut)).map(|_| run.world.ticks()));
    }
    assert_eq!(cuts, [cuts[0], cuts[0] + 4], "three ticks on the link, and one to be read");
}

#[test]
fn an_armys_viewers_are_clients_that_know_only_who_is_near() {
    let mut scenario = Scenario::mixed_brawl(400, 3);
    scenario.def.network = duel("network: (near_radius: 500)").def.network;
    scenario.def.seconds = Some(seconds(1.0));
    let run = finish(start(scenario));
    assert_eq!((run.clients.len(), run.failures().len()), (3, 0));
    assert!(run.clients.iter().all(|it| (5..80).contains(&it.world.character_count())));
}

/// A client is told of too few characters ever to share out a tick, so this goes by who holds the executor.
#[test]
fn a_runs_executor_goes_to_the_server_and_every_client() {
    let (mut run, executor) = (start(Scenario::open("online-duel").unwrap()), Arc::new(Serial));
    run.set_executor(executor.clone());
    let lets_go = |world: &mut World| {
        let holders = Arc::strong_count(&executor);
        world.set_executor(Serial);
        Arc::strong_count(&executor) < holders
    };
    let worlds = run.clients.iter_mut().map(|it| &mut it.world).chain([&mut run.world]);
    assert_eq!(Vec::from_iter(worlds.map(lets_go)), [true; 3]);
}
