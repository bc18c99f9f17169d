//! An explanation agrees with the answer, and leaves no body without a reason.

use fracas_kernel::{
    ActionDef, Body, BodyReport, Draw, Explanation, Flaw, Frame, Hooks, Kernel, PickerDef, Reason, Refusal, Request,
    RoleDef, RowDef, RowOutcome, SoonestImpactDef, Stage, Standing,
};
use fracas_reference::generate::{ranking_scene, scene, seeded};

use crate::support::*;

fn is_misfit(body: &BodyReport) -> bool {
    body.findings.iter().any(|finding| Some(finding.stage) == body.role.map(Stage::Role))
}

fn assert_complete(kernel: &Kernel, explanation: &Explanation) {
    let mut latest = None;
    let mut chances = 0.0;
    for report in &explanation.rows {
        match report.outcome {
            RowOutcome::Disabled => assert!(!kernel.row(report.row).unwrap().def().enabled),
            RowOutcome::Refused(refusal) => {
                latest = latest.max(Some(refusal));
                assert_eq!(report.unfilled.is_some(), refusal == Refusal::MissingRoles);
                // Whatever refuses a whole cast is shown on one of its members.
                let blames_member = report.bodies.iter().any(is_misfit);
                assert!(blames_member || (Refusal::NoCandidates..Refusal::PickRule).contains(&refusal), "{report:?}");
            }
            RowOutcome::Fits { standing, .. } => {
                assert!(
                    report.bodies.iter().flat_map(|body| &body.findings).all(|it| it.reason != Reason::NotTried),
                    "{report:?}"
                );
                chances += if let Standing::Contends { chance } = standing { chance } else { 0.0 };
                assert!(!report.bodies.iter().any(is_misfit), "{report:?}");
            }
        }
        assert!(report.bodies.iter().all(|body| body.role.is_some() || !body.findings.is_empty()), "{report:?}");
    }
    match explanation.answer {
        Ok(pick) => {
            let contends = |outcome| matches!(outcome, RowOutcome::Fits { fit, standing: Standing::Contends { .. } } if fit == pick.fit);
            assert!(
                explanation.rows.iter().any(|it| it.row == pick.row && it.cast == pick.cast && contends(it.outcome))
            );
            assert!((chances - 1.0).abs() < 1e-4, "the chances add up to {chances}");
        }
        Err(refusal) if explanation.obstacle.is_some() => {
            assert!([Refusal::AlreadyPairing, Refusal::LeftOut].contains(&refusal))
        }
        Err(refusal) => assert_eq!(latest.unwrap_or(Refusal::NoOptions), refusal),
    }
}

#[test]
fn explanations_of_random_scenes_are_complete() {
    for seed in 0..300 {
        println!("seed {seed}");
        let mut staged = seeded(seed, if seed % 4 == 0 { ranking_scene } else { scene }).stage().unwrap();
        let (found, paired, draw) = (staged.find().unwrap(), staged.pair().unwrap(), staged.draw);
        staged.run(|kernel, requests, hooks| {
            for n in (0..requests.len()).step_by(requests.len() / 5 + 1) {
                let of_find = kernel.explain_find(&requests[n], hooks).unwrap();
                let of_pair = kernel.explain_pair(requests, n, draw, hooks).unwrap();
                assert_eq!((of_find.answer, of_pair.answer), (found[n], paired[n]));
                assert_complete(kernel, &of_find);
                assert_complete(kernel, &of_pair);
            }
        });
    }
}

fn phrases(explanation: &Explanation) -> Vec<String> {
    let bodies = explanation.rows.iter().flat_map(|row| &row.bodies);
    bodies.flat_map(|body| body.findings.iter().map(|finding| format!("{} {}", body.id, finding.reason))).collect()
}

