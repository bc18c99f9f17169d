//! Markers are one peer's own: in its snapshots, and in no hash or message.

use std::collections::BTreeSet;

use fracas_world::{Control, Event, Extensions, Id, Spawn, Time, World, seconds};
use oorandom::Rand32;

use super::stage::*;
use crate::net::rig::Online;

const CLIP: &str = r#"length: 0.6, flashes: [(at: 0.1, duration: 0.7, shows: (origin: driver))], windows: [
    (start: 0, end: 0.3, kind: telegraph((finds_attack: true, origin: driver))),
    (start: 0.3, end: 0.4, kind: trace(())),
    (start: 0.2, end: 0.6, kind: telegraph((describes: state, tags: ["State.Staggered"], shape: everywhere))),
]"#;
const SWORD: &str = r#"items: {"Sword": (equippable: (), weapon: (damage: "Crush"))}"#;

#[test]
fn each_peer_holds_the_tags_and_warns_only_its_own_players() {
    for (host, markers_on_server) in [(Control::Ai, 0), (Control::Player, 1)] {
        let mut online =
            Online::with(content_of(&windup(r#"attack: "Crush""#), ""), Extensions::default(), Default::default());
        let server = &mut online.server.world;
        server.spawn("Foe", at(0.0, 0.0, 0.0)).unwrap();
        let hero = server.spawn("Hero", at(300.0, 0.0, 180.0).player()).unwrap();
        server.spawn("Hero", Spawn { control: host, ..at(300.0, 100.0, 180.0) }).unwrap();
        attack(server);
        online.join(hero);
        online.run(50);
        let counts = |online: &Online| [&online.server, &online.clients[0]].map(|side| side.world.markers().count());
        assert_eq!(counts(&online), [markers_on_server, 1]);
        assert!(
            has(&online.server.world, FOE, "Attack.Unblockable")
                && has(&online.clients[0].world, FOE, "Attack.Unblockable")
        );
        online.server.world.show_marker(FOE, &[], None, Time::ZERO).unwrap();
        online.run(20);
        assert_eq!(counts(&online), [2 * markers_on_server, 1]);
    }
}

/// Does something at random, and steps. Without `watches`, it leaves out all that concerns viewers and markers.
fn meddle(world: &mut World, random: &mut Rand32, watches: bool) -> Vec<Event> {
    let ids = world.ids();
    let [who, choice, detail] = [ids.len() as u32, 24, 3].map(|count| random.rand_range(0..count) as usize);
    let id = ids[who];
    let sword = world.character(id).unwrap().items().first().map(|(item, _)| item.id);
    match (choice, sword) {
        (0..6, _) => press(world, id, ["Input.Attack", "Input.Slow", "Input.Dodge"][detail]),
        (6, Some(sword)) => world.unequip(id, sword).unwrap(),
        (7 | 8, Some(sword)) => world.equip(id, sword, None).unwrap().unwrap(),
        (9, _) if detail == 0 => {
            world.despawn(id).unwrap();
            join(world, who);
        }
        (10 | 11, _) if watches => world.set_styles(id, [None, Some("Plain"), Some("Other")][detail]).unwrap(),
        (12, _) if watches => _ = world.show_marker(id, &[], None, seconds(0.2 * detail as f64)).unwrap(),
        (13, _) if watches => world.hide_markers(id).unwrap(),
        _ => {}
    }
    run(world, 1)
}

fn join(world: &mut World, place: usize) -> Id {
    let id = world.spawn("Foe", at(place as f64 * 110.0, 0.0, 0.0).player()).unwrap();
    world.add_item(id, "Sword").unwrap().unwrap();
    id
}

fn brawl() -> (World, Rand32) {
    let mut world = empty(CLIP, SWORD);
    (0..4).for_each(|place| _ = join(&mut world, place));
    (world, Rand32::new(7))
}

#[test]
fn viewers_and_markers_never_change_the_hash() {
    let ((mut seen, mut random), (mut unseen, mut same), mut markers) = (brawl(), brawl(), 0);
    for tick in 0..2000 {
        meddle(&mut seen, &mut random, true);
        meddle(&mut unseen, &mut same, false);
        assert_eq!(seen.hash(), unseen.hash(), "{tick}");
        markers += seen.markers().count();
    }
    assert!(markers > 1000 && unseen.markers().count() == 0, "{markers}");
}

#[test]
fn every_marker_is_shown_once_updated_while_it_is_up_and_hidden_once() {
    let ((mut world, mut random), mut up, mut ever) = (brawl(), BTreeSet::new(), BTreeSet::new());
    for tick in 0..=5000 {
        let events = if tick < 5000 {
            meddle(&mut world, &mut random, true)
        } else {
            world.ids().into_iter().for_each(|id| world.despawn(id).unwrap());
            run(&mut world, 1)
        };
        for event in events {
            match event {
                Event::MarkerShown(it) => assert!(ever.insert(it.id) && up.insert(it.id)),
                Event::MarkerUpdated { marker, progress, time_to_impact, .. } => {
                    assert!(up.contains(&marker) && (0.0..=1.0).contains(&progress) && time_to_impact.is_usable())
                }
                Event::MarkerHidden { marker, .. } => assert!(up.remove(&marker)),
                _ => {}
            }
        }
        assert!(world.markers().map(|it| &it.id).eq(&up), "{tick}");
    }
    assert!(up.is_empty() && ever.len() > 500, "{}", ever.len());
}

#[test]
fn a_snapshot_has_the_same_future_markers_included_here_or_in_another_world() {
    let ((mut world, mut random), mut other, mut saved_markers) = (brawl(), empty(CLIP, SWORD), 0);
    for _ in 0..30 {
        let (snapshot, markers) = (world.snapshot().unwrap(), Vec::from_iter(world.markers().cloned()));
        let play = |world: &mut World, mut random: Rand32| {
            (Vec::from_iter((0..70).flat_map(|_| meddle(world, &mut random, true))), world.hash(), random)
        };
        let future = play(&mut world, random);
        for world in [&mut world, &mut other] {
            world.restore(&snapshot).unwrap();
            assert!(world.markers().eq(&markers));
            assert_eq!(play(world, random), future);
        }
        (random, saved_markers) = (future.2, saved_markers + markers.len());
    }
    assert!(saved_markers > 30, "{saved_markers}");
}
