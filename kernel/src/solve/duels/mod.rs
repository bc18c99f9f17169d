//! The short way for a vector of requests whose set has only [duels](crate::library::Clue::Exact), one in each lane.
//!
//! The rules branch only on definitions, which all lanes share, and each asker's own fate is a mask.

mod huddle;
mod later_tags;
mod members;
mod victims;

use self::huddle::Huddle;
use self::members::Members;
use self::victims::{Swept, Victims};
use super::askers::Askers;
use super::ranking::{self, Tie};
use super::search::lack;
use super::{Context, Job, Terms};
use crate::answer::{Answer, Cast, Pick, Refusal};
use crate::frame::STEPS_PER_CM;
use crate::geometry::Vec2;
use crate::handle::RowId;
use crate::library::{DuelTier, Duels, Plan};
use crate::request::Draw;
use crate::simd::{Floats, Ints, Lanes, Mask, vectorized};
use crate::solve::window::Watch;

/// Fewer requests than this are answered sooner one by one.
const FEWEST: usize = 4;

pub(crate) struct Dueller<S: Lanes> {
    huddle: Huddle<S>,
    members: Members<S>,
    victims: Victims<S>,
    /// By a row's place in the plan.
    swept: Vec<Swept<S>>,
    ties: Vec<Tie>,
}

impl<S: Lanes> Default for Dueller<S> {
    fn default() -> Self {
        let (huddle, members, victims, swept, ties) = Default::default();
        Self { huddle, members, victims, swept, ties }
    }
}

/// A group on its way through its tiers.
struct Group<'a, S: Lanes> {
    s: S,
    cx: &'a Context<'a>,
    askers: &'a Askers<S>,
    plan: &'a Plan,
    /// Whether the askers search as one.
    huddles: bool,
    /// The lanes that are still looking for a row.
    open: S::M,
    /// The lanes that have had the owner tags of any row, and those that have had a victim too.
    owned: S::M,
    suited: S::M,
    /// What each lane has won.
    row: S::I,
    fit: S::F,
    cast: [S::I; 2],
}

/// The chosen row of a tier, in each lane.
struct Winners<S: Lanes> {
    /// In the plan, or negative where no row fits.
    place: S::I,
    fit: S::F,
}

/// What a group's requests came to.
pub(crate) struct Outcome<S: Lanes> {
    /// Each answer stands until somebody is claimed on its ground. Those that were not given are stale already.
    pub watch: Watch<S>,
    /// A bit for each that has a pick, and the slots in its two roles.
    pub picked: u32,
    pub cast: [S::I; 2],
}

impl<S: Lanes> Dueller<S> {
    /// Whether it is for up to [`Lanes::COUNT`] jobs.
    #[cfg_attr(optimized, inline(always))]
    pub fn suits(cx: &Context, terms: &[Terms], jobs: &[Job]) -> bool {
        jobs.len() >= FEWEST && terms[jobs[0].terms as usize].has_only_duels && !cx.index.grid.is_one_cell()
    }

    /// Answers jobs of one kind that it [suits](Self::suits), as if none of them claimed anyone.
    #[cfg_attr(optimized, inline(always))]
    pub fn solve(
        &mut self,
        s: S,
        cx: &Context,
        terms: &[Terms],
        jobs: &[Job],
        draw: Option<Draw>,
        answers: &mut [Answer],
    ) -> Outcome<S> {
        vectorized!(s, {
            let (askers, plan) =
                (&Askers::new(s, cx.bodies, terms, jobs), cx.library.plan(terms[jobs[0].terms as usize].request.set));
            let huddles = self.huddle.gather(s, cx, askers);
            let taken = if huddles { askers.able } else { self.members.search(s, cx, askers) };
            let (zero, nobody, fit) = (s.int(0), s.none(), s.float(f32::INFINITY));
            let mut group = Group {
                s,
                cx,
                askers,
                plan,
                huddles,
                open: taken,
                owned: nobody,
                suited: nobody,
                row: zero,
                fit,
                cast: [zero; 2],
            };
            if self.swept.len() < plan.entries.len() {
                self.swept.resize(plan.entries.len(), Swept { spot: askers.reach.facing, miss: fit, fit });
            }

            for tier in &plan.duels {
                if !group.open.any() {
                    break;
                }
                let mut winners = self.try_rows(&mut group, tier);
                if let Some(draw) = draw {
                    self.draw(&group, tier, draw, &mut winners);
                }
                self.take_winners(&mut group, tier, &winners);
            }
            group.write_picks(taken & !group.open, jobs, answers);
            let unexplained = if group.open.any() { self.refuse(&group, jobs, answers) } else { nobody };

            // Anyone farther off than this is no near tie for any slot, so losing them changes no pick.
            let tied = (group.fit + askers.fit_epsilon) * s.float(STEPS_PER_CM) + s.float(plan.longest_offset);
            let radius = askers.reach.radius.min(tied * s.float(1.001) + s.float(1.0));
            let watch = Watch::new(askers.reach.origin, radius, (s.first(jobs.len()) & (!taken | unexplained)).bits());
            Outcome { watch, picked: (taken & !group.open).bits(), cast: group.cast }
        })
    }

