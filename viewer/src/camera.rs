//! From the ground to the screen. X runs right and Y runs down, so a character's right hand is on its right.

use egui::{Pos2, Rect, Vec2, vec2};

/// A place on the ground, in centimetres. It is wider than the screen's numbers, as a fight may be 300 km out.
pub type Ground = [f64; 2];

/// The centimetres across the stage's shorter side: for a duel, and at the two ends of the zoom.
pub const DUEL_SPAN: f64 = 820.0;
const SPANS: [f64; 2] = [150.0, 1e8];
/// In seconds.
const FOLLOW_LAG: f64 = 0.2;

pub fn ground([x, y, _]: [f64; 3]) -> Ground {
    [x, y]
}

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub centre: Ground,
    pub span: f64,
    pub stage: Rect,
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: [0.0; 2], span: DUEL_SPAN, stage: Rect::from_min_size(Pos2::ZERO, Vec2::splat(600.0)) }
    }
}

impl Camera {
    /// Points to a centimetre.
    pub fn scale(&self) -> f64 {
        f64::from(self.stage.size().min_elem().max(1.0)) / self.span
    }

    pub fn points(&self, centimetres: f64) -> f32 {
        (centimetres * self.scale()) as f32
    }

    pub fn to_screen(self, [x, y]: Ground) -> Pos2 {
        self.stage.center() + vec2(self.points(x - self.centre[0]), self.points(y - self.centre[1]))
    }

    pub fn to_ground(self, point: Pos2) -> Ground {
        let offset = point - self.stage.center();
        [0, 1].map(|n| self.centre[n] + f64::from(offset[n]) / self.scale())
    }

    pub fn pan(&mut self, by: Vec2) {
        self.centre = self.to_ground(self.stage.center() - by);
    }

    /// What is under a point stays there.
    pub fn zoom(&mut self, factor: f64, about: Pos2) {
        let fixed = self.to_ground(about);
        self.span = (self.span / factor).clamp(SPANS[0], SPANS[1]);
        self.pan(about - self.to_screen(fixed));
    }

    pub fn ease_toward(&mut self, place: Ground, seconds: f64) {
        let share = 1.0 - (-seconds / FOLLOW_LAG).exp();
        self.centre = [0, 1].map(|n| self.centre[n] + (place[n] - self.centre[n]) * share);
    }

    /// Takes in all between two corners, with room around for swings and labels.
    pub fn fit(&mut self, [low, high]: [Ground; 2]) {
        let (size, shorter) = (self.stage.size().max(Vec2::splat(1.0)), self.stage.size().min_elem().max(1.0));
        let needs = [0, 1].map(|n| ((high[n] - low[n]) * 1.15 + 400.0) * f64::from(shorter / size[n]));
        self.centre = [0, 1].map(|n| low[n].midpoint(high[n]));
        self.span = needs[0].max(needs[1]).clamp(DUEL_SPAN, SPANS[1]);
    }
}
