//! Roles join, play their clips, meet their events and are let go at the authored times.

use std::sync::Arc;

use fracas_world::kernel::{Refusal, Teams};
use fracas_world::{
    Error, Extensions, Id, Listener, OnAbort, PlayId, Release, RoleTimeline, SearchDef, Settings, Signal, Speed, Time,
    TimelineDef, TimelineScript, Travel, World, seconds,
};

use super::stage::*;
use crate::support::world_with;

#[test]
fn the_defaults_are_as_documented() {
    let (timeline, role, search) = (TimelineDef::default(), RoleTimeline::default(), SearchDef::default());
    assert_eq!((timeline.release, timeline.on_abort), (Release::OnOwnEnd, OnAbort::CancelAll));
    assert_eq!((timeline.play_rate, timeline.length, &*timeline.warp_target), (1.0, None, "PairedAction"));
    assert_eq!((role.start, role.end, role.approach), (Time::ZERO, None, seconds(0.4)));
    assert_eq!((role.travel, role.speed, &*role.sync_marker), (Travel::DataDriven, Speed::Unlimited, "Sync"));
    assert_eq!((search.gather_radius, search.gather_half_angle, search.fit_epsilon), (400.0, 180.0, 25.0));
    assert_eq!((search.teams, search.picker, search.play_rate), (Teams::Enemies, None, None));
    assert_eq!([role.stands_down, role.syncs, search.cancels_active], [false; 3]);
}

