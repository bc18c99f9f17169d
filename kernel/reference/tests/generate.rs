//! Generated scenes are valid, and reach enough of the rules for a comparison over them to mean something.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use arbitrary::Unstructured;
use fracas_kernel::scene::Scene;
use fracas_kernel::{ActionDef, AnchorMode, MAX_ROLES, PickerDef, Refusal, RowDef};
use fracas_reference::generate::{ranking_scene, scene, seeded};
use fracas_reference::{Fit, find, pair, ranked};

const SEEDS: u64 = 400;

static SCENES: LazyLock<Vec<Scene>> = LazyLock::new(|| (0..SEEDS).map(|seed| seeded(seed, scene)).collect());
static CONTESTS: LazyLock<Vec<Scene>> = LazyLock::new(|| (0..SEEDS).map(|seed| seeded(seed, ranking_scene)).collect());

#[test]
fn seeded_scenes_are_valid() {
    SCENES.iter().chain(&*CONTESTS).for_each(assert_valid);
}

#[test]
fn empty_short_and_monotonous_inputs_give_valid_scenes() {
    for length in [0, 1, 2, 7, 100, 20_000] {
        for byte in [0x00, 0x01, 0x55, 0x80, 0xFF] {
            for make in [scene, ranking_scene] {
                let scene = make(&mut Unstructured::new(&vec![byte; length]));
                assert_valid(&scene);
                assert_eq!(pair(&scene).len(), scene.requests.len());
            }
        }
    }
}

#[test]
fn a_seed_always_gives_the_same_scene() {
    assert_eq!(seeded(3, scene), SCENES[3]);
    assert_ne!(SCENES[3], SCENES[4]);
}

#[test]
fn many_requests_are_cast_and_every_refusal_occurs() {
    for (operation, least_percent_cast) in [(find as fn(&Scene) -> _, 35), (pair, 15)] {
        let mut tally = BTreeMap::new();
        for outcome in SCENES.iter().flat_map(operation) {
            *tally.entry(outcome.err()).or_insert(0) += 1;
        }
        assert!(tally[&None] * 100 >= tally.values().sum::<usize>() * least_percent_cast, "{tally:?}");
        for refusal in Refusal::ALL {
            assert!(tally.contains_key(&Some(refusal)), "{refusal}: {tally:?}");
        }
    }
}

#[test]
fn casts_come_in_every_size_and_from_every_picker() {
    let mut sizes = BTreeSet::new();
    let mut pickers = Vec::new();
    for scene in &*SCENES {
        for found in find(scene).into_iter().flatten().filter(|found| found.set.is_some()) {
            sizes.insert(found.cast.iter().flatten().count());
            let picker = row_of(scene, &found).picker.as_ref().map(std::mem::discriminant);
            pickers.extend(picker.filter(|picker| !pickers.contains(picker)));
        }
    }
    assert_eq!(sizes, (1..=MAX_ROLES).collect());
    assert_eq!(pickers.len(), 5);
}

#[test]
fn crowds_come_in_every_small_size_and_some_large_ones() {
    let counts: BTreeSet<_> = SCENES.iter().map(|scene| scene.characters.len()).collect();
    assert!((0..=18).all(|count| counts.contains(&count)), "{counts:?}");
    assert!(counts.last() > Some(&128), "{counts:?}");
}

#[test]
fn about_a_third_of_scenes_are_plain_crowds() {
    let is_plain = |scene: &Scene, row: &RowDef| {
        let action = &scene.actions[&row.action];
        action.roles.len() == 2
            && action.anchor_mode == AnchorMode::AtRole
            && anchor_role(action) == row.owner_role
            && (action.face_toward.is_none() && action.max_slot_yaw == 0.0 && !action.require_clear_slots)
            && (row.picker.is_none() && row.rules.is_empty())
    };
    let crowds = SCENES.iter().filter(|scene| scene.requests.len() * 5 >= scene.characters.len() * 4);
    let plain = crowds.filter(|scene| scene.sets.values().flatten().all(|row| is_plain(scene, row))).count();
    assert!((SCENES.len() / 4..SCENES.len() / 2).contains(&plain), "{plain}");
}

#[test]
fn some_scenes_test_many_tags() {
    let tested = |scene: &Scene| scene.sets.values().flatten().flat_map(gates).collect::<BTreeSet<_>>().len();
    assert!(SCENES.iter().any(|scene| (33..=64).contains(&tested(scene))));
    assert!(SCENES.iter().any(|scene| tested(scene) > 100));
}

#[test]
fn ranking_scenes_have_ties_near_ties_and_draws_that_matter() {
    let [mut ties, mut nearly_equal, mut on_the_limit, mut upsets] = [0; 4];
    for scene in &*CONTESTS {
        let rows = ranked(scene, 0);
        let Some(best) = rows.first() else { continue };
        assert_eq!(find(scene)[0].as_ref(), Ok(best));

        let rivals = rows[1..].iter().filter(|found| row_of(scene, found).priority == row_of(scene, best).priority);
        let fits: Vec<_> = rivals.map(|found| found.fit).collect();
        let limit = best.fit + scene.requests[0].fit_epsilon;
        ties += u64::from(fits.contains(&best.fit));
        nearly_equal += u64::from(fits.iter().any(|&fit| fit > best.fit && fit < best.fit + 0.001));
        on_the_limit += u64::from(limit > best.fit && fits.contains(&limit));
        upsets += u64::from(pair(scene)[0].as_ref() != Ok(best));
    }
    let counts = [ties, nearly_equal, on_the_limit, upsets];
    assert!(counts.iter().all(|&count| count >= SEEDS / 40), "{counts:?}");
}

