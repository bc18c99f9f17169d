//! Slots, given casts, lists of targets and plain gathering agree with the search.

use fracas_kernel::Refusal::{AlreadyPairing, MissingRoles, OwnerTags, SlotBlocked, TargetTags, TooFar, WrongFacing};
use fracas_kernel::{
    ActionDef, Aim, AnchorMode, Area, Backend, Cast, Frame, Gathered, Hooks, PickerDef, Probe, ProbeBuffers,
    ProximityScanDef, Rayon, Request, RowDef, ScoredDef, TagScoreDef, Teams,
};
use fracas_reference::generate::{scene, seeded};
use fracas_scenarios::crowd::{Askers, Battle, Content, Crowd};

use crate::support::*;

fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|n| (a[n] - b[n]).powi(2)).sum::<f64>().sqrt()
}

#[test]
fn every_pick_passes_the_check_and_its_slots_give_its_fit() {
    let mut checked = 0;
    for seed in 0..200 {
        seeded(seed, scene).stage().unwrap().run(|kernel, requests, hooks| {
            let mut picks = Vec::new();
            for request in requests {
                kernel.ranked(request, hooks, &mut picks).unwrap();
                for &pick in &picks {
                    let again = kernel.check(pick.row, pick.cast, request.anchor, request.excuse_busy, hooks);
                    assert_eq!(again, Ok(Ok(pick)), "seed {seed}");

                    let slots = kernel.slots(pick.row, pick.cast, request.anchor).unwrap();
                    let feet = |id| kernel.body(id).unwrap().position();
                    let misses = pick.cast.members().map(|(role, id)| distance(feet(id), slots[role].position));
                    let span = pick.cast.members().map(|(_, id)| distance(feet(id), feet(request.asker))).sum::<f64>();
                    let error = misses.fold(0.0, f64::max) - f64::from(pick.fit);
                    assert!(error.abs() < 0.01 + (span + f64::from(pick.fit)) * 1e-6, "seed {seed}: off by {error}");
                    checked += 1;
                }
            }
        });
    }
    assert!(checked > 1000);
}

#[test]
fn a_given_cast_goes_through_the_same_checks() {
    let action = ActionDef { max_slot_yaw: 90.0, require_clear_slots: true, ..duel([110.0, 0.0]) };
    let gated = RowDef { blocked_owner_tags: names(&["Down"]), blocked_target_tags: names(&["Down"]), ..row() };
    let (mut kernel, set) = kernel_with(Frame::UNREAL, action, [gated]);
    place(&mut kernel, &[[0.0; 3], [200.0, 0.0, 0.0], [900.0, 0.0, 0.0]]);
    let (row, down) = (kernel.rows(set).unwrap()[0], kernel.tag("Down").unwrap());
    let check = |kernel: &mut fracas_kernel::Kernel, cast| {
        kernel.check(row, cast, None, false, Hooks::NONE).unwrap().map(|pick| pick.fit)
    };
    let both = Cast::new([1, 2]);

    assert_eq!(check(&mut kernel, Cast::new([1])), Err(MissingRoles));
    assert_eq!(check(&mut kernel, Cast::new([1, 3])), Err(TooFar));
    assert_eq!(check(&mut kernel, both), Err(WrongFacing));
    kernel.set_pose(2, [200.0, 0.0, 0.0], [0.0, 1.0, 0.0]).unwrap();
    assert_eq!(check(&mut kernel, both), Ok(90.0));
    kernel.set_pose(3, [110.0, 69.0, 0.0], AHEAD).unwrap();
    assert_eq!(check(&mut kernel, both), Err(SlotBlocked));
    kernel.set_tags(2, &[down]).unwrap();
    assert_eq!(check(&mut kernel, both), Err(TargetTags));
    kernel.set_busy(2, true).unwrap();
    assert_eq!(check(&mut kernel, both), Err(AlreadyPairing));
    kernel.set_tags(1, &[down]).unwrap();
    assert_eq!(check(&mut kernel, both), Err(OwnerTags));
}

#[test]
fn a_centroid_pair_meet_halfway() {
    let mut action = ActionDef { anchor_mode: AnchorMode::Centroid, ..duel([55.0, 0.0]) };
    action.roles[0].offset = [-55.0, 0.0];
    let (mut kernel, set) = kernel_with(Frame::UNREAL, action, [row()]);
    place(&mut kernel, &[[0.0; 3], [0.0, 150.0, 0.0]]);
    let pick = find(&mut kernel, &[Request::new(1, set)])[0].unwrap();
    let slots = kernel.slots(pick.row, pick.cast, None).unwrap();
    assert_eq!([slots[0].position, slots.anchor.position, slots[1].position].map(|[_, y, _]| y), [20.0, 75.0, 130.0]);
    assert_eq!((slots[0].facing, slots[1].facing, pick.fit), ([0.0, 1.0, 0.0], [0.0, -1.0, 0.0], 20.0));
}

