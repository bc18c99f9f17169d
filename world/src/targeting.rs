//! Whom a character attacks, and whom it is locked on to.

use fracas_kernel::{PickerDef, ScoredDef, Teams};

use crate::content::{Key, def};
use crate::error::Error;
use crate::{CharacterDef, Event, Id, World};

def! {
    /// How a character chooses among its enemies.
    TargetingDef {
        /// Ranks them. By default the nearest and most ahead, within 600 cm and all round.
        picker: PickerDef = PickerDef::Scored(ScoredDef { radius: 600.0, half_angle: 180.0, ..ScoredDef::default() }),
        /// Choose the attack's target again on every tick, and not only as a move starts.
        is_continuous: bool,
    }
}

/// # Targeting
impl World {
    /// Whom a character would choose now, aiming along its steering if it has any. This changes nothing.
    pub fn select_target(&mut self, id: Id) -> Result<Option<Id>, Error> {
        self.targeting_of(id)?;
        Ok(self.choices(id, false).next())
    }

    /// Aims a character's attacks at someone, or at nobody. A move that aims chooses again as it starts.
    pub fn set_target(&mut self, id: Id, target: Option<Id>) -> Result<(), Error> {
        self.targeting_of(id)?;
        target.map(|target| self.roster.entity(target)).transpose()?;
        self.roster.change(id).map(|character| character.target = target.filter(|&target| target != id))
    }

    /// Locks a character on to someone, whom it then faces and attacks, or clears its lock. A tick clears
    /// a lock whose target has despawned or is not targetable.
    pub fn set_lock(&mut self, id: Id, lock: Option<Id>) -> Result<(), Error> {
        self.targeting_of(id)?;
        lock.map(|lock| self.roster.entity(lock)).transpose()?;
        self.change_lock(id, lock.filter(|&lock| lock != id));
        Ok(())
    }

    fn targeting_of(&self, id: Id) -> Result<Key<CharacterDef>, Error> {
        let def = self.roster.get(id)?.def;
        self.content.characters[def]
            .targeting
            .as_ref()
            .map(|_| def)
            .ok_or_else(|| Error::Lacks { id, what: "targeting".into() })
    }

    pub(crate) fn change_lock(&mut self, id: Id, lock: Option<Id>) {
        if self.roster.change(id).is_ok_and(|character| std::mem::replace(&mut character.lock, lock) != lock) {
            self.events.push(Event::LockChanged { who: id, lock });
        }
    }

    /// Lets go of a lock whose target has gone, or can no longer be targeted.
    pub(crate) fn check_lock(&mut self, id: Id) {
        if self.roster.get(id).is_ok_and(|it| it.lock.is_some_and(|lock| !self.can_be_targeted(lock))) {
            self.change_lock(id, None);
        }
    }

    /// The lock to move to: the best choice, or the best other one while steering, or else none.
    pub(crate) fn next_lock(&mut self, id: Id) -> Option<Id> {
        let (lock, is_steering) = self.roster.get(id).map(|it| (it.lock, it.motion.steer != glam::DVec2::ZERO)).ok()?;
        match lock.filter(|&lock| self.can_be_targeted(lock)) {
            Some(_) if !is_steering => None,
            Some(lock) => self.choices(id, true).find(|&other| other != lock).or(Some(lock)),
            None => self.choices(id, false).next(),
        }
    }

    pub(crate) fn can_be_targeted(&self, id: Id) -> bool {
        self.roster.get(id).is_ok_and(|it| it.targetable && !it.is_leaving)
    }

    /// Its lock, or else a new choice.
    pub(crate) fn fresh_target(&mut self, id: Id) -> Option<Id> {
        let lock = self.roster.get(id).ok()?.lock;
        lock.filter(|&lock| self.can_be_targeted(lock)).or_else(|| self.choices(id, false).next())
    }

    /// Its attack's target, or else its lock, or else a new choice. With `repick`, always a new choice.
    pub(crate) fn current_target(&mut self, id: Id, repick: bool) -> Option<Id> {
        if repick {
            return self.choices(id, false).next();
        }
        let target = self.roster.get(id).ok()?.target;
        target.filter(|&target| self.can_be_targeted(target)).or_else(|| self.fresh_target(id))
    }

    /// Its best enemy, or all that its picker sees, best first. One with no targeting has none.
    fn choices(&mut self, id: Id, wants_all: bool) -> impl Iterator<Item = Id> + use<> {
        let mut ids = Vec::new();
        let (def, steer) = match self.roster.get(id) {
            Ok(character) => (character.def, character.motion.steer),
            Err(_) => return ids.into_iter().map(Id),
        };
        if let Some(pickers) = self.content.pairing.targeting[def.0 as usize] {
            let aim = steer.try_normalize();
            let facing = aim.map(|aim| aim.extend(0.0).to_array());
            let listed = self.ask_kernel(|kernel, hooks| {
                kernel.targets_toward(id.0, facing, pickers[usize::from(wants_all)], Teams::Enemies, hooks, &mut ids)
            });
            listed.expect("the picker and its scorer were checked");
        }
        ids.into_iter().map(Id)
    }
}
