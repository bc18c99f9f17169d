//! Seeded scenes, set up from C's structs, give what the Rust API gives, through every kind of question.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use fracas_c::*;
use fracas_format::wording::Worded;
use fracas_format::{Source, Syntax};
use fracas_kernel::scene::{RequestDef, Scene};
use fracas_kernel::{self as rust, Answer, BodyRef, CastRef, Hooks, PickerDef};
use fracas_reference::generate;

use crate::pool::Pool;
use crate::support::*;

/// A rule, a scorer and walls that both sides can compute.
struct Whim;

unsafe extern "C" fn allows_candidate(_: *mut c_void, asker: u32, body: u32) -> Given<bool> {
    Given::new(!asker.wrapping_mul(3).wrapping_add(body).is_multiple_of(5))
}

unsafe extern "C" fn allows_cast(
    _: *mut c_void,
    asker: u32,
    row: FracasRow,
    action: FracasAction,
    cast: *const FracasCast,
) -> Given<bool> {
    Given::new(!(asker ^ row.id ^ action.id << 1 ^ (*cast).ids[1]).is_multiple_of(4))
}

unsafe extern "C" fn score(_: *mut c_void, asker: u32, body: u32) -> f32 {
    [1.0, 5.0, f32::NAN, -2.0][((asker / 2) ^ body) as usize % 4]
}

unsafe extern "C" fn blocks(_: *mut c_void, slot: *const FracasPoint, radius_cm: f32) -> Given<bool> {
    Given::new(((*slot).x - 2.0 * (*slot).y).rem_euclid(200.0) < f64::from(radius_cm))
}

impl rust::RowRule for Whim {
    fn allows_candidate(&self, asker: BodyRef, body: BodyRef) -> bool {
        unsafe { allows_candidate(null_mut(), asker.id(), body.id()).assume_init() }
    }

    fn allows_cast(&self, it: CastRef) -> bool {
        let (row, action) = (it.row().id().into(), it.row().action_id().into());
        unsafe { allows_cast(null_mut(), it.asker().id(), row, action, &it.ids().into()).assume_init() }
    }
}

impl rust::Picker for Whim {
    fn score(&self, asker: BodyRef, body: BodyRef) -> Option<f32> {
        Some(unsafe { score(null_mut(), asker.id(), body.id()) })
    }
}

impl rust::Walls for Whim {
    fn blocks(&self, slot: [f64; 3], radius: f32) -> bool {
        unsafe { blocks(null_mut(), &slot.into(), radius).assume_init() }
    }
}

fn pose(position: [f64; 3], facing: Option<[f32; 2]>) -> FracasPose {
    let [x, y] = facing.unwrap();
    FracasPose { position: position.into(), facing: [x, y, 0.0].into() }
}

/// With every facing as a vector, and nothing that C cannot say.
fn scene(seed: u64) -> Option<Scene> {
    let mut scene = generate::seeded(seed, generate::scene);
    let vector = |yaw: f32| [yaw.to_radians().cos(), yaw.to_radians().sin()];
    for it in &mut scene.characters {
        (it.facing, it.left_out) = (it.facing.or(Some(vector(it.yaw))), None);
    }
    for it in scene.requests.iter_mut().filter_map(|request| request.anchor.as_mut()) {
        it.facing = it.facing.or(Some(vector(it.yaw)));
    }
    let uses_none = scene.characters.iter().any(|it| [Some(it.id), it.team, it.target].contains(&Some(FRACAS_NONE)));
    (!uses_none).then_some(scene)
}

unsafe fn set_up(kernel: Kernel, scene: &Scene, pool: &Pool) {
    for (name, action) in &scene.actions {
        ok(fracas_add_action(kernel, pool.string(name), &pool.action(action), null_mut()));
    }
    for (name, rows) in &scene.sets {
        ok(fracas_add_set(
            kernel,
            pool.string(name),
            pool.list(rows.iter().map(|row| pool.row(row))),
            rows.len(),
            null_mut(),
        ));
    }
    for it in &scene.characters {
        let tags = pool.list(it.tags.iter().map(|name| got(|tag| fracas_add_tag(kernel, pool.string(name), tag))));
        let body = FracasBody {
            pose: pose(it.position, it.facing),
            team: it.team.unwrap_or(FRACAS_NONE),
            target: it.target.unwrap_or(FRACAS_NONE),
            radius_cm: it.radius,
            seconds_to_impact: it.seconds_to_impact.unwrap_or(-1.0),
            targetable: Given::new(it.targetable),
            busy: Given::new(it.busy),
            ..fracas_default_body(it.id)
        };
        ok(fracas_insert(kernel, &body, tags, it.tags.len()));
        ok(fracas_set_never_enemies(kernel, it.id, it.never_enemies.as_ptr(), it.never_enemies.len()));
    }
    let (context, thread_safe) = (null_mut(), Given::new(false));
    for name in scene.verdicts.rules.keys() {
        let rule = FracasRule {
            context,
            allows_candidate: Some(allows_candidate),
            allows_cast: Some(allows_cast),
            thread_safe,
        };
        ok(fracas_set_rule(kernel, pool.string(name), &rule));
    }
    for name in scene.verdicts.pickers.keys() {
        ok(fracas_set_scorer(kernel, pool.string(name), &FracasScorer { context, score: Some(score), thread_safe }));
    }
    ok(fracas_set_walls(kernel, &FracasWalls { context, blocks: Some(blocks), thread_safe }));
}

