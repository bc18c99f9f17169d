//! What hangs on the body, and where.

use fracas_world::{ItemId, Storage, World};

use super::rig::*;

const LEFT: &str = "Place.Back.Left";
const RIGHT: &str = "Place.Back.Right";

fn hanging(world: &World) -> Vec<(ItemId, &str)> {
    hero(world).hanging().into_iter().map(|(item, place)| (item.id, &**place)).collect()
}

#[test]
fn by_default_only_a_stowable_belt_item_that_is_not_drawn_hangs() {
    let mut world = body("belt: [(), ()]");
    let [sword, dagger, maul] = give(&mut world, ["Sword", "Dagger", "Maul"]);
    assert_eq!(hanging(&world), []);
    world.set_belt_slot(HERO, 0, Some(sword)).unwrap().unwrap();
    world.set_belt_slot(HERO, 1, Some(dagger)).unwrap().unwrap();
    assert_eq!(hanging(&world), [(sword, LEFT)]);
    equip(&mut world, sword);
    assert_eq!(hanging(&world), []);
    assert_eq!([sword, dagger, maul].map(|item| hero(&world).hangs_on_body(item)), [true, false, false]);
}

#[test]
fn nothing_hangs_without_a_belt_or_without_the_stow_display() {
    for setting in ["", "shows_stowed: false, shows_carried: true, belt: [()], fills_belt: true"] {
        let mut world = body(setting);
        give(&mut world, ["Sword", "Sword", "Maul"]);
        assert_eq!(hanging(&world), []);
    }
}

#[test]
fn showing_carried_items_leaves_out_the_bank_and_what_is_bagged_and_off_the_belt() {
    let mut world = body("shows_carried: true, belt: [()]");
    let [bag, sword, maul] = give(&mut world, ["Bag", "Sword", "Maul"]);
    assert_eq!(hanging(&world), [(sword, LEFT), (maul, "Place.Back")]);
    world.move_item(HERO, sword, Storage::Bag(bag)).unwrap().unwrap();
    world.move_item(HERO, maul, Storage::Bank).unwrap().unwrap();
    assert_eq!(hanging(&world), []);
    world.set_belt_slot(HERO, 0, Some(sword)).unwrap().unwrap();
    assert_eq!(hanging(&world), [(sword, LEFT)]);
}

#[test]
fn two_swords_take_a_shoulder_each_and_a_third_waits_for_one() {
    let mut world = body(SHOWN);
    let [first, second, third] = give(&mut world, ["Sword"; 3]);
    assert_eq!(hanging(&world), [(first, LEFT), (second, RIGHT)]);
    world.remove_item(HERO, second).unwrap();
    assert_eq!(hanging(&world), [(first, LEFT), (third, RIGHT)]);
}

#[test]
fn an_item_that_is_put_away_gets_a_freed_place_before_one_that_was_hidden() {
    let mut world = body(SHOWN);
    let [hung, _, held] = give(&mut world, ["Maul"; 3]);
    equip(&mut world, held);
    equip(&mut world, hung);
    assert_eq!(hanging(&world), [(held, "Place.Back")]);
}

#[test]
fn an_item_keeps_its_place_for_as_long_as_it_hangs() {
    let mut world = body(SHOWN);
    let [first, second] = give(&mut world, ["Sword"; 2]);
    run(&mut world, 1);
    world.remove_item(HERO, first).unwrap();
    assert_eq!(hanging(&world), [(second, RIGHT)]);
    assert_eq!(said(&mut world, &["tached"]), ["item_detached Sword"]);
}

#[test]
fn a_drawn_item_takes_a_place_from_one_that_hangs_there() {
    let more = r#"items: {"Cape": (equippable: (hold_places: [(place: "Place.Back.Left")], is_main_weapon: false))}"#;
    let mut world = Rig { body: SHOWN, more, ..RIG }.world();
    let [sword] = give(&mut world, ["Sword"]);
    arm(&mut world, ["Cape"]);
    assert_eq!(hanging(&world), [(sword, RIGHT)]);
}

#[test]
fn a_stow_place_that_the_body_lacks_is_skipped_with_one_warning() {
    let places = r#"places: [(place: "Place.Main"), (place: "Place.Back.Right", socket: "spine")],"#;
    let mut world = Rig { places, body: SHOWN, ..RIG }.world();
    let [first, _] = give(&mut world, ["Sword"; 2]);
    assert_eq!(hanging(&world), [(first, RIGHT)]);
    let warnings = said(&mut world, &["warning"]);
    assert!(warnings.len() == 1 && warnings[0].contains(LEFT), "{warnings:?}");
}
