//! The content's problems, each with its place.

use std::fmt;

use foldhash::HashSet;
use fracas_kernel::{Path, Step};

use super::{Name, Table};

/// Something wrong with the content.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// Where it is, from the top of the content.
    pub path: Path,
    /// A short name for its kind, such as `unknown_name`, which stays the same from release to release.
    pub code: &'static str,
    /// What is wrong, and how to fix it.
    pub message: String,
    /// A warning does not stop a world from being made.
    pub is_warning: bool,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {} [{}]", self.path, self.message, self.code)
    }
}

/// Collects problems under a path.
#[derive(Default)]
pub(crate) struct Report {
    pub(super) path: Vec<Step>,
    pub problems: Vec<Problem>,
}

impl Report {
    pub fn at(&mut self, step: impl Into<Step>, look: impl FnOnce(&mut Self)) {
        self.path.push(step.into());
        look(self);
        self.path.pop();
    }

    pub fn each<T>(&mut self, key: &str, items: &[T], mut look: impl FnMut(&mut Self, &T)) {
        self.at(key, |this| items.iter().enumerate().for_each(|(n, item)| this.at(n, |this| look(this, item))));
    }

    pub fn each_named<T>(&mut self, key: &str, table: &Table<T>, mut look: impl FnMut(&mut Self, &Name, &T)) {
        self.at(key, |this| table.iter().for_each(|(name, item)| this.at(&**name, |this| look(this, name, item))));
    }

    fn push(&mut self, code: &'static str, message: impl fmt::Display, is_warning: bool) {
        self.problems.push(Problem { path: Path(self.path.clone()), code, message: message.to_string(), is_warning });
    }

    pub fn error(&mut self, code: &'static str, message: impl fmt::Display) {
        self.push(code, message, false);
    }

    pub fn error_at(&mut self, key: &str, code: &'static str, message: impl fmt::Display) {
        self.at(key, |this| this.error(code, message));
    }

    pub fn warn(&mut self, code: &'static str, message: impl fmt::Display) {
        self.push(code, message, true);
    }

    pub fn warn_at(&mut self, key: &str, code: &'static str, message: impl fmt::Display) {
        self.at(key, |this| this.warn(code, message));
    }

    /// Keeps a kernel's value, or notes its error.
    pub fn note<T>(&mut self, result: Result<T, fracas_kernel::Error>) -> Option<T> {
        let error = match result {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        let depth = self.path.len();
        self.path.extend(error.path().0.iter().cloned());
        self.error("bad_definition", error.cause());
        self.path.truncate(depth);
        None
    }

    /// Notes each name that a sorted table has twice.
    pub fn repeats<T>(&mut self, table: &Table<T>) {
        for pair in table.0.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            self.error_at(&pair[0].0, "repeated_name", "this name is used twice; rename or remove one");
        }
    }

    /// Drops each problem after the first `count` that is in the place of one of those, as it only follows from it.
    pub fn drop_echoes(&mut self, count: usize) {
        let mut later = self.problems.split_off(count);
        let places: HashSet<_> = self.problems.iter().map(|problem| problem.path.to_string()).collect();
        later.retain(|problem| !places.contains(&problem.path.to_string()));
        self.problems.append(&mut later);
    }

    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| !problem.is_warning)
    }
}
