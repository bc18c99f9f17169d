//! A client is told of what is near and has changed, and of no more.

use std::assert_matches;

use fracas_world::{Blow, Id, NetSettings};

use super::arena::*;

#[test]
fn a_blow_is_told_to_those_who_know_one_side_and_are_near_and_to_its_own_sides() {
    // The foe stays known out to 2200, where a newcomer is not.
    const STRANGERS: [Id; 2] = [Id(4), Id(5)];
    for (x, [attacker, target], is_told) in [
        (2100.0, [STRANGERS[0], FOE], true),
        (2100.0, STRANGERS, false),
        (5000.0, [ONLOOKER, FOE], false),
        (5000.0, [HERO, FOE], true),
    ] {
        let mut online = arena().played_by(&[HERO]);
        online.put(FOE, x, 0.0);
        [-150.0, 150.0].into_iter().for_each(|y| _ = online.server.world.spawn("Fighter", at(x, y, 0.0)).unwrap());
        online.server.world.strike(Blow::new("Cut", attacker, target)).unwrap();
        online.run(10);
        assert_eq!(online.each(|it| it.count(Damaged)), [1, usize::from(is_told)], "{x} {attacker} {target}");
    }
}

#[test]
fn an_item_on_the_ground_comes_near_at_the_radius_and_goes_a_tenth_farther() {
    let mut online = arena().played_by(&[HERO]);
    online.server.world.place_item("Potion", at(5000.0, 0.0, 0.0).pose).unwrap();
    for (distance, known) in [(2010.0, 0), (1990.0, 1), (2190.0, 1), (2210.0, 0)] {
        online.put(HERO, 5000.0 - distance, 0.0);
        online.run(6);
        assert_eq!(online.own().loose_items().count(), known, "{distance}");
    }
}

#[test]
fn a_known_item_is_followed_in_that_last_tenth() {
    let mut online = arena().played_by(&[HERO]);
    online.put(FOE, 1990.0, 0.0);
    let potion = online.server.world.place_item("Potion", at(1990.0, 0.0, 0.0).pose).unwrap();
    online.run(6);
    online.server.world.pick_up(FOE, potion).unwrap().unwrap();
    online.put(FOE, 2150.0, 0.0);
    online.server.world.drop_item(FOE, potion).unwrap();
    online.run(6);
    let places = online.each(|side| Vec::from_iter(side.world.loose_items().map(|(_, pose)| pose.position[0])));
    assert_matches!(places[0][..], [2010.0..2190.0], "{places:?}");
    assert_eq!(places[1], places[0]);
}

#[test]
fn the_limit_on_those_near_holds_for_items_and_leaves_a_quarter_more_for_those_known_before() {
    let mut online = Arena { net: NetSettings { most_near: 4, ..arena().net }, ..arena() }.played_by(&[HERO]);
    let server = &mut online.server.world;
    (0..5).for_each(|_| _ = server.place_item("Potion", at(0.0, 0.0, 0.0).pose).unwrap());
    for [x, y] in [[-100.0, 0.0], [0.0, 100.0], [0.0, -100.0]] {
        server.spawn("Fighter", at(x, y, 0.0)).unwrap();
    }
    online.run(6);
    assert_eq!((online.own().loose_items().count(), online.own().character_count()), (4, 5));
}

#[test]
fn a_client_keeps_up_with_hundreds_who_all_change_at_once() {
    let mut online = Arena { net: NetSettings::default(), ..arena() }.played_by(&[HERO]);
    for x in [300.0, 310.0] {
        let server = &mut online.server.world;
        for n in 0..260 {
            let spawn = at(x + 90.0 * f64::from(n / 20), 90.0 * f64::from(n % 20 - 10), 0.0);
            server.place_item("Potion", spawn.pose).unwrap();
            server
                .set_pose(Id(4 + n as u32), spawn.pose)
                .or_else(|_| server.spawn("Fighter", spawn).map(drop))
                .unwrap();
        }
        online.run(15);
    }
    assert_eq!((online.own().loose_items().count(), online.own().character_count()), (520, 263));
}

#[test]
fn a_pool_that_only_regenerates_and_an_item_that_lies_still_cost_no_bytes() {
    let bytes = |is_busy: bool| {
        let mut online = Arena { net: NetSettings::default(), ..arena() }.played_by(&[HERO]);
        if is_busy {
            online.server.world.change_pool(FOE, "Vital.Stamina", -50.0).unwrap();
            online.server.world.place_item("Potion", at(0.0, 0.0, 0.0).pose).unwrap();
        }
        online.run(20);
        let before = online.links[0][1].bytes_sent();
        online.run(50);
        online.links[0][1].bytes_sent() - before
    };
    assert_eq!(bytes(true), bytes(false));
}

#[test]
fn a_client_reports_its_target_only_when_a_tick_changes_it() {
    let bytes = |edits: &[_], looks: bool| {
        let mut online = edited(edits).played_by(&[HERO]);
        online.run(25);
        let before = online.links[0][0].bytes_sent();
        if looks {
            let mut search = fracas_world::SearchDef::action("Execution", "Attacker");
            search.picker = Some(fracas_world::kernel::PickerDef::CurrentTarget);
            online.own().find(HERO, &search).unwrap().unwrap();
        }
        online.run(50);
        online.links[0][0].bytes_sent() - before
    };
    let continuous = [("targeting: ()", "targeting: (is_continuous: true)")];
    assert_eq!([bytes(&continuous, false), bytes(&[], true)], [bytes(&[], false); 2]);
}
