//! What can be wrong with an item, or with a body's equipment.

use super::def::COMMIT;
use super::inventory::MOST_ITEMS;
use super::{EquipmentDef, ItemDef};
use crate::character::CharacterDef;
use crate::clips::ClipDef;
use crate::content::{Linked, Ref, Report, TagName};

const MOST_OPTIONS: usize = 4;

pub(crate) fn check(content: &Linked, report: &mut Report) {
    report.each_named("items", &content.items, |report, _, item| check_item(content, report, item));
    report.each_named("characters", &content.characters, |report, _, kind| {
        kind.equipment.iter().for_each(|body| report.at("equipment", |report| check_body(content, report, kind, body)));
    });
}

fn check_repeats<T>(report: &mut Report, [list, key]: [&str; 2], rows: &[T], name: impl Fn(&T) -> &str) {
    let mut seen = foldhash::HashSet::default();
    report.each(list, rows, |report, row| {
        if !seen.insert(name(row).to_owned()) {
            report.error_at(key, "repeated_name", "this is listed twice; remove one");
        }
    });
}

fn check_reach(content: &Linked, report: &mut Report, key: &str, clip: &Option<Ref<ClipDef>>) {
    let Some(clip) = clip.as_ref().and_then(Ref::known).map(|key| &content.clips[key]) else { return };
    if clip.notify(COMMIT).is_none() {
        report.warn_at(
            key,
            "no_commit",
            format_args!("the item moves only as this clip ends; give it a notify {COMMIT:?}"),
        );
    }
    if !clip.windows.is_empty() || !clip.flashes.is_empty() || !clip.root_motion.is_empty() {
        report.warn_at(
            key,
            "reach_has_more",
            "a reach plays only its notifies; remove the clip's windows, flashes and motion",
        );
    }
}

fn check_item(content: &Linked, report: &mut Report, item: &ItemDef) {
    check_repeats(report, ["stow_places", "place"], &item.stow_places, |row| &row.place);
    report.each("stow_places", &item.stow_places, |report, row| {
        check_reach(content, report, "draw_clip", &row.draw_clip);
        check_reach(content, report, "stow_clip", &row.stow_clip);
        check_repeats(report, ["overrides", "hand"], &row.overrides, |it| &it.hand);
        report.each("overrides", &row.overrides, |report, it| {
            check_reach(content, report, "draw_clip", &it.draw_clip);
            check_reach(content, report, "stow_clip", &it.stow_clip);
            if item.equippable.iter().flat_map(|def| &def.hold_places).all(|row| row.place != it.hand) {
                report.warn_at("hand", "unlisted_place", "the item is never held there; name one of its `hold_places`");
            }
        });
    });
    check_repeats(report, ["options", "id"], &item.options, |option| &option.id);
    check_repeats(report, ["options", "input"], &item.options, |option| &option.input);
    if item.options.len() > MOST_OPTIONS {
        report.error_at("options", "too_many", "an item offers at most four; remove some");
    }
    let Some(def) = &item.equippable else {
        let parts =
            [("weapon", item.weapon.is_some()), ("guard", item.guard.is_some()), ("armor", !item.armor.is_empty())];
        for (key, _) in parts.into_iter().filter(|&(_, is_given)| is_given) {
            report.warn_at(key, "never_drawn", "this counts only while the item is drawn; give it `equippable`");
        }
        return;
    };
    report.at("equippable", |report| {
        check_repeats(report, ["hold_places", "place"], &def.hold_places, |row| &row.place);
        check_reach(content, report, "drop_clip", &def.drop_clip);
        if !(1..=def.hold_places.len()).contains(&(def.places_required as usize)) {
            report.error_at("places_required", "out_of_range", "it must be from 1 to the number of `hold_places`");
        }
        report.each("hold_places", &def.hold_places, |report, row| {
            if row.moves_to_earlier && def.places_required > 1 {
                report.warn_at(
                    "moves_to_earlier",
                    "never_moves",
                    "only an item that takes one place moves; remove this",
                );
            }
        });
    });
}

/// As a spawn packs them: in order, and with no bag in a bag.
fn all_fit<'a>(capacity: u32, items: impl Iterator<Item = &'a ItemDef>) -> bool {
    let (mut in_pack, mut in_bags) = (capacity, 0_u64);
    for item in items {
        match item.bag {
            room if in_pack > 0 => (in_pack, in_bags) = (in_pack - 1, in_bags + u64::from(room.unwrap_or(0))),
            None if in_bags > 0 => in_bags -= 1,
            _ => return false,
        }
    }
    true
}

fn check_body(content: &Linked, report: &mut Report, kind: &CharacterDef, body: &EquipmentDef) {
    check_repeats(report, ["places", "place"], &body.places, |row| &row.place);
    report.each("places", &body.places, |report, row| {
        if row.socket.as_ref().is_some_and(|name| kind.socket(name).is_none()) {
            report.warn_at(
                "socket",
                "unknown_socket",
                "the body has no such socket, so looks here are hidden; add it to `sockets`",
            );
        }
    });
    let def_of = |name: &Ref<ItemDef>| name.known().map(|key| &content.items[key]);
    if body.default_item.as_ref().and_then(def_of).is_some_and(|item| item.equippable.is_none()) {
        report.error_at(
            "default_item",
            "not_equippable",
            "a default item must be drawn to drive; give it `equippable`",
        );
    }
    let lacks = |place: &TagName| !body.has_place(place.tag());
    report.each("items", &body.items, |report, name| {
        let Some(item) = def_of(name) else { return };
        if item.equippable.as_ref().is_some_and(|it| {
            it.hold_places.iter().filter(|row| !lacks(&row.place)).count() < it.places_required as usize
        }) {
            report.warn("missing_place", "the body has too few of this item's places to draw it; add them to `places`");
        }
        let can_hang = body.shows_stowed && (body.shows_carried || !body.belt.is_empty());
        for row in item.stow_places.iter().filter(|row| can_hang && lacks(&row.place)) {
            report.warn("missing_place", format_args!("it cannot hang in {:?}; add that to `places`", row.place));
        }
    });
    if body.items.len() + body.bank.len() > MOST_ITEMS {
        report.error_at("items", "too_many", "a character owns at most 1,024 items; remove some");
    } else if body.capacity.is_some_and(|most| !all_fit(most, body.items.iter().filter_map(def_of))) {
        report.warn_at(
            "items",
            "no_room",
            "some do not fit, and start in the bank; raise `capacity`, or list bags first",
        );
    }
    if body.fills_belt && body.belt.is_empty() {
        report.warn_at(
            "fills_belt",
            "no_belt",
            "with no slots nothing is drawn at spawn; add a `belt`, or turn this off",
        );
    }
}
