//! Workloads that each lean on one feature, or on one awkward shape of crowd.

use std::collections::BTreeMap;

use fracas_kernel::{
    ActionDef, CustomPickerDef, PickerDef, ProximityScanDef, RoleDef, RowDef, ScoredDef, SoonestImpactDef,
};
use fracas_scenarios::crowd::{Askers, Content, Crowd};
use oorandom::Rand32;

use super::headline::{melee, melee_of, shuffled};
use super::{Hint, USUAL_RADIUS, Workload};
use crate::hooks::{RULE, SCORER};

const ASSORTED_SETS: u32 = 50;
/// The job grows with the square of the crowd in a pile, and where some search the whole field.
const QUADRATIC: [usize; 2] = [1, 10_000];

impl Workload {
    /// In the table's order.
    pub const WIDE: [Self; 24] = [
        Self {
            sizes: [30; 2],
            hint: Hint::FewAsk,
            ..Self::new("pair/single", Content::melee, &|n, seed| melee_of(1, n, seed))
        },
        Self {
            sizes: [30; 2],
            hint: Hint::FewAsk,
            ..Self::new("pair/single-mixed", Content::mixed, &|n, seed| Crowd::mixed(n, Askers::Random(1), seed))
        },
        Self {
            hint: Hint::FewAsk,
            ..Self::new("pair/thousandth", Content::melee, &|n, seed| melee_of(n.div_ceil(1000), n, seed))
        },
        Self::new("find/catalogue", catalogue, &melee),
        Self::new("pair/catalogue", catalogue, &shuffled),
        Self {
            radius: Some(assorted_radius),
            ..Self::new("find/assorted", assorted, &|n, seed| among_sets(melee(n, seed), seed))
        },
        Self {
            radius: Some(assorted_radius),
            ..Self::new("pair/assorted", assorted, &|n, seed| among_sets(shuffled(n, seed), seed))
        },
        Self {
            radius: Some(|set| if set == 0 { 1e9 } else { USUAL_RADIUS }),
            sizes: QUADRATIC,
            ..Self::new("find/outliers", assorted, &|n, seed| among_sets(melee(n, seed), seed))
        },
        Self::new("find/pickers", pickers, &|n, seed| aiming(Askers::Everyone, n, seed)),
        Self::new("pair/pickers", pickers, &|n, seed| aiming(Askers::Random(n), n, seed)),
        Self::new("find/eight-roles", eight_roles, &melee),
        Self::new("pair/eight-roles", eight_roles, &shuffled),
        Self::new("find/clear-slots", clear_slots, &melee),
        Self::new("pair/clear-slots", clear_slots, &shuffled),
        Self { has_hooks: true, ..Self::new("find/hooks", hooked, &melee) },
        Self { has_hooks: true, ..Self::new("pair/hooks", hooked, &shuffled) },
        Self { hint: Hint::Dense, ..Self::new("find/floors", Content::melee, &|n, seed| floors(melee(n, seed))) },
        Self { hint: Hint::Dense, ..Self::new("pair/floors", Content::melee, &|n, seed| floors(shuffled(n, seed))) },
        Self { sizes: [1, 3000], ..Self::new("find/pile", Content::melee, &|n, seed| pile(melee(n, seed))) },
        Self { sizes: [1, 3000], ..Self::new("pair/pile", Content::melee, &|n, seed| pile(shuffled(n, seed))) },
        Self { hint: Hint::Sparse, ..Self::new("find/apart", Content::melee, &|n, seed| apart(melee(n, seed))) },
        Self { hint: Hint::Sparse, ..Self::new("pair/apart", Content::melee, &|n, seed| apart(shuffled(n, seed))) },
        Self {
            hint: Hint::Dense,
            ..Self::new("pair/crush", Content::melee, &|n, seed| Crowd::melee(n, 70.0, Askers::Random(n), seed))
        },
        Self {
            hint: Hint::Sparse,
            ..Self::new("pair/sparse", Content::melee, &|n, seed| Crowd::melee(n, 500.0, Askers::Random(n), seed))
        },
    ];
}

fn among_sets(mut crowd: Crowd, seed: u64) -> Crowd {
    let rng = &mut Rand32::new(!seed);
    crowd.asks.iter_mut().for_each(|ask| ask.set = rng.rand_range(0..ASSORTED_SETS));
    crowd
}

fn assorted_radius(set: u32) -> f32 {
    200.0 + 10.0 * set as f32
}

/// The clumped crowd, which has targets and blows on their way, with the melee's tags.
fn aiming(askers: Askers, characters: usize, seed: u64) -> Crowd {
    let mut crowd = Crowd { tags: melee(characters, seed).tags, ..Crowd::mixed(characters, askers, seed) };
    crowd.asks.iter_mut().for_each(|ask| ask.set %= 4);
    crowd
}

/// Four floors, each as crowded as the melee.
fn floors(mut crowd: Crowd) -> Crowd {
    let halved = |along: f32| (along * 32.0).round() / 64.0;
    for (n, feet) in crowd.positions.iter_mut().enumerate() {
        *feet = [halved(feet[0]), halved(feet[1]), (n % 4) as f32 * 350.0];
    }
    crowd
}

