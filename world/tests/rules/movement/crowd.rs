//! Pawns that overlap part, and then stand still.

use fracas_world::{Extensions, Id, Settings, Spawn, World};

use crate::damage::duel::*;
use crate::support::{at, feet, run, settings};

fn empty() -> World {
    DUEL.empty(Extensions::default(), settings())
}

fn gap(world: &World, a: Id, b: Id) -> f64 {
    let ([ax, ay], [bx, by]) = (feet(world, a), feet(world, b));
    (ax - bx).hypot(ay - by)
}

#[test]
fn two_who_overlap_part_along_the_line_between_them() {
    let mut world = empty();
    let [a, b] = [0.0, 50.0].map(|x| world.spawn("Foe", at(x, 0.0, 0.0)).unwrap());
    run(&mut world, 50);
    assert!((69.9..=90.0).contains(&gap(&world, a, b)), "{}", gap(&world, a, b));
    assert_eq!([a, b].map(|id| feet(&world, id)[1]), [0.0; 2]);
}

#[test]
fn a_pile_on_one_spot_parts_and_comes_to_rest() {
    for (count, tick_rate) in [(2, 100), (7, 60), (40, 30), (12, 5)] {
        let mut world = DUEL.empty(Extensions::default(), Settings { tick_rate, ..settings() });
        let ids: Vec<_> = (0..count).map(|_| world.spawn("Foe", at(0.0, 0.0, 0.0)).unwrap()).collect();
        run(&mut world, tick_rate * 8);
        for (&a, &b) in ids.iter().flat_map(|a| ids.iter().map(move |b| (a, b))).filter(|(a, b)| a < b) {
            assert!(
                (69.9..1000.0).contains(&gap(&world, a, b)),
                "{count}: {a} and {b} are {} apart",
                gap(&world, a, b)
            );
        }
        let places = |world: &World| ids.iter().map(|&id| feet(world, id)).collect::<Vec<_>>();
        let before = places(&world);
        run(&mut world, tick_rate);
        assert_eq!(places(&world), before);
    }
}

#[test]
fn one_put_down_on_another_steps_off() {
    let mut world = DUEL.world();
    run(&mut world, 30);
    world.set_pose(FOE, at(10.0, 0.0, 0.0).pose).unwrap();
    run(&mut world, 50);
    assert!(gap(&world, HERO, FOE) >= 69.9);
}

#[test]
fn props_and_those_on_another_floor_push_nobody() {
    let mut world = Duel { hero: "radius: 500", ..DUEL }.empty(Extensions::default(), settings());
    let ids = [("Foe", 0.0), ("Crate", 0.0), ("Foe", 300.0)]
        .map(|(kind, z)| world.spawn(kind, Spawn::at([0.0, 0.0, z], [1.0, 0.0, 0.0])).unwrap());
    run(&mut world, 50);
    assert_eq!(ids.map(|id| feet(&world, id)), [[0.0; 2]; 3]);
}

#[test]
fn one_that_the_host_moves_stands_its_ground() {
    let mut world = empty();
    let rock = world.spawn("Foe", Spawn { host_moves: true, ..at(0.0, 0.0, 0.0) }).unwrap();
    let other = world.spawn("Foe", at(30.0, 0.0, 0.0)).unwrap();
    run(&mut world, 50);
    assert_eq!([rock, other].map(|id| feet(&world, id)), [[0.0, 0.0], [70.0, 0.0]]);
}

#[test]
fn a_walker_shoves_one_who_stands_in_its_way_and_does_not_pass_through() {
    for wait in 20..30 {
        let mut world = DUEL.world();
        run(&mut world, wait);
        world.steer(HERO, [1.0, 0.0, 0.0]).unwrap();
        for _ in 0..100 {
            run(&mut world, 1);
            assert!(feet(&world, FOE)[0] > feet(&world, HERO)[0], "{:?}", feet(&world, HERO));
        }
        assert!(feet(&world, FOE)[0] > 150.0);
    }
}

#[test]
fn two_who_stand_still_make_room_for_one_wedged_between_them() {
    let mut world = DUEL.world();
    run(&mut world, 30);
    let wedged = world.spawn("Foe", at(50.0, 0.0, 0.0)).unwrap();
    run(&mut world, 200);
    assert!([HERO, FOE].iter().all(|&id| gap(&world, id, wedged) >= 69.9));
}

#[test]
fn one_that_the_host_moves_is_never_asked_to_give_way() {
    let mut world = empty();
    let rocks = [0.0, 30.0].map(|x| world.spawn("Foe", Spawn { host_moves: true, ..at(x, 0.0, 0.0) }).unwrap());
    for _ in 0..20 {
        run(&mut world, 1);
        assert_eq!(rocks.map(|id| world.character(id).unwrap().wanted_pose().position[0]), [0.0, 30.0]);
    }
}

#[test]
fn the_smallest_pawn_and_the_latest_comer_step_off_too() {
    for (radius, gone) in [(0.5, 0), (35.0, 200)] {
        let mut world = Duel { hero: &format!("radius: {radius}"), ..DUEL }.empty(Extensions::default(), settings());
        for _ in 0..gone {
            let id = world.spawn("Foe", at(0.0, 0.0, 0.0)).unwrap();
            world.despawn(id).unwrap();
        }
        world.spawn("Foe", Spawn { host_moves: true, ..at(0.0, 0.0, 0.0) }).unwrap();
        let id = world.spawn("Hero", at(34.0, 0.0, 0.0)).unwrap();
        run(&mut world, 50);
        assert_eq!(feet(&world, id), [35.0 + radius, 0.0]);
    }
}
