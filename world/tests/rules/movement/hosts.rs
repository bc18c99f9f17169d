//! A host with its own physics and animation gets the same fight, in whatever axes and units it uses.

use std::assert_matches;
use std::sync::Arc;

use fracas_world::kernel::Frame;
use fracas_world::{Error, Event, Extensions, Physics, Pose, Quadrant, Settings, Spawn, Touch, World, seconds};

use crate::damage::duel::*;
use crate::support::{at, feet, run, settings};

/// An engine's frame, and its way of writing forward, right and up.
#[derive(Clone, Copy)]
struct Engine {
    frame: Frame,
    axes: fn([f64; 3]) -> [f64; 3],
    centimetres: f64,
}

const ENGINES: [Engine; 3] = [
    Engine { frame: Frame::UNREAL, axes: |way| way, centimetres: 1.0 },
    Engine { frame: Frame::UNITY, axes: |[forward, right, up]| [right, up, forward], centimetres: 100.0 },
    Engine { frame: Frame::GODOT, axes: |[forward, right, up]| [right, up, -forward], centimetres: 100.0 },
];

impl Engine {
    fn way(self, way: [f64; 3]) -> [f64; 3] {
        (self.axes)(way)
    }

    fn place(self, place: [f64; 3]) -> [f64; 3] {
        self.way(place).map(|cm| cm / self.centimetres)
    }

    /// A hero at the origin, and a foe ahead who faces right.
    fn world(self, duel: Duel, is_hosted: bool) -> World {
        let mut world = duel.empty(Extensions::default(), Settings { frame: self.frame, ..settings() });
        let hero = Spawn::at([0.0; 3], self.way([1.0, 0.0, 0.0]));
        world.spawn("Hero", Spawn { host_moves: is_hosted, host_sweeps: is_hosted, ..hero }).unwrap();
        world.spawn("Foe", Spawn::at(self.place([250.0, 0.0, 0.0]), self.way([0.0, 1.0, 0.0]))).unwrap();
        world
    }
}

const LUNGE: Duel = Duel {
    clip: Some(
        r#"length: 0.5, root_motion: [(at: 0.1, forward: 50), (at: 0.4, forward: 50), (at: 0.5, forward: 50, right: 20, yaw: 90)],
        windows: [(start: 0.1, end: 0.3, kind: trace((damage: "Cut")))]"#,
    ),
    cut: "damage: 25, effects: [(effect: impulse(5))]",
    ..DUEL
};

#[test]
fn the_fight_is_the_same_in_every_frame_whoever_moves_and_sweeps() {
    for (engine, is_hosted) in ENGINES.into_iter().flat_map(|engine| [(engine, false), (engine, true)]) {
        let (mut world, mut events) = (engine.world(LUNGE, is_hosted), Vec::new());
        world.steer(HERO, engine.way([1.0, 0.0, 0.0])).unwrap();
        for tick in 1..=25 + SWING {
            if tick == 26 {
                press(&mut world, HERO);
            }
            if is_hosted && tick > 26 {
                world.set_clip_time(HERO, seconds(f64::from(tick - 25) / 100.0)).unwrap();
            }
            events.extend(run(&mut world, 1));
            if is_hosted {
                world.set_pose(HERO, world.character(HERO).unwrap().wanted_pose()).unwrap();
            }
            if is_hosted && tick == 25 + CONTACT {
                let (point, normal) = (engine.place([215.0, 0.0, 0.0]), engine.way([-1.0, 0.0, 0.0]));
                let touch = Touch { target: Some(FOE), point: Some(point), normal: Some(normal), material: None };
                world.report_contact(HERO, touch).unwrap();
            }
        }
        let ([hit], Pose { position, facing }) = (&hits(&events)[..], world.character(HERO).unwrap().pose()) else {
            panic!("one hit was due")
        };
        assert_eq!((health(&world, FOE), hit.quadrant()), (75.0, Quadrant::Right));
        assert_near(hit.point, engine.place([215.0, 0.0, 0.0]));
        assert_near(hit.normal, engine.way([-1.0, 0.0, 0.0]));
        assert_near(pick!(events, Event::Impulse { direction, .. } => *direction)[0], engine.way([1.0, 0.0, 0.0]));
        assert_near(position, engine.place([150.0, 20.0, 0.0]));
        assert_near(facing, engine.way([0.0, 1.0, 0.0]));
    }
}

#[test]
fn an_authored_direction_is_forward_right_and_up_in_every_frame() {
    for engine in ENGINES {
        let mut world = engine.world(Duel { cut: "direction: (2, 3, 6)", ..DUEL }, false);
        strike(&mut world);
        assert_near(hits(&run(&mut world, 1))[0].direction.unwrap(), engine.way([2.0, 3.0, 6.0].map(|it| it / 7.0)));
    }
}

