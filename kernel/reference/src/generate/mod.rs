//! Valid scenes from arbitrary bytes, for property tests and fuzzing.
//!
//! Numbers chosen independently would almost never cast anyone, tie or land on a limit. So values come mostly from
//! short lists that suit one another, and limits, vetoes and walls are then aimed at casts that the reference finds.
//!
//! ```
//! use fracas_reference::generate;
//!
//! let scene = generate::seeded(7, generate::scene);
//! assert_eq!(fracas_reference::pair(&scene).len(), scene.requests.len());
//! ```

mod actions;
mod characters;
mod contest;
mod dice;
mod layout;
mod limits;
mod requests;
mod rows;
mod tags;
mod verdicts;

use arbitrary::Unstructured;
use fracas_kernel::scene::Scene;

use crate::arithmetic::mix;
use dice::Dice;
use tags::Vocabulary;

/// How much of the rules a scene's definitions and requests use.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Two-role rows anchored on the asker, with no picker, face-toward role, yaw limit, clear slots or rules.
    Plain,
    Varied,
}

/// A scene of up to 150 characters that may use any rule.
///
/// About one in three is a plain crowd, for which the kernel has a path of its own: nearly everyone makes the same
/// request of simple two-role rows.
pub fn scene(u: &mut Unstructured) -> Scene {
    let dice = &mut Dice::new(u);
    let style = if dice.one_in(3) { Style::Plain } else { Style::Varied };
    let vocabulary = Vocabulary::new(dice);
    let count = match dice.below(10) {
        0..=5 => dice.between(0, 18),
        6..=8 => dice.between(19, 66),
        _ => dice.between(67, 150),
    };

    let mut scene = Scene { seed: dice.key(), tick: dice.key(), ..Scene::default() };
    scene.characters = characters::characters(dice, count, &vocabulary);
    scene.actions = actions::actions(dice, style, &vocabulary);
    scene.sets = rows::sets(dice, style, &scene.actions, &vocabulary);
    scene.requests = requests::requests(dice, style, &scene, &vocabulary);
    verdicts::judge_bodies(dice, &mut scene);
    if style == Style::Varied {
        verdicts::obstruct_casts(dice, &mut scene);
    }
    if dice.one_in(3) {
        limits::aim_slot_distance(dice, &mut scene);
    }
    scene
}

/// A few characters and many two-role rows, whose priorities, fits and weights are hard to rank and to draw among.
pub fn ranking_scene(u: &mut Unstructured) -> Scene {
    contest::scene(&mut Dice::new(u))
}

/// The scene that `make` builds from this seed, the same on every run and machine.
pub fn seeded(seed: u64, make: fn(&mut Unstructured) -> Scene) -> Scene {
    // Mixed, because the first choices read these bytes directly and small seeds are mostly zeros.
    make(&mut Unstructured::new(&mix(seed).to_le_bytes()))
}
