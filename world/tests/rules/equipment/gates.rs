//! When a change may start, what stops one, and what it holds up.

use fracas_world::ItemRefusal::{Blocked, CancelTag, Changing, InMove, NotEquippable, Occupied};
use fracas_world::{Change, ItemId, Storage, World};

use super::rig::*;

const ATTACK: &str = "Input.LightAttack";
const STAGGER: &str = "State.Stagger.Heavy";
const FLINCHES: &str = r#"cancel_tags: ["State.Stagger"]"#;

/// A sword is in hand, and a maul hangs.
fn armed(setting: &str) -> (World, [ItemId; 2]) {
    let more = r#"effects: {"Jolt": (tags: ["State.Stagger"], duration: 0.01)}"#;
    let mut world = Rig { body: &format!("{SHOWN} {setting}"), more, ..RIG }.world();
    let ([sword], [maul]) = (arm(&mut world, ["Sword"]), give(&mut world, ["Maul"]));
    run(&mut world, 1);
    (world, [sword, maul])
}

/// That maul is being drawn, and so many ticks have passed.
fn swapping(setting: &str, ticks: u32) -> (World, [ItemId; 2]) {
    let (mut world, items) = armed(setting);
    assert_eq!(draw(&mut world, items[1]), Change::Started);
    run(&mut world, ticks);
    (world, items)
}

#[test]
fn a_change_during_a_move_is_refused_and_forgotten() {
    let (mut world, [_, maul]) = armed("");
    press(&mut world, ATTACK);
    run(&mut world, 1);
    assert_eq!((hero(&world).can_change_equipment(), draw(&mut world, maul)), (Err(InMove), refused(InMove)));
    assert_eq!(log(&mut world, 200, &["refused", "reach", "equip"]), ["1 item_refused Maul in_move"]);
}

#[test]
fn a_body_that_allows_it_reaches_while_its_move_plays_on() {
    let (mut world, [_, maul]) = armed("changes_during_moves: true");
    press(&mut world, ATTACK);
    run(&mut world, 1);
    assert_eq!(draw(&mut world, maul), Change::Started);
    assert_eq!(log(&mut world, 50, &["move", "equipped"]), ["30 move_ended Slash cut", "30 unequipped Sword"]);
    assert_eq!(health(&world, FOE), 80.0);
}

#[test]
fn another_change_is_refused_until_the_last_clip_has_ended() {
    let (mut world, [sword, _]) = swapping("", 1);
    assert_eq!(stow(&mut world, sword), refused(Changing));
    run(&mut world, 2 * REACH - 2);
    assert_eq!(draw(&mut world, sword), refused(Changing));
    run(&mut world, 1);
    assert_eq!(draw(&mut world, sword), Change::Started);
}

#[test]
fn the_blocking_tag_refuses_draws_stows_and_drops_but_not_instant_calls() {
    let (mut world, [sword, maul]) = armed("changes_during_moves: true");
    world.add_tag(HERO, "State.EquipmentBlocked").unwrap();
    assert_eq!(hero(&world).can_change_equipment(), Err(Blocked));
    let changes = [draw(&mut world, maul), stow(&mut world, sword), world.drop_item(HERO, sword).unwrap()];
    assert_eq!(changes, [refused(Blocked); 3]);
    equip(&mut world, maul);
    assert_eq!(driver(&world), "Maul");
    world.unequip(HERO, maul).unwrap();
    assert_eq!(driver(&world), "Fists");
}

#[test]
fn gaining_the_blocking_tag_or_an_unlisted_one_lets_a_change_finish() {
    let (mut world, _) = swapping("", 10);
    ["State.EquipmentBlocked", STAGGER].iter().for_each(|tag| world.add_tag(HERO, tag).unwrap());
    run(&mut world, 2 * REACH);
    assert_eq!(driver(&world), "Maul");
}

#[test]
fn a_cancel_tag_keeps_the_steps_that_have_committed_and_refuses_new_changes() {
    for (ticks, left_with) in [(COMMIT - 1, "Sword"), (COMMIT, "Fists"), (REACH + COMMIT, "Maul")] {
        let (mut world, [sword, _]) = swapping(FLINCHES, ticks);
        world.add_tag(HERO, STAGGER).unwrap();
        let lines = log(&mut world, 2 * REACH, &["reach"]);
        assert!(lines.len() == 1 && lines[0].starts_with("1 reach_ended") && lines[0].ends_with("cut"), "{lines:?}");
        assert_eq!((driver(&world), draw(&mut world, sword)), (left_with.into(), refused(CancelTag)));
    }
}

