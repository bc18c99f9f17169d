//! Paired actions: spots, anchors, slots, Clear Space and timelines.

use egui::{Align2, Color32, Rect, Shape, Stroke, Vec2, pos2, vec2};
use fracas_kernel::Meaning;
use fracas_world::{HookDef, PlayId, PlayRef, Time, Travel};

use super::canvas::Canvas;
use super::labels::Rank;
use crate::fight::Fight;
use crate::hands::spot_key;
use crate::scene::Scene;
use crate::theme;

/// In points.
const CARD_WIDTH: f32 = 330.0;
const LEAST_CARD_WIDTH: f32 = 240.0;
const NAME_WIDTH: f32 = 130.0;
const ROW_HEIGHT: f32 = 18.0;
const INSET: f32 = 9.0;
/// In centimetres.
const SPOT_RADIUS: f64 = 22.0;

fn slots(canvas: &Canvas, shapes: &[fracas_kernel::Shape]) {
    for shape in shapes {
        let at = canvas.at(shape.from);
        match (shape.meaning, shape.form) {
            (Meaning::Anchor, _) => {
                let way = (canvas.at(shape.to) - at).normalized();
                let corners = [way * 9.0, way.rot90() * -5.0, way * -5.0, way.rot90() * 5.0].map(|corner| at + corner);
                canvas.overlay().add(Shape::convex_polygon(
                    corners.into(),
                    theme::RING,
                    Stroke::new(1.2_f32, theme::GROUND),
                ));
            }
            (_, fracas_kernel::Form::Circle) => {
                // A little wider than its member, who would hide it.
                let radius = canvas.camera.points(shape.size()) + 2.5;
                canvas.painter.circle(at, radius, theme::RING.gamma_multiply(0.12), Stroke::new(1.6_f32, theme::RING));
            }
            _ => canvas.sketch(shape, Stroke::new(1.6_f32, theme::RING), Color32::TRANSPARENT),
        }
    }
}

/// Each cast that a scene's pairing made.
pub fn answers(canvas: &Canvas, scene: &Scene) {
    let (kernel, is_on_screen) = (&scene.staged.kernel, |id| canvas.pawns.iter().any(|pawn| pawn.id.0 == id));
    for (request, pick) in scene.staged.requests.iter().zip(&scene.answers).filter(|_| canvas.is_close()) {
        if let Some(pick) = pick.ok().filter(|_| is_on_screen(request.asker))
            && let (Ok(row), Ok(found)) = (kernel.row(pick.row), kernel.slots(pick.row, pick.cast, request.anchor))
        {
            slots(canvas, &kernel.sketch_slots(row.action_id(), pick.cast, found.anchor, &found).unwrap_or_default());
        }
    }
}

pub fn spots(canvas: &mut Canvas, fight: &mut Fight) {
    let player = fight.player(canvas.view.selected);
    let offered = player.and_then(|who| fight.spot_on_offer(who));
    let key = player.and_then(|who| fight.world().character(who).ok()).map(spot_key).unwrap_or_default();
    for (n, spot) in (0..).zip(&fight.run().scenario().def.spots) {
        let (at, radius, is_offered) =
            (canvas.at(spot.position), canvas.camera.points(SPOT_RADIUS), offered.as_ref() == Some(&spot.name));
        let colour = if is_offered { theme::WARNING } else { theme::FAINT };
        let corners = (0..6).map(|n| at + radius * Vec2::angled((spot.yaw as f32 + 60.0 * n as f32).to_radians()));
        canvas.painter.add(Shape::convex_polygon(
            corners.collect(),
            colour.gamma_multiply(0.12),
            Stroke::new(1.3_f32, colour),
        ));
        if canvas.is_close() {
            let (rank, text) = match is_offered {
                true => (Rank::Prompt, format!("[{key}] {}: {}", spot.name, spot.action)),
                false => (Rank::Scenery, spot.name.to_string()),
            };
            canvas.label((rank, u64::MAX - n), (at, canvas.camera.points(40.0), Vec2::LEFT), text, colour);
        }
    }
}

pub fn plays(canvas: &mut Canvas, fight: &mut Fight) {
    let play_of = |id| fight.world().character(id).ok()?.play();
    let on_screen = canvas.pawns.iter().filter(|pawn| pawn.is_paired && canvas.is_close()).map(|pawn| pawn.id);
    let mut plays: Vec<PlayId> = Vec::new();
    for play in canvas.view.selected.into_iter().chain(on_screen).filter_map(play_of) {
        plays.extend((!plays.contains(&play)).then_some(play));
    }
    for id in plays {
        slots(canvas, &fight.world_mut().sketch_play(id).unwrap_or_default());
        let Ok(play) = fight.world().play(id) else { continue };
        clear_space(canvas, play, id);
        if !canvas.is_crowded() || play.roles().any(|role| role.who.is_some() && role.who == canvas.view.selected) {
            timeline(canvas, fight, play);
        }
    }
}

fn clear_space(canvas: &mut Canvas, play: PlayRef, id: PlayId) {
    for role in play.roles().filter(|role| role.is_live) {
        for def in
            role.timeline.hooks.iter().filter_map(|it| if let HookDef::ClearSpace(def) = it { Some(def) } else { None })
        {
            let (at, [keep_out, radius]) =
                (canvas.at(role.slot.position), [def.keep_out, def.radius].map(|it| canvas.camera.points(it)));
            canvas.painter.circle_filled(at, keep_out, theme::RING.gamma_multiply(0.04));
            canvas.dashed_circle(at, keep_out, Stroke::new(1.3_f32, theme::RING.gamma_multiply(0.7)));
            canvas.dashed_circle(at, radius, Stroke::new(1.0_f32, theme::RING.gamma_multiply(0.35)));
            let way = vec2(-0.8, 0.6);
            canvas.label(
                (Rank::Scenery, id.0 << 32),
                (at + way * keep_out, 2.0, way),
                "Clear Space".to_owned(),
                theme::RING,
            );
        }
    }
}

/// A bar for each role: thin while it is held, thick for its clip, underlined for its glide, and dotted with its events.
fn timeline(canvas: &mut Canvas, fight: &Fight, play: PlayRef) {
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
        let mut job = egui::text::LayoutJob::simple_singleline(text, theme::label_font(), colour);
        job.wrap = egui::text::TextWrapping::truncate_at_width(NAME_WIDTH - 4.0);
        let text = painter.layout_job(job);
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
