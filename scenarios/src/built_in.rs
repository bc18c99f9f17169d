//! The scenarios that come with Fracas.

pub(crate) const BUILT_IN_PREFIX: &str = "builtin:";

/// A file that is part of the program.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// What commands call it. An include puts `builtin:` before it.
    pub name: &'static str,
    /// Its RON.
    pub text: &'static str,
}

macro_rules! built_in {
    ($($name:literal),*) => { [$(BuiltIn { name: $name, text: include_str!(concat!("../data/", $name, ".ron")) }),*] };
}

/// The scenarios, from the simplest on.
pub const BUILT_IN: &[BuiltIn] = &built_in![
    "execution",
    "counter",
    "hallway",
    "chords",
    "guard",
    "wardrobe",
    "telegraphs",
    "arena",
    "brawl",
    "online-duel"
];

/// What they include.
const INCLUDED: &[BuiltIn] = &built_in!["game"];

impl BuiltIn {
    /// The scenarios, and then the files that they include.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        BUILT_IN.iter().chain(INCLUDED)
    }

    /// The one of a name.
    pub fn named(name: &str) -> Result<&'static Self, fracas_world::Error> {
        let unknown = || fracas_world::Error::unknown("built-in scenario", name, Self::all().map(|it| it.name));
        Self::all().find(|it| it.name == name).ok_or_else(unknown)
    }
}
