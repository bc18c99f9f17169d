//! What stands in the way: the world's own walls, and a host's.

use std::sync::Arc;

use fracas_kernel::{Frame, MAX_COORDINATE};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::World;
use crate::content::{Key, Linked};
use crate::damage::MaterialDef;
use crate::error::{Error, require};
use crate::extend::Physics;
use crate::space::{self, nearest_on_segment};

/// A segment on the ground with a thickness, as tall as the world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Wall {
    pub ends: [DVec2; 2],
    pub half_thickness: f64,
    pub material: Option<Key<MaterialDef>>,
}

impl Wall {
    /// Whether [`World::add_wall`] could have made it.
    pub fn suits(&self, content: &Linked) -> bool {
        self.ends.iter().all(|end| end.abs().max_element() <= MAX_COORDINATE && end.is_finite())
            && (0.5..=1e6).contains(&self.half_thickness)
            && self.material.is_none_or(|key| content.materials.holds(key))
    }

    /// A quick test that may say yes wrongly.
    pub fn may_be_within(&self, distance: f64, point: DVec2) -> bool {
        let ([a, b], margin) = (self.ends, distance + self.half_thickness);
        (a.min(b) - margin).cmple(point).all() && point.cmple(a.max(b) + margin).all()
    }

    /// The way out of its surface at a point of its middle line, on the side of someone who looks at that.
    pub fn normal(&self, point: DVec2, onlooker: DVec2) -> DVec2 {
        let (toward, across) = (onlooker - point, (self.ends[1] - self.ends[0]).perp());
        let out = if self.ends.contains(&point) { toward } else { across * across.dot(toward).signum() };
        out.normalize_or(DVec2::X)
    }

    /// How far a circle must move to be clear of it, if it is not.
    fn escape(&self, centre: DVec2, radius: f64) -> Option<DVec2> {
        let (away, room) = (centre - nearest_on_segment(self.ends, centre), radius + self.half_thickness);
        let across = || (self.ends[1] - self.ends[0]).perp().normalize_or(DVec2::X);
        (away.length_squared() < room * room)
            .then(|| away.try_normalize().unwrap_or_else(across) * (room - away.length()))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Level<'a> {
    walls: &'a [Wall],
    physics: Option<&'a dyn Physics>,
    frame: &'a Frame,
}

impl<'a> Level<'a> {
    pub fn new(walls: &'a [Wall], physics: Option<&'a dyn Physics>, frame: &'a Frame) -> Self {
        Self { walls, physics, frame }
    }

    pub fn overlaps(&self, feet: DVec3, radius: f64) -> bool {
        self.walls.iter().any(|wall| wall.escape(feet.truncate(), radius).is_some())
            || self.physics.is_some_and(|physics| physics.blocks(self.frame.from_centimetres(feet.into()), radius))
    }

    /// Where a circle ends up when it tries to move, sliding along what it meets and staying within range.
    #[inline]
    pub fn slide(&self, from: DVec3, by: DVec2, radius: f64) -> DVec3 {
        let ground = from.truncate();
        let mut to =
            if self.walls.is_empty() { ground + by } else { self.slide_along_walls(ground, by, radius) }.extend(from.z);
        if let Some(physics) = self.physics {
            let [host_from, host_to] = [from, to].map(|feet| self.frame.from_centimetres(feet.into()));
            let reached = physics.slide(host_from, host_to, radius);
            if reached != host_to {
                to = Some(DVec3::from(self.frame.to_centimetres(reached)))
                    .filter(|feet| feet.is_finite())
                    .unwrap_or(from);
            }
        }
        to.clamp(DVec3::splat(-MAX_COORDINATE), DVec3::splat(MAX_COORDINATE))
    }

    fn slide_along_walls(&self, from: DVec2, by: DVec2, radius: f64) -> DVec2 {
        const MOST_STEPS: f64 = 4096.0;
        const TOUCHING: f64 = 1e-6;
        let length = by.length();
        let near = || self.walls.iter().filter(move |wall| wall.may_be_within(radius + length, from));
        let Some(thinnest) = near().map(|wall| wall.half_thickness).reduce(f64::min) else { return from + by };
        // No step is long enough to take the centre past a wall's middle. A move too long for that stops short.
        let longest = (radius + thinnest) / 2.0;
        let steps = (length / longest).ceil().clamp(1.0, MOST_STEPS);
        let step = (by / steps).clamp_length_max(longest);
        let depth = |at| near().filter_map(|wall| wall.escape(at, radius)).map(DVec2::length).sum::<f64>();
        let try_step = |at: DVec2, step: DVec2| {
            let freed = near().fold(at + step, |at, wall| at + wall.escape(at, radius).unwrap_or_default());
            // In a tight corner, leaving one wall means entering another.
            (depth(freed) <= depth(at) + TOUCHING).then_some(freed)
        };
        // One that was put down inside a wall comes out on its own side first.
        let mut at = try_step(from, DVec2::ZERO).unwrap_or(from);
        for _ in 0..steps as u32 {
            let Some(freed) = try_step(at, step) else { break };
            at = freed;
        }
        at
    }
}

/// # Walls
impl World {
    /// Adds a wall between two points in the host's frame. It stops characters, blocks slots and is scenery to a swing.
    ///
    /// Each mover looks at each wall, so a level of more than a few hundred belongs in the host's own [`Physics`].
    pub fn add_wall(
        &mut self,
        from: [f64; 3],
        to: [f64; 3],
        thickness_cm: f64,
        material: Option<&str>,
    ) -> Result<(), Error> {
        self.require_authority()?;
        let frame = &self.settings.frame;
        let ends = [space::point(frame, from)?.truncate(), space::point(frame, to)?.truncate()];
        require((1.0..=1e6).contains(&thickness_cm), "a wall's thickness", "from 1 cm to 10 km")?;
        let material = material.map(|name| self.content.materials.find(name)).transpose()?;
        Arc::make_mut(&mut self.state.walls).push(Wall { ends, half_thickness: thickness_cm / 2.0, material });
        Ok(())
    }

    /// Has a host's physics stop characters and block slots too. It is no part of a snapshot.
    pub fn set_physics(&mut self, physics: Option<Arc<dyn Physics>>) {
        self.physics = physics;
    }
}
