//! The global allocator that lets dhat count, and otherwise stays out of the way.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::c_char;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8};

use patternbench_games::protocol::HEAP_VARIABLE;

const UNDECIDED: u8 = 0;
const PLAIN: u8 = 1;
const COUNTING: u8 = 2;
static MODE: AtomicU8 = AtomicU8::new(UNDECIDED);

static IS_EXCUSING: AtomicBool = AtomicBool::new(false);
static ANOTHER_ALLOCATED: AtomicBool = AtomicBool::new(false);

thread_local! {
static IS_EXCUSED: Cell<bool> = const { Cell::new(false) };
    static IS_MEASURED: Cell<bool> = const { Cell::new(false) };
}

/// The allocator that a measuring program installs, around the one that it would use anyway.
///
/// dhat's allocator takes a lock even when idle, which would slow every allocating variant and
/// so flatter every pool. This one forwards to dhat only in the process that counts the heap.
/// Everywhere else, timing included, it costs one predictable branch.
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: patternbench::Counting = patternbench::Counting::new(std::alloc::System);
/// # fn main() { assert_eq!(*Box::new(7), 7); }
/// ```
pub struct Counting<A = System>(A);

impl<A> Counting<A> {
    /// Wraps `allocator`.
    pub const fn new(allocator: A) -> Self {
        Self(allocator)
    }
}

pub(super) const NOT_INSTALLED: &str = "counting allocations needs this program's #[global_allocator] \
                                        to be wrapped in patternbench::Counting::new";

/// Fails unless this program's allocator is a [`Counting`], which has by now been used.
pub fn ensure_installed() -> anyhow::Result<()> {
    anyhow::ensure!(MODE.load(Relaxed) != UNDECIDED, NOT_INSTALLED);
    Ok(())
}

/// Counts this thread's allocations from now on. Other threads never disturb the figures.
pub(super) fn measure_this_thread() {
    IS_MEASURED.set(true);
    ANOTHER_ALLOCATED.store(false, Relaxed);
}

/// Forgets what other threads have allocated so far, and from now on overlooks any that allocates
/// during `rest`.
pub(super) fn excuse_threads_during(rest: impl FnOnce()) {
    IS_EXCUSING.store(true, Relaxed);
    rest();
    IS_EXCUSING.store(false, Relaxed);
    ANOTHER_ALLOCATED.store(false, Relaxed);
}

pub(super) fn has_another_thread_allocated() -> bool {
    ANOTHER_ALLOCATED.load(Relaxed)
}

/// The allocator to use in place of the wrapped one, in a heap worker.
///
/// The mode is fixed at the very first allocation, so a block is always freed by the allocator
/// that made it. That may be before `main`, and `std::env` would itself allocate.
#[cold]
fn replacement() -> Option<&'static dyn GlobalAlloc> {
    unsafe extern "C" {
        fn getenv(name: *const c_char) -> *const c_char;
    }
    if MODE.load(Relaxed) == UNDECIDED {
        // SAFETY: the name ends in NUL, and the result is only compared with null. No thread can
        // be changing the environment, because starting one would have allocated.
        let is_set = !unsafe { getenv(HEAP_VARIABLE.as_ptr()) }.is_null();
        MODE.store(if is_set { COUNTING } else { PLAIN }, Relaxed);
    }
    (MODE.load(Relaxed) == COUNTING).then(|| {
        if IS_MEASURED.get() {
            &dhat::Alloc as &dyn GlobalAlloc
        } else {
            &Uncounted
        }
    })
}

/// For other threads. Their frees still pass through dhat, which may have made the block.
struct Uncounted;

// SAFETY: dhat takes its blocks from `System` too, and frees any block that it does not know.
unsafe impl GlobalAlloc for Uncounted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if IS_EXCUSING.load(Relaxed) {
            IS_EXCUSED.set(true);
        } else if !IS_EXCUSED.get() {
            ANOTHER_ALLOCATED.store(true, Relaxed);
        }
        // SAFETY: the caller's promises are passed on unchanged.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on unchanged.
        unsafe { dhat::Alloc.dealloc(block, layout) }
    }
}

/// Writes each method as the plain path, with the rest out of line so that it stays a bare jump.
macro_rules! forward {
    ($($method:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline]
        unsafe fn $method(&self, $($argument: $type),*) -> $result {
            #[cold]
            #[inline(never)]
            unsafe fn slowly($($argument: $type,)* wrapped: &dyn GlobalAlloc) -> $result {
                // SAFETY: the caller's promises are passed on unchanged.
                unsafe { replacement().unwrap_or(wrapped).$method($($argument),*) }
            }
            // SAFETY: the caller's promises are passed on unchanged.
            unsafe {
                if MODE.load(Relaxed) == PLAIN {
                    self.0.$method($($argument),*)
                } else {
                    slowly($($argument,)* &self.0)
                }
            }
        }
    )*};
}

// SAFETY: every call goes to one real allocator, the same for the life of the process.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Counting<A> {
    forward! {
        alloc(layout: Layout) -> *mut u8;
        alloc_zeroed(layout: Layout) -> *mut u8;
        realloc(block: *mut u8, layout: Layout, new_size: usize) -> *mut u8;
        dealloc(block: *mut u8, layout: Layout) -> ();
    }
}
