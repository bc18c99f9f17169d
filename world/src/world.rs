//! The one type that a game holds. Its methods are in the file of the rules that they serve.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;
use std::sync::Arc;

use fracas_kernel::{Answer, Backend, Executor, Frame, Kernel, Tag};
use serde::Serialize;

use crate::content::{Content, Key, Linked};
use crate::damage::USUAL_HIT_STOP_CAP;
use crate::equipment::Loose;
use crate::error::Error;
use crate::extend::{Extensions, Physics};
use crate::input::{Press, Queued};
use crate::net::{Net, NetSettings, Peer};
use crate::paired::{Asks, Pickers, Play, SearchDef, Spot, Watch};
use crate::roster::Roster;
use crate::telegraphs::{Onlooker, Sights};
use crate::time::Time;
use crate::walls::Wall;
use crate::{Event, Id, ItemId, PlayId};

/// How to make a world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The axes and units of every position and direction that goes in or comes out. By default Unreal's.
    pub frame: Frame,
    /// Ticks a second: a divisor of 7,200,000 up to 1,000, which all the usual rates are. Default 60.
    pub tick_rate: u32,
    /// Keys the draws among near ties.
    pub seed: u64,
    /// The longest that hit stop holds a pose. Default 0.3 s; 0 turns it off.
    pub hit_stop_cap: Time,
    /// By default, standalone.
    pub peer: Peer,
    /// What a server sends its clients.
    pub net: NetSettings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            frame: Frame::UNREAL,
            tick_rate: 60,
            seed: 0,
            hit_stop_cap: USUAL_HIT_STOP_CAP,
            peer: Peer::Standalone,
            net: NetSettings::default(),
        }
    }
}

/// Characters, and every rule of their fight.
pub struct World {
    pub(crate) content: Arc<Linked>,
    /// Of the content, tick rate, seed and kind of peer, so that a snapshot is restored only where it means the same.
    pub(crate) fingerprint: u64,
    pub(crate) settings: Settings,
    pub(crate) tick_length: Time,
    pub(crate) widest_radius: f64,
    pub(crate) farthest_socket: f64,
    /// By kind of character: the most that it turns in a tick, as a rotation.
    pub(crate) turns: Vec<glam::DVec2>,
    pub(crate) executor: Arc<dyn Executor>,
    pub(crate) physics: Option<Arc<dyn Physics>>,

    pub(crate) roster: Roster,
    pub(crate) state: State,
    /// Since the last tick ended.
    pub(crate) events: Vec<Event>,
    pub(crate) net: Net,
    pub(crate) warned: BTreeSet<String>,
    pub(crate) sights: Sights,
    pub(crate) watch: Watch,

    /// In the world's own frame.
    pub(crate) kernel: Kernel,
    /// The content's, and those of searches that code has made since.
    pub(crate) pickers: Pickers,
    pub(crate) scratch: Scratch,
    /// Whether a tick or a call is under way further up the stack.
    pub(crate) is_acting: bool,
}

/// All the state that is no character's own.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct State {
    pub tick: u64,
    pub now: Time,
    pub spawned: u32,
    pub plays_begun: u64,
    pub plays: BTreeMap<PlayId, Play>,
    pub spots: Vec<Spot>,
    pub walls: Arc<Vec<Wall>>,
    pub inputs: Vec<(Id, Queued)>,
    /// Buffered presses whose time has come.
    pub freed: Vec<(Id, Press)>,
    /// Those with a key down or a chord pending.
    pub timing: BTreeSet<Id>,
    pub asks: Asks,
    /// The searches in which a character's own client has found nobody, on this tick.
    pub missed: Vec<(Id, Key<SearchDef>)>,
    pub raised: VecDeque<(Id, Tag)>,
    pub leaving: Vec<Id>,
    pub items_made: u64,
    /// The items on the ground.
    pub loose: BTreeMap<ItemId, Loose>,
    /// Those whose equipment is changing.
    pub changing: BTreeSet<Id>,
}

