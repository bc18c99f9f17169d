//! Sets, their rows and their pickers.

use std::collections::BTreeMap;

use fracas_kernel::{
    ActionDef, CustomPickerDef, PickerDef, ProximityScanDef, RowDef, ScoredDef, SoonestImpactDef, TagScoreDef,
};

use super::Style;
use super::actions::{anchor_role, any_required_role};
use super::dice::Dice;
use super::tags::Vocabulary;
use super::verdicts::{CUSTOM_PICKERS, RULES};

pub fn sets(
    dice: &mut Dice,
    style: Style,
    actions: &BTreeMap<String, ActionDef>,
    vocabulary: &Vocabulary,
) -> BTreeMap<String, Vec<RowDef>> {
    let row = |dice: &mut Dice| row(dice, style, actions, vocabulary);
    let most_sets = if style == Style::Plain { 2 } else { 4 };
    let mut sets =
        dice.several(1, most_sets, |dice| if dice.one_in(30) { Vec::new() } else { dice.several(1, 6, row) });

    // A tag takes a bit only if something tests it, so every rare tag gets a row that does.
    for tags in vocabulary.rare.chunks(6) {
        let mut row = RowDef { enabled: true, ..row(dice) };
        for tag in tags {
            let list = match dice.below(16) {
                0 => &mut row.required_owner_tags,
                1 | 2 => &mut row.required_target_tags,
                3..=8 => &mut row.blocked_owner_tags,
                _ => &mut row.blocked_target_tags,
            };
            list.push(tag.clone());
        }
        dice.pick_from(sets.iter_mut()).push(row);
    }
    sets.into_iter().enumerate().map(|(number, rows)| (format!("Set{number}"), rows)).collect()
}

fn row(dice: &mut Dice, style: Style, actions: &BTreeMap<String, ActionDef>, vocabulary: &Vocabulary) -> RowDef {
    let (name, action) = dice.pick_from(actions.iter());
    let mut row = RowDef {
        enabled: !dice.one_in(12),
        priority: dice.pick(&[0, 0, 0, 0, 0, 10, 10, -1]),
        weight: dice.number(&[1.0, 1.0, 3.0, 0.0], 0.0, 5.0),
        required_owner_tags: vocabulary.gate(dice),
        blocked_owner_tags: vocabulary.gate(dice),
        required_target_tags: vocabulary.gate(dice),
        blocked_target_tags: vocabulary.gate(dice),
        ..RowDef::new(name, anchor_role(action))
    };
    if style == Style::Plain {
        return row;
    }

    if dice.one_in(2) {
        row.owner_role = any_required_role(dice, action).into();
    }
    row.picker = dice.maybe(3, |dice| picker(dice, vocabulary));
    if row.picker.is_some() && dice.one_in(2) {
        let others: Vec<_> = action.roles.iter().filter(|role| role.name != row.owner_role).collect();
        row.target_role = Some(dice.pick(&others).name.clone());
    }
    if dice.one_in(4) {
        row.rules = dice.several(1, 2, |dice| dice.pick(&RULES).into());
    }
    row
}

pub fn picker(dice: &mut Dice, vocabulary: &Vocabulary) -> PickerDef {
    let (radius, half_angle, required_tags) = (dice.range(), dice.half_angle(), vocabulary.gate(dice));
    let min_targets = dice.maybe(5, |dice| dice.pick(&[2, 2, 3, 5, u32::MAX])).unwrap_or(1);
    let max_targets = dice.pick(&[1, 0, min_targets]);
    let weight = |dice: &mut Dice| dice.number(&[1.0, 1.0, 0.0, 0.5, 1e-30, 1e6], 0.0, 4.0);
    match dice.below(5) {
        0 => PickerDef::CurrentTarget,
        1 => PickerDef::ProximityScan(ProximityScanDef { radius, half_angle, required_tags, min_targets, max_targets }),
        2 => PickerDef::SoonestImpact(SoonestImpactDef {
            radius,
            half_angle,
            required_tags,
            min_targets,
            max_targets,
            max_seconds: dice.number(&[0.0, 0.0, 0.25, 0.5], 0.0, 2.0),
        }),
        3 => PickerDef::Scored(ScoredDef {
            radius,
            half_angle,
            required_tags,
            min_targets,
            max_targets,
            distance_weight: weight(dice),
            angle_weight: weight(dice),
            tag_scores: dice.several(0, 3, |dice| TagScoreDef {
                tag: vocabulary.tag(dice),
                score: dice.number(&[1.0, -1.0, 0.1, 0.0, 1e6, -1e6], -2.0, 2.0),
            }),
        }),
        _ => PickerDef::Custom(CustomPickerDef {
            radius,
            half_angle,
            required_tags,
            min_targets,
            max_targets,
            name: dice.pick(&CUSTOM_PICKERS).into(),
        }),
    }
}
