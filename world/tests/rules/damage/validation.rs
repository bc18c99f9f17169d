//! Damage content that cannot work as written is reported, with its place and a stable code.

use fracas_world::Extensions;

use super::duel::*;
use crate::support::{content, problems};

/// Each problem, with `!` after an error.
fn found(duel: Duel) -> Vec<String> {
    let all = content(&duel.ron()).check(&Extensions::default());
    all.iter().map(|it| format!("{} {}{}", it.path, it.code, if it.is_warning { "" } else { "!" })).collect()
}

fn of_row(row: &str) -> Vec<String> {
    let all = found(Duel { cut: &format!("effects: [({row})]"), ..DUEL });
    all.iter().map(|it| it.strip_prefix("damage.Cut.effects[0]").unwrap().to_owned()).collect()
}

#[test]
fn sound_content_has_no_problems() {
    assert_eq!(problems(&DUEL.ron()), [""; 0]);
    assert_eq!(of_row("effect: hit_stop((duration: 0.3)), sides: [attacker, target]"), [""; 0]);
    assert_eq!(of_row(r#"effect: cues((attacker: ["Cue.A"])), sides: [attacker]"#), [""; 0]);
}

#[test]
fn an_empty_row_is_reported_and_skipped() {
    assert_eq!(of_row(""), [".effect empty_row"]);
    assert_eq!(strike(&mut Duel { cut: "effects: [()]", ..DUEL }.world()).damage, 10.0);
}

#[test]
fn a_side_that_cannot_be_reached_is_reported() {
    for row in [
        "effect: impulse(1), sides: [attacker]",
        r#"effect: reaction((name: "Reel")), sides: [attacker, target]"#,
        "effect: impact_slow(()), sides: [target]",
        "effect: hit_stop(()), sides: []",
        r#"effect: cues((attacker: ["Cue.A"])), sides: []"#,
        r#"effect: cues((attacker: ["Cue.A"])), sides: [target]"#,
        r#"effect: cues((target: ["Cue.T"])), sides: [attacker]"#,
    ] {
        assert_eq!(of_row(row), [".sides unreachable_side"], "{row}");
    }
}

#[test]
fn a_hold_over_the_cap_is_reported() {
    assert_eq!(of_row("effect: hit_stop((duration: 0.31))"), [".effect hold_over_cap"]);
}

#[test]
fn a_row_with_an_unset_tag_or_effect_is_refused() {
    assert_eq!(of_row(r#"effect: raise("")"#), [".effect.raise missing!"]);
    assert_eq!(of_row(r#"effect: effect("")"#), [".effect.effect missing!"]);
    assert_eq!(of_row("effect: refill((amount: 1))"), [".effect.refill.pool missing!"]);
    assert_eq!(of_row(r#"effect: custom("Nobody")"#), [".effect.custom unknown_name!"]);
}

#[test]
fn a_slow_gated_on_the_targets_response_is_an_error() {
    for gate in [r#"required_results: ["Result"]"#, r#"blocked_results: ["Result"]"#, "requires_damage: true"] {
        assert_eq!(of_row(&format!("effect: impact_slow(()), {gate}")), [" slow_gated_on_result!"]);
    }
    assert_eq!(of_row(r#"effect: impact_slow(()), required_target_tags: ["State.Armored"]"#), [""; 0]);
}

#[test]
fn densities_must_rise() {
    for points in ["(2, 1), (1, 1)", "(1, 1), (1, 2)"] {
        assert_eq!(
            of_row(&format!("effect: hit_stop((surface_scale: density([{points}])))")),
            [".effect unordered_keys!"]
        );
    }
}

#[test]
fn a_slow_on_a_stretched_clip_is_reported_whether_the_window_or_the_weapon_names_it() {
    let check = |swing: &str, hero, foe| {
        let clip = format!("length: 1, is_stretched: true, windows: [(end: 1, kind: trace(({swing})))]");
        found(Duel { cut: "effects: [(effect: impact_slow(()))]", clip: Some(&clip), hero, foe, ..DUEL })
    };
    let (weapon, warned) = (r#"weapon: (damage: "Cut")"#, ["clips.Slash.windows[0].kind stretched_slow"]);
    assert_eq!(check(r#"damage: "Cut""#, "", ""), warned);
    assert_eq!(check("", weapon, ""), warned);
    assert_eq!(check(r#"damage: "Other""#, weapon, ""), [""; 0]);
    assert_eq!(check("", "", weapon), [""; 0]);
}

#[test]
fn a_weapons_slow_is_reported_on_just_the_stretched_clips_that_its_graph_can_reach() {
    let names = ["Apart", "Combo", "Opener", "Shared"];
    let clip = |name| format!(r#""{name}": (length: 1, is_stretched: true, windows: [(end: 1, kind: trace(()))])"#);
    let ron = format!(
        r#"(characters: {{"Hero": (graph: "Sword", weapon: (damage: "Cut"))}},
        damage: {{"Cut": (effects: [(effect: impact_slow(()))])}},
        graphs: {{
            "Common": (transitions: [(input: "Input.Heavy", to: "Shared")]),
            "Sword": (transitions: [(input: "Input.Light", to: "Opener")], sub_graphs: [(graph: "Common")]),
        }},
        moves: {{
            "Apart": (clip: "Apart"), "Combo": (clip: "Combo"), "Shared": (clip: "Shared"),
            "Opener": (clip: "Opener", transitions: [(input: "Input.Light", to: "Combo")]),
        }},
        clips: {{{}}})"#,
        names.map(clip).join(",")
    );
    let all = problems(&ron);
    let is_warned = |name| all.contains(&format!("clips.{name}.windows[0].kind stretched_slow"));
    assert_eq!(names.map(is_warned), [false, true, true, true]);
}

#[test]
fn a_direction_needs_a_length_and_damage_cannot_be_negative() {
    assert_eq!(found(Duel { cut: "direction: (0, 0, 0)", ..DUEL }), ["damage.Cut.direction no_direction!"]);
    assert_eq!(found(Duel { cut: "damage: -1", ..DUEL }), ["damage.Cut.damage out_of_range!"]);
}

#[test]
fn a_pool_cannot_be_listed_twice() {
    let foe = r#"pools: [(pool: "Vital.Health"), (pool: "Vital.Health")]"#;
    assert_eq!(found(Duel { foe, ..DUEL }), ["characters.Foe.pools[1].pool repeated_name!"]);
}

#[test]
fn a_clips_windows_and_keys_must_fit_it() {
    let many = format!("length: 1, windows: [{}]", "(end: 1),".repeat(33));
    for (clip, problem) in [
        ("", "length empty_clip"),
        ("length: 1, windows: [(end: 2)]", "windows[0].end past_the_end"),
        ("length: 1, windows: [(start: 1, end: 1)]", "windows[0].end empty_window"),
        ("length: 1, windows: [(end: 1, kind: trace((from: 0, to: 361)))]", "windows[0].kind long_swing"),
        ("length: 1, root_motion: [(at: 1), (at: 0.5)]", "root_motion[1].at unordered_keys"),
        (&many, "windows too_many"),
    ] {
        assert_eq!(found(Duel { clip: Some(clip), ..DUEL }), [format!("clips.Slash.{problem}!")]);
    }
}
