//! Which drawn item gives the moves, and what the others still bring.

use std::assert_matches;

use fracas_world::{Error, Event, ItemRefusal};

use super::rig::*;

const ATTACK: &str = "Input.LightAttack";
const FISTS: &str = r#"default_item: "Fists""#;

#[test]
fn the_driver_gives_its_graph_and_its_layer_and_takes_them_back() {
    let mut world = body("");
    let layers = |world: &mut _| {
        let layer = |event| if let Event::DriverChanged { anim_layer, .. } = event { Some(anim_layer) } else { None };
        Vec::from_iter(run(world, 1).into_iter().filter_map(layer))
    };
    let [sword] = arm(&mut world, ["Sword"]);
    assert_eq!(layers(&mut world), [Some("OneHanded".into())]);
    assert_eq!(move_on(&mut world, ATTACK), "Slash");
    stow(&mut world, sword);
    assert_eq!(layers(&mut world), [None]);
    assert_eq!(move_on(&mut world, ATTACK), "");
}

#[test]
fn the_earliest_main_weapon_drives_whichever_hand_it_is_in() {
    let mut world = body("");
    let [dagger] = give(&mut world, ["Dagger"]);
    world.equip(HERO, dagger, Some("Place.Off")).unwrap().unwrap();
    arm(&mut world, ["Sword"]);
    assert_eq!(driver(&world), "Dagger");
    stow(&mut world, dagger);
    assert_eq!(driver(&world), "Sword");
}

#[test]
fn a_shield_drives_only_while_no_main_weapon_is_out() {
    let mut world = body(FISTS);
    arm(&mut world, ["Shield"]);
    assert_eq!(move_on(&mut world, ATTACK), "Bash");
    let [sword] = arm(&mut world, ["Sword"]);
    assert_eq!(move_on(&mut world, ATTACK), "Slash");
    stow(&mut world, sword);
    assert_eq!(move_on(&mut world, ATTACK), "Bash");
}

#[test]
fn a_supportive_item_never_drives_but_opens_moves_in_the_drivers_graph() {
    let mut world = body("");
    let [torch] = arm(&mut world, ["Torch"]);
    assert_eq!((driver(&world), hero(&world).is_armed()), ("".into(), false));
    arm(&mut world, ["Sword"]);
    assert_eq!(move_on(&mut world, "Input.Special"), "Burn");
    stow(&mut world, torch);
    assert_eq!(move_on(&mut world, "Input.Special"), "");
}

#[test]
fn a_chosen_driver_lasts_until_it_is_unchosen_or_put_away() {
    let mut world = body("");
    let [_, shield] = arm(&mut world, ["Sword", "Shield"]);
    world.set_driver(HERO, Some(shield)).unwrap().unwrap();
    assert_eq!(move_on(&mut world, ATTACK), "Bash");
    world.set_driver(HERO, None).unwrap().unwrap();
    assert_eq!(driver(&world), "Sword");
    world.set_driver(HERO, Some(shield)).unwrap().unwrap();
    stow(&mut world, shield);
    draw(&mut world, shield);
    assert_eq!(driver(&world), "Sword");
}

#[test]
fn neither_a_supportive_item_nor_a_stowed_one_can_be_chosen_to_drive() {
    let mut world = body("");
    let ([_, torch], [maul]) = (arm(&mut world, ["Sword", "Torch"]), give(&mut world, ["Maul"]));
    for item in [torch, maul] {
        assert_eq!(world.set_driver(HERO, Some(item)), Ok(Err(ItemRefusal::CannotDrive)));
    }
    assert_eq!(driver(&world), "Sword");
}

#[test]
fn the_default_item_is_drawn_only_while_nothing_else_drives() {
    let mut world = body(FISTS);
    let [sword] = give(&mut world, ["Sword"]);
    assert_eq!((move_on(&mut world, ATTACK), has(&world, HERO, "Gear.Fists")), ("Punch".into(), true));
    assert_eq!(hero(&world).can_draw(sword, None), Ok(vec![]));
    draw(&mut world, sword);
    assert_eq!((hands(&world), has(&world, HERO, "Gear.Fists")), ([Some(sword), None], false));
    stow(&mut world, sword);
    assert_eq!(drawn(&world), ["Fists"]);
}

