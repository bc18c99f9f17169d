//! AVX2 and AVX-512 through `fearless_simd`, chosen at run time.

use std::arch::x86_64::*;

use bytemuck::cast;
use fearless_simd::{self as fs, Bytes, Level, Select, Simd, SimdBase, SimdFloat, SimdInt, SimdInto, SimdMask};

use super::{Floats, Ints, Lanes, Mask, Record, inline_methods};

macro_rules! backend {
    ($name:ident, $detect:ident, $count:literal, $floats:ident, $ints:ident, $mask:ident, $transpose:ident) => {
        #[derive(Clone, Copy)]
        pub(crate) struct $name(fs::$name);

        impl $name {
            pub fn detect() -> Option<Self> {
                Level::new().$detect().map(Self)
            }
        }

        impl Lanes for $name {
            const COUNT: usize = $count;
            type F = fs::$floats<fs::$name>;
            type I = fs::$ints<fs::$name>;
            type M = fs::$ints<fs::$name>;

            #[inline(never)]
            fn vectorize<R>(self, body: impl FnOnce() -> R) -> R {
                self.0.vectorize(body)
            }

            inline_methods! {
                fn float(self, value: f32) -> Self::F = SimdBase::splat(self.0, value);
                fn int(self, value: i32) -> Self::I = SimdBase::splat(self.0, value);
                fn mask(self, bits: u32) -> Self::M = fs::$mask::from_bitmask(self.0, bits.into()).to_vector();
                fn load(self, values: &[i32]) -> Self::I = SimdBase::from_slice(self.0, &values[..$count]);
            }

            #[cfg_attr(optimized, inline(always))]
            fn prefetch<T>(self, value: &T) {
                fs::kernel!(
                    #[cfg_attr(optimized, inline(always))]
                    fn fetch(_token: $name, address: *const i8) {
                        _mm_prefetch::<_MM_HINT_T0>(address);
                    }
                );
                fetch(self.0, std::ptr::from_ref(value).cast());
            }

            #[cfg_attr(optimized, inline(always))]
            fn transpose<'a>(self, record: impl Fn(usize) -> &'a Record) -> [Self::I; 4] {
                let mut records = [cast([0; 4]); $count];
                for (lane, loaded) in records.iter_mut().enumerate() {
                    *loaded = cast(*record(lane));
                }
                let [a, b, c, d] = $transpose(self.0, records);
                [a.simd_into(self.0), b.simd_into(self.0), c.simd_into(self.0), d.simd_into(self.0)]
            }
        }

        impl Floats<$name> for fs::$floats<fs::$name> {
            inline_methods! {
                fn sqrt(self) -> Self = SimdFloat::sqrt(self);
                fn abs(self) -> Self = SimdBase::abs(self);
                fn min(self, other: Self) -> Self = SimdBase::min(self, other);
                fn max(self, other: Self) -> Self = SimdBase::max(self, other);
                fn lt(self, other: Self) -> fs::$ints<fs::$name> = self.simd_lt(other).to_vector();
                fn le(self, other: Self) -> fs::$ints<fs::$name> = self.simd_le(other).to_vector();
                fn eq(self, other: Self) -> fs::$ints<fs::$name> = self.simd_eq(other).to_vector();
                fn smallest(self) -> f32 = self.reduce_min();
                fn min_unsigned(self, other: Self) -> Self = Self::from_bits(self.to_bits().min(other.to_bits()));
                fn as_int(self) -> fs::$ints<fs::$name> = self.bitcast();
                fn truncate(self) -> fs::$ints<fs::$name> = self.to_int();
                fn lanes(&self) -> &[f32] = self.as_slice();
                fn lanes_mut(&mut self) -> &mut [f32] = self.as_mut_slice();
            }
        }

        impl Ints<$name> for fs::$ints<fs::$name> {
            inline_methods! {
                fn shift_right(self, bits: u32) -> Self = self >> bits;
                fn shift_left(self, bits: u32) -> Self = self << bits;
                fn min(self, other: Self) -> Self = SimdBase::min(self, other);
                fn max(self, other: Self) -> Self = SimdBase::max(self, other);
                fn smallest(self) -> i32 = self.reduce_min();
                fn largest(self) -> i32 = self.reduce_max();
                fn lt(self, other: Self) -> fs::$ints<fs::$name> = self.simd_lt(other).to_vector();
                fn eq(self, other: Self) -> fs::$ints<fs::$name> = self.simd_eq(other).to_vector();
                fn to_float(self) -> fs::$floats<fs::$name> = SimdInt::to_float(self);
                fn as_float(self) -> fs::$floats<fs::$name> = self.bitcast();
                fn compress(self, keep: fs::$ints<fs::$name>) -> Self = SimdBase::compress(self, fs::$mask::from_vector(keep));
                fn lanes(&self) -> &[i32] = self.as_slice();
                fn lanes_mut(&mut self) -> &mut [i32] = self.as_mut_slice();
            }
        }

        impl Mask<$name> for fs::$ints<fs::$name> {
            inline_methods! {
                fn select(self, if_set: fs::$floats<fs::$name>, if_clear: fs::$floats<fs::$name>)
                    -> fs::$floats<fs::$name> = Select::select(fs::$mask::from_vector(self), if_set, if_clear);
                fn select_int(self, if_set: fs::$ints<fs::$name>, if_clear: fs::$ints<fs::$name>)
                    -> fs::$ints<fs::$name> = Select::select(fs::$mask::from_vector(self), if_set, if_clear);
                fn bits(self) -> u32 = fs::$mask::from_vector(self).to_bitmask() as u32;
            }
        }
    };
}

backend!(Avx2, as_avx2, 8, f32x8, i32x8, mask32x8, transpose_8);
backend!(Avx512, as_avx512, 16, f32x16, i32x16, mask32x16, transpose_16);

/// Transposes the 4×4 block in each 128-bit part of four vectors.
macro_rules! transpose_blocks {
    ($a:expr, $b:expr, $c:expr, $d:expr; $low_32:ident, $high_32:ident, $low_64:ident, $high_64:ident) => {{
        let (a, b, c, d) = ($a, $b, $c, $d);
        let (ab_low, ab_high, cd_low, cd_high) = ($low_32(a, b), $high_32(a, b), $low_32(c, d), $high_32(c, d));
        [$low_64(ab_low, cd_low), $high_64(ab_low, cd_low), $low_64(ab_high, cd_high), $high_64(ab_high, cd_high)]
    }};
}

fs::kernel!(
    #[cfg_attr(optimized, inline(always))]
    fn transpose_8(_avx2: Avx2, records: [__m128i; 8]) -> [__m256i; 4] {
        let column = |n: usize| _mm256_set_m128i(records[n + 4], records[n]);
        transpose_blocks!(column(0), column(1), column(2), column(3);
            _mm256_unpacklo_epi32, _mm256_unpackhi_epi32, _mm256_unpacklo_epi64, _mm256_unpackhi_epi64)
    }
);

fs::kernel!(
    #[cfg_attr(optimized, inline(always))]
    fn transpose_16(_avx512: Avx512, records: [__m128i; 16]) -> [__m512i; 4] {
        let column = |n: usize| {
            let low = _mm512_castsi256_si512(_mm256_set_m128i(records[n + 4], records[n]));
            _mm512_inserti64x4::<1>(low, _mm256_set_m128i(records[n + 12], records[n + 8]))
        };
        transpose_blocks!(column(0), column(1), column(2), column(3);
            _mm512_unpacklo_epi32, _mm512_unpackhi_epi32, _mm512_unpacklo_epi64, _mm512_unpackhi_epi64)
    }
);
