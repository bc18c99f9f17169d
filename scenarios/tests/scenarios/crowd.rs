//! A seed fixes a crowd, and the crowd is what its documentation says.

use std::collections::BTreeSet;

use fracas_scenarios::crowd::{Askers, Content, Crowd};

#[test]
fn the_seed_alone_decides() {
    let crowd = |seed| Crowd::mixed(500, Askers::Random(50), seed);
    assert_eq!(crowd(1), crowd(1));
    assert_ne!(crowd(1), crowd(2));
}

#[test]
fn positions_are_whole_steps_on_the_promised_ground() {
    let crowd = Crowd::melee(400, 150.0, Askers::Everyone, 1);
    for coordinate in crowd.positions.as_flattened() {
        assert!(coordinate.abs() <= 1500.0 && (coordinate * 64.0).fract() == 0.0, "{coordinate}");
    }
}

#[test]
fn random_askers_differ_and_use_every_set() {
    let asks = Crowd::mixed(500, Askers::Random(200), 1).asks;
    assert_eq!(asks.iter().map(|ask| ask.asker).collect::<BTreeSet<_>>().len(), 200);
    let sets: BTreeSet<_> = asks.iter().map(|ask| ask.set as usize).collect();
    assert!(sets.into_iter().eq(0..Content::mixed().sets.len()));
}

#[test]
fn tiny_crowds_make_scenes() {
    for characters in 0..4 {
        let scene = Crowd::mixed(characters, Askers::Random(10), 1).scene(&Content::mixed());
        assert_eq!((scene.characters.len(), scene.requests.len()), (characters, characters));
    }
}
