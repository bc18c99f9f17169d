//! A host's own state flags, translated to tags.

use super::tags::{Tag, Tags};
use crate::simd::SetBits;

/// The tag that each bit of [`Body::flags`](crate::Body::flags) stands for.
pub(crate) struct FlagTags {
    tags: Vec<Tag>,
    /// For each byte of the flags, the first tag word that each value of it grants.
    first_word: Box<[[i32; 256]; 4]>,
    /// The flags that also grant bits in later words.
    spilling: u32,
}

impl FlagTags {
    pub const MAX: usize = 32;

    /// Must be made again whenever a tag's bit moves.
    pub fn new(tags: Vec<Tag>, registry: &Tags) -> Self {
        let mut first_word = Box::new([[0; 256]; 4]);
        let mut spilling = 0;
        for (flag, &tag) in tags.iter().enumerate() {
            let mut granted = 0;
            for bit in std::iter::successors(Some(tag), |&tag| registry.parent(tag)).map(|tag| registry.bit(tag)) {
                match bit.word() {
                    0 => granted |= bit.mask(),
                    _ => spilling |= 1 << flag,
                }
            }
            for (value, word) in first_word[flag / 8].iter_mut().enumerate() {
                *word |= if value >> (flag % 8) & 1 == 1 { granted } else { 0 };
            }
        }
        Self { tags, first_word, spilling }
    }

    pub fn tags(&self) -> &[Tag] {
        &self.tags
    }

    /// The first tag word for these flags. Bits in later words are set in `more`.
    #[inline(always)]
    pub fn translate(&self, flags: u32, registry: &Tags, more: &mut [i32]) -> i32 {
        if flags & self.spilling != 0 {
            self.spill(flags, registry, more);
        }
        let [a, b, c, d] = flags.to_le_bytes().map(usize::from);
        let table = &*self.first_word;
        if flags < 256 { table[0][a] } else { table[0][a] | table[1][b] | table[2][c] | table[3][d] }
    }

    fn spill(&self, flags: u32, registry: &Tags, more: &mut [i32]) {
        for flag in SetBits(flags & self.spilling) {
            registry.grant(self.tags[flag], &mut 0, more);
        }
    }
}

impl Default for FlagTags {
    fn default() -> Self {
        Self::new(Vec::new(), &Tags::default())
    }
}
