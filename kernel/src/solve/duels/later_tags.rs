//! Tests of the tag words after the first, for the bodies of a group.
//!
//! Such a word is fetched body by body, so the last is kept: the next duels often test it too.

use crate::bodies::Bodies;
use crate::library::Filter;
use crate::simd::Lanes;

pub(super) struct LaterTags<S: Lanes> {
    /// Which word `values` holds, or 0 for none.
    word: usize,
    values: Vec<S::I>,
    slots: Vec<S::I>,
    passing: Vec<S::M>,
}

impl<S: Lanes> Default for LaterTags<S> {
    fn default() -> Self {
        Self { word: 0, values: Vec::new(), slots: Vec::new(), passing: Vec::new() }
    }
}

impl<S: Lanes> LaterTags<S> {
    /// Forgets the last group, and gives the list that is to hold the slots of the next.
    #[cfg_attr(optimized, inline(always))]
    pub fn reset(&mut self) -> &mut Vec<S::I> {
        self.word = 0;
        self.slots.clear();
        &mut self.slots
    }

    /// Who passes, for each vector of slots. It is `None` for a filter that tests no later word.
    #[cfg_attr(optimized, inline(always))]
    pub fn passing(&mut self, s: S, bodies: &Bodies, filter: &Filter) -> Option<&[S::M]> {
        filter.later_terms().first()?;
        self.passing.clear();
        self.passing.resize(self.slots.len(), !s.none());
        for term in filter.later_terms() {
            if !bodies.may_hold(term.word, term.mask) {
                if term.want != 0 {
                    self.passing.fill(s.none());
                }
                continue;
            }
            if std::mem::replace(&mut self.word, term.word) != term.word {
                self.values.clear();
                for &slots in &self.slots {
                    self.values.push(bodies.more_tag_word(s, slots, term.word));
                }
            }
            for (passing, &words) in self.passing.iter_mut().zip(&self.values) {
                *passing = *passing & term.passes(s, words);
            }
        }
        Some(&self.passing)
    }
}