#[derive(Default)]
pub(crate) struct Scratch {
    /// Everyone, as the kernel was last loaded.
    pub figures: Vec<crate::index::Figure>,
    /// Those whose move has just started and is yet to choose its target, each with the number of its track.
    pub aiming: Vec<(Id, u32)>,
    pub answers: Vec<Answer>,
    /// The contacts that clients have reported for this tick.
    pub reports: Vec<(Id, crate::traces::Met)>,
    pub sending: crate::net::Buffers,
    pub onlookers: Vec<Onlooker>,
    pub tasks: Vec<crate::advance::Task>,
    pub intents: crate::advance::Intents,
    /// The last tick's.
    pub delivered: Vec<Event>,
}

impl World {
    /// An empty world. Content with any error is refused, with all of its problems.
    pub fn new(content: Content, extensions: Extensions, settings: Settings) -> Result<Self, Error> {
        let tick_length = Time::per_tick(settings.tick_rate).filter(|_| settings.tick_rate <= 1000);
        let tick_length = tick_length
            .ok_or(Error::OutOfRange { what: "the tick rate", allowed: "a divisor of 7,200,000, up to 1,000" })?;
        settings.hit_stop_cap.require_usable("the hit stop cap")?;
        settings.net.check()?;
        let (linked, problems) = Linked::new(content, extensions);
        let (content, kernel) = linked.ok_or(Error::Content(problems))?;
        let content_hash = crate::snapshot::hash_of(&(&*content, settings.tick_rate));
        let Settings { frame, tick_rate: _, seed, hit_stop_cap, peer, net } = settings;
        let frame = (frame.axes().map(|axis| axis as u8), frame.centimetres_per_unit());
        let mut world = Self {
            fingerprint: crate::snapshot::hash_of(&(content_hash, frame, seed, hit_stop_cap, peer, net)),
            net: Net::new(settings.peer, content_hash),
            widest_radius: content.characters.iter().map(|(_, def)| def.radius).fold(0.0, f64::max),
            farthest_socket: content.farthest_socket(),
            turns: content
                .characters
                .iter()
                .map(|(_, def)| crate::space::heading((def.turn_speed * tick_length.seconds()).min(180.0)))
                .collect(),
            pickers: content.pairing.pickers.clone(),
            content: Arc::new(content),
            settings,
            tick_length,
            executor: Arc::new(fracas_kernel::Serial),
            physics: None,
            roster: Roster::default(),
            state: State::default(),
            events: Vec::new(),
            warned: BTreeSet::new(),
            sights: Sights::default(),
            watch: Watch::default(),
            kernel,
            scratch: Scratch::default(),
            is_acting: false,
        };
        #[cfg(feature = "rayon")]
        world.set_executor(fracas_kernel::Rayon::default());
        #[cfg(not(feature = "rayon"))]
        world.set_executor(fracas_kernel::Serial);
        Ok(world)
    }

    /// Sets where large crowds run, which changes speed and never a result. By default, on rayon's global pool.
    pub fn set_executor(&mut self, executor: impl Executor + 'static) {
        self.executor = Arc::new(executor);
        self.kernel.set_executor(self.executor.clone());
    }

    /// Switches the instruction set, which changes speed and never a result. By default, the fastest that the CPU has.
    pub fn set_backend(&mut self, backend: Backend) -> Result<(), fracas_kernel::Error> {
        self.kernel.set_backend(backend)
    }

    /// What it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Its definitions.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// Its kernel, for the names behind an [explanation](Self::explain).
    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// How many ticks have passed.
    pub fn ticks(&self) -> u64 {
        self.state.tick
    }

    /// The time at the end of the last tick.
    pub fn now(&self) -> Time {
        self.state.now
    }

    /// Runs the body of a tick or of a call. The outermost then answers the events that were raised, and removes those
    /// who are leaving, so no rule sees a character vanish under it.
    pub(crate) fn act<R>(&mut self, body: impl FnOnce(&mut Self) -> R) -> R {
        let is_nested = std::mem::replace(&mut self.is_acting, true);
        let result = body(self);
        if !is_nested {
            self.answer_raised();
            while !self.state.leaving.is_empty() {
                std::mem::take(&mut self.state.leaving).into_iter().for_each(|id| self.remove_character(id));
            }
            self.is_acting = false;
        }
        result
    }

    pub(crate) fn warn(&mut self, message: String) {
        if self.warned.insert(message.clone()) {
            self.events.push(Event::Warning { message });
        }
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("World")
            .field("ticks", &self.ticks())
            .field("characters", &self.roster.len())
            .finish_non_exhaustive()
    }
}
