//! What a C host would write for itself.

use std::collections::HashMap;
use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};
use std::sync::Mutex;

use fracas_c::*;

pub type Kernel = *mut FracasKernel;

/// Puts an enum or a bool in a field, or passes it.
pub use std::mem::MaybeUninit as Given;

pub fn message() -> String {
    unsafe { CStr::from_ptr(fracas_message()) }.to_str().unwrap().to_owned()
}

#[track_caller]
pub fn ok(status: FracasStatus) {
    assert_eq!(status, FracasStatus::Ok, "{}", message());
}

/// The one result of a call that must work.
#[track_caller]
pub fn got<T>(call: impl FnOnce(*mut T) -> FracasStatus) -> T {
    let mut result = Given::uninit();
    ok(call(result.as_mut_ptr()));
    unsafe { result.assume_init() }
}

/// The results of a call that must work, which is first asked for their count.
#[track_caller]
pub fn listed<T>(call: impl Fn(*mut T, usize, *mut usize) -> FracasStatus) -> Vec<T> {
    let mut count = usize::MAX;
    let status = call(null_mut(), 0, &mut count);
    assert_eq!(status, if count == 0 { FracasStatus::Ok } else { FracasStatus::ShortBuffer }, "{}", message());
    let mut items = Vec::with_capacity(count);
    ok(call(items.as_mut_ptr(), count, null_mut()));
    unsafe { items.set_len(count) };
    items
}

#[track_caller]
pub fn text(call: impl Fn(*mut c_char, usize, *mut usize) -> FracasStatus) -> String {
    let bytes: Vec<u8> = listed(call).into_iter().map(|byte| byte as u8).collect();
    CStr::from_bytes_with_nul(&bytes).unwrap().to_str().unwrap().to_owned()
}

/// A kernel that is destroyed when this is dropped.
pub struct Owned(pub Kernel);

impl Owned {
    pub fn new(def: FracasKernelDef) -> Self {
        Self(got(|kernel| unsafe { fracas_create(FRACAS_ABI_VERSION, &def, kernel) }))
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        ok(unsafe { fracas_destroy(self.0) });
    }
}

pub fn usual() -> FracasKernelDef {
    fracas_default_kernel_def(fracas_frame_unreal())
}

pub unsafe fn add_text(kernel: Kernel, text: &str) -> FracasStatus {
    fracas_add_text(kernel, c"moves".as_ptr(), text.as_ptr().cast(), text.len())
}

pub unsafe fn set_named(kernel: Kernel, name: &CStr) -> FracasSet {
    got(|set| fracas_get_set(kernel, name.as_ptr(), set))
}

pub fn at(x: f64, y: f64) -> FracasPose {
    FracasPose { position: [x, y, 0.0].into(), facing: [1.0, 0.0, 0.0].into() }
}

pub unsafe fn insert(kernel: Kernel, id: u32, pose: FracasPose) {
    ok(fracas_insert(kernel, &FracasBody { pose, ..fracas_default_body(id) }, null(), 0));
}

pub unsafe fn find(kernel: Kernel, requests: &[FracasRequest]) -> Vec<FracasAnswer> {
    answered(requests, |answers| fracas_find(kernel, requests.as_ptr(), requests.len(), answers, requests.len()))
}

pub unsafe fn pair(kernel: Kernel, requests: &[FracasRequest], seed: u64, tick: u64) -> Vec<FracasAnswer> {
    answered(requests, |out| fracas_pair(kernel, requests.as_ptr(), requests.len(), seed, tick, out, requests.len()))
}

unsafe fn answered(
    requests: &[FracasRequest],
    call: impl FnOnce(*mut FracasAnswer) -> FracasStatus,
) -> Vec<FracasAnswer> {
    let mut answers = Vec::with_capacity(requests.len());
    ok(call(answers.as_mut_ptr()));
    answers.set_len(requests.len());
    answers
}

pub fn column<T>(values: &[T]) -> FracasColumn {
    fracas_column(values.as_ptr().cast(), size_of::<T>(), size_of::<T>())
}

/// A host's allocator, which checks that each block comes back once and as it went out.
#[derive(Default)]
pub struct Ledger {
    pub live: Mutex<HashMap<usize, (usize, usize)>>,
    pub calls: Mutex<usize>,
}

impl Ledger {
    pub fn allocator(&self) -> FracasAllocator {
        unsafe extern "C" fn allocate(ledger: *mut c_void, size: usize, alignment: usize) -> *mut c_void {
            assert!((16..=4096).contains(&alignment) && size.is_multiple_of(alignment));
            let block = std::alloc::alloc(std::alloc::Layout::from_size_align(size, alignment).unwrap());
            let ledger = &*ledger.cast::<Ledger>();
            ledger.live.lock().unwrap().insert(block.addr(), (size, alignment));
            *ledger.calls.lock().unwrap() += 1;
            block.cast()
        }
        unsafe extern "C" fn deallocate(ledger: *mut c_void, block: *mut c_void, size: usize, alignment: usize) {
            assert_eq!((*ledger.cast::<Ledger>()).live.lock().unwrap().remove(&block.addr()), Some((size, alignment)));
            std::alloc::dealloc(block.cast(), std::alloc::Layout::from_size_align(size, alignment).unwrap());
        }
        let context = std::ptr::from_ref(self).cast_mut().cast();
        FracasAllocator { context, allocate: Some(allocate), deallocate: Some(deallocate) }
    }
}
