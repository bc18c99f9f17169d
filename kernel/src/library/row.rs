//! A row, checked and ready to try.

use std::fmt;
use std::sync::Arc;

use super::{Action, Clue, CompiledPicker, Filter};
use crate::bodies::Bodies;
use crate::defs::{ActionDef, RowDef};
use crate::error::{At, Cause, Error, amount};
use crate::handle::{ActionId, RowId};

#[derive(Clone)]
pub(crate) struct Row {
    /// Given when the library takes it in.
    pub id: RowId,
    /// The name of its set, and its number there. A lone action has no set.
    pub set: Option<Arc<str>>,
    pub number: usize,
    pub def: Arc<RowDef>,
    pub action_id: ActionId,
    pub action: Arc<Action>,
    pub owner: usize,
    /// The row's owner tags and the owner role's tags.
    pub owner_filter: Filter,
    pub target_filter: Filter,
    /// The role that the row's target tags apply to when it has no picker.
    pub main: usize,
    /// That role's tags and the row's target tags.
    pub main_filter: Filter,
    pub picker: Option<Arc<CompiledPicker>>,
    /// The roles that a picked body may take, in order of preference.
    pub picked_roles: Vec<usize>,
}

impl Row {
    pub fn new(
        (set, number): (Option<Arc<str>>, usize),
        def: RowDef,
        (action_id, action): (ActionId, Arc<Action>),
        bodies: &mut Bodies,
    ) -> Result<Self, Error> {
        let owner = action.def.required_role(&def.owner_role).at("owner_role")?;
        amount(def.weight).at("weight")?;
        let picker = def.picker.as_ref().map(|def| CompiledPicker::new(def, bodies)).transpose().at("picker")?;

        let mut others: Vec<usize> = (0..action.roles.len()).filter(|&role| role != owner).collect();
        others.sort_by_key(|&role| !action.roles[role].required);
        let main = others[0];
        let picked_roles = match &def.target_role {
            None => others,
            Some(name) => vec![target_role(&action.def, name, owner, picker.is_some()).at("target_role")?],
        };

        let owner_tags = ("required_owner_tags", &*def.required_owner_tags);
        let owner_filter = Filter::new(bodies, owner_tags, ("blocked_owner_tags", &def.blocked_owner_tags))?;
        let target_tags = ("required_target_tags", &*def.required_target_tags);
        let target_filter = Filter::new(bodies, target_tags, ("blocked_target_tags", &def.blocked_target_tags))?;
        Ok(Self {
            id: RowId::from_bits(0),
            set,
            number,
            def: Arc::new(def),
            owner,
            owner_filter: owner_filter.and(&action.roles[owner].filter, bodies),
            main,
            main_filter: target_filter.and(&action.roles[main].filter, bodies),
            target_filter,
            picker: picker.map(Arc::new),
            picked_roles,
            action_id,
            action,
        })
    }

    /// What a body from the pool must pass to suit a role.
    #[inline(always)]
    pub fn role_filter(&self, role: usize) -> &Filter {
        if role == self.main && self.picker.is_none() { &self.main_filter } else { &self.action.roles[role].filter }
    }

    /// For a request that gives no anchor.
    pub fn clue(&self) -> Clue {
        let action = &self.action;
        let checks_more = action.max_turn.is_some() || action.def.require_clear_slots || !self.def.rules.is_empty();
        if self.picker.is_some() || !action.roles[self.main].required {
            Clue::Nothing
        } else if action.moving_roles != 1 << self.owner {
            Clue::Needed
        } else if action.roles.len() > 2 || checks_more {
            Clue::Bound
        } else {
            Clue::Exact
        }
    }
}

fn target_role(action: &ActionDef, name: &str, owner: usize, has_picker: bool) -> Result<usize, Error> {
    match action.role(name)? {
        role if role == owner => Err(Cause::TargetRoleIsOwner(name.to_owned()).into()),
        _ if !has_picker => Err(Cause::TargetRoleWithoutPicker.into()),
        role => Ok(role),
    }
}

/// A registered row, from [`Kernel::row`](crate::Kernel::row).
#[derive(Clone, Copy)]
pub struct RowRef<'a>(pub(crate) &'a Row);

impl<'a> RowRef<'a> {
    /// Its handle.
    pub fn id(&self) -> RowId {
        self.0.id
    }

    /// The place in a cast of the role that the asker takes.
    pub fn owner_role(&self) -> usize {
        self.0.owner
    }

    /// The name of its set. The row of a [solo set](crate::Kernel::solo_set) has none.
    pub fn set_name(&self) -> Option<&'a str> {
        self.0.set.as_deref()
    }

    /// Its place in its set, from 0, disabled rows included.
    pub fn number(&self) -> usize {
        self.0.number
    }

    /// The row as it was registered.
    pub fn def(&self) -> &'a RowDef {
        &self.0.def
    }

    /// Its action.
    pub fn action_id(&self) -> ActionId {
        self.0.action_id
    }

    /// Its action as it was registered, with the roles that a cast is listed by.
    pub fn action(&self) -> &'a ActionDef {
        &self.0.action.def
    }
}

impl fmt::Debug for RowRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("RowRef").field("set", &self.set_name()).field("number", &self.number()).finish_non_exhaustive()
    }
}
