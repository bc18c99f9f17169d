//! A scenario on the viewer's clock: playing, pausing, seeking and saving.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use fracas_format::Syntax;
use fracas_scenarios::{Run, Take, Work};
use fracas_world::{Control, Error, Id, World};

use crate::Failure;
use crate::hands::Hands;
use crate::recent::{PICK_SECONDS, Recent};
use crate::stage::Figure;

pub const SPEEDS: [f64; 7] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
/// A frame starts no more ticks after this, so that the window answers however large the crowd.
const FRAME_SHARE: Duration = Duration::from_millis(12);
/// Up to this many, everyone with a name is watched, and a seek runs in from early enough to rebuild what is fading.
const SMALL_FIGHT: usize = 200;
/// With more, only the client that is shown keeps what has lately happened.
const FEW_CLIENTS: usize = 8;
/// How much one tick or frame moves a running average.
const SMOOTHING: f64 = 0.05;

/// One of a scenario's worlds. Without a network there is only the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Server,
    /// By its place among the run's.
    Client(usize),
}

pub struct Fight {
    pub take: Take,
    /// The one that [`world`](Self::world) and [`recent`](Self::recent) give. Each pane and panel sets it in its turn.
    pub side: Side,
    recents: BTreeMap<Side, Recent>,
    pub hands: Option<Hands>,
    pub is_paused: bool,
    /// Whether it has paused by itself, at the end of the scenario.
    pub is_at_end: bool,
    pub speed: f64,
    /// The share of that which is really reached.
    pub pace: f64,
    /// The seconds that each phase takes.
    pub costs: BTreeMap<Work, f64>,
    pub selected: Option<Id>,
    /// The tick that it is seeking.
    goal: Option<u64>,
    /// How far the picture is through the last tick.
    blend: f64,
}

impl Fight {
    pub fn new(take: Take) -> Self {
        Self {
            take,
            side: Side::Server,
            recents: BTreeMap::new(),
            hands: None,
            is_paused: false,
            is_at_end: false,
            speed: 1.0,
            pace: 1.0,
            costs: BTreeMap::new(),
            selected: None,
            goal: None,
            blend: 1.0,
        }
    }

    pub fn run(&self) -> &Run {
        &self.take.run
    }

    pub fn world(&self) -> &World {
        self.run().world_of(self.player_of(self.side))
    }

    pub fn world_mut(&mut self) -> &mut World {
        self.take.run.world_of_mut(self.player_of(self.side))
    }

    pub fn recent(&self) -> &Recent {
        static NOTHING: Recent = Recent::new();
        self.recents.get(&self.side).unwrap_or(&NOTHING)
    }

    fn player_of(&self, side: Side) -> Option<Id> {
        if let Side::Client(number) = side { Some(self.run().clients[number].who()) } else { None }
    }

    /// Where a character's presses and searches are first seen.
    pub fn home_of(&self, id: Option<Id>) -> Side {
        self.run().clients.iter().position(|client| Some(client.who()) == id).map_or(Side::Server, Side::Client)
    }

    /// The server, and the client of the player or else the first.
    pub fn shown_sides(&self) -> Vec<Side> {
        let homes = [self.player(self.selected), self.selected].map(|id| self.home_of(id));
        let client = homes.into_iter().find(|&side| side != Side::Server).unwrap_or(Side::Client(0));
        [Side::Server].into_iter().chain((!self.run().clients.is_empty()).then_some(client)).collect()
    }

    pub fn tick_rate(&self) -> f64 {
        self.world().settings().tick_rate.into()
    }

    /// How far the picture is behind the world, in seconds.
    pub fn lag(&self) -> f64 {
        (1.0 - self.blend) / self.tick_rate()
    }

    pub fn shown_time(&self) -> f64 {
        (self.world().now().seconds() - self.lag()).max(0.0)
    }

    /// Where it is, or is going.
    pub fn position(&self) -> u64 {
        self.goal.unwrap_or(self.world().ticks())
    }

    pub fn is_seeking(&self) -> bool {
        self.goal.is_some()
    }

    /// Whom the keys play: the one that they have taken over, or the selected one if it has keys, or the first player.
    pub fn player(&self, selected: Option<Id>) -> Option<Id> {
        let character = |id| self.run().world.character(id).ok();
        let named = (1..).map(Id).zip(&self.run().scenario().def.characters);
        let players = named.filter(|(_, actor)| actor.control == Control::Player).map(|(id, _)| id);
        let chosen = selected.filter(|&id| character(id).is_some_and(|it| !it.keys().is_empty()));
        self.hands.iter().map(|hands| hands.who).chain(chosen).chain(players).find(|&id| character(id).is_some())
    }

