//! The tags that a scene's characters hold and its definitions test.

use super::dice::Dice;

/// `Armed.Sword` satisfies `Armed`, and `ArmedGuard` only looks as if it did.
const COMMON: [&str; 7] = ["Stunned", "Armed", "Armed.Sword", "Armed.Sword.Long", "ArmedGuard", "Kind", "Kind.Heavy"];

pub struct Vocabulary {
    /// Held by few characters. There are none, or enough to fill several words of a bit set.
    pub rare: Vec<String>,
    /// One list in this many tests anything.
    gate_odds: usize,
}

impl Vocabulary {
    pub fn new(dice: &mut Dice) -> Self {
        let count = match dice.below(12) {
            0..=8 => 0,
            9 | 10 => dice.between(24, 70),
            _ => dice.between(101, 140),
        };
        let mut rare: Vec<_> = (0..count)
            .map(|index| match index % 4 {
                0 => format!("Mark{}", index / 4),
                1 => format!("Mark{}.Left", index / 4),
                2 => format!("Mark{}.Right", index / 4),
                _ => format!("Mark{}.Left.Deep", index / 4),
            })
            .collect();
        dice.shuffle(&mut rare);
        Self { rare, gate_odds: dice.pick(&[5, 10, 16, 32]) }
    }

    pub fn tag(&self, dice: &mut Dice) -> String {
        if !self.rare.is_empty() && dice.one_in(4) { dice.pick(&self.rare) } else { dice.pick(&COMMON).into() }
    }

    /// A character's tags, some of them repeated or more exact than any test.
    pub fn held(&self, dice: &mut Dice) -> Vec<String> {
        let mut tags = dice.several(0, 5, |dice| dice.pick(&COMMON).to_string());
        tags.extend(dice.several(0, self.rare.len() / 8, |dice| dice.pick(&self.rare)));
        tags.extend(dice.maybe(4, |dice| format!("{}.Untested", self.tag(dice))));
        tags
    }

    /// A required or blocked list, usually empty.
    pub fn gate(&self, dice: &mut Dice) -> Vec<String> {
        if !dice.one_in(self.gate_odds) {
            return Vec::new();
        }
        let length = dice.pick(&[1, 1, 1, 2]);
        (0..length).map(|_| self.tag(dice)).collect()
    }
}
