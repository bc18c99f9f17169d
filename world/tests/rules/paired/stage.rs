//! What the tests of paired actions share: a few characters and clips, and a short form of the events.

use std::sync::Arc;

use fracas_world::kernel::Refusal;
use fracas_world::{Content, Event, Extensions, Id, Moment, PlayId, PlayRefusal, SearchDef, World};

pub use crate::support::{at, feet, has, run};
use crate::support::{content, settings, world_with};

/// Characters, in the order of their spawning.
pub const A: Id = Id(1);
pub const B: Id = Id(2);
pub const C: Id = Id(3);
pub const D: Id = Id(4);

const BASE: &str = r#"(
    tags: ["Big.Ogre", "Small", "Mark", "Input.Guard"],
    characters: {
        "Man": (), "Ogre": (tags: ["Big.Ogre"]), "Imp": (tags: ["Small"], speed: 100), "Hunter": (targeting: ()),
        "Swinger": (graph: "Swings"),
    },
    clips: {
        "Long": (length: 1), "Short": (length: 0.5),
        "Swing": (length: 1.5, windows: [
            (start: 0, end: 0.8, kind: tags(["Attack.Counterable"])), (start: 0.8, end: 0.9, kind: trace(())),
        ]),
    },
    moves: {"Swing": (clip: "Swing")},
    graphs: {"Swings": (transitions: [(input: "Input.Swing", to: "Swing")])},
    damage: {"Kill": (damage: 100), "Cut": (damage: 30)},
)"#;

pub const ROLES: &str = r#"roles: [(name: "Attacker"), (name: "Victim", offset: (110, 0), yaw: 180)]"#;

