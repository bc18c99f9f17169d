//! The order in which a set's rows are tried.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{DUELS_PER_SWEEP, Duels, Row};
use crate::error::Error;
use crate::frame::STEPS_PER_CM;
use crate::handle::RowId;
use crate::hooks::Hooks;

/// A set's enabled rows, by falling priority.
pub(crate) struct Plan {
    pub tiers: Vec<Tier>,
    /// The largest radius of any picker, in steps.
    pub picker_radius: f32,
    pub uses_current_target: bool,
    /// Of any role, in steps.
    pub longest_offset: f32,
    pub checks_slots: bool,
    pub only_duels: bool,
    pub most_roles: usize,
    /// The rows that name a rule or a custom picker.
    hooked: Vec<Arc<Row>>,
}

/// The rows of one priority.
pub(crate) struct Tier {
    /// In listed order, which breaks ties.
    pub entries: Vec<Entry>,
    /// Each entry's, and then a zero.
    pub weights: Vec<f64>,
    pub duels: Vec<Duels>,
    /// Every place in `entries`, with the first `non_duels` being the rows that are not in `duels`.
    pub duels_last: Vec<usize>,
    pub non_duels: usize,
}

pub(crate) struct Entry {
    pub id: RowId,
    pub row: Arc<Row>,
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
        // A sweep has the pool laid out a second way, which a few duels among other rows do not repay.
        let duels = rows.iter().filter(|(_, row)| row.is_duel()).count();
        let sweeps = duels == rows.len() || duels > 2 * DUELS_PER_SWEEP;
        Self {
            tiers: rows
                .chunk_by(|(_, a), (_, b)| a.def.priority == b.def.priority)
                .map(|rows| Tier::new(rows, sweeps))
                .collect(),
            picker_radius: pickers().filter_map(|picker| Some(picker.scan.as_ref()?.radius)).fold(0.0, f32::max),
            uses_current_target: pickers().any(|picker| picker.scan.is_none()),
            longest_offset: roles.map(|role| libm::hypotf(role.offset[0], role.offset[1])).fold(0.0, f32::max),
            checks_slots: rows.iter().any(|(_, row)| row.action.def.require_clear_slots),
            only_duels: duels == rows.len(),
            most_roles: rows.iter().map(|(_, row)| row.action.roles.len()).max().unwrap_or(0),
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

impl Tier {
    fn new(rows: &[(RowId, &Arc<Row>)], sweeps: bool) -> Self {
        let entry = |&(id, row): &(_, &Arc<Row>)| Entry { id, row: row.clone() };
        let entries: Vec<Entry> = rows.iter().map(entry).collect();
        let mut duels_last: Vec<usize> = (0..entries.len()).collect();
        duels_last.sort_by_key(|&place| sweeps && entries[place].row.is_duel());
        let non_duels = entries.iter().filter(|entry| !(sweeps && entry.row.is_duel())).count();
        let weights = entries.iter().map(|entry| entry.row.def.weight.into()).chain([0.0]).collect();
        Self {
            weights,
            duels: if sweeps { Duels::group(&entries) } else { Vec::new() },
            entries,
            duels_last,
            non_duels,
        }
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
