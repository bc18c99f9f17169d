//! However and whenever a play ends, nobody stays held and all that it did to them is undone.

use std::sync::Arc;

use fracas_world::{Ability, Blow, Event, Extensions, Hook, HookCall, Id, PlayId, Time, World};

use super::stage::*;
use crate::support::{settings, world_with};

const MORE: &str = r#"
    characters: {"Actor": (graph: "Swings", ability_set: "Actor", pools: [(pool: "Vital.Health", on_empty: "Event.Death")])},
    clips: {"Brief": (length: 0.2, notifies: [(name: "Sync", at: 0.1)], windows: [(start: 0, end: 0.2, kind: tags(["Mark"]))])},
    searches: {"Act": (action: "Act", owner_role: "Attacker")},
    abilities: {
        "Throw": (does: paired("Act"), held_tags: ["Small"]), "Flinch": (clip: "Brief"),
        "Die": (clip: "Brief", triggered_by: ["Event.Death"]),
    },
    ability_sets: {"Actor": (abilities: [(ability: "Throw"), (ability: "Flinch"), (ability: "Die")])},
"#;

const TRIO: &str = r#"roles: [(name: "Attacker"), (name: "Victim", offset: (110, 0), yaw: 180),
    (name: "Third", offset: (0, 110), required: false)]"#;

const NAMES: [&str; 3] = ["Attacker", "Victim", "Third"];
const ACTORS: [(&str, i32, i32, i32); 4] =
    [("Actor", 0, 0, 0), ("Actor", 150, 0, 180), ("Actor", 0, 150, 0), ("Actor", -200, 0, 0)];

type Mishap = fn(&mut World, PlayId, Id);

const MISHAPS: [(&str, Mishap); 6] = [
    ("despawn", |world, _, id| world.despawn(id).unwrap()),
    ("kill", |world, _, id| _ = world.strike(Blow::new("Kill", None, id)).unwrap()),
    ("flinch", |world, _, id| _ = world.activate(id, "Flinch").unwrap()),
    ("revoke", |world, _, id| world.revoke(id, "Actor").unwrap()),
    ("cancel", |world, play, _| _ = world.cancel_play(play)),
    ("release", |world, play, id| _ = world.release_role(play, NAMES[id.0 as usize - 1], Time::ZERO)),
];

/// It holds a tag, and brings about a mishap in the call of its that has some number.
struct Gremlin(Diary, Option<(usize, Mishap, Id)>, std::sync::atomic::AtomicUsize);

impl Gremlin {
    fn strike(&self, call: HookCall) {
        let number = self.2.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        if let Some((_, mishap, id)) = self.1.filter(|it| it.0 == number) {
            mishap(call.world, call.play, id);
        }
    }
}

impl Hook for Gremlin {
    fn enter(&self, call: HookCall) {
        self.0.write(format!("enter {}", call.who));
        call.world.add_tag(call.who, "Big.Ogre").unwrap();
        self.strike(call);
    }

    fn exit(&self, call: HookCall) {
        self.0.write(format!("exit {}", call.who));
        call.world.remove_tag(call.who, "Big.Ogre").unwrap();
        self.strike(call);
    }

    fn notify(&self, call: HookCall, _name: &str) {
        self.strike(call);
    }

    fn wants_ticks(&self) -> bool {
        true
    }

    fn tick(&self, call: HookCall) {
        self.strike(call);
    }
}

/// A play of 30 ticks is about to start, with a hold, a late role, a trigger and every kind of hook.
fn eventful(rules: &str, mishap: Option<(usize, Mishap, Id)>) -> (World, Diary) {
    let part = r#"clip: "Brief", approach: 0.1, hooks: [clear_space(()), custom("Gremlin"), camera("Close")]"#;
    let timeline = format!(
        r#"{rules}, roles: {{"Attacker": ({part}), "Victim": ({part}, syncs: true), "Third": ({part}, start: 0.05)}}"#
    );
    let (diary, mut extensions) = (Diary::default(), Extensions::default());
    extensions.hooks.add("Gremlin", Arc::new(Gremlin(diary.clone(), mishap, 0.into())));
    let mut world = with(world_with(content_of(TRIO, &timeline, MORE), extensions, settings()), &ACTORS);
    press(&mut world, B, "Input.Swing");
    run(&mut world, 65);
    world.activate(A, "Throw").unwrap().unwrap();
    (world, diary)
}

#[track_caller]
fn assert_all_undone(world: &mut World, diary: &Diary, mut events: Vec<Event>, case: &str) {
    events.extend(run(world, 90));
    assert_eq!(world.plays().count(), 0, "{case}");
    for character in world.ids().into_iter().map(|id| world.character(id).unwrap()) {
        let state = (character.tags(), character.play(), character.playing(), character.ignores_crowd());
        assert_eq!((state, character.is_using("Throw")), ((vec![], None, None, false), false), "{case}");
    }
    let count = |is_it: fn(&Event) -> bool| events.iter().filter(|event| is_it(event)).count();
    assert_eq!(count(|it| matches!(it, Event::PlayEnded { .. })), 1, "{case}");
    assert_eq!(count(|it| matches!(it, Event::RoleReleased { .. })), 3, "{case}");
    let cameras = count(|it| matches!(it, Event::CameraEntered { .. }));
    assert_eq!(count(|it| matches!(it, Event::CameraExited { .. })), cameras, "{case}");
    let calls = diary.take();
    for id in [A, B, C] {
        let own: Vec<_> = calls.iter().filter_map(|line| line.strip_suffix(&format!(" {id}"))).collect();
        assert!(own.is_empty() || own == ["enter", "exit"], "{case}: {calls:?}");
    }
}

