//! The next few requests, which search together so that their cache misses and their long chains of sums overlap.

use super::askers::Askers;
use super::formation::facing_of;
use super::pool::{Pool, Pools, WHOLE};
use super::{Asker, Context, Job, Terms};
use crate::bodies::Bodies;
use crate::geometry::{Point, Vec2};
use crate::simd::{Floats, Lanes, Mask, Record, Scalar};

/// With fewer requests than this, each is quicker to search alone.
const FEWEST: usize = 3;

/// An asker, and its pool if that was searched for ahead, within its terms' [`ahead`](Terms::ahead).
#[derive(Clone, Copy)]
pub(crate) struct Seeker<'a> {
    pub asker: Asker<'a>,
    pub pool: Option<Pool<'a>>,
}

/// The ground that the work for a vector of askers depends on.
pub(crate) struct Watch<S: Lanes> {
    origin: Point<S>,
    radius_squared: S::F,
    /// A bit for each lane on whose ground somebody has been claimed.
    pub stale: u32,
}

impl<S: Lanes> Watch<S> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(origin: Point<S>, radius: S::F, stale: u32) -> Self {
        Self { origin, radius_squared: radius * radius, stale }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn note_claim(&mut self, s: S, &[x, y, z, _]: &Record) {
        // Wrapping only ever makes a body seem nearer.
        self.stale |= self.origin.to_near(Point::splat(s, [x, y, z])).length_squared().le(self.radius_squared).bits();
    }
}

pub(crate) struct Window<S: Lanes> {
    askers: Option<Askers<S>>,
    pools: Pools,
    /// A bit for each request that has a pool here.
    searched: u32,
    watch: Option<Watch<S>>,
}

impl<S: Lanes> Default for Window<S> {
    fn default() -> Self {
        Self { askers: None, pools: Pools::default(), searched: 0, watch: None }
    }
}

impl<S: Lanes> Window<S> {
    /// Takes up to [`Lanes::COUNT`] jobs, and returns a bit for each that has a pool here.
    #[cfg_attr(optimized, inline(always))]
    pub fn open(&mut self, s: S, cx: &Context, terms: &[Terms], jobs: &[Job]) -> u32 {
        (self.askers, self.searched, self.watch) = (None, 0, None);
        if jobs.len() >= FEWEST {
            let askers = self.askers.insert(Askers::new(s, cx.bodies, terms, jobs));
            self.searched = self.pools.search::<S, WHOLE>(s, cx, &askers.reach, &askers.sieve, askers.able).bits();
            self.watch = Some(Watch::new(askers.reach.origin, askers.reach.radius, 0));
        }
        self.searched
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn note_claim(&mut self, s: S, place: &Record) {
        if let Some(watch) = &mut self.watch {
            watch.note_claim(s, place);
        }
    }

    /// Brings the pool of the job at this place up to date, and returns whether it is as it was first found.
    #[cfg_attr(optimized, inline(always))]
    pub fn refresh(&mut self, bodies: &Bodies, place: usize) -> bool {
        let stale = self.watch.as_ref().map_or(0, |watch| watch.stale);
        if (self.searched & stale) >> place & 1 == 1 {
            self.pools.drop_claimed(bodies, place);
        }
        (self.searched & !stale) >> place & 1 == 1
    }

    /// `job` must be the one at this place.
    #[cfg_attr(optimized, inline(always))]
    pub fn seeker<'a>(&'a self, bodies: &Bodies, terms: &'a [Terms], place: usize, job: &Job) -> Seeker<'a> {
        let (terms, slot) = (&terms[job.terms as usize], job.slot as usize);
        let facing = match &self.askers {
            Some(askers) => Vec2::splat(Scalar, askers.reach.facing.lane(place)),
            None => facing_of(bodies, slot),
        };
        let pool = if self.searched >> place & 1 == 1 { Some(self.pools.of(place)) } else { None };
        Seeker { asker: Asker::facing(bodies, terms, slot, facing), pool }
    }
}

/// The pool of an asker who had none searched for ahead. It is searched for when a row first needs it.
#[derive(Default)]
pub(crate) struct LatePool {
    pools: Pools,
    is_searched: bool,
}

impl LatePool {
    /// Forgets the last asker.
    #[cfg_attr(optimized, inline(always))]
    pub fn reset(&mut self) {
        self.is_searched = false;
    }

    /// The seeker's pool, or else this one.
    #[cfg_attr(optimized, inline(always))]
    pub fn or<'a, S: Lanes>(&'a mut self, s: S, cx: &Context, seeker: &Seeker<'a>) -> Pool<'a> {
        if let Some(pool) = seeker.pool {
            return pool;
        }
        if !std::mem::replace(&mut self.is_searched, true) {
            let asker = &seeker.asker;
            self.pools.search_alone(s, cx, asker, asker.terms.radius, asker.terms.arc);
        }
        self.pools.of(0)
    }
}
