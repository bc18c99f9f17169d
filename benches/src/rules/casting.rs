//! Tries one row of any shape: fills its roles, then checks the placement.

use std::hint::select_unpredictable;
use std::mem;

use fracas_kernel::Refusal;

use super::compile::Row;
use super::formation::{Anchor, Roles, Stance, each};
use super::geometry::{length_squared, minus, rank, turn};
use super::search::{Candidate, Search};
use super::tags::Tests;
use super::{Frame, NOBODY, Pick, facing};
use crate::index::Index;

pub fn try_row<const ROLES: usize>(
    frame: &Frame<impl Index, ROLES>,
    row: &Row<ROLES>,
    search: &mut Search,
) -> Result<Pick<ROLES>, Refusal> {
    let formation = &row.formation;
    let mut cast = Casting::new(frame, row, search);
    if let Some(picker) = &row.picker {
        let picked = picker.pick(frame, search)?;
        let mut roles = each::<ROLES>(row.required & picker.roles).chain(each::<ROLES>(row.optional & picker.roles));
        let role = roles.find(|&role| picked.passes & row.role_tests[role] != 0).ok_or(Refusal::TargetTags)?;
        let is_in_pool = length_squared(picked.feet) <= search.radius * search.radius;
        cast.seat(role, &Candidate { passes: if is_in_pool { picked.passes } else { 0 }, ..picked });
    }

    let mut empty = row.required & !cast.stance.seated;
    if each::<ROLES>(empty).any(|role| search.offered & row.role_tests[role] == 0) {
        return Err(search.shortage);
    }
    while empty != 0 {
        let role = cast.take_scarcest(&mut empty, search);
        cast.seat(role, cast.nearest(role, search).ok_or(Refusal::MissingRoles)?);
    }
    let (mut anchor, mut fit) = cast.place()?;

    let mut empty = row.optional & !cast.stance.seated;
    while empty != 0 {
        let role = cast.take_scarcest(&mut empty, search);
        let Some(body) = cast.nearest(role, search) else { continue };
        let mut larger = Casting { ..cast };
        larger.seat(role, body);
        if let Ok(placed) = larger.place()
            && !(formation.needs_clear_slots && larger.is_blocked(role, &placed.0, search))
        {
            (cast, (anchor, fit)) = (larger, placed);
        }
    }

    if formation.needs_clear_slots
        && each::<ROLES>(cast.stance.seated).any(|role| cast.is_blocked(role, &anchor, search))
    {
        return Err(Refusal::SlotBlocked);
    }
    Ok(Pick { row: row.number, fit, cast: cast.ids })
}

/// A cast in the making.
struct Casting<'a, I, const ROLES: usize> {
    frame: &'a Frame<'a, I, ROLES>,
    row: &'a Row<ROLES>,
    stance: Stance<ROLES>,
    ids: [u32; ROLES],
    /// The tests that each member passes, if it came out of the pool.
    taken: [Tests; ROLES],
}

impl<'a, I: Index, const ROLES: usize> Casting<'a, I, ROLES> {
    #[inline]
    fn new(frame: &'a Frame<I, ROLES>, row: &'a Row<ROLES>, search: &Search) -> Self {
        let (owner, facing) = (row.formation.owner, search.facing);
        let stance =
            Stance { seated: 1 << owner, feet: [[0.0; 3]; ROLES], asker_facing: facing, anchor_facing: facing };
        let mut ids = [NOBODY; ROLES];
        ids[owner] = search.asker.id;
        Self { frame, row, stance, ids, taken: [0; ROLES] }
    }

    #[inline]
    fn seat(&mut self, role: usize, body: &Candidate) {
        self.stance.seated |= 1 << role;
        self.stance.feet[role] = body.feet;
        self.ids[role] = body.id;
        self.taken[role] = body.passes;
        if self.row.formation.anchor_role == Some(role) {
            self.stance.anchor_facing = facing(self.frame.crowd, body.id);
        }
    }

    /// Removes from `empty` the role that the fewest unseated bodies suit.
    #[inline]
    fn take_scarcest(&self, empty: &mut Roles, search: &mut Search) -> usize {
        if empty.is_power_of_two() {
            return mem::take(empty).trailing_zeros() as usize;
        }
        let mut scarcest = usize::MAX;
        for role in each::<ROLES>(*empty) {
            let test = self.row.role_tests[role];
            let unseated = search.suited(test).len() - self.taken.iter().filter(|&passes| passes & test != 0).count();
            scarcest = scarcest.min(unseated * ROLES + role);
        }
        let role = scarcest % ROLES;
        *empty &= !(1 << role);
        role
    }

    #[inline]
    fn nearest<'s>(&self, role: usize, search: &'s mut Search) -> Option<&'s Candidate> {
        let formation = &self.row.formation;
        let suited = search.suited(self.row.role_tests[role]);
        if formation.moving >> role & 1 == 0 {
            let slot = formation.slot(&formation.anchor(&self.stance), role);
            return self.least(suited, |body| length_squared(minus(body.feet, slot)));
        }
        if formation.anchor_role.is_none() && self.stance.seated == 1 << formation.owner {
            let miss = formation.centred_pair_miss(role, self.stance.asker_facing);
            return self.least(suited, |body| miss(body.feet));
        }
        let mut trial = self.stance;
        trial.seated |= 1 << role;
        let is_anchor = formation.anchor_role == Some(role);
        self.least(suited, |body| {
            trial.feet[role] = body.feet;
            if is_anchor {
                trial.anchor_facing = facing(self.frame.crowd, body.id);
            }
            formation.largest_miss(&trial, &formation.anchor(&trial))
        })
    }

    /// The unseated body that misses by least.
    #[inline(always)]
    fn least<'s>(&self, bodies: &'s [Candidate], mut miss: impl FnMut(&Candidate) -> f32) -> Option<&'s Candidate> {
        let mut best = (u64::MAX, None);
        for body in bodies {
            let is_seated = self.ids.iter().fold(false, |found, &id| found | (id == body.id));
            let rank = select_unpredictable(is_seated, u64::MAX, rank(miss(body), body.id));
            best = select_unpredictable(rank < best.0, (rank, Some(body)), best);
        }
        best.1
    }

    /// The cast's anchor and fit, if everyone is close enough and facing well enough.
    #[inline]
    fn place(&self) -> Result<(Anchor, f32), Refusal> {
        let formation = &self.row.formation;
        let anchor = formation.anchor(&self.stance);
        let fit = formation.largest_miss(&self.stance, &anchor).sqrt();
        if fit > formation.max_distance {
            return Err(Refusal::TooFar);
        }
        if let Some(cone) = &formation.max_turn {
            let can_turn = |role: usize| {
                cone.contains(facing(self.frame.crowd, self.ids[role]), turn(formation.headings[role], anchor.facing))
            };
            if !each::<ROLES>(self.stance.seated).fold(true, |all, role| all & can_turn(role)) {
                return Err(Refusal::WrongFacing);
            }
        }
        Ok((anchor, fit))
    }

    fn is_blocked(&self, role: usize, anchor: &Anchor, search: &Search) -> bool {
        search.is_blocked(self.frame, self.row.formation.slot(anchor, role), &self.ids)
    }
}
