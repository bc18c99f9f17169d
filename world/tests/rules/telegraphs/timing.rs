//! A marker's events, its progress and its countdown.

use fracas_world::{Event, seconds};

use super::stage::*;

#[test]
fn each_viewer_gets_its_own_begin_an_update_each_tick_and_an_end() {
    let mut world = stage(&windup(r#"attack: "Cut", socket: "head""#), "");
    let other = world.spawn("Hero", at(0.0, 300.0, 0.0).player()).unwrap();
    attack(&mut world);
    let events = run(&mut world, 100);
    let ids = [HERO, other].map(|viewer| {
        let mut own = events.iter().filter(|event| match event {
            Event::MarkerShown(it) => it.viewer == viewer,
            Event::MarkerUpdated { who, .. } | Event::MarkerHidden { who, .. } => *who == viewer,
            _ => false,
        });
        let Some(Event::MarkerShown(it)) = own.next() else { panic!("it is shown first") };
        assert_eq!((it.subject, it.socket.as_deref(), tags_of(it)), (FOE, Some("head"), vec!["DamageType.Slash"]));
        assert_eq!((it.progress, it.time_to_impact), (0.0, seconds(0.6)));
        let flare = Some("Flare".into());
        let hidden = Event::MarkerHidden { who: viewer, marker: it.id, subject: FOE, presenter: flare.clone() };
        assert_eq!(own.next_back(), Some(&hidden));
        let updates = (0..=60).map(|tick| Event::MarkerUpdated {
            who: viewer,
            marker: it.id,
            presenter: flare.clone(),
            position: [10.0, 0.0, 0.0],
            progress: f64::from(tick) / 60.0,
            time_to_impact: seconds(f64::from(60 - tick) / 100.0),
        });
        assert_eq!(Vec::from_iter(own.cloned()), Vec::from_iter(updates));
        it.id
    });
    assert_ne!(ids[0], ids[1]);
}

#[test]
fn the_countdown_runs_to_the_swing_or_the_time_given_or_else_the_windows_end() {
    for (telegraph, swing, after_three_tenths) in [
        ("", "(start: 1.4, end: 1.5, kind: trace(()))", (0.25, 0.9)),
        ("", "(start: 0.6, end: 0.7, kind: trace(()))", (0.75, 0.1)),
        ("", "(start: 0.4, end: 0.5, kind: trace(()))", (1.0, 0.0)),
        ("", "(start: 0.2, end: 0.3, kind: trace(()))", (1.0, 0.0)),
        ("time_to_impact: 1.5", "(start: 0.6, end: 0.7, kind: trace(()))", (0.2, 1.2)),
        ("", "(start: 0.1, end: 0.3, kind: trace(()))", (0.5, 0.3)),
        ("describes: state", "(start: 0.6, end: 0.7, kind: trace(()))", (0.5, 0.3)),
    ] {
        let clip = format!(
            r#"length: 2, sections: [(name: "More", at: 1)],
            windows: [(start: 0.2, end: 0.8, kind: telegraph(({telegraph}))), {swing}]"#
        );
        let mut world = stage(&clip, "");
        attack(&mut world);
        assert_eq!(reading_after(&mut world, 50), after_three_tenths, "{telegraph} {swing}");
    }
}

#[test]
fn at_half_rate_the_countdown_is_twice_as_long() {
    let mut world = stage(&windup(""), "");
    press(&mut world, FOE, "Input.Slow");
    assert_eq!([40, 60, 60].map(|ticks| reading_after(&mut world, ticks)), [(0.0, 1.2), (0.5, 0.6), (1.0, 0.0)]);
}

#[test]
fn the_countdown_follows_an_impact_slow_as_it_comes_and_goes() {
    let clip = r#"length: 1, windows: [
        (start: 0.1, end: 0.2, kind: trace((from: 0, to: 0, reach: 400, damage: "Bite"))),
        (start: 0, end: 0.8, kind: telegraph((time_to_impact: 0.8))),
    ]"#;
    let slow = "effect: impact_slow((rate: 0.5, duration: 0.2)), contacts: [damageable]";
    let mut world = stage(clip, &format!(r#"damage: {{"Bite": (effects: [({slow})])}}"#));
    attack(&mut world);
    let readings = [8, 2, 10, 10, 60].map(|ticks| reading_after(&mut world, ticks));
    assert_eq!(readings, [(0.1, 0.72), (0.125, 1.4), (0.1875, 1.3), (0.25, 0.6), (1.0, 0.0)]);
}

#[test]
fn progress_follows_the_time_that_the_host_gives_a_clip() {
    let mut world = stage(&windup(""), "");
    midway(&mut world);
    world.set_clip_time(FOE, seconds(0.65)).unwrap();
    assert_eq!(reading_after(&mut world, 1), (0.75, 0.15));
}

#[test]
fn a_window_that_ends_with_its_clip_still_reaches_one() {
    let mut world = stage("length: 1, windows: [(start: 0, end: 1, kind: telegraph((describes: state)))]", "");
    attack(&mut world);
    assert_eq!(reading_after(&mut world, 150), (1.0, 0.0));
}

#[test]
fn a_cut_window_ends_as_far_along_as_it_got() {
    let mut world = stage(&windup(""), "");
    midway(&mut world);
    press(&mut world, FOE, "Input.Dodge");
    assert_eq!(reading_after(&mut world, 50), (0.5, 0.3));
}

#[test]
fn a_flash_counts_down_to_its_swing_or_else_over_its_own_length() {
    for (describes, reading) in [("damage", (0.5, 0.3)), ("state", (0.15, 1.7))] {
        let clip = format!(
            "length: 1, flashes: [(at: 0.2, duration: 2, shows: (describes: {describes}))],
            windows: [(start: 0.8, end: 0.9, kind: trace(()))]"
        );
        let mut world = stage(&clip, "");
        attack(&mut world);
        assert_eq!(reading_after(&mut world, 50), reading);
    }
}

#[test]
fn a_flash_that_outlives_its_clip_goes_on_counting_down() {
    let mut world = stage("length: 0.5, flashes: [(at: 0.2, duration: 2, shows: (time_to_impact: 1))]", "");
    attack(&mut world);
    let readings = [50, 20, 50, 10].map(|ticks| reading_after(&mut world, ticks));
    assert_eq!(readings, [(0.3, 0.7), (0.5, 0.5), (1.0, 0.0), (1.0, 0.0)]);
}

#[test]
fn a_marker_goes_with_its_subject_or_its_viewer() {
    for clip in [&windup(""), "length: 1, flashes: [(at: 0.2, duration: 5)]"] {
        for leaver in [FOE, HERO] {
            let mut world = stage(clip, "");
            midway(&mut world);
            world.despawn(leaver).unwrap();
            assert_eq!(presenters(&world), NOTHING);
            assert_eq!(log(&mut world, 50), ["51 hidden Flare"]);
        }
    }
}

#[test]
fn a_flash_at_the_very_moment_of_its_blow_is_complete() {
    let clip = "length: 1, flashes: [(at: 0.2, duration: 0.5)], windows: [(start: 0.2, end: 0.3, kind: trace(()))]";
    let mut world = stage(clip, "");
    attack(&mut world);
    assert_eq!(reading_after(&mut world, 20), (1.0, 0.0));
}
