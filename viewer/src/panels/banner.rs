//! What the viewer has to say: a broken file's errors, and one line of news or help.

use egui::{Context, Frame, RichText, ScrollArea, TopBottomPanel};

use crate::subject::Subject;
use crate::theme;
use crate::view::View;

const NEWS_SECONDS: f64 = 6.0;
/// In points.
const TALLEST: f32 = 130.0;

#[derive(Default)]
pub struct Banner {
    file_error: Option<String>,
    warnings: String,
    /// With its colour, and the seconds that it has left.
    news: Option<(String, egui::Color32, f64)>,
}

impl Banner {
    pub fn of(subject: &Subject) -> Self {
        let warnings = subject.fight().map(|fight| fight.run().warnings().to_string()).unwrap_or_default();
        Self { warnings: warnings.trim_end().to_owned(), ..Self::default() }
    }

    pub fn note_broken_file(&mut self, error: String) {
        (self.file_error, self.news) = (Some(error), None);
    }

    pub fn announce(&mut self, news: String) {
        self.news = Some((news, theme::GOOD, NEWS_SECONDS));
    }

    pub fn complain(&mut self, trouble: String) {
        self.news = Some((trouble, theme::BAD, 2.0 * NEWS_SECONDS));
    }

    pub fn age(&mut self, seconds: f64) {
        self.news.iter_mut().for_each(|(.., left)| *left -= seconds);
        self.news.take_if(|(.., left)| *left <= 0.0);
    }

    pub(super) fn show(&self, ctx: &Context, subject: &Subject, view: &View, frame: Frame) {
        let problems = match &self.file_error {
            Some(error) => Some(("The file is broken, so the last good one goes on.", error, theme::BAD)),
            None => (!self.warnings.is_empty()).then_some(("The file has warnings.", &self.warnings, theme::WARNING)),
        };
        if let Some((headline, text, colour)) = problems {
            TopBottomPanel::top("problems").frame(frame.fill(theme::PANEL.lerp_to_gamma(colour, 0.12))).show(
                ctx,
                |ui| {
                    ui.label(RichText::new(headline).color(colour));
                    let list = ScrollArea::vertical()
                        .min_scrolled_height(TALLEST)
                        .max_height(TALLEST)
                        .auto_shrink([false, true]);
                    list.show(ui, |ui| ui.label(RichText::new(text).monospace()));
                },
            );
        }
        let is_seeking = matches!(subject, Subject::Fight(fight) if fight.is_seeking());
        let (text, colour) = self
            .news
            .clone()
            .filter(|_| !is_seeking)
            .map_or_else(|| (hint(subject, view), theme::FAINT), |it| (it.0, it.1));
        TopBottomPanel::bottom("news").frame(frame.fill(theme::GROUND)).show_separator_line(false).show(ctx, |ui| {
            ui.add(egui::Label::new(RichText::new(text).color(colour)).truncate());
        });
    }
}

fn hint(subject: &Subject, view: &View) -> String {
    const STILL: &str = "Click to select. Drag a character to move it, or right-drag to turn it.";
    let Subject::Fight(fight) = subject else { return STILL.to_owned() };
    let player = fight.player(view.selected).map(|id| fight.run().title_of(id));
    match player {
        _ if fight.is_seeking() => format!("Seeking, now at {:.1} s.", fight.world().now().seconds()),
        _ if fight.is_at_end => match fight.run().failures().first() {
            Some((failure, _)) => format!("The end. An expectation failed: {}", failure.cause),
            None => "The end. Backspace restarts, and P goes on.".to_owned(),
        },
        _ if fight.is_paused && fight.hands.is_some() && fight.take.is_between_ticks() => {
            "Paused. What you did takes effect on the next tick: press the full stop, or P.".to_owned()
        }
        _ if fight.is_paused => format!("Paused, until you press P. {STILL}"),
        _ if fight.pace < 0.9 => format!("The ticks cannot keep up, so time runs at {:.2}×.", fight.pace * fight.speed),
        Some(name) if fight.hands.is_some() => {
            format!("You are {name}. The mouse attacks until you pause or press Esc.")
        }
        Some(name) => format!("Press W, A, S or D to play as {name}."),
        None => "Click to select. Drag to pan, and scroll to zoom.".to_owned(),
    }
}
