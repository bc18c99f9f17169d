//! A bad file is refused with its name, the place and the cause; one saved in another way reads like a clean one.

use fracas_format::{MAX_FILE_BYTES, Source, Syntax};
use fracas_reference::generate::{scene, seeded};

const JSON: &str = r#"{
  "actions": {
    "Execution": {"roles": [{"name": "Attacker"}, {"name": "Victim", "offset": [110, 0]}]}
  },
  "sets": {
    "Finishers": [{"action": "Execution", "owner_role": "Attacker", "weight": 1}]
  },
  "characters": [
    {"id": 10, "position": [0, 0, 0]},
    {"id": 27, "position": [150, 0, 0], "tags": ["État.Sonné"], "radius": 35}
  ],
  "requests": [{"asker": 10, "sets": ["Finishers"]}]
}"#;

const RON: &str = r#"// The same duel.
Scene(
  actions: {
    "Execution": (roles: [(name: "Attacker"), (name: "Victim", offset: (110, 0))]),
  },
  sets: {
    "Finishers": [(action: "Execution", owner_role: "Attacker", weight: 1)],
  },
  characters: [
    (id: 10, position: (0, 0, 0)),
    (id: 27, position: [150, 0, 0], tags: ["État.Sonné"], radius: 35),
  ],
  requests: [(asker: 10, sets: ["Finishers"])],
)"#;

fn error(name: &str, bytes: &[u8]) -> String {
    let error = Source::from_bytes(name, bytes).and_then(|source| source.stage()).err();
    error.expect("the file is bad").to_string()
}

#[track_caller]
fn assert_refused(name: &str, clean: &str, edits: &[(&str, &str, &str)]) {
    for (from, to, expected) in edits {
        assert!(clean.contains(from), "{from}");
        assert_eq!(error(name, clean.replacen(from, to, 1).as_bytes()), format!("{name}:{expected}"));
    }
}

