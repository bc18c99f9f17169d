//! A row runs in its turn, on its own sides, and only when every gate passes.

use std::sync::Arc;

use fracas_world::{Blow, Contact, Dealt, Event, Extensions, Hit, HitScript, Id, World};

use super::duel::*;
use crate::support::{at, has, run, settings};

const REST: &str = r#"effects: {"Bleed": (duration: 0.2, tags: ["State.Bleeding"])}, tags: ["State.Marked"]"#;

fn with_rows(rows: &str) -> World {
    let pools = r#"pools: [(pool: "Vital.Health"), (pool: "Vital.Rage", start: 0)]"#;
    let mut extensions = Extensions::default();
    extensions.hit_scripts.add("Leech", Arc::new(Leech));
    let cut = format!("effects: [{rows}]");
    Duel { cut: &cut, hero: pools, foe: pools, rest: REST, ..DUEL }.world_with(extensions, settings())
}

/// Turns twice the damage into rage.
struct Leech;

impl HitScript for Leech {
    fn run(&self, world: &mut World, who: Id, hit: &Hit, dealt: &Dealt) {
        assert_eq!(hit.target, Some(FOE));
        world.change_pool(who, "Vital.Rage", 1.0 + dealt.damage * 2.0).unwrap();
    }
}

fn rage(world: &World) -> [f64; 2] {
    [HERO, FOE].map(|id| pool(world, id, "Vital.Rage").unwrap())
}

