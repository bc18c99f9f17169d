//! The commands for scenarios.

use std::fs;

use serde_json::Value;

use crate::support::*;

fn summary(arguments: &[&str]) -> Value {
    serde_json::from_str(&printed(&[&["run", "--json"], arguments].concat())).unwrap()
}

#[test]
fn json_counts_the_events_that_the_timeline_shows() {
    let (summary, timeline) = (summary(&["execution"]), printed(&["run", "execution"]));
    assert_eq!(summary["events"]["damaged"], timeline.matches(" damaged ").count());
    assert_eq!((&summary["events"]["play_started"], &summary["events"]["despawned"]), (&1.into(), &0.into()));
    let ending =
        format!("\n{} ticks, hash {}, 11 expectations met\n", summary["ticks"], summary["hash"].as_str().unwrap());
    assert!(timeline.ends_with(&ending), "{timeline}");
}

#[test]
fn a_brawl_takes_a_size_a_length_and_a_seed_and_threads_change_nothing() {
    let brawl = |flags: &[&str]| summary(&[&["brawl", "--crowd", "5000", "--seconds", "0.5"], flags].concat());
    let alone = brawl(&["--threads", "1"]);
    assert_eq!((&alone["characters"], &alone["ticks"]), (&5000.into(), &30.into()));
    assert_eq!(alone, brawl(&["--threads", "3"]));
    assert_ne!(alone["hash"], brawl(&["--seed", "1"])["hash"]);
    assert!(complaint(&["run", "guard", "--crowd", "9"]).contains("has no `armies`"));
}

#[test]
fn a_clients_timeline_has_the_servers_plays_later() {
    let first_play = |flags: &[&str]| -> f64 {
        let timeline = printed(&[&["run", "online-duel"], flags].concat());
        let line = timeline.lines().find(|line| line.contains(" play_started ")).unwrap();
        line.split_whitespace().next().unwrap().parse().unwrap()
    };
    assert!((0.05..0.1).contains(&(first_play(&["--client", "west"]) - first_play(&[]))));
    assert!(complaint(&["run", "guard", "--client", "hero"]).contains("has no client"));
    assert!(complaint(&["run", "online-duel", "--client", "hero"]).ends_with("(those with a client: west, east)\n"));
}

#[test]
fn a_shown_file_runs_as_the_built_in_one_does() {
    let (code, timeline, _) = on_file(&["run", "a.ron"], &printed(&["show", "counter"]));
    assert_eq!((code, timeline), (0, printed(&["run", "counter"])));
}

#[test]
fn a_failed_expectation_exits_1_with_what_happened_instead() {
    let text = printed(&["show", "execution"]).replace("64 lost", "65 lost");
    let (code, _, complaint) = on_file(&["run", "a.ron"], &text);
    assert!(code == 1 && complaint.starts_with("error: 1 failed expectation\na.ron:"), "{complaint}");
    assert!(complaint.contains("victim     damaged          64 lost, fatal, by hero"), "{complaint}");
    let (code, summary, _) = on_file(&["run", "a.ron", "--json"], &text);
    assert_eq!((code, serde_json::from_str::<Value>(&summary).unwrap()["failures"].as_array().unwrap().len()), (1, 1));
}

#[test]
fn check_lists_every_problem_and_run_refuses_with_the_same_ones() {
    let text = r#"(content: (characters: {"A": ()}, clips: {"Cut": ()}, moves: {"Cut": (clip: "Cutt")}), characters: [(name: "a", kind: "A", position: (0, 0, 0))])"#;
    let (code, problems, totals) = on_file(&["check", "a.ron"], text);
    assert_eq!((code, problems.lines().count(), &*totals), (1, 2, "error: 2 errors and 0 warnings\n"));
    assert_eq!(on_file(&["run", "a.ron"], text), (1, String::new(), problems + "error: the scenario has 2 errors\n"));
    assert_eq!(printed(&["check", "game"]), "0 errors and 0 warnings\n");
}

#[test]
fn names_in_a_timeline_stay_text() {
    let text = printed(&["show", "execution"]).replace("\"friend\"", r#""友\u{1b}[2J\n""#);
    let (code, timeline, _) = on_file(&["run", "a.ron"], &text);
    assert!(code == 0 && timeline.contains(r"友\u{1b}[2J\n") && !timeline.contains('\u{1b}'), "{timeline}");
}

#[test]
fn the_schema_describes_the_keys_and_refuses_others() {
    let schema: Value = serde_json::from_str(&printed(&["schema"])).unwrap();
    assert_eq!(schema["additionalProperties"], false);
    assert_eq!(schema["$defs"]["Actor"]["required"], serde_json::json!(["name", "kind", "position"]));
    assert!(schema["$defs"]["ClipDef"]["properties"]["windows"]["description"].is_string());
}

#[test]
fn the_tutorials_spear_executes_and_falls_short_from_farther_away() {
    let timeline = printed(&["run", "examples/spear/try.ron"]);
    assert!(
        timeline.ends_with(", 3 expectations met\n") && timeline.matches("reach_started").count() == 2,
        "{timeline}"
    );
    let spear = serde_json::to_string(&root().join("examples/spear/spear.ron")).unwrap();
    let farther = fs::read_to_string(root().join("examples/spear/try.ron")).unwrap().replace("(220,", "(300,");
    let (code, _, complaint) = on_file(&["run", "a.ron"], &farther.replace("\"spear.ron\"", &spear));
    assert!(code == 1 && complaint.contains("play_refused"), "{complaint}");
}

#[test]
fn a_file_of_content_is_not_run_as_if_it_had_passed() {
    assert!(complaint(&["run", "examples/spear/spear.ron"]).contains("spear.ron: it has no `characters`"));
}
