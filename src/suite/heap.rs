//! Makes the heap resemble that of a running game before a workload is timed on it.
//!
//! A process that has only just started has an empty heap, and an allocator then acts as it never
//! would in a game.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;

/// A large block, but small enough that glibc takes it from the heap itself, and not from a mapping
/// of its own.
const LARGE_BLOCK_BYTES: usize = 100_000;

/// Leaves the heap as loading a level would: a large file was read and dropped, and what stays of
/// the level lies above 16 MB of free memory.
///
/// Without that, all that a frame frees is at the top of the heap. glibc then gives it back to the
/// system, and the next frame pays for fresh pages.
pub fn simulate_level_load() {
    // The `black_box` keeps each allocation from being optimised away.
    let allocate = |bytes| black_box(Vec::<u8>::with_capacity(bytes));
    let file = allocate(30_000_000);
    drop(file);
    let temporaries = [(); 160].map(|()| allocate(LARGE_BLOCK_BYTES));
    let level = allocate(LARGE_BLOCK_BYTES);
    std::mem::forget(level);
    drop(temporaries);
}

/// Leaves 100,000 small gaps between blocks that stay, as a long session of play may.
pub fn fragment() {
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
pub(super) fn finish_deferred_frees() {
    let layout = Layout::new::<[u8; LARGE_BLOCK_BYTES]>();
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
    use std::process::Command;
    use std::{env, fs};

    use super::*;
    use crate::bench_support::warm_builtin_runner;

    /// Runs `body` on glibc's main heap, in a process where no other test disturbs it. It does so
    /// by starting this program again for the one test named `test_name`.
    pub fn in_a_process_of_its_own(test_name: &str, more_tunables: &str, body: impl FnOnce()) {
        let tunables = format!("glibc.malloc.arena_max=1{more_tunables}");
        let is_that_process = env::var("GLIBC_TUNABLES").is_ok_and(|value| value == tunables);
        if is_that_process {
            body();
            return;
        }
        let output = Command::new(env::current_exe().unwrap())
            .arg(test_name)
            .env("GLIBC_TUNABLES", tunables)
            .output()
            .unwrap();
        let stdout = String::from_utf8_lossy(&output.stdout);
        assert!(stdout.contains(" 1 passed"), "{stdout}");
    }

    fn minor_page_faults() -> u64 {
        let stat = fs::read_to_string("/proc/self/stat").unwrap();
        let (_, after_program_name) = stat.rsplit_once(") ").unwrap();
        after_program_name
            .split(' ')
            .nth(7)
            .unwrap()
            .parse()
            .unwrap()
    }

    #[test]
    fn large_objects_cost_no_fresh_pages() {
        in_a_process_of_its_own("large_objects_cost_no_fresh_pages", "", || {
            simulate_level_load();
            let mut runner = warm_builtin_runner("pool/fire-return/allocate/16384");
            let before = minor_page_faults();
            runner.time(100);
            let faults = minor_page_faults() - before;
            assert!(faults < 100, "{faults} page faults");
        });
    }

    #[test]
    fn a_cycle_starts_with_no_deferred_frees() {
        in_a_process_of_its_own("a_cycle_starts_with_no_deferred_frees", "", || {
            let mut runner = warm_builtin_runner("pool/cold-start/generic/500");
            runner.play(2, |play_cycle| {
                // SAFETY: it only reads the allocator's counters.
                let deferred_frees = unsafe { libc::mallinfo() }.smblks;
                assert_eq!(deferred_frees, 0);
                play_cycle();
            });
        });
    }
}
