//! Packs, bags, banks and belts, and what a character starts with.

use std::assert_matches;

use fracas_world::ItemRefusal::{EmptySlot, Filtered, Full, InBank, NotABagFor, Occupied};
use fracas_world::{Change, Error, Moment, Storage, World};

use super::rig::*;

const BELT: &str = r#"belt: [
    (input: "Input.Belt.1", required_tags: ["Slot.Weapon"], blocked_tags: ["Slot.Weapon.Heavy"]),
    (input: "Input.Belt.2", required_tags: ["Slot.Weapon"]),
],"#;

fn belt(world: &World) -> Vec<String> {
    hero(world).belt().into_iter().map(|slot| names(slot).concat()).collect()
}

#[test]
fn new_items_fill_the_pack_and_then_its_bags() {
    let mut world = body("capacity: 2");
    let [bag, first, second] = give(&mut world, ["Bag", "Potion", "Potion"]);
    assert_eq!([first, second].map(|it| hero(&world).storage_of(it)), [Some(Storage::Pack), Some(Storage::Bag(bag))]);
    assert_eq!(world.add_item(HERO, "Bag"), Ok(Err(Full)));
    give(&mut world, ["Potion"]);
    assert_eq!(world.add_item(HERO, "Potion"), Ok(Err(Full)));
}

