//! Takes a group of askers through their set, one priority at a time, until each has an answer.

use super::casting::{Casting, Scratch};
use super::duel::{Swept, Victims};
use super::formation::{self, Formation, Seat};
use super::huddle::Huddle;
use super::ranking::{self, Tie, Winners};
use super::verdict::Refusals;
use super::{Askers, Context, Job};
use crate::answer::{Answer, Cast, Pick, Refusal};
use crate::defs::MAX_ROLES;
use crate::geometry::Vec2;
use crate::handle::RowId;
use crate::library::{Duels, Plan, Tier};
use crate::request::{Draw, Request};
use crate::simd::{Floats, Ints, Lanes, Mask, vectorized};

/// The slot in an empty role.
const NOBODY: i32 = -1;

/// One thread's buffers.
pub(crate) struct Solver<S: Lanes> {
    casting: Scratch<S>,
    huddle: Huddle,
    victims: Victims<S>,
    /// Empty until first used, as only a back end can make vectors.
    seats: Option<[Seat<S>; MAX_ROLES]>,
    /// For each row of the tier: its fit, and its sweep if it is a duel or else the slot in each role.
    fits: Vec<S::F>,
    swept: Vec<Swept<S>>,
    casts: Vec<[S::I; MAX_ROLES]>,
    ties: Vec<Tie>,
}

impl<S: Lanes> Default for Solver<S> {
    fn default() -> Self {
        let (casting, huddle, victims, fits, swept, casts, ties) = Default::default();
        Self { casting, huddle, victims, seats: None, fits, swept, casts, ties }
    }
}

/// A group on its way through its tiers.
struct Group<'a, S: Lanes> {
    s: S,
    cx: &'a Context<'a>,
    askers: &'a Askers<S>,
    /// Whether every row is a duel and the askers search as one.
    huddles: bool,
    /// The lanes that are still looking for a row.
    open: S::M,
    refusals: Refusals<S>,
}

/// The row that each lane has won so far.
struct Picks<S: Lanes> {
    lanes: S::M,
    row: S::I,
    fit: S::F,
    cast: [S::I; MAX_ROLES],
}

impl<S: Lanes> Solver<S> {
    /// Answers one to [`Lanes::COUNT`] requests of one kind.
    #[cfg_attr(optimized, inline(always))]
    pub fn solve(
        &mut self,
        s: S,
        cx: &Context,
        terms: &[Request],
        jobs: &[Job],
        draw: Option<Draw>,
        answers: &mut [Answer],
    ) {
        vectorized!(s, {
            let askers = &Askers::new(s, cx.bodies, terms, jobs);
            let plan = cx.library.plan(terms[jobs[0].terms as usize].set);
            let (open, refusals) = askers.screen(s, plan);
            let huddles =
                plan.only_duels && askers.anchor.is_none() && open.count() > 1 && self.huddle.gather(s, cx, askers);
            let mut group = Group { s, cx, askers, huddles, open, refusals };
            let mut picks =
                Picks { lanes: s.none(), row: s.int(0), fit: s.float(0.0), cast: [s.int(NOBODY); MAX_ROLES] };
            self.casting.reset();

            for tier in &plan.tiers {
                if !group.open.any() {
                    break;
                }
                self.try_rows(&mut group, tier);
                let fits = &self.fits[..tier.entries.len()];
                let mut winners = ranking::top(s, fits);
                if let Some(draw) = draw {
                    ranking::draw(s, (cx.bodies, askers), (tier, fits), draw, &mut self.ties, &mut winners);
                }
                self.take_winners(&group, tier, &winners, &mut picks);
                group.open = group.open & !winners.lanes;
            }

            self.explain_starvation(&mut group);
            for lane in (askers.active & !picks.lanes).each() {
                answers[jobs[lane].answer as usize] = Err(group.refusals.lane(lane));
            }
            picks.write(cx, plan, jobs, answers);
        });
    }