#[test]
fn a_late_role_is_reserved_at_once_and_joins_at_its_start() {
    let mut world = with(duel(&parts(LONG, r#"start: 0.3, hooks: [camera("Close")]"#)), &[("Man", 150, 100, 270)]);
    let play = start(&mut world);
    let is_live = |world: &World| world.play(play).unwrap().role("Victim").unwrap().is_live;
    run(&mut world, 29);
    assert_eq!(world.try_play(C, &act()).unwrap(), refused(Refusal::AlreadyPairing));
    let victim = world.character(B).unwrap();
    assert_eq!(
        (victim.play(), victim.tags(), is_live(&world), feet(&world, B)),
        (Some(play), vec![], false, [150.0, 0.0])
    );

    assert_eq!(log(&mut world, 1, &["joined", "camera"]), ["30 joined Victim", "30 camera 2 Close on"]);
    let held = ["State.ActionsBlocked", "State.EquipmentBlocked", "State.PairedAction"];
    assert_eq!((world.character(B).unwrap().tags(), is_live(&world)), (held.map(Into::into).to_vec(), true));
    run(&mut world, 20);
    assert_eq!((feet(&world, B), world.play(play).unwrap().clock()), ([130.0, 0.0], seconds(0.5)));
    run(&mut world, 20);
    let victim = world.character(B).unwrap();
    assert_eq!((victim.play(), victim.tags(), is_live(&world)), (None, vec![], false));
    run(&mut world, 30);
    assert_eq!(world.play(play).err(), Some(Error::UnknownPlay(play)));
}

#[test]
fn an_action_may_open_with_nobody_having_joined() {
    let mut world = duel(&parts("start: 0.1", "start: 0.2"));
    start(&mut world);
    assert_eq!(log(&mut world, 70, &["joined", "over"]), ["10 joined Attacker", "20 joined Victim", "60 over"]);
}

#[test]
fn a_tag_that_a_character_had_already_outlasts_its_role() {
    let mut world = duel(&parts("", r#"held_tags: ["Mark", "Small"]"#));
    world.add_tag(B, "Mark").unwrap();
    start(&mut world);
    run(&mut world, 40);
    assert_eq!(world.character(B).unwrap().tags(), ["Mark"]);
}

#[test]
fn a_move_is_cut_at_the_join_only_by_standing_down() {
    for (victim, cut) in [("stands_down: true", "20 move 2 Swing cut"), ("", "40 move 2 Swing cut")] {
        let timeline = parts(LONG, &format!("{LONG}, start: 0.1, delay: 0.2, {victim}"));
        let mut world = with(stage(ROLES, &timeline, ""), &[PAIR[0], ("Swinger", 150, 0, 180)]);
        press(&mut world, B, "Input.Swing");
        run(&mut world, 10);
        start(&mut world);
        assert_eq!(log(&mut world, 50, &["move"]), [cut]);
    }
}

#[test]
fn joining_cancels_only_the_abilities_with_the_roles_tags() {
    let more = r#"characters: {"Mage": (ability_set: "Mage")},
        abilities: {"Chant": (tags: ["Ability.Spell.Fire"], lasts: until_ended), "Aura": (lasts: until_ended)},
        ability_sets: {"Mage": (abilities: [(ability: "Chant"), (ability: "Aura")])}"#;
    let world = stage(ROLES, &parts("", r#"start: 0.1, cancel_tags: ["Ability.Spell"]"#), more);
    let mut world = with(world, &[PAIR[0], ("Mage", 150, 0, 180)]);
    ["Chant", "Aura"].into_iter().for_each(|name| world.activate(B, name).unwrap().unwrap());
    start(&mut world);
    assert_eq!(log(&mut world, 60, &["cancelled"]), ["10 ability Chant cancelled"]);
}

#[test]
fn roles_are_let_go_by_the_release_rule_their_end_and_the_length() {
    let all = "release: when_all_finish";
    for (timeline, victim, [attacker_goes, victim_goes]) in [
        ("", "", [100, 50]),
        ("", "end: 0.3", [100, 30]),
        ("", "end: 0.8", [100, 50]),
        ("", "start: 0.4, delay: 0.3", [100, 120]),
        (all, "", [100, 100]),
        (all, "end: 0.3", [100, 30]),
        (all, "end: 0.8", [100, 80]),
        (all, "end: 1.2", [120, 120]),
        ("length: 0.7", "", [70, 50]),
        ("length: 1.3, release: when_all_finish", "", [130, 130]),
        ("play_rate: 2", "start: 0.2", [50, 35]),
        (r#"events: [(at: 0.2, role: "Victim", does: release)]"#, "", [100, 20]),
    ] {
        let mut world = duel(&format!("{}, {timeline}", parts(LONG, &format!("{SHORT}, {victim}"))));
        start(&mut world);
        let lines = log(&mut world, 150, &["released", "over"]);
        let expected = [
            format!("{attacker_goes} released Attacker Finished"),
            format!("{victim_goes} released Victim Finished"),
            format!("{} over", attacker_goes.max(victim_goes)),
        ];
        assert!(lines.len() == 3 && expected.iter().all(|it| lines.contains(it)), "{timeline} {victim}: {lines:?}");
        assert_eq!([clip(&world, A), clip(&world, B)], ["", ""]);
    }
}

#[test]
fn a_searchs_rate_replaces_the_actions_for_clips_and_glides_alike() {
    let mut world = duel(&format!("{}, play_rate: 4", parts(LONG, LONG)));
    world.try_play(A, &SearchDef { play_rate: Some(0.5), ..act() }).unwrap().unwrap();
    run(&mut world, 40);
    assert_eq!((&*clip(&world, B), feet(&world, B)), ("Long 0.2", [130.0, 0.0]));
}

#[test]
fn a_role_plays_its_stretch_of_a_section_after_its_delay() {
    let more = r#"clips: {"Parts": (length: 2, sections: [(name: "Two", at: 1)],
        notifies: [(name: "Before", at: 1.05), (name: "First", at: 1.1), (name: "Last", at: 1.6), (name: "After", at: 1.7)])}"#;
    let victim = r#"clip: "Parts", section: "Two", play_from: 0.1, play_to: 0.6, start: 0.1, delay: 0.2"#;
    let mut world = with(stage(ROLES, &parts(LONG, victim), more), PAIR);
    start(&mut world);
    let expected = ["30 notify 2 First", "80 notify 2 Last", "80 released Victim Finished"];
    assert_eq!(log(&mut world, 90, &["notify", "released"]), expected);
}

#[test]
fn a_time_between_ticks_falls_on_the_next() {
    let content = content_of(ROLES, &parts(LONG, "start: 0.08"), "");
    let mut world = with(world_with(content, Extensions::default(), Settings::default()), PAIR);
    start(&mut world);
    assert_eq!(log(&mut world, 60, &["Victim", "over"]), ["5 joined Victim", "29 released Victim Finished", "60 over"]);
    assert_eq!(feet(&world, B), [110.0, 0.0]);
}

#[test]
fn code_releases_a_role_now_or_later_and_the_others_go_on() {
    for (delay, released) in [(0.0, "11 released Victim Finished"), (0.25, "35 released Victim Finished")] {
        let mut world = duel(&parts(LONG, LONG));
        let play = start(&mut world);
        run(&mut world, 10);
        assert!(world.release_role(play, "Nobody", Time::ZERO).is_err());
        assert!(world.release_role(play, "Victim", seconds(-1.0)).is_err());
        world.release_role(play, "Victim", seconds(delay)).unwrap();
        assert_eq!(has(&world, B, "State.PairedAction"), delay > 0.0);
        assert_eq!(log(&mut world, 100, &["Victim", "over"]), [released, "100 over"]);
        assert_eq!(world.cancel_play(play), Err(Error::UnknownPlay(play)));
    }
}

#[test]
fn timeline_damage_meets_armor_and_ignores_intangibility() {
    let timeline = format!(
        r#"{}, events: [(at: 0.6, role: "Victim", does: damage((config: "Kill", from: "Attacker"))),
        (at: 0.3, role: "Victim", does: damage((config: "Cut", from: "Attacker")))]"#,
        parts(LONG, r#"clip: "Long", held_tags: ["State.Intangible"]"#)
    );
    let world = stage(ROLES, &timeline, r#"characters: {"Knight": (armor: [(flat: 10, scale: 1)])}"#);
    let mut world = with(world, &[PAIR[0], ("Knight", 150, 0, 180)]);
    start(&mut world);
    let expected = ["30 damage 20 to 2 by 1", "60 damage 80 to 2 by 1", "100 over"];
    assert_eq!(log(&mut world, 100, &["damage", "over"]), expected);
}

struct Ear(Diary);

impl Listener for Ear {
    fn hear(&self, world: &mut World, who: Id, play: PlayId, signal: &Signal) {
        let clock = world.play(play).unwrap().clock();
        self.0.write(format!("{who} {clock:?} {} {:?} {}", signal.name, signal.numbers, signal.strings[0]));
    }
}

#[test]
fn a_signal_reaches_the_listener_of_its_role_alone() {
    let signal = r#"does: signal((name: "Drop", numbers: [1.5, 2], strings: ["Sword"]))"#;
    let timeline = format!(r#"events: [(at: 0.1, role: "Attacker", {signal}), (at: 0.4, role: "Victim", {signal})]"#);
    let diary = Diary::default();
    let world = coded(&timeline, r#"characters: {"Keen": (listener: "Ear")}"#, |it| {
        it.listeners.add("Ear", Arc::new(Ear(diary.clone())));
    });
    let mut world = with(world, &[PAIR[0], ("Keen", 150, 0, 180)]);
    start(&mut world);
    assert_eq!(log(&mut world, 50, &["signal"]), ["10 signal 1 Drop", "40 signal 2 Drop"]);
    assert_eq!(diary.take(), ["2 0.4 s Drop [1.5, 2.0] Sword"]);
}

struct MarkAndStop;

impl TimelineScript for MarkAndStop {
    fn run(&self, world: &mut World, play: PlayId, who: Id) {
        assert_eq!(world.step().err(), Some(Error::MidTick));
        world.add_tag(who, "Mark").unwrap();
        world.cancel_play(play).unwrap();
    }
}

#[test]
fn a_script_may_end_its_own_play_and_later_events_then_never_happen() {
    let timeline = r#"events: [(at: 0.2, role: "Victim", does: custom("Stop")),
        (at: 0.2, role: "Victim", does: damage((config: "Kill", from: "Attacker")))]"#;
    let mut world = with(coded(timeline, "", |it| _ = it.timeline_scripts.add("Stop", Arc::new(MarkAndStop))), PAIR);
    start(&mut world);
    assert_eq!(log(&mut world, 50, &["over", "damage"]), ["20 over early"]);
    assert_eq!(world.character(B).unwrap().tags(), ["Mark"]);
}

#[test]
fn an_event_past_the_length_never_happens_however_long_the_tick() {
    let timeline =
        r#"length: 0.201, events: [(at: 0.205, role: "Victim", does: damage((config: "Kill", from: "Attacker")))]"#;
    let mut world = duel(timeline);
    start(&mut world);
    assert_eq!(log(&mut world, 50, &["over", "damage"]), ["21 over"]);
}

#[test]
fn a_restored_play_goes_on_as_it_did() {
    let mut world =
        with(duel(&parts(r#"clip: "Long", hooks: [clear_space(())]"#, "start: 0.3")), &[("Man", 0, 200, 0)]);
    start(&mut world);
    run(&mut world, 20);
    let snapshot = world.snapshot().unwrap();
    let first = (run(&mut world, 90), world.hash());
    world.restore(&snapshot).unwrap();
    assert!(has(&world, C, "State.ActionsBlocked"));
    assert_eq!((run(&mut world, 90), world.hash()), first);
}

#[test]
fn a_swing_passes_through_an_intangible_role_only_while_that_lasts() {
    for (end, expected) in [(1.0, "missed 2 Intangible"), (0.5, "damage 10 to 2 by 3")] {
        let victim = format!(r#"end: {end}, held_tags: ["State.Intangible"]"#);
        let mut world = with(duel(&parts(LONG, &victim)), &[("Swinger", 210, 0, 180)]);
        start(&mut world);
        press(&mut world, C, "Input.Swing");
        let lines = log(&mut world, 100, &["missed", "damage"]);
        assert!(lines.len() == 1 && lines[0].ends_with(expected), "{lines:?}");
    }
}
