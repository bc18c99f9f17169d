//! The designer's commands.

use serde_json::{Value, json};

use crate::support::*;

const WHIP: &str = r#"(content: (
    items: {"Whip": (equippable: (input: "Whip")), "Stone": ()},
    inputs: {"Whip": (
        keys: [(key: "A", action: "IA_Guard"), (key: "B", action: "IA_Crack")],
        mappings: [(action: "IA_Old", input: "Input.Fire")],
    )},
))"#;

fn json_of(arguments: &[&str]) -> Value {
    let (code, printed, complaint) = on_file(&[arguments, &["--json"]].concat(), WHIP);
    assert_eq!((code, &*complaint), (0, ""));
    serde_json::from_str(&printed).unwrap()
}

#[test]
fn populate_adds_rows_and_sync_also_removes_them() {
    let rows = |tool| {
        let rows = json_of(&["mappings", tool, "a.ron", "Whip"]);
        Value::from_iter(rows.as_array().unwrap().iter().map(|row| json!([row["action"], row["input"]])))
    };
    assert_eq!(rows("populate"), json!([["IA_Old", "Input.Fire"], ["IA_Guard", "Input.Guard"], ["IA_Crack", ""]]));
    assert_eq!(rows("sync"), json!([["IA_Guard", "Input.Guard"], ["IA_Crack", ""]]));
}

#[test]
fn what_sync_prints_can_be_pasted_back_and_validate_then_names_what_is_left_to_do() {
    let validate = |text: &str| on_file(&["mappings", "validate", "a.ron", "Whip"], text);
    let (code, problems, _) = validate(WHIP);
    assert!(
        code == 0 && problems.contains("warning: a.ron:5:29: content.inputs.Whip.mappings[0].action: "),
        "{problems}"
    );
    let (_, synced, _) = on_file(&["mappings", "sync", "a.ron", "Whip"], WHIP);
    let (code, problems, _) = validate(&WHIP.replace(r#"[(action: "IA_Old", input: "Input.Fire")]"#, &synced));
    assert!(code == 1 && problems.contains("mappings[1].input: this tag is missing"), "{problems}");
}

#[test]
fn tags_counts_and_lists_by_the_naming_given() {
    assert_eq!(json_of(&["tags", "a.ron"]), json!({"needed": 2, "present": 1, "missing": ["Input.Crack"]}));
    assert_eq!(
        json_of(&["tags", "a.ron", "--strip", "I", "--prefix", "My."])["missing"],
        json!(["My.A_Crack", "My.A_Guard"])
    );
}

#[test]
fn an_unknown_name_or_an_item_with_no_input_is_an_error() {
    assert!(complaint(&["offsets", "game", "Exection"]).ends_with("did you mean \"Execution\"?\n"));
    let (code, _, complaint) = on_file(&["mappings", "sync", "a.ron", "Stone"], WHIP);
    assert!(code == 1 && complaint.contains("`input`"), "{complaint}");
}
