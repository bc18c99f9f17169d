//! Bodies end up the same however they are put in, and a flawed one is reported and changes nothing else.

use fracas_kernel::scene::{CharacterDef, Scene};
use fracas_kernel::{Body, Cause, Flaw, Frame, Hooks, Kernel, Refusal, Request, RowDef};
use fracas_reference::compare;
use fracas_scenarios::crowd::{Askers, Content, Crowd};
use oorandom::Rand32;

use crate::support::*;

fn insert(kernel: &mut Kernel, it: &CharacterDef) {
    let tags: Vec<_> = it.tags.iter().map(|name| kernel.tag(name).unwrap()).collect();
    let CharacterDef { radius, team, targetable, busy, seconds_to_impact, target, .. } = *it;
    let [x, y] = it.facing.unwrap();
    let body = Body::new(it.id, it.position, [x, y, 0.0]);
    kernel.insert(Body { radius, team, tags: &tags, targetable, busy, seconds_to_impact, target, ..body }).unwrap();
}

/// Makes one random change to both the scene and the kernel.
fn change(scene: &mut Scene, kernel: &mut Kernel, tags: &[String], dice: &mut Rand32) {
    let [n, other] = [(); 2].map(|()| dice.rand_range(0..scene.characters.len() as u32) as usize);
    let other = scene.characters[other].clone();
    let it = &mut scene.characters[n];
    let (id, coin) = (it.id, dice.rand_range(0..4) > 0);
    match dice.rand_range(0..11) {
        0 => kernel.set_busy(id, *replace(&mut it.busy, !coin)),
        1 => kernel.set_targetable(id, *replace(&mut it.targetable, coin)),
        2 => kernel.set_team(id, *replace(&mut it.team, coin.then(|| dice.rand_range(0..3)))),
        3 => kernel.set_target(id, *replace(&mut it.target, coin.then_some(other.id))),
        4 => kernel.set_seconds_to_impact(id, *replace(&mut it.seconds_to_impact, coin.then(|| dice.rand_float()))),
        5 => kernel.set_radius(id, *replace(&mut it.radius, dice.rand_float() * 300.0)),
        6 => kernel
            .set_never_enemies(id, replace::<Vec<_>>(&mut it.never_enemies, Vec::from_iter(coin.then_some(other.id)))),
        7 => {
            // A tag that no row knows makes every body's tags wider as the test goes on.
            it.tags =
                vec![tags[dice.rand_range(0..tags.len() as u32) as usize].clone(), format!("New.{}", dice.rand_u32())];
            let tags: Vec<_> = it.tags.iter().map(|name| kernel.tag(name).unwrap()).collect();
            kernel.set_tags(id, &tags)
        }
        8 => {
            (it.position, it.facing) = (other.position.map(|along| along + 30.0), other.facing);
            kernel.set_pose(id, it.position, [other.facing.unwrap()[0], other.facing.unwrap()[1], 0.0])
        }
        9 if scene.requests.iter().all(|request| request.asker != id) => kernel.remove(scene.characters.remove(n).id),
        _ => {
            let twin = CharacterDef { id: dice.rand_u32() | 1 << 20, never_enemies: Vec::new(), ..other };
            insert(kernel, &twin);
            scene.characters.push(twin);
            Ok(())
        }
    }
    .unwrap();
}

fn replace<T>(field: &mut T, value: T) -> &T {
    *field = value;
    field
}

#[test]
fn bodies_changed_one_at_a_time_answer_as_the_reference_does() {
    let content = Content::mixed();
    for (seed, askers) in [(0, 3), (1, 15), (2, 40)] {
        let mut scene = Crowd::mixed(100, Askers::Random(askers), seed).scene(&content);
        let (mut staged, dice) = (scene.stage().unwrap(), &mut Rand32::new(seed));
        for step in 0..500 {
            change(&mut scene, &mut staged.kernel, &content.tags, dice);
            let (answers, expected) = match step % 2 {
                0 => (staged.find().unwrap(), fracas_reference::find(&scene)),
                _ => (staged.pair().unwrap(), fracas_reference::pair(&scene)),
            };
            assert_eq!(compare::outcomes(&staged.kernel, &answers), expected, "seed {seed}, step {step}");
        }
    }
}

