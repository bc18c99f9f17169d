//! A file's text, from bytes to a checked scene.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use fracas_kernel::Kernel;
use fracas_kernel::scene::{SCENE_VERSION, Scene, Staged};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Place};
use crate::locate::Locator;
use crate::syntax::Syntax;

/// The largest file that is read: 256 MiB, which holds over a million characters.
pub const MAX_FILE_BYTES: usize = 256 << 20;

/// The decoded text of one file.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    syntax: Syntax,
}

impl Source {
    /// Reads a file. See [`from_bytes`](Self::from_bytes).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let name = &path.as_ref().display().to_string();
        let unreadable = |error| Error::whole_file(name, format_args!("cannot be read: {error}"));
        let file = File::open(path).map_err(unreadable)?;
        check_size(name, file.metadata().map_err(unreadable)?.len())?;
        // A pipe has no size until it has been read.
        let mut bytes = Vec::new();
        file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        Self::from_bytes(name, &bytes)
    }

    /// Decodes UTF-8, or UTF-16 with a byte-order mark. `name` appears in errors, and its extension chooses the syntax.
    /// With neither `.json` nor `.ron`, a text that opens with `{` is JSON.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        check_size(name, bytes.len() as u64)?;
        let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        // C strings end in a zero, which is easily passed or saved along with them.
        let text = text.trim_suffix('\0');
        // RON's comments, and both parsers' line numbers, know only the line feed.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let at =
            |offset, cause: &str| Error { place: Some(Place::of(&text, offset)), ..Error::whole_file(name, cause) };
        if is_malformed && let Some(offset) = text.find(char::REPLACEMENT_CHARACTER) {
            return Err(at(offset, &format!("this is not {} text; save the file as UTF-8", encoding.name())));
        }
        if let Some(offset) = text.find('\0') {
            return Err(at(offset, "found a zero byte; remove it or, if this is UTF-16, save the file as UTF-8"));
        }
        if text.trim().is_empty() {
            return Err(Error::whole_file(name, "the file is empty"));
        }
        Ok(Self { name: name.to_owned(), syntax: Syntax::of(name, &text), text })
    }

    /// Reads the text as any definition. Only its shape is checked.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        self.syntax.parse(&self.name, &self.text)
    }

    /// Reads the text as a whole file's keys and values.
    pub fn parse_object<T: DeserializeOwned>(&self) -> Result<T, Error> {
        // serde would read a list as the keys' values in order, and so take a file of answers for a scene.
        if self.syntax == Syntax::Json && self.text.trim_start().starts_with('[') {
            return Err(Error::whole_file(&self.name, "this is a list, and it must be an object in { }"));
        }
        self.parse()
    }

    /// Reads the text as a scene. Only its shape is checked.
    pub fn scene(&self) -> Result<Scene, Error> {
        self.parse_object().map_err(|error| self.newer_version().unwrap_or(error))
    }

    /// Reads the text as a scene, checks all of it and sets it up in a kernel.
    pub fn stage(&self) -> Result<Staged, Error> {
        self.scene()?.stage().map_err(|error| self.place(&error))
    }

    /// Reads the text as a scene, and [registers its actions and sets](Kernel::add_definitions) with a game's kernel.
    pub fn add_to(&self, kernel: &mut Kernel) -> Result<(), Error> {
        kernel.add_definitions(&self.scene()?).map_err(|error| self.place(&error))
    }

    /// Finds the place in this text of a kernel's error about what was read from it.
    pub fn place(&self, error: &fracas_kernel::Error) -> Error {
        self.locator().error(error.path(), error.cause())
    }

    /// Finds places in this text by their paths.
    pub fn locator(&self) -> Locator<'_> {
        Locator::new(self)
    }

    /// What errors call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, decoded.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// How it is spelled.
    pub(crate) fn syntax(&self) -> Syntax {
        self.syntax
    }

    /// A newer format may have keys that this build does not know, and then its version is the real cause.
    fn newer_version(&self) -> Option<Error> {
        #[derive(Deserialize)]
        #[serde(rename = "Scene")]
        struct Versioned {
            version: u32,
        }
        let Versioned { version } = self.parse().ok().filter(|it: &Versioned| it.version > SCENE_VERSION)?;
        Some(self.place(&Scene { version, ..Scene::default() }.stage().err()?))
    }
}

fn check_size(name: &str, bytes: u64) -> Result<(), Error> {
    match bytes <= MAX_FILE_BYTES as u64 {
        true => Ok(()),
        false => Err(Error::whole_file(name, format_args!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20))),
    }
}
