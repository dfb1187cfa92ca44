//! Finds out whether other threads work while a case plays, whenever they were started.
//!
//! It compares two CPU clocks. Whatever the process has used beyond this thread's share was used by
//! other threads.

use std::time::Duration;

use super::hook;

/// Long enough for a thread to finish starting, and for the system to account for it.
const SETTLING_TIME: Duration = Duration::from_millis(50);
/// A difference up to this is the clocks' own rounding. No thread can be woken for less.
const NEGLIGIBLE_TICKS: u64 = 2000;

pub(super) struct ThreadWatch {
    thread_clock_at_start: u64,
    process_clock_at_start: u64,
    /// The process had other threads before the case was set up.
    had_other_threads: bool,
}

/// What other threads did while they were watched.
pub(super) struct OtherThreads {
    pub worked: bool,
    /// They may have allocated for the case, and only this thread's allocations are counted.
    pub may_have_allocated: bool,
}

impl ThreadWatch {
    pub fn start() -> Self {
        let others_have_run = process_clock() > thread_clock() + NEGLIGIBLE_TICKS;
        let had_other_threads = others_have_run || system_lists_other_threads();
        if had_other_threads {
            std::thread::sleep(SETTLING_TIME);
            // A thread that allocates while nothing is played is not working for the case.
            hook::ignore_threads_that_allocate_during(|| std::thread::sleep(SETTLING_TIME));
        }
        let thread_clock_at_start = thread_clock();
        let process_clock_at_start = process_clock();
        Self {
            thread_clock_at_start,
            process_clock_at_start,
            had_other_threads,
        }
    }

    pub fn finish(self) -> OtherThreads {
        if self.had_other_threads {
            std::thread::sleep(SETTLING_TIME);
        }
        // The thread's clock is read first at the start and last here. Its interval thus contains
        // the process's, so one thread alone never shows a surplus.
        let process_ticks = process_clock() - self.process_clock_at_start;
        let thread_ticks = thread_clock() - self.thread_clock_at_start;
        let used_the_cpu = process_ticks > thread_ticks + NEGLIGIBLE_TICKS;
        let allocated = hook::has_another_thread_allocated();
        let were_started_by_the_case = used_the_cpu && !self.had_other_threads;
        OtherThreads {
            worked: used_the_cpu || allocated,
            may_have_allocated: allocated || were_started_by_the_case,
        }
    }
}

fn system_lists_other_threads() -> bool {
    std::fs::read_dir("/proc/self/task").is_ok_and(|threads| threads.count() > 1)
}

#[cfg(unix)]
use unix::{process_clock, thread_clock};
#[cfg(windows)]
use windows::{process_clock, thread_clock};

/// Clocks whose ticks are nanoseconds spent on a CPU.
#[cfg(unix)]
mod unix {
    fn read(clock: libc::clockid_t) -> u64 {
        let mut time = libc::timespec {
            tv_sec: 0,
            tv_nsec: 0,
        };
        // SAFETY: `time` outlives the call.
        unsafe { libc::clock_gettime(clock, &raw mut time) };
        time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
    }

    pub fn process_clock() -> u64 {
        read(libc::CLOCK_PROCESS_CPUTIME_ID)
    }

    pub fn thread_clock() -> u64 {
        read(libc::CLOCK_THREAD_CPUTIME_ID)
    }
}

/// Clocks whose ticks are CPU cycles.
#[cfg(windows)]
mod windows {
    // SAFETY: the handles are plain numbers, and each call writes only to its reference.
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn GetCurrentProcess() -> isize;
        safe fn GetCurrentThread() -> isize;
        safe fn QueryProcessCycleTime(process: isize, cycles: &mut u64) -> i32;
        safe fn QueryThreadCycleTime(thread: isize, cycles: &mut u64) -> i32;
    }

    pub fn process_clock() -> u64 {
        // Giving up the CPU brings this thread's share of the total up to date.
        std::thread::sleep(std::time::Duration::from_millis(1));
        let mut cycles = 0;
        QueryProcessCycleTime(GetCurrentProcess(), &mut cycles);
        cycles
    }

    pub fn thread_clock() -> u64 {
        let mut cycles = 0;
        QueryThreadCycleTime(GetCurrentThread(), &mut cycles);
        cycles
    }
}
