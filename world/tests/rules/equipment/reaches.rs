//! Changes that play clips, one step after another.

use fracas_world::{Change, World};

use super::rig::*;

fn reach(world: &World) -> String {
    hero(world).reach().map(|it| format!("{} {}", it.clip, it.time.seconds())).unwrap_or_default()
}

/// An item that hangs, with a draw clip of these fields.
fn with_clip(clip: &str) -> World {
    let more = format!(
        r#"clips: {{"Pull": ({clip})}},
        items: {{"Axe": (equippable: (), stow_places: [(place: "Place.Back", draw_clip: "Pull")])}}"#
    );
    let mut world = Rig { body: "shows_carried: true", more: &more, ..RIG }.world();
    let [axe] = give(&mut world, ["Axe"]);
    assert_eq!(draw(&mut world, axe), Change::Started);
    world
}

#[test]
fn an_item_changes_place_at_the_commit_and_the_clip_plays_on() {
    let mut world = body(SHOWN);
    let [sword] = give(&mut world, ["Sword"]);
    assert_eq!(draw(&mut world, sword), Change::Started);
    run(&mut world, COMMIT - 1);
    assert_eq!((driver(&world), hero(&world).hanging().len()), ("Fists".into(), 1));
    run(&mut world, 1);
    assert_eq!((driver(&world), hero(&world).hanging().len()), ("Sword".into(), 0));
    assert_eq!(reach(&world), "DrawLeft 0.3");
    assert_eq!(log(&mut world, 30, &["reach"]), ["20 reach_ended DrawLeft"]);
}

#[test]
fn a_two_hander_over_two_swords_plays_three_reaches_and_the_fists_never_come_between() {
    let mut world = body(SHOWN);
    let (_, [maul]) = (arm(&mut world, ["Sword"; 2]), give(&mut world, ["Maul"]));
    run(&mut world, 1);
    draw(&mut world, maul);
    let expected = [
        "1 reach_started StowLeft",
        "30 unequipped Sword",
        "30 driver_changed Sword",
        "50 reach_ended StowLeft",
        "50 reach_started StowRight",
        "80 unequipped Sword",
        "80 driver_changed nothing",
        "100 reach_ended StowRight",
        "100 reach_started DrawMaul",
        "130 equipped Maul",
        "130 driver_changed Maul",
        "130 equipment_settled",
        "150 reach_ended DrawMaul",
    ];
    assert_eq!(log(&mut world, 200, &["reach", "equip", "driver"]), expected);
}

#[test]
fn a_sword_that_is_about_to_be_stowed_does_not_change_hands() {
    let mut world = body(SHOWN);
    let ([_, off], [maul]) = (arm(&mut world, ["Sword"; 2]), give(&mut world, ["Maul"]));
    draw(&mut world, maul);
    run(&mut world, COMMIT);
    assert_eq!(hands(&world), [None, Some(off)]);
}

#[test]
fn a_sword_changes_hands_at_once_during_a_change_that_has_no_plans_for_either_hand() {
    let more = r#"items: {"Hood": (
        equippable: (hold_places: [(place: "Place.Head")], is_main_weapon: false),
        stow_places: [(place: "Place.Back", draw_clip: "DrawMaul")],
    )}"#;
    let mut world = Rig { body: SHOWN, more, ..RIG }.world();
    let ([main, off], [hood]) = (arm(&mut world, ["Sword"; 2]), give(&mut world, ["Hood"]));
    draw(&mut world, hood);
    world.remove_item(HERO, main).unwrap();
    assert_eq!((hands(&world), reach(&world)), ([Some(off), None], "DrawMaul 0".into()));
}

#[test]
fn the_fists_take_over_at_the_commit_of_a_lone_stow() {
    let mut world = body(SHOWN);
    let [sword] = arm(&mut world, ["Sword"]);
    run(&mut world, 1);
    assert_eq!(stow(&mut world, sword), Change::Started);
    let expected = ["30 unequipped Sword", "30 equipped Fists", "30 driver_changed Fists", "30 equipment_settled"];
    assert_eq!(log(&mut world, REACH, &["equip", "driver"]), expected);
}

#[test]
fn a_sheath_plays_its_override_for_that_hand_and_otherwise_its_own_clips() {
    for (other, clips) in [("Helmet", ["DrawLeft 0", "StowLeft 0"]), ("Dagger", ["DrawAcross 0", "StowAcross 0"])] {
        let mut world = body(SHOWN);
        let (_, [sword]) = (arm(&mut world, [other]), give(&mut world, ["Sword"]));
        draw(&mut world, sword);
        let drawing = reach(&world);
        run(&mut world, REACH);
        stow(&mut world, sword);
        assert_eq!([drawing, reach(&world)], clips);
    }
}