/// Equal pickers are registered once, as a scene does, so that both kernels number their rows alike.
unsafe fn request(
    kernel: Kernel,
    def: &RequestDef,
    pickers: &mut Vec<(PickerDef, FracasPicker)>,
    pool: &Pool,
) -> FracasRequest {
    let mut set = match &def.sets {
        Some(names) => {
            let sets = pool.list(names.iter().map(|name| got(|set| fracas_get_set(kernel, pool.string(name), set))));
            got(|joined| fracas_join_sets(kernel, sets, names.len(), joined))
        }
        None => {
            let action = got(|action| fracas_get_action(kernel, pool.optional(&def.action), action));
            got(|set| fracas_solo_set(kernel, action, pool.optional(&def.owner_role), set))
        }
    };
    if let Some(def) = &def.picker {
        let place = pickers.iter().position(|(known, _)| known == def).unwrap_or_else(|| {
            pickers.push((def.clone(), got(|picker| fracas_add_picker(kernel, &pool.picker(def), picker))));
            pickers.len() - 1
        });
        set = got(|picking| fracas_with_picker(kernel, set, pickers[place].1, picking));
    }
    FracasRequest {
        gather_radius_cm: def.gather_radius,
        gather_half_angle: def.gather_half_angle,
        fit_epsilon_cm: def.fit_epsilon,
        teams: Given::new([FracasTeams::Enemies, FracasTeams::Allies, FracasTeams::Any][def.teams as usize]),
        excuse_busy: Given::new(def.excuse_busy),
        anchor: def.anchor.as_ref().map_or(null(), |it| pool.list([pose(it.position, it.facing)])),
        ..fracas_default_request(def.asker, set)
    }
}

/// Says both kinds of answer in the same words, without the library's own conversion.
fn words(kernel: &rust::Kernel, answer: &Answer) -> String {
    match answer {
        Ok(pick) => {
            let ids: Vec<_> = (0..8).map(|role| pick.cast.get(role).unwrap_or(FRACAS_NONE)).collect();
            format!(
                "none {} {} {ids:?} {}",
                pick.row.to_bits(),
                kernel.row(pick.row).unwrap().action_id().to_bits(),
                pick.fit
            )
        }
        Err(refusal) => format!("{refusal} 0 0 {:?} 0", [FRACAS_NONE; 8]),
    }
}

#[track_caller]
unsafe fn assert_same(kernel: &rust::Kernel, expected: &[Answer], answers: &[FracasAnswer]) {
    let say = |it: &FracasAnswer| {
        let refusal = std::ffi::CStr::from_ptr(fracas_refusal_name(Given::new(it.refusal))).to_str().unwrap();
        assert_eq!(refusal.replace('_', ""), format!("{:?}", it.refusal).to_lowercase());
        format!("{refusal} {} {} {:?} {}", it.row.id, it.action.id, it.cast.ids, it.fit_cm)
    };
    assert_eq!(Vec::from_iter(answers.iter().map(say)), Vec::from_iter(expected.iter().map(|it| words(kernel, it))));
}

