//! The manual's example plays as its page says.

use fracas_world::{Event, Moment};

use super::duel::*;
use crate::support::{at, problems, run, world};

fn example() -> &'static str {
    include_str!("../../../../docs/damage.md").split("```ron").nth(1).unwrap().split("```").next().unwrap()
}

#[test]
fn the_example_has_no_problems() {
    assert_eq!(problems(example()), [""; 0]);
}

#[test]
fn the_example_draws_blood_and_sparks_on_a_guard() {
    for (is_guarding, left, cue) in [(false, 80.0, "Cue.Blood"), (true, 100.0, "Cue.Sparks")] {
        let mut world = world(example());
        let knight = world.spawn("Knight", at(0.0, 0.0, 0.0)).unwrap();
        let bandit = world.spawn("Bandit", at(100.0, 0.0, 180.0)).unwrap();
        if is_guarding {
            world.add_tag(bandit, "State.Guarding").unwrap();
        }
        world.inject(knight, "Input.LightAttack", Moment::Pressed).unwrap();
        let events = run(&mut world, 60);
        assert_eq!((health(&world, bandit), cue_tags(&events)), (left, vec![cue.to_owned()]));
        assert_eq!(pick!(events, Event::HitStop { who, .. } => *who), [knight, bandit]);
    }
}