const RULES: [&str; 2] = ["on_abort: cancel_all", "on_abort: independent, release: when_all_finish"];

#[test]
fn a_mishap_to_any_role_on_any_tick_leaves_nothing_behind() {
    for rules in RULES {
        let (mut world, diary) = eventful(rules, None);
        let before = world.snapshot().unwrap();
        assert_eq!(log(&mut world, 40, &["over"]), ["95 over"]);
        diary.take();
        for (name, mishap) in MISHAPS {
            for (id, ticks) in [A, B, C].into_iter().flat_map(|id| (1..=31).map(move |ticks| (id, ticks))) {
                world.restore(&before).unwrap();
                let events = run(&mut world, ticks);
                mishap(&mut world, PlayId(1), id);
                assert_all_undone(&mut world, &diary, events, &format!("{rules}: {name} {id} after {ticks}"));
            }
        }
    }
}

#[test]
fn a_mishap_inside_any_call_of_a_hook_leaves_nothing_behind() {
    for rules in RULES {
        for (name, mishap) in MISHAPS {
            // Three enters, three notifies, three exits, and up to thirty ticks each.
            for (call, id) in (0..12).chain(40..96).zip([A, B, C].into_iter().cycle()) {
                let (mut world, diary) = eventful(rules, Some((call, mishap, id)));
                let events = run(&mut world, 31);
                assert_all_undone(&mut world, &diary, events, &format!("{rules}: {name} {id} in call {call}"));
            }
        }
    }
}

#[test]
fn a_cancel_undoes_everything_before_it_returns() {
    for ticks in 1..30 {
        let (mut world, _) = eventful(RULES[0], None);
        run(&mut world, ticks);
        world.cancel_play(PlayId(1)).unwrap();
        for character in [A, B, C, D].map(|id| world.character(id).unwrap()) {
            let is_held = character.has_tag("State") || character.has_tag("Mark") || character.has_tag("Small");
            assert_eq!((is_held, character.play(), character.ignores_crowd()), (false, None, false), "{ticks}");
        }
    }
}

#[test]
fn an_early_end_of_even_an_optional_role_ends_the_rest_unless_they_are_independent() {
    let (cancelled, finished) = ("11 released Attacker Cancelled", "100 released Attacker Finished");
    for (rule, mishap, expected) in [
        ("cancel_all", 0, [cancelled, "11 over early"]),
        ("cancel_all", 2, [cancelled, "11 over early"]),
        ("cancel_all", 5, [finished, "100 over"]),
        ("independent", 0, [finished, "100 over early"]),
        ("independent", 2, [finished, "100 over early"]),
        ("independent", 4, [cancelled, "11 over early"]),
    ] {
        let timeline = format!(r#"on_abort: {rule}, roles: {{"Attacker": ({LONG}), "Third": ({LONG})}}"#);
        let mut world = with(stage(TRIO, &timeline, MORE), &ACTORS);
        let play = start(&mut world);
        run(&mut world, 10);
        MISHAPS[mishap].1(&mut world, play, C);
        assert_eq!(log(&mut world, 100, &["Attacker", "over"]), expected, "{rule} {}", MISHAPS[mishap].0);
    }
}

#[test]
fn running_out_of_health_is_no_early_end() {
    let mut world = duel(&parts(LONG, LONG));
    start(&mut world);
    assert!(world.strike(Blow::new("Kill", None, B)).unwrap().is_fatal);
    assert_eq!(log(&mut world, 100, &["over"]), ["100 over"]);
}

/// It cancels its owner's play as it ends.
struct Spoiler;

impl Ability for Spoiler {
    fn ended(&self, world: &mut World, owner: Id, _: bool) {
        world.cancel_play(world.character(owner).unwrap().play().unwrap()).unwrap();
    }
}

#[test]
fn a_roles_clip_does_not_outlive_a_play_that_its_own_start_has_ended() {
    let more = r#"characters: {"Mage": (ability_set: "Mage")}, ability_sets: {"Mage": (abilities: [(ability: "Chant")])},
        abilities: {"Chant": (clip: "Short", does: custom("Spoiler"))}"#;
    let world = coded(&parts(LONG, LONG), more, |it| _ = it.abilities.add("Spoiler", Arc::new(Spoiler)));
    let mut world = with(world, &[PAIR[0], ("Mage", 150, 0, 180)]);
    world.activate(B, "Chant").unwrap().unwrap();
    start(&mut world);
    assert_eq!([clip(&world, A), clip(&world, B)], ["", ""]);
    assert_eq!(log(&mut world, 1, &["over"]), ["1 over early"]);
}