fn row_of<'a>(scene: &'a Scene, found: &Fit) -> &'a RowDef {
    &scene.sets[found.set.as_ref().unwrap()][found.row]
}

fn anchor_role(action: &ActionDef) -> &str {
    action.anchor_role.as_ref().unwrap_or(&action.roles[0].name)
}

fn gates(row: &RowDef) -> impl Iterator<Item = &String> {
    [&row.required_owner_tags, &row.blocked_owner_tags, &row.required_target_tags, &row.blocked_target_tags]
        .into_iter()
        .flatten()
}

fn assert_valid(scene: &Scene) {
    scene.actions.values().for_each(assert_valid_action);
    scene.sets.values().flatten().for_each(|row| assert_valid_row(scene, row));

    let mut ids = BTreeSet::new();
    for character in &scene.characters {
        assert!(ids.insert(character.id));
        assert_valid_pose(character.position, character.yaw, character.facing);
        assert_amounts([character.radius, character.seconds_to_impact.unwrap_or(0.0)]);
        assert_valid_tags(&character.tags);
    }
    for request in &scene.requests {
        assert!(ids.contains(&request.asker));
        match (&request.sets, &request.action, &request.owner_role) {
            (Some(sets), None, None) => assert!(sets.iter().all(|set| scene.sets.contains_key(set))),
            (None, Some(action), Some(role)) => assert_valid_row(scene, &RowDef::new(action, role)),
            _ => panic!("neither sets nor an action with its owner role: {request:?}"),
        }
        assert_amounts([request.gather_radius, request.gather_half_angle, request.fit_epsilon]);
        request.picker.iter().for_each(|picker| assert_valid_picker(scene, picker));
        request.anchor.iter().for_each(|anchor| assert_valid_pose(anchor.position, anchor.yaw, anchor.facing));
    }
    assert!(scene.verdicts.pickers.values().flatten().all(|record| record.score.is_finite()));
    for wall in &scene.verdicts.walls {
        assert_valid_pose(wall.position, 0.0, None);
        assert_amounts([wall.reach as f32, wall.min_radius]);
    }
}

fn assert_valid_action(action: &ActionDef) {
    assert!((2..=MAX_ROLES).contains(&action.roles.len()));
    let mut names = BTreeSet::new();
    for role in &action.roles {
        assert!(names.insert(&role.name));
        assert!(role.yaw.is_finite() && role.offset.iter().all(|part| part.abs() <= 1e6));
        assert_valid_tags(role.required_tags.iter().chain(&role.blocked_tags));
    }
    assert!(action.roles.iter().any(|role| role.name == anchor_role(action) && role.required));
    if let Some(faced) = &action.face_toward {
        assert!(names.contains(faced));
        assert!(action.anchor_mode == AnchorMode::Centroid || faced != anchor_role(action));
    }
    assert!(action.formation_yaw.is_finite());
    assert_amounts([action.max_slot_distance, action.max_slot_yaw]);
}

fn assert_valid_row(scene: &Scene, row: &RowDef) {
    let roles = &scene.actions[&row.action].roles;
    assert!(roles.iter().any(|role| role.name == row.owner_role && role.required));
    if let Some(target) = &row.target_role {
        assert!(row.picker.is_some() && *target != row.owner_role && roles.iter().any(|role| role.name == *target));
    }
    assert!(row.rules.iter().all(|rule| scene.verdicts.rules.contains_key(rule)));
    assert_amounts([row.weight]);
    assert_valid_tags(gates(row));
    row.picker.iter().for_each(|picker| assert_valid_picker(scene, picker));
}

fn assert_valid_picker(scene: &Scene, picker: &PickerDef) {
    let (range, tags, min_targets) = match picker {
        PickerDef::CurrentTarget => return,
        PickerDef::ProximityScan(def) => ([def.radius, def.half_angle], &def.required_tags, def.min_targets),
        PickerDef::SoonestImpact(def) => {
            assert_amounts([def.max_seconds]);
            ([def.radius, def.half_angle], &def.required_tags, def.min_targets)
        }
        PickerDef::Scored(def) => {
            assert!([def.distance_weight, def.angle_weight].iter().all(|weight| (0.0..=1e6).contains(weight)));
            assert!(def.tag_scores.iter().all(|policy| policy.score.abs() <= 1e6));
            assert_valid_tags(def.tag_scores.iter().map(|policy| &policy.tag));
            ([def.radius, def.half_angle], &def.required_tags, def.min_targets)
        }
        PickerDef::Custom(def) => {
            assert!(scene.verdicts.pickers.contains_key(&def.name));
            ([def.radius, def.half_angle], &def.required_tags, def.min_targets)
        }
    };
    assert_amounts(range);
    assert_valid_tags(tags);
    assert!(min_targets >= 1);
}

fn assert_valid_pose(position: [f64; 3], yaw: f32, facing: Option<[f32; 2]>) {
    assert!(position.iter().all(|part| part.abs() <= 3e7), "{position:?}");
    assert!(yaw.is_finite());
    assert!(facing.is_none_or(|[x, y]| (1e-30..=1e30).contains(&(x * x + y * y))), "{facing:?}");
}

fn assert_amounts<const N: usize>(amounts: [f32; N]) {
    assert!(amounts.iter().all(|amount| amount.is_finite() && *amount >= 0.0), "{amounts:?}");
}

fn assert_valid_tags<'a>(tags: impl IntoIterator<Item = &'a String>) {
    assert!(tags.into_iter().flat_map(|tag| tag.split('.')).all(|segment| !segment.is_empty()));
}