fn pile(mut crowd: Crowd) -> Crowd {
    crowd.positions.fill([0.0; 3]);
    crowd
}

/// The field's two halves, 100 km apart. They lie along one axis, or a dense grid would not fit in memory.
fn apart(mut crowd: Crowd) -> Crowd {
    crowd.positions.iter_mut().for_each(|[x, ..]| *x = (*x + 5e6_f32.copysign(*x)).round());
    crowd
}

fn rows_of(content: &Content) -> Vec<RowDef> {
    content.sets.values().flatten().cloned().collect()
}

/// Copies of some rows, on copies of their actions whose slots are farther out.
fn widened(rows: &[RowDef], copy: u32, actions: &mut BTreeMap<String, ActionDef>) -> Vec<RowDef> {
    let widen = |row: &RowDef| {
        let (mut action, name) = (actions[&row.action].clone(), format!("{}{copy}", row.action));
        action.roles[1].offset = action.roles[1].offset.map(|along| along * (1.0 + copy as f32 / 64.0));
        actions.insert(name.clone(), action);
        RowDef { action: name, ..row.clone() }
    };
    rows.iter().map(widen).collect()
}

/// One set of 200 rows, in a game that tests 2,000 tags. Each four rows block two of those.
fn catalogue() -> Content {
    let mut content = Content::melee();
    let (melee, lore) = (rows_of(&content), |n: usize| format!("Lore{}", n % 2000));
    let mut rows: Vec<_> = (0..13).flat_map(|copy| widened(&melee, copy, &mut content.actions)).take(200).collect();
    for (n, row) in rows.iter_mut().enumerate() {
        row.blocked_target_tags = vec![lore(n / 4 * 37), lore(n / 4 * 91 + 5)];
    }
    let learned = RoleDef { blocked_tags: (0..2000).map(lore).collect(), ..RoleDef::new("Learned") };
    content.actions.insert("Academy".to_owned(), ActionDef::new([RoleDef::new("Teacher"), learned]));
    Content { sets: BTreeMap::from([("Catalogue".to_owned(), rows)]), ..content }
}

/// Sets of 4 to 16 of the melee's rows.
fn assorted() -> Content {
    let mut content = Content::melee();
    let melee = rows_of(&content);
    let set = |n: u32| (format!("Set{n:02}"), widened(&melee[n as usize % 13..], n, &mut content.actions));
    Content { sets: (0..ASSORTED_SETS).map(set).collect(), ..content }
}

/// The melee's four counters, for a set.
fn counters(content: &Content, picker: Option<PickerDef>) -> Vec<RowDef> {
    let counter = |row: &RowDef| RowDef { required_target_tags: Vec::new(), picker: picker.clone(), ..row.clone() };
    rows_of(content)[4..8].iter().map(counter).collect()
}

/// A set for each built-in picker.
fn pickers() -> Content {
    let content = Content::melee();
    let pickers = [
        PickerDef::CurrentTarget,
        PickerDef::ProximityScan(ProximityScanDef::default()),
        PickerDef::SoonestImpact(SoonestImpactDef::default()),
        // It works out the angle all the same, and picks the closest, which the baselines can check.
        PickerDef::Scored(ScoredDef { angle_weight: 0.0, ..ScoredDef::default() }),
    ];
    let sets = (0..).zip(pickers).map(|(n, picker)| (format!("Set{n}"), counters(&content, Some(picker))));
    Content { sets: sets.collect(), ..content }
}

/// A sweep at a ring of seven, of whom three are required.
fn eight_roles() -> Content {
    let victim = |n: u8| {
        let (sin, cos) = libm::sincosf(f32::from(n) * 2.4);
        RoleDef { offset: [cos * 180.0, sin * 180.0], required: n < 3, ..RoleDef::new(format!("Victim{n}")) }
    };
    let sweep = ActionDef::new([RoleDef::new("Attacker")].into_iter().chain((0..7).map(victim)));
    Content {
        actions: BTreeMap::from([("Sweep".to_owned(), sweep)]),
        sets: BTreeMap::from([("Sweeps".to_owned(), vec![RowDef::new("Sweep", "Attacker")])]),
        ..Content::melee()
    }
}

fn clear_slots() -> Content {
    let mut content = Content::melee();
    content.actions.values_mut().for_each(|action| action.require_clear_slots = true);
    content
}

/// Executions under a game's rule, and then counters through its picker, all with clear slots.
fn hooked() -> Content {
    let content = clear_slots();
    let picker = PickerDef::Custom(CustomPickerDef { name: SCORER.to_owned(), ..CustomPickerDef::default() });
    let ruled = rows_of(&content).into_iter().take(4).map(|row| RowDef { rules: vec![RULE.to_owned()], ..row });
    let rows = ruled.chain(counters(&content, Some(picker))).collect();
    Content { sets: BTreeMap::from([("Hooked".to_owned(), rows)]), ..content }
}
