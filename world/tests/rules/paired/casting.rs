//! A search seats the right characters on the right slots, or says why it cannot.

use std::sync::Arc;

use fracas_world::kernel::{Refusal, Teams};
use fracas_world::{CharacterRef, Formation, Id, Pose, Rule, Scorer, SearchDef, World};

use super::stage::*;

const ASKER: (&str, i32, i32, i32) = ("Man", 0, 0, 0);

fn placed(settings: &str, people: &[(&str, i32, i32, i32)]) -> World {
    with(stage(&format!("{ROLES}, {settings}"), "", ""), people)
}

fn poses(formation: Formation) -> Vec<[i32; 3]> {
    let short = |pose: &Pose| [pose.position[0].round() as i32, pose.position[1].round() as i32, yaw_of(pose.facing)];
    [formation.anchor].iter().chain(&formation.slots).map(short).collect()
}

fn set(row: &str) -> String {
    format!(r#"sets: {{"Set": [(action: "Act", owner_role: "Attacker", {row})]}}"#)
}

fn sets() -> SearchDef {
    SearchDef::sets(["Set"])
}

#[test]
fn slots_follow_the_anchor_settings() {
    let people = [ASKER, ("Man", 0, 150, 0)];
    for (settings, anchor_and_slots) in [
        ("", [[0, 0, 0], [0, 0, 0], [110, 0, 180]]),
        (r#"face_toward: "Victim""#, [[0, 0, 90], [0, 0, 90], [0, 110, 270]]),
        (r#"anchor_role: "Victim""#, [[0, 150, 0], [0, 150, 0], [0, 150, 180]]),
    ] {
        let mut world = placed(settings, &people);
        assert_eq!(poses(world.slots("Act", &[Some(A), Some(B)]).unwrap()), anchor_and_slots, "{settings}");
        assert_eq!(world.plays().count(), 0);
    }
    let turned = placed("formation_yaw: 90", &people).slots("Act", &[Some(A), Some(B)]).unwrap();
    assert_eq!(poses(turned)[1..], [[0, 0, 90], [0, 110, 270]]);
}

#[test]
fn an_explicit_anchor_overrides_mode_and_facing_but_not_formation_yaw() {
    let mut world = placed(r#"anchor_mode: centroid, face_toward: "Victim", formation_yaw: 90"#, PAIR);
    let anchor = at(50.0, 0.0, 0.0).pose;
    assert_eq!(poses(world.slots_at("Act", anchor).unwrap())[1..], [[50, 0, 90], [50, 110, 270]]);
    world.play_cast("Act", &[Some(A), Some(B)], Some(anchor)).unwrap().unwrap();
    run(&mut world, 40);
    assert_eq!([feet(&world, A), feet(&world, B)], [[50.0, 0.0], [50.0, 110.0]]);
}

#[test]
fn a_centroid_pair_meet_halfway_and_keep_their_sides() {
    for [first, second] in [[50, -50], [-50, 50]] {
        let action = format!(
            r#"anchor_mode: centroid,
            roles: [(name: "Attacker", offset: ({first}, 0)), (name: "Victim", offset: ({second}, 0))]"#
        );
        let mut world = with(stage(&action, "", ""), &[ASKER, ("Man", 300, 0, 180)]);
        start(&mut world);
        run(&mut world, 40);
        assert_eq!([feet(&world, A), feet(&world, B)], [[100.0, 0.0], [200.0, 0.0]]);
    }
}

#[test]
fn only_targetable_pawns_with_abilities_are_cast() {
    for (kind, refusal) in [
        ("targetable: false", Refusal::NoCandidates),
        ("is_pawn: false", Refusal::NoCandidates),
        ("has_abilities: false", Refusal::AlreadyPairing),
    ] {
        let world = stage(ROLES, "", &format!(r#"characters: {{"Prop": ({kind})}}"#));
        assert_eq!(cast(&mut with(world, &[ASKER, ("Prop", 110, 0, 0)]), &act()), Err(refusal), "{kind}");
    }
    let world = stage(ROLES, "", r#"characters: {"Prop": (has_abilities: false)}"#);
    let mut world = with(world, &[ASKER, ("Prop", 110, 0, 0)]);
    assert_eq!(world.play_cast("Act", &[Some(A), Some(B)], None).unwrap(), refused(Refusal::AlreadyPairing));
    let chains = SearchDef { cancels_active: true, ..act() };
    assert_eq!(world.try_play(B, &chains).unwrap(), refused(Refusal::AlreadyPairing));

    let mut world = duel("");
    world.set_targetable(B, false).unwrap();
    assert_eq!(cast(&mut world, &act()), Err(Refusal::NoCandidates));
}

#[test]
fn gathering_and_placement_limits_are_inclusive() {
    let free = "max_slot_distance: 0";
    for (settings, half_angle, (x, y, yaw), outcome) in [
        (free, 180.0, (400, 0, 180), Ok(())),
        (free, 180.0, (401, 0, 180), Err(Refusal::NoCandidates)),
        ("", 180.0, (-50, 0, 0), Ok(())),
        ("", 90.0, (-50, 0, 0), Err(Refusal::NoCandidates)),
        ("", 90.0, (0, 100, 0), Ok(())),
        ("", 180.0, (310, 0, 0), Ok(())),
        ("", 180.0, (311, 0, 0), Err(Refusal::TooFar)),
        ("max_slot_yaw: 45", 180.0, (110, 0, 140), Ok(())),
        ("max_slot_yaw: 45", 180.0, (110, 0, 130), Err(Refusal::WrongFacing)),
    ] {
        let search = SearchDef { gather_half_angle: half_angle, ..act() };
        let found = cast(&mut placed(settings, &[ASKER, ("Man", x, y, yaw)]), &search);
        assert_eq!(found.map(drop), outcome, "{settings} {half_angle} {x} {y} {yaw}");
    }
}

#[test]
fn a_floor_keeps_characters_apart() {
    let mut world = duel("");
    world.set_pose(B, Pose::new([110.0, 0.0, 390.0], [-1.0, 0.0, 0.0])).unwrap();
    assert_eq!(cast(&mut world, &act()), Err(Refusal::NoCandidates));
}

#[test]
fn allies_the_spared_and_the_busy_are_passed_over() {
    let mut world = placed("", &[ASKER, ("Man", 110, 0, 180), ("Man", 200, 0, 180)]);
    [A, B].into_iter().for_each(|id| world.set_team(id, Some(1)).unwrap());
    assert_eq!(cast(&mut world, &act()), Ok(vec![1, 3]));
    assert_eq!(cast(&mut world, &SearchDef { teams: Teams::Allies, ..act() }), Ok(vec![1, 2]));
    world.set_never_enemies(A, &[C]).unwrap();
    assert_eq!(cast(&mut world, &act()), Err(Refusal::Team));
    world.play_cast("Act", &[Some(C), Some(B)], None).unwrap().unwrap();
    assert_eq!(cast(&mut world, &SearchDef { teams: Teams::Any, ..act() }), Err(Refusal::AlreadyPairing));
}

#[test]
fn a_role_needs_all_its_required_tags_and_none_of_its_blocked() {
    let action = r#"roles: [(name: "Attacker", blocked_tags: ["Mark"]),
        (name: "Victim", required_tags: ["Big", "Mark"], blocked_tags: ["Small"])]"#;
    let mut world = with(stage(action, "", ""), &[ASKER, ("Ogre", 110, 0, 0)]);
    assert_eq!(cast(&mut world, &act()), Err(Refusal::TargetTags));
    for (id, tag, outcome) in
        [(B, "Mark", Ok(vec![1, 2])), (B, "Small", Err(Refusal::TargetTags)), (A, "Mark", Err(Refusal::OwnerTags))]
    {
        world.add_tag(id, tag).unwrap();
        assert_eq!(cast(&mut world, &act()), outcome);
        let supplied = world.play_cast("Act", &[Some(A), Some(B)], None).unwrap();
        assert_eq!(supplied.map(|play| world.cancel_play(play).unwrap()), outcome.map(drop).or_else(refused));
    }
}

#[test]
fn a_role_takes_the_body_nearest_its_slot_and_of_equals_the_lowest_id() {
    let mut world = placed("", &[ASKER, ("Man", 0, 70, 0), ("Man", 110, 80, 0), ("Man", 110, -80, 0)]);
    assert_eq!(cast(&mut world, &act()), Ok(vec![1, 3]));
    let mut world = placed(r#"face_toward: "Victim""#, &[ASKER, ("Man", 60, 0, 0), ("Man", 0, 130, 0)]);
    let found = world.find(A, &act()).unwrap().unwrap();
    assert_eq!((found.cast[1], found.fit.round()), (Some(C), 20.0));
}

fn trio(third: &str) -> String {
    format!(
        r#"roles: [(name: "Attacker"), (name: "Victim", offset: (110, 0)), (name: "Third", offset: (0, 110), {third})]"#
    )
}

#[test]
fn required_and_scarce_roles_are_seated_first_and_nobody_twice() {
    let (heavy, optional) = (trio(r#"required_tags: ["Big"]"#), trio(r#"required_tags: ["Big"], required: false"#));
    let people = [ASKER, ("Ogre", 110, 0, 0), ("Man", 0, 110, 0)];
    assert_eq!(cast(&mut with(stage(&heavy, "", ""), &people), &act()), Ok(vec![1, 3, 2]));
    assert_eq!(cast(&mut with(stage(&optional, "", ""), &people), &act()), Ok(vec![1, 2, 0]));
    assert_eq!(cast(&mut with(stage(&trio(""), "", ""), &people[..2]), &act()), Err(Refusal::MissingRoles));
}

#[test]
fn an_optional_role_that_is_out_of_place_stays_empty_and_the_action_plays() {
    let mut world = with(stage(&trio("required: false"), "", ""), &[ASKER, ("Man", 110, 0, 0), ("Man", 0, -300, 0)]);
    let play = start(&mut world);
    let roles: Vec<_> = world.play(play).unwrap().roles().map(|role| (role.name, role.who, role.is_live)).collect();
    assert_eq!(roles, [("Attacker", Some(A), true), ("Victim", Some(B), true), ("Third", None, false)]);
    assert_eq!(log(&mut world, 50, &["over"]), ["40 over"]);
}

#[test]
fn a_wall_or_a_bystander_blocks_a_slot_but_the_cast_does_not() {
    let supplied = |world: &mut World| world.play_cast("Act", &[Some(A), Some(B)], None).unwrap().map(drop);
    assert_eq!(supplied(&mut placed("require_clear_slots: true", PAIR)), Ok(()));
    for (settings, outcome) in [("require_clear_slots: true", refused(Refusal::SlotBlocked)), ("", Ok(()))] {
        assert_eq!(supplied(&mut with(placed(settings, PAIR), &[("Man", 110, 60, 0)])), outcome);
        let mut world = placed(settings, PAIR);
        world.add_wall([90.0, -50.0, 0.0], [90.0, 50.0, 0.0], 10.0, None).unwrap();
        assert_eq!(supplied(&mut world), outcome);
    }
    assert_eq!(supplied(&mut placed("max_slot_distance: 39", PAIR)), refused(Refusal::TooFar));
}

struct OnlyTheHurt;

impl Rule for OnlyTheHurt {
    fn allows_candidate(&self, _asker: CharacterRef, candidate: CharacterRef) -> bool {
        candidate.health() < Some(100.0)
    }

    fn allows_cast(&self, asker: CharacterRef, action: &str, cast: &[Option<CharacterRef>]) -> bool {
        action == "Act" && asker.health() > cast[1].unwrap().health()
    }
}

#[test]
fn a_games_rule_vetoes_candidates_and_casts() {
    let world = coded("", &set(r#"rules: ["Hurt"]"#), |it| _ = it.rules.add("Hurt", Arc::new(OnlyTheHurt)));
    let mut world = with(world, PAIR);
    assert_eq!(cast(&mut world, &sets()), Err(Refusal::CandidateRule));
    world.change_pool(B, "Vital.Health", -10.0).unwrap();
    assert_eq!(cast(&mut world, &sets()), Ok(vec![1, 2]));
    world.change_pool(A, "Vital.Health", -20.0).unwrap();
    assert_eq!(cast(&mut world, &sets()), Err(Refusal::PickRule));
}

#[test]
fn a_kind_rule_allows_or_blocks_kinds() {
    for (rule, victim) in [("", 2), (r#"allowed: ["Imp"]"#, 4), (r#"blocked: ["Man"]"#, 3)] {
        let world = stage(ROLES, "", &format!(r#"{}, kind_rules: {{"Kind": ({rule})}}"#, set(r#"rules: ["Kind"]"#)));
        let mut world = with(world, &[ASKER, ("Man", 110, 0, 0), ("Ogre", 190, 0, 0), ("Imp", 270, 0, 0)]);
        assert_eq!(cast(&mut world, &sets()), Ok(vec![1, victim]), "{rule}");
    }
}

fn picking(picker: &str, people: &[(&str, i32, i32, i32)]) -> World {
    with(stage(&format!("{ROLES}, max_slot_distance: 0"), "", &set(&format!("picker: {picker}"))), people)
}

#[test]
fn the_current_target_is_the_attacks_then_the_lock_then_a_new_choice() {
    let others = [("Man", 100, 0, 0), ("Man", 200, 0, 0), ("Man", 500, 0, 0)];
    let mut world = with(picking("current_target", &[("Hunter", 0, 0, 0)]), &others);
    assert_eq!(cast(&mut world, &sets()), Ok(vec![1, 2]));
    world.set_lock(A, Some(C)).unwrap();
    assert_eq!(cast(&mut world, &sets()), Ok(vec![1, 3]));
    world.set_target(A, Some(D)).unwrap();
    assert_eq!(cast(&mut world, &SearchDef { repicks: true, ..sets() }), Ok(vec![1, 2]));
    assert_eq!(cast(&mut world, &sets()), Ok(vec![1, 4]), "a pick may be beyond the gather radius");
    [A, D].into_iter().for_each(|id| world.set_team(id, Some(1)).unwrap());
    assert_eq!(cast(&mut world, &sets()), Err(Refusal::Team));

    let mut blind = with(picking("current_target", &[ASKER]), &others);
    assert_eq!(cast(&mut blind, &sets()), Err(Refusal::NoCandidates));
}

#[test]
fn a_proximity_scan_takes_the_closest_in_its_radius_and_angle() {
    for (settings, ahead, outcome) in
        [("", 300, Ok(vec![1, 3])), ("", 301, Err(Refusal::NoCandidates)), ("half_angle: 180", 300, Ok(vec![1, 2]))]
    {
        let people = [ASKER, ("Man", -80, 0, 0), ("Man", ahead, 0, 0)];
        assert_eq!(cast(&mut picking(&format!("proximity_scan(({settings}))"), &people), &sets()), outcome);
    }
}

#[test]
fn soonest_impact_takes_the_next_blow_within_its_limit() {
    let people = [ASKER, ("Swinger", 110, 0, 180), ("Swinger", 250, 0, 180)];
    let [mut any, mut limited] =
        ["", "max_seconds: 0.6"].map(|it| picking(&format!("soonest_impact(({it}))"), &people));
    assert_eq!(cast(&mut any, &sets()), Err(Refusal::TargetTags));
    for world in [&mut any, &mut limited] {
        press(world, C, "Input.Swing");
        run(world, 10);
        press(world, B, "Input.Swing");
        run(world, 9);
    }
    assert_eq!(cast(&mut any, &sets()), Ok(vec![1, 3]));
    assert_eq!(cast(&mut limited, &sets()), Err(Refusal::TargetTags));
    run(&mut limited, 1);
    assert_eq!(cast(&mut limited, &sets()), Ok(vec![1, 3]));
}

struct Weakest;

impl Scorer for Weakest {
    fn score(&self, _asker: CharacterRef, candidate: CharacterRef) -> Option<f32> {
        candidate.health().filter(|&health| health < 100.0).map(|health| -health as f32)
    }
}

#[test]
fn scoring_is_by_the_row_the_askers_targeting_or_the_games_code() {
    let others = [("Man", 110, 0, 0), ("Ogre", 250, 0, 0)];
    let scored = r#"scored((tag_scores: [(tag: "Big", score: 5)]))"#;
    assert_eq!(cast(&mut with(picking(scored, &[ASKER]), &others), &sets()), Ok(vec![1, 3]));

    let world = stage(ROLES, "", &format!(r#"characters: {{"Slayer": (targeting: (picker: {scored}))}}"#));
    let mut world = with(with(world, &[("Slayer", 0, 0, 0)]), &others);
    assert_eq!(cast(&mut world, &SearchDef { uses_targeting: true, ..act() }), Ok(vec![1, 3]));
    assert_eq!(cast(&mut world, &act()), Ok(vec![1, 2]));

    let world =
        coded("", &set(r#"picker: custom((name: "Weak"))"#), |it| _ = it.scorers.add("Weak", Arc::new(Weakest)));
    let mut world = with(with(world, &[ASKER]), &others);
    assert_eq!(cast(&mut world, &sets()), Err(Refusal::TargetTags));
    world.change_pool(B, "Vital.Health", -10.0).unwrap();
    world.change_pool(C, "Vital.Health", -20.0).unwrap();
    assert_eq!(cast(&mut world, &sets()), Ok(vec![1, 3]));
}

#[test]
fn the_pick_takes_its_named_role_or_the_first_and_has_no_runner_up() {
    for (row, outcome) in [
        ("", Ok(vec![1, 2, 3])),
        (r#"target_role: "Third""#, Ok(vec![1, 3, 2])),
        (r#"required_target_tags: ["Big"]"#, Err(Refusal::TargetTags)),
    ] {
        let world = stage(&trio(""), "", &set(&format!("picker: proximity_scan(()), {row}")));
        assert_eq!(cast(&mut with(world, &[ASKER, ("Man", 70, 0, 0), ("Ogre", 80, 80, 0)]), &sets()), outcome);
    }
}

#[test]
fn a_mistaken_call_is_an_error_and_starts_nothing() {
    let mut world = duel("");
    for search in [
        SearchDef::default(),
        SearchDef::sets(["Nothing"]),
        SearchDef::action("Act", "Nobody"),
        SearchDef { gather_radius: f64::NAN, ..act() },
        SearchDef { play_rate: Some(0.0), ..act() },
    ] {
        assert!(world.try_play(A, &search).is_err(), "{search:?}");
    }
    assert!(world.try_play(Id(9), &act()).is_err());
    for cast in [&[][..], &[Some(A), Some(A)], &[Some(A), Some(Id(9))], &[Some(A), None, Some(B)]] {
        assert!(world.play_cast("Act", cast, None).is_err(), "{cast:?}");
    }
    assert_eq!(world.play_cast("Act", &[Some(A), None], None).unwrap(), refused(Refusal::MissingRoles));
    assert_eq!(world.plays().count(), 0);
}
