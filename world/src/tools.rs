//! A designer's tools. They read content, even with errors in it, and return what they would write.

use glam::DVec2;
use serde::Serialize;

use fracas_kernel::{AnchorMode, RoleDef};

use crate::content::{Content, Linked, Name, Problem};
use crate::error::{Error, require};
use crate::space::heading;
use crate::{Extensions, InputDef, MappingDef};

/// Where a role stands in its action.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RoleOffset {
    /// As its action names it.
    pub role: Name,
    /// Forward and right of the anchor.
    pub offset: [f64; 2],
    /// To the right of the anchor's facing. A derived one is from above -180 up to 180.
    pub yaw: f64,
    /// If not, its clip has no start pose, and these are what the action has now.
    pub is_derived: bool,
}

/// How an input action's name becomes a tag's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TagNaming<'a> {
    /// Taken off the front, if it is there. Default `IA_`.
    pub strip: &'a str,
    /// Put on the front. Default `Input.`.
    pub prefix: &'a str,
}

impl Default for TagNaming<'_> {
    fn default() -> Self {
        Self { strip: "IA_", prefix: "Input." }
    }
}

impl TagNaming<'_> {
    fn tag_of(self, action: &str) -> String {
        format!("{}{}", self.prefix, action.trim_prefix(self.strip))
    }
}

/// The tag that one input action needs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ActionTag {
    /// By the naming.
    pub tag: String,
    /// Whether the content has it.
    pub exists: bool,
}

/// To a hundredth, and with no negative zero.
fn round(value: f64) -> f64 {
    (value * 100.0).round() / 100.0 + 0.0
}

/// As it was written: a plain conversion would make 0.1 into 0.10000000149.
fn widen(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}

/// # A designer's tools
impl Content {
    /// Each role's offset and yaw, from the `start_pose` of its clip. They are measured from the anchor role's pose if
    /// that has one, and for a centroid action from the middle of the poses. They are rounded to a hundredth.
    pub fn derive_offsets(&self, action: &str) -> Result<Vec<RoleOffset>, Error> {
        let (def, timeline) = (self.actions.named(action)?, self.timelines.named(action).ok());
        let pose_of = |role: &str| {
            let clip = timeline.and_then(|it| it.roles.iter().find(|(name, _)| *name == role)?.1.clip.as_ref());
            let pose = clip.map(|name| self.clips.named(name)).transpose()?.and_then(|clip| clip.start_pose.as_ref());
            Ok(pose.map(|pose| (DVec2::new(pose.forward, pose.right), pose.yaw)))
        };
        let poses = def.roles.iter().map(|role| pose_of(&role.name)).collect::<Result<Vec<_>, Error>>()?;
        let mut numbers = poses.iter().flatten().flat_map(|&(place, yaw)| [place.x, place.y, yaw]);
        require(numbers.all(|it| it.abs() <= 1e9), "a start pose", "within a billion of 0")?;
        let (origin, turn) = match def.anchor_mode {
            AnchorMode::AtRole => {
                let anchor = def.anchor_role.as_ref().map_or(Ok(0), |name| def.role(name))?;
                poses.get(anchor).copied().flatten().unwrap_or_default()
            }
            AnchorMode::Centroid => {
                // Beside a role that stays as it is, the others keep the middle that they have.
                let kept = |role: &RoleDef| if poses.contains(&None) { role.offset.map(widen) } else { [0.0; 2] };
                let posed = def.roles.iter().zip(&poses).filter_map(|(role, pose)| Some((role, (*pose)?.0)));
                let sum = posed.map(|(role, place)| place - DVec2::from(kept(role))).sum::<DVec2>();
                (sum / poses.iter().flatten().count() as f64, 0.0)
            }
        };
        let offsets = def.roles.iter().zip(poses).map(|(role, pose)| {
            let (offset, yaw) = pose.map_or((role.offset.map(widen), widen(role.yaw)), |(place, yaw)| {
                let offset = heading(-turn).rotate(place - origin).to_array().map(round);
                // Rounded first, so that nothing just short of a half turn becomes -180.
                (offset, round(180.0 - (180.0 - round(yaw - turn)).rem_euclid(360.0)))
            });
            RoleOffset { role: (&role.name).into(), offset, yaw, is_derived: pose.is_some() }
        });
        Ok(offsets.collect())
    }

    /// An item's mappings, and then a new one for each action of its keys that neither they nor its ability sets map.
    /// A new one has the tag that its name suggests, or an empty one if the content lacks that.
    pub fn populate_mappings(&self, item: &str, naming: TagNaming) -> Result<Vec<MappingDef>, Error> {
        let ((_, input), linked) = (self.input_of(item)?, self.linked());
        let sets = self.items.named(item)?.equippable.iter().flat_map(|it| &it.ability_sets);
        let rows = sets.filter_map(|name| self.ability_sets.named(name).ok()).flat_map(|set| &set.abilities);
        let mut mapped = foldhash::HashSet::from_iter(
            input.mappings.iter().map(|it| &it.action).chain(rows.filter_map(|it| it.action.as_ref())),
        );
        let added = input.keys.iter().filter(|key| !key.action.is_empty() && mapped.insert(&key.action)).map(|key| {
            let tag = Some(naming.tag_of(&key.action)).filter(|tag| linked.tags.exists(tag)).unwrap_or_default();
            MappingDef { action: key.action.clone(), input: (*tag).into(), required_tags: Vec::new() }
        });
        Ok(input.mappings.iter().cloned().chain(added).collect())
    }

    /// The same, without the mappings whose action none of its keys has.
    pub fn sync_mappings(&self, item: &str, naming: TagNaming) -> Result<Vec<MappingDef>, Error> {
        let actions = foldhash::HashSet::from_iter(self.input_of(item)?.1.keys.iter().map(|key| &key.action));
        let mut mappings = self.populate_mappings(item, naming)?;
        mappings.retain(|mapping| actions.contains(&mapping.action));
        Ok(mappings)
    }

    /// Those problems of [`check`](Self::check) that are in an item's input.
    pub fn validate_mappings(&self, item: &str) -> Result<Vec<Problem>, Error> {
        let place = ["inputs".into(), self.input_of(item)?.0.into()];
        let mut problems = self.check(&Extensions::default());
        problems.retain(|problem| problem.path.0.starts_with(&place));
        Ok(problems)
    }

    /// The tag for each action of every input's keys, once each and sorted.
    pub fn action_tags(&self, naming: TagNaming) -> Vec<ActionTag> {
        let actions = self.inputs.iter().flat_map(|(_, input)| &input.keys).filter(|key| !key.action.is_empty());
        let (tags, linked) =
            (std::collections::BTreeSet::from_iter(actions.map(|key| naming.tag_of(&key.action))), self.linked());
        tags.into_iter().map(|tag| ActionTag { exists: linked.tags.exists(&tag), tag }).collect()
    }

    fn input_of(&self, item: &str) -> Result<(&str, &InputDef), Error> {
        let name = self.items.named(item)?.equippable.as_ref().and_then(|it| it.input.as_ref());
        let name = name.ok_or(Error::OutOfRange { what: "the item", allowed: "equippable, with an `input`" })?;
        Ok((name, self.inputs.named(name)?))
    }

    fn linked(&self) -> Linked {
        Linked::despite_errors(self.clone(), Extensions::default()).0
    }
}
