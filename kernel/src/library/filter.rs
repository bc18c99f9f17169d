//! Tag tests, compiled to bits.

use crate::bodies::{Bodies, Tag};
use crate::error::{At, Error};
use crate::simd::{Ints, Lanes};

/// Passes when a tag word, masked, equals `want`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Term {
    pub word: usize,
    pub mask: i32,
    pub want: i32,
}

impl Term {
    #[inline(always)]
    pub fn passes<S: Lanes>(&self, s: S, words: S::I) -> S::M {
        (words & s.int(self.mask)).eq(s.int(self.want))
    }

    #[inline(always)]
    fn holds(&self, bodies: &Bodies, slot: usize) -> bool {
        bodies.tag_word(slot, self.word) & self.mask == self.want
    }
}

/// Required and blocked tags. Filters that test the same thing are equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Filter {
    first: Term,
    /// Empty until rows test more than 32 tags.
    more: Vec<Term>,
    required: Vec<Tag>,
    blocked: Vec<Tag>,
}

impl Filter {
    /// Each list comes with the key that it has in its definition, for errors.
    pub fn new(bodies: &mut Bodies, required: (&str, &[String]), blocked: (&str, &[String])) -> Result<Self, Error> {
        let mut intern = |(key, names): (&str, &[String])| {
            let tags = names.iter().enumerate().map(|(n, name)| bodies.intern_tested(name).at(n));
            tags.collect::<Result<Vec<_>, _>>().at(key)
        };
        let (required, blocked) = (intern(required)?, intern(blocked)?);
        Ok(Self::of_tags(bodies, required, blocked))
    }

    /// Passes what both pass.
    pub fn and(&self, other: &Self, bodies: &Bodies) -> Self {
        Self::of_tags(bodies, [&*self.required, &other.required].concat(), [&*self.blocked, &other.blocked].concat())
    }

    fn of_tags(bodies: &Bodies, mut required: Vec<Tag>, mut blocked: Vec<Tag>) -> Self {
        let mut words = std::collections::BTreeMap::<usize, [i32; 2]>::new();
        for (side, tags) in [&mut required, &mut blocked].into_iter().enumerate() {
            tags.sort_unstable();
            tags.dedup();
            for bit in tags.iter().map(|&tag| bodies.tags.bit(tag)) {
                words.entry(bit.word()).or_default()[side] |= bit.mask();
            }
        }
        let term = |word, [required, blocked]: [i32; 2]| match required & blocked {
            0 => Term { word, mask: required | blocked, want: required },
            _ => Term { word, mask: 0, want: 1 },
        };
        let first = term(0, words.remove(&0).unwrap_or_default());
        Self { first, more: words.into_iter().map(|(word, bits)| term(word, bits)).collect(), required, blocked }
    }

    /// The lanes of `among` whose body passes, given its first tag word and its slot.
    #[inline(always)]
    pub fn passes<S: Lanes>(&self, s: S, bodies: &Bodies, among: S::M, tags: S::I, slots: S::I) -> S::M {
        let mut passing = among & self.first.passes(s, tags);
        for term in &self.more {
            let is_held = bodies.may_hold(term.word, term.mask);
            passing =
                passing & term.passes(s, if is_held { bodies.more_tag_word(s, slots, term.word) } else { s.int(0) });
        }
        passing
    }

    /// The test of the first tag word.
    #[inline(always)]
    pub fn first_term(&self) -> Term {
        self.first
    }

    #[inline(always)]
    pub fn later_terms(&self) -> &[Term] {
        &self.more
    }

    /// Whether one body passes.
    #[inline(always)]
    pub fn passes_body(&self, bodies: &Bodies, slot: usize) -> bool {
        self.first.holds(bodies, slot) && self.more.iter().all(|term| term.holds(bodies, slot))
    }

    pub(super) fn terms(&self) -> impl Iterator<Item = &Term> {
        [&self.first].into_iter().chain(&self.more)
    }

    pub fn required(&self) -> &[Tag] {
        &self.required
    }

    pub fn blocked(&self) -> &[Tag] {
        &self.blocked
    }
}
