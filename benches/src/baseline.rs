//! Runs the scalar rules over an index, a frame at a time.

use fracas_kernel::{MAX_ROLES, Refusal};
use fracas_scenarios::crowd::{Ask, Crowd};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::index::{Body, FlatSpatial, Grid, Index, Kiddo, LinearScan, Rstar};
use crate::rules::{Answer, Frame, Pick, Request, Rules, Scratch};
use crate::workload::Hint;
use crate::{Contender, Operation, Outcome, Workload};

/// Enough requests to hide the cost of handing them to a thread.
const REQUESTS_PER_TASK: usize = 256;
const USUAL_ROLES: usize = 4;

/// The baselines of a headline workload, each with the settings that are fastest on it at 10,000 characters.
///
/// With more than one thread, `find` and any index that can be built in parallel use a pool of that size.
/// The requests of `pair` are always served on one thread.
///
/// # Panics
///
/// If the threads cannot be started.
pub fn baselines(workload: Workload, threads: usize) -> Vec<Box<dyn Contender>> {
    // Where few ask, a coarse index that is quick to build beats a fine one.
    let kiddo = match workload.hint {
        Hint::FewAsk => over(Kiddo::<1024>::default(), workload, threads),
        Hint::SomeAsk => over(Kiddo::<256>::default(), workload, threads),
        _ => over(Kiddo::<64>::default(), workload, threads),
    };
    let rstar = match workload.hint {
        Hint::FewAsk | Hint::SomeAsk => over(Rstar::<40>::default(), workload, threads),
        _ => over(Rstar::<24>::default(), workload, threads),
    };
    let flat_spatial = FlatSpatial::new(match workload.hint {
        Hint::Dense => 400,
        Hint::Sparse | Hint::FewAsk => 1600,
        _ => 800,
    });
    let mut contenders = vec![kiddo, rstar, over(flat_spatial, workload, threads), scalar_grid(workload, threads)];
    if workload == Workload::PAIR_FRAME {
        contenders.push(over(LinearScan::default(), workload, threads));
    }
    contenders
}

/// The one baseline that covers every workload.
pub fn scalar_grid(workload: Workload, threads: usize) -> Box<dyn Contender> {
    let grid = match workload.hint {
        Hint::Dense => Grid::new(50.0, 200.0),
        Hint::Sparse => Grid::new(200.0, 800.0),
        _ => Grid::new(100.0, 400.0),
    };
    if (workload.content)().actions.values().any(|action| action.roles.len() > USUAL_ROLES) {
        Baseline::<_, MAX_ROLES>::boxed(grid, workload, threads)
    } else {
        over(grid, workload, threads)
    }
}

fn over(index: impl Index + 'static, workload: Workload, threads: usize) -> Box<dyn Contender> {
    Baseline::<_, USUAL_ROLES>::boxed(index, workload, threads)
}

struct Baseline<I, const ROLES: usize> {
    index: I,
    rules: Rules<ROLES>,
    operation: Operation,
    pool: Option<ThreadPool>,
    scratch: Scratch<ROLES>,
    /// By id. Nobody is ever busy in `find`.
    busy: Vec<bool>,
    answers: Vec<Answer<ROLES>>,
    /// Threads cannot safely scatter into `answers`, so they fill this in the index's order first.
    staged: Vec<Answer<ROLES>>,
    /// Each id's place in `staged`.
    places: Vec<u32>,
}

impl<I: Index + 'static, const ROLES: usize> Baseline<I, ROLES> {
    const UNANSWERED: Answer<ROLES> = Err(Refusal::NoOptions);

    fn boxed(index: I, workload: Workload, threads: usize) -> Box<dyn Contender> {
        let start_pool = || ThreadPoolBuilder::new().num_threads(threads).build().expect("the threads start");
        Box::new(Self {
            index,
            rules: Rules::compile(workload),
            operation: workload.operation,
            pool: (threads > 1).then(start_pool),
            scratch: Scratch::default(),
            busy: Vec::new(),
            answers: Vec::new(),
            staged: Vec::new(),
            places: Vec::new(),
        })
    }

    /// Serves neighbours one after another, which keeps the cache and the branch predictor warm.
    fn find(&mut self, crowd: &Crowd) {
        assert!(crowd.asks.iter().map(|ask| ask.asker).eq(0..crowd.positions.len() as u32), "all ask, in id order");
        self.index.sort_bodies(crowd);
        let askers = self.index.sorted_bodies();
        let frame = Frame { rules: &self.rules, crowd, index: &self.index, busy: &[] };
        let request = |asker: &Body| Request::new(crowd, *asker, crowd.asks[asker.id as usize].set);

        let Some(pool) = &self.pool else {
            return fetch_ahead(askers, request, |place, request| {
                self.answers[askers[place].id as usize] = frame.find(request, &mut self.scratch);
            });
        };
        self.staged.resize(askers.len(), Self::UNANSWERED);
        self.places.resize(askers.len(), 0);
        let serve = |scratch: &mut Scratch<ROLES>, (staged, askers): (&mut [Answer<ROLES>], &[Body])| {
            fetch_ahead(askers, request, |place, request| staged[place] = frame.find(request, scratch));
        };
        pool.install(|| {
            let tasks = self.staged.par_chunks_mut(REQUESTS_PER_TASK).zip(askers.par_chunks(REQUESTS_PER_TASK));
            rayon::join(
                || tasks.for_each_init(Scratch::default, serve),
                || (0..).zip(askers).for_each(|(place, asker)| self.places[asker.id as usize] = place),
            );
            let answers = self.answers.par_iter_mut().zip(&self.places).with_min_len(16 * REQUESTS_PER_TASK);
            answers.for_each(|(out, &place)| *out = self.staged[place as usize]);
        });
    }

    fn pair(&mut self, crowd: &Crowd, tick: u64) {
        self.busy.clear();
        self.busy.resize(crowd.positions.len(), false);
        let request = |ask: &Ask| Request::new(crowd, Body::of(crowd, ask.asker), ask.set);
        fetch_ahead(&crowd.asks, request, |place, request| {
            let frame = Frame { rules: &self.rules, crowd, index: &self.index, busy: &self.busy };
            let answer = frame.pair(request, tick, &mut self.scratch);
            for member in answer.iter().flat_map(Pick::members) {
                self.busy[member as usize] = true;
            }
            self.answers[place] = answer;
        });
    }
}

/// Serves each item's request in order, fetching them in batches so that their cache misses overlap.
#[inline]
fn fetch_ahead<T>(items: &[T], fetch: impl Fn(&T) -> Request, mut serve: impl FnMut(usize, &Request)) {
    const BATCH: usize = 64;
    let mut requests = [Request::default(); BATCH];
    for (first, batch) in (0..).step_by(BATCH).zip(items.chunks(BATCH)) {
        requests.iter_mut().zip(batch).for_each(|(request, item)| *request = fetch(item));
        (first..).zip(&requests[..batch.len()]).for_each(|(place, request)| serve(place, request));
    }
}

impl<I: Index + 'static, const ROLES: usize> Contender for Baseline<I, ROLES> {
    fn name(&self) -> &'static str {
        I::NAME
    }

    fn run(&mut self, crowd: &Crowd, tick: u64) {
        self.index.rebuild(crowd, self.pool.as_ref());
        self.answers.resize(crowd.asks.len(), Self::UNANSWERED);
        match self.operation {
            Operation::Find => self.find(crowd),
            Operation::Pair => self.pair(crowd, tick),
        }
    }

    fn outcomes(&self) -> Vec<Outcome> {
        self.answers.iter().map(|answer| answer.map(Into::into)).collect()
    }
}
