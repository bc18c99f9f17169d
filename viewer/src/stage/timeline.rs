//! The card that shows how far a paired action has got.

use egui::{Align2, Rect, Stroke, pos2, vec2};
use fracas_world::{PlayRef, Time, Travel};

use super::canvas::Canvas;
use crate::fight::Fight;
use crate::{paint, theme};

/// In points.
const CARD_WIDTH: f32 = 330.0;
const LEAST_CARD_WIDTH: f32 = 240.0;
const NAME_WIDTH: f32 = 130.0;
const ROW_HEIGHT: f32 = 18.0;
const INSET: f32 = 9.0;

/// A bar for each role: thin while it is held, thick for its clip, underlined for its glide, and dotted with its events.
pub fn card(canvas: &mut Canvas, fight: &Fight, play: PlayRef) {
    let (roles, stage) = (Vec::from_iter(play.roles().filter(|role| role.who.is_some())), canvas.camera.stage);
    let size = vec2(CARD_WIDTH.min(stage.width() - 2.0 * INSET), ROW_HEIGHT * (roles.len() + 1) as f32 + INSET * 1.4);
    let corners = [Align2::LEFT_TOP, Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM];
    let places = corners.map(|corner| corner.align_size_within_rect(size, stage.shrink(INSET)));
    let hides_someone =
        |card: &Rect| canvas.is_close() && canvas.pawns.iter().any(|it| card.expand(it.radius).contains(it.at));
    let free = places.into_iter().filter(|card| !canvas.taken.iter().any(|other| other.intersects(*card)));
    let has_room = size.x >= LEAST_CARD_WIDTH && size.y < stage.height() / 2.0;
    let Some(card) = free.min_by_key(hides_someone).filter(|_| has_room) else { return };
    let painter = canvas.overlay();
    painter.rect_filled(card, 6.0, theme::PANEL);
    canvas.taken.push(card);

    let length =
        roles.iter().map(|role| role.span[1]).chain([play.clock()]).max().unwrap_or_default().seconds().max(1e-3);
    let x = |time: Time| {
        egui::lerp(card.left() + NAME_WIDTH + INSET..=card.right() - INSET, (time.seconds() / length).min(1.0) as f32)
    };
    let y = |row: usize| card.top() + INSET * 0.7 + ROW_HEIGHT * (row as f32 + 0.5);
    let write = |row, text: String, colour| {
        let text = paint::truncated(&painter, text, NAME_WIDTH - 4.0, colour);
        painter.galley(pos2(card.left() + INSET, y(row) - text.size().y / 2.0), text, colour);
    };
    write(0, play.action().to_string(), theme::RING);
    let clock = format!("{:.2} of {length:.2} s", play.clock().seconds());
    painter.text(pos2(card.right() - INSET, y(0)), Align2::RIGHT_CENTER, clock, theme::label_font(), theme::FAINT);
    for (row, role) in (1..).zip(&roles) {
        let who = role.who.map(|id| fight.run().title_of(id)).unwrap_or_default();
        write(row, format!("{} · {who}", role.name), if role.is_live { theme::TEXT } else { theme::FAINT });
        let bar = |[from, to]: [Time; 2], [top, bottom]: [f32; 2], colour| {
            painter.rect_filled(Rect::from_x_y_ranges(x(from)..=x(to), y(row) + top..=y(row) + bottom), 2.0, colour);
        };
        bar(role.span, [-1.5, 1.5], theme::WALL);
        role.clip_span
            .into_iter()
            .for_each(|span| bar(span, [-4.0, 4.0], theme::PANEL.lerp_to_gamma(theme::RING, 0.6)));
        if role.timeline.travel == Travel::DataDriven {
            bar([role.span[0], role.span[0] + role.timeline.approach], [5.5, 7.5], theme::GUARD);
        }
        for event in play.events().iter().filter(|event| event.role == role.name) {
            painter.circle_filled(pos2(x(event.at), y(row)), 3.5, theme::WARNING);
        }
    }
    painter.vline(x(play.clock()), y(1) - 8.0..=y(roles.len()) + 8.0, Stroke::new(1.5_f32, theme::BRIGHT));
}
