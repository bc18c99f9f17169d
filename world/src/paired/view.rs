//! Reading a play.

use super::play::Phase;
use super::{Play, PlayId, RoleTimeline, TimelineEvent};
use crate::content::Name;
use crate::error::Error;
use crate::space::Pose;
use crate::time::Time;
use crate::{Id, World};

/// A play that is running, to read.
#[derive(Clone, Copy)]
pub struct PlayRef<'a> {
    world: &'a World,
    pub(super) play: &'a Play,
}

/// One role of a play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoleRef<'a> {
    /// As its action names it.
    pub name: &'a str,
    /// An optional role may have nobody.
    pub who: Option<Id>,
    /// Whether it has joined, and has not been let go.
    pub is_live: bool,
    /// Where it is to stand.
    pub slot: Pose,
    /// When it joins and when it is due to be let go, on the play's clock.
    pub span: [Time; 2],
    /// When its clip starts and stops, on that clock.
    pub clip_span: Option<[Time; 2]>,
    /// Its part of the action's timeline.
    pub timeline: &'a RoleTimeline,
}

impl<'a> PlayRef<'a> {
    /// Its action's name.
    pub fn action(&self) -> &'a Name {
        self.world.content.actions.name(self.play.opening.action)
    }

    /// The time on its own clock.
    pub fn clock(&self) -> Time {
        self.play.clock
    }

    /// What its slots are measured from.
    pub fn anchor(&self) -> Pose {
        self.play.opening.anchor.to_host(&self.world.settings.frame)
    }

    /// In its action's order.
    pub fn roles(&self) -> impl Iterator<Item = RoleRef<'a>> + use<'a> {
        let Self { world, play } = *self;
        let roles = world.content.actions[play.opening.action].roles.iter().zip(&play.opening.seats).zip(&play.roles);
        let timeline = play.timeline(&world.content);
        roles.zip(&timeline.roles).enumerate().map(move |(n, (((def, &(who, slot)), role), part))| RoleRef {
            name: &def.name,
            who,
            is_live: role.phase == Phase::Live,
            slot: slot.to_host(&world.settings.frame),
            span: [
                part.def.start,
                timeline.release_time(n, |other| other == n || play.roles[other].phase != Phase::Out),
            ],
            clip_span: part.clip.map(|_| [part.clip_starts, part.done]),
            timeline: &part.def,
        })
    }

    /// What its timeline does, in order of time.
    pub fn events(&self) -> &'a [TimelineEvent] {
        &self.play.timeline(&self.world.content).def.events
    }

    /// The role of a name.
    pub fn role(&self, name: &str) -> Option<RoleRef<'a>> {
        self.roles().find(|role| role.name == name)
    }
}

impl World {
    /// Reads a play. One that has ended is an error.
    pub fn play(&self, id: PlayId) -> Result<PlayRef<'_>, Error> {
        Ok(PlayRef { world: self, play: self.state.plays.get(&id).ok_or(Error::UnknownPlay(id))? })
    }

    /// Every running play, oldest first.
    pub fn plays(&self) -> impl Iterator<Item = PlayId> {
        self.state.plays.keys().copied()
    }
}
