//! The characters' entities, found by id. It also notes who has changed, so that the kernel's copy can follow.

use foldhash::HashMap;
use fracas_kernel::Frame;
use hecs::Entity;

use crate::character::Character;
use crate::content::Linked;
use crate::error::Error;
use crate::{CharacterRef, Id, World};

#[derive(Default)]
pub(crate) struct Roster {
    pub ecs: hecs::World,
    entities: HashMap<Id, Entity>,
    /// Those whose `is_changed` is set.
    pub changed: Vec<Id>,
    /// Whether anyone has moved, come or gone since the kernel was loaded.
    pub has_moved: bool,
}

const HAS_STATE: &str = "a character's entity keeps its state";

impl Roster {
    pub fn len(&self) -> usize {
        self.entities.len()
    }

    pub fn contains(&self, id: Id) -> bool {
        self.entities.contains_key(&id)
    }

    pub fn entity(&self, id: Id) -> Result<Entity, Error> {
        self.entities.get(&id).copied().ok_or(Error::UnknownCharacter(id))
    }

    pub fn of(&self, entity: Entity) -> hecs::Ref<'_, Character> {
        self.ecs.get::<&Character>(entity).expect(HAS_STATE)
    }

    pub fn get(&self, id: Id) -> Result<hecs::Ref<'_, Character>, Error> {
        self.entity(id).map(|entity| self.of(entity))
    }

    pub fn view<'a>(&'a self, content: &'a Linked, frame: &'a Frame, id: Id) -> Result<CharacterRef<'a>, Error> {
        Ok(CharacterRef { roster: self, content, frame, entity: self.entity(id)? })
    }

    /// For a change to nothing that the kernel has a copy of.
    pub fn get_mut(&mut self, id: Id) -> Result<&mut Character, Error> {
        Ok(self.ecs.query_one_mut::<&mut Character>(self.entity(id)?).expect(HAS_STATE))
    }

    /// For any change but a move, which must also set `has_moved`.
    pub fn change(&mut self, id: Id) -> Result<&mut Character, Error> {
        let character = self.ecs.query_one_mut::<&mut Character>(self.entity(id)?).expect(HAS_STATE);
        if !std::mem::replace(&mut character.is_changed, true) {
            self.changed.push(id);
        }
        Ok(character)
    }

    pub fn add(&mut self, character: Character) {
        self.entities.insert(character.id, self.ecs.spawn((character.id, character)));
        self.has_moved = true;
    }

    pub fn remove(&mut self, id: Id) {
        if let Some(entity) = self.entities.remove(&id) {
            self.ecs.despawn(entity).expect(HAS_STATE);
            self.has_moved = true;
        }
    }

    pub fn sorted_ids(&self) -> Vec<Id> {
        let mut ids: Vec<_> = self.entities.keys().copied().collect();
        ids.sort_unstable();
        ids
    }
}

/// # A game's own components
impl World {
    /// The entities, to query. Each has its character's [`Id`], and a query may borrow a game's own components mutably.
    pub fn ecs(&self) -> &hecs::World {
        &self.roster.ecs
    }

    /// Puts a game's own components on a character's entity. They go when it despawns, and no snapshot holds them.
    pub fn insert(&mut self, id: Id, components: impl hecs::DynamicBundle) -> Result<(), Error> {
        self.roster.ecs.insert(self.roster.entity(id)?, components).map_err(|_| Error::UnknownCharacter(id))
    }

    /// Takes one of a game's own components off a character's entity, if it is there.
    pub fn remove<T: hecs::Component>(&mut self, id: Id) -> Result<Option<T>, Error> {
        Ok(self.roster.ecs.remove_one(self.roster.entity(id)?).ok())
    }
}
