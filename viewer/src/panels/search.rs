//! One search's rows, ranked, and what became of each body in the chosen one.

use egui::{Align2, Color32, Rect, RichText, Sense, Ui, pos2, vec2};
use fracas_format::wording;
use fracas_kernel::{Answer, Kernel, RowOutcome, RowRef, RowReport, Standing};
use fracas_world::{Id, Inquest};

use super::{entry, faint};
use crate::view::View;
use crate::{paint, theme};

const MOST_BODIES: usize = 12;
const ROW_HEIGHT: f32 = 18.0;
/// Where the columns are, as shares of the width: the priority's right edge, the fit's bar, and the fit's right edge.
const PRIORITY: f32 = 0.41;
const BAR: [f32; 2] = [0.45, 0.7];
const FIT: f32 = 0.83;

pub fn word_answer(kernel: &Kernel, answer: Answer) -> String {
    match answer {
        Ok(pick) => kernel.row(pick.row).map(|row| row.def().action.clone()).unwrap_or_default(),
        Err(refusal) => format!("refused, {refusal}"),
    }
}

fn fit(report: &RowReport) -> Option<f32> {
    if let RowOutcome::Fits { fit, .. } = report.outcome { Some(fit) } else { None }
}

pub fn show(ui: &mut Ui, kernel: &Kernel, inquest: &Inquest, title_of: impl Fn(Id) -> String, view: &mut View) {
    let why = &inquest.explanation;
    let colour = if why.answer.is_ok() { theme::GOOD } else { theme::BAD };
    ui.label(RichText::new(word_answer(kernel, why.answer)).color(colour));
    why.obstacle.iter().for_each(|reason| _ = ui.label(faint(format!("It {reason}.")).small()));

    let mut rows = Vec::from_iter(why.rows.iter().filter_map(|report| Some((kernel.row(report.row).ok()?, report))));
    rows.sort_by_key(|(row, it)| (fit(it).is_none(), std::cmp::Reverse(row.def().priority), fit(it).map(f32::to_bits)));
    let Some(shown) = why.rows.iter().find(|it| Some(it.row) == view.row).or(why.deciding_row()) else { return };
    let best = fit(rows[0].1);
    let band = best.map(|best| [best, best + inquest.fit_epsilon]);
    let widest = rows.iter().filter_map(|(_, it)| fit(it)).chain(band.map(|it| it[1])).fold(1.0, f32::max) * 1.1;

    let table = Table { top_priority: rows[0].0.def().priority, band, widest };
    table.header(ui);
    for &(row, report) in &rows {
        if table.row(ui, row, report, report.row == shown.row) {
            view.row = Some(report.row).filter(|&row| Some(row) != view.row);
        }
    }
    if let Some([from, to]) = band {
        ui.label(faint(format!("The draw is among fits of {from:.1} to {to:.1} cm.")).small());
    }

    let Ok(row) = kernel.row(shown.row) else { return };
    for body in shown.bodies.iter().take(MOST_BODIES) {
        let colour = if body.is_seated() { theme::GOOD } else { theme::BAD };
        let name = RichText::new(title_of(Id(body.id))).small().color(colour);
        entry(ui, 58.0, name, |ui| _ = ui.label(faint(body.notes(row).join("; ")).small()));
    }
    if shown.bodies.len() > MOST_BODIES {
        ui.label(faint(format!("and {} farther off", shown.bodies.len() - MOST_BODIES)).small());
    }
}

struct Table {
    top_priority: i32,
    /// The fits that enter the draw.
    band: Option<[f32; 2]>,
    /// The fit at the right end of a bar.
    widest: f32,
}

fn write(ui: &Ui, rect: Rect, right: f32, text: impl ToString, colour: Color32) {
    let at = pos2(rect.lerp_inside(vec2(right, 0.0)).x - 3.0, rect.center().y);
    ui.painter().text(at, Align2::RIGHT_CENTER, text, egui::FontId::proportional(12.0), colour);
}

impl Table {
    fn header(&self, ui: &mut Ui) {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 13.0), Sense::hover());
        for (right, text) in [(PRIORITY, "priority"), (FIT, "fit, cm"), (1.0, "chance")] {
            write(ui, rect, right, text, theme::FAINT);
        }
    }

    /// Returns whether it was clicked.
    fn row(&self, ui: &mut Ui, row: RowRef, report: &RowReport, is_shown: bool) -> bool {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        if !ui.is_rect_visible(rect) {
            return false;
        }
        if is_shown || response.hovered() {
            ui.painter().rect_filled(rect, 3.0, theme::WELL);
        }
        let colour = match report.outcome {
            RowOutcome::Fits { standing: Standing::Contends { .. }, .. } => theme::GOOD,
            RowOutcome::Fits { .. } => theme::TEXT,
            RowOutcome::Refused(_) | RowOutcome::Disabled => theme::FAINT,
        };
        let name = paint::truncated(ui.painter(), row.def().action.clone(), rect.width() * PRIORITY - 30.0, colour);
        ui.painter().galley(rect.min + vec2(4.0, 1.5), name, colour);
        write(ui, rect, PRIORITY, row.def().priority, colour);
        match report.outcome {
            RowOutcome::Disabled => write(ui, rect, 1.0, "disabled", theme::FAINT),
            RowOutcome::Refused(refusal) => write(ui, rect, 1.0, refusal, theme::BAD),
            RowOutcome::Fits { fit, standing } => {
                self.bar(ui, rect, fit, row.def().priority == self.top_priority, colour);
                write(ui, rect, FIT, format!("{fit:.1}"), colour);
                let chance = if let Standing::Contends { chance } = standing { chance * 100.0 } else { 0.0 };
                write(ui, rect, 1.0, format!("{chance:.0}%"), colour);
            }
        }
        response
            .on_hover_ui(|ui| _ = ui.label(format!("{} {}", wording::row_name(row), wording::outcome(row, report))))
            .clicked()
    }

    fn bar(&self, ui: &Ui, rect: Rect, fit: f32, has_band: bool, colour: Color32) {
        let x = |fit: f32| rect.lerp_inside(vec2(egui::lerp(BAR[0]..=BAR[1], fit / self.widest), 0.0)).x;
        ui.painter().hline(x(0.0)..=x(self.widest), rect.center().y, (1.0_f32, theme::WALL));
        if let Some([from, to]) = self.band.filter(|_| has_band) {
            let band = Rect::from_x_y_ranges(x(from)..=x(to), rect.y_range().shrink(3.0));
            ui.painter().rect_filled(band, 0.0, theme::GOOD.gamma_multiply(0.25));
        }
        ui.painter().circle_filled(pos2(x(fit), rect.center().y), 3.0, colour);
    }
}
