//! The commands, run as a user runs them.

mod pairing;
mod scenarios;
mod support;

use std::fs;

use support::{printed, root};

/// Each `console` block holds one command and all that it prints.
#[test]
fn the_manuals_transcripts_are_what_the_commands_print() {
    let mut transcripts = 0;
    for page in ["README.md", "docs/commands.md", "docs/scenarios.md"] {
        let text = fs::read_to_string(root().join(page)).unwrap().replace('\r', "");
        for block in text.split("```console\n$ fracas ").skip(1) {
            let (line, expected) = block.split_once("```").unwrap().0.split_once('\n').unwrap();
            assert_eq!(printed(&line.split(' ').collect::<Vec<_>>()).trim_end(), expected.trim_end(), "{page}: {line}");
            transcripts += 1;
        }
    }
    assert!(transcripts >= 5);
}

#[test]
fn the_manuals_scenario_is_the_example_file() {
    let read = |file| fs::read_to_string(root().join(file)).unwrap();
    assert!(read("docs/scenarios.md").contains(&read("examples/parry.ron")));
}
