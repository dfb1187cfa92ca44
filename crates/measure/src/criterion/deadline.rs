//! The time limit on one exchange with a benchmark program.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::fault::Fault;
use crate::interrupt;
use crate::process::TICK;

/// A limit that is checked about once a [`TICK`]. A longer gap between two checks means that this
/// process was paused, as by Ctrl-Z, and so uses up little of the limit.
pub struct Deadline {
    limit: Duration,
    used: Duration,
    last_check: Instant,
}

impl Deadline {
    pub fn after(limit: Duration) -> Self {
        Self {
            limit,
            used: Duration::ZERO,
            last_check: Instant::now(),
        }
    }

    /// How much of the limit was used up at the last check.
    pub fn used(&self) -> Duration {
        self.used
    }

    /// Fails with a [`Fault`] once the limit has passed, and with another error after Ctrl-C.
    pub fn check(&mut self) -> Result<()> {
        interrupt::check()?;
        let now = Instant::now();
        let since_last_check = now - self.last_check;
        self.last_check = now;
        self.used += since_last_check.min(2 * TICK);
        if self.used > self.limit {
            bail!(Fault::timeout(self.limit));
        }
        Ok(())
    }
}
