//! A client runs its own character ahead, and is corrected only when the server disagrees.

use fracas_world::kernel::Frame;
use fracas_world::{Event, Moment, NetSettings, Pose, Settings, Spawn, seconds};

use super::arena::*;
use crate::support::settings;

const LINKS: [(f64, f64); 5] = [(0.0, 0.0), (0.04, 0.0), (0.15, 0.0), (0.3, 0.0), (0.04, 0.03)];

/// At the default interval, once the server has seen the worst of the jitter.
fn settled(arena: Arena, (latency, jitter): (f64, f64)) -> Online {
    let mut online = Arena { net: NetSettings::default(), ..arena }.played_by(&[HERO]);
    online.lag(latency + jitter, 0.0);
    online.run(100);
    online.lag(latency, jitter);
    online
}

#[track_caller]
fn assert_agreed(online: &Online, link: (f64, f64), kinds: &[fracas_world::EventKind]) {
    let (server, client) = (&online.server, &online.clients[0]);
    assert_eq!(client.ticks_of(Corrected), [0; 0], "{link:?}");
    assert_eq!(feet(&client.world, HERO), feet(&server.world, HERO), "{link:?}");
    for &kind in kinds {
        assert!(
            client.count(kind) > 0 && client.count(kind) == server.count(kind),
            "{link:?} {kind}: {}",
            online.ticks(kind)
        );
    }
}

#[test]
fn walking_combos_and_abilities_need_no_correction_on_any_link() {
    for link in LINKS {
        let mut online = settled(Arena { foe: at(0.0, 1500.0, 0.0), ..arena() }, link);
        online.server.world.add_wall([300.0, -500.0, 0.0], [300.0, 500.0, 0.0], 20.0, None).unwrap();
        for round in 0..4 {
            online.own().steer(HERO, [1.0, 0.3 * f64::from(round - 2), 0.0]).unwrap();
            online.run(23);
            [("Lunge", 11), ("Lunge", 27), ("Dodge", 37), ("Guard", 7)]
                .into_iter()
                .for_each(|(it, n)| online.press(it, n));
            online.give("Guard", Moment::Released, 3);
        }
        online.own().steer(HERO, [0.0; 3]).unwrap();
        online.run(100);
        assert_agreed(&online, link, &[MoveStarted, MoveEnded, Notify, AbilityStarted, AbilityEnded]);
    }
}

#[test]
fn blows_and_their_effects_need_no_correction_on_any_link() {
    let effects = r#"(effect: cues((attacker: ["Cue.Cut"]))), (effect: impact_slow(()), contacts: [damageable]),
        (effect: hit_stop(()), sides: [attacker])"#;
    for link in LINKS {
        let mut online = settled(cutting(effects), link);
        [47, 83, 200].into_iter().for_each(|ticks| online.press("Cut", ticks));
        assert_agreed(&online, link, &[MoveStarted, MoveEnded, Hit, Cue, ImpactSlow, Damaged]);
        assert_eq!(online.each(|it| (it.health(FOE), it.count(HitMissed))), [(25.0, 0); 2], "{link:?}");
    }
}

#[test]
fn reaches_and_locks_need_no_correction_on_any_link() {
    for link in LINKS {
        let mut online = settled(arena(), link);
        let sword = online.server.world.add_item(HERO, "Sword").unwrap().unwrap();
        online.server.world.set_belt_slot(HERO, 0, Some(sword)).unwrap().unwrap();
        online.run(50);
        [("Lock", 3), ("Belt", 123), ("Belt", 117), ("Lock", 100)].into_iter().for_each(|(it, n)| online.press(it, n));
        assert_agreed(&online, link, &[ReachStarted, ReachEnded, Equipped, Unequipped, LockChanged]);
    }
}

#[test]
fn a_play_and_the_walk_after_it_need_no_correction_on_any_link() {
    for link in LINKS {
        let mut online = settled(arena(), link);
        online.press("Execute", 200);
        online.press("Dodge", 120);
        assert_agreed(&online, link, &[MoveStarted, MoveEnded, PlayStarted, RoleJoined, RoleReleased, PlayEnded]);
    }
}

#[test]
fn steady_jitter_needs_no_correction_once_the_delay_has_settled() {
    let mut online = settled(Arena { foe: at(0.0, 1500.0, 0.0), ..arena() }, (0.04, 0.03));
    for tick in 0..2000 {
        let (y, x) = (f64::from(tick) / 20.0).sin_cos();
        online.own().steer(HERO, [x, y, 0.0]).unwrap();
        online.run(1);
    }
    assert_eq!(online.ticks(Corrected), "- | -");
}

#[test]
fn a_client_is_put_where_the_server_says_and_told_where_it_stood() {
    let mut online = arena().played_by(&[HERO]);
    online.put(HERO, -300.0, 0.0);
    online.run(20);
    assert_eq!(found!(online.clients[0], Event::Corrected { who, from } => (*who, *from)), [(5, (HERO, [0.0; 3]))]);
    assert_eq!(feet(online.own(), HERO), [-300.0, 0.0]);
}

