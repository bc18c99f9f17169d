//! What the benchmark asks of everything that it times.

use fracas_kernel::{MAX_ROLES, Refusal};
use fracas_scenarios::crowd::Crowd;

/// One way of answering one workload's requests.
pub trait Contender {
    /// Its name in the table.
    fn name(&self) -> &'static str;

    /// The timed part: from the crowd's arrays to answers in request order, index rebuild included.
    /// Draws use seed 0 and `tick`.
    fn run(&mut self, crowd: &Crowd, tick: u64);

    /// The last run's answers, in a form that compares across contenders. Not timed.
    fn outcomes(&self) -> Vec<Outcome>;
}

/// The answer to one request.
pub type Outcome = Result<Fit, Refusal>;

/// A row that fits, with its cast.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fit {
    /// The row's place in the asked set, disabled rows counted.
    pub row: usize,
    /// The id in each role.
    pub cast: [Option<u32>; MAX_ROLES],
    /// The largest distance from a cast member to its slot, in centimetres.
    pub fit: f32,
}
