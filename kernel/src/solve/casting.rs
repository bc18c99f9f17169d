//! Tries one row of any kind for a group of askers.
//!
//! Lanes differ in which role is scarcest, so each round of seating makes one pass for every role that some lane chose.

use super::formation::Formation;
use super::picking::Picking;
use super::placement::{blocked, keep_clear, place};
use super::pool::Pool;
use super::starvation::Starvation;
use super::suitors::Suitors;
use super::verdict::Refusals;
use super::{Askers, Context};
use crate::answer::Refusal;
use crate::defs::MAX_ROLES;
use crate::index::Chunks;
use crate::library::Row;
use crate::simd::{Ints, Lanes, Mask, SetBits, lanes_where, vectorized};

/// The buffers of [`Casting`].
pub(crate) struct Scratch<S: Lanes> {
    /// The request's own search, shared by its rows.
    pub pool: Pool<S>,
    pub picking: Picking<S>,
    /// For finding bystanders.
    pub chunks: Chunks,
    pub starvation: Starvation,
    suitors: Suitors,
    pub setbacks: Setbacks,
}

/// Where seating went wrong in the first lane, which is all that an explanation cannot tell from the final cast.
#[derive(Clone, Copy, Default)]
pub(crate) struct Setbacks {
    /// The required role that ran out of suitors.
    pub unfilled: Option<usize>,
    /// For each optional role that was left empty after a trial: the slot tried, and a bit for each role taken then.
    pub failed_trials: [Option<(usize, u32)>; MAX_ROLES],
}

impl<S: Lanes> Default for Scratch<S> {
    fn default() -> Self {
        let (pool, picking, chunks, starvation, suitors, setbacks) = Default::default();
        Self { pool, picking, chunks, starvation, suitors, setbacks }
    }
}

impl<S: Lanes> Scratch<S> {
    /// Forgets the last group.
    #[cfg_attr(optimized, inline(always))]
    pub fn reset(&mut self) {
        self.pool.reset();
        self.starvation.clear();
    }
}

/// One row on its way to a cast.
pub(crate) struct Casting<'a, 'f, S: Lanes> {
    pub s: S,
    pub cx: &'a Context<'a>,
    pub askers: &'a Askers<S>,
    pub row: &'a Row,
    pub cast: &'a mut Formation<'f, S>,
    pub scratch: &'a mut Scratch<S>,
    pub refusals: &'a mut Refusals<S>,
}

impl<S: Lanes> Casting<'_, '_, S> {
    /// The fit in each lane of `open`, or infinity where the row is refused. The cast stays as far as it got.
    ///
    /// A refusal is complete only after [`Starvation::blame`].
    #[cfg_attr(optimized, inline(always))]
    pub fn run(mut self, open: S::M) -> S::F {
        let (s, cx, row, askers) = (self.s, self.cx, self.row, self.askers);
        let refused = s.float(f32::INFINITY);
        let owners = row.owner_filter.passes(s, cx.bodies, open, askers.tags, askers.sieve.slot);
        let mut live = self.refusals.keep(open, owners, Refusal::OwnerTags);
        if !live.any() {
            return refused;
        }
        vectorized!(s, {
            let picked = self.seat_picked(&mut live);
            let (required, optional) = (self.empty_roles(live, true), self.empty_roles(live, false));
            if required | optional != 0 {
                self.scratch.pool.cover(s, cx, &askers.reach, &askers.sieve, live, open);
                live = self.find_suitors(live, required, optional, picked);
                live = self.seat_roles(live, required, true);
            }
            if !live.any() {
                return refused;
            }

            let mut placed = place(s, cx, row, self.cast, live, self.refusals);
            if optional != 0 && placed.lanes.any() {
                self.seat_roles(placed.lanes, optional, false);
                placed = place(s, cx, row, self.cast, placed.lanes, self.refusals);
            }
            keep_clear(s, cx, &mut self.scratch.chunks, self.cast, placed, self.refusals).select(placed.fit, refused)
        })
    }

    /// Returns the picked slots, if the row has a picker.
    #[cfg_attr(optimized, inline(always))]
    fn seat_picked(&mut self, live: &mut S::M) -> Option<S::I> {
        let (s, cx, row, askers) = (self.s, self.cx, self.row, self.askers);
        let Scratch { picking, starvation, .. } = &mut *self.scratch;
        let (picked, slots) = picking.pick(s, cx, askers, row.picker.as_ref()?, *live, (self.refusals, starvation));
        let [.., tags] = s.gather(&cx.bodies.places, slots);
        let wanted = row.target_filter.passes(s, cx.bodies, picked, tags, slots);
        let mut unseated = wanted;
        for &role in &row.picked_roles {
            let suited = row.action.roles[role].filter.passes(s, cx.bodies, unseated, tags, slots);
            if suited.any() {
                self.cast.seat(cx.bodies, role, suited, slots);
                unseated = unseated & !suited;
            }
        }
        *live = self.refusals.keep(picked, wanted & !unseated, Refusal::TargetTags);
        if !row.def.rules.is_empty() {
            let allows = |lane: usize| cx.allows_candidate(row, askers.slot(lane), slots.lanes()[lane] as usize);
            *live = self.refusals.keep(*live, lanes_where(s, *live, allows), Refusal::CandidateRule);
        }
        Some(slots)
    }

