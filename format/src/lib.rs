//! Reads and writes scenes and other definitions, in JSON or RON, and puts explanations in words.
//!
//! Every error names the file, the place and the cause.
//!
//! ```
//! use fracas_format::Source;
//!
//! let text = r#"{"characters": [{"id": 1, "position": [0, 0, 0], "radius": -5}]}"#;
//! let error = Source::from_bytes("duel.json", text.as_bytes())?.stage().err().unwrap();
//! assert_eq!(
//!     error.to_string(),
//!     "duel.json:1:60: characters[0].radius: -5.0 is out of range: it must be finite and not negative",
//! );
//! # Ok::<(), fracas_format::Error>(())
//! ```

mod error;
mod fault;
mod locate;
mod source;
mod syntax;
pub mod wording;

/// Runs the manual's examples as doctests. They are here because this crate sees both the kernel and the files.
#[cfg(doctest)]
#[doc = concat!(include_str!("../../README.md"), include_str!("../../docs/library.md"))]
struct Manual;

pub use error::{Error, Place};
pub use locate::Locator;
pub use source::{MAX_FILE_BYTES, Source};
pub use syntax::Syntax;
