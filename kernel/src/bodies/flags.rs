//! A host's own state flags, translated to tags.

use super::tags::{Tag, Tags};
use crate::simd::SetBits;

/// The tag that each bit of [`Body::flags`](crate::Body::flags) stands for.
#[derive(Default)]
pub(crate) struct FlagTags {
    tags: Vec<Tag>,
    /// What each flag grants in the first tag word.
    first_words: Vec<i32>,
    /// The flags that also grant bits in later words.
    spilling: u32,
}

impl FlagTags {
    pub const MAX: usize = 32;

    /// Must be made again whenever a tag's bit moves.
    pub fn new(tags: Vec<Tag>, registry: &Tags) -> Self {
        let (mut first_words, mut spilling) = (vec![0; tags.len()], 0);
        for (flag, &tag) in tags.iter().enumerate() {
            for bit in registry.lineage(tag) {
                match bit.word() {
                    0 => first_words[flag] |= bit.mask(),
                    _ => spilling |= 1 << flag,
                }
            }
        }
        Self { tags, first_words, spilling }
    }

    pub fn tags(&self) -> &[Tag] {
        &self.tags
    }

    /// Adds the tags of some bodies' flags to their first words, and to their equal shares of `more`.
    #[inline(always)]
    pub fn grant(&self, flags: &[u32], registry: &Tags, first: &mut [i32], more: &mut [i32]) {
        for (flag, &granted) in self.first_words.iter().enumerate() {
            for (word, flags) in first.iter_mut().zip(flags) {
                *word |= if flags & 1 << flag != 0 { granted } else { 0 };
            }
        }
        if self.spilling != 0 {
            for (flags, more) in flags.iter().zip(more.chunks_mut(more.len() / flags.len())) {
                SetBits(flags & self.spilling).for_each(|flag| registry.grant(self.tags[flag], &mut 0, more));
            }
        }
    }
}
