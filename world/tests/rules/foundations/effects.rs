//! An effect's tags and changes last for its duration or its grant, and no longer.

use fracas_world::Extensions;

use crate::input::rig::{Rig, rig, rig_with};
use crate::support::feet;

const EFFECTS: &str = r#"effects: {
    "Chill": (duration: 0.08, tags: ["State.Cold"], speed_scale: 0.5),
    "Curse": (tags: ["State.Cursed"]),
    "Trade": (refill: [(pool: "Mana", amount: 30)], drain: [(pool: "Vital.Health", amount: 10), (pool: "Luck", amount: 1)]),
    "Blink": (duration: 0, tags: ["State.Cold"]),
}"#;

fn apply(rig: &mut Rig, effect: &str) {
    rig.world.apply_effect(rig.id, effect).unwrap();
}

#[test]
fn a_timed_effect_ends_on_the_first_tick_at_or_past_its_time() {
    for (rate, ticks) in [(30, 3), (60, 5), (100, 8), (144, 12)] {
        let mut rig = rig_with("", EFFECTS, Extensions::default(), rate);
        apply(&mut rig, "Chill");
        assert_eq!(rig.story(&(ticks - 1).to_string()), ["0 Chill started"]);
        assert_eq!((rig.hero().has_tag("State.Cold"), rig.hero().speed()), (true, 200.0));
        assert_eq!(rig.story("1"), ["0 Chill ended"]);
        assert_eq!((rig.hero().has_tag("State.Cold"), rig.hero().speed()), (false, 400.0));
    }
}

#[test]
fn two_copies_of_an_effect_stack_and_each_has_its_own_end() {
    let mut rig = rig("", EFFECTS);
    apply(&mut rig, "Chill");
    rig.story("5");
    apply(&mut rig, "Chill");
    assert_eq!(rig.hero().speed(), 100.0);
    assert_eq!(rig.story("20"), ["0 Chill started", "2 Chill ended", "7 Chill ended"]);
}

#[test]
fn an_effect_with_no_duration_lasts_until_it_is_removed_with_all_its_copies() {
    let mut rig = rig("", EFFECTS);
    apply(&mut rig, "Curse");
    apply(&mut rig, "Curse");
    assert_eq!(rig.story("300"), ["0 Curse started"; 2]);
    rig.world.remove_effect(rig.id, "Curse").unwrap();
    assert!(!rig.hero().has_tag("State.Cursed"));
    assert_eq!(rig.story("1"), ["0 Curse ended"; 2]);
}

#[test]
fn an_effect_changes_pools_once_and_is_over_if_nothing_of_it_lasts() {
    let mut rig = rig(r#"pools: [(pool: "Vital.Health"), (pool: "Mana", start: 0)]"#, EFFECTS);
    apply(&mut rig, "Trade");
    apply(&mut rig, "Blink");
    assert!(!rig.hero().has_tag("State.Cold"));
    assert_eq!(rig.story("50"), ["0 Trade started", "0 Trade ended", "0 Blink started", "0 Blink ended"]);
    assert_eq!((rig.hero().health(), rig.hero().pool("Mana")), (Some(90.0), Some(30.0)));
}

#[test]
fn a_sets_effect_lasts_from_spawn_while_it_is_granted_and_other_copies_outlive_it() {
    let mut rig =
        rig(r#"ability_set: "Start""#, &format!(r#"{EFFECTS}, ability_sets: {{"Start": (effects: ["Curse"])}}"#));
    assert!(rig.hero().has_tag("State.Cursed"));
    apply(&mut rig, "Curse");
    rig.story("1");
    rig.world.revoke(rig.id, "Start").unwrap();
    assert_eq!(rig.story("1"), ["0 Curse ended"]);
    assert!(rig.hero().has_tag("State.Cursed"));
}

#[test]
fn a_speed_modifier_changes_walking_once_however_many_sources_supply_its_tag() {
    let mut rig = rig(r#"speed_modifiers: [(tag: "State", scale: 1.25)]"#, EFFECTS);
    apply(&mut rig, "Curse");
    rig.tag("State.Calm");
    rig.world.steer(rig.id, [1.0, 0.0, 0.0]).unwrap();
    rig.story("100");
    assert_eq!(feet(&rig.world, rig.id), [500.0, 0.0]);
}
