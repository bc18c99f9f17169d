//! A game's own rules, pickers and walls.
//!
//! Hooks must be pure: the kernel may ask the same thing any number of times, in any order. They are `Sync` so
//! that one type serves threaded and unthreaded calls; a `Mutex` round any state that is not will do.

use crate::answer::Cast;
use crate::bodies::{Bodies, BodyRef};
use crate::error::Error;
use crate::library::RowRef;

/// Vetoes candidates or casts for the rows that name it. Line of sight is such a rule.
pub trait RowRule: Sync {
    /// Whether `asker` may cast `body`, which has passed the tag tests.
    fn allows_candidate(&self, asker: BodyRef, body: BodyRef) -> bool {
        let _ = (asker, body);
        true
    }

    /// Whether a cast may go on to placement. It is asked again for each optional role that is tried.
    fn allows_cast(&self, cast: CastRef) -> bool {
        let _ = cast;
        true
    }

    /// Whether it may be called from other threads than the one that called the kernel.
    fn is_thread_safe(&self) -> bool {
        false
    }
}

/// Scores the bodies that a [custom picker](crate::PickerDef::Custom) finds.
pub trait Picker: Sync {
    /// Higher is better. `None`, or a score that is not finite, passes over the body.
    fn score(&self, asker: BodyRef, body: BodyRef) -> Option<f32>;

    /// Whether it may be called from other threads than the one that called the kernel.
    fn is_thread_safe(&self) -> bool {
        false
    }
}

/// The level's solid things, for actions that require clear slots.
pub trait Walls: Sync {
    /// Whether a body of `radius` centimetres would overlap a wall at `slot`, which is in the host's frame.
    fn blocks(&self, slot: [f64; 3], radius: f32) -> bool;

    /// Whether it may be called from other threads than the one that called the kernel.
    fn is_thread_safe(&self) -> bool {
        false
    }
}

/// The game's code for one call. It is only borrowed, so it can look into the game's physics world.
#[derive(Clone, Copy, Default)]
pub struct Hooks<'a> {
    /// Rules, under the names that rows use.
    pub rules: &'a [(&'a str, &'a dyn RowRule)],
    /// Pickers, under the names that custom pickers use.
    pub pickers: &'a [(&'a str, &'a dyn Picker)],
    /// With none, only bystanders block a slot.
    pub walls: Option<&'a dyn Walls>,
}

impl<'a> Hooks<'a> {
    /// No rules, pickers or walls.
    pub const NONE: Self = Self { rules: &[], pickers: &[], walls: None };

    pub(crate) fn rule(&self, name: &str) -> Result<&'a dyn RowRule, Error> {
        named(self.rules, "rule", name)
    }

    pub(crate) fn picker(&self, name: &str) -> Result<&'a dyn Picker, Error> {
        named(self.pickers, "custom picker", name)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.pickers.is_empty() && self.walls.is_none()
    }

    pub(crate) fn are_thread_safe(&self) -> bool {
        self.rules.iter().all(|(_, rule)| rule.is_thread_safe())
            && self.pickers.iter().all(|(_, picker)| picker.is_thread_safe())
            && self.walls.is_none_or(Walls::is_thread_safe)
    }
}

fn named<T: Copy>(hooks: &[(&str, T)], kind: &'static str, name: &str) -> Result<T, Error> {
    match hooks.iter().find(|(known, _)| *known == name) {
        Some(&(_, hook)) => Ok(hook),
        None => Err(Error::unknown(kind, name, hooks.iter().map(|&(known, _)| known))),
    }
}

/// A cast on its way to placement, as a [`RowRule`] sees it.
#[derive(Clone, Copy)]
pub struct CastRef<'a> {
    pub(crate) bodies: &'a Bodies,
    pub(crate) row: RowRef<'a>,
    pub(crate) asker: BodyRef<'a>,
    pub(crate) cast: Cast,
}

impl<'a> CastRef<'a> {
    /// The row that is being tried.
    pub fn row(&self) -> RowRef<'a> {
        self.row
    }

    /// The character that asked.
    pub fn asker(&self) -> BodyRef<'a> {
        self.asker
    }

    /// The id in each role.
    pub fn ids(&self) -> Cast {
        self.cast
    }

    /// Who takes a role, if anyone.
    pub fn member(&self, role: usize) -> Option<BodyRef<'a>> {
        self.bodies.get(self.cast.get(role)?).ok()
    }
}
