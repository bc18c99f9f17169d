//! Crowds that fill vectors get the reference's answers when no two requests, bodies or rows are quite alike.

use fracas_kernel::scene::{AnchorDef, Scene};
use fracas_kernel::{ActionDef, RoleDef, RowDef, Teams};
use fracas_reference::compare;
use fracas_scenarios::crowd::{Askers, Content, Crowd};
use oorandom::Rand32;

/// Enough to fill three tag words.
const LORE: u32 = 80;

struct Dice(Rand32);

impl Dice {
    fn one_in(&mut self, odds: u32) -> bool {
        self.0.rand_range(0..odds) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.rand_range(0..choices.len() as u32) as usize]
    }

    /// Nobody holds the last, and the rest lie in different words.
    fn lore(&mut self, odds: u32, or_unheld: bool) -> Vec<String> {
        let tags = &[1, 35, 36, 70, 75][..4 + usize::from(or_unheld)];
        tags.iter().filter(|_| self.one_in(odds)).map(|n| format!("Lore{n}")).collect()
    }
}

fn vary_rows(scene: &mut Scene, dice: &mut Dice) {
    // Its name sorts first, so its tags take the first word from those that the rows test.
    let learned = RoleDef { blocked_tags: (0..LORE).map(|n| format!("Lore{n}")).collect(), ..RoleDef::new("Learned") };
    scene.actions.insert("Academy".into(), ActionDef::new([RoleDef::new("Teacher"), learned]));
    for row in scene.sets.values_mut().flatten() {
        row.required_target_tags.extend(dice.lore(12, true));
        row.blocked_target_tags.extend(dice.lore(8, true));
        row.required_owner_tags.extend(dice.lore(16, true));
        row.blocked_owner_tags.extend(dice.lore(8, true));
    }
}

/// They stay duels.
fn vary_duels(scene: &mut Scene, dice: &mut Dice) {
    for action in scene.actions.values_mut() {
        (action.formation_yaw, action.max_slot_distance) =
            (dice.pick(&[0.0, 0.0, 30.0]), dice.pick(&[200.0, 60.0, 0.0]));
        action.anchor_role = Some(action.roles[0].name.clone());
        action.roles.rotate_left(dice.pick(&[0, 0, 1]));
    }
    // A second copy of each row ties with the first, and takes the set past one vector of rows.
    let rows = scene.sets.values_mut().next().unwrap();
    let copies: Vec<_> = rows.iter().map(|row| RowDef { weight: dice.pick(&[0.0, 1.0, 5.0]), ..row.clone() }).collect();
    rows.extend(copies);
}

fn vary_bodies(scene: &mut Scene, dice: &mut Dice, has_loners: bool) {
    let count = scene.characters.len() as u32;
    for it in &mut scene.characters {
        it.tags.extend(dice.lore(3, false));
        (it.busy, it.targetable, it.radius) = (dice.one_in(12), !dice.one_in(12), dice.pick(&[35.0, 10.0, 80.0]));
        it.position[2] = dice.pick(&[0.0, 0.0, 90.0]);
        if has_loners {
            it.team = dice.pick(&[it.team, it.team, None, Some(7)]);
            it.never_enemies = (0..count).filter(|id| it.id % 5 == 0 && id % 3 == 0 && *id != it.id).collect();
        }
    }
}

fn vary_requests(scene: &mut Scene, dice: &mut Dice) {
    for it in &mut scene.requests {
        (it.gather_radius, it.gather_half_angle) =
            (dice.pick(&[400.0, 400.0, 250.0, 600.0]), dice.pick(&[180.0, 180.0, 70.0]));
        (it.teams, it.excuse_busy) =
            (dice.pick(&[Teams::Enemies, Teams::Enemies, Teams::Allies, Teams::Any]), dice.one_in(2));
        it.fit_epsilon = dice.pick(&[25.0, 0.0, 150.0]);
        let position = scene.characters[it.asker as usize].position;
        it.anchor = dice.one_in(60).then_some(AnchorDef { position, yaw: 45.0, facing: None });
    }
}

fn check(scene: impl Fn(u64) -> Scene, has_only_duels: bool) {
    for seed in 0..12 {
        println!("seed {seed}");
        let (mut scene, dice) = (scene(seed), &mut Dice(Rand32::new(seed)));
        if has_only_duels {
            vary_duels(&mut scene, dice);
        }
        vary_rows(&mut scene, dice);
        vary_bodies(&mut scene, dice, seed % 4 == 1);
        if seed % 2 == 1 {
            vary_requests(&mut scene, dice);
        }
        compare::pairing(&scene);
    }
}

#[test]
fn in_sets_of_duels() {
    let spacing = |seed: u64| [70.0, 150.0, 400.0][seed as usize % 3];
    check(|seed| Crowd::melee(600, spacing(seed), Askers::Random(600), seed).scene(&Content::melee()), true);
}

#[test]
fn in_sets_of_any_rows() {
    check(|seed| Crowd::mixed(300, Askers::Random(300), seed).scene(&Content::mixed()), false);
}

#[test]
fn in_a_long_tier_of_rows_that_all_seem_to_fit_and_are_blocked() {
    let mut scene = Crowd::melee(150, 90.0, Askers::Random(150), 3).scene(&Content::melee());
    scene.actions.values_mut().for_each(|action| action.require_clear_slots = true);
    let rows = scene.sets.values_mut().next().unwrap();
    *rows = rows.iter().cycle().take(100).map(|row| RowDef { priority: 0, ..row.clone() }).collect();
    compare::pairing(&scene);
}

#[test]
fn among_a_few_giants_or_many() {
    for giants in [1, 8, 40] {
        let mut scene = Crowd::melee(400, 250.0, Askers::Random(400), 4).scene(&Content::melee());
        scene.actions.values_mut().for_each(|action| action.require_clear_slots = true);
        (0..giants).zip(&mut scene.characters).for_each(|(n, it)| it.radius = [900.0, 151.0, 300.0][n % 3]);
        compare::pairing(&scene);
    }
}
