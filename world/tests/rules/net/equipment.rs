//! A client plays its reaches, and the server moves the items.

use std::sync::{Arc, Mutex};

use fracas_world::{Error, Id, ItemId, ItemScript, Request, Storage, World};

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
    assert!(matches!(
        online.clients[0].events.iter().find(|it| it.1.kind() == ReachEnded),
        Some((15, fracas_world::Event::ReachEnded { is_cut: true, .. }))
    ));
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
