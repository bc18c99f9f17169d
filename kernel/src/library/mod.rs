//! Registered definitions: checked once, then shared by every character.

mod action;
mod duels;
mod filter;
mod picker;
mod plan;
mod row;
mod sheet;

use std::sync::Arc;

use foldhash::HashMap;

pub use action::ActionRef;
pub(crate) use action::{Action, Role};
pub(crate) use duels::{DUELS_PER_SWEEP, DuelTier, Duels};
pub(crate) use filter::Filter;
pub(crate) use picker::{CompiledPicker, Scan, Score};
pub(crate) use plan::Plan;
pub(crate) use row::Row;
pub use row::RowRef;
pub(crate) use sheet::{Clue, Sheet};

use crate::bodies::Bodies;
use crate::defs::{ActionDef, PickerDef, RowDef};
use crate::error::{At, Cause, Error};
use crate::frame::STEPS_PER_CM;
use crate::handle::{ActionId, PickerId, RowId, SetId};
use crate::request::Request;

/// How a set without a name was made, so that asking for it again costs nothing.
#[derive(PartialEq, Eq, Hash)]
enum Recipe {
    Solo(ActionId, usize),
    WithPicker(SetId, PickerId),
}

pub(crate) struct Set {
    /// Disabled ones too.
    pub rows: Vec<RowId>,
    pub plan: Plan,
    pub source: Source,
    /// The picker that its rows were given, where they had none.
    pub picker: Option<PickerId>,
}

/// Where a set's rows come from, which is what a capture writes in its request.
#[derive(Clone)]
pub(crate) enum Source {
    Sets(Vec<Arc<str>>),
    /// The set's one row names the action and the owner role.
    Solo,
}

#[derive(Default)]
pub(crate) struct Library {
    actions: Vec<Arc<Action>>,
    action_names: HashMap<String, ActionId>,
    rows: Vec<Arc<Row>>,
    pickers: Vec<Arc<CompiledPicker>>,
    pub sets: Vec<Set>,
    set_names: HashMap<String, SetId>,
    joins: HashMap<Vec<SetId>, SetId>,
    recipes: HashMap<Recipe, SetId>,
    /// Whether any action requires clear slots.
    pub checks_slots: bool,
}

impl Library {
    /// Runs calls of the `add` methods, and forgets all that they added if they fail.
    pub fn add_all_or_none<R>(
        &mut self,
        bodies: &mut Bodies,
        add: impl FnOnce(&mut Self, &mut Bodies) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let (actions, rows, sets) = (self.actions.len(), self.rows.len(), self.sets.len());
        let (tags, checks_slots) = (bodies.tags.checkpoint(), self.checks_slots);
        add(self, bodies).inspect_err(|_| {
            self.actions.truncate(actions);
            self.action_names.retain(|_, id| (id.0 as usize) < actions);
            self.rows.truncate(rows);
            self.sets.truncate(sets);
            self.set_names.retain(|_, id| (id.0 as usize) < sets);
            self.checks_slots = checks_slots;
            bodies.rewind_tags(tags);
        })
    }

    pub fn add_action(&mut self, name: &str, def: ActionDef, bodies: &mut Bodies) -> Result<ActionId, Error> {
        if self.action_names.contains_key(name) {
            return Err(Cause::RepeatedName { kind: "an action", name: name.to_owned() }.into());
        }
        let action = Action::new(name, def, bodies)?;
        let id = ActionId(self.actions.len() as u32);
        self.checks_slots |= action.def.require_clear_slots;
        self.actions.push(Arc::new(action));
        self.action_names.insert(name.to_owned(), id);
        Ok(id)
    }

    pub fn add_set(&mut self, name: &str, defs: Vec<RowDef>, bodies: &mut Bodies) -> Result<SetId, Error> {
        if self.set_names.contains_key(name) {
            return Err(Cause::RepeatedName { kind: "a set", name: name.to_owned() }.into());
        }
        let set = Arc::<str>::from(name);
        let rows = defs.into_iter().enumerate().map(|(n, def)| self.compile((Some(set.clone()), n), def, bodies).at(n));
        let rows: Vec<Row> = rows.collect::<Result<_, _>>()?;
        let rows = rows.into_iter().map(|row| self.push_row(row)).collect();
        let id = self.push_set(rows, Source::Sets(vec![set]), None);
        self.set_names.insert(name.to_owned(), id);
        Ok(id)
    }

    pub fn add_picker(&mut self, def: &PickerDef, bodies: &mut Bodies) -> Result<PickerId, Error> {
        self.pickers.push(Arc::new(CompiledPicker::new(def, bodies)?));
        Ok(PickerId(self.pickers.len() as u32 - 1))
    }

