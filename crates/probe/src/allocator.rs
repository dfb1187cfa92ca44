//! Wraps the program's global allocator, whichever that is.
//!
//! While nothing is counted, the wrapper costs one test of a flag. Otherwise it adds each call to
//! the [heap's totals](crate::heap), or keeps callgrind from counting the allocator's own
//! instructions. Those depend on the heap's history, and the calls are counted anyway.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::hint::black_box;
use std::ptr::null_mut;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::callgrind;
use crate::heap::{self, Block, Thread};

/// Whether calls take the slow path. The first one does, to set the heap's layout.
static IS_WATCHED: AtomicBool = AtomicBool::new(true);
static HAS_BEEN_CALLED: AtomicBool = AtomicBool::new(false);
static COUNTS_OTHER_THREADS: AtomicBool = AtomicBool::new(false);

/// What a thread's calls to the allocator mean at the moment.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// It is not the benchmark's thread.
    Other,
    /// It is setting up, or running the probe's own code.
    Ignored,
    /// It runs the routine, whose allocations are counted.
    Counted,
    /// It runs the routine, whose instructions are counted. callgrind calls that collecting.
    Collected,
}

thread_local! {
    static ROLE: Cell<Role> = const { Cell::new(Role::Other) };
}

/// Declares a global allocator that passes every call to the static `$inner`, and counts it.
#[macro_export]
macro_rules! count_allocator {
    ($inner:ident) => {
        struct PatternbenchCounted;

        #[global_allocator]
        static PATTERNBENCH_COUNTED: PatternbenchCounted = PatternbenchCounted;

        // SAFETY: each method passes its arguments and its result on unchanged.
        unsafe impl $crate::allocator::reexports::GlobalAlloc for PatternbenchCounted {
            #[inline]
            unsafe fn alloc(&self, layout: $crate::allocator::reexports::Layout) -> *mut u8 {
                $crate::allocator::alloc(&$inner, layout)
            }

            #[inline]
            unsafe fn alloc_zeroed(&self, layout: $crate::allocator::reexports::Layout) -> *mut u8 {
                $crate::allocator::alloc_zeroed(&$inner, layout)
            }

            #[inline]
            unsafe fn realloc(
                &self,
                block: *mut u8,
                layout: $crate::allocator::reexports::Layout,
                size: usize,
            ) -> *mut u8 {
                $crate::allocator::realloc(&$inner, block, layout, size)
            }

            #[inline]
            unsafe fn dealloc(&self, block: *mut u8, layout: $crate::allocator::reexports::Layout) {
                $crate::allocator::dealloc(&$inner, block, layout)
            }
        }
    };
}

/// For the macro, which may be used in a crate without `std`.
pub mod reexports {
    pub use std::alloc::{GlobalAlloc, Layout};
}

/// # Safety
/// As for [`GlobalAlloc::alloc`].
#[inline(always)]
pub unsafe fn alloc(inner: &impl GlobalAlloc, layout: Layout) -> *mut u8 {
    if IS_WATCHED.load(Relaxed) {
        return watched(null_mut(), layout, 0, Call::Alloc, inner);
    }
    inner.alloc(layout)
}

/// # Safety
/// As for [`GlobalAlloc::alloc_zeroed`].
#[inline(always)]
pub unsafe fn alloc_zeroed(inner: &impl GlobalAlloc, layout: Layout) -> *mut u8 {
    if IS_WATCHED.load(Relaxed) {
        return watched(null_mut(), layout, 0, Call::AllocZeroed, inner);
    }
    inner.alloc_zeroed(layout)
}

/// # Safety
/// As for [`GlobalAlloc::realloc`].
#[inline(always)]
pub unsafe fn realloc(
    inner: &impl GlobalAlloc,
    block: *mut u8,
    layout: Layout,
    size: usize,
) -> *mut u8 {
    if IS_WATCHED.load(Relaxed) {
        return watched(block, layout, size, Call::Realloc, inner);
    }
    inner.realloc(block, layout, size)
}

/// # Safety
/// As for [`GlobalAlloc::dealloc`].
#[inline(always)]
pub unsafe fn dealloc(inner: &impl GlobalAlloc, block: *mut u8, layout: Layout) {
    if IS_WATCHED.load(Relaxed) {
        watched(block, layout, 0, Call::Dealloc, inner);
        return;
    }
    inner.dealloc(block, layout)
}

