//! One step of a run: the script, the minds, and then the tick.

use fracas_world::{Error, Event, Name, TickPhase};

use super::Run;
use crate::check::keys;
use crate::file::{Act, Deed};
use crate::minds::Member;

/// A part of a run's step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    /// The script, the minds and the expectations.
    Scenario,
    /// A phase of the world's tick.
    World(TickPhase),
    /// All that the clients do.
    Clients,
}

impl Run {
    /// Does what the script and the minds have to do, runs one tick, and returns its events.
    pub fn step(&mut self) -> Result<&[Event], Error> {
        self.step_with(|_| {})
    }

    /// The same, with a call as each part of the work ends.
    pub fn step_with(&mut self, mut after: impl FnMut(Work)) -> Result<&[Event], Error> {
        self.follow_script()?;
        self.let_minds_decide()?;
        after(Work::Scenario);
        self.deliver_to_server();
        after(Work::World(TickPhase::Messages));
        self.world.step_with(&mut |phase| after(Work::World(phase)))?;
        if !self.clients.is_empty() {
            self.step_clients()?;
            after(Work::Clients);
        }
        self.progress.has_acted_since_tick = false;

        let mut killed = Vec::new();
        for event in self.world.events() {
            self.progress.counts[event.kind() as usize] += 1;
            if let &Event::Damaged { who, is_fatal: true, .. } = event {
                killed.extend(self.world.character(who).is_ok().then_some(who));
            }
        }
        for id in killed {
            self.world.set_targetable(id, false)?;
            self.world.set_can_be_damaged(id, false)?;
        }
        self.judge();
        after(Work::Scenario);
        Ok(self.world.events())
    }

    pub(crate) fn follow_script(&mut self) -> Result<(), Error> {
        let plan = self.plan.clone();
        let (script, now) = (&plan.scenario.def.script, self.world.now());
        while let Some(n) = self.progress.deeds.pop_if(|&mut n| script[n].at <= now) {
            let who = &script[n].who;
            let wrong = match self.perform(&script[n]) {
                Ok(lacking) => lacking.map(|kind| ("does", format!("{who} has no {kind}"))),
                // No check can know which of an army will be there, or what they are.
                Err(error) if plan.names.character(who).is_err() => Some(("who", error.to_string())),
                Err(error) => return Err(error),
            };
            self.progress.wrongs.extend(wrong.map(|(key, why)| (keys!["script", n, key], format!("at {now}, {why}"))));
        }
        Ok(())
    }

    /// Does something that is not in the script. Stopping a character's mind this way stops its lines too.
    pub(crate) fn improvise(&mut self, deed: &Deed) -> Result<(), Error> {
        self.perform(deed)?;
        if deed.does == Act::StopMind {
            self.progress.deeds.retain(|&n| self.plan.scenario.def.script[n].who != deed.who);
        }
        Ok(())
    }

    /// Gives the kind of item that the deed needs and its character lacks, if any.
    fn perform<'a>(&mut self, deed: &'a Deed) -> Result<Option<&'a Name>, Error> {
        let (plan, id) = (self.plan.clone(), self.plan.names.doer(&deed.who)?);
        let lacking = deed.perform(self.world_of_mut(deed.does.is_done_by_player().then_some(id)), &plan.names)?;
        for client in self.clients.iter_mut() {
            match deed.does {
                Act::RoundTrip(time) if client.who() == id => client.set_round_trip(time),
                // A marker shows only on the peer that puts it up.
                Act::ShowMarker(_) | Act::HideMarkers if client.world.character(id).is_ok() => {
                    deed.perform(&mut client.world, &plan.names)?;
                }
                _ => {}
            }
        }
        self.progress.has_acted_since_tick = true;
        if deed.does == Act::StopMind {
            let members = self.progress.squads.iter_mut();
            members.flat_map(|squad| &mut squad.members).for_each(|it| it.is_stopped |= it.id == id);
        }
        Ok(lacking)
    }

    pub(crate) fn has_acted_since_tick(&self) -> bool {
        self.progress.has_acted_since_tick
    }

    fn let_minds_decide(&mut self) -> Result<(), Error> {
        let (world, mut fallen) = (&mut self.world, Vec::new());
        for (n, squad) in self.progress.squads.iter().enumerate() {
            fallen.extend(squad.take_turns(world)?.into_iter().map(|place| (n, place)));
        }
        // After all the searching, since a spawn has the next search index everyone again.
        for (squad, place) in fallen {
            let member = &mut self.progress.squads[squad].members[place];
            if let Some((armies, post)) = self.plan.scenario.def.armies.as_ref().zip(member.post) {
                world.despawn(member.id)?;
                *member = Member { client: member.client, ..armies.enlist(world, post)? };
                if let Some(number) = member.client {
                    world.connect(number.into(), Some(member.id))?;
                    self.clients.get_mut(usize::from(number)).into_iter().for_each(|it| it.connection.who = member.id);
                }
            } else {
                world.steer(member.id, [0.0; 3])?;
            }
        }
        Ok(())
    }
}
