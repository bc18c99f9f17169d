//! What the tests of telegraphs share: a foe with one attack, a player who watches, and a short form of the events.

use fracas_world::{Content, Event, Extensions, Id, Marker, Moment, World};

pub use crate::support::{at, has, run};
use crate::support::{content, settings, world_with};

pub const FOE: Id = Id(1);
pub const HERO: Id = Id(2);

const BASE: &str = r#"(
    tags: ["State.Staggered", "Attack.Counterable", "Attack.Unblockable", "Attack.Unparryable"],
    characters: {
        "Foe": (graph: "Foe", sockets: {"head": (10, 0), "tail": (-200, 0)}, equipment: ()),
        "Brute": (graph: "Foe", weapon: (damage: "Crush")),
        "Hero": (styles: "Plain"), "Bystander": (),
    },
    moves: {"Attack": (clip: "Attack", cancels: ["Input.Dodge"]), "Slow": (clip: "Attack", rate: 0.5)},
    graphs: {"Foe": (transitions: [(input: "Input.Attack", to: "Attack"), (input: "Input.Slow", to: "Slow")])},
    damage: {"Cut": (tags: ["DamageType.Slash"]), "Crush": (tags: ["Attack.Unblockable"])},
    style_sets: {"Plain": (styles: [(presenter: "Flare")]), "Other": (styles: [(presenter: "Glow")])},
)"#;

/// The shared content, the clip `Attack`, and more tables. Each is given without its brackets.
#[track_caller]
pub fn content_of(clip: &str, more: &str) -> Content {
    let mut all = content(BASE);
    all.append(content(&format!(r#"(clips: {{"Attack": ({clip})}}, {more})"#)));
    all
}

/// A clip of a second, which winds up from 0.2 to 0.8 and then swings.
pub fn windup_to(telegraph: &str, swing: &str) -> String {
    format!(
        "length: 1, windows: [
            (start: 0.2, end: 0.8, kind: telegraph(({telegraph}))), (start: 0.8, end: 0.9, kind: trace(({swing}))),
        ]"
    )
}

pub fn windup(telegraph: &str) -> String {
    windup_to(telegraph, "")
}

#[track_caller]
pub fn empty(clip: &str, more: &str) -> World {
    world_with(content_of(clip, more), Extensions::default(), settings())
}

/// Puts a foe at the origin, and the hero 300 ahead of it, out of its reach.
#[track_caller]
pub fn facing(mut world: World, foe: &str) -> World {
    world.spawn(foe, at(0.0, 0.0, 0.0)).unwrap();
    world.spawn("Hero", at(300.0, 0.0, 180.0).player()).unwrap();
    world
}

#[track_caller]
pub fn stage(clip: &str, more: &str) -> World {
    facing(empty(clip, more), "Foe")
}

#[track_caller]
pub fn coded(clip: &str, more: &str, add: impl FnOnce(&mut Extensions)) -> World {
    let mut extensions = Extensions::default();
    add(&mut extensions);
    facing(world_with(content_of(clip, more), extensions, settings()), "Foe")
}

/// The hero has a style set of the test's own.
#[track_caller]
pub fn styled(clip: &str, set: &str) -> World {
    let mut world = stage(clip, &format!(r#"style_sets: {{"Own": ({set})}}"#));
    world.set_styles(HERO, Some("Own")).unwrap();
    world
}

#[track_caller]
pub fn press(world: &mut World, id: Id, input: &str) {
    world.inject(id, input, Moment::Pressed).unwrap();
}

/// The foe's attack starts on the next tick.
#[track_caller]
pub fn attack(world: &mut World) {
    press(world, FOE, "Input.Attack");
}

#[track_caller]
pub fn put(world: &mut World, id: Id, [x, y]: [f64; 2], yaw: f64) {
    world.set_pose(id, at(x, y, yaw).pose).unwrap();
}

/// The markers that are up halfway through the windup of an attack that starts now.
pub fn midway(world: &mut World) -> Vec<Marker> {
    attack(world);
    run(world, 50);
    world.markers().cloned().collect()
}

#[track_caller]
pub fn marker(world: &World) -> Marker {
    let [marker] = Vec::from_iter(world.markers())[..] else { panic!("{} markers", world.markers().count()) };
    marker.clone()
}

pub fn tags_of(marker: &Marker) -> Vec<&str> {
    marker.tags.iter().map(|tag| &**tag).collect()
}

pub fn presenters(world: &World) -> Vec<&str> {
    world.markers().map(|it| it.presenter.as_deref().unwrap_or("none")).collect()
}

pub fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}

/// Runs some ticks, and gives the progress and seconds left of the last update among them.
#[track_caller]
pub fn reading_after(world: &mut World, ticks: u32) -> (f64, f64) {
    let mut readings = run(world, ticks).into_iter().filter_map(|event| match event {
        Event::MarkerUpdated { progress, time_to_impact, .. } => Some((rounded(progress), time_to_impact.seconds())),
        _ => None,
    });
    readings.next_back().expect("an update")
}

/// Runs some ticks, and gives a line for each marker that comes or goes and each warning, after the number of its tick.
pub fn log(world: &mut World, ticks: u32) -> Vec<String> {
    let mut lines = Vec::new();
    for _ in 0..ticks {
        let events = run(world, 1).into_iter().filter_map(|event| match event {
            Event::MarkerShown(it) => Some(format!("shown {}", it.presenter.as_deref().unwrap_or("none"))),
            Event::MarkerHidden { presenter, .. } => Some(format!("hidden {}", presenter.as_deref().unwrap_or("none"))),
            Event::Warning { .. } => Some("warning".into()),
            _ => None,
        });
        lines.extend(events.map(|line| format!("{} {line}", world.ticks())));
    }
    lines
}

pub const NOTHING: [&str; 0] = [];
