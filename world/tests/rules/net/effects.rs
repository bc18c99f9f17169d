//! What a blow's effects do on the server, on the attacker's client and on an onlooker's.

use std::sync::{Arc, Mutex};

use fracas_world::{Blow, Dealt, Event, HitScript, Id, Missed, NetSettings, World, seconds};

use super::arena::*;

const SLOW: &str = "(effect: impact_slow(()), contacts: [damageable])";
const STOP: &str = "(effect: hit_stop((duration: 0.1, fatal_scale: 2)), sides: [attacker, target])";

/// Each cue's tick, tag, damage and whether it is fatal.
fn cues(side: &Side) -> Vec<String> {
    let cues = found!(side, Event::Cue(cue) => format!("{} {} {}", cue.tag, cue.damage, cue.is_fatal));
    cues.into_iter().map(|(tick, cue)| format!("{tick} {cue}")).collect()
}

fn weaken(online: &mut Online) {
    online.server.world.change_pool(FOE, "Vital.Health", -80.0).unwrap();
}

#[test]
fn effects_that_change_state_happen_on_the_server_and_are_told() {
    let effects = r#"(effect: effect("Lame")), (effect: raise("Event.Hit")),
        (effect: refill((pool: "Vital.Rage", amount: 5)), sides: [attacker])"#;
    let mut online = cutting(effects).watched();
    online.press("Cut", 38);
    let state = |it: &Side| (it.of(HERO).pool("Vital.Rage").unwrap(), has(&it.world, FOE, "State.Slowed"));
    assert_eq!(online.each(state), [(5.0, true), (0.0, false), (0.0, false)]);
    online.run(2);
    assert_eq!(online.each(state), [(5.0, true); 3]);
    online.run(60);
    let ticks = [Raised, EffectStarted, EffectEnded].map(|it| online.ticks(it));
    assert_eq!(ticks, ["34 | - | -", "34 | 39 | 39", "84 | 89 | 89"]);
}

