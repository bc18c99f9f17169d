//! A client plays the others on between updates, and raises their events once each.

use fracas_world::{Event, Id, Moment, NetSettings, seconds};

use super::arena::*;

/// The onlooker's client, whose updates leave after ticks 9, 19 and so on, and are acted on five ticks later.
fn watching(arena: Arena) -> Online {
    Arena { net: NetSettings::default(), ..arena }.played_by(&[ONLOOKER])
}

/// On the server.
fn order(online: &mut Online, who: Id, name: &str, ticks: u32) {
    online.server.world.inject(who, &format!("Do.{name}"), Moment::Pressed).unwrap();
    online.run(ticks);
}

fn yaw(side: &Side, id: Id) -> f64 {
    let [x, y, _] = side.of(id).pose().facing;
    f64::atan2(y, x).to_degrees()
}

#[test]
fn another_walks_on_between_updates_at_its_own_speed() {
    let mut online = watching(arena());
    online.server.world.steer(FOE, [0.5, 0.0, 0.0]).unwrap();
    online.run(14);
    for ticks in 11..40 {
        online.run(1);
        let [x, y] = feet(online.own(), FOE);
        assert!((x - 150.0 - 2.0 * f64::from(ticks)).abs() < 0.3 && y == 0.0, "{ticks}: {x}");
    }
}

#[test]
fn anothers_facing_is_right_to_half_a_degree() {
    let mut online = arena().played_by(&[HERO]);
    for degrees in (-175..180).step_by(7).map(f64::from) {
        online.server.world.set_pose(FOE, at(150.0, 0.0, degrees).pose).unwrap();
        online.run(6);
        assert!((yaw(&online.clients[0], FOE) - degrees).abs() < 0.5, "{degrees}");
    }
}

#[test]
fn another_turns_to_its_target_between_updates() {
    let mut online = watching(Arena { foe: at(150.0, 0.0, 140.0).team(2), ..arena() });
    online.run(9);
    order(&mut online, FOE, "Cut", 15);
    assert_eq!(online.each(|it| yaw(it, FOE).abs().round()), [180.0; 2]);
}

#[test]
fn a_short_correction_to_another_is_blended_and_a_jump_is_not() {
    for (x, from) in [(300.0, 150.0), (900.0, 900.0)] {
        let (mut online, mut seen) = (arena().played_by(&[HERO]), Vec::new());
        online.run(10);
        online.put(FOE, x, 0.0);
        online.run(6);
        online.own().glance(|it| seen.extend((it.id == FOE).then_some([it.before.position[0], it.pose.position[0]])));
        assert_eq!(seen, [[from, x]]);
    }
}

#[test]
fn each_change_of_anothers_tags_and_each_copy_of_an_effect_is_told() {
    let mut online = arena().played_by(&[ONLOOKER]);
    for tag in ["State.Marked", "State.Guarding"] {
        online.server.world.add_tag(FOE, tag).unwrap();
        online.server.world.apply_effect(HERO, "Lame").unwrap();
        online.run(10);
        assert!(has(online.own(), FOE, tag));
    }
    online.run(50);
    assert_eq!([EffectStarted, EffectEnded].map(|it| online.ticks(it)), ["0 10 | 5 15", "49 59 | 54 64"]);
}

#[test]
fn anothers_ability_is_told_to_be_cancelled_only_if_it_was() {
    let mut online = arena().played_by(&[ONLOOKER]);
    [("Guard", 2), ("Cut", 2), ("Dodge", 2)].into_iter().for_each(|(name, n)| order(&mut online, HERO, name, n));
    online.server.world.inject(HERO, "Do.Guard", Moment::Released).unwrap();
    online.run(2);
    order(&mut online, FOE, "Execute", 10);
    for side in online.sides() {
        let ends = found!(side, Event::AbilityEnded { ability, is_cancelled, .. } => (&**ability, *is_cancelled));
        assert_eq!(Vec::from_iter(ends.into_iter().map(|it| it.1)), [("Guard", false), ("Dodge", true)]);
    }
}

#[test]
fn a_clip_seen_late_raises_the_notifies_of_its_last_half_second_once() {
    let long = r#""Long": (length: 2, notifies: [
        (name: "Old", at: 0.1), (name: "Missed", at: 0.6), (name: "Now", at: 0.7), (name: "Later", at: 0.9),
    ])"#;
    let net = NetSettings { update_interval: seconds(1.0), ..NetSettings::default() };
    let mut online = Arena { net, ..edited(&[(r#""Long": (length: 1)"#, long)]) }.played_by(&[ONLOOKER]);
    online.run(30);
    order(&mut online, HERO, "Taunt", 100);
    let notifies = found!(online.clients[0], Event::Notify { name, .. } => &**name);
    assert_eq!(notifies, [(104, "Missed"), (104, "Now"), (123, "Later")]);
}

#[test]
fn news_of_a_move_that_is_under_way_or_over_neither_starts_it_again_nor_slows_it() {
    let mut online = arena().played_by(&[ONLOOKER]);
    order(&mut online, HERO, "Taunt", 15);
    online.server.world.set_target(HERO, None).unwrap();
    online.run(75);
    online.lag(0.3, 0.0);
    online.server.world.set_target(HERO, Some(FOE)).unwrap();
    online.run(60);
    let ticks = [MoveStarted, MoveEnded, ImpactSlow].map(|it| online.ticks(it));
    assert_eq!(ticks, ["0 | 5", "99 | 103", "- | -"]);
}

#[test]
fn a_slow_that_is_heard_of_late_is_made_up_for_without_going_back() {
    let mut online = watching(edited(&[
        ("EFFECTS", "(effect: impact_slow((rate: 0.2, duration: 0.1)), contacts: [damageable])"),
        (r#"(clip: "Cut")"#, r#"(clip: "Cut", rate: 2)"#),
        ("length: 0.6", "length: 2"),
    ]));
    order(&mut online, HERO, "Cut", 15);
    let times = Vec::from_iter((15..60).map(|_| {
        online.run(1);
        online.each(|it| it.of(HERO).playing().unwrap().time)
    }));
    assert!(times.is_sorted_by_key(|it| it[1]));
    // Of 60 ticks of 0.02 s, ten were at a fifth of that. The client is four ticks behind.
    assert_eq!(times[44], [seconds(1.04), seconds(0.96)]);
}

#[test]
fn an_earlier_blows_slow_does_not_fall_on_the_swing_that_an_update_shows() {
    let mut online = watching(edited(&[
        ("EFFECTS", "(effect: impact_slow(()), contacts: [damageable])"),
        (r#"(clip: "Cut")"#, r#"(clip: "Cut", transitions: [(input: "Do.Cut", to: "Cut")])"#),
    ]));
    online.run(1);
    [32, 20].into_iter().for_each(|ticks| order(&mut online, HERO, "Cut", ticks));
    assert_eq!([MoveStarted, ImpactSlow].map(|it| online.ticks(it)), ["1 33 | 14 44", "30 | -"]);
}
