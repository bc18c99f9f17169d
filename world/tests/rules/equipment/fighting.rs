//! What drawn items do in a fight, and that they stop once they are gone.

use std::sync::Arc;

use fracas_world::{Blow, Damageable, Dealt, Event, Hit, Id, SearchDef, Touch, World, seconds};

use super::rig::*;

const ATTACK: &str = "Input.LightAttack";

/// The damage, weapon and place of each hit in the next half second.
fn hits(world: &mut World) -> Vec<String> {
    let line = |hit: &Hit| {
        let [weapon, place] = [&hit.weapon, &hit.place].map(|name| name.as_deref().unwrap_or("-"));
        format!("{} {weapon} {place}", hit.damage)
    };
    run(world, 50).iter().filter_map(|event| if let Event::Hit(hit) = event { Some(line(hit)) } else { None }).collect()
}

fn swing(world: &mut World, input: &str) -> Vec<String> {
    press(world, input);
    hits(world)
}

#[test]
fn a_hit_names_the_driver_and_its_place_or_the_weapon_in_the_windows_place() {
    let mut world = body("");
    arm(&mut world, ["Sword"]);
    assert_eq!(swing(&mut world, ATTACK), ["20 Sword Place.Main"]);
    assert_eq!(swing(&mut world, "Input.HeavyAttack"), NOTHING);
    arm(&mut world, ["Dagger"]);
    assert_eq!(swing(&mut world, "Input.HeavyAttack"), ["5 Dagger Place.Off"]);
}

#[test]
fn a_driver_that_is_no_weapon_swings_with_its_holders_own() {
    let mut world = Rig { hero: "weapon: (base_damage: 7)", ..RIG }.world();
    arm(&mut world, ["Shield"]);
    assert_eq!(swing(&mut world, ATTACK), ["7 - -"]);
}

#[test]
fn an_items_reach_and_mode_apply_to_its_swings() {
    let more = r#"items: {"Pin": (equippable: (graph: "Sword"), weapon: (reach: 20)),
        "Foil": (equippable: (graph: "Sword"), weapon: (mode: none))}"#;
    let mut world = Rig { more, ..RIG }.world();
    arm(&mut world, ["Pin"]);
    assert_eq!(swing(&mut world, ATTACK), NOTHING);
    arm(&mut world, ["Foil"]);
    assert_eq!(swing(&mut world, ATTACK), ["10 Foil Place.Main"]);
    assert_eq!(health(&world, FOE), 100.0);
}

#[test]
fn a_swing_lands_nothing_once_its_weapon_is_gone_even_if_its_move_plays_on() {
    for (input, lost) in [(ATTACK, 0), ("Input.HeavyAttack", 1)] {
        for ticks in [1, 12] {
            let mut world = body("");
            let items = arm(&mut world, ["Sword", "Dagger"]);
            press(&mut world, input);
            run(&mut world, ticks);
            world.remove_item(HERO, items[lost]).unwrap();
            arm(&mut world, ["Dagger"]);
            assert!(hero(&world).current_move().is_some());
            world.report_contact(HERO, Touch { target: Some(FOE), ..Touch::default() }).unwrap();
            assert_eq!(hits(&mut world), NOTHING);
        }
    }
}

#[test]
fn losing_another_item_spoils_no_swing() {
    let mut world = body("");
    let [_, dagger] = arm(&mut world, ["Sword", "Dagger"]);
    press(&mut world, ATTACK);
    run(&mut world, 12);
    world.unequip(HERO, dagger).unwrap();
    assert_eq!(hits(&mut world), ["20 Sword Place.Main"]);
}

#[test]
fn losing_one_of_two_weapons_spends_only_its_own_stroke() {
    let more = r#"items: {"Axe": (equippable: (graph: "Axe"), weapon: (base_damage: 30))},
        graphs: {"Axe": (transitions: [(input: "Input.LightAttack", to: "Both")])}, moves: {"Both": (clip: "Both")},
        clips: {"Both": (length: 0.5, windows: [
            (start: 0.3, end: 0.45, kind: trace(())), (start: 0.1, end: 0.25, kind: trace((place: "Place.Off"))),
        ])}"#;
    let mut world = Rig { more, ..RIG }.world();
    let [_, dagger] = arm(&mut world, ["Axe", "Dagger"]);
    press(&mut world, ATTACK);
    run(&mut world, 5);
    let spent = |world: &World| Vec::from_iter(hero(world).strokes().iter().map(|it| it.is_spent));
    assert_eq!(spent(&world), [false, false]);
    world.unequip(HERO, dagger).unwrap();
    equip(&mut world, dagger);
    assert_eq!(spent(&world), [false, true]);
    assert_eq!(hero(&world).time_to_impact(), Some(seconds(0.25)));
    assert_eq!(hits(&mut world), ["30 Axe Place.Main"]);
}

