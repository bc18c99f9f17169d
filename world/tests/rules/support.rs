//! What every area's tests set up. Worlds tick at 100 Hz, at which each stated duration is whole ticks.

use fracas_format::Source;
use fracas_world::{Content, Event, Extensions, Id, Settings, Spawn, World};

#[track_caller]
pub fn content(ron: &str) -> Content {
    Source::from_bytes("content.ron", ron.as_bytes())
        .and_then(|source| source.parse())
        .unwrap_or_else(|error| panic!("{error}"))
}

pub fn settings() -> Settings {
    Settings { tick_rate: 100, ..Settings::default() }
}

#[track_caller]
pub fn world_with(content: Content, extensions: Extensions, settings: Settings) -> World {
    World::new(content, extensions, settings).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
pub fn world(ron: &str) -> World {
    world_with(content(ron), Extensions::default(), settings())
}

/// Each problem's place and code, such as `clips.Slash.length empty_clip`.
pub fn problems(ron: &str) -> Vec<String> {
    content(ron)
        .check(&Extensions::default())
        .iter()
        .map(|problem| format!("{} {}", problem.path, problem.code))
        .collect()
}

/// On the ground, facing this many degrees to the right of +X.
pub fn at(x: f64, y: f64, yaw: f64) -> Spawn {
    Spawn::at([x, y, 0.0], [yaw.to_radians().cos(), yaw.to_radians().sin(), 0.0])
}

pub fn run(world: &mut World, ticks: u32) -> Vec<Event> {
    (0..ticks).flat_map(|_| world.step().unwrap().to_vec()).collect()
}

/// To a hundredth of a centimetre.
pub fn feet(world: &World, id: Id) -> [f64; 2] {
    let [x, y, _] = world.character(id).unwrap().pose().position;
    [x, y].map(|cm| (cm * 100.0).round() / 100.0)
}

pub fn has(world: &World, id: Id, tag: &str) -> bool {
    world.character(id).unwrap().has_tag(tag)
}
