//! Each of a batch of askers' best target.

use crate::executor::Crew;
use crate::geometry::Vec2;
use crate::library::CompiledPicker;
use crate::request::Request;
use crate::simd::{Floats, Ints, Lanes, MAX_LANES, Mask, vectorized};
use crate::solve::picking::Picking;
use crate::solve::verdict::Refusals;
use crate::solve::{Askers, Context, Job, Starvation};

/// One who wants a target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aim {
    /// Its id.
    pub asker: u32,
    /// The way to look, such as that of a stick, in place of its facing.
    pub toward: Option<[f64; 3]>,
}

/// An [`Aim`] that has been checked.
#[derive(Clone, Copy)]
pub(crate) struct Aimed {
    pub slot: i32,
    pub toward: Option<[f32; 2]>,
}

pub(crate) struct Targeter<S: Lanes> {
    /// Each thread's buffers.
    parts: Vec<(Picking<S>, Starvation)>,
}

impl<S: Lanes> Default for Targeter<S> {
    fn default() -> Self {
        Self { parts: Vec::new() }
    }
}

impl<S: Lanes> Targeter<S> {
    /// `terms` gives the team filter.
    pub fn run(
        &mut self,
        s: S,
        crew: Crew,
        cx: &Context,
        (picker, terms): (&CompiledPicker, Request),
        aims: &[Aimed],
        targets: &mut [Option<u32>],
    ) {
        self.parts.resize_with(crew.threads().max(self.parts.len()), Default::default);
        let share = aims.len().div_ceil(crew.threads()).max(1);
        let shares = aims.chunks(share).zip(targets.chunks_mut(share));
        crew.for_each(shares.zip(&mut self.parts), |((aims, targets), (picking, starvation))| {
            for (aims, targets) in aims.chunks(S::COUNT).zip(targets.chunks_mut(S::COUNT)) {
                let (picking, starvation) = (&mut *picking, &mut *starvation);
                vectorized!(s, {
                    let mut jobs = [Job::default(); MAX_LANES];
                    jobs.iter_mut().zip(aims).for_each(|(job, aim)| job.slot = aim.slot);
                    let mut askers = Askers::new(s, cx.bodies, &[terms], &jobs[..aims.len()]);
                    let (mut toward, mut turned) = (askers.reach.facing, 0);
                    for (lane, [x, y]) in aims.iter().enumerate().filter_map(|(lane, aim)| Some((lane, aim.toward?))) {
                        (toward.x.lanes_mut()[lane], toward.y.lanes_mut()[lane], turned) = (x, y, turned | 1 << lane);
                    }
                    askers.reach.facing = Vec2::select(s.mask(turned), toward.unit(), askers.reach.facing);
                    let notes = (&mut Refusals::new(s), &mut *starvation);
                    let (found, slots) = picking.pick(s, cx, &askers, picker, askers.sound(s), notes);
                    starvation.clear();
                    for (lane, target) in targets.iter_mut().enumerate() {
                        *target = found.has(lane).then(|| cx.bodies.ids[slots.lanes()[lane] as usize]);
                    }
                });
            }
        });
    }
}
