//! What every layer draws with.

use std::f32::consts::TAU;

use egui::{Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, Vec2};
use fracas_kernel::Form;
use fracas_world::Id;

use super::labels::Label;
use super::{Detail, Pawn};
use crate::camera::{Camera, ground};
use crate::view::{Layer, View};

/// In points. A longer line is drawn solid, or one that runs far off the screen would be a million dashes.
const LONGEST_DASHED: f32 = 6000.0;
const MOST_TO_NAME: usize = 16;

pub struct Canvas<'a> {
    pub painter: Painter,
    pub camera: Camera,
    pub view: &'a View,
    pub detail: Detail,
    pub pawns: &'a [Pawn],
    pub labels: Vec<Label>,
    /// Where no label may go.
    pub taken: Vec<Rect>,
}

/// The points of an arc, with angles in radians.
pub fn arc(centre: Pos2, radius: f32, [from, to]: [f32; 2]) -> Vec<Pos2> {
    let steps = ((to - from).abs() * radius.sqrt()).clamp(2.0, 200.0) as usize;
    (0..=steps).map(|n| centre + radius * Vec2::angled(egui::lerp(from..=to, n as f32 / steps as f32))).collect()
}

impl<'a> Canvas<'a> {
    pub fn new(painter: Painter, view: &'a View, detail: Detail, pawns: &'a [Pawn]) -> Self {
        Self { painter, camera: view.camera, view, detail, pawns, labels: Vec::new(), taken: Vec::new() }
    }

    /// For what must lie over the characters, whenever it is drawn.
    pub fn overlay(&self) -> Painter {
        let mut painter = self.painter.clone();
        painter.set_layer_id(egui::LayerId::new(egui::Order::Middle, "overlay".into()));
        painter
    }

    pub fn shows(&self, layer: Layer) -> bool {
        self.view.layers.shows(layer)
    }

    pub fn is_close(&self) -> bool {
        self.detail == Detail::Full
    }

    /// Whether there are too many on screen to write about each.
    pub fn is_crowded(&self) -> bool {
        self.pawns.len() > MOST_TO_NAME
    }

    pub fn at(&self, position: [f64; 3]) -> Pos2 {
        self.camera.to_screen(ground(position))
    }

    /// From a character's middle to a point that is some centimetres forward and right of it.
    pub fn on_body(&self, pawn: &Pawn, [forward, right]: [f64; 2]) -> Vec2 {
        pawn.facing * self.camera.points(forward) - pawn.facing.rot90() * self.camera.points(right)
    }

    pub fn sees(&self, point: Pos2, radius: f32) -> bool {
        self.camera.stage.expand(radius).contains(point)
    }

    pub fn pawn(&self, id: Id) -> Option<&'a Pawn> {
        self.pawns.iter().find(|pawn| pawn.id == id)
    }

    pub fn dashed(&self, points: &[Pos2], stroke: Stroke) {
        if points.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>() < LONGEST_DASHED {
            self.painter.extend(Shape::dashed_line(points, stroke, 5.0, 5.0));
        } else {
            self.painter.line(points.to_vec(), stroke);
        }
    }

    pub fn dashed_circle(&self, centre: Pos2, radius: f32, stroke: Stroke) {
        self.dashed(&arc(centre, radius, [0.0, TAU]), stroke);
    }

    /// Part of a disc, shaded from one edge to the other.
    pub fn fan(&self, centre: Pos2, radius: f32, angles: [f32; 2], [first, last]: [Color32; 2]) {
        let (rim, mut mesh) = (arc(centre, radius, angles), Mesh::default());
        mesh.colored_vertex(centre, first);
        for (n, &point) in (1..).zip(&rim) {
            mesh.colored_vertex(point, first.lerp_to_gamma(last, n as f32 / rim.len() as f32));
            if n > 1 {
                mesh.add_triangle(0, n - 1, n);
            }
        }
        self.painter.add(mesh);
    }

    /// One of the kernel's shapes, outlined in a colour.
    pub fn sketch(&self, shape: &fracas_kernel::Shape, stroke: Stroke, fill: Color32) {
        let (from, to) = (self.at(shape.from), self.at(shape.to));
        let (size, way) = (from.distance(to), (to - from).angle());
        match shape.form {
            Form::Circle => _ = self.painter.circle(from, size, fill, stroke),
            Form::Sector { half_angle } => {
                let angles = [-1.0, 1.0].map(|side| way + side * half_angle.to_radians());
                self.fan(from, size, angles, [fill; 2]);
                self.painter.line(arc(from, size, angles), stroke);
                angles
                    .iter()
                    .for_each(|&edge| _ = self.painter.line_segment([from, from + size * Vec2::angled(edge)], stroke));
            }
            Form::Line => self.dashed(&[from, to], stroke),
            Form::Arrow => {
                let barb = |side: f32| to - (size * 0.3).min(8.0) * Vec2::angled(way + side * 0.55);
                self.painter.line_segment([from, to], stroke);
                self.painter.line(vec![barb(-1.0), to, barb(1.0)], stroke);
            }
        }
    }
}
