//! What a back end offers: only operations whose results are the same on every CPU.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use super::Record;

/// A back end. Holding a value of it proves that the CPU has its instructions.
pub(crate) trait Lanes: Copy + Send + Sync + 'static {
    const COUNT: usize;
    type F: Floats<Self>;
    type I: Ints<Self>;
    type M: Mask<Self>;

    fn vectorize<R>(self, body: impl FnOnce() -> R) -> R;
    fn float(self, value: f32) -> Self::F;
    fn int(self, value: i32) -> Self::I;
    /// The mask with lane `n` set where bit `n` is.
    fn mask(self, bits: u32) -> Self::M;
    /// The first [`COUNT`](Self::COUNT) values of a slice.
    fn load(self, values: &[i32]) -> Self::I;
    /// One record for each lane, as one vector for each of the four fields.
    fn transpose<'a>(self, record: impl Fn(usize) -> &'a Record) -> [Self::I; 4];

    /// Asks for the cache line that a value starts in, where the back end can.
    #[cfg_attr(optimized, inline(always))]
    fn prefetch<T>(self, _value: &T) {}

    /// Each lane's own number.
    #[cfg_attr(optimized, inline(always))]
    fn iota(self) -> Self::I {
        self.load(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
    }

    /// The first `count` lanes, or all of them.
    #[cfg_attr(optimized, inline(always))]
    fn first(self, count: usize) -> Self::M {
        self.iota().lt(self.int(count as i32))
    }

    #[cfg_attr(optimized, inline(always))]
    fn none(self) -> Self::M {
        self.mask(0)
    }

    /// The first records of a slice that is not empty, with the last repeated in any lanes left over.
    #[cfg_attr(optimized, inline(always))]
    fn gather_first(self, records: &[Record]) -> [Self::I; 4] {
        match records.get(..Self::COUNT) {
            Some(whole) => self.transpose(
                #[cfg_attr(optimized, inline(always))]
                |lane| &whole[lane],
            ),
            None => self.gather(records, self.iota()),
        }
    }

    /// The value at each lane's index, in a padded slice.
    #[cfg_attr(optimized, inline(always))]
    fn gather_words(self, table: &[u32], indices: Self::I) -> Self::I {
        let [first, ..] = self.gather_spaced(bytemuck::cast_slice(table), indices, 1);
        first
    }

    /// The value at each lane's index times `spacing`, or 0 past the end.
    #[cfg_attr(optimized, inline(always))]
    fn gather_each(self, table: &[i32], indices: Self::I, spacing: usize) -> Self::I {
        let mut values = self.int(0);
        for (value, &index) in values.lanes_mut().iter_mut().zip(indices.lanes()) {
            *value = table.get((index as u32 as usize).wrapping_mul(spacing)).copied().unwrap_or(0);
        }
        values
    }

    /// The records at each lane's index. An index out of range reads another, so idle lanes may hold anything.
    #[cfg_attr(optimized, inline(always))]
    fn gather(self, table: &[Record], indices: Self::I) -> [Self::I; 4] {
        self.gather_spaced(table.as_flattened(), indices, 4)
    }

    /// The four values that start at each lane's index times `spacing`, or the last four if there are none there.
    #[cfg_attr(optimized, inline(always))]
    #[allow(unsafe_code, reason = "checking each lane's bounds apart takes three times the instructions of the load")]
    fn gather_spaced(self, values: &[i32], indices: Self::I, spacing: usize) -> [Self::I; 4] {
        let last = (values.len().checked_sub(4).expect("there is a record to read") / spacing)
            .min(i32::MAX as usize / spacing);
        let starts = indices.max(self.int(0)).min(self.int(last as i32)) * self.int(spacing as i32);
        let starts = starts.lanes();
        self.transpose(
            #[cfg_attr(optimized, inline(always))]
            |lane| {
                // SAFETY: it reads through a reference. Being volatile, it stays one load, where the compiler would
                // otherwise shuffle each lane out of the register.
                let start = unsafe { std::ptr::read_volatile(&starts[lane]) } as u32 as usize;
                // SAFETY: every start is from 0 to `last * spacing`, which is at most `values.len() - 4`, and a record
                // has the alignment of its values.
                unsafe { &*values.as_ptr().add(start).cast::<Record>() }
            },
        )
    }
}

/// A vector of `f32`. No lane is ever NaN.
pub(crate) trait Floats<S: Lanes>:
    Copy
    + Send
    + Sync
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    fn sqrt(self) -> Self;
    fn abs(self) -> Self;
    /// CPUs disagree only on the sign of a zero, which no formula reads.
    fn min(self, other: Self) -> Self;
    /// See [`min`](Self::min).
    fn max(self, other: Self) -> Self;
    fn lt(self, other: Self) -> S::M;
    fn le(self, other: Self) -> S::M;
    fn eq(self, other: Self) -> S::M;
    fn smallest(self) -> f32;
    /// [`min`](Self::min) of values with no sign bit, by whichever instruction leaves the adders freer.
    fn min_unsigned(self, other: Self) -> Self;
    /// Rounds toward zero. The value must fit.
    fn truncate(self) -> S::I;
    /// The same bits, read as integers.
    fn as_int(self) -> S::I;
    fn lanes(&self) -> &[f32];
    fn lanes_mut(&mut self) -> &mut [f32];
}

/// A vector of `i32`, with wrapping arithmetic.
pub(crate) trait Ints<S: Lanes>:
    Copy + Send + Sync + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + BitAnd<Output = Self>
{
    /// Shifts the sign in.
    fn shift_right(self, bits: u32) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn smallest(self) -> i32;
    fn largest(self) -> i32;
    fn lt(self, other: Self) -> S::M;
    fn eq(self, other: Self) -> S::M;
    fn to_float(self) -> S::F;
    /// The same bits, read as floats.
    fn as_float(self) -> S::F;
    /// Moves the lanes of `keep` to the front, in order.
    fn compress(self, keep: S::M) -> Self;
    fn lanes(&self) -> &[i32];
    fn lanes_mut(&mut self) -> &mut [i32];

    /// Overwrites the first [`Lanes::COUNT`] values of a slice.
    #[cfg_attr(optimized, inline(always))]
    fn store(self, out: &mut [i32]) {
        out[..S::COUNT].copy_from_slice(self.lanes());
    }
}

/// A vector of booleans.
pub(crate) trait Mask<S: Lanes>:
    Copy + Send + Sync + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    fn select(self, if_set: S::F, if_clear: S::F) -> S::F;
    fn select_int(self, if_set: S::I, if_clear: S::I) -> S::I;
    fn bits(self) -> u32;

    #[cfg_attr(optimized, inline(always))]
    fn any(self) -> bool {
        self.bits() != 0
    }

    #[cfg_attr(optimized, inline(always))]
    fn count(self) -> usize {
        self.bits().count_ones() as usize
    }

    #[cfg_attr(optimized, inline(always))]
    fn has(self, lane: usize) -> bool {
        self.bits() >> lane & 1 == 1
    }

    /// The numbers of the set lanes, in order.
    #[cfg_attr(optimized, inline(always))]
    fn each(self) -> SetBits {
        SetBits(self.bits())
    }
}

/// The places of a word's set bits, lowest first.
pub(crate) struct SetBits(pub u32);

impl Iterator for SetBits {
    type Item = usize;

    #[cfg_attr(optimized, inline(always))]
    fn next(&mut self) -> Option<usize> {
        let rest = self.0;
        self.0 &= rest.wrapping_sub(1);
        (rest != 0).then_some(rest.trailing_zeros() as usize)
    }
}
