//! A game's own ability code hears each stage once, and nothing that it does corrupts or hangs the world.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use fracas_world::{Ability, CharacterRef, Error, Extensions, Id, Moment, Name, World};

use crate::input::rig::{Rig, rig_with};

fn scripted(fields: &str, script: impl Ability + 'static) -> Rig {
    let mut extensions = Extensions::default();
    extensions.abilities.add("Code", Arc::new(script));
    rig_with(
        r#"input: "Pad", graph: "Plain", ability_set: "Start", pools: [(pool: "Arrows", start: 1)]"#,
        &format!(
            r#"tags: ["Heard.Start", "Heard.Release", "Heard.End", "Heard.Cancel", "Echo"],
            abilities: {{"It": (does: custom("Code"), {fields})}},
            ability_sets: {{"Start": (abilities: [(ability: "It", input: "Input.Guard", interrupts_graph: true, forwards_input: true)])}}"#
        ),
        extensions,
        100,
    )
}

/// Draws on the press and shoots on the release.
struct Bow;

impl Ability for Bow {
    fn obstacle(&self, owner: CharacterRef) -> Option<Name> {
        (owner.pool("Arrows") == Some(0.0)).then(|| "Ability.Fail.NoAmmo".into())
    }

    fn started(&self, world: &mut World, owner: Id) {
        assert_eq!(world.step().unwrap_err(), Error::MidTick);
        world.add_tag(owner, "Heard.Start").unwrap();
    }

    fn input(&self, world: &mut World, owner: Id, moment: Moment) {
        assert_eq!(moment, Moment::Released);
        world.add_tag(owner, "Heard.Release").unwrap();
        world.change_pool(owner, "Arrows", -1.0).unwrap();
        world.end_ability(owner, "It").unwrap();
    }

    fn ended(&self, world: &mut World, owner: Id, is_cancelled: bool) {
        world.add_tag(owner, if is_cancelled { "Heard.Cancel" } else { "Heard.End" }).unwrap();
    }
}

struct OnEnd(fn(&mut World, Id));

impl Ability for OnEnd {
    fn ended(&self, world: &mut World, owner: Id, _is_cancelled: bool) {
        self.0(world, owner);
    }
}

#[test]
fn a_script_hears_its_start_its_input_and_its_end() {
    let mut rig = scripted("lasts: until_ended", Bow);
    assert_eq!(rig.story("+G 9 -G 1"), ["0 It started", "9 It heard Released", "9 It ended"]);
    assert_eq!(rig.hero().tags(), ["Heard.End", "Heard.Release", "Heard.Start"]);
}

#[test]
fn a_script_hears_that_it_was_cancelled() {
    let mut rig = scripted(r#"lasts: until_ended, tags: ["Ability.Bow"]"#, Bow);
    rig.story("+G 1");
    rig.world.cancel_abilities(rig.id, "Ability.Bow").unwrap();
    assert_eq!(rig.hero().tags(), ["Heard.Cancel", "Heard.Start"]);
}

#[test]
fn a_scripts_own_reason_refuses_the_press_before_the_move_is_cut() {
    let mut rig = scripted("lasts: until_ended", Bow);
    rig.story("+G -G +L 1");
    assert_eq!(rig.inputs("+G 1"), ["0 Guard: AbilityFailed { name: It, reason: Ability.Fail.NoAmmo }"]);
    assert_eq!(rig.current_move(), Some("Slash"));
}

#[test]
fn a_script_cannot_restart_itself_as_it_is_revoked() {
    let mut rig =
        scripted(r#"lasts: until_ended, held_tags: ["Busy"]"#, OnEnd(|world, id| drop(world.activate(id, "It"))));
    rig.activate("It").unwrap();
    rig.world.revoke(rig.id, "Start").unwrap();
    assert!(!rig.hero().has_tag("Busy"));
}

#[test]
fn a_script_may_despawn_its_owner_in_the_middle_of_its_input() {
    let mut rig = scripted("", OnEnd(|world, id| world.despawn(id).unwrap()));
    assert_eq!(rig.story("+G -G 1"), ["0 It started", "0 It ended"]);
    assert_eq!(rig.world.ids(), []);
}

#[test]
fn events_that_multiply_one_another_do_no_more_work_on_each_tick() {
    static RAISED: AtomicU32 = AtomicU32::new(0);
    let echo = OnEnd(|world, id| {
        assert!(RAISED.fetch_add(2, Ordering::Relaxed) < 10_000, "the loop grows");
        (0..2).for_each(|_| world.raise(id, "Echo").unwrap());
    });
    let mut rig = scripted(r#"triggered_by: ["Echo"]"#, echo);
    rig.activate("It").unwrap();
    rig.story("1");
    let first = rig.story("1").len();
    assert!((1..1000).contains(&first), "{first} events");
    assert_eq!(rig.story("1").len(), first);
}

#[test]
fn none_is_lost_of_many_events_that_each_raise_another() {
    let relay = OnEnd(|world, id| {
        if world.character(id).unwrap().has_tag("Heard.Start") {
            return world.raise(id, "Heard.End").unwrap();
        }
        world.add_tag(id, "Heard.Start").unwrap();
        (0..200).for_each(|_| world.raise(id, "Echo").unwrap());
    });
    let mut rig = scripted(r#"triggered_by: ["Echo"]"#, relay);
    rig.activate("It").unwrap();
    assert_eq!(rig.story("1").iter().filter(|line| *line == "0 raised Heard.End").count(), 200);
}
