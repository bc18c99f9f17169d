//! Every body's data, in parallel columns indexed by *slot*.
//!
//! The values that the rules read together share a 16-byte record, so that any lanes' bodies are fetched with one
//! load each and a transposition. The index keeps a copy of what searches scan, one array for each field.

mod body;
mod flags;
mod load;
mod slots;
mod source;
mod staging;
pub(crate) mod state;
mod tags;

use foldhash::HashMap;

pub use body::{Body, BodyRef};
use flags::FlagTags;
use slots::Slots;
pub(crate) use source::OneByOne;
pub use source::{BODIES_PER_BLOCK, BodySource};
pub use tags::Tag;
pub(crate) use tags::Tags;

use crate::error::{Cause, Error, Flaw};
use crate::frame::{Frame, Pose};
use crate::simd::{Lanes, Record};

/// The most bodies that a kernel holds.
pub const MAX_BODIES: usize = 4_000_000;
const _: () = assert!(MAX_BODIES <= (i32::MAX >> state::SLOT_SHIFT) as usize);

/// Fields of a record in `places`.
const TAGS: usize = 3;
/// Fields of a record in `traits`.
const TEAM: usize = 2;
const STATE: usize = 3;

#[derive(Default)]
pub(crate) struct Bodies {
    pub frame: Frame,
    pub tags: Tags,
    flag_tags: FlagTags,
    pub ids: Vec<u32>,
    /// X, Y, Z and the first tag word.
    pub places: Vec<Record>,
    /// The facing's X and Y as bits, the team and the [state word](state).
    pub traits: Vec<Record>,
    /// In centimetres.
    pub radii: Vec<f32>,
    /// Seconds, or infinity with no blow on its way.
    pub impacts: Vec<f32>,
    pub targets: Vec<u32>,
    /// `more_words` further tag words for each body.
    more_tags: Vec<i32>,
    more_words: usize,
    /// For each of those words, at least the bits that anyone holds. Of a large game's tags, most are held by nobody.
    ever_held: Vec<i32>,
    spare_staging: load::SpareStaging,
    slots: Slots,
    /// Whether `slots` lacks some body: one that repeats an id, or any after a load that panicked.
    slots_are_partial: bool,
    /// Sorted lists, by the id of their owner.
    pub never_enemies: HashMap<u32, Vec<u32>>,
}

impl Bodies {
    pub fn new(frame: Frame) -> Self {
        Self { frame, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    #[inline(always)]
    pub fn slot(&self, id: u32) -> Option<usize> {
        self.directory().slot(id)
    }

    #[inline(always)]
    pub fn directory(&self) -> slots::Directory<'_> {
        self.slots.of(&self.ids)
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> Result<BodyRef<'_>, Error> {
        match self.slot(id) {
            Some(slot) => Ok(self.at(slot)),
            None => Err(Cause::UnknownId { id, near: None }.into()),
        }
    }

    #[inline(always)]
    pub fn at(&self, slot: usize) -> BodyRef<'_> {
        BodyRef { bodies: self, slot }
    }

    /// The slot of a body's current target, if that is present.
    #[inline(always)]
    pub fn target_slot(&self, slot: usize) -> Option<usize> {
        self.slot(self.at(slot).target()?)
    }

    #[inline(always)]
    pub fn state(&self, slot: usize) -> i32 {
        self.traits[slot][STATE]
    }

    #[inline(always)]
    pub fn is_claimed(&self, slot: usize) -> bool {
        self.state(slot) & state::CLAIMED != 0
    }

    #[inline(always)]
    pub fn mark(&mut self, slot: usize, mark: i32, on: bool) {
        self.traits[slot][STATE] = state::with(self.state(slot), mark, on);
    }

    #[inline(always)]
    pub fn tag_word(&self, slot: usize, word: usize) -> i32 {
        match word {
            0 => self.places[slot][TAGS],
            _ => self.more_tags[slot * self.more_words + word - 1],
        }
    }

    /// A body's tag words after the first.
    #[inline(always)]
    pub fn more_tag_words(&self, slot: usize) -> &[i32] {
        &self.more_tags[slot * self.more_words..][..self.more_words]
    }

    /// One of those words for each lane. A lane whose slot is out of range gets any value.
    #[inline(always)]
    pub fn more_tag_word<S: Lanes>(&self, s: S, slots: S::I, word: usize) -> S::I {
        s.gather_each(self.more_tags.get(word - 1..).unwrap_or_default(), slots, self.more_words)
    }

