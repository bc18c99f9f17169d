//! Writes requests, and what they depend on, as a scene.

use std::collections::BTreeSet;

use super::recorder::Recorder;
use super::{AnchorDef, CharacterDef, RequestDef, SCENE_VERSION, Scene};
use crate::batch::{Area, AreaSearch, Flawed, check_areas};
use crate::bodies::BodyRef;
use crate::error::{Error, Flaw};
use crate::frame::{Pose, STEPS_PER_CM};
use crate::hooks::Hooks;
use crate::kernel::Kernel;
use crate::library::{Library, Source};
use crate::query::NEARBY;
use crate::request::{Draw, Request};
use crate::simd::Portable;

pub(crate) fn capture(kernel: &mut Kernel, requests: &[Request], draw: Draw, hooks: Hooks) -> Result<Scene, Error> {
    kernel.take_in(requests, &hooks)?;
    let mut scene = Scene { version: SCENE_VERSION, seed: draw.seed, tick: draw.tick, ..Scene::default() };
    scene.characters = characters(kernel, requests)?;
    scene.requests = requests.iter().map(|request| request_def(&kernel.library, request)).collect::<Result<_, _>>()?;
    for set in requests.iter().map(|request| request.set.0).collect::<BTreeSet<_>>() {
        add_definitions(&mut scene, &kernel.library, set as usize)?;
    }

    // Ranking asks the hooks about every row, which covers `find`; `pair` meets other casts as bodies are claimed.
    let recorder = Recorder::new(hooks, kernel.frame());
    if !hooks.is_empty() {
        recorder.with_hooks(|hooks| {
            let mut picks = Vec::new();
            requests.iter().try_for_each(|request| kernel.ranked(request, hooks, &mut picks))?;
            kernel.pair(requests, draw, hooks, &mut Vec::new())
        })?;
    }
    scene.verdicts = recorder.into_verdicts(&scene);
    Ok(scene)
}

/// The askers, their targets, everyone who could be cast or stand on a slot, and the flawed who might have been.
fn characters(kernel: &mut Kernel, requests: &[Request]) -> Result<Vec<CharacterDef>, Error> {
    let widest = kernel.bodies().filter(|body| body.flaw().is_none()).map(|body| body.radius()).fold(0.0, f32::max);
    let (mut slots, mut areas) = (BTreeSet::from_iter(kernel.bodies.lost()), Vec::new());
    for request in requests {
        let asker = kernel.body(request.asker)?;
        let target = kernel.bodies.target_slot(asker.slot).map(|slot| kernel.bodies.at(slot));
        slots.extend(target.iter().chain([&asker]).map(|body| body.slot));
        if asker.flaw().is_some() {
            continue;
        }

        let plan = kernel.library.plan(request.set);
        let reach = kernel.library.reach(request) / STEPS_PER_CM;
        let mut around =
            |pose, radius: f32| areas.push(Area { pose, radius: (radius * NEARBY).min(f32::MAX), half_angle: 180.0 });
        let bystanders = plan.bystander_reach(widest) / STEPS_PER_CM;
        let is_on_target = plan.uses_current_target && plan.checks_slots;
        let target =
            target.filter(|body| is_on_target && body.flaw().is_none()).map_or(0.0, |body| distance(asker, body));
        around(asker.pose(), reach.max(target) + bystanders);
        request.anchor.into_iter().for_each(|anchor| around(anchor, bystanders));
    }
    kernel.prepare(check_areas(&areas)?);
    let mut search = AreaSearch::default();
    for area in &areas {
        slots.extend(search.run(Portable, &kernel.index, area, Flawed::Kept).iter().map(|&slot| slot as usize));
    }
    let mut characters: Vec<_> = slots.into_iter().map(|slot| character_def(kernel.bodies.at(slot))).collect();
    // A file cannot repeat an id, and all the bodies that do are left out anyway.
    characters.sort_by_key(|it| it.id);
    characters.dedup_by_key(|it| it.id);
    Ok(characters)
}

fn distance(a: BodyRef, b: BodyRef) -> f32 {
    let (a, b) = (position(a.pose()), position(b.pose()));
    (0..3).map(|axis| (a[axis] - b[axis]) * (a[axis] - b[axis])).sum::<f64>().sqrt() as f32
}

fn position(pose: Pose) -> [f64; 3] {
    pose.position.map(|steps| f64::from(steps) / f64::from(STEPS_PER_CM))
}

fn character_def(body: BodyRef) -> CharacterDef {
    CharacterDef {
        id: body.id(),
        position: if body.flaw() == Some(Flaw::Position) { [0.0; 3] } else { position(body.pose()) },
        yaw: 0.0,
        facing: Some(body.pose().facing),
        radius: body.radius(),
        team: body.team(),
        tags: body.tag_names().into_iter().map(str::to_owned).collect(),
        targetable: body.is_targetable(),
        busy: body.is_busy(),
        seconds_to_impact: body.seconds_to_impact(),
        target: body.target(),
        never_enemies: body.never_enemies().to_vec(),
        left_out: body.flaw(),
    }
}

fn request_def(library: &Library, request: &Request) -> Result<RequestDef, Error> {
    let set = library.set(request.set)?;
    let (sets, solo) = match &set.source {
        Source::Sets(names) => (Some(names.iter().map(|name| name.to_string()).collect()), None),
        Source::Solo => (None, Some(&library.row(set.rows[0])?.def)),
    };
    Ok(RequestDef {
        asker: request.asker,
        sets,
        action: solo.map(|row| row.action.clone()),
        owner_role: solo.map(|row| row.owner_role.clone()),
        picker: set.picker.map(|picker| library.picker(picker)).transpose()?.map(|picker| picker.def.clone()),
        gather_radius: request.gather_radius,
        gather_half_angle: request.gather_half_angle,
        teams: request.teams,
        fit_epsilon: request.fit_epsilon,
        anchor: request.anchor.map(|pose| AnchorDef { position: position(pose), yaw: 0.0, facing: Some(pose.facing) }),
        excuse_busy: request.excuse_busy,
    })
}

fn add_definitions(scene: &mut Scene, library: &Library, set: usize) -> Result<(), Error> {
    let set = &library.sets[set];
    for &row in &set.rows {
        let action = &library.row(row)?.action;
        scene.actions.entry(action.name.clone()).or_insert_with(|| action.def.clone());
    }
    let Source::Sets(names) = &set.source else { return Ok(()) };
    for name in names {
        if !scene.sets.contains_key(&**name) {
            let rows = library.set(library.set_named(name)?)?.rows.iter();
            let defs = rows.map(|&row| Ok((*library.row(row)?.def).clone())).collect::<Result<_, Error>>()?;
            scene.sets.insert(name.to_string(), defs);
        }
    }
    Ok(())
}
