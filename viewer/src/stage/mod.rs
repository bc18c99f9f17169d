//! The top-down picture. It draws only what is on screen, and less of each character the more there are.

mod canvas;
mod crowd;
mod fighters;
mod flashes;
mod gear;
mod labels;
mod level;
mod markers;
mod picks;
mod rings;
mod timeline;

use egui::{Painter, Pos2, Vec2};
use fracas_world::{Id, Inquest};

pub use markers::{GLYPHS, paint_glyph};

use crate::camera::ground;
use crate::subject::Subject;
use crate::view::{Layer, View};
use canvas::Canvas;

/// In points. A stage that is no larger is left empty.
const LEAST_SIDE: f32 = 60.0;
/// In centimetres: about the farthest that a swing reaches from off the screen.
const MARGIN: f64 = 150.0;
/// The most characters on screen, and the most centimetres to a point, for each level of detail but the least.
const DETAIL_LIMITS: [(Detail, f64, f64); 2] = [(Detail::Full, 160.0, 5.0), (Detail::Swings, 1500.0, 12.0)];
/// A level is kept this far past its limits, so that the picture does not flicker between two.
const STICKINESS: f64 = 1.15;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Detail {
    Dots,
    Swings,
    #[default]
    Full,
}

/// A character on the ground.
pub struct Figure {
    pub id: Id,
    pub position: [f64; 3],
    /// Of any length.
    pub facing: Vec2,
    pub radius: f64,
    pub team: Option<u32>,
    pub health: Option<f32>,
    pub is_paired: bool,
}

/// A character on the screen.
#[derive(Clone, Copy)]
pub struct Pawn {
    pub id: Id,
    pub at: Pos2,
    /// A unit vector.
    pub facing: Vec2,
    pub radius: f32,
    pub team: Option<u32>,
    pub health: Option<f32>,
    pub is_paired: bool,
}

impl Pawn {
    fn is_dead(&self) -> bool {
        self.health == Some(0.0)
    }

    /// A direction this many degrees to the right of its facing.
    fn heading(&self, degrees: f32) -> Vec2 {
        Vec2::angled(self.facing.angle() + degrees.to_radians())
    }
}

#[derive(Default)]
pub struct Stage {
    pawns: Vec<Pawn>,
    detail: Detail,
    sprites: crowd::Sprites,
    labels: labels::Memory,
}

impl Stage {
    /// Those who were on screen in the last frame.
    pub fn pawns(&self) -> &[Pawn] {
        &self.pawns
    }

    /// `inquest` is the selected character's live one.
    pub fn paint(&mut self, painter: Painter, subject: &mut Subject, view: &View, inquest: Option<&Inquest>) {
        if view.camera.stage.size().min_elem() <= LEAST_SIDE {
            return self.pawns.clear();
        }
        self.gather(subject, view);
        let canvas = &mut Canvas::new(painter, view, self.detail, &self.pawns);
        level::grid(canvas);
        level::scale_bar(canvas);
        match subject {
            Subject::Fight(fight) => {
                level::walls_and_items(canvas, fight);
                if canvas.shows(Layer::Picks) {
                    picks::recent(canvas, fight, inquest);
                }
                if canvas.shows(Layer::Rings) {
                    rings::spots(canvas, fight);
                    rings::plays(canvas, fight);
                }
                fighters::bodies(canvas, &mut self.sprites, Some(fight));
                flashes::paint(canvas, fight);
                if canvas.shows(Layer::Telegraphs) {
                    markers::paint(canvas, fight);
                }
            }
            Subject::Scene(scene) => {
                if canvas.shows(Layer::Rings) {
                    rings::answers(canvas, scene);
                }
                if let Some(inquest) = inquest.filter(|_| canvas.shows(Layer::Picks)) {
                    picks::one(canvas, &scene.staged.kernel, inquest, picks::Age::Live);
                }
                fighters::bodies(canvas, &mut self.sprites, None);
            }
        }
        self.labels.place(canvas);
    }

    fn gather(&mut self, subject: &Subject, view: &View) {
        let (camera, scale) = (view.camera, view.camera.scale());
        let (screen, middle) = (camera.stage.expand(camera.points(MARGIN)), camera.stage.center());
        self.pawns.clear();
        subject.figures(|Figure { id, position, facing, radius, team, health, is_paired }| {
            let [x, y] = [0, 1].map(|n| ((ground(position)[n] - camera.centre[n]) * scale) as f32);
            let (at, radius) = (middle + Vec2::new(x, y), (radius * scale) as f32);
            if screen.expand(radius).contains(at) {
                let facing = facing / facing.length_sq().sqrt().max(f32::MIN_POSITIVE);
                self.pawns.push(Pawn { id, at, facing, radius, team, health, is_paired });
            }
        });
        let allows = |&(detail, most, coarsest): &(Detail, f64, f64)| {
            let slack = if self.detail >= detail { STICKINESS } else { 1.0 };
            self.pawns.len() as f64 <= most * slack && 1.0 / scale <= coarsest * slack
        };
        self.detail = DETAIL_LIMITS.into_iter().find(allows).map_or(Detail::Dots, |(detail, ..)| detail);
        if self.detail == Detail::Full {
            // The dead lie under the living, and nobody changes places with a neighbour from one frame to the next.
            self.pawns.sort_by_key(|pawn| (!pawn.is_dead(), pawn.id));
        }
    }
}
