//! Proves that a routine keeps no state, so that a few iterations can stand for any number.
//!
//! A count usually takes hundreds of iterations, in case some do more work than others. But most
//! routines keep nothing from one iteration to the next. The proof of that has two parts:
//!
//! 1. [`find_warm_up`] runs the routine one iteration at a time, and takes a snapshot of its
//!    process's memory after each. It looks for an iteration that leaves that exactly as it was.
//! 2. Every later iteration must then do the same, unless the routine asks the system for something,
//!    such as the time. [`can_ask_the_system`] sees that in its first count under callgrind.
//!
//! A routine that fails either part is counted in full.

use std::cell::Cell;
use std::time::Duration;

use anyhow::Result;
use patternbench_probe::protocol::Method;

use super::plan::InstructionPlan;
use super::routine::Routine;
use super::session::Session;
use super::trial::Trial;
use crate::callgrind::{Cost, Dump};

/// The check of one routine stays within these three limits.
const MOST_ITERATIONS: u64 = 8;
const MOST_TIME: Duration = Duration::from_millis(400);
const MOST_BYTES_READ: u64 = 256 << 20;
/// The first iteration is seldom like the others, so a check takes at least this many.
const FEWEST_ITERATIONS: u64 = 3;

/// The C library's functions that compiled code calls, and that touch only the memory that they are
/// given. Each may have a suffix for the kind of CPU.
const PURE_FUNCTIONS: [&str; 8] = [
    "bcmp", "memchr", "memcmp", "memcpy", "memmove", "memrchr", "memset", "strlen",
];

/// The iterations after which a routine no longer changes its process's memory.
#[derive(Clone, Copy)]
pub struct WarmUp(pub u64);

/// Checks the benchmark that `session` has reached. Returns `None` if it may keep state.
pub fn find_warm_up(session: &mut Session, trial: &Trial) -> Result<Option<WarmUp>> {
    let plan = trial.counting_plan;
    let affordable = plan.iterations_in(MOST_TIME).min(MOST_ITERATIONS);
    let is_worth_a_check = trial.method != Method::Custom && affordable >= FEWEST_ITERATIONS;

    let routines = Cell::new(0);
    let warm_up = Routine::step_through(session, plan, |routine| {
        routines.set(routines.get() + 1);
        if is_worth_a_check && let Some(warm_up) = run_until_unchanged(routine, affordable)? {
            return Ok(Some(warm_up));
        }
        // A later benchmark may use what this one leaves, such as a full queue. It must be checked
        // with as much of that as it will be counted with.
        let InstructionPlan {
            iterations,
            samples,
        } = plan.instruction_plan();
        routine.run(iterations * (1 + samples))?;
        Ok(None)
    })?;
    // In a closure with several routines, the last may depend on how long the others have run.
    Ok(warm_up.filter(|_| routines.get() == 1))
}

fn run_until_unchanged(routine: &mut Routine, most_iterations: u64) -> Result<Option<WarmUp>> {
    routine.fill_heap_gaps()?;
    let mut last_digest = None;
    let mut bytes_left = MOST_BYTES_READ;
    for earlier_iterations in 0..most_iterations {
        routine.run(1)?;
        let most_bytes = bytes_left.min(MOST_BYTES_READ / FEWEST_ITERATIONS);
        let Ok(snapshot) = routine.snapshot(most_bytes) else {
            return Ok(None);
        };
        if last_digest == Some(snapshot.digest) {
            return Ok(Some(WarmUp(earlier_iterations)));
        }
        last_digest = Some(snapshot.digest);
        bytes_left -= snapshot.bytes;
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
