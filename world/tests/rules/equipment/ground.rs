//! Dropping, offers, picking up and what a despawn leaves.

use std::assert_matches;

use fracas_world::ItemRefusal::{Blocked, Full, InMove, MissingPlace, NotEquippable, OutOfReach};
use fracas_world::{Change, Error, Storage, World};

use super::rig::*;

fn offers(world: &World) -> Vec<String> {
    let offers = world.offers(HERO).unwrap();
    offers.iter().map(|it| format!("{} {} {}", it.option.prompt, it.item.name, &*it.option.input)).collect()
}

#[test]
fn a_drawn_item_reaches_the_ground_at_its_drop_clips_commit() {
    let mut world = body("");
    let [sword] = arm(&mut world, ["Sword"]);
    assert_eq!(world.drop_item(HERO, sword), Ok(Change::Started));
    assert_eq!(log(&mut world, REACH, &["dropped", "unequipped"]), ["30 item_dropped Sword", "30 unequipped Sword"]);
    let (item, pose) = world.loose_items().next().unwrap();
    assert_eq!((item.id, pose.position, owned(&world).len()), (sword, [0.0; 3], 0));
}

#[test]
fn a_drop_that_is_cancelled_keeps_the_item() {
    let mut world = body("");
    let [sword] = arm(&mut world, ["Sword"]);
    world.drop_item(HERO, sword).unwrap();
    run(&mut world, COMMIT - 1);
    world.cancel_change(HERO).unwrap();
    run(&mut world, REACH);
    assert_eq!((driver(&world), loose(&world).len()), ("Sword".into(), 0));
}

