//! What a server and its clients say to each other.
//!
//! This carries a client's presses and contacts, and the server's plays, damage and abilities. Both sides must spawn
//! the same characters in the same order, and movement is not carried.

use fracas_kernel::Tag;
use serde::{Deserialize, Serialize};

use crate::abilities::AbilityDef;
use crate::content::Key;
use crate::damage::MaterialDef;
use crate::error::{Error, require};
use crate::input::{Moment, Press, Queued};
use crate::paired::{Opening, Released};
use crate::time::Time;
use crate::traces::Found;
use crate::{Control, Id, PlayId, World};

/// How far a reported contact may be from the server's own view of it.
const LATENESS: Time = Time::from_millis(100);
const SLACK_CM: f64 = 100.0;

/// What a world is to the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Peer {
    /// Its own server, with no clients.
    #[default]
    Standalone,
    /// It decides, and tells its clients.
    Server,
    /// It predicts its own player, and is told the rest.
    Client,
}

/// Something for the other side, to carry in order and without loss. It can be written with serde.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message(Said);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Said {
    ToServer(ToServer),
    ToClient(ToClient),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToServer {
    Press { who: Id, tag: Tag, moment: Moment, skips_abilities: bool },
    FoundNobody { who: Id },
    Contact { who: Id, target: Option<Id>, material: Option<Key<MaterialDef>> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToClient {
    PlayBegan { play: PlayId, opening: Opening },
    RoleReleased { play: PlayId, role: u8, why: Released },
    Pools { who: Id, pools: Vec<f64> },
    AbilityStarted { who: Id, ability: Key<AbilityDef> },
}

/// # Multiplayer
impl World {
    /// Whether this world decides damage and paired actions.
    pub fn is_authority(&self) -> bool {
        self.settings.peer != Peer::Client
    }

    /// Takes what this world has to say to the other side.
    pub fn take_messages(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.outbox)
    }

    /// Acts on what the other side has said. One that does not fit this world is an error, and changes nothing.
    pub fn receive(&mut self, Message(said): Message) -> Result<(), Error> {
        match (said, self.settings.peer) {
            (Said::ToServer(message), Peer::Server) => self.act(|world| world.hear_client(message)),
            (Said::ToClient(message), Peer::Client) => self.act(|world| world.hear_server(message)),
            _ => fits(false),
        }
    }

    fn hear_client(&mut self, message: ToServer) -> Result<(), Error> {
        let (ToServer::Press { who, .. } | ToServer::FoundNobody { who } | ToServer::Contact { who, .. }) = message;
        fits(self.roster.get(who)?.control == Control::Remote)?;
        match message {
            ToServer::Press { tag, moment, skips_abilities, .. } => {
                fits(self.content.tags.holds(tag))?;
                self.queue(who, Queued::Press(Press { skips_abilities, ..Press::new(tag, moment) }))?;
            }
            ToServer::FoundNobody { .. } => self.state.missed.push(who),
            ToServer::Contact { target, material, .. } => {
                target.map(|target| self.roster.entity(target)).transpose()?;
                fits(material.is_none_or(|key| self.content.materials.holds(key)))?;
                self.take_report(who, Found { target, material, ..Found::default() }, LATENESS, SLACK_CM);
            }
        }
        Ok(())
    }

    fn hear_server(&mut self, message: ToClient) -> Result<(), Error> {
        match message {
            ToClient::PlayBegan { play, opening } => {
                let Opening { action, ref seats, rate, .. } = opening;
                fits(self.content.actions.holds(action) && seats.len() == self.content.actions[action].roles.len())?;
                let is_free = |id| {
                    self.roster.get(id).is_ok_and(|it| it.play.is_none())
                        && seats.iter().filter(|it| it.0 == Some(id)).count() == 1
                };
                fits(seats.iter().all(|(who, slot)| who.is_none_or(is_free) && slot.checked().is_ok()))?;
                fits((0.001..=1000.0).contains(&rate) && !self.state.plays.contains_key(&play))?;
                self.seat(play, opening);
                self.begin(play);
            }
            ToClient::RoleReleased { play, role, why } if usize::from(role) < self.role_count(play) => {
                self.let_go(play, role.into(), why)
            }
            ToClient::RoleReleased { play, .. } => return Err(Error::UnknownPlay(play)),
            ToClient::Pools { who, pools } => {
                let character = self.roster.get_mut(who)?;
                fits(pools.len() == character.pools.len() && pools.iter().all(|amount| amount.is_finite()))?;
                character.pools = pools.into();
            }
            ToClient::AbilityStarted { who, ability } => {
                let grant = self.grant_of(who, ability);
                fits(grant.is_some())?;
                grant.into_iter().for_each(|grant| self.start_ability(who, grant));
            }
        }
        Ok(())
    }

    pub(crate) fn require_authority(&self) -> Result<(), Error> {
        if self.is_authority() { Ok(()) } else { Err(Error::NotAuthority) }
    }

    pub(crate) fn tell_server(&mut self, message: impl FnOnce() -> ToServer) {
        self.outbox.extend((self.settings.peer == Peer::Client).then(|| Message(Said::ToServer(message()))));
    }

    pub(crate) fn tell_clients(&mut self, message: impl FnOnce() -> ToClient) {
        self.outbox.extend((self.settings.peer == Peer::Server).then(|| Message(Said::ToClient(message()))));
    }
}

fn fits(does_fit: bool) -> Result<(), Error> {
    require(does_fit, "a message", "for this side, from a world with the same content and characters")
}
