//! Finds a body's slot, its place in the columns, from its id.

use foldhash::HashMap;

/// Ids that count up with their slots, as array indices and most entity ids do, need no table at all.
#[derive(Default)]
pub(crate) struct Slots {
    first_id: u32,
    /// The ids that are not at `id - first_id`.
    strays: HashMap<u32, u32>,
}

/// [`Slots`] and the ids that they are of, ready for look-ups.
#[derive(Clone, Copy)]
pub(crate) struct Directory<'a> {
    first_id: u32,
    ids: &'a [u32],
    strays: &'a HashMap<u32, u32>,
}

impl Directory<'_> {
    #[inline(always)]
    pub fn slot(self, id: u32) -> Option<usize> {
        let guess = id.wrapping_sub(self.first_id) as usize;
        if self.ids.get(guess) == Some(&id) { Some(guess) } else { self.strays.get(&id).map(|&slot| slot as usize) }
    }
}

impl Slots {
    #[inline(always)]
    pub fn of<'a>(&'a self, ids: &'a [u32]) -> Directory<'a> {
        Directory { first_id: self.first_id, ids, strays: &self.strays }
    }

    pub fn insert(&mut self, id: u32, slot: usize) {
        if id.wrapping_sub(self.first_id) as usize == slot {
            self.strays.remove(&id);
        } else {
            self.strays.insert(id, slot as u32);
        }
    }

    pub fn remove(&mut self, id: u32) {
        self.strays.remove(&id);
    }

    /// Starts again from `ids`, reporting every slot whose id another slot has too.
    pub fn rebuild(&mut self, ids: &[u32], mut repeated: impl FnMut(usize)) {
        self.first_id = ids.first().copied().unwrap_or(0);
        self.strays.clear();
        for (slot, &id) in ids.iter().enumerate() {
            match self.of(ids).slot(id) {
                None => self.insert(id, slot),
                Some(known) if known == slot => {}
                Some(other) => [slot, other].into_iter().for_each(&mut repeated),
            }
        }
    }
}
