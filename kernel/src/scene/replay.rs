//! A scene's verdicts, acting as hooks.

use foldhash::{HashMap, HashSet};

use super::{BlockedSlot, RowName, Verdicts, VetoedCandidate, VetoedCast};
use crate::bodies::BodyRef;
use crate::error::{At, Error, amount, finite};
use crate::hooks::{CastRef, Hooks, Picker, RowRule, Walls};

pub(super) struct Replay {
    rules: Vec<(String, Vetoing)>,
    pickers: Vec<(String, Scores)>,
    walls: Option<Boxes>,
}

struct Vetoing {
    candidates: HashSet<VetoedCandidate>,
    casts: HashSet<VetoedCast>,
}

/// By asker and body.
struct Scores(HashMap<(u32, u32), f32>);

struct Boxes {
    /// Sorted along X.
    boxes: Vec<BlockedSlot>,
    widest_reach: f64,
}

impl Replay {
    pub fn new(verdicts: &Verdicts) -> Result<Self, Error> {
        let rules = verdicts.rules.iter().map(|(name, vetoes)| {
            let (candidates, casts) =
                (vetoes.candidates.iter().copied().collect(), vetoes.casts.iter().cloned().collect());
            (name.clone(), Vetoing { candidates, casts })
        });
        let mut pickers = Vec::new();
        for (name, recorded) in &verdicts.pickers {
            let mut scores = HashMap::default();
            for (n, it) in recorded.iter().enumerate() {
                let score = finite(it.score).at("score").at(n).at(name.as_str()).at("pickers")?;
                scores.entry((it.asker, it.body)).or_insert(score);
            }
            pickers.push((name.clone(), Scores(scores)));
        }
        Ok(Self { rules: rules.collect(), pickers, walls: Boxes::new(&verdicts.walls).at("walls")? })
    }

    pub fn with_hooks<R>(&self, run: impl FnOnce(Hooks) -> R) -> R {
        lend(&self.rules, &self.pickers, self.walls.as_ref(), run)
    }
}

/// Runs something with owned hooks.
pub(super) fn lend<R>(
    rules: &[(impl AsRef<str>, impl RowRule)],
    pickers: &[(impl AsRef<str>, impl Picker)],
    walls: Option<&impl Walls>,
    run: impl FnOnce(Hooks) -> R,
) -> R {
    let rules: Vec<_> = rules.iter().map(|(name, rule)| (name.as_ref(), rule as &dyn RowRule)).collect();
    let pickers: Vec<_> = pickers.iter().map(|(name, picker)| (name.as_ref(), picker as &dyn Picker)).collect();
    run(Hooks { rules: &rules, pickers: &pickers, walls: walls.map(|walls| walls as &dyn Walls) })
}

impl VetoedCast {
    pub(super) fn of(cast: CastRef) -> Self {
        let (row, ids) = (cast.row(), cast.ids());
        let roles = 0..row.action().roles.len();
        Self {
            asker: cast.asker().id(),
            action: row.def().action.clone(),
            row: row.set_name().map(|set| RowName { set: set.to_owned(), number: row.number() }),
            cast: roles.map(|role| ids.get(role)).collect(),
        }
    }
}

impl RowRule for Vetoing {
    fn allows_candidate(&self, asker: BodyRef, body: BodyRef) -> bool {
        !self.candidates.contains(&VetoedCandidate { asker: asker.id(), body: body.id() })
    }

    fn allows_cast(&self, cast: CastRef) -> bool {
        self.casts.is_empty() || {
            let this = VetoedCast::of(cast);
            !self.casts.contains(&this) && !self.casts.contains(&VetoedCast { row: None, ..this })
        }
    }

    fn is_thread_safe(&self) -> bool {
        true
    }
}

impl Picker for Scores {
    fn score(&self, asker: BodyRef, body: BodyRef) -> Option<f32> {
        self.0.get(&(asker.id(), body.id())).copied()
    }

    fn is_thread_safe(&self) -> bool {
        true
    }
}

impl Boxes {
    fn new(walls: &[BlockedSlot]) -> Result<Option<Self>, Error> {
        for (n, wall) in walls.iter().enumerate() {
            let position = wall.position.iter().try_for_each(|&along| finite(along as f32).map(drop)).at("position");
            position.and(amount(wall.reach as f32).at("reach")).and(amount(wall.min_radius).at("min_radius")).at(n)?;
        }
        let mut boxes = walls.to_vec();
        boxes.sort_by(|a, b| a.position[0].total_cmp(&b.position[0]));
        Ok(walls.iter().map(|wall| wall.reach).reduce(f64::max).map(|widest_reach| Self { boxes, widest_reach }))
    }
}

impl Walls for Boxes {
    fn blocks(&self, slot: [f64; 3], radius: f32) -> bool {
        let first = self.boxes.partition_point(|wall| slot[0] - wall.position[0] > self.widest_reach);
        let mut near = self.boxes[first..].iter().take_while(|wall| wall.position[0] - slot[0] <= self.widest_reach);
        near.any(|wall| radius >= wall.min_radius && (0..3).all(|n| (slot[n] - wall.position[n]).abs() <= wall.reach))
    }

    fn is_thread_safe(&self) -> bool {
        true
    }
}