#[test]
fn a_picker_lists_its_targets_best_first_within_its_counts() {
    let (mut kernel, _) =
        duel_among(&[[0.0; 3], [0.0, 60.0, 0.0], [150.0, 0.0, 0.0], [270.0, 0.0, 0.0], [-9.0, 0.0, 0.0]]);
    let boss = kernel.tag("Boss").unwrap();
    kernel.set_tags(4, &[boss]).unwrap();
    kernel.set_target(1, Some(5)).unwrap();
    let mut targets = |def| {
        let (picker, mut ids) = (kernel.add_picker(&def).unwrap(), Vec::new());
        kernel.targets(1, picker, Teams::Enemies, Hooks::NONE, &mut ids).unwrap();
        ids
    };
    let scan = |min_targets, max_targets| {
        PickerDef::ProximityScan(ProximityScanDef { min_targets, max_targets, ..Default::default() })
    };
    assert_eq!(
        [scan(1, 1), scan(3, 2), scan(1, 0), scan(4, 0)].map(&mut targets),
        [&[2][..], &[2, 3], &[2, 3, 4], &[]]
    );
    assert_eq!(targets(PickerDef::CurrentTarget), [5]);

    // They score 0.8 + 0.5, 0.5 + 1 and 0.1 + 1.
    let scored = ScoredDef { max_targets: 0, ..Default::default() };
    assert_eq!(targets(PickerDef::Scored(scored.clone())), [3, 2, 4]);
    let tag_scores = vec![TagScoreDef { tag: "Boss".into(), score: 0.3 }];
    assert_eq!(targets(PickerDef::Scored(ScoredDef { tag_scores, ..scored })), [3, 4, 2]);
}

#[test]
fn gathering_finds_what_measuring_everyone_does() {
    let crowd = Crowd::melee(1500, 120.0, Askers::Everyone, 5);
    let mut battle = Battle::new(&Content::melee()).unwrap();
    battle.load(&crowd).unwrap();
    let kernel = &mut battle.kernel;
    let area = |n: usize| {
        let (radius, half_angle) = ([0.0, 150.0, 400.0, 1900.0, 1e12][n % 5], [180.0, 90.0, 33.0][n % 3]);
        Area { pose: kernel.frame().pose(crowd.positions[n], crowd.facings[n]).unwrap(), radius, half_angle }
    };
    let areas: Vec<_> = (0..150).map(area).collect();
    let inside = |n: usize, other: usize| {
        let [from, to] = [n, other].map(|n| crowd.positions[n].map(f64::from));
        let ([x, y], [fx, fy, _]) = ([to[0] - from[0], to[1] - from[1]], crowd.facings[n].map(f64::from));
        let angle = if n == other { 0.0 } else { (fx * y - fy * x).abs().atan2(fx * x + fy * y).to_degrees() };
        distance(from, to) <= areas[n].radius.into() && angle <= areas[n].half_angle.into()
    };
    let expected: Vec<Vec<u32>> = (0..150).map(|n| (0..1500).filter(|&id| inside(n, id as usize)).collect()).collect();

    let mut gathered = Gathered::default();
    for (backend, count) in Backend::available().flat_map(|backend| [(backend, 4), (backend, 150)]) {
        kernel.set_backend(backend).unwrap();
        kernel.set_pose(0, crowd.positions[0], crowd.facings[0]).unwrap();
        kernel.gather(&areas[..count], &mut gathered).unwrap();
        assert_eq!(gathered.iter().collect::<Vec<_>>(), expected[..count], "{count} on {backend}");
    }
}

fn loaded(crowd: &Crowd) -> fracas_kernel::Kernel {
    let mut battle = Battle::new(&Content::melee()).unwrap();
    battle.load(crowd).unwrap();
    battle.kernel
}

