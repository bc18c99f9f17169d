//! A character's state.

mod def;
mod glance;
mod life;
mod view;

use std::fmt;
use std::sync::Arc;

use fracas_kernel::Tag;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use def::{CharacterDef, SpeedModifier};
pub use glance::{Glance, Stroke};
pub use life::Spawn;
pub use view::{CharacterRef, Playing};

use crate::PlayId;
use crate::abilities::Abilities;
use crate::clips::Track;
use crate::content::{Key, Linked};
use crate::damage::Hold;
use crate::effects::ActiveEffect;
use crate::equipment::{Gear, Kit};
use crate::graph::Waiting;
use crate::input::Controls;
use crate::movement::Motion;
use crate::space::Stance;
use crate::tags::HeldTags;
use crate::time::Time;

/// Names a character. It is the same on every peer, is never used again, and is also a component of its entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Id(pub u32);

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Who decides what a character does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Control {
    /// The game's own code, on this peer.
    #[default]
    Ai,
    /// A player on this peer.
    Player,
    /// A player on another peer, who reports its input and its hits. On a client, anyone else.
    Remote,
}

/// All of one character's state, as plain data. The tick reads the first fields of everyone, so they stay together.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[repr(C)]
pub(crate) struct Character {
    pub id: Id,
    pub def: Key<CharacterDef>,
    pub stance: Stance,
    /// No effect or ability of its ends before this.
    pub wake: Time,
    pub team: Option<u32>,
    pub play: Option<PlayId>,
    pub target: Option<Id>,
    pub lock: Option<Id>,
    pub control: Control,
    pub targetable: bool,
    pub can_be_damaged: bool,
    pub host_moves: bool,
    pub host_sweeps: bool,
    /// It goes at the end of this tick.
    pub is_leaving: bool,
    /// Whether the kernel's copy of it is out of date.
    #[serde(skip)]
    pub is_changed: bool,
    /// Whether its last clip was cut, for clients to be told.
    #[serde(skip)]
    pub was_cut: bool,
    /// How many Clear Space hooks block it.
    pub shut_out: u16,
    pub tags: HeldTags,
    pub pools: SmallVec<f64, 3>,
    pub motion: Motion,
    pub track: Option<Track>,
    pub effects: Vec<ActiveEffect>,
    /// Only some peers show it.
    #[serde(skip)]
    pub hold: Option<Hold>,
    pub waiting: Option<Box<Waiting>>,
    pub kit: Kit,
    pub clips_played: u32,
    pub priority: i32,
    pub own_tags: SmallVec<Tag, 4>,
    pub never_enemies: Vec<u32>,
    /// Like its gear, this seldom changes, and is shared with snapshots until it does.
    pub abilities: Arc<Abilities>,
    /// Made when it is first needed, as most characters have no keys.
    pub controls: Option<Box<Controls>>,
    pub gear: Option<Arc<Gear>>,
}

impl Character {
    pub fn new(content: &Linked, id: Id, key: Key<CharacterDef>, stance: Stance) -> Self {
        let def = &content.characters[key];
        let tags = HeldTags::from_iter(def.tags.iter().map(|name| name.tag()));
        Self {
            id,
            def: key,
            stance,
            wake: Time::NEVER,
            team: None,
            play: None,
            target: None,
            lock: None,
            control: Control::Ai,
            targetable: def.targetable,
            can_be_damaged: true,
            host_moves: false,
            host_sweeps: false,
            is_leaving: false,
            is_changed: false,
            was_cut: false,
            shut_out: 0,
            own_tags: tags.iter().copied().collect(),
            tags,
            pools: def.pools.iter().map(|pool| pool.start.map_or(pool.max, |start| start.min(pool.max))).collect(),
            motion: Motion::new(stance),
            track: None,
            effects: Vec::new(),
            hold: None,
            waiting: None,
            clips_played: 0,
            priority: 0,
            never_enemies: Vec::new(),
            abilities: Arc::default(),
            controls: None,
            kit: Kit::own(content, key),
            gear: None,
        }
    }

    /// Becomes a copy of another. It leaves alone what both share, which is far off in memory.
    pub fn become_like(&mut self, other: &Self) {
        if !Arc::ptr_eq(&self.abilities, &other.abilities) {
            self.abilities = other.abilities.clone();
        }
        if self.gear.as_ref().map(Arc::as_ptr) != other.gear.as_ref().map(Arc::as_ptr) {
            self.gear = other.gear.clone();
        }
        // The pattern has the compiler point here when a field is added.
        macro_rules! copy {
            ($($field:ident)*) => {
                let Self { $($field,)* abilities: _, gear: _ } = self;
                $($field.clone_from(&other.$field);)*
            };
        }
        copy! {
            id def stance wake team play target lock control targetable can_be_damaged host_moves host_sweeps is_leaving
            is_changed was_cut shut_out tags pools motion track effects hold waiting kit clips_played priority own_tags
            never_enemies controls
        }
    }

    pub fn is_ally_of(&self, other: &Self) -> bool {
        self.team.is_some() && self.team == other.team
    }

    pub fn counts_among(&self, teams: fracas_kernel::Teams, asker: &Self) -> bool {
        match teams {
            fracas_kernel::Teams::Enemies => !self.is_ally_of(asker) && !asker.never_enemies.contains(&self.id.0),
            fracas_kernel::Teams::Allies => self.is_ally_of(asker),
            fracas_kernel::Teams::Any => true,
        }
    }
}
