//! The viewer as a whole: what it has open, and what each key, command and frame does to that.

use std::path::PathBuf;
use std::time::{Instant, SystemTime};

use egui::{CentralPanel, Context, Frame, Rect, Sense, Ui, vec2};
use fracas_scenarios::{BUILT_IN, Run};
use fracas_world::Inquest;

use crate::camera::ground;
use crate::command::Command;
use crate::fight::{Fight, SPEEDS, Side};
use crate::panels::{Banner, Panels, Sight};
use crate::pointer::Pointer;
use crate::stage::Stage;
use crate::subject::{Options, Subject};
use crate::view::{Framing, View};
use crate::watcher::Watcher;
use crate::{Failure, theme};

const ZOOM_STEP: f64 = 1.25;
/// Between two panes, in points.
const GUTTER: f32 = 2.0;

/// A scenario or a scene, and a person's view of it.
pub struct Viewer {
    options: Options,
    own_file: Option<PathBuf>,
    subject: Subject,
    watcher: Watcher,
    view: View,
    /// The server's, and a client's.
    stages: [Stage; 2],
    panels: Panels,
    pointer: Pointer,
    banner: Banner,
    log: Vec<String>,
    is_styled: bool,
}

impl Viewer {
    /// Reads what it is to show, and runs that to the moment that was asked for.
    pub fn open(options: Options) -> Result<Self, Failure> {
        let (read_at, mut subject) = (SystemTime::now(), Subject::open(&options)?);
        let select = |subject: &Subject| options.select.as_deref().map(|name| subject.find(name)).transpose();
        let early = select(&subject).ok().flatten();
        if let (Some(fight), Some(at)) = (subject.fight_mut(), options.at) {
            (fight.is_paused, fight.selected) = (true, early);
            fight.seek((at.seconds() * fight.tick_rate() - 1e-6).ceil() as u64)?;
            fight.finish_seeking()?;
        }
        let selected = select(&subject).map_err(|unknown| format!("--select: {unknown}"))?.or(subject.lead());
        let framing = Some(options.span.map_or(Framing::Opening, Framing::Metres));
        Ok(Self {
            watcher: Watcher::new(subject.files(&options), read_at),
            view: View { selected, framing, ..View::default() },
            stages: Default::default(),
            panels: Panels::default(),
            pointer: Pointer::default(),
            banner: Banner::of(&subject),
            log: Vec::new(),
            is_styled: false,
            own_file: Some(options.file.clone()).filter(|file| BUILT_IN.iter().all(|it| file.as_os_str() != it.name)),
            options,
            subject,
        })
    }

    /// The scenario's run, unless it shows a scene.
    pub fn run(&self) -> Option<&Run> {
        self.subject.fight().map(Fight::run)
    }

    /// Takes the lines that are worth printing too, such as where a replay was saved.
    pub fn take_log(&mut self) -> Vec<String> {
        std::mem::take(&mut self.log)
    }

    /// Has the next frame show this many metres across, or with none everyone.
    pub fn show_span(&mut self, metres: Option<f64>) {
        self.view.framing = Some(metres.map_or(Framing::Everyone, Framing::Metres));
    }

    /// A key or a mouse button has gone down, or is repeating. It has a name such as `Q`, `1`, `Space` or `MouseLeft`.
    pub fn key_down(&mut self, key: &str, is_repeat: bool) {
        self.attempt(|this| {
            if let Some(fight) = this.subject.fight_mut() {
                fight.selected = this.view.selected;
                // Until someone plays, the mouse selects. A repeat is the world's to ignore, and no reason to take over.
                let is_fighting = fight.is_being_played() && this.pointer.is_on_stage;
                let is_for_player = !is_repeat && (is_fighting || !key.starts_with("Mouse"));
                if is_for_player && !this.pointer.is_gripping() && fight.press(key)? {
                    this.view.follows |= this.view.selected == fight.player(None);
                    return Ok(());
                }
            }
            Command::of_key(key).filter(|it| !is_repeat || it.repeats()).map_or(Ok(()), |command| this.obey(command))
        });
    }

    /// One has come up.
    pub fn key_up(&mut self, key: &str) {
        self.attempt(|this| Ok(this.subject.fight_mut().map_or(Ok(()), |fight| fight.release(|down| down == key))?));
    }

