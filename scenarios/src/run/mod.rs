//! A scenario in progress.

mod bookmark;
mod online;

use std::fmt;
use std::sync::Arc;

use fracas_format::wording::plain;
use fracas_kernel::Path;
use fracas_world::{Dropped, Error, Event, EventKind, Extensions, Id, Moment, Name, Outcome, TickPhase, Time, World};
use strum::VariantArray;

pub use bookmark::Bookmark;

use crate::check::{Findings, Problems, keys};
use crate::expect::Tally;
use crate::file::{Act, Deed};
use crate::minds::{self, Member, Squad};
use crate::network::Client;
use crate::stage::{Names, stage};
use crate::{Scenario, script};

/// A scenario's world, with the script, the minds and the expectations that go with it.
///
/// It also does what the world leaves to a game: the dead can no longer be targeted or damaged.
pub struct Run {
    /// To read. Whatever changes it also changes what comes of the run.
    pub world: World,
    /// With a `network`, that world is the server's, and these are the players' machines.
    pub clients: Vec<Client>,
    plan: Arc<Plan>,
    progress: Progress,
}

/// What never changes.
struct Plan {
    scenario: Scenario,
    names: Names,
    warnings: Findings,
    /// How many of the first tick's events are from setting up.
    set_up_events: usize,
}

#[derive(Clone)]
struct Progress {
    /// The places of the script's lines and of the expected states that are yet to come, the next one last.
    deeds: Vec<usize>,
    states: Vec<usize>,
    squads: Vec<Squad>,
    tallies: Vec<Tally>,
    /// By kind of event.
    counts: Vec<u64>,
    /// States that were not as expected, and lines of the script that could not be done.
    wrongs: Vec<(Path, String)>,
    has_acted_since_tick: bool,
}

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

/// One line of a timeline.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// The end of its tick.
    pub time: Time,
    /// Whom it is about, if anyone. One of an army goes by its id, as in `#12`.
    pub who: String,
    /// What happened.
    pub kind: EventKind,
    /// The rest, as expectations match it.
    pub phrases: Vec<String>,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (who, phrases) = (plain(&self.who), plain(&self.phrases.join(", ")));
        f.write_str(format!("{:7.3}  {who:10} {:16} {phrases}", self.time.seconds(), self.kind).trim_end())
    }
}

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
        states.sort_by_key(|&n| std::cmp::Reverse((def.expect_states[n].at.unwrap_or(def.length()), n)));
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
            squads[minds::find(def, mind)?].members.push(Member {
                id: names.character(&actor.name)?,
                post: None,
                is_stopped: false,
                client: None,
            });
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

impl Run {
    /// What it runs.
    pub fn scenario(&self) -> &Scenario {
        &self.plan.scenario
    }

    /// What its check found, none of it an error.
    pub fn warnings(&self) -> &Findings {
        &self.plan.warnings
    }

    /// Whether it has run for as long as its file says. It can be stepped on all the same.
    pub fn is_over(&self) -> bool {
        self.world.now() >= self.scenario().def.length()
    }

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

    fn perform<'a>(&mut self, deed: &'a Deed) -> Result<Option<&'a Name>, Error> {
        let (plan, id) = (self.plan.clone(), self.plan.names.doer(&deed.who)?);
        let lacking = deed.perform(self.world_of_mut(deed.does.is_a_players().then_some(id)), &plan.names)?;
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

    fn judge(&mut self) {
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
        while let Some(n) = progress.states.pop_if(|&mut n| def.expect_states[n].at.unwrap_or(def.length()) <= now) {
            let expected = &def.expect_states[n];
            for (key, difference) in expected.differences(world_of(&expected.seen_by), &plan.names) {
                progress
                    .wrongs
                    .push((keys!["expect_states", n, key], format!("at {now}, {} {difference}", expected.who)));
            }
        }
    }

    /// The last tick's events, without the chatter: how everyone was equipped at the start, each marker's updates, and
    /// releases that nothing wants. They are those of a player's client, or else the server's.
    pub fn news(&self, player: Option<Id>) -> impl Iterator<Item = &Event> {
        let set_up = player.and_then(|id| self.client_of(id)).map_or(self.plan.set_up_events, |it| it.set_up_events);
        let (set_up, rest) = self.world_of(player).events().split_at(if self.world.ticks() == 1 { set_up } else { 0 });
        let is_news = |event: &&Event| match event {
            Event::InputProcessed { moment, outcome: Outcome::Dropped(Dropped::Unclaimed), .. } => {
                *moment == Moment::Pressed
            }
            event => event.kind() != EventKind::MarkerUpdated,
        };
        let set_up = set_up.iter().filter(|event| matches!(event, Event::Spawned { .. } | Event::Warning { .. }));
        set_up.chain(rest.iter().filter(is_news))
    }

    /// One of the last tick's events, as the timeline shows it.
    pub fn line(&self, event: &Event) -> Line {
        self.plan.line(event, self.world.now())
    }

    /// The character that the file gives a name, or one of an army as in `#12`.
    pub fn id_of(&self, name: &str) -> Result<Id, Error> {
        self.plan.names.doer(&name.into())
    }

    /// The file's name for a character, unless it is one of an army.
    pub fn name_of(&self, id: Id) -> Option<&str> {
        self.plan.name_of(id)
    }

    /// That, or else its id as in `#12`.
    pub fn title_of(&self, id: Id) -> String {
        self.plan.title_of(id)
    }

    /// How many events of each kind there have been.
    pub fn counts(&self) -> impl Iterator<Item = (EventKind, u64)> {
        EventKind::VARIANTS.iter().copied().zip(self.progress.counts.iter().copied())
    }

    /// How many events of one kind there have been.
    pub fn count(&self, kind: EventKind) -> u64 {
        self.progress.counts[kind as usize]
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

impl Plan {
    fn name_of(&self, id: Id) -> Option<&str> {
        self.scenario.def.characters.get((id.0 as usize).checked_sub(1)?).map(|actor| &*actor.name)
    }

    fn title_of(&self, id: Id) -> String {
        self.name_of(id).map_or_else(|| format!("#{id}"), str::to_owned)
    }

    fn line(&self, event: &Event, time: Time) -> Line {
        let name_of = |id| self.title_of(id);
        let mut phrases = event.phrases(name_of);
        if let Event::Spot { spot, .. } = event
            && let Some(placed) = self.scenario.def.spots.get(spot.0 as usize - 1)
        {
            phrases[0] = placed.name.to_string();
        }
        Line { time, who: event.who().map(name_of).unwrap_or_default(), kind: event.kind(), phrases }
    }
}
