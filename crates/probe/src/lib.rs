//! The code that patternbench compiles into a project's criterion benchmarks.
//!
//! A copy of the project's own criterion gets a few calls to this crate (see [`edits`]), and the
//! program's global allocator is wrapped by [`count_allocator!`]. At each benchmark the program
//! then asks patternbench what to do, runs as many iterations as it is told, and reports what it
//! measured. In a program that patternbench did not start, each benchmark runs once.
//!
//! Use it through the `patternbench` crate; nothing here is stable.

pub mod allocator;
pub mod callgrind;
mod channel;
pub mod clock;
mod contention;
mod cpu;
pub mod entry;
mod glibc;
mod heap;
pub mod protocol;
mod sampler;
mod sites;
mod steps;
mod trial;
mod watch;

// These are for patternbench itself, and are left out of a benchmark program.
#[cfg(not(in_benchmark))]
pub mod build_settings;
#[cfg(not(in_benchmark))]
pub mod edits;
#[cfg(not(in_benchmark))]
pub mod sources;

pub use channel::serve;
pub use entry::call_group_function;
pub use sampler::{end, start, Sampler};
pub use watch::Watch;
