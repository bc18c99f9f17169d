//! A body as the host describes it, and as it reads it back.

use std::fmt;

use super::{Bodies, Tag, state};
use crate::defs::defaults;
use crate::error::{Flaw, is_amount};
use crate::frame::{Pose, displaced};
use crate::simd::SetBits;

/// One character, as [`Kernel::insert`](crate::Kernel::insert) and [`Kernel::load`](crate::Kernel::load) take it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body<'a> {
    /// Unique, and the same on every peer: the lowest id wins a tie, and ids key the draws.
    pub id: u32,
    /// Its feet, in the host's frame, within 300 km of the origin on each axis.
    pub position: [f64; 3],
    /// Where it looks, in the host's frame. The upward part is ignored, and the rest may be 1e-15 to 1e15 long.
    pub facing: [f32; 3],
    /// The room that it takes on a slot, in centimetres. Default 35.
    pub radius: f32,
    /// With no team it is everyone's enemy.
    pub team: Option<u32>,
    /// The tags that it holds. Holding `A.B` also satisfies `A`.
    pub tags: &'a [Tag],
    /// More tags, as the bits named by [`Kernel::set_flag_tags`](crate::Kernel::set_flag_tags). Others are ignored.
    pub flags: u32,
    /// Whether searches see it. Default `true`.
    pub targetable: bool,
    /// Whether it is already in a paired action.
    pub busy: bool,
    /// The time until its blow lands, if one is on its way.
    pub seconds_to_impact: Option<f32>,
    /// The id that the current-target picker takes.
    pub target: Option<u32>,
}

impl Body<'_> {
    /// A free, targetable body with no team or tags. Both vectors may be of `f32` or `f64`.
    #[inline(always)]
    pub fn new<P: Into<f64>, F: Into<f64>>(id: u32, position: impl Into<[P; 3]>, facing: impl Into<[F; 3]>) -> Self {
        Self {
            id,
            position: position.into().map(Into::into),
            facing: facing.into().map(|along| along.into() as f32),
            radius: defaults::body_radius(),
            team: None,
            tags: &[],
            flags: 0,
            targetable: true,
            busy: false,
            seconds_to_impact: None,
            target: None,
        }
    }
}

/// A body in the kernel.
#[derive(Clone, Copy)]
pub struct BodyRef<'a> {
    pub(super) bodies: &'a Bodies,
    pub(crate) slot: usize,
}

impl<'a> BodyRef<'a> {
    /// Its id.
    pub fn id(&self) -> u32 {
        self.bodies.ids[self.slot]
    }

    /// Why it takes no part, if so. The flawed value is not kept, and reads back as something else.
    pub fn flaw(&self) -> Option<Flaw> {
        if !self.has(state::FLAW) {
            None
        } else if self.has(state::BAD_POSE) {
            Some(if self.pose().position == state::NOWHERE { Flaw::Position } else { Flaw::Facing })
        } else if self.has(state::BAD_NUMBER) {
            Some(if self.bodies.radii[self.slot] == state::BAD_AMOUNT { Flaw::Radius } else { Flaw::Impact })
        } else {
            Some(if self.has(state::BAD_TAG) { Flaw::Tag } else { Flaw::RepeatedId })
        }
    }

    /// Its feet in the host's frame, as stored: to the nearest 1/64 cm.
    pub fn position(&self) -> [f64; 3] {
        self.bodies.frame.host_position(displaced(self.pose().position, [0.0; 3]))
    }

    /// Its facing in the host's frame, flattened onto the ground and not normalised.
    pub fn facing(&self) -> [f32; 3] {
        self.bodies.frame.host_facing(self.pose().facing)
    }

    /// Its position and facing, to use as an anchor or as the middle of an area.
    pub fn pose(&self) -> Pose {
        let ([x, y, z, _], [facing_x, facing_y, ..]) = (self.bodies.places[self.slot], self.bodies.traits[self.slot]);
        Pose { position: [x, y, z], facing: bytemuck::cast([facing_x, facing_y]) }
    }

    /// In centimetres.
    pub fn radius(&self) -> f32 {
        self.bodies.radii[self.slot].max(0.0)
    }

    /// Its team, if it has one.
    pub fn team(&self) -> Option<u32> {
        self.has(state::HAS_TEAM).then_some(self.bodies.traits[self.slot][super::TEAM] as u32)
    }

    /// Whether searches see it.
    pub fn is_targetable(&self) -> bool {
        !self.has(state::HIDDEN)
    }

    /// Whether the host marked it busy. The claims of a running `pair` do not show here.
    pub fn is_busy(&self) -> bool {
        self.has(state::BUSY)
    }

    /// The time until its blow lands, if one is on its way.
    pub fn seconds_to_impact(&self) -> Option<f32> {
        Some(self.bodies.impacts[self.slot]).filter(|&seconds| is_amount(seconds))
    }

    /// The id that its current-target picker takes.
    pub fn target(&self) -> Option<u32> {
        self.has(state::HAS_TARGET).then_some(self.bodies.targets[self.slot])
    }

    /// The ids that are never its enemies, in rising order.
    pub fn never_enemies(&self) -> &'a [u32] {
        self.bodies.never_enemies.get(&self.id()).map_or(&[], Vec::as_slice)
    }

    /// Whether it holds this tag or one below it.
    pub fn has_tag(&self, tag: Tag) -> bool {
        self.bodies.tags.contains(tag) && {
            let bit = self.bodies.tags.bit(tag);
            self.bodies.tag_word(self.slot, bit.word()) & bit.mask() != 0
        }
    }

    /// The names of the tags that it holds, sorted, less those that another implies.
    pub fn tag_names(&self) -> Vec<&'a str> {
        let tags = &self.bodies.tags;
        let held: Vec<Tag> = (0..tags.words())
            .flat_map(|word| SetBits(self.bodies.tag_word(self.slot, word) as u32).map(move |bit| tags.at(word, bit)))
            .collect();
        let implied: foldhash::HashSet<Tag> = held.iter().filter_map(|&tag| tags.parent(tag)).collect();
        let mut names: Vec<_> = held.iter().filter(|tag| !implied.contains(tag)).map(|&tag| tags.name(tag)).collect();
        names.sort_unstable();
        names
    }

    fn state(&self) -> i32 {
        self.bodies.state(self.slot)
    }

    fn has(&self, mark: i32) -> bool {
        self.state() & mark != 0
    }
}

impl fmt::Debug for BodyRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("BodyRef").field("id", &self.id()).field("position", &self.position()).finish_non_exhaustive()
    }
}
