//! Drawing that the stage and the panels share.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, Galley, Painter, Rect};

use crate::theme;

/// A bar that is filled from the left.
pub fn meter(painter: &Painter, rect: Rect, share: f32, colour: Color32) {
    painter.rect_filled(rect, 2.0, theme::WELL);
    if share > 0.0 {
        painter.rect_filled(rect.with_max_x(rect.left() + rect.width() * share.min(1.0)), 2.0, colour);
    }
}

/// One line of text, cut short at a width.
pub fn truncated(painter: &Painter, text: String, width: f32, colour: Color32) -> Arc<Galley> {
    let job = LayoutJob::simple_singleline(text, theme::label_font(), colour);
    painter.layout_job(LayoutJob { wrap: TextWrapping::truncate_at_width(width), ..job })
}
