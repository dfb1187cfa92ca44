//! Puts glibc's heap into one known state before a case is set up.
//!
//! What `malloc` and `memmove` execute depends on which blocks are free and how they are aligned.
//! Left alone, that would depend on the folder's name, on the other cases in the request, and on
//! what else the suite holds.

const PAGE: usize = 4096;
/// The smallest request, which takes 32 bytes with glibc's 8 in front.
const SMALLEST: usize = 24;

/// Leaves no free block, and the frontier on a page boundary with nothing reserved beyond it.
pub fn settle_heap() {
    trim();
    // Fills the gaps, until small blocks come one after another from untouched memory.
    let (mut last, mut in_a_row) = (0, 0);
    for _ in 0..1_000_000 {
        let address = take(SMALLEST);
        in_a_row = if address == last + 32 {
            in_a_row + 1
        } else {
            0
        };
        last = address;
        if in_a_row > 8192 {
            break;
        }
    }
    // Empties the cache that is kept for each small size. Its blocks are older, and so lie lower.
    for bytes in (SMALLEST..=1032).step_by(16) {
        (0..=u16::MAX).find(|_| take(bytes) > last);
    }
    let frontier = take(SMALLEST) + 32;
    take(2 * PAGE - frontier % PAGE - 8);
    trim();
}

/// Allocates a block for good, and returns its address.
fn take(bytes: usize) -> usize {
    // Keeps the allocation from being optimised away.
    std::hint::black_box(Vec::<u8>::with_capacity(bytes))
        .leak()
        .as_ptr()
        .addr()
}

/// Merges free neighbours, and returns the unused top of the heap to the system.
fn trim() {
    // SAFETY: it takes only a number, and touches no block that is in use.
    unsafe { libc::malloc_trim(0) };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cached_block_is_left_however_many_glibc_keeps() {
        if !crate::suite::heap::tests::is_alone(
            "no_cached_block_is_left",
            ":glibc.malloc.tcache_count=50",
        ) {
            return;
        }
        let blocks = [(); 50].map(|()| std::hint::black_box(Vec::<u8>::with_capacity(500)));
        let cached = blocks.each_ref().map(|block| block.as_ptr().addr());
        drop(blocks);
        settle_heap();
        assert!(!cached.contains(&take(500)));
    }
}
