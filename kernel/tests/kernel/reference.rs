//! Every back end gives the naive reference's answers, bit for bit, on seeded scenes.

use fracas_reference::compare;
use fracas_reference::generate::{ranking_scene, scene, seeded};

#[test]
fn random_scenes_are_found_and_paired_as_by_the_reference() {
    for seed in 0..600 {
        println!("seed {seed}");
        compare::pairing(&seeded(seed, scene));
    }
}

#[test]
fn random_scenes_are_ranked_as_by_the_reference() {
    for seed in 0..200 {
        println!("seed {seed}");
        compare::ranking(&seeded(seed, scene));
    }
}

#[test]
fn close_contests_are_ranked_and_drawn_as_by_the_reference() {
    for seed in 0..600 {
        println!("seed {seed}");
        let scene = seeded(seed, ranking_scene);
        compare::ranking(&scene);
        compare::pairing(&scene);
    }
}
