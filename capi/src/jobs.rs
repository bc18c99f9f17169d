//! The host's job system as the kernel's executor.

use std::any::Any;
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, PoisonError};

use fracas_kernel::Executor;

use crate::heap::{self, HeapRef};
use crate::status::{Failure, Outcome};

/// More bands than this only cost memory.
const MOST_THREADS: u32 = 1024;

/// A share of the kernel's work. Any thread may call it, and it needs 128 KB of stack.
pub type FracasTask = Option<unsafe extern "C" fn(data: *mut c_void)>;

/// The host's job system. Left zero, all work stays on the calling thread. Answers never depend on it.
///
/// It is used for loading from 32,768 bodies on, `fracas_find` from 8,192 requests and `fracas_gather` from 4,096 areas.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct FracasJobs {
    /// Passed to `run`. It must outlive the kernel.
    pub context: *mut c_void,
    /// A parallel for: calls `task(data)` up to `count` times, and returns only when no call is running or still to
    /// start. Each call takes work from one queue until it is empty, so calls never wait for one another.
    pub run: Option<unsafe extern "C" fn(context: *mut c_void, count: u32, task: FracasTask, data: *mut c_void)>,
    /// How many threads can work at once, the calling one included: 1 to 1,024.
    pub threads: u32,
}

pub(crate) struct HostJobs(FracasJobs);

// SAFETY: the kernel calls `run` only on the thread that called it, which is the host's own choice.
unsafe impl Send for HostJobs {}
// SAFETY: as above.
unsafe impl Sync for HostJobs {}

impl HostJobs {
    /// `run` must do as [`FracasJobs`] says.
    pub unsafe fn new(jobs: FracasJobs) -> Outcome<Self> {
        match (jobs.run, jobs.threads) {
            (None, 0 | 1) | (Some(_), 1..=MOST_THREADS) => Ok(Self(jobs)),
            (None, _) => Err(Failure::bad("jobs.run", "it is null, and Fracas starts no threads of its own")),
            (_, threads) => {
                Err(Failure::bad("jobs.threads", format_args!("{threads} is not from 1 to {MOST_THREADS}")))
            }
        }
    }
}

struct Shared<'a> {
    work: &'a (dyn Fn() + Sync),
    heap: HeapRef,
    /// Carried round the host's frames, to be raised again on the calling thread.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

unsafe extern "C" fn task(data: *mut c_void) {
    let shared = &*data.cast::<Shared>();
    if let Err(panic) = heap::enter(shared.heap, || catch_unwind(AssertUnwindSafe(shared.work))) {
        *shared.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
    }
}

impl Executor for HostJobs {
    fn threads(&self) -> usize {
        self.0.threads.max(1) as usize
    }

    fn run(&self, threads: usize, work: &(dyn Fn() + Sync)) {
        let Some(run) = self.0.run else { return work() };
        let shared = Shared { work, heap: heap::current(), panic: Mutex::new(None) };
        let data = std::ptr::from_ref(&shared).cast_mut().cast();
        // SAFETY: `run` returns only when every task has, so `shared` outlives them.
        heap::leave(|| unsafe { run(self.0.context, threads as u32, Some(task), data) });
        if let Some(panic) = shared.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
            resume_unwind(panic);
        }
    }
}
