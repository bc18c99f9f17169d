//! Choices that follow the input while it lasts, and a generator seeded by it afterwards.

use arbitrary::Unstructured;

use crate::arithmetic::mix;

pub struct Dice<'a, 'data> {
    input: &'a mut Unstructured<'data>,
    /// A hash of every byte so far.
    state: u64,
}

impl<'a, 'data> Dice<'a, 'data> {
    pub fn new(input: &'a mut Unstructured<'data>) -> Self {
        Self { input, state: 0 }
    }

    fn byte(&mut self) -> u8 {
        let byte = self.input.bytes(1).map_or(self.state as u8, |bytes| bytes[0]);
        self.state = mix(self.state.wrapping_add(u64::from(byte)));
        byte
    }

    fn bytes(&mut self, count: u32) -> u64 {
        (0..count).fold(0, |value, _| (value << 8) | u64::from(self.byte()))
    }

    /// Reads few bytes, so that a fuzzer's mutation of one usually changes a choice.
    pub fn below(&mut self, bound: usize) -> usize {
        let width = (bound.ilog2() + 3).div_ceil(8);
        ((u128::from(self.bytes(width)) * bound as u128) >> (8 * width)) as usize
    }

    /// Both ends are included.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high - low + 1)
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == odds - 1
    }

    /// A seed, a tick or an id: often an extreme one.
    pub fn key(&mut self) -> u64 {
        if self.one_in(4) { self.pick(&[0, 1, u64::MAX]) } else { self.bytes(8) }
    }

    pub fn real(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.bytes(3) as f64 / f64::from(1 << 24))
    }

    /// Usually one of the `usual` values, which tie and meet limits exactly; otherwise any from `low` to `high`.
    pub fn number(&mut self, usual: &[f32], low: f64, high: f64) -> f32 {
        if self.one_in(4) { self.real(low, high) as f32 } else { self.pick(usual) }
    }

    pub fn yaw(&mut self) -> f32 {
        if self.one_in(20) {
            return self.pick(&[-0.0, 360.0, -450.0, 1e-20, 36_090.0, 1e9, f32::MAX, f32::MIN]);
        }
        self.number(&[0.0, 0.0, 90.0, 180.0, 180.0, -90.0, 270.0, 45.0, -135.0], -360.0, 360.0)
    }

    /// Sometimes a ground vector to replace a yaw, of any length that may be stored.
    pub fn facing(&mut self) -> Option<[f32; 2]> {
        self.maybe(6, |dice| {
            let any = [dice.real(-1.0, 1.0) as f32, dice.pick(&[-0.7, 0.3])];
            let direction = dice.pick(&[[1.0, 0.0], [0.0, -1.0], [-1.0, 1.0], [3.0, 4.0], any, any]);
            let scale = dice.pick(&[1.0, 1.0, 0.1, 250.0, 1e-14, 1e14]);
            direction.map(|part| part * scale)
        })
    }

    /// The radius of a search.
    pub fn range(&mut self) -> f32 {
        if self.one_in(8) {
            return self.pick(&[0.0, 0.01, 1.0, 5_000.0, 1e7, 6e7, 1e9]);
        }
        self.number(&[100.0, 200.0, 250.0, 300.0, 400.0, 400.0, 500.0], 50.0, 800.0)
    }

    pub fn half_angle(&mut self) -> f32 {
        if self.one_in(8) {
            return self.pick(&[0.0, 0.001, 90.0f32.next_down(), 90.0f32.next_up(), 180.0f32.next_down(), 270.0]);
        }
        self.number(&[180.0, 180.0, 180.0, 180.0, 135.0, 90.0, 90.0, 45.0], 0.0, 180.0)
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    pub fn pick_from<T>(&mut self, mut options: impl ExactSizeIterator<Item = T>) -> T {
        let index = self.below(options.len());
        options.nth(index).expect("the index is below the length")
    }

    pub fn maybe<T>(&mut self, odds: usize, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.one_in(odds).then(|| make(self))
    }

    /// From `fewest` to `most` items.
    pub fn several<T>(&mut self, fewest: usize, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.between(fewest, most)).map(|_| make(self)).collect()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
