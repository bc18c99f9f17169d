//! Actions and their roles.

use std::collections::BTreeMap;

use fracas_kernel::{ActionDef, AnchorMode, MAX_ROLES, RoleDef};

use super::Style;
use super::dice::Dice;
use super::tags::Vocabulary;

/// The largest valid offset: 10 km.
const FARTHEST_OFFSET: f32 = 1e6;

pub fn actions(dice: &mut Dice, style: Style, vocabulary: &Vocabulary) -> BTreeMap<String, ActionDef> {
    (0..dice.between(1, 5)).map(|number| (format!("Action{number}"), action(dice, style, vocabulary))).collect()
}

/// The role that a plain row gives its asker.
pub fn anchor_role(action: &ActionDef) -> &str {
    action.anchor_role.as_ref().unwrap_or(&action.roles[0].name)
}

pub fn any_required_role<'a>(dice: &mut Dice, action: &'a ActionDef) -> &'a str {
    let required: Vec<_> = action.roles.iter().filter(|role| role.required).collect();
    &dice.pick(&required).name
}

/// A varied action is a plain one with each difference added by chance, so that many differ in only one way.
fn action(dice: &mut Dice, style: Style, vocabulary: &Vocabulary) -> ActionDef {
    let count = if style == Style::Plain { 2 } else { dice.pick(&[2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 5, 6, 7, MAX_ROLES]) };
    let anchor = if dice.one_in(3) { dice.below(count) } else { 0 };
    let mut action = ActionDef::new((0..count).map(|number| role(dice, number, vocabulary)));
    action.anchor_role = (anchor != 0 || dice.one_in(2)).then(|| action.roles[anchor].name.clone());
    action.formation_yaw = dice.maybe(3, Dice::yaw).unwrap_or(0.0);
    action.max_slot_distance = if dice.one_in(12) {
        dice.pick(&[0.01, 1.0, 1e9])
    } else {
        dice.number(&[0.0, 0.0, 50.0, 100.0, 200.0, 200.0, 300.0, 500.0], 20.0, 400.0)
    };
    if style == Style::Plain {
        return action;
    }

    let optional_odds = if count == 2 { 8 } else { dice.pick(&[2, 2, 4, 100]) };
    for (number, role) in action.roles.iter_mut().enumerate() {
        role.required = number == anchor || !dice.one_in(optional_odds);
    }
    if dice.one_in(3) {
        action.anchor_mode = AnchorMode::Centroid;
    }
    action.face_toward = dice
        .maybe(3, |dice| dice.below(count))
        .filter(|&faced| faced != anchor || action.anchor_mode == AnchorMode::Centroid)
        .map(|faced| action.roles[faced].name.clone());
    action.max_slot_yaw = dice.maybe(4, Dice::half_angle).unwrap_or(0.0);
    action.require_clear_slots = dice.one_in(4);
    action
}

fn role(dice: &mut Dice, number: usize, vocabulary: &Vocabulary) -> RoleDef {
    let offset = match dice.below(32) {
        0..=3 => [0.0; 2],
        4..=15 => [dice.pick(&[50.0, 100.0, 110.0, -100.0]), 0.0],
        16..=30 => [(); 2].map(|()| dice.number(&[0.0, 50.0, -50.0, 100.0, -100.0], -150.0, 150.0)),
        _ => [(); 2].map(|()| dice.pick(&[0.0, 0.000_5, 0.001, 2_000.0, FARTHEST_OFFSET, -FARTHEST_OFFSET])),
    };
    RoleDef {
        offset,
        yaw: dice.yaw(),
        required_tags: vocabulary.gate(dice),
        blocked_tags: vocabulary.gate(dice),
        // Names run against the order of the roles, which is the one that breaks ties.
        ..RoleDef::new(format!("Role{}", MAX_ROLES - number))
    }
}
