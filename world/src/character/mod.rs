//! A character's state, and its life from spawn to despawn.

mod def;
mod glance;
mod view;

use std::fmt;
use std::sync::Arc;

use fracas_kernel::{MAX_BODIES, Tag};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use def::{CharacterDef, SpeedModifier};
pub use glance::{Glance, Stroke};
pub use view::{CharacterRef, Playing};

use crate::abilities::Abilities;
use crate::clips::Track;
use crate::content::{Key, Linked};
use crate::damage::Hold;
use crate::effects::ActiveEffect;
use crate::equipment::{Gear, Kit};
use crate::error::{Error, require};
use crate::graph::Waiting;
use crate::input::Controls;
use crate::movement::Motion;
use crate::net::Order;
use crate::space::{Pose, Stance};
use crate::tags::HeldTags;
use crate::time::Time;
use crate::{Event, PlayId, World};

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

/// How to spawn a character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spawn {
    /// Where it stands.
    pub pose: Pose,
    /// With none it is everyone's enemy.
    pub team: Option<u32>,
    /// By default, AI.
    pub control: Control,
    /// Of two who ask for one victim on one tick, the higher gets it. By default 1 for a player and 0 for AI.
    pub priority: Option<i32>,
    /// The host moves it: the world only says what [motion it wants](CharacterRef::wanted_pose).
    pub host_moves: bool,
    /// The host sweeps its weapon, and [reports the contacts](World::report_contact).
    pub host_sweeps: bool,
}

impl Spawn {
    /// A teamless AI that the world moves.
    pub fn at<P: Into<f64>, F: Into<f64>>(position: impl Into<[P; 3]>, facing: impl Into<[F; 3]>) -> Self {
        let pose = Pose::new(position, facing);
        Self { pose, team: None, control: Control::Ai, priority: None, host_moves: false, host_sweeps: false }
    }

    /// The same, on a team.
    pub fn team(self, team: u32) -> Self {
        Self { team: Some(team), ..self }
    }

    /// The same, under a local player's control.
    pub fn player(self) -> Self {
        Self { control: Control::Player, ..self }
    }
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
    pub pools: SmallVec<[f64; 3]>,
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
    pub own_tags: SmallVec<[Tag; 4]>,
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

/// # Characters
impl World {
    /// Adds a character of a kind.
    pub fn spawn(&mut self, kind: &str, spawn: Spawn) -> Result<Id, Error> {
        self.require_authority()?;
        let (key, stance) = (self.content.characters.find(kind)?, Stance::from_host(&self.settings.frame, spawn.pose)?);
        require(
            self.roster.len() < MAX_BODIES && self.state.spawned < u32::MAX,
            "the number of characters",
            "at most 4,000,000",
        )?;
        self.state.spawned += 1;
        let (id, content) = (Id(self.state.spawned), self.content.clone());
        let def = &content.characters[key];
        let Spawn { team, control, host_moves, host_sweeps, .. } = spawn;
        let priority = spawn.priority.unwrap_or(i32::from(control != Control::Ai));
        self.admit(Character {
            team,
            control,
            host_moves,
            host_sweeps,
            priority,
            ..Character::new(&content, id, key, stance)
        });
        self.act(|world| {
            def.ability_set.iter().for_each(|set| world.grant_set(id, set.key()));
            def.equipment.iter().for_each(|body| world.outfit(id, body));
            world.watch_with(id, def.styles.as_ref().map(|name| name.key()));
        });
        Ok(id)
    }

    pub(crate) fn admit(&mut self, character: Character) {
        let (who, name) = (character.id, self.content.characters.name(character.def).clone());
        self.roster.add(character);
        self.tell_kernel(who);
        self.events.push(Event::Spawned { who, name });
    }

    /// Removes a character, and ends its part in any play. During a tick it stays until the tick's end.
    pub fn despawn(&mut self, id: Id) -> Result<(), Error> {
        self.require_authority()?;
        if !std::mem::replace(&mut self.roster.change(id)?.is_leaving, true) {
            self.act(|world| world.state.leaving.push(id));
        }
        Ok(())
    }

    pub(crate) fn remove_character(&mut self, id: Id) {
        if let Some(play) = self.roster.get(id).ok().and_then(|character| character.play) {
            self.interrupt_role(play, id);
        }
        self.cut_move(id);
        self.cancel_abilities_where(id, |_| true);
        self.strip(id);
        self.forget_sights_of(id);
        self.roster.remove(id);
        self.tell_kernel(id);
        self.events.push(Event::Despawned { who: id });
    }

    /// Puts a character somewhere at once. The next search indexes everyone again, so do all the moving first.
    pub fn set_pose(&mut self, id: Id, pose: Pose) -> Result<(), Error> {
        let stance = Stance::from_host(&self.settings.frame, pose)?;
        let (stood, host_moves) = self.roster.get(id).map(|it| (it.stance, it.host_moves))?;
        if host_moves && !self.is_acting {
            self.require_control(id)?;
            if stance != stood {
                self.order(|| Order::Stride { by: stance.feet - stood.feet, facing: stance.facing });
            }
        } else {
            self.require_say(id)?;
        }
        self.roster.change(id)?.place(stance);
        Ok(())
    }

    /// Moves a character to a team, or to none.
    pub fn set_team(&mut self, id: Id, team: Option<u32>) -> Result<(), Error> {
        self.require_say(id)?;
        self.roster.change(id).map(|character| character.team = team)
    }

    /// Lists those whom a character never treats as enemies.
    pub fn set_never_enemies(&mut self, id: Id, others: &[Id]) -> Result<(), Error> {
        self.require_say(id)?;
        self.roster.change(id).map(|character| character.never_enemies = others.iter().map(|other| other.0).collect())
    }

    /// Shows a character to searches, or hides it.
    pub fn set_targetable(&mut self, id: Id, targetable: bool) -> Result<(), Error> {
        self.require_say(id)?;
        self.roster.change(id).map(|character| character.targetable = targetable)
    }

    /// With this off a character loses nothing, and a swing finds it inert, as it would a corpse.
    pub fn set_can_be_damaged(&mut self, id: Id, can_be_damaged: bool) -> Result<(), Error> {
        self.require_say(id)?;
        self.roster.get_mut(id).map(|character| character.can_be_damaged = can_be_damaged)
    }
}
