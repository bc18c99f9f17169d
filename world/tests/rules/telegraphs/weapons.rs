//! Markers on drawn items.

use std::sync::Arc;

use fracas_world::{CharacterRef, Event, ItemId, OriginProvider, World};

use super::stage::*;

/// The hands are 35 to each side.
const ITEMS: &str = r#"items: {
    "Sword": (equippable: (tags: ["Item.Blade.Long"]), sockets: {"tip": (100, 0)}, weapon: (damage: "Crush")),
    "Dagger": (
        equippable: (tags: ["Item.Blade.Short"], is_main_weapon: false, hold_places: [(place: "Place.Off")]),
        sockets: {"tip": (20, 0), "head": (5, 0)},
    ),
}"#;
const ON_DAGGER: [&str; 2] = [r#"origin: item("Item.Blade.Short")"#, r#"origin: custom("Dagger")"#];

struct Dagger;

impl OriginProvider for Dagger {
    fn origin(&self, subject: CharacterRef) -> Option<ItemId> {
        subject.items().into_iter().find(|(item, _)| *item.name == "Dagger").map(|(item, _)| item.id)
    }
}

/// The foe has drawn a dagger and then a sword.
fn armed(clip: &str) -> (World, [ItemId; 2]) {
    let more = format!(r#"{ITEMS}, style_sets: {{"Heads": (styles: [(socket: "head")])}}"#);
    let mut world = coded(clip, &more, |it| _ = it.origin_providers.add("Dagger", Arc::new(Dagger)));
    let items = ["Dagger", "Sword"].map(|name| world.add_item(FOE, name).unwrap().unwrap());
    items.into_iter().for_each(|item| world.equip(FOE, item, None).unwrap().unwrap());
    (world, items)
}

fn place(world: &World) -> (Option<ItemId>, [f64; 2]) {
    let marker = marker(world);
    (marker.item, [marker.position[0], marker.position[1]])
}

#[test]
fn a_marker_sits_on_the_driver_the_earliest_item_with_a_tag_or_the_one_that_code_chooses() {
    for (telegraph, item, position) in [
        (r#"origin: driver, socket: "tip""#, 1, [100.0, 35.0]),
        ("origin: driver", 1, [0.0, 35.0]),
        (r#"origin: item("Item.Blade.Long"), socket: "tip""#, 1, [100.0, 35.0]),
        (r#"origin: item("Item.Blade"), socket: "tip""#, 0, [20.0, -35.0]),
        (r#"origin: custom("Dagger"), socket: "tip""#, 0, [20.0, -35.0]),
    ] {
        let (mut world, items) = armed(&windup(telegraph));
        midway(&mut world);
        assert_eq!(place(&world), (Some(items[item]), position), "{telegraph}");
    }
}

#[test]
fn a_shape_is_measured_from_the_items_socket() {
    for (x, markers) in [(600.0, 1), (601.0, 0)] {
        let (mut world, _) = armed(&windup(r#"origin: driver, socket: "tip""#));
        put(&mut world, HERO, [x, 35.0], 0.0);
        assert_eq!(midway(&mut world).len(), markers);
    }
}

#[test]
fn with_the_item_not_drawn_the_marker_is_on_the_body_and_stays_there() {
    for origin in ON_DAGGER {
        let (mut world, [dagger, _]) = armed(&windup(&format!(r#"{origin}, socket: "head""#)));
        world.unequip(FOE, dagger).unwrap();
        attack(&mut world);
        assert_eq!(log(&mut world, 50), ["20 shown Flare"]);
        assert_eq!(place(&world), (None, [10.0, 0.0]));
        world.equip(FOE, dagger, None).unwrap().unwrap();
        world.set_styles(HERO, Some("Other")).unwrap();
        assert_eq!(place(&world), (None, [10.0, 0.0]), "{origin}");
        world.unequip(FOE, dagger).unwrap();
        world.set_styles(HERO, Some("Plain")).unwrap();
        assert_eq!(log(&mut world, 50).last().unwrap(), "80 hidden Flare", "{origin}");
    }
}

#[test]
fn a_socket_that_the_item_lacks_is_on_the_body_whoever_names_it() {
    for (socket, styles) in [(r#"socket: "head""#, "Plain"), ("", "Heads")] {
        let (mut world, _) = armed(&windup(&format!("origin: driver, {socket}")));
        world.set_styles(HERO, Some(styles)).unwrap();
        attack(&mut world);
        assert_eq!(log(&mut world, 50).len(), 1, "it is shown, with no warning");
        assert_eq!(place(&world), (None, [10.0, 0.0]), "{styles}");
    }
}

#[test]
fn stowing_the_item_removes_its_marker_and_a_late_viewer_gets_none() {
    for origin in ON_DAGGER {
        for socket in ["tip", "tail"] {
            let (mut world, [dagger, sword]) = armed(&windup(&format!(r#"{origin}, socket: "{socket}""#)));
            midway(&mut world);
            world.unequip(FOE, sword).unwrap();
            assert_eq!(log(&mut world, 1), NOTHING);
            world.unequip(FOE, dagger).unwrap();
            assert_eq!(log(&mut world, 1), ["52 hidden Flare"], "{origin} {socket}");
            world.set_styles(HERO, Some("Other")).unwrap();
            assert_eq!(log(&mut world, 50), NOTHING, "{origin} {socket}");
        }
    }
}

#[test]
fn a_late_viewer_is_shown_the_marker_on_an_item_only_if_that_has_stayed_drawn() {
    let clip = "length: 1, windows: [
        (start: 0.8, end: 0.9, kind: trace(())), (start: 0.2, end: 0.8, kind: telegraph((origin: driver))),
    ]";
    for is_redrawn in [false, true] {
        let (mut world, [_, sword]) = armed(clip);
        midway(&mut world);
        if is_redrawn {
            world.unequip(FOE, sword).unwrap();
            world.equip(FOE, sword, None).unwrap().unwrap();
        }
        run(&mut world, 1);
        world.set_styles(HERO, Some("Other")).unwrap();
        let items = Vec::from_iter(world.markers().map(|it| it.item));
        assert_eq!(items, if is_redrawn { vec![] } else { vec![Some(sword)] });
    }
}

#[test]
fn a_peers_first_viewer_gets_no_marker_for_a_driver_that_has_been_stowed() {
    let (mut world, [_, sword]) = armed(&windup("origin: driver"));
    world.set_styles(HERO, None).unwrap();
    midway(&mut world);
    world.unequip(FOE, sword).unwrap();
    world.set_styles(HERO, Some("Plain")).unwrap();
    assert_eq!(log(&mut world, 50), NOTHING);
}

#[test]
fn a_flash_goes_with_its_item_and_its_last_update_does_not_jump_to_the_body() {
    let (mut world, [_, sword]) =
        armed(r#"length: 1, flashes: [(at: 0.2, duration: 5, shows: (origin: driver, socket: "tip"))]"#);
    midway(&mut world);
    world.remove_item(FOE, sword).unwrap();
    let updates = run(&mut world, 5).into_iter().filter_map(|event| match event {
        Event::MarkerUpdated { position, .. } => Some(position),
        _ => None,
    });
    assert_eq!(Vec::from_iter(updates), [[100.0, 35.0, 0.0]]);
    assert_eq!(presenters(&world), NOTHING);
}

#[test]
fn a_window_takes_back_the_tags_of_a_weapon_that_has_since_gone() {
    let (mut world, [_, sword]) = armed(&windup("finds_attack: true"));
    assert_eq!(tags_of(&midway(&mut world)[0]), ["Attack.Unblockable"]);
    world.unequip(FOE, sword).unwrap();
    run(&mut world, 30);
    assert!(!has(&world, FOE, "Attack.Unblockable"));
}

#[test]
fn two_weapons_raise_two_of_each_event_even_with_no_presenter() {
    let (mut world, [dagger, sword]) = armed(
        r#"length: 1, windows: [
            (start: 0.2, end: 0.8, kind: telegraph((origin: driver))),
            (start: 0.2, end: 0.8, kind: telegraph((origin: item("Item.Blade.Short")))),
        ]"#,
    );
    world.set_styles(HERO, Some("Heads")).unwrap();
    attack(&mut world);
    assert_eq!(log(&mut world, 100), ["20 shown none", "20 shown none", "80 hidden none", "80 hidden none"]);
    world.set_styles(HERO, Some("Plain")).unwrap();
    assert_eq!(Vec::from_iter(midway(&mut world).iter().map(|it| it.item)), [Some(sword), Some(dagger)]);
}
