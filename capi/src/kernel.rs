//! A kernel's life, and the way into one.

use std::alloc::Layout;
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::sync::{RwLock, TryLockError};

use bytemuck::CheckedBitPattern;
use fracas_kernel::{Answer, Area, Backend, Frame, Gathered, Kernel, Pick, SetId};

use crate::answers::RowActions;
use crate::arguments::{Out, SEAL, check_seal, choice, pointer, value};
use crate::heap::{self, Heap};
use crate::hooks::HostHooks;
use crate::jobs::{FracasJobs, HostJobs};
use crate::memory::{FracasAllocator, Source};
use crate::space::FracasFrame;
use crate::status::{Failure, FracasStatus, Outcome, Within, guarded};

/// Goes up whenever a struct or a function changes so that programs must be compiled again.
pub const FRACAS_ABI_VERSION: u32 = 1;

/// An instruction set. All give the same answers.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub enum FracasBackend {
    /// The fastest that this CPU has.
    Best = 0,
    /// SSE2 or NEON.
    Portable = 1,
    /// On x86-64.
    Avx2 = 2,
    /// On x86-64, from Ice Lake and Zen 4 on.
    Avx512 = 3,
}

/// How to make a kernel. Start from `fracas_default_kernel_def`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FracasKernelDef {
    /// The host's axes and units.
    pub frame: FracasFrame,
    /// By default none.
    pub jobs: FracasJobs,
    /// By default the system's.
    pub allocator: FracasAllocator,
    /// One block to allocate now and serve every later call from; see `fracas_bytes_to_reserve`. What does not fit
    /// comes from the allocator. With 0, the default, buffers grow as needed and are then kept.
    pub reserved_bytes: usize,
    /// By default the best.
    pub backend: MaybeUninit<FracasBackend>,
    /// Shows that it came from its default function. Leave it as it is.
    pub seal: u8,
}

/// Definitions, bodies and an index over them, which together answer requests.
pub struct FracasKernel {
    pub(crate) heap: NonNull<Heap>,
    /// Never waited for. It turns a call from a callback, from a second thread or after a panic into a status.
    state: RwLock<State>,
}

pub(crate) struct State {
    pub kernel: Kernel,
    pub hooks: HostHooks,
    pub row_actions: RowActions,
    pub scratch: Scratch,
}

/// Kept from call to call, so that a warm frame allocates nothing.
#[derive(Default)]
pub(crate) struct Scratch {
    pub answers: Vec<Answer>,
    pub picks: Vec<Pick>,
    pub ids: Vec<u32>,
    pub sets: Vec<SetId>,
    pub areas: Vec<Area>,
    pub gathered: Gathered,
}

/// The library's release, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn fracas_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Given `FRACAS_ABI_VERSION`, says whether the library matches this header. Call it before anything else wherever
/// the shared library could have been replaced. Its signature never changes.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_check_version(abi_version: u32) -> FracasStatus {
    guarded(|| check_version(abi_version))
}

fn check_version(header: u32) -> Outcome {
    let cause = format_args!("the header has ABI version {header}, and the library has {FRACAS_ABI_VERSION}");
    if header == FRACAS_ABI_VERSION { Ok(()) } else { Err(Failure::new(FracasStatus::WrongVersion, cause)) }
}

/// Settings for a kernel in a frame such as `fracas_frame_unity()`, with no threads and the system's allocator.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_default_kernel_def(frame: FracasFrame) -> FracasKernelDef {
    FracasKernelDef {
        frame,
        jobs: FracasJobs::default(),
        allocator: FracasAllocator::default(),
        reserved_bytes: 0,
        backend: MaybeUninit::new(FracasBackend::Best),
        seal: SEAL,
    }
}

/// Makes an empty kernel. Pass `FRACAS_ABI_VERSION` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_create(
    abi_version: u32,
    def: *const FracasKernelDef,
    kernel: *mut *mut FracasKernel,
) -> FracasStatus {
    guarded(|| {
        check_version(abi_version)?;
        let (def, out) = (value(def, "def")?, Out::required(kernel, "kernel")?);
        out.write(create(&def).within("def")?)
    })
}

