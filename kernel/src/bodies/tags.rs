//! The tag registry, and the bit that each tag has in a body's tag words.
//!
//! A body stores the bits of its tags and of all their ancestors, so a test never walks the hierarchy. Tags that rows
//! test are moved to the lowest bits, so the word that travels with a body's position nearly always settles a test.

use foldhash::HashMap;

use crate::error::{Cause, Error};

const LONGEST_NAME: usize = 256;

/// An interned tag, from [`Kernel::tag`](crate::Kernel::tag).
///
/// It has the layout of its [bits](Self::to_bits), so another language's array of them can be read in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(transparent)]
pub struct Tag(u32);

impl Tag {
    /// The handle as a number, for code in another language. A registered one is never zero.
    #[inline]
    pub const fn to_bits(self) -> u32 {
        self.0
    }

    /// Undoes [`to_bits`](Self::to_bits). Any number will do, since a kernel checks each handle that it gets.
    #[inline]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    #[inline]
    fn index(self) -> usize {
        self.0.wrapping_sub(1) as usize
    }
}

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

/// The bits of a tag and of its ancestors, where they lie in the first word and at most one other.
#[derive(Clone, Copy, Default)]
struct Shortcut {
    first: i32,
    /// Among the words after the first.
    later_word: usize,
    later: i32,
}

#[derive(Default)]
pub(crate) struct Tags {
    entries: Vec<Entry>,
    by_name: HashMap<String, Tag>,
    by_bit: Vec<Tag>,
    /// For as many of the first entries as have been worked out since a bit last moved.
    shortcuts: Vec<Option<Shortcut>>,
    /// The bits below this belong to tested tags, and never move again.
    tested: u32,
}

/// How far [`Tags`] had got.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint {
    len: usize,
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
        let bit = Bit(self.entries.len() as u32);
        let tag = Tag(bit.0 + 1);
        self.entries.push(Entry { name: name.to_owned(), parent, bit });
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
        (old != new).then(|| self.trade([old, new]))
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { len: self.entries.len(), tested: self.tested }
    }

    /// Forgets the tags since a checkpoint, which no body may hold. Returns the bits that must now trade places.
    pub fn rewind(&mut self, Checkpoint { len, tested }: Checkpoint) -> Vec<[Bit; 2]> {
        let freed = self.entries[len..].iter().map(|entry| entry.bit).filter(|bit| (bit.0 as usize) < len);
        let displaced = self.by_bit[len..].iter().filter(|tag| tag.index() < len).map(|&tag| self.bit(tag));
        let trades: Vec<_> = freed.zip(displaced).map(<[Bit; 2]>::from).collect();
        for &bits in &trades {
            self.trade(bits);
        }
        for entry in self.entries.drain(len..) {
            self.by_name.remove(&entry.name);
        }
        self.by_bit.truncate(len);
        self.shortcuts.truncate(len);
        self.tested = tested;
        trades
    }

    fn trade(&mut self, bits: [Bit; 2]) -> [Bit; 2] {
        self.shortcuts.clear();
        self.by_bit.swap(bits[0].0 as usize, bits[1].0 as usize);
        for bit in bits {
            self.entries[self.by_bit[bit.0 as usize].index()].bit = bit;
        }
        bits
    }

    /// How many 32-bit words hold a bit for every tag.
    pub fn words(&self) -> usize {
        self.entries.len().div_ceil(32)
    }

    #[inline]
    pub fn contains(&self, tag: Tag) -> bool {
        tag.index() < self.entries.len()
    }

    pub fn name(&self, tag: Tag) -> &str {
        &self.entries[tag.index()].name
    }

    pub fn parent(&self, tag: Tag) -> Option<Tag> {
        self.entries[tag.index()].parent
    }

    pub fn bit(&self, tag: Tag) -> Bit {
        self.entries[tag.index()].bit
    }

    pub fn at(&self, word: usize, place: usize) -> Tag {
        self.by_bit[word * 32 + place]
    }

    /// The bits of a tag and of its ancestors.
    #[inline]
    pub fn lineage(&self, tag: Tag) -> impl Iterator<Item = Bit> {
        let entry = |tag: Tag| &self.entries[tag.index()];
        std::iter::successors(Some(entry(tag)), move |child| child.parent.map(entry)).map(|entry| entry.bit)
    }

    /// Spares [`grant`](Self::grant) its walk up the hierarchy, whose length no branch predictor can guess.
    pub fn find_shortcuts(&mut self) {
        for tag in (self.shortcuts.len()..self.entries.len()).map(|index| Tag(index as u32 + 1)) {
            let shortcut =
                self.lineage(tag).try_fold(Shortcut::default(), |sum, bit| match bit.word().checked_sub(1) {
                    None => Some(Shortcut { first: sum.first | bit.mask(), ..sum }),
                    Some(later_word) => (sum.later == 0 || sum.later_word == later_word).then_some(Shortcut {
                        later_word,
                        later: sum.later | bit.mask(),
                        ..sum
                    }),
                });
            self.shortcuts.push(shortcut);
        }
    }

    /// Sets the bits of a tag and of its ancestors.
    #[inline(always)]
    pub fn grant(&self, tag: Tag, first: &mut i32, more: &mut [i32]) {
        if let Some(Some(shortcut)) = self.shortcuts.get(tag.index()) {
            *first |= shortcut.first;
            return more.get_mut(shortcut.later_word).into_iter().for_each(|word| *word |= shortcut.later);
        }
        for bit in self.lineage(tag) {
            match bit.word() {
                0 => *first |= bit.mask(),
                word => more[word - 1] |= bit.mask(),
            }
        }
    }
}
