//! The keys, chords and abilities that an item brings, and takes back.

use fracas_world::{Event, Moment, World};

use super::rig::*;

const MORE: &str = r#"
    items: {
        "Wand": (equippable: (hold_places: [(place: "Place.Main"), (place: "Place.Off")], input: "Wand", ability_sets: ["Magic"])),
        "Bow": (equippable: (hold_places: [(place: "Place.Main"), (place: "Place.Off")], input: "Bow")),
    },
    inputs: {
        "Own": (
            keys: [(key: "Space", action: "Roll"), (key: "F", action: "Shove")],
            mappings: [(action: "Roll", input: "Input.Dodge"), (action: "Shove", input: "Input.Fire")],
        ),
        "Wand": (
            keys: [(key: "Q", action: "Zap"), (key: "E", action: "Point"), (key: "R", action: "Ward"), (key: "F", action: "Zap"),
                (key: "C", action: "Zap", trigger: hold(0.2))],
            mappings: [(action: "Zap", input: "Input.Fire"), (action: "Point", input: "Input.Aim")],
            chords: [(name: "Blast", members: ["Input.Fire", "Input.Aim"], output: "Input.Special")],
        ),
        "Bow": (keys: [(key: "Q", action: "Loose")], mappings: [(action: "Loose", input: "Input.Fire")]),
        "Style": (priority: 10, keys: [(key: "Q", action: "Roll")]),
        "Spare": (keys: [(key: "R", action: "Ward")]),
    },
    ability_sets: {
        "Magic": (abilities: [(ability: "Ward", input: "Input.Guard", action: "Ward")], effects: ["Glow"]),
        "Innate": (abilities: [(ability: "Aim", input: "Input.Aim")]),
    },
    abilities: {"Ward": (lasts: while_held, held_tags: ["State.Guarding"]), "Aim": (lasts: while_held)},
    effects: {"Glow": (tags: ["State.Glowing"])},
"#;

fn world() -> World {
    Rig { hero: r#"input: "Own", ability_set: "Innate""#, more: MORE, ..RIG }.world()
}

/// The action, or else the input tag, of each press that is routed in some ticks.
fn presses(world: &mut World, ticks: u32) -> Vec<String> {
    let pressed = |event| match event {
        Event::InputProcessed { action, input, moment: Moment::Pressed, .. } => {
            Some(action.unwrap_or(input).to_string())
        }
        _ => None,
    };
    run(world, ticks).into_iter().filter_map(pressed).collect()
}

fn tap(world: &mut World, keys: &[&str]) -> Vec<String> {
    keys.iter().for_each(|key| world.key_down(HERO, key).unwrap());
    let pressed = presses(world, 15);
    keys.iter().for_each(|key| world.key_up(HERO, key).unwrap());
    run(world, 1);
    pressed
}

#[test]
fn an_items_keys_and_chords_last_while_it_is_drawn_and_the_characters_own_always() {
    let mut world = world();
    let all = |world: &mut _| [&["Q"][..], &["Q", "E"], &["Space"]].map(|keys| tap(world, keys).concat());
    let [wand] = give(&mut world, ["Wand"]);
    assert_eq!(all(&mut world), ["", "", "Roll"]);
    draw(&mut world, wand);
    assert_eq!(all(&mut world), ["Zap", "Input.Special", "Roll"]);
    stow(&mut world, wand);
    assert_eq!(all(&mut world), ["", "", "Roll"]);
}

#[test]
fn a_style_of_higher_priority_keeps_its_key_from_an_item_drawn_later() {
    let mut world = world();
    world.add_input(HERO, "Style").unwrap();
    arm(&mut world, ["Wand"]);
    assert_eq!([tap(&mut world, &["Q"]), tap(&mut world, &["F"])], [["Roll"], ["Zap"]]);
}

#[test]
fn what_two_items_both_bring_stays_until_both_are_gone() {
    let mut world = world();
    let [first, second] = arm(&mut world, ["Wand"; 2]);
    assert_eq!(tap(&mut world, &["Q"]), ["Zap"]);
    stow(&mut world, first);
    assert_eq!([tap(&mut world, &["Q"]), tap(&mut world, &["Q", "E"])], [["Zap"], ["Input.Special"]]);
    assert!(has(&world, HERO, "State.Glowing") && hero(&world).ability_level("Ward").is_some());
    stow(&mut world, second);
    assert!(!has(&world, HERO, "State.Glowing") && hero(&world).ability_level("Ward").is_none());
}

#[test]
fn the_latest_item_gives_the_first_action_for_a_tag_and_the_character_the_last() {
    let mut world = world();
    arm(&mut world, ["Wand", "Bow"]);
    assert_eq!(hero(&world).actions_for("Input.Fire"), ["Loose", "Zap", "Shove"]);
}

#[test]
fn a_set_has_its_keys_only_while_an_item_brings_it() {
    let mut world = world();
    world.add_input(HERO, "Spare").unwrap();
    world.grant(HERO, "Magic").unwrap();
    assert_eq!(tap(&mut world, &["R"]), NOTHING);
    let [wand] = arm(&mut world, ["Wand"]);
    assert_eq!(tap(&mut world, &["R"]), ["Ward"]);
    stow(&mut world, wand);
    assert_eq!((tap(&mut world, &["R"]).len(), hero(&world).ability_level("Ward")), (0, Some(1)));
}

#[test]
fn an_items_running_ability_is_cancelled_with_it_and_its_key_works_again_later() {
    let mut world = world();
    let [wand] = arm(&mut world, ["Wand"]);
    world.key_down(HERO, "R").unwrap();
    run(&mut world, 1);
    assert!(has(&world, HERO, "State.Guarding"));
    stow(&mut world, wand);
    world.key_up(HERO, "R").unwrap();
    assert_eq!(said(&mut world, &["ability"]), ["ability_ended Ward cancelled"]);
    assert!(!has(&world, HERO, "State.Guarding"));
    draw(&mut world, wand);
    assert_eq!(tap(&mut world, &["R"]), ["Ward"]);
}

#[test]
fn a_key_that_is_down_as_its_item_goes_leaves_nothing_held() {
    // It is still waiting for its chord, or has been routed.
    for ticks in [1, 15] {
        let mut world = world();
        let [wand] = arm(&mut world, ["Wand"]);
        world.key_down(HERO, "E").unwrap();
        run(&mut world, ticks);
        assert_eq!(hero(&world).is_using("Aim"), ticks == 15);
        stow(&mut world, wand);
        run(&mut world, 15);
        world.key_up(HERO, "E").unwrap();
        run(&mut world, 15);
        assert!(!hero(&world).is_using("Aim"));
    }
}

#[test]
fn a_hold_that_outlasts_its_item_presses_nothing() {
    let mut world = world();
    let [wand] = arm(&mut world, ["Wand"]);
    world.key_down(HERO, "C").unwrap();
    run(&mut world, 10);
    stow(&mut world, wand);
    assert_eq!(presses(&mut world, 50), NOTHING);
}

#[test]
fn the_default_items_keys_apply_only_while_it_drives() {
    let mut world = world();
    world.set_default_item(HERO, Some("Bow")).unwrap();
    assert_eq!(tap(&mut world, &["Q"]), ["Loose"]);
    arm(&mut world, ["Sword"]);
    assert_eq!(tap(&mut world, &["Q"]), NOTHING);
}
