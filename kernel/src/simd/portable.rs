//! Four lanes through `wide`, in whatever instructions the build targets.

use bytemuck::cast;
use wide::{f32x4, i32x4};

use super::{Floats, Ints, Lanes, Mask, Record, inline_methods};

#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Lanes for Portable {
    const COUNT: usize = 4;
    type F = f32x4;
    type I = i32x4;
    type M = i32x4;

    #[inline(never)]
    fn vectorize<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    inline_methods! {
        fn float(self, value: f32) -> f32x4 = f32x4::splat(value);
        fn int(self, value: i32) -> i32x4 = i32x4::splat(value);
        fn load(self, values: &[i32]) -> i32x4 = i32x4::from_array(*values.first_chunk().expect("the slice is padded"));
        fn mask(self, bits: u32) -> i32x4 = {
            let lane_bits = i32x4::from_array([1, 2, 4, 8]);
            (i32x4::splat(bits as i32) & lane_bits).simd_eq(lane_bits)
        };
    }

    #[cfg_attr(optimized, inline(always))]
    fn transpose<'a>(self, record: impl Fn(usize) -> &'a Record) -> [i32x4; 4] {
        i32x4::transpose(cast([*record(0), *record(1), *record(2), *record(3)]))
    }
}

impl Floats<Portable> for f32x4 {
    inline_methods! {
        fn sqrt(self) -> Self = self.sqrt();
        fn abs(self) -> Self = self.abs();
        fn min(self, other: Self) -> Self = self.fast_min(other);
        fn max(self, other: Self) -> Self = self.fast_max(other);
        fn lt(self, other: Self) -> i32x4 = cast(self.simd_lt(other));
        fn le(self, other: Self) -> i32x4 = cast(self.simd_le(other));
        fn eq(self, other: Self) -> i32x4 = cast(self.simd_eq(other));
        fn smallest(self) -> f32 = self.fast_reduce_min();
        fn min_unsigned(self, other: Self) -> Self = self.fast_min(other);
        fn as_int(self) -> i32x4 = cast(self);
        fn truncate(self) -> i32x4 = self.fast_trunc_int();
        fn lanes(&self) -> &[f32] = self.as_array();
        fn lanes_mut(&mut self) -> &mut [f32] = self.as_mut_array();
    }
}

impl Ints<Portable> for i32x4 {
    inline_methods! {
        fn shift_right(self, bits: u32) -> Self = self >> bits;
        fn shift_left(self, bits: u32) -> Self = self << bits;
        fn min(self, other: Self) -> Self = self.min(other);
        fn max(self, other: Self) -> Self = self.max(other);
        fn smallest(self) -> i32 = self.reduce_min();
        fn largest(self) -> i32 = self.reduce_max();
        fn lt(self, other: Self) -> i32x4 = self.simd_lt(other);
        fn eq(self, other: Self) -> i32x4 = self.simd_eq(other);
        fn to_float(self) -> f32x4 = f32x4::from_i32x4(self);
        fn as_float(self) -> f32x4 = cast(self);
        fn lanes(&self) -> &[i32] = self.as_array();
        fn lanes_mut(&mut self) -> &mut [i32] = self.as_mut_array();
    }

    /// SSE2 has no variable shuffle, so each half closes its own gap and then the halves close theirs.
    #[cfg_attr(optimized, inline(always))]
    fn compress(self, keep: i32x4) -> Self {
        let [_, b, _, d] = self.to_array();
        let [a, b, c, d] = keep.select(self, i32x4::from_array([b, b, d, d])).to_array();
        let [keep_a, keep_b, ..] = keep.to_array().map(i32x4::splat);
        let with_gap = (keep_a | keep_b).select(i32x4::from_array([a, c, d, d]), i32x4::from_array([c, d, d, d]));
        (keep_a & keep_b).select(i32x4::from_array([a, b, c, d]), with_gap)
    }
}

impl Mask<Portable> for i32x4 {
    inline_methods! {
        fn select(self, if_set: f32x4, if_clear: f32x4) -> f32x4 = cast::<_, f32x4>(self).select(if_set, if_clear);
        fn select_int(self, if_set: i32x4, if_clear: i32x4) -> i32x4 = self.select(if_set, if_clear);
        fn bits(self) -> u32 = self.to_bitmask();
        // SSE2 has no population count either: this constant holds the sixteen answers.
        fn count(self) -> usize = (0x4332_3221_3221_2110_u64 >> (4 * self.to_bitmask()) & 15) as usize;
    }
}
