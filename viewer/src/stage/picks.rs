//! Searches: where each looked, and its verdict on each body.

use egui::{Color32, Stroke, Vec2};
use fracas_kernel::{Kernel, Meaning};
use fracas_world::{Id, Inquest, Time};

use super::canvas::Canvas;
use super::labels::Rank;
use crate::fight::Fight;
use crate::recent::PICK_SECONDS;
use crate::theme;

/// In a crowd, only so many of the nearest who were ruled out are marked.
const MOST_REASONS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Age {
    Live,
    /// When it was made, and how long ago that is.
    Made(Time, f32),
}

/// Each character's last search of the past two seconds, or the selected one's live search in place of its own.
pub fn recent(canvas: &mut Canvas, fight: &Fight, live: Option<&Inquest>) {
    let (kernel, now) = (fight.world().kernel(), fight.shown_time());
    live.into_iter().for_each(|inquest| one(canvas, kernel, inquest, Age::Live));
    let mut drawn = Vec::from_iter(live.map(|inquest| inquest.asker));
    for (at, inquest) in fight.recent().searches.iter().rev().take_while(|(at, _)| now - at.seconds() < PICK_SECONDS) {
        if !drawn.contains(&inquest.asker) && (canvas.is_close() || canvas.view.selected == Some(inquest.asker)) {
            drawn.push(inquest.asker);
            one(canvas, kernel, inquest, Age::Made(*at, (now - at.seconds()) as f32));
        }
    }
}

pub fn one(canvas: &mut Canvas, kernel: &Kernel, inquest: &Inquest, age: Age) {
    let strength = if let Age::Made(_, age) = age { (4.0 * (PICK_SECONDS as f32 - age)).min(1.0) } else { 1.0 };
    let row = canvas.view.row.filter(|_| canvas.view.selected == Some(inquest.asker));
    // A play that has started draws its own slots.
    let has_started = age != Age::Live && inquest.explanation.answer.is_ok() && row.is_none();
    let (shapes, mut reasons) = (inquest.shapes(row), 0);
    let Some(origin) = shapes.first().map(|shape| canvas.at(shape.from)) else { return };
    for shape in shapes {
        let (at, radius) = (canvas.at(shape.from), canvas.camera.points(shape.size()));
        let colour = match shape.meaning {
            Meaning::Search | Meaning::Picker => theme::ACCENT,
            Meaning::Seated => theme::GOOD,
            Meaning::RuledOut => theme::BAD,
            Meaning::Anchor | Meaning::Slot | Meaning::Travel if has_started => continue,
            Meaning::Anchor | Meaning::Slot | Meaning::Travel => theme::RING,
        };
        let colour = colour.gamma_multiply(strength);
        match shape.meaning {
            Meaning::Search | Meaning::Picker => {
                canvas.sketch(shape, Stroke::new(1.2_f32, colour.gamma_multiply(0.6)), colour.gamma_multiply(0.045));
                let key = u64::from(inquest.asker.0) << 1 | u64::from(shape.meaning == Meaning::Picker);
                let text = if shape.meaning == Meaning::Picker && shapes[0] != *shape {
                    "picker".to_owned()
                } else {
                    answer(kernel, inquest, age)
                };
                let way = if shape.form == fracas_kernel::Form::Circle {
                    Vec2::UP
                } else {
                    (canvas.at(shape.to) - at).normalized()
                };
                let edge = canvas.camera.stage.shrink(super::LEAST_SIDE / 2.0).clamp(at + way * radius);
                if canvas.sees(at, radius) {
                    canvas.label((Rank::Answer, key), (edge, 2.0, way), text, colour);
                }
            }
            Meaning::RuledOut if reasons >= MOST_REASONS && canvas.is_crowded() => {}
            Meaning::Seated | Meaning::RuledOut => {
                canvas.sketch(shape, Stroke::new(1.8_f32, colour), Color32::TRANSPARENT);
                reasons += 1;
                let Some(id) = shape.body.map(Id).filter(|_| canvas.is_close()) else { continue };
                // The circle stays where the body stood, as that is what was judged.
                if let Some(pawn) = canvas.pawn(id).filter(|pawn| pawn.at.distance(at) > radius + pawn.radius) {
                    let way = (pawn.at - at).normalized();
                    canvas.dashed(&[at + way * radius, pawn.at], Stroke::new(1.0_f32, colour.gamma_multiply(0.5)));
                }
                let goes_without_saying = shape.meaning == Meaning::Seated && (id == inquest.asker || has_started);
                if !goes_without_saying {
                    let side = if at.y > origin.y + radius { Vec2::DOWN } else { Vec2::UP };
                    let key = u64::from(inquest.asker.0) << 32 | u64::from(id.0);
                    canvas.label((Rank::Verdict, key), (at, radius, side), shape.label.clone(), colour);
                }
            }
            _ => canvas.sketch(shape, Stroke::new(1.3_f32, colour), Color32::TRANSPARENT),
        }
    }
}

fn answer(kernel: &Kernel, inquest: &Inquest, age: Age) -> String {
    let answer = crate::panels::word_answer(kernel, inquest.explanation.answer);
    match (&inquest.search, age) {
        (Some(search), Age::Made(at, _)) => format!("{search} at {:.2} s: {answer}", at.seconds()),
        (Some(search), Age::Live) => format!("{search} now: {answer}"),
        (None, _) => answer,
    }
}
