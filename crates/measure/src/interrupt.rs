//! Turns Ctrl-C into an error, so that workers are killed and temporary files go on the way out.

use std::fs::{File, TryLockError};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use anyhow::{Result, ensure};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Starts listening. This starts a thread, so a worker must never call it.
pub fn listen() {
    // It fails only if the program has a handler already, which is then its own business.
    let _ = ctrlc::set_handler(|| INTERRUPTED.store(true, SeqCst));
}

pub fn check() -> Result<()> {
    ensure!(!INTERRUPTED.load(SeqCst), "interrupted");
    Ok(())
}

/// Locks `file`. If that takes waiting, it calls `on_wait` once, and Ctrl-C ends the wait.
pub fn lock(file: &File, on_wait: impl FnOnce()) -> Result<()> {
    let mut on_wait = Some(on_wait);
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(()),
            Err(TryLockError::Error(error)) => return Err(error.into()),
            Err(TryLockError::WouldBlock) => on_wait.take().into_iter().for_each(|tell| tell()),
        }
        check()?;
        std::thread::sleep(Duration::from_millis(250));
    }
}
