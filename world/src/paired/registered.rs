//! The content's paired actions, registered with the kernel and ready to play.

use fracas_kernel::{Error, Kernel, PickerDef, PickerId, SetId};

use super::{RoleTimeline, SearchDef, TimelineDef, Travel};
use crate::clips::ClipDef;
use crate::content::{Content, Key, Ref, Report};
use crate::extend::Extensions;
use crate::graph::{Condition, Transition};
use crate::time::Time;

#[derive(Default)]
pub(crate) struct Registered {
    /// By action.
    pub timelines: Vec<Timeline>,
    /// By search.
    pub searches: Vec<SetId>,
    /// By kind of character: the picker for its best target, and that for all of them.
    pub targeting: Vec<Option<[PickerId; 2]>>,
    pub pickers: Pickers,
}

pub(crate) struct Timeline {
    /// With its events in order of time.
    pub def: TimelineDef,
    /// In the action's order.
    pub roles: Vec<Part>,
}

/// A role's timeline, worked out.
pub(crate) struct Part {
    pub def: RoleTimeline,
    /// Its clip, and the stretch of it that plays.
    pub clip: Option<(Key<ClipDef>, [Time; 2])>,
    /// When its clip starts, and when that or its glide is over.
    pub clip_starts: Time,
    pub done: Time,
}

impl Part {
    fn new(content: &Content, def: RoleTimeline) -> Self {
        let clip = def.clip.as_ref().and_then(Ref::known).map(|key| {
            let clip = &content.clips[key];
            let section = clip
                .sections
                .iter()
                .find(|mark| Some(&mark.name) == def.section.as_ref())
                .map_or(Time::ZERO, |mark| mark.at);
            let to = def.play_to.map_or(clip.length, |to| (section + to).min(clip.length));
            (key, [(section + def.play_from).min(to), to])
        });
        let glide = if def.travel == Travel::DataDriven { def.approach } else { Time::ZERO };
        let done = def.start + clip.map_or(glide, |(_, [from, to])| def.delay + (to - from));
        Self { clip, clip_starts: def.start + def.delay, done, def }
    }
}

/// Each distinct picker is registered once.
#[derive(Clone, Default)]
pub(crate) struct Pickers(Vec<(PickerDef, PickerId)>);

impl Pickers {
    fn get(&self, def: &PickerDef) -> Option<PickerId> {
        self.0.iter().find(|(known, _)| known == def).map(|&(_, id)| id)
    }

    fn add(&mut self, kernel: &mut Kernel, def: &PickerDef) -> Result<PickerId, Error> {
        self.get(def).map_or_else(|| kernel.add_picker(def).inspect(|&id| self.0.push((def.clone(), id))), Ok)
    }

    /// The rows that a search tries. It gives nothing unless the search names either sets, or an action and a role.
    pub fn resolve(&mut self, kernel: &mut Kernel, search: &SearchDef) -> Result<Option<SetId>, Error> {
        let set = match (&search.sets[..], &search.action, &search.owner_role) {
            ([_, ..], None, None) => {
                let sets: Vec<_> = search.sets.iter().map(|name| kernel.set(name)).collect::<Result<_, _>>()?;
                kernel.join_sets(&sets)?
            }
            ([], Some(action), Some(role)) => kernel.solo_set(kernel.action(action)?, role)?,
            _ => return Ok(None),
        };
        let picker = search.picker.as_ref().map(|def| self.add(kernel, def)).transpose()?;
        picker.map_or(Ok(set), |picker| kernel.with_picker(set, picker)).map(Some)
    }
}

