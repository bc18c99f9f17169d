//! A client plays its reaches, and the server moves the items.

use std::assert_matches;
use std::sync::{Arc, Mutex};

use fracas_world::{Error, Event, Id, ItemId, ItemScript, Request, Storage, World};

use super::arena::*;

/// The hero has a sword on its back and a potion in its pack, and ten ticks have passed.
fn armed(arena: Arena) -> (Online, [ItemId; 2]) {
    let mut online = arena.watched();
    let items = ["Sword", "Potion"].map(|item| online.server.world.add_item(HERO, item).unwrap().unwrap());
    online.server.world.set_belt_slot(HERO, 0, Some(items[0])).unwrap().unwrap();
    online.run(10);
    (online, items)
}

#[test]
fn others_are_told_only_of_what_is_drawn_or_hangs() {
    let (mut online, [sword, _]) = armed(arena());
    assert_eq!(online.each(|it| it.of(HERO).items().len()), [2, 2, 1]);
    assert_eq!(online.each(|it| it.of(HERO).hanging()[0].1.to_string()), ["Place.Back"; 3]);
    online.server.world.equip(HERO, sword, None).unwrap().unwrap();
    online.run(6);
    let held = |it: &Side| {
        [it.of(HERO).driver(), it.of(HERO).drawn_in("Place.Main"), it.of(HERO).drawn_with_tag("Gear.Sword")]
            .map(|it| it.unwrap().id)
    };
    assert_eq!(online.each(held), [[sword; 3]; 3]);
    assert_eq!(online.ticks(ItemAttached), "0 10 | 5 15 | 5 15");
}

#[test]
fn a_belt_press_reaches_at_once_and_the_item_follows_a_round_trip_later() {
    let (mut online, _) = armed(arena());
    online.press("Belt", 70);
    let ticks = [ReachStarted, Equipped, Corrected].map(|it| online.ticks(it));
    assert_eq!(ticks, ["15 | 10 | 20", "44 | 49 | 49", "- | - | -"]);
    assert_eq!(online.ticks(ReachEnded), "64 | 59 | 68");
    assert_eq!(online.each(|it| it.count(EquipmentSettled)), [1; 3]);
}

#[test]
fn a_refusal_cuts_the_reach_and_says_why() {
    let (mut online, _) = armed(arena());
    online.server.world.add_tag(HERO, "State.EquipmentBlocked").unwrap();
    online.press("Belt", 70);
    assert_eq!(
        [ReachStarted, ItemRefused, Equipped].map(|it| online.ticks(it)),
        ["- | 10 | -", "15 | 20 | -", "- | - | -"]
    );
    assert_matches!(
        online.clients[0].events.iter().find(|it| it.1.kind() == ReachEnded),
        Some((15, Event::ReachEnded { is_cut: true, .. }))
    );
}

#[test]
fn a_second_press_does_not_play_the_reach_again() {
    let (mut online, _) = armed(arena());
    online.press("Belt", 3);
    online.press("Belt", 70);
    assert_eq!([ReachStarted, ItemRefused].map(|it| online.ticks(it)), ["15 | 10 | 20", "18 | 23 | -"]);
}

#[test]
fn a_screen_changes_equipment_by_request() {
    let (mut online, [sword, potion]) = armed(arena());
    let ask = |online: &mut Online, request| {
        online.own().request(HERO, request).unwrap();
        online.run(70);
    };
    assert_eq!(online.own().draw(HERO, sword, None), Err(Error::NotAuthority));
    ask(&mut online, Request::Draw(sword, None));
    assert_eq!(online.each(|it| it.of(HERO).is_in_hand(sword)), [true; 3]);
    ask(&mut online, Request::Stow(sword));
    assert_eq!(online.each(|it| it.of(HERO).is_in_hand(sword)), [false; 3]);
    ask(&mut online, Request::Drop(potion));
    assert_eq!(online.each(|it| it.world.loose_items().count()), [1; 3]);
    ask(&mut online, Request::Choose(potion, "take".into()));
    assert_eq!(online.each(|it| it.world.loose_items().count()), [0; 3]);
    ask(&mut online, Request::Move(potion, Storage::Bank));
    assert_eq!(online.clients[0].of(HERO).storage_of(potion), Some(Storage::Bank));
    ask(&mut online, Request::SetBeltSlot(9, None));
    assert_eq!(online.each(|it| [ItemDropped, RequestFailed].map(|kind| it.count(kind))), [[1, 1], [1, 1], [0, 0]]);
}

