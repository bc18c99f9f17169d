//! The manual's set-up is sound content, and plays as the page says.

use fracas_world::{World, seconds};

use super::stage::*;
use crate::support::{problems, world};

fn example() -> &'static str {
    let (_, rest) = include_str!("../../../../docs/telegraphs.md").split_once("```ron").unwrap();
    rest.split_once("```").unwrap().0
}

fn scene(example: &str) -> World {
    let mut world = facing(world(example), "Bandit");
    press(&mut world, FOE, "Input.HeavyAttack");
    world
}

#[test]
fn the_example_has_no_problems() {
    assert_eq!(problems(example()), NOTHING);
}

#[test]
fn the_hero_is_shown_a_cross_over_the_windup() {
    let mut world = scene(example());
    assert_eq!(log(&mut world, 20), ["20 shown Cross"]);
    assert_eq!(marker(&world).time_to_impact, seconds(0.6));
    assert!(has(&world, FOE, "Attack.Unblockable"));
    assert_eq!(log(&mut world, 100), ["80 hidden Cross"]);
}

#[test]
fn other_tags_on_the_config_bring_the_other_markers() {
    for (tags, presenter) in [(r#"["Attack.Counterable"]"#, "Counter"), ("[]", "Flare")] {
        let mut world = scene(&example().replace(r#"30, tags: ["Attack.Unblockable"]"#, &format!("30, tags: {tags}")));
        run(&mut world, 20);
        assert_eq!(presenters(&world), [presenter]);
    }
}
