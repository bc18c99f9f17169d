//! A take goes back to any tick within its memory, and its replay is a scenario like any other.

use std::sync::Arc;

use fracas_format::{Source, Syntax};
use fracas_scenarios::file::Act;
use fracas_scenarios::{Adjustments, Scenario, Take};
use fracas_world::{Extensions, Id};

use crate::support::{finish, read, start};

fn take(name: &str, crowd: Option<u32>, memory: usize) -> Take {
    let scenario = Scenario::open(name).unwrap().adjusted(Adjustments { crowd, ..Adjustments::default() }).unwrap();
    Take::new(scenario, &Extensions::default(), Arc::new(fracas_kernel::Serial), memory).unwrap()
}

fn go_to(take: &mut Take, tick: u64) -> u64 {
    take.rewind(tick).unwrap();
    (take.run.world.ticks()..tick).for_each(|_| take.step(|_| {}).unwrap());
    take.run.world.hash()
}

#[test]
fn any_tick_can_be_reached_again_with_any_memory() {
    for memory in [0, 1 << 20, 1 << 30] {
        let (mut take, mut most) = (take("brawl", Some(100), memory), 0);
        let mut hashes = vec![take.run.world.hash()];
        for tick in 1..=500 {
            if tick % 70 == 0 {
                take.play(take.run.world.ids()[3], Act::MoveTo([0.0, 0.0, 0.0])).unwrap();
            }
            hashes.push(go_to(&mut take, tick));
            most = most.max(take.rewind_bytes());
        }
        assert!(most <= memory && (most > 1 << 19) == (memory > 0), "{most} of {memory}");
        for tick in [499, 0, 301, 69, 70, 500, 140] {
            assert_eq!(go_to(&mut take, tick), hashes[tick as usize], "tick {tick} with {memory} bytes");
        }
    }
}

#[test]
fn a_replay_of_each_scenario_taken_over_at_any_moment_ends_with_the_same_hash() {
    for (name, tick, syntax) in [
        ("arena", 0, Syntax::Ron),
        ("chords", 200, Syntax::Json),
        ("counter", 270, Syntax::Ron),
        ("wardrobe", 37, Syntax::Json),
    ] {
        let mut take = take(name, None, 1 << 30);
        go_to(&mut take, tick);
        take.take_over(Id(1)).unwrap();
        take.play(Id(1), Act::Tap("MouseLeft".into())).unwrap();
        let hash = go_to(&mut take, tick + 300);
        assert!(take.run.world.keys_down(Id(1)).is_empty(), "{name}");

        let text = syntax.write(&take.replay());
        let run = finish(start(Scenario::read(Source::from_bytes("replay", text.as_bytes()).unwrap()).unwrap()));
        assert_eq!((run.world.hash(), run.failures()), (hash, vec![]), "{name}");
    }
}

#[test]
fn a_line_for_one_of_an_army_who_is_not_there_is_a_failure_in_its_place() {
    let text = r##"(include: ["builtin:game"], armies: (size: 2, troops: [(kind: "Soldier", mind: "Soldier")]),
        script: [(at: 0, who: "#2", does: move_to((5, 5, 0))), (at: 0, who: "#7", does: stop_mind)])"##;
    let mut run = start(read(text).unwrap());
    run.step().unwrap();
    assert!(run.world.character(Id(2)).unwrap().pose().position[0].abs() < 20.0);
    let failures = Vec::from_iter(run.failures().into_iter().map(|(error, _)| (error.path, error.cause)));
    assert_eq!(
        failures,
        [("script[1].who".into(), "at 0 s, there is no character 7: it has despawned, or is another world's".into())]
    );
}
