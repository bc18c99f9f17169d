//! A failed expectation says what happened instead.

use crate::support::*;

const CUT: &str = r#"script: [(at: 0, who: "hero", does: inject("Input.LightAttack"))],"#;

fn failures(keys: &str) -> Vec<String> {
    let failures = finish(start(duel(keys))).failures().into_iter();
    let quote = |(error, lines): (fracas_format::Error, Vec<_>)| {
        [format!("{}: {}", error.path, error.cause)].into_iter().chain(lines.into_iter().map(|it| format!("{it}")))
    };
    failures.flat_map(quote).collect()
}

#[test]
fn a_missing_event_quotes_the_nearest_ones() {
    let expected = r#"expect_events: [(event: damaged, who: "foe", says: ["1 lost"]), (event: damaged, from: 1)]"#;
    assert_eq!(
        failures(&format!("{CUT} {expected}")),
        [
            r#"expect_events[0]: expected damaged for foe saying ["1 lost"], and found none. Instead:"#,
            "  0.350  foe        damaged          12 lost, by hero",
            "expect_events[1]: expected damaged from 1 s, and found none. Instead:",
            "  0.350  foe        damaged          12 lost, by hero"
        ]
    );
}

#[test]
fn a_missing_event_quotes_its_characters_refusals() {
    let keys = r#"script: [(at: 0, who: "hero", does: tap("E"))], expect_events: [(event: play_started, who: "hero")]"#;
    assert_eq!(
        failures(keys),
        [
            "expect_events[0]: expected play_started for hero, and found none. Instead:",
            "  0.017  hero       play_refused     target_tags",
            "  0.017  hero       input_processed  Input.Execute, pressed, unclaimed"
        ]
    );
}

#[test]
fn a_count_is_exact() {
    let counted = |count| failures(&format!("{CUT} expect_events: [(event: damaged, count: {count})]"));
    assert_eq!(counted(1), [""; 0]);
    assert_eq!(
        counted(0),
        [
            "expect_events[0]: expected 0 × damaged, and found 1:",
            "  0.350  foe        damaged          12 lost, by hero"
        ]
    );
    assert_eq!(counted(2).len(), 2);
}

#[test]
fn a_wrong_state_lists_each_difference() {
    let expected = r#"expect_states: [(
        who: "hero", at: 0.1, has: ["State.Dead"], lacks: ["Attack"], pools: {"Vital.Health": 1, "Gone": 1},
        position: (0, 50, 0), yaw: 90, clip: "Chop", is_paired: true,
    )]"#;
    assert_eq!(
        failures(&format!("{CUT} {expected}")),
        [
            r#"expect_states[0].has: at 0.1 s, hero lacks State.Dead; it has ["Attack", "DamageType.Slash", "Equipment.Sword", "Kind.Hero"]"#,
            "expect_states[0].lacks: at 0.1 s, hero has Attack",
            "expect_states[0].pools: at 0.1 s, hero has 200.00 of Vital.Health, not 1",
            "expect_states[0].pools: at 0.1 s, hero has no pool Gone",
            "expect_states[0].position: at 0.1 s, hero stands at [6.7, 0.0, 0.0], not [0.0, 50.0, 0.0]",
            "expect_states[0].yaw: at 0.1 s, hero faces 0.0, not 90",
            "expect_states[0].clip: at 0.1 s, hero plays Cut, not Chop",
            "expect_states[0].is_paired: at 0.1 s, hero is in no paired action"
        ]
    );
    let gone = r#"script: [(at: 0, who: "foe", does: despawn)], expect_states: [(who: "foe")]"#;
    assert_eq!(failures(gone), ["expect_states[0].who: at 2 s, foe has despawned"]);
}

#[test]
fn a_mind_walks_to_its_enemy_and_fights_until_it_falls() {
    let text = r#"(
        include: ["builtin:game"], seconds: 30,
        characters: [
            (name: "brute", kind: "Brute", position: (0, 0, 0), mind: "Brute"),
            (name: "foe", kind: "Soldier", position: (0, 550, 0)),
        ],
        expect_events: [(event: damaged, who: "foe", says: ["fatal", "by brute"], count: 1), (event: move_started, from: 25, count: 0)],
    )"#;
    assert_eq!(finish(start(read(text).unwrap())).failures(), []);
}

#[test]
fn wrong_equipment_is_listed_and_a_line_that_needs_an_item_fails_without_one() {
    let keys = r#"script: [(at: 1, who: "hero", does: draw("Shield"))],
        expect_states: [(who: "hero", driver: "Fists", places: {"Place.Off": "Sword"})]"#;
    assert_eq!(
        failures(keys),
        [
            "script[0].does: at 1 s, hero has no Shield",
            "expect_states[0].driver: at 2 s, hero is driven by Sword, not Fists",
            r#"expect_states[0].places: at 2 s, hero has {"Place.Main": "Sword"}"#,
        ]
    );
}

#[test]
fn a_script_gives_draws_stows_and_drops_items_by_their_kind() {
    let keys = r#"
        script: [
            (at: 0, who: "hero", does: give("Greatsword")), (at: 0, who: "hero", does: equip("Greatsword")),
            (at: 0.1, who: "hero", does: unequip("Greatsword")), (at: 0.2, who: "hero", does: draw("Sword")),
            (at: 0.8, who: "hero", does: stow("Sword")), (at: 1.5, who: "hero", does: drop("Greatsword")),
        ],
        expect_states: [
            (at: 0.05, who: "hero", driver: "Greatsword"), (at: 0.15, who: "hero", driver: "Fists"),
            (at: 0.7, who: "hero", driver: "Sword"), (who: "hero", places: {"Place.Main": "Fists", "Place.Back.Left": "Sword"}),
        ]"#;
    assert_eq!(failures(keys), [""; 0]);
}

#[test]
fn phrases_may_be_copied_from_the_timeline_with_their_commas() {
    let counted =
        |count| format!(r#"{CUT} expect_events: [(event: damaged, says: ["12 lost, by hero"], count: {count})]"#);
    assert_eq!([1, 0].map(|count| failures(&counted(count)).is_empty()), [true, false]);
}

#[test]
fn each_of_a_pair_of_blades_can_have_its_own_marker() {
    let text = r#"(
        include: ["builtin:game"],
        content: (
            characters: {"Twin": (ability_set: "Twin", equipment: (items: ["Sword", "Sword"]))},
            ability_sets: {"Twin": (abilities: [(ability: "Pose", input: "Input.Fire")])}, abilities: {"Pose": (clip: "Pose")},
            clips: {"Pose": (length: 1, windows: [
                (end: 1, kind: telegraph((describes: state, origin: place("Place.Main")))),
                (end: 1, kind: telegraph((describes: state, origin: place("Place.Off")))),
            ])},
        ),
        characters: [
            (name: "twin", kind: "Twin", position: (0, 0, 0)), (name: "hero", kind: "Hero", position: (200, 0, 0), control: player),
        ],
        script: [(at: 0, who: "twin", does: inject("Input.Fire"))],
    )"#;
    let mut run = start(read(text).unwrap());
    run.step().unwrap();
    let blades = run.world.character(fracas_world::Id(1)).unwrap().drawn();
    assert_eq!(Vec::from_iter(run.world.markers().map(|it| it.item)), [Some(blades[0].id), Some(blades[1].id)]);
}
