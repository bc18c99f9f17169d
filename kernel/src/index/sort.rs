//! Sorting by small keys, and sharing that work between threads.
//!
//! Each thread takes a *band* of keys: it scans all the keys for its own, which is cheap in vectors, and from then on
//! writes only to memory that no other thread touches.

use std::ops::Range;

use crate::buffer::room;
use crate::simd::{Ints, Lanes, Mask};

/// How many keys are sampled to choose where bands are cut.
pub(crate) const BAND_SAMPLES: usize = 512;

/// A stable counting sort. Calls `place(item, position)` for every item, counting positions from `first`, and leaves
/// in `starts` the position of each key's first item.
#[inline(always)]
pub(crate) fn counting_sort(
    keys: impl DoubleEndedIterator<Item = usize> + ExactSizeIterator + Clone,
    starts: &mut [u32],
    first: u32,
    mut place: impl FnMut(usize, u32),
) {
    starts.fill(0);
    keys.clone().for_each(|key| starts[key] += 1);
    let mut end = first;
    for count in starts.iter_mut() {
        end += *count;
        *count = end;
    }
    for (item, key) in keys.enumerate().rev() {
        starts[key] -= 1;
        place(item, starts[key]);
    }
}

/// Cuts `0..limit` into bands that hold about equal shares of a sample of keys, and writes where each band ends.
pub(crate) fn cut_bands(sample: &mut [i32], limit: usize, bands: usize, ends: &mut Vec<i32>) {
    sample.sort_unstable();
    ends.clear();
    ends.extend((1..bands).map(|band| sample[band * sample.len() / bands]));
    ends.push(limit as i32);
}

/// The keys of each band, given where each ends.
pub(crate) fn band_ranges(ends: &[i32]) -> impl Iterator<Item = Range<i32>> {
    ends.iter().scan(0, |start, &end| Some(std::mem::replace(start, end)..end))
}

/// The items of one band, in their first order.
#[derive(Default)]
pub(crate) struct Share {
    items: Vec<i32>,
    /// Counted from the band's first key.
    keys: Vec<i32>,
    len: usize,
}

impl Share {
    /// Takes those of the first `count` keys that lie in `band`. The keys must be padded.
    #[inline(always)]
    pub fn select<S: Lanes>(&mut self, s: S, keys: &[i32], count: usize, band: Range<i32>) {
        const STRETCH: usize = 1024;
        let (first, width) = (s.int(band.start), s.int(band.end - band.start));
        let mut len = 0;
        for stretch in (0..count).step_by(STRETCH) {
            let end = count.min(stretch + STRETCH);
            let (own_items, own_keys) =
                (room(&mut self.items, len + end - stretch), room(&mut self.keys, len + end - stretch));
            for at in (stretch..end).step_by(S::COUNT) {
                let key = s.load(&keys[at..]) - first;
                let own = s.first(count - at) & s.int(-1).lt(key) & key.lt(width);
                (s.iota() + s.int(at as i32)).compress(own).store(&mut own_items[len..]);
                key.compress(own).store(&mut own_keys[len..]);
                len += own.count();
            }
        }
        self.len = len;
    }

    #[inline(always)]
    pub fn items(&self) -> &[i32] {
        &self.items[..self.len]
    }

    #[inline(always)]
    pub fn keys(&self) -> &[i32] {
        &self.keys[..self.len]
    }
}
