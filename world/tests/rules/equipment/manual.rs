//! The manual's swordsman is sound content, and plays as the page says.

use super::rig::*;
use crate::support::{problems, world};

fn example() -> &'static str {
    let (_, rest) = include_str!("../../../../docs/equipment.md").split_once("```ron").unwrap();
    rest.split_once("```").unwrap().0
}

#[test]
fn the_example_has_no_problems() {
    assert_eq!(problems(example()), NOTHING);
}

#[test]
fn the_belt_key_hangs_the_sword_up_and_draws_it_again() {
    let mut world = world(example());
    world.spawn("Hero", at(0.0, 0.0, 0.0)).unwrap();
    world.spawn("Bandit", at(100.0, 0.0, 180.0)).unwrap();
    assert_eq!((move_on(&mut world, "Input.LightAttack"), health(&world, FOE)), ("Slash".into(), 75.0));
    press(&mut world, "Input.Belt.1");
    assert_eq!(log(&mut world, 60, &["attached"]), ["30 item_attached Sword Place.Back stowed"]);
    assert_eq!(move_on(&mut world, "Input.LightAttack"), "");
    press(&mut world, "Input.Belt.1");
    assert_eq!(log(&mut world, 60, &["attached"]), ["30 item_attached Sword Place.Main"]);
    assert_eq!(move_on(&mut world, "Input.LightAttack"), "Slash");
}