/// The shared content, an action `Act` with its timeline, and more tables. Each is given without its brackets.
#[track_caller]
pub fn content_of(action: &str, timeline: &str, more: &str) -> Content {
    let mut all = content(BASE);
    all.append(content(&format!(r#"(actions: {{"Act": ({action})}}, timelines: {{"Act": ({timeline})}})"#)));
    all.append(content(&format!("({more})")));
    all
}

#[track_caller]
pub fn stage(action: &str, timeline: &str, more: &str) -> World {
    world_with(content_of(action, timeline, more), Extensions::default(), settings())
}

/// Spawns each kind at its x, y and yaw.
#[track_caller]
pub fn with(mut world: World, people: &[(&str, i32, i32, i32)]) -> World {
    for &(kind, x, y, yaw) in people {
        world.spawn(kind, at(x.into(), y.into(), yaw.into())).unwrap();
    }
    world
}

/// Face to face, with the second 40 beyond its slot.
pub const PAIR: &[(&str, i32, i32, i32)] = &[("Man", 0, 0, 0), ("Man", 150, 0, 180)];

#[track_caller]
pub fn duel(timeline: &str) -> World {
    with(stage(ROLES, timeline, ""), PAIR)
}

#[track_caller]
pub fn coded(timeline: &str, more: &str, add: impl FnOnce(&mut Extensions)) -> World {
    let mut extensions = Extensions::default();
    add(&mut extensions);
    world_with(content_of(ROLES, timeline, more), extensions, settings())
}

/// A timeline's `roles`.
pub fn parts(attacker: &str, victim: &str) -> String {
    format!(r#"roles: {{"Attacker": ({attacker}), "Victim": ({victim})}}"#)
}

pub const LONG: &str = r#"clip: "Long""#;
pub const SHORT: &str = r#"clip: "Short""#;

pub fn act() -> SearchDef {
    SearchDef::action("Act", "Attacker")
}

#[track_caller]
pub fn start(world: &mut World) -> PlayId {
    world.try_play(A, &act()).unwrap().unwrap()
}

#[track_caller]
pub fn press(world: &mut World, id: Id, input: &str) {
    world.inject(id, input, Moment::Pressed).unwrap();
}

/// The cast that the first character finds, with 0 for an empty role.
#[track_caller]
pub fn cast(world: &mut World, search: &SearchDef) -> Result<Vec<u32>, Refusal> {
    match world.find(A, search).unwrap() {
        Ok(found) => Ok(found.cast.iter().map(|id| id.map_or(0, |id| id.0)).collect()),
        Err(PlayRefusal::Search(refusal)) => Err(refusal),
        Err(other) => panic!("a find gave {other}"),
    }
}

pub fn refused<T>(refusal: Refusal) -> Result<T, PlayRefusal> {
    Err(PlayRefusal::Search(refusal))
}

/// In whole degrees, from 0 to 359.
pub fn yaw_of([x, y, _]: [f64; 3]) -> i32 {
    (y.atan2(x).to_degrees().round() as i32).rem_euclid(360)
}

pub fn yaw(world: &World, id: Id) -> i32 {
    yaw_of(world.character(id).unwrap().pose().facing)
}

/// Its clip and the time in it, as in `Long 0.25`, or nothing.
pub fn clip(world: &World, id: Id) -> String {
    let playing = world.character(id).unwrap().playing();
    playing.map(|it| format!("{} {}", it.clip, it.time.seconds())).unwrap_or_default()
}

pub fn health(world: &World, id: Id) -> f64 {
    world.character(id).unwrap().health().unwrap()
}

/// Runs some ticks. Each event whose line holds one of the words gives that line, after the number of its tick.
pub fn log(world: &mut World, ticks: u32, words: &[&str]) -> Vec<String> {
    let mut lines = Vec::new();
    for _ in 0..ticks {
        let wanted = run(world, 1).into_iter().filter_map(line).filter(|line| words.iter().any(|it| line.contains(it)));
        lines.extend(wanted.map(|line| format!("{} {line}", world.ticks())));
    }
    lines
}

fn line(event: Event) -> Option<String> {
    Some(match event {
        Event::PlayStarted { action, .. } => format!("play {action}"),
        Event::PlayRefused { who, why } => format!("refused {who} {why}"),
        Event::RoleJoined { role, .. } => format!("joined {role}"),
        Event::RoleReleased { role, why, .. } => format!("released {role} {why:?}"),
        Event::PlayEnded { is_aborted, .. } => if is_aborted { "over early" } else { "over" }.into(),
        Event::MoveStarted { who, name } => format!("move {who} {name}"),
        Event::MoveEnded { who, name, is_cut } => format!("move {who} {name} {}", if is_cut { "cut" } else { "done" }),
        Event::AbilityStarted { ability, .. } => format!("ability {ability}"),
        Event::AbilityEnded { ability, is_cancelled, .. } => {
            format!("ability {ability} {}", if is_cancelled { "cancelled" } else { "done" })
        }
        Event::AbilityFailed { ability, reason, .. } => format!("ability {ability} {reason}"),
        Event::Notify { who, name, .. } => format!("notify {who} {name}"),
        Event::Damaged { who, by, damage, .. } => format!("damage {damage} to {who} by {}", by.map_or(0, |id| id.0)),
        Event::HitMissed { target, why, .. } => format!("missed {target} {why:?}"),
        Event::Signal { who, signal, .. } => format!("signal {who} {}", signal.name),
        Event::CameraEntered { who, name, .. } => format!("camera {who} {name} on"),
        Event::CameraExited { who, name, .. } => format!("camera {who} {name} off"),
        Event::Spot { who, stage, .. } => format!("spot {who} {stage:?}"),
        Event::Warning { .. } => "warning".into(),
        _ => return None,
    })
}

/// Where a game's code writes down its calls.
#[derive(Clone, Default)]
pub struct Diary(Arc<std::sync::Mutex<Vec<String>>>);

impl Diary {
    pub fn write(&self, line: String) {
        self.0.lock().unwrap().push(line);
    }

    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

pub const NOTHING: [&str; 0] = [];
