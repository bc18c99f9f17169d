//! The viewer as a person uses it, with keys, a mouse and files, but with no window.

mod desk;

use std::fs;

use egui::{Event, PointerButton, vec2};
use fracas_scenarios::{BUILT_IN, BuiltIn, Scenario};
use fracas_viewer::{Options, Viewer};
use fracas_world::{EventKind, Extensions, Id, seconds};

use crate::desk::Desk;

fn hash_after(name: &str, ticks: u64) -> u64 {
    let mut run = Scenario::open(name).unwrap().start(&Extensions::default()).unwrap();
    (0..ticks).for_each(|_| _ = run.step().unwrap());
    run.world.hash()
}

#[test]
fn no_label_lies_on_another_and_looking_changes_nothing() {
    for (BuiltIn { name, .. }, size) in
        BUILT_IN.iter().zip([vec2(1280.0, 800.0), vec2(640.0, 480.0)].into_iter().cycle())
    {
        let mut desk = Desk::with(Options {
            at: Some(seconds(0.0)),
            span: (*name == "brawl").then_some(7.0),
            ..Options::new(name)
        });
        let mut labels_seen = 0;
        desk.size = size;
        for _ in 0..25 {
            desk.tap("Period", 11);
            let stage = desk.stage();
            let labels = Vec::from_iter(desk.texts().into_iter().filter(|it| it.2 == stage));
            for (n, (text, rect, stage)) in labels.iter().enumerate() {
                assert!(stage.contains_rect(*rect), "{name}: {text:?} is cut off");
                let under = labels[..n].iter().find(|other| other.1.shrink(0.5).intersects(*rect));
                assert_eq!(under, None, "{name}: {text:?} at tick {}", desk.world().ticks());
            }
            labels_seen += labels.len() - 1;
        }
        assert!(labels_seen > 20, "{name}");
        assert_eq!(desk.world().hash(), hash_after(name, 275), "{name}");
    }
}

#[test]
fn a_refused_pick_shows_its_reasons_for_two_seconds() {
    let mut desk = Desk::at("execution", 1.95);
    let on_stage =
        |desk: &Desk| desk.texts().iter().filter(|it| it.2 == desk.stage() && it.0.contains("lacks the tag")).count();
    assert!(
        desk.says("Execute at 0.02 s: refused, target_tags")
            && desk.says("owner_tags")
            && desk.says("LightAttack · buffered")
    );
    assert_eq!(on_stage(&desk), 2);
    desk.tap("Period", 5);
    assert_eq!(on_stage(&desk), 0);
    desk.tap("Comma", 5);
    assert_eq!(on_stage(&desk), 2);
    desk.click("Picks");
    assert_eq!(on_stage(&desk), 0);
}

#[test]
fn a_play_shows_its_rows_its_timeline_and_its_clear_space() {
    let desk = Desk::at("execution", 2.9);
    for words in [
        "Execute at 2.22 s: Execution",
        "100%",
        "fits of 35.0 to 60.0 cm",
        "Victim · victim",
        "0.70 of 1.40 s",
        "Clear Space",
    ] {
        assert!(desk.says(words), "{words}");
    }
}

#[test]
fn the_keys_play_a_counter_and_an_execution_which_replay() {
    let mut desk = Desk::at("arena", 0.0);
    desk.tap("Q", 1);
    desk.tap("Period", 80);
    assert_eq!(desk.viewer.run().unwrap().count(EventKind::PlayStarted), 0, "its mind would have countered by now");
    desk.tap("Q", 1);
    desk.tap("Period", 80);
    desk.tap("E", 1);
    desk.tap("Period", 80);
    assert_eq!(desk.world().character(Id(2)).unwrap().health(), Some(0.0));
    desk.viewer.key_down("W", false);
    desk.viewer.key_down("A", false);
    desk.tap("Period", 30);
    let [x, y, _] = desk.world().character(Id(1)).unwrap().pose().position;
    assert!(x < -50.0 && y < -50.0);
    desk.viewer.release_keys();
    desk.assert_replays();
    assert!(desk.world().keys_down(Id(1)).is_empty());
}

#[test]
fn the_mouse_selects_until_someone_plays_and_then_fights() {
    let mut desk = Desk::with(Options::new("guard"));
    let swing = |desk: &mut Desk| {
        desk.frame([Event::PointerMoved(desk.stage().left_center() + vec2(30.0, 0.0))]);
        desk.frame([]);
        ["MouseLeft", "MouseRight"].into_iter().for_each(|button| desk.tap(button, 1));
        (0..4).for_each(|_| desk.viewer.advance(1.0 / 60.0));
        desk.world().character(Id(1)).unwrap().current_move().map(|name| name.to_string())
    };
    desk.click("Play as hero");
    desk.tap("Backspace", 1);
    assert_ne!(swing(&mut desk).as_deref(), Some("Whirl"));
    desk.tap("Backspace", 1);
    desk.tap("Tab", 1);
    desk.tap("Period", 30);
    desk.tap("P", 1);
    assert_eq!(swing(&mut desk).as_deref(), Some("Whirl"));
    assert!(desk.world().character(Id(1)).unwrap().lock().is_some());
}

