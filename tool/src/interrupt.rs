//! Turns Ctrl-C into an error, so that workers are killed and temporary files go on the way out.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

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
