//! From a scenario to its run.

use std::sync::Arc;

use fracas_world::{Error, EventKind, Extensions, World};
use strum::VariantArray;

use super::{Plan, Progress, Run};
use crate::check::{Findings, Problems, keys};
use crate::expect::Tally;
use crate::minds::{self, Member, Squad};
use crate::names::Names;
use crate::stage::stage;
use crate::{Scenario, script};

impl Scenario {
    /// Sets its world up, or else gives all of its problems.
    pub fn start(self, extensions: &Extensions) -> Result<Run, Findings> {
        let (def, mut problems) = (&self.def, Problems::default());
        let Some((mut world, names)) = stage(def, extensions, &mut problems) else { return Err(self.place(problems)) };
        let Some(mut squads) = problems.note(keys!["armies"], self.muster(&mut world, &names)) else {
            return Err(self.place(problems));
        };
        let Some(clients) = problems.note(keys!["network"], self.connect(&mut world, &mut squads, extensions)) else {
            return Err(self.place(problems));
        };
        let mut states = Vec::from_iter(0..def.expect_states.len());
        states.sort_by_key(|&n| std::cmp::Reverse((def.time_of_state(n), n)));
        let progress = Progress {
            deeds: script::order(def).into_iter().rev().collect(),
            states,
            squads,
            tallies: def.expect_events.iter().map(|expected| Tally::new(expected, &names)).collect(),
            counts: vec![0; EventKind::VARIANTS.len()],
            wrongs: Vec::new(),
            has_acted_since_tick: false,
        };
        let (warnings, set_up_events) = (self.place(problems), world.pending_events().len());
        Ok(Run { world, clients, progress, plan: Arc::new(Plan { scenario: self, names, warnings, set_up_events }) })
    }

    /// Spawns the armies, and lists whom each mind drives.
    fn muster(&self, world: &mut World, names: &Names) -> Result<Vec<Squad>, Error> {
        let def = &self.def;
        let mut squads =
            Vec::from_iter(def.minds.iter().map(|(_, mind)| Squad { mind: mind.clone(), members: Vec::new() }));
        for (actor, mind) in def.characters.iter().filter_map(|actor| Some((actor, actor.mind.as_ref()?))) {
            squads[minds::find(def, mind)?].members.push(Member::new(names.character(&actor.name)?, None));
        }
        if let Some(armies) = &def.armies {
            for post in armies.posts(world.settings().seed) {
                squads[minds::find(def, &armies.troops[post.troop as usize].mind)?]
                    .members
                    .push(armies.enlist(world, post)?);
            }
        }
        Ok(squads)
    }
}
