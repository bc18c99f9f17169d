//! The scenario reader: any bytes are refused with printable errors, or are a scenario that runs.
#![no_main]

use fracas_format::Source;
use fracas_scenarios::Scenario;
use fracas_scenarios::file::ScenarioDef;
use fracas_world::Extensions;

fn assert_printable(line: impl ToString) {
    assert!(!line.to_string().contains(char::is_control));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(source) = Source::from_bytes("scenario", bytes) else { return };
    // The fuzzer must open no file.
    if source.parse().is_ok_and(|def: ScenarioDef| def.include.iter().any(|name| !name.starts_with("builtin:"))) {
        return;
    }
    let mut scenario = match Scenario::read(source) {
        Ok(scenario) => scenario,
        Err(error) => return assert_printable(error),
    };
    scenario.def.armies.iter_mut().for_each(|armies| armies.size %= 32);
    let mut run = match scenario.start(&Extensions::default()) {
        Ok(run) => run,
        Err(findings) => return findings.0.iter().for_each(assert_printable),
    };
    while !run.is_over() && run.world.ticks() < 300 {
        run.step().expect("a scenario that passes its check runs");
        run.world.events().iter().for_each(|event| assert_printable(run.line(event)));
    }
    run.failures().iter().for_each(|(error, _)| assert_printable(error));
});
