//! Who in the pool suits each empty role, and is not yet seated.

use super::Context;
use super::formation::Formation;
use super::nearest::Nearest;
use super::pool::Pool;
use crate::buffer::room;
use crate::defs::MAX_ROLES;
use crate::library::Row;
use crate::simd::{Ints, Lanes, Mask, SetBits};

pub(crate) struct Suitors<S: Lanes> {
    /// For each bunch and role, a bit for each body.
    suits: Vec<[u16; MAX_ROLES]>,
    /// For each bunch, a bit for each body that is seated or vetoed.
    gone: Vec<u16>,
    misses: Vec<S::F>,
}

impl<S: Lanes> Default for Suitors<S> {
    fn default() -> Self {
        Self { suits: Vec::new(), gone: Vec::new(), misses: Vec::new() }
    }
}

impl<S: Lanes> Suitors<S> {
    /// Tests the pool against the tags of some roles, and returns those that have a suitor.
    #[cfg_attr(optimized, inline(always))]
    pub fn find(&mut self, s: S, cx: &Context, pool: &Pool, row: &Row, roles: u32) -> u32 {
        let bunches = pool.bunches::<S>();
        let (suits, gone, mut suited) = (room(&mut self.suits, bunches), room(&mut self.gone, bunches), 0);
        for (n, (suits, gone)) in suits[..bunches].iter_mut().zip(gone).enumerate() {
            let bunch = pool.bunch(s, n);
            *gone = 0;
            for role in SetBits(roles) {
                let suiting = row.role_filter(role).passes(s, cx.bodies, bunch.present, bunch.tags, bunch.slots).bits();
                suits[role % MAX_ROLES] = suiting as u16;
                suited |= u32::from(suiting != 0) << role;
            }
        }
        suited
    }

    /// Drops those whom a rule of the row vetoes, and returns those of the roles that have a suitor left.
    pub fn veto(&mut self, cx: &Context, pool: &Pool, cast: &Formation, roles: u32) -> u32 {
        let mut suited = 0;
        for (n, (suits, gone)) in self.suits[..pool.bunches::<S>()].iter().zip(&mut self.gone).enumerate() {
            for lane in SetBits(SetBits(roles).fold(0, |wanted, role| wanted | u32::from(suits[role]))) {
                let is_allowed = cx.allows_candidate(cast.row, cast.asker.slot, pool.slot(n * S::COUNT + lane));
                *gone |= u16::from(!is_allowed) << lane;
            }
            SetBits(roles).for_each(|role| suited |= u32::from(suits[role] & !*gone != 0) << role);
        }
        suited
    }

    /// Withdraws a body, if it is in the pool.
    #[cfg_attr(optimized, inline(always))]
    pub fn withdraw_slot(&mut self, s: S, pool: &Pool, slot: usize) {
        for (n, gone) in self.gone[..pool.bunches::<S>()].iter_mut().enumerate() {
            *gone |= pool.bunch(s, n).slots.eq(s.int(slot as i32)).bits() as u16;
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn withdraw(&mut self, spot: usize) {
        self.gone[spot / S::COUNT] |= 1 << (spot % S::COUNT);
    }

    /// Of at least one role, that which the fewest bodies suit, and then the first listed.
    #[cfg_attr(optimized, inline(always))]
    pub fn scarcest(&self, pool: &Pool, roles: u32) -> usize {
        if roles & (roles - 1) == 0 {
            return roles.trailing_zeros() as usize % MAX_ROLES;
        }
        let mut counts: [u32; MAX_ROLES] = std::array::from_fn(|role| (!roles >> role & 1) << 31 | role as u32);
        for (suits, gone) in self.suits[..pool.bunches::<S>()].iter().zip(&self.gone) {
            for (count, suits) in counts.iter_mut().zip(suits) {
                *count += (suits & !gone).count_ones() * MAX_ROLES as u32;
            }
        }
        counts.into_iter().fold(u32::MAX, Ord::min) as usize % MAX_ROLES
    }

    /// The spot of the nearest suitor for an empty role, and its [measure](Formation::seat_measured).
    #[cfg_attr(optimized, inline(always))]
    pub fn nearest(
        &mut self,
        s: S,
        cx: &Context,
        pool: &Pool,
        cast: &mut Formation,
        role: usize,
    ) -> Option<(usize, f32)> {
        let mut nearest = Nearest::new(s, pool, &mut self.misses);
        let bunches = self.suits[..pool.bunches::<S>()].iter().zip(&self.gone);
        let bunches = bunches.map(|(suits, gone)| u32::from(suits[role] & !gone)).enumerate();
        if cast.moves_anchor(role) {
            for (n, suiting) in bunches {
                nearest.offer(n, s.mask(suiting), cast.trial(s, cx.bodies, role, &pool.bunch(s, n)));
            }
        } else {
            let slot = cast.slot_position(role).spread(s);
            for (n, suiting) in bunches {
                nearest.offer(n, s.mask(suiting), pool.bunch(s, n).feet.distance_squared(slot));
            }
        }
        nearest.finish(cx.bodies, pool)
    }
}
