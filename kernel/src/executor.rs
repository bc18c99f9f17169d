//! Where parallel work runs: on the calling thread, on rayon, or on a host's job system.

use std::sync::{Arc, Mutex, PoisonError};

/// A source of threads. Answers never depend on it, and small batches never reach it.
pub trait Executor: Send + Sync {
    /// How many threads can work at once, the calling one included.
    fn threads(&self) -> usize;

    /// Calls `work` at least once, from up to `threads` threads at a time, and returns when every call has.
    ///
    /// Each call takes tasks from a shared queue until it is empty, so no call ever waits for another to start.
    fn run(&self, threads: usize, work: &(dyn Fn() + Sync));
}

impl<E: Executor + ?Sized> Executor for Arc<E> {
    fn threads(&self) -> usize {
        (**self).threads()
    }

    fn run(&self, threads: usize, work: &(dyn Fn() + Sync)) {
        (**self).run(threads, work);
    }
}

/// Keeps all work on the calling thread.
#[derive(Clone, Copy, Debug)]
pub struct Serial;

impl Executor for Serial {
    fn threads(&self) -> usize {
        1
    }

    fn run(&self, _threads: usize, work: &(dyn Fn() + Sync)) {
        work();
    }
}

/// Shares work between the calling thread and a rayon pool. The default is rayon's global pool.
#[cfg(feature = "rayon")]
#[derive(Debug, Default)]
pub struct Rayon {
    threads: Option<usize>,
    helpers: Option<rayon::ThreadPool>,
}

#[cfg(feature = "rayon")]
impl Rayon {
    /// Works on this many threads: the calling one, and a pool of its own for the rest.
    pub fn with_threads(threads: std::num::NonZeroUsize) -> Result<Self, crate::Error> {
        let helpers = (threads.get() > 1)
            .then(|| rayon::ThreadPoolBuilder::new().num_threads(threads.get() - 1).build())
            .transpose()
            .map_err(|error| crate::Cause::Threads(error.to_string()))?;
        Ok(Self { threads: Some(threads.get()), helpers })
    }
}

#[cfg(feature = "rayon")]
impl Executor for Rayon {
    fn threads(&self) -> usize {
        self.threads.unwrap_or_else(rayon::current_num_threads)
    }

    fn run(&self, threads: usize, work: &(dyn Fn() + Sync)) {
        fn share<'a>(scope: &rayon::Scope<'a>, threads: usize, work: &'a (dyn Fn() + Sync)) {
            for _ in 1..threads {
                scope.spawn(move |_| work());
            }
            work();
        }
        match &self.helpers {
            Some(pool) => pool.in_place_scope(|scope| share(scope, threads, work)),
            None => rayon::in_place_scope(|scope| share(scope, threads, work)),
        }
    }
}

/// The threads that one piece of work is worth.
#[derive(Clone, Copy)]
pub struct Crew<'a> {
    executor: &'a dyn Executor,
    threads: usize,
}

impl<'a> Crew<'a> {
    pub(crate) const ALONE: Self = Self { executor: &Serial, threads: 1 };

    /// One thread for every `per_thread` items. Below two, the executor is not even asked for its size.
    pub fn for_items(executor: &'a dyn Executor, items: usize, per_thread: usize) -> Self {
        match items / per_thread {
            0 | 1 => Self::ALONE,
            worth => Self { executor, threads: executor.threads().clamp(1, worth) },
        }
    }

    pub(crate) fn threads(self) -> usize {
        self.threads
    }

    /// Runs every task once, in any order.
    pub fn for_each<T>(self, tasks: impl Iterator<Item = T> + Send, run: impl Fn(T) + Sync) {
        if self.threads == 1 {
            return tasks.for_each(run);
        }
        let queue = Mutex::new(tasks);
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || std::iter::from_fn(next).for_each(&run);
        self.executor.run(self.threads, &work);
        // The queue is empty by now, unless a host's job system dropped the work.
        work();
    }
}
