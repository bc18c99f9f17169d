//! What a game gives in code: its own traits with their defaults, and tables.

use fracas_world::{Ability, ClipDef, Hook, Rule, Table, seconds};

use crate::input::rig::rig;
use crate::support::content;

#[test]
fn by_default_a_rule_allows_all_a_hook_wants_no_ticks_and_an_ability_keeps_its_speed() {
    struct Silent;
    impl Rule for Silent {}
    impl Hook for Silent {}
    impl Ability for Silent {}

    let mut rig = rig("", "");
    let foe = rig.foe(100.0, 0.0);
    let (hero, foe) = (rig.hero(), rig.world.character(foe).unwrap());
    assert!(Silent.allows_candidate(hero, foe) && Silent.allows_cast(hero, "Grab", &[Some(hero), Some(foe)]));
    assert!(!Silent.wants_ticks() && !Silent.can_be_slowed());
}

#[test]
fn a_table_that_is_made_in_code_is_the_same_as_one_that_is_read() {
    let clip = |length| ClipDef { length: seconds(length), ..ClipDef::default() };
    let read = content(r#"(clips: {"A": (length: 1), "B": (length: 2)})"#);
    assert_eq!(Table::from([("A", clip(1.0)), ("B", clip(2.0))]), read.clips);
}
