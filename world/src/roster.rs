//! The characters' entities, found by id. It also notes who has changed, so that the kernel's copy can follow.

use foldhash::HashMap;
use fracas_kernel::Frame;
use hecs::Entity;
use smallvec::SmallVec;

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
    /// Whether the kernel must be loaded anew, as after a restore.
    pub is_replaced: bool,
}

/// How many characters to [warm](Roster::warm) and then work on.
pub(crate) const WARM_BATCH: usize = 32;
/// Warming a smaller crowd costs more than it saves.
const FITS_IN_CACHE: usize = 4_000;

const HAS_STATE: &str = "a character's entity keeps its state";

/// Starts to bring all of a value into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    (0..size_of::<T>()).step_by(64).for_each(|line| branches::prefetch_read_data::<_, 0>(start.wrapping_add(line)));
}

impl Roster {
    pub fn len(&self) -> usize {
        self.entities.len()
    }

    pub fn contains(&self, id: Id) -> bool {
        self.entities.contains_key(&id)
    }

    #[inline]
    pub fn entity(&self, id: Id) -> Result<Entity, Error> {
        self.entities.get(&id).map_or_else(|| Err(Error::UnknownCharacter(id)), |&entity| Ok(entity))
    }

    #[inline]
    pub fn get(&self, id: Id) -> Result<&Character, Error> {
        self.entity(id).map(|entity| self.state_of(entity))
    }

    #[inline]
    #[allow(
        unsafe_code,
        reason = "counting borrows takes two atomic operations, and the rules read characters all the time"
    )]
    fn state_of(&self, entity: Entity) -> &Character {
        // SAFETY: the entity is one of this world's. Only this crate can name `Character`, and it borrows one mutably
        // only through `&mut Roster`, so no such borrow is live beside `&self`.
        unsafe { self.ecs.get_unchecked::<&Character>(entity) }.expect(HAS_STATE)
    }

    /// Has the CPU fetch a few characters at once, who would each make it wait in turn.
    pub fn warm(&self, ids: impl IntoIterator<Item = Id>) {
        if self.len() > FITS_IN_CACHE {
            let entities =
                SmallVec::<_, { 2 * WARM_BATCH }>::from_iter(ids.into_iter().filter_map(|id| self.entity(id).ok()));
            let states = self.ecs.view::<&Character>();
            entities.iter().filter_map(|&entity| states.get(entity)).for_each(prefetch);
        }
    }

    /// Reads each of a list that is here, in order, and fetches ahead.
    pub fn read_each(&self, ids: &[Id], mut read: impl FnMut(&Character)) {
        let states = self.ecs.view::<&Character>();
        for batch in ids.chunks(WARM_BATCH) {
            let mut found = [None; WARM_BATCH];
            for (character, id) in found.iter_mut().zip(batch) {
                *character = self.entities.get(id).and_then(|&entity| states.get(entity));
                character.iter().for_each(|&character| prefetch(character));
            }
            found.into_iter().flatten().for_each(&mut read);
        }
    }

    pub fn view<'a>(&'a self, content: &'a Linked, frame: &'a Frame, id: Id) -> Result<CharacterRef<'a>, Error> {
        self.entity(id).map(|entity| CharacterRef {
            roster: self,
            state: self.state_of(entity),
            content,
            frame,
            entity,
        })
    }

    /// Everyone, in runs of at most `most`, in the order that they are stored.
    pub fn with_runs<R>(&mut self, most: usize, look: impl FnOnce(Vec<&mut [Character]>) -> R) -> R {
        let mut columns: Vec<_> = self.ecs.archetypes().filter_map(|it| it.get::<&mut Character>()).collect();
        look(columns.iter_mut().flat_map(|column| column.chunks_mut(most)).collect())
    }

    /// For a change to nothing that the kernel has a copy of.
    #[inline]
    pub fn get_mut(&mut self, id: Id) -> Result<&mut Character, Error> {
        Ok(self.ecs.query_one_mut::<&mut Character>(self.entity(id)?).expect(HAS_STATE))
    }

    /// For any other change.
    pub fn change(&mut self, id: Id) -> Result<&mut Character, Error> {
        let character = self.ecs.query_one_mut::<&mut Character>(self.entity(id)?).expect(HAS_STATE);
        if !std::mem::replace(&mut character.is_changed, true) {
            self.changed.push(id);
        }
        Ok(character)
    }

    pub fn add(&mut self, character: Character) {
        self.entities.insert(character.id, self.ecs.spawn((character.id, character)));
    }

    pub fn remove(&mut self, id: Id) {
        if let Some(entity) = self.entities.remove(&id) {
            self.ecs.despawn(entity).expect(HAS_STATE);
        }
    }

    /// Becomes just these characters. Each that is here already keeps its entity.
    pub fn restore(&mut self, saved: &[Character]) {
        let overwrite = |character: &mut Character, saved: &Character| {
            // The kernel keeps whom each one spares, and is told that again only of those who are marked.
            let is_marked =
                character.is_changed || !character.never_enemies.is_empty() || !saved.never_enemies.is_empty();
            character.become_like(saved);
            character.is_changed = is_marked;
        };
        // Most are stored where they were, and need no looking up.
        let (mut places, mut displaced, mut strangers) = (saved.iter(), Vec::new(), foldhash::HashSet::default());
        for character in self.ecs.query_mut::<&mut Character>() {
            match places.next() {
                Some(saved) if saved.id == character.id => overwrite(character, saved),
                other => {
                    displaced.extend(other);
                    strangers.insert(character.id);
                }
            }
        }
        displaced.extend(places);
        displaced.iter().for_each(|saved| _ = strangers.remove(&saved.id));
        strangers.into_iter().for_each(|id| self.remove(id));
        for saved in displaced {
            match self.get_mut(saved.id) {
                Ok(character) => overwrite(character, saved),
                Err(_) => self.add(Character { is_changed: true, ..saved.clone() }),
            }
        }
        self.is_replaced = true;
    }

    pub fn sorted_ids(&self) -> Vec<Id> {
        let mut ids: Vec<_> = self.entities.keys().copied().collect();
        ids.sort_unstable();
        ids
    }
}

impl World {
    /// Does some work for each item in order, having warmed the characters that it is about.
    pub(crate) fn for_each_warm<T, I: IntoIterator<Item = Id>>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        about: impl Fn(&T) -> I,
        mut work: impl FnMut(&mut Self, T),
    ) {
        let (mut items, mut batch) = (items.into_iter().peekable(), SmallVec::<T, WARM_BATCH>::new());
        while items.peek().is_some() {
            batch.extend(items.by_ref().take(WARM_BATCH));
            self.roster.warm(batch.iter().flat_map(&about));
            batch.drain(..).for_each(|item| work(self, item));
        }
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
