//! What a client's character does, on its way to the server. The client obeys the same orders as it plays forward again.

use fracas_kernel::{MAX_COORDINATE, Tag};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::rounding::{coarse, coarse_way, fine, fine_way};
use super::wire::{Rejection, possible};
use crate::abilities::AbilityDef;
use crate::content::{Key, Linked};
use crate::damage::MaterialDef;
use crate::input::{Moment, Press, Queued};
use crate::paired::SearchDef;
use crate::space::{Stance, is_unit};
use crate::traces::Met;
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
    /// A local ability has started. The server does not run it, but must cut the move that it has cut.
    Interrupt(Key<AbilityDef>),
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
        /// From the target's feet, or else the attacker's, as the server has those elsewhere. It is only shown.
        point: Option<[i16; 3]>,
        normal: Option<[i8; 3]>,
    },
}

impl Order {
    pub(super) fn check(&self, content: &Linked) -> Result<(), Rejection> {
        match *self {
            Self::Press { tag, .. } => possible(content.tags.holds(tag), "an input"),
            Self::Interrupt(ability) => possible(content.abilities.holds(ability), "an ability"),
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
            Order::Interrupt(ability) => self.state.inputs.push((id, Queued::Interrupt(ability))),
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
                character.place(Stance { feet, facing });
            }
            Order::FoundNobody(search) => self.state.missed.push((id, search)),
            Order::Target(target) => self.note_reported_target(id, target),
            Order::Contact { target, material, point, normal } => {
                let point = point.zip(self.feet_under(id, target)).map(|(by, feet)| feet + fine(by.map(i32::from)));
                let normal = normal.and_then(|way| DVec3::from(fine_way(way)).try_normalize());
                self.scratch.reports.push((id, Met { target, point, normal, material }))
            }
        }
    }

    pub(crate) fn order_contact(&mut self, attacker: Id, Met { target, point, normal, material }: Met) {
        if !self.is_authority() {
            let short = |steps: i32| steps.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
            let point =
                point.zip(self.feet_under(attacker, target)).map(|(point, feet)| coarse(point - feet).map(short));
            self.order(|| Order::Contact { target, material, point, normal: normal.map(|it| coarse_way(it.into())) });
        }
    }

    fn feet_under(&self, attacker: Id, target: Option<Id>) -> Option<DVec3> {
        self.roster.get(target.unwrap_or(attacker)).ok().map(|it| it.stance.feet)
    }
}
