//! A bystander blocks a slot however far it is from the asker, and a game's walls are asked no more than they must be.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fracas_kernel::Refusal::SlotBlocked;
use fracas_kernel::{ActionDef, Body, Draw, Frame, Hooks, Kernel, Reason, Request, RowDef, Walls};

use crate::support::*;

fn clear_duel(offset: f32) -> ActionDef {
    ActionDef { require_clear_slots: true, max_slot_distance: 0.0, ..duel([offset, 0.0]) }
}

#[test]
fn a_wide_bystander_far_beyond_the_search_blocks_a_slot_in_a_batch_and_in_its_capture() {
    // The slot is at 900, and a victim of radius 500 on it reaches a bystander of radius 500 up to 1,900.
    for (bystander, expected) in [(1899.0, Err(SlotBlocked)), (1901.0, Ok(1))] {
        for askers in [1, 20] {
            let (mut kernel, set) = kernel_with(Frame::UNREAL, clear_duel(900.0), [row()]);
            let body = |n: usize| {
                let x = [0.0, 50.0, bystander].get(n).copied().unwrap_or(n as f32 * -3000.0);
                Body { radius: if n == 0 { 0.0 } else { 500.0 }, ..Body::new(n as u32, [x, 0.0, 0.0], AHEAD) }
            };
            kernel.load(5000, body).unwrap();
            let requests = vec![Request { gather_radius: 60.0, ..Request::new(0, set) }; askers];
            assert_eq!(victim(&find(&mut kernel, &requests)[0]), expected, "at {bystander}");
            let capture = kernel.capture(&requests, Draw::default(), Hooks::NONE).unwrap();
            assert_eq!(victim(&capture.stage().unwrap().find().unwrap()[0]), expected, "captured at {bystander}");
        }
    }
}

#[test]
fn a_bystander_blocks_a_slot_at_the_other_end_of_the_world() {
    for axis in 0..3 {
        let at = |along: f64, ahead: f64| {
            let mut position = [ahead, 0.0, 0.0];
            position[axis] += along;
            position
        };
        for (gap, expected) in [(50.0, Err(SlotBlocked)), (90.0, Ok(1))] {
            let (mut kernel, set) = kernel_with(Frame::UNREAL, clear_duel(110.0), [row()]);
            let feet = [at(-2.9e7, 0.0), at(-2.9e7, 100.0), at(2.9e7, 110.0 + gap)];
            kernel.load(3, |n| Body::new(n as u32, feet[n], AHEAD)).unwrap();
            let anchor = Some(kernel.frame().pose(at(2.9e7, 0.0), [1.0, 0.0, 0.0]).unwrap());
            assert_eq!(find_victim(&mut kernel, Request { anchor, ..Request::new(0, set) }), expected, "axis {axis}");
        }
    }
}

struct Counted {
    blocks: bool,
    calls: AtomicUsize,
}

impl Walls for Counted {
    fn blocks(&self, _: [f64; 3], _: f32) -> bool {
        self.calls.fetch_add(1, Relaxed);
        self.blocks
    }
}

#[test]
fn walls_are_not_asked_about_rows_that_cannot_win_or_be_drawn() {
    let mut kernel = Kernel::new(Frame::UNREAL);
    let rows = [300.0, 250.0, 200.0, 110.0, 160.0].map(|offset| {
        kernel.add_action(&offset.to_string(), clear_duel(offset)).unwrap();
        RowDef::new(offset.to_string(), "Attacker")
    });
    let request = Request::new(1, kernel.add_set("Moves", rows).unwrap());
    place(&mut kernel, &[[0.0; 3], [110.0, 0.0, 0.0]]);
    let (walls, mut answers) = (Counted { blocks: false, calls: AtomicUsize::new(0) }, Vec::new());
    kernel.pair([request], Draw::default(), Hooks { walls: Some(&walls), ..Hooks::NONE }, &mut answers).unwrap();
    assert_eq!((answers[0].unwrap().fit, walls.calls.into_inner()), (0.0, 2));
}

#[test]
fn a_slot_with_a_bystander_on_it_is_not_blamed_on_a_wall_too() {
    struct BeyondAMetre;
    impl Walls for BeyondAMetre {
        fn blocks(&self, slot: [f64; 3], _: f32) -> bool {
            slot[0] > 100.0
        }
    }
    for (bystander, walls_blamed) in [(150.0, 0), (300.0, 1)] {
        let (mut kernel, set) = kernel_with(Frame::UNREAL, clear_duel(110.0), [row()]);
        place(&mut kernel, &[[0.0; 3], [110.0, 0.0, 0.0], [bystander, 0.0, 0.0]]);
        let hooks = Hooks { walls: Some(&BeyondAMetre), ..Hooks::NONE };
        let why = kernel.explain_find(&Request::new(1, set), hooks).unwrap();
        let findings = why.rows[0].bodies.iter().flat_map(|body| &body.findings);
        assert_eq!(why.answer, Err(SlotBlocked));
        assert_eq!(findings.filter(|it| it.reason == Reason::WallOnSlot).count(), walls_blamed);
    }
}
