//! Crowds large enough to fill vectors and cells get the right answers in awkward shapes and far from the origin.

use fracas_kernel::Answer;
use fracas_kernel::scene::{CharacterDef, Scene};
use fracas_reference::compare;
use fracas_scenarios::crowd::{Askers, Content, Crowd};

fn battle(characters: usize, spacing: f32) -> Scene {
    Crowd::melee(characters, spacing, Askers::Random(characters), 1).scene(&Content::melee())
}

fn mixed(characters: usize) -> Scene {
    Crowd::mixed(characters, Askers::Random(characters), 2).scene(&Content::mixed())
}

fn arranged(mut scene: Scene, position: impl Fn(usize, [f64; 3]) -> [f64; 3]) -> Scene {
    for (n, character) in scene.characters.iter_mut().enumerate() {
        character.position = position(n, character.position);
    }
    scene
}

fn answers(scene: &Scene) -> [Vec<Answer>; 2] {
    let mut staged = scene.stage().unwrap();
    [staged.find().unwrap(), staged.pair().unwrap()]
}

#[test]
fn thousands_on_a_line_a_lattice_or_a_point() {
    let lattice = |n: usize, _| [(n % 45) as f64 * 110.0, (n / 45) as f64 * 110.0, 0.0];
    compare::pairing(&arranged(battle(2000, 150.0), lattice));
    compare::pairing(&arranged(battle(2000, 150.0), |n, _| [n as f64 * 40.0, 7.0, 0.0]));
    compare::pairing(&arranged(battle(2000, 150.0), |n, _| [7.0, n as f64 * 40.0, 0.0]));
    let mut pile = arranged(battle(2000, 150.0), |_, _| [7.0; 3]);
    pile.requests.truncate(60);
    compare::pairing(&pile);
}

#[test]
fn dense_sparse_and_mixed_crowds() {
    for scene in [battle(1000, 70.0), battle(1500, 500.0), battle(1000, 3000.0), mixed(1000)] {
        compare::pairing(&scene);
    }
}

#[test]
fn a_few_dozen_askers_in_a_large_crowd() {
    // Neighbours ask, so that they compete, and so do a few who stand alone.
    let asking = |mut scene: Scene| {
        let from_origin = |id: u32| scene.characters[id as usize].position.map(f64::abs).iter().sum::<f64>();
        scene.requests[8..].sort_by(|a, b| from_origin(a.asker).total_cmp(&from_origin(b.asker)));
        scene.requests.truncate(24);
        scene
    };
    let far_out = |n: usize, [x, y, z]: [f64; 3]| [x + [-2.99e7, 2.99e7][n % 2], y - 2.99e7, z];
    for scene in [battle(12_000, 150.0), arranged(battle(12_000, 90.0), far_out), mixed(30_000)] {
        compare::pairing(&asking(scene));
    }
}

#[test]
fn battles_at_opposite_ends_of_the_world() {
    let apart =
        |n: usize, [x, y, z]: [f64; 3]| [x + [-2.99e7, 2.99e7, 0.0][n % 3], y + [2.99e7, -2.99e7, 0.0][n % 3], z];
    compare::pairing(&arranged(battle(1500, 90.0), apart));
    compare::pairing(&arranged(mixed(600), apart));
}

#[test]
fn moving_a_whole_scene_100_km_changes_no_answer() {
    for scene in [battle(3000, 150.0), mixed(3000)] {
        let moved = arranged(scene.clone(), |_, [x, y, z]| [x + 1e7, y - 1e7, z + 1e7]);
        assert_eq!(answers(&moved), answers(&scene));
    }
}

#[test]
fn one_body_200_km_away_changes_no_answer() {
    let scene = battle(3000, 150.0);
    let mut with_outlier = scene.clone();
    with_outlier.characters.insert(0, CharacterDef::new(u32::MAX, [2e7, -2e7, 0.0]));
    assert_eq!(answers(&with_outlier), answers(&scene));
}

#[test]
fn storage_order_never_shows() {
    let scene = arranged(mixed(2000), |_, position| position.map(|along| (along / 100.0).round() * 100.0));
    let mut reversed = scene.clone();
    reversed.characters.reverse();
    assert_eq!(answers(&reversed), answers(&scene));
}
