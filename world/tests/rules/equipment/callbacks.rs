//! An item's own code, which may call back into the world.

use std::sync::Arc;

use fracas_world::{Ability, Error, Id, ItemId, ItemScript, World, seconds};

use super::looks::attachments;
use super::rig::*;

type Act = fn(&mut World, ItemId);
const IDLE: Act = |_, _| {};

struct Script(Diary, [Act; 2]);

impl ItemScript for Script {
    fn equipped(&self, world: &mut World, _holder: Id, item: ItemId) {
        self.0.write("on");
        self.1[0](world, item);
    }

    fn unequipped(&self, world: &mut World, _holder: Id, item: ItemId) {
        self.0.write("off");
        self.1[1](world, item);
    }
}

/// An ability that draws its owner's first item as it ends.
struct Recall;

impl Ability for Recall {
    fn ended(&self, world: &mut World, _owner: Id, _is_cancelled: bool) {
        equip(world, hero(world).items()[0].0.id);
    }
}

/// The hero carries a relic, which does one thing as it is drawn and another as it is put away.
fn relic(on: Act, off: Act) -> (World, ItemId, Diary) {
    let more = r#"items: {"Relic": (
            equippable: (script: "Relic", ability_sets: ["Relic"], tags: ["Gear.Relic"]),
            stow_places: [(place: "Place.Back", draw_clip: "DrawMaul", stow_clip: "StowMaul")],
        )},
        ability_sets: {"Relic": (abilities: [(ability: "Recall")])},
        abilities: {"Recall": (lasts: until_ended, does: custom("Recall"))}"#;
    let diary = Diary::default();
    let mut world = Rig { body: "shows_carried: true", more, ..RIG }.coded(|it| {
        it.item_scripts.add("Relic", Arc::new(Script(diary.clone(), [on, off])));
        it.abilities.add("Recall", Arc::new(Recall));
    });
    let [item] = give(&mut world, ["Relic"]);
    run(&mut world, 1);
    (world, item, diary)
}

/// Whether it has the relic's tag, and its ability.
fn gifts(world: &World) -> [bool; 2] {
    [has(world, HERO, "Gear.Relic"), hero(world).ability_level("Recall").is_some()]
}

#[test]
fn a_script_hears_of_each_way_that_its_item_goes() {
    let ways: [Act; 5] = [
        |world, item| _ = stow(world, item),
        |world, item| _ = world.drop_item(HERO, item).unwrap(),
        |world, item| world.remove_item(HERO, item).unwrap(),
        |world, _| _ = arm(world, ["Maul"]),
        |world, _| world.despawn(HERO).unwrap(),
    ];
    for way in ways {
        let (mut world, item, diary) =
            relic(|world, _| assert_eq!(gifts(world), [true; 2]), |world, _| assert!(!has(world, HERO, "Gear.Relic")));
        equip(&mut world, item);
        way(&mut world, item);
        run(&mut world, REACH);
        assert_eq!(diary.take(), ["on", "off"]);
    }
}

#[test]
fn an_item_can_destroy_itself_as_it_is_drawn() {
    let (mut world, item, diary) = relic(|world, item| world.remove_item(HERO, item).unwrap(), IDLE);
    draw(&mut world, item);
    let expected = ["30 equipped Relic", "30 unequipped Relic", "30 item_detached Relic", "30 item_removed Relic"];
    assert_eq!(log(&mut world, REACH, &["equipped", "item"]), expected);
    assert_eq!((diary.take().len(), gifts(&world), hero(&world).can_change_equipment()), (2, [false; 2], Ok(())));
}

#[test]
fn a_cursed_item_can_draw_itself_again_but_cannot_hold_up_a_despawn() {
    let (mut world, item, diary) = relic(IDLE, |world, item| _ = world.equip(HERO, item, None));
    equip(&mut world, item);
    arm(&mut world, ["Maul"]);
    assert_eq!((drawn(&world).concat(), gifts(&world)), ("Relic".into(), [true; 2]));
    world.despawn(HERO).unwrap();
    assert_eq!(diary.take(), ["on", "off", "on", "off"]);
    assert_eq!(loose(&world), ["Relic", "Maul"]);
}

#[test]
fn a_scripts_calls_alternate_even_if_a_cancelled_ability_draws_its_item_again() {
    let (mut world, item, diary) = relic(IDLE, IDLE);
    equip(&mut world, item);
    world.activate(HERO, "Recall").unwrap().unwrap();
    world.unequip(HERO, item).unwrap();
    assert_eq!(diary.take(), ["on", "off", "on"]);
    assert_eq!(gifts(&world), [true; 2]);
}

#[test]
fn what_a_script_gives_a_leaving_character_is_not_lost() {
    let (mut world, item, _) = relic(IDLE, |world, _| _ = give(world, ["Potion"]));
    equip(&mut world, item);
    world.despawn(HERO).unwrap();
    assert_eq!(loose(&world), ["Relic", "Potion"]);
}

#[test]
fn a_script_can_pick_its_dropped_item_up_again() {
    let (mut world, item, _) = relic(IDLE, |world, item| world.pick_up(HERO, item).unwrap().unwrap());
    equip(&mut world, item);
    world.drop_item(HERO, item).unwrap();
    assert_eq!((owned(&world).concat(), loose(&world).len(), gifts(&world)), ("Relic".into(), 0, [false; 2]));
}

#[test]
fn a_script_that_makes_a_change_does_not_cost_the_look_its_blend() {
    let (mut world, item, _) = relic(|world, _| _ = give(world, ["Potion"]), IDLE);
    draw(&mut world, item);
    assert_eq!(Vec::from_iter(attachments(&mut world, REACH).iter().map(|it| it.blend)), [seconds(0.15)]);
}

#[test]
fn a_script_can_release_its_look_as_it_comes_or_as_it_goes() {
    let release: Act = |world, item| world.release_look(HERO, item).unwrap();
    for (on, off) in [(release, IDLE), (IDLE, release)] {
        let (mut world, item, _) = relic(on, off);
        equip(&mut world, item);
        world.remove_item(HERO, item).unwrap();
        assert_eq!(said(&mut world, &["tached"]), ["item_attached Relic Place.Main"]);
    }
}

#[test]
fn a_script_cannot_step_the_world() {
    let (mut world, item, diary) = relic(|world, _| assert_eq!(world.step().err(), Some(Error::MidTick)), IDLE);
    equip(&mut world, item);
    assert_eq!(diary.take(), ["on"]);
}
