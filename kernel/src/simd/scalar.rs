//! One lane, so that a single asker's sums use the very formulas that vectors do.

use std::hint::select_unpredictable;
use std::num::Wrapping;
use std::slice;

use super::{Floats, Ints, Lanes, Mask, Record, inline_methods};

#[derive(Clone, Copy)]
pub(crate) struct Scalar;

type Int = Wrapping<i32>;

impl Lanes for Scalar {
    const COUNT: usize = 1;
    type F = f32;
    type I = Int;
    type M = bool;

    #[cfg_attr(optimized, inline(always))]
    fn vectorize<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    inline_methods! {
        fn float(self, value: f32) -> f32 = value;
        fn int(self, value: i32) -> Int = Wrapping(value);
        fn mask(self, bits: u32) -> bool = bits & 1 == 1;
        fn load(self, values: &[i32]) -> Int = Wrapping(values[0]);
    }

    #[cfg_attr(optimized, inline(always))]
    fn transpose<'a>(self, record: impl Fn(usize) -> &'a Record) -> [Int; 4] {
        record(0).map(Wrapping)
    }
}

impl Floats<Scalar> for f32 {
    inline_methods! {
        fn sqrt(self) -> Self = self.sqrt();
        fn abs(self) -> Self = self.abs();
        fn min(self, other: Self) -> Self = if self < other { self } else { other };
        fn max(self, other: Self) -> Self = if self > other { self } else { other };
        fn lt(self, other: Self) -> bool = self < other;
        fn le(self, other: Self) -> bool = self <= other;
        fn eq(self, other: Self) -> bool = self == other;
        fn smallest(self) -> f32 = self;
        fn min_unsigned(self, other: Self) -> Self = Floats::min(self, other);
        fn truncate(self) -> Int = Wrapping(self as i32);
        fn as_int(self) -> Int = Wrapping(self.to_bits().cast_signed());
        fn lanes(&self) -> &[f32] = slice::from_ref(self);
        fn lanes_mut(&mut self) -> &mut [f32] = slice::from_mut(self);
    }
}

impl Ints<Scalar> for Int {
    inline_methods! {
        fn shift_right(self, bits: u32) -> Self = Wrapping(self.0 >> bits);
        fn shift_left(self, bits: u32) -> Self = Wrapping(self.0 << bits);
        fn min(self, other: Self) -> Self = Ord::min(self, other);
        fn max(self, other: Self) -> Self = Ord::max(self, other);
        fn smallest(self) -> i32 = self.0;
        fn largest(self) -> i32 = self.0;
        fn lt(self, other: Self) -> bool = self < other;
        fn eq(self, other: Self) -> bool = self == other;
        fn to_float(self) -> f32 = self.0 as f32;
        fn as_float(self) -> f32 = f32::from_bits(self.0.cast_unsigned());
        fn compress(self, _keep: bool) -> Self = self;
        fn lanes(&self) -> &[i32] = slice::from_ref(&self.0);
        fn lanes_mut(&mut self) -> &mut [i32] = slice::from_mut(&mut self.0);
    }
}

impl Mask<Scalar> for bool {
    inline_methods! {
        fn select(self, if_set: f32, if_clear: f32) -> f32 = if self { if_set } else { if_clear };
        fn select_int(self, if_set: Int, if_clear: Int) -> Int = select_unpredictable(self, if_set, if_clear);
        fn bits(self) -> u32 = self.into();
    }
}
