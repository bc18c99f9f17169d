//! What the other rules stand on.

mod abilities;
mod ability_scripts;
mod buffer;
mod clips;
mod conditions;
mod effects;
mod extensions;
mod graph;
mod manual;
mod tags;
mod targeting;
mod validation;
mod vitals;

/// Tables for a search, `Grab`, that finds an enemy about a metre ahead.
const GRAB: &str = r#"actions: {"Grab": (roles: [(name: "Taker"), (name: "Taken", offset: (100, 0), yaw: 180)])},
    searches: {"Grab": (action: "Grab", owner_role: "Taker")}"#;
