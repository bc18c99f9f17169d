//! Under ggrs's sync test, which rolls back 8 ticks on every tick, no state differs from its first time.

use std::assert_matches;

use fracas_scenarios::{Adjustments, Bookmark, Run, Scenario};
use fracas_world::{EventKind, Id};
use ggrs::{Config, GgrsError, GgrsRequest, PredictRepeatLast, SessionBuilder};

use crate::support::{finish, start};

const ROLLBACK: usize = 8;
const KEYS: [&str; 6] = ["MouseLeft", "MouseRight", "Q", "Space", "E", "2"];

struct Game;

impl Config for Game {
    /// A bit for each key that is down.
    type Input = u8;
    type InputPredictor = PredictRepeatLast;
    type State = Bookmark;
    type Address = ();
}

/// `advance` runs one tick with the player's input.
fn sync_test(
    run: &mut Run,
    mut input: impl FnMut() -> u8,
    mut advance: impl FnMut(&mut Run, u8),
) -> Result<usize, GgrsError> {
    let builder = SessionBuilder::<Game>::new().with_num_players(1)?.with_max_prediction_window(ROLLBACK + 1);
    let (mut session, mut rollbacks) = (builder.with_check_distance(ROLLBACK).start_synctest_session()?, 0);
    while !run.is_over() {
        session.add_local_input(0, input())?;
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, Some(run.bookmark().unwrap()), Some(run.world.hash().into()))
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    run.go_to(&cell.load().unwrap()).unwrap();
                    rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => advance(run, inputs[0].0),
            }
        }
    }
    Ok(rollbacks)
}

#[test]
fn the_arena_and_a_small_brawl_end_as_they_do_with_no_rollback() {
    let small = Adjustments { crowd: Some(80), seconds: Some(fracas_world::seconds(10.0)), seed: None };
    for scenario in [Scenario::open("arena").unwrap(), Scenario::open("brawl").unwrap().adjusted(small).unwrap()] {
        let (mut run, straight) = (start(scenario.clone()), finish(start(scenario)));
        let rollbacks = sync_test(&mut run, || 0, |run, _| _ = run.step().unwrap()).unwrap();
        assert_eq!((run.world.hash(), run.failures()), (straight.world.hash(), vec![]));
        assert_eq!(rollbacks as u64, run.world.ticks() - ROLLBACK as u64 - 1);
        assert!(run.count(EventKind::PlayStarted) >= 5);
    }
}

#[test]
fn so_does_the_arena_with_a_player_at_the_keys() {
    let (mut run, mut rng, mut down) = (start(Scenario::open("arena").unwrap()), oorandom::Rand32::new(1), 0);
    let mash = || {
        down ^= (1_u64 << rng.rand_range(0..40)) as u8;
        down
    };
    let advance = |run: &mut Run, down: u8| {
        for (bit, key) in KEYS.into_iter().enumerate() {
            if down >> bit & 1 == 1 { run.world.key_down(Id(1), key) } else { run.world.key_up(Id(1), key) }.unwrap();
        }
        run.step().unwrap();
    };
    sync_test(&mut run, mash, advance).unwrap();
    assert!(run.count(EventKind::InputProcessed) > 100);
}

#[test]
fn state_that_is_kept_outside_the_world_is_caught() {
    let (mut run, mut calls) = (start(Scenario::open("arena").unwrap()), 0.0);
    let leak = |run: &mut Run, _| {
        calls += 1.0;
        run.world.steer(Id(5), [calls, 1e4, 0.0]).and_then(|()| run.step().map(drop)).unwrap();
    };
    assert_matches!(sync_test(&mut run, || 0, leak), Err(GgrsError::MismatchedChecksum { .. }));
}

#[test]
fn going_to_a_bookmark_leaves_no_news_of_another_tick() {
    let mut run = start(Scenario::open("execution").unwrap());
    run.step().unwrap();
    let (bookmark, had_news) = (run.bookmark().unwrap(), run.news(None).next().is_some());
    for ticks in [0, 30] {
        (0..ticks).for_each(|_| _ = run.step().unwrap());
        run.go_to(&bookmark).unwrap();
        assert!(had_news && run.news(None).next().is_none());
    }
}
