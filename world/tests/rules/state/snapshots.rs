//! A restored world has the same future, a hash follows the state, and a stale id is an error.

use std::sync::Arc;

use fracas_world::Control::{Ai, Player};
use fracas_world::{
    Blow, Error, Event, Extensions, Hook, HookCall, HookDef, Id, Moment, PlayId, Pose, SearchDef, Settings, SpotId,
    Time, Touch, World,
};

use super::{DUEL, face_off};
use crate::support::{at, content, run, settings, world, world_with};

#[test]
fn a_save_in_mid_action_has_the_same_future_across_spawns_and_despawns() {
    let mut world = world(DUEL);
    let [hero, enemy] = face_off(&mut world, [Player, Ai]);
    let bystander = world.spawn("Fighter", at(0.0, 150.0, -90.0)).unwrap();
    world.key_down(hero, "E").unwrap();
    run(&mut world, 20);
    world.key_down(bystander, "J").unwrap();
    let (saved, hash) = (world.snapshot().unwrap(), world.hash());

    let future = |world: &mut World| {
        let mut events = run(world, 50);
        world.despawn(enemy).unwrap();
        let newcomer = world.spawn("Fighter", at(10.0, 0.0, 0.0)).unwrap();
        events.extend(run(world, 100));
        (events, newcomer, world.hash())
    };
    let first = future(&mut world);
    assert!(first.0.iter().any(|event| matches!(event, Event::Damaged { is_fatal: true, .. })));
    let mut other = crate::support::world(DUEL);
    for world in [&mut world, &mut other] {
        world.restore(&saved).unwrap();
        assert_eq!((world.hash(), world.ids()), (hash, vec![hero, enemy, bystander]));
        assert_eq!(future(world), first);
    }
}

#[test]
fn a_snapshot_in_reused_memory_keeps_nothing_of_the_old_one() {
    let mut world = world(DUEL);
    let [hero, _] = face_off(&mut world, [Player, Ai]);
    for crowd in [0, 2, 5] {
        let mut other = crate::support::world(DUEL);
        (0..crowd).for_each(|n| _ = other.spawn("Fighter", at(n.into(), 900.0, 0.0)).unwrap());
        world.key_down(hero, "E").unwrap();
        run(&mut world, 10);
        other.restore(&world.snapshot_reusing(other.snapshot().ok()).unwrap()).unwrap();
        assert_eq!((other.hash(), other.ids()), (world.hash(), world.ids()));
        assert_eq!(run(&mut other, 10), run(&mut world, 10));
    }
}

#[test]
fn a_snapshot_holds_every_character_whatever_components_each_has() {
    for crowd in [0, 1, 3, 9] {
        let [mut world, mut other] = [(); 2].map(|()| world(DUEL));
        let ids = [0.0, 100.0, 200.0, 300.0, 400.0].map(|x| world.spawn("Fighter", at(x, 0.0, 0.0)).unwrap());
        world.insert(ids[1], (1u8,)).unwrap();
        [ids[2], ids[4]].into_iter().for_each(|id| world.insert(id, (1u32,)).unwrap());
        (0..crowd).for_each(|n| _ = other.spawn("Fighter", at(n.into(), 900.0, 0.0)).unwrap());
        other.restore(&world.snapshot_reusing(other.snapshot().ok()).unwrap()).unwrap();
        assert_eq!((other.hash(), other.ids()), (world.hash(), ids.to_vec()), "{crowd}");
    }
}

