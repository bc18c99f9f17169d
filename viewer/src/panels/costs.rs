//! What a tick costs, and what it runs on.

use egui::Ui;
use fracas_kernel::Kernel;
use fracas_scenarios::Work;

use super::{Sight, entry, faint, heading, meter};
use crate::fight::Fight;
use crate::subject::Subject;
use crate::theme;

fn duration(seconds: f64) -> String {
    if seconds < 1e-3 { format!("{:.1} µs", seconds * 1e6) } else { format!("{:.2} ms", seconds * 1e3) }
}

pub fn show(ui: &mut Ui, Sight { subject, options, .. }: Sight) {
    let threads = options.executor.threads();
    let machine =
        |kernel: &Kernel| format!("{}, {threads} thread{}", kernel.backend(), if threads == 1 { "" } else { "s" });
    match subject {
        Subject::Fight(fight) => tick(ui, fight, &machine(fight.world().kernel()), options.rewind_memory),
        Subject::Scene(scene) => {
            heading(ui, "Pairing");
            ui.label(
                faint(format!("{} on {}", duration(scene.took.as_secs_f64()), machine(&scene.staged.kernel))).small(),
            );
        }
    }
}

fn tick(ui: &mut Ui, fight: &Fight, machine: &str, rewind_memory: usize) {
    let total: f64 = fight.costs.values().fold(0.0, |sum, cost| sum + cost);
    heading(ui, "Tick");
    ui.label(faint(format!("{} for {} on {machine}", duration(total), fight.run().world.character_count())).small());
    ui.spacing_mut().item_spacing.y = 0.0;
    for (phase, cost) in &fight.costs {
        let name = match *phase {
            Work::Scenario => "script, AI",
            Work::World(phase) => phase.into(),
            Work::Clients => "clients",
        };
        entry(ui, 70.0, faint(name).small(), |ui| meter(ui, (cost / total) as f32, theme::WALL, &duration(*cost)));
    }
    let megabytes = [fight.take.rewind_bytes(), rewind_memory].map(|bytes| bytes >> 20);
    ui.add_space(3.0);
    ui.label(faint(format!("Scrubbing holds {} of {} MiB.", megabytes[0], megabytes[1])).small());
}
