//! Each of a batch of askers' best target.

use crate::bodies::state;
use crate::executor::Crew;
use crate::geometry::{HalfAngle, Vec2};
use crate::library::CompiledPicker;
use crate::request::Request;
use crate::simd::{Lanes, MAX_LANES, Scalar, vectorized};
use crate::solve::picking::Picking;
use crate::solve::{Context, Job, Terms, Window};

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
    parts: Vec<(Picking<S>, Window<S>)>,
}

impl<S: Lanes> Default for Targeter<S> {
    fn default() -> Self {
        Self { parts: Vec::new() }
    }
}

impl<S: Lanes> Targeter<S> {
    /// `request` gives the team filter.
    pub fn run(
        &mut self,
        s: S,
        crew: Crew,
        cx: &Context,
        (picker, request): (&CompiledPicker, Request),
        aims: &[Aimed],
        targets: &mut [Option<u32>],
    ) {
        self.parts.resize_with(crew.threads().max(self.parts.len()), Default::default);
        let ahead = (picker.scan.as_ref().map_or(0.0, |scan| scan.radius), HalfAngle::ALL_ROUND);
        let terms = &[Terms { ahead, barred: state::FLAW, ..Terms::new(request, None, None) }];
        let share = aims.len().div_ceil(crew.threads()).max(1);
        let shares = aims.chunks(share).zip(targets.chunks_mut(share));
        crew.for_each(shares.zip(&mut self.parts), |((aims, targets), (picking, window))| {
            vectorized!(s, {
                for (aims, targets) in aims.chunks(S::COUNT).zip(targets.chunks_mut(S::COUNT)) {
                    let mut jobs = [Job::default(); MAX_LANES];
                    jobs.iter_mut().zip(aims).for_each(|(job, aim)| job.slot = aim.slot);
                    window.open(s, cx, terms, &jobs[..aims.len()]);
                    for (place, (aim, target)) in aims.iter().zip(targets).enumerate() {
                        let mut seeker = window.seeker(cx.bodies, terms, place, &jobs[place]);
                        let asker = &mut seeker.asker;
                        asker.facing = aim.toward.map_or(asker.facing, |toward| Vec2::splat(Scalar, toward).unit());
                        *target = None;
                        if !asker.is_left_out() {
                            picking.reset();
                            let picked = picking.pick(s, cx, &seeker, picker);
                            *target = picked.ok().map(|slot| cx.bodies.ids[slot]);
                        }
                    }
                }
            });
        });
    }
}
