//! The tag registry, and the bit that each tag has in a body's tag words.
//!
//! A body stores the bits of its tags and of all their ancestors, so a test never walks the hierarchy. Tags that rows
//! test are moved to the lowest bits, so the word that travels with a body's position nearly always settles a test.

use foldhash::HashMap;

use crate::error::{Cause, Error};

const LONGEST_NAME: usize = 256;

/// An interned tag, from [`Kernel::tag`](crate::Kernel::tag).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tag(u32);

/// A tag's place among a body's tag words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bit(u32);

impl Bit {
    #[inline]
    pub fn word(self) -> usize {
        self.0 as usize / 32
    }

    #[inline]
    pub fn mask(self) -> i32 {
        1 << (self.0 % 32)
    }
}

struct Entry {
    name: String,
    parent: Option<Tag>,
    bit: Bit,
}

#[derive(Default)]
pub(crate) struct Tags {
    entries: Vec<Entry>,
    by_name: HashMap<String, Tag>,
    by_bit: Vec<Tag>,
    /// The bits below this belong to tested tags, and never move again.
    tested: u32,
}

impl Tags {
    pub fn intern(&mut self, name: &str) -> Result<Tag, Error> {
        if let Some(&tag) = self.by_name.get(name) {
            return Ok(tag);
        }
        if name.len() > LONGEST_NAME || name.split('.').any(|part| part.is_empty() || part.trim() != part) {
            return Err(Cause::BadTag(name.chars().take(LONGEST_NAME).collect()).into());
        }
        let parent = name.rsplit_once('.').map(|(parent, _)| self.intern(parent)).transpose()?;
        let tag = Tag(self.entries.len() as u32);
        self.entries.push(Entry { name: name.to_owned(), parent, bit: Bit(tag.0) });
        self.by_name.insert(name.to_owned(), tag);
        self.by_bit.push(tag);
        Ok(tag)
    }

    /// Gives a tag a low bit for good. Returns the two bits that must now trade places in every body, if any.
    pub fn mark_tested(&mut self, tag: Tag) -> Option<[Bit; 2]> {
        let (old, new) = (self.bit(tag), Bit(self.tested));
        if old.0 < new.0 {
            return None;
        }
        self.tested += 1;
        self.by_bit.swap(old.0 as usize, new.0 as usize);
        for bit in [old, new] {
            self.entries[self.by_bit[bit.0 as usize].0 as usize].bit = bit;
        }
        (old != new).then_some([old, new])
    }

    /// How many 32-bit words hold a bit for every tag.
    pub fn words(&self) -> usize {
        self.entries.len().div_ceil(32)
    }

    #[inline]
    pub fn contains(&self, tag: Tag) -> bool {
        (tag.0 as usize) < self.entries.len()
    }

    pub fn name(&self, tag: Tag) -> &str {
        &self.entries[tag.0 as usize].name
    }

    pub fn parent(&self, tag: Tag) -> Option<Tag> {
        self.entries[tag.0 as usize].parent
    }

    pub fn bit(&self, tag: Tag) -> Bit {
        self.entries[tag.0 as usize].bit
    }

    pub fn at(&self, word: usize, place: usize) -> Tag {
        self.by_bit[word * 32 + place]
    }

    /// The bits of a tag and of its ancestors.
    #[inline]
    pub fn lineage(&self, tag: Tag) -> impl Iterator<Item = Bit> {
        let entry = |tag: Tag| &self.entries[tag.0 as usize];
        std::iter::successors(Some(entry(tag)), move |child| child.parent.map(entry)).map(|entry| entry.bit)
    }

    /// Sets the bits of a tag and of its ancestors.
    #[inline]
    pub fn grant(&self, tag: Tag, first: &mut i32, more: &mut [i32]) {
        for bit in self.lineage(tag) {
            match bit.word() {
                0 => *first |= bit.mask(),
                word => more[word - 1] |= bit.mask(),
            }
        }
    }
}
