//! What is reported of items and bodies before a world is made.

use fracas_world::{Content, Extensions};

use super::rig::*;

/// Each problem's place below `top`, its code, and `!` for an error.
fn found(content: Content, top: &str) -> Vec<String> {
    let problems = content.check(&Extensions::default());
    let lines = problems.iter().map(|it| format!("{} {}{}", it.path, it.code, if it.is_warning { "" } else { "!" }));
    lines.map(|line| line.trim_start_matches(top).to_owned()).collect()
}

fn of_item(item: &str) -> Vec<String> {
    let more = &format!(
        r#"items: {{"It": ({item})}}, clips: {{"Bare": (length: 1),
            "Open": (length: 1, notifies: [(name: "Commit", at: 0.5)], windows: [(end: 1)]),
            "Lunge": (length: 1, notifies: [(name: "Commit", at: 0.5)], root_motion: [(at: 1, forward: 50)])}}"#
    );
    found(Rig { more, ..RIG }.content(), "items.It.")
}

fn of_body(places: &str, body: &str) -> Vec<String> {
    found(Rig { places, body, ..RIG }.content(), "characters.Hero.equipment.")
}

#[test]
fn a_sound_armoury_has_no_problems() {
    assert_eq!(of_body(RIG.places, &format!(r#"{SHOWN} items: ["Sword", "Maul", "Ring", "Helmet"]"#)), NOTHING);
}

#[test]
fn nothing_may_be_listed_twice() {
    let (twice, hand) = (r#"[(place: "Place.Main"), (place: "Place.Main")]"#, r#"(hand: "Place.Main")"#);
    for (item, path) in [
        (format!("stow_places: {twice}"), "stow_places[1].place"),
        (format!("equippable: (hold_places: {twice})"), "equippable.hold_places[1].place"),
        (
            r#"options: [(id: "a", prompt: "Use"), (id: "a", prompt: "Use", input: "Input.Secondary")]"#.into(),
            "options[1].id",
        ),
        (r#"options: [(id: "a", prompt: "Use"), (id: "b", prompt: "Use")]"#.into(), "options[1].input"),
        (
            format!(r#"equippable: (), stow_places: [(place: "Place.Back", overrides: [{hand}, {hand}])]"#),
            "stow_places[0].overrides[1].hand",
        ),
    ] {
        assert_eq!(of_item(&item), [format!("{path} repeated_name!")]);
    }
    assert_eq!(of_body(&format!("places: {twice},"), ""), ["places[1].place repeated_name!"]);
}

#[test]
fn every_reach_should_have_a_commit_and_only_notifies() {
    for (clip, code) in [("Bare", "no_commit"), ("Lunge", "reach_has_more"), ("Open", "reach_has_more")] {
        let clips = format!("draw_clip: {clip:?}, stow_clip: {clip:?}");
        let item = format!(
            r#"equippable: (drop_clip: {clip:?}),
            stow_places: [(place: "Place.Back", {clips}, overrides: [(hand: "Place.Main", {clips})])]"#
        );
        let paths = [
            "stow_places[0].draw_clip",
            "stow_places[0].stow_clip",
            "stow_places[0].overrides[0].draw_clip",
            "stow_places[0].overrides[0].stow_clip",
            "equippable.drop_clip",
        ];
        assert_eq!(of_item(&item), paths.map(|path| format!("{path} {code}")));
    }
}

#[test]
fn an_override_should_name_a_hand_that_holds_the_item() {
    let item = r#"equippable: (), stow_places: [(place: "Place.Back", overrides: [(hand: "Place.Off")])]"#;
    assert_eq!(of_item(item), ["stow_places[0].overrides[0].hand unlisted_place"]);
}

#[test]
fn an_item_offers_at_most_four_options() {
    let options =
        |count| String::from_iter((0..count).map(|n| format!(r#"(id: "o{n}", prompt: "Use", input: "Input.B{n}"),"#)));
    assert_eq!(of_item(&format!("options: [{}]", options(4))), NOTHING);
    assert_eq!(of_item(&format!("options: [{}]", options(5))), ["options too_many!"]);
}

#[test]
fn what_counts_only_when_drawn_needs_an_equippable_item() {
    let expected = ["weapon never_drawn", "guard never_drawn", "armor never_drawn"];
    assert_eq!(of_item("weapon: (), guard: (), armor: [()]"), expected);
    assert_eq!(of_body("", r#"default_item: "Potion""#), ["default_item not_equippable!"]);
}

#[test]
fn an_item_needs_from_one_to_all_of_its_places() {
    for fields in ["places_required: 0", "places_required: 2", "hold_places: []"] {
        assert_eq!(of_item(&format!("equippable: ({fields})")), ["equippable.places_required out_of_range!"]);
    }
}

#[test]
fn a_two_hander_should_not_ask_to_move() {
    let item = r#"equippable: (places_required: 2, hold_places: [(place: "Place.Main"), (place: "Place.Off", moves_to_earlier: true)])"#;
    assert_eq!(of_item(item), ["equippable.hold_places[1].moves_to_earlier never_moves"]);
}

#[test]
fn a_places_socket_should_be_on_the_body() {
    assert_eq!(of_body(r#"places: [(place: "Place.Main", socket: "claw")],"#, ""), ["places[0].socket unknown_socket"]);
}

#[test]
fn a_body_should_have_the_places_to_hold_and_to_hang_its_starting_items() {
    assert_eq!(of_body("", r#"items: ["Maul", "Helmet"]"#), ["items[1] missing_place"]);
    for setting in ["belt: [()]", "shows_carried: true"] {
        assert_eq!(of_body("", &format!(r#"items: ["Maul"], {setting}"#)), ["items[0] missing_place"]);
    }
}

#[test]
fn starting_items_should_fit_in_the_order_that_they_are_listed() {
    let packing = |items: &str| of_body("", &format!("capacity: 1, items: [{items}]"));
    assert_eq!(packing(r#""Bag", "Potion", "Potion""#), NOTHING);
    for items in [r#""Bag", "Potion", "Potion", "Potion""#, r#""Potion", "Bag""#, r#""Bag", "Bag""#] {
        assert_eq!(packing(items), ["items no_room"]);
    }
    let banking = |count| of_body("", &format!(r#"items: ["Bag"], bank: [{}]"#, r#""Bag","#.repeat(count)));
    assert_eq!(banking(1023), NOTHING);
    assert_eq!(banking(1024), ["items too_many!"]);
}

#[test]
fn a_belt_that_fills_itself_should_have_slots() {
    assert_eq!(of_body("", "fills_belt: true"), ["fills_belt no_belt"]);
}
