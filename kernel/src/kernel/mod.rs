//! The one type that a game holds. Its methods are in a file for each kind of work.

mod asking;
mod definitions;
mod roster;

use std::fmt;

use crate::batch::{AnyBatches, Claim, Intake};
use crate::bodies::Bodies;
use crate::error::{Cause, Error};
use crate::executor::{Crew, Executor};
use crate::frame::Frame;
use crate::index::{Demand, Index};
use crate::library::Library;
use crate::query;
use crate::simd::{Backend, Isa, on_backend};

/// Loading and indexing fewer bodies than this takes less time than waking a thread to do it.
const BODIES_PER_THREAD: usize = 16_384;

/// Definitions, bodies and an index over them, which together answer requests.
///
/// It keeps its working memory from call to call, so once warm it allocates nothing.
pub struct Kernel {
    pub(crate) library: Library,
    pub(crate) bodies: Bodies,
    pub(crate) index: Index,
    intake: Intake,
    batches: Isa<AnyBatches>,
    queries: query::Scratch,
    claimed: Vec<Claim>,
    aimed: Vec<crate::batch::Aimed>,
    executor: Box<dyn Executor>,
}

impl Kernel {
    /// An empty kernel that takes and gives positions in a host's frame.
    ///
    /// It runs on the fastest back end that the CPU has, and shares large batches with rayon's global pool if the
    /// `rayon` feature is on.
    pub fn new(frame: Frame) -> Self {
        #[cfg(feature = "rayon")]
        let executor = Box::new(crate::Rayon::default());
        #[cfg(not(feature = "rayon"))]
        let executor = Box::new(crate::Serial);
        Self {
            library: Library::default(),
            bodies: Bodies::new(frame),
            index: Index::default(),
            intake: Intake::default(),
            batches: Isa::detect(Backend::best()).unwrap_or_default(),
            queries: query::Scratch::default(),
            claimed: Vec::new(),
            aimed: Vec::new(),
            executor,
        }
    }

    /// The host's axes and units.
    pub fn frame(&self) -> Frame {
        self.bodies.frame
    }

    /// The instruction set in use.
    pub fn backend(&self) -> Backend {
        self.batches.backend()
    }

    /// Switches the instruction set, which changes speed and never an answer.
    pub fn set_backend(&mut self, backend: Backend) -> Result<(), Error> {
        self.batches = Isa::detect(backend).ok_or(Cause::UnsupportedBackend(backend))?;
        Ok(())
    }

    /// Sets where large batches run, which changes speed and never an answer.
    pub fn set_executor(&mut self, executor: impl Executor + 'static) {
        self.executor = Box::new(executor);
    }

    pub(crate) fn prepare(&mut self, demand: Demand) {
        self.prepare_index(demand, false);
    }

    /// Prepares for the batch that was taken in, and for nothing else.
    fn prepare_for_intake(&mut self) {
        self.prepare_index(self.intake.demand(&self.library), true);
    }

    fn prepare_index(&mut self, demand: Demand, culls: bool) {
        let Self { library, bodies, intake, index, batches, executor, .. } = self;
        let crew = Crew::for_items(&**executor, bodies.len(), BODIES_PER_THREAD);
        let interest = |largest_radius| culls.then(|| intake.interest(library, largest_radius))?;
        on_backend!(batches, |s, _| index.prepare(s, crew, (bodies, library), demand, interest));
    }
}

impl Default for Kernel {
    fn default() -> Self {
        Self::new(Frame::default())
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Kernel")
            .field("bodies", &self.bodies.len())
            .field("backend", &self.backend())
            .finish_non_exhaustive()
    }
}
