//! Checks requests before anything is answered.

use crate::bodies::Bodies;
use crate::error::{At, Error, amount, is_amount};
use crate::frame::STEPS_PER_CM;
use crate::hooks::Hooks;
use crate::index::{Demand, sample_stride};
use crate::library::Library;
use crate::request::Request;

/// Returns the asker's slot.
#[inline(always)]
pub(crate) fn check(library: &Library, bodies: &Bodies, hooks: &Hooks, request: &Request) -> Result<usize, Error> {
    let Request { gather_radius, gather_half_angle, fit_epsilon, .. } = *request;
    if !(is_amount(gather_radius) & is_amount(gather_half_angle) & is_amount(fit_epsilon)) {
        amount(gather_radius).at("gather_radius")?;
        amount(gather_half_angle).at("gather_half_angle")?;
        amount(fit_epsilon).at("fit_epsilon")?;
    }
    library.set(request.set).and_then(|set| set.plan.check_hooks(hooks)).at("set")?;
    Ok(bodies.get(request.asker).at("asker")?.slot)
}

/// Checks a batch in order, passing on each request's place and its asker's slot.
#[inline(always)]
pub(crate) fn check_all(
    library: &Library,
    bodies: &Bodies,
    hooks: &Hooks,
    requests: &[Request],
    mut checked: impl FnMut(usize, usize),
) -> Result<(), Error> {
    for (n, request) in requests.iter().enumerate() {
        checked(n, check(library, bodies, hooks, request).at(n).at("requests")?);
    }
    Ok(())
}

/// What a batch, which may still be unchecked, asks of the index.
pub(crate) fn demand(library: &Library, requests: &[Request]) -> Demand {
    let radius = typical(requests, |request| {
        let picker_radius = library.set(request.set).map_or(0.0, |set| set.plan.picker_radius);
        (request.gather_radius * STEPS_PER_CM).max(picker_radius)
    });
    Demand { searches: requests.len(), radius, checks_slots: library.checks_slots }
}

/// A radius that about three in four of the items stay within, and never NaN.
pub(super) fn typical<T>(items: &[T], radius: impl Fn(&T) -> f32) -> f32 {
    const SAMPLES: usize = 16;
    let (mut sample, mut count) = ([0.0_f32; SAMPLES], 0);
    for item in items.iter().step_by(sample_stride(items.len(), SAMPLES)) {
        sample[count] = radius(item).max(0.0);
        count += 1;
    }
    sample[..count].sort_unstable_by(f32::total_cmp);
    sample[count * 3 / 4]
}