#[test]
fn a_cancel_tag_counts_however_briefly_it_is_held() {
    let by_call = |world: &mut World| world.add_tag(HERO, STAGGER).and_then(|()| world.remove_tag(HERO, STAGGER));
    for jolt in [by_call, |world: &mut World| world.apply_effect(HERO, "Jolt")] {
        let (mut world, _) = swapping(FLINCHES, 10);
        jolt(&mut world).unwrap();
        run(&mut world, 2 * REACH);
        assert_eq!(driver(&world), "Sword");
    }
}

#[test]
fn a_cancel_tag_that_a_clip_holds_for_only_its_first_tick_counts() {
    let more = r#"clips: {"Wince": (length: 0.1, windows: [(end: 0.01, kind: tags(["State.Stagger"]))])},
        abilities: {"Wince": (clip: "Wince")}, ability_sets: {"Own": (abilities: [(ability: "Wince", input: "Input.Dodge")])}"#;
    let mut world = Rig { body: &format!("{SHOWN} {FLINCHES}"), hero: r#"ability_set: "Own""#, more, ..RIG }.world();
    let [sword] = give(&mut world, ["Sword"]);
    draw(&mut world, sword);
    run(&mut world, 10);
    press(&mut world, "Input.Dodge");
    assert_eq!(log(&mut world, REACH, &["reach", "equipped"]), ["1 reach_ended DrawLeft cut"]);
}

#[test]
fn no_move_starts_before_the_last_commit_and_one_after_it_cuts_the_reach() {
    let (mut world, _) = swapping("", 1);
    for wait in [0, REACH + COMMIT - 3] {
        run(&mut world, wait);
        press(&mut world, ATTACK);
        assert_eq!(
            said(&mut world, &["input", "move"]),
            ["input_processed Input.LightAttack pressed blocked by a reach"]
        );
    }
    press(&mut world, ATTACK);
    assert_eq!(said(&mut world, &["move", "reach"]), ["reach_ended DrawMaul cut", "move_started Smash"]);
}

#[test]
fn with_blocking_off_a_move_starts_and_the_change_goes_on() {
    let (mut world, _) = swapping("blocks_moves: false", 1);
    assert_eq!(move_on(&mut world, ATTACK), "Slash");
    assert_eq!((driver(&world), move_on(&mut world, ATTACK)), ("".into(), "".into()));
    run(&mut world, REACH);
    assert_eq!(driver(&world), "Maul");
}

#[test]
fn an_instant_call_works_in_a_move() {
    let (mut world, [_, maul]) = armed("");
    press(&mut world, ATTACK);
    run(&mut world, 1);
    equip(&mut world, maul);
    assert_eq!((driver(&world), hero(&world).current_move()), ("Maul".into(), None));
}

#[test]
fn an_instant_call_cancels_a_running_change() {
    let (mut world, _) = swapping("", 10);
    arm(&mut world, ["Helmet"]);
    assert_eq!(log(&mut world, 2 * REACH, &["reach"]), ["1 reach_ended StowLeft cut"]);
    assert_eq!(move_on(&mut world, ATTACK), "Slash");
    let (mut world, [sword, _]) = swapping("", 10);
    world.unequip(HERO, sword).unwrap();
    run(&mut world, 2 * REACH);
    assert_eq!(drawn(&world), ["Fists"]);
}

#[test]
fn an_instant_call_that_is_refused_lets_a_change_finish() {
    let (mut world, _) = swapping("", 10);
    let [potion, other] = give(&mut world, ["Potion", "Maul"]);
    assert_eq!(world.equip(HERO, potion, None), Ok(Err(NotEquippable)));
    assert_eq!(world.equip_if_free(HERO, other), Ok(Err(Occupied)));
    run(&mut world, 2 * REACH);
    assert_eq!(driver(&world), "Maul");
}

#[test]
fn losing_the_item_that_is_to_be_drawn_stops_the_change() {
    let banked = |world: &mut World, item| world.move_item(HERO, item, Storage::Bank).unwrap().unwrap();
    for lose in [banked, |world: &mut World, item| world.remove_item(HERO, item).unwrap()] {
        let (mut world, [_, maul]) = swapping("", REACH + 1);
        lose(&mut world, maul);
        assert_eq!((hero(&world).reach().is_none(), move_on(&mut world, ATTACK)), (true, "Punch".into()));
    }
}
