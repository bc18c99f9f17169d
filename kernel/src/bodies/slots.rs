//! Finds a body's slot, its place in the columns, from its id.

use foldhash::HashMap;

/// Ids that count up with their slots, as array indices and most entity ids do, need no table at all.
#[derive(Default)]
pub(crate) struct Slots {
    first_id: u32,
    /// The ids that are not at `id - first_id`.
    strays: HashMap<u32, u32>,
}

impl Slots {
    #[inline(always)]
    pub fn get(&self, ids: &[u32], id: u32) -> Option<usize> {
        let guess = id.wrapping_sub(self.first_id) as usize;
        if ids.get(guess) == Some(&id) { Some(guess) } else { self.strays.get(&id).map(|&slot| slot as usize) }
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
            match self.get(ids, id) {
                None => self.insert(id, slot),
                Some(known) if known == slot => {}
                Some(other) => [slot, other].into_iter().for_each(&mut repeated),
            }
        }
    }
}
