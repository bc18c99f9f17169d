//! Draws a crowd from a seed.

use oorandom::Rand32;

use super::content::{MELEE_TAGS, MIXED_SETS, MIXED_TAGS, TagShare};
use super::{Ask, Crowd, layout, targets};

const SHARE_STRIKING: f32 = 1.0 / 3.0;

/// Who asks in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Askers {
    /// Everyone, in id order.
    Everyone,
    /// This many different characters, or all if there are fewer, in random order.
    Random(usize),
}

impl Crowd {
    /// A crowd for [`Content::melee`](super::Content::melee), spread evenly with a square of side `spacing`
    /// centimetres for each character.
    pub fn melee(characters: usize, spacing: f32, askers: Askers, seed: u64) -> Self {
        let rng = &mut Rand32::new(seed);
        let positions = layout::uniform(characters, spacing, rng);
        populate(positions, &MELEE_TAGS, 1, askers, rng)
    }

    /// A crowd for [`Content::mixed`](super::Content::mixed). Half stand in clumps of about a hundred at a spacing of
    /// 100 cm, among the other half at 300 cm. Each asks for a random set.
    pub fn mixed(characters: usize, askers: Askers, seed: u64) -> Self {
        let rng = &mut Rand32::new(seed);
        let positions = layout::clumped(characters, rng);
        Self {
            seconds_to_impact: (0..characters).map(|_| seconds_to_impact(rng)).collect(),
            targets: targets::nearby(&positions, rng),
            ..populate(positions, &MIXED_TAGS, MIXED_SETS, askers, rng)
        }
    }
}

fn populate(positions: Vec<[f32; 3]>, tags: &[TagShare], sets: u32, askers: Askers, rng: &mut Rand32) -> Crowd {
    let characters = positions.len();
    let mut ids: Vec<u32> = (0..characters as u32).collect();
    Crowd {
        positions,
        facings: (0..characters).map(|_| layout::direction(rng)).map(|[x, y]| [x, y, 0.0]).collect(),
        teams: (0..characters).map(|_| rng.rand_range(0..2)).collect(),
        tags: (0..characters).map(|_| held_tags(tags, rng)).collect(),
        asks: {
            if let Askers::Random(count) = askers {
                layout::shuffle(&mut ids, rng);
                ids.truncate(count);
            }
            ids.into_iter().map(|asker| Ask { asker, set: rng.rand_range(0..sets) }).collect()
        },
        ..Crowd::default()
    }
}

fn held_tags(tags: &[TagShare], rng: &mut Rand32) -> u32 {
    tags.iter().enumerate().map(|(bit, &(_, share))| u32::from(rng.rand_float() < share) << bit).sum()
}

/// Sixteenths of a second, so that blows tie as they do on a fixed tick.
fn seconds_to_impact(rng: &mut Rand32) -> Option<f32> {
    (rng.rand_float() < SHARE_STRIKING).then(|| rng.rand_range(0..16) as f32 / 16.0)
}
