//! A game's own plans, and its own conditions.

use std::sync::Arc;

use fracas_world::ItemRefusal::Vetoed;
use fracas_world::{Change, CharacterRef, EquipStep, Id, ItemId, Name, Planner, Storage, World};

use super::rig::*;

/// It edits the usual steps of a draw, and acts on their notes.
struct Editor {
    edit: fn(&mut Vec<EquipStep>),
    committed: fn(&mut World, &str),
}

impl Planner for Editor {
    fn plan_draw(&self, who: CharacterRef, item: ItemId, place: Option<&str>) -> Option<Vec<EquipStep>> {
        let mut steps = who.usual_draw_plan(item, place).ok()?;
        (self.edit)(&mut steps);
        Some(steps)
    }

    fn committed(&self, world: &mut World, _who: Id, note: &Name) {
        (self.committed)(world, note);
    }
}

fn planned(planner: impl Planner + 'static) -> World {
    let body = &format!(r#"{SHOWN} planner: "Own", cancel_tags: ["State.Stagger"]"#);
    Rig { body, ..RIG }.coded(|it| _ = it.planners.add("Own", Arc::new(planner)))
}

/// A maul is being drawn over a sword.
fn swapping(edit: fn(&mut Vec<EquipStep>), committed: fn(&mut World, &str)) -> (World, Change) {
    let mut world = planned(Editor { edit, committed });
    let (_, [maul]) = (arm(&mut world, ["Sword"]), give(&mut world, ["Maul"]));
    run(&mut world, 1);
    let change = draw(&mut world, maul);
    (world, change)
}

fn note_first(steps: &mut [EquipStep]) {
    steps[0].note = Some("first".into());
}

#[test]
fn one_step_can_stow_and_draw_and_its_note_comes_back_after_the_change() {
    let merge = |steps: &mut Vec<EquipStep>| {
        steps[0].outgoing = steps.remove(0).outgoing;
        steps[0].note = Some("State.Menu".into());
    };
    let (mut world, _) = swapping(merge, |world, note| {
        assert_eq!(drawn(world), ["Maul"]);
        world.add_tag(HERO, note).unwrap();
    });
    let expected = ["1 reach_started DrawMaul", "30 unequipped Sword", "30 equipped Maul"];
    assert_eq!(log(&mut world, COMMIT, &["reach", "equipped"]), expected);
    assert!(has(&world, HERO, "State.Menu"));
}

#[test]
fn a_planner_is_told_the_place_and_can_refuse_without_anything_leaving_the_bank() {
    struct RightHanded;
    impl Planner for RightHanded {
        fn plan_draw(&self, who: CharacterRef, item: ItemId, place: Option<&str>) -> Option<Vec<EquipStep>> {
            who.usual_draw_plan(item, place).ok().filter(|_| place != Some("Place.Off"))
        }
    }
    let mut world = planned(RightHanded);
    let [sword] = give(&mut world, ["Sword"]);
    world.move_item(HERO, sword, Storage::Bank).unwrap().unwrap();
    assert_eq!([Some("Place.Off"), None].map(|place| hero(&world).can_equip(sword, place)), [Err(Vetoed), Ok(())]);
    assert_eq!(world.request_equip(HERO, sword, Some("Place.Off")), Ok(refused(Vetoed)));
    assert_eq!(hero(&world).storage_of(sword), Some(Storage::Bank));
}

#[test]
fn a_planner_can_forbid_all_changes_or_only_stows() {
    struct Cursed;
    impl Planner for Cursed {
        fn allows_change(&self, who: CharacterRef) -> bool {
            !who.has_tag("State.Menu")
        }

        fn plan_stow(&self, _: CharacterRef, _: ItemId) -> Option<Vec<EquipStep>> {
            None
        }
    }
    let mut world = planned(Cursed);
    let [ring, helmet] = give(&mut world, ["Ring", "Helmet"]);
    assert_eq!([draw(&mut world, ring), stow(&mut world, ring)], [Change::CompletedInstantly, refused(Vetoed)]);
    world.add_tag(HERO, "State.Menu").unwrap();
    assert_eq!((hero(&world).can_change_equipment(), draw(&mut world, helmet)), (Err(Vetoed), refused(Vetoed)));
}

#[test]
fn a_planner_with_no_plans_of_its_own_leaves_the_usual_ones() {
    struct Silent;
    impl Planner for Silent {}

    let mut world = planned(Silent);
    let [sword] = give(&mut world, ["Sword"]);
    draw(&mut world, sword);
    assert_eq!(
        log(&mut world, REACH, &["reach_started", "driver"]),
        ["1 reach_started DrawLeft", "30 driver_changed Sword"]
    );
    stow(&mut world, sword);
    assert_eq!(
        log(&mut world, REACH, &["reach_started", "driver"]),
        ["1 reach_started StowLeft", "30 driver_changed Fists"]
    );
}

#[test]
fn a_step_whose_clip_does_not_exist_is_instant_and_warns() {
    let (mut world, change) =
        swapping(|steps| steps.iter_mut().for_each(|it| it.clip = Some("Lost".into())), |_, _| {});
    assert_eq!((change, driver(&world)), (Change::CompletedInstantly, "Maul".into()));
    assert_eq!(said(&mut world, &["warning"]).len(), 1);
}

#[test]
fn a_step_that_names_no_real_item_or_place_draws_nothing() {
    let edits: [fn(&mut Vec<EquipStep>); 3] = [
        |steps| steps[1].incoming = Some(ItemId(99)),
        |steps| steps[1].place = Some("Place.Head".into()),
        |steps| steps[1].place = Some("Nonsense".into()),
    ];
    for edit in edits {
        let (mut world, _) = swapping(edit, |_, _| {});
        run(&mut world, 2 * REACH);
        assert_eq!(drawn(&world), ["Fists"]);
    }
}

#[test]
fn a_plan_that_forgets_a_stow_still_leaves_one_item_in_each_place() {
    let (mut world, _) = swapping(|steps| _ = steps.remove(0), |_, _| {});
    run(&mut world, COMMIT);
    assert_eq!(drawn(&world), ["Maul"]);
}

#[test]
fn a_cancel_tag_from_one_instant_step_stops_the_next() {
    let edit = |steps: &mut Vec<EquipStep>| {
        steps.iter_mut().for_each(|it| it.clip = None);
        note_first(steps);
    };
    let (world, _) = swapping(edit, |world, _| world.add_tag(HERO, "State.Stagger").unwrap());
    assert_eq!(drawn(&world), ["Fists"]);
}

#[test]
fn a_commit_can_replace_its_own_change_with_another() {
    let (mut world, _) = swapping(
        |steps| steps.iter_mut().filter(|it| it.outgoing.is_some()).for_each(|it| it.note = Some("stowed".into())),
        |world, _| {
            world.cancel_change(HERO).unwrap();
            let sword = hero(world).items()[0].0.id;
            assert_eq!(draw(world, sword), Change::Started);
        },
    );
    let expected = ["30 reach_ended StowLeft cut", "30 reach_started DrawLeft", "80 reach_ended DrawLeft"];
    assert_eq!(log(&mut world, 3 * REACH, &["reach"])[1..], expected);
    assert_eq!(drawn(&world), ["Sword"]);
}

#[test]
fn a_commit_can_despawn_its_character() {
    let (mut world, _) = swapping(|steps| note_first(steps), |world, _| world.despawn(HERO).unwrap());
    assert_eq!(
        log(&mut world, 2 * REACH, &["reach_ended", "despawned"]),
        ["30 reach_ended StowLeft cut", "30 despawned"]
    );
    assert_eq!(loose(&world), ["Sword", "Maul"]);
}
