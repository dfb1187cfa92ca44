//! Finds out whether other threads work while a case plays, whenever they were started.

use std::time::Duration;

use super::hook;

/// Long enough for a thread to finish starting, and for the system to account for it.
const REST: Duration = Duration::from_millis(50);
/// The clocks' own rounding. No thread can be woken for less.
const NEGLIGIBLE: u64 = 2000;

pub(super) struct Watch {
    thread: u64,
    process: u64,
    had_company: bool,
}

/// What other threads did meanwhile.
pub(super) struct Others {
    pub worked: bool,
    /// They may have allocated for the case.
    pub hide_allocations: bool,
}

impl Watch {
    pub fn start() -> Self {
        let is_listed = || std::fs::read_dir("/proc/self/task").is_ok_and(|all| all.count() > 1);
        let had_company = process_clock() > thread_clock() + NEGLIGIBLE || is_listed();
        if had_company {
            std::thread::sleep(REST);
            // A thread that allocates while nothing is played is about its own business.
            hook::excuse_threads_during(|| std::thread::sleep(REST));
        }
        Self {
            thread: thread_clock(),
            process: process_clock(),
            had_company,
        }
    }

    pub fn finish(self) -> Others {
        if self.had_company {
            std::thread::sleep(REST);
        }
        // The thread's readings enclose the process's, so one thread alone never shows a surplus.
        let (process, thread) = (process_clock(), thread_clock());
        let worked = process - self.process > thread - self.thread + NEGLIGIBLE;
        let allocated = hook::has_another_thread_allocated();
        Others {
            worked: worked || allocated,
            hide_allocations: allocated || worked && !self.had_company,
        }
    }
}

#[cfg(unix)]
use unix::{process_clock, thread_clock};
#[cfg(windows)]
use windows::{process_clock, thread_clock};

/// Nanoseconds on a CPU.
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

/// Cycles on a CPU.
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
