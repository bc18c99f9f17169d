//! Limits set to the very fits that they judge, where one bit decides.

use fracas_kernel::RowDef;
use fracas_kernel::scene::Scene;

use super::dice::Dice;
use crate::{Fit, ranked};

/// Puts one action's `max_slot_distance` on the fit of one of its casts.
pub fn aim_slot_distance(dice: &mut Dice, scene: &mut Scene) {
    let Some((_, found)) = any_fitting_row(dice, scene) else { return };
    let Some(action) = row_of(scene, &found).map(|row| row.action.clone()) else { return };
    scene.actions.entry(action).and_modify(|action| action.max_slot_distance = on_or_next_to(dice, found.fit));
}

/// Puts a request's `fit_epsilon` on the gap between its best row and a rival of the same priority.
pub fn aim_fit_epsilon(dice: &mut Dice, scene: &mut Scene, request: usize) {
    let rows = ranked(scene, request);
    let Some(best) = rows.first() else { return };
    let priority = |found: &Fit| row_of(scene, found).map(|row| row.priority);
    let rivals: Vec<_> = rows.iter().filter(|found| priority(found) == priority(best)).collect();
    let rival_fit = dice.pick(&rivals).fit;
    let worst_near_tie = on_or_next_to(dice, rival_fit);
    scene.requests[request].fit_epsilon = (worst_near_tie - best.fit).max(0.0);
}

fn on_or_next_to(dice: &mut Dice, value: f32) -> f32 {
    dice.pick(&[value, value, value.next_up(), value.next_down().max(0.0)])
}

/// The index of any request and one of its fitting rows, unless that request is refused.
pub fn any_fitting_row(dice: &mut Dice, scene: &Scene) -> Option<(usize, Fit)> {
    if scene.requests.is_empty() {
        return None;
    }
    let request = dice.below(scene.requests.len());
    let rows = ranked(scene, request);
    (!rows.is_empty()).then(|| (request, dice.pick(&rows)))
}

/// `None` for a request that names an action.
pub fn row_of<'a>(scene: &'a Scene, found: &Fit) -> Option<&'a RowDef> {
    Some(&scene.sets[found.set.as_ref()?][found.row])
}
