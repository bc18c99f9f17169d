//! A cue plays at the point of impact, tells the whole story, and takes its surface's ending where that exists.

use fracas_world::{Blow, Cue};

use super::duel::*;
use crate::support::{at, run};

const BOTH: &str = r#"damage: 500, effects: [(effect: cues((attacker: ["Cue.Clang"], target: ["Cue.Blood"])),
    contacts: [damageable, scenery])]"#;

#[test]
fn a_cue_carries_the_hit_and_a_target_cue_attaches_to_the_victim() {
    let mut world = Duel { cut: BOTH, foe: r#"material: "Skin", armor: [(flat: 1)]"#, ..DUEL }.world();
    let clang = Cue {
        tag: "Cue.Clang".into(),
        by: Some(HERO),
        attached_to: None,
        point: [65.0, 0.0, 0.0],
        normal: [-1.0, 0.0, 0.0],
        material: Some("Skin".into()),
        damage: 100.0,
        is_fatal: true,
        results: vec!["Result.Armored".into()],
    };
    let blood = Cue { tag: "Cue.Blood".into(), attached_to: Some(FOE), ..clang.clone() };
    assert_eq!(cues(&swing(&mut world)), [clang, blood]);
}

#[test]
fn only_attacker_cues_play_on_a_prop() {
    let mut world = Duel { cut: BOTH, ..DUEL }.world();
    world.despawn(FOE).unwrap();
    world.spawn("Crate", at(100.0, 0.0, 0.0)).unwrap();
    assert_eq!(cue_tags(&swing(&mut world)), ["Cue.Clang"]);
}

#[test]
fn a_cue_on_a_wall_is_on_its_face_with_its_normal_and_material() {
    let swing_right = r#"damage: "Cut", from: 30, to: 30"#;
    let events = swing(&mut Duel { cut: BOTH, swing: swing_right, ..DUEL }.at_a_wall());
    let [cue] = &cues(&events)[..] else { panic!("one cue was due") };
    assert_eq!((&*cue.tag, cue.material.as_deref(), cue.damage), ("Cue.Clang", Some("Steel"), 0.0));
    assert_near(cue.normal, [-1.0, 0.0, 0.0]);
    // The blade crosses the wall's face at 57.7 and its middle at 63.5.
    assert!((cue.point[0] - 100.0).abs() < 1e-6 && (50.0..70.0).contains(&cue.point[1]), "{:?}", cue.point);
}

fn on(material: Option<&str>, set: &str, registered: &str) -> String {
    let cut = r#"effects: [(effect: cues((attacker: ["GameplayCue.Hit.Slash"], surfaces: "Set")))]"#;
    let tags: Vec<_> = registered.split_whitespace().map(|ending| format!("GameplayCue.Hit.Slash.{ending}")).collect();
    let rest = format!(r#"surface_sets: {{"Set": ({set})}}, tags: {tags:?}"#);
    let mut world = Duel { cut, rest: &rest, ..DUEL }.world();
    world.strike(Blow { material, ..Blow::new("Cut", HERO, FOE) }).unwrap();
    cue_tags(&run(&mut world, 1)).concat()
}

const SET: &str = r#"materials: {"Steel": "Plate"}, types: {"Metal": "Metal", "Flesh": "Flesh"}"#;

#[test]
fn a_surface_set_looks_up_the_material_and_then_its_type() {
    let tag = |material| on(Some(material), SET, "Plate Metal Flesh");
    assert_eq!(tag("Skin"), "GameplayCue.Hit.Slash.Flesh");
    assert_eq!(tag("Steel"), "GameplayCue.Hit.Slash.Plate");
    assert_eq!(tag("Tin"), "GameplayCue.Hit.Slash.Metal");
}

#[test]
fn with_no_match_the_plain_cue_plays() {
    for (material, set) in [(None, SET), (Some("Fog"), SET), (Some("Skin"), "")] {
        assert_eq!(on(material, set, "Plate Metal Flesh"), "GameplayCue.Hit.Slash");
    }
}

#[test]
fn an_unregistered_ending_goes_straight_to_the_plain_cue() {
    assert_eq!(on(Some("Steel"), SET, "Metal"), "GameplayCue.Hit.Slash");
}
