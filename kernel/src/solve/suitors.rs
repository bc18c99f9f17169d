//! Who in each asker's pool suits each empty role, and is not yet seated.

use super::formation::Formation;
use super::nearest::{Nearest, Spot};
use super::pool::Bunch;
use super::{Askers, Context};
use crate::buffer::room;
use crate::defs::MAX_ROLES;
use crate::library::Row;
use crate::simd::{Ints, Lanes, MAX_LANES, Mask, SetBits, lanes_where, vectorized};

#[derive(Default)]
pub(crate) struct Suitors {
    /// For each bunch and role, a bit for each body. Only those of the bunches in `live` mean anything.
    suits: Vec<[u16; MAX_ROLES]>,
    /// The bunches of the askers that are trying the row.
    live: Vec<u32>,
    live_count: usize,
    /// The bunches that have a suitor for the role being seated.
    offering: Vec<u32>,
}

impl Suitors {
    /// Starts again with these askers.
    #[cfg_attr(optimized, inline(always))]
    pub fn open<S: Lanes>(&mut self, bunches: &[Bunch<S>], askers: S::M) {
        room(&mut self.suits, bunches.len());
        let (live, askers, mut count) = (room(&mut self.live, bunches.len()), askers.bits(), 0);
        for (n, bunch) in bunches.iter().enumerate() {
            live[count] = n as u32;
            count += (askers >> bunch.asker & 1) as usize;
        }
        self.live_count = count;
    }

    /// Tests the pool against a role's tags, and returns the askers that have a suitor.
    #[cfg_attr(optimized, inline(always))]
    pub fn find<S: Lanes>(&mut self, s: S, cx: &Context, bunches: &[Bunch<S>], row: &Row, role: usize) -> S::M {
        let (filter, bodies, suits, mut anyone) = (row.role_filter(role).test(s), cx.bodies, &mut self.suits[..], 0);
        for &n in &self.live[..self.live_count] {
            let bunch = &bunches[n as usize];
            let slot = |lane: usize| bunch.slots.lanes()[lane] as usize;
            let suiting = filter.passes(s, bodies, bunch.present, bunch.tags, slot).bits();
            suits[n as usize][role] = suiting as u16;
            anyone |= u32::from(suiting != 0) << bunch.asker;
        }
        s.mask(anyone)
    }

    /// Drops those whom a rule of the row vetoes, and returns for each of these roles the askers that have a suitor
    /// left.
    #[cfg_attr(optimized, inline(always))]
    pub fn veto<S: Lanes>(
        &mut self,
        s: S,
        cx: &Context,
        askers: &Askers<S>,
        bunches: &[Bunch<S>],
        row: &Row,
        roles: u32,
    ) -> [u32; MAX_ROLES] {
        let mut anyone = [0; MAX_ROLES];
        for &n in &self.live[..self.live_count] {
            let (bunch, suits) = (&bunches[n as usize], &mut self.suits[n as usize]);
            let wanted = s.mask(SetBits(roles).fold(0, |wanted, role| wanted | u32::from(suits[role])));
            let allows =
                |lane: usize| cx.allows_candidate(row, askers.slot(bunch.asker), bunch.slots.lanes()[lane] as usize);
            let allowed = lanes_where(s, wanted, allows).bits() as u16;
            for role in SetBits(roles) {
                suits[role] &= allowed;
                anyone[role] |= u32::from(suits[role] != 0) << bunch.asker;
            }
        }
        anyone
    }

    /// Withdraws the body in each asker's lane of `slots`, if it is in the pool.
    #[cfg_attr(optimized, inline(always))]
    pub fn withdraw_slots<S: Lanes>(&mut self, s: S, bunches: &[Bunch<S>], slots: S::I) {
        for &n in &self.live[..self.live_count] {
            let bunch = &bunches[n as usize];
            withdraw(&mut self.suits[n as usize], bunch.slots.eq(s.int(slots.lanes()[bunch.asker])).bits());
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn withdraw<S: Lanes>(&mut self, spot: Spot) {
        withdraw(&mut self.suits[spot as usize / S::COUNT], 1 << (spot as usize % S::COUNT));
    }

    /// How many suitors each asker has for a role.
    #[cfg_attr(optimized, inline(always))]
    pub fn count<S: Lanes>(&self, s: S, bunches: &[Bunch<S>], role: usize) -> S::I {
        let mut counts = [0; MAX_LANES];
        for &n in &self.live[..self.live_count] {
            counts[bunches[n as usize].asker % MAX_LANES] += self.suits[n as usize][role].count_ones() as i32;
        }
        s.load(&counts)
    }

    /// Each of these askers' nearest suitor for an empty role.
    #[cfg_attr(optimized, inline(always))]
    pub fn nearest<S: Lanes>(
        &mut self,
        s: S,
        cx: &Context,
        bunches: &[Bunch<S>],
        cast: &mut Formation<S>,
        role: usize,
        askers: S::M,
    ) -> Nearest {
        vectorized!(s, {
            let (offering, suits, wanted, mut count) =
                (room(&mut self.offering, self.live_count), &self.suits[..], askers.bits(), 0);
            for &n in &self.live[..self.live_count] {
                offering[count] = n;
                count += (wanted >> bunches[n as usize].asker & u32::from(suits[n as usize][role] != 0)) as usize;
            }
            let offering = offering[..count].iter().map(|&n| (n as usize, suits[n as usize][role].into()));

            let mut nearest = Nearest::nobody();
            if cast.moves_anchor(role) {
                cast.set_taken(role, askers, true);
                let (shape, seats) = (cast.shape(), &mut super::formation::seats(s));
                for (n, suits) in offering {
                    let bunch = &bunches[n];
                    let trial = cast.trial(cx.bodies, role, bunch, seats);
                    let misses = trial.worst_miss(&trial.anchor(&shape.lane(s, bunch.asker)));
                    nearest.offer(s, cx.bodies, bunches, n, s.mask(suits), misses);
                }
                cast.set_taken(role, askers, false);
            } else {
                let spots = cast.slot_position(&cast.anchor(&cast.shape()), role);
                for (n, suits) in offering {
                    let misses = bunches[n].feet.distance_squared(spots.splat_lane(s, bunches[n].asker));
                    nearest.offer(s, cx.bodies, bunches, n, s.mask(suits), misses);
                }
            }
            nearest
        })
    }
}

#[cfg_attr(optimized, inline(always))]
fn withdraw(suits: &mut [u16; MAX_ROLES], bodies: u32) {
    for suits in suits {
        *suits &= !(bodies as u16);
    }
}
