//! A trace window hits what its blade passes while it is open, and nothing else.

use fracas_world::{Contact, Extensions, Missed, Pose, Settings, Spawn};

use super::duel::*;
use crate::support::{at, run, settings};

fn reaches(duel: Duel, pose: Pose) -> bool {
    let mut world = duel.world();
    world.set_pose(FOE, pose).unwrap();
    victims(&swing(&mut world)) == [FOE]
}

#[test]
fn the_hit_lands_on_the_tick_that_the_blade_arrives() {
    let mut world = DUEL.world();
    assert_eq!(victims(&swing_for(&mut world, CONTACT - 1)), []);
    assert_eq!(victims(&run(&mut world, 1)), [FOE]);
    assert_eq!(victims(&run(&mut world, SWING)), []);
}

#[test]
fn the_blade_reaches_its_length_plus_its_width_and_the_targets_radius() {
    let long = Duel { swing: "reach: 200", ..DUEL };
    for (duel, x, is_hit) in [(DUEL, 169.9, true), (DUEL, 170.1, false), (long, 239.9, true), (long, 240.1, false)] {
        assert_eq!(reaches(duel, at(x, 0.0, 0.0).pose), is_hit, "{x}");
    }
}

#[test]
fn it_covers_only_its_arc_in_either_direction() {
    for swing in ["from: 0, to: 90", "from: 90, to: 0"] {
        let found = [(0.0, 100.0), (0.0, -100.0), (-100.0, 0.0)]
            .map(|(x, y)| reaches(Duel { swing, ..DUEL }, at(x, y, 0.0).pose));
        assert_eq!(found, [true, false, false], "{swing}");
    }
}

#[test]
fn reach_counts_height_so_another_floor_is_safe() {
    let found = [(100.0, 50.0), (159.0, 50.0), (161.0, 50.0), (100.0, 300.0), (100.0, -300.0)]
        .map(|(x, z)| reaches(DUEL, Pose::new([x, 0.0, z], [1.0, 0.0, 0.0])));
    assert_eq!(found, [true, true, false, false, false]);
}

#[test]
fn a_weapon_hits_the_teams_that_it_names() {
    for (teams, wanted) in [("enemies", [false, true, true]), ("allies", [true, false, false]), ("any", [true; 3])] {
        let found = [Some(1), Some(2), None].map(|team| {
            let mut world = Duel { hero: &format!("weapon: (teams: {teams})"), ..DUEL }.world();
            world.set_team(FOE, team).unwrap();
            victims(&swing(&mut world))
        });
        assert_eq!(found, wanted.map(|is_hit| Vec::from_iter(is_hit.then_some(FOE))), "{teams}");
    }
}

#[test]
fn an_exclusion_spares_an_enemy_and_hiding_from_searches_does_not() {
    let mut world = DUEL.world();
    world.set_targetable(FOE, false).unwrap();
    assert_eq!(victims(&swing(&mut world)), [FOE]);
    world.set_never_enemies(HERO, &[FOE]).unwrap();
    assert_eq!(victims(&swing(&mut world)), []);
}

