//! The order in which a set's rows are tried.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Filter, Row};
use crate::answer::RowId;
use crate::error::Error;
use crate::hooks::Hooks;

/// A set's enabled rows, by falling priority.
pub(crate) struct Plan {
    pub tiers: Vec<Tier>,
    /// The largest radius of any picker, in steps.
    pub picker_radius: f32,
    pub uses_current_target: bool,
    pub only_duels: bool,
    /// The rows that name a rule or a custom picker.
    hooked: Vec<Arc<Row>>,
}

/// The rows of one priority.
pub(crate) struct Tier {
    /// In listed order, which breaks ties.
    pub entries: Vec<Entry>,
    /// The [duels](Row::is_duel), grouped by the bodies that suit them.
    pub duels: Vec<Duels>,
}

pub(crate) struct Entry {
    pub id: RowId,
    pub row: Arc<Row>,
    pub weight: f32,
    pub is_duel: bool,
}

/// Duels that test their victim's tags alike.
pub(crate) struct Duels {
    pub filter: Filter,
    /// Places in [`Tier::entries`].
    pub entries: Vec<usize>,
}

impl Plan {
    pub fn new<'a>(rows: impl Iterator<Item = (RowId, &'a Arc<Row>)>) -> Self {
        let mut rows: Vec<_> = rows.filter(|(_, row)| row.def.enabled).collect();
        rows.sort_by_key(|(_, row)| Reverse(row.def.priority));
        let pickers = || rows.iter().filter_map(|(_, row)| row.picker.as_deref());
        let is_hooked = |row: &&Arc<Row>| {
            !row.def.rules.is_empty() || row.picker.as_ref().is_some_and(|picker| picker.def.hook().is_some())
        };
        Self {
            tiers: rows.chunk_by(|(_, a), (_, b)| a.def.priority == b.def.priority).map(Tier::new).collect(),
            picker_radius: pickers().filter_map(|picker| Some(picker.scan.as_ref()?.radius)).fold(0.0, f32::max),
            uses_current_target: pickers().any(|picker| picker.scan.is_none()),
            only_duels: rows.iter().all(|(_, row)| row.is_duel()),
            hooked: rows.iter().map(|&(_, row)| row).filter(is_hooked).cloned().collect(),
        }
    }

    #[inline]
    pub fn check_hooks(&self, hooks: &Hooks) -> Result<(), Error> {
        self.hooked.iter().try_for_each(|row| row.check_hooks(hooks))
    }
}

impl Tier {
    fn new(rows: &[(RowId, &Arc<Row>)]) -> Self {
        let entry = |&(id, row): &(_, &Arc<Row>)| Entry {
            id,
            row: row.clone(),
            weight: row.def.weight,
            is_duel: row.is_duel(),
        };
        let entries: Vec<Entry> = rows.iter().map(entry).collect();
        let mut duels = Vec::new();
        let mut by_filter = HashMap::default();
        for (place, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.is_duel) {
            let filter = &entry.row.main_filter;
            let group = *by_filter.entry(filter).or_insert_with(|| {
                duels.push(Duels { filter: filter.clone(), entries: Vec::new() });
                duels.len() - 1
            });
            duels[group].entries.push(place);
        }
        Self { entries, duels }
    }
}

impl Row {
    /// Fails if the row names a rule or a picker that the call does not bring.
    pub fn check_hooks(&self, hooks: &Hooks) -> Result<(), Error> {
        self.def.rules.iter().try_for_each(|name| hooks.rule(name).map(drop))?;
        self.picker.as_ref().and_then(|picker| picker.def.hook()).map_or(Ok(()), |name| hooks.picker(name).map(drop))
    }
}
