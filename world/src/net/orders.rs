//! What a client's character does, on its way to the server. The client obeys the same orders as it plays forward again.

use fracas_kernel::{MAX_COORDINATE, Tag};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::portrait::is_unit;
use super::wire::{Rejection, possible};
use crate::content::{Key, Linked};
use crate::damage::MaterialDef;
use crate::input::{Moment, Press, Queued};
use crate::paired::SearchDef;
use crate::space::Stance;
use crate::traces::Found;
use crate::walls::Level;
use crate::{Id, Request, World};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Order {
    Press {
        tag: Tag,
        moment: Moment,
        skips_abilities: bool,
    },
    Request(Request),
    Steer(DVec2),
    /// The host has moved it. This is a step and not a place, so that one which is cut short spoils none after it.
    Stride {
        by: DVec3,
        facing: DVec2,
    },
    /// The client has moved on from this search, so the server must too.
    FoundNobody(Key<SearchDef>),
    /// What its rules have taken to be its current target.
    Target(Option<Id>),
    /// With no target, it met scenery.
    Contact {
        target: Option<Id>,
        material: Option<Key<MaterialDef>>,
    },
}

impl Order {
    pub(super) fn check(&self, content: &Linked) -> Result<(), Rejection> {
        match *self {
            Self::Press { tag, .. } => possible(content.tags.holds(tag), "an input"),
            Self::Steer(way) => possible(way.length() < 1.001, "a speed"),
            Self::Stride { by, facing } => possible(by.length() <= 4.0 * MAX_COORDINATE && is_unit(facing), "a step"),
            Self::FoundNobody(search) => possible(content.searches.holds(search), "a search"),
            Self::Contact { material, .. } => {
                possible(material.is_none_or(|it| content.materials.holds(it)), "a material")
            }
            Self::Request(_) | Self::Target(_) => Ok(()),
        }
    }
}

impl World {
    /// Readies an order for the tick that is about to run.
    pub(super) fn obey(&mut self, id: Id, order: Order) {
        let (content, Ok(character)) = (&*self.content, self.roster.change(id)) else { return };
        match order {
            Order::Press { tag, moment, skips_abilities } => {
                self.state.inputs.push((id, Queued::Press(Press { skips_abilities, ..Press::new(tag, moment) })));
            }
            Order::Request(request) => self.state.inputs.push((id, Queued::Request(request))),
            Order::Steer(way) => character.motion.steer = way,
            // A play carries it, whatever its host does.
            Order::Stride { .. } if !character.host_moves || character.play.is_some() => {}
            Order::Stride { by, facing } => {
                let level = Level::new(&self.state.walls, self.physics.as_deref(), &self.settings.frame);
                let feet = level.slide(
                    character.stance.feet + by * DVec3::Z,
                    by.truncate(),
                    content.characters[character.def].radius,
                );
                character.place(Stance {
                    feet: feet.clamp(DVec3::splat(-MAX_COORDINATE), DVec3::splat(MAX_COORDINATE)),
                    facing,
                });
            }
            Order::FoundNobody(search) => self.state.missed.push((id, search)),
            Order::Target(target) => self.note_reported_target(id, target),
            Order::Contact { target, material } => {
                self.scratch.reports.push((id, Found { target, material, ..Found::default() }))
            }
        }
    }
}
