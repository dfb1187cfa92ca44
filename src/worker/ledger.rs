//! Adds up allocations as dhat does, but without their call stacks, which take most of dhat's time.
//!
//! A `realloc` is one allocation of its new size. Freeing a block that is older than the ledger
//! changes nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

static IS_OPEN: AtomicBool = AtomicBool::new(false);
static LEDGER: Mutex<Option<Ledger>> = Mutex::new(None);

thread_local! {
    /// This thread is updating the ledger, whose own memory is not counted.
    static IS_UPDATING: Cell<bool> = const { Cell::new(false) };
}

/// What has been counted since the ledger was opened.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub allocations: u64,
    pub allocated_bytes: u64,
    pub live_bytes: u64,
    pub peak_bytes: u64,
}

#[derive(Default)]
struct Ledger {
    totals: Totals,
    /// The addresses of the blocks that have been counted and not yet freed.
    live_blocks: HashSet<usize>,
}

/// Starts counting from 0. It stays open, since a worker serves only one task.
pub fn open() {
    IS_OPEN.store(true, Relaxed);
    update(|ledger| *ledger = Ledger::default());
}

pub fn is_open() -> bool {
    IS_OPEN.load(Relaxed)
}

/// They stay at 0 if the ledger has not been opened.
pub fn totals() -> Totals {
    update(|ledger| ledger.totals).unwrap_or_default()
}

/// Returns `None` if this thread is already updating the ledger.
fn update<T>(action: impl FnOnce(&mut Ledger) -> T) -> Option<T> {
    if IS_UPDATING.replace(true) {
        return None;
    }
    let mut ledger = LEDGER.lock().unwrap_or_else(PoisonError::into_inner);
    let result = action(ledger.get_or_insert_default());
    IS_UPDATING.set(false);
    Some(result)
}

impl Ledger {
    fn note_allocated(&mut self, block: *mut u8, size: usize) {
        self.live_blocks.insert(block.addr());
        let totals = &mut self.totals;
        totals.allocations += 1;
        totals.allocated_bytes += size as u64;
        totals.live_bytes += size as u64;
        totals.peak_bytes = totals.peak_bytes.max(totals.live_bytes);
    }

    fn note_freed(&mut self, block: *mut u8, size: usize) {
        if self.live_blocks.remove(&block.addr()) {
            self.totals.live_bytes -= size as u64;
        }
    }
}

/// The system's allocator, with each call entered in the ledger.
pub struct Counted;

// SAFETY: every call goes to `System`, with its arguments and its result unchanged.
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on unchanged.
        let block = unsafe { System.alloc(layout) };
        if !block.is_null() {
            update(|ledger| ledger.note_allocated(block, layout.size()));
        }
        block
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: the caller's promises are passed on unchanged.
        let reallocate = || unsafe { System.realloc(block, layout, new_size) };
        // The ledger is held meanwhile, since another thread may get the old address at once.
        let counted = update(|ledger| {
            let new_block = reallocate();
            if !new_block.is_null() {
                ledger.note_freed(block, layout.size());
                ledger.note_allocated(new_block, new_size);
            }
            new_block
        });
        counted.unwrap_or_else(reallocate)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        update(|ledger| ledger.note_freed(block, layout.size()));
        // SAFETY: the caller's promises are passed on unchanged.
        unsafe { System.dealloc(block, layout) }
    }
}