    /// The window has lost the keyboard, so it will not hear what comes up.
    pub fn release_keys(&mut self) {
        self.attempt(|this| Ok(this.subject.fight_mut().map_or(Ok(()), |fight| fight.release(|_| true))?));
    }

    /// Lets real time pass: it runs the ticks that are due, and reloads a file that has been saved.
    pub fn advance(&mut self, seconds: f64) {
        if !self.pointer.is_gripping() && self.watcher.wants_reload(seconds) {
            self.reload();
        }
        self.attempt(|this| Ok(this.subject.fight_mut().map_or(Ok(()), |fight| fight.advance(seconds))?));
        self.banner.age(seconds);
        let followed = self.view.selected.filter(|_| self.view.follows && !self.pointer.is_gripping());
        if let Some(pose) = followed.and_then(|id| self.subject.pose(id)) {
            self.view.camera.ease_toward(ground(pose.position), seconds);
        }
    }

    /// Builds a frame, and acts on the mouse.
    pub fn show(&mut self, ctx: &Context) {
        if !std::mem::replace(&mut self.is_styled, true) {
            theme::apply(ctx);
        }
        // Tab and Space are the player's, and must never work a button.
        ctx.memory_mut(|memory| memory.focused().into_iter().for_each(|id| memory.surrender_focus(id)));
        let selected = self.view.selected;
        if let Some(fight) = self.subject.fight_mut() {
            (fight.selected, fight.side) = (selected, fight.home_of(selected));
        }
        let (inquest, own_file) = (self.inquest(), self.own_file.as_deref());
        let sight = Sight {
            subject: &self.subject,
            options: &self.options,
            own_file,
            banner: &self.banner,
            inquest: inquest.as_ref(),
        };
        let mut commands = self.panels.show(ctx, sight, &mut self.view);
        CentralPanel::default().frame(Frame::NONE.fill(theme::GROUND)).show(ctx, |ui| {
            let (sides, whole) = (self.subject.sides(), ui.max_rect());
            let width = (whole.width() + GUTTER) / sides.len() as f32;
            self.pointer.is_on_stage = false;
            for (n, &side) in sides.iter().enumerate() {
                let mut rect =
                    Rect::from_min_size(whole.min + vec2(width * n as f32, 0.0), vec2(width - GUTTER, whole.height()));
                self.subject.turn_to(side);
                if let (Some(fight), true) = (self.subject.fight(), sides.len() > 1) {
                    rect = crate::panels::head_pane(ui, rect, fight, side, &mut commands);
                }
                // A fight's live search is tried in each pane's own world.
                let inquest = if sides.len() > 1 { self.inquest() } else { inquest.clone() };
                self.show_pane(ui, rect, (n, side), inquest.as_ref());
            }
        });
        if !ctx.input(|input| input.pointer.any_down()) {
            self.attempt(|this| this.pointer.put_down(&mut this.subject));
        }
        self.subject.turn_to(Side::Server);
        commands.into_iter().for_each(|command| self.attempt(|this| this.obey(command)));
    }

    fn show_pane(&mut self, ui: &mut Ui, rect: Rect, (n, side): (usize, Side), inquest: Option<&Inquest>) {
        let response = ui.interact(rect, ui.id().with(n), Sense::click_and_drag());
        self.pointer.is_on_stage |= response.contains_pointer();
        self.view.camera.stage = rect;
        self.view.frame(&self.subject);
        self.attempt(|this| this.pointer.handle(&response, this.stages[n].pawns(), &mut this.subject, &mut this.view));
        self.subject.turn_to(side);
        self.stages[n].paint(ui.painter_at(rect), &mut self.subject, &self.view, inquest);
    }

    /// What the selected character would find now, if that is what is to be shown.
    fn inquest(&mut self) -> Option<Inquest> {
        let asker = self.view.selected?;
        match &mut self.subject {
            Subject::Scene(scene) => scene.inquest(asker, self.view.request),
            Subject::Fight(fight) => {
                let (world, name) = (fight.world_mut(), self.view.live_search.clone()?);
                let search = world.content().searches.named(&name).ok()?.clone();
                let mut inquest = world.inquire(asker, &search).ok()?;
                inquest.search = Some(name);
                Some(inquest)
            }
        }
    }

