//! Registering pickers.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr::null;

use bytemuck::CheckedBitPattern;
use fracas_kernel::{CustomPickerDef, PickerDef, ProximityScanDef, ScoredDef, SoonestImpactDef, TagScoreDef};

use crate::arguments::{Out, SEAL, array, check_seal, choice, each, string, value};
use crate::definitions::FracasNames;
use crate::handles::{FracasPicker, FracasSet};
use crate::kernel::{FracasKernel, State, changing};
use crate::status::{FracasStatus, Outcome, Within};

/// How a picker chooses. Ties go to the closest, then to the lowest id.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub enum FracasPickerKind {
    /// The asker's target, at any distance. It has no settings.
    CurrentTarget = 0,
    /// The closest body.
    ProximityScan = 1,
    /// The body whose blow lands first.
    SoonestImpact = 2,
    /// The best sum of distance, angle and tag scores.
    Scored = 3,
    /// The best score from a callback that was given to `fracas_set_scorer`.
    Custom = 4,
}

/// What a scored picker adds for holding a tag.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct FracasTagScore {
    /// The tag's name.
    pub tag: *const c_char,
    /// Within a million of zero. Negative is a penalty.
    pub score: f32,
}

/// How a row chooses its main body. Start from `fracas_default_picker_def`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FracasPickerDef {
    /// It sees only bodies with all of these tags.
    pub required_tags: FracasNames,
    /// Scored: what holding tags earns.
    pub tag_scores: *const FracasTagScore,
    /// Scored: how many `tag_scores` there are.
    pub tag_score_count: usize,
    /// Custom: the scorer's name.
    pub scorer: *const c_char,
    /// How far it looks, whatever the request's radius. Default 300.
    pub radius_cm: f32,
    /// How far to each side it looks. Default 90; 180 is all round.
    pub half_angle: f32,
    /// With fewer bodies to choose from it picks nobody. At least 1, the default.
    pub min_targets: u32,
    /// The most that `fracas_targets` lists; a row takes only the best. Default 1; 0 lifts the limit.
    pub max_targets: u32,
    /// Soonest impact: ignore blows that land later than this. 0, the default, lifts the limit.
    pub max_seconds: f32,
    /// Scored: earned in full on the asker's spot, falling to nothing at the radius. Default 1.
    pub distance_weight: f32,
    /// Scored: earned in full straight ahead, half to the side and not at all behind. Default 1.
    pub angle_weight: f32,
    /// Settings that are marked for another kind are ignored.
    pub kind: MaybeUninit<FracasPickerKind>,
    /// Shows that it came from its default function. Leave it as it is.
    pub seal: u8,
}

/// A picker of one kind, with default settings.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_default_picker_def(kind: MaybeUninit<FracasPickerKind>) -> FracasPickerDef {
    let ScoredDef { radius, half_angle, min_targets, max_targets, distance_weight, angle_weight, .. } =
        ScoredDef::default();
    FracasPickerDef {
        required_tags: FracasNames::default(),
        tag_scores: null(),
        tag_score_count: 0,
        scorer: null(),
        radius_cm: radius,
        half_angle,
        min_targets,
        max_targets,
        max_seconds: SoonestImpactDef::default().max_seconds,
        distance_weight,
        angle_weight,
        kind,
        seal: SEAL,
    }
}

/// Registers a new picker, for `fracas_with_picker` and `fracas_targets`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_add_picker(
    kernel: *mut FracasKernel,
    def: *const FracasPickerDef,
    picker: *mut FracasPicker,
) -> FracasStatus {
    changing(kernel, |State { kernel, .. }| {
        let def = value(def, "def")?.owned().within("def")?;
        Out::required(picker, "picker")?.write(kernel.add_picker(&def).within("def")?.into())
    })
}

/// A set whose rows use `picker` where they have none of their own. Asking again gives the same handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_with_picker(
    kernel: *mut FracasKernel,
    set: FracasSet,
    picker: FracasPicker,
    picking: *mut FracasSet,
) -> FracasStatus {
    changing(kernel, |State { kernel, .. }| {
        Out::required(picking, "picking")?.write(kernel.with_picker(set.into(), picker.into())?.into())
    })
}

impl FracasPickerDef {
    pub(crate) unsafe fn owned(&self) -> Outcome<PickerDef> {
        check_seal(self.seal, "fracas_default_picker_def")?;
        macro_rules! scan {
            ($def:ident { $($field:ident: $value:expr),* }) => {
                $def {
                    radius: self.radius_cm,
                    half_angle: self.half_angle,
                    required_tags: self.required_tags.owned("required_tags")?,
                    min_targets: self.min_targets,
                    max_targets: self.max_targets,
                    $($field: $value),*
                }
            };
        }
        Ok(match choice(self.kind, "kind")? {
            FracasPickerKind::CurrentTarget => PickerDef::CurrentTarget,
            FracasPickerKind::ProximityScan => PickerDef::ProximityScan(scan!(ProximityScanDef {})),
            FracasPickerKind::SoonestImpact => {
                PickerDef::SoonestImpact(scan!(SoonestImpactDef { max_seconds: self.max_seconds }))
            }
            FracasPickerKind::Scored => PickerDef::Scored(scan!(ScoredDef {
                distance_weight: self.distance_weight,
                angle_weight: self.angle_weight,
                tag_scores: self.tag_scores()?
            })),
            FracasPickerKind::Custom => {
                PickerDef::Custom(scan!(CustomPickerDef { name: string(self.scorer, "scorer")?.to_owned() }))
            }
        })
    }

    unsafe fn tag_scores(&self) -> Outcome<Vec<TagScoreDef>> {
        each(array(self.tag_scores, self.tag_score_count, "tag_scores")?, "tag_scores", |it| {
            Ok(TagScoreDef { tag: string(it.tag, "tag")?.to_owned(), score: it.score })
        })
    }
}
