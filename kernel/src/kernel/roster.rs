//! Adding, changing and removing bodies.

use super::{BODIES_PER_THREAD, Kernel};
use crate::bodies::{Bodies, Body, BodyRef, BodySource, OneByOne, Tag, state};
use crate::error::{At, Cause, Error, Flaw, amount};
use crate::executor::Crew;
use crate::simd::{Portable, Record, on_backend};

/// # Bodies
///
/// A game can [`load`](Self::load) everyone each frame, or keep bodies in and change them one at a time. The first
/// search after any body has moved indexes them all again, so do the moving first.
///
/// A body whose numbers are unusable is *left out*: searches pass over it, its own requests are refused, and no other
/// answer changes. Setting the flawed value again mends it.
impl Kernel {
    /// Replaces every body with `count` new ones, and returns how many of them are [left out](Self::left_out).
    ///
    /// `body` is called once for each index, from any thread, and is inlined into the loading loop. So it can read
    /// straight from an array of structs of any stride, from separate arrays or from an ECS column.
    ///
    /// ```
    /// # use fracas_kernel::*;
    /// struct Soldier { entity: u32, feet: [f32; 3], forward: [f32; 3], side: u32, health: f32 }
    /// # let soldiers = [Soldier { entity: 7, feet: [0.0; 3], forward: [0.0, 0.0, 1.0], side: 1, health: 5.0 }];
    /// let mut kernel = Kernel::new(Frame::UNITY);
    /// let left_out = kernel.load(soldiers.len(), |n| {
    ///     let it = &soldiers[n];
    ///     Body { team: Some(it.side), targetable: it.health > 0.0, ..Body::new(it.entity, it.feet, it.forward) }
    /// })?;
    /// assert_eq!(left_out, 0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn load<'a>(&mut self, count: usize, body: impl Fn(usize) -> Body<'a> + Copy + Sync) -> Result<usize, Error> {
        self.load_from(count, OneByOne(body))
    }

    /// [`load`](Self::load) from a source that fetches a block of bodies at a time.
    pub fn load_from<'a>(&mut self, count: usize, source: impl BodySource<'a>) -> Result<usize, Error> {
        self.index.invalidate();
        let crew = Crew::for_items(&*self.executor, count, BODIES_PER_THREAD);
        on_backend!(&mut self.batches, |s, _| self.bodies.load(s, crew, count, source))
    }

    /// Adds a body, or replaces the one with its id. A flawed one is kept but left out, and reported as an error.
    pub fn insert(&mut self, body: Body) -> Result<(), Error> {
        let feet = |[x, y, z, _]: Record| [x, y, z];
        let known = self.bodies.get(body.id).ok().filter(|known| known.flaw().is_none());
        let before = known.map(|known| feet(self.bodies.places[known.slot]));
        let slot = self.bodies.insert(body)?;
        if before == Some(feet(self.bodies.places[slot])) {
            self.index.refresh(Portable, &self.bodies, slot);
            self.index.radii.note(slot, self.bodies.radii[slot]);
        } else {
            self.index.invalidate();
        }
        self.report_flaw(slot)
    }

    /// Removes a body.
    pub fn remove(&mut self, id: u32) -> Result<(), Error> {
        self.bodies.get(id)?;
        self.index.invalidate();
        self.bodies.remove(id);
        Ok(())
    }

    /// Moves and turns a body, in the host's frame. A flawed pose leaves it out until the next good one.
    pub fn set_pose<P: Into<f64>, F: Into<f64>>(
        &mut self,
        id: u32,
        position: impl Into<[P; 3]>,
        facing: impl Into<[F; 3]>,
    ) -> Result<(), Error> {
        let (slot, body) = (self.bodies.get(id)?.slot, Body::new(id, position, facing));
        self.index.invalidate();
        self.bodies.set_pose(slot, body.position, body.facing);
        self.report_flaw(slot)
    }

    /// Marks a body as in a paired action, or free again.
    pub fn set_busy(&mut self, id: u32, busy: bool) -> Result<(), Error> {
        self.change(id, |bodies, slot| bodies.mark(slot, state::BUSY, busy))
    }

    /// Shows a body to searches, or hides it.
    pub fn set_targetable(&mut self, id: u32, targetable: bool) -> Result<(), Error> {
        self.change(id, |bodies, slot| bodies.mark(slot, state::HIDDEN, !targetable))
    }

    /// Moves a body to a team, or to none.
    pub fn set_team(&mut self, id: u32, team: Option<u32>) -> Result<(), Error> {
        self.change(id, |bodies, slot| bodies.set_team(slot, team))
    }

    /// Replaces all of a body's tags, those from its flags too.
    pub fn set_tags(&mut self, id: u32, tags: &[Tag]) -> Result<(), Error> {
        self.bodies.check_tags(tags)?;
        self.change(id, |bodies, slot| bodies.set_tags(slot, tags))
    }

    /// Sets the id that a body's current-target picker takes.
    pub fn set_target(&mut self, id: u32, target: Option<u32>) -> Result<(), Error> {
        self.change(id, |bodies, slot| {
            bodies.targets[slot] = target.unwrap_or(0);
            bodies.mark(slot, state::HAS_TARGET, target.is_some());
        })
    }

    /// Sets the time until a body's blow lands, or that none is on its way.
    pub fn set_seconds_to_impact(&mut self, id: u32, seconds: Option<f32>) -> Result<(), Error> {
        let seconds = seconds.map_or(Ok(f32::INFINITY), amount).at("seconds")?;
        self.change(id, |bodies, slot| bodies.set_impact(slot, seconds))
    }

    /// Sets the room that a body takes on a slot, in centimetres.
    pub fn set_radius(&mut self, id: u32, radius: f32) -> Result<(), Error> {
        amount(radius).at("radius")?;
        self.change(id, |bodies, slot| bodies.set_radius(slot, radius))?;
        self.index.radii.note(self.bodies.get(id)?.slot, radius);
        Ok(())
    }

    /// Lists the ids that a body's searches for enemies never keep. The list lasts for as long as that id stays in.
    pub fn set_never_enemies(&mut self, id: u32, others: &[u32]) -> Result<(), Error> {
        self.bodies.get(id)?;
        if others.is_empty() {
            self.bodies.never_enemies.remove(&id);
        } else {
            let list = self.bodies.never_enemies.entry(id).or_default();
            others.clone_into(list);
            list.sort_unstable();
        }
        Ok(())
    }

    /// Reads a body back.
    pub fn body(&self, id: u32) -> Result<BodyRef<'_>, Error> {
        self.bodies.get(id)
    }

    /// Every body, in no particular order.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = BodyRef<'_>> {
        (0..self.bodies.len()).map(|slot| self.bodies.at(slot))
    }

    /// The id of each body that is left out, and why.
    pub fn left_out(&self) -> impl Iterator<Item = (u32, Flaw)> {
        self.bodies.left_out()
    }

    /// Makes a change that leaves a body where it is, so the index need not be built again.
    fn change(&mut self, id: u32, change: impl FnOnce(&mut Bodies, usize)) -> Result<(), Error> {
        let slot = self.bodies.get(id)?.slot;
        change(&mut self.bodies, slot);
        self.index.refresh(Portable, &self.bodies, slot);
        Ok(())
    }

    fn report_flaw(&self, slot: usize) -> Result<(), Error> {
        let body = self.bodies.at(slot);
        body.flaw().map_or(Ok(()), |flaw| Err(Cause::LeftOut { id: body.id(), flaw }.into()))
    }
}
