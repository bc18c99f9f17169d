//! Where a crowd stands.

use super::dice::Dice;

/// The largest valid coordinate: 300 km.
const EDGE: f64 = 3e7;
const HUNDRED_KILOMETRES: f64 = 1e7;

pub fn positions(dice: &mut Dice, count: usize) -> Vec<[f64; 3]> {
    let mut positions = near_the_origin(dice, count);
    match dice.below(10) {
        0..=5 => {}
        6 => {
            let shift = [(); 3].map(|()| dice.pick(&[HUNDRED_KILOMETRES, -HUNDRED_KILOMETRES, 9_999_999.3, 0.0]));
            positions.iter_mut().for_each(|position| *position = moved(*position, shift));
        }
        7 | 8 => {
            // Moving to the very edge also flattens part of each cluster against it.
            let far = dice.pick(&[HUNDRED_KILOMETRES, EDGE - 5_000.0, EDGE]);
            let shift = dice.pick(&[[far, 0.0, 0.0], [0.0, far, 0.0], [far, -far, 0.0], [far; 3]]);
            for position in &mut positions {
                *position = moved(*position, dice.pick(&[shift, shift.map(|part| -part)]));
            }
        }
        _ => {
            if let Some(outlier) = positions.last_mut() {
                *outlier = dice.pick(&[[2e7, 0.0, 0.0], [0.0, -EDGE, 0.0], [0.0, 0.0, EDGE], [-EDGE; 3]]);
            }
        }
    }
    dice.shuffle(&mut positions);
    positions
}

/// A valid position on or about another.
pub fn beside(dice: &mut Dice, position: [f64; 3]) -> [f64; 3] {
    let mut along = || f64::from(dice.number(&[0.0, 0.0, 50.0, -50.0, 100.0], -150.0, 150.0));
    let shift = [along(), along(), along() / 4.0];
    moved(position, shift)
}

fn moved(position: [f64; 3], shift: [f64; 3]) -> [f64; 3] {
    [0, 1, 2].map(|axis| (position[axis] + shift[axis]).clamp(-EDGE, EDGE))
}

fn near_the_origin(dice: &mut Dice, count: usize) -> Vec<[f64; 3]> {
    let spacing = f64::from(dice.number(&[50.0, 100.0, 100.0, 150.0, 200.0], 20.0, 300.0));
    let side = count.isqrt() + 1;
    let half_width = spacing * side as f64 / 2.0;
    let anywhere = |dice: &mut Dice| dice.real(-half_width, half_width);
    let on_lattice = |dice: &mut Dice| dice.below(side) as f64 * spacing;

    let shape = dice.below(10);
    let line = dice.pick(&[[1.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.6, 0.8, 0.0], [1.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);
    let floor_height = dice.pick(&[100.0, 200.0, 300.0, 400.0]);
    let piles = dice.several(1, 4, |dice| [dice.below(3) as f64 * spacing, dice.below(2) as f64 * spacing, 0.0]);
    let place = |index: usize| match shape {
        0 => [anywhere(dice), anywhere(dice), 0.0],
        1 => [anywhere(dice), anywhere(dice), dice.real(-40.0, 40.0)],
        2 => [anywhere(dice).round(), anywhere(dice).round(), 0.0],
        3 => [(index % side) as f64 * spacing, (index / side) as f64 * spacing, 0.0],
        4 => [on_lattice(dice), on_lattice(dice), 0.0],
        5 => dice.pick(&piles),
        // Half steps round either way, and a few steps are about the shortest length that has a direction.
        6 => dice.pick(&piles).map(|part| part + (dice.below(9) as f64 - 4.0) / 128.0),
        7 => line.map(|part| part * index as f64 * spacing),
        8 => [on_lattice(dice), on_lattice(dice), dice.below(3) as f64 * floor_height],
        // Groups of three, out of each other's usual reach.
        _ => beside(dice, [(index / 3 % side) as f64 * 2_000.0, (index / 3 / side) as f64 * 2_000.0, 0.0]),
    };
    (0..count).map(place).collect()
}
