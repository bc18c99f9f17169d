//! A game's code that objects to nothing, so that the baselines give the same answers without calling any.

use fracas_kernel::{BodyRef, Hooks, Picker, RowRule, Walls};

pub const RULE: &str = "rule";
pub const SCORER: &str = "scorer";
pub const HOOKS: Hooks = Hooks { rules: &[(RULE, &Lenient)], pickers: &[(SCORER, &Lenient)], walls: Some(&Lenient) };

struct Lenient;

impl RowRule for Lenient {
    fn is_thread_safe(&self) -> bool {
        true
    }
}

impl Picker for Lenient {
    fn score(&self, _: BodyRef, _: BodyRef) -> Option<f32> {
        Some(0.0)
    }

    fn is_thread_safe(&self) -> bool {
        true
    }
}

impl Walls for Lenient {
    fn blocks(&self, _: [f64; 3], _: f32) -> bool {
        false
    }

    fn is_thread_safe(&self) -> bool {
        true
    }
}
