//! Notes what a game's hooks say, so that a capture can stand in for them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{BlockedSlot, RecordedScore, Scene, Verdicts, VetoedCandidate, VetoedCast, Vetoes};
use crate::bodies::BodyRef;
use crate::frame::Frame;
use crate::hooks::{CastRef, Hooks, Picker, RowRule, Walls};

/// Covers the rounding of a slot on its way to the host's units and back, in centimetres.
const WALL_REACH: f64 = 1e-6;

pub(super) struct Recorder<'a> {
    rules: Vec<(&'a str, Taped<'a, dyn RowRule + 'a, RuleNotes>)>,
    pickers: Vec<(&'a str, Taped<'a, dyn Picker + 'a, ScoreNotes>)>,
    walls: Option<Taped<'a, dyn Walls + 'a, WallNotes>>,
    frame: Frame,
}

/// A hook and what it has said. Notes are sorted sets, so they do not depend on the order or number of calls.
struct Taped<'a, Hook: ?Sized, Notes> {
    hook: &'a Hook,
    notes: Mutex<Notes>,
}

type RuleNotes = (BTreeSet<VetoedCandidate>, BTreeSet<VetoedCast>);
/// By asker and body.
type ScoreNotes = BTreeMap<(u32, u32), f32>;
/// The bits of a slot and a radius.
type WallNotes = BTreeSet<([u64; 3], u32)>;

impl<'a> Recorder<'a> {
    pub fn new(hooks: Hooks<'a>, frame: Frame) -> Self {
        Self {
            rules: hooks.rules.iter().map(|&(name, rule)| (name, Taped::new(rule))).collect(),
            pickers: hooks.pickers.iter().map(|&(name, picker)| (name, Taped::new(picker))).collect(),
            walls: hooks.walls.map(Taped::new),
            frame,
        }
    }

    pub fn with_hooks<R>(&self, run: impl FnOnce(Hooks) -> R) -> R {
        super::replay::lend(&self.rules, &self.pickers, self.walls.as_ref(), run)
    }

    /// The notes, and an empty entry for each hook that only the scene's disabled rows name.
    pub fn into_verdicts(self, scene: &Scene) -> Verdicts {
        let mut verdicts = Verdicts::default();
        for row in scene.sets.values().flatten() {
            verdicts.rules.extend(row.rules.iter().map(|name| (name.clone(), Vetoes::default())));
        }
        let pickers = scene
            .sets
            .values()
            .flatten()
            .map(|row| &row.picker)
            .chain(scene.requests.iter().map(|request| &request.picker));
        verdicts.pickers.extend(pickers.flatten().filter_map(|picker| Some((picker.hook()?.to_owned(), Vec::new()))));

        // Backwards, because of two hooks with one name the first is the one in use.
        for (name, rule) in self.rules.iter().rev() {
            if let Some(vetoes) = verdicts.rules.get_mut(*name) {
                let (candidates, casts) = std::mem::take(&mut *rule.notes());
                *vetoes = Vetoes { candidates: Vec::from_iter(candidates), casts: Vec::from_iter(casts) };
            }
        }
        for (name, picker) in self.pickers.iter().rev() {
            if let Some(scores) = verdicts.pickers.get_mut(*name) {
                *scores = picker
                    .notes()
                    .iter()
                    .map(|(&(asker, body), &score)| RecordedScore { asker, body, score })
                    .collect();
            }
        }
        if let Some(walls) = &self.walls {
            verdicts.walls.extend(walls.notes().iter().map(|&(slot, radius)| BlockedSlot {
                position: self.frame.to_centimetres(slot.map(f64::from_bits)),
                reach: WALL_REACH,
                min_radius: f32::from_bits(radius),
            }));
        }
        verdicts
    }
}

impl<'a, Hook: ?Sized, Notes: Default> Taped<'a, Hook, Notes> {
    fn new(hook: &'a Hook) -> Self {
        Self { hook, notes: Mutex::default() }
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl RowRule for Taped<'_, dyn RowRule + '_, RuleNotes> {
    fn allows_candidate(&self, asker: BodyRef, body: BodyRef) -> bool {
        let allows = self.hook.allows_candidate(asker, body);
        self.notes().0.extend((!allows).then(|| VetoedCandidate { asker: asker.id(), body: body.id() }));
        allows
    }

    fn allows_cast(&self, cast: CastRef) -> bool {
        let allows = self.hook.allows_cast(cast);
        self.notes().1.extend((!allows).then(|| VetoedCast::of(cast)));
        allows
    }
}

impl Picker for Taped<'_, dyn Picker + '_, ScoreNotes> {
    fn score(&self, asker: BodyRef, body: BodyRef) -> Option<f32> {
        let score = self.hook.score(asker, body).filter(|score| score.is_finite())?;
        self.notes().insert((asker.id(), body.id()), score);
        Some(score)
    }
}

impl Walls for Taped<'_, dyn Walls + '_, WallNotes> {
    fn blocks(&self, slot: [f64; 3], radius: f32) -> bool {
        let blocks = self.hook.blocks(slot, radius);
        self.notes().extend(blocks.then(|| (slot.map(f64::to_bits), radius.to_bits())));
        blocks
    }
}
