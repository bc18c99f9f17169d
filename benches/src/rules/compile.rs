//! Turns content into the tables that requests read.

use std::array;
use std::cmp::Reverse;

use fracas_kernel::{ActionDef, RowDef};
use fracas_scenarios::crowd::Content;

use super::ROLES;
use super::duels::Duels;
use super::formation::{Formation, Roles, each, role_named};
use super::picker::Picker;
use super::tags::{TagTests, Tests};

pub struct Rules {
    pub(super) tests: TagTests,
    pub(super) sets: Vec<Set>,
}

pub(super) struct Set {
    /// From the highest priority to the lowest.
    pub tiers: Vec<Tier>,
    /// By row number.
    pub weights: Vec<f32>,
}

/// The enabled rows of one priority.
#[derive(Default)]
pub(super) struct Tier {
    pub duels: Vec<Duels>,
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    pub number: u32,
    pub formation: Formation,
    pub owner_test: Tests,
    /// What a body must pass to take each role, with the row's own tags folded in.
    pub role_tests: [Tests; ROLES],
    /// The required roles, less the asker's.
    pub required: Roles,
    pub optional: Roles,
    pub picker: Option<Picker>,
}

impl Rules {
    /// Panics on content that needs more of the rules than the workloads do.
    pub fn compile(content: &Content) -> Self {
        let mut tests = TagTests::new(&content.tags);
        let sets = content.sets.values().map(|rows| Set::new(rows, content, &mut tests)).collect();
        Self { tests, sets }
    }
}

impl Set {
    fn new(defs: &[RowDef], content: &Content, tests: &mut TagTests) -> Self {
        let mut enabled: Vec<(u32, &RowDef)> = (0..).zip(defs).filter(|(_, def)| def.enabled).collect();
        assert!(!enabled.is_empty(), "the baselines need an enabled row in every set");
        enabled.sort_by_key(|(_, def)| Reverse(def.priority));
        let tiers = enabled.chunk_by(|(_, a), (_, b)| a.priority == b.priority).map(|peers| {
            Tier::new(peers.iter().map(|&(number, def)| Row::new(number, def, &content.actions[&def.action], tests)))
        });
        Self { tiers: tiers.collect(), weights: defs.iter().map(|def| def.weight).collect() }
    }
}

impl Tier {
    fn new(rows: impl Iterator<Item = Row>) -> Self {
        let mut tier = Self::default();
        for row in rows {
            if !Duels::adopt(&mut tier.duels, &row) {
                tier.rows.push(row);
            }
        }
        tier
    }
}

impl Row {
    fn new(number: u32, def: &RowDef, action: &ActionDef, tests: &mut TagTests) -> Self {
        assert!(def.rules.is_empty(), "the baselines call no game rules");
        let owner = role_named(action, &def.owner_role);
        let others = |required: bool| -> Roles {
            let roles = action.roles.iter().enumerate();
            roles.map(|(role, def)| Roles::from(role != owner && def.required == required) << role).sum()
        };
        let (required, optional) = (others(true), others(false));
        let main = each(required).chain(each(optional)).next().filter(|_| def.picker.is_none());

        let role_tests = array::from_fn(|role| {
            let Some(role_def) = action.roles.get(role) else { return 0 };
            let (required, blocked): (&[String], &[String]) = match role {
                _ if role == owner => (&def.required_owner_tags, &def.blocked_owner_tags),
                _ if Some(role) == main => (&def.required_target_tags, &def.blocked_target_tags),
                _ => (&[], &[]),
            };
            tests.add(&[&role_def.required_tags, required], &[&role_def.blocked_tags, blocked])
        });
        Self {
            number,
            formation: Formation::new(action, owner),
            owner_test: role_tests[owner],
            role_tests,
            required,
            optional,
            picker: Picker::new(def, action, tests),
        }
    }
}
