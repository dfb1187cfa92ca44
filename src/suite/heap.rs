//! The heap that a workload runs on.
//!
//! A process that has only just started has an empty heap, and an allocator then acts as it never
//! would in a game.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;

/// Small enough that glibc takes it from the heap itself, and not from a mapping of its own.
const PIECE: usize = 100_000;

/// Gives the heap a past: a large file was loaded and dropped, and what stays of the level lies
/// above 16 MB of free room.
///
/// Without that, all that a frame frees is at the top of the heap. glibc then gives it back to the
/// system, and the next frame pays for fresh pages.
pub fn inhabit() {
    // Each `black_box` keeps an allocation from being optimised away.
    let block = |bytes| black_box(Vec::<u8>::with_capacity(bytes));
    drop(block(30_000_000));
    let loading = [(); 160].map(|()| block(PIECE));
    std::mem::forget(block(PIECE));
    drop(loading);
}

/// Leaves 100,000 small gaps between blocks that stay, as a long session of play may.
pub fn scatter() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut blocks: Vec<Vec<u8>> = (0..200_000)
        .map(|_| Vec::with_capacity(rng.usize(16..256)))
        .collect();
    let mut gaps: Vec<Vec<u8>> = blocks.iter_mut().step_by(2).map(std::mem::take).collect();
    rng.shuffle(&mut gaps);
    // Keeps the allocations from being optimised away.
    drop(black_box(gaps));
    std::mem::forget(black_box(blocks));
}

/// Makes the allocator finish the frees that it has put off. glibc merges small freed blocks only
/// at the next large request, which would charge one cycle's teardown to the next.
pub(super) fn finish_frees() {
    let layout = Layout::new::<[u8; PIECE]>();
    // SAFETY: the layout has a size, and the block is freed with it at once. It goes past the
    // global allocator so that no heap figure includes it.
    unsafe {
        let block = black_box(System.alloc(layout));
        if !block.is_null() {
            System.dealloc(block, layout);
        }
    }
}

#[cfg(all(test, target_os = "linux", target_env = "gnu"))]
pub(crate) mod tests {
    use super::*;
    use crate::bench_support::warmed_up;

    /// Whether this is a process of the test's own, on glibc's main heap. If not, it runs one.
    pub fn is_alone(test: &str, tunables: &str) -> bool {
        let tunables = format!("glibc.malloc.arena_max=1{tunables}");
        if std::env::var("GLIBC_TUNABLES").is_ok_and(|set| set == tunables) {
            return true;
        }
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        let ended = again
            .arg(test)
            .env("GLIBC_TUNABLES", tunables)
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&ended.stdout);
        assert!(said.contains(" 1 passed"), "{said}");
        false
    }

    #[test]
    fn large_objects_cost_no_fresh_pages() {
        if is_alone("large_objects_cost_no_fresh_pages", "") {
            let faults = || {
                let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
                stat.rsplit(") ")
                    .next()
                    .unwrap()
                    .split(' ')
                    .nth(7)
                    .unwrap()
                    .parse::<u64>()
                    .unwrap()
            };
            inhabit();
            let mut runner = warmed_up("pool/fire-return/allocate/16384");
            let before = faults();
            runner.time(100);
            assert!(faults() - before < 100, "{} page faults", faults() - before);
        }
    }

    #[test]
    fn a_cycle_starts_with_no_frees_put_off() {
        if is_alone("a_cycle_starts_with_no_frees_put_off", "") {
            // SAFETY: it only reads the allocator's counters.
            let put_off = || unsafe { libc::mallinfo() }.smblks;
            warmed_up("pool/cold-start/generic/500").play(2, |cycle| {
                assert_eq!(put_off(), 0);
                cycle();
            });
        }
    }
}