#[test]
fn a_hit_script_runs_on_the_server_alone() {
    #[derive(Default)]
    struct Note(Mutex<Vec<bool>>);
    impl HitScript for Note {
        fn run(&self, world: &mut World, _: Id, _: &fracas_world::Hit, _: &Dealt) {
            self.0.lock().unwrap().push(world.is_authority());
        }
    }
    let (mut arena, script) = (cutting(r#"(effect: custom("Note"))"#), Arc::new(Note::default()));
    arena.extensions.hit_scripts.add("Note", script.clone());
    arena.watched().press("Cut", 60);
    assert_eq!(*script.0.lock().unwrap(), [true]);
}

#[test]
fn a_parried_blow_shows_its_impact_first_and_its_spark_later() {
    let effects = r#"(effect: cues((attacker: ["Cue.Impact"]))), (effect: impulse(500)), (effect: reaction((name: "Reel"))),
        (effect: cues((attacker: ["Cue.Spark"])), required_results: ["Result.Parried"]),
        (effect: cues((attacker: ["Cue.Blood"])), requires_damage: true)"#;
    let mut online = cutting(effects).watched();
    online.press("Cut", 32);
    // Too late for the client to know, and the server does not rewind.
    online.server.world.add_tag(FOE, "State.Parrying").unwrap();
    online.run(40);
    assert_eq!(cues(&online.clients[0]), ["29 Cue.Impact 0 false", "39 Cue.Spark 0 false"]);
    assert_eq!(cues(&online.clients[1]), ["39 Cue.Impact 0 false", "39 Cue.Spark 0 false"]);
    assert_eq!([Hit, Impulse, Reaction].map(|it| online.ticks(it)), ["34 | 29 | 39"; 3]);
}

#[test]
fn only_the_servers_cues_carry_damage() {
    let effects = r#"(effect: cues((attacker: ["Cue.Own"], target: ["Cue.Its"]))),
        (effect: cues((attacker: ["Cue.Late"], allows_predicted: false)))"#;
    let mut online = cutting(effects).watched();
    weaken(&mut online);
    online.press("Cut", 60);
    assert_eq!(cues(&online.clients[0]), ["29 Cue.Own 0 false", "39 Cue.Its 20 true", "39 Cue.Late 20 true"]);
    assert_eq!(cues(&online.clients[1]), ["39 Cue.Own 20 true", "39 Cue.Its 20 true", "39 Cue.Late 20 true"]);
}

#[test]
fn cues_over_the_budget_wait_and_are_dropped_after_a_quarter_of_a_second() {
    for (cues_per_update, ticks) in [(None, vec![114; 7]), (Some(2), vec![114, 114, 124, 124])] {
        let net = NetSettings { cues_per_update, ..NetSettings::default() };
        let effects = r#"(effect: cues((attacker: ["Cue.Cut"]))), (effect: impulse(5))"#;
        let mut online = Arena { net, ..cutting(effects) }.played_by(&[ONLOOKER]);
        online.run(100);
        (0..7).for_each(|_| _ = online.server.world.strike(Blow::new("Cut", HERO, FOE)).unwrap());
        online.run(60);
        assert_eq!(
            [Cue, Damaged, Impulse].map(|it| online.clients[0].ticks_of(it)),
            [ticks, vec![114; 7], vec![114; 7]]
        );
    }
}

#[test]
fn the_attacker_holds_for_the_normal_length_and_the_others_for_the_servers() {
    let mut online = cutting(STOP).watched();
    weaken(&mut online);
    online.press("Cut", 60);
    let both = |tick, length| vec![(tick, (HERO, seconds(length))), (tick, (FOE, seconds(length)))];
    let holds = online.each(|it| found!(it, Event::HitStop { who, duration } => (*who, *duration)));
    assert_eq!(holds, [vec![], both(29, 0.1), both(39, 0.2)]);
}

#[test]
fn a_listen_server_holds_only_its_own_player() {
    let mut online = Arena { foe: at(150.0, 0.0, 180.0).player(), ..cutting(STOP) }.played_by(&[HERO]);
    online.press("Cut", 60);
    assert_eq!(found!(online.server, Event::HitStop { who, .. } => *who), [(34, FOE)]);
}

#[test]
fn a_window_that_a_hold_keeps_open_still_lands_on_the_server() {
    let mut online = cutting("(effect: hit_stop((duration: 0.3)), sides: [attacker])").played_by(&[HERO]);
    online.press("Cut", 48);
    let late = online.server.world.spawn("Fighter", at(60.0, 104.0, 0.0)).unwrap();
    online.run(40);
    assert_eq!(online.each(|it| it.health(late)), [75.0; 2]);
}

#[test]
fn a_slow_starts_at_contact_and_on_the_report_even_a_rejected_one() {
    for x in [150.0, 900.0] {
        let mut online = cutting(SLOW).watched();
        online.press("Cut", 28);
        online.put(FOE, x, 0.0);
        online.run(60);
        assert_eq!([ImpactSlow, Corrected].map(|it| online.ticks(it)), ["34 | 29 | 39", "- | - | -"]);
        let [server, own, other] = online.each(|it| it.ticks_of(MoveEnded)[0])[..] else { panic!() };
        assert!(own > 60 && server == own + 5 && other.abs_diff(server + 5) <= 1, "{server} {own} {other}");
    }
}

#[test]
fn each_side_gates_a_slow_by_its_own_state() {
    let slow = r#"(effect: impact_slow(()), contacts: [damageable], blocked_target_tags: ["State.Marked"])"#;
    let mut online = cutting(slow).watched();
    online.press("Cut", 28);
    online.server.world.add_tag(FOE, "State.Marked").unwrap();
    online.run(60);
    assert_eq!(online.ticks(ImpactSlow), "- | 29 | -");
}

#[test]
fn a_report_after_the_servers_swing_slows_only_the_attacker() {
    let mut online = cutting(SLOW).watched();
    online.press("Cut", 28);
    online.links[0][0].latency = seconds(0.5);
    online.run(80);
    assert_eq!(online.ticks(ImpactSlow), "- | 29 | -");
    assert_eq!(found!(online.server, Event::HitMissed { why, .. } => *why), [(80, Missed::NoWindow)]);
}

#[test]
fn the_server_sweeps_for_its_own_and_a_client_is_told_once() {
    let mut online = arena().played_by(&[FOE]);
    online.server.world.inject(HERO, "Do.Cut", fracas_world::Moment::Pressed).unwrap();
    online.run(60);
    assert_eq!([Hit, Damaged].map(|it| online.ticks(it)), ["29 | 34"; 2]);
}

#[test]
fn a_hit_on_a_clips_last_tick_counts() {
    let mut online = edited(&[
        ("length: 0.6", "length: 0.31"),
        ("start: 0.3, end: 0.4, kind: trace((from: 0", "start: 0.305, end: 0.31, kind: trace((from: 0"),
    ])
    .played_by(&[HERO]);
    online.press("Cut", 60);
    assert_eq!(online.ticks(Damaged), "35 | 40");
}

#[test]
fn a_wall_that_a_client_strikes_is_seen_by_the_others() {
    let arena = cutting(r#"(effect: cues((attacker: ["Cue.Clang"])), contacts: [scenery]), (effect: impact_slow(()))"#);
    let mut online = Arena { foe: at(900.0, 0.0, 0.0), ..arena }.watched();
    online.server.world.add_wall([110.0, -500.0, 0.0], [110.0, 500.0, 0.0], 20.0, None).unwrap();
    online.press("Cut", 80);
    assert_eq!([Cue, ImpactSlow].map(|it| online.ticks(it)), ["34 | 29 | 39"; 2]);
    let points = online.each(|it| found!(it, Event::Cue(cue) => cue.point.map(f64::round))[0].1);
    assert_eq!(points, [points[1]; 3]);
}

#[test]
fn a_parried_swing_stays_spent_on_every_peer() {
    let mut online = arena().watched();
    online.server.world.add_tag(FOE, "State.Parrying").unwrap();
    online.press("Cut", 39);
    for _ in 0..5 {
        online.run(1);
        assert_eq!(online.each(|it| it.of(HERO).strokes()[0].is_spent), [true; 3]);
    }
}

#[test]
fn a_client_that_runs_a_hits_effects_cannot_slow_anothers_swing() {
    let mut online = cutting(SLOW).played_by(&[HERO]);
    online.server.world.strike(Blow::new("Cut", FOE, HERO)).unwrap();
    online.server.world.inject(FOE, "Do.Cut", fracas_world::Moment::Pressed).unwrap();
    online.run(10);
    let hit = found!(online.server, Event::Hit(hit) => hit.clone()).remove(0).1;
    online.own().run_effects(&hit, &Dealt::default()).unwrap();
    online.run(1);
    assert_eq!(online.ticks(ImpactSlow), "- | -");
}
