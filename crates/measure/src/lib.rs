//! Measures benchmarks, whatever runs them.
//!
//! A [`Harness`] lists the cases of one program, and measures them on request. A [`Job`] asks it
//! for those measurements, always in this order:
//!
//! 1. Each case runs once, to check that it works. Rivals that give an answer must agree on it.
//! 2. Its allocations and instructions are counted.
//! 3. It is timed in rounds, by a [`Schedule`].
//!
//! [`project`] builds a user's cargo project, and [`criterion`] is the harness for its benchmarks.
//! The other public modules are parts to make a harness from.

mod answers;
mod clock_lock;
mod console;
mod counts;
pub mod criterion;
mod harness;
mod instruments;
mod job;
mod lane;
pub mod launch;
mod machine;
pub mod page_cache;
mod repeats;
pub mod samples;
mod schedule;
pub mod variables;

pub use clock_lock::ClockLock;
pub use console::{Console, Progress, ProgressBar, Step};
pub use counts::count;
pub use harness::{Description, Harness, HarnessKind, Reading, Setup};
pub use instruments::{
    IfUnavailable, InstrumentChoice, UnavailableInstrument, choose_instruments, machine_supports,
};
pub use job::Job;
pub use lane::Lane;
pub use machine::this_machine;
pub use patternbench_inspect::{blame, callgrind, fingerprint, memory};
pub use patternbench_project::{self as project, interrupt, process};
pub use repeats::repeat;
pub use schedule::Schedule;

#[cfg(test)]
mod tests;
