//! Markers that the game's code puts over a character.

use std::assert_matches;

use fracas_world::{Error, MarkerHandle, Time, World, seconds};

use super::stage::*;

fn stagger(world: &mut World, length: f64) -> MarkerHandle {
    world.show_marker(FOE, &["State.Staggered"], Some("head"), seconds(length)).unwrap()
}

#[test]
fn a_marker_of_three_seconds_runs_over_that_length_and_holds_no_tags() {
    let mut world = stage(&windup(""), "");
    stagger(&mut world, 3.0);
    let shown = marker(&world);
    assert_eq!((shown.viewer, shown.subject, tags_of(&shown)), (HERO, FOE, vec!["State.Staggered"]));
    assert_eq!((shown.position, shown.progress, shown.time_to_impact), ([10.0, 0.0, 0.0], 0.0, seconds(3.0)));
    assert!(!has(&world, FOE, "State.Staggered"));
    assert_eq!(reading_after(&mut world, 75), (0.25, 2.25));
    assert_eq!(log(&mut world, 300), ["300 hidden Flare"]);
}

#[test]
fn with_no_length_it_reads_zero_and_outlasts_its_styles_duration_until_hidden() {
    let mut world = styled(&windup(""), "styles: [(duration: 0.5)]");
    let [first, _] = [0.0; 2].map(|length| stagger(&mut world, length));
    let second = world.markers().last().unwrap().id;
    assert_eq!(reading_after(&mut world, 500), (0.0, 0.0));
    for lines in [&["501 hidden none"][..], &[]] {
        world.hide_marker(first);
        assert_eq!(log(&mut world, 1), lines);
    }
    assert_eq!(marker(&world).id, second);
}

#[test]
fn hiding_all_spares_windows_and_other_characters() {
    let mut world = stage(&windup(r#"tags: ["Windup"]"#), "");
    let other = world.spawn("Foe", at(0.0, 300.0, 0.0)).unwrap();
    midway(&mut world);
    [0.0, 3.0].into_iter().for_each(|length| _ = stagger(&mut world, length));
    world.show_marker(other, &[], None, Time::ZERO).unwrap();
    world.hide_markers(FOE).unwrap();
    let left = Vec::from_iter(world.markers().map(|it| (it.subject, tags_of(it))));
    assert_eq!(left, [(FOE, vec!["Windup"]), (other, vec![])]);
}

#[test]
fn it_ignores_range_and_team_and_is_never_shown_to_its_subject() {
    let mut world = stage(&windup(""), "");
    [FOE, HERO].into_iter().for_each(|id| world.set_team(id, Some(1)).unwrap());
    put(&mut world, HERO, [9000.0, 0.0], 0.0);
    stagger(&mut world, 3.0);
    world.show_marker(HERO, &[], None, Time::ZERO).unwrap();
    assert_eq!(marker(&world).subject, FOE);
}

#[test]
fn a_catch_all_answers_unless_a_style_for_the_tag_is_higher() {
    for (priority, presenter) in [(0, "Flare"), (1, "Rings")] {
        let rings = format!(r#"(required_tags: ["State.Staggered"], priority: {priority}, presenter: "Rings")"#);
        let mut world = styled(&windup(""), &format!(r#"styles: [(presenter: "Flare"), {rings}]"#));
        stagger(&mut world, 3.0);
        assert_eq!(presenters(&world), [presenter]);
    }
}

#[test]
fn the_facing_rule_hides_it_on_one_who_looks_away() {
    for (yaw, markers) in [(0.0, 1), (180.0, 0)] {
        let mut world = styled(&windup(""), "styles: [()], view_rules: [facing_viewer(())]");
        put(&mut world, FOE, [0.0; 2], yaw);
        stagger(&mut world, 3.0);
        assert_eq!(world.markers().count(), markers);
    }
}

#[test]
fn a_late_viewer_is_offered_only_those_that_are_still_running() {
    let mut world = stage(&windup(""), "");
    world.set_styles(HERO, None).unwrap();
    let [hidden, ..] = [0.0, 1.0, 4.0].map(|length| stagger(&mut world, length));
    world.hide_marker(hidden);
    run(&mut world, 100);
    world.set_styles(HERO, Some("Plain")).unwrap();
    assert_eq!((marker(&world).progress, marker(&world).time_to_impact), (0.25, seconds(3.0)));
    assert_eq!(log(&mut world, 400), ["101 shown Flare", "400 hidden Flare"]);
}

#[test]
fn hiding_or_despawning_one_character_keeps_only_the_others_calls_for_a_late_viewer() {
    for remove in [World::hide_markers, World::despawn] {
        let mut world = stage(&windup(""), "");
        let other = world.spawn("Foe", at(0.0, 300.0, 0.0)).unwrap();
        [FOE, other].into_iter().for_each(|id| _ = world.show_marker(id, &[], None, Time::ZERO).unwrap());
        remove(&mut world, FOE).unwrap();
        world.set_styles(HERO, Some("Other")).unwrap();
        assert_eq!(marker(&world).subject, other);
    }
}

#[test]
fn a_stale_id_an_unknown_name_or_a_bad_length_is_an_error_that_changes_nothing() {
    let mut world = stage(&windup(""), "");
    assert_matches!(world.set_styles(HERO, Some("Plian")), Err(Error::UnknownName { near: Some(_), .. }));
    assert_matches!(world.show_marker(FOE, &["Nope"], None, Time::ZERO), Err(Error::UnknownName { .. }));
    for length in [-1.0, f64::NAN, f64::INFINITY] {
        assert_matches!(world.show_marker(FOE, &[], None, seconds(length)), Err(Error::OutOfRange { .. }));
    }
    assert_eq!((world.styles_of(HERO).unwrap(), world.markers().count()), (&"Plain".into(), 0));

    let (handle, stale) = (stagger(&mut world, 0.0), Err(Error::UnknownCharacter(FOE)));
    world.despawn(FOE).unwrap();
    world.hide_marker(handle);
    assert_eq!(world.set_styles(FOE, Some("Plain")), stale);
    assert_eq!(world.hide_markers(FOE), stale);
    assert_eq!(world.show_marker(FOE, &[], None, Time::ZERO).map(drop), stale);
    assert_eq!(world.styles_of(FOE), None);
    assert_eq!(log(&mut world, 1), ["1 shown Flare", "1 hidden Flare"]);
}
