//! Turns content into the tables that requests read.

use std::array;
use std::cmp::Reverse;

use fracas_kernel::{ActionDef, RowDef};
use fracas_scenarios::crowd::Content;

use super::duels::Duels;
use super::formation::{Formation, Roles, each, role_named};
use super::picker::Picker;
use super::tags::{TagTests, Tests};
use crate::Workload;

pub struct Rules<const ROLES: usize> {
    pub(super) tests: TagTests,
    pub(super) sets: Vec<Set<ROLES>>,
}

pub(super) struct Set<const ROLES: usize> {
    /// From the highest priority to the lowest.
    pub tiers: Vec<Tier<ROLES>>,
    pub radius: f32,
    /// By row number.
    pub weights: Vec<f32>,
}

/// The enabled rows of one priority.
#[derive(Default)]
pub(super) struct Tier<const ROLES: usize> {
    pub duels: Vec<Duels>,
    pub rows: Vec<Row<ROLES>>,
}

pub(super) struct Row<const ROLES: usize> {
    pub number: u32,
    pub formation: Formation<ROLES>,
    pub owner_test: Tests,
    /// What a body must pass to take each role, with the row's own tags folded in.
    pub role_tests: [Tests; ROLES],
    /// The required roles, less the asker's.
    pub required: Roles,
    pub optional: Roles,
    pub picker: Option<Picker>,
}

impl<const ROLES: usize> Rules<ROLES> {
    /// Panics on content that needs more of the rules than the workloads do.
    pub fn compile(workload: Workload) -> Self {
        let content = &(workload.content)();
        let mut tests = TagTests::new(&content.tags);
        let sets = (0..)
            .zip(content.sets.values())
            .map(|(n, rows)| Set::new(rows, workload.radius_of(n), content, &mut tests))
            .collect();
        Self { tests, sets }
    }
}

impl<const ROLES: usize> Set<ROLES> {
    fn new(defs: &[RowDef], radius: f32, content: &Content, tests: &mut TagTests) -> Self {
        let mut enabled: Vec<(u32, &RowDef)> = (0..).zip(defs).filter(|(_, def)| def.enabled).collect();
        assert!(!enabled.is_empty(), "the baselines need an enabled row in every set");
        enabled.sort_by_key(|(_, def)| Reverse(def.priority));
        let tiers = enabled.chunk_by(|(_, a), (_, b)| a.priority == b.priority).map(|peers| {
            Tier::new(peers.iter().map(|&(number, def)| Row::new(number, def, &content.actions[&def.action], tests)))
        });
        Self { tiers: tiers.collect(), radius, weights: defs.iter().map(|def| def.weight).collect() }
    }
}

impl<const ROLES: usize> Tier<ROLES> {
    fn new(rows: impl Iterator<Item = Row<ROLES>>) -> Self {
        let mut tier = Self::default();
        for row in rows {
            if !Duels::adopt(&mut tier.duels, &row) {
                tier.rows.push(row);
            }
        }
        tier
    }
}

impl<const ROLES: usize> Row<ROLES> {
    fn new(number: u32, def: &RowDef, action: &ActionDef, tests: &mut TagTests) -> Self {
        let owner = role_named(action, &def.owner_role);
        let others = |required: bool| -> Roles {
            let roles = action.roles.iter().enumerate();
            roles.map(|(role, def)| Roles::from(role != owner && def.required == required) << role).sum()
        };
        let (required, optional) = (others(true), others(false));
        let main = each::<ROLES>(required).chain(each::<ROLES>(optional)).next().filter(|_| def.picker.is_none());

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
