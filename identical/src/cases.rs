//! What is hashed.

use std::error::Error;
use std::num::NonZeroUsize;
use std::sync::Arc;

use fracas_kernel::{Backend, Draw, Hooks, Rayon};
use fracas_scenarios::crowd::{Askers, Battle, Content, Crowd};
use fracas_scenarios::{BUILT_IN, Scenario};
use fracas_world::{Extensions, seconds};
use xxhash_rust::xxh3::Xxh3;

/// Which cases to run.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(target_family = "wasm"), derive(clap::ValueEnum))]
pub enum Selection {
    /// Every case.
    All,
    /// Those that take moments, even under an emulator.
    Short,
    /// Those that are large enough to be shared among threads.
    Threaded,
}

pub struct Case {
    pub name: &'static str,
    subject: Subject,
    selection: Selection,
}

enum Subject {
    /// Characters, and how many of them ask.
    Melee(usize, usize),
    Mixed(usize, usize),
    BuiltIn,
    /// The opening of a brawl of this size, with the armies mixed.
    Brawl(u32),
}

pub fn all() -> impl Iterator<Item = Case> {
    let case = |name, subject, selection| Case { name, subject, selection };
    // The large ones give each of eight threads its share of loading, indexing, finding and advancing.
    let generated = [
        case("kernel/melee", Subject::Melee(5000, 5000), Selection::Short),
        case("kernel/mixed", Subject::Mixed(5000, 5000), Selection::Short),
        case("kernel/frame", Subject::Melee(1500, 10), Selection::Short),
        case("kernel/large-melee", Subject::Melee(132_000, 33_000), Selection::Threaded),
        case("kernel/large-mixed", Subject::Mixed(33_000, 33_000), Selection::Threaded),
        case("large-brawl", Subject::Brawl(16_400), Selection::Threaded),
    ];
    let selection = |name| if name == "brawl" { Selection::All } else { Selection::Short };
    generated.into_iter().chain(BUILT_IN.iter().map(move |it| case(it.name, Subject::BuiltIn, selection(it.name))))
}

impl Case {
    pub fn is_in(&self, selection: Selection) -> bool {
        selection == Selection::All || selection == self.selection
    }

    pub fn hash(&self, backend: Backend, threads: NonZeroUsize) -> Result<u64, Box<dyn Error>> {
        let machine = (backend, Rayon::with_threads(threads)?);
        match self.subject {
            Subject::Melee(size, askers) => {
                answers(&Content::melee(), &Crowd::melee(size, 150.0, Askers::Random(askers), 1), machine)
            }
            Subject::Mixed(size, askers) => {
                answers(&Content::mixed(), &Crowd::mixed(size, Askers::Random(askers), 2), machine)
            }
            Subject::BuiltIn => ending(Scenario::open(self.name)?, machine),
            Subject::Brawl(size) => {
                let mut scenario = Scenario::mixed_brawl(size, 0);
                scenario.def.seconds = Some(seconds(0.6));
                ending(scenario, machine)
            }
        }
    }
}

/// Of `find` and then `pair`: each refusal, or the row, fit, cast and slots.
fn answers(content: &Content, crowd: &Crowd, (backend, threads): (Backend, Rayon)) -> Result<u64, Box<dyn Error>> {
    let (mut battle, mut found, mut paired) = (Battle::new(content)?, Vec::new(), Vec::new());
    battle.kernel.set_backend(backend)?;
    battle.kernel.set_executor(threads);
    battle.load(crowd)?;
    let Battle { kernel, sets } = &mut battle;
    kernel.find(crowd.requests(sets), Hooks::NONE, &mut found)?;
    kernel.pair(crowd.requests(sets), Draw::default(), Hooks::NONE, &mut paired)?;

    let mut hasher = Xxh3::new();
    let mut add = |word: u64| hasher.update(&word.to_le_bytes());
    for answer in found.into_iter().chain(paired) {
        let Ok(pick) = answer.inspect_err(|&refusal| add(refusal as u64)) else { continue };
        add(kernel.row(pick.row)?.number() as u64);
        add(pick.fit.to_bits().into());
        pick.cast.members().for_each(|(role, id)| add(u64::from(id) << 8 | role as u64));
        for slot in kernel.slots(pick.row, pick.cast, None)?.iter() {
            slot.position.into_iter().chain(slot.facing.map(f64::from)).for_each(|along| add(along.to_bits()));
        }
    }
    Ok(hasher.digest())
}

fn ending(scenario: Scenario, (backend, threads): (Backend, Rayon)) -> Result<u64, Box<dyn Error>> {
    let mut run = scenario.start(&Extensions::default())?;
    run.set_executor(Arc::new(threads));
    run.worlds_mut().try_for_each(|world| world.set_backend(backend))?;
    while !run.is_over() {
        run.step()?;
    }
    Ok(run.world.hash())
}
