//! What can be wrong with a telegraph or a style set.

use super::{Describes, Origin, Style, TelegraphDef};
use crate::clips::ClipDef;
use crate::content::{Linked, Report};
use crate::tags::{self, TagList};
use crate::time::Time;

pub(crate) fn check(content: &Linked, report: &mut Report) {
    let has_timed_style = content.style_sets.iter().flat_map(|(_, set)| &set.styles).any(|it| it.duration > Time::ZERO);
    report.each_named("clips", &content.clips, |report, _, clip| {
        report.each("windows", &clip.windows, |report, window| {
            let Some(def) = window.telegraph() else { return };
            report.at("kind", |it| it.at("telegraph", |it| check_telegraph(content, it, def, (clip, window.start))));
        });
        report.each("flashes", &clip.flashes, |report, flash| {
            if flash.at > clip.length {
                report.error_at("at", "past_the_end", "it is past the clip's end; make it earlier");
            }
            if flash.duration == Time::ZERO && !has_timed_style {
                report.warn_at(
                    "duration",
                    "no_length",
                    "no style has a duration either, so it shows nothing; give it one",
                );
            }
            report.at("shows", |report| check_telegraph(content, report, &flash.shows, (clip, flash.at)));
        });
    });
    report.each_named("style_sets", &content.style_sets, |report, _, set| {
        report.each("styles", &set.styles, |report, style| {
            let (required, mut is_earlier) = (tags::list(&style.required_tags), true);
            // Whatever this one matches, the other does too, and wins.
            let hides = |other: &Style| {
                is_earlier &= !std::ptr::eq(other, style);
                let is_also_blocked = |name: &crate::TagName| content.tags.has_any(&[name.tag()], &style.blocked_tags);
                (other.priority > style.priority || (other.priority == style.priority && is_earlier))
                    && content.tags.passes(&required, &other.required_tags, &[])
                    && other.blocked_tags.iter().all(is_also_blocked)
            };
            if content.tags.has_any(&required, &style.blocked_tags) {
                report.warn_at("blocked_tags", "never_matches", "it blocks a tag that it requires; remove one");
            } else if let Some(other) = set.styles.iter().position(hides) {
                report.warn_at(
                    "priority",
                    "never_matches",
                    format_args!("style {other} always wins over this; raise its priority"),
                );
            }
        });
    });
}

fn check_telegraph(content: &Linked, report: &mut Report, def: &TelegraphDef, (clip, start): (&ClipDef, Time)) {
    if let Origin::Item(tag) = &def.origin {
        let mut held = content.items.iter().filter_map(|(_, item)| item.equippable.as_ref());
        if !held.any(|it| content.tags.has(&tags::list(&it.tags), tag.tag())) {
            report.warn_at(
                "origin",
                "no_such_item",
                "no item has this among its `equippable` tags, so the marker is on the body; add it there, or use `place`",
            );
        }
    }
    let is_somewhere = |socket: &crate::Name| {
        content.characters.iter().any(|(_, it)| it.socket(socket).is_some())
            || content.items.iter().any(|(_, it)| it.sockets.get(socket).is_some())
    };
    if def.socket.as_ref().is_some_and(|socket| !is_somewhere(socket)) {
        report.warn_at(
            "socket",
            "unknown_socket",
            "no character or item has this socket; add it to the `sockets` of one",
        );
    }
    if def.describes == Describes::State {
        if def.finds_attack || def.attack.is_some() {
            report.warn_at("describes", "unused_attack", "a state has no attack; remove `finds_attack` and `attack`");
        }
        return;
    }
    let swing = clip.swing_after(start).filter(|_| def.finds_attack);
    if def.finds_attack && def.attack.is_some() {
        report.warn_at("attack", "unused_attack", "`finds_attack` takes its place; remove one");
    }
    if def.impact(clip, start).is_none() {
        report
            .warn("no_impact", "no trace window follows, so there is no countdown; add one, or give `time_to_impact`");
    } else if def.finds_attack && swing.is_none() {
        report.warn_at(
            "finds_attack",
            "no_attack",
            "no trace window follows in this section; add one, or name an `attack`",
        );
    }
    let named = if def.finds_attack { swing.and_then(|(_, it)| it.damage.as_ref()) } else { def.attack.as_ref() };
    // An unknown config has its own error, and its tags cannot be told.
    if named.map_or(swing.is_some(), |name| name.known().is_some()) {
        let of_weapons = content
            .characters
            .iter()
            .map(|(_, it)| &it.weapon)
            .chain(content.items.iter().filter_map(|(_, it)| it.weapon.as_ref()));
        // Which weapon will swing is not known, so any may give a tag.
        let usual = of_weapons.filter_map(|weapon| weapon.damage.as_ref()?.known()).map(Some).chain([None]);
        let usual = usual.filter(|config| config.is_none() || named.is_none());
        let carried =
            TagList::from_iter(usual.flat_map(|config| def.attack_tags((content, clip, start), move |_| config)));
        report.each("tags", &def.tags, |report, tag| {
            if !content.tags.has(&carried, tag.tag()) {
                report.warn(
                    "tag_not_on_attack",
                    "the attack that it describes lacks this tag; put it on the trace window or its config",
                );
            }
        });
    }
}
