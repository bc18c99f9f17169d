//! The right panel: all about the selected character.

use egui::{FontId, RichText, Sense, Ui, vec2};
use fracas_world::{CharacterRef, Id};

use super::{Sight, entry, faint, heading, meter, search};
use crate::fight::Fight;
use crate::scene::Scene;
use crate::subject::Subject;
use crate::theme;
use crate::view::View;

const MOST_PRESSES: usize = 8;
/// In points.
const NAME_WIDTH: f32 = 70.0;

pub fn show(ui: &mut Ui, sight: Sight, view: &mut View) {
    match (view.selected.filter(|&id| sight.subject.pose(id).is_some()), sight.subject) {
        (Some(id), Subject::Fight(fight)) => fighter(ui, fight, id, sight, view),
        (Some(id), Subject::Scene(scene)) => body(ui, scene, id, sight, view),
        (None, _) => _ = ui.label(faint("Click a character to see its state, its searches and its presses.")),
    }
}

fn title(ui: &mut Ui, name: String, team: Option<u32>, rest: &str) {
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new(name).size(17.0).color(theme::team(team).lerp_to_gamma(theme::BRIGHT, 0.3)));
        ui.label(faint(format!("{rest}{}", team.map_or("no team".to_owned(), |team| format!("team {team}")))));
    });
}

fn tags<T: std::fmt::Display>(ui: &mut Ui, tags: &[T]) {
    heading(ui, "Tags");
    ui.horizontal_wrapped(|ui| {
        for tag in tags {
            let text = ui.painter().layout(
                tag.to_string(),
                FontId::proportional(12.0),
                theme::TEXT,
                ui.max_rect().width() - 8.0,
            );
            let (rect, _) = ui.allocate_exact_size(text.size() + vec2(8.0, 2.0), Sense::hover());
            ui.painter().rect_filled(rect, 3.0, theme::WELL);
            ui.painter().galley(rect.min + vec2(4.0, 1.0), text, theme::TEXT);
        }
        if tags.is_empty() {
            ui.label(faint("None.").small());
        }
    });
}

fn body(ui: &mut Ui, scene: &Scene, id: Id, sight: Sight, view: &mut View) {
    let Ok(body) = scene.staged.kernel.body(id.0) else { return };
    title(ui, format!("#{id}"), body.team(), if body.is_busy() { "busy · " } else { "" });
    let [x, y, z] = body.position();
    ui.label(faint(format!("at {x:.0}, {y:.0}, {z:.0}")));
    tags(ui, &body.tag_names());
    heading(ui, "Request");
    ui.horizontal_wrapped(|ui| {
        for (nth, place) in scene.requests_of(id).enumerate() {
            if ui.selectable_value(&mut view.request, nth, format!("request {place}")).clicked() {
                view.row = None;
            }
        }
    });
    match sight.inquest {
        Some(inquest) => search::show(ui, &scene.staged.kernel, inquest, |id| format!("#{id}"), view),
        None => _ = ui.label(faint("It makes no request.")),
    }
}

fn fighter(ui: &mut Ui, fight: &Fight, id: Id, sight: Sight, view: &mut View) {
    let Ok(character) = fight.world().character(id) else { return };
    let number = fight.run().name_of(id).map(|_| format!("#{id} · ")).unwrap_or_default();
    title(ui, fight.run().title_of(id), character.team(), &format!("{number}{} · ", character.kind()));
    for def in &character.def().pools {
        let (held, name) = (character.pool(&def.pool).unwrap_or(0.0), def.pool.rsplit('.').next().unwrap_or_default());
        let colour = if def.pool == character.def().health { theme::GOOD } else { theme::ACCENT };
        entry(ui, NAME_WIDTH, faint(name), |ui| {
            meter(ui, (held / def.max) as f32, colour, &format!("{held:.0} / {}", def.max))
        });
    }
    searches(ui, fight, id, sight, view);
    presses(ui, fight, id);
    tags(ui, &character.tags());
    equipment(ui, character);
}

fn searches(ui: &mut Ui, fight: &Fight, id: Id, sight: Sight, view: &mut View) {
    heading(ui, "Search");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let before = view.live_search.clone();
        ui.selectable_value(&mut view.live_search, None, "Last").on_hover_text("The last that it really made");
        for (name, _) in fight.world().content().searches.iter() {
            ui.selectable_value(&mut view.live_search, Some(name.clone()), &**name)
                .on_hover_text("What this would find now");
        }
        view.row.take_if(|_| view.live_search != before);
    });
    let last = fight.recent().last_search_of(id);
    let (when, inquest) = match (sight.inquest, last) {
        (Some(live), _) => ("as it would be now".to_owned(), live),
        (None, Some((at, last))) => (format!("at {:.2} s", at.seconds()), last),
        (None, None) => return drop(ui.label(faint("It has not searched yet. Click a search to try it.").small())),
    };
    ui.label(faint(format!("{}, {when}", inquest.search.as_deref().unwrap_or("A search"))).small());
    search::show(ui, fight.world().kernel(), inquest, |id| fight.run().title_of(id), view);
}

fn presses(ui: &mut Ui, fight: &Fight, id: Id) {
    heading(ui, "Presses");
    let lines = Vec::from_iter(fight.recent().presses.iter().rev().filter(|(who, ..)| *who == id).take(MOST_PRESSES));
    if lines.is_empty() {
        ui.label(faint("None lately.").small());
    }
    for (_, at, text) in lines {
        entry(ui, 40.0, faint(format!("{:.2}", at.seconds())).small(), |ui| _ = ui.label(RichText::new(text).small()));
    }
}

fn equipment(ui: &mut Ui, character: CharacterRef) {
    let (items, drawn, hanging, belt) = (character.items(), character.drawn(), character.hanging(), character.belt());
    let unowned = drawn.iter().filter(|it| character.storage_of(it.id).is_none());
    if !items.is_empty() || !drawn.is_empty() {
        heading(ui, "Equipment");
    }
    for item in unowned.chain(items.iter().map(|(item, _)| item)) {
        let place = |name: &fracas_world::Name| name.trim_start_matches("Place.").to_owned();
        let held = character.places_of(item.id).into_iter().map(place);
        let hung = hanging.iter().filter(|(it, _)| it.id == item.id).map(|(_, at)| format!("hangs at {}", place(at)));
        let drives = (character.driver() == Some(*item)).then(|| "drives".to_owned());
        let slot = belt.iter().position(|slot| *slot == Some(*item)).map(|slot| format!("belt {}", slot + 1));
        let (text, is_drawn) =
            (Vec::from_iter(held.chain(hung).chain(drives).chain(slot)).join(" · "), drawn.contains(item));
        let name = RichText::new(&**item.name).small().color(if is_drawn { theme::BRIGHT } else { theme::FAINT });
        entry(ui, NAME_WIDTH, name, |ui| _ = ui.label(faint(if text.is_empty() { "stored" } else { &text }).small()));
    }
}
