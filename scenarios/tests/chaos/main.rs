//! Whatever is thrown at a world, nobody is in two plays, all that is held is given back, no item is lost or
//! doubled, and restoring changes nothing.

mod drive;

use std::collections::BTreeMap;

use fracas_world::EventKind::{self, *};

#[test]
fn random_calls_break_no_promise() {
    let mut seen = BTreeMap::<EventKind, u32>::new();
    for seed in 0..150 {
        let mut rng = oorandom::Rand32::new(seed);
        let bytes = Vec::from_iter((0..5000).map(|_| rng.rand_u32() as u8));
        println!("seed {seed}");
        drive::drive(&bytes).unwrap().into_iter().for_each(|(kind, count)| *seen.entry(kind).or_default() += count);
    }
    for kind in [
        PlayStarted,
        CameraEntered,
        Damaged,
        HitMissed,
        Despawned,
        InputForwarded,
        ImpactSlow,
        ReachStarted,
        ItemDropped,
        ItemMoved,
        OptionChosen,
        MarkerShown,
    ] {
        assert!(seen.get(&kind).is_some_and(|&count| count >= 20), "the calls hardly reach {kind}: {seen:?}");
    }
}
