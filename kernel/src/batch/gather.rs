//! Plain radius and arc queries, with no rules.

use super::intake::{check_len, typical};
use crate::bodies::Bodies;
use crate::buffer::Paged;
use crate::error::{At, Error, amount};
use crate::executor::Crew;
use crate::frame::{Pose, STEPS_PER_CM};
use crate::geometry::{HalfAngle, Point, Vec2};
use crate::index::{Chunks, Demand, Index};
use crate::simd::{Ints, Lanes, Mask, Scalar, vectorized};
use crate::solve::search::Reach;

/// A radius and an arc about a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// Its middle, and the way that its arc opens.
    pub pose: Pose,
    /// In centimetres, measured in 3D and inclusive.
    pub radius: f32,
    /// In degrees to each side, measured on the ground. 180 is all round.
    pub half_angle: f32,
}

impl Area {
    #[cfg_attr(optimized, inline(always))]
    fn reach<S: Lanes>(&self, s: S) -> Reach<S> {
        let (origin, facing) = (Point::splat(s, self.pose.position), Vec2::splat(s, self.pose.facing).unit());
        Reach::uniform(s, origin, facing, self.radius * STEPS_PER_CM, HalfAngle::new(self.half_angle))
    }
}

/// The ids found in each of a batch of areas. Keep one and pass it again, to reuse its memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Gathered {
    ids: Vec<u32>,
    ends: Vec<usize>,
}

impl Gathered {
    /// The ids in the area at this place in the batch, in rising order.
    pub fn get(&self, area: usize) -> Option<&[u32]> {
        let end = *self.ends.get(area)?;
        Some(&self.ids[area.checked_sub(1).map_or(0, |before| self.ends[before])..end])
    }

    /// Each area's ids, in the order of the batch.
    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.ends.len()).filter_map(|area| self.get(area))
    }

    /// The ids of all the areas, one list after another.
    pub fn ids(&self) -> &[u32] {
        &self.ids
    }

    /// Where each area's list ends in [`ids`](Self::ids).
    pub fn ends(&self) -> &[usize] {
        &self.ends
    }

    fn clear(&mut self) {
        self.ids.clear();
        self.ends.clear();
    }
}

#[derive(Default)]
pub(crate) struct Gatherer {
    /// Each thread's buffers, and its share of the result.
    parts: Vec<(AreaSearch, Gathered)>,
}

/// Checks the areas, and says what they ask of the index.
pub(crate) fn check_areas(areas: &[Area]) -> Result<Demand, Error> {
    check_len(areas.len())?;
    for (n, area) in areas.iter().enumerate() {
        amount(area.radius).at("radius").and(amount(area.half_angle).at("half_angle")).at(n).at("areas")?;
    }
    Ok(Demand { searches: areas.len(), radius: typical(areas, |area| area.radius * STEPS_PER_CM) })
}

impl Gatherer {
    pub fn run<S: Lanes>(
        &mut self,
        s: S,
        crew: Crew,
        bodies: &Bodies,
        index: &Index,
        areas: &[Area],
        out: &mut Gathered,
    ) {
        self.parts.resize_with(crew.threads().max(self.parts.len()), Default::default);
        self.parts.iter_mut().for_each(|(_, part)| part.clear());
        let shares = areas.chunks(areas.len().div_ceil(crew.threads()).max(1));
        crew.for_each(shares.zip(&mut self.parts), |(areas, (search, part))| {
            for area in areas {
                append_sorted(s, bodies, search.run(s, index, area, Flawed::Skipped), &mut part.ids);
                part.ends.push(part.ids.len());
            }
        });
        out.clear();
        for (_, part) in &self.parts {
            let before = out.ids.len();
            out.ids.extend_from_slice(&part.ids);
            out.ends.extend(part.ends.iter().map(|end| before + end));
        }
    }
}

/// Appends the ids of some bodies in rising order.
#[inline(always)]
fn append_sorted<S: Lanes>(s: S, bodies: &Bodies, slots: &[i32], out: &mut Vec<u32>) {
    const SHORT: usize = 64;
    let start = out.len();
    out.extend(slots.iter().map(|&slot| bodies.ids[slot as usize]));
    let ids = &mut out[start..];
    if ids.len() > SHORT {
        return ids.sort_unstable();
    }
    // A short list is sorted sooner by counting the ids below each, as that takes no branch.
    vectorized!(s, {
        let mut signed = [0; SHORT];
        signed.iter_mut().zip(&*ids).for_each(|(signed, &id)| *signed = id as i32 ^ i32::MIN);
        for first in (0..ids.len()).step_by(S::COUNT) {
            let (own, mut places) = (s.load(&signed[first..]), s.int(0));
            for &other in &signed[..ids.len()] {
                places = s.int(other).lt(own).select_int(places + s.int(1), places);
            }
            for (&place, &id) in places.lanes().iter().zip(&signed[first..ids.len()]) {
                ids[place as usize] = (id ^ i32::MIN) as u32;
            }
        }
    });
}

/// What an [`AreaSearch`] does with bodies that are left out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Flawed {
    Skipped,
    Kept,
}

/// The buffers for searching one area at a time.
#[derive(Default)]
pub(crate) struct AreaSearch {
    chunks: Chunks,
    slots: Paged,
}

impl AreaSearch {
    /// The slots of every body in an area, in no particular order.
    #[inline(always)]
    pub fn run<S: Lanes>(&mut self, s: S, index: &Index, area: &Area, flawed: Flawed) -> &[i32] {
        vectorized!(s, {
            let reach = area.reach(s);
            let chunks = self.chunks.list_one(s, index, &area.reach(Scalar).blocks(Scalar, &index.grid));
            let slots = self.slots.room(chunks.len() * S::COUNT);
            let (columns, mut len) = (index.columns(), 0);
            for chunk in chunks {
                let body = columns.load(s, chunk.rank());
                let wanted = if flawed == Flawed::Kept { !s.none() } else { body.is_sound(s) };
                let inside = reach.holds(chunk.in_use(s) & wanted, reach.feet(s, body.point));
                body.slots().compress(inside).store(&mut slots[len..]);
                len += inside.count();
            }
            &slots[..len]
        })
    }
}
