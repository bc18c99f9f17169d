//! A viewer with a screen, keys and a mouse, but no window.

use std::fs;
use std::path::Path;

use egui::epaint::ClippedShape;
use egui::{Context, Event, PointerButton, Pos2, RawInput, Rect, Shape, Vec2, vec2};
use fracas_scenarios::Scenario;
use fracas_viewer::{Options, Viewer};
use fracas_world::{Extensions, World, seconds};

pub struct Desk {
    pub viewer: Viewer,
    pub ctx: Context,
    pub size: Vec2,
    pub shapes: Vec<ClippedShape>,
    pub folder: tempfile::TempDir,
}

impl Desk {
    pub fn with(options: Options) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let viewer = Viewer::open(Options { replay_folder: folder.path().into(), ..options }).unwrap();
        let mut desk = Self { viewer, ctx: Context::default(), size: vec2(1280.0, 800.0), shapes: Vec::new(), folder };
        (0..3).for_each(|_| desk.frame([]));
        desk
    }

    pub fn at(file: impl AsRef<Path>, moment: f64) -> Self {
        Self::with(Options { at: Some(seconds(moment)), ..Options::new(file.as_ref()) })
    }

    pub fn frame(&mut self, events: impl Into<Vec<Event>>) {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, self.size));
        let input = RawInput { screen_rect, events: events.into(), ..RawInput::default() };
        self.shapes = self.ctx.run(input, |ctx| self.viewer.show(ctx)).shapes;
    }

    /// Lets frames pass until any seek is over, however slow the machine.
    pub fn settle(&mut self) {
        self.frame([]);
        while self.says("Seeking") {
            self.viewer.advance(0.0);
            self.frame([]);
        }
        self.frame([]);
    }

    pub fn tap(&mut self, key: &str, times: usize) {
        for _ in 0..times {
            self.viewer.key_down(key, false);
            self.viewer.key_up(key);
        }
        self.settle();
    }

    pub fn drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        let press = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: Default::default() };
        self.frame([Event::PointerMoved(from)]);
        self.frame([press(from, true)]);
        (1..=4_u8).for_each(|step| self.frame([Event::PointerMoved(from.lerp(to, f32::from(step) / 4.0))]));
        self.frame([press(to, false)]);
        self.settle();
    }

    pub fn click(&mut self, text: &str) {
        let at = self.texts().into_iter().rfind(|it| it.0 == text).unwrap_or_else(|| panic!("no {text:?}")).1.center();
        self.drag(PointerButton::Primary, at, at);
    }

    /// Each with its place and its clipping.
    pub fn texts(&self) -> Vec<(&str, Rect, Rect)> {
        let texts = self.shapes.iter().filter_map(|it| match &it.shape {
            Shape::Text(text) => {
                Some((text.galley.text(), text.galley.rect.translate(text.pos.to_vec2()), it.clip_rect))
            }
            _ => None,
        });
        texts.collect()
    }

    pub fn says(&self, words: &str) -> bool {
        self.texts().iter().any(|it| it.0.contains(words))
    }

    pub fn stage(&self) -> Rect {
        self.texts().into_iter().find(|it| it.0.ends_with(" m") || it.0.ends_with(" km")).unwrap().2
    }

    /// Where the bodies on screen are, from left to right.
    pub fn bodies(&self) -> Vec<Pos2> {
        let discs = self.shapes.iter().filter_map(|it| match it.shape {
            Shape::Circle(disc) if disc.fill.is_opaque() && disc.stroke.is_empty() && disc.radius > 12.0 => {
                Some(disc.center)
            }
            _ => None,
        });
        let mut bodies = Vec::from_iter(discs);
        bodies.sort_by(|a, b| a.x.total_cmp(&b.x));
        bodies
    }

    pub fn world(&self) -> &World {
        &self.viewer.run().unwrap().world
    }

    /// Saves, and checks that the file runs to the same hash.
    pub fn assert_replays(&mut self) {
        self.tap("F2", 1);
        let said = self.viewer.take_log().pop().unwrap();
        let newest = fs::read_dir(self.folder.path()).unwrap().map(|it| it.unwrap().path()).max().unwrap();
        assert!(
            said.contains(newest.to_str().unwrap()) && said.ends_with(&format!("{:016x}", self.world().hash())),
            "{said}"
        );
        let mut run = Scenario::open(newest).unwrap().start(&Extensions::default()).unwrap();
        while !run.is_over() {
            run.step().unwrap();
        }
        assert_eq!(
            (run.world.ticks(), run.world.hash(), run.failures()),
            (self.world().ticks(), self.world().hash(), vec![])
        );
    }
}
