//! Walking, root motion, and being carried to a slot.

use glam::DVec2;
use serde::Serialize;

use crate::character::Character;
use crate::content::Linked;
use crate::error::{Error, require};
use crate::space::{self, Stance, heading, turned, turned_within};
use crate::time::Time;
use crate::walls::Level;
use crate::{Id, World};

/// A host that moves a character farther than this between two ticks has teleported it.
const LONGEST_HOST_STRIDE_CM: f64 = 500.0;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Motion {
    /// Where it stood when swings were last swept.
    pub before: Stance,
    /// At most 1 long.
    pub steer: DVec2,
    /// The way that its move is turning it.
    pub aim: Option<DVec2>,
    /// A velocity that parts it from others, in centimetres a tick.
    pub push: DVec2,
    /// Whether it has moved, or been found in the way, since it last looked for overlaps.
    pub is_unsettled: bool,
    pub is_carried: bool,
    /// Whether the host that moves it has done so since the last tick.
    pub is_placed: bool,
    /// Set by its play for one tick.
    pub carry: Option<Carry>,
    /// What is left of a retreat, and its time.
    pub retreat: Option<(DVec2, Time)>,
    /// Kept only for a host that moves it.
    pub wanted: Option<Stance>,
}

/// One tick's travel toward a slot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Carry {
    pub slot: Stance,
    /// Of the way that is left.
    pub share: f64,
    pub farthest: f64,
}

impl Motion {
    pub fn new(before: Stance) -> Self {
        let (steer, push) = Default::default();
        Self {
            before,
            steer,
            aim: None,
            push,
            is_unsettled: true,
            is_carried: false,
            is_placed: false,
            carry: None,
            retreat: None,
            wanted: None,
        }
    }
}

impl Character {
    pub(crate) fn top_speed(&self, content: &Linked) -> f64 {
        let def = &content.characters[self.def];
        let from_tags =
            def.speed_modifiers.iter().filter(|it| content.tags.has(&self.tags, it.tag.tag())).map(|it| it.scale);
        let from_effects = self.effects.iter().map(|active| content.effects[active.def].speed_scale);
        // Bounded, so that a pile of boosts is never infinite.
        from_tags.chain(from_effects).fold(def.speed, |speed, scale| (speed * scale).min(1e9))
    }

    /// Puts it somewhere. A blade sweeps along a host's own moves, but a jump is no part of a swing.
    pub(crate) fn place(&mut self, stance: Stance) {
        if self.host_moves && !std::mem::replace(&mut self.motion.is_placed, true) {
            self.motion.before = self.stance;
        }
        if !self.host_moves || self.motion.before.feet.distance(stance.feet) > LONGEST_HOST_STRIDE_CM {
            self.motion.before = stance;
        }
        (self.stance, self.motion.is_unsettled) = (stance, true);
    }

    /// Moves it by one tick, after its clip has advanced. `most_turn` is a rotation, and `look_at` is where its lock stands.
    pub(crate) fn travel(
        &mut self,
        content: &Linked,
        level: Level,
        (tick, most_turn): (Time, DVec2),
        look_at: impl FnOnce(Id) -> Option<DVec2>,
    ) {
        let (def, Stance { feet, mut facing }) = (&content.characters[self.def], self.stance);
        let (mut way, turn_toward) = (DVec2::ZERO, |facing, toward| turned_within(facing, toward, most_turn));
        let carry = self.motion.carry.take();
        self.motion.is_carried = carry.is_some();
        if let Some(Carry { slot, share, farthest }) = carry.as_ref() {
            way = ((slot.ground() - feet.truncate()) * *share).clamp_length_max(*farthest);
            facing = turned(facing, slot.facing, *share);
        } else if let Some(track) = &self.track {
            let clip = &content.clips[track.clip];
            if let Some(aim) = self.motion.aim {
                facing = turn_toward(facing, aim);
                self.motion.aim.take_if(|aim| *aim == facing);
            }
            if clip.root_motion.last().is_some_and(|last| track.before < last.at) {
                let ((from, yaw_before), (to, yaw)) = (clip.root_at(track.before), clip.root_at(track.time));
                let start_facing = if yaw_before == 0.0 { facing } else { heading(-yaw_before).rotate(facing) };
                way = start_facing.rotate(to - from);
                if yaw != yaw_before {
                    facing = heading(yaw - yaw_before).rotate(facing).normalize();
                }
            }
        } else if self.play.is_none() || !content.tags.has(&self.tags, content.tags.known.paired) {
            if self.motion.steer != DVec2::ZERO {
                way = self.motion.steer * (self.top_speed(content) * tick.seconds());
            }
            let toward = self.lock.and_then(look_at).map_or(way, |lock| lock - feet.truncate());
            if let Some(toward) = toward.try_normalize() {
                facing = turn_toward(facing, toward);
            }
        }

        if let Some((left, time)) = self.motion.retreat {
            let step = if time > tick { left * tick.over(time) } else { left };
            self.motion.retreat = (time > tick).then_some((left - step, time - tick));
            way += step;
        }
        if self.play.is_none() {
            way += self.motion.push;
        }
        if !std::mem::take(&mut self.motion.is_placed) {
            self.motion.before = self.stance;
        }
        if self.host_moves {
            self.motion.wanted = Some(Stance { feet: feet + way.extend(0.0), facing });
            return;
        }
        self.stance.facing = facing;
        if way != DVec2::ZERO {
            self.stance.feet = level.slide(feet, way, def.radius);
            self.motion.is_unsettled = true;
        }
    }
}

/// # Movement
impl World {
    /// Has a character walk in a direction of the host's frame until it is told otherwise. A length of 1 or more is its
    /// top speed, and zero stops it. It stands still during a clip or a paired action, and its steering aims its next target.
    pub fn steer<T: Into<f64>>(&mut self, id: Id, direction: impl Into<[T; 3]>) -> Result<(), Error> {
        let direction = space::direction(&self.settings.frame, direction.into().map(Into::into)).truncate();
        require(direction.length_squared().is_finite(), "a direction", "finite")?;
        self.require_control(id)?;
        self.roster.get_mut(id).map(|character| character.motion.steer = direction.clamp_length_max(1.0))
    }
}
