//! Files that include others.

use std::fs;

use fracas_scenarios::Scenario;

use crate::support::findings;

/// Writes files, and opens the first. Gives its error, or else its findings, without the folder's name.
fn outcome(files: &[(&str, &str)]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, text)).unwrap();
    }
    let lines =
        Scenario::open(folder.path().join(files[0].0)).map_or_else(|it| vec![it.to_string()], |it| findings(&it));
    let prefix = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
    lines.iter().map(|line| line.replace(&prefix, "")).collect()
}

const NONE: [&str; 0] = [];
const CLIP: &str = r#"(content: (clips: {"Cut": (length: 1)}))"#;

#[test]
fn a_path_starts_at_the_folder_of_the_file_that_names_it_with_either_slash() {
    let top = r#"(include: ["parts\\moves.json"])"#;
    let moves = r#"{"include": ["../clips.ron"], "content": {"moves": {"Cut": {"clip": "Cut"}}}}"#;
    assert_eq!(outcome(&[("top.ron", top), ("parts/moves.json", moves), ("clips.ron", CLIP)]), NONE);
}

#[test]
fn a_file_that_two_others_include_is_read_once() {
    let (top, side) = (r#"(include: ["a.ron", "./b.ron", "builtin:game"])"#, r#"(include: ["c.ron", "builtin:game"])"#);
    let own = r#"(content: (clips: {"Own": (length: 1)}))"#;
    assert_eq!(outcome(&[("top.ron", top), ("a.ron", side), ("b.ron", side), ("c.ron", own)]), NONE);
}

#[test]
fn a_circle_is_named_where_it_closes() {
    let files = [("a.ron", r#"(include: ["b.ron"])"#), ("b.ron", r#"(include: ["./a.ron"])"#)];
    assert_eq!(
        outcome(&files),
        ["b.ron:1:12: include[0]: these files include each other: a.ron → b.ron → a.ron; remove one of the includes"]
    );
}

#[test]
fn a_chain_past_the_limit_is_refused() {
    let files = Vec::from_iter((0..70).map(|n| (format!("{n}.ron"), format!(r#"(include: ["{}.ron"])"#, n + 1))));
    assert_eq!(
        outcome(&Vec::from_iter(files.iter().map(|(name, text)| (&**name, &**text)))),
        ["64.ron:1:12: include[0]: includes go more than 64 deep; list them in fewer files"]
    );
}

#[test]
fn a_missing_file_is_named_where_it_is_included() {
    assert!(
        outcome(&[("a.ron", r#"(include: ["b.ron"])"#)])[0]
            .starts_with("a.ron:1:12: include[0]: b.ron: cannot be read")
    );
    assert_eq!(
        outcome(&[("a.ron", r#"(include: ["builtin:gmae"])"#)]),
        [r#"a.ron:1:12: include[0]: there is no built-in scenario named "gmae"; did you mean "game"?"#]
    );
}

#[test]
fn a_problem_is_placed_in_the_file_that_has_it() {
    let top = r#"(include: ["b.ron"], content: (tags: ["Fine"]))"#;
    let included = "(content: (\n  tags: [\"Bad..Tag\"],\n  moves: {\"Cut\": (clip: \"Gone\")},\n))";
    assert_eq!(
        outcome(&[("a.ron", top), ("b.ron", included)]),
        [
            r#"error: b.ron:2:10: content.tags[0]: "Bad..Tag" is not a tag: a tag is names joined by dots, none empty or with a space at either end, in at most 256 bytes [bad_definition]"#,
            r#"error: b.ron:3:25: content.moves.Cut.clip: there is no clip named "Gone" [unknown_name]"#
        ]
    );
}

#[test]
fn a_name_that_two_files_define_is_an_error() {
    let top = r#"(include: ["b.ron"], content: (clips: {"Cut": (length: 2)}))"#;
    assert_eq!(
        outcome(&[("a.ron", top), ("b.ron", CLIP)]),
        [
            "error: a.ron:1:47: content.clips.Cut: this name is used twice; rename or remove one (b.ron has it too) [repeated_name]"
        ]
    );
}

#[test]
fn an_included_script_is_refused_and_not_dropped() {
    assert_eq!(
        outcome(&[("a.ron", r#"(include: ["b.ron"])"#), ("b.ron", "(script: [])")]),
        ["b.ron:1:10: script: an included file gives only content and minds; move this to the top file"]
    );
}
