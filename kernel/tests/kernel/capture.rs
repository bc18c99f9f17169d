//! A capture gives its requests the same answers, and holds only what is near them.

use fracas_kernel::{Body, Draw, Frame, Hooks, Request};
use fracas_reference::compare::outcomes;
use fracas_reference::generate::{scene, seeded};
use fracas_scenarios::crowd::{Askers, Crowd};

use crate::support::*;

#[test]
fn captures_of_random_scenes_give_the_same_answers() {
    for seed in 0..400 {
        let mut staged = seeded(seed, scene).stage().unwrap();
        staged.requests = staged.requests.iter().copied().step_by([1, 3, 40][seed as usize % 3]).collect();
        let draw = staged.draw;
        let mut replay =
            staged.run(|kernel, requests, hooks| kernel.capture(requests, draw, hooks)).unwrap().stage().unwrap();
        for (original, replayed) in [(staged.find(), replay.find()), (staged.pair(), replay.pair())] {
            assert_eq!(
                outcomes(&replay.kernel, &replayed.unwrap()),
                outcomes(&staged.kernel, &original.unwrap()),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_capture_in_another_frame_far_from_the_origin_is_small_and_exact() {
    let (mut kernel, set) = kernel_with(Frame::GODOT, duel([110.0, 20.0]), [row()]);
    let crowd = Crowd::melee(5000, 150.0, Askers::Everyone, 1);
    let body = |n: usize| {
        let ([x, y, _], [facing_x, facing_y, _]) = (crowd.positions[n].map(f64::from), crowd.facings[n]);
        Body::new(n as u32, [x / 99.7 + 123_456.789, 3.3, y / 99.7], [facing_x * 3.0, 0.5, facing_y * 3.0])
    };
    kernel.load(5000, body).unwrap();
    let requests = [17, 4000].map(|asker| Request::new(asker, set));
    let scene = kernel.capture(&requests, Draw::default(), Hooks::NONE).unwrap();
    assert!(scene.characters.len() < 150, "{} characters", scene.characters.len());
    let answers = find(&mut kernel, &requests);
    assert!(answers.iter().all(Result::is_ok));
    assert_eq!(scene.stage().unwrap().find().unwrap(), answers);
}
