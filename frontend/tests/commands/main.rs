//! The commands, run as a user runs them.

mod pairing;
mod scenarios;
mod support;
mod tools;
mod view;

use std::fs;

use support::{printed, root};

/// Each `console` block holds one command and all that it prints.
#[test]
fn the_manuals_transcripts_are_what_the_commands_print() {
    let mut transcripts = 0;
    for page in ["README.md", "docs/commands.md", "docs/scenarios.md", "docs/tools.md", "docs/tutorial.md"] {
        let text = fs::read_to_string(root().join(page)).unwrap().replace('\r', "");
        for block in text.split("```console\n$ fracas ").skip(1) {
            let (line, expected) = block.split_once("```").unwrap().0.split_once('\n').unwrap();
            assert_eq!(printed(&line.split(' ').collect::<Vec<_>>()).trim_end(), expected.trim_end(), "{page}: {line}");
            transcripts += 1;
        }
    }
    assert!(transcripts >= 8);
}

#[test]
fn the_manuals_files_are_the_examples() {
    let read = |file: &str| fs::read_to_string(root().join(file)).unwrap();
    for (page, example) in [("scenarios", "parry"), ("tutorial", "spear/spear"), ("tutorial", "spear/try")] {
        assert!(read(&format!("docs/{page}.md")).contains(&read(&format!("examples/{example}.ron"))), "{example}");
    }
}
