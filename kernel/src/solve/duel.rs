//! The short way through [duels](crate::library::Row::is_duel), the rows that most games have most of.
//!
//! A duel's fit is the distance from one slot to the nearest suited body, whoever that is. So rows that want the same
//! tags share one list of suited bodies, a sweep over it keeps only the least distance, and who stands there is looked
//! up afterwards, for the winning row alone.

use super::formation::{Anchor, centimetres};
use super::nearest::Nearest;
use super::pool::Pool;
use super::verdict::Refusals;
use super::{Askers, Context};
use crate::answer::Refusal;
use crate::geometry::{Vec2, Vec3};
use crate::index::{Block, room};
use crate::library::{Duels, Filter, Row, Tier};
use crate::simd::{Floats, Ints, Lanes, Mask, vectorized};

/// Rows swept together: enough to keep the adders busy, and few enough for sixteen registers.
const ROWS_PER_SWEEP: usize = 4;

/// One body in each lane. A duel's slot is at the asker's height, so the height's share of the miss is known early.
#[derive(Clone, Copy)]
struct Victim<S: Lanes> {
    ground: Vec2<S>,
    /// Infinite in the lanes where the body does not suit.
    height_squared: S::F,
    slot: S::I,
}

impl<S: Lanes> Victim<S> {
    #[inline(always)]
    fn new(s: S, suits: S::M, feet: Vec3<S>, slot: S::I) -> Self {
        Self { ground: feet.ground, height_squared: suits.select(feet.z * feet.z, s.float(f32::INFINITY)), slot }
    }

    #[inline(always)]
    fn miss(&self, spot: Vec2<S>) -> S::F {
        (self.ground - spot).length_squared() + self.height_squared
    }
}

/// The bodies that pass one filter.
pub(crate) struct Victims<S: Lanes> {
    /// Grows and is overwritten in place; the first `len` count.
    list: Vec<Victim<S>>,
    len: usize,
    ranks: Vec<i32>,
}

impl<S: Lanes> Default for Victims<S> {
    fn default() -> Self {
        Self { list: Vec::new(), len: 0, ranks: Vec::new() }
    }
}

/// The block that a group can search as one, if its askers stand close enough together for that to cost less.
#[inline(always)]
pub(crate) fn shared_block<S: Lanes>(s: S, cx: &Context, askers: &Askers<S>) -> Option<Block> {
    let blocks = askers.reach.blocks(s, &cx.index.grid);
    let shared = blocks.union();
    // Measured, in units of the time that a shared body takes.
    let cost_apart = askers.active.count() * (6 + cx.index.population(blocks.lane(0)) * 2 / S::COUNT);
    (cx.index.population(shared) <= cost_apart).then_some(shared)
}

impl<S: Lanes> Victims<S> {
    /// Lists the suited among each asker's own pool.
    #[inline(always)]
    pub fn from_pool(&mut self, s: S, cx: &Context, pool: &Pool<S>, filter: &Filter, open: S::M) {
        vectorized!(s, {
            let (list, mut len) = (Self::room(&mut self.list, s, pool.members.len()), 0);
            for member in &pool.members {
                let suits = filter.passes(s, cx.bodies, open & member.present, member.tags, member.slot);
                list[len] = Victim::new(s, suits, member.feet, member.slot);
                len += usize::from(suits.any());
            }
            self.len = len;
        });
    }

