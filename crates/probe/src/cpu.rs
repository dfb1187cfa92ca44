//! Reads CPU times. They show whether other threads or child processes work for a routine, and
//! whether the system gave its CPU to another program.
//!
//! Where a system has no such clock, it reads 0.

use std::time::Duration;

#[cfg(any(target_os = "linux", target_os = "macos"))]
pub use unix::{of_ended_children, of_process, of_running_children, of_thread, waits};
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub use {
    nothing as of_ended_children, nothing as of_process, nothing as of_running_children,
    nothing as of_thread,
};

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn nothing() -> Duration {
    Duration::ZERO
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn waits() -> Option<u64> {
    None
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
mod unix {
    use std::ffi::{c_int, c_long};
    use std::fs;

    use super::Duration;

    const PROCESS_CLOCK: c_int = if cfg!(target_os = "linux") { 2 } else { 12 };
    const THREAD_CLOCK: c_int = if cfg!(target_os = "linux") { 3 } else { 16 };
    const CHILDREN: c_int = -1;
    const THIS_THREAD: c_int = 1;

    extern "C" {
        /// Fills in seconds and nanoseconds.
        fn clock_gettime(clock: c_int, time: *mut [c_long; 2]) -> c_int;
        /// Fills in the seconds and microseconds of user time, those of system time, and 14 counts.
        fn getrusage(whose: c_int, usage: *mut [c_long; 18]) -> c_int;
    }

    fn read(clock: c_int) -> Duration {
        let mut time = [0; 2];
        // SAFETY: the array has the layout of a `timespec`.
        unsafe { clock_gettime(clock, &mut time) };
        Duration::new(time[0] as u64, time[1] as u32)
    }

    pub fn of_thread() -> Duration {
        read(THREAD_CLOCK)
    }

    pub fn of_process() -> Duration {
        read(PROCESS_CLOCK)
    }

    fn usage_of(whose: c_int) -> Option<[c_long; 18]> {
        let mut usage = [0; 18];
        // SAFETY: the array has the layout of a `rusage`.
        let status = unsafe { getrusage(whose, &mut usage) };
        (status == 0).then_some(usage)
    }

    /// How often this thread has given up the CPU of its own accord. macOS does not say.
    pub fn waits() -> Option<u64> {
        const VOLUNTARY_SWITCHES: usize = 16;
        usage_of(THIS_THREAD).map(|usage| usage[VOLUNTARY_SWITCHES] as u64)
    }

    pub fn of_ended_children() -> Duration {
        let usage = usage_of(CHILDREN).unwrap_or_default();
        // On macOS the microseconds fill only the low half of their word.
        let time =
            |index: usize| Duration::new(usage[index] as u64, usage[index + 1] as u32 * 1000);
        let user_time = time(0);
        let system_time = time(2);
        user_time + system_time
    }

    /// The system adds a child's time to its parent's only when it ends. Linux shows it before
    /// that.
    pub fn of_running_children() -> Duration {
        let mut total = Duration::ZERO;
        for thread in threads_of("self") {
            let children = fs::read_to_string(thread.join("children")).unwrap_or_default();
            for child_thread in children.split_whitespace().flat_map(threads_of) {
                let times = fs::read_to_string(child_thread.join("schedstat")).unwrap_or_default();
                let nanos = times.split(' ').next().and_then(|word| word.parse().ok());
                total += Duration::from_nanos(nanos.unwrap_or(0));
            }
        }
        total
    }

    fn threads_of(process: &str) -> Vec<std::path::PathBuf> {
        let entries = fs::read_dir(format!("/proc/{process}/task"))
            .into_iter()
            .flatten();
        entries.flatten().map(|entry| entry.path()).collect()
    }
}
