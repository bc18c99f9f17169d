//! Of a set's rows the right one plays: by gates, then priority, then fit and weight.

use fracas_world::kernel::Refusal;
use fracas_world::{SearchDef, World};

use super::stage::*;

/// Each row names an action `F60`, `F75` or `F120`, whose fit that is.
fn rows(sets: &[&[(u32, &str)]]) -> World {
    let action = |fit| format!(r#""F{fit}": (roles: [(name: "Me"), (name: "You", offset: ({}, 0))])"#, 150 + fit);
    let row = |(fit, row): &(u32, &str)| format!(r#"(action: "F{fit}", owner_role: "Me", {row}),"#);
    let set = |(n, rows): (usize, &&[_])| format!(r#""S{n}": [{}],"#, String::from_iter(rows.iter().map(row)));
    let (actions, sets) = ([60, 75, 120].map(action).join(","), String::from_iter(sets.iter().enumerate().map(set)));
    with(stage(ROLES, "", &format!("actions: {{{actions}}}, sets: {{{sets}}}")), PAIR)
}

fn first() -> SearchDef {
    SearchDef::sets(["S0"])
}

/// How many of 1,000 plays, each on a tick of its own, are of an action.
fn plays_of(action: &str, mut world: World, search: &SearchDef) -> usize {
    let is_it = |_: &u32| {
        let play = world.try_play(A, search).unwrap().unwrap();
        let is_it = *world.play(play).unwrap().action() == action;
        world.cancel_play(play).unwrap();
        run(&mut world, 1);
        is_it
    };
    (0..1000).filter(is_it).count()
}

#[test]
fn disabled_and_gated_rows_do_not_fit() {
    for (set, refusal) in [
        (&[][..], Refusal::NoOptions),
        (&[(60, "enabled: false")], Refusal::NoOptions),
        (&[(60, r#"required_owner_tags: ["Mark"]"#)], Refusal::OwnerTags),
        (&[(60, r#"required_target_tags: ["Mark"]"#)], Refusal::TargetTags),
    ] {
        assert_eq!(cast(&mut rows(&[set]), &first()), Err(refusal));
    }
}

#[test]
fn a_gate_sees_every_tag_of_a_character_that_holds_many() {
    let tags = Vec::from_iter((0..12).map(|n| format!("Mark{n}")));
    let row = format!(r#"(action: "Act", owner_role: "Attacker", required_target_tags: {tags:?})"#);
    let more = format!(r#"characters: {{"Marked": (tags: {tags:?})}}, sets: {{"S0": [{row}]}}"#);
    let mut world = with(stage(ROLES, "", &more), &[PAIR[0], ("Marked", 150, 0, 180)]);
    for _ in 0..2 {
        assert_eq!(cast(&mut world, &first()), Ok(vec![1, 2]));
        run(&mut world, 1);
    }
}

#[test]
fn the_row_that_got_furthest_is_blamed_and_all_are_explained() {
    let mut world = rows(&[&[(60, r#"required_owner_tags: ["Mark"]"#), (75, r#"required_target_tags: ["Mark"]"#)]]);
    assert_eq!(world.try_play(A, &first()).unwrap(), refused(Refusal::TargetTags));
    assert_eq!(log(&mut world, 1, &["refused"]), ["1 refused 1 target_tags"]);
    let explanation = world.explain(A, &first()).unwrap();
    assert_eq!((explanation.answer, explanation.rows.len()), (Err(Refusal::TargetTags), 2));
}

#[test]
fn a_higher_priority_beats_any_fit_where_its_gate_passes() {
    let set = [(60, "priority: 10"), (120, r#"priority: 20, required_target_tags: ["Big"]"#)];
    assert_eq!(plays_of("F60", rows(&[&set]), &first()), 1000);
    let mut world = rows(&[&set]);
    world.add_tag(B, "Big.Ogre").unwrap();
    assert_eq!(plays_of("F120", world, &first()), 1000);
}

#[test]
fn near_ties_are_drawn_by_weight() {
    let (light, heavy) = ((60, "priority: 10"), "priority: 10, weight: 3");
    // Three and a half standard deviations each way.
    assert!((700..=800).contains(&plays_of("F75", rows(&[&[light, (75, heavy)]]), &first())));
    assert!((700..=800).contains(&plays_of("F75", rows(&[&[light], &[(75, heavy)]]), &SearchDef::sets(["S0", "S1"]))));
    assert_eq!(plays_of("F60", rows(&[&[light, (120, heavy)]]), &first()), 1000);
    assert_eq!(plays_of("F60", rows(&[&[light, (75, heavy)]]), &SearchDef { fit_epsilon: 0.0, ..first() }), 1000);
}

#[test]
fn a_weightless_row_plays_only_without_a_weighted_rival() {
    assert_eq!(plays_of("F75", rows(&[&[(60, "weight: 0"), (75, "")]]), &first()), 1000);
    assert_eq!(plays_of("F60", rows(&[&[(75, "weight: 0"), (60, "weight: 0")]]), &first()), 1000);
}

#[test]
fn ranking_is_by_priority_fit_and_order_and_changes_nothing() {
    let mut world = rows(&[&[(75, "weight: 99"), (60, ""), (120, "priority: 1"), (60, "")]]);
    let hash = world.hash();
    let ranked = world.ranked(A, &first()).unwrap();
    let short: Vec<_> = ranked.iter().map(|found| (found.row.as_ref().unwrap().1, found.fit)).collect();
    assert_eq!(short, [(2, 120.0), (1, 60.0), (3, 60.0), (0, 75.0)]);
    assert_eq!(world.find(A, &first()).unwrap().as_ref(), Ok(&ranked[0]));
    assert_eq!(world.hash(), hash);
}
