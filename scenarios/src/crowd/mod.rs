//! Crowds of any size, held the way a game would hold them. One seed gives the same crowd on every machine.
//!
//! ```
//! use fracas_scenarios::crowd::{Askers, Content, Crowd};
//!
//! let crowd = Crowd::melee(1000, 150.0, Askers::Random(10), 7);
//! let scene = crowd.scene(&Content::melee());
//! assert_eq!((scene.characters.len(), scene.requests.len()), (1000, 10));
//! ```

mod battle;
mod content;
mod generate;
pub(crate) mod layout;
mod targets;

use fracas_kernel::scene::{CharacterDef, RequestDef, Scene};

pub use battle::Battle;
pub use content::Content;
pub use generate::Askers;

/// One frame of a game, as plain arrays in which a character's id is its index.
///
/// Everyone is free and targetable, has the default radius and searches with the default settings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Crowd {
    /// Feet, in centimetres, around the origin and in no spatial order.
    /// They are multiples of 1/64 cm, so that the kernel's fixed point holds them exactly.
    pub positions: Vec<[f32; 3]>,
    /// Unit vectors on the ground.
    pub facings: Vec<[f32; 3]>,
    /// 0 or 1.
    pub teams: Vec<u32>,
    /// Bit `i` is set for a holder of tag `i` of [`Content::tags`].
    pub tags: Vec<u32>,
    /// The time until each character's blow lands. Empty where the content has no pickers.
    pub seconds_to_impact: Vec<Option<f32>>,
    /// Each character's current target. Empty where the content has no pickers.
    pub targets: Vec<Option<u32>>,
    /// The frame's requests, in order.
    pub asks: Vec<Ask>,
}

/// One request for the rows of one set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ask {
    /// The id of the character that asks.
    pub asker: u32,
    /// The set's place in [`Content::sets`].
    pub set: u32,
}

impl Crowd {
    /// The same frame as a scene, with seed and tick 0.
    ///
    /// # Panics
    ///
    /// If the crowd asks for a set that `content` lacks.
    pub fn scene(&self, content: &Content) -> Scene {
        let set_names: Vec<&String> = content.sets.keys().collect();
        Scene {
            actions: content.actions.clone(),
            sets: content.sets.clone(),
            characters: (0..self.positions.len()).map(|id| self.character(id, content)).collect(),
            requests: self.asks.iter().map(|ask| RequestDef::new(ask.asker, [set_names[ask.set as usize]])).collect(),
            ..Scene::default()
        }
    }

    fn character(&self, id: usize, content: &Content) -> CharacterDef {
        let [x, y, _] = self.facings[id];
        let held = content.tags.iter().enumerate().filter(|(bit, _)| self.tags[id] >> bit & 1 == 1);
        CharacterDef {
            facing: Some([x, y]),
            team: Some(self.teams[id]),
            tags: held.map(|(_, tag)| tag.clone()).collect(),
            seconds_to_impact: self.seconds_to_impact.get(id).copied().flatten(),
            target: self.targets.get(id).copied().flatten(),
            ..CharacterDef::new(id as u32, self.positions[id].map(f64::from))
        }
    }
}
