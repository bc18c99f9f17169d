//! A picker, checked and ready to run.

use super::Filter;
use crate::bodies::Bodies;
use crate::defs::{PickerDef, ScoredDef};
use crate::error::{At, Error, amount, within};
use crate::frame::STEPS_PER_CM;
use crate::geometry::HalfAngle;

pub(crate) struct CompiledPicker {
    pub def: PickerDef,
    /// `None` takes the current target.
    pub scan: Option<Scan>,
}

/// A picker that searches.
pub(crate) struct Scan {
    /// In steps.
    pub radius: f32,
    pub arc: HalfAngle,
    pub half_angle: f32,
    pub filter: Filter,
    pub min_targets: u32,
    pub max_targets: usize,
    pub score: Score,
}

pub(crate) enum Score {
    /// All score alike, which leaves the closest.
    Even,
    Impact {
        max_seconds: f32,
    },
    Policies {
        distance_weight: f32,
        angle_weight: f32,
        tags: Vec<(Filter, f32)>,
    },
    Custom {
        name: String,
    },
}

impl CompiledPicker {
    pub fn new(def: &PickerDef, bodies: &mut Bodies) -> Result<Self, Error> {
        macro_rules! scan {
            ($key:literal, $def:ident, $score:expr) => {{
                let targets = [$def.min_targets, $def.max_targets];
                let score = $score.at($key)?;
                Some(Scan::new($def.radius, $def.half_angle, &$def.required_tags, targets, score, bodies).at($key)?)
            }};
        }
        let scan = match def {
            PickerDef::CurrentTarget => None,
            PickerDef::ProximityScan(def) => scan!("proximity_scan", def, Ok(Score::Even)),
            PickerDef::SoonestImpact(def) => scan!("soonest_impact", def, Score::impact(def.max_seconds)),
            PickerDef::Scored(def) => scan!("scored", def, Score::policies(def, bodies)),
            PickerDef::Custom(def) => scan!("custom", def, Ok(Score::Custom { name: def.name.clone() })),
        };
        Ok(Self { def: def.clone(), scan })
    }
}

impl Scan {
    fn new(
        radius: f32,
        half_angle: f32,
        required_tags: &[String],
        [min_targets, max_targets]: [u32; 2],
        score: Score,
        bodies: &mut Bodies,
    ) -> Result<Self, Error> {
        if min_targets == 0 {
            return Err(Error::out_of_range(0, "at least 1").at("min_targets"));
        }
        Ok(Self {
            radius: amount(radius).at("radius")? * STEPS_PER_CM,
            arc: HalfAngle::new(amount(half_angle).at("half_angle")?),
            half_angle,
            filter: Filter::new(bodies, ("required_tags", required_tags), ("", &[]))?,
            min_targets,
            max_targets: if max_targets == 0 { usize::MAX } else { max_targets as usize },
            score,
        })
    }
}

impl Score {
    fn impact(max_seconds: f32) -> Result<Self, Error> {
        let limit = amount(max_seconds).at("max_seconds")?;
        // The largest finite time still leaves out the bodies with no blow, whose time is infinite.
        Ok(Self::Impact { max_seconds: if limit == 0.0 { f32::MAX } else { limit } })
    }

    fn policies(def: &ScoredDef, bodies: &mut Bodies) -> Result<Self, Error> {
        // Bounded, so that no sum of them is infinite.
        let points = |value| within(value, 1e6, "at most a million in size");
        let mut tags = Vec::new();
        for (n, policy) in def.tag_scores.iter().enumerate() {
            let placed = |error: Error| error.at(n).at("tag_scores");
            bodies.intern(&policy.tag).at("tag").map_err(placed)?;
            let filter = Filter::new(bodies, ("", std::slice::from_ref(&policy.tag)), ("", &[]))?;
            tags.push((filter, points(policy.score).at("score").map_err(placed)?));
        }
        Ok(Self::Policies {
            distance_weight: amount(def.distance_weight).and_then(points).at("distance_weight")?,
            angle_weight: amount(def.angle_weight).and_then(points).at("angle_weight")?,
            tags,
        })
    }
}
