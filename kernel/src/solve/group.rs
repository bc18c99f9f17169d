//! Takes a group of askers through their set, one priority at a time, until each has an answer.

use super::casting::{Casting, Scratch};
use super::duel::{Victims, shared_block};
use super::formation::{self, Formation, Seat};
use super::ranking::{self, Tie, Winners};
use super::verdict::Refusals;
use super::{Askers, Context, Job};
use crate::answer::{Answer, Cast, Pick, Refusal};
use crate::defs::MAX_ROLES;
use crate::index::Block;
use crate::library::{Duels, Tier};
use crate::request::{Draw, Request};
use crate::simd::{Floats, Ints, Lanes, Mask, vectorized};

/// One thread's buffers.
pub(crate) struct Solver<S: Lanes> {
    casting: Scratch<S>,
    victims: Victims<S>,
    /// Empty until first used, as only a back end can make vectors.
    seats: Option<[Seat<S>; MAX_ROLES]>,
    /// Each row of the tier's fit.
    fits: Vec<S::F>,
    /// For each row of the tier that is not a duel, the slot in each role, or -1.
    casts: Vec<[S::I; MAX_ROLES]>,
    ties: Vec<Tie>,
}

impl<S: Lanes> Default for Solver<S> {
    fn default() -> Self {
        let (casting, victims) = Default::default();
        Self { casting, victims, seats: None, fits: Vec::new(), casts: Vec::new(), ties: Vec::new() }
    }
}

/// A group on its way through its tiers.
struct Group<'a, S: Lanes> {
    s: S,
    cx: &'a Context<'a>,
    askers: &'a Askers<S>,
    /// Set when every row is a duel and the askers search as one.
    shared: Option<Block>,
    /// The lanes with no answer yet.
    open: S::M,
    refusals: Refusals<S>,
    /// The lanes in which a duel found nobody. Why is worked out at the end, and only if it still matters.
    starved: S::M,
}

impl<S: Lanes> Solver<S> {
    /// Answers one to [`Lanes::COUNT`] requests of one kind that passed [`Context::screen`].
    #[inline(always)]
    pub fn solve(
        &mut self,
        s: S,
        cx: &Context,
        requests: &[Request],
        jobs: &[Job],
        draw: Option<Draw>,
        answers: &mut [Answer],
    ) {
        vectorized!(s, {
            let askers = &Askers::new(s, cx.bodies, requests, jobs);
            let plan = cx.library.plan(requests[jobs[0].request as usize].set);
            let shared = if plan.only_duels && askers.anchor.is_none() { shared_block(s, cx, askers) } else { None };
            let (open, refusals, starved) = (askers.active, Refusals::new(s), s.none());
            let mut group = Group { s, cx, askers, shared, open, refusals, starved };
            self.casting.pool.searched = 0;

            for tier in &plan.tiers {
                self.try_rows(&mut group, tier);
                let fits = &self.fits[..tier.entries.len()];
                let mut winners = ranking::top(s, fits);
                if !winners.lanes.any() {
                    continue;
                }
                if let Some(draw) = draw {
                    ranking::draw(s, (cx.bodies, askers), (tier, fits), draw, &mut self.ties, &mut winners);
                }
                self.write_picks(&group, tier, &winners, jobs, answers);
                group.open = group.open & !winners.lanes;
                if !group.open.any() {
                    return;
                }
            }

            self.explain_starvation(&mut group);
            for lane in group.open.each() {
                answers[jobs[lane].answer as usize] = Err(group.refusals.lane(lane));
            }
        });
    }