#[test]
fn the_default_item_gives_up_its_place_to_a_supportive_item_and_still_drives() {
    let more = r#"items: {"Map": (equippable: (is_main_weapon: false))}"#;
    let mut world = Rig { body: FISTS, more, ..RIG }.world();
    let [map] = arm(&mut world, ["Map"]);
    let fists = hero(&world).driver().unwrap().id;
    assert_eq!((hands(&world), hero(&world).places_of(fists).len()), ([Some(map), None], 0));
    stow(&mut world, map);
    assert_eq!((hands(&world), hero(&world).is_in_hand(fists)), ([Some(fists), None], false));
}

#[test]
fn the_default_item_can_be_replaced_by_any_equippable_or_by_none() {
    let mut world = body(FISTS);
    assert_matches!(world.set_default_item(HERO, Some("Potion")), Err(Error::OutOfRange { .. }));
    world.set_default_item(HERO, Some("Maul")).unwrap();
    assert_eq!(said(&mut world, &["equipped"]), ["unequipped Fists", "equipped Maul"]);
    assert_eq!((move_on(&mut world, ATTACK), owned(&world).len()), ("Smash".into(), 0));
    world.set_default_item(HERO, None).unwrap();
    assert_eq!(drawn(&world), NOTHING);
}

#[test]
fn a_characters_own_graph_applies_while_no_item_gives_one() {
    let mut world = Rig { hero: r#"graph: "Fists""#, ..RIG }.world();
    let [sword] = arm(&mut world, ["Sword"]);
    assert_eq!(move_on(&mut world, ATTACK), "Slash");
    stow(&mut world, sword);
    assert_eq!(move_on(&mut world, ATTACK), "Punch");
}

#[test]
fn swift_gear_adds_five_percent_once_for_as_long_as_any_is_worn() {
    let mut world = body("");
    let speed = |world: &_| (hero(world).speed() * 100.0).round() / 100.0;
    let [first] = arm(&mut world, ["Ring"]);
    assert_eq!(speed(&world), 420.0);
    let [second] = arm(&mut world, ["Ring"]);
    assert_eq!(speed(&world), 420.0);
    stow(&mut world, first);
    assert_eq!(speed(&world), 420.0);
    stow(&mut world, second);
    assert_eq!(speed(&world), 400.0);
}

#[test]
fn a_tag_stays_while_an_item_an_effect_or_the_character_itself_supplies_it() {
    let mut world = Rig { more: r#"effects: {"Haste": (tags: ["State.Swift"])}"#, ..RIG }.world();
    let [ring] = arm(&mut world, ["Ring"]);
    world.remove_tag(HERO, "State.Swift").unwrap();
    assert!(has(&world, HERO, "State.Swift"));
    world.apply_effect(HERO, "Haste").unwrap();
    stow(&mut world, ring);
    assert!(has(&world, HERO, "State.Swift"));
    world.remove_effect(HERO, "Haste").unwrap();
    assert!(!has(&world, HERO, "State.Swift"));
}

#[test]
fn drawn_items_are_found_by_tag_and_listed_with_or_without_the_default() {
    let mut world = body(FISTS);
    arm(&mut world, ["Helmet"]);
    assert_eq!(drawn(&world), ["Fists", "Helmet"]);
    assert_eq!(names(hero(&world).drawn_except_default()), ["Helmet"]);
    arm(&mut world, ["Sword", "Dagger"]);
    let found = ["Gear.Blade", "Gear.Blade.Dagger", "Gear.Shield", "Nonsense"];
    assert_eq!(found.map(|tag| names(hero(&world).drawn_with_tag(tag)).concat()), ["Sword", "Dagger", "", ""]);
}

#[test]
fn fragments_come_from_supportive_items_then_other_non_drivers_then_the_driver() {
    let mut world = body("");
    arm(&mut world, ["Sword", "Shield", "Ring", "Helmet"]);
    let weights = hero(&world).drawn_fragments(|def| def.number("weight"));
    assert_eq!(Vec::from_iter(weights.iter().map(|&(_, weight)| weight)), [2.0, 6.0, 3.0]);
}