#[test]
fn a_swing_passes_through_the_intangible_and_says_so_once() {
    let duel = Duel { foe: r#"tags: ["State.Intangible"]"#, hero: "weapon: (max_targets: 1)", ..DUEL };
    let mut world = duel.world();
    let solid = world.spawn("Hero", at(80.0, 80.0, 0.0)).unwrap();
    let events = swing(&mut world);
    assert_eq!((victims(&events), misses(&events)), (vec![solid], vec![(FOE, Missed::Intangible)]));
    assert_eq!(health(&world, FOE), 100.0);
}

#[test]
fn a_dodge_that_ends_inside_the_blade_is_hit() {
    let mut world = Duel { foe: r#"tags: ["State.Intangible"]"#, ..DUEL }.world();
    assert_eq!(victims(&swing_for(&mut world, CONTACT + 2)), []);
    world.remove_tag(FOE, "State.Intangible").unwrap();
    assert_eq!(victims(&run(&mut world, 1)), [FOE]);
}

#[test]
fn each_window_hits_afresh_even_after_a_parry() {
    let clip =
        "length: 0.5, windows: [(start: 0.1, end: 0.2, kind: trace(())), (start: 0.2, end: 0.3, kind: trace(()))]";
    let mut world = Duel { clip: Some(clip), foe: r#"tags: ["State.Parrying"]"#, ..DUEL }.world();
    assert_eq!(victims(&swing(&mut world)), [FOE; 2]);
}

#[test]
fn two_fatal_blows_on_one_tick_both_land() {
    let mut world = Duel { cut: "damage: 100", foe: r#"graph: "Sword""#, ..DUEL }.world();
    press(&mut world, FOE);
    swing(&mut world);
    assert_eq!([HERO, FOE].map(|id| health(&world, id)), [0.0; 2]);
}

#[test]
fn a_wall_is_scenery_once_a_window_and_a_prop_can_be_broken() {
    let mut world = DUEL.at_a_wall();
    let prop = world.spawn("Crate", at(40.0, 90.0, 0.0)).unwrap();
    let found: Vec<_> = hits(&swing(&mut world)).iter().map(|hit| (hit.target, hit.contact)).collect();
    assert_eq!(found, [(None, Contact::Scenery), (Some(prop), Contact::Scenery)]);
    assert_eq!(health(&world, prop), 90.0);
}

#[test]
fn a_whole_turn_within_one_tick_hits_all_round() {
    let clip = "length: 0.2, windows: [(start: 0.04, end: 0.05, kind: trace((from: 0, to: 360)))]";
    let mut world =
        Duel { clip: Some(clip), ..DUEL }.world_with(Extensions::default(), Settings { tick_rate: 30, ..settings() });
    for (x, y) in [(0.0, 160.0), (-160.0, 0.0), (0.0, -160.0)] {
        world.spawn("Foe", at(x, y, 0.0)).unwrap();
    }
    assert_eq!(victims(&swing_for(&mut world, 2)).len(), 4);
}

#[test]
fn a_target_that_crosses_the_blade_within_one_tick_is_hit_however_fast() {
    let mut world = Duel { swing: "from: 0, to: 0", foe: "speed: 100000", ..DUEL }.world();
    world.set_pose(FOE, at(100.0, -100.0, 0.0).pose).unwrap();
    swing_for(&mut world, 15);
    world.steer(FOE, [0.0, 1.0, 0.0]).unwrap();
    assert_eq!(victims(&run(&mut world, 1)), [FOE]);
}

#[test]
fn a_teleport_is_no_part_of_a_swing() {
    for (host_moves, y) in [(false, 100.0), (true, 1000.0)] {
        let mut world = Duel { swing: "from: 0, to: 0", ..DUEL }.empty(Extensions::default(), settings());
        world.spawn("Hero", Spawn { host_moves, ..at(0.0, -y, 0.0) }).unwrap();
        world.spawn("Foe", at(100.0, 0.0, 0.0)).unwrap();
        swing_for(&mut world, 15);
        world.set_pose(HERO, at(0.0, y, 0.0).pose).unwrap();
        assert_eq!(victims(&run(&mut world, SWING)), []);
    }
}

#[test]
fn a_thrust_reaches_as_far_as_a_swing_however_thin_or_wide_the_blade() {
    for half_width in [0.0, 5.0, 60.0] {
        let duel = Duel { hero: &format!("weapon: (half_width: {half_width})"), swing: "from: 0, to: 0", ..DUEL };
        let found = [164.9, 165.1].map(|x| reaches(duel, at(x + half_width, 0.0, 0.0).pose));
        assert_eq!(found, [true, false], "{half_width}");
    }
}

#[test]
fn a_window_sweeps_nothing_on_the_tick_after_it_closes() {
    let clip = r#"length: 0.5, notifies: [(name: "Step", at: 0.21)],
        windows: [(start: 0.1, end: 0.2, kind: trace((from: 90, to: 90)))]"#;
    for (ticks, wanted) in [(19, vec![FOE]), (20, vec![])] {
        let mut world = Duel { clip: Some(clip), ..DUEL }.world();
        swing_for(&mut world, ticks);
        world.set_pose(FOE, at(0.0, 100.0, 0.0).pose).unwrap();
        assert_eq!(victims(&run(&mut world, SWING)), wanted, "{ticks}");
    }
}

#[test]
fn one_windows_contacts_go_nearest_first_wherever_the_fight_is() {
    for [x, y, z] in [[0.0; 3], [-900.0, 400.0, 0.0], [900.0, -400.0, 300.0]] {
        let mut world = Duel { swing: "from: 0, to: 0", ..DUEL }.empty(Extensions::default(), settings());
        let [_, far, near] = [("Hero", 0.0), ("Foe", 150.0), ("Foe", 75.0)]
            .map(|(kind, ahead)| world.spawn(kind, Spawn::at([x + ahead, y, z], [1.0, 0.0, 0.0])).unwrap());
        assert_eq!(victims(&swing(&mut world)), [near, far], "{x}");
    }
}

#[test]
fn a_parry_spends_its_own_window_at_once_and_no_other() {
    let thrust = |start| format!("(start: {start}, end: {}, kind: trace((from: 0, to: 0)))", start + 0.05);
    let clip = format!("length: 0.5, windows: [{}]", [0.1, 0.2, 0.3].map(thrust).join(","));
    let mut world = Duel { clip: Some(&clip), ..DUEL }.world();
    world.set_pose(FOE, at(75.0, 0.0, 180.0).pose).unwrap();
    let behind = world.spawn("Foe", at(150.0, 0.0, 180.0)).unwrap();
    assert_eq!(victims(&swing_for(&mut world, 19)), [FOE, behind]);
    world.add_tag(FOE, "State.Parrying").unwrap();
    let events = run(&mut world, 10);
    assert_eq!((victims(&events), misses(&events)), (vec![FOE], vec![(behind, Missed::Spent)]));
    world.remove_tag(FOE, "State.Parrying").unwrap();
    assert_eq!(victims(&run(&mut world, 10)), [FOE, behind]);
}
