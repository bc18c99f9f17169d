//! Turns the host's descriptions of bodies into columns, a [block](super::staging) at a time.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::flags::FlagTags;
use super::staging::Staging;
use super::{BODIES_PER_BLOCK as BLOCK, Bodies, Body, BodySource, MAX_BODIES, OneByOne, Tags, fill_words, state};
use crate::error::{Cause, Error, Flaw};
use crate::executor::Crew;
use crate::frame::Frame;
use crate::simd::{Lanes, MAX_LANES, Record, Scalar, vectorized};

const BODIES_PER_TASK: usize = 32 * BLOCK;
const PADDED_BLOCK: usize = BLOCK.next_multiple_of(MAX_LANES);

/// Kept for loads on one thread, as clearing a new one takes longer than loading a small crowd.
pub(super) type SpareStaging = Option<Box<Staging<PADDED_BLOCK>>>;

/// What every body is converted with.
#[derive(Clone, Copy)]
struct Converter<'a> {
    frame: Frame,
    tags: &'a Tags,
    flag_tags: &'a FlagTags,
}

/// The columns of a run of slots.
pub(super) struct Run<'a> {
    pub first_slot: usize,
    pub ids: &'a mut [u32],
    places: &'a mut [Record],
    traits: &'a mut [Record],
    radii: &'a mut [f32],
    impacts: &'a mut [f32],
    targets: &'a mut [u32],
    pub more_tags: &'a mut [i32],
    pub more_words: usize,
}

impl Bodies {
    /// Replaces every body, and returns how many are left out.
    pub fn load<'a, S: Lanes>(
        &mut self,
        s: S,
        crew: Crew,
        count: usize,
        source: impl BodySource<'a>,
    ) -> Result<usize, Error> {
        check_count(count)?;
        let was_alike = count == self.len() && !self.slots_are_partial;
        // Should the source panic, these two stay true of whatever was loaded.
        self.slots_are_partial = true;
        fill_words(&mut self.ever_held, -1);
        if count != self.len() {
            self.resize(count);
        }

        self.tags.find_shortcuts();
        let mut spare = self.spare_staging.take();
        let (converter, mut rest) = self.columns_from(0);
        let (any_new, left_out) = if crew.threads() == 1 {
            converter.load(s, spare.get_or_insert_with(|| Box::new(Staging::new())), rest, source)
        } else {
            let [renamed, left_out] = [0; 2].map(AtomicUsize::new);
            crew.for_each(std::iter::from_fn(|| rest.split_off(BODIES_PER_TASK)), |run| {
                let (any_new, flawed) = converter.load(s, &mut Staging::<PADDED_BLOCK>::new(), run, source);
                renamed.fetch_add(any_new.into(), Relaxed);
                left_out.fetch_add(flawed, Relaxed);
            });
            (renamed.into_inner() > 0, left_out.into_inner())
        };

        (self.spare_staging, self.slots_are_partial) = (spare, false);
        if self.more_words > 0 {
            self.ever_held.fill(0);
            let this = &mut *self;
            vectorized!(s, { this.note_held(0..count) });
        }
        if any_new || !was_alike {
            self.rebuild_slots();
            self.never_enemies.retain(|&id, _| self.slots.of(&self.ids).slot(id).is_some());
        }
        Ok(if self.slots_are_partial { self.left_out().count() } else { left_out })
    }

    /// Adds a body, or replaces the one with its id.
    pub fn insert(&mut self, body: Body) -> Result<usize, Error> {
        if self.slot(body.id).is_some_and(|slot| self.state(slot) & state::REPEATED_ID != 0) {
            self.remove(body.id);
        }
        let slot = self.slot(body.id).unwrap_or(self.len());
        if slot == self.len() {
            check_count(slot + 1)?;
            self.resize(slot + 1);
            self.slots.insert(body.id, slot);
        }
        let (converter, mut rest) = self.columns_from(slot);
        rest.split_off(1).map(|run| converter.load(Scalar, &mut Staging::<1>::new(), run, OneByOne(|_| body)));
        self.note_held(slot..slot + 1);
        Ok(slot)
    }

    pub fn left_out(&self) -> impl Iterator<Item = (u32, Flaw)> {
        (0..self.len()).filter_map(|slot| Some((self.ids[slot], self.at(slot).flaw()?)))
    }

    fn columns_from(&mut self, slot: usize) -> (Converter<'_>, Run<'_>) {
        let Self { frame, ref tags, ref flag_tags, more_words, .. } = *self;
        let run = Run {
            first_slot: slot,
            ids: &mut self.ids[slot..],
            places: &mut self.places[slot..],
            traits: &mut self.traits[slot..],
            radii: &mut self.radii[slot..],
            impacts: &mut self.impacts[slot..],
            targets: &mut self.targets[slot..],
            more_tags: &mut self.more_tags[slot * more_words..],
            more_words,
        };
        (Converter { frame, tags, flag_tags }, run)
    }
}

fn check_count(count: usize) -> Result<(), Error> {
    if count <= MAX_BODIES { Ok(()) } else { Err(Cause::TooMany { what: "bodies", limit: MAX_BODIES }.into()) }
}

impl Run<'_> {
    #[inline]
    fn split_off(&mut self, most: usize) -> Option<Self> {
        let (count, first_slot, more_words) = (self.ids.len().min(most), self.first_slot, self.more_words);
        self.first_slot += count;
        Some(Self {
            first_slot,
            ids: self.ids.split_off_mut(..count).filter(|ids| !ids.is_empty())?,
            places: self.places.split_off_mut(..count)?,
            traits: self.traits.split_off_mut(..count)?,
            radii: self.radii.split_off_mut(..count)?,
            impacts: self.impacts.split_off_mut(..count)?,
            targets: self.targets.split_off_mut(..count)?,
            more_tags: self.more_tags.split_off_mut(..count * more_words)?,
            more_words,
        })
    }
}

impl Converter<'_> {
    /// Returns whether any id differs from the one that was in its slot, and how many bodies are left out.
    #[inline(always)]
    fn load<'a, S: Lanes, const N: usize>(
        self,
        s: S,
        staging: &mut Staging<N>,
        mut run: Run,
        source: impl BodySource<'a>,
    ) -> (bool, usize) {
        vectorized!(s, {
            let mut fetched = source.block();
            let (mut changed_bits, mut left_out) = (0, 0);
            while let Some(mut block) = run.split_off(N.min(BLOCK)) {
                let count = block.ids.len();
                fill_words(block.more_tags, 0);
                source.fetch(block.first_slot..block.first_slot + count, &mut fetched);
                let Staging { positions, words } = staging;
                words.read::<S, _>(positions, &mut block, self.tags, source, &fetched);
                self.flag_tags.grant(&words.flags[..count], self.tags, &mut words.tags, block.more_tags);
                left_out += words.write(positions, self.frame, block.first_slot, block.places, block.traits);
                changed_bits |= words.write_columns(block.ids, block.radii, block.impacts, block.targets);
            }
            (changed_bits != 0, left_out)
        })
    }
}
