//! Telegraphs. Each presenter has a shape of its own, so none depends on its colour.

use std::f32::consts::TAU;

use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2};

use super::Detail;
use super::canvas::{Canvas, arc};
use super::labels::Rank;
use crate::fight::Fight;
use crate::recent::offset_from;
use crate::theme;

/// In points.
const RADIUS: f32 = 14.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Glyph {
    Star,
    Cross,
    Diamond,
    Rings,
    /// For any presenter that the viewer does not know.
    Triangle,
}

pub const GLYPHS: [(&str, Glyph); 4] =
    [("Flare", Glyph::Star), ("Cross", Glyph::Cross), ("Counter", Glyph::Diamond), ("ExecutionRing", Glyph::Rings)];

impl Glyph {
    fn colour(self) -> Color32 {
        match self {
            Self::Star => theme::WARNING,
            Self::Cross => theme::BAD,
            Self::Diamond => theme::GUARD,
            Self::Rings => theme::RING,
            Self::Triangle => theme::TEXT,
        }
    }
}

pub fn paint(canvas: &mut Canvas, fight: &Fight) {
    if canvas.detail == Detail::Dots {
        return;
    }
    for marker in fight.world().markers() {
        let (Some(pawn), Ok(subject)) = (canvas.pawn(marker.subject), fight.world().character(marker.subject)) else {
            continue;
        };
        let known = GLYPHS.into_iter().find(|(name, _)| marker.presenter.as_deref() == Some(name));
        let glyph = known.map_or(Glyph::Triangle, |(_, glyph)| glyph);
        let offset = fight.recent().markers.get(&marker.id).copied();
        let at = pawn.at + canvas.on_body(pawn, offset.unwrap_or_else(|| offset_from(subject.pose(), marker.position)));
        let is_on_body = at.distance(pawn.at) < 1.0;
        let (at, radius) = match glyph {
            Glyph::Rings if is_on_body => (at, (pawn.radius * 1.6).max(RADIUS)),
            _ if is_on_body => (at + Vec2::UP * (pawn.radius + RADIUS + 3.0), RADIUS),
            _ => (at, RADIUS),
        };
        // One at a blade's tip is often nearer to its viewer than to its subject.
        if at.distance(pawn.at) > pawn.radius + radius {
            let way = (pawn.at - at).normalized();
            canvas.dashed(&[at + way * radius, pawn.at - way * pawn.radius], Stroke::new(1.5_f32, glyph.colour()));
        }
        paint_glyph(&canvas.painter, glyph, at, radius, marker.progress as f32);
        canvas.taken.extend((radius == RADIUS).then(|| egui::Rect::from_center_size(at, Vec2::splat(2.0 * radius))));
        if known.is_none() {
            let name = marker.presenter.as_deref().unwrap_or_default().to_owned();
            canvas.label((Rank::Marker, marker.id.0), (at, radius + 2.0, Vec2::UP), name, glyph.colour());
        }
    }
}

/// Its rim fills clockwise, and its shape from the middle, as progress goes to 1.
pub fn paint_glyph(painter: &Painter, glyph: Glyph, at: Pos2, radius: f32, progress: f32) {
    let (colour, top) = (glyph.colour(), -TAU / 4.0);
    let (dim, width) = (colour.gamma_multiply(0.45), (radius / 6.0).min(3.0));
    let fill = if glyph == Glyph::Rings { Color32::TRANSPARENT } else { theme::GROUND };
    painter.circle(at, radius - width / 2.0, fill, Stroke::new(width, dim));
    if progress > 0.0 {
        painter.line(arc(at, radius, [top, top + TAU * progress]), Stroke::new(width, colour));
    }
    let polygon = |corners: usize, turn: f32, size: Vec2, colour| {
        let corner =
            |n| at + egui::emath::Rot2::from_angle(turn) * (Vec2::angled(top + TAU * n as f32 / corners as f32) * size);
        painter.add(Shape::convex_polygon((0..corners).map(corner).collect(), colour, Stroke::NONE));
    };
    for (share, colour) in [(1.0, theme::GROUND.lerp_to_gamma(colour, 0.55)), (progress, colour)] {
        let size = radius * 0.72 * share;
        match glyph {
            _ if size < 1.0 => {}
            Glyph::Star => {
                [0.0, TAU / 4.0].into_iter().for_each(|turn| polygon(4, turn, Vec2::new(0.3, 1.0) * size, colour))
            }
            Glyph::Diamond => polygon(4, 0.0, Vec2::splat(size * 0.9), colour),
            Glyph::Triangle => polygon(3, 0.0, Vec2::splat(size), colour),
            Glyph::Cross => {
                for way in [Vec2::new(0.62, 0.62), Vec2::new(0.62, -0.62)] {
                    painter.line_segment([at - way * size, at + way * size], Stroke::new(width * 1.4, colour));
                }
            }
            Glyph::Rings => {
                _ = painter.line(arc(at, radius - 2.5 * width, [top, top + TAU * share]), Stroke::new(1.2_f32, colour))
            }
        }
    }
}
