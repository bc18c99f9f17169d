//! The geometry of a sweep.
//!
//! A blade is a segment from its wielder's middle. It covers a sector as it turns, while both fighters move. The tests
//! take that motion in short steps and widen the blade by half of one, so they can be generous by a step but never
//! miss, however low the tick rate.

use glam::DVec2;

use crate::space::{heading, nearest_on_segment};

pub(super) const STEP_CM: f64 = 2.0;
const MOST_STEPS: f64 = 256.0;

/// A blade that turns evenly, about a middle that moves evenly.
#[derive(Clone, Copy)]
pub(super) struct Fan {
    pub path: [DVec2; 2],
    /// A unit vector.
    pub start: DVec2,
    pub degrees: f64,
    pub reach: f64,
    pub half_width: f64,
}

/// One step of a fan, about the origin. It is no wider than a right angle.
struct Sector {
    /// The second is to the right of the first.
    tips: [DVec2; 2],
    reach: f64,
    /// How near to it a point must be to touch it.
    room: f64,
}

impl Fan {
    /// Whether it touches a circle that moves evenly between two places.
    pub fn touches(&self, [from, to]: [DVec2; 2], radius: f64) -> bool {
        let path = [from - self.path[0], to - self.path[1]];
        nearest_on_segment(path, DVec2::ZERO).length() <= self.reach + self.half_width + radius
            && self.steps(path, radius).any(|(sector, centre)| sector.touches(centre))
    }

    /// The point of a thick segment's middle line where it first meets that, if it does.
    pub fn meets(&self, ends: [DVec2; 2], half_thickness: f64) -> Option<DVec2> {
        self.steps(self.path, half_thickness)
            .find_map(|(sector, middle)| Some(middle + sector.meets(ends.map(|end| end - middle))?))
    }

    /// A circle that holds the blade all along, as its middle and radius.
    pub fn bounds(&self) -> (DVec2, f64) {
        let [from, to] = self.path;
        let (tip, margin) = (self.start * self.reach, self.half_width + from.distance(to) / 2.0);
        // Of a narrow sector, the tips are the farthest from a point halfway along its middle.
        let middle =
            if self.degrees.abs() <= 120.0 { (tip + heading(self.degrees).rotate(tip)) / 4.0 } else { DVec2::ZERO };
        (from.midpoint(to) + middle, tip.distance(middle) + margin)
    }

    /// Each step's sector, and where a path is halfway through that step.
    fn steps(&self, [from, to]: [DVec2; 2], radius: f64) -> impl Iterator<Item = (Sector, DVec2)> {
        let travel = from.distance(to);
        let steps = (travel / STEP_CM).min(MOST_STEPS).max(self.degrees.abs() / 90.0).ceil().max(1.0);
        let (turn, room) = (heading(self.degrees / steps), radius + self.half_width + travel / steps / 2.0);
        let mut tip = self.start * self.reach;
        (0..steps as u32).map(move |step| {
            let first = tip;
            tip = turn.rotate(first);
            let tips = if self.degrees < 0.0 { [tip, first] } else { [first, tip] };
            (Sector { tips, reach: self.reach, room }, from.lerp(to, (f64::from(step) + 0.5) / steps))
        })
    }
}

impl Sector {
    fn touches(&self, point: DVec2) -> bool {
        let [left, right] = self.tips;
        let is_near =
            |tip| nearest_on_segment([DVec2::ZERO, tip], point).distance_squared(point) <= self.room * self.room;
        let is_between = left.perp_dot(point) > 0.0 && point.perp_dot(right) > 0.0;
        (is_between && point.length() <= self.reach + self.room) || is_near(left) || is_near(right)
    }

    /// A segment's nearest point to a sector is on an edge's line, or is its nearest to the middle or a tip, or an end.
    fn meets(&self, ends @ [a, b]: [DVec2; 2]) -> Option<DVec2> {
        let crossings = self.tips.map(|tip| {
            let share = tip.perp_dot(a) / tip.perp_dot(a - b);
            if share.is_finite() { a.lerp(b, share.clamp(0.0, 1.0)) } else { a }
        });
        let [left, right] = self.tips;
        let nearest = [DVec2::ZERO, left, right].map(|corner| nearest_on_segment(ends, corner));
        let touched = crossings.into_iter().chain(nearest).chain(ends).filter(|&point| self.touches(point));
        touched.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }
}

// A sweep pads these bounds, which hides a small fault in them from the tests of whole swings.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bounds_hold_the_whole_blade_and_hug_a_narrow_sweep() {
        let (path, start) = ([DVec2::new(500.0, -300.0), DVec2::new(530.0, -260.0)], heading(25.0));
        for degrees in (-360..=360).step_by(10).map(f64::from) {
            let fan = Fan { path, start, degrees, reach: 200.0, half_width: 5.0 };
            let (middle, radius) = fan.bounds();
            let tips = (0..=20).map(|n| heading(degrees * f64::from(n) / 20.0).rotate(start) * fan.reach);
            let ends = tips.chain([DVec2::ZERO]).flat_map(|end| path.map(|from| from + end));
            let needed = ends.map(|end| end.distance(middle) + fan.half_width).fold(0.0, f64::max);
            assert!(needed <= radius + 1e-9, "{degrees}: {needed} {radius}");
            // The half width and half of the path come to 30.
            let most = if degrees.abs() <= 30.0 { 110.0 } else { fan.reach } + 30.0;
            assert!(radius <= most + 1e-9, "{degrees}: {radius}");
        }
    }
}
