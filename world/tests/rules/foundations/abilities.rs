//! An ability starts only when all its checks pass, and however it ends it leaves nothing behind.

use std::assert_matches;

use fracas_world::{Control, Error, Spawn};

use super::GRAB;
use crate::input::rig::{NOTHING, Rig, rig};
use crate::support::at;

/// The starting set and a spare one each grant all of some abilities, given by name and fields.
fn with(abilities: &[(&str, &str)]) -> Rig {
    let defs: Vec<_> = abilities.iter().map(|(name, fields)| format!(r#""{name}": ({fields})"#)).collect();
    let rows: Vec<_> = abilities.iter().map(|(name, _)| format!(r#"(ability: "{name}")"#)).collect();
    let (defs, rows) = (defs.join(","), rows.join(","));
    rig(
        r#"graph: "Plain", ability_set: "Start", pools: [(pool: "Stamina", start: 50)]"#,
        &format!(
            r#"abilities: {{{defs}}}, ability_sets: {{"Start": (abilities: [{rows}]), "Spare": (abilities: [{rows}])}},
            tags: ["Event.Hurt.Badly", "State.Angry.Very"], {GRAB}"#
        ),
    )
}

fn failure(reason: &str) -> Result<(), String> {
    Err(format!("Ability.Fail.{reason}"))
}

#[test]
fn a_cost_is_paid_at_the_start_and_a_refusal_pays_nothing() {
    let mut rig = with(&[("It", r#"cost: [(pool: "Stamina", amount: 20)]"#)]);
    assert_eq!([(); 3].map(|()| rig.activate("It")), [Ok(()), Ok(()), failure("Cost")]);
    assert_eq!(rig.hero().pool("Stamina"), Some(10.0));
    assert_eq!(rig.story("1").last().unwrap(), "0 It failed: Ability.Fail.Cost");
}

#[test]
fn a_cooldown_runs_from_the_start() {
    let mut rig = with(&[("It", "cooldown: 0.5, lasts: seconds(0.2)")]);
    rig.activate("It").unwrap();
    assert_eq!(rig.activate("It"), failure("AlreadyRunning"));
    assert_eq!(rig.story("49"), ["0 It started", "0 It failed: Ability.Fail.AlreadyRunning", "19 It ended"]);
    assert_eq!(rig.activate("It"), failure("Cooldown"));
    rig.story("1");
    assert_eq!(rig.activate("It"), Ok(()));
}

#[test]
fn a_cooldown_outlives_the_grant_and_is_shared_by_every_grant() {
    for set in ["Start", "Spare"] {
        let mut rig = with(&[("It", "cooldown: 0.5")]);
        rig.activate("It").unwrap();
        rig.world.revoke(rig.id, "Start").unwrap();
        rig.world.grant(rig.id, set).unwrap();
        assert_eq!(rig.activate("It"), failure("Cooldown"));
    }
}

#[test]
fn it_needs_all_its_required_tags_and_none_of_its_blocked_ones() {
    let mut rig = with(&[("It", r#"required_tags: ["A", "B"], blocked_tags: ["C", "State.Angry"]"#)]);
    for (tag, expected) in [("A", failure("TagsMissing")), ("B", Ok(())), ("State.Angry.Very", failure("TagsBlocked"))]
    {
        rig.tag(tag);
        assert_eq!(rig.activate("It"), expected);
    }
}

#[test]
fn cancel_tags_end_the_abilities_at_or_below_them() {
    let mut rig = with(&[
        ("Run", r#"tags: ["Ability.Move.Run"], lasts: until_ended, held_tags: ["Fast"]"#),
        ("Hum", r#"tags: ["Ability"], lasts: until_ended"#),
        ("Stop", r#"cancel_tags: ["Ability.Move"]"#),
    ]);
    ["Run", "Hum", "Stop"].into_iter().for_each(|ability| rig.activate(ability).unwrap());
    assert_eq!(rig.story("1")[2..], ["0 Run cut", "0 Stop started", "0 Stop ended"]);
    assert!(!rig.hero().has_tag("Fast"));
    rig.world.cancel_abilities(rig.id, "Ability").unwrap();
    assert_eq!(rig.story("1"), ["0 Hum cut"]);
}

#[test]
fn a_gameplay_event_starts_the_abilities_that_listen_for_it_or_its_parent() {
    let mut rig = with(&[("Any", r#"triggered_by: ["Event.Hurt"]"#), ("Bad", r#"triggered_by: ["Event.Hurt.Badly"]"#)]);
    rig.world.raise(rig.id, "Event.Hurt").unwrap();
    assert_eq!(rig.story("1"), ["0 raised Event.Hurt", "0 Any started", "0 Any ended"]);
    rig.world.raise(rig.id, "Event.Hurt.Badly").unwrap();
    assert_eq!(rig.story("1")[1..], ["0 Any started", "0 Any ended", "0 Bad started", "0 Bad ended"]);
}

#[test]
fn an_ability_that_two_sets_grant_answers_an_event_once_and_outlives_either() {
    let mut rig = with(&[("It", r#"triggered_by: ["Event.Hurt"]"#)]);
    rig.world.grant(rig.id, "Spare").unwrap();
    rig.world.raise(rig.id, "Event.Hurt").unwrap();
    assert_eq!(rig.story("1")[1..], ["0 It started", "0 It ended"]);
    rig.world.revoke(rig.id, "Start").unwrap();
    assert_eq!(rig.activate("It"), Ok(()));
}

#[test]
fn a_set_that_is_granted_twice_runs_on_until_its_second_revoke() {
    let mut rig = with(&[("It", r#"lasts: until_ended, held_tags: ["Busy"]"#)]);
    rig.world.grant(rig.id, "Start").unwrap();
    rig.activate("It").unwrap();
    rig.world.revoke(rig.id, "Start").unwrap();
    assert_eq!(rig.story("1"), ["0 It started"]);
    rig.world.revoke(rig.id, "Start").unwrap();
    assert_eq!(rig.story("1"), ["0 It cut"]);
    assert!(!rig.hero().has_tag("Busy"));
    assert_matches!(rig.world.activate(rig.id, "It"), Err(Error::Lacks { .. }));
}

#[test]
fn an_abilitys_clip_replaces_a_move_and_the_two_end_together() {
    let mut rig = with(&[("It", r#"clip: "Half""#)]);
    rig.story("!LightAttack 1");
    rig.activate("It").unwrap();
    assert_eq!(rig.story("60"), ["0 It started", "0 Slash cut", "49 It ended"]);
    rig.activate("It").unwrap();
    rig.world.end_ability(rig.id, "It").unwrap();
    assert_eq!(rig.hero().playing(), None);
}

#[test]
fn a_move_cuts_an_abilitys_clip_unless_the_ability_blocks_actions() {
    for (held, expected) in [("Busy", &["0 It cut", "0 Slash started"][..]), ("State.ActionsBlocked", &NOTHING)] {
        let mut rig = with(&[("It", &format!(r#"clip: "Half", held_tags: ["{held}"]"#))]);
        rig.activate("It").unwrap();
        assert_eq!(rig.story("!LightAttack 1")[1..], *expected);
    }
}

#[test]
fn a_level_comes_from_the_row_and_is_one_by_default() {
    let rig = rig(
        r#"ability_set: "Start""#,
        r#"abilities: {"A": (), "B": (), "C": ()}, ability_sets: {"Start": (abilities: [(ability: "A"), (ability: "B", level: 3)])}"#,
    );
    assert_eq!(["A", "B", "C"].map(|ability| rig.hero().ability_level(ability)), [Some(1), Some(3), None]);
}

#[test]
fn a_standalone_world_runs_every_policy_except_a_remote_players_local_one() {
    let mut rig = with(&[("A", ""), ("B", "policy: local_only"), ("C", "policy: server_initiated")]);
    assert_eq!(["A", "B", "C"].map(|ability| rig.activate(ability)), [Ok(()), Ok(()), Ok(())]);
    rig.id = rig.world.spawn("Hero", Spawn { control: Control::Remote, ..at(500.0, 0.0, 0.0) }).unwrap();
    assert_eq!(["A", "B", "C"].map(|ability| rig.activate(ability)), [Ok(()), failure("Networking"), Ok(())]);
}

#[test]
fn a_character_without_abilities_cannot_be_granted_any() {
    let mut rig = rig("has_abilities: false", r#"ability_sets: {"Start": ()}"#);
    assert_matches!(rig.world.grant(rig.id, "Start"), Err(Error::Lacks { .. }));
}

#[test]
fn an_ability_that_searches_pays_only_if_it_finds_and_otherwise_raises_its_failure() {
    let mut rig = with(&[
        ("It", r#"does: paired("Grab"), cooldown: 9, cost: [(pool: "Stamina", amount: 20)]"#),
        ("Whiff", r#"triggered_by: ["Ability.Fail.NoPairedAction"]"#),
    ]);
    rig.activate("It").unwrap();
    let missed =
        ["0 It failed: Ability.Fail.NoPairedAction", "0 raised Ability.Fail.NoPairedAction", "0 Whiff started"];
    assert_eq!(rig.story("1")[..3], missed);
    rig.foe(100.0, 0.0);
    rig.activate("It").unwrap();
    assert_eq!(rig.story("1"), ["0 It started"]);
    assert_eq!((rig.hero().pool("Stamina"), rig.hero().play().is_some()), (Some(30.0), true));
}

#[test]
fn an_ability_that_is_asked_twice_before_its_search_is_answered_searches_once() {
    let mut rig = with(&[("It", r#"does: paired("Grab")"#)]);
    rig.foe(100.0, 0.0);
    assert_eq!([(); 2].map(|()| rig.activate("It")), [Ok(()), failure("AlreadyRunning")]);
    assert_eq!(rig.story("1"), ["0 It failed: Ability.Fail.AlreadyRunning", "0 It started"]);
}

#[test]
fn an_ability_takes_its_owner_out_of_its_play_only_if_it_is_cancelled() {
    for is_cancelled in [true, false] {
        let mut rig = with(&[("It", r#"does: paired("Grab"), tags: ["Ability.Grab"]"#)]);
        rig.foe(100.0, 0.0);
        rig.activate("It").unwrap();
        rig.story("5");
        match is_cancelled {
            true => rig.world.cancel_abilities(rig.id, "Ability.Grab").unwrap(),
            false => rig.world.end_ability(rig.id, "It").unwrap(),
        }
        rig.story("1");
        assert_eq!((rig.hero().is_using("It"), rig.hero().has_tag("State.PairedAction")), (false, !is_cancelled));
    }
}

#[test]
fn a_players_search_is_served_before_an_ais_unless_that_has_as_high_a_priority() {
    for (priority, player_wins) in [(None, true), (Some(1), false)] {
        let mut rig = with(&[("It", r#"does: paired("Grab")"#)]);
        let spawns = [Spawn { priority, ..at(2000.0, 0.0, 0.0) }, at(2200.0, 0.0, 180.0).player()];
        let askers = spawns.map(|spawn| rig.world.spawn("Hero", spawn.team(1)).unwrap());
        rig.foe(2100.0, 0.0);
        askers.iter().for_each(|&id| rig.world.activate(id, "It").unwrap().unwrap());
        rig.story("1");
        assert_eq!(askers.map(|id| rig.world.character(id).unwrap().is_using("It")), [!player_wins, player_wins]);
    }
}

#[test]
fn despawning_cancels_what_is_running() {
    let mut rig = with(&[("It", "lasts: until_ended")]);
    rig.activate("It").unwrap();
    rig.world.despawn(rig.id).unwrap();
    assert_eq!(rig.story("1"), ["0 It started", "0 It cut"]);
}
