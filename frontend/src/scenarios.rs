//! `fracas list`, `show`, `check` and `schema`.

use std::io::Write;
use std::path::Path;

use fracas_scenarios::file::ScenarioDef;
use fracas_scenarios::{BUILT_IN, BuiltIn, Findings, Scenario};
use fracas_world::Extensions;

use crate::Failure;

pub fn list(out: &mut impl Write) -> Result<(), Failure> {
    BUILT_IN.iter().try_for_each(|BuiltIn { name, .. }| {
        Ok(writeln!(out, "{name:12} {}", Scenario::open(name)?.def.about.unwrap_or_default())?)
    })
}

pub fn show(name: &str, out: &mut impl Write) -> Result<(), Failure> {
    Ok(out.write_all(BuiltIn::named(name)?.text.as_bytes())?)
}

pub fn check(scenario: &Path, out: &mut impl Write) -> Result<(), Failure> {
    report(&Scenario::open(scenario)?.check(&Extensions::default()), out)
}

pub fn report(findings: &Findings, out: &mut impl Write) -> Result<(), Failure> {
    write!(out, "{findings}")?;
    let (errors, warnings) = (findings.errors(), findings.0.len() - findings.errors());
    let totals = format!("{} and {}", counted(errors, "error"), counted(warnings, "warning"));
    if errors > 0 { Err(totals.into()) } else { Ok(writeln!(out, "{totals}")?) }
}

pub fn schema(out: &mut impl Write) -> Result<(), Failure> {
    Ok(writeln!(out, "{:#}", ScenarioDef::schema())?)
}

pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
