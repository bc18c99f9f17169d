//! A game's own rules, pickers and walls take part through their traits.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fracas_kernel::Refusal::{CandidateRule, PickRule, SlotBlocked, TargetTags};
use fracas_kernel::{
    ActionDef, Body, BodyRef, CastRef, CustomPickerDef, Draw, Frame, Hooks, Kernel, Picker, PickerDef, Refusal,
    Request, RowDef, RowRule, SetId, Walls,
};

use crate::support::*;

/// A wall along the plane of this Z, in metres.
struct Wall(f64);

impl RowRule for Wall {
    fn allows_candidate(&self, asker: BodyRef, body: BodyRef) -> bool {
        (asker.position()[2] < self.0) == (body.position()[2] < self.0)
    }
}

impl Walls for Wall {
    fn blocks(&self, slot: [f64; 3], radius: f32) -> bool {
        (slot[2] - self.0).abs() * 100.0 < radius.into()
    }
}

struct NeverVictim(u32);

impl RowRule for NeverVictim {
    fn allows_cast(&self, cast: CastRef) -> bool {
        assert_eq!((cast.row().def().action.as_str(), cast.asker().id()), ("Move", 0));
        cast.member(1).is_none_or(|victim| victim.id() != self.0)
    }
}

struct HighestIdBelow(u32);

impl Picker for HighestIdBelow {
    fn score(&self, _: BodyRef, body: BodyRef) -> Option<f32> {
        (body.id() < self.0).then_some(body.id() as f32)
    }
}

/// An asker, 0, and then 1, 2 and 3 at 0.5, 1.25 and 2 m ahead of it, in Unity's frame.
fn corridor(action: ActionDef, row: RowDef) -> (Kernel, SetId) {
    let (mut kernel, set) = kernel_with(Frame::UNITY, action, [row]);
    kernel
        .load(4, |n| Body {
            radius: 20.0,
            ..Body::new(n as u32, [0.0, 0.0, [0.0, 0.5, 1.25, 2.0][n]], [0.0, 0.0, 1.0])
        })
        .unwrap();
    (kernel, set)
}

/// The victim, which a capture of the request must give too, with no game to ask.
fn ask((kernel, set): &mut (Kernel, SetId), hooks: Hooks) -> Result<u32, Refusal> {
    let (requests, mut answers) = ([Request::new(0, *set)], Vec::new());
    kernel.find(requests, hooks, &mut answers).unwrap();
    let replayed = kernel.capture(&requests, Draw::default(), hooks).unwrap().stage().unwrap().find().unwrap();
    assert_eq!(replayed, answers);
    victim(&answers[0])
}

#[test]
fn a_rule_vetoes_candidates_or_casts() {
    let scene = &mut corridor(duel([110.0, 0.0]), RowDef { rules: names(&["Rule"]), ..row() });
    let mut ruled = |rule: &dyn RowRule| ask(scene, Hooks { rules: &[("Rule", rule)], ..Hooks::NONE });
    assert_eq!([ruled(&Wall(9.0)), ruled(&Wall(1.0)), ruled(&Wall(0.2))], [Ok(2), Ok(1), Err(CandidateRule)]);
    assert_eq!([ruled(&NeverVictim(1)), ruled(&NeverVictim(2))], [Ok(2), Err(PickRule)]);
}

#[test]
fn a_wall_is_asked_about_slots_in_the_hosts_frame() {
    let scene = &mut corridor(ActionDef { require_clear_slots: true, ..duel([110.0, 0.0]) }, row());
    let mut walled = |z| ask(scene, Hooks { walls: Some(&Wall(z)), ..Hooks::NONE });
    assert_eq!([walled(1.31), walled(1.29), walled(-0.19)], [Ok(2), Err(SlotBlocked), Err(SlotBlocked)]);
}

#[test]
fn a_picker_scores_the_bodies_in_its_range() {
    let picker = PickerDef::Custom(CustomPickerDef { name: "Id".into(), radius: 150.0, ..Default::default() });
    let scene = &mut corridor(duel([110.0, 0.0]), RowDef { picker: Some(picker), ..row() });
    let mut below = |id| ask(scene, Hooks { pickers: &[("Id", &HighestIdBelow(id))], ..Hooks::NONE });
    assert_eq!([below(9), below(2), below(1)], [Ok(2), Ok(1), Err(TargetTags)]);
}

#[test]
fn a_hook_that_panics_leaves_nobody_claimed() {
    struct PanicsFor(u32);
    impl RowRule for PanicsFor {
        fn allows_candidate(&self, asker: BodyRef, _: BodyRef) -> bool {
            assert_ne!(asker.id(), self.0);
            true
        }
    }
    let (mut kernel, set) =
        kernel_with(Frame::UNREAL, duel([110.0, 0.0]), [RowDef { rules: names(&["Rule"]), ..row() }]);
    kernel.load(1000, |n| Body::new(n as u32, [n as f32 * 110.0, 0.0, 0.0], AHEAD)).unwrap();
    let mut pair = |rule: &dyn RowRule| {
        let (hooks, mut answers) = (Hooks { rules: &[("Rule", rule)], ..Hooks::NONE }, Vec::new());
        kernel.pair((0..500).map(|n| Request::new(2 * n, set)), Draw::default(), hooks, &mut answers).unwrap();
        answers
    };
    assert!(catch_unwind(AssertUnwindSafe(|| pair(&PanicsFor(900)))).is_err());
    assert!(pair(&PanicsFor(1)).iter().all(Result::is_ok));
}

#[test]
fn a_capture_keeps_a_veto_to_the_row_that_it_was_for() {
    struct OnlyLowPriority;
    impl RowRule for OnlyLowPriority {
        fn allows_cast(&self, cast: CastRef) -> bool {
            cast.row().def().priority == 0
        }
    }
    let ruled = |priority| RowDef { priority, rules: names(&["Rule"]), ..row() };
    let (mut kernel, set) = kernel_with(Frame::UNREAL, duel([110.0, 0.0]), [ruled(1), ruled(0)]);
    place(&mut kernel, &[[0.0; 3]]);
    kernel.insert(Body::new(0, [-110.0, 0.0, 0.0], AHEAD)).unwrap();
    assert_eq!(ask(&mut (kernel, set), Hooks { rules: &[("Rule", &OnlyLowPriority)], ..Hooks::NONE }), Ok(1));
}