#[test]
fn a_stow_reaches_for_the_sheath_that_its_item_will_get() {
    let mut world = body(SHOWN);
    let ([sword], _) = (arm(&mut world, ["Sword"]), give(&mut world, ["Sword"]));
    run(&mut world, 1);
    stow(&mut world, sword);
    let lines = log(&mut world, COMMIT, &["reach", "attached"]);
    assert_eq!(lines[..2], ["1 reach_started StowRight", "30 item_attached Sword Place.Back.Right stowed"]);
}

#[test]
fn a_change_is_instant_with_no_clip_no_vacant_sheath_or_an_item_that_does_not_hang() {
    let more = r#"items: {"Axe": (equippable: (), stow_places: [(place: "Place.Back")])}"#;
    for (body, items) in
        [(SHOWN, ["Potion", "Potion", "Axe"]), (SHOWN, ["Sword"; 3]), ("", ["Potion", "Potion", "Sword"])]
    {
        let mut world = Rig { body, more, ..RIG }.world();
        let [_, _, item] = give(&mut world, items);
        assert_eq!((draw(&mut world, item), hands(&world)[0]), (Change::CompletedInstantly, Some(item)));
        assert_eq!((stow(&mut world, item), hero(&world).is_armed()), (Change::CompletedInstantly, false));
    }
}

#[test]
fn a_clip_with_no_commit_warns_and_moves_its_item_as_it_ends() {
    let lines = log(&mut with_clip("length: 0.4"), 50, &["warning", "equipped"]);
    assert!(lines[0].starts_with("1 warning") && lines[0].contains("Pull"), "{lines:?}");
    assert_eq!(lines[1..], ["40 equipped Axe"]);
}

#[test]
fn a_reach_raises_each_of_its_notifies_once() {
    let mut world = with_clip(r#"length: 0.4, notifies: [(name: "Ring", at: 0.4), (name: "Commit", at: 0)]"#);
    let expected = ["1 notify Commit in Pull", "1 equipped Axe", "40 notify Ring in Pull"];
    assert_eq!(log(&mut world, 50, &["notify", "equipped"]), expected);
}

#[test]
fn a_reach_that_starts_just_as_a_tick_ends_raises_its_first_notify_once() {
    let more = r#"clips: {"Pull": (length: 0.4, notifies: [(name: "Commit", at: 0)])},
        items: {"Axe": (equippable: (), stow_places: [(place: "Place.Back", draw_clip: "Pull")])}"#;
    let mut world = Rig { body: SHOWN, more, ..RIG }.world();
    let (_, [axe]) = (arm(&mut world, ["Sword"]), give(&mut world, ["Axe"]));
    draw(&mut world, axe);
    assert_eq!(log(&mut world, 2 * REACH, &["notify"]), ["30 notify Commit in StowLeft", "51 notify Commit in Pull"]);
}

#[test]
fn time_that_is_left_over_from_one_reach_goes_to_the_next() {
    let more = r#"clips: {"Odd": (length: 0.105, notifies: [(name: "Commit", at: 0.105)])},
        items: {"Axe": (equippable: (), stow_places: [(place: "Place.Back", draw_clip: "Odd", stow_clip: "Odd"),
            (place: "Place.Back.Left", draw_clip: "Odd")])}"#;
    let mut world = Rig { body: "shows_carried: true", more, ..RIG }.world();
    let [first, second] = give(&mut world, ["Axe"; 2]);
    equip(&mut world, first);
    run(&mut world, 1);
    draw(&mut world, second);
    assert_eq!(log(&mut world, 30, &["equipped"]), ["11 unequipped Axe", "21 equipped Axe"]);
}

#[test]
fn an_instant_swap_reports_each_item_and_settles_once() {
    let mut world = body("");
    let (_, [maul]) = (arm(&mut world, ["Sword", "Shield"]), give(&mut world, ["Maul"]));
    run(&mut world, 1);
    equip(&mut world, maul);
    let expected =
        ["unequipped Sword", "unequipped Shield", "equipped Maul", "driver_changed Maul", "equipment_settled"];
    assert_eq!(said(&mut world, &["equip", "driver"]), expected);
}

#[test]
fn a_change_of_hands_or_of_worn_gear_settles_though_the_driver_stays() {
    let mut world = body("");
    let [sword] = arm(&mut world, ["Sword"]);
    run(&mut world, 1);
    world.equip(HERO, sword, Some("Place.Off")).unwrap().unwrap();
    assert_eq!(said(&mut world, &["equip", "driver"]), ["equipment_settled"]);
    arm(&mut world, ["Helmet"]);
    assert_eq!(said(&mut world, &["equip", "driver"]), ["equipped Helmet", "equipment_settled"]);
}

#[test]
fn drawing_what_is_drawn_or_stowing_what_is_stowed_does_nothing() {
    let mut world = body(SHOWN);
    let ([sword], [maul]) = (arm(&mut world, ["Sword"]), give(&mut world, ["Maul"]));
    run(&mut world, 1);
    assert_eq!([draw(&mut world, sword), stow(&mut world, maul)], [Change::CompletedInstantly; 2]);
    assert_eq!(said(&mut world, &[""]), NOTHING);
}
