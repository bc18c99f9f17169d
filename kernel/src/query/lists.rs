//! Everything that an asker could have, and not only the best.

use super::Inquiry;
use crate::answer::Pick;
use crate::geometry::Vec2;
use crate::library::CompiledPicker;
use crate::simd::{Floats, Ints, Lanes, Mask, Portable};
use crate::solve::{picking, placement};

impl Inquiry<'_> {
    pub fn ranked(mut self, picks: &mut Vec<Pick>) {
        picks.clear();
        if self.screen().is_some() {
            return;
        }
        let bodies = self.cx.bodies;
        for tier in &self.cx.library.plan(self.request.set).tiers {
            for (place, entry) in tier.entries.iter().enumerate() {
                self.try_row(&entry.row, |this, outcome, cast| {
                    let pick = |fit| (Pick { row: entry.id, cast: placement::ids(bodies, cast, 0), fit }, place);
                    this.scratch.picks.extend(outcome.map(pick));
                });
            }
            self.scratch.picks.sort_unstable_by_key(|(pick, place)| (pick.fit.to_bits(), *place));
            picks.extend(self.scratch.picks.drain(..).map(|(pick, _)| pick));
        }
    }

    pub fn targets(mut self, facing: Option<[f32; 2]>, picker: &CompiledPicker, ids: &mut Vec<u32>) {
        if let Some(facing) = facing {
            self.askers.reach.facing = Vec2::splat(Portable, facing).unit();
        }
        let (s, cx, askers) = (Portable, &self.cx, &self.askers);
        ids.clear();
        if cx.bodies.at(askers.slot(0)).flaw().is_some() {
            return;
        }
        let Some(scan) = &picker.scan else {
            let (sifted, slots) = picking::current_targets(s, cx, askers, askers.active);
            return ids.extend(Mask::<Portable>::any(sifted.free).then(|| cx.bodies.ids[slots.lanes()[0] as usize]));
        };
        let targets = self.scan(scan);
        if targets.len() >= scan.min_targets as usize {
            ids.extend(targets.iter().take(scan.max_targets).map(|&(.., id)| id));
        }
    }

    /// Every body that a picker can take, best first.
    pub(super) fn scan(&mut self, scan: &crate::library::Scan) -> &[(f32, f32, u32)] {
        let (s, cx, askers) = (Portable, &self.cx, &self.askers);
        let (bunches, scores) = self.scratch.casting.picking.scan(s, cx, askers, scan, askers.active);
        let targets = &mut self.scratch.targets;
        targets.clear();
        for (bunch, scores) in bunches.iter().zip(scores) {
            for lane in s.float(picking::PASSED_OVER).lt(*scores).each() {
                // Adding zero makes both zeros one value, as they are to the comparison that rows use.
                let (score, distance) = (scores.lanes()[lane] + 0.0, bunch.feet.length_squared().lanes()[lane]);
                targets.push((score, distance, cx.bodies.ids[bunch.slots.lanes()[lane] as usize]));
            }
        }
        targets.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        targets
    }
}
