//! The kernel as a contender, through its public API.

use std::array;
use std::num::NonZeroUsize;

use fracas_kernel::{Answer, Backend, Draw, Hooks, Kernel, Rayon, Request};
use fracas_scenarios::crowd::{Battle, Crowd};

use crate::hooks::HOOKS;
use crate::{Contender, Fit, Operation, Outcome, Workload};

/// The kernel, set up for one workload.
pub struct Fracas {
    name: &'static str,
    /// Open, so that stages can be timed apart.
    pub battle: Battle,
    workload: Workload,
    answers: Vec<Answer>,
}

impl Fracas {
    /// With no back end named, it uses the one that a user gets by default.
    ///
    /// # Panics
    ///
    /// If the threads cannot be started, or this CPU lacks the back end.
    pub fn new(workload: Workload, threads: NonZeroUsize, backend: Option<Backend>) -> Self {
        let mut battle = Battle::new(&(workload.content)()).expect("the content is valid");
        battle.kernel.set_executor(Rayon::with_threads(threads).expect("the threads start"));
        battle.kernel.set_backend(backend.unwrap_or_else(Backend::best)).expect("the CPU has the back end");
        let name = match backend {
            None => "fracas",
            Some(Backend::Portable) => "fracas-portable",
            Some(Backend::Avx2) => "fracas-avx2",
            Some(Backend::Avx512) => "fracas-avx512",
        };
        Self { name, battle, workload, answers: Vec::new() }
    }

    /// Answers the requests of the crowd that was last loaded.
    pub fn answer(&mut self, crowd: &Crowd, tick: u64) {
        let Self { battle: Battle { kernel, sets }, workload, answers, .. } = self;
        let requests = crowd.requests(sets);
        match workload.radius {
            None => ask(kernel, workload, requests, tick, answers),
            Some(radius) => {
                let own = requests.zip(&crowd.asks).map(|(it, ask)| Request { gather_radius: radius(ask.set), ..it });
                ask(kernel, workload, own, tick, answers);
            }
        }
    }
}

fn ask(
    kernel: &mut Kernel,
    workload: &Workload,
    requests: impl Iterator<Item = Request>,
    tick: u64,
    out: &mut Vec<Answer>,
) {
    let hooks = if workload.has_hooks { HOOKS } else { Hooks::NONE };
    let answered = match workload.operation {
        Operation::Find => kernel.find(requests, hooks, out),
        Operation::Pair => kernel.pair(requests, Draw { seed: 0, tick }, hooks, out),
    };
    answered.expect("the requests are valid");
}

impl Contender for Fracas {
    fn name(&self) -> &'static str {
        self.name
    }

    fn run(&mut self, crowd: &Crowd, tick: u64) {
        self.battle.load(crowd).expect("the crowd is valid");
        self.answer(crowd, tick);
    }

    fn outcomes(&self) -> Vec<Outcome> {
        let number = |row| self.battle.kernel.row(row).expect("a pick names a registered row").number();
        let fit = |pick: fracas_kernel::Pick| Fit {
            row: number(pick.row),
            cast: array::from_fn(|role| pick.cast.get(role)),
            fit: pick.fit,
        };
        self.answers.iter().map(|answer| answer.map(fit)).collect()
    }
}
