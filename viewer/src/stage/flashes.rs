//! Hits, blocks, parries and cues, as they fade.

use std::f32::consts::TAU;

use egui::{Color32, Shape, Stroke, Vec2};
use fracas_world::Name;

use super::Detail;
use super::canvas::Canvas;
use super::labels::Rank;
use crate::fight::Fight;
use crate::recent::{FLASH_SECONDS, Shows};
use crate::theme;
use crate::view::Layer;

const SPARK_SECONDS: f32 = 0.25;

pub fn paint(canvas: &mut Canvas, fight: &Fight) {
    if canvas.detail == Detail::Dots {
        return;
    }
    let (now, is_close) = (fight.shown_time(), canvas.is_close());
    for flash in fight.recent().flashes.iter().rev() {
        let (at, age) = (canvas.camera.to_screen(flash.place), (now - flash.at.seconds()).max(0.0) as f32);
        if !is_close && age > SPARK_SECONDS {
            break;
        }
        let layer = if matches!(flash.shows, Shows::Cue(_)) { Layer::Cues } else { Layer::Hits };
        if !canvas.sees(at, 20.0) || !canvas.shows(layer) {
            continue;
        }
        let strength = (3.0 * (1.0 - age / FLASH_SECONDS as f32)).clamp(0.0, 1.0);
        let key = flash.at.seconds().to_bits() ^ flash.place[0].to_bits();
        let above = (at, canvas.camera.points(42.0) + 18.0 * age, Vec2::UP);
        match &flash.shows {
            Shows::Contact if age < SPARK_SECONDS => spark(canvas, at, age / SPARK_SECONDS),
            Shows::Contact => {}
            _ if !is_close => {}
            Shows::Damage { amount, is_fatal, results } => {
                let (text, colour) = verdict(*amount, *is_fatal, results);
                canvas.label((Rank::Blow, key), above, text, colour.gamma_multiply(strength));
            }
            Shows::Correction => {
                let colour = theme::BAD.gamma_multiply(strength);
                canvas.dashed_circle(at, canvas.camera.points(35.0), Stroke::new(1.2_f32, colour));
                canvas.label((Rank::Blow, key), above, "corrected".to_owned(), colour);
            }
            Shows::Miss(why) => {
                canvas.label((Rank::Blow, key), above, format!("missed: {why}"), theme::FAINT.gamma_multiply(strength))
            }
            Shows::Cue(tag) => {
                let colour = theme::FAINT.gamma_multiply(strength);
                let corners = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|way| at + way * 5.0);
                canvas.painter.add(Shape::closed_line(corners.into(), Stroke::new(1.2_f32, colour)));
                if !canvas.is_crowded() {
                    canvas.label((Rank::Cue, key), (at, 24.0, Vec2::UP), tag.to_string(), colour);
                }
            }
        }
    }
}

fn spark(canvas: &Canvas, at: egui::Pos2, share: f32) {
    let (colour, size) = (theme::WARNING.gamma_multiply(1.0 - share * share), canvas.camera.points(30.0));
    if !canvas.is_close() {
        canvas.painter.circle_filled(at, size * 0.35, colour);
        return;
    }
    for way in (0..8).map(|n| Vec2::angled((n as f32 + 0.5) * TAU / 8.0) * size) {
        canvas.painter.line_segment(
            [at + way * (0.15 + 0.6 * share), at + way * (0.55 + 0.45 * share)],
            Stroke::new(2.0_f32, colour),
        );
    }
}

/// Such as `blocked -3`.
fn verdict(amount: f64, is_fatal: bool, results: &[Name]) -> (String, Color32) {
    let words = results.iter().map(|result| result.rsplit('.').next().unwrap_or_default().to_lowercase());
    let loss = (amount > 0.0 || results.is_empty()).then(|| format!("−{}", (amount * 10.0).round() / 10.0));
    let text = Vec::from_iter(words.chain(loss).chain(is_fatal.then(|| "fatal".to_owned()))).join(" ");
    (text, if results.is_empty() { theme::WARNING } else { theme::GUARD })
}