    /// Whatever goes wrong is shown, and the viewer goes on.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Failure>) {
        if let Err(failure) = work(self) {
            self.subject.fight_mut().into_iter().for_each(|fight| fight.set_paused(true));
            self.banner.complain(failure.to_string());
        }
    }

    fn obey(&mut self, command: Command) -> Result<(), Failure> {
        self.pointer.put_down(&mut self.subject)?;
        let (middle, camera) = (self.view.camera.stage.center(), &mut self.view.camera);
        match (command, self.subject.fight_mut()) {
            (Command::Follow, _) => self.view.follows = !self.view.follows && self.view.selected.is_some(),
            (Command::ShowEveryone, _) => self.show_span(None),
            (Command::ZoomIn, _) => camera.zoom(ZOOM_STEP, middle),
            (Command::ZoomOut, _) => camera.zoom(1.0 / ZOOM_STEP, middle),
            (Command::Restart, _) => self.restart(),
            (Command::Open(file), _) => {
                let (at, select, span) = (None, None, None);
                let adjustments = if file == self.options.file { self.options.adjustments } else { Default::default() };
                let opened = Self::open(Options { file, adjustments, at, select, span, ..self.options.clone() })?;
                let view = View { layers: self.view.layers, ..opened.view };
                *self =
                    Self { own_file: self.own_file.take(), panels: std::mem::take(&mut self.panels), view, ..opened };
            }
            (_, None) => {}
            (Command::Pause, Some(fight)) => fight.set_paused(!fight.is_paused),
            (Command::Step, Some(fight)) => {
                fight.set_paused(true);
                if fight.is_seeking() { fight.seek(fight.position() + 1) } else { fight.step() }?;
            }
            (Command::StepBack, Some(fight)) => {
                fight.set_paused(true);
                fight.seek(fight.position().saturating_sub(1))?;
            }
            (Command::Seek(tick), Some(fight)) => {
                fight.set_paused(true);
                fight.seek(tick)?;
            }
            (Command::Slower, Some(it)) => it.speed = SPEEDS.into_iter().rfind(|&s| s < it.speed).unwrap_or(it.speed),
            (Command::Faster, Some(it)) => it.speed = SPEEDS.into_iter().find(|&s| s > it.speed).unwrap_or(it.speed),
            (Command::Play(who, act), Some(fight)) => fight.take.play(who, act)?,
            (Command::TakeOver, Some(fight)) => {
                fight.player(self.view.selected).map_or(Ok(()), |who| fight.take_over(who))?;
                fight.set_paused(false);
            }
            (Command::LetGo, Some(fight)) => fight.release(|_| true).map(|()| fight.hands = None)?,
            (Command::Save, Some(fight)) => {
                let stem = self.options.file.file_stem().unwrap_or_default().to_string_lossy().replace("builtin:", "");
                let (path, world) = (fight.save(&self.options.replay_folder, &stem)?, fight.world());
                let line = format!("saved {}: {} ticks, hash {:016x}", path.display(), world.ticks(), world.hash());
                self.banner.announce(line.clone());
                self.log.push(line);
            }
        }
        Ok(())
    }

    /// From the start, without what was played. A broken file leaves the last good scenario to restart.
    fn restart(&mut self) {
        match &mut self.subject {
            Subject::Fight(fight) => fight.restart(),
            Subject::Scene(_) => self.reload(),
        }
    }

    /// Reads the files again, and goes to the same moment with all that was played.
    fn reload(&mut self) {
        let (start, read_at) = (Instant::now(), SystemTime::now());
        let reopened = Subject::open(&self.options).and_then(|mut subject| {
            if let (Some(new), Some(old)) = (subject.fight_mut(), self.subject.fight_mut()) {
                old.release(|_| true)?;
                new.take.inherit(&old.take);
                (new.is_paused, new.speed, new.selected) = (old.is_paused, old.speed, old.selected);
                new.seek(old.position())?;
            }
            Ok(subject)
        });
        match reopened {
            Ok(subject) => {
                (self.watcher, self.banner) =
                    (Watcher::new(subject.files(&self.options), read_at), Banner::of(&subject));
                (self.subject, self.view.row) = (subject, None);
                self.banner.announce("reloaded".to_owned());
            }
            Err(failure) => {
                self.watcher.note_failure(start.elapsed());
                self.banner.note_broken_file(failure.to_string());
            }
        }
    }
}
