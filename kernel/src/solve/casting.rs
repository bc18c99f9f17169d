//! Tries one row of any kind for one asker.

use super::Context;
use super::formation::Formation;
use super::picking::Picking;
use super::placement::{any_blocked, place};
use super::suitors::Suitors;
use super::window::{LatePool, Seeker};
use crate::answer::Refusal;
use crate::defs::MAX_ROLES;
use crate::library::CompiledPicker;
use crate::simd::Lanes;

/// What one asker's rows share.
pub(crate) struct Caster<S: Lanes> {
    /// The request's own search.
    pub pool: LatePool,
    pub picking: Picking<S>,
    suitors: Suitors<S>,
    pub setbacks: Setbacks,
}

/// Where seating went wrong, which is all that an explanation cannot tell from the final cast.
#[derive(Clone, Copy, Default)]
pub(crate) struct Setbacks {
    /// The required role that ran out of suitors.
    pub unfilled: Option<usize>,
    /// For each optional role that was left empty after a trial: the slot tried, and a bit for each role taken then.
    pub failed_trials: [Option<(usize, u32)>; MAX_ROLES],
}

impl<S: Lanes> Default for Caster<S> {
    fn default() -> Self {
        let (pool, picking, suitors, setbacks) = Default::default();
        Self { pool, picking, suitors, setbacks }
    }
}

impl<S: Lanes> Caster<S> {
    /// Forgets the last asker.
    #[cfg_attr(optimized, inline(always))]
    pub fn reset(&mut self) {
        self.pool.reset();
        self.picking.reset();
    }

    /// Fills a cast whose asker has the row's owner tags, and returns its fit. A refused cast stays as far as it got.
    ///
    /// A fit that is worse than `cutoff` cannot win, so its slots may be blocked.
    #[cfg_attr(optimized, inline(always))]
    pub fn cast(
        &mut self,
        s: S,
        cx: &Context,
        seeker: &Seeker,
        cast: &mut Formation,
        cutoff: f32,
    ) -> Result<f32, Refusal> {
        let (row, action) = (cast.row, cast.action);
        let picked = match &row.picker {
            Some(picker) => Some(self.seat_picked(s, cx, seeker, picker, cast)?),
            None => None,
        };
        let mut empty = action.all_roles() & !cast.seating.taken;
        if empty == 0 {
            return keep_clear(s, cx, place(cx, cast)?, cast, cutoff);
        }

        let (pool, required) = (&self.pool.or(s, cx, seeker), empty & action.required_roles);
        if required & !self.suitors.find(s, cx, pool, row, empty) != 0 {
            return Err(pool.lack());
        }
        if !row.def.rules.is_empty() && required & !self.suitors.veto(cx, pool, cast, empty) != 0 {
            return Err(Refusal::CandidateRule);
        }
        // Until now the picked body has counted as one of the pool.
        if let Some(picked) = picked {
            self.suitors.withdraw_slot(s, pool, picked);
        }

        // The cast is placed as soon as the required roles are filled, and then with each optional one.
        let mut placed = None;
        loop {
            let required = empty & action.required_roles;
            if required == 0 && placed.is_none() {
                placed = Some((place(cx, cast)?, cast.worst_miss()));
            }
            if let (0, Some((fit, _))) = (empty, placed) {
                return keep_clear(s, cx, fit, cast, cutoff);
            }
            let role = self.suitors.scarcest(pool, if required != 0 { required } else { empty });
            empty &= !(1 << role);
            let Some((spot, measure)) = self.suitors.nearest(s, cx, pool, cast, role) else {
                if required == 0 {
                    continue;
                }
                self.setbacks.unfilled = Some(role);
                return Err(Refusal::MissingRoles);
            };
            cast.seat_measured(cx.bodies, role, pool.slot(spot), pool.feet(spot), measure);
            if let Some((_, worst_miss)) = placed {
                match place(cx, cast) {
                    Ok(fit) if !any_blocked(s, cx, cast, 1 << role) => placed = Some((fit, cast.worst_miss())),
                    _ => {
                        self.setbacks.failed_trials[role] = Some((pool.slot(spot), cast.seating.taken));
                        cast.unseat(role, worst_miss);
                        continue;
                    }
                }
            }
            self.suitors.withdraw(spot);
        }
    }

    /// Returns the picked body's slot.
    #[cfg_attr(optimized, inline(always))]
    fn seat_picked(
        &mut self,
        s: S,
        cx: &Context,
        seeker: &Seeker,
        picker: &CompiledPicker,
        cast: &mut Formation,
    ) -> Result<usize, Refusal> {
        let (row, slot) = (cast.row, self.picking.pick(s, cx, seeker, picker)?);
        let suits = |&&role: &&usize| row.action.roles[role].filter.passes_body(cx.bodies, slot);
        let role = row.picked_roles.iter().find(suits).filter(|_| row.target_filter.passes_body(cx.bodies, slot));
        cast.seat(cx.bodies, *role.ok_or(Refusal::TargetTags)?, slot);
        if cx.allows_candidate(row, seeker.asker.slot, slot) { Ok(slot) } else { Err(Refusal::CandidateRule) }
    }
}

/// Refuses a placed cast that has a blocked slot, unless its fit is worse than `cutoff`.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn keep_clear<S: Lanes>(
    s: S,
    cx: &Context,
    fit: f32,
    cast: &mut Formation,
    cutoff: f32,
) -> Result<f32, Refusal> {
    let matters = cast.action.def.require_clear_slots && fit <= cutoff;
    if matters && any_blocked(s, cx, cast, cast.seating.taken) { Err(Refusal::SlotBlocked) } else { Ok(fit) }
}