    #[inline(always)]
    pub fn has_more_tags(&self) -> bool {
        self.more_words > 0
    }

    /// Whether anyone may hold any of these bits of a word after the first.
    #[inline(always)]
    pub fn may_hold(&self, word: usize, bits: i32) -> bool {
        self.ever_held[word - 1] & bits != 0
    }

    #[inline(always)]
    fn note_held(&mut self, slots: std::ops::Range<usize>) {
        let words = &self.more_tags[slots.start * self.more_words..slots.end * self.more_words];
        // A short row is folded sooner as part of one long run of words.
        let mut folded = [0; 64];
        let (run, held) = (folded.len() / self.more_words.max(1) * self.more_words, &mut self.ever_held[..]);
        let fold = |into: &mut [i32], words: &[i32]| {
            for words in words.chunks(into.len().max(1)) {
                into.iter_mut().zip(words).for_each(|(held, word)| *held |= word);
            }
        };
        if run == 0 || words.len() <= run {
            return fold(held, words);
        }
        fold(&mut folded[..run], words);
        fold(held, &folded[..run]);
    }

    pub fn intern(&mut self, name: &str) -> Result<Tag, Error> {
        let tag = self.tags.intern(name)?;
        let needed = self.tags.words() - 1;
        if needed > self.more_words {
            // Doubling keeps the copying linear when many tags arrive after the bodies.
            let words = if self.ids.is_empty() { needed } else { needed.max(2 * self.more_words) };
            let mut widened = vec![0; self.len() * words];
            if self.more_words > 0 {
                for (new, old) in widened.chunks_mut(words).zip(self.more_tags.chunks(self.more_words)) {
                    new[..old.len()].copy_from_slice(old);
                }
            }
            (self.more_tags, self.more_words) = (widened, words);
            self.ever_held.resize(words, 0);
        }
        Ok(tag)
    }

    /// Interns a tag that a row tests. Its bit stays the same from now on.
    pub fn intern_tested(&mut self, name: &str) -> Result<Tag, Error> {
        let tag = self.intern(name)?;
        if let Some(bits) = self.tags.mark_tested(tag) {
            self.trade(bits);
        }
        Ok(tag)
    }

    /// Forgets the tags that a failed registration interned.
    pub fn rewind_tags(&mut self, checkpoint: tags::Checkpoint) {
        for bits in self.tags.rewind(checkpoint) {
            self.trade(bits);
        }
    }

    /// Follows the registry in swapping two tags' bits.
    fn trade(&mut self, bits: [tags::Bit; 2]) {
        for slot in 0..self.len() {
            let held = bits.map(|bit| self.tag_word(slot, bit.word()) & bit.mask() != 0);
            if held[0] != held[1] {
                for bit in bits {
                    match self.tag_words_mut(slot) {
                        (_, first, _) if bit.word() == 0 => *first ^= bit.mask(),
                        (.., more) => more[bit.word() - 1] ^= bit.mask(),
                    }
                }
            }
        }
        self.note_held(0..self.len());
        self.flag_tags = FlagTags::new(self.flag_tags.tags().to_vec(), &self.tags);
    }

    pub fn set_flag_tags(&mut self, tags: &[Tag]) -> Result<(), Error> {
        if tags.len() > FlagTags::MAX {
            return Err(Cause::TooMany { what: "flags", limit: FlagTags::MAX }.into());
        }
        self.check_tags(tags)?;
        self.flag_tags = FlagTags::new(tags.to_vec(), &self.tags);
        Ok(())
    }

    /// The tags must have passed [`check_tags`](Self::check_tags).
    pub fn set_tags(&mut self, slot: usize, tags: &[Tag]) {
        let (registry, first, more) = self.tag_words_mut(slot);
        *first = 0;
        fill_words(more, 0);
        tags.iter().for_each(|&tag| registry.grant(tag, first, more));
        self.note_held(slot..slot + 1);
        self.mark(slot, state::BAD_TAG, false);
    }

    pub fn set_team(&mut self, slot: usize, team: Option<u32>) {
        self.traits[slot][TEAM] = team.map_or(state::NO_TEAM, u32::cast_signed);
        self.mark(slot, state::HAS_TEAM, team.is_some());
    }

    pub fn set_radius(&mut self, slot: usize, radius: f32) {
        self.radii[slot] = radius;
        self.reassess_numbers(slot);
    }

