//! Slots and sketches come back in the host's own axes and units, with labels that fit.

use std::ptr::{null, null_mut};

use fracas_c::*;

use crate::support::*;

#[test]
fn a_slot_to_one_side_is_on_that_side_in_every_engine() {
    let left_handed_z_down = FracasFrame {
        centimetres_per_unit: 2.5,
        forward: Given::new(FracasAxis::NegY),
        right: Given::new(FracasAxis::NegX),
        up: Given::new(FracasAxis::NegZ),
    };
    type ToHost = fn([f64; 3]) -> [f64; 3];
    let engines: [(_, ToHost); 4] = [
        (fracas_frame_unreal(), |cm| cm),
        (fracas_frame_unity(), |[ahead, right, up]| [right / 100.0, up / 100.0, ahead / 100.0]),
        (fracas_frame_godot(), |[ahead, right, up]| [right / 100.0, up / 100.0, -ahead / 100.0]),
        (left_handed_z_down, |[ahead, right, up]| [-right / 2.5, -ahead / 2.5, -up / 2.5]),
    ];
    for (frame, host) in engines {
        let direction = |way| host(way).map(|along| if along == 0.0 { 0.0 } else { along.signum() as f32 }).into();
        let pose = |feet, way| FracasPose { position: host(feet).into(), facing: direction(way) };
        let Owned(c) = &Owned::new(fracas_default_kernel_def(frame));
        unsafe {
            ok(add_text(
                *c,
                r#"(actions: {"Throw": (roles: [(name: "A"), (name: "B", offset: (50, 100), yaw: 90)])})"#,
            ));
            let throw = got(|action| fracas_get_action(*c, c"Throw".as_ptr(), action));
            let request = fracas_default_request(1, got(|set| fracas_solo_set(*c, throw, c"A".as_ptr(), set)));
            for (id, right) in [(1, 0.0), (2, -75.0), (3, 125.0)] {
                insert(*c, id, pose([1000.0, right, 200.0], [1.0, 0.0, 0.0]));
            }
            let answer = find(*c, &[request])[0];
            let slots = listed(|out, room, count| {
                fracas_slots(*c, answer.row, &answer.cast, null(), null_mut(), out, room, count)
            });
            assert_eq!((answer.cast.ids[1], slots[1]), (3, pose([1050.0, 100.0, 200.0], [0.0, 1.0, 0.0])));
            let searched =
                listed(|out, room, count| fracas_sketch_search(*c, &request, FracasRow { id: 0 }, out, room, count));
            let rings = listed(|out, room, count| {
                fracas_sketch_slots(*c, throw, &answer.cast, &slots[0], slots.as_ptr(), 2, out, room, count)
            });
            assert_eq!(searched[0].size * frame.centimetres_per_unit, 400.0);
            assert!(searched.ends_with(&rings[4..]) && rings[6].to == slots[1].position);
            let passed_over = searched.iter().find(|it| it.body == 2).unwrap();
            let why = std::ffi::CStr::from_ptr(passed_over.label.as_ptr());
            assert_eq!((passed_over.meaning, why), (FracasMeaning::RuledOut, c"B: suits it, but 3 took it"));
            let spot = pose([0.0, 0.0, 25.0], [0.0, 1.0, 0.0]);
            let slots = listed(|out, room, count| fracas_slots_at(*c, throw, &spot, null_mut(), out, room, count));
            assert_eq!(slots[1], pose([-100.0, 50.0, 25.0], [-1.0, 0.0, 0.0]));
        }
    }
}

#[test]
fn a_long_label_is_cut_between_letters_and_says_so() {
    let (Owned(c), pose) = (&Owned::new(usual()), at(0.0, 0.0));
    unsafe {
        ok(add_text(*c, &format!(r#"(actions: {{"Throw": (roles: [(name: "x{}"), (name: "B")])}})"#, "é".repeat(90))));
        let (throw, cast) = (got(|action| fracas_get_action(*c, c"Throw".as_ptr(), action)), fracas_default_cast());
        let shapes = listed(|out, room, count| {
            fracas_sketch_slots(*c, throw, &cast, &pose, [pose; 2].as_ptr(), 2, out, room, count)
        });
        let label = std::ffi::CStr::from_ptr(shapes[1].label.as_ptr()).to_str().unwrap();
        assert_eq!(label, format!("x{}...", "é".repeat(76)));
    }
}
