//! Registering tags, actions, sets and pickers.

use super::Kernel;
use crate::bodies::{Bodies, Tag};
use crate::defs::{ActionDef, PickerDef, RowDef};
use crate::error::{At, Error};
use crate::handle::{ActionId, PickerId, RowId, SetId};
use crate::library::{ActionRef, Library, RowRef};
use crate::scene::Scene;

/// # Definitions
///
/// Each is checked once, here, and stays for the kernel's life. They can be added at any time.
///
/// A handle is a plain number, so it means the same in two kernels only if both registered the same things in one
/// order.
impl Kernel {
    /// The handle of a dotted name such as `State.Staggered`. Asking again gives the same one.
    pub fn tag(&mut self, name: &str) -> Result<Tag, Error> {
        self.bodies.intern(name)
    }

    /// Names the tag that each bit of [`Body::flags`](crate::Body::flags) stands for, from the lowest, for up to 32.
    ///
    /// A game that keeps its state in flags can then load it as it is. Bodies that are already in keep their tags.
    pub fn set_flag_tags(&mut self, tags: &[Tag]) -> Result<(), Error> {
        self.bodies.set_flag_tags(tags)
    }

    /// Registers an action under a new name.
    pub fn add_action(&mut self, name: &str, action: ActionDef) -> Result<ActionId, Error> {
        self.register(|library, bodies| library.add_action(name, action, bodies))
    }

    /// Registers a set of rows under a new name. Their actions must be registered already.
    pub fn add_set(&mut self, name: &str, rows: impl IntoIterator<Item = RowDef>) -> Result<SetId, Error> {
        self.register(|library, bodies| library.add_set(name, rows.into_iter().collect(), bodies))
    }

    /// Registers a scene's actions and sets, all or none, and ignores the rest of it. Its rows may also name actions
    /// that are registered already. An error's path is its place in the scene.
    pub fn add_definitions(&mut self, scene: &Scene) -> Result<(), Error> {
        scene.check_version()?;
        self.register(|library, bodies| {
            for (name, action) in &scene.actions {
                library.add_action(name, action.clone(), bodies).at(name.as_str()).at("actions")?;
            }
            for (name, rows) in &scene.sets {
                library.add_set(name, rows.clone(), bodies).at(name.as_str()).at("sets")?;
            }
            Ok(())
        })
    }

    /// Registers a new picker, for [`with_picker`](Self::with_picker) and [`targets`](Self::targets).
    pub fn add_picker(&mut self, picker: &PickerDef) -> Result<PickerId, Error> {
        self.register(|library, bodies| library.add_picker(picker, bodies))
    }

    /// The rows of several sets, in order, as one. Asking again gives the same handle and allocates nothing.
    pub fn join_sets(&mut self, sets: &[SetId]) -> Result<SetId, Error> {
        self.library.join(sets)
    }

    /// A set of one ungated row, in which the asker takes `owner_role` of an action. Asking again gives the same one.
    pub fn solo_set(&mut self, action: ActionId, owner_role: &str) -> Result<SetId, Error> {
        self.library.solo(action, owner_role, &mut self.bodies)
    }

    /// A set whose rows use `picker` where they have none of their own. Asking again gives the same one.
    ///
    /// Every row of the result has a picker, so giving it another changes nothing.
    pub fn with_picker(&mut self, set: SetId, picker: PickerId) -> Result<SetId, Error> {
        self.library.with_picker(set, picker)
    }

    /// The action that was registered under a name.
    pub fn action(&self, name: &str) -> Result<ActionId, Error> {
        self.library.action_named(name)
    }

    /// The set that was registered under a name.
    pub fn set(&self, name: &str) -> Result<SetId, Error> {
        self.library.set_named(name)
    }

    /// A set's rows in order, disabled ones too.
    pub fn rows(&self, set: SetId) -> Result<&[RowId], Error> {
        Ok(&self.library.set(set)?.rows)
    }

    /// A row's set, number and action.
    pub fn row(&self, row: RowId) -> Result<RowRef<'_>, Error> {
        self.library.row(row).map(RowRef)
    }

    /// How many rows are registered. Their handles' [bits](RowId::to_bits) run from 1 to this.
    pub fn row_count(&self) -> usize {
        self.library.row_count()
    }

    /// An action's name and definition.
    pub fn action_of(&self, action: ActionId) -> Result<ActionRef<'_>, Error> {
        self.library.action(action).map(|action| ActionRef { name: &action.name, def: &action.def })
    }

    /// A tag's dotted name.
    #[inline]
    pub fn tag_name(&self, tag: Tag) -> Result<&str, Error> {
        self.bodies.check_tags(&[tag]).map(|()| self.bodies.tags.name(tag))
    }

    fn register<R>(&mut self, add: impl FnOnce(&mut Library, &mut Bodies) -> Result<R, Error>) -> Result<R, Error> {
        // Tag bits may move.
        self.index.invalidate();
        self.library.add_all_or_none(&mut self.bodies, add)
    }
}
