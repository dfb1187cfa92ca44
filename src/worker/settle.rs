//! Puts glibc's heap into one known state before a case is set up and its instructions counted.
//!
//! What `malloc` and `memmove` execute depends on which blocks are free and how they are aligned.
//! Left alone, that would depend on the folder's name, on the other cases in the request, and on
//! what else the suite holds.

const PAGE_BYTES: usize = 4096;
/// What glibc keeps in front of each block.
const HEADER_BYTES: usize = 8;
/// The largest request that gets glibc's smallest block.
const SMALL_REQUEST: usize = 24;
const SMALLEST_BLOCK: usize = SMALL_REQUEST + HEADER_BYTES;
/// glibc caches freed blocks for requests up to this size, in classes that are 16 bytes apart.
const LARGEST_CACHED_REQUEST: usize = 1032;

/// Leaves no free block. The used part of the heap then ends on a page boundary, with nothing
/// reserved beyond it.
pub fn settle_heap() {
    trim();
    let last_filler = fill_gaps();
    empty_caches(last_filler);
    pad_to_a_page_boundary();
    trim();
}

/// Allocates small blocks until they come one after another, and so from untouched memory.
/// Returns the address of the last.
fn fill_gaps() -> usize {
    let mut last_address = 0;
    let mut consecutive = 0;
    for _ in 0..1_000_000 {
        let address = leak_block(SMALL_REQUEST);
        if address == last_address + SMALLEST_BLOCK {
            consecutive += 1;
        } else {
            consecutive = 0;
        }
        last_address = address;
        if consecutive > 8192 {
            break;
        }
    }
    last_address
}

/// Empties the cache that glibc keeps for each small size. A cached block is older than the one at
/// `last_filler`, and so lies below it.
fn empty_caches(last_filler: usize) {
    for bytes in (SMALL_REQUEST..=LARGEST_CACHED_REQUEST).step_by(16) {
        for _ in 0..=u16::MAX {
            if leak_block(bytes) > last_filler {
                break;
            }
        }
    }
}

fn pad_to_a_page_boundary() {
    let next_address = leak_block(SMALL_REQUEST) + SMALLEST_BLOCK;
    leak_block(2 * PAGE_BYTES - next_address % PAGE_BYTES - HEADER_BYTES);
}

/// Allocates a block that is never freed, and returns its address.
fn leak_block(bytes: usize) -> usize {
    // Keeps the allocation from being optimised away.
    let block = std::hint::black_box(Vec::<u8>::with_capacity(bytes));
    block.leak().as_ptr().addr()
}

/// Merges free neighbours, and returns the unused top of the heap to the system.
fn trim() {
    // SAFETY: it takes only a number, and touches no block that is in use.
    unsafe { libc::malloc_trim(0) };
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::heap::tests::in_a_process_of_its_own;

    #[test]
    fn no_cached_block_is_left_however_many_glibc_keeps() {
        let larger_caches = ":glibc.malloc.tcache_count=50";
        in_a_process_of_its_own("no_cached_block_is_left", larger_caches, || {
            let blocks = [(); 50].map(|()| std::hint::black_box(Vec::<u8>::with_capacity(500)));
            let cached = blocks.each_ref().map(|block| block.as_ptr().addr());
            drop(blocks);
            settle_heap();
            assert!(!cached.contains(&leak_block(500)));
        });
    }
}
