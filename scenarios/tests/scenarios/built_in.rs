//! The built-in scenarios pass, on any number of threads.

use fracas_format::{Source, Syntax};
use fracas_kernel::{Rayon, Serial};
use fracas_scenarios::{BUILT_IN, BuiltIn, Scenario};
use fracas_world::{EventKind, seconds};

use crate::support::*;

#[test]
fn each_meets_its_expectations() {
    for BuiltIn { name, .. } in BUILT_IN {
        let run = finish(start(Scenario::open(name).unwrap()));
        assert_eq!((run.failures(), run.count(EventKind::Warning)), (Vec::new(), 0), "{name}");
    }
}

#[test]
fn none_has_so_much_as_a_warning() {
    for BuiltIn { name, .. } in BuiltIn::all() {
        assert_eq!(findings(&Scenario::open(name).unwrap()), [""; 0], "{name}");
    }
}

#[test]
fn one_written_as_json_reads_back_the_same() {
    for BuiltIn { name, .. } in BUILT_IN {
        let mut def = Scenario::open(name).unwrap().def;
        def.include.clear();
        let source = Source::from_bytes("a.json", Syntax::Json.write(&def).as_bytes()).unwrap();
        assert!(Scenario::read(source).unwrap().def == def, "{name}");
    }
}

fn short_brawl(size: u32, viewers: u32, seed: u64) -> Scenario {
    let mut scenario = Scenario::mixed_brawl(size, viewers);
    (scenario.def.seed, scenario.def.seconds) = (Some(seed), Some(seconds(2.0)));
    scenario
}

/// It is large enough to be shared among threads, and to be fetched ahead.
#[test]
fn threads_change_no_event_of_a_large_brawl() {
    let [mut alone, mut shared] = [(); 2].map(|()| start(short_brawl(6000, 0, 0)));
    alone.world.set_executor(Serial);
    shared.world.set_executor(Rayon::with_threads(3.try_into().unwrap()).unwrap());
    while !alone.is_over() {
        assert!(alone.step().unwrap() == shared.step().unwrap(), "at {}", alone.world.now());
    }
    assert_eq!(alone.world.hash(), shared.world.hash());
    assert!(alone.count(EventKind::Hit) > 5000 && alone.count(EventKind::PlayStarted) > 50);
}

#[test]
fn an_armys_viewers_are_warned_of_their_enemies_swings() {
    let shown = |viewers| finish(start(short_brawl(100, viewers, 0))).count(EventKind::MarkerShown);
    assert!(shown(0) == 0 && shown(4) > 4);
}

#[test]
fn another_seed_gives_another_brawl() {
    let [first, again, other] = [1, 1, 2].map(|seed| finish(start(short_brawl(100, 0, seed))).count(EventKind::Hit));
    assert!(first == again && first != other);
}

#[test]
fn a_brawl_never_thins_out() {
    let mut scenario = short_brawl(200, 0, 0);
    scenario.def.seconds = Some(seconds(30.0));
    let run = finish(start(scenario));
    assert!(run.count(EventKind::Despawned) > 200);
    assert_eq!(run.world.ids().len(), 200);
}
