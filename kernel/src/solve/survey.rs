//! A first look at a vector of rows for one asker, which settles every duel and rules out many other rows.
//!
//! One pass over the pool finds, in each row's lane, the nearest body that suits its main role. What that says of the
//! row is its [`Clue`].

use super::Context;
use super::formation::centimetres;
use super::pool::Pool;
use super::window::{LatePool, Seeker};
use crate::geometry::{Vec2, Vec3};
use crate::library::{Clue, Plan, Sheet};
use crate::simd::{Floats, Ints, Lanes, MAX_LANES, Mask};

/// How a vector of rows stands. The sets of rows have a bit for each lane.
#[derive(Clone, Copy)]
pub(super) struct Prospects<S: Lanes> {
    /// Infinite for a row that cannot fit. For one that is still to be cast, the best that it could do.
    pub fits: S::F,
    /// The slot of each duel's victim.
    pub victims: S::I,
    /// The rows that might fit, and must be cast to know.
    pub uncast: u32,
    /// Those of them whose fit could be anything.
    pub unbounded: u32,
    /// The rows that fit with the victim that is given here.
    pub settled: u32,
    /// The rows that cannot fit, with no suitor or with one out of reach.
    pub starved: u32,
    pub too_far: u32,
    /// Those that are too far, unless casting them would meet an earlier refusal.
    pub doubtful: u32,
    /// Those whose picker has been found to have nobody in reach.
    pub unpicked: u32,
}

/// Surveys the rows from place `number * S::COUNT` on.
#[cfg_attr(optimized, inline(always))]
pub(super) fn survey<S: Lanes>(
    s: S,
    cx: &Context,
    seeker: &Seeker,
    (late, unsettled): (&mut LatePool, &mut Vec<usize>),
    plan: &Plan,
    number: usize,
) -> Prospects<S> {
    let (asker, nobody) = (&seeker.asker, s.float(f32::INFINITY));
    let (sheet, at) = (&plan.sheets[number * S::COUNT / MAX_LANES], number * S::COUNT % MAX_LANES);
    let mut owned = sheet.owner.pass_first(s, at, asker.tags);
    if sheet.owner.tests_more() {
        owned = owned & sheet.owner.settle(s, at, cx.bodies, unsettled);
        owned = owned & sheet.owner.pass_more(s, at, unsettled, cx.bodies.more_tag_words(asker.slot));
    }
    // A given anchor moves the asker's own slot too.
    let most = if asker.terms.request.anchor.is_some() { Clue::Needed } else { Clue::Exact };
    let clues = s.load(&sheet.clue[at..]).min(s.int(most as i32));
    let needy = owned & s.int(Clue::Nothing as i32).lt(clues);

    let mut nearest = Sweep { miss: nobody, victims: s.int(0), tied: s.none() };
    if needy.any() {
        let facing = asker.facing.spread(s).turn(floats(s, &sheet.formation, at));
        let slots = Vec3 { ground: floats(s, &sheet.offset, at).turn(facing), z: s.float(0.0) };
        let pool = &late.or(s, cx, seeker);
        match sheet.suitor.tests_more() {
            false => nearest.run(s, cx, pool, (sheet, at), slots, None),
            true => {
                let possible = sheet.suitor.settle(s, at, cx.bodies, unsettled);
                nearest.run(s, cx, pool, (sheet, at), slots, Some((possible, unsettled)));
            }
        }
    }

    let (starved, fits) = (needy & nearest.miss.eq(nobody), centimetres(s, nearest.miss));
    let (bounded, exact) = (s.int(Clue::Needed as i32).lt(clues), s.int(Clue::Bound as i32).lt(clues));
    let beyond = owned & bounded & !starved & s.load(&sheet.fit_limit[at..]).as_float().lt(fits);
    let hopeful = owned & !starved & !beyond;
    // Where two bodies are exactly as near, casting lets their ids decide.
    let settled = hopeful & exact & !nearest.tied;
    Prospects {
        fits: hopeful.select(bounded.select(fits, s.float(0.0)), nobody),
        victims: nearest.victims,
        uncast: (hopeful & !settled).bits(),
        unbounded: (hopeful & !bounded).bits(),
        settled: settled.bits(),
        starved: starved.bits(),
        too_far: (beyond & exact).bits(),
        doubtful: (beyond & !exact).bits(),
        unpicked: 0,
    }
}

struct Sweep<S: Lanes> {
    miss: S::F,
    victims: S::I,
    tied: S::M,
}

impl<S: Lanes> Sweep<S> {
    #[cfg_attr(optimized, inline(always))]
    fn run(
        &mut self,
        s: S,
        cx: &Context,
        pool: &Pool,
        (sheet, at): (&Sheet, usize),
        slots: Vec3<S>,
        more: Option<(S::M, &[usize])>,
    ) {
        for (feet, tags, slot) in pool.bodies() {
            let mut suits = sheet.suitor.pass_first(s, at, tags);
            if let Some((possible, unsettled)) = more {
                suits = suits & possible & sheet.suitor.pass_more(s, at, unsettled, cx.bodies.more_tag_words(slot));
            }
            let miss = suits.select(Vec3::splat(s, feet).distance_squared(slots), s.float(f32::INFINITY));
            self.tied = self.tied | (suits & miss.eq(self.miss));
            self.victims = miss.lt(self.miss).select_int(s.int(slot as i32), self.victims);
            self.miss = self.miss.min_unsigned(miss);
        }
    }
}

#[cfg_attr(optimized, inline(always))]
fn floats<S: Lanes>(s: S, [x, y]: &[[i32; MAX_LANES]; 2], at: usize) -> Vec2<S> {
    Vec2 { x: s.load(&x[at..]).as_float(), y: s.load(&y[at..]).as_float() }
}
