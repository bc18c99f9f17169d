//! Totals, and the summary of a generated battle.

use std::io::{Result, Write};
use std::time::Duration;

use fracas_kernel::{Answer, Kernel, Refusal};

use crate::options::Operation;

/// How long a battle's frames took, loading and indexing included.
#[derive(Clone, Copy)]
pub struct Timing {
    pub first: Duration,
    pub warm: Duration,
    pub threads: usize,
}

pub fn write_totals(out: &mut impl Write, operation: Operation, answers: &[Answer]) -> Result<()> {
    let refused = answers.iter().filter(|answer| answer.is_err()).count();
    let fitted = match operation {
        Operation::Find => "found",
        Operation::Pair => "pairs",
    };
    let width = answers.len().to_string().len();
    writeln!(out, "{:19}{}", "requests", answers.len())?;
    writeln!(out, "{fitted:19}{:width$}", answers.len() - refused)?;
    writeln!(out, "{:19}{refused:width$}", "refusals")?;
    let mut counts = [0_usize; Refusal::ALL.len()];
    answers.iter().filter_map(|answer| answer.err()).for_each(|refusal| counts[refusal as usize] += 1);
    let mut reasons = Refusal::ALL.into_iter().zip(counts).filter(|&(_, count)| count > 0);
    reasons.try_for_each(|(refusal, count)| writeln!(out, "  {refusal:17}{count:width$}"))
}

pub fn write_battle(
    out: &mut impl Write,
    kernel: &Kernel,
    operation: Operation,
    answers: &[Answer],
    timing: Timing,
) -> Result<()> {
    let characters = kernel.bodies().len();
    writeln!(out, "{:19}{characters}", "characters")?;
    write_totals(out, operation, answers)?;
    let [first, warm] = [timing.first, timing.warm].map(|time| time.as_secs_f64() * 1e3);
    let each = warm * 1e6 / characters.max(1) as f64;
    writeln!(out, "{:19}{warm:.3} ms, {each:.0} ns a character ({first:.3} ms on the first frame)", "time")?;
    writeln!(out, "{:19}{}", "back end", kernel.backend())?;
    writeln!(out, "{:19}up to {}", "threads", timing.threads)
}