    /// Returns the best fit, and then the first listed.
    #[cfg_attr(optimized, inline(always))]
    fn try_rows(&mut self, group: &mut Group<S>, tier: &DuelTier) -> Winners<S> {
        let Group { s, cx, askers, open, .. } = *group;
        for duels in &tier.duels {
            let live = duels.owner_filter.passes(s, cx.bodies, open, askers.tags, askers.sieve.slot);
            self.list_victims(group, duels, live);
            let suited = self.victims.sweep(s, askers, duels, live, &mut self.swept);
            (group.owned, group.suited) = (group.owned | live, group.suited | suited);
        }
        let mut top = Winners::<S> { place: s.int(-1), fit: s.float(f32::INFINITY) };
        for (place, swept) in tier.places.clone().zip(&self.swept[tier.places.clone()]) {
            let place = swept.fit.lt(top.fit).select_int(s.int(place as i32), top.place);
            top = Winners { place, fit: top.fit.min_unsigned(swept.fit) };
        }
        top
    }

    #[cfg_attr(optimized, inline(always))]
    fn list_victims(&mut self, group: &Group<S>, duels: &Duels, lanes: S::M) {
        let Group { s, cx, askers, .. } = *group;
        match group.huddles {
            true => self.victims.list_huddle(s, cx, askers, &mut self.huddle, &duels.victim_filter, lanes),
            false => self.victims.list_members(s, cx, &mut self.members, &duels.victim_filter, lanes),
        }
    }

    /// Replaces the top row by a weighted draw, in the lanes that have near ties.
    #[cfg_attr(optimized, inline(always))]
    fn draw(&mut self, group: &Group<S>, tier: &DuelTier, draw: Draw, winners: &mut Winners<S>) {
        let Group { s, cx, askers, plan, .. } = *group;
        let swept = &self.swept[tier.places.clone()];
        let limit = ranking::tie_limit(s, winners.fit, askers.fit_epsilon);
        let (mut one, mut several) = (s.none(), s.none());
        for tied in swept {
            let tied = tied.fit.le(limit);
            (one, several) = (one | tied, several | (one & tied));
        }
        let ties = crate::buffer::room(&mut self.ties, swept.len());
        for lane in (several & s.float(0.0).lt(askers.fit_epsilon)).each() {
            let mut count = 0;
            for (place, swept) in tier.places.clone().zip(swept) {
                let fit = swept.fit.lanes()[lane];
                ties[count] = Tie::new(place, fit);
                count += usize::from(fit <= limit.lanes()[lane]);
            }
            let roll = draw.roll(cx.bodies.ids[askers.sieve.slot.lanes()[lane] as usize]);
            let (won, here) = (ranking::drawn(&mut ties[..count], plan, roll), s.mask(1 << lane));
            winners.place = here.select_int(s.int(won.place() as i32), winners.place);
            winners.fit = here.select(s.float(won.fit()), winners.fit);
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn take_winners(&mut self, group: &mut Group<S>, tier: &DuelTier, winners: &Winners<S>) {
        let Group { s, cx, askers, .. } = *group;
        group.fit = group.open.select(winners.fit, group.fit);
        group.open = group.open & winners.place.lt(s.int(0));
        // Backwards, as the last list of victims is still at hand.
        for (n, duels) in tier.duels.iter().rev().enumerate() {
            let (mut lanes, mut spot, mut miss) = (s.none(), askers.reach.facing, s.float(-1.0));
            for row in duels.sweeps.as_flattened() {
                let (here, swept) = (winners.place.eq(s.int(row.place as i32)), &self.swept[row.place]);
                (spot, miss) = (Vec2::select(here, swept.spot, spot), here.select(swept.miss, miss));
                (group.row, lanes) = (here.select_int(s.int(row.id.0 as i32), group.row), lanes | here);
            }
            if !lanes.any() {
                continue;
            }
            if n > 0 {
                self.list_victims(group, duels, lanes);
            }
            let (victim, asker) = (self.victims.identify(s, cx, spot, miss, lanes), askers.sieve.slot);
            let [first, second] = if duels.asker_is_first { [asker, victim] } else { [victim, asker] };
            group.cast = [lanes.select_int(first, group.cast[0]), lanes.select_int(second, group.cast[1])];
        }
    }

    /// Answers the lanes that no row fits, and returns those that are quicker to search again alone.
    #[cfg_attr(optimized, inline(always))]
    fn refuse(&mut self, group: &Group<S>, jobs: &[Job], answers: &mut [Answer]) -> S::M {
        let Group { s, cx, askers, open, owned, suited, .. } = *group;
        let mut refuse = |lane: usize, refusal| answers[jobs[lane].answer as usize] = Err(refusal);
        let starved = open & owned & !suited;
        for lane in (open & !starved).each() {
            refuse(lane, if suited.has(lane) { Refusal::TooFar } else { Refusal::OwnerTags });
        }
        if !group.huddles {
            starved.each().for_each(|lane| refuse(lane, self.members.lack(lane)));
        } else if self.huddle.is_cheap_to_blame(starved.count()) {
            let anyone = self.huddle.sift(s, cx, askers);
            for lane in starved.each() {
                refuse(lane, lack(anyone.filters_passed(s.mask(1 << lane))));
            }
        } else {
            return starved;
        }
        s.none()
    }
}

impl<S: Lanes> Group<'_, S> {
    #[cfg_attr(optimized, inline(always))]
    fn write_picks(&self, lanes: S::M, jobs: &[Job], answers: &mut [Answer]) {
        let (ids, rows, fits, [first, second]) = (&self.cx.bodies.ids[..], self.row, self.fit, self.cast);
        for lane in lanes.each() {
            let mut cast = Cast::NOBODY;
            cast.seat(0, ids[first.lanes()[lane] as usize]);
            cast.seat(1, ids[second.lanes()[lane] as usize]);
            let (row, fit) = (RowId(rows.lanes()[lane] as u32), fits.lanes()[lane]);
            answers[jobs[lane].answer as usize] = Ok(Pick { row, cast, fit });
        }
    }
}
