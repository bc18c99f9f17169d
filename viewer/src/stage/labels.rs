//! Text on the stage. Each label takes the first free place around what it is about, or is left out.

use std::collections::HashMap;
use std::f32::consts::TAU;

use egui::{Color32, Pos2, Rect, Stroke, Vec2, vec2};

use super::canvas::Canvas;
use crate::theme;

const MOST: usize = 36;
/// In points.
const WIDEST: f32 = 200.0;
const PADDING: Vec2 = vec2(4.0, 1.0);
const GAPS: [f32; 4] = [2.0, 22.0, 46.0, 74.0];
/// In eighths of a turn from the side that a label prefers.
const SIDES: [f32; 8] = [0.0, 4.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0];

/// The earlier kinds choose their places first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rank {
    Selected,
    Prompt,
    Answer,
    Verdict,
    Blow,
    Name,
    Marker,
    Scenery,
    Cue,
}

pub struct Label {
    pub rank: Rank,
    /// Tells it from others of its rank from frame to frame.
    pub key: u64,
    pub about: Pos2,
    /// How far from that to keep.
    pub clearance: f32,
    pub side: Vec2,
    pub text: String,
    pub colour: Color32,
}

impl Canvas<'_> {
    pub fn label(
        &mut self,
        (rank, key): (Rank, u64),
        (about, clearance, side): (Pos2, f32, Vec2),
        text: String,
        colour: Color32,
    ) {
        if self.sees(about, 0.0) && !text.is_empty() {
            self.labels.push(Label { rank, key, about, clearance, side, text, colour });
        }
    }
}

/// The place that each label last had. It keeps one that is near for as long as that is free, and so does not hop about.
#[derive(Default)]
pub struct Memory(HashMap<(Rank, u64), usize>);

impl Memory {
    pub fn place(&mut self, canvas: &mut Canvas) {
        let (mut labels, before) = (std::mem::take(&mut canvas.labels), std::mem::take(&mut self.0));
        let middle = canvas.camera.stage.center();
        labels.sort_by_key(|it| (it.rank, it.about.distance_sq(middle) as u32));
        let bodies = if canvas.is_close() { canvas.pawns } else { &[] };
        for label in labels.into_iter().take(MOST) {
            let text = canvas.painter.layout(label.text.clone(), theme::label_font(), label.colour, WIDEST);
            let size = text.size() + 2.0 * PADDING;
            let is_free = |rect: Rect, spares_bodies: bool| {
                canvas.camera.stage.contains_rect(rect)
                    && !canvas.taken.iter().any(|other| other.expand(1.0).intersects(rect))
                    && !(spares_bodies
                        && bodies.iter().any(|it| rect.distance_sq_to_pos(it.at) < (it.radius + 7.0).powi(2)))
            };
            let last = before.get(&(label.rank, label.key)).copied().filter(|&place| place < SIDES.len());
            // Only what matters most may stand far off, or over a body.
            let (is_vital, places) = (label.rank <= Rank::Verdict, SIDES.len() * GAPS.len());
            let tries =
                last.into_iter().chain(0..if is_vital { places } else { places / 2 }).map(|place| (place, true));
            let mut tries = tries.chain(
                (0..places)
                    .filter(|_| is_vital && (label.rank < Rank::Verdict || !canvas.is_crowded()))
                    .map(|place| (place, false)),
            );
            let Some((place, _)) = tries.find(|&(place, spares)| is_free(label.rect(place, size), spares)) else {
                continue;
            };

            let (rect, strength) = (label.rect(place, size), f32::from(label.colour.a()) / 255.0);
            if place >= SIDES.len() {
                let end = rect.clamp(label.about);
                let start = label.about + (end - label.about).normalized() * label.clearance;
                canvas.painter.line_segment([start, end], Stroke::new(1.0_f32, label.colour.gamma_multiply(0.5)));
            }
            canvas.painter.rect_filled(rect, 4.0, theme::GROUND.gamma_multiply(0.8 * strength));
            canvas.painter.galley(rect.min + PADDING, text, label.colour);
            canvas.taken.push(rect);
            self.0.insert((label.rank, label.key), place);
        }
    }
}

impl Label {
    fn rect(&self, place: usize, size: Vec2) -> Rect {
        let way = Vec2::angled(self.side.angle() + SIDES[place % SIDES.len()] * TAU / 8.0);
        let touching = self.about + way * (self.clearance + GAPS[place / SIDES.len()]);
        Rect::from_center_size(touching + (way * 2.0).clamp(-Vec2::splat(1.0), Vec2::splat(1.0)) * size / 2.0, size)
    }
}
