//! The rules give the figures that the manual works out, apart from any comparison with the reference.

use fracas_kernel::Refusal::{AlreadyPairing, NoCandidates, Team, TooFar};
use fracas_kernel::{Body, Frame, Kernel, Request, RowDef, Teams};

use crate::support::*;

#[test]
fn limits_are_inclusive() {
    for (x, expected) in [(310.0, Ok(2)), (310.1, Err(TooFar)), (400.0, Err(TooFar)), (400.1, Err(NoCandidates))] {
        let (mut kernel, set) = duel_among(&[[0.0; 3], [x, 0.0, 0.0]]);
        assert_eq!(find_victim(&mut kernel, Request::new(1, set)), expected, "at {x}");
    }
}

#[test]
fn arcs_are_precise_at_every_width() {
    for half_angle in [0.0_f32, 0.05, 45.0, 90.0, 135.0, 179.9] {
        for (beyond, is_inside) in [(-0.02, true), (0.02, false)] {
            let (sin, cos) = (half_angle + beyond).max(0.0).to_radians().sin_cos();
            let (mut kernel, set) = duel_among(&[[0.0; 3], [390.0 * cos, -390.0 * sin, 0.0]]);
            let found = find_victim(&mut kernel, Request { gather_half_angle: half_angle, ..Request::new(1, set) });
            assert_eq!(found != Err(NoCandidates), is_inside, "{beyond} beyond {half_angle}");
        }
    }
}

#[test]
fn a_target_on_the_asker_is_inside_every_arc_and_radius() {
    let (mut kernel, set) = duel_among(&[[5.0; 3], [5.0; 3]]);
    let request = Request { gather_radius: 0.0, gather_half_angle: 0.0, ..Request::new(1, set) };
    assert_eq!(find_victim(&mut kernel, request), Ok(2));
}

#[test]
fn a_target_on_the_floor_above_is_not_cast() {
    let (mut kernel, set) = duel_among(&[[0.0; 3], [110.0, 0.0, 300.0]]);
    assert_eq!(find_victim(&mut kernel, Request::new(1, set)), Err(TooFar));
}

#[test]
fn the_loser_of_a_contest_takes_its_next_best() {
    let (mut kernel, set) = duel_among(&[[0.0; 3], [0.0, 20.0, 0.0], [110.0, 10.0, 0.0], [200.0, 20.0, 0.0]]);
    let requests = [1, 2].map(|asker| Request::new(asker, set));
    assert_eq!(victims(&find(&mut kernel, &requests)), [Ok(3), Ok(3)]);
    assert_eq!(victims(&pair(&mut kernel, &requests, 0)), [Ok(3), Ok(4)]);
}

#[test]
fn of_two_who_ask_for_each_other_or_three_in_a_ring_only_the_first_pairs() {
    let (mut kernel, set) = duel_among(&[[0.0; 3], [100.0, 0.0, 0.0], [50.0, 80.0, 0.0]]);
    let requests = [1, 2, 3].map(|asker| Request::new(asker, set));
    assert_eq!(victims(&pair(&mut kernel, &requests, 0)), [Ok(2), Err(AlreadyPairing), Err(AlreadyPairing)]);
}

#[test]
fn an_excused_asker_may_chain_but_not_twice_in_a_batch() {
    let (mut kernel, set) = duel_among(&[[0.0; 3], [100.0, 0.0, 0.0], [150.0, 0.0, 0.0]]);
    kernel.set_busy(1, true).unwrap();
    let excused = Request { excuse_busy: true, ..Request::new(1, set) };
    let answers = pair(&mut kernel, &[Request::new(1, set), excused, excused], 0);
    assert_eq!(victims(&answers), [Err(AlreadyPairing), Ok(2), Err(AlreadyPairing)]);
}

#[test]
fn one_who_is_never_an_enemy_is_no_ally_either() {
    let (mut kernel, set) = duel_among(&[[0.0; 3], [100.0, 0.0, 0.0]]);
    kernel.set_never_enemies(1, &[9, 2]).unwrap();
    let requests = [Teams::Enemies, Teams::Allies, Teams::Any].map(|teams| Request { teams, ..Request::new(1, set) });
    assert_eq!(victims(&find(&mut kernel, &requests)), [Err(Team), Err(Team), Ok(2)]);
    assert_eq!(find_victim(&mut kernel, Request::new(2, set)), Err(TooFar));
}

#[test]
fn a_team_with_any_number_is_a_team() {
    // The range holds the number that the kernel stores for no team.
    for team in (i32::MIN + 0x5ee0..i32::MIN + 0x5f00).map(i32::cast_unsigned).chain([0, u32::MAX]) {
        let (mut kernel, set) = duel_among(&[[0.0; 3], [110.0, 0.0, 0.0], [150.0, 0.0, 0.0]]);
        [1, 2].into_iter().for_each(|id| kernel.set_team(id, Some(team)).unwrap());
        assert_eq!(find_victim(&mut kernel, Request::new(1, set)), Ok(3), "team {team}");
    }
}

#[test]
fn near_ties_are_drawn_in_proportion_to_weight() {
    for (second_slot, share) in [(95.0, 0.75), (50.0, 0.0)] {
        let mut kernel = Kernel::new(Frame::UNREAL);
        kernel.add_action("A", duel([110.0, 0.0])).unwrap();
        kernel.add_action("B", duel([second_slot, 0.0])).unwrap();
        let rows = [RowDef::new("A", "Attacker"), RowDef { weight: 3.0, ..RowDef::new("B", "Attacker") }];
        let set = kernel.add_set("Both", rows).unwrap();
        kernel.load(2, |n| Body::new(n as u32, [170.0 * n as f32, 0.0, 0.0], AHEAD)).unwrap();
        let second = kernel.rows(set).unwrap()[1];
        let wins = (0..4000).filter(|&tick| pair(&mut kernel, &[Request::new(0, set)], tick)[0].unwrap().row == second);
        let measured = wins.count() as f32 / 4000.0;
        assert!((measured - share).abs() < 0.02, "{measured} in place of {share}");
    }
}
