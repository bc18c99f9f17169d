//! Who is in a scene.

use fracas_kernel::Flaw;
use fracas_kernel::scene::CharacterDef;

use super::dice::Dice;
use super::layout;
use super::tags::Vocabulary;

pub fn characters(dice: &mut Dice, count: usize, vocabulary: &Vocabulary) -> Vec<CharacterDef> {
    let ids = ids(dice, count);
    let positions = layout::positions(dice, count);
    let teams = dice.pick::<&[Option<u32>]>(&[
        &[None],
        &[Some(0), Some(1)],
        &[Some(1), Some(2)],
        &[None, Some(0), Some(u32::MAX)],
        &[Some(7), Some(7), Some(7), Some(7 + (1 << 16)), Some(7 + (1 << 31))],
    ]);
    let [busy_odds, hidden_odds] = [(); 2].map(|()| dice.pick(&[4, 12, 12, 1_000]));
    let has_truces = dice.one_in(4);
    let has_odd_sizes = dice.one_in(4);

    // Most ids that a character names are of someone close, since only those are likely to matter.
    let someone = |dice: &mut Dice, from: [f64; 3]| {
        let is_close = |index: &usize| (0..3).all(|axis| (positions[*index][axis] - from[axis]).abs() <= 200.0);
        let close: Vec<_> = (0..count).filter(is_close).collect();
        match dice.below(10) {
            0..=5 => ids[dice.pick(&close)],
            6..=8 => dice.pick(&ids),
            _ => dice.key() as u32,
        }
    };
    let character = |(&id, &position): (&u32, &[f64; 3])| CharacterDef {
        id,
        position,
        yaw: dice.yaw(),
        facing: dice.facing(),
        radius: if has_odd_sizes && dice.one_in(6) {
            dice.pick(&[0.0, 0.0, 0.01, 150.0, 600.0, 1e9])
        } else {
            dice.number(&[35.0, 35.0, 25.0, 50.0], 0.0, 60.0)
        },
        team: dice.pick(teams),
        tags: vocabulary.held(dice),
        targetable: !dice.one_in(hidden_odds),
        busy: dice.one_in(busy_odds),
        seconds_to_impact: dice.maybe(2, |dice| dice.number(&[0.0, -0.0, 0.25, 0.5, 0.5, 1.0], 0.0, 2.0)),
        target: (!dice.one_in(5)).then(|| someone(dice, position)),
        never_enemies: if has_truces { dice.several(0, 3, |dice| someone(dice, position)) } else { Vec::new() },
        left_out: dice
            .maybe(60, |dice| dice.pick(&[Flaw::Position, Flaw::Facing, Flaw::Radius, Flaw::Impact, Flaw::RepeatedId])),
    };
    ids.iter().zip(&positions).map(character).collect()
}

/// Distinct ids: dense or sparse, in order or not.
fn ids(dice: &mut Dice, count: usize) -> Vec<u32> {
    let mut ids: Vec<_> = (0..count as u32).collect();
    match dice.below(5) {
        0 | 1 => {}
        2 => ids.iter_mut().for_each(|id| *id = u32::MAX - *id),
        3 => ids.iter_mut().for_each(|id| *id <<= 24),
        _ => {
            // An odd multiplier maps distinct ids to distinct ids.
            let (multiplier, first) = (dice.key() as u32 | 1, dice.key() as u32);
            ids.iter_mut().for_each(|id| *id = id.wrapping_mul(multiplier).wrapping_add(first));
        }
    }
    if dice.one_in(2) {
        dice.shuffle(&mut ids);
    }
    ids
}
