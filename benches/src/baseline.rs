//! Runs the scalar rules over an index, a frame at a time.

use fracas_kernel::Refusal;
use fracas_scenarios::crowd::{Ask, Crowd};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::index::{Body, FlatSpatial, Grid, Index, Kiddo, LinearScan, Rstar};
use crate::rules::{Answer, Frame, Pick, Request, Rules, Scratch};
use crate::{Contender, Operation, Outcome, Workload};

/// Enough requests to hide the cost of handing them to a thread.
const REQUESTS_PER_TASK: usize = 256;
const UNANSWERED: Answer = Err(Refusal::NoOptions);

/// The baselines of a workload, each with the settings that are fastest on it at 10,000 characters.
///
/// With more than one thread, `find` and any index that can be built in parallel use a pool of that size.
/// The requests of `pair` are always served on one thread.
///
/// # Panics
///
/// If the threads cannot be started.
pub fn baselines(workload: Workload, threads: usize) -> Vec<Box<dyn Contender>> {
    // Where few ask, a coarse index that is quick to build beats a fine one.
    let kiddo = match workload {
        Workload::PairFrame => Baseline::boxed(Kiddo::<1024>::default(), workload, threads),
        Workload::PairMeleeTenth => Baseline::boxed(Kiddo::<256>::default(), workload, threads),
        _ => Baseline::boxed(Kiddo::<64>::default(), workload, threads),
    };
    let rstar = match workload {
        Workload::PairFrame | Workload::PairMeleeTenth => Baseline::boxed(Rstar::<40>::default(), workload, threads),
        _ => Baseline::boxed(Rstar::<24>::default(), workload, threads),
    };
    let flat_spatial = FlatSpatial::new(match workload {
        Workload::FindCrush => 400,
        Workload::FindSparse | Workload::PairFrame => 1600,
        _ => 800,
    });
    let grid = match workload {
        Workload::FindCrush => Grid::new(50.0, 200.0),
        Workload::FindSparse => Grid::new(200.0, 800.0),
        _ => Grid::new(100.0, 400.0),
    };
    let mut contenders =
        vec![kiddo, rstar, Baseline::boxed(flat_spatial, workload, threads), Baseline::boxed(grid, workload, threads)];
    if workload == Workload::PairFrame {
        contenders.push(Baseline::boxed(LinearScan::default(), workload, threads));
    }
    contenders
}

struct Baseline<I> {
    index: I,
    rules: Rules,
    operation: Operation,
    pool: Option<ThreadPool>,
    scratch: Scratch,
    /// By id. Nobody is ever busy in `find`.
    busy: Vec<bool>,
    answers: Vec<Answer>,
    /// Threads cannot safely scatter into `answers`, so they fill this in the index's order first.
    staged: Vec<Answer>,
    /// Each id's place in `staged`.
    places: Vec<u32>,
}

impl<I: Index + 'static> Baseline<I> {
    fn boxed(index: I, workload: Workload, threads: usize) -> Box<dyn Contender> {
        let start_pool = || ThreadPoolBuilder::new().num_threads(threads).build().expect("the threads start");
        Box::new(Self {
            index,
            rules: Rules::compile(&workload.content()),
            operation: workload.operation(),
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
        self.staged.resize(askers.len(), UNANSWERED);
        self.places.resize(askers.len(), 0);
        let serve = |scratch: &mut Scratch, (staged, askers): (&mut [Answer], &[Body])| {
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

impl<I: Index + 'static> Contender for Baseline<I> {
    fn name(&self) -> &'static str {
        I::NAME
    }

    fn run(&mut self, crowd: &Crowd, tick: u64) {
        self.index.rebuild(crowd, self.pool.as_ref());
        self.answers.resize(crowd.asks.len(), UNANSWERED);
        match self.operation {
            Operation::Find => self.find(crowd),
            Operation::Pair => self.pair(crowd, tick),
        }
    }

    fn outcomes(&self) -> Vec<Outcome> {
        self.answers.iter().map(|answer| answer.map(Into::into)).collect()
    }
}