unsafe fn compare(scene: &Scene) -> usize {
    let (pool, Owned(c)) = (&Pool::default(), &Owned::new(usual()));
    let (c, mut pickers) = (*c, Vec::new());
    set_up(c, scene, pool);
    let asked: Vec<_> = scene.requests.iter().map(|def| request(c, def, &mut pickers, pool)).collect();

    let rust::scene::Staged { mut kernel, requests, draw, .. } = scene.stage().unwrap();
    let rules: Vec<_> = scene.verdicts.rules.keys().map(|name| (&**name, &Whim as &dyn rust::RowRule)).collect();
    let scorers: Vec<_> = scene.verdicts.pickers.keys().map(|name| (&**name, &Whim as &dyn rust::Picker)).collect();
    let (hooks, mut expected) = (Hooks { rules: &rules, pickers: &scorers, walls: Some(&Whim) }, Vec::new());

    kernel.find(&requests, hooks, &mut expected).unwrap();
    assert_same(&kernel, &expected, &find(c, &asked));
    kernel.pair(&requests, draw, hooks, &mut expected).unwrap();
    let paired = pair(c, &asked, draw.seed, draw.tick);
    assert_same(&kernel, &expected, &paired);

    for (n, (request, asked_one)) in requests.iter().zip(&asked).enumerate().take(4) {
        let mut picks = Vec::new();
        kernel.ranked(request, hooks, &mut picks).unwrap();
        let ranked = listed(|out, room, count| fracas_ranked(c, asked_one, out, room, count));
        assert_same(&kernel, &Vec::from_iter(picks.iter().copied().map(Ok)), &ranked);
        for (pick, answer) in picks.iter().zip(&ranked) {
            let (slots, mut origin) =
                (kernel.slots(pick.row, pick.cast, request.anchor).unwrap(), FracasPose::default());
            let origin = &raw mut origin;
            let found = listed(|out, room, count| {
                fracas_slots(c, answer.row, &answer.cast, asked_one.anchor, origin, out, room, count)
            });
            assert_eq!((*origin, found), (slots.anchor.into(), slots.iter().map(|&slot| slot.into()).collect()));
            let checked = kernel.check(pick.row, pick.cast, None, n % 2 == 0, hooks).unwrap();
            let found = got(|out| fracas_check(c, answer.row, &answer.cast, null(), Given::new(n % 2 == 0), out));
            assert_same(&kernel, &[checked], &[found]);
        }

        let (why, style) = (kernel.explain_find(request, hooks).unwrap(), Given::new(FracasStyle::Plain));
        let found = text(|out, room, count| fracas_explain_find(c, asked_one, style, out, room, count));
        assert_eq!(found, Worded::new(&kernel, &why).unwrap().to_string());
        let (why, style) = (kernel.explain_pair(&requests, n, draw, hooks).unwrap(), Given::new(FracasStyle::Json));
        let found = text(|out, room, count| {
            fracas_explain_pair(c, asked.as_ptr(), asked.len(), draw.seed, draw.tick, n, style, out, room, count)
        });
        assert_eq!(found, serde_json::to_string(&Worded::new(&kernel, &why).unwrap()).unwrap());

        for (_, picker) in &pickers {
            let mut ids = Vec::new();
            kernel.targets(request.asker, (*picker).into(), request.teams, hooks, &mut ids).unwrap();
            assert_eq!(
                listed(|out, room, count| fracas_targets(c, request.asker, *picker, asked_one.teams, out, room, count)),
                ids
            );
        }
    }

    let around = |it: &rust::scene::CharacterDef| FracasArea {
        pose: pose(it.position, it.facing),
        radius_cm: 300.0,
        half_angle: 70.0,
    };
    let areas: Vec<_> = scene.characters.iter().map(around).collect();
    let ends = pool.list(vec![0; areas.len()]).cast_mut();
    let ids = listed(|out, room, count| fracas_gather(c, areas.as_ptr(), areas.len(), ends, out, room, count));
    let area = |it: &rust::scene::CharacterDef| rust::Area {
        pose: kernel.body(it.id).unwrap().pose(),
        radius: 300.0,
        half_angle: 70.0,
    };
    let (rust_areas, mut gathered) = (Vec::from_iter(scene.characters.iter().map(area)), rust::Gathered::default());
    kernel.gather(&rust_areas, &mut gathered).unwrap();
    for (n, expected) in gathered.iter().enumerate() {
        assert_eq!(&ids[if n == 0 { 0 } else { *ends.add(n - 1) as usize }..*ends.add(n) as usize], expected);
    }

    let (syntax, c_syntax) = [(Syntax::Json, FracasSyntax::Json), (Syntax::Ron, FracasSyntax::Ron)][asked.len() % 2];
    let captured = text(|out, room, count| {
        fracas_capture(c, asked.as_ptr(), asked.len(), draw.seed, draw.tick, Given::new(c_syntax), out, room, count)
    });
    assert_eq!(captured, syntax.write(&kernel.capture(&requests, draw, hooks).unwrap()));
    Source::from_bytes("capture", captured.as_bytes()).unwrap().stage().unwrap();
    expected.iter().flatten().count()
}

#[test]
fn every_question_has_the_rust_answer() {
    let picks: usize = (0..250).filter_map(scene).map(|scene| unsafe { compare(&scene) }).sum();
    assert!(picks > 300, "only {picks} requests were granted, which proves little");
}
