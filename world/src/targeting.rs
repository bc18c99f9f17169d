//! Whom a character attacks, and whom it is locked on to.

use fracas_kernel::{Aim, PickerDef, PickerId, ScoredDef, Teams};

use crate::content::def;
use crate::error::Error;
use crate::net::Order;
use crate::{Event, Id, World};

const CHECKED: &str = "the picker and its scorer were checked";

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
        self.require_targeting(id)?;
        Ok(self.best_choice(id))
    }

    /// [`select_target`](Self::select_target) for many characters, far sooner than one at a time.
    pub fn select_targets(&mut self, ids: &[Id]) -> Result<Vec<Option<Id>>, Error> {
        ids.iter().try_for_each(|&id| self.require_targeting(id))?;
        Ok(self.best_choices(ids))
    }

    /// Aims a character's attacks at someone, or at nobody. A move that aims chooses again as it starts.
    pub fn set_target(&mut self, id: Id, target: Option<Id>) -> Result<(), Error> {
        self.require_say(id)?;
        self.require_targeting(id)?;
        target.map(|target| self.roster.entity(target)).transpose()?;
        self.roster.change(id).map(|character| character.target = target.filter(|&target| target != id))
    }

    /// Locks a character on to someone, whom it then faces and attacks, or clears its lock. A tick clears
    /// a lock whose target has despawned or is not targetable.
    pub fn set_lock(&mut self, id: Id, lock: Option<Id>) -> Result<(), Error> {
        self.require_say(id)?;
        self.require_targeting(id)?;
        lock.map(|lock| self.roster.entity(lock)).transpose()?;
        self.change_lock(id, lock.filter(|&lock| lock != id));
        Ok(())
    }

    fn require_targeting(&self, id: Id) -> Result<(), Error> {
        let def = &self.content.characters[self.roster.get(id)?.def];
        if def.targeting.is_some() { Ok(()) } else { Err(Error::Lacks { id, what: "targeting".into() }) }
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
            Some(lock) => self.all_choices(id).into_iter().map(Id).find(|&other| other != lock).or(Some(lock)),
            None => self.best_choice(id),
        }
    }

    pub(crate) fn can_be_targeted(&self, id: Id) -> bool {
        self.roster.get(id).is_ok_and(|it| it.targetable && !it.is_leaving)
    }

    /// Each one's lock, or else a new choice.
    pub(crate) fn fresh_targets(&mut self, ids: &[Id]) -> Vec<Option<Id>> {
        let lock = |&id: &Id| self.roster.get(id).ok()?.lock.filter(|&lock| self.can_be_targeted(lock));
        let locks = Vec::from_iter(ids.iter().map(lock));
        let unlocked = Vec::from_iter(ids.iter().zip(&locks).filter(|(_, lock)| lock.is_none()).map(|(&id, _)| id));
        let mut choices = self.best_choices(&unlocked).into_iter();
        locks.into_iter().map(|lock| lock.or_else(|| choices.next()?)).collect()
    }

    /// Has the moves that have just started choose their targets, and begin to turn to them.
    pub(crate) fn aim_moves(&mut self) {
        let is_running =
            |&(id, number): &(Id, u32)| self.roster.get(id).is_ok_and(|it| it.track_numbered(number).is_some());
        let ids = Vec::from_iter(self.scratch.aiming.drain(..).filter(is_running).map(|(id, _)| id));
        for (id, target) in ids.iter().zip(self.fresh_targets(&ids)) {
            let place = target.and_then(|target| self.roster.get(target).ok().map(|it| it.stance.ground()));
            if let (Some(place), Ok(character)) = (place, self.roster.change(*id)) {
                (character.target, character.motion.aim) =
                    (target, (place - character.stance.ground()).try_normalize());
            }
        }
    }

    /// Has those whose targeting is continuous choose again.
    pub(crate) fn retarget(&mut self, ids: &[Id]) {
        for (&id, target) in ids.iter().zip(self.fresh_targets(ids)) {
            let target = self.reported_target(id).unwrap_or(target);
            self.order(|| Order::Target(target));
            if self.roster.get(id).is_ok_and(|it| it.target != target) {
                self.roster.change(id).into_iter().for_each(|character| character.target = target);
            }
        }
    }

    /// Its attack's target, or else its lock, or else a new choice. With `repick`, always a new choice. For one
    /// whom a client plays, it is what that last found it to be.
    pub(crate) fn current_target(&mut self, id: Id, repick: bool) -> Option<Id> {
        if let Some(reported) = self.reported_target(id) {
            return reported;
        }
        let kept = self.roster.get(id).ok()?.target.filter(|&target| self.can_be_targeted(target));
        let target = if repick { self.best_choice(id) } else { kept.or_else(|| self.fresh_targets(&[id])[0]) };
        if self.is_acting && !self.is_puppet(id) {
            self.order(|| Order::Target(target));
        }
        target
    }

    fn best_choice(&mut self, id: Id) -> Option<Id> {
        self.best_choices(&[id])[0]
    }

    /// Its pickers for its best target and for all of them, and which way it looks. One with no targeting has none.
    fn aim_of(&self, id: Id) -> Option<([PickerId; 2], Aim)> {
        let character = self.roster.get(id).ok()?;
        let toward = character.motion.steer.try_normalize().map(|way| way.extend(0.0).into());
        Some((self.content.pairing.targeting[character.def.0 as usize]?, Aim { asker: id.0, toward }))
    }

    fn best_choices(&mut self, ids: &[Id]) -> Vec<Option<Id>> {
        let aimed = |(place, &id): (usize, &Id)| self.aim_of(id).map(|([picker, _], aim)| (picker, place, aim));
        let (mut asked, mut choices) =
            (Vec::from_iter(ids.iter().enumerate().filter_map(aimed)), vec![None; ids.len()]);
        asked.sort_by_key(|(picker, ..)| picker.to_bits());
        for batch in asked.chunk_by(|a, b| a.0 == b.0) {
            let (aims, mut targets) = (Vec::from_iter(batch.iter().map(|&(.., aim)| aim)), Vec::new());
            self.ask_kernel(|kernel, hooks| {
                kernel.best_targets(&aims, batch[0].0, Teams::Enemies, hooks, &mut targets)
            })
            .expect(CHECKED);
            batch.iter().zip(targets).for_each(|(&(_, place, _), target)| choices[place] = target.map(Id));
        }
        choices
    }

    /// Every enemy that its picker sees, best first.
    fn all_choices(&mut self, id: Id) -> Vec<u32> {
        let mut ids = Vec::new();
        if let Some(([_, picker], Aim { asker, toward })) = self.aim_of(id) {
            self.ask_kernel(|kernel, hooks| {
                kernel.targets_toward(asker, toward, picker, Teams::Enemies, hooks, &mut ids)
            })
            .expect(CHECKED);
        }
        ids
    }
}