#[derive(Clone, Copy)]
enum Call {
    Alloc,
    AllocZeroed,
    Realloc,
    Dealloc,
}

/// The slow path of all four calls. `block` and `new_size` are for the calls that have them.
#[cold]
#[inline(never)]
unsafe fn watched(
    block: *mut u8,
    layout: Layout,
    new_size: usize,
    call: Call,
    inner: &dyn GlobalAlloc,
) -> *mut u8 {
    // An allocator may allocate for itself, and so may the counting.
    let role = ROLE.replace(Role::Ignored);
    if role == Role::Collected {
        callgrind::Request::ToggleCollection.send();
    }
    if !HAS_BEEN_CALLED.load(Relaxed) {
        HAS_BEEN_CALLED.store(true, Relaxed);
        IS_WATCHED.store(false, Relaxed);
        scatter_heap(inner);
    }
    let thread = match role {
        Role::Counted => Some(Thread::Benchmark),
        Role::Other if COUNTS_OTHER_THREADS.load(Relaxed) => Some(Thread::Other),
        _ => None,
    };
    // Before the call, since another thread may get this address straight after it.
    if let (Some(_), Call::Realloc | Call::Dealloc) = (thread, call) {
        heap::note_freed(Block {
            address: block as usize,
            size: layout.size(),
        });
    }
    let (result, size) = match call {
        Call::Alloc => (inner.alloc(layout), layout.size()),
        Call::AllocZeroed => (inner.alloc_zeroed(layout), layout.size()),
        Call::Realloc => (inner.realloc(block, layout, new_size), new_size),
        Call::Dealloc => {
            inner.dealloc(block, layout);
            (null_mut(), 0)
        }
    };
    if let Some(thread) = thread.filter(|_| !result.is_null()) {
        heap::note_allocated(
            Block {
                address: result as usize,
                size,
            },
            thread,
        );
    }
    if role == Role::Collected {
        callgrind::Request::ToggleCollection.send();
    }
    ROLE.set(role);
    result
}

/// Whether the program's allocations come through this module.
pub(crate) fn is_wrapped() -> bool {
    drop(black_box(Box::new(0_u8)));
    HAS_BEEN_CALLED.load(Relaxed)
}

pub(crate) fn watch(is_on: bool) {
    IS_WATCHED.store(is_on, Relaxed);
}

pub(crate) fn count_other_threads(is_on: bool) {
    COUNTS_OTHER_THREADS.store(is_on, Relaxed);
}

#[inline(always)]
pub(crate) fn set_role(role: Role) {
    ROLE.set(role);
}

/// Leaves gaps of random sizes in the heap, if patternbench asks for another layout. A count that
/// depends on addresses then differs between processes, and so shows how far chance can move it.
fn scatter_heap(inner: &dyn GlobalAlloc) {
    const BLOCKS: usize = 512;
    let mut state = layout_number();
    if state == 0 {
        return;
    }
    let mut random = || {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 40) as usize
    };
    let mut blocks = [(null_mut(), Layout::new::<u8>()); BLOCKS];
    for (address, layout) in &mut blocks {
        let largest = 64 << (random() % 7);
        *layout = Layout::from_size_align(8 + random() % largest, 8).expect("it is small");
        // SAFETY: the size is not zero.
        *address = unsafe { inner.alloc(*layout) };
    }
    for (address, layout) in blocks {
        if !address.is_null() && random() % 2 == 0 {
            // SAFETY: it was allocated just above, with this layout.
            unsafe { inner.dealloc(address, layout) };
        }
    }
}

/// Read without `std::env`, which allocates and takes a lock.
fn layout_number() -> u64 {
    use std::ffi::{c_char, CStr};

    use crate::protocol::LAYOUT_VARIABLE;
    extern "C" {
        fn getenv(name: *const c_char) -> *const c_char;
    }
    let mut name = [0_u8; LAYOUT_VARIABLE.len() + 1];
    name[..LAYOUT_VARIABLE.len()].copy_from_slice(LAYOUT_VARIABLE.as_bytes());
    // SAFETY: the name ends in a zero, and so does any value that comes back.
    let value = unsafe {
        let start = getenv(name.as_ptr().cast());
        if start.is_null() {
            return 0;
        }
        CStr::from_ptr(start)
    };
    value
        .to_str()
        .ok()
        .and_then(|text| text.parse().ok())
        .unwrap_or(0)
}