/// Solid from a metre to the left of the origin.
struct Ledge(Engine);

impl Physics for Ledge {
    fn blocks(&self, feet: [f64; 3], radius_cm: f64) -> bool {
        let left = self.0.way([0.0, -1.0, 0.0]);
        (0..3).map(|n| feet[n] * left[n]).sum::<f64>() * self.0.centimetres + radius_cm > 100.0
    }
}

#[test]
fn walls_and_physics_are_in_the_hosts_frame() {
    for engine in ENGINES {
        let mut world = engine.world(DUEL, false);
        world.add_wall(engine.place([-500.0, 100.0, 0.0]), engine.place([500.0, 100.0, 0.0]), 10.0, None).unwrap();
        world.set_physics(Some(Arc::new(Ledge(engine))));
        for (right, stop) in [(1.0, 60.0), (-1.0, -64.0)] {
            world.steer(HERO, engine.way([0.0, right, 0.0])).unwrap();
            run(&mut world, 50);
            assert_near(world.character(HERO).unwrap().pose().position, engine.place([0.0, stop, 0.0]));
        }
    }
}

#[test]
fn the_world_only_wishes_for_one_that_the_host_moves() {
    let mut world = ENGINES[0].world(DUEL, true);
    world.steer(HERO, [1.0, 0.0, 0.0]).unwrap();
    run(&mut world, 10);
    assert_eq!(feet(&world, HERO), [0.0, 0.0]);
    assert_near(world.character(HERO).unwrap().wanted_pose().position, [4.0, 0.0, 0.0]);
}

#[test]
fn a_blade_sweeps_along_the_hosts_last_move_and_no_earlier_one() {
    for (ticks, wanted) in [(5, vec![]), (15, vec![FOE])] {
        let mut world = Duel { swing: "from: 0, to: 0", ..DUEL }.empty(Extensions::default(), settings());
        world.spawn("Hero", Spawn { host_moves: true, ..at(0.0, -100.0, 0.0) }).unwrap();
        world.spawn("Foe", at(100.0, 0.0, 0.0)).unwrap();
        swing_for(&mut world, ticks);
        [60.0, 100.0].into_iter().for_each(|y| world.set_pose(HERO, at(0.0, y, 0.0).pose).unwrap());
        assert_eq!(victims(&run(&mut world, SWING)), wanted);
    }
}

#[test]
fn a_target_that_the_host_moves_is_hit_on_its_way_past() {
    for (ticks, wanted) in [(5, vec![]), (15, vec![FOE])] {
        let mut world = Duel { swing: "from: 0, to: 0", ..DUEL }.empty(Extensions::default(), settings());
        world.spawn("Hero", at(0.0, 0.0, 0.0)).unwrap();
        world.spawn("Foe", Spawn { host_moves: true, ..at(100.0, -60.0, 0.0) }).unwrap();
        swing_for(&mut world, ticks);
        world.set_pose(FOE, at(100.0, 60.0, 0.0).pose).unwrap();
        assert_eq!(victims(&run(&mut world, SWING)), wanted);
    }
}

#[test]
fn the_hosts_clip_time_can_stall_or_leap_but_never_runs_backward() {
    let mut world = DUEL.world();
    swing_for(&mut world, 5);
    for (set, time, hit) in
        [(0.05, 0.05, vec![]), (0.01, 0.05, vec![]), (0.12, 0.12, vec![]), (0.12, 0.12, vec![]), (0.4, 0.4, vec![FOE])]
    {
        world.set_clip_time(HERO, seconds(set)).unwrap();
        assert_eq!(victims(&run(&mut world, 1)), hit);
        assert_eq!(world.character(HERO).unwrap().playing().unwrap().time, seconds(time));
    }
    assert_matches!(world.set_clip_time(HERO, seconds(f64::NAN)), Err(Error::OutOfRange { .. }));
    world.set_clip_time(HERO, seconds(9.0)).unwrap();
    assert!(run(&mut world, 1).contains(&Event::MoveEnded { who: HERO, name: "Slash".into(), is_cut: false }));
    assert_matches!(world.set_clip_time(HERO, seconds(0.1)), Err(Error::Lacks { .. }));
}

#[test]
fn half_a_direction_is_half_speed_whatever_the_hosts_unit() {
    for engine in ENGINES {
        let mut world = engine.world(DUEL, false);
        world.steer(HERO, engine.way([0.0, 0.5, 0.0])).unwrap();
        run(&mut world, 10);
        assert_near(world.character(HERO).unwrap().pose().position, engine.place([0.0, 20.0, 0.0]));
    }
}
