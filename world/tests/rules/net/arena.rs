//! The one fight that these tests vary: a hero and a foe face to face, and an onlooker.

pub use fracas_world::EventKind::*;
use fracas_world::{Content, Extensions, Id, Moment, NetSettings, Spawn, Time, World};

pub use super::rig::{Online, Side};
use crate::support::content;
pub use crate::support::{at, feet, has};

pub const HERO: Id = Id(1);
pub const FOE: Id = Id(2);
pub const ONLOOKER: Id = Id(3);

/// Each move and ability is on the input tag `Do.` and its name. `Cut` meets the foe on its tick 29.
const CONTENT: &str = r#"(
    tags: ["State.Marked"],
    characters: {"Fighter": (
        graph: "Moves", input: "Keys", ability_set: "Basics", targeting: (), styles: "Usual",
        pools: [(pool: "Vital.Health"), (pool: "Vital.Rage", start: 0), (pool: "Vital.Stamina", regen: 10)],
        speed_modifiers: [(tag: "State.Slowed", scale: 0.5)], sockets: {"spine": (-20, 0)},
        equipment: (
            places: [(place: "Place.Main", socket: "hand_r"), (place: "Place.Back", socket: "spine")],
            belt: [(input: "Do.Belt")],
        ),
    )},
    inputs: {
        "Keys": (
            keys: [(key: "J", action: "Cut"), (key: "A", action: "A"), (key: "B", action: "B")],
            mappings: [(action: "Cut", input: "Do.Cut"), (action: "A", input: "Do.A"), (action: "B", input: "Do.B")],
            chords: [(name: "Both", members: ["Do.A", "Do.B"], output: "Do.Lunge")],
        ),
        "Sword": (keys: [(key: "Q", action: "Thrust")], mappings: [(action: "Thrust", input: "Do.Lunge")]),
    },
    graphs: {"Moves": (transitions: [
        (input: "Do.Cut", to: "Cut"), (input: "Do.Lunge", to: "Lunge"), (input: "Do.Execute", to: "Execute"),
        (input: "Do.Flick", to: "Flick"), (input: "Do.Taunt", to: "Shrug", conditions: [target_within(200)]),
    ])},
    moves: {
        "Cut": (clip: "Cut"), "Flick": (clip: "Flick"), "Shrug": (clip: "Long"),
        "Lunge": (clip: "Lunge", cost: [(pool: "Vital.Stamina", amount: 5)], transitions: [(input: "Do.Lunge", to: "Lunge")]),
        "Execute": (paired: "Execute", on_failure: "Shrug"),
    },
    clips: {
        "Cut": (length: 0.6, windows: [
            (start: 0.05, end: 0.3, kind: telegraph((finds_attack: true))),
            (start: 0.3, end: 0.4, kind: trace((from: 0, damage: "Cut"))),
        ]),
        "Lunge": (
            length: 0.5, root_motion: [(at: 0.4, forward: 100)], notifies: [(name: "Whoosh", at: 0.02)],
            windows: [(start: 0.3, end: 0.45, kind: action)],
        ),
        "Roll": (length: 0.3, root_motion: [(at: 0.3, forward: -90)]),
        "Reach": (length: 0.5, notifies: [(name: "Commit", at: 0.3)]),
        "Flick": (length: 0.03), "Short": (length: 0.5), "Long": (length: 1),
    },
    damage: {"Cut": (damage: 25, effects: [EFFECTS])},
    effects: {"Lame": (duration: 0.5, tags: ["State.Slowed"])},
    abilities: {
        "Dodge": (clip: "Roll", cooldown: 0.5),
        "Guard": (lasts: while_held, held_tags: ["State.Guarding"]),
        "Aim": (policy: local_only, lasts: while_held, held_tags: ["State.Aiming"]),
        "Shout": (policy: server_initiated),
        "Grab": (does: paired("Execute")),
        "Lock": (does: lock_on),
    },
    ability_sets: {
        "Basics": (abilities: [
            (ability: "Dodge", input: "Do.Dodge", interrupts_graph: true), (ability: "Guard", input: "Do.Guard"),
            (ability: "Aim", input: "Do.Aim"), (ability: "Shout", input: "Do.Shout"), (ability: "Lock", input: "Do.Lock"),
        ]),
        "Wrestling": (abilities: [(ability: "Grab", input: "Do.Grab")]),
    },
    searches: {"Execute": (action: "Execution", owner_role: "Attacker")},
    actions: {"Execution": (roles: [(name: "Attacker"), (name: "Victim", offset: (110, 0), yaw: 180)])},
    timelines: {"Execution": (release: when_all_finish, roles: {"Attacker": (clip: "Short"), "Victim": (clip: "Long")})},
    items: {
        "Sword": (
            equippable: (input: "Sword", tags: ["Gear.Sword"]), look: "Blade",
            stow_places: [(place: "Place.Back", draw_clip: "Reach", stow_clip: "Reach")],
        ),
        "Potion": (),
    },
    style_sets: {"Usual": (styles: [(presenter: "Flare")])},
)"#;

