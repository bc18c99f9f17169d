//! [Duels](super::Clue::Exact), laid out for sweeping.

use std::ops::Range;

use foldhash::HashMap;

use super::Filter;
use super::plan::Entry;
use crate::handle::RowId;

/// Enough to keep the adders busy, and few enough for sixteen registers.
pub(crate) const DUELS_PER_SWEEP: usize = 4;

/// Duels of one priority that differ only in their slot, limit and weight.
pub(crate) struct Duels {
    pub owner_filter: Filter,
    pub victim_filter: Filter,
    pub formation: [f32; 2],
    pub asker_is_first: bool,
    /// The last is filled up by repeating a row.
    pub sweeps: Vec<[Duel; DUELS_PER_SWEEP]>,
}

#[derive(Clone, Copy)]
pub(crate) struct Duel {
    pub id: RowId,
    /// In its plan.
    pub place: usize,
    pub offset: [f32; 2],
    pub limit: f32,
}

/// The rows of one priority, in a plan that has only duels.
pub(crate) struct DuelTier {
    pub places: Range<usize>,
    pub duels: Vec<Duels>,
}

impl DuelTier {
    pub fn new(entries: &[Entry], tier: Range<usize>) -> Self {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let mut by_likeness = HashMap::default();
        for (place, Entry { row, .. }) in tier.clone().zip(&entries[tier.clone()]) {
            let likeness = (&row.owner_filter, &row.main_filter, row.action.formation.map(f32::to_bits), row.owner);
            let group = *by_likeness.entry(likeness).or_insert(groups.len());
            groups.resize_with(groups.len().max(group + 1), Vec::new);
            groups[group].push(place);
        }
        Self { places: tier, duels: groups.iter().map(|places| Duels::new(entries, places)).collect() }
    }
}

impl Duels {
    fn new(entries: &[Entry], places: &[usize]) -> Self {
        let duel = |place: usize| {
            let Entry { id, ref row, .. } = entries[place];
            Duel { id, place, offset: row.action.roles[row.main].offset, limit: row.action.fit_limit }
        };
        let sweep = |places: &[usize]| std::array::from_fn(|n| duel(places[n.min(places.len() - 1)]));
        let row = &entries[places[0]].row;
        Self {
            owner_filter: row.owner_filter.clone(),
            victim_filter: row.main_filter.clone(),
            formation: row.action.formation,
            asker_is_first: row.owner == 0,
            sweeps: places.chunks(DUELS_PER_SWEEP).map(sweep).collect(),
        }
    }
}
