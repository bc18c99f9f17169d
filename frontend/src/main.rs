//! The `fracas` command.

mod json;
mod keyboard;
mod options;
mod pairing;
mod run;
mod scenarios;
mod summary;
mod table;
mod tools;
mod view;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;

use options::{Command, Operation};

/// Anything that ends a command with a message.
type Failure = Box<dyn std::error::Error>;

fn main() -> ExitCode {
    let out = &mut BufWriter::new(io::stdout().lock());
    let done = match Command::parse() {
        Command::Find(options) => pairing::run(Operation::Find, &options, out),
        Command::Pair(options) => pairing::run(Operation::Pair, &options, out),
        Command::List => scenarios::list(out),
        Command::Show { name } => scenarios::show(&name, out),
        Command::Run(options) => run::run(&options, out),
        Command::View(options) => view::view(options),
        Command::Check { scenario } => scenarios::check(&scenario, out),
        Command::Offsets { options, action } => tools::offsets(&options, &action, out),
        Command::Mappings { tool, options, item, naming } => tools::mappings(tool, &options, &item, &naming, out),
        Command::Tags { options, naming } => tools::tags(&options, &naming, out),
        Command::Schema => scenarios::schema(out),
    };
    let flushed = out.flush();
    match done.and_then(|()| Ok(flushed?)) {
        Ok(()) => ExitCode::SUCCESS,
        // A reader such as `head` has seen all that it wants.
        Err(failure) if failure.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(failure) => {
            eprintln!("error: {failure}");
            ExitCode::FAILURE
        }
    }
}