pub struct Arena {
    pub content: Content,
    pub extensions: Extensions,
    pub net: NetSettings,
    pub hero: Spawn,
    pub foe: Spawn,
}

/// With an update on every tick.
pub fn arena() -> Arena {
    edited(&[])
}

/// With the hit effects of `Cut`.
pub fn cutting(effects: &str) -> Arena {
    edited(&[("EFFECTS", effects)])
}

/// With pieces of the content's text replaced.
#[track_caller]
pub fn edited(edits: &[(&str, &str)]) -> Arena {
    let ron = edits.iter().fold(CONTENT.to_owned(), |ron, (from, to)| {
        assert!(ron.contains(from), "{from}");
        ron.replace(from, to)
    });
    Arena {
        content: content(&ron.replace("EFFECTS", "")),
        extensions: Extensions::default(),
        net: NetSettings { update_interval: Time::ZERO, ..NetSettings::default() },
        hero: at(0.0, 0.0, 0.0).team(1),
        foe: at(150.0, 0.0, 180.0).team(2),
    }
}

impl Arena {
    /// A client joins for each of `players`, in order.
    #[track_caller]
    pub fn played_by(self, players: &[Id]) -> Online {
        let mut online = Online::with(self.content, self.extensions, self.net);
        for spawn in [self.hero, self.foe, at(0.0, -1000.0, 90.0).team(1)] {
            online.server.world.spawn("Fighter", spawn).unwrap();
        }
        players.iter().for_each(|&id| _ = online.join(id));
        online
    }

    /// The hero's client, and then the onlooker's.
    #[track_caller]
    pub fn watched(self) -> Online {
        self.played_by(&[HERO, ONLOOKER])
    }
}

impl Online {
    /// The first client's world.
    pub fn own(&mut self) -> &mut World {
        &mut self.clients[0].world
    }

    /// The first client presses `Do.` and a name, and then some ticks pass.
    #[track_caller]
    pub fn press(&mut self, name: &str, ticks: u32) {
        self.give(name, Moment::Pressed, ticks);
    }

    #[track_caller]
    pub fn give(&mut self, name: &str, moment: Moment, ticks: u32) {
        let id = self.own().player().unwrap();
        self.own().inject(id, &format!("Do.{name}"), moment).unwrap();
        self.run(ticks);
    }

    /// On the server, facing the way of -X.
    pub fn put(&mut self, id: Id, x: f64, y: f64) {
        self.server.world.set_pose(id, at(x, y, 180.0).pose).unwrap();
    }

    /// On each side, the ticks of a kind of event, such as `5 | 0 | 10 11`.
    pub fn ticks(&self, kind: fracas_world::EventKind) -> String {
        let ticks = |side: &Side| Vec::from_iter(side.ticks_of(kind).iter().map(u64::to_string)).join(" ");
        self.each(|side| if side.count(kind) == 0 { "-".into() } else { ticks(side) }).join(" | ")
    }
}

/// What a closure makes of each of a side's events that fits a pattern, with its tick.
macro_rules! found {
    ($side:expr, $pattern:pat => $value:expr) => {
        Vec::from_iter(
            $side.events.iter().filter_map(|(tick, it)| if let $pattern = it { Some((*tick, $value)) } else { None }),
        )
    };
}
pub(super) use found;
