//! A designer's tools: offsets from start poses, an item's mappings, and tags for input actions.

use std::assert_matches;

use fracas_world::{Content, Error, Extensions, MappingDef, Pose, RoleOffset, TagNaming};

use crate::support::{at, content, run, settings, world_with};

/// Forward, right and yaw.
type Place = [f64; 3];

/// An action of the roles `R0`, `R1` and so on, each with a clip that may have a start pose.
fn posed(action: &str, poses: &[Option<Place>]) -> Content {
    let each = |line: &dyn Fn(usize) -> String| String::from_iter((0..poses.len()).map(line));
    let pose = |[forward, right, yaw]: Place| format!("start_pose: (forward: {forward}, right: {right}, yaw: {yaw})");
    let clips = each(&|n| format!(r#""C{n}": (length: 1, {}),"#, poses[n].map(pose).unwrap_or_default()));
    let (roles, parts) = (each(&|n| format!(r#"(name: "R{n}"),"#)), each(&|n| format!(r#""R{n}": (clip: "C{n}"),"#)));
    content(&format!(
        r#"(characters: {{"Man": ()}}, clips: {{{clips}}}, timelines: {{"Act": (roles: {{{parts}}})}},
            actions: {{"Act": (max_slot_distance: 0, roles: [{roles}], {action})}})"#
    ))
}

fn derived(content: &Content) -> Vec<(Place, bool)> {
    let short = |it: RoleOffset| ([it.offset[0], it.offset[1], it.yaw], it.is_derived);
    content.derive_offsets("Act").unwrap().into_iter().map(short).collect()
}

fn set_offset(content: &mut Content, role: usize, [forward, right, yaw]: Place) {
    let role = &mut content.actions.get_mut("Act").unwrap().roles[role];
    (role.offset, role.yaw) = ([forward as f32, right as f32], yaw as f32);
}

/// One place as seen from another, with its facing as a vector.
fn seen_from([x, y, yaw]: Place, other: Place) -> [f64; 4] {
    let ((sin, cos), turn) = (yaw.to_radians().sin_cos(), (other[2] - yaw).to_radians());
    let (x, y) = (other[0] - x, other[1] - y);
    [x * cos + y * sin, y * cos - x * sin, 100.0 * turn.cos(), 100.0 * turn.sin()]
}

#[test]
fn offsets_are_measured_from_the_anchor_role_or_the_middle() {
    let poses = [Some([50.0, 20.0, 90.0]), Some([40.0, 130.0, -90.0])];
    for (action, places) in [
        ("", [[0.0, 0.0, 0.0], [110.0, 10.0, 180.0]]),
        (r#"anchor_role: "R1""#, [[110.0, 10.0, 180.0], [0.0, 0.0, 0.0]]),
        ("anchor_mode: centroid", [[5.0, -55.0, 90.0], [-5.0, 55.0, -90.0]]),
    ] {
        assert_eq!(derived(&posed(action, &poses)), places.map(|it| (it, true)), "{action}");
    }
}

#[test]
fn an_action_with_derived_offsets_stands_its_cast_as_the_clips_start() {
    let poses = [[30.0, -40.0, 25.0], [140.0, 35.0, -170.0], [-60.0, 90.0, 400.0]];
    for action in ["", r#"anchor_role: "R2""#, r#"face_toward: "R1", formation_yaw: 30"#, "anchor_mode: centroid"] {
        let mut content = posed(action, &poses.map(Some));
        derived(&content).into_iter().enumerate().for_each(|(role, it)| set_offset(&mut content, role, it.0));
        assert_eq!(content.check(&Extensions::default()), []);
        let mut world = world_with(content, Extensions::default(), settings());
        let spawns = [at(500.0, 0.0, 70.0), at(600.0, 150.0, 0.0), at(350.0, 100.0, -120.0)];
        let cast = spawns.map(|spawn| world.spawn("Man", spawn).unwrap());
        world.play_cast("Act", &cast.map(Some), None).unwrap().unwrap();
        run(&mut world, 50);
        let places = cast.map(|id| {
            let Pose { position: [x, y, _], facing } = world.character(id).unwrap().pose();
            [x, y, facing[1].atan2(facing[0]).to_degrees()]
        });
        for other in 1..3 {
            let (played, animated) = (seen_from(places[0], places[other]), seen_from(poses[0], poses[other]));
            assert!(played.iter().zip(animated).all(|(a, b)| (a - b).abs() < 0.1), "{action}: {played:?} {animated:?}");
        }
    }
}

#[test]
fn a_role_with_no_start_pose_is_left_exactly_as_it_is() {
    let (mut content, place) = (posed("", &[Some([10.0, 0.0, 0.0]), None]), [12.345, 0.1, 270.0]);
    set_offset(&mut content, 1, place);
    assert_eq!(derived(&content), [([0.0; 3], true), (place, false)]);
    content.timelines = Default::default();
    assert_eq!(derived(&content), [([0.0; 3], false), (place, false)]);
}

#[test]
fn with_no_pose_for_the_anchor_the_others_count_from_the_animations_origin() {
    let place = [110.0, 5.0, 180.0];
    assert_eq!(derived(&posed("", &[None, Some(place)])), [([0.0; 3], false), (place, true)]);
}

#[test]
fn a_centroids_only_posed_role_is_not_pulled_onto_its_partner() {
    let mut content = posed("anchor_mode: centroid", &[Some([300.0, 0.0, 10.0]), None]);
    set_offset(&mut content, 0, [-55.0, 0.0, 0.0]);
    set_offset(&mut content, 1, [55.0, 0.0, 180.0]);
    assert_eq!(derived(&content), [([-55.0, 0.0, 10.0], true), ([55.0, 0.0, 180.0], false)]);
}

#[test]
fn a_derived_half_turn_is_positive() {
    for (yaw, derived_yaw) in [(-180.0, 180.0), (-179.999, 180.0), (540.0, 180.0), (-179.99, -179.99), (350.1, -9.9)] {
        assert_eq!(derived(&posed("", &[Some([0.0; 3]), Some([0.0, 0.0, yaw])]))[1].0[2], derived_yaw);
    }
}

#[test]
fn a_derived_offset_is_never_a_negative_zero() {
    let (place, _) = derived(&posed("", &[Some([0.0; 3]), Some([-0.001; 3])]))[1];
    assert_eq!(format!("{place:?}"), "[0.0, 0.0, 0.0]");
}

#[test]
fn deriving_refuses_unknown_names_and_poses_that_are_no_numbers() {
    let mut content = posed("", &[None, Some([0.0; 3])]);
    assert_matches!(content.derive_offsets("Akt"), Err(Error::UnknownName { kind: "action", .. }));
    content.clips.get_mut("C1").unwrap().start_pose.as_mut().unwrap().yaw = f64::NAN;
    assert_matches!(content.derive_offsets("Act"), Err(Error::OutOfRange { .. }));
    content.clips = Default::default();
    assert_matches!(content.derive_offsets("Act"), Err(Error::UnknownName { kind: "clip", .. }));
}

const SWORD: &str = r#"(
    tags: ["Pad.Kick"],
    items: {"Sword": (equippable: (input: "Sword", ability_sets: ["Sword"])), "Hat": (equippable: ()), "Key": ()},
    abilities: {"Block": ()},
    ability_sets: {"Sword": (abilities: [(ability: "Block", input: "Input.Guard", action: "IA_Guard")])},
    inputs: {
        "Sword": (
            keys: [
                (key: "J", action: "IA_LightAttack"), (key: "Pad", action: "IA_LightAttack"),
                (key: "K", action: "IA_Kick"), (key: "L", action: "IA_Guard"), (key: "M", action: "IA_Fire"),
                (key: "N", action: "Dodge"),
            ],
            mappings: [
                (action: "IA_Old", input: "Input.Aim"),
                (action: "IA_Fire", input: "Input.Special", required_tags: ["State.Aiming"]),
            ],
        ),
        "Other": (keys: [(key: "K", action: "IA_Kick"), (key: "T", action: "IA_Taunt")], mappings: [(action: "Gone")]),
    },
)"#;

fn rows(mappings: &[MappingDef]) -> Vec<String> {
    mappings.iter().map(|it| format!("{} {}", it.action, &*it.input)).collect()
}

fn validated(content: &Content) -> Vec<String> {
    content.validate_mappings("Sword").unwrap().iter().map(|it| format!("{} {}", it.path, it.code)).collect()
}

#[test]
fn populating_keeps_every_row_and_adds_one_for_each_unmapped_action_with_its_tag_if_that_exists() {
    let content = content(SWORD);
    let mappings = content.populate_mappings("Sword", TagNaming::default()).unwrap();
    assert_eq!(mappings[..2], content.inputs.named("Sword").unwrap().mappings);
    assert_eq!(rows(&mappings[2..]), ["IA_LightAttack Input.LightAttack", "IA_Kick ", "Dodge Input.Dodge"]);
    let mappings = content.populate_mappings("Sword", TagNaming { prefix: "Pad.", ..TagNaming::default() }).unwrap();
    assert_eq!(rows(&mappings[2..]), ["IA_LightAttack ", "IA_Kick Pad.Kick", "Dodge "]);
}

#[test]
fn a_key_with_no_action_gets_no_row() {
    let content = content(r#"(items: {"Sword": (equippable: (input: "It"))}, inputs: {"It": (keys: [(key: "J")])})"#);
    assert_eq!(content.populate_mappings("Sword", TagNaming::default()), Ok(vec![]));
    assert_eq!(content.action_tags(TagNaming::default()), []);
}

#[test]
fn syncing_also_drops_rows_with_no_key_and_a_second_time_changes_nothing() {
    let mut content = content(SWORD);
    let mappings = content.sync_mappings("Sword", TagNaming::default()).unwrap();
    let expected = ["IA_Fire Input.Special", "IA_LightAttack Input.LightAttack", "IA_Kick ", "Dodge Input.Dodge"];
    assert_eq!(rows(&mappings), expected);
    content.inputs.get_mut("Sword").unwrap().mappings = mappings.clone();
    assert_eq!(content.sync_mappings("Sword", TagNaming::default()), Ok(mappings));
    assert_eq!(validated(&content), ["inputs.Sword.mappings[2].input missing"]);
}

#[test]
fn validating_reports_only_the_items_own_rows() {
    let mut content = content(SWORD);
    content.inputs.get_mut("Sword").unwrap().mappings[1].action = "".into();
    let (keys, mappings): (Vec<_>, Vec<_>) = validated(&content).into_iter().partition(|it| it.contains(".keys["));
    assert_eq!(mappings, ["inputs.Sword.mappings[1].action missing", "inputs.Sword.mappings[0].action unbound_action"]);
    assert_eq!(keys, [0, 1, 2, 4, 5].map(|n| format!("inputs.Sword.keys[{n}].action unmapped_action")));
}

#[test]
fn the_mapping_tools_refuse_an_unknown_item_or_one_with_no_input() {
    let (content, naming) = (content(SWORD), TagNaming::default());
    for item in ["Swrod", "Hat", "Key"] {
        let error = content.populate_mappings(item, naming).unwrap_err();
        assert_eq!(matches!(error, Error::UnknownName { .. }), item == "Swrod");
        assert_eq!(content.sync_mappings(item, naming), Err(error.clone()));
        assert_eq!(content.validate_mappings(item), Err(error));
    }
}

#[test]
fn each_action_gives_one_tag_with_one_prefix_swapped_for_another() {
    let tags = |naming, exists| {
        let tags = content(SWORD).action_tags(naming).into_iter();
        Vec::from_iter(tags.filter(|it| it.exists == exists).map(|it| it.tag))
    };
    assert_eq!(tags(TagNaming::default(), true), ["Input.Dodge", "Input.Fire", "Input.Guard", "Input.LightAttack"]);
    assert_eq!(tags(TagNaming::default(), false), ["Input.Kick", "Input.Taunt"]);
    assert_eq!(tags(TagNaming { strip: "IA_K", prefix: "Pad.K" }, true), ["Pad.Kick"]);
}

const WHOLE: &str = r#"(
    characters: {"Foe": (styles: "Set", weapon: (damage: "Cut"), equipment: (items: ["Sword"]))},
    items: {"Sword": (equippable: (input: "Keys", tags: ["Item"], ability_sets: ["Set"]), weapon: (damage: "Cut"))},
    abilities: {"Block": ()}, ability_sets: {"Set": (abilities: [(ability: "Block", input: "In", action: "Go")])},
    inputs: {"Keys": (keys: [(key: "J", action: "Go")], mappings: [(action: "Go", input: "In")])},
    damage: {"Cut": (tags: ["Sharp"])},
    clips: {"Swing": (
        length: 2, start_pose: (forward: 1, right: 1, yaw: 1), sections: [(name: "All", at: 0)],
        flashes: [(at: 1, duration: 1, shows: (attack: "Cut", tags: ["Sharp"], time_to_impact: 1))],
        windows: [
            (start: 0, end: 1, kind: telegraph((finds_attack: true, tags: ["Sharp"], origin: item("Item")))),
            (start: 1, end: 2, kind: trace((damage: "Cut", tags: ["Sharp"]))),
        ],
    )},
    style_sets: {"Set": (styles: [(required_tags: ["Sharp"], duration: 1), (blocked_tags: ["Sharp"])])},
    actions: {"Act": (anchor_role: "One", roles: [(name: "One"), (name: "Two", offset: (1, 1), yaw: 1)])},
    timelines: {"Act": (roles: {"One": (clip: "Swing", section: "All"), "Two": (clip: "Swing", play_from: 1)})},
)"#;

#[test]
fn the_check_and_the_tools_answer_whichever_name_or_number_is_spoiled() {
    assert_eq!(content(WHOLE).check(&Extensions::default()), []);
    let quotes = Vec::from_iter(WHOLE.match_indices('"').map(|(at, _)| at));
    let names = quotes.chunks(2).flat_map(|it| ["", "Nope", "A..B", "One"].map(|name| (it[0] + 1..it[1], name)));
    let numbers = WHOLE.match_indices(char::is_numeric);
    let numbers = numbers.flat_map(|(at, _)| ["-1", "0", "1e30", "NaN", "inf"].map(|number| (at..at + 1, number)));
    let (naming, mut refused) = (TagNaming::default(), 0);
    for (place, spoiled) in names.chain(numbers) {
        let mut ron = WHOLE.to_owned();
        ron.replace_range(place, spoiled);
        let content = content(&ron);
        let problems = content.check(&Extensions::default());
        refused += usize::from(problems.iter().any(|it| !it.is_warning));
        let offsets = content.derive_offsets("Act").unwrap_or_default();
        assert!(offsets.iter().filter(|it| it.is_derived).all(|it| (it.offset[0] + it.offset[1] + it.yaw).is_finite()));
        assert_eq!(content.sync_mappings("Sword", naming).is_ok(), content.validate_mappings("Sword").is_ok(), "{ron}");
        assert!(content.action_tags(naming).len() <= 1);
    }
    assert!(refused > 100, "{refused}");
}