    pub fn figures(&self, mut look: impl FnMut(Figure)) {
        let blend = |before: f64, after: f64| before + (after - before) * self.blend;
        self.world().glance(|it| {
            let [x, y] = [0, 1].map(|n| blend(it.before.facing[n], it.pose.facing[n]) as f32);
            look(Figure {
                id: it.id,
                position: [0, 1, 2].map(|n| blend(it.before.position[n], it.pose.position[n])),
                facing: egui::vec2(x, y),
                radius: it.def.radius,
                team: it.team,
                health: it.health.map(|share| share as f32),
                is_paired: it.is_paired,
            });
        });
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        (self.is_paused, self.is_at_end, self.blend, self.pace) = (is_paused, false, 1.0, 1.0);
    }

    /// Lets some real time pass.
    pub fn advance(&mut self, seconds: f64) -> Result<(), Error> {
        let start = Instant::now();
        if let Some(goal) = self.goal {
            while self.world().ticks() < goal && start.elapsed() < FRAME_SHARE {
                self.step()?;
            }
            if self.goal.take_if(|goal| self.take.run.world.ticks() >= *goal).is_some() && self.take.was_played_now() {
                self.take.catch_up()?;
            }
        } else if !self.is_paused && seconds > 0.0 {
            let due = seconds * self.speed * self.tick_rate();
            self.blend += due;
            while self.blend > 1.0 && start.elapsed() < FRAME_SHARE && !self.is_paused {
                let was_over = self.run().is_over();
                self.step()?;
                self.blend -= 1.0;
                if self.run().is_over() && !was_over && !self.take.is_played() {
                    self.set_paused(true);
                    self.is_at_end = true;
                }
            }
            let skipped = (self.blend - 1.0).max(0.0);
            self.pace += (1.0 - skipped / due - self.pace) * SMOOTHING;
            self.blend -= skipped;
        }
        Ok(())
    }

    pub fn step(&mut self) -> Result<(), Error> {
        let named = self.run().scenario().def.characters.len().min(SMALL_FIGHT) as u32;
        let (selected, clients) = (self.selected, self.run().clients.len());
        let sides = match clients {
            ..=FEW_CLIENTS => [Side::Server].into_iter().chain((0..clients).map(Side::Client)).collect(),
            _ => self.shown_sides(),
        };
        for &side in &sides {
            self.take.run.world_of_mut(self.player_of(side)).watch_searches((1..=named).map(Id).chain(selected));
        }
        let (mut last, mut costs) = (Instant::now(), BTreeMap::new());
        self.take.step(|phase| {
            *costs.entry(phase).or_insert(0.0) += std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64();
        })?;
        let weight = SMOOTHING.max(1.0 / self.world().ticks() as f64);
        for (phase, cost) in costs {
            let mean = self.costs.entry(phase).or_insert(cost);
            *mean += (cost - *mean) * weight;
        }
        self.recents.retain(|side, _| sides.contains(side));
        for side in sides {
            let (player, is_watched) = (self.player_of(side), |id: Id| id.0 <= named || Some(id) == selected);
            self.recents.entry(side).or_insert(Recent::new()).note(&mut self.take.run, player, is_watched);
        }
        Ok(())
    }

    /// Starts toward a tick. A far one takes several frames.
    pub fn seek(&mut self, tick: u64) -> Result<(), Error> {
        let (now, is_small) = (self.world().ticks(), self.run().world.character_count() <= SMALL_FIGHT);
        let from = tick.saturating_sub(if is_small { (PICK_SECONDS * self.tick_rate()) as u64 } else { 0 });
        self.take.rewind(if tick < now { from } else { from.max(now) })?;
        self.recents.values_mut().for_each(|recent| recent.forget_after(self.take.run.world.now()));
        (self.goal, self.blend, self.is_at_end, self.hands) = (Some(tick), 1.0, false, None);
        Ok(())
    }

    pub fn restart(&mut self) {
        self.take.restart();
        (self.recents, self.hands, self.goal) = Default::default();
        self.set_paused(self.is_paused && !self.is_at_end);
    }

    pub fn finish_seeking(&mut self) -> Result<(), Error> {
        while self.is_seeking() {
            self.advance(0.0)?;
        }
        Ok(())
    }

    /// Writes a replay up to this moment, under a name that no file has yet.
    pub fn save(&mut self, folder: &Path, stem: &str) -> Result<PathBuf, Failure> {
        self.finish_seeking()?;
        if self.take.is_between_ticks() {
            self.step()?;
        }
        let text = Syntax::Ron.write(&self.take.replay());
        let mut number = 0;
        loop {
            number += 1;
            let path = folder.join(format!("{stem}-replay-{number}.ron"));
            match File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(format!("{} cannot be written: {error}", path.display()).into()),
                Ok(()) => return Ok(path),
            }
        }
    }
}
