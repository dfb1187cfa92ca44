//! The totals of what a routine allocates, over all threads.
//!
//! They are counted as dhat counts them: a `realloc` is one allocation of its new size.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU64};

use crate::protocol::Sample;
use crate::sites;

static ALLOCATIONS: AtomicU64 = AtomicU64::new(0);
static OTHER_ALLOCATIONS: AtomicU64 = AtomicU64::new(0);
static BYTES: AtomicU64 = AtomicU64::new(0);
/// Above what was held when the sample began, so it is negative if older blocks are freed.
static HELD: AtomicI64 = AtomicI64::new(0);
static PEAK: AtomicI64 = AtomicI64::new(0);

#[derive(Clone, Copy)]
pub struct Block {
    pub address: usize,
    pub size: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Thread {
    Benchmark,
    Other,
}

pub fn note_allocated(block: Block, thread: Thread) {
    ALLOCATIONS.fetch_add(1, Relaxed);
    if thread == Thread::Other {
        OTHER_ALLOCATIONS.fetch_add(1, Relaxed);
    }
    BYTES.fetch_add(block.size as u64, Relaxed);
    let held = HELD.fetch_add(block.size as i64, Relaxed) + block.size as i64;
    PEAK.fetch_max(held, Relaxed);
    sites::note_allocated(block.address, block.size as u64, held);
}

pub fn note_freed(block: Block) {
    HELD.fetch_sub(block.size as i64, Relaxed);
    sites::note_freed(block.address);
}

/// The totals since the last call.
pub fn take_totals() -> Sample {
    sites::end_sample();
    HELD.store(0, Relaxed);
    Sample {
        allocations: ALLOCATIONS.swap(0, Relaxed),
        other_allocations: OTHER_ALLOCATIONS.swap(0, Relaxed),
        bytes: BYTES.swap(0, Relaxed),
        peak_bytes: PEAK.swap(0, Relaxed) as u64,
        ..Sample::default()
    }
}
