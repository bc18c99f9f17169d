//! Finds a value in a text from its path, by having the parser hand back the raw text of each level's children.

use std::collections::HashMap;
use std::fmt;
use std::marker::PhantomData;

use fracas_kernel::{Path, Step};
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::error::{Error, Place};
use crate::source::Source;
use crate::syntax::{Syntax, ron_options};

/// Finds places in one file. It parses each level once, however many paths go through it.
pub struct Locator<'a> {
    source: &'a Source,
    /// By the address of their parent's text.
    levels: HashMap<usize, Level<'a>>,
}

#[derive(Default)]
struct Level<'a> {
    items: Vec<&'a str>,
    by_key: HashMap<String, &'a str>,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(source: &'a Source) -> Self {
        Self { source, levels: HashMap::new() }
    }

    /// Whether the file spells out a value, and does not leave it to its default.
    pub fn has(&mut self, path: &[Step]) -> bool {
        path.iter().try_fold(self.source.text().trim_start(), |value, step| self.child(value, step)).is_some()
    }

    /// An error at a value. For one that was left to its default, at the nearest one around it.
    pub fn error(&mut self, path: &Path, cause: impl ToString) -> Error {
        let text = self.source.text();
        // The name of a RON variant is no child of anything, so a step that matches nothing is passed over.
        let value = path.0.iter().fold(text.trim_start(), |value, step| self.child(value, step).unwrap_or(value));
        Error {
            place: (!path.0.is_empty()).then(|| Place::of(text, value.as_ptr().addr() - text.as_ptr().addr())),
            path: path.to_string(),
            ..Error::whole_file(self.source.name(), cause)
        }
    }

    fn child(&mut self, value: &'a str, step: &Step) -> Option<&'a str> {
        let syntax = self.source.syntax();
        let level =
            self.levels.entry(value.as_ptr().addr()).or_insert_with(|| split(syntax, value).unwrap_or_default());
        match (step, &level.items[..]) {
            (Step::Index(index), items) => items.get(*index).copied(),
            // A RON variant wraps its settings in one more pair of brackets.
            (Step::Key(_), &[only]) if level.by_key.is_empty() => self.child(only, step),
            (Step::Key(key), _) => level.by_key.get(key).copied(),
        }
    }
}

fn split(syntax: Syntax, value: &str) -> Option<Level<'_>> {
    let children: Vec<_> = match syntax {
        Syntax::Json => {
            let Children::<&serde_json::value::RawValue>(children) = serde_json::from_str(value).ok()?;
            children.into_iter().map(|(key, child)| (key, child.get())).collect()
        }
        Syntax::Ron => {
            let Children::<&ron::value::RawValue>(children) = ron_options().from_str(value).ok()?;
            children.into_iter().map(|(key, child)| (key, child.trim().get_ron())).collect()
        }
    };
    let items = children.iter().map(|&(_, child)| child).collect();
    Some(Level { items, by_key: children.into_iter().filter_map(|(key, child)| Some((key?, child))).collect() })
}

/// The items of a list, or the entries of a map or struct.
struct Children<Raw>(Vec<(Option<String>, Raw)>);

impl<'de, Raw: Deserialize<'de>> Deserialize<'de> for Children<Raw> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ChildrenVisitor(PhantomData))
    }
}

struct ChildrenVisitor<Raw>(PhantomData<Raw>);

impl<'de, Raw: Deserialize<'de>> Visitor<'de> for ChildrenVisitor<Raw> {
    type Value = Children<Raw>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let children = std::iter::from_fn(|| items.next_element().transpose());
        children.map(|child| Ok((None, child?))).collect::<Result<_, _>>().map(Children)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let children = std::iter::from_fn(|| entries.next_entry().transpose());
        children.map(|entry| entry.map(|(key, child)| (Some(key), child))).collect::<Result<_, _>>().map(Children)
    }

    fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<Self::Value, D::Error> {
        Children::deserialize(inner)
    }
}
