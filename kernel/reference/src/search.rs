//! Searches, and the pickers that choose a row's main body.

use fracas_kernel::{PickerDef, Refusal, ScoredDef, Teams};

use crate::arithmetic::{dot, length_squared, steps, toward, within_half_angle, within_radius};
use crate::body::{Body, View, least};

/// The bodies found, or why there are none.
type Found<'a> = Result<Vec<&'a Body<'a>>, Refusal>;

pub fn search<'a>(view: &'a View, radius: f32, half_angle: f32) -> Found<'a> {
    let in_range =
        |body: &&Body| within_radius(body.feet, radius) && within_half_angle(body.feet, half_angle, view.asker.facing);
    available(view, view.others.iter().filter(in_range).collect())
}

/// The three filters of a search.
fn available<'a>(view: &View, bodies: Vec<&'a Body<'a>>) -> Found<'a> {
    let bodies = keep(bodies, |body| body.def.targetable, Refusal::NoCandidates)?;
    let bodies = keep(bodies, |body| teams_allow(view, body), Refusal::Team)?;
    keep(bodies, |body| !body.def.busy && !body.claimed, Refusal::AlreadyPairing)
}

fn keep<'a>(mut bodies: Vec<&'a Body<'a>>, test: impl Fn(&Body) -> bool, none_left: Refusal) -> Found<'a> {
    bodies.retain(|body| test(body));
    if bodies.is_empty() { Err(none_left) } else { Ok(bodies) }
}

fn teams_allow(view: &View, body: &Body) -> bool {
    let asker = view.asker.def;
    let allies = asker.team.is_some() && asker.team == body.def.team;
    match view.request.teams {
        Teams::Enemies => !allies && !asker.never_enemies.contains(&body.def.id),
        Teams::Allies => allies,
        Teams::Any => true,
    }
}

pub fn pick<'a>(view: &'a View, picker: &PickerDef) -> Result<&'a Body<'a>, Refusal> {
    match picker {
        PickerDef::CurrentTarget => {
            let target = view.others.iter().filter(|body| Some(body.def.id) == view.asker.def.target);
            Ok(available(view, target.collect())?[0])
        }
        PickerDef::ProximityScan(def) => {
            best_scoring(search(view, def.radius, def.half_angle)?, &def.required_tags, def.min_targets, |_| Some(0.0))
        }
        PickerDef::SoonestImpact(def) => {
            best_scoring(search(view, def.radius, def.half_angle)?, &def.required_tags, def.min_targets, |body| {
                let seconds = body.def.seconds_to_impact?;
                (def.max_seconds == 0.0 || seconds <= def.max_seconds).then_some(-seconds)
            })
        }
        PickerDef::Scored(def) => {
            best_scoring(search(view, def.radius, def.half_angle)?, &def.required_tags, def.min_targets, |body| {
                Some(policy_score(view, def, body))
            })
        }
        PickerDef::Custom(def) => {
            best_scoring(search(view, def.radius, def.half_angle)?, &def.required_tags, def.min_targets, |body| {
                recorded_score(view, &def.name, body)
            })
        }
    }
}

/// The highest score, then the closest. A body with no score is passed over.
fn best_scoring<'a>(
    mut bodies: Vec<&'a Body<'a>>,
    required_tags: &[String],
    min_targets: u32,
    score: impl Fn(&Body) -> Option<f32>,
) -> Result<&'a Body<'a>, Refusal> {
    bodies.retain(|body| body.passes(required_tags, &[]) && score(body).is_some());
    if bodies.len() < min_targets as usize {
        return Err(Refusal::TargetTags);
    }
    least(&bodies, |body| (score(body).map(|score| -score), length_squared(body.feet))).ok_or(Refusal::TargetTags)
}

fn policy_score(view: &View, def: &ScoredDef, body: &Body) -> f32 {
    let mine = view.asker.facing;
    let near = 1.0 - length_squared(body.feet).sqrt() / steps(def.radius).max(1.0);
    let ahead = (dot(mine, toward(body.feet, mine)) + 1.0) * 0.5;
    let mut score = def.distance_weight * near + def.angle_weight * ahead;
    for policy in &def.tag_scores {
        if body.holds(&policy.tag) {
            score += policy.score;
        }
    }
    score
}

fn recorded_score(view: &View, picker: &str, body: &Body) -> Option<f32> {
    let records = &view.scene.verdicts.pickers[picker];
    let record = records.iter().find(|record| record.asker == view.asker.def.id && record.body == body.def.id)?;
    record.score.is_finite().then_some(record.score)
}
