//! `fracas find` and `fracas pair`.

use std::fs;
use std::process::{Output, Stdio};

use fracas_kernel::Backend;
use serde_json::{Value, json};

use crate::support::*;

fn answers(arguments: &[&str]) -> Vec<Value> {
    serde_json::from_str(&printed(&[arguments, &["--json"]].concat())).unwrap()
}

#[test]
fn every_back_end_gives_every_recorded_answer() {
    let mut files = 0;
    for entry in fs::read_dir(root().join("cases")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let [case, operation, "json"] = name.split('.').collect::<Vec<_>>()[..] else { continue };
        let recorded: Vec<Value> =
            serde_json::from_slice(&fs::read(root().join("cases").join(&name)).unwrap()).unwrap();
        for backend in Backend::available() {
            let given = answers(&[operation, &format!("cases/{case}.json"), "--simd", &backend.to_string()]);
            assert_eq!(given.len(), recorded.len());
            for (given, recorded) in given.iter().zip(&recorded) {
                for key in ["asker", "set", "row", "cast", "refusal"] {
                    assert_eq!(given[key], recorded[key], "{name} on {backend}: {recorded}");
                }
                let [given, recorded] = [given, recorded].map(|answer| answer["fit"].as_f64().unwrap_or(-1.0));
                assert!((given - recorded).abs() <= 0.05, "{name} on {backend}: a fit of {given}, not {recorded}");
            }
        }
        files += 1;
    }
    assert_eq!(files, 13);
}

#[test]
fn with_no_file_a_battle_is_generated_and_summed_up() {
    let summary = printed(&["pair"]);
    let figure = |name: &str| {
        let line = summary.lines().find_map(|line| line.trim().strip_prefix(name)).unwrap();
        line.trim().parse::<usize>().unwrap()
    };
    let paired = answers(&["pair"]);
    let count = |refusal: Value| paired.iter().filter(|answer| answer["refusal"] == refusal).count();
    assert_eq!((figure("characters"), figure("pairs") + figure("refusals")), (10_000, 10_000));
    assert_eq!((figure("pairs"), figure("too_far")), (count(Value::Null), count(json!("too_far"))));
    assert!(summary.contains(&Backend::best().to_string()) && summary.contains(" ms"));
    assert_eq!(answers(&["find", "--crowd", "0"]), [(); 0].map(|()| Value::Null));
}

#[test]
fn threads_and_instruction_sets_change_no_byte() {
    let run = |flags: &[&str]| printed(&[&["find", "--crowd", "40000", "--json"], flags].concat());
    assert!(run(&["--threads", "1", "--simd", "portable"]) == run(&["--threads", "3"]));
}

#[test]
fn json_carries_the_explanation_of_the_asker_named() {
    let answers = answers(&["find", "examples/duel.json", "--explain", "2"]);
    assert_eq!(answers[0]["explanation"], Value::Null);
    let victim = json!({"id": 1, "distance": 150.0, "notes": ["Victim: lacks the tag State.Staggered"]});
    assert_eq!(answers[1]["explanation"]["rows"][0]["bodies"][1], victim);
}

#[test]
fn bad_input_exits_1_with_the_file_the_place_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("bad.json").display().to_string();
    assert!(complaint(&["pair", &file]).starts_with(&format!("error: {file}: cannot be read: ")));
    fs::write(&file, "{\n  \"charcters\": []}").unwrap();
    let expected = format!("error: {file}:2:13: charcters: unknown key \"charcters\"; did you mean \"characters\"?\n");
    assert_eq!(complaint(&["pair", &file]), expected);
    assert_eq!(
        complaint(&["find", "examples/duel.json", "--explain", "5"]),
        "error: --explain: no character has the id 5\n"
    );
    assert_eq!(
        complaint(&["find", "examples/ambush.ron", "--explain", "11"]),
        "error: --explain: character 11 makes no request\n"
    );
}

#[test]
fn a_scenario_is_sent_to_its_own_command() {
    for name in ["examples/parry.ron", "execution"] {
        let expected = format!("error: {name}: this is a scenario and no scene; give it to `fracas run`\n");
        assert_eq!(complaint(&["pair", name]), expected);
    }
}

#[test]
fn names_from_a_file_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("odd.json").display().to_string();
    let duel = fs::read_to_string(root().join("examples/duel.json")).unwrap();
    fs::write(&file, duel.replace("Execution", r#"処刑\u001b[2J\n\""#).replace("Staggered", r"Do\u0007wn")).unwrap();
    assert_eq!(answers(&["find", &file])[0]["action"], "処刑\u{1b}[2J\n\"");
    let shown = printed(&["find", &file]) + &printed(&["find", &file, "--explain", "2"]);
    assert!(shown.contains(r#"処刑\u{1b}[2J\n""#) && !shown.contains(['\u{1b}', '\u{7}']), "{shown}");
}

#[test]
fn a_reader_that_stops_early_is_no_error() {
    let mut child = command(&["pair", "--json"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let Output { status, stderr, .. } = child.wait_with_output().unwrap();
    assert!(status.success() && stderr.is_empty());
}
