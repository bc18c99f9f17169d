//! The content on each manual page has no problems, and plays as the page says.

use fracas_world::Extensions;

use crate::input::rig::{NOTHING, Rig};
use crate::support::{content, problems};

fn from_page(page: &str) -> Rig {
    let ron = page.split_once("```ron").unwrap().1.split_once("```").unwrap().0;
    assert_eq!(problems(ron), NOTHING);
    Rig::new(content(ron), Extensions::default(), 60)
}

#[test]
fn the_input_page_taps_holds_and_chords() {
    let first_move = |script| from_page(include_str!("../../../../docs/input.md")).story(script).remove(0);
    assert_eq!(first_move("+Mouse1 3 -Mouse1 9"), "3 Slash started");
    assert_eq!(first_move("+Mouse1 30"), "18 Smash started");
    assert_eq!(first_move("+Q 9"), "5 Kick started");
    assert_eq!(first_move("+Q 2 +E 9"), "2 Spin started");
}

#[test]
fn the_moves_page_locks_on_chains_a_combo_and_dodges() {
    let mut rig = from_page(include_str!("../../../../docs/moves.md"));
    let foe = rig.world.spawn("Hero", crate::support::at(300.0, 0.0, 180.0).team(2)).unwrap();
    rig.story("!LockOn 1");
    assert_eq!(rig.hero().lock(), Some(foe));
    assert_eq!(
        rig.story("!LightAttack 5 !LightAttack 20 !Dodge 1"),
        [
            "0 Slash started",
            "5 notify Whoosh",
            "18 Slash ended",
            "18 Backhand started",
            "23 notify Whoosh",
            "25 Backhand cut",
            "25 Dodge started",
            "25 Winded started",
        ]
    );
    assert_eq!((rig.hero().has_tag("State.Intangible"), rig.hero().speed()), (true, 200.0));
    assert_eq!(rig.hero().pool("Vital.Stamina").map(f64::round), Some(65.0));
}
