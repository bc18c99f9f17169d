//! What a game reads of a play or a search is true, and asking changes nothing.

use fracas_world::kernel::{Meaning, PickerDef};
use fracas_world::{PlayId, SearchDef, Time, World, seconds};

use super::stage::*;

#[test]
fn a_play_gives_its_anchor_and_its_events_in_order_of_time() {
    let events = r#"events: [(at: 0.3, role: "Attacker"), (at: 0.1, role: "Victim")]"#;
    let mut world = with(stage(ROLES, events, ""), &[("Man", 40, 70, 0), ("Man", 190, 70, 180)]);
    let play = start(&mut world);
    let play = world.play(play).unwrap();
    assert_eq!(play.anchor(), at(40.0, 70.0, 0.0).pose);
    let listed = Vec::from_iter(play.events().iter().map(|it| (it.at, &*it.role)));
    assert_eq!(listed, [(seconds(0.1), "Victim"), (seconds(0.3), "Attacker")]);
}

#[test]
fn a_role_that_waits_for_all_is_due_when_those_who_are_left_finish() {
    let ends = |world: &World, play: PlayId| {
        Vec::from_iter(world.play(play).unwrap().roles().map(|role| role.span[1].seconds()))
    };
    let mut world = duel(&format!("{}, release: when_all_finish", parts(LONG, SHORT)));
    let play = start(&mut world);
    assert_eq!(ends(&world, play), [1.0, 1.0]);
    world.release_role(play, "Attacker", Time::ZERO).unwrap();
    assert_eq!(ends(&world, play), [1.0, 0.5]);
}

#[test]
fn an_inquest_names_the_contents_search_and_none_that_code_made() {
    let searches = r#"searches: {
        "Far": (action: "Act", owner_role: "Attacker", gather_radius: 900), "Near": (action: "Act", owner_role: "Attacker"),
    }"#;
    let mut world = with(stage(ROLES, "", searches), PAIR);
    for (gather_radius, name) in [(900.0, Some("Far")), (400.0, Some("Near")), (500.0, None)] {
        assert_eq!(world.inquire(A, &SearchDef { gather_radius, ..act() }).unwrap().search.as_deref(), name);
    }
}

#[test]
fn an_inquest_draws_the_row_that_is_asked_for_or_else_the_deciding_one() {
    let sets = r#"sets: {"Set": [
        (action: "Act", owner_role: "Attacker", required_target_tags: ["Mark"]), (action: "Act", owner_role: "Attacker"),
    ]}"#;
    let mut world = with(stage(ROLES, "", sets), PAIR);
    let inquest = world.inquire(A, &SearchDef::sets(["Set"])).unwrap();
    let [gated, open] = [0, 1].map(|n| Some(inquest.explanation.rows[n].row));
    let verdict = |row| inquest.shapes(row).iter().find(|it| it.body == Some(B.0)).unwrap().meaning;
    assert_eq!([gated, open, None].map(verdict), [Meaning::RuledOut, Meaning::Seated, Meaning::Seated]);
}

#[test]
fn only_the_latest_search_of_each_watched_character_is_kept() {
    let mut world = duel("");
    world.watch_searches([A, B]);
    for (asker, fit_epsilon) in [(A, 1.0), (B, 2.0), (A, 3.0)] {
        let _ = world.find(asker, &SearchDef { fit_epsilon, ..act() }).unwrap();
    }
    let mut kept = Vec::from_iter(world.take_inquests().iter().map(|it| (it.asker, it.fit_epsilon)));
    kept.sort_by_key(|&(asker, _)| asker);
    assert_eq!(kept, [(A, 3.0), (B, 2.0)]);
}

#[test]
fn a_search_that_chooses_a_target_leaves_no_trace_of_it() {
    let sets = r#"sets: {"Set": [(action: "Act", owner_role: "Attacker", picker: current_target)]}"#;
    let picker = Some(PickerDef::CurrentTarget);
    for search in [act(), SearchDef::sets(["Set"])] {
        let mut world = with(stage(ROLES, "", sets), &[("Hunter", 0, 0, 0), PAIR[1]]);
        let explain = |world: &mut World| world.explain(A, &SearchDef { gather_radius: 10.0, ..act() }).unwrap();
        let before = explain(&mut world);
        assert_eq!(cast(&mut world, &SearchDef { picker: picker.clone(), ..search }), Ok(vec![1, 2]));
        assert_eq!(explain(&mut world), before);
    }
}
