//! Scratch buffers. They never shrink, keep what they hold, and always have room to spill a vector past their end.

use bytemuck::{Pod, Zeroable};

use crate::simd::MAX_LANES;

/// A buffer of at least `len` values and its padding.
#[inline(always)]
pub(crate) fn room<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len + MAX_LANES {
        grow(buffer, len + 2 * MAX_LANES, T::default());
    }
    buffer
}

#[cold]
fn grow<T: Copy>(buffer: &mut Vec<T>, len: usize, value: T) {
    // The margin spares a crowd that drifts from frame to frame any further growth.
    let len = len + len / 16;
    buffer.reserve_exact(len - buffer.len());
    buffer.resize(len, value);
}

/// A buffer for short lists that are written by overlapping vector stores.
///
/// Such a store is several times slower across a page boundary, and one that the allocator happened to put near the
/// start would slow every list.
#[derive(Default)]
pub(crate) struct Paged(Vec<Page>);

const PAGE: usize = 1024;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(4096))]
struct Page([i32; PAGE]);

impl Paged {
    /// At least `len` values and its padding.
    #[inline(always)]
    pub fn room(&mut self, len: usize) -> &mut [i32] {
        if self.0.len() * PAGE < len + MAX_LANES {
            grow(&mut self.0, (len + MAX_LANES).div_ceil(PAGE), Page::zeroed());
        }
        bytemuck::cast_slice_mut(&mut self.0)
    }

    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [i32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }

    #[inline(always)]
    pub fn values(&self) -> &[i32] {
        bytemuck::cast_slice(&self.0)
    }
}
