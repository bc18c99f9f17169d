//! The place of a mistake within a definition or a scene.

use std::fmt;

/// The keys and indices that lead to a value, shown as `sets.Finishers[2].weight`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path(pub Vec<Step>);

/// One step of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// A field, a name in a map, or the kind of a picker.
    Key(String),
    /// A place in a list, from 0.
    Index(usize),
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (depth, step) in self.0.iter().enumerate() {
            match step {
                Step::Key(key) if depth == 0 => write!(f, "{}", key.escape_debug())?,
                Step::Key(key) => write!(f, ".{}", key.escape_debug())?,
                Step::Index(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}

/// The known name that `name` is most likely a slip for.
pub fn near_name<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody mistypes a name this long.
    const LONGEST: usize = 256;
    if name.len() > LONGEST {
        return None;
    }
    let name = name.to_lowercase();
    let allowed = name.chars().count() / 3 + 1;
    // A name with a word left out, such as `radius` for `gather_radius` or `Dodge` for `Input.Dodge`, is near too.
    let is_part_of = |other: &str| {
        name.split(['_', '.']).all(|word| other.split(['_', '.']).any(|part| part.eq_ignore_ascii_case(word)))
    };
    known
        .into_iter()
        .filter(|other| other.len() <= LONGEST)
        .map(|other| (strsim::osa_distance(&name, &other.to_lowercase()), other))
        .filter(|&(distance, other)| distance <= allowed || is_part_of(other))
        .min()
        .map(|(_, other)| other)
}
