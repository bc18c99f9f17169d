//! Finds a value in a text from its path, by having the parser hand back the raw text of each level's children.

use std::fmt;
use std::marker::PhantomData;

use fracas_kernel::Step;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::syntax::{Syntax, ron_options};

/// The byte at which the value starts. For a value that was left to its default, that of the nearest one around it.
pub(crate) fn locate(syntax: Syntax, text: &str, path: &[Step]) -> usize {
    let mut value = text.trim_start();
    for step in path {
        // The name of a RON variant is no child of anything, so a step that matches nothing is passed over.
        value = child(syntax, value, step).unwrap_or(value);
    }
    value.as_ptr().addr() - text.as_ptr().addr()
}

fn child<'a>(syntax: Syntax, value: &'a str, step: &Step) -> Option<&'a str> {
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
    match (step, &children[..]) {
        (Step::Index(index), _) => children.get(*index).map(|&(_, child)| child),
        // A RON variant wraps its settings in one more pair of brackets.
        (Step::Key(_), [(None, only)]) => child(syntax, only, step),
        (Step::Key(wanted), _) => {
            children.iter().find(|(key, _)| key.as_ref() == Some(wanted)).map(|&(_, child)| child)
        }
    }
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