    /// Fills in `fits`, and `swept` or `casts`.
    #[cfg_attr(optimized, inline(always))]
    fn try_rows(&mut self, group: &mut Group<S>, tier: &Tier) {
        let Group { s, cx, askers, open, .. } = *group;
        if self.fits.len() < tier.entries.len() {
            self.fits.resize(tier.entries.len(), s.float(0.0));
            self.swept.resize(tier.entries.len(), Swept { spot: askers.reach.facing, miss: s.float(0.0) });
            self.casts.resize(tier.entries.len(), [s.int(0); MAX_ROLES]);
        }
        for duels in group.duels(tier) {
            let owners = duels.owner_filter.passes(s, cx.bodies, open, askers.tags, askers.sieve.slot);
            let live = group.refusals.keep(open, owners, Refusal::OwnerTags);
            self.list_victims(group, duels, live);
            let found = self.victims.sweep(s, askers, duels, live, &mut self.swept, &mut self.fits);
            self.casting.starvation.own |= (live & !found).bits();
            // Only a lane that wins nothing reads its refusal.
            group.refusals.keep(live & found, s.none(), Refusal::TooFar);
        }
        for &place in group.others(tier) {
            let seats = match &mut self.seats {
                Some(seats) => seats,
                empty => empty.insert(formation::seats(s)),
            };
            // A copy, so that the group itself can stay in registers.
            let (row, mut refusals) = (&*tier.entries[place].row, group.refusals);
            let cast = &mut Formation::new(s, (&row.action, row.owner), askers, seats);
            let scratch = &mut self.casting;
            self.fits[place] = Casting { s, cx, askers, row, cast, scratch, refusals: &mut refusals }.run(open);
            group.refusals = refusals;
            for (slots, seat) in self.casts[place].iter_mut().zip(cast.seats()) {
                *slots = seat.taken.select_int(seat.slot, s.int(NOBODY));
            }
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn list_victims(&mut self, group: &Group<S>, duels: &Duels, lanes: S::M) {
        let Group { s, cx, askers, open, .. } = *group;
        if group.huddles {
            return self.victims.list_huddle(s, cx, askers, &mut self.huddle, &duels.victim_filter, lanes);
        }
        let pool = &mut self.casting.pool;
        pool.cover(s, cx, &askers.reach, &askers.sieve, lanes, open);
        self.victims.list_members(s, cx, pool.transpose(s, cx, &askers.reach), &duels.victim_filter, lanes);
    }

    #[cfg_attr(optimized, inline(always))]
    fn take_winners(&mut self, group: &Group<S>, tier: &Tier, winners: &Winners<S>, picks: &mut Picks<S>) {
        let Group { s, cx, askers, .. } = *group;
        picks.lanes = picks.lanes | winners.lanes;
        picks.fit = winners.lanes.select(winners.fit, picks.fit);
        let places = winners.lanes.select_int(winners.place, s.int(-1));

        // Backwards, as the last list of victims is still at hand.
        for (n, duels) in group.duels(tier).iter().rev().enumerate() {
            let (mut lanes, mut won) = (s.none(), Swept { spot: askers.reach.facing, miss: s.float(-1.0) });
            for row in duels.sweeps.as_flattened() {
                let (here, swept) = (places.eq(s.int(row.place as i32)), &self.swept[row.place]);
                won = Swept { spot: Vec2::select(here, swept.spot, won.spot), miss: here.select(swept.miss, won.miss) };
                picks.row = here.select_int(s.int(row.id.0 as i32), picks.row);
                lanes = lanes | here;
            }
            if !lanes.any() {
                continue;
            }
            if n > 0 {
                self.list_victims(group, duels, lanes);
            }
            let (victim, asker) = (self.victims.identify(s, cx, won, lanes), askers.sieve.slot);
            let [first, second] = if duels.asker_is_first { [asker, victim] } else { [victim, asker] };
            (picks.cast[0], picks.cast[1]) =
                (lanes.select_int(first, picks.cast[0]), lanes.select_int(second, picks.cast[1]));
        }

        for &place in group.others(tier) {
            let (here, entry) = (places.eq(s.int(place as i32)), &tier.entries[place]);
            picks.row = here.select_int(s.int(entry.id.0 as i32), picks.row);
            for (slots, &won) in picks.cast.iter_mut().zip(&self.casts[place][..entry.row.action.roles.len()]) {
                *slots = here.select_int(won, *slots);
            }
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn explain_starvation(&mut self, group: &mut Group<S>) {
        let Group { s, cx, askers, .. } = *group;
        let Scratch { pool, starvation, .. } = &mut self.casting;
        let starved = group.open & s.mask(starvation.own) & group.refusals.short_of_tags();
        if group.huddles && self.huddle.is_cheap_to_blame(starved.count()) {
            group.refusals.keep_or(starved, s.none(), self.huddle.lack(s, cx, askers));
        } else {
            starvation.blame(s, cx, askers, pool, group.open, &mut group.refusals);
        }
    }
}

impl<S: Lanes> Group<'_, S> {
    /// A given anchor moves the asker too, which takes a duel the long way.
    #[cfg_attr(optimized, inline(always))]
    fn duels<'t>(&self, tier: &'t Tier) -> &'t [Duels] {
        if self.askers.anchor.is_none() { &tier.duels } else { &[] }
    }

    /// The places of the rows that go the long way.
    #[cfg_attr(optimized, inline(always))]
    fn others<'t>(&self, tier: &'t Tier) -> &'t [usize] {
        if self.askers.anchor.is_none() { &tier.duels_last[..tier.non_duels] } else { &tier.duels_last }
    }
}

impl<S: Lanes> Picks<S> {
    #[cfg_attr(optimized, inline(always))]
    fn write(&self, cx: &Context, plan: &Plan, jobs: &[Job], answers: &mut [Answer]) {
        let ids = &cx.bodies.ids[..];
        for lane in self.lanes.each() {
            let (row, fit) = (RowId(self.row.lanes()[lane] as u32), self.fit.lanes()[lane]);
            let answer = &mut answers[jobs[lane].answer as usize];
            *answer = Ok(Pick { row, cast: Cast::default(), fit });
            // Seating in place spares a copy that would have to wait for these small writes.
            let Ok(Pick { cast, .. }) = answer else { continue };
            let mut seated = 0;
            for (role, slots) in self.cast[..plan.most_roles].iter().enumerate() {
                let id = ids.get(slots.lanes()[lane] as usize);
                cast.ids[role] = id.copied().unwrap_or(Cast::EMPTY);
                seated |= u8::from(id.is_some()) << role;
            }
            cast.seated = seated;
        }
    }
}