#[test]
fn an_impulse_and_a_reaction_carry_the_blow_to_the_host() {
    let events = swing(&mut with_rows(r#"(effect: impulse(500)), (effect: reaction((name: "Reel", strength: 2)))"#));
    let (direction, point) = ([1.0, 0.0, 0.0], [65.0, 0.0, 0.0]);
    assert!(events.contains(&Event::Impulse { who: FOE, direction, strength: 500.0, point }));
    assert!(events.contains(&Event::Reaction { who: FOE, name: "Reel".into(), direction, strength: 2.0, point }));
}

#[test]
fn a_gameplay_effect_starts_at_the_hit_and_lasts_its_time() {
    let mut world = with_rows(r#"(effect: effect("Bleed"))"#);
    swing_for(&mut world, CONTACT + 19);
    assert!(has(&world, FOE, "State.Bleeding"));
    run(&mut world, 1);
    assert!(!has(&world, FOE, "State.Bleeding"));
}

#[test]
fn a_gameplay_event_starts_the_ability_that_it_triggers() {
    let duel = Duel {
        cut: r#"effects: [(effect: raise("Event.Hit.Light"))]"#,
        foe: r#"ability_set: "Body""#,
        rest: r#"abilities: {"Flinch": (triggered_by: ["Event.Hit"])}, ability_sets: {"Body": (abilities: [(ability: "Flinch")])}"#,
        ..DUEL
    };
    assert!(
        swing_for(&mut duel.world(), CONTACT).contains(&Event::AbilityStarted { who: FOE, ability: "Flinch".into() })
    );
}

#[test]
fn a_refill_adds_to_one_pool_up_to_its_most() {
    let mut world = with_rows(r#"(effect: refill((pool: "Vital.Rage", amount: 60)), sides: [attacker])"#);
    swing(&mut world);
    assert_eq!(rage(&world), [60.0, 0.0]);
    swing(&mut world);
    assert_eq!(rage(&world), [100.0, 0.0]);
}

#[test]
fn a_games_own_effect_runs_for_each_side_and_only_after_the_gates() {
    let mut world = with_rows(r#"(effect: custom("Leech"), sides: [attacker, target], requires_damage: true)"#);
    swing(&mut world);
    assert_eq!(rage(&world), [21.0; 2]);
    world.add_tag(FOE, "State.Guarding").unwrap();
    swing(&mut world);
    assert_eq!(rage(&world), [21.0; 2]);
}

/// Whom one row touches in a swing.
fn touched(effect: &str, sides: &str) -> Vec<Id> {
    let mut world = with_rows(&format!("(effect: {effect}, contacts: [damageable], {sides})"));
    let shown = swing(&mut world).into_iter().filter_map(|event| match event {
        Event::Impulse { who, .. }
        | Event::Reaction { who, .. }
        | Event::HitStop { who, .. }
        | Event::ImpactSlow { who, .. }
        | Event::EffectStarted { who, .. }
        | Event::Raised { who, .. } => Some(who),
        Event::Cue(cue) => cue.attached_to.or(cue.by),
        _ => None,
    });
    shown.chain([HERO, FOE].into_iter().filter(|&id| pool(&world, id, "Vital.Rage") != Some(0.0))).collect()
}

#[test]
fn each_effect_has_its_default_sides_and_touches_only_those_it_can() {
    let (attacker, target, both) = (&[HERO][..], &[FOE][..], &[HERO, FOE][..]);
    for (effect, usual, possible) in [
        (r#"cues((attacker: ["Cue.A"], target: ["Cue.T"]))"#, both, both),
        ("impulse(5)", target, target),
        (r#"effect("Bleed")"#, target, both),
        ("hit_stop(())", target, both),
        (r#"raise("Event.Hit")"#, target, both),
        ("impact_slow(())", attacker, attacker),
        (r#"reaction((name: "Reel"))"#, target, target),
        (r#"refill((pool: "Vital.Rage", amount: 1))"#, target, both),
        (r#"custom("Leech")"#, target, both),
    ] {
        assert_eq!(touched(effect, ""), usual, "{effect}");
        for (sides, listed) in [("attacker", attacker), ("target", target), ("attacker, target", both), ("", &[])] {
            let wanted: Vec<_> = listed.iter().copied().filter(|id| possible.contains(id)).collect();
            assert_eq!(touched(effect, &format!("sides: [{sides}]")), wanted, "{effect} on {sides}");
        }
    }
}

#[test]
fn rows_run_in_list_order_after_the_damage() {
    let mut world = with_rows(r#"(effect: impulse(2)), (effect: impulse(3)), (effect: impulse(1))"#);
    let amounts = swing(&mut world).into_iter().filter_map(|event| match event {
        Event::Damaged { damage: amount, .. } | Event::Impulse { strength: amount, .. } => Some(amount),
        _ => None,
    });
    assert_eq!(amounts.collect::<Vec<_>>(), [10.0, 2.0, 3.0, 1.0]);
}

const SPARK: &str = r#"effect: cues((attacker: ["Cue.Spark"]))"#;

#[test]
fn a_row_runs_on_live_targets_unless_it_lists_other_contacts() {
    for (contacts, wanted) in
        [("", [1, 0, 0, 0]), ("contacts: [inert]", [0, 1, 0, 0]), ("contacts: [scenery]", [0, 0, 1, 1])]
    {
        let mut world = with_rows(&format!("({SPARK}, {contacts})"));
        let [corpse, barrel] =
            [("Foe", 500.0), ("Crate", 900.0)].map(|(kind, x)| world.spawn(kind, at(x, 0.0, 0.0)).unwrap());
        world.set_can_be_damaged(corpse, false).unwrap();
        let found = [Some(FOE), Some(corpse), Some(barrel), None].map(|target| {
            world.strike(Blow::new("Cut", HERO, target)).unwrap();
            let events = run(&mut world, 1);
            (hits(&events)[0].contact, cues(&events).len())
        });
        assert_eq!(found.map(|it| it.0), [Contact::Damageable, Contact::Inert, Contact::Scenery, Contact::Scenery]);
        assert_eq!(found.map(|it| it.1), wanted, "{contacts}");
    }
}

/// Whether a gated row runs on a foe with these tags.
fn runs(gates: &str, tags: &[&str]) -> bool {
    let mut world = with_rows(&format!("({SPARK}, {gates})"));
    tags.iter().for_each(|tag| world.add_tag(FOE, tag).unwrap());
    !cues(&swing(&mut world)).is_empty()
}

fn when_open_blocking_and_parrying(gates: &str) -> [bool; 3] {
    [&[][..], &["State.Guarding"], &["State.Parrying"]].map(|tags| runs(gates, tags))
}

#[test]
fn a_result_gate_needs_or_forbids_any_one_of_its_tags() {
    let found = when_open_blocking_and_parrying;
    assert_eq!(found(r#"required_results: ["Result.Parried"]"#), [false, false, true]);
    assert_eq!(found(r#"required_results: ["Result.Parried", "Result.Blocked"]"#), [false, true, true]);
    assert_eq!(found(r#"blocked_results: ["Result.Parried"]"#), [true, true, false]);
    assert_eq!(found(r#"blocked_results: ["Result"]"#), [true, false, false]);
}

#[test]
fn a_target_tag_gate_needs_or_forbids_any_one_of_its_tags() {
    for (gate, with) in [("required_target_tags", true), ("blocked_target_tags", false)] {
        let gate = format!(r#"{gate}: ["State.Wet", "State.Marked"]"#);
        assert_eq!([runs(&gate, &["State.Marked"]), runs(&gate, &[])], [with, !with], "{gate}");
    }
}

#[test]
fn a_hit_cannot_satisfy_its_own_gate() {
    let mut world =
        with_rows(&format!(r#"(effect: effect("Bleed")), ({SPARK}, required_target_tags: ["State.Bleeding"])"#));
    let sparks = [(); 2].map(|()| {
        strike(&mut world);
        cues(&run(&mut world, 1)).len()
    });
    assert_eq!(sparks, [0, 1]);
}

#[test]
fn requiring_damage_skips_hits_that_took_no_health() {
    assert_eq!(when_open_blocking_and_parrying("requires_damage: true"), [true, false, false]);
    let mut world = with_rows(&format!("({SPARK}, requires_damage: true)"));
    world.change_pool(FOE, "Vital.Health", -100.0).unwrap();
    assert_eq!(cues(&swing(&mut world)), []);
}

#[test]
fn every_gate_of_a_row_must_pass() {
    let gates = r#"required_results: ["Result.Blocked"], required_target_tags: ["State.Marked"]"#;
    let tags: [&[_]; 3] = [&["State.Guarding"], &["State.Marked"], &["State.Guarding", "State.Marked"]];
    assert_eq!(tags.map(|tags| runs(gates, tags)), [false, false, true]);
}
