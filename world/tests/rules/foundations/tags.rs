//! Tags are hierarchical, and one stays for exactly as long as any source supplies it.

use fracas_world::Error;

use crate::input::rig::rig;
use crate::support::world;

#[test]
fn the_registry_knows_every_tag_that_content_names_and_their_parents() {
    let world = world(r#"(tags: ["Mood.Sad.Very", "Moody"], effects: {"Joy": (tags: ["Mood.Glad"])})"#);
    let tags = world.tags();
    assert_eq!(["Mood", "Mood.Sad", "Mood.Glad"].map(|tag| tags.exists(tag)), [true; 3]);
    assert_eq!(["Moo", "Mood.Bored", "Sad", ""].map(|tag| tags.exists(tag)), [false; 4]);
    assert_eq!(tags.descendants("Mood"), ["Mood.Glad", "Mood.Sad", "Mood.Sad.Very"]);
    assert!(tags.descendants("Mood.Glad").is_empty());
}

#[test]
fn holding_a_child_satisfies_its_parent_and_not_the_reverse() {
    let rig = rig(r#"tags: ["Mood.Sad"]"#, r#"tags: ["Mood.Sad.Very", "Mood.Glad", "Mood.S"]"#);
    let held =
        ["Mood", "Mood.Sad", "Mood.Sad.Very", "Mood.Glad", "Mood.S", "Unknown"].map(|tag| rig.hero().has_tag(tag));
    assert_eq!(held, [true, true, false, false, false, false]);
}

#[test]
fn each_addition_needs_its_own_removal_and_spare_removals_leave_no_debt() {
    let mut rig = rig(r#"tags: ["State.Calm"]"#, "");
    rig.tag("State.Calm");
    assert_eq!(rig.hero().tags(), ["State.Calm"]);
    for is_held in [true, false, false] {
        rig.untag("State.Calm");
        assert_eq!(rig.hero().has_tag("State.Calm"), is_held);
    }
    rig.tag("State.Calm");
    rig.untag("State");
    assert!(rig.hero().has_tag("State.Calm"));
}

#[test]
fn a_tag_stays_until_the_last_of_its_sources_ends_whichever_that_is() {
    for longest in 0..3 {
        let [effect, ability, window] = [0, 1, 2].map(|n| if n == longest { 0.3 } else { 0.1 });
        let mut rig = rig(
            r#"graph: "Own", ability_set: "Start", tags: ["Glow"]"#,
            &format!(
                r#"effects: {{"Shine": (duration: {effect}, tags: ["Glow"])}},
                abilities: {{"Flare": (lasts: seconds({ability}), held_tags: ["Glow"], effects: ["Shine"])}},
                ability_sets: {{"Start": (abilities: [(ability: "Flare", input: "Input.Fire")])}},
                clips: {{"Wave": (length: 1, windows: [(end: {window}, kind: tags(["Glow"]))])}},
                moves: {{"Wave": (clip: "Wave")}}, graphs: {{"Own": (transitions: [(input: "Input.Aim", to: "Wave")])}}"#
            ),
        );
        rig.story("!Fire !Aim 5");
        (0..4).for_each(|_| rig.untag("Glow"));
        rig.story("24");
        assert!(rig.hero().has_tag("Glow"));
        rig.story("1");
        assert!(!rig.hero().has_tag("Glow"));
    }
}

#[test]
fn a_ring_and_a_necklace_keep_their_tag_until_both_are_off() {
    for second in ["Necklace", "Ring"] {
        let mut rig = rig(
            "",
            r#"effects: {"Warm": (tags: ["Warm"])}, ability_sets: {"Ring": (effects: ["Warm"]), "Necklace": (effects: ["Warm"])}"#,
        );
        ["Ring", second].into_iter().for_each(|set| rig.world.grant(rig.id, set).unwrap());
        for (set, is_held) in [("Ring", true), (second, false)] {
            rig.world.revoke(rig.id, set).unwrap();
            assert_eq!(rig.hero().has_tag("Warm"), is_held, "with a {second}");
        }
    }
}

#[test]
fn a_tag_that_the_content_lacks_cannot_be_added() {
    let mut rig = rig("", "");
    let expected = Error::UnknownName { kind: "tag", name: "State.Clam".into(), near: Some("State.Calm".into()) };
    assert_eq!(rig.world.add_tag(rig.id, "State.Clam"), Err(expected));
}
