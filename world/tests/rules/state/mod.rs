//! The world as a library: its state, and a game's own components.

mod snapshots;
mod stepping;

use fracas_world::{Id, Spawn, World};

use crate::support::at;

/// A swing that lands at 0.3 s, and an execution that kills at 0.5 s.
pub const DUEL: &str = r#"(
    characters: {"Fighter": (graph: "Moves", input: "Keys", pools: [(pool: "Vital.Health")])},
    inputs: {"Keys": (
        keys: [(key: "J", action: "Cut"), (key: "E", action: "Execute")],
        mappings: [(action: "Cut", input: "Input.LightAttack"), (action: "Execute", input: "Input.Execute")],
    )},
    graphs: {"Moves": (transitions: [(input: "Input.LightAttack", to: "Cut"), (input: "Input.Execute", to: "Execute")])},
    moves: {"Cut": (clip: "Cut"), "Execute": (paired: "Execute", on_failure: "Shrug"), "Shrug": (clip: "Paired")},
    clips: {"Cut": (length: 0.6, windows: [(start: 0.3, end: 0.4, kind: trace((from: 0, damage: "Cut")))]), "Paired": (length: 1)},
    damage: {
        "Cut": (damage: 25, effects: [(effect: cues((attacker: ["Cue.Cut"]))), (effect: hit_stop(()), sides: [attacker])]),
        "Execution": (damage: 100),
    },
    searches: {"Execute": (action: "Execution", owner_role: "Attacker")},
    actions: {"Execution": (roles: [(name: "Attacker"), (name: "Victim", offset: (110, 0), yaw: 180)])},
    timelines: {"Execution": (
        roles: {"Attacker": (clip: "Paired"), "Victim": (clip: "Paired")},
        events: [(at: 0.5, role: "Victim", does: damage((config: "Execution", from: "Attacker")))],
    )},
)"#;

pub fn face_off(world: &mut World, [hero, enemy]: [fracas_world::Control; 2]) -> [Id; 2] {
    [Spawn { control: hero, ..at(0.0, 0.0, 0.0) }, Spawn { control: enemy, ..at(150.0, 0.0, 180.0) }]
        .map(|spawn| world.spawn("Fighter", spawn).unwrap())
}
