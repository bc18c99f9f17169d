//! What is wrong with a scenario, and where in its files.

use std::fmt;

use fracas_format::Locator;
use fracas_kernel::{Path, Step};
use fracas_world::{Error, Extensions, Problem, Time};

use crate::Scenario;
use crate::built_in::BUILT_IN_PREFIX;
use crate::stage::stage;

/// A path from its keys and indices.
macro_rules! keys {
    ($($step:expr),*) => { fracas_kernel::Path(vec![$($step.into()),*]) };
}
pub(crate) use keys;

/// One problem, in its place.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// Where it is, what is wrong, and how to fix it.
    pub error: fracas_format::Error,
    /// A short name for its kind, which stays the same from release to release.
    pub code: &'static str,
    /// A warning does not stop the scenario from running.
    pub is_warning: bool,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {} [{}]", if self.is_warning { "warning" } else { "error" }, self.error, self.code)
    }
}

/// Every problem of a scenario. It displays as a line for each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings(pub Vec<Finding>);

impl Findings {
    /// How many are not warnings.
    pub fn errors(&self) -> usize {
        self.0.iter().filter(|finding| !finding.is_warning).count()
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|finding| writeln!(f, "{finding}"))
    }
}

impl std::error::Error for Findings {}

/// Problems, by their paths from the top of the scenario.
#[derive(Default)]
pub(crate) struct Problems(pub Vec<Problem>);

impl Problems {
    pub fn add(&mut self, path: Path, code: &'static str, message: impl ToString) {
        self.0.push(Problem { path, code, message: message.to_string(), is_warning: false });
    }

    pub fn add_of_content(&mut self, problems: Vec<Problem>) {
        let in_content =
            |problem: Problem| Problem { path: Path([vec!["content".into()], problem.path.0].concat()), ..problem };
        self.0.extend(problems.into_iter().map(in_content));
    }

    /// Keeps a value, or notes its error.
    pub fn note<T>(&mut self, path: Path, result: Result<T, Error>) -> Option<T> {
        let code = |error: &Error| if let Error::UnknownName { .. } = error { "unknown_name" } else { "bad_value" };
        result.map_err(|error| self.add(path, code(&error), error)).ok()
    }

    pub fn require(&mut self, holds: bool, path: Path, message: &str) {
        if !holds {
            self.add(path, "out_of_range", message);
        }
    }

    pub fn require_within(&mut self, time: Option<Time>, length: Time, path: Path) {
        if let Some(time) = time.filter(|time| length > Time::ZERO && !(Time::ZERO..=length).contains(time)) {
            self.add(
                path,
                "out_of_range",
                format!("{time} is outside the run; make it from 0 to {length}, or raise `seconds`"),
            );
        }
    }

    pub fn has_errors(&self) -> bool {
        self.0.iter().any(|problem| !problem.is_warning)
    }
}

impl Scenario {
    /// Every problem at once, errors and warnings alike.
    pub fn check(&self, extensions: &Extensions) -> Findings {
        let mut problems = Problems::default();
        stage(&self.def, extensions, &mut problems);
        self.place(problems)
    }

    /// Finds where in its files some problems of its content are.
    pub fn place_content_problems(&self, problems: Vec<Problem>) -> Findings {
        let mut placed = Problems::default();
        placed.add_of_content(problems);
        self.place(placed)
    }

    pub(crate) fn place(&self, problems: Problems) -> Findings {
        let mut locators: Vec<_> = self.sources().map(|source| source.locator()).collect();
        let has_kinds = self.def.content.characters.iter().next().is_some();
        let place = |Problem { mut path, code, mut message, is_warning }| {
            let file = self.file_of(&mut path, &mut locators);
            let others = self.sources().zip(&mut locators).skip(file + 1).filter(|_| code == "repeated_name");
            for other in others.filter_map(|(other, locator)| locator.has(&path.0).then_some(other)) {
                let copy = other
                    .name()
                    .strip_prefix(BUILT_IN_PREFIX)
                    .map(|it| format!("; to change that, start from `fracas show {it}`"));
                message += &format!(" ({} has it too{})", other.name(), copy.unwrap_or_default());
            }
            if code == "unknown_name" && !has_kinds && path.0.last() == Some(&"kind".into()) {
                message += "; there are no kinds at all, and `include: [\"builtin:game\"]` gives the sample game's";
            }
            (file, Finding { error: locators[file].error(&path, message), code, is_warning })
        };
        let mut placed: Vec<_> = problems.0.into_iter().map(place).collect();
        placed.sort_by_key(|(file, it)| (*file, it.error.place));
        Findings(placed.into_iter().map(|(_, finding)| finding).collect())
    }

    /// Which file a path is in. An index into the joined list of tags becomes one into that file's.
    fn file_of(&self, path: &mut Path, locators: &mut [Locator]) -> usize {
        let name_ends = match &mut path.0[..] {
            [Step::Key(top), _, Step::Index(tag), ..] if top == "content" => {
                let is_in = |file: &crate::load::File| tag.checked_sub(file.tags).map(|rest| *tag = rest).is_none();
                return self.files.iter().position(is_in).unwrap_or(0);
            }
            [Step::Key(top), _, _, ..] if top == "content" => 3,
            [Step::Key(top), _, ..] if top == "minds" => 2,
            _ => return 0,
        };
        locators.iter_mut().position(|locator| locator.has(&path.0[..name_ends])).unwrap_or(0)
    }
}
