//! Spawning a character, a game's changes to it, and despawning it.

use fracas_kernel::MAX_BODIES;

use super::{Character, Control, Id};
use crate::error::{Error, require};
use crate::net::Order;
use crate::space::{Pose, Stance};
use crate::{Event, World};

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
    /// The host moves it: the world only says what [motion it wants](crate::CharacterRef::wanted_pose).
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
            def.equipment.iter().for_each(|body| world.give_starting_items(id, body));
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
