//! Scenes in which casting is easy and choosing among the rows is hard.

use fracas_kernel::scene::{CharacterDef, RequestDef, Scene};
use fracas_kernel::{ActionDef, AnchorMode, RoleDef, RowDef};

use super::dice::Dice;
use super::limits::aim_fit_epsilon;

/// The least positive `f32`, a subnormal.
const SMALLEST: f32 = f32::from_bits(1);

pub fn scene(dice: &mut Dice) -> Scene {
    let mut scene = Scene { seed: dice.key(), tick: dice.key(), ..Scene::default() };
    scene.characters = characters(dice);
    scene.actions = (0..dice.between(1, 12)).map(|number| (format!("Action{number}"), action(dice))).collect();

    let priorities = dice.pick::<&[i32]>(&[
        &[0],
        &[0, 0, 0, 1],
        &[-1, 0, 1],
        &[i32::MIN],
        &[i32::MIN, i32::MIN + 1],
        &[i32::MAX - 1, i32::MAX],
        &[i32::MIN, -1, 0, i32::MAX],
    ]);
    let weights = dice.pick::<&[f32]>(&[
        &[1.0],
        &[0.0],
        &[0.0, 0.0, 0.0, 1.0],
        &[0.1, 0.7, 1.0, 3.0],
        &[0.0, SMALLEST, f32::MIN_POSITIVE],
        &[1e38, f32::MAX],
        &[0.0, SMALLEST, 1e-20, 1.0, 1e20, f32::MAX],
    ]);
    for number in 0..dice.between(1, 4) {
        let most_rows = dice.pick(&[6, 20, 20, 70]);
        let rows = dice.several(1, most_rows, |dice| RowDef {
            enabled: !dice.one_in(10),
            priority: dice.pick(priorities),
            weight: dice.pick(weights),
            required_target_tags: dice.maybe(6, |_| "Stunned".into()).into_iter().collect(),
            ..RowDef::new(dice.pick_from(scene.actions.keys()), "Attacker")
        });
        scene.sets.insert(format!("Set{number}"), rows);
    }

    scene.requests = dice.several(1, 8, |dice| {
        let asker = dice.pick_from(scene.characters.iter()).id;
        let sets = dice.several(1, 3, |dice| dice.pick_from(scene.sets.keys()));
        let fit_epsilon = dice.number(&[0.0, 0.0, SMALLEST, 1e-5, 10.0, 25.0, 25.0, f32::MAX], 0.0, 100.0);
        RequestDef { fit_epsilon, ..RequestDef::new(asker, sets) }
    });
    for request in 0..scene.requests.len() {
        if dice.one_in(2) {
            aim_fit_epsilon(dice, &mut scene, request);
        }
    }
    // Identical requests from everyone may take the kernel's path for crowds, which ranks and draws on its own.
    if dice.one_in(3) {
        let first = scene.requests[0].clone();
        let others = scene.characters.iter().filter(|character| character.id != first.asker);
        scene.requests.truncate(1);
        scene.requests.extend(others.map(|character| RequestDef { asker: character.id, ..first.clone() }));
    }
    scene
}

/// In a line along the slots, so that fits are the round differences between offsets and the spacing.
fn characters(dice: &mut Dice) -> Vec<CharacterDef> {
    let first_id = dice.key() as u32;
    let is_ragged = dice.one_in(4);
    let character = |number: usize| {
        let aside = if is_ragged { dice.real(-40.0, 40.0) } else { 0.0 };
        CharacterDef {
            yaw: if number.is_multiple_of(2) { 0.0 } else { 180.0 },
            tags: dice.maybe(2, |_| "Stunned".into()).into_iter().collect(),
            ..CharacterDef::new(first_id.wrapping_add(number as u32), [number as f64 * 100.0, aside, 0.0])
        }
    };
    let mut characters: Vec<_> = (0..8).map(character).collect();
    characters.truncate(dice.between(2, 8));
    characters
}

fn action(dice: &mut Dice) -> ActionDef {
    let forward = dice.number(&[100.0, 90.0, 110.0, 75.0, 125.0, 50.0, 25.0], 0.0, 200.0);
    let forward = dice.pick(&[forward, forward, forward, forward.next_up(), forward.next_down()]);
    // A hair to the side changes the squared miss, but often not the fit that is its root.
    let right = dice.pick(&[0.0, 0.0, 0.0, 0.003, 0.01, 30.0]);
    ActionDef {
        anchor_mode: if dice.one_in(24) { AnchorMode::Centroid } else { AnchorMode::AtRole },
        max_slot_distance: dice.pick(&[200.0, 200.0, 0.0, 25.0]),
        ..ActionDef::new([RoleDef::new("Attacker"), RoleDef { offset: [forward, right], ..RoleDef::new("Victim") }])
    }
}