#[test]
fn a_snapshots_size_grows_with_all_that_it_holds() {
    let mut all = content(DUEL);
    all.append(content(r#"(characters: {"Bare": (), "Dressed": (equipment: ())}, items: {"Rock": ()})"#));
    let bytes = |world: &World| world.snapshot().unwrap().bytes();
    let mut world = world_with(all, Extensions::default(), settings());
    let [bare, dressed, with_keys] = [("Bare", 0.0), ("Dressed", 150.0), ("Fighter", 900.0)].map(|(kind, x)| {
        let before = bytes(&world);
        let id = world.spawn(kind, at(x, 0.0, 0.0)).unwrap();
        if kind == "Fighter" {
            world.key_down(id, "J").unwrap();
        }
        run(&mut world, 1);
        bytes(&world) - before
    });
    assert!(0 < bare && bare < dressed && bare < with_keys, "{bare} {dressed} {with_keys}");

    let before = bytes(&world);
    world.place_item("Rock", at(0.0, 500.0, 0.0).pose).unwrap();
    run(&mut world, 1);
    let with_item = bytes(&world);
    world.play_cast("Execution", &[Some(Id(1)), Some(Id(2))], None).unwrap().unwrap();
    let with_events = bytes(&world);
    run(&mut world, 1);
    let sizes = [before, with_item, bytes(&world), with_events];
    assert!(sizes.is_sorted_by(|a, b| a < b), "{sizes:?}");
}

#[test]
fn restoring_puts_back_whom_a_character_spares() {
    for is_spared in [false, true] {
        let mut world = world(DUEL);
        let [hero, enemy] = face_off(&mut world, [Player, Ai]);
        let spare = |world: &mut World, is_spared: bool| {
            world.set_never_enemies(hero, &[enemy][..is_spared.into()]).unwrap();
            run(world, 1);
        };
        spare(&mut world, is_spared);
        let saved = world.snapshot().unwrap();
        spare(&mut world, !is_spared);
        world.restore(&saved).unwrap();
        world.key_down(hero, "E").unwrap();
        assert_eq!(run(&mut world, 5).iter().any(|it| matches!(it, Event::PlayStarted { .. })), !is_spared);
    }
}

#[test]
fn restoring_keeps_a_games_own_components() {
    #[derive(Debug, PartialEq)]
    struct Gold(u32);
    let mut world = world(DUEL);
    let [hero, enemy] = face_off(&mut world, [Player, Ai]);
    let saved = world.snapshot().unwrap();
    world.insert(hero, (Gold(5),)).unwrap();
    world.insert(enemy, (Gold(7),)).unwrap();
    world.ecs().query::<&mut Gold>().iter().for_each(|gold| gold.0 += 1);
    world.despawn(enemy).unwrap();
    world.restore(&saved).unwrap();
    let held = Vec::from_iter(world.ecs().query::<(&Id, &Gold)>().iter().map(|(&id, gold)| (id, gold.0)));
    assert_eq!((held, world.ids()), (vec![(hero, 6)], vec![hero, enemy]));
    assert_eq!((world.remove(hero), world.remove::<Gold>(hero)), (Ok(Some(Gold(6))), Ok(None)));
}

#[test]
fn a_snapshot_fits_only_the_same_content_and_settings() {
    let saved = world(DUEL).snapshot().unwrap();
    let mut nearer = settings();
    nearer.net.near_radius /= 2.0;
    let changed = [
        Settings { seed: 1, ..settings() },
        Settings { hit_stop_cap: Time::ZERO, ..settings() },
        Settings { frame: fracas_world::kernel::Frame::GODOT, ..settings() },
        nearer,
    ];
    let others = changed.map(|settings| world_with(content(DUEL), Extensions::default(), settings));
    for mut other in others.into_iter().chain([world(&DUEL.replace("damage: 25", "damage: 26"))]) {
        assert_eq!(other.restore(&saved), Err(Error::ForeignSnapshot));
    }
}

#[test]
fn every_change_of_state_changes_the_hash() {
    type Change = fn(&mut World, Id) -> Result<(), Error>;
    let changes: [Change; 11] = [
        |_, _| Ok(()),
        |world, _| world.step().map(drop),
        |world, id| world.key_down(id, "J"),
        |world, id| world.steer(id, [1.0, 0.0, 0.0]),
        |world, id| world.set_pose(id, Pose::new([0.0, 0.001, 0.0], [1.0, 0.0, 0.0])),
        |world, id| world.add_tag(id, "State.Guarding"),
        |world, id| world.change_pool(id, "Vital.Health", -1.0).map(drop),
        |world, id| world.set_team(id, Some(0)),
        |world, id| world.set_never_enemies(id, &[Id(2)]),
        |world, id| world.try_play(id, &SearchDef::action("Execution", "Attacker")).map(drop),
        |world, _| world.add_wall([0.0; 3], [1.0; 3], 5.0, None),
    ];
    let hashes = std::collections::BTreeSet::from(changes.map(|change| {
        let mut world = world(DUEL);
        let [hero, _] = face_off(&mut world, [Player, Ai]);
        change(&mut world, hero).unwrap();
        world.hash()
    }));
    assert_eq!(hashes.len(), changes.len());
}

#[test]
fn a_stale_id_is_an_error_and_changes_nothing() {
    let mut world = world(DUEL);
    let [gone, alive] = face_off(&mut world, [Player, Ai]);
    let search = SearchDef::action("Execution", "Attacker");
    let play = world.try_play(gone, &search).unwrap().unwrap();
    world.despawn(gone).unwrap();
    let (hash, pose) = (world.hash(), Pose::new([0.0; 3], [1.0, 0.0, 0.0]));
    let errors = [
        world.character(gone).err(),
        world.despawn(gone).err(),
        world.key_down(gone, "J").err(),
        world.inject(gone, "Input.Execute", Moment::Pressed).err(),
        world.suspend_input(gone, true).err(),
        world.add_input(gone, "Keys").err(),
        world.steer(gone, [1.0; 3]).err(),
        world.set_pose(gone, pose).err(),
        world.set_clip_time(gone, Time::ZERO).err(),
        world.add_tag(gone, "State.Guarding").err(),
        world.change_pool(gone, "Vital.Health", 1.0).err(),
        world.raise(gone, "State.Guarding").err(),
        world.select_target(gone).err(),
        world.strike(Blow::new("Cut", gone, alive)).err(),
        world.strike(Blow::new("Cut", alive, gone)).err(),
        world.report_contact(alive, Touch { target: Some(gone), ..Touch::default() }).err(),
        world.try_play(gone, &search).err(),
        world.find(gone, &search).err(),
        world.play_cast("Execution", &[Some(alive), Some(gone)], None).err(),
        world.insert(gone, (1,)).err(),
    ];
    assert!(errors.iter().all(|error| *error == Some(Error::UnknownCharacter(gone))), "{errors:?}");
    assert_eq!(world.cancel_play(play), Err(Error::UnknownPlay(play)));
    assert_eq!(world.release_role(PlayId(0), "Victim", Time::ZERO), Err(Error::UnknownPlay(PlayId(0))));
    assert_eq!(world.interact(SpotId(0), alive), Err(Error::UnknownSpot(SpotId(0))));
    assert_eq!(world.hash(), hash);
}

#[test]
fn a_hook_cannot_step_or_save_the_world_that_called_it() {
    struct Meddler;
    impl Hook for Meddler {
        fn enter(&self, call: HookCall) {
            let errors = [call.world.step().err(), call.world.snapshot().err()];
            if errors == [Some(Error::MidTick), Some(Error::MidTick)] {
                call.world.add_tag(call.who, "State.Guarding").unwrap();
            }
        }
    }
    let (mut content, mut extensions) = (content(DUEL), Extensions::default());
    let roles = &mut content.timelines.get_mut("Execution").unwrap().roles;
    roles.get_mut("Attacker").unwrap().hooks.push(HookDef::Custom("Meddler".into()));
    extensions.hooks.add("Meddler", Arc::new(Meddler));
    let mut world = world_with(content, extensions, settings());
    let [hero, _] = face_off(&mut world, [Player, Ai]);
    world.try_play(hero, &SearchDef::action("Execution", "Attacker")).unwrap().unwrap();
    assert!(world.character(hero).unwrap().has_tag("State.Guarding"));
}
