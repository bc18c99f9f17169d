//! The bodies that suit some duels, and the sweep over them.
//!
//! A duel's fit is the distance from one slot to the nearest suited body, whoever that is. So rows that want the same
//! tags share one list of suited bodies, a sweep over it keeps only the least distance, and who stands there is looked
//! up afterwards, for the winning row alone.

use super::huddle::Huddle;
use super::members::Members;
use crate::geometry::{Vec2, Vec3};
use crate::library::{DUELS_PER_SWEEP, Duels, Filter};
use crate::simd::{Floats, Ints, Lanes, Mask, vectorized};
use crate::solve::Context;
use crate::solve::askers::Askers;
use crate::solve::formation::centimetres;

/// One body in each lane. A duel's slot is at the asker's height, so the height's share of the miss is known early.
#[derive(Clone, Copy)]
struct Victim<S: Lanes> {
    ground: Vec2<S>,
    /// Infinite in the lanes where the body does not suit.
    height_squared: S::F,
    slot: S::I,
}

impl<S: Lanes> Victim<S> {
    #[cfg_attr(optimized, inline(always))]
    fn new(s: S, suits: S::M, feet: Vec3<S>, slot: S::I) -> Self {
        Self { ground: feet.ground, height_squared: suits.select(feet.z * feet.z, s.float(f32::INFINITY)), slot }
    }

    #[cfg_attr(optimized, inline(always))]
    fn miss(&self, spot: Vec2<S>) -> S::F {
        (self.ground - spot).length_squared() + self.height_squared
    }
}

/// A duel's slot, and the square of the distance from it to the nearest suited body.
#[derive(Clone, Copy)]
pub(super) struct Swept<S: Lanes> {
    pub spot: Vec2<S>,
    pub miss: S::F,
    /// Infinite where it does not fit.
    pub fit: S::F,
}

/// The bodies that pass one filter.
pub(super) struct Victims<S: Lanes> {
    /// Grows and is overwritten in place; the first `len` count.
    list: Vec<Victim<S>>,
    len: usize,
}

impl<S: Lanes> Default for Victims<S> {
    fn default() -> Self {
        Self { list: Vec::new(), len: 0 }
    }
}

impl<S: Lanes> Victims<S> {
    /// Lists the suited among each asker's own pool.
    #[cfg_attr(optimized, inline(always))]
    pub fn list_members(&mut self, s: S, cx: &Context, members: &mut Members<S>, filter: &Filter, open: S::M) {
        let (members, later) = members.passing_later(s, cx, filter);
        let (list, term, mut len) = (self.room(s, members.len()), filter.first_term(), 0);
        for (n, member) in members.iter().enumerate() {
            let mut suits = open & member.present & term.passes(s, member.tags);
            if let Some(later) = later {
                suits = suits & later[n];
            }
            list[len] = Victim::new(s, suits, member.feet, member.slot);
            len += usize::from(suits.any());
        }
        self.len = len;
    }

    /// Lists the suited among a huddle.
    #[cfg_attr(optimized, inline(always))]
    pub fn list_huddle(
        &mut self,
        s: S,
        cx: &Context,
        askers: &Askers<S>,
        huddle: &mut Huddle<S>,
        filter: &Filter,
        open: S::M,
    ) {
        vectorized!(s, {
            let is_plain = askers.reach.is_plain() && !huddle.needs_sifting;
            let needs_sifting = huddle.needs_sifting;
            let (ranks, columns) = (huddle.passing(s, cx, filter), cx.index.columns());
            let (list, mut len) = (self.room(s, ranks.len()), 0);
            if is_plain {
                let reach = askers.reach.plain().only(s, open);
                for &rank in ranks {
                    let body = columns.splat(s, rank as usize);
                    let feet = reach.feet(s, body.point);
                    let suits = reach.within_radius(feet);
                    list[len] = Victim::new(s, suits, feet, body.slots());
                    len += usize::from(suits.any());
                }
            } else {
                for &rank in ranks {
                    let body = columns.splat(s, rank as usize);
                    let feet = askers.reach.feet(s, body.point);
                    let mut suits = askers.reach.holds(open, feet);
                    if needs_sifting {
                        suits = askers.sieve.sift(s, cx.bodies, suits, &body).free;
                    }
                    list[len] = Victim::new(s, suits, feet, body.slots());
                    len += usize::from(suits.any());
                }
            }
            self.len = len;
        });
    }

    #[cfg_attr(optimized, inline(always))]
    fn room(&mut self, s: S, len: usize) -> &mut [Victim<S>] {
        if self.list.len() < len {
            self.list.resize(len, Victim::new(s, s.none(), Vec3::splat(s, [0.0; 3]), s.int(0)));
        }
        &mut self.list
    }

    /// Writes each duel's sweep, and returns the lanes of `live` that have any victim.
    #[cfg_attr(optimized, inline(always))]
    pub fn sweep(&self, s: S, askers: &Askers<S>, duels: &Duels, live: S::M, swept: &mut [Swept<S>]) -> S::M {
        let (nobody, mut found) = (s.float(f32::INFINITY), s.none());
        let facing = askers.reach.facing.turn(Vec2::splat(s, duels.formation));
        for rows in &duels.sweeps {
            let mut nearest = [Swept { spot: facing, miss: nobody, fit: nobody }; DUELS_PER_SWEEP];
            for (nearest, row) in nearest.iter_mut().zip(rows) {
                nearest.spot = Vec2::splat(s, row.offset).turn(facing);
            }
            for victim in &self.list[..self.len] {
                for nearest in &mut nearest {
                    nearest.miss = nearest.miss.min_unsigned(victim.miss(nearest.spot));
                }
            }
            for (&nearest, row) in nearest.iter().zip(rows) {
                let fit = centimetres(s, nearest.miss);
                swept[row.place] = Swept { fit: (live & fit.le(s.float(row.limit))).select(fit, nobody), ..nearest };
            }
            found = live & nearest[0].miss.lt(nobody);
        }
        found
    }

    /// The slot of the victim that a sweep measured, in each of `lanes`.
    #[cfg_attr(optimized, inline(always))]
    pub fn identify(&self, s: S, cx: &Context, spot: Vec2<S>, miss: S::F, lanes: S::M) -> S::I {
        let victims = &self.list[..self.len];
        let (mut least, mut last) = (s.int(i32::MAX), s.int(-1));
        for victim in victims {
            let is_nearest = victim.miss(spot).eq(miss);
            least = is_nearest.select_int(least.min(victim.slot), least);
            last = is_nearest.select_int(last.max(victim.slot), last);
        }
        // Where two bodies are exactly as near, ids decide.
        for lane in (lanes & least.lt(last)).each() {
            let mut lowest = u32::MAX;
            for victim in victims {
                let slot = victim.slot.lanes()[lane];
                if victim.miss(spot).eq(miss).has(lane) && cx.bodies.ids[slot as usize] <= lowest {
                    (lowest, last) = (cx.bodies.ids[slot as usize], s.mask(1 << lane).select_int(s.int(slot), last));
                }
            }
        }
        last
    }
}