    /// Lists the suited among a block that covers every asker's search. Each body is offered to all lanes at once.
    #[inline(always)]
    pub fn from_block(&mut self, s: S, cx: &Context, askers: &Askers<S>, block: Block, filter: &Filter, open: S::M) {
        vectorized!(s, {
            let (bodies, columns) = (cx.bodies, cx.index.columns());
            let mut count = 0;
            cx.index.scan(
                s,
                block,
                #[inline(always)]
                |rank, body, in_use| {
                    let tagged = filter.passes(s, bodies, in_use, body.tags, body.slots());
                    (s.iota() + s.int(rank as i32)).compress(tagged).store(&mut room(&mut self.ranks, count)[count..]);
                    count += tagged.count();
                },
            );

            let (reach, sieve) = (askers.reach, askers.sieve);
            let (list, mut len) = (Self::room(&mut self.list, s, count), 0);
            for &rank in &self.ranks[..count] {
                let body = columns.splat(s, rank as usize);
                let feet = reach.feet(s, body.point);
                let suits = sieve.sift(s, bodies, reach.holds(open, feet), &body).free;
                list[len] = Victim::new(s, suits, feet, body.slots());
                len += usize::from(suits.any());
            }
            self.len = len;
        });
    }

    #[inline(always)]
    fn room(list: &mut Vec<Victim<S>>, s: S, len: usize) -> &mut [Victim<S>] {
        if list.len() < len {
            list.resize(len, Victim::new(s, s.none(), Vec3::splat(s, [0.0; 3]), s.int(0)));
        }
        list
    }

    /// Writes the fit of each of these duels, and returns the lanes in which one of them found nobody.
    #[inline(always)]
    #[allow(clippy::too_many_arguments)]
    pub fn fit(
        &self,
        s: S,
        cx: &Context,
        askers: &Askers<S>,
        (tier, duels): (&Tier, &Duels),
        open: S::M,
        refusals: &mut Refusals<S>,
        fits: &mut [S::F],
    ) -> S::M {
        vectorized!(s, {
            let nobody = s.float(f32::INFINITY);
            let mut starved = s.none();
            for places in duels.entries.chunks(ROWS_PER_SWEEP) {
                let mut spots = [askers.reach.facing; ROWS_PER_SWEEP];
                for (spot, &place) in spots.iter_mut().zip(places) {
                    *spot = victim_slot(s, askers, &tier.entries[place].row);
                }
                let mut least = [nobody; ROWS_PER_SWEEP];
                for victim in &self.list[..self.len] {
                    for (least, &spot) in least.iter_mut().zip(&spots) {
                        *least = least.min(victim.miss(spot));
                    }
                }
                for (&least, &place) in least.iter().zip(places) {
                    let row = &*tier.entries[place].row;
                    let owners = row.owner_filter.passes(s, cx.bodies, open, askers.tags, askers.sieve.slot);
                    let live = refusals.keep(open, owners, Refusal::OwnerTags);
                    let (found, fit) = (least.lt(nobody), centimetres(s, least));
                    starved = starved | (live & !found);
                    let fitting = refusals.keep(live & found, row.action.is_near_enough(s, fit), Refusal::TooFar);
                    fits[place] = fitting.select(fit, nobody);
                }
            }
            starved
        })
    }

    /// The slot of the victim in each of `lanes`, whose winner, a place in the tier, is one of these duels.
    #[inline(always)]
    pub fn identify(
        &self,
        s: S,
        cx: &Context,
        askers: &Askers<S>,
        (tier, duels): (&Tier, &Duels),
        lanes: S::M,
        winners: S::I,
    ) -> S::I {
        vectorized!(s, {
            let mut spot = askers.reach.facing;
            for &place in &duels.entries {
                let won = winners.eq(s.int(place as i32));
                spot = Vec2::select(won, victim_slot(s, askers, &tier.entries[place].row), spot);
            }
            let mut nearest = Nearest::nobody(s);
            for victim in &self.list[..self.len] {
                let suits = lanes & victim.height_squared.lt(s.float(f32::INFINITY));
                nearest.offer(s, cx.bodies, suits, victim.miss(spot), victim.slot);
            }
            nearest.slot
        })
    }
}

#[inline(always)]
fn victim_slot<S: Lanes>(s: S, askers: &Askers<S>, row: &Row) -> Vec2<S> {
    let anchor = Anchor { position: Vec3::splat(s, [0.0; 3]), facing: askers.reach.facing };
    anchor.turned(s, &row.action).at(s, row.action.roles[row.main].offset).ground
}