#[test]
#[rustfmt::skip]
fn json_mistakes_are_named_and_placed() {
    assert_refused("a.json", JSON, &[
        ("\"weight\"", "\"wieght\"", r#"6:76: sets.Finishers[0].wieght: unknown key "wieght"; did you mean "weight"?"#),
        ("\"weight\": 1", "\"weight\": -1", "6:79: sets.Finishers[0].weight: -1.0 is out of range: it must be finite and not negative"),
        ("\"weight\": 1", "\"weight\": 1e39", "6:82: sets.Finishers[0].weight: number out of range"),
        ("[\"Finishers\"]", "[\"finisher\"]", r#"12:39: requests[0].sets[0]: there is no set named "finisher"; did you mean "Finishers"?"#),
        ("\"action\": \"Execution\"", "\"action\": \"Exection\"", r#"6:30: sets.Finishers[0].action: there is no action named "Exection"; did you mean "Execution"?"#),
        ("\"owner_role\": \"Attacker\"", "\"owner_role\": \"Boss\"", r#"6:57: sets.Finishers[0].owner_role: there is no role named "Boss""#),
        ("\"asker\": 10", "\"asker\": 72", "12:26: requests[0].asker: no character has the id 72; did you mean 27?"),
        ("\"id\": 27", "\"id\": 10", "10:12: characters[1].id: the id 10 is used twice"),
        ("\"radius\": 35", "\"radius\": -35", "10:75: characters[1].radius: -35.0 is out of range: it must be finite and not negative"),
        ("[150, 0, 0]", "[4e7, 0, 0]", "10:28: characters[1].position: [40000000.0, 0.0, 0.0] is out of range: it must be within 300 km of the origin on each axis"),
        ("[150, 0, 0]", "[150, 0]", "10:35: characters[1].position: invalid length 2, expected a list of 3 numbers"),
        ("\"Victim\"", "\"Attacker\"", r#"3:60: actions.Execution.roles[1].name: there is already a role named "Attacker""#),
        ("{\"name\": \"Attacker\"}, ", "", "3:28: actions.Execution.roles: an action needs 2 to 8 roles, not 1"),
        ("{\"name\": \"Attacker\"}", "{\"name\": \"Attacker\", \"required\": false}", r#"3:18: actions.Execution.anchor_role: the role "Attacker" is optional, and this must be a required one"#),
        ("]}]}", "]}], \"face_toward\": \"Attacker\"}", r#"3:107: actions.Execution.face_toward: the anchor stands on the role "Attacker", so it cannot also face toward it"#),
        ("\"weight\": 1", "\"target_role\": \"Victim\"", "6:84: sets.Finishers[0].target_role: a target role needs a picker to fill it"),
        ("\"weight\": 1", "\"target_role\": \"Attacker\"", r#"6:84: sets.Finishers[0].target_role: the role "Attacker" is the asker's own; name another"#),
        ("\"weight\": 1", "\"picker\": {\"soonest_impact\": {\"max_seconds\": -1}}", "6:114: sets.Finishers[0].picker.soonest_impact.max_seconds: -1.0 is out of range: it must be finite and not negative"),
        ("\"weight\": 1", "\"picker\": \"current_taget\"", r#"6:93: sets.Finishers[0].picker: unknown choice "current_taget"; did you mean "current_target"?"#),
        ("\"weight\": 1", "\"rules\": [\"sight\"]", r#"6:79: sets.Finishers[0].rules[0]: the scene's `verdicts.rules` has no entry named "sight""#),
        ("\"sets\": {", "\"sets\": {\"Finishers\": [],", r#"6:15: sets: the name "Finishers" is repeated"#),
        (", \"sets\": [\"Finishers\"]", "", "12:16: requests[0]: `sets` is missing"),
        ("\"asker\": 10", "\"asker\": 10, \"fit_epsilon\": -1", "12:45: requests[0].fit_epsilon: -1.0 is out of range: it must be finite and not negative"),
        ("\"id\": 27", "\"id\": 27.0", "10:15: characters[1].id: invalid type: floating point `27.0`, expected a whole number from 0 to 4294967295, with no decimal point"),
        ("\"sets\"", "// Moves\n\"sets\"", "5:3: JSON has no comments; RON does"),
        ("\"asker\": 10", "\"radius\": 9", r#"12:24: requests[0].radius: unknown key "radius"; did you mean "gather_radius"?"#),
        ("\"weight\": 1", "\"picker\": \"scored\"", r#"6:87: sets.Finishers[0].picker.scored: invalid type: unit variant, expected settings after the name, as in {"proximity_scan": {}}"#),
        ("\"actions\"", "\"version\": 2, \"props\": [], \"actions\"", "2:14: version: this is a version 2 scene, and this build reads version 1"),
    ]);
}

#[test]
#[rustfmt::skip]
fn ron_mistakes_are_named_and_placed() {
    assert_refused("a.ron", RON, &[
        ("weight", "wieght", r#"7:65: sets.Finishers[0].wieght: unknown key "wieght"; did you mean "weight"?"#),
        ("weight: 1", "weight: NaN", "7:73: sets.Finishers[0].weight: NaN is out of range: it must be finite and not negative"),
        ("[\"Finishers\"]", "Some([\"Finisher\"])", r#"13:38: requests[0].sets[0]: there is no set named "Finisher"; did you mean "Finishers"?"#),
        ("weight: 1", "picker: scored(radius: 9)", "7:80: sets.Finishers[0].picker.scored: expected `(` and found `radius`; a choice's settings go in double brackets, as in proximity_scan((radius: 250))"),
        ("id: 27", "id: 10", "11:10: characters[1].id: the id 10 is used twice"),
        ("weight: 1", "picker: proximity_scan((radius: -1))", "7:97: sets.Finishers[0].picker.proximity_scan.radius: -1.0 is out of range: it must be finite and not negative"),
    ]);
}

#[test]
fn json_and_ron_hold_the_same_scene_however_they_are_saved() {
    let clean = Source::from_bytes("a.json", JSON.as_bytes()).unwrap().scene().unwrap();
    for (name, text) in [("a.json", JSON), ("A.RON", RON), ("json.txt", JSON), ("ron", RON)] {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf_16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        for bytes in [text.into(), marked.clone().into_bytes(), utf_16(u16::to_le_bytes), utf_16(u16::to_be_bytes)] {
            assert_eq!(Source::from_bytes(name, &bytes).unwrap().scene().unwrap(), clean, "{name}");
        }
    }
}

#[test]
fn any_line_ending_ends_a_comment_and_counts_as_a_line() {
    for ending in ["\n", "\r\n", "\r"] {
        let text = ["(", "// a comment", "sed: 1,", ")"].join(ending);
        let error = error("a.ron", text.as_bytes());
        assert!(error.starts_with("a.ron:3:1: ") && error.ends_with("did you mean \"seed\"?"), "{error}");
    }
}

#[test]
fn text_in_another_encoding_is_refused_and_not_guessed_at() {
    let latin_1: Vec<u8> = JSON.chars().map(|letter| letter as u8).collect();
    assert_eq!(error("a.json", &latin_1), "a.json:10:51: this is not UTF-8 text; save the file as UTF-8");
    let unmarked_utf_16: Vec<u8> = "{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let zero = "found a zero byte; remove it or, if this is UTF-16, save the file as UTF-8";
    assert_eq!(error("a.json", &unmarked_utf_16), format!("a.json:1:2: {zero}"));
    assert_eq!(error("a.ron", b"(\n\0)"), format!("a.ron:2:1: {zero}"));
    assert_eq!(error("a.json", b"[]"), "a.json: this is a list, and it must be an object in { }");
    assert_eq!(error("a.json", b" \n"), "a.json: the file is empty");
}

#[test]
fn a_character_that_came_with_pasted_text_is_named() {
    for (name, clean) in [("a.json", JSON), ("a.ron", RON)] {
        for (text, cause) in [
            (format!("```\n{clean}\n```"), "a backtick, U+0060; remove the Markdown marks around the text"),
            (format!("{clean}\n```"), "a backtick, U+0060; remove the Markdown marks around the text"),
            (format!("\u{1b}[32m{clean}"), "a terminal's escape code, U+001B; save the text without colours"),
            (clean.replace("\"Victim\"", "“Victim”"), "a curly quote, U+201C; use a straight double one"),
            (clean.replace("150", "−150"), "a typeset dash, U+2212; use a plain -"),
            (clean.replace("150", "–150"), "a typeset dash, U+2013; use a plain -"),
            (clean.replace(" 27", "\u{a0}27"), "a special space, U+00A0; use a plain one"),
            (clean.replace("\n  ", "\n\u{a0} "), "a special space, U+00A0; use a plain one"),
            (clean.replace("27", "27\u{200b}"), "a stray character, U+200B; remove it, or type it again in ASCII"),
            (clean.replace("27,", "27，"), "a stray character, U+FF0C; remove it, or type it again in ASCII"),
        ] {
            let error = error(name, text.as_bytes());
            assert!(error.ends_with(&format!(": found {cause}")), "{error}\n{text}");
        }
        let in_a_name = clean.replace("Sonné", "“`−\u{a0}”");
        let scene = Source::from_bytes(name, in_a_name.as_bytes()).unwrap().scene().unwrap();
        assert_eq!(scene.characters[1].tags, ["État.“`−\u{a0}”"]);
    }
}

#[test]
fn a_file_cannot_write_to_the_terminal_through_an_error() {
    let message = error("a.json", format!(r#"{{"\u001b[2J{}": 0}}"#, "x".repeat(100_000)).as_bytes());
    assert!(!message.contains('\u{1b}') && message.len() < 2000, "{message}");
}

#[test]
fn deep_nesting_and_huge_files_are_refused() {
    assert!(
        error("a.json", format!("{{\"characters\": {}", "[".repeat(1_000_000)).as_bytes()).starts_with("a.json:1:")
    );
    let nested = format!("(characters: [(id: 1, position: (0, 0, 0, {}", "[".repeat(1_000_000));
    assert!(error("a.ron", nested.as_bytes()).starts_with("a.ron:1:"));
    assert_eq!(error("a.json", &vec![0; MAX_FILE_BYTES + 1]), "a.json: the file is larger than 256 MiB");
}

#[test]
fn a_written_scene_reads_back_exactly() {
    for seed in 0..60 {
        let scene = seeded(seed, scene);
        for (name, syntax) in [("a.json", Syntax::Json), ("a.ron", Syntax::Ron)] {
            let source = Source::from_bytes(name, syntax.write(&scene).as_bytes()).unwrap();
            assert_eq!(source.scene().unwrap(), scene, "seed {seed} in {name}");
        }
    }
}

#[test]
fn a_slip_of_punctuation_in_ron_names_its_likely_causes() {
    for (text, cause) in [
        ("(seed: 8s)", "a number has a unit"),
        ("(\n# mine\n)", "a comment lacks its //"),
        (r#"(sets: {"A": [(picker: scored())]})"#, "settings in two pairs"),
    ] {
        assert!(error("a.ron", text.as_bytes()).ends_with(cause), "{}", error("a.ron", text.as_bytes()));
    }
}

#[test]
#[rustfmt::skip]
fn a_value_of_the_wrong_shape_is_told_the_right_one() {
    assert_refused("a.ron", RON, &[
        ("id: 10, ", "", r#"10:25: characters[0]: the key "id" is missing"#),
        ("id: 10", "id: 10, id: 11", r#"10:14: characters[0]: the key "id" is given twice; or a closing bracket is missing before here"#),
        ("id: 10", "id = 10", "10:8: characters[0]: expected `:` after the key"),
        ("\"Victim\"", "Victim", "4:53: actions.Execution.roles[1].name: expected a name or a text in double quotes"),
        ("radius: 35", "busy: True", "11:64: characters[1].busy: expected true or false, in lower case and with no quotes"),
        ("[\"État.Sonné\"]", "\"Down\"", "11:42: characters[1].tags: expected a list in [ ], even for one item"),
        ("sets: {", "sets: (", r#"6:8: sets: expected a table of names in { }, as in {"Name": ..}"#),
        ("(name: \"Attacker\")", "{name: \"Attacker\"}", "4:27: actions.Execution.roles[0]: expected `(`; settings go in ( ), and only a table of names in { }"),
        ("asker: 10", "anchor: true", "13:23: requests[0].anchor: expected settings and found `true`; `()` gives the defaults"),
    ]);
    assert_refused("a.json", JSON, &[
        ("[\"Finishers\"]", "\"Finishers\"", r#"12:48: requests[0].sets: invalid type: string "Finishers", expected a list in [ ], even for one item"#),
        ("{\"name\": \"Attacker\"}", "\"Attacker\"", r#"3:38: actions.Execution.roles[0]: invalid type: string "Attacker", expected settings in { }"#),
    ]);
}