#[test]
fn a_flawed_body_is_reported_by_id_and_changes_no_other_answer() {
    let sound = Body::new(1000, [10.0, 0.0, 0.0], AHEAD);
    let flawed = [
        (Body { position: [f64::NAN, 0.0, 0.0], ..sound }, Flaw::Position),
        (Body { position: [0.0, 0.0, f64::NEG_INFINITY], ..sound }, Flaw::Position),
        (Body { position: [0.0, 3.000_001e7, 0.0], ..sound }, Flaw::Position),
        (Body { facing: [f32::NAN, 1.0, 0.0], ..sound }, Flaw::Facing),
        (Body { facing: [1.0, 0.0, f32::INFINITY], ..sound }, Flaw::Facing),
        (Body { facing: [0.0, 0.0, 1.0], ..sound }, Flaw::Facing),
        (Body { radius: f32::NAN, ..sound }, Flaw::Radius),
        (Body { seconds_to_impact: Some(-1.0), ..sound }, Flaw::Impact),
    ];
    let action = fracas_kernel::ActionDef { require_clear_slots: true, ..duel([110.0, 0.0]) };
    let (mut kernel, set) = kernel_with(Frame::UNREAL, action, [row()]);
    let crowd = Crowd::melee(600, 150.0, Askers::Everyone, 1);
    let body = |n: usize| Body::new(n as u32, crowd.positions[n], crowd.facings[n]);
    let mut requests: Vec<_> = (0..600).map(|id| Request::new(id, set)).collect();
    requests[0].gather_radius = f32::MAX;
    kernel.load(600, body).unwrap();
    let mut expected = [find(&mut kernel, &requests), pair(&mut kernel, &requests, 0)];
    requests.push(Request::new(1000, set));
    expected.iter_mut().for_each(|answers| answers.push(Err(Refusal::LeftOut)));

    for (bad, flaw) in flawed {
        assert_eq!(kernel.load(601, |n| if n == 0 { bad } else { body(n - 1) }), Ok(1));
        assert_eq!(kernel.left_out().collect::<Vec<_>>(), [(1000, flaw)]);
        assert_eq!([find(&mut kernel, &requests), pair(&mut kernel, &requests, 0)], expected, "{flaw:?}");
        assert_eq!(kernel.insert(bad).unwrap_err().cause(), &Cause::LeftOut { id: 1000, flaw });
    }
}

#[test]
fn each_flaw_is_mended_by_setting_that_value_again() {
    let (mut kernel, set) = duel_among(&[[0.0; 3]]);
    let body = Body { radius: -1.0, seconds_to_impact: Some(-0.001), ..Body::new(2, [f32::NAN; 3], AHEAD) };
    kernel.insert(body).unwrap_err();
    kernel.set_pose(2, [100.0, 0.0, 0.0], AHEAD).unwrap_err();
    kernel.set_radius(2, 35.0).unwrap();
    assert_eq!(kernel.left_out().collect::<Vec<_>>(), [(2, Flaw::Impact)]);
    // Enough requests to leave a whole index behind, which mending must keep true.
    assert_eq!(victims(&find(&mut kernel, &[Request::new(1, set); 20])), [Err(Refusal::NoCandidates); 20]);
    kernel.set_seconds_to_impact(2, None).unwrap();
    assert_eq!((find_victim(&mut kernel, Request::new(1, set)), kernel.left_out().count()), (Ok(2), 0));
}

#[test]
fn bodies_that_share_an_id_are_all_left_out_until_it_is_put_right() {
    let (mut kernel, set) = duel_among(&[]);
    let (ids, xs) = ([7, 1, 7, 9], [110.0, 0.0, 111.0, 200.0]);
    for _ in 0..2 {
        assert_eq!(kernel.load(4, |n| Body::new(ids[n], [xs[n], 0.0, 0.0], AHEAD)), Ok(2));
        assert_eq!(find_victim(&mut kernel, Request::new(1, set)), Ok(9));
    }
    kernel.insert(Body::new(7, [110.0, 0.0, 0.0], AHEAD)).unwrap();
    assert_eq!((find_victim(&mut kernel, Request::new(1, set)), kernel.bodies().len()), (Ok(7), 3));
}

#[test]
fn any_of_thousands_of_tags_can_be_held_as_a_flag_and_tested_later() {
    let (mut kernel, _) = duel_among(&[]);
    let tags: Vec<_> = (0..3000).map(|n| kernel.tag(&format!("Kind.{}.{n}", n / 10)).unwrap()).collect();
    kernel.set_flag_tags(&[tags[0], tags[2999]]).unwrap();
    let load = |kernel: &mut Kernel| {
        let body = |n: usize| Body {
            flags: n as u32,
            tags: &tags[1000 + n..=1000 + n],
            ..Body::new(n as u32, [50.0 * n as f32, 0.0, 0.0], AHEAD)
        };
        kernel.load(3, body).unwrap()
    };
    load(&mut kernel);
    for (tag, expected) in
        [("Kind.299", Ok(2)), ("Kind.0.0", Ok(1)), ("Kind.100.1001", Ok(1)), ("Kind.7", Err(Refusal::TargetTags))]
    {
        let set = kernel.add_set(tag, [RowDef { required_target_tags: names(&[tag]), ..row() }]).unwrap();
        assert_eq!(find_victim(&mut kernel, Request::new(0, set)), expected, "{tag}");
        load(&mut kernel);
        assert_eq!(find_victim(&mut kernel, Request::new(0, set)), expected, "{tag}, loaded again");
    }
    assert_eq!(kernel.body(2).unwrap().tag_names(), ["Kind.100.1002", "Kind.299.2999"]);
}

#[test]
fn a_kernel_with_no_bodies_answers_an_empty_batch() {
    let mut answers = vec![Err(Refusal::Team)];
    Kernel::default().find(std::iter::empty::<Request>(), Hooks::NONE, &mut answers).unwrap();
    assert_eq!((answers, pair(&mut Kernel::default(), &[], 0)), (vec![], vec![]));
}
