//! The pairing rules, written to be read rather than to be fast.
//!
//! Tests compare the kernel with this crate bit for bit. That means something only while the two share no logic, so
//! the rules here take nothing from the kernel but its plain data types. Every formula is that of `docs/arithmetic.md`.
//!
//! A scene must be valid: the functions here may panic on one that the kernel would reject.
//!
//! ```
//! use fracas_kernel::scene::{CharacterDef, RequestDef, Scene};
//! use fracas_kernel::{ActionDef, RoleDef, RowDef};
//!
//! let mut scene = Scene::default();
//! scene.actions.insert("Grab".into(), ActionDef::new([RoleDef::new("Attacker"), RoleDef::new("Victim")]));
//! scene.sets.insert("Grabs".into(), vec![RowDef::new("Grab", "Attacker")]);
//! scene.characters = vec![CharacterDef::new(1, [0.0; 3]), CharacterDef::new(2, [30.0, 40.0, 0.0])];
//! scene.requests = vec![RequestDef::new(1, ["Grabs"])];
//!
//! let grab = fracas_reference::find(&scene).remove(0).unwrap();
//! assert_eq!((grab.cast, grab.fit), (vec![Some(1), Some(2)], 50.0));
//! ```

mod arithmetic;
mod body;
pub mod compare;
mod formation;
pub mod generate;
mod ranking;
mod row;
mod search;

use fracas_kernel::Refusal;
use fracas_kernel::scene::Scene;

/// What one request gets back.
pub type Outcome = Result<Fit, Refusal>;

/// A row that fits, with its cast.
#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    /// The row's set, or `None` for a request that names an action.
    pub set: Option<String>,
    /// The row's number within its set, disabled rows included.
    pub row: usize,
    /// The id in each role, by the role's place in its action.
    pub cast: Vec<Option<u32>>,
    /// The largest distance from a cast member to its slot, in centimetres.
    pub fit: f32,
}

/// The top-ranked row of every request, each taken alone.
pub fn find(scene: &Scene) -> Vec<Outcome> {
    scene.requests.iter().map(|request| Ok(ranking::rank(scene, request, &[])?.remove(0).found)).collect()
}

/// A drawn row for every request in turn, each cast being busy for all later requests.
pub fn pair(scene: &Scene) -> Vec<Outcome> {
    let mut claimed = Vec::new();
    let mut outcomes = Vec::new();
    for request in &scene.requests {
        let outcome = ranking::rank(scene, request, &claimed).map(|rows| ranking::draw(scene, request, &rows));
        if let Ok(found) = &outcome {
            claimed.extend(found.cast.iter().flatten());
        }
        outcomes.push(outcome);
    }
    outcomes
}

/// Every fitting row of the request at this index, by priority, fit and order. Empty if it is refused.
pub fn ranked(scene: &Scene, request: usize) -> Vec<Fit> {
    let rows = ranking::rank(scene, &scene.requests[request], &[]).unwrap_or_default();
    rows.into_iter().map(|row| row.found).collect()
}