#[test]
fn what_was_played_happens_again_after_a_scrub_until_it_is_played_over() {
    let mut desk = Desk::at("arena", 0.5);
    desk.viewer.key_down("Q", false);
    desk.viewer.key_down("S", false);
    desk.tap("Period", 100);
    desk.viewer.release_keys();
    desk.tap("Period", 50);
    let end = desk.world().hash();
    desk.tap("Comma", 120);
    assert_eq!((desk.world().ticks(), desk.world().keys_down(Id(1)).len()), (60, 1));
    desk.tap("Period", 120);
    assert_eq!(desk.world().hash(), end);

    desk.tap("Comma", 120);
    desk.tap("2", 1);
    assert!(desk.world().keys_down(Id(1)).is_empty(), "the old take's key is let go");
    desk.tap("Period", 120);
    assert_ne!(desk.world().hash(), end);
    desk.assert_replays();
    desk.tap("Backspace", 1);
    desk.tap("Period", 60);
    assert_eq!(desk.world().hash(), hash_after("arena", 60));
}

#[test]
fn the_interact_key_starts_the_spot_on_offer() {
    let mut desk = Desk::at("hallway", 0.1);
    assert!(desk.says("[R] At role: Pull"));
    desk.tap("R", 1);
    assert!(desk.world().character(Id(1)).unwrap().play().is_some());
    desk.assert_replays();
}

#[test]
fn dragging_and_turning_change_the_pick_and_replay() {
    let mut desk = Desk::at("counter", 0.15);
    let chopper = *desk.bodies().last().unwrap();
    desk.drag(PointerButton::Primary, chopper, chopper + vec2(10.0, 0.0));
    assert!(desk.says("Counter now: Riposte"));
    desk.drag(PointerButton::Primary, chopper + vec2(10.0, 0.0), chopper + vec2(55.0, 0.0));
    assert!(desk.says("Counter now: refused, too_far") && desk.says("from its slot; the limit is 100"));
    desk.drag(PointerButton::Secondary, chopper + vec2(55.0, 0.0), chopper + vec2(55.0, 90.0));
    assert!(desk.world().character(Id(2)).unwrap().pose().facing[1] > 0.999);
    desk.tap("Period", 30);
    desk.assert_replays();
}

#[test]
fn one_of_an_army_can_be_dragged_and_scrubbed() {
    let adjustments = fracas_scenarios::Adjustments { crowd: Some(600), ..Default::default() };
    let (at, select) = (Some(seconds(5.0)), Some("#9".into()));
    let mut desk = Desk::with(Options {
        adjustments,
        at,
        select,
        rewind_memory: 3 << 20,
        span: Some(5.0),
        ..Options::new("brawl")
    });
    let (middle, before) = (desk.stage().center(), desk.world().hash());
    desk.tap("Comma", 200);
    desk.tap("Period", 200);
    assert_eq!(desk.world().hash(), before);
    desk.drag(PointerButton::Primary, middle, middle + vec2(90.0, 0.0));
    assert_ne!(desk.world().hash(), before);
    desk.assert_replays();
}

#[test]
fn a_scene_is_paired_again_as_a_body_is_dragged() {
    let mut desk = Desk::with(Options::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/duel.json")));
    assert!(desk.says("1 of 2 requests are paired") && desk.says("seated as Victim"));
    let victim = desk.bodies()[1];
    desk.drag(PointerButton::Primary, victim, victim + vec2(0.0, 300.0));
    assert!(desk.says("0 of 2 requests are paired"));
    desk.drag(PointerButton::Primary, victim + vec2(0.0, 300.0), victim + vec2(0.0, 300.0));
    assert!(desk.says("request 1"));
}

#[test]
fn a_saved_include_reloads_and_a_broken_one_leaves_the_last_good_running() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let game = BuiltIn::named("game").unwrap().text;
    write("game.ron", game);
    write("fight.ron", &BuiltIn::named("counter").unwrap().text.replace("builtin:game", "game.ron"));
    let mut desk = Desk::at(folder.path().join("fight.ron"), 0.15);
    desk.tap("Q", 1);
    desk.tap("Period", 10);
    let wait = |desk: &mut Desk| (desk.viewer.advance(1e4), desk.settle());

    write("game.ron", &game.replace("gather_radius: 250", "gather_radius: 99"));
    wait(&mut desk);
    assert!(desk.says("Counter at 0.17 s: refused, no_candidates"), "the same moment, with the same press");
    assert_eq!(desk.world().ticks(), 19);

    write("game.ron", &game.replace("gather_radius: 250", "gather_radios: 250"));
    wait(&mut desk);
    assert!(desk.says("game.ron:") && desk.says("did you mean \"gather_radius\""));
    desk.tap("Period", 1);
    assert_eq!(desk.world().ticks(), 20);

    write("game.ron", r#"(include: ["later.ron"])"#);
    wait(&mut desk);
    write("later.ron", game);
    wait(&mut desk);
    assert!(!desk.says("broken") && desk.says("Counter at 0.17 s: Riposte"));
}

#[test]
fn a_broken_file_is_refused_as_what_it_was_meant_to_be() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |text: &str| {
        fs::write(folder.path().join("it.ron"), text).unwrap();
        Viewer::open(Options::new(folder.path().join("it.ron"))).err().unwrap().to_string()
    };
    assert!(refusal("(actions: {}, reqests: [])").contains("did you mean \"requests\""));
    assert!(refusal("(seconds: 3, scrip: [])").contains("did you mean \"script\""));
    let unknown = Viewer::open(Options { select: Some("herro".into()), ..Options::new("arena") }).err().unwrap();
    assert!(unknown.to_string().contains("did you mean \"hero\""));
}

