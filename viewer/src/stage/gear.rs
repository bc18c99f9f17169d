//! Items and swings. An item has no picture here, so its shape follows from what it does.

use egui::{Color32, Pos2, Stroke, Vec2, lerp};
use fracas_world::{CharacterRef, Content, ItemDef};

use super::Pawn;
use super::canvas::{Canvas, arc};
use crate::theme;

/// On the clip, in seconds: how long a sweep lingers, and a weapon takes to come back to rest.
const FOLLOW_THROUGH: f32 = 0.22;
/// About the part of a weapon's reach that is arm and body, in centimetres.
const ARM: f64 = 50.0;

/// How far along a trace window is.
#[derive(Clone, Copy)]
struct Swinging {
    /// From 0 as the clip starts to 1 as the window opens.
    wound: f32,
    /// From 0 as the window closes to 1 at rest.
    faded: f32,
    /// In degrees: where the blade started, and where it is.
    angles: [f32; 2],
}

impl Swinging {
    fn new(stroke: &fracas_world::Stroke, time: f32) -> Self {
        let ([start, end], swing) = (stroke.window.map(|time| time.seconds() as f32), stroke.swing);
        let share = |from: f32, to: f32| if time >= to { 1.0 } else { ((time - from) / (to - from)).max(0.0) };
        let angles = [swing.from as f32, lerp(swing.from as f32..=swing.to as f32, share(start, end))];
        Self { wound: share(0.0, start), faded: share(end, end + FOLLOW_THROUGH), angles }
    }
}

/// The time on a character's clip that the picture has reached.
fn shown_time(character: CharacterRef, lag: f64) -> Option<f32> {
    let playing = character.playing()?;
    let behind = if character.is_held_by_hit_stop() { 0.0 } else { lag * playing.rate };
    Some((playing.shown_time.seconds() - behind).max(0.0) as f32)
}

pub fn swings(canvas: &Canvas, pawn: &Pawn, character: CharacterRef, lag: f64) {
    let Some(time) = shown_time(character, lag) else { return };
    for stroke in character.strokes() {
        let Swinging { wound, faded, angles } = Swinging::new(&stroke, time);
        if wound < 1.0 || faded == 1.0 {
            continue;
        }
        let colour =
            if stroke.is_spent { theme::FAINT } else { theme::team(pawn.team).lerp_to_gamma(theme::BRIGHT, 0.5) };
        let (colour, reach) = (colour.gamma_multiply(1.0 - faded), canvas.camera.points(stroke.reach));
        let swept = angles.map(|degrees| pawn.facing.angle() + degrees.to_radians());
        canvas.fan(pawn.at, reach, swept, [0.04, 0.5].map(|strength| colour.gamma_multiply(strength)));
        let width = canvas.camera.points(stroke.weapon.half_width * 2.0).max(1.0);
        let edge = [pawn.at, pawn.at + reach * Vec2::angled(swept[1])];
        canvas
            .painter
            .line_segment(edge, Stroke::new(width, colour.gamma_multiply(if canvas.is_close() { 0.3 } else { 0.8 })));
        if canvas.is_close() {
            canvas.painter.line(arc(pawn.at, reach, swept), Stroke::new(1.5_f32, colour));
        }
    }
}

pub fn items(canvas: &Canvas, pawn: &Pawn, character: CharacterRef, lag: f64, content: Option<&Content>) {
    let (strokes, time) = (character.strokes(), shown_time(character, lag).unwrap_or(0.0));
    let (on_body, steel) =
        (|offset| canvas.on_body(pawn, offset), if canvas.is_crowded() { theme::FAINT } else { theme::STEEL });
    for it in character.attachments().iter().filter(|it| it.look.is_some() || !it.worn_looks.is_empty()) {
        let Some(def) = content.and_then(|content| content.items.named(&it.name).ok()) else { continue };
        let socket = it.socket.as_ref().and_then(|name| character.socket(name)).unwrap_or_default();
        if it.is_stowed {
            let (way, length) =
                (pawn.heading(180.0 - 1.5 * socket[1] as f32), canvas.camera.points(length(def)) * 0.55);
            let way = if def.guard.is_some() { on_body(socket).normalized() } else { way };
            item(canvas, def, pawn.at + on_body(socket), way, length, theme::FAINT);
            continue;
        }
        let (mut grip, mut degrees) = (on_body(socket), -0.3 * socket[1] as f32);
        let own = strokes.iter().filter(|stroke| stroke.place == Some(&it.place));
        if let Some((stroke, now)) = own.map(|stroke| (stroke, Swinging::new(stroke, time))).find(|it| it.1.faded < 1.0)
        {
            let held_out = canvas.camera.points(stroke.reach - length(def)).max(pawn.radius);
            let (out, share) = match now.wound < 1.0 {
                true => (pawn.radius * 0.5, egui::emath::easing::cubic_out(now.wound)),
                false => (held_out, 1.0 - now.faded),
            };
            grip = lerp(grip..=pawn.heading(now.angles[1]) * out, share);
            degrees = lerp(degrees..=now.angles[1], share);
        }
        item(canvas, def, pawn.at + grip, pawn.heading(degrees), canvas.camera.points(length(def)), steel);
    }
}

/// In centimetres.
pub fn length(def: &ItemDef) -> f64 {
    let by_socket = def.sockets.iter().map(|(_, [forward, _])| *forward).reduce(f64::max);
    by_socket.or(def.weapon.as_ref().map(|weapon| weapon.reach - ARM)).unwrap_or(0.0).max(20.0)
}

/// What guards is a shield, any other weapon a blade, and the rest a ring.
pub fn item(canvas: &Canvas, def: &ItemDef, grip: Pos2, way: Vec2, length: f32, colour: Color32) {
    let unit = canvas.camera.points(1.0);
    let stroke = |centimetres: f32| Stroke::new((centimetres * unit).max(1.5), colour);
    if def.guard.is_some() {
        let curve = arc(grip - way * 22.0 * unit, 30.0 * unit, [-0.8, 0.8].map(|side| way.angle() + side));
        canvas.painter.line(curve, stroke(6.0));
    } else if def.weapon.is_some() {
        let (hilt, across) = (grip + way * 8.0 * unit, way.rot90() * 7.0 * unit);
        canvas.painter.line_segment([grip, grip + way * length], stroke(3.5));
        canvas.painter.line_segment([hilt - across, hilt + across], stroke(3.0));
    } else {
        let (radius, colour) = if def.armor.is_empty() { (5.0, theme::WARNING) } else { (11.0, colour) };
        canvas.painter.circle_stroke(grip, radius * unit, Stroke { color: colour, ..stroke(2.5) });
    }
}
