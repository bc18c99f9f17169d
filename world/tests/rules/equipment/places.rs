//! Who gets which place, and who is put away for it.

use fracas_world::{Change, ItemRefusal};

use super::rig::*;

#[test]
fn a_body_has_two_hands_unless_it_lists_its_places() {
    let world = Rig { places: "", ..RIG }.world();
    let body = world.content().characters.named("Hero").unwrap().equipment.clone().unwrap();
    let places = Vec::from_iter(body.places.iter().map(|it| format!("{} {}", &*it.place, it.socket.as_ref().unwrap())));
    assert_eq!(places, ["Place.Main hand_r", "Place.Off hand_l"]);
}

#[test]
fn a_place_is_neither_its_parent_nor_its_child() {
    let more = r#"items: {"Quiver": (equippable: (hold_places: [(place: "Place.Back")])),
        "Pin": (equippable: (hold_places: [(place: "Place.Back.Left")]))}"#;
    for (place, misfit) in [("Place.Back.Left", "Quiver"), ("Place.Back", "Pin")] {
        let mut world = Rig { places: &format!("places: [(place: {place:?})],"), more, ..RIG }.world();
        let [item] = give(&mut world, [misfit]);
        assert_eq!(hero(&world).can_draw(item, None), Err(ItemRefusal::MissingPlace));
    }
    let mut world = Rig { more, ..RIG }.world();
    arm(&mut world, ["Quiver", "Pin"]);
    assert_eq!(drawn(&world), ["Quiver", "Pin"]);
}

