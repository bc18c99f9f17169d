//! The manual's execution is sound content, and plays as the page says.

use fracas_world::{Blow, World};

use super::stage::*;
use crate::support::{problems, world};

fn example() -> &'static str {
    let (_, rest) = include_str!("../../../../docs/paired-actions.md").split_once("```ron").unwrap();
    rest.split_once("```").unwrap().0
}

fn scene() -> World {
    with(world(example()), &[("Hero", 0, 0, 0), ("Bandit", 110, 0, 180), ("Bandit", 0, 180, 0)])
}

#[test]
fn the_example_has_no_problems() {
    assert_eq!(problems(example()), NOTHING);
}

#[test]
fn with_nobody_staggered_the_execution_is_refused() {
    let mut world = scene();
    press(&mut world, A, "Input.Execute");
    assert_eq!(log(&mut world, 1, &["play", "refused"]), ["1 refused 1 target_tags"]);
}

#[test]
fn the_execution_takes_the_staggered_enemy_whom_nobody_else_can_hit_until_it_is_over() {
    let mut world = scene();
    world.add_tag(C, "State.Staggered").unwrap();
    press(&mut world, A, "Input.Execute");
    assert_eq!(log(&mut world, 50, &["play"]), ["1 play Execution"]);
    assert_eq!((feet(&world, C), yaw(&world, A), yaw(&world, C)), ([0.0, 110.0], 90, 270));
    world.strike(Blow::new("Fatal", B, C)).unwrap();
    assert_eq!(log(&mut world, 99, &["missed", "damage"]), ["51 missed 3 Intangible", "90 damage 100 to 3 by 1"]);
    assert!(has(&world, C, "State.Intangible") && clip(&world, C).is_empty());
    assert_eq!(log(&mut world, 1, &["over"]), ["150 over"]);
    assert!(!has(&world, C, "State.Intangible"));
}