#[test]
fn a_bag_in_the_bank_makes_no_room() {
    let mut world = body(r#"capacity: 1, items: ["Potion"], bank: ["Bag"]"#);
    assert_eq!(world.add_item(HERO, "Potion"), Ok(Err(Full)));
}

#[test]
fn moving_an_item_to_where_it_is_needs_no_room_and_has_no_event() {
    let mut world = body("capacity: 1");
    let [potion] = give(&mut world, ["Potion"]);
    run(&mut world, 1);
    for (to, expected) in [(Storage::Pack, 0), (Storage::Bank, 1), (Storage::Bank, 0)] {
        assert_eq!(world.move_item(HERO, potion, to), Ok(Ok(())));
        assert_eq!(said(&mut world, &["item"]).len(), expected);
    }
}

#[test]
fn nobody_owns_more_than_the_most_items() {
    let mut world = body(&format!("bank: [{}]", r#""Potion","#.repeat(1023)));
    give(&mut world, ["Potion"]);
    assert_eq!(world.add_item(HERO, "Potion"), Ok(Err(Full)));
}

#[test]
fn each_change_to_what_is_carried_has_its_event() {
    let mut world = body("");
    let [bag, potion] = give(&mut world, ["Bag", "Potion"]);
    for _ in 0..2 {
        world.move_item(HERO, potion, Storage::Bag(bag)).unwrap().unwrap();
    }
    world.remove_item(HERO, bag).unwrap();
    let expected = [
        "item_added Bag in the pack",
        "item_added Potion in the pack",
        "item_moved Potion in a bag",
        "item_removed Bag",
        "item_removed Potion",
    ];
    assert_eq!(said(&mut world, &["item"]), expected);
    assert_eq!(owned(&world), NOTHING);
}

#[test]
fn bags_hold_no_bags_and_are_banked_only_when_empty() {
    let mut world = body("");
    let [bag, other, potion] = give(&mut world, ["Bag", "Bag", "Potion"]);
    for (item, into) in [(bag, other), (bag, bag), (bag, potion), (potion, potion)] {
        assert_eq!(world.move_item(HERO, item, Storage::Bag(into)), Ok(Err(NotABagFor)));
    }
    world.move_item(HERO, potion, Storage::Bag(bag)).unwrap().unwrap();
    assert_eq!(world.move_item(HERO, bag, Storage::Bank), Ok(Err(Occupied)));
    world.move_item(HERO, other, Storage::Bank).unwrap().unwrap();
    assert_eq!(world.move_item(HERO, potion, Storage::Bag(other)), Ok(Err(InBank)));
}

#[test]
fn removing_a_drawn_item_unequips_it_first() {
    let mut world = body("");
    let [ring] = arm(&mut world, ["Ring"]);
    run(&mut world, 1);
    world.remove_item(HERO, ring).unwrap();
    assert_eq!(said(&mut world, &["equipped", "item"]), ["unequipped Ring", "item_detached Ring", "item_removed Ring"]);
    assert!(!has(&world, HERO, "State.Swift"));
}

#[test]
fn a_banked_item_leaves_hand_and_belt_and_only_a_request_brings_it_out() {
    let mut world = body(&format!("{BELT} fills_belt: true, capacity: 1"));
    let [sword] = give(&mut world, ["Sword"]);
    world.move_item(HERO, sword, Storage::Bank).unwrap().unwrap();
    assert_eq!((drawn(&world).len(), belt(&world).concat()), (0, "".into()));
    assert_eq!([draw(&mut world, sword), world.drop_item(HERO, sword).unwrap()], [refused(InBank); 2]);
    assert_eq!(
        [world.equip(HERO, sword, None), world.set_belt_slot(HERO, 0, Some(sword))],
        [const { Ok(Err(InBank)) }; 2]
    );
    let [potion] = give(&mut world, ["Potion"]);
    assert_eq!(world.request_equip(HERO, sword, None), Ok(refused(Full)));
    world.remove_item(HERO, potion).unwrap();
    assert_eq!(world.request_equip(HERO, sword, None), Ok(Change::CompletedInstantly));
    assert_eq!((driver(&world), hero(&world).storage_of(sword)), ("Sword".into(), Some(Storage::Pack)));
}

#[test]
fn a_request_draws_a_bagged_item_without_moving_it_to_the_pack() {
    let mut world = body("");
    let [bag, sword] = give(&mut world, ["Bag", "Sword"]);
    world.move_item(HERO, sword, Storage::Bag(bag)).unwrap().unwrap();
    world.request_equip(HERO, sword, None).unwrap();
    assert_eq!((hero(&world).is_armed(), hero(&world).storage_of(sword)), (true, Some(Storage::Bag(bag))));
}

#[test]
fn equipping_if_free_leaves_the_occupant_whom_a_request_displaces() {
    let mut world = body("");
    let [old, new] = give(&mut world, ["Helmet"; 2]);
    assert_eq!([old, new].map(|item| world.equip_if_free(HERO, item).unwrap()), [Ok(()), Err(Occupied)]);
    assert_eq!(in_place(&world, "Place.Head"), Some(old));
    world.request_equip(HERO, new, None).unwrap();
    assert_eq!(in_place(&world, "Place.Head"), Some(new));
}

#[test]
fn a_slot_filters_by_slot_tags_and_an_item_is_in_one_slot_at_most() {
    let mut world = body(BELT);
    let [sword, maul, ring] = give(&mut world, ["Sword", "Maul", "Ring"]);
    let tries =
        [(0, maul), (1, ring), (1, maul), (0, sword)].map(|(n, it)| world.set_belt_slot(HERO, n, Some(it)).unwrap());
    assert_eq!(tries, [Err(Filtered), Err(Filtered), Ok(()), Ok(())]);
    world.set_belt_slot(HERO, 1, Some(sword)).unwrap().unwrap();
    assert_eq!(belt(&world), ["", "Sword"]);
    assert_eq!(world.press_belt(HERO, 0), Ok(refused(EmptySlot)));
    assert_matches!(world.press_belt(HERO, 2), Err(Error::OutOfRange { .. }));
    assert_matches!(world.set_belt_slot(HERO, 2, None), Err(Error::OutOfRange { .. }));
}

#[test]
fn a_belt_key_draws_and_stows_by_turns_even_for_worn_gear() {
    let mut world = body(r#"belt: [(input: "Input.Belt.1")]"#);
    let [helmet] = give(&mut world, ["Helmet"]);
    world.set_belt_slot(HERO, 0, Some(helmet)).unwrap().unwrap();
    for expected in ["equipped Helmet", "unequipped Helmet", "equipped Helmet"] {
        press(&mut world, "Input.Belt.1");
        assert_eq!(said(&mut world, &["equipped"]), [expected]);
    }
}

#[test]
fn the_release_of_a_belt_key_does_nothing() {
    let mut world = body(r#"belt: [(input: "Input.Belt.1")], fills_belt: true, items: ["Helmet"]"#);
    for moment in [Moment::Released, Moment::ReleasedEarly] {
        world.inject(HERO, "Input.Belt.1", moment).unwrap();
        assert_eq!(said(&mut world, &["equipped"]), NOTHING);
    }
}

#[test]
fn starting_items_are_drawn_in_order_where_they_fit() {
    let items = r#"items: ["Helmet", "Potion", "Sword", "Maul", "Shield"], bank: ["Ring"],"#;
    for setting in ["", BELT] {
        assert_eq!(drawn(&body(&format!("{items} {setting}"))), ["Helmet", "Sword", "Shield"]);
    }
    assert_eq!(drawn(&body(&format!("{items} draws_starting_items: false"))), NOTHING);
}

#[test]
fn a_starting_item_that_the_body_cannot_hold_is_skipped() {
    let world = Rig { places: "", body: r#"items: ["Helmet", "Sword"], default_item: "Fists""#, ..RIG }.world();
    assert_eq!(drawn(&world), ["Sword"]);
}

#[test]
fn starting_items_with_no_room_wait_in_the_bank() {
    let world = body(r#"items: ["Sword", "Shield"], capacity: 1"#);
    assert_eq!(Vec::from_iter(hero(&world).items().iter().map(|it| it.1)), [Storage::Pack, Storage::Bank]);
    assert_eq!(drawn(&world), ["Sword"]);
}

#[test]
fn a_belt_that_fills_itself_draws_only_what_its_slots_take() {
    let items = r#"items: ["Helmet", "Maul", "Sword", "Dagger"], fills_belt: true,"#;
    let world = body(&format!("{items} {BELT}"));
    assert_eq!(belt(&world), ["Sword", "Maul"]);
    assert_eq!(drawn(&world), ["Maul"]);
    assert_eq!(drawn(&body(items)), NOTHING);
}

#[test]
fn a_belt_takes_a_later_item_but_draws_it_only_when_a_change_may_start() {
    let mut world = body(&format!("{BELT} fills_belt: true"));
    give(&mut world, ["Sword"]);
    world.add_tag(HERO, "State.EquipmentBlocked").unwrap();
    give(&mut world, ["Dagger"]);
    assert_eq!(belt(&world), ["Sword", "Dagger"]);
    assert_eq!(drawn(&world), ["Sword"]);
}

#[test]
fn a_belt_says_when_the_body_has_no_place_to_draw_a_new_item() {
    let mut world = Rig { places: "", body: "belt: [()], fills_belt: true", ..RIG }.world();
    give(&mut world, ["Helmet"]);
    assert_eq!(said(&mut world, &["refused", "equipped"]), ["item_refused Helmet missing_place"]);
}
