//! The heading over each side of a networked scenario.

use egui::{RichText, Slider, Ui};
use fracas_scenarios::file::Act;

use super::faint;
use crate::command::Command;
use crate::fight::{Fight, Side};
use crate::theme;

/// In milliseconds.
const LONGEST_ROUND_TRIP: f64 = 500.0;
/// In points: what the slider's figure takes.
const FIGURE_WIDTH: f32 = 62.0;

pub fn show(ui: &mut Ui, fight: &Fight, side: Side, commands: &mut Vec<Command>) {
    let Side::Client(number) = side else {
        ui.label(RichText::new("Server").color(theme::BRIGHT));
        let seconds = fight.run().world.now().seconds().max(1.0);
        let sent = fight.run().clients.iter().map(|client| client.links()[1].bytes_sent()).sum::<u64>() as f64;
        let each = sent / seconds / fight.run().clients.len() as f64 / 1000.0;
        ui.add(egui::Label::new(faint(format!("sends each client {each:.1} kB/s"))).truncate());
        return;
    };
    let client = &fight.run().clients[number];
    let name = RichText::new(format!("{}'s client", fight.run().title_of(client.who()))).color(theme::BRIGHT);
    ui.add(egui::Label::new(name).truncate()).on_hover_text("Select another player to see its client");
    ui.label(faint("round trip"));
    let mut milliseconds = (client.round_trip().seconds() * 1e3).round();
    ui.spacing_mut().slider_width = (ui.available_width() - FIGURE_WIDTH).clamp(20.0, 200.0);
    let slider =
        Slider::new(&mut milliseconds, 0.0..=LONGEST_ROUND_TRIP).step_by(10.0).clamping(egui::SliderClamping::Edits);
    if ui.add(slider.show_value(false).trailing_fill(true)).changed() {
        commands.push(Command::Play(client.who(), Act::RoundTrip(fracas_world::seconds(milliseconds / 1e3))));
    }
    ui.label(format!("{milliseconds} ms"));
}
