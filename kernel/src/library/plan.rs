//! The order in which a set's rows are tried.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{Clue, DuelTier, Row, Sheet};
use crate::error::Error;
use crate::frame::STEPS_PER_CM;
use crate::handle::RowId;
use crate::hooks::Hooks;
use crate::simd::MAX_LANES;

/// A set's enabled rows, by falling priority.
pub(crate) struct Plan {
    /// Those of one priority are a *tier*, and are in listed order, which breaks ties.
    pub entries: Vec<Entry>,
    pub sheets: Vec<Sheet>,
    /// By tier, if every row is a duel.
    pub duels: Vec<DuelTier>,
    /// Whether any row takes bodies from the request's own search.
    pub uses_pool: bool,
    /// The largest radius of any picker, in steps.
    pub picker_radius: f32,
    pub uses_current_target: bool,
    /// Of any role, in steps.
    pub longest_offset: f32,
    pub checks_slots: bool,
    /// The rows that name a rule or a custom picker.
    hooked: Vec<Arc<Row>>,
}

pub(crate) struct Entry {
    pub id: RowId,
    pub row: Arc<Row>,
    pub owner: usize,
    pub weight: f64,
    /// The place after the last row of its tier.
    pub tier_end: usize,
}

impl Plan {
    pub fn new<'a>(rows: impl Iterator<Item = (RowId, &'a Arc<Row>)>) -> Self {
        let mut rows: Vec<_> = rows.filter(|(_, row)| row.def.enabled).collect();
        rows.sort_by_key(|(_, row)| Reverse(row.def.priority));
        let pickers = || rows.iter().filter_map(|(_, row)| row.picker.as_deref());
        let is_hooked = |row: &&Arc<Row>| {
            !row.def.rules.is_empty() || row.picker.as_ref().is_some_and(|picker| picker.def.hook().is_some())
        };
        let roles = rows.iter().flat_map(|(_, row)| &row.action.roles);
        let (mut entries, mut tiers) = (Vec::new(), Vec::new());
        for tier in rows.chunk_by(|(_, a), (_, b)| a.def.priority == b.def.priority) {
            let tier_end = entries.len() + tier.len();
            tiers.push(entries.len()..tier_end);
            for &(id, row) in tier {
                entries.push(Entry { id, row: row.clone(), owner: row.owner, weight: row.def.weight.into(), tier_end });
            }
        }
        let only_duels = rows.iter().all(|(_, row)| row.clue() == Clue::Exact);
        let sheet = |entries: &[Entry]| Sheet::new(&Vec::from_iter(entries.iter().map(|entry| &*entry.row)));
        Self {
            sheets: entries.chunks(MAX_LANES).map(sheet).collect(),
            duels: tiers.into_iter().filter(|_| only_duels).map(|tier| DuelTier::new(&entries, tier)).collect(),
            entries,
            uses_pool: rows.iter().any(|(_, row)| row.picker.is_none() || row.action.roles.len() > 2),
            picker_radius: pickers().filter_map(|picker| Some(picker.scan.as_ref()?.radius)).fold(0.0, f32::max),
            uses_current_target: pickers().any(|picker| picker.scan.is_none()),
            longest_offset: roles.map(|role| libm::hypotf(role.offset[0], role.offset[1])).fold(0.0, f32::max),
            checks_slots: rows.iter().any(|(_, row)| row.action.def.require_clear_slots),
            hooked: rows.iter().map(|&(_, row)| row).filter(is_hooked).cloned().collect(),
        }
    }

    /// How far from an anchor a bystander can matter, in steps, given the largest body radius in centimetres.
    ///
    /// An anchor that the request does not give is no farther from the asker than the farthest member of the cast.
    pub fn bystander_reach(&self, largest_radius: f32) -> f32 {
        if self.checks_slots { self.longest_offset + 2.0 * largest_radius * STEPS_PER_CM } else { 0.0 }
    }

    #[inline]
    pub fn check_hooks(&self, hooks: &Hooks) -> Result<(), Error> {
        self.hooked.iter().try_for_each(|row| row.check_hooks(hooks))
    }
}

impl Row {
    pub fn check_rules(&self, hooks: &Hooks) -> Result<(), Error> {
        self.def.rules.iter().try_for_each(|name| hooks.rule(name).map(drop))
    }

    /// Fails if the row names a rule or a picker that the call does not bring.
    fn check_hooks(&self, hooks: &Hooks) -> Result<(), Error> {
        self.check_rules(hooks)?;
        self.picker.as_ref().and_then(|picker| picker.def.hook()).map_or(Ok(()), |name| hooks.picker(name).map(drop))
    }
}
