//! What a debug view reads is true, is in the host's frame, and changes nothing.

use fracas_world::kernel::{Frame, Meaning, Refusal};
use fracas_world::{Event, Extensions, Id, Missed, Moment, Settings, Spawn, TickPhase, World, seconds};

use crate::support::*;

const GRABS: &str = r#"(
    characters: {"Fighter": (graph: "Grabs", input: "Keys", equipment: (items: ["Club"], places: [(place: "Place.Main", socket: "hand_r")]))},
    items: {"Club": (look: "Wood", weapon: (reach: 123), equippable: ())},
    inputs: {
        "Keys": (keys: [(key: "G", action: "Grab"), (key: "H", action: "Hit")], mappings: [(action: "Grab", input: "Grab"), (action: "Hit", input: "Hit")]),
        "Over": (keys: [(key: "G", action: "Hit")]),
    },
    graphs: {"Grabs": (transitions: [(input: "Grab", to: "Grab"), (input: "Hit", to: "Hit")])},
    moves: {"Grab": (paired: "Grab"), "Hit": (clip: "Hit")},
    clips: {"Hold": (length: 1), "Hit": (length: 1, windows: [(start: 0.2, end: 0.4, kind: trace(()))])},
    searches: {"Grab": (action: "Grab", owner_role: "A")},
    actions: {"Grab": (roles: [(name: "A"), (name: "B", offset: (100, 0), yaw: 180)])},
    timelines: {"Grab": (roles: {"A": (clip: "Hold", delay: 0.25), "B": (start: 0.1)})},
)"#;

/// In metres, with the victim between two who face it.
fn three() -> (World, [Id; 3]) {
    let mut world = world_with(content(GRABS), Extensions::default(), Settings { frame: Frame::UNITY, ..settings() });
    let ids = [(0.0, 1.0, 1), (1.5, 1.0, 2), (3.0, -1.0, 1)]
        .map(|(z, way, team)| world.spawn("Fighter", Spawn::at([0.0, 0.0, z], [0.0, 0.0, way]).team(team)).unwrap());
    (world, ids)
}

#[test]
fn a_watched_search_is_explained_as_the_batch_answered_it() {
    let [(mut watched, [first, victim, second]), (mut plain, _)] = [three(), three()];
    watched.watch_searches([second]);
    for world in [&mut watched, &mut plain] {
        [first, second].into_iter().for_each(|id| world.inject(id, "Grab", Moment::Pressed).unwrap());
        run(world, 1);
    }
    assert_eq!((watched.hash(), watched.events()), (plain.hash(), plain.events()));

    let [inquest] = &watched.take_inquests()[..] else { panic!("only one is watched") };
    assert_eq!((inquest.asker, inquest.search.as_deref()), (second, Some("Grab")));
    assert_eq!(inquest.explanation.answer, Err(Refusal::AlreadyPairing));
    let verdict = inquest.shapes(None).iter().find(|it| it.body == Some(victim.0)).unwrap();
    assert_eq!(
        (verdict.meaning, verdict.from, &*verdict.label),
        (Meaning::RuledOut, [0.0, 0.0, 1.5], "was cast by request 0")
    );
    assert_eq!((watched.take_inquests(), plain.take_inquests()), (vec![], vec![]));
}

#[test]
fn a_play_gives_its_slots_and_each_roles_times() {
    let (mut world, [first, ..]) = three();
    let (search, before) = (world.content().searches.named("Grab").unwrap().clone(), world.hash());
    assert!(world.inquire(first, &search).unwrap().explanation.answer.is_ok() && world.hash() == before);

    let play = world.try_play(first, &search).unwrap().unwrap();
    let travel = world.sketch_play(play).unwrap().pop().unwrap();
    assert_eq!((travel.from, travel.to), ([0.0, 0.0, 1.5], [0.0, 0.0, 1.0]));
    let times = Vec::from_iter(world.play(play).unwrap().roles().map(|role| (role.span, role.clip_span)));
    assert_eq!(times, [([0.0, 1.25].map(seconds), Some([0.25, 1.25].map(seconds))), ([0.1, 0.5].map(seconds), None)]);
}

#[test]
fn a_glance_has_where_each_was_and_is() {
    let (mut world, [first, ..]) = three();
    world.steer(first, [1.0, 0.0, 0.0]).unwrap();
    world.change_pool(first, "Vital.Health", -75.0).unwrap();
    let mut phases = Vec::new();
    world.step_with(&mut |phase| phases.push(phase)).unwrap();
    assert!(phases.is_sorted() && phases.len() == 9 && phases[0] == TickPhase::Input);

    let mut seen = Vec::new();
    world.glance(|it| seen.push((it.id, it.before.position, it.pose, it.health)));
    assert_eq!(seen.len(), 3);
    assert!(seen.contains(&(first, [0.0; 3], world.character(first).unwrap().pose(), Some(0.25))));
}

#[test]
fn a_character_lists_its_keys_its_strokes_and_what_is_on_its_body() {
    let (mut world, [first, ..]) = three();
    world.add_input(first, "Over").unwrap();
    world.key_down(first, "G").unwrap();
    assert_eq!(world.keys_down(first), ["G"]);
    run(&mut world, 1);

    let it = world.character(first).unwrap();
    assert_eq!(Vec::from_iter(it.keys().iter().map(|def| (&*def.key, &*def.action))), [("H", "Hit"), ("G", "Hit")]);
    let (stroke, club) = (it.strokes()[0], &it.attachments()[0]);
    assert_eq!((stroke.reach, stroke.window, stroke.place), (123.0, [0.2, 0.4].map(seconds), Some(&club.place)));
    assert_eq!((club.look.as_deref(), it.socket(club.socket.as_ref().unwrap())), (Some("Wood"), Some([0.0, 35.0])));
}

#[test]
fn a_character_gives_its_kinds_definition_and_prints_as_its_id_and_kind() {
    let (world, [first, ..]) = three();
    let it = world.character(first).unwrap();
    assert_eq!(it.def(), world.content().characters.named("Fighter").unwrap());
    assert_eq!(format!("{it:?}"), format!("CharacterRef {{ id: {first:?}, kind: {:?}, .. }}", it.kind()));
}

#[test]
fn a_miss_says_why_in_words() {
    for (why, words) in [
        (Missed::Intangible, "intangible"),
        (Missed::Spent, "spent"),
        (Missed::TooManyTargets, "too many targets"),
        (Missed::AlreadyHit, "already hit"),
        (Missed::NoWindow, "no window"),
        (Missed::Team, "wrong team"),
        (Missed::OutOfRange, "out of range"),
    ] {
        let event = Event::HitMissed { attacker: Some(Id(1)), target: Id(2), why };
        assert_eq!(event.phrases(|id| id.to_string()), [words, "on 2"]);
    }
}