#[test]
fn the_drop_key_takes_what_is_in_hand_and_never_worn_gear_or_the_fists() {
    let mut world = body(r#"default_item: "Fists""#);
    arm(&mut world, ["Helmet", "Shield", "Dagger"]);
    for expected in [&["item_dropped Dagger"][..], &["item_dropped Shield"], &[]] {
        press(&mut world, "Input.Drop");
        assert_eq!(said(&mut world, &["item_dropped"]), expected);
    }
    assert_eq!(drawn(&world), ["Helmet", "Fists"]);
}

#[test]
fn a_bag_goes_down_and_comes_up_with_all_that_is_in_it() {
    let mut world = body(r#"capacity: 1, belt: [(required_tags: ["Slot.Weapon"])], fills_belt: true"#);
    let [bag, dagger] = give(&mut world, ["Bag", "Dagger"]);
    assert_eq!(world.drop_item(HERO, bag), Ok(Change::CompletedInstantly));
    assert_eq!((owned(&world).len(), drawn(&world).len(), hero(&world).belt()), (0, 0, vec![None]));
    assert_eq!([loose(&world), names(world.loose_contents(bag).unwrap())], [["Bag"], ["Dagger"]]);
    world.pick_up(HERO, bag).unwrap().unwrap();
    assert_eq!((hero(&world).storage_of(dagger), loose(&world).len()), (Some(Storage::Bag(bag)), 0));
    assert_eq!(names(hero(&world).belt()[0]), ["Dagger"]);
}

#[test]
fn the_nearest_item_in_reach_makes_the_offers() {
    let mut world = body("");
    let far = lay(&mut world, "Maul", 151.0);
    assert_eq!(offers(&world), NOTHING);
    assert_eq!([world.pick_up(HERO, far), world.choose_option(HERO, far, "take")], [const { Ok(Err(OutOfReach)) }; 2]);
    lay(&mut world, "Sword", 150.0);
    assert_eq!(offers(&world), ["Take Sword Input.Interact", "Equip Sword Input.Secondary"]);
    let potion = lay(&mut world, "Potion", 50.0);
    assert_eq!(offers(&world), ["Take Potion Input.Interact"]);
    world.remove_loose_item(potion).unwrap();
    assert_eq!(loose(&world), ["Maul", "Sword"]);
}

#[test]
fn one_button_takes_an_item_and_the_other_also_draws_it() {
    for (button, drives) in [("Input.Interact", ""), ("Input.Secondary", "Sword")] {
        let mut world = body("");
        lay(&mut world, "Sword", 50.0);
        press(&mut world, button);
        run(&mut world, 1);
        assert_eq!((owned(&world).concat(), driver(&world), loose(&world).len()), ("Sword".into(), drives.into(), 0));
    }
}

#[test]
fn a_games_own_option_only_raises_its_event() {
    let more = r#"items: {"Book": (options: [(id: "read", prompt: "Read", input: "Input.Quaternary")])}"#;
    let mut world = Rig { more, ..RIG }.world();
    let book = lay(&mut world, "Book", 50.0);
    press(&mut world, "Input.Quaternary");
    assert_eq!(said(&mut world, &["option", "item"]), ["option_chosen Book read"]);
    assert_matches!(world.choose_option(HERO, book, "take"), Err(Error::UnknownName { .. }));
}

#[test]
fn choosing_to_equip_says_why_it_did_not() {
    let mut world = Rig { places: "", body: r#"default_item: "Fists""#, ..RIG }.world();
    let [potion, helmet, sword] = ["Potion", "Helmet", "Sword"].map(|item| lay(&mut world, item, 50.0));
    assert_eq!(world.choose_option(HERO, potion, "equip"), Ok(Err(NotEquippable)));
    assert_eq!(world.choose_option(HERO, helmet, "equip"), Ok(Err(MissingPlace)));
    press(&mut world, "Input.LightAttack");
    run(&mut world, 1);
    assert_eq!(world.choose_option(HERO, sword, "equip"), Ok(Err(InMove)));
    assert_eq!(loose(&world), ["Potion", "Sword"]);
}

#[test]
fn a_full_inventory_swaps_out_the_item_in_hand_that_is_in_the_way() {
    for (new, dropped) in [("Dagger", "Sword"), ("Torch", "Shield")] {
        let mut world = body("capacity: 2");
        arm(&mut world, ["Sword", "Shield"]);
        let item = lay(&mut world, new, 50.0);
        world.pick_up(HERO, item).unwrap().unwrap();
        assert_eq!((loose(&world).concat(), hero(&world).is_in_hand(item)), (dropped.into(), true));
    }
}

#[test]
fn a_swap_needs_an_item_in_hand_and_leave_to_change() {
    for (held, why) in [("Helmet", Full), ("Sword", Blocked)] {
        let mut world = body("capacity: 1");
        arm(&mut world, [held]);
        world.add_tag(HERO, "State.EquipmentBlocked").unwrap();
        let dagger = lay(&mut world, "Dagger", 50.0);
        assert_eq!(world.pick_up(HERO, dagger), Ok(Err(why)));
        assert_eq!([drawn(&world), loose(&world)], [[held], ["Dagger"]]);
    }
}

#[test]
fn a_swap_takes_the_dropped_items_room_unless_that_would_put_a_bag_in_a_bag() {
    for (is_bagged, new, fits) in [(false, "Bag", true), (true, "Potion", true), (true, "Bag", false)] {
        let mut world = body("capacity: 1");
        if is_bagged {
            give(&mut world, ["Bag", "Potion"]);
        }
        let ([sword], item) = (arm(&mut world, ["Sword"]), lay(&mut world, new, 50.0));
        let room = hero(&world).storage_of(sword);
        assert_eq!(world.pick_up(HERO, item), Ok(if fits { Ok(()) } else { Err(Full) }));
        assert_eq!(hero(&world).storage_of(item), room.filter(|_| fits));
    }
}

#[test]
fn a_swap_for_a_bag_counts_its_contents_toward_the_most_items() {
    for (potions, expected) in [(2, Ok(())), (3, Err(Full))] {
        let mut world = body(&format!("bank: [{}]", r#""Potion","#.repeat(1020)));
        let [bag, ring] = give(&mut world, ["Bag", "Ring"]);
        world.move_item(HERO, ring, Storage::Bag(bag)).unwrap().unwrap();
        world.drop_item(HERO, bag).unwrap();
        arm(&mut world, ["Sword"]);
        (0..potions).for_each(|_| _ = give(&mut world, ["Potion"]));
        assert_eq!((world.pick_up(HERO, bag), owned(&world).len()), (Ok(expected), 1024));
    }
}

#[test]
fn choosing_to_equip_with_no_room_leaves_the_item_on_the_ground() {
    let mut world = body(r#"capacity: 1, items: ["Potion"]"#);
    let sword = lay(&mut world, "Sword", 50.0);
    assert_eq!(world.choose_option(HERO, sword, "equip"), Ok(Err(Full)));
    assert_eq!(loose(&world), ["Sword"]);
}

#[test]
fn of_two_who_grab_on_one_tick_only_one_gets_the_item() {
    let mut world = body("");
    let rival = world.spawn("Hero", at(-100.0, 0.0, 0.0)).unwrap();
    lay(&mut world, "Sword", 50.0);
    press(&mut world, "Input.Interact");
    world.inject(rival, "Input.Interact", fracas_world::Moment::Pressed).unwrap();
    assert_eq!(said(&mut world, &["added"]), ["item_added Sword in the pack"]);
}

#[test]
fn a_despawn_at_any_point_of_a_change_leaves_each_carried_item_once() {
    for ticks in [0, COMMIT, REACH, REACH + COMMIT, 2 * REACH] {
        let mut world = body(&format!(r#"{SHOWN} items: ["Sword"], bank: ["Ring"]"#));
        let [maul] = give(&mut world, ["Maul"]);
        draw(&mut world, maul);
        run(&mut world, ticks);
        world.despawn(HERO).unwrap();
        let mut lines = log(&mut world, 2 * REACH, &["removed", "detached"]);
        lines.sort();
        assert_eq!(lines, ["1 item_detached Maul", "1 item_detached Sword", "1 item_removed Ring"]);
        assert_eq!(loose(&world), ["Sword", "Maul"]);
    }
}

#[test]
fn a_body_that_drops_nothing_takes_its_items_with_it() {
    let mut world = body(r#"items: ["Sword"], drops_on_despawn: false"#);
    world.despawn(HERO).unwrap();
    let expected = ["unequipped Sword", "item_detached Sword", "item_removed Sword", "despawned"];
    assert_eq!(said(&mut world, &["equipped", "item", "despawned"]), expected);
    assert_eq!(loose(&world), NOTHING);
}