#[test]
fn a_batch_of_best_targets_is_the_first_of_each_askers_list() {
    let crowd = Crowd::melee(1100, 130.0, Askers::Everyone, 6);
    let mut kernel = loaded(&crowd);
    kernel.set_executor(Rayon::with_threads(2.try_into().unwrap()).unwrap());
    (0..1100).step_by(7).for_each(|id| kernel.set_target(id, Some((id + 3) % 1100)).unwrap());
    (0..1100).step_by(11).for_each(|id| kernel.set_targetable(id, false).unwrap());
    let toward = |n: u32| n.is_multiple_of(3).then_some([f64::from(n % 5) - 2.0, 0.5, 0.0]);
    let aims = Vec::from_iter((0..1100).map(|asker| Aim { asker, toward: toward(asker) }));
    let scan = ProximityScanDef { min_targets: 2, ..Default::default() };
    for def in [PickerDef::Scored(ScoredDef::default()), PickerDef::ProximityScan(scan), PickerDef::CurrentTarget] {
        let (picker, mut ids, mut best) = (kernel.add_picker(&def).unwrap(), Vec::new(), Vec::new());
        let expected = Vec::from_iter(aims.iter().map(|aim| {
            kernel.targets_toward(aim.asker, aim.toward, picker, Teams::Enemies, Hooks::NONE, &mut ids).unwrap();
            ids.first().copied()
        }));
        assert!(expected.iter().flatten().count() > 50);
        for (backend, count) in Backend::available().flat_map(|backend| [(backend, 1100), (backend, 3)]) {
            kernel.set_backend(backend).unwrap();
            kernel.best_targets(&aims[..count], picker, Teams::Enemies, Hooks::NONE, &mut best).unwrap();
            assert_eq!(best, expected[..count], "{count} on {backend}: {def:?}");
        }
    }
}

#[test]
fn a_probe_meets_everyone_in_its_circle_once_and_nobody_far_outside() {
    let crowd = Crowd::melee(900, 120.0, Askers::Everyone, 7);
    let mut kernel = loaded(&crowd);
    let probes = Vec::from_iter((0..200).map(|n| Probe {
        body: n * 4,
        offset: [[0.0, 0.0], [90.0, -40.0], [-700.0, 5.0]][n % 3],
        radius: [0.0, 70.0, 150.0, 900.0, 1e9][n % 5],
        skips_allies: n % 2 == 0,
    }));
    let team = |kernel: &fracas_kernel::Kernel, n: usize| kernel.body(n as u32).unwrap().team();
    for (backend, count) in Backend::available().flat_map(|backend| [(backend, 200), (backend, 3)]) {
        kernel.set_backend(backend).unwrap();
        kernel.set_pose(0, crowd.positions[0], crowd.facings[0]).unwrap();
        let mut times_met = vec![[0; 900]; count];
        let meet = |probe: usize, body: usize| times_met[probe][body] += 1;
        kernel.neighbourhood(count, 150.0).probe(&probes[..count], &mut ProbeBuffers::default(), meet).unwrap();
        for (probe, times_met) in probes.iter().zip(times_met) {
            let ([x, y, z], [forward, right]) = (crowd.positions[probe.body], probe.offset);
            for (other, times) in times_met.into_iter().enumerate() {
                let [middle, feet] = [[x + forward, y + right, z], crowd.positions[other]].map(|it| it.map(f64::from));
                let outside = distance(middle, feet) - f64::from(probe.radius);
                let is_wanted =
                    other != probe.body && !(probe.skips_allies && team(&kernel, other) == team(&kernel, probe.body));
                let allowed = i32::from(is_wanted && outside <= 0.0)..=i32::from(is_wanted && outside <= 10.0);
                assert!(allowed.contains(&times), "{probe:?} met {other} {times} times on {backend}");
            }
        }
    }
}

#[test]
fn a_bad_probe_or_aim_is_an_error_in_its_place() {
    let (mut kernel, _) = duel_among(&[[0.0; 3]]);
    let picker = kernel.add_picker(&PickerDef::CurrentTarget).unwrap();
    let aims = [Aim { asker: 1, toward: None }, Aim { asker: 9, toward: None }];
    let error = kernel.best_targets(&aims, picker, Teams::Any, Hooks::NONE, &mut Vec::new()).unwrap_err();
    assert_eq!(error.path().to_string(), "aims[1].asker");
    let sound = Probe::default();
    for (probe, key) in [
        (Probe { body: 1, ..sound }, "body"),
        (Probe { radius: -1.0, ..sound }, "radius"),
        (Probe { offset: [f32::NAN, 0.0], ..sound }, "offset"),
    ] {
        let probed = kernel.neighbourhood(2, f32::NAN).probe(&[sound, probe], &mut ProbeBuffers::default(), |_, _| {});
        assert_eq!(probed.unwrap_err().path().to_string(), format!("probes[1].{key}"));
    }
}
