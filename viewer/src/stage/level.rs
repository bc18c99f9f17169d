//! The ground, its walls, and what lies on it.

use egui::{Align2, Stroke, Vec2, pos2, vec2};

use super::canvas::Canvas;
use super::gear;
use super::labels::Rank;
use crate::fight::Fight;
use crate::hands::key_for;
use crate::theme;
use crate::view::Layer;

/// In points.
const LEAST_CELL: f64 = 24.0;

/// In centimetres: a metre, or ten times that as often as it takes.
fn cell(canvas: &Canvas) -> f64 {
    10_f64.powf((LEAST_CELL / canvas.camera.scale()).log10().ceil().max(2.0))
}

pub fn grid(canvas: &Canvas) {
    let (camera, cell, stroke) = (canvas.camera, cell(canvas), Stroke::new(1.0_f32, theme::GRID));
    let [low, high] = [camera.stage.min, camera.stage.max].map(|corner| camera.to_ground(corner));
    let lines = |n: usize| ((low[n] / cell).ceil() as i64..=(high[n] / cell) as i64).map(|line| line as f64 * cell);
    lines(0).for_each(|x| _ = canvas.painter.vline(camera.to_screen([x, 0.0]).x, camera.stage.y_range(), stroke));
    lines(1).for_each(|y| _ = canvas.painter.hline(camera.stage.x_range(), camera.to_screen([0.0, y]).y, stroke));
}

pub fn scale_bar(canvas: &mut Canvas) {
    let (metres, right) = (cell(canvas) / 100.0, canvas.camera.stage.right_top() + vec2(-14.0, 26.0));
    let left = pos2(right.x - canvas.camera.points(cell(canvas)), right.y);
    let painter = canvas.overlay();
    let bounds = egui::Rect::from_two_pos(left - vec2(6.0, 21.0), right + vec2(6.0, 5.0));
    let bounds = bounds.with_min_x(bounds.left().min(right.x - 56.0));
    painter.rect_filled(bounds, 4.0, theme::GROUND.gamma_multiply(0.92));
    painter.line(vec![left - vec2(0.0, 4.0), left, right, right - vec2(0.0, 4.0)], Stroke::new(1.0_f32, theme::FAINT));
    let text = if metres < 1000.0 { format!("{metres} m") } else { format!("{} km", metres / 1000.0) };
    painter.text(right - vec2(3.0, 3.0), Align2::RIGHT_BOTTOM, text, theme::label_font(), theme::FAINT);
    canvas.taken.push(bounds);
}

pub fn walls_and_items(canvas: &mut Canvas, fight: &Fight) {
    for wall in fight.run().scenario().def.walls.iter().filter(|_| canvas.shows(Layer::Walls)) {
        let (ends, width) =
            ([wall.from, wall.to].map(|end| canvas.camera.to_screen(end)), canvas.camera.points(wall.thickness));
        canvas.painter.line_segment(ends, Stroke::new(width.max(1.5), theme::WALL));
        ends.iter().for_each(|&end| _ = canvas.painter.circle_filled(end, width / 2.0, theme::WALL));
    }
    if !canvas.shows(Layer::Items) || !canvas.is_close() {
        return;
    }
    let (world, player) = (fight.world(), fight.player(canvas.view.selected));
    let offers = player.and_then(|id| world.offers(id).ok()).unwrap_or_default();
    for (item, pose) in world.loose_items() {
        let (at, length, way) =
            (canvas.at(pose.position), canvas.camera.points(gear::length(item.def)), vec2(0.8, -0.6));
        if !canvas.sees(at, length) {
            continue;
        }
        let grip = if item.def.weapon.is_some() && item.def.guard.is_none() { at - way * length / 2.0 } else { at };
        gear::item(canvas, item.def, grip, way, length, theme::FAINT);
        let prompts = offers.iter().filter(|offer| offer.item.id == item.id).filter_map(|offer| {
            Some(format!("[{}] {}", key_for(world.character(player?).ok()?, &offer.option.input)?, offer.option.prompt))
        });
        let parts = Vec::from_iter([item.name.to_string()].into_iter().chain(prompts));
        let (rank, colour) =
            if parts.len() > 1 { (Rank::Prompt, theme::WARNING) } else { (Rank::Scenery, theme::FAINT) };
        canvas.label((rank, item.id.0), (at, 12.0, Vec2::DOWN), parts.join("  "), colour);
    }
}
