//! The bottom bar: time, and the camera.

use egui::{Align, Layout, RichText, Sense, Stroke, Ui, pos2, vec2};

use super::faint;
use crate::command::Command;
use crate::fight::Fight;
use crate::subject::Subject;
use crate::view::View;
use crate::{paint, theme};

/// In points. In a narrower window the scrubber has a line of its own.
const ONE_LINE: f32 = 820.0;

fn button(ui: &mut Ui, (text, help): (&str, &str), is_on: bool, command: Command, commands: &mut Vec<Command>) {
    let help = command.keycap().map_or(help.to_owned(), |key| format!("{help}  ({key})"));
    if ui.add(egui::Button::new(text).selected(is_on).min_size(vec2(28.0, 22.0))).on_hover_text(help).clicked() {
        commands.push(command);
    }
}

pub fn show(ui: &mut Ui, subject: &Subject, view: &View, commands: &mut Vec<Command>) {
    let fight = subject.fight();
    let is_one_line = ui.available_width() >= ONE_LINE;
    if let Some(fight) = fight.filter(|_| !is_one_line) {
        ui.horizontal(|ui| scrubber(ui, fight, commands));
    }
    ui.horizontal(|ui| {
        button(ui, ("⟲", "Restart"), false, Command::Restart, commands);
        if let Some(fight) = fight {
            button(ui, ("⏴", "Back one tick"), false, Command::StepBack, commands);
            button(ui, if fight.is_paused { ("▶", "Play") } else { ("⏸", "Pause") }, false, Command::Pause, commands);
            button(ui, ("⏵", "On one tick"), false, Command::Step, commands);
            button(ui, ("−", "Slower"), false, Command::Slower, commands);
            ui.add_sized([34.0, 22.0], egui::Label::new(format!("{}×", fight.speed)));
            button(ui, ("+", "Faster"), false, Command::Faster, commands);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if fight.is_some() {
                button(ui, ("Save replay", "Save a replay up to this moment"), false, Command::Save, commands);
            }
            button(ui, ("All", "Show everyone"), false, Command::ShowEveryone, commands);
            button(ui, ("Follow", "Follow the selected character"), view.follows, Command::Follow, commands);
            if let Some(fight) = fight.filter(|_| is_one_line) {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| scrubber(ui, fight, commands));
            }
        });
    });
}

/// Each kept search is marked on it, green if it found something.
fn scrubber(ui: &mut Ui, fight: &Fight, commands: &mut Vec<Command>) {
    let (rate, position) = (fight.tick_rate(), fight.position());
    let length =
        (fight.run().scenario().def.length().seconds() * rate).ceil().max(fight.take.furthest().max(position) as f64);
    ui.label(RichText::new(format!("{:6.2} s", position as f64 / rate)).monospace());
    let (rect, response) =
        ui.allocate_exact_size(vec2((ui.available_width() - 84.0).max(40.0), 22.0), Sense::click_and_drag());
    ui.label(faint(format!("tick {position}")).small());

    let track = rect.shrink2(vec2(7.0, 8.5));
    let x = |tick: f64| track.left() + track.width() * (tick / length) as f32;
    paint::meter(ui.painter(), track, (fight.world().ticks() as f64 / length) as f32, theme::ACCENT);
    for (at, inquest) in &fight.recent().searches {
        let colour = if inquest.explanation.answer.is_ok() { theme::GOOD } else { theme::BAD };
        ui.painter().vline(x(at.seconds() * rate), rect.top()..=track.top() - 2.0, Stroke::new(1.5_f32, colour));
    }
    ui.painter().circle_filled(pos2(x(position as f64), track.center().y), 6.0, theme::TEXT);
    if let Some(point) = response.interact_pointer_pos() {
        let tick = (f64::from((point.x - track.left()) / track.width()).clamp(0.0, 1.0) * length).round() as u64;
        commands.extend((tick != position).then_some(Command::Seek(tick)));
    }
}