#[test]
fn a_move_that_the_server_refuses_is_cut() {
    let mut online = arena().played_by(&[HERO]);
    online.server.world.add_tag(HERO, "State.ActionsBlocked").unwrap();
    online.press("Lunge", 20);
    assert_eq!([MoveStarted, MoveEnded, Corrected].map(|it| online.ticks(it)), ["- | 0", "- | 5", "- | 5"]);
    assert_eq!(found!(online.clients[0], Event::MoveEnded { is_cut, .. } => *is_cut), [(5, true)]);
    assert_eq!((feet(online.own(), HERO), online.clients[0].of(HERO).pool("Vital.Stamina")), ([0.0; 2], Some(100.0)));
}

#[test]
fn a_move_that_is_within_50_ms_of_its_end_when_the_server_has_none_is_not_cut() {
    // The server's word comes 50 ms into it.
    for (length, is_cut) in [("length: 0.1", false), ("length: 0.11", true)] {
        let mut online = edited(&[("length: 0.03", length)]).played_by(&[HERO]);
        online.server.world.add_tag(HERO, "State.ActionsBlocked").unwrap();
        online.press("Flick", 20);
        assert_eq!(found!(online.clients[0], Event::MoveEnded { is_cut, .. } => *is_cut), [(5, is_cut)]);
    }
}

#[test]
fn an_effect_slows_a_walk_on_both_sides_and_its_end_is_predicted() {
    let mut online = arena().played_by(&[HERO]);
    online.server.world.apply_effect(HERO, "Lame").unwrap();
    online.run(20);
    online.own().steer(HERO, [-1.0, 0.0, 0.0]).unwrap();
    online.run(10);
    assert_eq!(feet(online.own(), HERO), [-20.0, 0.0]);
    online.run(50);
    assert_eq!([EffectEnded, Corrected].map(|it| online.ticks(it)), ["49 | 44", "- | -"]);
}

#[test]
fn a_client_takes_its_steering_back_from_the_server() {
    let mut online = arena().played_by(&[HERO]);
    online.server.world.steer(HERO, [-1.0, 0.0, 0.0]).unwrap();
    online.run(30);
    let stood = feet(&online.server.world, HERO);
    online.run(30);
    assert_eq!(online.each(|it| feet(&it.world, HERO)), [stood; 2]);
}

#[test]
fn a_hosts_steps_are_sent_and_in_a_play_the_server_moves_it() {
    let mut online = Arena { hero: Spawn { host_moves: true, ..at(0.0, 0.0, 0.0) }, ..arena() }.played_by(&[HERO]);
    online.own().steer(HERO, [-1.0, 0.0, 0.0]).unwrap();
    for _ in 0..20 {
        online.run(1);
        let wanted = online.clients[0].of(HERO).wanted_pose();
        online.own().set_pose(HERO, wanted).unwrap();
    }
    online.own().steer(HERO, [0.0; 3]).unwrap();
    online.run(20);
    assert_eq!(
        online.each(|it| (feet(&it.world, HERO), it.count(Corrected), it.count(TooFast))),
        [([-80.0, 0.0], 0, 0); 2]
    );
    online.server.world.inject(FOE, "Do.Execute", Moment::Pressed).unwrap();
    online.run(60);
    assert_eq!(online.each(|it| feet(&it.world, HERO)), [[40.0, 0.0]; 2]);
}

#[test]
fn worlds_with_other_axes_and_units_play_together() {
    let mut arena = cutting("(effect: impulse(1), requires_damage: true)");
    arena.hero.host_moves = true;
    let mut online = arena.played_by(&[]);
    online.join_with(HERO, Settings { frame: Frame::GODOT, ..settings() });
    online.join_with(ONLOOKER, Settings { frame: Frame::UNITY, ..settings() });
    online.run(20);
    online.own().set_pose(HERO, Pose::new([0.0, 0.0, -0.25], [0.0, 0.0, -1.0])).unwrap();
    online.clients[1].world.steer(ONLOOKER, [1.0, 0.0, 0.0]).unwrap();
    online.run(25);
    online.clients[1].world.steer(ONLOOKER, [0.0; 3]).unwrap();
    online.press("Cut", 70);
    let places = online.each(|it| [HERO, ONLOOKER].map(|id| it.of(id).pose().position));
    let wanted = [
        [[25.0, 0.0, 0.0], [0.0, -900.0, 0.0]],
        [[0.0, 0.0, -0.25], [-9.0, 0.0, 0.0]],
        [[0.0, 0.0, 0.25], [-9.0, 0.0, 0.0]],
    ];
    assert_eq!(places, wanted);
    let pushes = online.each(|it| found!(it, Event::Impulse { direction, .. } => *direction)[0].1);
    assert_eq!(pushes, [[1.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, 0.0, 1.0]]);
    assert_eq!(online.ticks(Corrected), "- | - | -");
}

