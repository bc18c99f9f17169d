//! A broad phase: which bodies stand near which, as pairs in no order.

use crate::bodies::{Bodies, state};
use crate::buffer::Paged;
use crate::error::{At, Error, amount};
use crate::frame::STEPS_PER_CM;
use crate::geometry::{Point, Vec2};
use crate::index::{Chunks, Index};
use crate::simd::{Backend, Floats, Ints, Isa, Lanes, Mask, on_backend, vectorized};

/// Measured in `f32` from the origin, a distance 300 km out may be off by this much.
const ROUNDING_CM: f32 = 4.5;

/// A circle on the ground, at or near a body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Probe {
    /// The body's index in the last [`load`](crate::Kernel::load). It never finds itself.
    pub body: usize,
    /// From its feet to the circle's middle, in centimetres along the frame's forward and right axes.
    pub offset: [f32; 2],
    /// In centimetres, to the others' feet.
    pub radius: f32,
    /// Pass over those of its own team.
    pub skips_allies: bool,
}

/// The indexed bodies, for any number of threads to probe at once.
#[derive(Clone, Copy)]
pub struct Neighbourhood<'a> {
    pub(crate) bodies: &'a Bodies,
    pub(crate) index: &'a Index,
    pub(crate) backend: Backend,
}

/// One thread's memory for probing. Keep it and pass it again.
#[derive(Default)]
pub struct ProbeBuffers {
    chunks: Chunks,
    /// A group's pairs, each a slot above its lane.
    pairs: Paged,
}

impl Neighbourhood<'_> {
    /// Calls `meet` with a probe's place in the list and a body's index, once for each body in that circle.
    ///
    /// It leaves the exact test to the caller: height is ignored, and a body up to 10 cm outside may be met too. The
    /// order differs between CPUs. Bodies that are left out are never met, and their probes meet nobody.
    pub fn probe(
        &self,
        probes: &[Probe],
        buffers: &mut ProbeBuffers,
        mut meet: impl FnMut(usize, usize),
    ) -> Result<(), Error> {
        for (n, probe) in probes.iter().enumerate() {
            let is_known = if probe.body < self.bodies.len() {
                Ok(())
            } else {
                Err(Error::out_of_range(probe.body, "a loaded body's index"))
            };
            let [forward, right] = probe.offset.map(f32::abs);
            is_known
                .at("body")
                .and(amount(probe.radius).at("radius"))
                .and(amount(forward + right).at("offset"))
                .at(n)
                .at("probes")?;
        }
        on_backend!(&mut Isa::<()>::detect(self.backend).unwrap_or_default(), |s, _| self
            .run(s, probes, buffers, &mut meet));
        Ok(())
    }

    fn run<S: Lanes>(&self, s: S, probes: &[Probe], buffers: &mut ProbeBuffers, meet: &mut impl FnMut(usize, usize)) {
        for (group, probes) in probes.chunks(S::COUNT).enumerate() {
            let len = self.list_pairs(s, probes, buffers);
            for &pair in &buffers.pairs.values()[..len] {
                meet(group * S::COUNT + pair as usize % S::COUNT, pair as usize / S::COUNT);
            }
        }
    }

    /// Takes a probe in each lane, and returns the number of pairs.
    #[inline(always)]
    fn list_pairs<S: Lanes>(&self, s: S, probes: &[Probe], ProbeBuffers { chunks, pairs }: &mut ProbeBuffers) -> usize {
        let Self { bodies, index, .. } = *self;
        vectorized!(s, {
            let (mut own, mut skipped, mut radius) = (s.int(0), s.int(0), s.float(0.0));
            let mut offset = Vec2::splat(s, [0.0; 2]);
            for (lane, probe) in probes.iter().enumerate() {
                own.lanes_mut()[lane] = probe.body as i32;
                skipped.lanes_mut()[lane] = if probe.skips_allies { state::HAS_TEAM } else { 0 };
                radius.lanes_mut()[lane] = probe.radius;
                [offset.x.lanes_mut()[lane], offset.y.lanes_mut()[lane]] = probe.offset;
            }
            let ([x, y, ..], [_, _, team, own_state]) = (s.gather(&bodies.places, own), s.gather(&bodies.traits, own));
            let (skipped, lanes) =
                (skipped & own_state, s.first(probes.len()) & (own_state & s.int(state::FLAW)).eq(s.int(0)));
            let middle = Point::<S>([x, y, x]).ground() + offset.scale(s.float(STEPS_PER_CM));
            let radius = (radius * s.float(1.000_01) + s.float(ROUNDING_CM)) * s.float(STEPS_PER_CM);
            let populations = chunks.list(s, index, &index.grid.blocks(s, middle, radius), lanes);

            let list = pairs.room(populations.lanes().iter().map(|&count| count as usize).sum());
            let (columns, limit, mut len) = (index.columns(), radius * radius, 0);
            for chunk in chunks.all() {
                let (lane, body) = (chunk.lane::<S>(), columns.load(s, chunk.rank()));
                let is_near = (body.point.ground() - middle.splat_lane(s, lane))
                    .length_squared()
                    .le(s.float(limit.lanes()[lane]));
                let unwanted = body
                    .team
                    .eq(s.int(team.lanes()[lane]))
                    .select_int(s.int(skipped.lanes()[lane] | state::FLAW), s.int(state::FLAW));
                let is_other = !body.slots().eq(s.int(own.lanes()[lane]));
                let met = chunk.in_use(s) & is_near & is_other & (body.state & unwanted).eq(s.int(0));
                (body.slots().shift_left(S::COUNT.ilog2()) + s.int(lane as i32)).compress(met).store(&mut list[len..]);
                len += met.count();
            }
            len
        })
    }
}
