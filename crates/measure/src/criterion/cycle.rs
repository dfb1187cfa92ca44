//! Proves that a routine only repeats itself, so that a few iterations can stand for any number.
//!
//! A count usually takes hundreds of iterations, in case some do more work than others. But most
//! routines keep nothing from one iteration to the next. The proof of that has two parts:
//!
//! 1. [`find`] runs the routine one iteration at a time, and takes a [`Snapshot`] of its process's
//!    memory after each. If two are the same, the iterations between them are a *cycle*.
//! 2. The cycle comes round for ever, unless the routine asks the system for something, such as the
//!    time. [`can_ask_the_system`] sees that in its first count under callgrind.
//!
//! A routine that fails either part is counted in full.

use std::cell::Cell;
use std::time::Duration;

use anyhow::Result;
use patternbench_probe::protocol::Method;
use patternbench_results::Nanos;

use super::plan::GAME_SECOND;
use super::routine::Routine;
use super::session::Session;
use super::trial::Trial;
use crate::callgrind::{Cost, Dump};

/// A faster routine is quick to count in full.
const SHORTEST_ITERATION: Nanos = Nanos(200.0);
/// The search for one routine's cycle stays within these three limits.
const MOST_ITERATIONS: u64 = 12;
const MOST_TIME: Duration = Duration::from_millis(400);
const MOST_BYTES_READ: u64 = 256 << 20;
/// The first iteration is seldom like the others, so a cycle takes this many to show.
const FEWEST_ITERATIONS: u64 = 3;

/// The C library's functions that compiled code calls, and that touch only the memory that they are
/// given. Each may have a suffix for the kind of CPU.
const PURE_FUNCTIONS: [&str; 8] = [
    "bcmp", "memchr", "memcmp", "memcpy", "memmove", "memrchr", "memset", "strlen",
];

/// Iterations that leave the process's memory exactly as they found it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cycle {
    /// The iterations before the cycle is first reached.
    pub warm_up: u64,
    /// The cycle's own iterations. A routine that swaps two buffers has two.
    pub length: u64,
}

/// Looks for a cycle in the benchmark that `session` has reached.
///
/// Every routine runs at least once, since a later benchmark may use what it leaves.
pub fn find(session: &mut Session, trial: &Trial) -> Result<Option<Cycle>> {
    let plan = trial.counting_plan;
    let affordable = plan.iterations_in(MOST_TIME).min(MOST_ITERATIONS);
    let is_worth_a_search = trial.method != Method::Custom
        && plan.iteration_time.0 >= SHORTEST_ITERATION.0
        && affordable >= FEWEST_ITERATIONS;

    let routines = Cell::new(0);
    let cycle = Routine::step_through(session, plan, |routine| {
        routines.set(routines.get() + 1);
        if !is_worth_a_search {
            routine.run(1)?;
            return Ok(None);
        }
        search(routine, affordable)
    })?;
    // In a closure with several routines, the last may depend on how long the others have run.
    Ok(cycle.filter(|_| routines.get() == 1))
}

fn search(routine: &mut Routine, most_iterations: u64) -> Result<Option<Cycle>> {
    routine.fill_heap_gaps()?;
    let mut digests = Vec::new();
    let mut bytes_left = MOST_BYTES_READ;
    for iterations in 1..=most_iterations {
        routine.run(1)?;
        let most_bytes = bytes_left.min(MOST_BYTES_READ / FEWEST_ITERATIONS);
        let Ok(snapshot) = routine.snapshot(most_bytes) else {
            return Ok(None);
        };
        bytes_left -= snapshot.bytes;
        if let Some(index) = digests.iter().position(|&digest| digest == snapshot.digest) {
            let warm_up = index as u64 + 1;
            let length = iterations - warm_up;
            // A full count then holds whole cycles, and so gives the same figure.
            let fits_a_full_count = GAME_SECOND.is_multiple_of(length);
            return Ok(fits_a_full_count.then_some(Cycle { warm_up, length }));
        }
        digests.push(snapshot.digest);
    }
    Ok(None)
}

/// Whether the iterations in `dump` ran code that could tell them something new, such as the time.
/// The allocator is not in a dump.
pub fn can_ask_the_system(dump: &Dump) -> bool {
    !dump.costs.iter().all(is_pure)
}

fn is_pure(cost: &Cost) -> bool {
    let object = cost.object.rsplit('/').next().unwrap_or_default();
    let function = cost.function.trim_start_matches('_');
    let is_in_a_shared_library = object.contains(".so");
    if is_in_a_shared_library {
        object.starts_with("libm.so")
            || PURE_FUNCTIONS.iter().any(|pure| function.starts_with(pure))
    } else {
        // A program may have a C library of its own, or read the clock without one.
        !function.contains("clock_gettime")
    }
}
