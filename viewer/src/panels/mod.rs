//! The panels around the stage. They change the view, and give back commands for all else.

mod banner;
mod costs;
mod inspector;
mod peers;
mod search;
mod sidebar;
mod transport;

use egui::{
    Align, Color32, Context, Frame, Layout, Margin, Rect, RichText, ScrollArea, Sense, SidePanel, TopBottomPanel, Ui,
    vec2,
};
use fracas_world::Inquest;

pub use banner::Banner;
pub use search::word_answer;

use crate::command::Command;
use crate::fight::{Fight, Side};
use crate::subject::{Options, Subject};
use crate::view::View;
use crate::{paint, theme};

/// In points.
const SIDEBAR_WIDTH: f32 = 216.0;
const INSPECTOR_WIDTH: f32 = 296.0;
const HEAD_HEIGHT: f32 = 28.0;
const LEAST_STAGE_WIDTH: f32 = 480.0;

/// What the panels read.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    pub subject: &'a Subject,
    pub options: &'a Options,
    /// The file that the viewer was opened on, to come back to.
    pub own_file: Option<&'a std::path::Path>,
    pub banner: &'a Banner,
    /// The selected character's live search.
    pub inquest: Option<&'a Inquest>,
}

/// Whether each side is open. Until a person says, that follows the window's width.
#[derive(Default)]
pub struct Panels {
    sidebar: Option<bool>,
    inspector: Option<bool>,
}

impl Panels {
    pub fn show(&mut self, ctx: &Context, sight: Sight, view: &mut View) -> Vec<Command> {
        let (spare, mut commands) =
            (ctx.screen_rect().width() - LEAST_STAGE_WIDTH * sight.subject.sides().len() as f32, Vec::new());
        let has_inspector = self.inspector.unwrap_or(spare >= INSPECTOR_WIDTH);
        let has_sidebar = self.sidebar.unwrap_or(spare >= INSPECTOR_WIDTH + SIDEBAR_WIDTH);
        let frame = Frame::NONE.fill(theme::PANEL).inner_margin(Margin::symmetric(10, 7));
        TopBottomPanel::top("title").frame(frame).show(ctx, |ui| {
            ui.horizontal(|ui| {
                if ui.selectable_label(has_sidebar, "Menu").clicked() {
                    self.sidebar = Some(!has_sidebar);
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if ui.selectable_label(has_inspector, "Inspector").clicked() {
                        self.inspector = Some(!has_inspector);
                    }
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| title(ui, sight));
                });
            });
        });
        TopBottomPanel::bottom("transport")
            .frame(frame)
            .show(ctx, |ui| transport::show(ui, sight.subject, view, &mut commands));
        if has_sidebar {
            SidePanel::left("sidebar").frame(frame).resizable(false).exact_width(SIDEBAR_WIDTH).show(ctx, |ui| {
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| sidebar::show(ui, sight, view, &mut commands));
            });
        }
        if has_inspector {
            SidePanel::right("inspector").frame(frame).resizable(false).exact_width(INSPECTOR_WIDTH).show(ctx, |ui| {
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    inspector::show(ui, sight, view);
                    costs::show(ui, sight);
                });
            });
        }
        sight.banner.show(ctx, sight.subject, view, frame);
        commands
    }
}

/// Puts a heading over one side of a networked scenario, and returns what is left for its stage.
pub fn head_pane(ui: &mut Ui, pane: Rect, fight: &Fight, side: Side, commands: &mut Vec<Command>) -> Rect {
    let (head, stage) = pane.split_top_bottom_at_y(pane.top() + HEAD_HEIGHT);
    ui.painter().rect_filled(head, 0.0, theme::PANEL);
    ui.painter().vline(pane.right() + 1.0, pane.y_range(), (2.0_f32, theme::WELL));
    let builder =
        egui::UiBuilder::new().max_rect(head.shrink2(vec2(10.0, 0.0))).layout(Layout::left_to_right(Align::Center));
    let mut inside = ui.new_child(builder.id_salt(side == Side::Server));
    inside.set_clip_rect(head);
    peers::show(&mut inside, fight, side, commands);
    stage
}

fn title(ui: &mut Ui, Sight { subject, options, .. }: Sight) {
    let name = options.file.file_name().unwrap_or_default().to_string_lossy();
    ui.add(egui::Label::new(RichText::new(name).size(15.0).color(theme::BRIGHT)).truncate());
    let about = match subject {
        Subject::Fight(fight) if options.adjustments.crowd.is_some() => {
            format!("{} fighters", fight.run().world.character_count())
        }
        Subject::Fight(fight) => fight.run().scenario().def.about.clone().unwrap_or_default(),
        Subject::Scene(scene) => {
            format!("{} of {} requests are paired", scene.answers.iter().flatten().count(), scene.answers.len())
        }
    };
    ui.add(egui::Label::new(faint(about)).truncate());
}

fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).color(theme::FAINT)
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(if ui.min_rect().height() > 1.0 { 9.0 } else { 0.0 });
    ui.label(RichText::new(text.to_uppercase()).size(11.0).extra_letter_spacing(1.0).color(theme::ACCENT));
}

/// A name in a column of a fixed width, and whatever goes beside it.
fn entry(ui: &mut Ui, width: f32, name: RichText, beside: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(vec2(width, 0.0), Layout::top_down(Align::Min), |ui| {
            ui.set_width(width);
            ui.add(egui::Label::new(name).truncate());
        });
        ui.vertical(beside);
    });
}

/// A bar with its figure at the right.
fn meter(ui: &mut Ui, share: f32, colour: Color32, figure: &str) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 15.0), Sense::hover());
    paint::meter(ui.painter(), rect.with_max_x(rect.right() - 72.0).shrink2(vec2(0.0, 4.5)), share, colour);
    ui.painter().text(rect.right_center(), egui::Align2::RIGHT_CENTER, figure, theme::label_font(), theme::TEXT);
}