#[test]
fn a_server_restored_with_its_clients_and_links_runs_the_same_again() {
    let mut online = arena().watched();
    online.press("Cut", 32);
    let (snapshots, links) = (online.each(|it| it.world.snapshot().unwrap()), online.links.clone());
    online.run(40);
    let hashes = online.each(|it| it.world.hash());
    for (side, snapshot) in [&mut online.server].into_iter().chain(&mut online.clients).zip(&snapshots) {
        side.world.restore(snapshot).unwrap();
    }
    online.links = links;
    online.run(40);
    assert_eq!((online.each(|it| it.world.hash()), online.server.world.now()), (hashes, seconds(0.72)));
}

#[test]
fn a_reachs_notifies_are_raised_once_on_every_peer() {
    let arena = edited(&[(r#"(name: "Commit""#, r#"(name: "Grip", at: 0.02), (name: "Commit""#)]);
    let mut online = Arena { net: NetSettings::default(), ..arena }.watched();
    let sword = online.server.world.add_item(HERO, "Sword").unwrap().unwrap();
    online.server.world.set_belt_slot(HERO, 0, Some(sword)).unwrap().unwrap();
    online.run(26);
    online.press("Belt", 80);
    online.server.world.stow(HERO, sword).unwrap();
    online.run(80);
    assert_eq!(online.each(|it| it.count(Notify)), [4; 3], "{}", online.ticks(Notify));
    online.links[1][1].jitter = seconds(0.08);
    (0..20).for_each(|_| online.press("Belt", 83));
    assert_eq!(online.each(|it| [Notify, ReachStarted].map(|kind| it.count(kind))), [[44, 22]; 3]);
}

#[test]
fn a_buffered_press_is_freed_once_whenever_the_update_falls() {
    for wait in 0..10 {
        let mut online = settled(Arena { foe: at(0.0, 1500.0, 0.0), ..arena() }, (0.04, 0.0));
        online.run(wait);
        [("Lunge", 5), ("Lunge", 72), ("Cut", 120)].into_iter().for_each(|(it, n)| online.press(it, n));
        assert_agreed(&online, (0.04, 0.0), &[MoveStarted, MoveEnded, Notify]);
        assert_eq!(online.server.count(MoveStarted), 3);
    }
}

#[test]
fn a_chain_of_short_swings_hits_once_each_on_any_link() {
    let arena = || edited(&[("length: 0.6", "length: 0.4"), ("damage: 25", "damage: 5")]);
    for link in LINKS {
        let mut online = settled(arena(), link);
        (0..8).for_each(|_| online.press("Cut", 39));
        online.run(120);
        assert_agreed(&online, link, &[MoveStarted, Hit, Damaged]);
        assert_eq!(online.server.health(FOE), 60.0);
    }
}

#[test]
fn a_clip_that_the_server_plays_in_place_of_the_predicted_one_is_a_correction() {
    // Another at nearly the same time, the same one for an ability, and the same move from its start.
    for (first, ticks, second, clip) in
        [("Cut", 7, "Do.Dodge", "Roll"), ("Cut", 7, "Do.Dodge", "Cut"), ("Lunge", 36, "Do.Lunge", "Lunge")]
    {
        let arena = edited(&[(r#"clip: "Roll""#, &format!("clip: {clip:?}"))]);
        let mut online = Arena { foe: at(0.0, 1500.0, 0.0), ..arena }.played_by(&[HERO]);
        online.press(first, ticks);
        online.server.world.inject(HERO, second, Moment::Pressed).unwrap();
        online.run(8);
        let (client, tick) = (&online.clients[0], u64::from(ticks) + 5);
        let playing = client.of(HERO).playing().unwrap();
        assert_eq!((&**playing.clip, playing.time), (clip, seconds(0.13)));
        assert_eq!([Corrected, MoveEnded].map(|it| client.ticks_of(it)), [[tick]; 2]);
    }
}

#[test]
fn a_move_that_the_server_starts_for_a_client_raises_each_notify_once() {
    // The client first has it ten ticks in.
    let notifies = r#"at: 0.02), (name: "Just", at: 0.1), (name: "Later", at: 0.2)"#;
    let mut online = edited(&[("at: 0.02)", notifies)]).played_by(&[HERO]);
    online.run(20);
    online.server.world.inject(HERO, "Do.Lunge", Moment::Pressed).unwrap();
    online.run(30);
    let notifies = found!(online.clients[0], Event::Notify { name, .. } => &**name);
    assert_eq!(notifies, [(25, "Whoosh"), (25, "Just"), (34, "Later")]);
}

#[test]
fn a_player_at_rest_is_not_shoved_by_a_neighbour_whose_place_was_rounded() {
    // The client has the foe at 70. In a wall, the least push would throw the player clear of it.
    let mut online = Arena { hero: at(0.05, 0.0, 0.0), foe: at(70.06, 0.0, 0.0), ..arena() }.played_by(&[HERO]);
    online.server.world.add_wall([-90.0, 5.0, 0.0], [0.0, 5.0, 0.0], 20.0, None).unwrap();
    online.run(30);
    for _ in 0..30 {
        online.run(1);
        assert_eq!(online.each(|side| side.of(HERO).pose().position), [[0.05, 0.0, 0.0]; 2]);
    }
}
