//! Two crowds, and where their fighters start.

use fracas_kernel::MAX_BODIES;
use fracas_world::{Control, Error, Spawn, World};
use oorandom::Rand32;

use crate::check::{Problems, keys};
use crate::crowd::layout;
use crate::file::{ArmiesDef, ScenarioDef};
use crate::minds::{self, Member};

/// The ground between two lines as they start, in centimetres.
const NO_MANS_LAND: f64 = 800.0;
/// How much longer the front is than both lines are deep.
const FRONTAGE: f64 = 9.0;

/// One place in an army, which a new fighter takes when the last has fallen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Post {
    pub troop: u32,
    team: u32,
    control: Control,
    start: [f64; 2],
    facing: [f32; 2],
    /// Where it walks while it sees no enemy.
    pub rally: [f64; 2],
}

impl ArmiesDef {
    /// In no spatial order.
    pub(crate) fn posts(&self, seed: u64) -> impl Iterator<Item = Post> {
        let (mut rng, side) = (Rand32::new(seed), f64::from(self.size).sqrt() * self.spacing);
        let total = self.troops.iter().map(|troop| u32::from(troop.weight)).fold(0, u32::saturating_add);
        (0..self.size).map(move |n| {
            let mut pick = rng.rand_range(0..total);
            let is_picked = |weight: u16| pick.checked_sub(weight.into()).map(|rest| pick = rest).is_none();
            let troop = self.troops.iter().map(|troop| troop.weight).position(is_picked).unwrap_or(0) as u32;
            let (team, [x, y]) = (1 + n % 2, [(); 2].map(|()| (f64::from(rng.rand_float()) - 0.5) * side));
            let control = if n < self.viewers { Control::Player } else { Control::Ai };
            if self.mixed {
                return Post {
                    troop,
                    team,
                    control,
                    start: [x, y],
                    facing: layout::direction(&mut rng),
                    rally: [x, y],
                };
            }
            let (back, stretch) = (if team == 1 { -1.0 } else { 1.0 }, FRONTAGE.sqrt());
            let start = [back * (x.abs() / stretch + NO_MANS_LAND / 2.0), y * stretch];
            Post { troop, team, control, start, facing: [-back as f32, 0.0], rally: [0.0, start[1]] }
        })
    }

    pub(crate) fn enlist(&self, world: &mut World, post: Post) -> Result<Member, Error> {
        let ([x, y], [forward, right]) = (post.start, post.facing);
        let spawn = Spawn { control: post.control, ..Spawn::at([x, y, 0.0], [forward, right, 0.0]).team(post.team) };
        Ok(Member::new(world.spawn(&self.troops[post.troop as usize].kind, spawn)?, Some(post)))
    }
}

pub(crate) fn check(def: &ScenarioDef, problems: &mut Problems) {
    let Some(armies) = &def.armies else { return };
    let fits = armies.size as usize + def.characters.len() <= MAX_BODIES;
    problems.require(fits, keys!["armies", "size"], "a world holds at most 4,000,000 characters");
    problems.require((1.0..=5000.0).contains(&armies.spacing), keys!["armies", "spacing"], "it must be from 1 to 5000");
    let has_troops = armies.troops.iter().any(|troop| troop.weight > 0);
    problems.require(has_troops, keys!["armies", "troops"], "list at least one troop, with a weight above 0");
    for (n, troop) in armies.troops.iter().enumerate() {
        problems.note(keys!["armies", "troops", n, "kind"], def.content.characters.named(&troop.kind));
        minds::check_use(def, &troop.kind, &troop.mind, keys!["armies", "troops", n, "mind"], problems);
    }
}
