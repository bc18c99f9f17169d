//! The host's say over memory.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::c_void;
use std::ptr::NonNull;

use crate::arguments::Out;
use crate::heap;
use crate::kernel::{FracasKernel, reading};
use crate::status::{Failure, FracasStatus, Outcome};

type Allocate = unsafe extern "C" fn(*mut c_void, usize, usize) -> *mut c_void;
type Deallocate = unsafe extern "C" fn(*mut c_void, *mut c_void, usize, usize);

/// The host's allocator: both functions, or neither for the system's. With a job system, they are also called from its
/// threads.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct FracasAllocator {
    /// Passed to both functions. It must outlive the kernel.
    pub context: *mut c_void,
    /// `alignment` is a power of two from 16 to 4096, and `size` a multiple of it. Returning NULL fails
    /// `fracas_create`, and in any other call aborts the process, as running out of system memory does.
    pub allocate: Option<unsafe extern "C" fn(context: *mut c_void, size: usize, alignment: usize) -> *mut c_void>,
    /// Gets the size and alignment that the block was allocated with.
    pub deallocate:
        Option<unsafe extern "C" fn(context: *mut c_void, block: *mut c_void, size: usize, alignment: usize)>,
}

/// How much memory a kernel uses.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FracasMemory {
    /// In use now, in the reserve or outside it.
    pub bytes: usize,
    /// The most that has been in use at once.
    pub peak_bytes: usize,
    /// How many blocks have had to come from the allocator, for want of room in the reserve.
    pub allocator_calls: u64,
}

/// A `reserved_bytes` for up to this many bodies, and requests in one batch, with ordinary content.
///
/// Thousands of rows or tags, a pile of bodies on one spot, or a large capture can need more; `fracas_get_memory` tells.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_bytes_to_reserve(bodies: usize, requests: usize) -> usize {
    // About three times what they end up holding, since a buffer that grows leaves a hole behind it.
    const FIXED: usize = 2 << 20;
    const FOR_A_BODY: usize = 400;
    const FOR_A_REQUEST: usize = 500;
    FIXED.saturating_add(bodies.saturating_mul(FOR_A_BODY)).saturating_add(requests.saturating_mul(FOR_A_REQUEST))
}

/// Reports a kernel's memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_get_memory(kernel: *const FracasKernel, memory: *mut FracasMemory) -> FracasStatus {
    reading(kernel, |_| Out::required(memory, "memory")?.write((*kernel).heap.as_ref().usage()))
}

/// Where a heap gets its memory.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    System,
    Host(*mut c_void, Allocate, Deallocate),
}

impl Source {
    /// The functions must do as [`FracasAllocator`] says.
    pub unsafe fn new(allocator: FracasAllocator) -> Outcome<Self> {
        match (allocator.allocate, allocator.deallocate) {
            (None, None) => Ok(Self::System),
            (Some(allocate), Some(deallocate)) => Ok(Self::Host(allocator.context, allocate, deallocate)),
            _ => Err(Failure::bad("allocator", "give both allocate and deallocate, or neither")),
        }
    }

    /// The layout is not empty.
    pub fn allocate(self, layout: Layout) -> Option<NonNull<u8>> {
        // SAFETY: no layout is empty, and whoever made the source vouched for its functions.
        NonNull::new(unsafe {
            match self {
                Self::System => System.alloc(layout),
                Self::Host(context, allocate, _) => {
                    heap::leave(|| allocate(context, layout.size(), layout.align())).cast()
                }
            }
        })
    }

    pub unsafe fn deallocate(self, block: NonNull<u8>, layout: Layout) {
        match self {
            Self::System => System.dealloc(block.as_ptr(), layout),
            Self::Host(context, _, deallocate) => {
                heap::leave(|| deallocate(context, block.as_ptr().cast(), layout.size(), layout.align()));
            }
        }
    }
}
