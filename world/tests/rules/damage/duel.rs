//! The one fight that these tests vary: a hero who swings at a foe a metre ahead.

use std::sync::Arc;

use fracas_world::{Blow, Cue, Dealt, Event, Extensions, Hit, Id, Missed, Moment, Settings, World};

use crate::support::{at, content, run, settings, world_with};

pub const HERO: Id = Id(1);
pub const FOE: Id = Id(2);
/// The usual blade turns 120 degrees from 0.1 s to 0.3 s, and is within 40 cm of the foe's middle from 0.1607 s.
pub const CONTACT: u32 = 17;
/// The usual clip's length.
pub const SWING: u32 = 50;

/// Pieces of RON, each the fields of one definition.
#[derive(Clone, Copy)]
pub struct Duel<'a> {
    pub hero: &'a str,
    pub foe: &'a str,
    /// Of the damage config `Cut`.
    pub cut: &'a str,
    /// Of the clip's one trace window.
    pub swing: &'a str,
    /// In place of the usual clip.
    pub clip: Option<&'a str>,
    /// More clips, and more of the content.
    pub clips: &'a str,
    pub rest: &'a str,
}

pub const DUEL: Duel = Duel { hero: "", foe: "", cut: "", swing: r#"damage: "Cut""#, clip: None, clips: "", rest: "" };

impl Duel<'_> {
    pub fn ron(self) -> String {
        let Self { hero, foe, cut, swing, clip, clips, rest } = self;
        let usual = format!("length: 0.5, windows: [(start: 0.1, end: 0.3, kind: trace(({swing})))]");
        let clip = clip.unwrap_or(&usual);
        format!(
            r#"(characters: {{"Hero": (graph: "Sword", {hero}), "Foe": ({foe}), "Crate": (is_pawn: false)}},
            graphs: {{"Sword": (transitions: [(input: "Input.LightAttack", to: "Slash")])}},
            moves: {{"Slash": (clip: "Slash")}},
            clips: {{"Slash": ({clip}), {clips}}},
            damage: {{"Cut": ({cut}), "Other": (damage: 33)}},
            materials: {{"Skin": (surface_type: "Flesh"), "Steel": (surface_type: "Metal", density: 8),
                "Tin": (surface_type: "Metal", density: 5), "Fog": (density: 0)}},
            {rest})"#
        )
    }

    #[track_caller]
    pub fn empty(self, extensions: Extensions, settings: Settings) -> World {
        world_with(content(&self.ron()), extensions, settings)
    }

    #[track_caller]
    pub fn world_with(self, extensions: Extensions, settings: Settings) -> World {
        let mut world = self.empty(extensions, settings);
        world.spawn("Hero", at(0.0, 0.0, 0.0).team(1)).unwrap();
        world.spawn("Foe", at(100.0, 0.0, 180.0).team(2)).unwrap();
        world
    }

    #[track_caller]
    pub fn world(self) -> World {
        self.world_with(Extensions::default(), settings())
    }

    /// The hero alone, with a steel wall across its way.
    #[track_caller]
    pub fn at_a_wall(self) -> World {
        let mut world = self.world();
        world.despawn(FOE).unwrap();
        world.add_wall([110.0, -500.0, 0.0], [110.0, 500.0, 0.0], 20.0, Some("Steel")).unwrap();
        world
    }
}

pub fn press(world: &mut World, who: Id) {
    world.inject(who, "Input.LightAttack", Moment::Pressed).unwrap();
}

/// The hero's swing, for this many ticks.
pub fn swing_for(world: &mut World, ticks: u32) -> Vec<Event> {
    press(world, HERO);
    run(world, ticks)
}

pub fn swing(world: &mut World) -> Vec<Event> {
    swing_for(world, SWING)
}

pub fn strike(world: &mut World) -> Dealt {
    world.strike(Blow::new("Cut", HERO, FOE)).unwrap()
}

pub fn health(world: &World, who: Id) -> f64 {
    world.character(who).unwrap().health().unwrap()
}

pub fn pool(world: &World, who: Id, pool: &str) -> Option<f64> {
    world.character(who).unwrap().pool(pool)
}

/// What a closure makes of each event that fits a pattern.
macro_rules! pick {
    ($events:expr, $pattern:pat => $value:expr) => {
        $events.iter().filter_map(|event| if let $pattern = event { Some($value) } else { None }).collect::<Vec<_>>()
    };
}
pub(crate) use pick;

pub fn hits(events: &[Event]) -> Vec<Arc<Hit>> {
    pick!(events, Event::Hit(hit) => hit.clone())
}

pub fn victims(events: &[Event]) -> Vec<Id> {
    hits(events).iter().filter_map(|hit| hit.target).collect()
}

pub fn misses(events: &[Event]) -> Vec<(Id, Missed)> {
    pick!(events, Event::HitMissed { target, why, .. } => (*target, *why))
}

pub fn cues(events: &[Event]) -> Vec<Cue> {
    pick!(events, Event::Cue(cue) => (**cue).clone())
}

pub fn cue_tags(events: &[Event]) -> Vec<String> {
    pick!(events, Event::Cue(cue) => cue.tag.to_string())
}

#[track_caller]
pub fn assert_near(found: [f64; 3], wanted: [f64; 3]) {
    assert!((0..3).all(|n| (found[n] - wanted[n]).abs() < 1e-6), "{found:?} is not {wanted:?}");
}
