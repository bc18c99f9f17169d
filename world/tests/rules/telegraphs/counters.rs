//! A windup's tags and countdown choose whom a counter takes, and time it.

use std::assert_matches;

use fracas_world::kernel::Refusal;
use fracas_world::{Event, Id, PlayRefusal, SearchDef, World, seconds};

use super::stage::*;
use crate::support::{content, settings, world_with};

const COUNTER: &str = r#"(
    clips: {"Countered": (length: 1, notifies: [(name: "Sync", at: 0.2)])},
    actions: {"Counter": (max_slot_distance: 0, roles: [
        (name: "Hero"), (name: "Foe", offset: (110, 0), yaw: 180, required_tags: ["Attack.Counterable"]),
    ])},
    timelines: {"Counter": (roles: {"Foe": (clip: "Countered", syncs: true, travel: in_place)})},
    searches: {
        "Any": (action: "Counter", owner_role: "Hero", picker: soonest_impact(())),
        "Soon": (action: "Counter", owner_role: "Hero", picker: soonest_impact((max_seconds: 0.25))),
    },
)"#;

fn grab(telegraph: &str) -> String {
    format!(
        r#"length: 1, windows: [(start: 0.2, end: 0.9, kind: telegraph((tags: ["Attack.Counterable"], {telegraph})))]"#
    )
}

/// Nobody is shown anything, as on a server.
fn arena(clip: &str) -> World {
    let mut all = content_of(clip, "");
    all.append(content(COUNTER));
    let mut world = facing(world_with(all, Default::default(), settings()), "Foe");
    world.set_styles(HERO, None).unwrap();
    world
}

fn search(world: &World, name: &str) -> SearchDef {
    world.content().searches.named(name).unwrap().clone()
}

fn target(world: &mut World, name: &str) -> Option<Id> {
    world.find(HERO, &search(world, name)).unwrap().ok().and_then(|found| found.cast[1])
}

#[test]
fn a_counter_finds_a_counterable_swing_only_during_its_windup() {
    let mut world = arena(&windup_to("finds_attack: true", r#"tags: ["Attack.Counterable"]"#));
    attack(&mut world);
    for (ticks, found) in [(19, None), (1, Some(FOE)), (59, Some(FOE)), (1, None)] {
        run(&mut world, ticks);
        assert_eq!(target(&mut world, "Any"), found, "{}", world.ticks());
    }
}

#[test]
fn the_soonest_impact_of_a_grab_is_its_countdown_at_the_clips_rate() {
    let mut world = arena(&grab("time_to_impact: 0.6"));
    let quick = world.spawn("Foe", at(100.0, 100.0, 0.0)).unwrap();
    press(&mut world, FOE, "Input.Slow");
    run(&mut world, 40);
    press(&mut world, quick, "Input.Attack");
    run(&mut world, 19);
    assert_eq!(target(&mut world, "Any"), Some(FOE));
    run(&mut world, 35);
    let times = [FOE, quick].map(|id| world.character(id).unwrap().time_to_impact());
    assert_eq!(times, [Some(seconds(0.66)), Some(seconds(0.26))]);
    assert_eq!([target(&mut world, "Any"), target(&mut world, "Soon")], [Some(quick), None]);
    run(&mut world, 1);
    assert_eq!(target(&mut world, "Soon"), Some(quick));
    run(&mut world, 26);
    assert_eq!(target(&mut world, "Any"), Some(FOE), "the other's blow has landed, though its window is open");
    assert_eq!(world.character(quick).unwrap().time_to_impact(), None);
}

#[test]
fn a_coming_swing_goes_before_a_countdown() {
    let mut world = arena(&windup("time_to_impact: 0.4"));
    midway(&mut world);
    assert_eq!(world.character(FOE).unwrap().time_to_impact(), Some(seconds(0.3)));
}

#[test]
fn a_feint_or_a_state_has_no_blow_on_its_way() {
    for telegraph in ["", "describes: state", "describes: state, time_to_impact: 0.6"] {
        let mut world = arena(&grab(telegraph));
        midway(&mut world);
        assert_eq!(world.character(FOE).unwrap().time_to_impact(), None, "{telegraph}");
        let found = world.find(HERO, &search(&world, "Any")).unwrap();
        assert_matches!(found, Err(PlayRefusal::Search(Refusal::TargetTags | Refusal::NoCandidates)), "{found:?}");
    }
}

#[test]
fn a_sync_with_no_marker_or_swing_meets_the_countdown() {
    for (input, pressed, meeting) in [("Input.Attack", 30, 80), ("Input.Attack", 70, 80), ("Input.Slow", 50, 160)] {
        let mut world = arena(&grab("time_to_impact: 0.6"));
        press(&mut world, FOE, input);
        run(&mut world, pressed);
        world.try_play(HERO, &search(&world, "Any")).unwrap().unwrap();
        let mut ticks = pressed + 1..300;
        let met = ticks.find(|_| run(&mut world, 1).iter().any(|event| matches!(event, Event::Notify { .. })));
        assert_eq!(met, Some(meeting), "{input} {pressed}");
    }
}
