//! What is being viewed, and how it is read.

use std::path::PathBuf;
use std::sync::Arc;

use fracas_format::Source;
use fracas_kernel::Executor;
use fracas_scenarios::{Adjustments, Scenario, Take};
use fracas_world::{Extensions, Id, Pose, Time};

use crate::Failure;
use crate::camera::{Ground, ground};
use crate::fight::{Fight, Side};
use crate::scene::Scene;
use crate::stage::Figure;

/// What to open, and how.
#[derive(Clone)]
pub struct Options {
    /// A built-in scenario's name, a scenario file or a scene file.
    pub file: PathBuf,
    /// For a scenario.
    pub adjustments: Adjustments,
    /// The moment to open at, paused.
    pub at: Option<Time>,
    /// The name or the id of the character to select.
    pub select: Option<String>,
    /// The metres across the stage's shorter side.
    pub span: Option<f64>,
    /// Where large crowds run.
    pub executor: Arc<dyn Executor>,
    /// The most bytes to keep for scrubbing.
    pub rewind_memory: usize,
    /// Where replays are saved.
    pub replay_folder: PathBuf,
}

impl Options {
    /// From the start, on one thread, with replays in the current folder.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self {
            file: file.into(),
            adjustments: Adjustments::default(),
            at: None,
            select: None,
            span: None,
            executor: Arc::new(fracas_kernel::Serial),
            rewind_memory: 512 << 20,
            replay_folder: PathBuf::new(),
        }
    }
}

pub enum Subject {
    Fight(Box<Fight>),
    Scene(Box<Scene>),
}

impl Subject {
    pub fn open(options: &Options) -> Result<Self, Failure> {
        let as_scenario = match Scenario::open(&options.file) {
            Ok(scenario) => {
                let (scenario, executor) = (scenario.adjusted(options.adjustments)?, options.executor.clone());
                let take = Take::new(scenario, &Extensions::default(), executor, options.rewind_memory);
                return Ok(Self::Fight(Box::new(Fight::new(take.map_err(|it| it.to_string().trim_end().to_owned())?))));
            }
            Err(error) => error,
        };
        let Ok(source) = Source::open(&options.file) else { return Err(as_scenario.into()) };
        match source.scene() {
            Ok(_) if options.adjustments != Adjustments::default() || options.at.is_some() => {
                Err("a scene is one moment with its own seed, so --at, --crowd and --seed do not apply".into())
            }
            Ok(scene) => {
                let mut staged = scene.stage().map_err(|error| source.place(&error))?;
                staged.kernel.set_executor(options.executor.clone());
                Ok(Self::Scene(Box::new(Scene::new(staged)?)))
            }
            // It was meant as whichever it reads as for longer.
            Err(as_scene) => {
                let is_scene = as_scenario.file == as_scene.file
                    && as_scenario.place.is_some()
                    && as_scenario.place < as_scene.place;
                Err(if is_scene { as_scene } else { as_scenario }.into())
            }
        }
    }

    /// Those that it was read from. A built-in one's name is no path, and so is never seen to change.
    pub fn files(&self, options: &Options) -> Vec<PathBuf> {
        match self {
            Self::Fight(fight) => fight.run().scenario().sources().map(|source| source.name().into()).collect(),
            Self::Scene(_) => vec![options.file.clone()],
        }
    }

    pub fn fight(&self) -> Option<&Fight> {
        if let Self::Fight(fight) = self { Some(fight) } else { None }
    }

    pub fn fight_mut(&mut self) -> Option<&mut Fight> {
        if let Self::Fight(fight) = self { Some(fight) } else { None }
    }

    /// Those that have a pane. A scene has one.
    pub fn sides(&self) -> Vec<Side> {
        if let Self::Fight(fight) = self { fight.shown_sides() } else { vec![Side::Server] }
    }

    pub fn turn_to(&mut self, side: Side) {
        self.fight_mut().into_iter().for_each(|fight| fight.side = side);
    }

    pub fn is_still(&self) -> bool {
        match self {
            Self::Fight(fight) => fight.is_paused && !fight.is_seeking(),
            Self::Scene(_) => true,
        }
    }

    /// Whom to select at first.
    pub fn lead(&self) -> Option<Id> {
        match self {
            Self::Fight(fight) => fight.player(None),
            Self::Scene(scene) => scene.staged.requests.first().map(|request| Id(request.asker)),
        }
    }

    pub fn find(&self, name: &str) -> Result<Id, Failure> {
        let by_id = name.trim_start_matches('#').parse().ok().map(Id).filter(|&id| self.pose(id).is_some());
        let Self::Fight(fight) = self else { return Ok(by_id.ok_or(format!("there is no character {name:?}"))?) };
        let id = fight.run().id_of(name).or_else(|unknown| by_id.ok_or(unknown))?;
        Ok(fight.run().world.character(id)?.id())
    }

    pub fn pose(&self, id: Id) -> Option<Pose> {
        match self {
            Self::Fight(fight) => fight.run().world.character(id).ok().map(|it| it.pose()),
            Self::Scene(scene) => scene.staged.kernel.body(id.0).ok().map(|it| Pose::new(it.position(), it.facing())),
        }
    }

    /// Everyone, where it is to be drawn on this frame.
    pub fn figures(&self, look: impl FnMut(Figure)) {
        match self {
            Self::Fight(fight) => fight.figures(look),
            Self::Scene(scene) => scene.figures(look),
        }
    }

    /// The corners of all who stand in it.
    pub fn bounds(&self) -> Option<[Ground; 2]> {
        let mut bounds = None;
        self.figures(|figure| {
            let (at, [low, high]) = (ground(figure.position), bounds.unwrap_or([ground(figure.position); 2]));
            bounds = Some([[0, 1].map(|n| low[n].min(at[n])), [0, 1].map(|n| high[n].max(at[n]))]);
        });
        bounds
    }
}
