//! `fracas find` and `fracas pair`.

use std::io::Write;
use std::path::Path;
use std::time::Instant;

use fracas_format::Source;
use fracas_format::wording::Worded;
use fracas_kernel::scene::Staged;
use fracas_kernel::{Answer, Draw, Error, Executor, Explanation, Hooks, Kernel, Request};
use fracas_scenarios::BuiltIn;
use fracas_scenarios::crowd::{Askers, Battle, Content, Crowd};
use fracas_scenarios::file::ScenarioDef;

use crate::options::{Operation, PairingOptions};
use crate::summary::{self, Timing};
use crate::{Failure, json, table};

/// The side of the square of ground that each character of a generated battle has, in centimetres.
const SPACING: f32 = 150.0;

/// A batch that is ready to answer.
struct Batch<'a> {
    operation: Operation,
    kernel: &'a mut Kernel,
    requests: &'a [Request],
    hooks: Hooks<'a>,
    draw: Draw,
}

pub fn run(operation: Operation, options: &PairingOptions, out: &mut impl Write) -> Result<(), Failure> {
    let mut answers = Vec::new();
    if let Some(file) = &options.file {
        let mut staged = stage(file)?;
        configure(&mut staged.kernel, options)?;
        let draw = staged.draw;
        return staged.run(|kernel, requests, hooks| {
            let mut batch = Batch { operation, kernel, requests, hooks, draw };
            batch.answer(&mut answers)?;
            batch.report(&answers, None, options, out)
        });
    }

    let characters = options.crowd as usize;
    let crowd = Crowd::melee(characters, SPACING, Askers::Random(characters), options.seed);
    let mut battle = Battle::new(&Content::melee())?;
    let threads = configure(&mut battle.kernel, options)?;
    let draw = Draw { seed: options.seed, tick: 0 };
    let requests: Vec<_> = crowd.requests(&battle.sets).collect();
    let mut frame = || -> Result<_, Error> {
        let start = Instant::now();
        battle.load(&crowd)?;
        Batch { operation, kernel: &mut battle.kernel, requests: &requests, hooks: Hooks::NONE, draw }
            .answer(&mut answers)?;
        Ok(start.elapsed())
    };
    // The first frame also allocates; the second is what a running game pays.
    let timing = Timing { first: frame()?, warm: frame()?, threads };
    let batch = Batch { operation, kernel: &mut battle.kernel, requests: &requests, hooks: Hooks::NONE, draw };
    batch.report(&answers, Some(timing), options, out)
}

/// Scenes and scenarios look alike, so one that is given for the other is sent to its own command.
fn stage(file: &Path) -> Result<Staged, fracas_format::Error> {
    let name = file.to_string_lossy();
    let misplaced =
        || fracas_format::Error::whole_file(&name, "this is a scenario and no scene; give it to `fracas run`");
    if !file.exists() && BuiltIn::named(&name).is_ok() {
        return Err(misplaced());
    }
    let source = Source::open(file)?;
    // In this order, a large scene is not read again.
    let is_scenario = || ScenarioDef::read(&source).is_ok() && source.scene().is_err();
    source.stage().map_err(|error| if is_scenario() { misplaced() } else { error })
}

/// Returns the number of threads.
fn configure(kernel: &mut Kernel, options: &PairingOptions) -> Result<usize, Error> {
    kernel.set_backend(options.simd.into())?;
    let executor = options.threads.executor()?;
    let threads = executor.threads();
    kernel.set_executor(executor);
    Ok(threads)
}

impl Batch<'_> {
    fn answer(&mut self, answers: &mut Vec<Answer>) -> Result<(), Error> {
        match self.operation {
            Operation::Find => self.kernel.find(self.requests, self.hooks, answers),
            Operation::Pair => self.kernel.pair(self.requests, self.draw, self.hooks, answers),
        }
    }

    /// A generated battle comes with its timing, and is summed up where a file's answers are listed.
    fn report(
        mut self,
        answers: &[Answer],
        timing: Option<Timing>,
        options: &PairingOptions,
        out: &mut impl Write,
    ) -> Result<(), Failure> {
        let explained = options.explain.map(|asker| self.explain(asker)).transpose()?.unwrap_or_default();
        let (kernel, requests) = (&*self.kernel, self.requests);
        if options.json {
            json::write(out, kernel, requests, answers, &explained)
        } else if options.explain.is_some() {
            explained.iter().try_for_each(|(place, it)| {
                Ok(writeln!(out, "request {place}, asker {}: {}", requests[*place].asker, Worded::new(kernel, it)?)?)
            })
        } else if let Some(timing) = timing {
            Ok(summary::write_battle(out, kernel, self.operation, answers, timing)?)
        } else {
            table::write_answers(out, kernel, requests, answers)?;
            Ok(summary::write_totals(out, self.operation, answers)?)
        }
    }

    /// Each of an asker's requests, by its place in the batch.
    fn explain(&mut self, asker: u32) -> Result<Vec<(usize, Explanation)>, Failure> {
        self.kernel.body(asker).map_err(|error| format!("--explain: {error}"))?;
        let places = (0..self.requests.len()).filter(|&place| self.requests[place].asker == asker);
        let explain = |place| match self.operation {
            Operation::Find => Ok((place, self.kernel.explain_find(&self.requests[place], self.hooks)?)),
            Operation::Pair => Ok((place, self.kernel.explain_pair(self.requests, place, self.draw, self.hooks)?)),
        };
        let explained: Vec<_> = places.map(explain).collect::<Result<_, Error>>()?;
        if explained.is_empty() {
            Err(format!("--explain: character {asker} makes no request").into())
        } else {
            Ok(explained)
        }
    }
}