#[test]
fn only_what_is_in_a_hand_place_is_in_hand() {
    for (setting, expected) in [("", [true, true, false]), (r#"hands: ["Place.Off"]"#, [false, true, false])] {
        let mut world = body(setting);
        let items = arm(&mut world, ["Sword", "Shield", "Helmet"]);
        assert_eq!(items.map(|item| hero(&world).is_in_hand(item)), expected);
    }
}

#[test]
fn an_item_takes_the_main_hand_alone_unless_it_says_otherwise() {
    let mut world = Rig { more: r#"items: {"Club": (equippable: ())}"#, ..RIG }.world();
    let [_, second] = arm(&mut world, ["Club", "Club"]);
    assert_eq!((hands(&world), driver(&world)), ([Some(second), None], "Club".into()));
}

#[test]
fn two_swords_a_two_hander_a_sword_and_a_shield_take_the_hands_in_turn() {
    let mut world = body("");
    let [first, second, maul, shield] = give(&mut world, ["Sword", "Sword", "Maul", "Shield"]);
    for (item, displaced, held, drives) in [
        (first, vec![], [Some(first), None], first),
        (second, vec![], [Some(first), Some(second)], first),
        (maul, vec![first, second], [Some(maul), Some(maul)], maul),
        (first, vec![maul], [Some(first), None], first),
        (shield, vec![], [Some(first), Some(shield)], first),
    ] {
        assert_eq!(hero(&world).can_draw(item, None), Ok(displaced));
        assert_eq!(draw(&mut world, item), Change::CompletedInstantly);
        assert_eq!((hands(&world), hero(&world).driver().unwrap().id), (held, drives));
    }
}

#[test]
fn a_third_ring_evicts_the_left_one_and_asking_first_changes_nothing() {
    let mut world = body("");
    let rings = |world: &_| ["Place.Ring.Left", "Place.Ring.Right"].map(|place| in_place(world, place).unwrap());
    let ([left, right], [third]) = (arm(&mut world, ["Ring", "Ring"]), give(&mut world, ["Ring"]));
    let before = world.hash();
    assert_eq!(hero(&world).can_draw(third, None), Ok(vec![left]));
    assert_eq!((rings(&world), world.hash()), ([left, right], before));
    draw(&mut world, third);
    assert_eq!(rings(&world), [third, right]);
}

#[test]
fn items_are_displaced_in_the_order_of_the_newcomers_places() {
    let mut world = body("");
    let ([shield, sword], [maul]) = (arm(&mut world, ["Shield", "Sword"]), give(&mut world, ["Maul"]));
    assert_eq!(hero(&world).can_draw(maul, None), Ok(vec![sword, shield]));
}

#[test]
fn a_row_gives_its_tags_only_while_its_item_is_there() {
    let mut world = body("");
    let tags = |world: &_| ["Gear.Blade.Sword", "Gear.OffHandBlade"].map(|tag| has(world, HERO, tag));
    let [first] = arm(&mut world, ["Sword"]);
    assert_eq!(tags(&world), [true, false]);
    let [second] = arm(&mut world, ["Sword"]);
    assert_eq!(tags(&world), [true, true]);
    stow(&mut world, first);
    assert_eq!(tags(&world), [true, false]);
    stow(&mut world, second);
    assert_eq!(tags(&world), [false, false]);
}

#[test]
fn only_an_item_whose_row_asks_moves_to_a_place_that_frees() {
    for (kind, moves) in [("Sword", true), ("Dagger", false)] {
        let mut world = body("");
        let [main, off] = arm(&mut world, ["Sword", kind]);
        stow(&mut world, main);
        assert_eq!(hands(&world), if moves { [Some(off), None] } else { [None, Some(off)] });
    }
}

#[test]
fn an_item_that_moves_keeps_its_turn_and_is_not_drawn_again() {
    let mut world = body("");
    let [main, _, _] = arm(&mut world, ["Dagger", "Sword", "Helmet"]);
    run(&mut world, 1);
    stow(&mut world, main);
    assert_eq!(drawn(&world), ["Sword", "Helmet"]);
    assert_eq!(said(&mut world, &["equipped", "reach"]), ["unequipped Dagger"]);
}

#[test]
fn a_hand_that_is_cleared_for_an_item_is_kept_for_it() {
    let mut world = body(SHOWN);
    let ([_, off], [third]) = (arm(&mut world, ["Sword", "Sword"]), give(&mut world, ["Sword"]));
    draw(&mut world, third);
    run(&mut world, COMMIT);
    assert_eq!(hands(&world), [None, Some(off)]);
    let mut cancelled = body(SHOWN);
    cancelled.restore(&world.snapshot().unwrap()).unwrap();
    run(&mut world, REACH);
    assert_eq!(hands(&world), [Some(third), Some(off)]);
    cancelled.cancel_change(HERO).unwrap();
    assert_eq!(hands(&cancelled), [Some(off), None]);
}

#[test]
fn a_sword_that_is_asked_into_the_off_hand_stays_until_the_main_one_next_frees() {
    let mut world = body("");
    let [sword] = give(&mut world, ["Sword"]);
    world.request_equip(HERO, sword, Some("Place.Off")).unwrap();
    assert_eq!(hands(&world), [None, Some(sword)]);
    let [dagger] = arm(&mut world, ["Dagger"]);
    stow(&mut world, dagger);
    assert_eq!(hands(&world), [Some(sword), None]);
}

#[test]
fn a_place_that_is_asked_for_is_taken_even_if_another_is_free() {
    let mut world = body("");
    let ([_], [dagger]) = (arm(&mut world, ["Sword"]), give(&mut world, ["Dagger"]));
    for place in ["Place.Head", "Nonsense"] {
        assert_eq!(world.request_equip(HERO, dagger, Some(place)), Ok(refused(ItemRefusal::UnlistedPlace)));
    }
    world.request_equip(HERO, dagger, Some("Place.Main")).unwrap();
    assert_eq!(hands(&world), [Some(dagger), None]);
    world.request_equip(HERO, dagger, Some("Place.Off")).unwrap();
    assert_eq!(hands(&world), [None, Some(dagger)]);
}

#[test]
fn a_one_handed_body_refuses_a_two_hander_and_warns_once() {
    let mut world = Rig { places: r#"places: [(place: "Place.Main")],"#, ..RIG }.world();
    let [maul] = give(&mut world, ["Maul"]);
    assert_eq!([draw(&mut world, maul), draw(&mut world, maul)], [refused(ItemRefusal::MissingPlace); 2]);
    assert_eq!((said(&mut world, &["warning"]).len(), drawn(&world).len()), (1, 0));
}

#[test]
fn listed_places_that_the_body_lacks_are_skipped() {
    let mut world = Rig { places: r#"places: [(place: "Place.Off")],"#, ..RIG }.world();
    let [sword] = arm(&mut world, ["Sword"]);
    assert_eq!(hands(&world), [None, Some(sword)]);
    assert_eq!(hero(&world).can_draw(sword, Some("Place.Main")), Err(ItemRefusal::MissingPlace));
}

#[test]
fn a_body_with_no_places_takes_anything() {
    let mut world = Rig { places: "places: [],", ..RIG }.world();
    let [maul, _] = arm(&mut world, ["Maul", "Helmet"]);
    assert_eq!(drawn(&world), ["Maul", "Helmet"]);
    assert_eq!(hero(&world).places_of(maul), ["Place.Main", "Place.Off"]);
}
