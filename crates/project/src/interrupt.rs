//! Turns Ctrl-C into an ordinary error. As that error is returned, destructors kill the child
//! processes and remove the temporary files.

use std::fs::{File, TryLockError};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use anyhow::{Result, ensure};

const LOCK_RETRY_INTERVAL: Duration = Duration::from_millis(250);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Starts listening for Ctrl-C. This starts a thread, so a process that is being measured must
/// never call it.
pub fn listen() {
    // This fails only if the program already has a handler, which is then left in charge.
    let _ = ctrlc::set_handler(|| INTERRUPTED.store(true, SeqCst));
}

/// Fails if Ctrl-C has been pressed.
pub fn check() -> Result<()> {
    ensure!(!INTERRUPTED.load(SeqCst), "interrupted");
    Ok(())
}

/// Locks `file`. If another process holds the lock, this calls `on_wait` once and then waits.
/// Ctrl-C ends the wait.
pub fn lock(file: &File, on_wait: impl FnOnce()) -> Result<()> {
    if try_lock(file)? {
        return Ok(());
    }
    on_wait();
    loop {
        check()?;
        std::thread::sleep(LOCK_RETRY_INTERVAL);
        if try_lock(file)? {
            return Ok(());
        }
    }
}

/// Returns whether the lock was taken.
fn try_lock(file: &File) -> Result<bool> {
    match file.try_lock() {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}
