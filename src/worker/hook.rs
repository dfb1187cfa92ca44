//! The global allocator of a measuring program.
//!
//! In a worker that counts the heap, it sends the measured thread's allocations to the [`ledger`], or to
//! dhat if their call stacks are wanted. In every other process it passes each call straight on to the allocator that it wraps.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::c_char;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};

use patternbench_games::protocol::HEAP_VARIABLE;

use super::ledger;

/// Where allocations go. It is `UNDECIDED` until the first one, and never changes after that.
static MODE: AtomicU8 = AtomicU8::new(UNDECIDED);
const UNDECIDED: u8 = 0;
const PLAIN: u8 = 1;
const COUNTING: u8 = 2;

/// While this is set, a thread that allocates marks itself as ignored.
static IS_FINDING_THREADS_TO_IGNORE: AtomicBool = AtomicBool::new(false);
/// A thread that is neither measured nor ignored has allocated.
static ANOTHER_THREAD_ALLOCATED: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// This thread has nothing to do with the case, so it may allocate freely.
    static IS_IGNORED: Cell<bool> = const { Cell::new(false) };
    /// This thread plays the case, so its allocations are counted.
    static IS_MEASURED: Cell<bool> = const { Cell::new(false) };
}

/// The allocator that a measuring program installs, around the one that it would use anyway.
///
/// Counting takes a lock, which would slow every allocating variant and so flatter every pool. So this
/// counts only in the process that measures the heap. Everywhere else, timing included, it costs one
/// predictable branch.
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

pub(super) const NOT_INSTALLED: &str = "counting allocations needs this program's \
    #[global_allocator] to be wrapped in patternbench::Counting::new";

/// Fails unless this program's allocator is a [`Counting`]. The program has allocated by now, so
/// one that is installed has decided its mode.
pub fn ensure_installed() -> anyhow::Result<()> {
    anyhow::ensure!(MODE.load(Relaxed) != UNDECIDED, NOT_INSTALLED);
    Ok(())
}

/// Counts this thread's allocations from now on. Other threads never disturb the figures.
pub(super) fn measure_this_thread() {
    IS_MEASURED.set(true);
    ANOTHER_THREAD_ALLOCATED.store(false, Relaxed);
}

/// Forgets what other threads have allocated so far, and from now on ignores each thread that
/// allocates during `pause`.
pub(super) fn ignore_threads_that_allocate_during(pause: impl FnOnce()) {
    IS_FINDING_THREADS_TO_IGNORE.store(true, Relaxed);
    pause();
    IS_FINDING_THREADS_TO_IGNORE.store(false, Relaxed);
    ANOTHER_THREAD_ALLOCATED.store(false, Relaxed);
}

pub(super) fn has_another_thread_allocated() -> bool {
    ANOTHER_THREAD_ALLOCATED.load(Relaxed)
}

/// The allocator to use in place of the wrapped one, if this process counts the heap.
///
/// The mode is fixed at the very first allocation, so a block is always freed by the allocator
/// that made it. That may be before `main`. It asks C's `getenv`, because `std::env` would itself
/// allocate.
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
    if MODE.load(Relaxed) != COUNTING {
        None
    } else if IS_MEASURED.get() {
        Some(counter())
    } else {
        Some(&Uncounted)
    }
}

/// dhat counts nothing unless a profile is being taken.
fn counter() -> &'static dyn GlobalAlloc {
    if ledger::is_open() {
        &ledger::Counted
    } else {
        &dhat::Alloc
    }
}

/// The allocator of the threads that are not measured. Their frees still pass through the counter,
/// which may have made the block.
struct Uncounted;

// SAFETY: both counters take their blocks from `System` too, and free any block that they do not know.
unsafe impl GlobalAlloc for Uncounted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if IS_FINDING_THREADS_TO_IGNORE.load(Relaxed) {
            IS_IGNORED.set(true);
        } else if !IS_IGNORED.get() {
            ANOTHER_THREAD_ALLOCATED.store(true, Relaxed);
        }
        // SAFETY: the caller's promises are passed on unchanged.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on unchanged.
        unsafe { counter().dealloc(block, layout) }
    }
}

/// Implements each method of `GlobalAlloc` as one test of the mode and a call to the wrapped
/// allocator. The other modes are handled out of line, so that this call stays a bare jump.
macro_rules! forward {
    ($($method:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline]
        unsafe fn $method(&self, $($argument: $type),*) -> $result {
            #[cold]
            #[inline(never)]
            unsafe fn slow_path($($argument: $type,)* wrapped: &dyn GlobalAlloc) -> $result {
                // SAFETY: the caller's promises are passed on unchanged.
                unsafe { replacement().unwrap_or(wrapped).$method($($argument),*) }
            }
            // SAFETY: the caller's promises are passed on unchanged.
            unsafe {
                if MODE.load(Relaxed) == PLAIN {
                    self.0.$method($($argument),*)
                } else {
                    slow_path($($argument,)* &self.0)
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
