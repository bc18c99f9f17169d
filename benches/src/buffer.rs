//! A reusable list that filters without branching.
//!
//! Whether a neighbour is in range, an enemy or tagged is close to a coin toss, so an `if` around a `push` is
//! mispredicted often. Writing every item and only sometimes counting it is several times cheaper.

use std::ops::{Deref, DerefMut};

#[derive(Default)]
pub struct Buffer<T> {
    storage: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> Buffer<T> {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Appends the items that come with `true`.
    #[inline(always)]
    pub fn extend_where(&mut self, items: impl ExactSizeIterator<Item = (T, bool)>) {
        let mut len = self.len;
        if self.storage.len() < len + items.len() {
            self.grow(len + items.len());
        }
        let storage = self.storage.as_mut_slice();
        for (item, keep) in items {
            storage[len] = item;
            len += usize::from(keep);
        }
        self.len = len;
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.extend_where([(item, true)].into_iter());
    }

    #[cold]
    fn grow(&mut self, needed: usize) {
        self.storage.resize(needed.next_power_of_two(), T::default());
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.storage[..self.len]
    }
}

impl<T> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[..self.len]
    }
}
