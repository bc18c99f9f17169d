//! Turns the host's descriptions of bodies into columns.
//!
//! A block of bodies is first copied into plain arrays, by a loop into which the host's accessor is inlined, and then
//! converted. Neither loop branches, so the compiler vectorises them for the back end in use.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::flags::FlagTags;
use super::{BODIES_PER_BLOCK as BLOCK, Bodies, Body, BodySource, MAX_BODIES, OneByOne, Tags, state};
use crate::error::{Cause, Error, Flaw, is_amount};
use crate::executor::Crew;
use crate::frame::{Frame, Pose};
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
struct Run<'a> {
    first_slot: usize,
    ids: &'a mut [u32],
    places: &'a mut [Record],
    traits: &'a mut [Record],
    radii: &'a mut [f32],
    impacts: &'a mut [f32],
    targets: &'a mut [u32],
    more_tags: &'a mut [i32],
    more_words: usize,
}

/// A block of bodies, in the host's axes and units.
#[repr(align(64))]
pub(super) struct Staging<const N: usize> {
    positions: [[f64; N]; 3],
    facings: [[f32; N]; 3],
    teams: [i32; N],
    states: [i32; N],
    flags: [u32; N],
    tags: [i32; N],
    ids: [u32; N],
    radii: [f32; N],
    impacts: [f32; N],
    targets: [u32; N],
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
        self.ever_held.fill(-1);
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
                if block.more_words > 0 {
                    block.more_tags.fill(0);
                }
                source.fetch(block.first_slot..block.first_slot + count, &mut fetched);
                let (into, from) = (&mut *staging, &mut (&mut block, self.tags, source, &fetched));
                // A function of just two references, so the compiler knows that neither overlaps the host's memory.
                vectorized!(s, { into.read(from.0, from.1, from.2, from.3) });
                self.flag_tags.grant(&staging.flags[..count], self.tags, &mut staging.tags, block.more_tags);
                left_out += staging.write(self.frame, block.first_slot, block.places, block.traits);
                changed_bits |= staging.write_columns(block.ids, block.radii, block.impacts, block.targets);
            }
            (changed_bits != 0, left_out)
        })
    }
}

impl<const N: usize> Staging<N> {
    #[inline(always)]
    fn new() -> Self {
        let (positions, facings, radii, impacts) = ([[0.0; N]; 3], [[0.0; N]; 3], [0.0; N], [0.0; N]);
        let (teams, states, flags, tags, ids, targets) = ([0; N], [0; N], [0; N], [0; N], [0; N], [0; N]);
        Self { positions, facings, teams, states, flags, tags, ids, radii, impacts, targets }
    }

    #[inline(always)]
    fn read<'a, B: BodySource<'a>>(&mut self, block: &mut Run, registry: &Tags, source: B, fetched: &B::Block) {
        let (first_slot, more_words, more_tags) = (block.first_slot, block.more_words, &mut *block.more_tags);
        for n in 0..block.ids.len().min(N.min(BLOCK)) {
            let body = source.body(fetched, first_slot, n);
            let (radius_is_good, impact_is_good) =
                (is_amount(body.radius), is_amount(body.seconds_to_impact.unwrap_or(0.0)));
            self.ids[n] = body.id;
            self.radii[n] = if radius_is_good { body.radius } else { state::BAD_AMOUNT };
            self.impacts[n] =
                if impact_is_good { body.seconds_to_impact.unwrap_or(f32::INFINITY) } else { state::BAD_AMOUNT };
            self.targets[n] = body.target.unwrap_or(0);
            for axis in 0..3 {
                self.positions[axis][n] = body.position[axis];
                self.facings[axis][n] = body.facing[axis];
            }
            self.teams[n] = body.team.map_or(state::NO_TEAM, u32::cast_signed);
            self.flags[n] = body.flags;

            let (mut tags, mut state) = (0, 0);
            for &tag in body.tags {
                match registry.contains(tag) {
                    true => registry.grant(tag, &mut tags, &mut more_tags[n * more_words..]),
                    false => state = state::BAD_TAG,
                }
            }
            state = state::with(state, state::BAD_NUMBER, !(radius_is_good & impact_is_good));
            state = state::with(state, state::HAS_TEAM, body.team.is_some());
            state = state::with(state, state::HIDDEN, !body.targetable);
            state = state::with(state, state::BUSY, body.busy);
            self.states[n] = state::with(state, state::HAS_TARGET, body.target.is_some());
            self.tags[n] = tags;
        }
    }

    /// Returns the bits in which any id differs from the one that was in its slot.
    #[inline(always)]
    fn write_columns(&self, ids: &mut [u32], radii: &mut [f32], impacts: &mut [f32], targets: &mut [u32]) -> u32 {
        let mut changed_bits = 0;
        for ((((n, id), radius), impact), target) in (0..N).zip(ids).zip(radii).zip(impacts).zip(targets) {
            changed_bits |= std::mem::replace(id, self.ids[n]) ^ self.ids[n];
            (*radius, *impact, *target) = (self.radii[n], self.impacts[n], self.targets[n]);
        }
        changed_bits
    }

    /// Writes the block's records, and returns how many of its bodies are left out.
    #[inline(always)]
    fn write(&self, frame: Frame, first_slot: usize, places: &mut [Record], traits: &mut [Record]) -> usize {
        let ([x, y, z], [facing_x, facing_y, facing_z]) = (frame.order(&self.positions), frame.order(&self.facings));
        let convert = |n: usize| frame.convert([x[n], y[n], z[n]], [facing_x[n], facing_y[n], facing_z[n]]);
        let records = |n: usize, Pose { position: [x, y, z], facing }, state: i32| {
            let [facing_x, facing_y] = [facing[0].to_bits() as i32, facing[1].to_bits() as i32];
            let slot = ((first_slot + n) as i32) << state::SLOT_SHIFT;
            ([x, y, z, self.tags[n]], [facing_x, facing_y, self.teams[n], slot | state])
        };
        let mut flaws = 0;
        for ((n, place), traits) in (0..N).zip(&mut *places).zip(&mut *traits) {
            let converted = convert(n);
            flaws |= if converted.in_range & converted.has_direction { self.states[n] } else { state::FLAW };
            (*place, *traits) = records(n, converted.pose, self.states[n]);
        }
        if flaws & state::FLAW == 0 {
            return 0;
        }

        let mut left_out = 0;
        for ((n, place), traits) in (0..N).zip(places).zip(traits) {
            let (pose, state) = state::posed(self.states[n], convert(n));
            left_out += usize::from(state & state::FLAW != 0);
            (*place, *traits) = records(n, pose, state);
        }
        left_out
    }
}