    pub fn join(&mut self, sets: &[SetId]) -> Result<SetId, Error> {
        if let Some(&known) = self.joins.get(sets) {
            return Ok(known);
        }
        let (mut rows, mut names) = (Vec::new(), Vec::new());
        for (n, &set) in sets.iter().enumerate() {
            let Set { rows: own_rows, source: Source::Sets(own_names), picker: None, .. } = self.set(set).at(n)? else {
                return Err(Cause::NotJoinable.into()).at(n);
            };
            rows.extend(own_rows);
            names.extend_from_slice(own_names);
        }
        let id = if let [only] = *sets { only } else { self.push_set(rows, Source::Sets(names), None) };
        self.joins.insert(sets.to_vec(), id);
        Ok(id)
    }

    pub fn solo(&mut self, action: ActionId, owner_role: &str, bodies: &mut Bodies) -> Result<SetId, Error> {
        let compiled = self.action(action)?;
        let recipe = Recipe::Solo(action, compiled.def.required_role(owner_role).at("owner_role")?);
        if let Some(&known) = self.recipes.get(&recipe) {
            return Ok(known);
        }
        let row = self.compile((None, 0), RowDef::new(&compiled.name, owner_role), bodies)?;
        let rows = vec![self.push_row(row)];
        let id = self.push_set(rows, Source::Solo, None);
        Ok(*self.recipes.entry(recipe).or_insert(id))
    }

    pub fn with_picker(&mut self, set: SetId, picker: PickerId) -> Result<SetId, Error> {
        let recipe = Recipe::WithPicker(set, picker);
        if let Some(&known) = self.recipes.get(&recipe) {
            return Ok(known);
        }
        let compiled = self.picker(picker)?.clone();
        let Set { rows, source, picker: None, .. } = self.set(set)? else { return Ok(set) };
        let (mut rows, source) = (rows.clone(), source.clone());
        for id in &mut rows {
            let row = &self.rows[id.0 as usize];
            if row.picker.is_none() {
                *id = self.push_row(Row { picker: Some(compiled.clone()), ..Row::clone(row) });
            }
        }
        let id = self.push_set(rows, source, Some(picker));
        Ok(*self.recipes.entry(recipe).or_insert(id))
    }

    pub fn action_named(&self, name: &str) -> Result<ActionId, Error> {
        named(&self.action_names, "action", name)
    }

    pub fn set_named(&self, name: &str) -> Result<SetId, Error> {
        named(&self.set_names, "set", name)
    }

    pub fn action(&self, id: ActionId) -> Result<&Arc<Action>, Error> {
        registered(&self.actions, id.0, "action")
    }

    pub fn row(&self, id: RowId) -> Result<&Row, Error> {
        registered(&self.rows, id.0, "row").map(Arc::as_ref)
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn picker(&self, id: PickerId) -> Result<&Arc<CompiledPicker>, Error> {
        registered(&self.pickers, id.0, "picker")
    }

    #[inline]
    pub fn set(&self, id: SetId) -> Result<&Set, Error> {
        registered(&self.sets, id.0, "set")
    }

    /// The plan of a set that is known to be registered.
    #[inline(always)]
    pub fn plan(&self, id: SetId) -> &Plan {
        &self.sets[id.0 as usize].plan
    }

    /// The farthest that a checked request searches, in steps.
    #[inline(always)]
    pub fn reach(&self, request: &Request) -> f32 {
        (request.gather_radius * STEPS_PER_CM).max(self.plan(request.set).picker_radius)
    }

    fn compile(&self, place: (Option<Arc<str>>, usize), def: RowDef, bodies: &mut Bodies) -> Result<Row, Error> {
        let action = self.action_named(&def.action).at("action")?;
        Row::new(place, def, (action, self.action(action)?.clone()), bodies)
    }

    fn push_row(&mut self, mut row: Row) -> RowId {
        // Rows side by side that share a picker share its search too.
        let previous = self.rows.last().and_then(|previous| previous.picker.as_ref());
        if let Some((previous, own)) =
            previous.zip(row.picker.as_mut()).filter(|(previous, own)| previous.def == own.def)
        {
            own.clone_from(previous);
        }
        let id = RowId(self.rows.len() as u32);
        self.rows.push(Arc::new(Row { id, ..row }));
        id
    }

    fn push_set(&mut self, rows: Vec<RowId>, source: Source, picker: Option<PickerId>) -> SetId {
        let plan = Plan::new(rows.iter().map(|&id| (id, &self.rows[id.0 as usize])));
        self.sets.push(Set { rows, plan, source, picker });
        SetId(self.sets.len() as u32 - 1)
    }
}

fn named<Id: Copy>(names: &HashMap<String, Id>, kind: &'static str, name: &str) -> Result<Id, Error> {
    names.get(name).copied().ok_or_else(|| Error::unknown(kind, name, names.keys().map(String::as_str)))
}

#[inline]
fn registered<'a, T>(items: &'a [T], index: u32, kind: &'static str) -> Result<&'a T, Error> {
    items.get(index as usize).ok_or_else(|| Cause::UnknownHandle(kind).into())
}
