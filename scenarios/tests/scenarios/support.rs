//! What several test files set up.

use fracas_format::Source;
use fracas_scenarios::{Run, Scenario};
use fracas_world::Extensions;

/// A hero with a soldier in reach, and more keys.
pub fn duel(keys: &str) -> Scenario {
    read(&format!(
        r#"(include: ["builtin:game"], seconds: 2, characters: [
            (name: "hero", kind: "Hero", position: (0, 0, 0), team: 1),
            (name: "foe", kind: "Soldier", position: (150, 0, 0), yaw: 180, team: 2),
        ],
{keys})"#
    ))
    .unwrap()
}

pub fn read(text: &str) -> Result<Scenario, String> {
    Source::from_bytes("a.ron", text.as_bytes()).and_then(Scenario::read).map_err(|error| error.to_string())
}

#[track_caller]
pub fn start(scenario: Scenario) -> Run {
    scenario.start(&Extensions::default()).unwrap_or_else(|findings| panic!("{findings}"))
}

pub fn finish(mut run: Run) -> Run {
    while !run.is_over() {
        run.step().unwrap();
    }
    run
}

pub fn findings(scenario: &Scenario) -> Vec<String> {
    scenario.check(&Extensions::default()).0.iter().map(ToString::to_string).collect()
}
