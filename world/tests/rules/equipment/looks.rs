//! What the host is told to show, and on which socket.

use std::assert_matches;

use fracas_world::{Attachment, Error, Event, World, seconds};

use super::rig::*;

pub fn attachments(world: &mut World, ticks: u32) -> Vec<Attachment> {
    let attached = |event| if let Event::ItemAttached(it) = event { Some(*it) } else { None };
    run(world, ticks).into_iter().filter_map(attached).collect()
}

/// Each one's look, socket and blend.
fn shown(world: &mut World, ticks: u32) -> Vec<String> {
    let line = |it: &Attachment| {
        let [look, socket] = [&it.look, &it.socket].map(|name| name.as_deref().unwrap_or("-"));
        format!("{look} {socket} {}", it.blend.seconds())
    };
    attachments(world, ticks).iter().map(line).collect()
}

#[test]
fn a_look_follows_its_item_and_blends_only_at_a_commit() {
    let mut world = body("shows_carried: true");
    let [sword] = give(&mut world, ["Sword"]);
    assert_eq!(shown(&mut world, 1), ["Sheathed spine 0"]);
    draw(&mut world, sword);
    assert_eq!(shown(&mut world, REACH), ["Blade hand_r 0.15"]);
    world.unequip(HERO, sword).unwrap();
    assert_eq!(shown(&mut world, 1), ["Sheathed spine 0"]);
}

#[test]
fn a_sword_that_changes_hands_at_anothers_commit_does_so_at_once() {
    let mut world = body("shows_carried: true");
    let [main, _] = arm(&mut world, ["Sword"; 2]);
    run(&mut world, 1);
    stow(&mut world, main);
    assert_eq!(shown(&mut world, REACH), ["Sheathed spine 0.15", "Blade hand_r 0"]);
}

#[test]
fn seats_worn_looks_and_a_clips_own_blend_pass_through() {
    let more = r#"clips: {"Don": (length: 0.5, commit_blend: 0.4, notifies: [(name: "Commit", at: 0.1)])},
        items: {"Hood": (
            equippable: (hold_places: [(place: "Place.Head", seat: (position: (1, 2, 3)))]),
            stow_places: [(place: "Place.Back", draw_clip: "Don")], worn_looks: ["Cloth"],
        )}"#;
    let mut world = Rig { body: "shows_carried: true", more, ..RIG }.world();
    let [hood] = give(&mut world, ["Hood"]);
    draw(&mut world, hood);
    let [hung, worn] = &attachments(&mut world, 10)[..] else { panic!("it hangs, and is worn on the tenth tick") };
    assert!(hung.is_stowed && hung.worn_looks.is_empty());
    assert_eq!((worn.seat.position, worn.seat.scale, worn.blend), ([1.0, 2.0, 3.0], [1.0; 3], seconds(0.4)));
    assert_eq!(worn.worn_looks, ["Cloth"]);
}

#[test]
fn each_kind_of_missing_socket_has_its_fallback_and_warns_once() {
    for (own, preferred, expected, warnings) in [
        (r#"socket: "hand_r""#, r#"socket: "spine""#, "Mesh spine 0", 0),
        (r#"socket: "hand_r""#, r#"socket: "claw""#, "Mesh hand_r 0", 1),
        (r#"socket: "claw""#, "", "- claw 0", 1),
        ("", "", "Mesh - 0", 1),
    ] {
        let places = &format!(r#"places: [(place: "Place.Main", {own})],"#);
        let more = &format!(
            r#"items: {{"Axe": (equippable: (hold_places: [(place: "Place.Main", {preferred})]), look: "Mesh")}}"#
        );
        let mut world = Rig { places, more, ..RIG }.world();
        arm(&mut world, ["Axe"; 2]);
        assert_eq!(shown(&mut world, 1), [expected; 2]);
        assert_eq!(world.events().iter().filter(|it| matches!(it, Event::Warning { .. })).count(), warnings);
    }
}

#[test]
fn a_released_look_is_never_detached_and_the_next_draw_has_a_new_one() {
    let mut world = body("");
    let [sword] = arm(&mut world, ["Sword"]);
    run(&mut world, 1);
    world.release_look(HERO, sword).unwrap();
    stow(&mut world, sword);
    assert_eq!(said(&mut world, &["tached"]), NOTHING);
    assert_matches!(world.release_look(HERO, sword), Err(Error::Lacks { .. }));
    draw(&mut world, sword);
    stow(&mut world, sword);
    assert_eq!(said(&mut world, &["tached"]), ["item_attached Sword Place.Main", "item_detached Sword"]);
}

#[test]
fn only_the_look_that_is_named_is_released_and_never_one_that_hangs() {
    let mut world = body("shows_carried: true");
    let ([_, dagger], [maul]) = (arm(&mut world, ["Sword", "Dagger"]), give(&mut world, ["Maul"]));
    world.release_look(HERO, dagger).unwrap();
    let error = world.release_look(HERO, maul).unwrap_err();
    assert_eq!(error.to_string(), format!("character 1 has no drawn item {}", maul.0));
    let mut places = Vec::from_iter(hero(&world).attachments().into_iter().map(|it| it.place));
    places.sort();
    assert_eq!(places, ["Place.Back", "Place.Main"]);
}
