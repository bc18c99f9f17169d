//! What a game's own rules, pickers and walls say.

use std::collections::BTreeSet;

use fracas_kernel::PickerDef;
use fracas_kernel::scene::{BlockedSlot, RecordedScore, RowName, Scene, VetoedCandidate, VetoedCast, Vetoes};

use super::dice::Dice;
use super::layout;
use super::limits::{any_fitting_row, row_of};
use crate::arithmetic::{feet, within_radius};

pub const RULES: [&str; 2] = ["InSight", "SameKind"];
pub const CUSTOM_PICKERS: [&str; 2] = ["Threat", "Weakest"];

/// Gives each rule that the scene names its vetoed candidates, and each custom picker its scores.
pub fn judge_bodies(dice: &mut Dice, scene: &mut Scene) {
    let pairs = askers_and_neighbours(scene);
    let rows = scene.sets.values().flatten();
    let rules: BTreeSet<_> = rows.clone().flat_map(|row| &row.rules).collect();
    let pickers = rows.flat_map(|row| &row.picker).chain(scene.requests.iter().flat_map(|request| &request.picker));
    let custom_pickers: BTreeSet<_> = pickers.filter_map(custom_name).collect();

    for rule in rules {
        let odds = dice.pick(&[2, 4, 16]);
        let vetoed = pairs.iter().filter(|_| dice.one_in(odds));
        let candidates = vetoed.map(|&(asker, body)| VetoedCandidate { asker, body }).collect();
        scene.verdicts.rules.insert(rule.into(), Vetoes { candidates, casts: Vec::new() });
    }
    for picker in custom_pickers {
        let mut scores = Vec::new();
        for &(asker, body) in &pairs {
            // No score passes the body over, and of two only the first counts.
            scores.extend(dice.several(0, 2, |dice| {
                let score = dice.number(&[0.0, -0.0, 1.0, 1.0, -1.0, f32::MAX, f32::MIN], -10.0, 10.0);
                RecordedScore { asker, body, score }
            }));
        }
        scene.verdicts.pickers.insert(picker.into(), scores);
    }
}

fn custom_name(picker: &PickerDef) -> Option<&str> {
    match picker {
        PickerDef::Custom(def) => Some(&def.name),
        _ => None,
    }
}

/// Few enough for each asker that a scene can still be printed when a test fails.
fn askers_and_neighbours(scene: &Scene) -> Vec<(u32, u32)> {
    let askers: BTreeSet<_> = scene.requests.iter().map(|request| request.asker).collect();
    let mut pairs = Vec::new();
    for asker in scene.characters.iter().filter(|character| askers.contains(&character.id)) {
        let close = scene.characters.iter().filter(|body| within_radius(feet(body.position, asker.position), 300.0));
        pairs.extend(close.take(8).map(|body| (asker.id, body.id)));
    }
    pairs
}

/// Vetoes some of the casts that would be made, and builds walls where characters stand.
pub fn obstruct_casts(dice: &mut Dice, scene: &mut Scene) {
    for _ in 0..scene.requests.len().min(12) {
        let Some((request, found)) = any_fitting_row(dice, scene) else { continue };
        let Some(row) = row_of(scene, &found).filter(|row| !row.rules.is_empty()) else { continue };
        let name = found.set.filter(|_| dice.one_in(2)).map(|set| RowName { set, number: found.row });
        let mut veto = VetoedCast {
            asker: scene.requests[request].asker,
            action: row.action.clone(),
            row: name,
            cast: found.cast,
        };
        // Without its optional roles, this is the cast of an earlier placement.
        if dice.one_in(2) {
            let seats = veto.cast.iter_mut().zip(&scene.actions[&row.action].roles);
            seats.filter(|(_, role)| !role.required).for_each(|(seat, _)| *seat = None);
        }
        let rule = dice.pick(&row.rules);
        scene.verdicts.rules.entry(rule).or_default().casts.push(veto);
    }
    if !scene.characters.is_empty() && dice.one_in(2) {
        scene.verdicts.walls = dice.several(1, 6, |dice| {
            let spot = dice.pick_from(scene.characters.iter()).position;
            BlockedSlot {
                position: if dice.one_in(2) { layout::beside(dice, spot) } else { spot },
                reach: dice.number(&[0.0, 10.0, 50.0, 100.0], 0.0, 150.0).into(),
                min_radius: dice.pick(&[0.0, 0.0, 35.0, 40.0]),
            }
        });
    }
}
