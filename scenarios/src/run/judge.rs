//! Holding a run against its expectations.

use fracas_world::Name;

use super::{Line, Run};
use crate::check::keys;

impl Run {
    /// After each tick.
    pub(super) fn judge(&mut self) {
        let (plan, progress, now) = (&*self.plan, &mut self.progress, self.world.now());
        let world_of = |player: &Option<Name>| {
            let id = player.as_ref().and_then(|name| plan.names.character(name).ok());
            self.clients.iter().find(|client| Some(client.who()) == id).map_or(&self.world, |client| &client.world)
        };
        let def = &plan.scenario.def;
        for (tally, expected) in progress.tallies.iter_mut().zip(&def.expect_events) {
            for event in world_of(&expected.seen_by).events() {
                if tally.is_settled(expected) {
                    break;
                }
                tally.see(expected, event, now, |event| plan.line(event, now));
            }
        }
        while let Some(n) = progress.states.pop_if(|&mut n| def.time_of_state(n) <= now) {
            let expected = &def.expect_states[n];
            for (key, difference) in expected.differences(world_of(&expected.seen_by), &plan.names) {
                progress
                    .wrongs
                    .push((keys!["expect_states", n, key], format!("at {now}, {} {difference}", expected.who)));
            }
        }
    }

    /// Each expectation that is not met so far, in its place, with the events that there were instead.
    pub fn failures(&self) -> Vec<(fracas_format::Error, Vec<Line>)> {
        let (scenario, progress) = (self.scenario(), &self.progress);
        let mut locator = scenario.files[0].source.locator();
        let mut failures = Vec::new();
        for (n, (tally, expected)) in progress.tallies.iter().zip(&scenario.def.expect_events).enumerate() {
            if !tally.is_met(expected) {
                let (cause, lines) = tally.complaint(expected);
                failures.push((locator.error(&keys!["expect_events", n], cause), lines));
            }
        }
        failures.extend(progress.wrongs.iter().map(|(path, cause)| (locator.error(path, cause), Vec::new())));
        failures
    }
}
