//! A plan's rows laid out one to a lane, so that a vector of them can be surveyed at once.

use std::collections::BTreeMap;

use super::{Filter, Row};
use crate::bodies::Bodies;
use crate::simd::{Ints, Lanes, MAX_LANES};

type Column = [i32; MAX_LANES];

/// What the nearest body that suits a row's main role says about that row.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Clue {
    /// The role is optional, or a picker fills it.
    Nothing,
    /// Without one the row is refused.
    Needed,
    /// The asker's pose fixes its slot too, so the fit is no better than its distance from there.
    Bound,
    /// That distance is the fit, and nothing else is checked: the row is a *duel*.
    Exact,
}

/// Up to [`MAX_LANES`] rows. Floats are kept as their bits.
#[derive(Default)]
#[repr(C, align(64))]
pub(crate) struct Sheet {
    /// Of the main role.
    pub offset: [Column; 2],
    pub formation: [Column; 2],
    pub fit_limit: Column,
    pub clue: Column,
    pub owner: Filters,
    pub suitor: Filters,
}

/// A filter in each lane.
#[derive(Default)]
#[repr(C, align(64))]
pub(crate) struct Filters {
    first: Tests,
    /// By tag word, for the later ones that any lane tests.
    more: Vec<WordTests>,
}

struct WordTests {
    word: usize,
    /// The bits that any lane tests.
    bits: i32,
    tests: Tests,
}

/// A lane passes when a tag word, masked, equals its `want`.
#[derive(Clone, Copy)]
struct Tests {
    mask: Column,
    want: Column,
}

impl Default for Tests {
    fn default() -> Self {
        Self { mask: [0; MAX_LANES], want: [0; MAX_LANES] }
    }
}

impl Sheet {
    pub fn new(rows: &[&Row]) -> Self {
        let mut sheet = Self {
            owner: Filters::new(rows.iter().map(|row| &row.owner_filter)),
            suitor: Filters::new(rows.iter().map(|row| &row.main_filter)),
            ..Self::default()
        };
        // A single row that has to be cast in any case gains nothing from a pass over the pool.
        let is_worth_a_pass = rows.len() > 1 || rows[0].clue() == Clue::Exact;
        for (lane, row) in rows.iter().enumerate() {
            let (action, bits) = (&row.action, |value: f32| value.to_bits().cast_signed());
            for axis in 0..2 {
                sheet.offset[axis][lane] = bits(action.roles[row.main].offset[axis]);
                sheet.formation[axis][lane] = bits(action.formation[axis]);
            }
            (sheet.fit_limit[lane], sheet.clue[lane]) =
                (bits(action.fit_limit), if is_worth_a_pass { row.clue() } else { Clue::Nothing } as i32);
        }
        sheet
    }
}

impl Filters {
    fn new<'a>(filters: impl ExactSizeIterator<Item = &'a Filter>) -> Self {
        // Nothing passes in the lanes that have no row.
        let mut first = Tests::default();
        first.want[filters.len()..].fill(1);
        let mut words = BTreeMap::from([(0, first)]);
        for (lane, term) in filters.enumerate().flat_map(|(lane, filter)| filter.terms().map(move |term| (lane, term)))
        {
            let tests = words.entry(term.word).or_default();
            (tests.mask[lane], tests.want[lane]) = (term.mask, term.want);
        }
        let later = |(word, tests): (_, Tests)| WordTests {
            word,
            bits: tests.mask.iter().fold(0, |all, mask| all | mask),
            tests,
        };
        Self { first: words.remove(&0).unwrap_or(first), more: words.into_iter().map(later).collect() }
    }

    /// The lanes, from `first_lane` on, that a body passes on its first tag word.
    #[cfg_attr(optimized, inline(always))]
    pub fn pass_first<S: Lanes>(&self, s: S, first_lane: usize, tags: i32) -> S::M {
        self.first.pass(s, first_lane, tags)
    }

    pub fn tests_more(&self) -> bool {
        !self.more.is_empty()
    }

    /// Returns the lanes that pass on the words in which nobody holds a tested bit, and lists the other words.
    #[cfg_attr(optimized, inline(always))]
    pub fn settle<S: Lanes>(&self, s: S, first_lane: usize, bodies: &Bodies, unsettled: &mut Vec<usize>) -> S::M {
        let mut lanes = !s.none();
        unsettled.clear();
        for (n, WordTests { word, bits, tests }) in self.more.iter().enumerate() {
            match bodies.may_hold(*word, *bits) {
                true => unsettled.push(n),
                false => lanes = lanes & tests.pass(s, first_lane, 0),
            }
        }
        lanes
    }

    /// The lanes that a body passes on the words that [`settle`](Self::settle) listed, given its words after the first.
    #[cfg_attr(optimized, inline(always))]
    pub fn pass_more<S: Lanes>(&self, s: S, first_lane: usize, unsettled: &[usize], words: &[i32]) -> S::M {
        let mut lanes = !s.none();
        for WordTests { word, tests, .. } in unsettled.iter().map(|&n| &self.more[n]) {
            lanes = lanes & tests.pass(s, first_lane, words[word - 1]);
        }
        lanes
    }
}

impl Tests {
    #[cfg_attr(optimized, inline(always))]
    fn pass<S: Lanes>(&self, s: S, first_lane: usize, word: i32) -> S::M {
        (s.int(word) & s.load(&self.mask[first_lane..])).eq(s.load(&self.want[first_lane..]))
    }
}
