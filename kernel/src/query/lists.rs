//! Everything that an asker could have, and not only the best.

use super::Inquiry;
use crate::answer::Pick;
use crate::library::CompiledPicker;
use crate::simd::{Floats, Lanes, Mask, Portable};
use crate::solve::picking;

impl Inquiry<'_> {
    pub fn ranked(mut self, picks: &mut Vec<Pick>) {
        picks.clear();
        if self.obstacle().is_some() {
            return;
        }
        let bodies = self.cx.bodies;
        for tier in self.cx.library.plan(self.request.set).entries.chunk_by(|a, b| a.tier_end == b.tier_end) {
            for (place, entry) in tier.iter().enumerate() {
                if let (Ok(fit), cast) = self.try_row(&entry.row, &mut Default::default()) {
                    self.scratch.picks.push((Pick { row: entry.id, cast: cast.seating.ids(bodies), fit }, place));
                }
            }
            self.scratch.picks.sort_unstable_by_key(|(pick, place)| (pick.fit.to_bits(), *place));
            picks.extend(self.scratch.picks.drain(..).map(|(pick, _)| pick));
        }
    }

    pub fn targets(mut self, picker: &CompiledPicker, ids: &mut Vec<u32>) {
        ids.clear();
        if self.asker.is_left_out() {
            return;
        }
        let Some(scan) = &picker.scan else {
            return ids.extend(picking::current_target(&self.cx, self.asker).map(|slot| self.cx.bodies.ids[slot]));
        };
        let targets = self.scan(scan);
        if targets.len() >= scan.min_targets as usize {
            ids.extend(targets.iter().take(scan.max_targets).map(|&(.., id)| id));
        }
    }

    /// Every body that a picker can take, best first.
    pub(super) fn scan(&mut self, scan: &crate::library::Scan) -> &[(f32, f32, u32)] {
        let (s, cx, seeker) = (Portable, &self.cx, self.seeker());
        let (found, scores) = self.scratch.caster.picking.scan(s, cx, &seeker, scan);
        let targets = &mut self.scratch.targets;
        targets.clear();
        for (n, scores) in scores.iter().enumerate() {
            let bunch = found.bunch(s, n);
            for lane in s.float(picking::PASSED_OVER).lt(*scores).each() {
                // Adding zero makes both zeros one value, as they are to the comparison that rows use.
                let (score, distance) = (scores.lanes()[lane] + 0.0, bunch.feet.length_squared().lanes()[lane]);
                targets.push((score, distance, cx.bodies.ids[found.slot(n * Portable::COUNT + lane)]));
            }
        }
        targets.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        targets
    }
}
