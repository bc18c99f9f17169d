//! A step gives the events of earlier calls first, and runs where and how it is told to with the same result.

use std::assert_matches;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fracas_world::Control::{Ai, Player};
use fracas_world::kernel::{Backend, Executor};
use fracas_world::{Blow, Event};

use super::{DUEL, face_off};
use crate::support::{at, feet, run, world};

#[test]
fn the_events_of_a_call_are_pending_until_the_next_step_returns_them() {
    let mut world = world(DUEL);
    let [hero, enemy] = face_off(&mut world, [Player, Ai]);
    run(&mut world, 1);
    world.strike(Blow::new("Execution", hero, enemy)).unwrap();
    let pending = world.pending_events().to_vec();
    assert_matches!(pending[..], [Event::Hit(_), .., Event::Damaged { .. }], "{pending:?}");
    assert_eq!(run(&mut world, 1), pending);
    assert_eq!(world.pending_events(), []);
}

#[test]
fn a_games_own_components_change_nothing_in_a_fight() {
    let [plain, marked] = [false, true].map(|is_marked| {
        let mut world = world(DUEL);
        let ids = [-900.0, -600.0, 0.0, 50.0].map(|x| world.spawn("Fighter", at(x, 0.0, 0.0)).unwrap());
        if is_marked {
            world.insert(ids[2], (1u8,)).unwrap();
            world.insert(ids[3], (1u32,)).unwrap();
        }
        world.key_down(ids[2], "J").unwrap();
        let events = run(&mut world, 60);
        assert_eq!(world.character(ids[3]).unwrap().health(), Some(75.0));
        assert!(feet(&world, ids[3])[0] - feet(&world, ids[2])[0] > 69.9);
        (events, world.hash())
    });
    assert_eq!(plain, marked);
}

/// Offers two threads, and counts how often it is given work.
#[derive(Default)]
struct Counting(AtomicUsize);

impl Executor for Counting {
    fn threads(&self) -> usize {
        2
    }

    fn run(&self, _: usize, work: &(dyn Fn() + Sync)) {
        self.0.fetch_add(1, Ordering::Relaxed);
        work();
    }
}

#[test]
fn a_crowd_of_4096_runs_on_the_executor_and_a_duel_does_not() {
    for (crowd, is_shared) in [(2, false), (4096, true)] {
        let (mut world, executor) = (world(DUEL), Arc::new(Counting::default()));
        world.set_executor(executor.clone());
        for n in 0..crowd {
            world.spawn("Fighter", at(f64::from(n % 64) * 200.0, f64::from(n / 64) * 200.0, 0.0)).unwrap();
        }
        run(&mut world, 1);
        assert_eq!(executor.0.load(Ordering::Relaxed) > 0, is_shared, "{crowd}");
    }
}

#[test]
fn the_worlds_kernel_has_its_characters_and_the_chosen_back_end() {
    let mut world = world(DUEL);
    let [hero, _] = face_off(&mut world, [Player, Ai]);
    for backend in Backend::available() {
        world.set_backend(backend).unwrap();
        run(&mut world, 1);
        assert_eq!((world.kernel().backend(), world.kernel().body(hero.0).is_ok()), (backend, true));
    }
}

#[test]
fn a_world_prints_as_its_ticks_and_its_head_count() {
    let mut world = world(DUEL);
    face_off(&mut world, [Player, Ai]);
    run(&mut world, 3);
    assert_eq!(format!("{world:?}"), "World { ticks: 3, characters: 2, .. }");
}
