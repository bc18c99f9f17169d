//! What is wrong with a file, and where.

use std::fmt;

use crate::wording::plain;

/// A message that quotes more of a file than this is cut short.
const LONGEST_PART: usize = 600;

/// A file that cannot be used. It shows as `file:line:column: path: cause`, which editors can jump to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The file's name.
    pub file: String,
    /// Where in the text, unless the whole file is at fault.
    pub place: Option<Place>,
    /// The keys that lead there, such as `sets.Finishers[2].weight`. May be empty.
    pub path: String,
    /// What is wrong.
    pub cause: String,
}

/// A place in a text, counted from 1. An earlier one is less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// The line.
    pub line: usize,
    /// The character within it.
    pub column: usize,
}

impl Place {
    /// The place of a byte.
    pub(crate) fn of(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        Self { line: before.matches('\n').count() + 1, column: before[line_start..].chars().count() + 1 }
    }
}

impl Error {
    /// An error with no place.
    pub fn whole_file(file: &str, cause: impl ToString) -> Self {
        Self { file: file.to_owned(), place: None, path: String::new(), cause: cause.to_string() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_safely(f, &self.file)?;
        if let Some(Place { line, column }) = self.place {
            write!(f, ":{line}:{column}")?;
        }
        for part in [&self.path, &self.cause].into_iter().filter(|part| !part.is_empty()) {
            f.write_str(": ")?;
            write_safely(f, part)?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

/// Messages quote the file, whose control characters must not reach a terminal.
fn write_safely(f: &mut fmt::Formatter, text: &str) -> fmt::Result {
    match text.char_indices().nth(LONGEST_PART) {
        Some((end, _)) => write!(f, "{}…", plain(&text[..end])),
        None => f.write_str(&plain(text)),
    }
}