unsafe fn create(def: &FracasKernelDef) -> Outcome<*mut FracasKernel> {
    check_seal(def.seal, "fracas_default_kernel_def")?;
    let (frame, jobs, source) = (def.frame.checked()?, HostJobs::new(def.jobs)?, Source::new(def.allocator)?);
    let backend = match choice(def.backend, "backend")? {
        FracasBackend::Best => Backend::best(),
        FracasBackend::Portable => Backend::Portable,
        FracasBackend::Avx2 => Backend::Avx2,
        FracasBackend::Avx512 => Backend::Avx512,
    };
    let out_of_memory = || Failure::new(FracasStatus::OutOfMemory, "the allocator has no memory for it");
    let (heap, block) =
        Heap::with_block(source, def.reserved_bytes, Layout::new::<FracasKernel>()).ok_or_else(out_of_memory)?;
    // SAFETY: the global allocator gave the block with this layout.
    let block = Box::from_raw(block.cast::<MaybeUninit<FracasKernel>>().as_ptr());
    let state = heap::enter(Some(heap), || State::new(frame, backend, jobs))?;
    Ok(Box::into_raw(Box::write(block, FracasKernel { heap, state: RwLock::new(state) })))
}

impl State {
    fn new(frame: Frame, backend: Backend, jobs: HostJobs) -> Outcome<Self> {
        let mut kernel = Kernel::new(frame);
        kernel.set_backend(backend).within("backend")?;
        kernel.set_executor(jobs);
        let (hooks, row_actions, scratch) = Default::default();
        Ok(Self { kernel, hooks, row_actions, scratch })
    }
}

/// Frees a kernel and all its memory. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_destroy(kernel: *mut FracasKernel) -> FracasStatus {
    guarded(|| {
        if !kernel.is_null() {
            if let Err(busy @ TryLockError::WouldBlock) = pointer(kernel, "kernel")?.as_ref().state.try_write() {
                return Err(busy.into());
            }
            drop(Box::from_raw(kernel));
        }
        Ok(())
    })
}

/// The instruction set that a kernel runs on, which is never `FRACAS_BACKEND_BEST`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fracas_get_backend(kernel: *const FracasKernel, backend: *mut FracasBackend) -> FracasStatus {
    reading(kernel, |kernel| {
        Out::required(backend, "backend")?.write(match kernel.backend() {
            Backend::Portable => FracasBackend::Portable,
            Backend::Avx2 => FracasBackend::Avx2,
            Backend::Avx512 => FracasBackend::Avx512,
        })
    })
}

/// The body of a call that any number of threads may make at once.
pub(crate) unsafe fn reading(kernel: *const FracasKernel, body: impl FnOnce(&Kernel) -> Outcome) -> FracasStatus {
    entering(kernel, |state| body(&state.try_read()?.kernel))
}

/// The body of a call that needs the kernel to itself.
pub(crate) unsafe fn changing(kernel: *mut FracasKernel, body: impl FnOnce(&mut State) -> Outcome) -> FracasStatus {
    entering(kernel, |state| body(&mut *state.try_write()?))
}

unsafe fn entering(kernel: *const FracasKernel, body: impl FnOnce(&RwLock<State>) -> Outcome) -> FracasStatus {
    match pointer(kernel, "kernel").map(|kernel| kernel.as_ref()) {
        Ok(kernel) => heap::enter(Some(kernel.heap), || guarded(|| body(&kernel.state))),
        Err(failure) => guarded(|| Err(failure)),
    }
}

impl<Guard> From<TryLockError<Guard>> for Failure {
    fn from(error: TryLockError<Guard>) -> Self {
        match error {
            TryLockError::WouldBlock => Self::new(
                FracasStatus::InUse,
                "another call is using this kernel: a callback, or a second thread, must not call into it",
            ),
            TryLockError::Poisoned(_) => {
                Self::new(FracasStatus::Panicked, "an earlier call met a fault in Fracas; destroy this kernel")
            }
        }
    }
}

#[cfg(test)]
mod tests;