    pub fn set_impact(&mut self, slot: usize, seconds: f32) {
        self.impacts[slot] = seconds;
        self.reassess_numbers(slot);
    }

    fn reassess_numbers(&mut self, slot: usize) {
        self.mark(slot, state::BAD_NUMBER, [self.radii[slot], self.impacts[slot]].contains(&state::BAD_AMOUNT));
    }

    /// Gives a sound body a flaw, as a capture recorded it.
    pub fn leave_out(&mut self, slot: usize, flaw: Flaw) {
        match flaw {
            Flaw::Position => self.places[slot][..3].copy_from_slice(&state::NOWHERE),
            Flaw::Radius => self.radii[slot] = state::BAD_AMOUNT,
            Flaw::Impact => self.impacts[slot] = state::BAD_AMOUNT,
            Flaw::Facing | Flaw::Tag | Flaw::RepeatedId => {}
        }
        self.mark(slot, state::mark_of(flaw), true);
    }

    /// The slots of the first few bodies, by id, whose position is unusable. Any of them might have been near.
    pub fn lost(&self) -> Vec<usize> {
        const FEW: usize = 8;
        let mut lost: Vec<_> = (0..self.len()).filter(|&slot| self.places[slot][..3] == state::NOWHERE).collect();
        lost.sort_by_key(|&slot| self.ids[slot]);
        lost.truncate(FEW);
        lost
    }

    /// Moves a body, or leaves it out.
    pub fn set_pose(&mut self, slot: usize, position: [f64; 3], facing: [f32; 3]) {
        let (Pose { position, facing }, state) =
            state::posed(self.state(slot), self.frame.convert_host(position, facing));
        self.places[slot][..3].copy_from_slice(&position);
        self.traits[slot][..2].copy_from_slice(bytemuck::cast_slice(&facing));
        self.traits[slot][STATE] = state;
    }

    pub fn remove(&mut self, id: u32) {
        self.never_enemies.remove(&id);
        if self.slots_are_partial {
            while let Some(slot) = self.ids.iter().rposition(|&other| other == id) {
                self.vacate(slot);
            }
            self.rebuild_slots();
        } else if let Some(slot) = self.slot(id) {
            self.slots.remove(id);
            self.vacate(slot);
            if let Some(&moved) = self.ids.get(slot) {
                self.slots.insert(moved, slot);
            }
        }
    }

    /// Moves the last body into a slot.
    fn vacate(&mut self, slot: usize) {
        let last = self.len() - 1;
        self.ids[slot] = self.ids[last];
        self.places[slot] = self.places[last];
        self.radii[slot] = self.radii[last];
        self.impacts[slot] = self.impacts[last];
        self.targets[slot] = self.targets[last];
        self.traits[slot] = self.traits[last];
        self.traits[slot][STATE] -= ((last - slot) as i32) << state::SLOT_SHIFT;
        self.more_tags.copy_within(last * self.more_words.., slot * self.more_words);
        self.resize(last);
    }

    fn resize(&mut self, count: usize) {
        self.ids.resize(count, 0);
        self.places.resize(count, [0; 4]);
        self.traits.resize(count, [0, 0, 0, state::BAD_POSE]);
        self.radii.resize(count, 0.0);
        self.impacts.resize(count, 0.0);
        self.targets.resize(count, 0);
        self.more_tags.resize(count * self.more_words, 0);
    }

    fn rebuild_slots(&mut self) {
        self.slots_are_partial = false;
        self.slots.rebuild(&self.ids, |slot| {
            self.slots_are_partial = true;
            self.traits[slot][STATE] |= state::REPEATED_ID;
        });
    }

    #[inline]
    pub fn check_tags(&self, tags: &[Tag]) -> Result<(), Error> {
        if tags.iter().all(|&tag| self.tags.contains(tag)) { Ok(()) } else { Err(Cause::UnknownHandle("tag").into()) }
    }

    fn tag_words_mut(&mut self, slot: usize) -> (&Tags, &mut i32, &mut [i32]) {
        (&self.tags, &mut self.places[slot][TAGS], &mut self.more_tags[slot * self.more_words..][..self.more_words])
    }
}

/// Most games have no later tag words, and glibc's `memset` of nothing at a dangling address takes 60 ns with AVX-512.
#[inline(always)]
fn fill_words(words: &mut [i32], value: i32) {
    if !words.is_empty() {
        words.fill(value);
    }
}
