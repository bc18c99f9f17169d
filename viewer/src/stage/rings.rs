//! Paired actions on the ground: spots, anchors, slots and Clear Space.

use egui::{Color32, Shape, Stroke, Vec2, vec2};
use fracas_kernel::Meaning;
use fracas_world::{HookDef, PlayId, PlayRef};

use super::canvas::Canvas;
use super::labels::Rank;
use super::timeline;
use crate::fight::Fight;
use crate::hands::spot_key;
use crate::scene::Scene;
use crate::theme;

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
            timeline::card(canvas, fight, play);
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
