//! Chooses among the fitting rows of one priority. There is always at least one.

use std::hint::select_unpredictable;

use super::geometry::rank;
use super::{FIT_EPSILON, Pick};
use crate::buffer::Buffer;

const SEED: u64 = 0;

#[inline]
pub fn top_ranked<const ROLES: usize>(picks: &[Pick<ROLES>]) -> Pick<ROLES> {
    let ranked = picks.iter().map(|pick| (rank(pick.fit, pick.row), pick));
    *ranked.fold((u64::MAX, &picks[0]), |best, next| select_unpredictable(next.0 < best.0, next, best)).1
}

/// Draws by weight among the near ties.
#[inline]
pub fn weighted<const ROLES: usize>(
    picks: &[Pick<ROLES>],
    ties: &mut Buffer<Pick<ROLES>>,
    weights: &[f32],
    tick: u64,
    asker: u32,
) -> Pick<ROLES> {
    let best = top_ranked(picks);
    ties.clear();
    ties.extend_where(picks.iter().map(|pick| (*pick, pick.fit <= best.fit + FIT_EPSILON)));
    if ties.len() == 1 {
        return best;
    }
    ties.sort_unstable_by_key(|pick| rank(pick.fit, pick.row));

    let weight = |pick: &Pick<ROLES>| f64::from(weights[pick.row as usize]);
    let share = (mix(mix(mix(SEED) ^ tick) ^ u64::from(asker)) >> 11) as f64 / (1u64 << 53) as f64;
    let roll = share * ties.iter().map(weight).sum::<f64>();
    let (mut running_sum, mut losers) = (0.0, 0);
    for pick in ties.iter() {
        running_sum += weight(pick);
        losers += usize::from(running_sum <= roll);
    }
    ties.get(losers).copied().unwrap_or(best)
}

/// One step of SplitMix64.
#[inline]
fn mix(z: u64) -> u64 {
    let z = z.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ z >> 31
}
