//! Names in definitions. Each reads as text, and knows its place in a table once the content is linked.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{Deref, Index};
use std::sync::Arc;

use fracas_kernel::Tag;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::Error;

/// Text that is cheap to copy.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Name(Arc<str>);

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<T: AsRef<str> + ?Sized> From<&T> for Name {
    fn from(text: &T) -> Self {
        Self(text.as_ref().into())
    }
}

impl PartialEq<str> for Name {
    fn eq(&self, other: &str) -> bool {
        **self == *other
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        **self == **other
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A kind of thing that content names. It is not exported, as a game cannot add a kind.
pub trait Named: 'static {
    /// What messages call it.
    const KIND: &'static str;
}

/// A place in a [`Table`], which is how state refers to definitions.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Key<T: ?Sized>(pub u32, PhantomData<fn(&T)>);

impl<T: ?Sized> Key<T> {
    pub const fn new(place: usize) -> Self {
        Self(place as u32, PhantomData)
    }
}

impl<T: ?Sized> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Key<T> {}

impl<T: ?Sized> PartialEq for Key<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T: ?Sized> fmt::Debug for Key<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The name of a `T` in the content. Make one with `"name".into()`.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct Ref<T> {
    pub(crate) name: Name,
    #[serde(skip)]
    pub(super) place: u32,
    #[serde(skip)]
    kind: PhantomData<fn(&T)>,
}

/// The place of a name that its table lacks.
pub(super) const UNKNOWN: u32 = u32::MAX;

/// A dotted tag such as `State.Staggered`. Naming one in a definition registers it.
pub type TagName = Ref<Tag>;

impl<T> Ref<T> {
    pub(crate) fn key(&self) -> Key<T> {
        Key::new(self.place as usize)
    }

    /// For checks, which also run on content that has unknown names.
    pub(crate) fn known(&self) -> Option<Key<T>> {
        (self.place != UNKNOWN).then(|| self.key())
    }
}

impl TagName {
    pub(crate) fn tag(&self) -> Tag {
        Tag::from_bits(self.place)
    }
}

impl<T> From<&str> for Ref<T> {
    fn from(name: &str) -> Self {
        Self { name: name.into(), place: 0, kind: PhantomData }
    }
}

impl<T> Default for Ref<T> {
    fn default() -> Self {
        "".into()
    }
}

impl<T> Clone for Ref<T> {
    fn clone(&self) -> Self {
        Self { name: self.name.clone(), ..*self }
    }
}

impl<T> Deref for Ref<T> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.name
    }
}

impl<T> PartialEq for Ref<T> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl<T> Hash for Ref<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.name.hash(hasher);
    }
}

impl<T> fmt::Debug for Ref<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.name.fmt(f)
    }
}

/// Things by name. Their order never matters, and a name that is used twice is a problem.
#[derive(Clone, Debug, PartialEq)]
pub struct Table<T>(pub(super) Vec<(Name, T)>);

impl<T> Table<T> {
    /// Adds one.
    pub fn add(&mut self, name: &str, value: T) -> &mut Self {
        self.0.push((name.into(), value));
        self
    }

    /// The first of a name, to change it.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut T> {
        self.0.iter_mut().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    /// Each name and its value.
    pub fn iter(&self) -> impl Iterator<Item = (&Name, &T)> {
        self.0.iter().map(|(name, value)| (name, value))
    }

    /// Moves all of another table's into this one.
    pub fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    pub(crate) fn name(&self, key: Key<T>) -> &Name {
        &self.0[key.0 as usize].0
    }

    /// For a table that has been linked, and so sorted.
    pub(crate) fn key(&self, name: &str) -> Option<Key<T>> {
        self.0.binary_search_by(|(known, _)| (**known).cmp(name)).ok().map(Key::new)
    }

    pub(crate) fn get(&self, name: &str) -> Option<&T> {
        self.key(name).map(|key| &self[key])
    }

    pub(crate) fn holds(&self, key: Key<T>) -> bool {
        (key.0 as usize) < self.0.len()
    }
}

impl<T: Named> Table<T> {
    /// The first of a name, or else an error that suggests a near one.
    pub fn named(&self, name: &str) -> Result<&T, Error> {
        // It is sorted once it has been linked.
        let found = self.get(name).or_else(|| self.iter().find(|(known, _)| *known == name).map(|(_, value)| value));
        found.map_or_else(|| self.find(name).map(|key| &self[key]), Ok)
    }

    pub(crate) fn find(&self, name: &str) -> Result<Key<T>, Error> {
        self.key(name).ok_or_else(|| Error::unknown(T::KIND, name, self.iter().map(|(name, _)| &**name)))
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T, const N: usize> From<[(&str, T); N]> for Table<T> {
    fn from(entries: [(&str, T); N]) -> Self {
        Self(entries.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }
}

impl<T> Index<Key<T>> for Table<T> {
    type Output = T;

    fn index(&self, key: Key<T>) -> &T {
        &self.0[key.0 as usize].1
    }
}

impl<T: Serialize> Serialize for Table<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Table<T> {
    /// Keeps a repeated name, which a map would lose in silence.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
            type Value = Table<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("names and their values, in { }")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Table<T>, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Table)
            }
        }
        struct Entries<T>(PhantomData<T>);
        deserializer.deserialize_map(Entries(PhantomData))
    }
}