#[test]
fn each_body_gets_its_missing_tag_or_its_measure_beside_the_limit() {
    let action = ActionDef { max_slot_distance: 50.0, max_slot_yaw: 90.0, ..duel([110.0, 0.0]) };
    let (mut kernel, set) =
        kernel_with(Frame::UNREAL, action, [RowDef { required_target_tags: names(&["State.Down"]), ..row() }]);
    let xs = [0.0, 10.0, 20.0, 30.0, 40.0, -50.0, 170.0, 180.0, 450.0, 900.0];
    place(&mut kernel, &xs.map(|x| [x, 0.0, 0.0]));
    let down = kernel.tag("State.Down.Flat").unwrap();
    [7, 8].into_iter().for_each(|id| kernel.set_tags(id, &[down]).unwrap());
    [1, 2].into_iter().for_each(|id| kernel.set_team(id, Some(1)).unwrap());
    kernel.set_busy(3, true).unwrap();
    kernel.set_targetable(4, false).unwrap();

    let explanation =
        kernel.explain_find(&Request { gather_half_angle: 60.0, ..Request::new(1, set) }, Hooks::NONE).unwrap();
    let expected = [
        "2 is an ally",
        "3 is busy",
        "4 is not targetable",
        "5 lacks the tag State.Down",
        "6 is 180.00° off; the half angle is 60",
        "7 is 60.00 cm from its slot; the limit is 50",
        "7 would turn 180.00°; the limit is 90",
        "8 suits it, but 7 took it",
        "9 is 450.00 cm away; the radius is 400",
    ];
    assert_eq!(phrases(&explanation), expected);
}

#[test]
fn a_missed_counter_shows_the_late_blow_and_the_earlier_claim() {
    let picker =
        PickerDef::SoonestImpact(SoonestImpactDef { max_seconds: 0.6, half_angle: 180.0, ..Default::default() });
    let (mut kernel, set) = kernel_with(Frame::UNREAL, duel([110.0, 0.0]), [RowDef { picker: Some(picker), ..row() }]);
    place(&mut kernel, &[0.0, 10.0, 100.0, 120.0, 140.0].map(|x| [x, 0.0, 0.0]));
    kernel.set_seconds_to_impact(3, Some(0.2)).unwrap();
    kernel.set_seconds_to_impact(4, Some(0.75)).unwrap();

    let requests = [2, 1, 3].map(|asker| Request::new(asker, set));
    let mut explain = |n| kernel.explain_pair(&requests, n, Draw::default(), Hooks::NONE).unwrap();
    let expected = [
        "2 was cast by request 0",
        "3 was cast by request 0",
        "4 strikes in 0.75 s; the limit is 0.6",
        "5 has no blow on its way",
    ];
    assert_eq!(phrases(&explain(1)), expected);
    assert_eq!(explain(2).obstacle, Some(Reason::Claimed { request: 0 }));
}

#[test]
fn an_optional_role_shows_what_stood_in_its_way_when_it_was_tried() {
    let optional = |name, offset| RoleDef { offset, required: false, ..RoleDef::new(name) };
    let roles = [RoleDef::new("Attacker"), optional("Left", [0.0, -100.0]), optional("Right", [0.0, 100.0])];
    let action = ActionDef { require_clear_slots: true, max_slot_distance: 0.0, ..ActionDef::new(roles) };
    let (mut kernel, set) = kernel_with(Frame::UNREAL, action, [row()]);
    place(&mut kernel, &[[0.0; 3], [0.0, -110.0, 0.0], [0.0, -80.0, 0.0]]);
    let explanation = kernel.explain_find(&Request::new(1, set), Hooks::NONE).unwrap();
    assert_eq!(explanation.answer.unwrap().cast.get(2), Some(3));
    assert_eq!(phrases(&explanation), ["2 suits it, but 3 took it", "2 has 3 standing on its slot"]);
}

#[test]
fn a_flawed_victim_shows_in_the_explanation_and_in_that_of_a_capture() {
    let (mut kernel, set) = duel_among(&[[0.0; 3]]);
    kernel.insert(Body::new(2, [100.0, 0.0, 0.0], [0.0; 3])).unwrap_err();
    kernel.insert(Body::new(3, [f32::NAN; 3], AHEAD)).unwrap_err();
    let requests = [1, 3].map(|asker| Request::new(asker, set));
    let explanation = kernel.explain_find(&requests[0], Hooks::NONE).unwrap();
    let shown = explanation.rows[0].bodies[1..].iter().map(|body| (body.distance, body.findings[0].reason.clone()));
    let flaws =
        [(Some(100.0), Flaw::Facing), (None, Flaw::Position)].map(|(distance, flaw)| (distance, Reason::LeftOut(flaw)));
    assert_eq!(shown.collect::<Vec<_>>(), flaws);

    let mut replay = kernel.capture(&requests, Draw::default(), Hooks::NONE).unwrap().stage().unwrap();
    assert_eq!(replay.find().unwrap(), [Err(Refusal::NoCandidates), Err(Refusal::LeftOut)]);
    assert_eq!(replay.kernel.explain_find(&replay.requests[0], Hooks::NONE), Ok(explanation));
}