    /// A bit for each required, or each optional, role that is empty in any of these lanes.
    #[cfg_attr(optimized, inline(always))]
    fn empty_roles(&self, live: S::M, required: bool) -> u32 {
        let mut empty = 0;
        for (n, (seat, role)) in self.cast.seats().iter().zip(&self.row.action.roles).enumerate() {
            empty |= u32::from((role.required == required) & (live & !seat.taken).any()) << n;
        }
        empty
    }

    /// Works out who suits each empty role, and refuses the lanes in which nobody suits a required one.
    #[cfg_attr(optimized, inline(always))]
    fn find_suitors(&mut self, mut live: S::M, required: u32, optional: u32, picked: Option<S::I>) -> S::M {
        let (s, cx, row, askers) = (self.s, self.cx, self.row, self.askers);
        let Scratch { pool, suitors, starvation, .. } = &mut *self.scratch;
        let bunches = pool.bunch(s, cx, &askers.reach);
        suitors.open(bunches, live);
        for role in SetBits(required | optional) {
            let anyone = suitors.find(s, cx, bunches, row, role) | self.cast.seats()[role].taken;
            if row.action.roles[role].required {
                starvation.own |= (live & !anyone).bits();
                live = live & anyone;
            }
        }
        if !row.def.rules.is_empty() {
            suitors.open(bunches, live);
            let anyone = suitors.veto(s, cx, askers, bunches, row, required | optional);
            for role in SetBits(required) {
                let anyone = s.mask(anyone[role]) | self.cast.seats()[role].taken;
                live = self.refusals.keep(live, anyone, Refusal::CandidateRule);
            }
        }
        // Until now the picked body has counted as one of the pool.
        if let Some(picked) = picked {
            suitors.withdraw_slots(s, bunches, picked);
        }
        live
    }

    /// Tries each of these roles once in every lane, scarcest first, and returns the lanes that are still live.
    #[cfg_attr(optimized, inline(always))]
    fn seat_roles(&mut self, mut live: S::M, to_fill: u32, required: bool) -> S::M {
        let s = self.s;
        vectorized!(s, {
            let mut waiting = [s.none(); MAX_ROLES];
            for role in SetBits(to_fill) {
                waiting[role] = !self.cast.seats()[role].taken;
            }
            let mut left = to_fill;
            while left != 0 && live.any() {
                let scarcest = self.scarcest(left, &waiting);
                for role in SetBits(left) {
                    let lanes = live & waiting[role] & scarcest.eq(s.int(role as i32));
                    if lanes.any() {
                        waiting[role] = waiting[role] & !lanes;
                        let seated = self.seat_nearest(role, lanes, required);
                        if required {
                            live = self.refusals.keep(live, seated | !lanes, Refusal::MissingRoles);
                        }
                    }
                }
                for role in SetBits(left) {
                    left ^= u32::from(!(live & waiting[role]).any()) << role;
                }
            }
            live
        })
    }

    /// In each lane, the waiting role that the fewest bodies suit, and then the first listed.
    #[cfg_attr(optimized, inline(always))]
    fn scarcest(&self, among: u32, waiting: &[S::M; MAX_ROLES]) -> S::I {
        let s = self.s;
        let mut scarcest = s.int(among.trailing_zeros() as i32);
        if among.is_power_of_two() {
            return scarcest;
        }
        let mut fewest = s.int(i32::MAX);
        for role in SetBits(among) {
            let count = self.scratch.suitors.count(s, self.scratch.pool.bunches(), role);
            let scarcer = waiting[role] & count.lt(fewest);
            (fewest, scarcest) = (scarcer.select_int(count, fewest), scarcer.select_int(s.int(role as i32), scarcest));
        }
        scarcest
    }

    /// Returns the lanes in which the role is now taken. An optional role is left empty where it would refuse the row.
    #[cfg_attr(optimized, inline(always))]
    fn seat_nearest(&mut self, role: usize, lanes: S::M, required: bool) -> S::M {
        let (s, cx) = (self.s, self.cx);
        let Scratch { pool, suitors, chunks, setbacks, .. } = &mut *self.scratch;
        let nearest = suitors.nearest(s, cx, pool.bunches(), self.cast, role, lanes);
        let (mut seated, slots) = nearest.slots(s, pool.bunches(), lanes);
        self.cast.seat(cx.bodies, role, seated, slots);
        if required && (lanes & !seated).has(0) {
            setbacks.unfilled = Some(role);
        } else if !required {
            let placed = place(s, cx, self.row, self.cast, seated, &mut Refusals::new(s));
            let kept = placed.lanes & !blocked(s, cx, chunks, self.cast, &placed, role, drop);
            if (seated & !kept).has(0) {
                setbacks.failed_trials[role] = Some((slots.lanes()[0] as usize, self.cast.taken_roles(0)));
            }
            self.cast.set_taken(role, seated & !kept, false);
            seated = kept;
        }
        if self.cast.seats().len() > 2 {
            seated.each().filter_map(|asker| nearest.spot(asker)).for_each(|spot| suitors.withdraw::<S>(spot));
        }
        seated
    }
}
