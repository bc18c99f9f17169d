//! Characters: their bodies, health, stance and names.

use egui::{Color32, Rect, Shape, Stroke, Vec2, vec2};
use fracas_world::CharacterRef;

use super::canvas::{Canvas, arc};
use super::crowd::Sprites;
use super::labels::Rank;
use super::{Detail, Pawn, gear};
use crate::fight::Fight;
use crate::view::Layer;
use crate::{paint, theme};

pub fn bodies(canvas: &mut Canvas, sprites: &mut Sprites, fight: Option<&Fight>) {
    let pawns = canvas.pawns;
    let character = |pawn: &Pawn| fight.and_then(|fight| Some((fight.world().character(pawn.id).ok()?, fight.lag())));
    if canvas.detail > Detail::Dots && canvas.shows(Layer::Swings) {
        pawns
            .iter()
            .for_each(|pawn| character(pawn).into_iter().for_each(|(it, lag)| gear::swings(canvas, pawn, it, lag)));
    }
    if canvas.is_close() {
        pawns.iter().for_each(|pawn| body(canvas, pawn));
        for (pawn, (it, lag)) in pawns.iter().filter_map(|pawn| Some((pawn, character(pawn)?))) {
            if canvas.shows(Layer::Items) && !pawn.is_dead() {
                gear::items(canvas, pawn, it, lag, fight.map(|fight| fight.world().content()));
            }
            stance(canvas, pawn, it);
        }
        pawns
            .iter()
            .filter(|pawn| !pawn.is_dead() && canvas.shows(Layer::Health))
            .for_each(|pawn| health(canvas, pawn));
    } else {
        let shows = [Layer::Health, Layer::Rings].map(|layer| canvas.shows(layer));
        sprites.paint(canvas, |pawn| tint(pawn, shows));
    }

    let selected = canvas.view.selected.and_then(|id| canvas.pawn(id));
    if let Some(pawn) = selected {
        canvas.painter.circle_stroke(pawn.at, pawn.radius.max(3.0) + 1.0, Stroke::new(2.0_f32, theme::BRIGHT));
        let lock = character(pawn).and_then(|(it, _)| canvas.pawn(it.lock()?));
        lock.into_iter().for_each(|lock| brackets(canvas, lock));
    }
    let labelled = if canvas.is_close() { pawns } else { selected.map_or(&[][..], std::slice::from_ref) };
    for pawn in labelled.iter().filter(|_| canvas.view.layers.shows(Layer::Names)) {
        name(canvas, pawn, fight);
    }
}

/// From afar, the wounded are dimmer and those in a play have the rings' colour.
fn tint(pawn: &Pawn, [shows_health, shows_rings]: [bool; 2]) -> Color32 {
    let full = if pawn.is_paired && shows_rings { theme::RING } else { theme::team(pawn.team) };
    let share = match pawn.health {
        Some(0.0) => return full.gamma_multiply_u8(50),
        Some(health) if shows_health => 150 + (health * 106.0) as u32,
        _ => 256,
    };
    let [r, g, b] = [0, 1, 2].map(|n| (u32::from(full[n]) * share / 256) as u8);
    Color32::from_rgb(r, g, b)
}

fn body(canvas: &Canvas, pawn: &Pawn) {
    let (colour, Pawn { at, radius, .. }) = (theme::team(pawn.team), *pawn);
    if pawn.is_dead() {
        let stroke = Stroke::new(1.5_f32, theme::GROUND.lerp_to_gamma(colour, 0.45));
        canvas.painter.circle(at, radius - 1.0, theme::GROUND.lerp_to_gamma(colour, 0.12), stroke);
        for way in [45.0, 135.0].map(|degrees| pawn.heading(degrees) * radius * 0.4) {
            canvas.painter.line_segment([at - way, at + way], stroke);
        }
        return;
    }
    if canvas.is_crowded() {
        canvas.painter.circle_filled(at, radius + 1.5, theme::GROUND);
    }
    canvas.painter.circle_filled(at, radius, colour);
    let nose =
        [(0.0, 0.85), (55.0, 0.55), (-55.0, 0.55)].map(|(degrees, out)| at + pawn.heading(degrees) * radius * out);
    canvas.painter.add(Shape::convex_polygon(nose.into(), theme::GROUND.lerp_to_gamma(colour, 0.2), Stroke::NONE));
}

fn stance(canvas: &Canvas, pawn: &Pawn, character: CharacterRef) {
    let ahead = [-1.1, 1.1].map(|side| pawn.facing.angle() + side);
    for (tag, gap, colour) in [("State.Guarding", 12.0, theme::GUARD), ("State.Parrying", 18.0, theme::BRIGHT)] {
        if character.has_tag(tag) {
            canvas.painter.line(arc(pawn.at, pawn.radius + gap, ahead), Stroke::new(3.0_f32, colour));
        }
    }
    if character.is_held_by_hit_stop() && canvas.shows(Layer::Hits) {
        canvas.painter.circle_filled(pawn.at, pawn.radius, theme::BRIGHT.gamma_multiply(0.55));
    }
}

fn health(canvas: &Canvas, pawn: &Pawn) {
    let Some(share) = pawn.health.filter(|&share| share < 1.0 || !canvas.is_crowded()) else { return };
    let bar = Rect::from_center_size(pawn.at + vec2(0.0, pawn.radius + 6.0), vec2(pawn.radius * 1.6, 3.5));
    paint::meter(&canvas.painter, bar, share, if share > 0.3 { theme::GOOD } else { theme::BAD });
}

fn brackets(canvas: &Canvas, pawn: &Pawn) {
    for corner in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
        let at = pawn.at + corner * (pawn.radius + 4.0);
        canvas.painter.line(
            vec![at - corner * vec2(7.0, 0.0), at, at - corner * vec2(0.0, 7.0)],
            Stroke::new(1.5_f32, theme::BRIGHT),
        );
    }
}

fn name(canvas: &mut Canvas, pawn: &Pawn, fight: Option<&Fight>) {
    let (is_selected, name) = (canvas.view.selected == Some(pawn.id), fight.and_then(|it| it.run().name_of(pawn.id)));
    if name.is_none() && !is_selected && canvas.is_crowded() {
        return;
    }
    let mut parts = vec![name.map_or_else(|| format!("#{}", pawn.id), str::to_owned)];
    if let Some(it) = fight.and_then(|fight| fight.world().character(pawn.id).ok()) {
        let doing = it.current_move().or(it.playing().or(it.reach()).map(|playing| playing.clip));
        parts.extend(doing.map(|name| name.to_string()));
        parts.extend((it.is_held_by_hit_stop() && canvas.shows(Layer::Hits)).then(|| "hit stop".to_owned()));
    }
    let (rank, colour) = if is_selected { (Rank::Selected, theme::BRIGHT) } else { (Rank::Name, theme::TEXT) };
    canvas.label((rank, pawn.id.0.into()), (pawn.at, pawn.radius + 8.0, Vec2::DOWN), parts.join(" · "), colour);
}