#[test]
fn an_items_keys_work_on_its_holders_client() {
    let (mut online, _) = armed(arena());
    online.press("Belt", 70);
    online.own().key_down(HERO, "Q").unwrap();
    online.run(20);
    assert_eq!(online.ticks(MoveStarted), "85 | 80 | 90");
}

#[test]
fn an_items_script_hears_of_each_change_once_on_every_peer() {
    #[derive(Default)]
    struct Count(Mutex<String>);
    impl ItemScript for Count {
        fn equipped(&self, _: &mut World, _: Id, _: ItemId) {
            self.0.lock().unwrap().push('+');
        }

        fn unequipped(&self, _: &mut World, _: Id, _: ItemId) {
            self.0.lock().unwrap().push('-');
        }
    }
    let (mut arena, script) = (edited(&[(r#"(input: "Sword","#, r#"(script: "Count","#)]), Arc::new(Count::default()));
    arena.extensions.item_scripts.add("Count", script.clone());
    let (mut online, _) = armed(arena);
    (0..2).for_each(|_| online.press("Belt", 70));
    assert_eq!(*script.0.lock().unwrap(), "+++---");
}

#[test]
fn only_its_owner_is_told_of_an_item_that_comes_moves_and_goes_and_only_once() {
    let (mut online, [sword, potion]) = armed(arena());
    online.server.world.move_item(HERO, potion, Storage::Bank).unwrap().unwrap();
    online.run(10);
    online.server.world.remove_item(HERO, sword).unwrap();
    online.run(10);
    let ticks = [ItemAdded, ItemMoved, ItemRemoved].map(|it| online.ticks(it));
    assert_eq!(ticks, ["0 0 | 5 5 | -", "10 | 15 | -", "20 | 25 | -"]);
}

#[test]
fn an_item_leaves_the_bank_only_on_the_servers_word() {
    let (mut online, [sword, _]) = armed(arena());
    online.server.world.move_item(HERO, sword, Storage::Bank).unwrap().unwrap();
    online.run(10);
    online.own().request(HERO, Request::Draw(sword, None)).unwrap();
    online.run(70);
    assert_eq!(online.ticks(ItemMoved), "10 25 | 15 30 | -");
}

#[test]
fn a_drawn_items_tags_outlast_updates() {
    let (mut online, _) = armed(arena());
    online.press("Belt", 70);
    online.press("Guard", 20);
    assert_eq!(online.each(|it| has(&it.world, HERO, "Gear.Sword")), [true; 3]);
}

#[test]
fn a_reach_that_starts_over_between_updates_is_a_new_one() {
    let (mut online, [sword, _]) = armed(arena());
    online.server.world.draw(HERO, sword, None).unwrap();
    online.run(40);
    online.server.world.cancel_change(HERO).unwrap();
    online.server.world.stow(HERO, sword).unwrap();
    online.run(10);
    assert_eq!(online.ticks(ReachStarted), "10 50 | 15 55 | 15 55");
}

#[test]
fn a_reach_whose_end_is_told_a_little_early_is_not_cut() {
    let (mut online, [sword, _]) = armed(arena());
    online.lag(0.07, 0.0);
    online.server.world.draw(HERO, sword, None).unwrap();
    online.run(40);
    online.lag(0.04, 0.0);
    online.run(30);
    assert_eq!(found!(online.clients[1], Event::ReachEnded { is_cut, .. } => *is_cut), [(64, false)]);
}

#[test]
fn one_who_comes_upon_a_reach_raises_only_the_notifies_that_are_left() {
    let (mut online, [sword, _]) =
        armed(edited(&[(r#"(name: "Commit""#, r#"(name: "Grip", at: 0.02), (name: "Commit""#)]));
    online.server.world.draw(HERO, sword, None).unwrap();
    online.run(10);
    online.join(FOE);
    online.run(60);
    assert_eq!(online.each(|it| it.count(Notify)), [2, 2, 2, 1]);
}
