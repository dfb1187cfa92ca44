//! Makes runs on one machine take turns, since each would disturb the other's clock.

use std::fs::{File, TryLockError};
use std::time::Duration;

use anyhow::{Context, Result};

use super::interrupt;

/// This run's turn. The system releases it when the process ends, however it ends.
pub struct ClockLock(#[expect(dead_code, reason = "held open for its lock")] File);

impl ClockLock {
    /// Waits for the turn, calling `on_wait` once if another run has it.
    pub fn acquire(on_wait: impl FnOnce()) -> Result<Self> {
        let path = std::env::temp_dir().join("patternbench.lock");
        // Another user's file can be read but not written, and reading is enough to lock it.
        let file = File::create_new(&path).or_else(|_| File::open(&path));
        let file = file.with_context(|| format!("cannot open {}", path.display()))?;
        let mut on_wait = Some(on_wait);
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self(file)),
                Err(TryLockError::Error(error)) => return Err(error.into()),
                Err(TryLockError::WouldBlock) => on_wait.take().map_or((), |announce| announce()),
            }
            interrupt::check()?;
            std::thread::sleep(Duration::from_millis(250));
        }
    }
}
