//! The left panel: the other scenarios, the keys and the layers.

use egui::{RichText, Sense, Ui, Vec2};
use fracas_scenarios::BUILT_IN;
use fracas_world::{CharacterRef, Trigger};

use super::{Sight, entry, faint, heading};
use crate::command::Command;
use crate::hands::{key_for, spot_key};
use crate::stage::{GLYPHS, paint_glyph};
use crate::theme;
use crate::view::{Layer, View};

/// In points.
const KEY_WIDTH: f32 = 76.0;

pub fn show(ui: &mut Ui, sight: Sight, view: &mut View, commands: &mut Vec<Command>) {
    heading(ui, "Scenarios");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        let own = sight.own_file.map(|path| (path.file_name().unwrap_or_default().to_string_lossy(), path.into()));
        for (name, file) in BUILT_IN.iter().map(|it| (it.name.into(), std::path::PathBuf::from(it.name))).chain(own) {
            if ui.selectable_label(sight.options.file == file, name).clicked() {
                commands.push(Command::Open(file));
            }
        }
    });

    let fight = sight.subject.fight();
    let player =
        fight.and_then(|it| it.player(view.selected).and_then(|id| it.run().world_of(Some(id)).character(id).ok()));
    if let Some((fight, player)) = fight.zip(player) {
        heading(ui, "Keys");
        let (text, command) = match fight.hands {
            Some(_) => ("Select with the mouse".to_owned(), Command::LetGo),
            None => (format!("Play as {}", fight.run().title_of(player.id())), Command::TakeOver),
        };
        commands.extend(ui.add(egui::Button::new(text).truncate()).clicked().then_some(command));
        keys(ui, player, !fight.run().scenario().def.spots.is_empty());
    }

    heading(ui, "Layers");
    let layers = if fight.is_some() { &Layer::ALL[..] } else { &[Layer::Names, Layer::Picks, Layer::Rings] };
    ui.columns(2, |columns| {
        for (n, &layer) in layers.iter().enumerate() {
            if columns[n * 2 / layers.len()].checkbox(&mut view.layers.shows(layer), format!("{layer:?}")).changed() {
                view.layers.toggle(layer);
            }
        }
    });
    if fight.is_some() {
        heading(ui, "Telegraphs");
        ui.columns(2, |columns| {
            for (n, (name, glyph)) in GLYPHS.into_iter().enumerate() {
                columns[n / 2].horizontal(|ui| {
                    let (rect, _) = ui.allocate_exact_size(Vec2::splat(21.0), Sense::hover());
                    paint_glyph(ui.painter(), glyph, rect.center(), 9.5, 0.85);
                    ui.label(faint(name.trim_end_matches("Ring")).small());
                });
            }
        });
    }

    heading(ui, "Viewer");
    let lines = [
        (&[Command::Follow][..], "follow"),
        (&[Command::ShowEveryone], "show everyone"),
        (&[Command::Restart], "restart"),
        (&[Command::Pause], "pause"),
        (&[Command::StepBack, Command::Step], "step"),
        (&[Command::Slower, Command::Faster], "speed"),
        (&[Command::Save], "save a replay"),
    ];
    let bound = player.map(|player| player.keys()).unwrap_or_default();
    for (commands, does) in &lines[..if fight.is_some() { lines.len() } else { 3 }] {
        let free = commands.iter().filter(|command| bound.iter().all(|def| Some(&*def.key) != command.key()));
        let caps = Vec::from_iter(free.filter_map(Command::keycap)).join(" ");
        if !caps.is_empty() {
            key(ui, &caps, does);
        }
    }
}

fn key(ui: &mut Ui, key: &str, does: &str) {
    let cap = RichText::new(key).monospace().color(theme::BRIGHT);
    entry(ui, KEY_WIDTH, cap, |ui| _ = ui.label(faint(does).small()));
}

/// As the character has them bound now, so a drawn item's come and go.
fn keys(ui: &mut Ui, player: CharacterRef, has_spots: bool) {
    let mut lines = vec![("W A S D".to_owned(), "Move".to_owned())];
    for def in player.keys() {
        let does = match def.trigger {
            Some(Trigger::Hold(_)) => format!("hold to {}", def.action),
            _ => def.action.to_string(),
        };
        // Actions that differ only after a dot share a line, as a belt's do.
        let family = does.split_once('.').map(|(family, _)| family);
        match lines.last_mut() {
            Some((key, known)) if *key == *def.key => *known += &format!(", {does}"),
            Some((keys, known)) if Some(&**known) == family => *keys += &format!(" {}", def.key),
            _ => lines.push((def.key.to_string(), family.unwrap_or(&does).to_owned())),
        }
    }
    match lines.iter_mut().find(|(key, _)| key == spot_key(player)) {
        _ if !has_spots => {}
        Some((_, does)) => *does += ", use a spot",
        None => lines.push((spot_key(player).to_owned(), "Use a spot".to_owned())),
    }
    lines.iter().for_each(|(cap, does)| key(ui, cap, does));
    for chord in player.chords() {
        let members: Option<Vec<_>> = chord.members.iter().map(|input| key_for(player, input)).collect();
        let output = chord.output.rsplit('.').next().unwrap_or_default();
        members
            .into_iter()
            .for_each(|keys| _ = ui.label(faint(format!("{} together: {output}", keys.join(" and "))).small()));
    }
}
