//! Which peers run a game's own code, and a timeline's events.

use std::assert_matches;
use std::sync::{Arc, Mutex};

use fracas_world::{
    Ability, Address, Damageable, Dealt, Event, Id, Moment, NetSettings, PlayId, Rejection, TimelineScript, World,
};

use super::arena::*;

/// What it was called for, each with `server` or `client`.
#[derive(Default)]
struct Calls(Mutex<Vec<String>>);

impl Calls {
    fn note(&self, world: &mut World, what: &str) {
        let (peer, from) =
            if world.is_authority() { ("server", Address::Client(0)) } else { ("client", Address::Server) };
        assert_matches!(world.receive(from, &[]), Err(Rejection::Unexpected(_)), "no message is taken in a script");
        self.0.lock().unwrap().push(format!("{peer} {what}"));
    }

    fn all(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }
}

impl Damageable for Calls {
    fn take_hit(&self, world: &mut World, _: &fracas_world::Hit) -> Dealt {
        self.note(world, "hit");
        Dealt { damage: 3.0, ..Dealt::default() }
    }
}

impl Ability for Calls {
    fn started(&self, world: &mut World, _: Id) {
        self.note(world, "started");
    }

    fn ended(&self, world: &mut World, _: Id, _: bool) {
        self.note(world, "ended");
    }
}

impl TimelineScript for Calls {
    fn run(&self, world: &mut World, _: PlayId, _: Id) {
        self.note(world, "event");
    }
}

fn scripted(from: &str, to: &str) -> (Arena, Arc<Calls>) {
    let (mut arena, calls) = (edited(&[(from, to)]), Arc::new(Calls::default()));
    arena.extensions.damageables.add("Calls", calls.clone());
    arena.extensions.abilities.add("Calls", calls.clone());
    arena.extensions.timeline_scripts.add("Calls", calls.clone());
    (arena, calls)
}

fn with_event(event: &str) -> (Arena, Arc<Calls>) {
    scripted("release: when_all_finish", &format!(r#"release: when_all_finish, events: [(role: "Victim", {event})]"#))
}

#[test]
fn a_games_damageable_runs_on_the_server_alone_and_its_answer_is_told() {
    let (arena, calls) = scripted("targeting: ()", r#"targeting: (), damageable: "Calls""#);
    let mut online = arena.played_by(&[HERO, FOE]);
    online.press("Cut", 60);
    assert_eq!(calls.all(), ["server hit"]);
    let told = online.each(|it| found!(it, Event::Damaged { damage, .. } => *damage));
    assert_eq!(told, [[(34, 3.0)], [(39, 3.0)], [(39, 3.0)]]);
}

#[test]
fn the_script_of_an_ability_that_the_server_starts_runs_once_on_every_peer() {
    let (arena, calls) = scripted("server_initiated", r#"server_initiated, lasts: until_ended, does: custom("Calls")"#);
    let mut online = arena.watched();
    online.press("Shout", 20);
    online.server.world.end_ability(HERO, "Shout").unwrap();
    online.run(20);
    let peers = |what| ["server", "client", "client"].map(|peer| format!("{peer} {what}"));
    assert_eq!(calls.all(), [peers("started"), peers("ended")].concat());
}

#[test]
fn a_timelines_script_runs_on_every_peer_but_one_that_comes_after_it() {
    // Its time has passed when the onlooker first hears of the play.
    let (arena, calls) = with_event(r#"at: 0.02, does: custom("Calls")"#);
    let mut online = Arena { net: NetSettings::default(), ..arena }.watched();
    online.press("Execute", 30);
    assert_eq!(calls.all(), ["server event", "client event", "client event"]);
    online.join(FOE);
    online.run(90);
    assert_eq!(calls.all().len(), 3);
}

#[test]
fn a_timelines_damage_and_release_wait_for_the_servers_word() {
    for (does, kind) in [(r#"damage((config: "Cut", from: "Attacker"))"#, Hit), ("release", RoleReleased)] {
        let mut online = with_event(&format!("at: 0.2, does: {does}")).0.watched();
        online.press("Execute", 15);
        online.lag(0.2, 0.0);
        online.run(35);
        assert_eq!(online.ticks(kind), "24 | 45 | 45", "{does}");
    }
}

#[test]
fn only_the_server_says_whom_a_cleared_space_blocks() {
    let arena = edited(&[(r#"(clip: "Short")"#, r#"(clip: "Short", hooks: [clear_space(())])"#)]);
    let mut online = Arena { net: NetSettings::default(), ..arena }.played_by(&[ONLOOKER]);
    online.server.world.inject(HERO, "Do.Execute", Moment::Pressed).unwrap();
    let early = online.server.world.spawn("Fighter", at(0.0, 400.0, 0.0).team(2)).unwrap();
    online.run(3);
    let late = online.server.world.spawn("Fighter", at(0.0, -400.0, 0.0).team(2)).unwrap();
    online.run(20);
    assert_eq!(
        online.each(|it| [early, late].map(|id| has(&it.world, id, "State.ActionsBlocked"))),
        [[true, false]; 2]
    );
}
