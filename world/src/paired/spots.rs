//! Spots: places in a level where a paired action is on offer.

use std::sync::Arc;

use fracas_kernel::{ActionDef, Answer};
use serde::{Deserialize, Serialize};

use super::start::cast_of;
use super::{PlayId, PlayRefusal, SpotId};
use crate::content::{Key, Linked};
use crate::error::{Error, require};
use crate::extend::SpotScript;
use crate::space::{Pose, Stance};
use crate::{Event, Id, World};

/// How to place a spot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpotDef<'a> {
    /// What plays there.
    pub action: &'a str,
    /// The required role of whoever interacts.
    pub instigator: &'a str,
    /// Where the action plays. With none, its own anchor mode places it by its cast.
    pub anchor: Option<Pose>,
    /// The game's code that is called at each stage.
    pub script: Option<&'a str>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spot {
    action: Key<ActionDef>,
    instigator: usize,
    anchor: Option<Stance>,
    assigned: Vec<Option<Id>>,
    script: Option<Key<Arc<dyn SpotScript>>>,
}

impl Spot {
    /// For a client, on which no spot's script runs.
    pub fn without_script(&self) -> Self {
        Self { script: None, ..self.clone() }
    }

    pub fn suits(&self, content: &Linked) -> bool {
        let roles = content.actions.holds(self.action).then(|| content.actions[self.action].roles.len());
        roles == Some(self.assigned.len())
            && self.instigator < self.assigned.len()
            && self.anchor.is_none_or(Stance::is_sound)
            && self.script.is_none()
    }
}

/// How far a spot's play has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SpotStage {
    /// It has passed its checks and is about to start, so this is the time to hand over a weapon.
    Prepare,
    /// It has started.
    Started,
    /// Its last role has been let go, or preparing spoiled its cast. Every `Prepare` gets one.
    Ended,
}

/// # Spots
impl World {
    /// Places a spot.
    pub fn add_spot(&mut self, def: SpotDef) -> Result<SpotId, Error> {
        self.require_authority()?;
        let action = self.content.actions.find(def.action)?;
        let anchor = def.anchor.map(|pose| Stance::from_host(&self.settings.frame, pose)).transpose()?;
        let script = def.script.map(|name| self.content.extensions.spot_scripts.find(name)).transpose()?;
        let (instigator, roles) =
            (self.content.actions[action].role(def.instigator)?, self.content.actions[action].roles.len());
        self.solo_row(action, instigator)?;
        self.state.spots.push(Spot { action, instigator, anchor, assigned: vec![None; roles], script });
        Ok(SpotId(self.state.spots.len() as u64))
    }

    /// Names who takes one of a spot's other roles, or nobody.
    pub fn assign(&mut self, spot: SpotId, role: &str, who: Option<Id>) -> Result<(), Error> {
        self.require_authority()?;
        let Spot { action, instigator, .. } = *self.spot(spot)?;
        let role = self.content.actions[action].role(role)?;
        require(role != instigator, "an assigned role", "other than the instigator's")?;
        who.map(|id| self.roster.entity(id)).transpose()?;
        self.state.spots[spot.0 as usize - 1].assigned[role] = who;
        Ok(())
    }

    /// Whether a spot offers its prompt to a character, or else why not.
    pub fn evaluate(&mut self, spot: SpotId, who: Id) -> Result<Result<(), PlayRefusal>, Error> {
        Ok(self.cast_at(spot, who)?.map(drop).map_err(PlayRefusal::Search))
    }

    /// Has a character start a spot's action, at once.
    pub fn interact(&mut self, spot: SpotId, who: Id) -> Result<Result<PlayId, PlayRefusal>, Error> {
        let offered = self.evaluate(spot, who)?;
        if let Err(why) = if self.is_authority() { offered } else { Err(PlayRefusal::NotAuthority) } {
            return Ok(self.refuse(who, why));
        }
        self.act(|world| {
            world.raise_spot(spot, who, SpotStage::Prepare);
            let (answer, anchor) = (world.cast_at(spot, who)?, world.spot(spot)?.anchor);
            let opening =
                answer.map(|pick| world.opening(pick, anchor, None)).map_err(|_| PlayRefusal::DirectorRefused);
            let reserved =
                opening.and_then(|opening| world.reserve(opening, None)).or_else(|why| world.refuse(who, why));
            if reserved.is_err() {
                world.raise_spot(spot, who, SpotStage::Ended);
            }
            Ok(reserved.inspect(|&play| {
                world.state.plays.get_mut(&play).into_iter().for_each(|play| play.spot = Some((spot, who)));
                world.raise_spot(spot, who, SpotStage::Started);
                world.begin(play);
            }))
        })
    }

    fn spot(&self, id: SpotId) -> Result<&Spot, Error> {
        usize::try_from(id.0.wrapping_sub(1))
            .ok()
            .and_then(|place| self.state.spots.get(place))
            .ok_or(Error::UnknownSpot(id))
    }

    /// The required roles decide. Each optional one is seated only if the cast still passes with it.
    fn cast_at(&mut self, spot: SpotId, who: Id) -> Result<Answer, Error> {
        let (content, Spot { action, instigator, anchor, assigned, .. }) =
            (self.content.clone(), self.spot(spot)?.clone());
        self.roster.entity(who)?;
        let (row, roles) = (self.solo_row(action, instigator)?, &content.actions[action].roles);
        let (mut cast, mut optional) = (vec![None; roles.len()], Vec::new());
        cast[instigator] = Some(who);
        for (role, id) in assigned
            .into_iter()
            .enumerate()
            .filter_map(|(role, id)| Some((role, id.filter(|&id| self.roster.contains(id))?)))
        {
            match roles[role].required {
                true => cast[role] = (!cast.contains(&Some(id))).then_some(id),
                false => optional.push((role, id)),
            }
        }
        let mut answer = self.check_row(row, cast_of(&cast)?, anchor, false)?;
        for (role, id) in optional {
            if answer.is_ok() && !cast.contains(&Some(id)) {
                cast[role] = Some(id);
                match self.check_row(row, cast_of(&cast)?, anchor, false)? {
                    Ok(pick) => answer = Ok(pick),
                    Err(_) => cast[role] = None,
                }
            }
        }
        Ok(answer)
    }

    pub(super) fn raise_spot(&mut self, spot: SpotId, who: Id, stage: SpotStage) {
        self.events.push(Event::Spot { spot, who, stage });
        if let Some(script) = self.spot(spot).ok().and_then(|spot| spot.script) {
            self.content.clone().extensions.spot_scripts[script].run(self, spot, who, stage);
        }
    }
}