#[test]
fn a_weapon_that_breaks_on_one_victim_spares_another_of_the_same_tick() {
    struct Breaks;
    impl Damageable for Breaks {
        fn take_hit(&self, world: &mut World, hit: &Hit) -> Dealt {
            if let Some(weapon) = hands(world)[0] {
                world.remove_item(HERO, weapon).unwrap();
            }
            world.resolve(hit).unwrap()
        }
    }
    let more = r#"characters: {"Golem": (damageable: "Breaks")},
        items: {"Pike": (equippable: (graph: "Pike"), weapon: (reach: 400))},
        graphs: {"Pike": (transitions: [(input: "Input.LightAttack", to: "Thrust")])}, moves: {"Thrust": (clip: "Thrust")},
        clips: {"Thrust": (length: 0.5, windows: [(start: 0.1, end: 0.3, kind: trace((from: 0, to: 0)))])}"#;
    let mut world = Rig { more, ..RIG }.coded(|it| _ = it.damageables.add("Breaks", Arc::new(Breaks)));
    world.despawn(FOE).unwrap();
    for x in [100.0, 200.0] {
        world.spawn("Golem", at(x, 0.0, 180.0).team(2)).unwrap();
    }
    arm(&mut world, ["Pike", "Helmet"]);
    assert_eq!(swing(&mut world, ATTACK), ["10 Pike Place.Main"]);
}

fn loss(world: &mut World) -> f64 {
    let dealt = world.strike(Blow::new("Cut", FOE, HERO)).unwrap();
    world.change_pool(HERO, "Vital.Health", 100.0).unwrap();
    dealt.damage
}

#[test]
fn an_off_hand_items_guard_answers_before_the_drivers_and_that_before_the_bodys() {
    let more = r#"items: {"Rapier": (equippable: (), guard: (block_scale: 0.3))}"#;
    let mut world = Rig { hero: r#"guard: (block_scale: 0.5), tags: ["State.Guarding"]"#, more, ..RIG }.world();
    let items = give(&mut world, ["Rapier", "Shield", "Torch"]);
    let losses = items.map(|item| {
        equip(&mut world, item);
        loss(&mut world)
    });
    assert_eq!(losses, [15.0, 5.0, 40.0]);
    items.iter().for_each(|&item| world.unequip(HERO, item).unwrap());
    assert_eq!(loss(&mut world), 25.0);
}

#[test]
fn armor_counts_only_while_it_is_worn() {
    let mut world = body("");
    let [helmet] = arm(&mut world, ["Helmet"]);
    assert_eq!(loss(&mut world), 25.0);
    stow(&mut world, helmet);
    assert_eq!(loss(&mut world), 50.0);
}

#[test]
fn equipment_tags_count_for_a_role_whose_holder_then_cannot_change() {
    let more = r#"actions: {"Behead": (roles: [
        (name: "Attacker", required_tags: ["Gear.Blade"], blocked_tags: ["Gear.Shield"]),
        (name: "Victim", offset: (100, 0), yaw: 180),
    ])}, timelines: {"Behead": ()}"#;
    let (mut world, search) = (Rig { more, ..RIG }.world(), SearchDef::action("Behead", "Attacker"));
    let fits = |world: &mut World, id: Id| world.find(id, &search).unwrap().is_ok();
    assert!(!fits(&mut world, HERO));
    let [sword, shield] = arm(&mut world, ["Sword", "Shield"]);
    assert!(!fits(&mut world, HERO));
    stow(&mut world, shield);
    world.try_play(HERO, &search).unwrap().unwrap();
    run(&mut world, 1);
    assert_eq!(stow(&mut world, sword), refused(fracas_world::ItemRefusal::Blocked));
}

#[test]
fn a_swing_whose_weapon_has_gone_is_no_blow_on_its_way() {
    let mut world = crate::support::world(
        r#"(
        characters: {"Guard": (graph: "Own", equipment: (items: ["Club"]))}, items: {"Club": (equippable: (), weapon: ())},
        graphs: {"Own": (transitions: [(input: "Input.Fire", to: "Swing")])}, moves: {"Swing": (clip: "Swing")},
        clips: {"Swing": (length: 1, windows: [(start: 0.5, end: 0.6, kind: trace(()))])},
    )"#,
    );
    let id = world.spawn("Guard", crate::support::at(0.0, 0.0, 0.0)).unwrap();
    world.inject(id, "Input.Fire", fracas_world::Moment::Pressed).unwrap();
    crate::support::run(&mut world, 10);
    let guard = world.character(id).unwrap();
    assert_eq!(guard.time_to_impact(), Some(seconds(0.4)));
    world.unequip(id, guard.driver().unwrap().id).unwrap();
    let guard = world.character(id).unwrap();
    assert_eq!((guard.current_move().is_some(), guard.time_to_impact()), (true, None));
}
