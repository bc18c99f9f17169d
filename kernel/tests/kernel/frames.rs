//! One action file serves every engine: the same scene in another's axes and units has the same cast and slots.

use fracas_kernel::{Axis, Body, Frame, Request};

use crate::support::*;

type ToHost = fn([f64; 3]) -> [f64; 3];

/// Each frame, its centimetres to a unit, and its coordinates for a vector given as forward, right and up.
fn frames() -> [(Frame, f64, ToHost); 5] {
    [
        (Frame::UNREAL, 1.0, |[forward, right, up]| [forward, right, up]),
        (Frame::UNITY, 100.0, |[forward, right, up]| [right, up, forward]),
        (Frame::GODOT, 100.0, |[forward, right, up]| [right, up, -forward]),
        (Frame::BEVY, 100.0, |[forward, right, up]| [right, up, -forward]),
        (Frame::new(Axis::X, Axis::NegY, Axis::Z, 2.54).unwrap(), 2.54, |[forward, right, up]| [forward, -right, up]),
    ]
}

#[track_caller]
fn assert_near(actual: [f64; 3], expected: [f64; 3]) {
    assert!((0..3).all(|n| (actual[n] - expected[n]).abs() < 1e-6), "{actual:?} in place of {expected:?}");
}

#[test]
fn a_slot_off_to_the_right_stays_on_the_right() {
    for (frame, unit, host) in frames() {
        let at = |centimetres: [f64; 3]| host(centimetres.map(|along| along / unit));
        let (mut kernel, set) = kernel_with(frame, duel([50.0, 100.0]), [row()]);
        // The asker faces right, so its own right is backward. It also looks up, which must not matter.
        let feet = [[1000.0, 2000.0, 300.0], [1100.0, 2050.0, 300.0], [900.0, 2050.0, 310.0]];
        kernel.load(3, |n| Body::new(n as u32, at(feet[n]), host([0.0, 2.0, 1.0]))).unwrap();

        let pick = find(&mut kernel, &[Request::new(0, set)])[0].unwrap();
        assert_eq!((pick.cast.get(1), pick.fit), (Some(2), 10.0), "{frame:?}");
        let slots = kernel.slots(pick.row, pick.cast, None).unwrap();
        assert_near(slots.anchor.position, at(feet[0]));
        assert_near(slots[1].position, at([900.0, 2050.0, 300.0]));
        assert_near(slots[1].facing.map(f64::from), host([0.0, -1.0, 0.0]));
        assert_near(kernel.body(2).unwrap().position(), at(feet[2]));

        let anchor = kernel.frame().pose(at([0.0, 0.0, 40.0]), host([1.0, 0.0, 0.0])).unwrap();
        let slots = kernel.slots_at(kernel.action("Move").unwrap(), anchor).unwrap();
        assert_near(slots[1].position, at([50.0, 100.0, 40.0]));
    }
}

#[test]
fn a_number_is_stored_alike_as_f32_and_as_f64() {
    let (mut kernel, _) = kernel_with(Frame::UNITY, duel([110.0, 0.0]), [row()]);
    let position = [12_345.678_f32, -0.001_23, 99_999.99];
    kernel.insert(Body::new(1, position, AHEAD)).unwrap();
    kernel.insert(Body::new(2, position.map(f64::from), AHEAD.map(f64::from))).unwrap();
    assert_eq!(kernel.body(1).unwrap().pose(), kernel.body(2).unwrap().pose());
}

#[test]
fn a_frame_needs_three_axes_and_a_unit() {
    assert!(Frame::new(Axis::X, Axis::NegX, Axis::Z, 1.0).is_err());
    assert!([0.0, -1.0, f64::NAN].iter().all(|&unit| Frame::new(Axis::X, Axis::Y, Axis::Z, unit).is_err()));
}
