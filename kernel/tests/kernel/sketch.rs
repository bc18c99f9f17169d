//! Shapes show what an explanation says, in the host's frame.

use fracas_kernel::{
    Body, Cast, Form, Frame, Hooks, Kernel, Meaning, PickerDef, ProximityScanDef, Request, RowDef, Shape,
};
use fracas_reference::generate::{scene, seeded};

use crate::support::*;

fn sketch(kernel: &mut Kernel, request: Request) -> Vec<Shape> {
    let why = kernel.explain_find(&request, Hooks::NONE).unwrap();
    kernel.sketch_search(&request, why.deciding_row()).unwrap()
}

fn verdicts(shapes: &[Shape]) -> Vec<(u32, Meaning, &str)> {
    let circles = shapes.iter().filter(|it| [Meaning::Seated, Meaning::RuledOut].contains(&it.meaning));
    circles.map(|it| (it.body.unwrap(), it.meaning, &*it.label)).collect()
}

#[test]
fn a_search_shows_its_arc_each_verdict_and_the_slots_in_metres() {
    let (mut kernel, set) = kernel_with(Frame::UNITY, duel([100.0, 0.0]), [row()]);
    for (id, feet) in [(1, [0.0, 0.0, 0.0]), (2, [0.0, 0.0, 1.5]), (3, [0.0, 0.0, -2.0])] {
        kernel.insert(Body::new(id, feet, [0.0, 0.0, 5.0])).unwrap();
    }
    let shapes = sketch(&mut kernel, Request { gather_half_angle: 60.0, ..Request::new(1, set) });

    assert_eq!((shapes[0].form, shapes[0].to), (Form::Sector { half_angle: 60.0 }, [0.0, 0.0, 4.0]));
    assert_eq!(verdicts(&shapes)[1], (2, Meaning::Seated, "seated as Victim"));
    assert_eq!(verdicts(&shapes)[2], (3, Meaning::RuledOut, "is 180.00° off; the half angle is 60"));
    let travel = shapes.last().unwrap();
    assert_eq!((travel.meaning, travel.from, travel.to), (Meaning::Travel, [0.0, 0.0, 1.5], [0.0, 0.0, 1.0]));
    let slot = shapes.iter().find(|it| it.meaning == Meaning::Slot && it.label == "Victim").unwrap();
    assert!((slot.size() - 0.35).abs() < 1e-9);
}

#[test]
fn a_member_that_is_too_far_from_its_slot_is_ruled_out() {
    let (mut kernel, set) = kernel_with(Frame::UNREAL, duel([100.0, 0.0]), [row()]);
    place(&mut kernel, &[[0.0; 3], [350.0, 0.0, 0.0]]);
    let shapes = sketch(&mut kernel, Request::new(1, set));
    let why = "seated as Victim; is 250.00 cm from its slot; the limit is 200";
    assert_eq!(verdicts(&shapes)[1], (2, Meaning::RuledOut, why));
    assert_eq!(shapes.last().unwrap().size(), 250.0);
}

#[test]
fn a_picker_that_fills_the_only_other_role_is_drawn_in_place_of_the_search() {
    let picker = PickerDef::ProximityScan(ProximityScanDef { radius: 250.0, half_angle: 45.0, ..Default::default() });
    let (mut kernel, set) = kernel_with(Frame::UNREAL, duel([100.0, 0.0]), [RowDef { picker: Some(picker), ..row() }]);
    place(&mut kernel, &[[0.0; 3]]);
    let shapes = sketch(&mut kernel, Request::new(1, set));
    assert_eq!(Vec::from_iter(shapes.iter().map(|it| it.meaning)), [Meaning::Picker, Meaning::Seated]);
    assert_eq!((shapes[0].form, shapes[0].size()), (Form::Sector { half_angle: 45.0 }, 250.0));
}

#[test]
fn slots_outlast_their_members_and_must_match_the_roles() {
    let (mut kernel, set) = duel_among(&[[0.0; 3], [150.0, 0.0, 0.0]]);
    let (row, cast) = (kernel.rows(set).unwrap()[0], Cast::new([1, 2]));
    let (action, slots) = (kernel.row(row).unwrap().action_id(), kernel.slots(row, cast, None).unwrap());
    kernel.remove(2).unwrap();
    let shapes = kernel.sketch_slots(action, cast, slots.anchor, &slots).unwrap();
    let count = |meaning| shapes.iter().filter(|it| it.meaning == meaning).count();
    assert_eq!([Meaning::Anchor, Meaning::Slot, Meaning::Travel].map(count), [1, 4, 1]);
    assert!(kernel.sketch_slots(action, cast, slots.anchor, &slots[..1]).unwrap_err().to_string().contains("slots"));
}

#[test]
fn every_row_of_a_random_scene_can_be_drawn() {
    for seed in 0..40 {
        seeded(seed, scene).stage().unwrap().run(|kernel, requests, hooks| {
            for request in requests.iter().take(5) {
                for report in &kernel.explain_find(request, hooks).unwrap().rows {
                    let shapes = kernel.sketch_search(request, Some(report)).unwrap();
                    assert!(shapes.iter().all(|it| it.size().is_finite()), "seed {seed}");
                    assert!(verdicts(&shapes).iter().all(|(.., label)| !label.is_empty()), "seed {seed}");
                }
            }
        });
    }
}
