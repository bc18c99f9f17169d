//! Turns the host's descriptions of bodies into columns.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::flags::FlagTags;
use super::{Bodies, Body, Extras, MAX_BODIES, PARKED, Tags, state};
use crate::error::{Cause, Error, Flaw, is_amount};
use crate::executor::Crew;
use crate::frame::{Frame, Pose};
use crate::simd::Record;

const BODIES_PER_TASK: usize = 4096;

/// What every body is converted with.
#[derive(Clone, Copy)]
struct Converter<'a> {
    frame: Frame,
    tags: &'a Tags,
    flag_tags: &'a FlagTags,
    more_words: usize,
}

/// The columns of a run of slots.
struct Run<'a> {
    first_slot: usize,
    ids: &'a mut [u32],
    places: &'a mut [Record],
    traits: &'a mut [Record],
    extras: &'a mut [Extras],
    more_tags: &'a mut [i32],
}

/// What writing a run came across.
#[derive(Default)]
struct Findings {
    new_ids: bool,
    left_out: usize,
}

impl Bodies {
    /// Replaces every body, and returns how many are left out.
    pub fn load<'a>(
        &mut self,
        crew: Crew,
        count: usize,
        source: impl Fn(usize) -> Body<'a> + Sync,
    ) -> Result<usize, Error> {
        check_count(count)?;
        let new_ids = AtomicBool::new(count != self.len() || self.slots_are_partial);
        let left_out = AtomicUsize::new(0);
        self.slots_are_partial = true;
        self.resize(count);

        let (converter, mut rest) = self.columns_from(0);
        let runs = std::iter::from_fn(|| rest.split_off(BODIES_PER_TASK, converter.more_words));
        crew.for_each(runs, |run| {
            let findings = converter.write(run, &source);
            new_ids.fetch_or(findings.new_ids, Relaxed);
            left_out.fetch_add(findings.left_out, Relaxed);
        });

        self.slots_are_partial = false;
        if new_ids.into_inner() {
            self.rebuild_slots();
            self.never_enemies.retain(|&id, _| self.slots.get(&self.ids, id).is_some());
        }
        Ok(if self.slots_are_partial { self.left_out().count() } else { left_out.into_inner() })
    }

    /// Adds a body, or replaces the one with its id.
    pub fn insert(&mut self, body: Body) -> Result<usize, Error> {
        if self.slot(body.id).is_some_and(|slot| self.at(slot).flaw() == Some(Flaw::RepeatedId)) {
            self.remove(body.id);
        }
        let slot = self.slot(body.id).unwrap_or(self.len());
        if slot == self.len() {
            check_count(slot + 1)?;
            self.resize(slot + 1);
            self.slots.insert(body.id, slot);
        }
        let (converter, mut rest) = self.columns_from(slot);
        if let Some(run) = rest.split_off(1, converter.more_words) {
            converter.write(run, |_| body);
        }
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
            extras: &mut self.extras[slot..],
            more_tags: &mut self.more_tags[slot * more_words..],
        };
        (Converter { frame, tags, flag_tags, more_words }, run)
    }
}

fn check_count(count: usize) -> Result<(), Error> {
    if count <= MAX_BODIES { Ok(()) } else { Err(Cause::TooMany { what: "bodies", limit: MAX_BODIES }.into()) }
}

impl Run<'_> {
    fn split_off(&mut self, most: usize, more_words: usize) -> Option<Self> {
        let count = self.ids.len().min(most);
        let first_slot = self.first_slot;
        self.first_slot += count;
        Some(Self {
            first_slot,
            ids: self.ids.split_off_mut(..count).filter(|ids| !ids.is_empty())?,
            places: self.places.split_off_mut(..count)?,
            traits: self.traits.split_off_mut(..count)?,
            extras: self.extras.split_off_mut(..count)?,
            more_tags: self.more_tags.split_off_mut(..count * more_words)?,
        })
    }
}

impl Converter<'_> {
    #[inline(always)]
    fn write<'a>(self, run: Run, source: impl Fn(usize) -> Body<'a>) -> Findings {
        let Run { first_slot, ids, places, traits, extras, more_tags } = run;
        let mut findings = Findings::default();
        more_tags.fill(0);
        for (n, (((id, place), traits), extras)) in ids.iter_mut().zip(places).zip(traits).zip(extras).enumerate() {
            let slot = first_slot + n;
            let body = source(slot);
            findings.new_ids |= std::mem::replace(id, body.id) != body.id;

            let more_tags = &mut more_tags[n * self.more_words..][..self.more_words];
            let mut tags = self.flag_tags.translate(body.flags, self.tags, more_tags);
            let mut state = (slot as i32) << state::SLOT_SHIFT;
            state = state::with(state, state::HAS_TEAM, body.team.is_some());
            state = state::with(state, state::TARGETABLE, body.targetable);
            state = state::with(state, state::BUSY, body.busy);
            state = state::with(state, state::HAS_TARGET, body.target.is_some());

            let Pose { position: [x, y, z], facing } = self.check(&body, &mut tags, more_tags).unwrap_or_else(|flaw| {
                cold_path();
                findings.left_out += 1;
                state |= state::flaw_bits(flaw);
                PARKED
            });
            let [facing_x, facing_y] = bytemuck::cast(facing);
            *place = [x, y, z, tags];
            *traits = [facing_x, facing_y, body.team.unwrap_or(0) as i32, state];
            *extras = Extras {
                radius: body.radius,
                impact: body.seconds_to_impact.unwrap_or(f32::INFINITY),
                target: body.target.unwrap_or(0),
            };
        }
        findings
    }

    /// Grants a body's tags and converts its pose. The pose comes last, so that mending it mends the body.
    #[inline(always)]
    fn check(&self, body: &Body, first_tags: &mut i32, more_tags: &mut [i32]) -> Result<Pose, Flaw> {
        for &tag in body.tags {
            if !self.tags.contains(tag) {
                return Err(Flaw::Tag);
            }
            self.tags.grant(tag, first_tags, more_tags);
        }
        if !is_amount(body.radius) {
            return Err(Flaw::Radius);
        }
        if !is_amount(body.seconds_to_impact.unwrap_or(0.0)) {
            return Err(Flaw::Impact);
        }
        self.frame.pose(body.position, body.facing)
    }
}

/// Tells the optimiser that a branch is rare.
#[cold]
#[inline]
fn cold_path() {}
