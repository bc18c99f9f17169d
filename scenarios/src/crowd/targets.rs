//! Whom characters are locked on to.

use std::collections::HashMap;

use oorandom::Rand32;

const SHARE_WITH_TARGET: f32 = 0.6;
/// The chance of settling for each neighbour in turn, nearest first.
const CHANCE_TO_SETTLE: f32 = 1.0 / 6.0;
/// Longer than the default search, so that some targets are out of its range.
const REACH: f32 = 650.0;

/// Gives most characters a neighbour of either team, usually one of the nearest few.
pub(super) fn nearby(positions: &[[f32; 3]], rng: &mut Rand32) -> Vec<Option<u32>> {
    let mut cells: HashMap<[i32; 2], Vec<(u32, [f32; 3])>> = HashMap::new();
    for (id, &position) in (0..).zip(positions) {
        cells.entry(cell(position)).or_default().push((id, position));
    }

    let mut neighbours = Vec::new();
    let choose = |(id, &position): (u32, &[f32; 3])| {
        if rng.rand_float() >= SHARE_WITH_TARGET {
            return None;
        }
        let [column, row] = cell(position);
        let around = (-1..=1).flat_map(|x| (-1..=1).map(move |y| [column + x, row + y]));
        neighbours.clear();
        for &(other, [x, y, _]) in around.filter_map(|cell| cells.get(&cell)).flatten() {
            let (x, y) = (x - position[0], y - position[1]);
            let distance_squared = x * x + y * y;
            if other != id && distance_squared <= REACH * REACH {
                neighbours.push((distance_squared.to_bits(), other));
            }
        }
        let farthest = neighbours.len().checked_sub(1)?;
        let rank = (0..farthest).find(|_| rng.rand_float() < CHANCE_TO_SETTLE).unwrap_or(farthest);
        let (_, &mut (_, target), _) = neighbours.select_nth_unstable(rank);
        Some(target)
    };
    (0..).zip(positions).map(choose).collect()
}

fn cell([x, y, _]: [f32; 3]) -> [i32; 2] {
    [x, y].map(|coordinate| (coordinate / REACH).floor() as i32)
}
