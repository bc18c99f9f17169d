//! Tries one row of any kind for a group of askers.
//!
//! Lanes differ in which role is scarcest, so each round of seating makes one pass for every role that some lane chose.

use super::formation::Formation;
use super::nearest::Nearest;
use super::placement::{blocked, keep_clear, place};
use super::pool::{Member, Pool};
use super::verdict::Refusals;
use super::{Askers, Context, picking};
use crate::answer::Refusal;
use crate::defs::MAX_ROLES;
use crate::index::Chunks;
use crate::library::Row;
use crate::simd::{Ints, Lanes, Mask, lanes_where, vectorized};

/// The buffers of [`Casting`].
pub(crate) struct Scratch<S: Lanes> {
    /// The request's own search, shared by its rows.
    pub pool: Pool<S>,
    pub picker_pool: Pool<S>,
    /// For finding bystanders.
    pub chunks: Chunks,
    /// For each role and then each member of the pool, the lanes in which it suits that role and is not seated.
    suits: Vec<S::M>,
}

impl<S: Lanes> Default for Scratch<S> {
    fn default() -> Self {
        Self { pool: Pool::default(), picker_pool: Pool::default(), chunks: Chunks::default(), suits: Vec::new() }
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
    #[inline(always)]
    pub fn run(mut self, open: S::M) -> S::F {
        let (s, cx, row, askers) = (self.s, self.cx, self.row, self.askers);
        vectorized!(s, {
            let refused = s.float(f32::INFINITY);
            let owners = row.owner_filter.passes(s, cx.bodies, open, askers.tags, askers.sieve.slot);
            let mut live = self.refusals.keep(open, owners, Refusal::OwnerTags);
            if live.any() {
                live = self.seat_picked(live);
            }
            if !live.any() {
                return refused;
            }

            let (required, optional) = (self.empty_roles(live, true), self.empty_roles(live, false));
            if required | optional != 0 {
                if live.bits() & !self.scratch.pool.searched != 0 {
                    self.scratch.pool.fill(s, cx, &askers.reach, &askers.sieve, open);
                }
                live = self.find_suited(live, required, optional);
                live = self.seat_roles(live, required, true);
                if !live.any() {
                    return refused;
                }
            }

            let mut placed = place(s, cx, row, self.cast, live, self.refusals);
            if optional != 0 && placed.lanes.any() {
                self.seat_roles(placed.lanes, optional, false);
                placed = place(s, cx, row, self.cast, placed.lanes, self.refusals);
            }
            keep_clear(s, cx, &mut self.scratch.chunks, self.cast, placed, self.refusals).select(placed.fit, refused)
        })
    }

    #[inline(always)]
    fn seat_picked(&mut self, live: S::M) -> S::M {
        let (s, cx, row) = (self.s, self.cx, self.row);
        let Some(picker) = &row.picker else { return live };
        let (live, slots) =
            picking::pick(s, cx, self.askers, picker, &mut self.scratch.picker_pool, live, self.refusals);
        let [.., tags] = s.gather(&cx.bodies.places, slots);
        let wanted = row.target_filter.passes(s, cx.bodies, live, tags, slots);
        let mut unseated = wanted;
        for &role in &row.picked_roles {
            let suited = row.action.roles[role].filter.passes(s, cx.bodies, unseated, tags, slots);
            if suited.any() {
                self.cast.seat(cx.bodies, role, suited, slots);
                unseated = unseated & !suited;
            }
        }
        let live = self.refusals.keep(live, wanted & !unseated, Refusal::TargetTags);
        self.refusals.keep(live, allowed_by_rules(s, cx, self.askers, row, live, slots), Refusal::CandidateRule)
    }

    /// A bit for each required, or each optional, role that is empty in any of these lanes.
    #[inline(always)]
    fn empty_roles(&self, live: S::M, required: bool) -> u32 {
        let mut empty = 0;
        for (n, (seat, role)) in self.cast.seats().iter().zip(&self.row.action.roles).enumerate() {
            empty |= u32::from(role.required == required && (live & !seat.taken).any()) << n;
        }
        empty
    }

    /// Works out who suits each empty role, and refuses the lanes in which nobody suits a required one.
    #[inline(always)]
    fn find_suited(&mut self, mut live: S::M, required: u32, optional: u32) -> S::M {
        let (s, cx, row) = (self.s, self.cx, self.row);
        let Scratch { pool, suits, .. } = &mut *self.scratch;
        let (members, len) = (&pool.members[..], pool.members.len());
        if suits.len() < len * MAX_ROLES {
            suits.resize(len * MAX_ROLES, s.none());
        }
        let mut starved = s.none();
        for role in roles(required | optional) {
            let (filter, mut anyone) = (row.role_filter(role), self.cast.seats()[role].taken);
            for (suits, member) in suits[role * len..].iter_mut().zip(members) {
                *suits = filter.passes(s, cx.bodies, live & member.present, member.tags, member.slot);
                anyone = anyone | *suits;
            }
            if row.action.roles[role].required {
                let occupied = pool.occupied(s);
                self.refusals.keep(live & occupied, anyone, Refusal::TargetTags);
                (live, starved) = (live & anyone, starved | (live & !anyone & !occupied));
            }
        }

        if !row.def.rules.is_empty() {
            let mut anyone = [s.none(); MAX_ROLES];
            for (k, member) in members.iter().enumerate() {
                let mut wanted = s.none();
                for role in roles(required | optional) {
                    wanted = wanted | suits[role * len + k];
                }
                let allowed = allowed_by_rules(s, cx, self.askers, row, live & wanted, member.slot);
                for role in roles(required | optional) {
                    suits[role * len + k] = suits[role * len + k] & allowed;
                    anyone[role] = anyone[role] | suits[role * len + k];
                }
            }
            for role in roles(required) {
                live = self.refusals.keep(live, anyone[role] | self.cast.seats()[role].taken, Refusal::CandidateRule);
            }
        }

        self.refusals.blame_search(s, cx, pool, (&self.askers.reach, &self.askers.sieve), starved);
        if row.picker.is_some() {
            self.withdraw_seated(required | optional);
        }
        live
    }

    /// Stops the seated from suiting any of these roles.
    #[inline(always)]
    fn withdraw_seated(&mut self, from: u32) {
        let Scratch { pool, suits, .. } = &mut *self.scratch;
        for (k, member) in pool.members.iter().enumerate() {
            let unseated = !self.cast.includes(member.slot);
            for role in roles(from) {
                let suits = &mut suits[role * pool.members.len() + k];
                *suits = *suits & unseated;
            }
        }
    }

    /// Tries each of these roles once in every lane, scarcest first, and returns the lanes that are still live.
    #[inline(always)]
    fn seat_roles(&mut self, mut live: S::M, to_fill: u32, required: bool) -> S::M {
        let (s, cx) = (self.s, self.cx);
        vectorized!(s, {
            let later = if required { self.empty_roles(live, false) } else { 0 };
            let mut waiting = [s.none(); MAX_ROLES];
            for role in roles(to_fill) {
                waiting[role] = !self.cast.seats()[role].taken;
            }
            let mut left = to_fill;
            while left != 0 && live.any() {
                let scarcest = self.scarcest(left, &waiting);
                for role in roles(left) {
                    let lanes = live & waiting[role] & scarcest.eq(s.int(role as i32));
                    if lanes.any() {
                        waiting[role] = waiting[role] & !lanes;
                        let nearest = self.nearest(role, lanes);
                        let found = lanes & nearest.found(s);
                        self.cast.seat(cx.bodies, role, found, nearest.slot);
                        if required {
                            live = self.refusals.keep(live, found | !lanes, Refusal::MissingRoles);
                        } else {
                            self.unseat_unless_placed(role, found);
                        }
                    }
                }
                for role in roles(left) {
                    left ^= u32::from(!(live & waiting[role]).any()) << role;
                }
                if left | later != 0 {
                    self.withdraw_seated(left | later);
                }
            }
            live
        })
    }

    /// In each lane, the waiting role that the fewest bodies suit, and then the first listed.
    #[inline(always)]
    fn scarcest(&self, among: u32, waiting: &[S::M; MAX_ROLES]) -> S::I {
        let s = self.s;
        let mut scarcest = s.int(among.trailing_zeros() as i32);
        if among.is_power_of_two() {
            return scarcest;
        }
        let mut fewest = s.int(i32::MAX);
        for role in roles(among) {
            let mut count = s.int(0);
            for suits in self.scratch.suiting(role).1 {
                count = suits.select_int(count + s.int(1), count);
            }
            let scarcer = waiting[role] & count.lt(fewest);
            (fewest, scarcest) = (scarcer.select_int(count, fewest), scarcer.select_int(s.int(role as i32), scarcest));
        }
        scarcest
    }

    #[inline(always)]
    fn nearest(&mut self, role: usize, lanes: S::M) -> Nearest<S> {
        let (s, bodies, cast) = (self.s, self.cx.bodies, &mut *self.cast);
        let (members, suits) = self.scratch.suiting(role);
        let mut nearest = Nearest::nobody(s);
        if cast.moves_anchor(role) {
            cast.set_taken(role, lanes, true);
            let shape = cast.shape();
            for (member, &suits) in members.iter().zip(suits) {
                if (lanes & suits).any() {
                    cast.seat_at(bodies, role, lanes, member.slot, member.feet);
                    nearest.offer(s, bodies, lanes & suits, cast.worst_miss(&cast.anchor(&shape)), member.slot);
                }
            }
            cast.set_taken(role, lanes, false);
        } else {
            let spot = cast.slot_position(&cast.anchor(&cast.shape()), role);
            for (member, &suits) in members.iter().zip(suits) {
                nearest.offer(s, bodies, lanes & suits, member.feet.distance_squared(spot), member.slot);
            }
        }
        nearest
    }

    /// An optional role never refuses a row: where it would, it is left empty.
    #[inline(always)]
    fn unseat_unless_placed(&mut self, role: usize, lanes: S::M) {
        let (s, cx) = (self.s, self.cx);
        let placed = place(s, cx, self.row, self.cast, lanes, &mut Refusals::new(s));
        let kept = placed.lanes & !blocked(s, cx, &mut self.scratch.chunks, self.cast, &placed, role, drop);
        self.cast.set_taken(role, lanes & !kept, false);
    }
}

impl<S: Lanes> Scratch<S> {
    #[inline(always)]
    fn suiting(&self, role: usize) -> (&[Member<S>], &[S::M]) {
        let members = &self.pool.members[..];
        (members, &self.suits[role * members.len()..][..members.len()])
    }
}

/// The lanes of `among` in which no rule of the row vetoes the body.
#[inline(always)]
pub(crate) fn allowed_by_rules<S: Lanes>(
    s: S,
    cx: &Context,
    askers: &Askers<S>,
    row: &Row,
    mut among: S::M,
    slots: S::I,
) -> S::M {
    for rule in cx.rules(row) {
        let body = |lane: usize| cx.bodies.at(slots.lanes()[lane] as usize);
        among = lanes_where(s, among, |lane| rule.allows_candidate(cx.bodies.at(askers.slot(lane)), body(lane)));
    }
    among
}

#[inline(always)]
fn roles(bits: u32) -> impl Iterator<Item = usize> {
    crate::simd::SetBits(bits)
}
