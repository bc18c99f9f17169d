//! The fast path for the commonest row: the asker stays put, and one victim must be near one slot.
//!
//! Rows that want the same victims share one pass over them.

use std::array;

use fracas_kernel::Refusal;

use super::compile::Row;
use super::geometry::{Ground, length_squared, rank, turn, unrank};
use super::search::Search;
use super::tags::Tests;
use super::{NOBODY, Pick};
use crate::buffer::Buffer;

const ROWS: usize = 4;

/// Up to [`ROWS`] rows with the same tests and formation yaw, whose asker is role 0 and victim role 1.
pub struct Duels {
    pub owner_test: Tests,
    victim_test: Tests,
    yaw: Ground,
    len: usize,
    numbers: [u32; ROWS],
    forward: [f32; ROWS],
    right: [f32; ROWS],
    /// Negative in the unused places, so that they never fit.
    max_distances: [f32; ROWS],
}

impl Duels {
    /// Adds the row to one of the groups, or to a new one, if it is simple enough.
    pub fn adopt<const ROLES: usize>(groups: &mut Vec<Self>, row: &Row<ROLES>) -> bool {
        let formation = &row.formation;
        let is_pair = (formation.owner, row.required, row.optional) == (0, 0b10, 0) && row.picker.is_none();
        let stays_put = formation.anchor_role == Some(0) && formation.face_toward.is_none();
        if !is_pair || !stays_put || formation.max_turn.is_some() || formation.needs_clear_slots {
            return false;
        }
        let shared @ (owner_test, victim_test, yaw) = (row.owner_test, row.role_tests[1], formation.yaw);
        let has_room = |group: &Self| group.len < ROWS && (group.owner_test, group.victim_test, group.yaw) == shared;
        let place = groups.iter().position(has_room).unwrap_or_else(|| {
            let (numbers, forward, right, max_distances) = ([0; ROWS], [0.0; ROWS], [0.0; ROWS], [-1.0; ROWS]);
            groups.push(Self { owner_test, victim_test, yaw, len: 0, numbers, forward, right, max_distances });
            groups.len() - 1
        });
        let group = &mut groups[place];
        group.numbers[group.len] = row.number;
        [group.forward[group.len], group.right[group.len]] = formation.offsets[1];
        group.max_distances[group.len] = formation.max_distance;
        group.len += 1;
        true
    }

    /// Adds the rows that fit to `picks`, and returns why any others do not.
    #[inline(always)]
    pub fn try_rows<const ROLES: usize>(&self, search: &mut Search, picks: &mut Buffer<Pick<ROLES>>) -> Refusal {
        if search.offered & self.victim_test == 0 {
            return search.shortage;
        }
        let (asker, facing) = (search.asker.id, turn(search.facing, self.yaw));
        let slots: [Ground; ROWS] = array::from_fn(|row| turn([self.forward[row], self.right[row]], facing));
        // Ranks order the same way when read as `f64`, whose minimum is one instruction.
        let mut nearest = [f64::INFINITY; ROWS];
        for victim in search.suited(self.victim_test) {
            let [x, y, z] = victim.feet;
            for (nearest, slot) in nearest.iter_mut().zip(slots) {
                let rank = f64::from_bits(rank(length_squared([x - slot[0], y - slot[1], z]), victim.id));
                *nearest = if rank < *nearest { rank } else { *nearest };
            }
        }
        picks.extend_where((0..ROWS).map(|row| {
            let (miss, victim) = unrank(nearest[row].to_bits());
            let mut cast = [NOBODY; ROLES];
            (cast[0], cast[1]) = (asker, victim);
            let pick = Pick { row: self.numbers[row], fit: miss.sqrt(), cast };
            (pick, pick.fit <= self.max_distances[row])
        }));
        Refusal::TooFar
    }
}
