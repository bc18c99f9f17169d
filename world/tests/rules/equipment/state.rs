//! Snapshots, stale ids and clients.

use fracas_world::{Error, Extensions, Id, ItemId, ItemRefusal, Pose, Storage, World};

use super::rig::*;
use crate::net::rig::Online;

/// The error of each call that names a character and one of its items.
fn item_calls(world: &mut World, id: Id, item: ItemId) -> Vec<Error> {
    let errors = [
        world.draw(id, item, None).err(),
        world.stow(id, item).err(),
        world.drop_item(id, item).err(),
        world.request_equip(id, item, None).err(),
        world.equip(id, item, None).err(),
        world.equip_if_free(id, item).err(),
        world.unequip(id, item).err(),
        world.set_driver(id, Some(item)).err(),
        world.remove_item(id, item).err(),
        world.move_item(id, item, Storage::Bank).err(),
        world.set_belt_slot(id, 0, Some(item)).err(),
    ];
    errors.map(Option::unwrap).into()
}

/// And of each other call that changes a character's gear.
fn other_calls(world: &mut World, id: Id, loose: ItemId) -> Vec<Error> {
    let errors = [
        world.add_item(id, "Sword").err(),
        world.cancel_change(id).err(),
        world.press_belt(id, 0).err(),
        world.set_default_item(id, None).err(),
        world.pick_up(id, loose).err(),
        world.choose_option(id, loose, "take").err(),
    ];
    errors.map(Option::unwrap).into()
}

#[test]
fn a_snapshot_from_any_point_of_a_change_has_the_same_future() {
    for ticks in [0, COMMIT - 1, COMMIT, REACH, REACH + COMMIT, 3 * REACH - 1] {
        let mut world = body(SHOWN);
        let (_, [maul]) = (arm(&mut world, ["Sword"; 2]), give(&mut world, ["Maul"]));
        lay(&mut world, "Potion", 50.0);
        draw(&mut world, maul);
        run(&mut world, ticks);
        let future = |world: &mut World| {
            let events = run(world, 3 * REACH);
            (events, give(world, ["Ring"]), move_on(world, "Input.LightAttack"), loose(world), world.hash())
        };
        let (snapshot, expected) = (world.snapshot().unwrap(), future(&mut world));
        assert_eq!(expected.2, "Smash");
        for mut other in [world, body(SHOWN)] {
            other.restore(&snapshot).unwrap();
            assert_eq!(future(&mut other), expected);
        }
    }
}

#[test]
fn an_item_that_is_gone_or_anothers_is_an_error_that_changes_nothing() {
    let mut world = body("belt: [()]");
    let rival = world.spawn("Hero", at(0.0, 500.0, 0.0)).unwrap();
    let ([gone, kept], theirs) = (give(&mut world, ["Sword"; 2]), world.add_item(rival, "Bag").unwrap().unwrap());
    world.remove_item(HERO, gone).unwrap();
    let before = world.hash();
    for item in [gone, theirs, ItemId(u64::MAX)] {
        assert!(item_calls(&mut world, HERO, item).iter().all(|it| matches!(it, Error::Lacks { id: HERO, .. })));
        assert!(world.move_item(HERO, kept, Storage::Bag(item)).is_err() && world.release_look(HERO, item).is_err());
        let on_ground = [
            world.pick_up(HERO, item).err(),
            world.choose_option(HERO, item, "take").err(),
            world.loose_contents(item).err(),
            world.remove_loose_item(item).err(),
        ];
        assert_eq!(on_ground.to_vec(), vec![Some(Error::UnknownItem(item)); 4]);
        assert_eq!(hero(&world).can_equip(item, None), Err(ItemRefusal::NotOwned));
    }
    assert_eq!(world.hash(), before);
}

#[test]
fn a_character_that_is_gone_or_has_no_equipment_is_an_error() {
    let mut world = body("belt: [()]");
    let [sword] = arm(&mut world, ["Sword"]);
    world.despawn(HERO).unwrap();
    for (id, error) in
        [(HERO, Error::UnknownCharacter(HERO)), (FOE, Error::Lacks { id: FOE, what: "equipment".into() })]
    {
        assert_eq!([item_calls(&mut world, id, sword), other_calls(&mut world, id, sword)].concat(), vec![error; 17]);
    }
    assert_eq!((world.offers(HERO), world.offers(FOE)), (Err(Error::UnknownCharacter(HERO)), Ok(vec![])));
    let foe = world.character(FOE).unwrap();
    assert!(foe.items().is_empty() && foe.driver().is_none() && foe.can_change_equipment().is_err());
}

#[test]
fn a_client_reads_equipment_and_changes_none() {
    let content = Rig { body: r#"items: ["Sword"], belt: [()]"#, ..RIG }.content();
    let mut online = Online::with(content, Extensions::default(), Default::default());
    online.server.world.spawn("Hero", at(0.0, 0.0, 0.0)).unwrap();
    online.join(HERO);
    let mut world = online.clients.remove(0).world;
    let sword = hero(&world).driver().unwrap().id;
    let mut errors = [item_calls(&mut world, HERO, sword), other_calls(&mut world, HERO, sword)].concat();
    errors.extend(world.place_item("Sword", Pose::new([0.0; 3], [1.0, 0.0, 0.0])).err());
    errors.extend(world.remove_loose_item(sword).err());
    assert_eq!(errors, vec![Error::NotAuthority; 19]);
}
