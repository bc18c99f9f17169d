//! Sends each kernel's allocations to its reserve, and then to its host's allocator.
//!
//! Rust's collections all use one global allocator, so a call [enters](enter) its kernel's heap on its own thread.
//! Each block ends with the address of the heap that it came from, so it can be freed from anywhere, and a heap lives
//! until its last block is freed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::mem::DropGuard;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr::{self, NonNull};

use spin::mutex::SpinMutex;

use crate::memory::{FracasMemory, Source};

/// What any allocator can be asked for: `posix_memalign` refuses less than a pointer's.
const LEAST_ALIGNMENT: usize = 16;

type Reserve = rlsf::Tlsf<'static, u32, u16, 26, 16>;

pub(crate) struct Heap {
    source: Source,
    /// Of the heap itself and then its reserve, which are one block of the source's unless they are static.
    layout: Option<Layout>,
    reserved: Range<usize>,
    // The standard mutex allocates on some systems.
    books: SpinMutex<(Reserve, FracasMemory)>,
}

/// A heap that something keeps alive, or none for the system's.
pub(crate) type HeapRef = Option<NonNull<Heap>>;

thread_local! {
    static CURRENT: Cell<HeapRef> = const { Cell::new(None) };
}

/// Runs `body` with this thread's allocations going to `heap`, which must hold a block for as long.
pub(crate) unsafe fn enter<R>(heap: HeapRef, body: impl FnOnce() -> R) -> R {
    let _restore = DropGuard::new(CURRENT.replace(heap), |outer| CURRENT.set(outer));
    body()
}

/// Runs the host's code, which must not allocate from a kernel's heap if it is written in Rust too.
pub(crate) fn leave<R>(body: impl FnOnce() -> R) -> R {
    // SAFETY: the system's heap is always there.
    unsafe { enter(None, body) }
}

pub(crate) fn current() -> HeapRef {
    CURRENT.get()
}

/// The first time only, runs `body` with its allocations inside the library's own image, so that what it keeps for good
/// belongs to no kernel and goes when the library is unloaded.
pub(crate) fn once_in_image(body: fn()) {
    #[repr(C)]
    struct Room(Heap, [u8; 8192]);
    static mut ROOM: MaybeUninit<Room> = MaybeUninit::uninit();
    static ONCE: spin::Once = spin::Once::new();
    // SAFETY: nothing else touches the room, and it lasts as long as any code that could use it.
    ONCE.call_once(|| unsafe {
        let room = NonNull::new_unchecked(&raw mut ROOM).cast();
        enter(Some(Heap::place(room, size_of::<Heap>()..size_of::<Room>(), Source::System, None)), body);
    });
}

impl Heap {
    /// A heap and its first block, or nothing if the source has no memory for them.
    pub fn with_block(source: Source, reserved_bytes: usize, block: Layout) -> Option<(NonNull<Self>, NonNull<u8>)> {
        let (layout, offset) = Layout::new::<Self>().extend(Layout::array::<u8>(reserved_bytes).ok()?).ok()?;
        let layout = layout.align_to(LEAST_ALIGNMENT).ok()?.pad_to_align();
        let heap = source.allocate(layout)?;
        // SAFETY: the source has just given `layout`, which has room for the heap and then the reserve.
        unsafe {
            // Writing makes the system commit the pages now, and not in some later frame.
            heap.add(offset).write_bytes(0, reserved_bytes);
            let heap = Self::place(heap, offset..offset + reserved_bytes, source, Some(layout));
            let Some(block) = NonNull::new(enter(Some(heap), || Router.alloc(block))) else {
                source.deallocate(heap.cast(), layout);
                return None;
            };
            Some((heap, block))
        }
    }

    /// Puts a heap at the start of some memory, with its reserve in another part of it.
    unsafe fn place(memory: NonNull<u8>, part: Range<usize>, source: Source, layout: Option<Layout>) -> NonNull<Self> {
        let mut reserve = Reserve::new();
        reserve.insert_free_block_ptr(NonNull::slice_from_raw_parts(memory.add(part.start), part.len()));
        let reserved = memory.addr().get() + part.start..memory.addr().get() + part.end;
        memory.cast().write(Self {
            source,
            layout,
            reserved,
            books: SpinMutex::new((reserve, FracasMemory::default())),
        });
        memory.cast()
    }

    pub fn usage(&self) -> FracasMemory {
        self.books.lock().1
    }

    fn allocate(&self, layout: Layout) -> Option<NonNull<u8>> {
        let reserved = self.books.lock().0.allocate(layout);
        let block = reserved.or_else(|| self.source.allocate(layout))?;
        let usage = &mut self.books.lock().1;
        usage.bytes += layout.size();
        usage.peak_bytes = usage.peak_bytes.max(usage.bytes);
        usage.allocator_calls += u64::from(reserved.is_none());
        Some(block)
    }

    /// `block` came from this heap with this layout.
    unsafe fn deallocate(heap: NonNull<Self>, block: NonNull<u8>, layout: Layout) {
        let Self { source, layout: own_layout, ref reserved, ref books } = *heap.as_ptr();
        if reserved.contains(&block.addr().get()) {
            books.lock().0.deallocate(block, layout.align());
        } else {
            source.deallocate(block, layout);
        }
        let left = {
            let usage = &mut books.lock().1;
            usage.bytes -= layout.size();
            usage.bytes
        };
        if let Some(own_layout) = own_layout.filter(|_| left == 0) {
            source.deallocate(heap.cast(), own_layout);
        }
    }
}

struct Router;

#[global_allocator]
static ROUTER: Router = Router;

/// With room for a heap's address at the end, and a size that `aligned_alloc` accepts.
fn padded(layout: Layout) -> Option<Layout> {
    let (size, alignment) = (layout.size() + size_of::<HeapRef>(), layout.align().max(LEAST_ALIGNMENT));
    Some(Layout::from_size_align(size, alignment).ok()?.pad_to_align())
}

// SAFETY: a block is at least as large and as aligned as was asked, and goes back where it came from with the layout
// that it was taken with.
unsafe impl GlobalAlloc for Router {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (Some(padded), heap) = (padded(layout), current()) else { return ptr::null_mut() };
        let block = match heap {
            Some(heap) => heap.as_ref().allocate(padded),
            None => NonNull::new(System.alloc(padded)),
        };
        block.inspect(|block| block.add(layout.size()).cast().write_unaligned(heap));
        block.map_or(ptr::null_mut(), NonNull::as_ptr)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let padded = padded(layout).unwrap_unchecked();
        match block.add(layout.size()).cast::<HeapRef>().read_unaligned() {
            Some(heap) => Heap::deallocate(heap, NonNull::new_unchecked(block), padded),
            None => System.dealloc(block, padded),
        }
    }
}
