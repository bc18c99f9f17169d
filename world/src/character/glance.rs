//! What a renderer reads: of everyone at once, and of one character's swings.

use super::{Character, CharacterDef, CharacterRef, Id};
use crate::content::Name;
use crate::damage::WeaponDef;
use crate::space::Pose;
use crate::time::Time;
use crate::traces::Sweep;
use crate::{Swing, World};

/// The little that is needed to draw one of a crowd.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Glance<'a> {
    /// Who it is.
    pub id: Id,
    /// The kind that it was spawned as.
    pub def: &'a CharacterDef,
    /// Where the last tick found it, to blend from. After a jump it is `pose`.
    pub before: Pose,
    /// Where it stands.
    pub pose: Pose,
    /// Its team, if it has one.
    pub team: Option<u32>,
    /// Its health as a share of the most, if it has that pool.
    pub health: Option<f64>,
    /// Whether it is cast in a play.
    pub is_paired: bool,
}

/// One trace window of the clip that a character is playing, whether or not that is open.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stroke<'a> {
    /// When it opens and closes, on the clip.
    pub window: [Time; 2],
    /// Its angles.
    pub swing: &'a Swing,
    /// What it sweeps.
    pub weapon: &'a WeaponDef,
    /// From the character's middle, in centimetres.
    pub reach: f64,
    /// The place that holds that, unless it is the character's own.
    pub place: Option<&'a Name>,
    /// Whether it has been parried, or has lost its weapon.
    pub is_spent: bool,
}

impl World {
    /// Everyone, in no order that can be relied on. In a crowd this is many times sooner than asking for each.
    pub fn glance(&self, mut look: impl FnMut(Glance)) {
        let frame = &self.settings.frame;
        for it in self.roster.ecs.query::<&Character>().iter() {
            let def = &self.content.characters[it.def];
            let health = def.pools.iter().zip(&it.pools).find(|(pool, _)| pool.pool.tag() == def.health.tag());
            look(Glance {
                id: it.id,
                def,
                before: it.motion.before.to_host(frame),
                pose: it.stance.to_host(frame),
                team: it.team,
                health: health.map(|(pool, held)| held / pool.max.max(f64::MIN_POSITIVE)),
                is_paired: it.play.is_some(),
            });
        }
    }
}

impl<'a> CharacterRef<'a> {
    /// The definition of its kind.
    pub fn def(&self) -> &'a CharacterDef {
        &self.content.characters[self.state.def]
    }

    /// Where one of its sockets is, in centimetres forward and right of its middle.
    pub fn socket(&self, name: &Name) -> Option<[f64; 2]> {
        self.def().socket(name).map(Into::into)
    }

    /// The trace windows of its clip that have something to sweep.
    pub fn strokes(&self) -> Vec<Stroke<'a>> {
        let (state, content) = (self.state, self.content);
        let Some(track) = &state.track else { return Vec::new() };
        let stroke = |(n, window): (u8, &'a crate::Window)| {
            let blade = state.blade(content, window.swing()?)?;
            let sweep = Sweep { attacker: state.id, blade, track: track.number, clip: track.clip, window: n };
            let terms = sweep.terms(content);
            Some(Stroke {
                window: [window.start, window.end],
                swing: terms.swing,
                weapon: terms.weapon,
                reach: terms.reach,
                place: blade.place().map(|place| content.tags.text(place)),
                is_spent: track.spent >> n & 1 == 1,
            })
        };
        (0..).zip(&content.clips[track.clip].windows).filter_map(stroke).collect()
    }
}
