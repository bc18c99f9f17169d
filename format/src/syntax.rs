//! The two ways to spell a file.

use std::path::Path;

use erased_serde::Deserializer as AnyParser;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_path_to_error::{Deserializer as Tracking, Track};

use crate::error::Error;
use crate::fault::{json_fault, ron_fault};

/// JSON or RON. Both hold the same data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// Strict JSON.
    Json,
    /// RON, in which `Some(..)` may be left out.
    Ron,
}

impl Syntax {
    /// The syntax that a name's extension stands for. With any other name, a text that opens with `{` is JSON.
    pub(crate) fn of(name: &str, text: &str) -> Self {
        match Path::new(name).extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "json" => Self::Json,
            Some(extension) if extension == "ron" => Self::Ron,
            _ if text.trim_start().starts_with('{') => Self::Json,
            _ => Self::Ron,
        }
    }

    /// The text of a scene or a scenario. Every finite number reads back exactly.
    ///
    /// # Panics
    ///
    /// If it is given something that JSON cannot hold, such as a map whose keys are lists.
    pub fn write(self, file: &impl Serialize) -> String {
        const PLAIN_DATA: &str = "a file is plain data with string keys";
        let text = match self {
            Self::Json => serde_json::to_string_pretty(file).expect(PLAIN_DATA),
            Self::Ron => {
                ron_options().to_string_pretty(file, ron::ser::PrettyConfig::new().new_line("\n")).expect(PLAIN_DATA)
            }
        };
        text + "\n"
    }

    pub(crate) fn parse<T: DeserializeOwned>(self, file: &str, text: &str) -> Result<T, Error> {
        let (place, cause) = match self {
            Self::Json => match serde_json::from_str(text) {
                Ok(value) => return Ok(value),
                Err(error) => json_fault(text, &error),
            },
            Self::Ron => match ron_options().from_str(text) {
                Ok(value) => return Ok(value),
                Err(error) => ron_fault(text, error),
            },
        };
        let path = self.failing_path(text, |parser| erased_serde::deserialize::<T>(parser).is_err());
        let path = path.filter(|path| path != ".").unwrap_or_default();
        Err(Error {
            file: file.to_owned(),
            place: Some(place),
            path: path.trim_end_matches(['.', '?']).to_owned(),
            cause,
        })
    }

    /// Parses again, this time tracking the path, which would slow down every good file.
    ///
    /// The parser's type is erased, as a tracking copy of each parser for every `T` is slow to compile.
    fn failing_path(self, text: &str, fails: fn(&mut dyn AnyParser) -> bool) -> Option<String> {
        let mut track = Track::new();
        let has_failed = match self {
            Self::Json => {
                let mut parser = serde_json::Deserializer::from_str(text);
                fails(&mut <dyn AnyParser>::erase(Tracking::new(&mut parser, &mut track)))
            }
            Self::Ron => {
                let mut parser = ron::Deserializer::from_str_with_options(text, &ron_options()).ok()?;
                fails(&mut <dyn AnyParser>::erase(Tracking::new(&mut parser, &mut track)))
            }
        };
        has_failed.then(|| track.path().to_string())
    }
}

pub(crate) fn ron_options() -> ron::Options {
    ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
}