#[test]
fn it_plays_at_the_chosen_speed_stops_at_the_end_and_opens_the_others() {
    let mut desk = Desk::with(Options::new("execution"));
    desk.tap("LeftBracket", 2);
    (0..40).for_each(|_| desk.viewer.advance(1.0 / 64.0));
    assert_eq!(desk.world().ticks(), 10);
    desk.tap("RightBracket", 9);
    (0..400).for_each(|_| desk.viewer.advance(1.0 / 60.0));
    desk.settle();
    assert!(desk.says("The end.") && desk.world().ticks() == 270);
    desk.click("wardrobe");
    assert!(desk.says("Five draws"));
}

#[test]
fn no_window_is_too_small() {
    for name in ["execution", "online-duel"] {
        let mut desk = Desk::at(name, if name == "execution" { 2.4 } else { 6.0 });
        ["Menu", "Menu", "Inspector", "Inspector"].into_iter().for_each(|button| desk.click(button));
        for [width, height] in
            [[560.0, 480.0], [1280.0, 150.0], [50.0, 800.0], [1.0, 1.0], [640.0, 170.0], [1280.0, 800.0]]
        {
            desk.size = vec2(width, height);
            desk.settle();
        }
        assert!(desk.says("Clear Space"), "{name}");
    }
}

#[test]
fn a_drag_is_still_there_after_a_reload_and_after_a_step_back() {
    let folder = tempfile::tempdir().unwrap();
    let (file, text) = (folder.path().join("fight.ron"), BuiltIn::named("counter").unwrap().text);
    fs::write(&file, text).unwrap();
    let mut desk = Desk::at(&file, 0.15);
    let (chopper, feet) =
        (*desk.bodies().last().unwrap(), |desk: &Desk| desk.world().character(Id(2)).unwrap().pose().position);
    desk.drag(PointerButton::Primary, chopper, chopper + vec2(80.0, 0.0));
    let dragged_to = feet(&desk);
    fs::write(&file, text.replace("One key", "A key")).unwrap();
    desk.viewer.advance(1.0);
    desk.settle();
    assert!(desk.says("A key counters") && feet(&desk) == dragged_to && dragged_to[0] > 200.0);
    ["Period", "Comma"].into_iter().for_each(|key| desk.tap(key, 1));
    assert_eq!(feet(&desk), dragged_to);
}

#[test]
fn presses_show_a_failed_search_and_a_refused_item() {
    let mut desk = Desk::at("guard", 0.1);
    desk.tap("G", 1);
    desk.tap("Period", 1);
    assert!(desk.says("Counter · finds nothing · target_tags") && desk.says("refused · Sword · in_move"));
}

#[test]
fn a_network_shows_the_server_beside_a_client_whose_latency_can_be_changed_and_replayed() {
    let mut desk = Desk::at("online-duel", 0.7);
    let swinging = |desk: &Desk| {
        Vec::from_iter(desk.texts().iter().filter(|it| it.0 == "west · Cut").map(|it| it.1.left() > 500.0))
    };
    assert!(desk.says("Server") && desk.says("west's client") && desk.says("100 ms"));
    assert_eq!(swinging(&desk), [true], "so far only its client has it");
    desk.tap("Period", 5);
    assert_eq!(swinging(&desk), [false, true]);

    let slider = desk.texts().into_iter().find(|it| it.0 == "100 ms").unwrap().1.left_center() - vec2(12.0, 0.0);
    desk.drag(PointerButton::Primary, slider, slider + vec2(40.0, 0.0));
    assert!(desk.says("500 ms"));
    desk.viewer.key_down("S", false);
    desk.tap("Period", 100);
    let end = desk.world().hash();
    desk.tap("Comma", 50);
    desk.tap("Period", 50);
    assert_eq!(desk.world().hash(), end);
    desk.assert_replays();
}
