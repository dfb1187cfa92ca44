//! The clock that criterion reads, which the probe can stop.
//!
//! patternbench compares a paused routine's memory from one step to the next. criterion keeps its
//! clock's readings there, so that clock stands still meanwhile. The routine's own clock runs on.

use std::cell::Cell;
use std::time::{Duration, Instant};

thread_local! {
    static STOPPED_AT: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// Takes the place of `Instant::now` in criterion.
#[inline(never)]
pub fn now() -> Instant {
    STOPPED_AT.get().unwrap_or_else(Instant::now)
}

/// Takes the place of `Instant::elapsed` in criterion. It takes a reference as that does, or the
/// routine would be compiled with fewer free registers.
#[inline(never)]
pub fn since(start: &Instant) -> Duration {
    now().duration_since(*start)
}

pub(crate) fn stop() {
    STOPPED_AT.set(Some(now()));
}

pub(crate) fn resume() {
    STOPPED_AT.set(None);
}