impl Registered {
    /// Actions go in by their table's order, so an action's handle is its key. `usual` is a default role, linked.
    pub fn new(
        content: &Content,
        usual: &RoleTimeline,
        extensions: &Extensions,
        kernel: &mut Kernel,
        report: &mut Report,
    ) -> Self {
        let mut this = Self::default();
        let check_scorer = |report: &mut Report, picker: Option<&PickerDef>| {
            if let Some(PickerDef::Custom(def)) = picker {
                extensions
                    .scorers
                    .find(&def.name)
                    .err()
                    .into_iter()
                    .for_each(|error| report.error_at("picker", "unknown_name", error));
            }
        };
        report.each_named("actions", &content.actions, |report, name, action| {
            report.note(kernel.add_action(name, action.clone()));
            let mut def = content.timelines.get(name).cloned().unwrap_or_default();
            def.events.sort_by_key(|event| event.at);
            let roles =
                action.roles.iter().map(|role| Part::new(content, def.roles.get(&role.name).unwrap_or(usual).clone()));
            this.timelines.push(Timeline { roles: roles.collect(), def });
        });
        report.each_named("sets", &content.sets, |report, name, rows| {
            // A set that names a bad action would only repeat its problem, as would a search that names a bad set.
            if rows.iter().all(|row| kernel.action(&row.action).is_ok() || content.actions.get(&row.action).is_none()) {
                report.note(kernel.add_set(name, rows.iter().cloned()));
            }
            for (n, row) in rows.iter().enumerate() {
                report.at(n, |report| {
                    check_scorer(report, row.picker.as_ref());
                    report.each("rules", &row.rules, |report, rule| {
                        if content.kind_rules.get(rule).is_none() && extensions.rules.get(rule).is_none() {
                            let known = content
                                .kind_rules
                                .iter()
                                .map(|(name, _)| &**name)
                                .chain(extensions.rules.iter().map(|(name, _)| &**name));
                            report.error("unknown_name", crate::Error::unknown("rule", rule, known));
                        }
                    });
                });
            }
        });
        report.each_named("searches", &content.searches, |report, _, search| {
            check_scorer(report, search.picker.as_ref());
            let lacks_action = search.action.as_ref().is_some_and(|action| kernel.action(action).is_err());
            if lacks_action || search.sets.iter().any(|set| kernel.set(set).is_err()) {
                return;
            }
            match report.note(this.pickers.resolve(kernel, search)) {
                Some(Some(set)) => this.searches.push(set),
                Some(None) => report.error(
                    "sets_or_action",
                    "a search names `sets`, or else an `action` and an `owner_role`; give just one",
                ),
                None => {}
            }
        });
        let mut add = |report: &mut Report, def: &PickerDef| {
            let (mut added, problems) = (None, report.problems.len());
            check_scorer(report, Some(def));
            report.at("picker", |report| added = report.note(this.pickers.add(kernel, def)));
            added.filter(|_| report.problems.len() == problems)
        };
        let mut targeting = Vec::new();
        report.each_named("characters", &content.characters, |report, _, def| {
            report.at("targeting", |report| {
                let pickers = def
                    .targeting
                    .as_ref()
                    .map(|it| Some([add(report, &it.picker)?, add(report, &unlimited(&it.picker))?]));
                targeting.push(pickers.flatten());
            });
        });
        let mut add_conditions = |report: &mut Report, transitions: &[Transition]| {
            report.each("transitions", transitions, |report, transition| {
                report.each("conditions", &transition.conditions, |report, condition| {
                    if let Condition::Picker(def) = condition {
                        add(report, def);
                    }
                });
            });
        };
        report.each_named("graphs", &content.graphs, |report, _, def| add_conditions(report, &def.transitions));
        report.each_named("moves", &content.moves, |report, _, def| add_conditions(report, &def.transitions));
        Self { targeting, ..this }
    }

    /// The handle of a picker that the content has.
    pub fn picker(&self, def: &PickerDef) -> PickerId {
        self.pickers.get(def).expect("the content's pickers are registered")
    }
}

fn unlimited(picker: &PickerDef) -> PickerDef {
    let mut picker = picker.clone();
    match &mut picker {
        PickerDef::CurrentTarget => {}
        PickerDef::ProximityScan(def) => def.max_targets = 0,
        PickerDef::SoonestImpact(def) => def.max_targets = 0,
        PickerDef::Scored(def) => def.max_targets = 0,
        PickerDef::Custom(def) => def.max_targets = 0,
    }
    picker
}