    /// Fills in `fits`, and `casts` for the rows that are not duels.
    #[inline(always)]
    fn try_rows(&mut self, group: &mut Group<S>, tier: &Tier) {
        let Group { s, cx, askers, open, .. } = *group;
        if self.fits.len() < tier.entries.len() {
            self.fits.resize(tier.entries.len(), s.float(0.0));
            self.casts.resize(tier.entries.len(), [s.int(0); MAX_ROLES]);
        }
        for duels in group.duels(tier) {
            self.list_victims(group, duels);
            let starved = self.victims.fit(s, cx, askers, (tier, duels), open, &mut group.refusals, &mut self.fits);
            group.starved = group.starved | starved;
        }
        if group.shared.is_some() {
            return;
        }
        for (place, entry) in tier.entries.iter().enumerate() {
            if entry.is_duel && askers.anchor.is_none() {
                continue;
            }
            let seats = match &mut self.seats {
                Some(seats) => seats,
                empty => empty.insert(formation::seats(s)),
            };
            let (row, refusals) = (&*entry.row, &mut group.refusals);
            let cast = &mut Formation::new(s, (&row.action, row.owner), askers, seats);
            self.fits[place] = Casting { s, cx, askers, row, cast, scratch: &mut self.casting, refusals }.run(open);
            for (slots, seat) in self.casts[place].iter_mut().zip(cast.seats()) {
                *slots = seat.taken.select_int(seat.slot, s.int(-1));
            }
        }
    }

    #[inline(always)]
    fn list_victims(&mut self, group: &Group<S>, duels: &Duels) {
        let Group { s, cx, askers, open, .. } = *group;
        if let Some(block) = group.shared {
            return self.victims.from_block(s, cx, askers, block, &duels.filter, open);
        }
        let pool = &mut self.casting.pool;
        if pool.searched == 0 {
            pool.fill(s, cx, &askers.reach, &askers.sieve, open);
        }
        self.victims.from_pool(s, cx, pool, &duels.filter, open);
    }

    #[inline(always)]
    fn write_picks(
        &mut self,
        group: &Group<S>,
        tier: &Tier,
        winners: &Winners<S>,
        jobs: &[Job],
        answers: &mut [Answer],
    ) {
        let Group { s, cx, askers, .. } = *group;
        let ids = &cx.bodies.ids[..];
        let place = |lane: usize| winners.place.lanes()[lane] as usize;
        let mut write = |lane: usize, cast| {
            let pick = Pick { row: tier.entries[place(lane)].id, cast, fit: winners.fit.lanes()[lane] };
            answers[jobs[lane].answer as usize] = Ok(pick);
        };

        let mut unwritten = winners.lanes;
        // Backwards, as the last list of victims is still at hand.
        for (n, duels) in group.duels(tier).iter().rev().enumerate() {
            let mut lanes = s.none();
            for &place in &duels.entries {
                lanes = lanes | (unwritten & winners.place.eq(s.int(place as i32)));
            }
            if !lanes.any() {
                continue;
            }
            if n > 0 {
                self.list_victims(group, duels);
            }
            let victims = self.victims.identify(s, cx, askers, (tier, duels), lanes, winners.place);
            for lane in lanes.each() {
                let (asker, victim) = (ids[askers.slot(lane)], ids[victims.lanes()[lane] as usize]);
                let asker_is_first = tier.entries[place(lane)].row.owner == 0;
                write(lane, Cast::new(if asker_is_first { [asker, victim] } else { [victim, asker] }));
            }
            unwritten = unwritten & !lanes;
        }

        for lane in unwritten.each() {
            let mut cast = Cast::default();
            let roles = tier.entries[place(lane)].row.action.roles.len();
            for (role, slots) in self.casts[place(lane)][..roles].iter().enumerate() {
                if let Ok(slot) = usize::try_from(slots.lanes()[lane]) {
                    cast.seat(role, ids[slot]);
                }
            }
            write(lane, cast);
        }
    }

    #[inline(always)]
    fn explain_starvation(&mut self, group: &mut Group<S>) {
        let Group { s, cx, askers, .. } = *group;
        let lanes = group.open & group.starved & group.refusals.before(Refusal::TargetTags);
        if lanes.any() {
            if group.shared.is_some() {
                self.casting.pool.list(s, cx, &askers.reach, &askers.sieve, lanes);
            }
            group.refusals.keep_or(lanes, s.none(), self.casting.pool.lack(s));
        }
    }
}

impl<S: Lanes> Group<'_, S> {
    /// A given anchor moves the asker too, which takes a duel the long way.
    #[inline(always)]
    fn duels<'t>(&self, tier: &'t Tier) -> &'t [Duels] {
        if self.askers.anchor.is_none() { &tier.duels } else { &[] }
    }
}
