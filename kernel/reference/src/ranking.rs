//! One request: its rows, their ranking and the draw.

use fracas_kernel::scene::{RequestDef, RowName, Scene};
use fracas_kernel::{Refusal, RowDef};

use crate::Fit;
use crate::arithmetic::mix;
use crate::body::View;
use crate::row::try_row;

/// A fitting row, with what the ranking and the draw need of it.
pub struct Ranked {
    pub found: Fit,
    priority: i32,
    weight: f32,
}

/// The fitting rows by priority, fit and order. Never empty.
pub fn rank(scene: &Scene, request: &RequestDef, claimed: &[u32]) -> Result<Vec<Ranked>, Refusal> {
    let view = View::new(scene, request, claimed);
    if view.asker.def.left_out.is_some() {
        return Err(Refusal::LeftOut);
    }
    let rows = enabled_rows(scene, request);
    if rows.is_empty() {
        return Err(Refusal::NoOptions);
    }
    if view.asker.claimed || (view.asker.def.busy && !request.excuse_busy) {
        return Err(Refusal::AlreadyPairing);
    }

    let mut fitting = Vec::new();
    let mut latest_refusal = Refusal::OwnerTags;
    for (set, row, def) in rows {
        match try_row(&view, &def, set.clone().map(|set| RowName { set, number: row })) {
            Ok((cast, fit)) => {
                fitting.push(Ranked { found: Fit { set, row, cast, fit }, priority: def.priority, weight: def.weight });
            }
            Err(refusal) => latest_refusal = latest_refusal.max(refusal),
        }
    }
    // The sort is stable, so equal rows keep their order.
    fitting.sort_by(|a, b| b.priority.cmp(&a.priority).then(a.found.fit.total_cmp(&b.found.fit)));
    if fitting.is_empty() { Err(latest_refusal) } else { Ok(fitting) }
}

/// Each row with its set and its number there.
fn enabled_rows(scene: &Scene, request: &RequestDef) -> Vec<(Option<String>, usize, RowDef)> {
    if let (Some(action), Some(owner_role)) = (&request.action, &request.owner_role) {
        return vec![(None, 0, RowDef::new(action, owner_role))];
    }
    let mut rows = Vec::new();
    for set in request.sets.iter().flatten() {
        for (number, row) in scene.sets[set].iter().enumerate() {
            if row.enabled {
                rows.push((Some(set.clone()), number, row.clone()));
            }
        }
    }
    rows
}

/// The weighted draw among the near ties of ranked rows.
pub fn draw(scene: &Scene, request: &RequestDef, rows: &[Ranked]) -> Fit {
    let best = &rows[0];
    if request.fit_epsilon == 0.0 {
        return best.found.clone();
    }
    let worst_fit = best.found.fit + request.fit_epsilon;
    let near_ties = rows.iter().filter(|row| row.priority == best.priority && row.found.fit <= worst_fit);

    let total = near_ties.clone().fold(0.0, |sum, row| sum + f64::from(row.weight));
    let hash = mix(mix(mix(scene.seed) ^ scene.tick) ^ u64::from(request.asker));
    let roll = (hash >> 11) as f64 / (1u64 << 53) as f64 * total;

    let mut running_sum = 0.0;
    for row in near_ties {
        running_sum += f64::from(row.weight);
        if running_sum > roll {
            return row.found.clone();
        }
    }
    best.found.clone()
}
