//! Placing a cast that has been chosen, and starting its play or refusing to.

use fracas_kernel::{ActionDef, Answer, Cast, Pick, RowId, Slots};

use super::{Opening, PlayId, PlayRefusal};
use crate::content::Key;
use crate::error::Error;
use crate::net::Notice;
use crate::space::{Pose, Stance};
use crate::{Event, Id, World};

/// Where an action's roles stand, in the host's frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Formation {
    /// What they are measured from.
    pub anchor: Pose,
    /// In the action's order.
    pub slots: Vec<Pose>,
}

/// What a call that tries to play gives: a mistake, a refusal or a play.
pub(super) type Tried<T> = Result<Result<T, PlayRefusal>, Error>;

/// # Paired actions with a game's own cast
impl World {
    /// Starts an action with a cast of the caller's own, in the action's order, after the same checks of tags and
    /// placement as a search makes.
    pub fn play_cast(&mut self, action: &str, cast: &[Option<Id>], anchor: Option<Pose>) -> Tried<PlayId> {
        let (asker, row) = self.row_for_cast(action, cast)?;
        let anchor = anchor.map(|pose| Stance::from_host(&self.settings.frame, pose)).transpose()?;
        self.play_row(asker, row, cast_of(cast)?, anchor, (None, false))
    }

    /// Where a cast's slots would be, from where its members stand now. It starts nothing.
    pub fn slots(&mut self, action: &str, cast: &[Option<Id>]) -> Result<Formation, Error> {
        let (_, row) = self.row_for_cast(action, cast)?;
        self.sync_kernel();
        Ok(self.formation(&self.kernel.slots(row, cast_of(cast)?, None)?))
    }

    /// Where an action's slots would be at an anchor.
    pub fn slots_at(&self, action: &str, anchor: Pose) -> Result<Formation, Error> {
        let anchor = Stance::from_host(&self.settings.frame, anchor)?.checked()?;
        Ok(self.formation(&self.kernel.slots_at(self.kernel.action(action)?, anchor)?))
    }

    fn formation(&self, slots: &Slots) -> Formation {
        let pose = |slot| Stance::from(slot).to_host(&self.settings.frame);
        Formation { anchor: pose(slots.anchor), slots: slots.iter().copied().map(pose).collect() }
    }

    /// An ungated row in which the first required role that is filled asks.
    fn row_for_cast(&mut self, action: &str, cast: &[Option<Id>]) -> Result<(Id, RowId), Error> {
        cast.iter().flatten().try_for_each(|&id| self.roster.entity(id).map(drop))?;
        let key = self.content.actions.find(action)?;
        let mut seats = self.content.actions[key].roles.iter().zip(cast).enumerate();
        let owner = seats.find_map(|(role, (def, id))| Some((role, id.filter(|_| def.required)?)));
        let (role, asker) =
            owner.ok_or(Error::OutOfRange { what: "a cast", allowed: "given someone in a required role" })?;
        Ok((asker, self.solo_row(key, role)?))
    }

    pub(super) fn solo_row(&mut self, action: Key<ActionDef>, owner: usize) -> Result<RowId, Error> {
        let handle = self.kernel.action(self.content.actions.name(action))?;
        let set = self.kernel.solo_set(handle, &self.content.actions[action].roles[owner].name)?;
        Ok(self.kernel.rows(set)?[0])
    }

    pub(super) fn check_row(
        &mut self,
        row: RowId,
        cast: Cast,
        anchor: Option<Stance>,
        excuse_busy: bool,
    ) -> Result<Answer, Error> {
        let anchor = anchor.map(Stance::checked).transpose()?;
        Ok(self.ask_kernel(|kernel, hooks| kernel.check(row, cast, anchor, excuse_busy, hooks))?)
    }

    pub(super) fn play_row(
        &mut self,
        asker: Id,
        row: RowId,
        cast: Cast,
        anchor: Option<Stance>,
        (rate, cancels_active): (Option<f64>, bool),
    ) -> Tried<PlayId> {
        let answer = self.check_row(row, cast, anchor, cancels_active)?;
        let answer =
            if self.is_authority() { answer.map_err(PlayRefusal::Search) } else { Err(PlayRefusal::NotAuthority) };
        let opening = answer.map(|pick| self.opening(pick, anchor, rate));
        Ok(self.act(|world| world.begin_or_refuse(asker, opening, cancels_active)))
    }

    /// The kernel must be as it was when it made the pick.
    pub(super) fn opening(&self, pick: Pick, anchor: Option<Stance>, rate: Option<f64>) -> Opening {
        const PLACED: &str = "the kernel has just placed this cast";
        let slots = self.kernel.slots(pick.row, pick.cast, anchor.map(|it| it.checked().expect(PLACED))).expect(PLACED);
        let action = Key::new(self.kernel.row(pick.row).expect(PLACED).action_id().to_bits() as usize - 1);
        Opening {
            action,
            anchor: slots.anchor.into(),
            seats: slots.iter().enumerate().map(|(role, &slot)| (pick.cast.get(role).map(Id), slot.into())).collect(),
            rate: rate.unwrap_or(self.content.pairing.timelines[action.0 as usize].def.play_rate),
        }
    }

    pub(super) fn refuse<T>(&mut self, who: Id, why: PlayRefusal) -> Result<T, PlayRefusal> {
        self.events.push(Event::PlayRefused { who, why });
        self.tell_player(who, || Notice::play_refused(why));
        Err(why)
    }

    pub(super) fn begin_or_refuse(
        &mut self,
        asker: Id,
        opening: Result<Opening, PlayRefusal>,
        cancels_active: bool,
    ) -> Result<PlayId, PlayRefusal> {
        let reserved = opening.and_then(|opening| self.reserve(opening, cancels_active.then_some(asker)));
        reserved.inspect(|&play| self.begin(play)).or_else(|why| self.refuse(asker, why))
    }
}

pub(super) fn cast_of(ids: &[Option<Id>]) -> Result<Cast, Error> {
    Ok(Cast::from_slice(&Vec::from_iter(ids.iter().map(|id| id.map(|id| id.0))))?)
}
