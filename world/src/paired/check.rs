//! What can be wrong with a timeline, and what a set leaves uncovered.

use fracas_kernel::{ActionDef, AnchorMode, RowDef};

use super::{Part, Speed, TimelineAct, Travel};
use crate::clips::Window;
use crate::content::{Linked, Name, Report};
use crate::error::Error;
use crate::time::Time;

pub(crate) fn check(content: &Linked, report: &mut Report) {
    report.each_named("timelines", &content.timelines, |report, name, def| {
        let key = match content.actions.find(name) {
            Ok(key) => key,
            Err(error) => return report.error("unknown_name", error),
        };
        let (action, timeline, mut has_sync) =
            (&content.actions[key], &content.pairing.timelines[key.0 as usize], false);
        report.each_named("roles", &def.roles, |report, name, role| {
            let Some(place) = check_role(report, action, name) else { return };
            check_part(content, report, &timeline.roles[place], &def.warp_target);
            if role.syncs && std::mem::replace(&mut has_sync, true) {
                report.error_at("syncs", "second_sync", "only one role can sync with its swing; turn this off");
            }
        });
        report.each("events", &def.events, |report, event| {
            report.at("role", |report| _ = check_role(report, action, &event.role));
            if let TimelineAct::Damage(damage) = &event.does {
                report.at("does", |report| _ = check_role(report, action, &damage.from));
            }
            let ends = (0..timeline.roles.len()).map(|role| timeline.release_time(role, |_| true));
            let is_timed = timeline.roles.iter().all(|part| part.clip.is_some() == part.def.clip.is_some());
            if is_timed && event.at > ends.max().unwrap_or_default() {
                report.warn_at(
                    "at",
                    "past_the_end",
                    "the action is over by then, so this never happens; make it earlier",
                );
            }
        });
    });
    report.each_named("actions", &content.actions, |report, _, action| {
        let anchor = action.anchor_role.as_ref().map_or(Some(0), |name| action.role(name).ok());
        if let Some(place) = anchor.filter(|&it| {
            action.anchor_mode == AnchorMode::AtRole && action.roles.get(it).is_some_and(|role| role.offset != [0.0; 2])
        }) {
            let message = "the anchor role stays put, so its offset counts only at a spot; measure the others from it";
            report.at("roles", |report| report.at(place, |report| report.warn_at("offset", "anchor_offset", message)));
        }
    });
    report.each_named("coverage", &content.coverage, |report, set, root| match content.sets.find(set) {
        Err(error) => report.error("unknown_name", error),
        Ok(key) => {
            for tag in content
                .tags
                .descendants(&root.0)
                .into_iter()
                .filter(|tag| !content.sets[key].iter().any(|row| handles(content, row, tag)))
            {
                report.warn("uncovered_tag", format_args!("no row of the set handles {tag}; add one that requires it"));
            }
        }
    });
}

fn handles(content: &Linked, row: &RowDef, tag: &str) -> bool {
    let is_under = |above: &String| {
        content.tags.get(tag).zip(content.tags.get(above)).is_some_and(|(tag, above)| content.tags.has(&[tag], above))
    };
    row.enabled && row.required_target_tags.iter().all(is_under) && !row.blocked_target_tags.iter().any(is_under)
}

fn check_role(report: &mut Report, action: &ActionDef, name: &Name) -> Option<usize> {
    let known = action.roles.iter().map(|role| &*role.name);
    action.role(name).inspect_err(|_| report.error("unknown_name", Error::unknown("role", name, known))).ok()
}

fn check_part(content: &Linked, report: &mut Report, part: &Part, warp_target: &Name) {
    let def = &part.def;
    if def.end.is_some_and(|end| end <= def.start) {
        report.error_at("end", "empty_role", "the role ends before it starts; make its end later, or remove that");
    }
    if matches!(def.speed, Speed::Fixed(speed) if speed < 0.0) {
        report.error_at("speed", "out_of_range", "a speed must be 0 or more");
    }
    let Some((key, [from, to])) = part.clip else {
        if def.syncs || def.travel == Travel::ClipDriven {
            report.error_at("clip", "missing", "a role that syncs or is clip driven needs a clip; name one");
        }
        return;
    };
    let clip = &content.clips[key];
    if let Some(section) = def.section.as_ref().filter(|&name| clip.sections.iter().all(|mark| mark.name != *name)) {
        report.error_at(
            "section",
            "unknown_name",
            Error::unknown("section", section, clip.sections.iter().map(|mark| &*mark.name)),
        );
    }
    if from >= to {
        report.error_at("play_from", "empty_clip", "none of the clip is left to play; start it sooner");
    }
    if def.travel == Travel::DataDriven && clip.moves_between(from, (from + def.approach - def.delay).min(to)) {
        report.warn_at(
            "travel",
            "glide_hides_motion",
            "the clip moves during the glide, and that motion is dropped; add a delay, or choose another travel",
        );
    }
    let travels = |window: &Window| window.is_for_travel(warp_target) && window.start < to && from < window.end;
    if def.travel == Travel::ClipDriven && !clip.windows.iter().any(travels) {
        report.warn_at(
            "travel",
            "never_travels",
            "what plays of the clip has no approach or warp window, so the role never travels; add one",
        );
    }
    if def.syncs {
        match clip.notify(&def.sync_marker) {
            None => report.warn_at(
                "sync_marker",
                "no_marker",
                "the clip has no such notify, so the action plays unaligned; add it",
            ),
            Some(marker) if marker < from => {
                report.error_at("play_from", "joins_after_marker", "the role starts after its marker; start it sooner")
            }
            Some(_) => {}
        }
        if clip.blend_in > Time::ZERO {
            report.error_at("clip", "sync_blends", "a syncing clip takes over with a hard cut; set its blend_in to 0");
        }
    }
}
