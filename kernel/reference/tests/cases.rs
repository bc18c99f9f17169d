//! The reference gives every answer in `cases/`, which come from a separate double-precision implementation.

use std::fs;
use std::path::Path;

use fracas_kernel::scene::{RequestDef, Scene};
use fracas_reference::{Outcome, find, pair};
use serde_json::{Map, Value, json};

/// In centimetres. It covers the rounding of stored positions and of `f32`.
const FIT_TOLERANCE: f64 = 0.05;

#[test]
fn find_gives_every_recorded_answer() {
    check_cases(".find.json", find);
}

#[test]
fn pair_gives_every_recorded_answer() {
    check_cases(".pair.json", pair);
}

fn check_cases(suffix: &str, operation: fn(&Scene) -> Vec<Outcome>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../cases");
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    let mut checked = 0;
    for entry in fs::read_dir(&folder).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        let Some(case) = file.strip_suffix(suffix) else { continue };
        let scene: Scene = serde_json::from_str(&read(&format!("{case}.json"))).unwrap();
        let answers: Vec<Value> = serde_json::from_str(&read(&file)).unwrap();
        let outcomes = operation(&scene);
        assert_eq!(outcomes.len(), answers.len(), "{file}");

        for (index, (outcome, mut answer)) in outcomes.iter().zip(answers).enumerate() {
            let recorded_fit = answer.as_object_mut().unwrap().remove("fit");
            assert_eq!(without_fit(&scene, &scene.requests[index], outcome), answer, "{file}, request {index}");
            if let Ok(found) = outcome {
                let error = f64::from(found.fit) - recorded_fit.unwrap().as_f64().unwrap();
                assert!(error.abs() <= FIT_TOLERANCE, "{file}, request {index}: the fit is off by {error}");
            }
            checked += 1;
        }
    }
    assert!(checked > 0, "no {suffix} answers in {}", folder.display());
}

/// An outcome in the form of the answer files.
fn without_fit(scene: &Scene, request: &RequestDef, outcome: &Outcome) -> Value {
    match outcome {
        Ok(found) => {
            let row = &scene.sets[found.set.as_ref().unwrap()][found.row];
            let seats = scene.actions[&row.action].roles.iter().zip(&found.cast);
            let cast: Map<_, _> = seats.filter_map(|(role, id)| Some((role.name.clone(), json!((*id)?)))).collect();
            json!({"asker": request.asker, "set": found.set, "row": found.row, "cast": cast})
        }
        Err(refusal) => json!({"asker": request.asker, "refusal": refusal.name()}),
    }
}
